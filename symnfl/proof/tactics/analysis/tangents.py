"""Replaces an exponential or a logarithm by the bound that a tangent gives."""

import math
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import partial

from symnfl.logic.build import number
from symnfl.logic.signatures import Op
from symnfl.logic.terms import Term, make
from symnfl.logic.types import REAL
from symnfl.proof.kernel import rules
from symnfl.proof.kernel.normal import CLOSED, normal
from symnfl.proof.kernel.rules import Theorem
from symnfl.proof.tactics.analysis import laws
from symnfl.proof.tactics.analysis.expressions import (
    ONE,
    argument,
    at_most,
    atoms,
    atoms_of,
    below,
    coefficients,
    exp,
    expanded,
    log,
    minus,
    outer_atoms,
    over,
    plus,
    times,
    unknowns,
    value_of,
)
from symnfl.proof.tactics.analysis.laws import Law, as_stated, by_algebra, given
from symnfl.proof.tactics.analysis.scope import Method, Prover, Scope
from symnfl.proof.tactics.sum_linearity import ZERO

MOST_TRIED = 4


def by_tangents(claim: Term, scope: Scope) -> list[Method]:
    """At a point that the claim or the facts suggest."""
    return _methods(claim, scope, _points_of_contact)


def by_numerical_tangents(claim: Term, scope: Scope) -> list[Method]:
    """At a number near where the claim has the least to spare."""
    return _methods(claim, scope, _where_tightest)


def _methods(
    claim: Term, scope: Scope, contacts: Callable[[Term, Term, Scope], Iterable[Term]]
) -> list[Method]:
    def method(atom: Term, c: Term, sign: int, multiple: Term, weaker: Term, prove: Prover) -> Theorem | None:
        found = prove(weaker, scope)
        weight = found and prove(at_most(0, times(sign, multiple)), scope)
        gap = weight and _gap(atom, c, sign, scope)
        if not found or not weight or not gap:
            return None
        rule = by_algebra(_WEAKENING[claim.op], *(it.conclusion.args[1] for it in (found, weight, gap)))
        return as_stated(
            rules.modus_ponens(rule, rules.conj_intro(found, rules.conj_intro(weight, gap))), claim
        )

    term, options = claim.args[1], []
    for atom in outer_atoms(term):
        if atom.op not in ("exp", "log") or value_of(argument(atom)) is not None:
            continue
        rest, *multiples = coefficients(term, atom)
        signs = {point.sign(multiples[0]) for point in scope.points} - {0}
        if len(multiples) > 1 or len(signs) != 1:
            continue
        [sign] = signs
        for rank, c in enumerate(contacts(atom, term, scope)):
            scope.budget.spend(1)
            bound, domain = _bound(atom, c, sign)
            weaker = make(claim.op, ZERO, plus(rest, times(multiples[0], bound)))
            if scope.is_plausible(domain) and scope.is_plausible(weaker):
                options.append((rank, partial(method, atom, c, sign, multiples[0], weaker)))
    return [option for _, option in sorted(options, key=lambda it: it[0])[:MOST_TRIED]]


def _bound(atom: Term, c: Term, sign: int) -> tuple[Term, Term]:
    """From below for a positive sign, else from above; and when it holds. It is exact at the argument c."""
    u = argument(atom)
    if atom.op == "log":
        return plus(log(c), minus(1, over(c, u)) if sign > 0 else minus(over(u, c), 1)), below(0, c)
    if sign > 0:
        return times(exp(c), plus(1, minus(u, c))), below(0, 1)
    return over(exp(c), plus(1, minus(c, u))), below(0, plus(1, minus(c, u)))


def _gap(atom: Term, c: Term, sign: int, scope: Scope) -> Theorem | None:
    bound, domain = _bound(atom, c, sign)
    u, other = (atom, log(c)) if atom.op == "log" else (argument(atom), c)
    pair = (u, other) if (atom.op == "log") == (sign > 0) else (other, u)
    conditions = [scope.holds(domain), *([scope.holds(below(0, argument(atom)))] if atom.op == "log" else [])]
    if not all(conditions):
        return None
    if atom.op == "log":
        tangent = scope.laws.on_graph(laws.exp_tangent, *pair)
    else:
        tangent = scope.laws.at(laws.exp_tangent, *pair)
    gap = at_most(0, times(sign, minus(atom, bound)))
    reciprocals = [
        scope.laws.at(laws.reciprocal, argument(it)) for it in atoms_of([normal(gap, CLOSED)], "div")
    ]
    return scope.attempt(gap, [tangent, *filter(None, conditions), *reciprocals], "real")


def _points_of_contact(atom: Term, term: Term, scope: Scope) -> list[Term]:
    u, (rest, multiple) = argument(atom), coefficients(term, atom)
    others = [argument(it) for it in atoms_of([rest, multiple, *scope.facts], atom.op) if it is not atom]
    found = [ONE if atom.op == "log" else ZERO, *others]
    linear = coefficients(rest, unknowns(u)[0]) if len(unknowns(u)) == 1 else []
    if atom.op == "log" and len(linear) == 2 and len(slope := coefficients(u, unknowns(u)[0])) == 2:
        # There the tangent uses up the linear term, or a half or a quarter of it.
        found += [over(times(-k, multiple, slope[1]), linear[1]) for k in (1, 2, 4)]
    found += [times(k, other) for other in others for k in (2, Fraction(1, 2)) if atom.op == "log"]
    return [c for c in dict.fromkeys(map(expanded, found)) if atom not in atoms(c) and c is not u]


def _where_tightest(atom: Term, term: Term, scope: Scope) -> Iterator[Term]:
    u = argument(atom)
    points = [point for point in scope.points if math.isfinite(point.value(term) + point.value(u))]
    if points:
        value = min(points, key=lambda point: point.value(term)).value(u)
        yield from (number(Fraction(f"{value:.{digits}g}"), REAL) for digits in (1, 2, 4))


def _weakening(relation: Op) -> Law:
    def law(weaker: Term, weight: Term, gap: Term) -> Term:
        claims = (make(relation, ZERO, it) for it in (weaker, plus(weaker, times(weight, gap))))
        return given(next(claims), at_most(0, weight), at_most(0, gap), next(claims))

    return law


_WEAKENING = {"le": _weakening("le"), "lt": _weakening("lt")}
