"""Proves `0 <= f(x)` as a textbook does: it holds at some a, and f grows on the way from a to x."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import combinations

from symnfl.logic.terms import Term, fresh_variable, lam, make, variable
from symnfl.logic.types import BOOL, REAL
from symnfl.proof.kernel import polynomial as poly
from symnfl.proof.kernel import rules
from symnfl.proof.kernel.domains import instance
from symnfl.proof.kernel.rules import Theorem
from symnfl.proof.tactics.analysis.derivatives import Derivatives, NotDifferentiable, slope_of
from symnfl.proof.tactics.analysis.expressions import (
    ONE,
    argument,
    as_comparison,
    at_most,
    atoms_of,
    below,
    coefficients,
    expanded,
    factors,
    minus,
    nonzero,
    outer_atoms,
    over,
    plus,
    polynomial,
    replaced,
    root_of,
    times,
    unknowns,
)
from symnfl.proof.tactics.analysis.laws import as_stated, by_algebra, substituted
from symnfl.proof.tactics.analysis.points import Point
from symnfl.proof.tactics.analysis.scope import Method, Prover, Scope
from symnfl.proof.tactics.analysis.simplification import SCALING, Simplifier
from symnfl.proof.tactics.conversions import cut, new_side
from symnfl.proof.tactics.derived import forall_intro
from symnfl.proof.tactics.sum_linearity import ZERO, real
from symnfl.proof.tactics.term_index import written_out_size

MOST_PLANS = 4
_SERIAL = 3 * 10**9
_FRACTIONS = (0.5, 1, 0.1, 0.9, 0.3, 0, 0.7)  # of the way from a to x


def new_variable(scope: Scope) -> Term:
    return fresh_variable("t", REAL, variable("t", REAL, _SERIAL), *scope.facts)


def _on_the_way(a: float, x: float, i: int) -> float:
    return a + _FRACTIONS[i % len(_FRACTIONS)] * (x - a)


@dataclass(frozen=True)
class Plan:
    """The claim's expression is `weight * f(x)`, with a positive weight."""

    weight: Term
    f: Term  # at t
    x: Term
    a: Term
    derivative: Theorem


