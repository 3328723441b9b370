"""Takes logarithms, or exponentials, of both sides of a comparison."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial

from symnfl.logic.terms import Term, make
from symnfl.proof.kernel.polynomial import Monomial
from symnfl.proof.kernel.rules import Theorem
from symnfl.proof.tactics.analysis import laws
from symnfl.proof.tactics.analysis.expressions import (
    argument,
    atoms_of,
    below,
    coefficients,
    exp,
    expanded,
    expression,
    factors,
    log,
    minus,
    outer_atoms,
    plus,
    polynomial,
    times,
    unknowns,
)
from symnfl.proof.tactics.analysis.scope import Method, Prover, Scope
from symnfl.proof.tactics.analysis.simplification import HIGHEST_POWER, Simplifier
from symnfl.proof.tactics.sum_linearity import ZERO

MOST_SIDES = 3


def by_taking_logarithms(claim: Term, scope: Scope) -> Iterator[Method]:
    def method(small: Term, large: Term, prove: Prover) -> Theorem | None:
        def if_positive(inner: Scope) -> Theorem | None:
            signs = inner.holds(make("and", below(0, small), below(0, large)))
            found = signs and prove(make(claim.op, ZERO, minus(log(large), log(small))), inner)
            orders = _orders(log(small), log(large), scope)
            return signs and found and inner.attempt(claim, [found, signs, *orders], "linear")

        return scope.by_cases(below(0, small), if_positive, partial(prove, claim))

    return (partial(method, *sides) for sides in _sides(claim.args[1], scope))


def logarithms_of_fact(fact: Theorem, scope: Scope) -> Iterator[Theorem]:
    relation, term = fact.conclusion.op, fact.conclusion.args[1]
    for small, large in _sides(term, scope)[:1]:
        if positive := scope.holds(below(0, small)):
            wanted = make(relation, ZERO, minus(log(large), log(small)))
            if found := scope.attempt(
                wanted, [fact, positive, *_orders(log(small), log(large), scope)], "linear"
            ):
                yield found


def _orders(x: Term, y: Term, scope: Scope) -> list[Theorem]:
    return [scope.laws.on_graph(laws.exp_order, *pair) for pair in ((x, y), (y, x))]


def _sides(term: Term, scope: Scope) -> list[tuple[Term, Term]]:
    """The expression as `large - small`, where one of them has an exponential as a factor."""
    found = []
    exponentials = [atom for atom in outer_atoms(term) if atom.op == "exp"]
    for atom in sorted(exponentials, key=lambda atom: -atom.depth):
        rest, *multiples = coefficients(term, atom)
        part = expanded(minus(term, rest))
        if len(multiples) > 1 or rest is ZERO or not unknowns(atom) and len(atoms_of([term], "exp")) == 1:
            continue
        for small, large in ((times(-1, rest), part), (times(-1, part), rest)):
            if any(point.meets(below(0, small)) for point in scope.points):
                found.append((expanded(small), expanded(large)))
    return sorted(dict.fromkeys(found), key=lambda sides: _difficulty(sides[0], sides[1], scope))[:MOST_SIDES]


def _difficulty(small: Term, large: Term, scope: Scope) -> tuple[bool, int]:
    """Whether it takes two cases, and how many exponentials stay inside a logarithm."""
    sums = [f for side in (small, large) for f in factors(side)[1] if f.op != "exp"]
    return not scope.is_plausible(below(0, small)), len(atoms_of(sums, "exp"))


def by_exponentiating(claim: Term, scope: Scope) -> Iterator[Method]:
    """For a constant plus rational multiples of logarithms."""
    p = polynomial(claim.args[1])
    multiples = {m[0]: c for m, c in p.items() if len(m) == 1 and m[0].op == "log"}
    varying = [c for atom, c in multiples.items() if unknowns(atom)]
    if not varying or any(unknowns(f) for m in p for f in m if len(m) > 1 or f not in multiples):
        return
    scale = 1 / _gcd(varying)
    small = expanded(plus(*(times(-c * scale, atom) for atom, c in multiples.items() if c < 0)))
    large = expanded(plus(times(scale, claim.args[1]), small))

    def method(prove: Prover) -> Theorem | None:
        found = prove(make(claim.op, ZERO, minus(exp(large), exp(small))), scope)
        orders = [scope.laws.at(laws.exp_order, *pair) for pair in ((small, large), (large, small))]
        return found and scope.attempt(claim, [found, *orders], "linear")

    if max(map(abs, varying)) * scale <= HIGHEST_POWER:
        yield method


def relations(exponentials: Sequence[Term], simplifier: Simplifier) -> Iterator[Theorem]:
    """The exponentials as products of powers of fewer, so that the solver sees how they are related."""
    multiples: dict[Monomial, list[Fraction]] = {}
    for atom in exponentials:
        for monomial, c in polynomial(argument(atom)).items():
            multiples.setdefault(monomial, []).append(c)
    if len(multiples) > len(exponentials) or all(len(found) == 1 for found in multiples.values()):
        return
    units = {monomial: _gcd(found) for monomial, found in multiples.items()}
    for atom in exponentials:
        powers = {
            exp(expression({m: units[m]})): int(c / units[m]) for m, c in polynomial(argument(atom)).items()
        }
        above, beneath = ([base for base, k in powers.items() for _ in range(sign * k)] for sign in (1, -1))
        if above != [atom] and len(above + beneath) <= HIGHEST_POWER:
            yield from filter(None, [simplifier.identity(times(atom, *beneath), times(*above))])


def _gcd(values: Sequence[Fraction]) -> Fraction:
    return Fraction(math.gcd(*(c.numerator for c in values)), math.lcm(*(c.denominator for c in values)))
