"""Terms as sympy's expressions, and the algorithms on those that suggest closed forms. Untrusted.

Importing any module here imports sympy, which takes a third of a second.
"""
