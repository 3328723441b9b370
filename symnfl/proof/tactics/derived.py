"""Rules derived from the kernel's."""

from collections.abc import Iterator, Sequence
from functools import reduce

from symnfl.logic.build import TRUE, big_operator
from symnfl.logic.terms import Term, domain_of, fresh_variable, instantiate, lam, make, transform, variable
from symnfl.logic.whnf import whnf
from symnfl.proof.kernel import rules
from symnfl.proof.kernel.domains import instance
from symnfl.proof.kernel.normal import CLOSED
from symnfl.proof.kernel.rules import Theorem


def parts(theorem: Theorem) -> Iterator[Theorem]:
    if theorem.conclusion.op == "and":
        for side in (0, 1):
            yield from parts(rules.conj_elim(theorem, side))
    elif theorem.conclusion is not TRUE:
        yield theorem


def assumed_in_parts(formula: Term) -> Theorem:
    if formula.op == "and":
        return rules.conj_intro(*map(assumed_in_parts, formula.args))
    return rules.truth() if formula is TRUE else rules.assume(formula)


def discharged(formula: Term, theorem: Theorem) -> Theorem:
    """`imp_intro`, for a formula whose conjuncts were assumed one by one."""
    for part in parts(rules.assume(formula)):
        theorem = rules.modus_ponens(rules.imp_intro(theorem, part.conclusion), part)
    return rules.imp_intro(theorem, formula)


def skolem_constant(quantified: Term) -> Term:
    """A name for a counterexample to an `all`, should there be one."""
    return variable("w", domain_of(quantified.args[0]), 10**7 + quantified.fingerprint % 10**15)


def skolem_axiom(quantified: Term) -> Theorem:
    """That the `all` holds if it holds at its Skolem constant. It is a hypothesis until it is discharged."""
    return rules.assume(make("implies", instance(quantified, skolem_constant(quantified)), quantified))


def discharge_skolems(theorem: Theorem) -> Theorem:
    """Drop each `skolem_axiom` hypothesis whose constant nothing else mentions."""
    for hypothesis in theorem.hypotheses:
        if hypothesis.op == "implies" and (quantified := hypothesis.args[1]).op == "all":
            name = skolem_constant(quantified)
            others = (theorem.conclusion, *(theorem.hypotheses - {hypothesis}))
            if hypothesis.args[0] is instance(quantified, name) and all(name not in t.free for t in others):
                return discharge_skolems(rules.choose(theorem, quantified, name))
    return theorem


def forall_intro(quantified: Term, x: Term, theorem: Theorem) -> Theorem:
    """From the instance at an arbitrary x, the whole `all`."""
    decides = rules.assume(make("implies", theorem.conclusion, quantified))
    return rules.choose(rules.modus_ponens(decides, discharge_skolems(theorem)), quantified, x)


def for_all(variables: Sequence[Term], formula: Term) -> Term:
    return reduce(lambda body, x: big_operator("all", x, body), reversed(variables), formula)


def generalised(theorem: Theorem, variables: Sequence[Term]) -> Theorem:
    """For all values of the variables, outermost first."""
    for x in reversed(variables):
        theorem = forall_intro(for_all([x], theorem.conclusion), x, theorem)
    return theorem


def exposed(theorem: Theorem) -> Theorem:
    """With the definitions at the top unfolded."""
    top = whnf(theorem.conclusion)
    return theorem if top is theorem.conclusion else rules.convert(theorem, top)


def next_quantifier(formula: Term) -> Term | None:
    formula = whnf(formula)
    while formula.op == "implies":
        formula = whnf(formula.args[1])
    return formula if formula.op == "all" else None


def specialised(theorem: Theorem, values: Sequence[Term]) -> Theorem:
    """Give values to the leading `all`s, looking past hypotheses."""
    if not values:
        return theorem
    theorem = exposed(theorem)
    if theorem.conclusion.op != "implies":
        return specialised(rules.forall_elim(theorem, values[0]), values[1:])
    premise = theorem.conclusion.args[0]
    return rules.imp_intro(specialised(rules.modus_ponens(theorem, rules.assume(premise)), values), premise)


def rewritten(theorem: Theorem, equation: Theorem) -> Theorem:
    """With the equation's left side replaced by its right side."""
    old = equation.conclusion.args[0]
    hole = fresh_variable("v", old.type, theorem.conclusion, old)

    def abstracted(term: Term, _binders: int) -> Term | None:
        may_hold_it = term.depth > old.depth and old.free <= term.free
        return hole if term is old else None if may_hold_it else term

    template = transform(theorem.conclusion, abstracted)
    return rules.subst(equation, theorem, lam(hole, template)) if hole in template.free else theorem


def reflexive(term: Term) -> Theorem:
    return rules.convert(rules.truth(), make("eq", term, term), CLOSED)


def congruent(equation: Theorem, function: Term) -> Theorem:
    """From a == b, that a lambda's body at a equals its body at b."""
    a, b = equation.conclusion.args
    before, hole = instantiate(function, a), fresh_variable("v", a.type, function, a, b)
    return rules.subst(
        equation, reflexive(before), lam(hole, make("eq", before, instantiate(function, hole)))
    )
