"""Any text as LaTeX that prints it, and does nothing else."""

import re
import unicodedata


def _table(pairs: str) -> dict[str, str]:
    words = pairs.split()
    return dict(zip(words[::2], words[1::2], strict=True))


GREEK = _table("""
    α alpha  β beta  γ gamma  δ delta  ε varepsilon  ζ zeta  η eta  θ theta  ι iota  κ kappa  λ lambda  μ mu
    ν nu  ξ xi  π pi  ρ rho  σ sigma  τ tau  υ upsilon  φ varphi  χ chi  ψ psi  ω omega  Γ Gamma  Δ Delta
    Θ Theta  Λ Lambda  Ξ Xi  Π Pi  Σ Sigma  Υ Upsilon  Φ Phi  Ψ Psi  Ω Omega
    ϵ epsilon  ϕ phi  ϑ vartheta  ς varsigma
""")

# What a symbol is called in math mode.
SYMBOLS = {letter: f"\\{name}" for letter, name in GREEK.items()} | _table(r"""
    Α A  Β B  Ε E  Ζ Z  Η H  Ι I  Κ K  Μ M  Ν N  Ο O  Ρ P  Τ T  Χ X  ο o  − -  ∣ |  ′ '  { \{  } \}  … \dots
    ≤ \le  ≥ \ge  ≠ \ne  ≈ \approx  ∼ \sim  ∈ \in  ∉ \notin  ⊂ \subset  ⊆ \subseteq  ∪ \cup  ∩ \cap
    ⊊ \subsetneq  ⊇ \supseteq  ⊋ \supsetneq  ∖ \setminus
    → \to  ↦ \mapsto  ⇒ \Rightarrow  ⇔ \Leftrightarrow  ⟹ \implies  ⟺ \iff  ∧ \land  ∨ \lor  ¬ \lnot
    ∀ \forall  ∃ \exists  × \times  ⋅ \cdot  ∞ \infty  √ \surd  ∑ \sum  ∏ \prod  ∫ \int  ∅ \emptyset  ℓ \ell
    ⌊ \lfloor  ⌋ \rfloor  ⌈ \lceil  ⌉ \rceil  ℕ \mathbb{N}  ℤ \mathbb{Z}  ℝ \mathbb{R}  𝔼 \mathbb{E}
""")

_SPECIAL = {letter: f"\\{letter}" for letter in "#$%&_{}"} | _table(r"""
    \ \textbackslash{}  ^ \textasciicircum{}  ~ \textasciitilde{}  ` \`{}  " \texttt{\char34}
    < \textless{}  > \textgreater{}  | \textbar{}  [ {[}  ] {]}  * {*}
""")


def _letter(letter: str) -> str:
    if letter in _SPECIAL:
        return _SPECIAL[letter]
    if letter in SYMBOLS:
        return rf"\ensuremath{{{SYMBOLS[letter]}}}"
    script = {"<sub>": "_", "<super>": "^"}.get(unicodedata.decomposition(letter).partition(" ")[0])
    if script:
        return rf"\ensuremath{{{{}}{script}{{\text{{{tex_text(unicodedata.normalize('NFKC', letter))}}}}}}}"
    return letter if letter.isprintable() else ""


def tex_text(text: str) -> str:
    # TeX would join two hyphens into a dash, and so misprint a labelling.
    return re.sub("-(?=-)", "-{}", "".join(map(_letter, re.sub(r"\s+", " ", text))))
