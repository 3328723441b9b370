"""Evaluates small terms by the kernel's rules.

The normal form does the arithmetic. Where it stops, at a sum over functions, a recursive call, a maximum or
an integral, an axiom takes one step, and the normal form goes on. Free variables stay as they are.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cache, lru_cache, reduce

from symnfl.budget import Budget, OutOfWork, Undecided
from symnfl.exact.evaluator import evaluate
from symnfl.exact.values import to_term
from symnfl.logic.build import big_operator, number
from symnfl.logic.terms import (
    Term,
    fresh_variable,
    lam,
    make,
    open_lambda,
    subterms,
    transform,
    type_variables_in,
)
from symnfl.logic.types import REAL, Function, Product, Seq
from symnfl.proof.induction import axioms
from symnfl.proof.kernel import polynomial as poly
from symnfl.proof.kernel import rules
from symnfl.proof.kernel.domains import instance
from symnfl.proof.kernel.normal import CLOSED, expand, normal
from symnfl.proof.kernel.rules import Theorem
from symnfl.proof.tactics import integrals, recursion
from symnfl.proof.tactics.axioms import axiom_at
from symnfl.proof.tactics.context import Context
from symnfl.proof.tactics.conversions import backwards, continued, converted, forwards, to_normal_form
from symnfl.proof.tactics.derived import congruent, forall_intro, reflexive, specialised
from symnfl.proof.tactics.enumeration import MOST_VALUES, all_written_out, size, sum_written_out
from symnfl.proof.tactics.schemas import auto_schema, ematch
from symnfl.proof.tactics.sequences import by_position
from symnfl.proof.tactics.solving import by_logic
from symnfl.proof.tactics.sum_linearity import real
from symnfl.proof.tactics.term_index import ground_subterms

MOST_STEPS = 1000  # in a range, or in a recursion
MOST_DRAWS = 3  # from a type that cannot be listed, where each draw leaves a sum
WORK_FOR_AN_INTEGRAL = 1000
WORK_FOR_A_GUESS = 200_000  # in the exact evaluator's steps
# The axioms say what their values are, and do not compute them.
_DESCRIBED = ("min", "max", "argmin", "argmax", "index", "sqrt")
_REDUCIBLE = frozenset({"apply", "eq", "all", "sum", "prod", "integral", *_DESCRIBED})


@lru_cache(maxsize=1 << 14)
def is_concrete(term: Term) -> bool:
    """Whether evaluation may get anywhere: it has no type variable, or it counts up to a numeral."""
    counts = (
        recursion.counter(t) if recursion.is_recursive_call(t) else t.args[-1]
        for t in subterms(term)
        if t.op in ("sequences", "range") or recursion.is_recursive_call(t)
    )
    return not type_variables_in(term) or any(n.op == "number" and n.data > 0 for n in counts)


@lru_cache(maxsize=1 << 10)
def of_integral(integral: Term) -> tuple[Theorem, ...]:
    """Its value or, failing that, the axioms that bear on it."""
    with suppress(Undecided, poly.TooBig):
        budget = Budget(WORK_FOR_AN_INTEGRAL)
        equation = Evaluation(budget).equation(integral)
        return (equation,) if equation else tuple(integrals.laws(integral, budget))
    return ()


class Evaluation:
    def __init__(self, budget: Budget, opaque: frozenset[Term] = frozenset()) -> None:
        self.budget, self.opaque = budget, opaque
        self._reduced = cache(self._reduce)

    def problem(self, goal: Term, context: Context) -> tuple[Theorem, Context] | None:
        """The goal's equation and the evaluated facts, unless there is nothing to evaluate."""
        facts = [self.fact(fact) if is_concrete(fact.conclusion) else fact for fact in context.facts]
        equation = self.equation(goal)
        if equation is None and facts == list(context.facts):
            return None
        earlier = replace(context, facts=()).knowing(*facts[: context.focus])
        return equation or reflexive(goal), earlier.refocused().knowing(*facts[context.focus :])

    def fact(self, theorem: Theorem) -> Theorem:
        equation = self.equation(theorem.conclusion)
        return forwards(equation, theorem) if equation else theorem

    def equation(self, term: Term) -> Theorem | None:
        """That the term equals its value; None if the normal form already goes as far."""
        return self._value(term) if self._innermost(normal(term)) else None

    def _value(self, term: Term) -> Theorem:
        self.budget.spend(1 + sum(1 for _ in subterms(term)) // 20)
        found = to_normal_form(term)
        while steps := self._innermost(found.conclusion.args[1]):
            found = reduce(continued, steps, found)
            found = continued(found, to_normal_form(found.conclusion.args[1]))
        return found

    def _innermost(self, term: Term) -> list[Theorem]:
        """The values of its parts that can be evaluated, and hold no smaller such part."""
        steps: dict[Term, Theorem] = {}
        for part in sorted(ground_subterms(term), key=lambda part: part.depth):
            is_next = part.op in _REDUCIBLE and steps.keys().isdisjoint(ground_subterms(part))
            if is_next and part not in self.opaque and (step := self._reduced(part)):
                steps[part] = step
        return list(steps.values())

    def _reduce(self, term: Term) -> Theorem | None:
        try:
            step = self._step(term)
        except OutOfWork:
            raise
        except Undecided:
            return None
        if step is None:
            return None
        return continued(step, self._value(step.conclusion.args[1]))

    def _step(self, term: Term) -> Theorem | None:
        """An equation with the term on its left, and something simpler on its right."""
        if recursion.is_recursive_call(term):
            count = normal(recursion.counter(term))
            is_short = count.op == "number" and count.data <= MOST_STEPS
            return recursion.unfoldings(term)[0] if is_short else None
        match term.op:
            case "eq" if (
                isinstance(term.args[0].type, Function) and size(term.args[0].type.domain) <= MOST_VALUES
            ):
                return rules.extensionality(*term.args)
            case "all" if term.args[0].op == "universe":
                return all_written_out(term, self.budget)
            case "sum" | "prod":
                return self._shorter(term)
            case "integral":
                return self._integrated(term)
        return self._described(term) if term.op in _DESCRIBED and not term.free else None

    def _shorter(self, operator: Term) -> Theorem | None:
        """A sum or a product, over a smaller domain or over none."""
        op, domain = operator.op, operator.args[0]
        x, body = open_lambda(operator.args[2], operator)
        bounds = [int(bound.data) for bound in domain.args if bound.op == "number"]
        f = lam(x, real(body))
        if domain.op == "universe" and op == "sum" and size(x.type) <= MOST_VALUES:
            self.budget.spend(size(x.type))
            law = specialised(sum_written_out(x.type), [f])
        elif domain.op == "range" and len(bounds) == 2 and bounds[1] - bounds[0] <= MOST_STEPS:
            law = axiom_at(f"{op}_last", [], [f, domain.args[0], number(bounds[1] - 1)])
        elif domain.op == "sequences" and bounds and isinstance(x.type, Seq):
            if bounds[0] > (MOST_STEPS if size(x.type.item) <= MOST_VALUES else MOST_DRAWS):
                return None
            law = axiom_at(f"{op}_last_draw", [x.type.item], [f, number(bounds[0] - 1)])
        else:
            return None
        value = poly.to_term(expand(law.conclusion.args[1]), operator.type)
        return converted(law, make("eq", operator, value))

    def _integrated(self, integral: Term) -> Theorem:
        """The integrand is evaluated first, since it may hold a sum or an integral."""
        f, a, b = integral.args
        x, g = fresh_variable("x", REAL, integral), fresh_variable("g", f.type, integral)
        each = self._value(make("apply", f, x))
        rule = rules.extensionality(f, lam(x, each.conclusion.args[1]))
        everywhere = rule.conclusion.args[1]
        alike = backwards(rule, forall_intro(everywhere, x, converted(each, instance(everywhere, x))))
        step = congruent(alike, lam(g, make("integral", g, a, b)))
        return continued(step, integrals.integrated(step.conclusion.args[1], self.budget))

    def _described(self, term: Term) -> Theorem | None:
        """The exact evaluator guesses the value, and the axioms confirm it."""
        if type_variables_in(term):
            return None
        self.budget.spend(10)
        try:
            value = evaluate(term, work=WORK_FOR_A_GUESS)
        except Undecided:
            return None
        if term.type == REAL and not isinstance(value, Fraction):
            return None
        goal = make("eq", term, normal(to_term(value, term.type)))
        if term.op == "argmax" and term.args[0].op != "entries":
            return by_logic(goal, [self._unique(fact, goal) for fact in _axioms_about(term)])
        facts = list(map(Evaluation(self.budget, self.opaque | {term}).fact, _axioms_about(term)))
        return by_logic(goal, facts, "real" if term.op == "sqrt" else "linear")

    def _unique(self, fact: Theorem, goal: Term) -> Theorem:
        """From a fact about a term, that it has the goal's value, since no other value would fit."""
        fact, (term, value) = rules.normalise(fact, None), goal.args
        x = fresh_variable("x", term.type, fact.conclusion)
        fits = transform(fact.conclusion, lambda t, _: x if t is term else None)
        only = self._value(big_operator("all", x, make("implies", fits, make("eq", x, value))))
        holds = backwards(only, by_logic(only.conclusion.args[1], []))
        return rules.modus_ponens(rules.forall_elim(holds, term), fact)


def _axioms_about(term: Term) -> Iterator[Theorem]:
    if term.op == "index":
        match term.args[0].type:
            case Product((first, second)):
                yield axiom_at("index_of_pair", [first, second], term.args[0].args)
            case Function(domain, result):
                yield axiom_at("index_of_function", [domain, result], term.args)
    if term.op == "argmax" and term.args[0].op == "entries":
        yield from by_position(term)
        return
    for schema in (auto_schema(axiom) for axiom in axioms().values() if axiom.triggers):
        for trigger in schema.triggers(CLOSED):
            if [pattern.op for pattern in trigger] == [term.op]:
                bindings = ematch(trigger, {term.op: {term: None}}, CLOSED)
                yield from filter(None, map(schema.instance, bindings))
