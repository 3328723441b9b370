"""Refutes formulas of logic and arithmetic by splitting cases, with backjumping."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache

from flint import fmpq

from symnfl.coq.certificates import formulas, nonlinear
from symnfl.coq.certificates.constraints import Constraint, Refutation, Sign, by_cases
from symnfl.coq.certificates.lattices import whole_forms
from symnfl.coq.certificates.monomial_signs import monomial_signs
from symnfl.coq.certificates.oracle import Oracle
from symnfl.coq.certificates.polynomials import ONE, Expansion, Monomial, Polynomial, is_indicator
from symnfl.coq.certificates.simplex import Simplex
from symnfl.coq.certificates.syntax import Syntax

_MOST_CASES = 20_000
_MOST_BRANCHES = 24  # on integers, along one path
_FIRST_FREE_SLOT = 1 << 14  # above every atom's

_UNKNOWN_OF = {"RealIs": (4, 3), "IntegerIs": (4, 1), "PropositionIs": (2, 0)}


@dataclass
class Problem:
    """The facts cannot all hold."""

    given: list[tuple[str, int, Syntax]] = field(default_factory=list)  # as in the checker's `equations`
    comparisons: list[Syntax] = field(default_factory=list)  # the first is the atom 3, the next 5
    facts: list[Syntax] = field(default_factory=list)


@dataclass(frozen=True)
class Model:
    """A point that meets the facts as far as the search has looked."""

    decided: Mapping[int, bool]
    of_monomial: Callable[[Monomial], fmpq | None]

    def value(self, p: Polynomial) -> fmpq:
        return sum((c * self._monomial(m) for m, c in p.restricted(self.decided).terms.items()), fmpq(0))

    def _monomial(self, m: Monomial) -> fmpq:
        known = self.of_monomial(m)
        if known is not None:
            return known
        # What nothing constrains is taken to differ from all else.
        return (
            fmpq(10_007 * m[0] ** 3)
            if len(m) == 1
            else math.prod((self._monomial((x,)) for x in m), start=fmpq(1))
        )


# Adds true facts that the model breaks, or that make it decide more. Says whether it found any.
Theory = Callable[[Model], bool]


@dataclass(frozen=True)
class _Case:
    decided: Mapping[int, bool] = field(default_factory=dict)
    slots: Mapping[int, Constraint] = field(default_factory=dict)
    pending: Mapping[int, Syntax] = field(default_factory=dict)  # the residues of the facts, by position
    facts_seen: int = 0
    is_feasible: bool = True  # linearly, as far as is known without another look
    branches: int = 0

    def assuming(self, slot: int, sign: Sign, p: Polynomial) -> _Case:
        return replace(self, slots={**self.slots, slot: Constraint.in_slot(slot, sign, p)}, is_feasible=False)


class Search:
    def __init__(self, problem: Problem, theory: Theory = lambda _: False) -> None:
        self._problem, self._theory = problem, theory
        plain = Expansion({})
        known = {_UNKNOWN_OF[kind][0] * i + _UNKNOWN_OF[kind][1]: plain.of(e) for kind, i, e in problem.given}
        self._expansion, self._simplex, self._oracle = Expansion(known), Simplex(), Oracle()
        self._meaning = cache(self._meaning_of)
        self._cases_left = _MOST_CASES

    def refutation(self) -> Refutation | None:
        return self._refute(_Case())

    def _meaning_of(self, atom: int, value: bool) -> tuple[Sign, Polynomial]:
        comparison = self._problem.comparisons[atom // 2 - 1]
        assert isinstance(comparison, tuple)
        kind, p = comparison[0], self._expansion.of(comparison[2]) - self._expansion.of(comparison[1])
        if kind.endswith("Eq"):
            return "zero" if value else "not zero", p
        p, is_strict = p if value else -p, kind.endswith("Lt") == value
        if kind.startswith("Z"):
            return "not negative", p - ONE if is_strict else p
        return "positive" if is_strict else "not negative", p

    def _refute(self, case: _Case) -> Refutation | None:
        self._cases_left -= 1
        if self._cases_left < 0:
            return None
        facts = self._problem.facts
        waiting = {**case.pending, **dict(enumerate(facts[case.facts_seen :], case.facts_seen))}
        pending = {}
        for position, formula in waiting.items():
            if (rest := formulas.residue(formula, case.decided)) == "Falsity":
                reason = formulas.reason(facts[position], case.decided)
                assert reason is not None
                return Refutation("Evident", reason[1] | {~position})
            if rest != "Truth":
                pending[position] = rest
        case = replace(case, pending=pending, facts_seen=len(facts))
        for formula in pending.values():
            for atom, value in formulas.forced(formula):
                return self._decide(case, atom, value)
        constraints = self._constraints(case)
        if (not case.is_feasible or not pending) and (absurd := self._simplex.contradiction(constraints)):
            return absurd.refutation
        case = replace(case, is_feasible=True)
        if pending:
            return self._decide(case, min(map(formulas.atoms, pending.values()), key=len)[0], True)
        return self._refute_arithmetic(case, constraints)

    def _constraints(self, case: _Case) -> list[Constraint]:
        constraints = [it.restricted(case.decided) for it in case.slots.values()]
        for x in sorted({m[0] for it in constraints for m in it.polynomial.terms if len(m) == 1}):
            if is_indicator(x):
                constraints += _between_0_and_1(x)
        return constraints

    def _decide(self, case: _Case, atom: int, first: bool) -> Refutation | None:
        def refute(value: bool) -> Refutation | None:
            inner = replace(case, decided={**case.decided, atom: value}, is_feasible=False)
            return self._refute(inner.assuming(atom, *self._meaning(atom, value)) if atom % 2 else inner)

        found = by_cases(("Decide", atom), atom, map(refute, (first, not first)))
        if found and not first and isinstance(it := found.certificate, tuple) and it[:2] == ("Decide", atom):
            return replace(found, certificate=(*it[:2], it[3], it[2]))
        return found

    def _refute_arithmetic(self, case: _Case, constraints: Sequence[Constraint]) -> Refutation | None:
        """The facts hold, and the constraints do if each monomial is an unknown of its own."""
        model = Model(case.decided, self._simplex.value)
        for slot, constraint in case.slots.items():
            if constraint.sign == "not zero" and model.value(constraint.polynomial) == 0:
                return self._unequal(case, slot)
        for x in (x for it in constraints for x in sorted(it.polynomial.unknowns) if is_indicator(x)):
            return self._decide(case, x, True)
        is_linear = all(it.polynomial.degree < 2 for it in constraints)
        if not is_linear:
            signs = monomial_signs(constraints, self._simplex)
            if absurd := self._simplex.contradiction([*constraints, *signs]):
                return absurd.refutation
            for slot, constraint in case.slots.items():
                if constraint.sign == "not zero" and model.value(constraint.polynomial) == 0:
                    return self._unequal(case, slot)
        if self._theory(model):
            return self._refute(case)
        if not is_linear:
            point = self._oracle.point(constraints)
            if point is None:
                return self._refute_nonlinear(case, constraints)
            model = Model(case.decided, lambda m: point.get(m[0]) if len(m) == 1 else None if m else fmpq(1))
            if self._theory(model):
                return self._refute(case)
        return self._branch(case, constraints, model)

    def _unequal(self, case: _Case, slot: int) -> Refutation | None:
        p = case.slots[slot].polynomial
        sides = [self._refute(case.assuming(slot, "positive", p))]
        if sides[0] is None or slot not in sides[0].uses:
            return sides[0]
        found = by_cases(("Unequal", slot), slot, [*sides, self._refute(case.assuming(slot, "positive", -p))])
        is_split = (
            found and isinstance(found.certificate, tuple) and found.certificate[:2] == ("Unequal", slot)
        )
        return replace(found, uses=found.uses | {slot}) if found and is_split else found

    def _refute_nonlinear(self, case: _Case, constraints: Sequence[Constraint]) -> Refutation | None:
        core = self._oracle.core(constraints)
        for slot, constraint in case.slots.items():
            if constraint.sign == "not zero" and any(
                it.combination == constraint.combination for it in core or ()
            ):
                return self._unequal(case, slot)
        usable = [it for it in core or constraints if it.sign != "not zero"]
        return nonlinear.refute(usable, self._oracle, _FIRST_FREE_SLOT + case.branches)

    def _branch(self, case: _Case, constraints: Sequence[Constraint], model: Model) -> Refutation | None:
        """On something whole that the model makes a fraction."""
        given = (it for it in constraints if max(it.uses, default=0) < _FIRST_FREE_SLOT)
        tight = [it for it in given if model.value(it.polynomial) == 0]
        form = next((p for p in whole_forms(constraints, tight) if model.value(p).q != 1), None)
        if form is None or case.branches == _MOST_BRANCHES:
            return None
        slot, p = _FIRST_FREE_SLOT + case.branches, form - ONE.scaled(int(model.value(form).ceil()))
        deeper = replace(case, branches=case.branches + 1)
        sides = (self._refute(deeper.assuming(slot, "not negative", side)) for side in (p, -p - ONE))
        return by_cases(("Branch", slot, p.as_integer()), slot, sides)


@cache
def _between_0_and_1(indicator: int) -> list[Constraint]:
    return [Constraint.square(Polynomial.of(indicator)), Constraint.square(ONE - Polynomial.of(indicator))]
