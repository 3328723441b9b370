"""`symnfl derive`: guesses a formula for a definition, and has it verified as a statement. Untrusted.

question, result, api       what is asked and answered; `deriver` puts each guess to the registry
guesses                     the methods, in the order in which they are tried
coordinates, samples        the parameters as numbers, and exact values at chosen points
reduction, grounding        expressions from the kernel's rewriting, and from the search's grounder
fitting, recurrences        expressions from values alone
forms, cases                a short way to write a number, and the cases in which that is wrong
conditions, boundaries      a `Bool` without its quantifiers
saving, plots               the files

The modules from `guesses` to `boundaries` run in a worker. No other calls an algorithm of sympy.
"""