class Calculus:
    def __init__(self, claim: Term, original: Term, simplifier: Simplifier, derivatives: Derivatives) -> None:
        """`original` is the claim before its denominators were cleared."""
        self.claim, self.before = claim, new_side(simplifier.simplified(original.args[1]))
        self.simplifier, self.scope, self.derivatives = simplifier, simplifier.scope, derivatives
        self.t = new_variable(self.scope)

    def methods(self) -> list[Method]:
        """Those that no point speaks against. The fewer functions the derivative holds, the sooner."""
        found = []
        for x in (real(x) for x in unknowns(self.claim) if x.type != BOOL):
            forms = list(self._forms(x))
            slopes = [slope_of(derivative) for _, _, derivative in forms]
            for a in self._anchors(x, slopes):
                found += [plan for w, f, d in forms if self._is_plausible(plan := Plan(w, f, x, a, d))]
        return [partial(self._carried_out, plan) for plan in sorted(found, key=self._difficulty)[:MOST_PLANS]]

    def _difficulty(self, plan: Plan) -> tuple[int, ...]:
        slope, start = slope_of(plan.derivative), expanded(replaced(plan.f, self.t, plan.a))
        is_tight = all(point.sign(start) == 0 for point in self.scope.points)
        left = [slope] if is_tight else [slope, start]
        functions = [atom for it in left for atom in atoms_of([it], "exp", "log") if unknowns(atom)]
        return len(functions), not is_tight, sum(map(written_out_size, left))

    def _forms(self, x: Term) -> Iterator[tuple[Term, Term, Theorem]]:
        """Once it stands alone, a logarithm or an exponential's coefficient goes in the derivative."""
        whole = self.claim.args[1]
        forms = {whole: ONE}
        if self.before is not whole:
            forms[self.before] = over(whole, self.before)
        for atom in outer_atoms(whole):
            *lower, top = coefficients(whole, atom)
            if x not in map(real, unknowns(atom)):
                continue
            if atom.op == "exp":
                forms.setdefault(new_side(self.simplifier.simplified(times(whole, over(1, atom)))), atom)
            if len(lower) == 1 and x in map(real, unknowns(top)) and (sign := self.scope.sign(top)):
                forms.setdefault(expanded(times(sign, plus(atom, over(lower[0], top)))), times(sign, top))
        for form, weight in forms.items():
            f = expanded(replaced(form, x, self.t))
            self.scope.budget.spend(3 + len(polynomial(f)))
            try:
                yield weight, f, self.derivatives.of(f, self.t)
            except NotDifferentiable:
                return

    def _anchors(self, x: Term, slopes: list[Term]) -> list[Term]:
        """Where the claim may be tight: at 0, 1, a fact's edge, a stationary point, or equal arguments."""
        t = self.t
        whole = replaced(self.claim.args[1], x, t)
        functions = [atom for atom in atoms_of([whole], "exp", "log", "sqrt") if t in unknowns(atom)]
        zeros = [t, minus(t, 1), *(minus(argument(atom), atom.op != "exp") for atom in functions)]
        pairs = combinations(atoms_of([whole], "exp", "log", "sqrt"), 2)
        zeros += [minus(argument(a), argument(b)) for a, b in pairs if a.op == b.op]
        edges = filter(None, map(as_comparison, self.scope.facts))
        zeros += [replaced(edge.args[1], x, t) for edge in edges if x in map(real, unknowns(edge))]
        zeros += slopes if functions else []
        roots = (root_of(f, t) for zero in zeros for f in factors(expanded(zero))[1] if t in unknowns(f))
        others = set(unknowns(whole))
        found = [a for a in roots if a and x not in map(real, unknowns(a)) and (a.op != "var" or a in others)]
        by_values = {self._values(a): a for a in reversed(found) if self._is_defined(a)}
        return list(by_values.values())[::-1]

    def _values(self, term: Term) -> str:
        return str([f"{point.value(term) + 0.0:.9g}" for point in self.scope.points[:8]])

    def _is_defined(self, term: Term) -> bool:
        conditions = [below(0, argument(atom)) for atom in atoms_of([term], "log")]
        conditions += [nonzero(argument(atom)) for atom in atoms_of([term], "div")]
        return all(map(self.scope.is_plausible, conditions))

    def _is_plausible(self, plan: Plan) -> bool:
        slope, t = slope_of(plan.derivative), self.t
        for i, point in enumerate(self.scope.points):
            self.scope.budget.spend(i % 16 == 0)
            a, x = point.value(plan.a), point.value(plan.x)
            if point.moved(t, a).breaks(at_most(0, plan.f)):
                return False
            for value in (a, x, _on_the_way(a, x, i), (a + x) / 2):
                there = point.moved(t, value)
                if any(map(there.breaks, plan.derivative.hypotheses)) or there.sign(slope) * (x - a) < -1e-9:
                    return False
        return True

    def _carried_out(self, plan: Plan, prove: Prover) -> Theorem | None:
        scope, relation = self.scope, self.claim.op
        start, end = (expanded(replaced(plan.f, self.t, it)) for it in (plan.a, plan.x))
        rises = relation == "lt" and not scope.is_plausible(below(0, start))
        if rises and not scope.holds(nonzero(minus(plan.x, plan.a))):
            return None
        base = prove(make("le" if rises else relation, ZERO, start), scope)

        def side(direction: int) -> Callable[[Scope], Theorem | None]:
            def from_base(inner: Scope) -> Theorem | None:
                order = self._monotone(plan, direction, rises, inner, prove)
                return base and order and inner.attempt(make(relation, ZERO, end), [base, order], "linear")

            return from_base

        if base and scope.holds(at_most(plan.x, plan.a)):
            found = side(-1)(scope)
        else:
            found = base and scope.by_cases(at_most(plan.a, plan.x), side(1), side(-1))
        return found and self._weighted(found, plan.weight)

    def _weighted(self, found: Theorem, weight: Term) -> Theorem | None:
        term = found.conclusion.args[1]
        if term is self.before and term is not self.claim.args[1]:
            return substituted(found, self.simplifier.restated(found.conclusion), lambda it: it)
        same = self.scope.detached(by_algebra(SCALING[self.claim.op], weight, term))
        product = self.simplifier.identity(times(weight, term), self.claim.args[1])
        if not same or not product:
            return None
        scaled = substituted(found, same, lambda it: it)
        return substituted(scaled, product, lambda it: make(self.claim.op, ZERO, it))

    def _monotone(
        self, plan: Plan, direction: int, rises: bool, scope: Scope, prove: Prover
    ) -> Theorem | None:
        """`f(a) <= f(x)`, for x on one side of a."""
        t = self.t
        f = expanded(times(direction, plan.f))
        derivative = self.derivatives.of(f, t)
        slope, ends = slope_of(derivative), (plan.a, plan.x)[::direction]
        law = self.derivatives.increasing if rises else self.derivatives.nondecreasing
        rule = scope.laws.at(law, lam(t, f), lam(t, slope), *ends)

        def established(premise: Term) -> Theorem | None:
            if premise.op == "and":
                first = established(premise.args[0])
                second = first and established(premise.args[1])
                return first and second and rules.conj_intro(first, second)
            if premise.op != "all":
                return scope.holds(premise)
            condition, claim = instance(premise, t).args
            inner = scope.assuming(condition, starts=list(self._along(plan, scope)))
            each = prove(below(0, slope), inner) if claim.op == "lt" else differentiable(claim, inner)
            return each and forall_intro(premise, t, rules.imp_intro(as_stated(each, claim), condition))

        def differentiable(claim: Term, inner: Scope) -> Theorem | None:
            found = derivative
            for condition in sorted(derivative.hypotheses, key=poly.order):
                if not (met := inner.holds(condition)):
                    return None
                found = cut(found, met)
            sign = prove(at_most(0, slope), inner)
            return sign and rules.conj_intro(found, sign)

        premise = established(rule.conclusion.args[0])
        return premise and rules.modus_ponens(rule, premise)

    def _along(self, plan: Plan, scope: Scope) -> Iterator[Point]:
        for i, point in enumerate(scope.points):
            a, x = point.value(plan.a), point.value(plan.x)
            yield point.moved(self.t, _on_the_way(a, x, i))
