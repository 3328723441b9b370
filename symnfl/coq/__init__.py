"""Has Coq check the kernel's proofs.

A confirmation trusts the modules of this folder, which import nothing from the kernel, and the definitions in
`theories/Finite.v` and `theories/Builtins.v`. It does not trust `export` or `certificates`.
"""
