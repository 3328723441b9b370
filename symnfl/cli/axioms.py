"""`symnfl axioms`."""


def axioms() -> None:
    """List all that the proof kernel takes for granted: its rules, its normal form and its axioms."""
    from symnfl.proof import induction, kernel
    from symnfl.proof.kernel import encoding, normal, sums

    # The kernel's files open with their own account, so this listing cannot drift from the code.
    for module in (kernel, normal, sums, encoding):
        print((module.__doc__ or "").strip(), end="\n\n")
    print("The axioms:", *(axiom.text.rstrip() for axiom in induction.axioms().values()), sep="\n\n")
