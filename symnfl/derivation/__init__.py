"""`symnfl derive`: guesses a formula for a definition, and has it verified as a statement. Untrusted.

question, result, api       what is asked and answered; `deriver` puts each guess to the registry
guesses                     the methods, in the order in which they are tried
coordinates, samples        the parameters as numbers, and exact values at chosen points
reduction, grounding        expressions from the kernel's rewriting, and from the search's grounder
fitting, linear,            expressions from values alone
recurrences
extrapolation               whether those values reach far enough
forms, cases                a short way to write a number, and the cases in which that is wrong
conditions, intervals,      a `Bool` without its quantifiers
boundaries
sympy_form                  the answer, for users of sympy
saving, plots               the files

Whatever imports sympy runs in a worker, through `jobs`.
"""
