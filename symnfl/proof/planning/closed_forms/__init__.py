"""Proves closed forms: sympy suggests each step, and the kernel checks it. Untrusted, and imported lazily.

tactic                  the way in: evaluate the sums, then compare the two sides
sums                    rewriting a sum or a product to its value, by the rules of the next three
ranges, counting,
repeats                 over a range, over a finite type, and over samples with no repeat
summands                a summand as a rational function times a hypergeometric term
recurrences             induction, for what has a recurrence and no antidifference
identities, fractions   equations between closed forms, case by case
equations, laws         derived rules, and the lemmas that are needed
"""
