"""SMT-LIB out, answers in. The only package that imports z3 or cvc5."""
