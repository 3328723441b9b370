"""Rules derived from the kernel's."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache

from symnfl.logic.build import TRUE
from symnfl.logic.terms import Term, domain_of, fresh_variable, lam, make, rebuild, variable
from symnfl.proof.kernel import rules
from symnfl.proof.kernel.domains import instance
from symnfl.proof.kernel.normal import head
from symnfl.proof.kernel.rules import Theorem


def parts(theorem: Theorem) -> Iterator[Theorem]:
    if theorem.conclusion.op == "and":
        for half in rules.halves(theorem):
            yield from parts(half)
    elif theorem.conclusion is not TRUE:
        yield theorem


def assumed_in_parts(formula: Term) -> Theorem:
    if formula.op == "and":
        return rules.both(*map(assumed_in_parts, formula.args))
    return rules.convert(None, TRUE) if formula is TRUE else rules.assume(formula)


def discharged(formula: Term, theorem: Theorem) -> Theorem:
    """`discharge`, for a formula whose conjuncts were assumed one by one."""
    for part in parts(rules.assume(formula)):
        theorem = rules.modus_ponens(rules.discharge(part.conclusion, theorem), part)
    return rules.discharge(formula, theorem)


def witness(quantified: Term) -> Term:
    """The name of a counterexample to an `all`, should there be one."""
    return variable("w", domain_of(quantified.args[0]), 10**7 + quantified.fingerprint % 10**15)


def witness_decides(quantified: Term) -> Theorem:
    return rules.assume(make("implies", instance(quantified, witness(quantified)), quantified))


def forget_witnesses(theorem: Theorem) -> Theorem:
    """Drop each `witness_decides` hypothesis whose witness nothing else mentions."""
    for hypothesis in theorem.hypotheses:
        if hypothesis.op == "implies" and (quantified := hypothesis.args[1]).op == "all":
            name = witness(quantified)
            others = (theorem.conclusion, *(theorem.hypotheses - {hypothesis}))
            if hypothesis.args[0] is instance(quantified, name) and all(name not in t.free for t in others):
                return forget_witnesses(rules.choose(quantified, name, theorem))
    return theorem


def generalise(quantified: Term, x: Term, theorem: Theorem) -> Theorem:
    """From the instance at an arbitrary x, the whole `all`."""
    decides = rules.assume(make("implies", theorem.conclusion, quantified))
    return rules.choose(quantified, x, rules.modus_ponens(decides, forget_witnesses(theorem)))


def exposed(theorem: Theorem) -> Theorem:
    """With the definitions at the top unfolded."""
    top = head(theorem.conclusion)
    return theorem if top is theorem.conclusion else rules.convert(theorem, top)


def next_quantifier(formula: Term) -> Term | None:
    formula = head(formula)
    while formula.op == "implies":
        formula = head(formula.args[1])
    return formula if formula.op == "all" else None


def specialised(theorem: Theorem, values: Sequence[Term]) -> Theorem:
    """Give values to the leading `all`s, looking past hypotheses."""
    if not values:
        return theorem
    theorem = exposed(theorem)
    if theorem.conclusion.op != "implies":
        return specialised(rules.specialise(theorem, values[0]), values[1:])
    premise = theorem.conclusion.args[0]
    return rules.discharge(premise, specialised(rules.modus_ponens(theorem, rules.assume(premise)), values))


def rewritten(theorem: Theorem, equation: Theorem) -> Theorem:
    """With the equation's left side replaced by its right side."""
    old = equation.conclusion.args[0]
    hole = fresh_variable("v", old.type, theorem.conclusion, old)

    @cache
    def punched(term: Term) -> Term:
        if term.depth <= old.depth or not old.free <= term.free:
            return hole if term is old else term
        return rebuild(term, tuple(map(punched, term.args)))

    template = punched(theorem.conclusion)
    return rules.replace(equation, lam(hole, template), theorem) if hole in template.free else theorem
