"""Searches for a proof of `0 <= e`, `0 < e` or `0 == e`, by iterative deepening.

Every claim is simplified, split at the edges of its functions' domains, and given to the solver. Then each
method leads to other claims. One that is false at a sample point is dropped at once.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property, partial

from symnfl.logic.build import TRUE, conjunction, conjuncts, number
from symnfl.logic.terms import Term, make
from symnfl.logic.types import BOOL, INT
from symnfl.proof.kernel import rules
from symnfl.proof.kernel.normal import CLOSED, negation, normal
from symnfl.proof.kernel.rules import Theorem
from symnfl.proof.tactics.analysis import logarithms, tangents
from symnfl.proof.tactics.analysis.calculus import Calculus, new_variable
from symnfl.proof.tactics.analysis.derivatives import Derivatives
from symnfl.proof.tactics.analysis.expressions import (
    FUNCTIONS,
    argument,
    as_comparison,
    at_most,
    atoms,
    atoms_of,
    below,
    equal,
    expanded,
    factors,
    over,
    replaced,
    sqrt,
    times,
    unknowns,
)
from symnfl.proof.tactics.analysis.laws import (
    as_stated,
    by_algebra,
    evident,
    substituted,
)
from symnfl.proof.tactics.analysis.scope import Method, Prover, Scope, Session
from symnfl.proof.tactics.analysis.simplification import SCALING, Simplifier
from symnfl.proof.tactics.conversions import backwards, new_side
from symnfl.proof.tactics.derived import generalised
from symnfl.proof.tactics.sum_linearity import ZERO, real
from symnfl.proof.tactics.term_index import written_out_size

DEEPEST = 7
Methods = Callable[[], Iterable[Method]]


class Search:
    def __init__(self, session: Session) -> None:
        self.session = session
        self._simplifier = cache(Simplifier)
        self._facts = cache(self._restated_facts)
        self._directly = cache(self._by_solver)
        self._kinds = cache(self._kinds_of_method)
        self._at_depth = cache(self._prove)
        self._proved: dict[tuple[Term, Scope], Theorem] = {}

    @cached_property
    def _derivatives(self) -> Derivatives:
        return Derivatives(self.session.laws)

    def prove(self, claim: Term, scope: Scope, deepest: int = DEEPEST) -> Theorem | None:
        if not scope.is_plausible(claim):
            return None
        found = (self._within(claim, scope, depth) for depth in range(deepest + 1))
        return next(filter(None, found), None)

    def _within(self, claim: Term, scope: Scope, depth: int) -> Theorem | None:
        key = make(claim.op, ZERO, expanded(claim.args[1]))
        found = self._proved.get((key, scope)) or self._at_depth(key, scope, depth)
        if found:
            self._proved[key, scope] = found
        return found and as_stated(found, claim)

    def _prove(self, claim: Term, scope: Scope, depth: int) -> Theorem | None:
        self.session.budget.spend(1)
        if not scope.is_plausible(claim):
            return None
        if not scope.points and (impossible := scope.solved(claim, scope.facts.values())):
            return impossible
        same = self._simplifier(scope).restated(claim)
        found = self._prove_restated(new_side(same), claim, scope, depth)
        return found and backwards(same, found)

    def _prove_restated(self, claim: Term, original: Term, scope: Scope, depth: int) -> Theorem | None:
        again = partial(self._within, depth=depth)
        if normal(claim, CLOSED) is TRUE:
            return evident(claim)
        if condition := _undecided(claim, scope):
            return scope.by_cases(condition, partial(again, claim), partial(again, claim))
        if (found := self._directly(claim, scope)) or not scope.points:
            return found
        if claim.op == "eq":
            return _from_both_sides(claim, scope, again)
        if not atoms_of([claim, *scope.facts], "exp", "log"):
            return None
        if factor := _simplest_factor(claim):
            return _by_sign_of_factor(claim, factor, scope, again)
        for least, kind in self._kinds(claim, original, scope):
            # The first of each kind is the likeliest, and takes the least depth.
            for i, method in enumerate(kind() if least <= depth else ()):
                left = depth - least - min(i, 2)
                if left >= 0 and (found := method(partial(self._within, depth=left))):
                    return found
        return None

    def _kinds_of_method(self, claim: Term, original: Term, scope: Scope) -> list[tuple[int, Methods]]:
        """Each with the least depth that it takes."""
        simplifier = self._simplifier(scope)
        kinds: list[tuple[int, Methods]] = [
            (0, partial(logarithms.by_taking_logarithms, claim, scope)),
            (1, partial(logarithms.by_exponentiating, claim, scope)),
            (1, Calculus(claim, original, simplifier, self._derivatives).methods),
            (1, partial(tangents.by_tangents, claim, scope)),
            (1, partial(_by_least_values, claim, scope)),
            (1, partial(_by_substitution, claim, simplifier)),
            (3, partial(tangents.by_numerical_tangents, claim, scope)),
        ]
        return [(least, cache(partial(_listed, kind))) for least, kind in kinds]

    def _by_solver(self, claim: Term, scope: Scope) -> Theorem | None:
        facts = self._facts(scope)
        if found := scope.solved(claim, facts):
            return found
        formulas = [claim, *(fact.conclusion for fact in facts)]
        if not atoms_of(formulas, "exp", "log"):
            return None
        relations = list(logarithms.relations(atoms_of(formulas, "exp"), self._simplifier(scope)))
        return scope.thoroughly(claim, facts, relations)

    def _restated_facts(self, scope: Scope) -> list[Theorem]:
        """In the form that claims take, and with logarithms taken too."""
        simplifier, found = self._simplifier(scope), []
        for fact in (_without_conditions(fact, scope) for fact in scope.facts.values()):
            comparison = as_comparison(fact.conclusion)
            if not comparison or not atoms_of([comparison], *FUNCTIONS):
                found.append(fact)
            if comparison:
                found.append(substituted(fact, simplifier.restated(comparison), lambda it: it))
                for other in logarithms.logarithms_of_fact(found[-1], scope):
                    found.append(substituted(other, simplifier.restated(other.conclusion), lambda it: it))
        kept = {normal(fact.conclusion, CLOSED): fact for fact in found}
        return [fact for formula, fact in kept.items() if formula is not TRUE]


def _listed(methods: Methods) -> list[Method]:
    return list(methods())


def _without_conditions(fact: Theorem, scope: Scope) -> Theorem:
    """An implication about functions, without those of its conditions that hold."""
    formula = fact.conclusion
    if formula.op != "not" or formula.args[0].op != "and" or not atoms_of([formula], *FUNCTIONS):
        return fact
    parts = list(conjuncts(formula.args[0]))
    met = {p: scope.holds(p) for p in parts if all(point.meets(p) for point in scope.points)}
    left = [part for part in parts if not met.get(part)]
    if len(left) != 1:
        return fact
    return scope.attempt(negation(left[0]), [fact, *filter(None, met.values())], "linear") or fact


def _undecided(claim: Term, scope: Scope) -> Term | None:
    """A condition on which the value of a function or an indicator turns."""
    for atom in atoms(claim):
        conditions = [atom.args[0]] if atom.op == "indicator" else []
        if atom.op in ("log", "div", "pow"):
            conditions = [normal(equal(0, factor), CLOSED) for factor in factors(argument(atom))[1]]
        for condition in conditions:
            if not scope.holds(negation(condition)) and not scope.holds(condition):
                return condition
    return None


def _from_both_sides(claim: Term, scope: Scope, prove: Prover) -> Theorem | None:
    term = claim.args[1]
    first = prove(at_most(0, term), scope)
    second = first and prove(at_most(0, times(-1, term)), scope)
    return first and second and scope.attempt(claim, [first, second], "linear")


def _simplest_factor(claim: Term) -> Term | None:
    found = factors(claim.args[1])[1]
    if sum(found.values()) < 2 or min(found.values()) < 0:
        return None
    return min(found, key=lambda f: (len(atoms_of([f], "exp", "log")), written_out_size(f)))


def _by_sign_of_factor(claim: Term, factor: Term, scope: Scope, prove: Prover) -> Theorem | None:
    constant, found = factors(claim.args[1])
    rest = times(constant, *(f for f, k in found.items() for _ in range(k - (f is factor))))

    def with_sign(sign: int, inner: Scope) -> Theorem | None:
        same = inner.detached(by_algebra(SCALING[claim.op], times(sign, factor), times(sign, rest)))
        other = same and prove(make(claim.op, ZERO, times(sign, rest)), inner)
        return same and other and as_stated(substituted(other, same, lambda it: it), claim)

    def vanishing(inner: Scope) -> Theorem | None:
        zero = inner.holds(equal(0, factor))
        if claim.op == "lt" or not zero:
            return inner.solved(claim, inner.facts.values())
        return as_stated(substituted(rules.truth(), zero, lambda it: at_most(0, times(it, rest))), claim)

    def not_positive(inner: Scope) -> Theorem | None:
        return inner.by_cases(below(factor, 0), partial(with_sign, -1), vanishing)

    return scope.by_cases(below(0, factor), partial(with_sign, 1), not_positive)


def _by_least_values(claim: Term, scope: Scope) -> Iterator[Method]:
    """A claim about an integer may fail between its first two values."""

    def method(is_least: Term, prove: Prover) -> Theorem | None:
        return scope.by_cases(is_least, partial(prove, claim), partial(prove, claim))

    for n in (x for x in unknowns(claim) if x.type == INT):
        least = int(min(point.value(n) for point in scope.points))
        between = [point.moved(n, least + 0.5) for point in scope.points if point.value(n) == least]
        if any(point.breaks(claim) for point in between) and scope.holds(make("le", number(least), n)):
            yield partial(method, make("eq", n, number(least)))


def _by_substitution(claim: Term, simplifier: Simplifier) -> Iterator[Method]:
    """x = s ** 2 removes a square root, and x = 1 / s brings a limit at infinity to 0."""
    scope = simplifier.scope
    s = new_variable(scope)

    def method(x: Term, x_by_s: Term, s_by_x: Term, condition: Term, prove: Prover) -> Theorem | None:
        facts = [replaced(fact, x, x_by_s) for fact in scope.facts]
        assumed = conjunction([condition, *(fact for fact in facts if s in fact.free)])
        starts = [point.moved(s, point.value(s_by_x)) for point in scope.points]
        if not (found := prove(replaced(claim, x, x_by_s), scope.assuming(assumed, starts=starts))):
            return None
        back = scope.detached(rules.forall_elim(generalised(rules.imp_intro(found, assumed), [s]), s_by_x))
        same = back and simplifier.identity(back.conclusion.args[1], claim.args[1])
        return back and same and substituted(back, same, lambda it: make(claim.op, ZERO, it))

    inside = {x: None for atom in atoms_of([claim], "exp", "log") for x in unknowns(atom)}
    for x in (real(x) for x in inside if x.type != BOOL):
        if sqrt(x) in atoms(claim):
            yield partial(method, x, times(s, s), sqrt(x), at_most(0, s))
        elif all(point.value(x) > 0 for point in scope.points) and _is_tight_at_infinity(claim, x, scope):
            yield partial(method, x, over(1, s), over(1, x), below(0, s))


def _is_tight_at_infinity(claim: Term, x: Term, scope: Scope) -> bool:
    """Whether the claim holds far out, where its terms all but cancel."""
    far = [point.moved(unknowns(x)[0], 1e4) for point in scope.points[:5]]
    far = [point for point in far if math.isfinite(point.value(claim.args[1]))]
    return bool(far) and all(
        point.sign(claim.args[1], 1e-4) == 0 and not point.breaks(claim) for point in far
    )
