"""Derived rules for equations between numbers, and the facts that they are used under."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from symnfl.budget import Unsupported
from symnfl.logic.build import FALSE, TRUE, conjuncts
from symnfl.logic.terms import Term, fresh_variable, lam, make
from symnfl.proof.kernel import rules
from symnfl.proof.kernel.normal import normal
from symnfl.proof.kernel.rules import Theorem
from symnfl.proof.planning.checker import LINEAR, Attempt, Checker
from symnfl.proof.planning.simplifier import assuming
from symnfl.proof.tactics import conversions as eq
from symnfl.proof.tactics.analysis.expressions import Operand, equal, minus, plus, times
from symnfl.proof.tactics.analysis.laws import Law, Laws
from symnfl.proof.tactics.context import Context
from symnfl.proof.tactics.derived import assumed_in_parts, reflexive


class NeedsCases(Exception):
    """The work can go on once it is known whether the condition holds."""

    def __init__(self, condition: Term) -> None:
        self.condition = condition


@dataclass(frozen=True)
class Facts:
    checker: Checker
    laws: Laws
    context: Context

    def assuming(self, formula: Term) -> Facts:
        return replace(self, context=assuming(self.context, formula))

    def prove(self, formula: Term, attempt: Attempt = LINEAR) -> Theorem | None:
        return None if normal(formula) is FALSE else self.checker.prove(formula, self.context, attempt)

    def decide(self, condition: Term) -> tuple[bool, Theorem]:
        """Its truth, with the theorem that says so; or `NeedsCases`."""
        for truth, formula in ((True, condition), (False, make("not", condition))):
            if found := self.prove(formula):
                return truth, found
        raise NeedsCases(condition)

    def detached(self, implication: Theorem, *known: Theorem) -> Theorem:
        """Its conclusion. A premise that may fail raises `NeedsCases`, and one that does `Unsupported`."""
        if implication.conclusion.op != "implies":
            return implication
        premise = implication.conclusion.args[0]
        theorem = rules.modus_ponens(implication, assumed_in_parts(premise))
        for part in conjuncts(premise):
            found = next(filter(None, (eq.respelled(it, part) for it in known)), None)
            holds, found = (True, found) if found else self.decide(part)
            if not holds:
                raise Unsupported("a law does not apply")
            theorem = eq.cut(theorem, found)
        return theorem

    def law(self, law: Law, *values: Term) -> Theorem:
        return self.detached(self.laws.at(law, *values))


def combination(left: Operand, right: Operand, *parts: tuple[Operand, Theorem]) -> Theorem:
    """`left == right`, where their difference is a sum of multiples of the differences in known equations."""
    sides = [list(equation.conclusion.args) for _, equation in parts]

    def claim() -> Term:
        multiples = (times(weight, minus(*pair)) for (weight, _), pair in zip(parts, sides, strict=True))
        return equal(left, plus(right, *multiples))

    theorem = eq.converted(rules.truth(), claim())
    for pair, (_, equation) in zip(sides, parts, strict=True):
        old, new = pair
        pair[0] = hole = fresh_variable("v", old.type, theorem.conclusion)
        theorem = rules.subst(equation, theorem, lam(hole, claim()))
        pair[0] = new
    return eq.converted(theorem, equal(left, right))


def rewriting(term: Term, equation: Theorem) -> Theorem:
    """That the term equals the normal form of what the equation makes of it."""
    return normalised(eq.continued(reflexive(term), equation))


def normalised(equation: Theorem) -> Theorem:
    return eq.continued(equation, eq.to_normal_form(eq.new_side(equation)), lambda value: value)


def chained(first: Theorem, second: Theorem) -> Theorem:
    """From a == b and b == c."""
    return eq.continued(first, second, lambda value: value)


def truth_value(holds: bool, theorem: Theorem) -> Theorem:
    """From what `Facts.decide` gives, the equation of the condition with True or False."""
    condition = theorem.conclusion if holds else theorem.conclusion.args[0]
    return eq.converted(theorem, make("eq", condition, TRUE if holds else FALSE))


def by_cases(condition: Term, then: Theorem, otherwise: Theorem) -> Theorem:
    """One formula, from proofs of it that assume the condition and its denial."""
    goal = then.conclusion
    denial = rules.convert(rules.assume(make("not", goal)), make("implies", goal, FALSE))
    holds = rules.by_contradiction(rules.modus_ponens(denial, otherwise), condition)
    return rules.by_contradiction(rules.modus_ponens(denial, eq.cut(then, holds)), goal)


def value_by_cases(condition: Term, facts: Facts, value: Callable[[Facts], Theorem]) -> Theorem:
    """`term == (a if condition else b)`, from the term's value in each case."""
    cases = [(holds, condition if holds else make("not", condition)) for holds in (True, False)]
    values = [value(facts.assuming(case)) for _, case in cases]
    term, (a, b) = values[0].conclusion.args[0], map(eq.new_side, values)
    hole = fresh_variable("c", condition.type, term, a, b, condition)
    proofs = []
    for (holds, case), found in zip(cases, values, strict=True):
        truth = TRUE if holds else FALSE
        chosen = eq.converted(found, make("eq", term, make("if", truth, a, b)))
        is_so = eq.converted(rules.assume(case), make("eq", truth, condition))
        proofs.append(rules.subst(is_so, chosen, lam(hole, make("eq", term, make("if", hole, a, b)))))
    return by_cases(condition, *proofs)
