"""Equational reasoning, derived from the kernel's substitution of equals."""

from collections.abc import Callable

from symnfl.budget import Unsupported
from symnfl.logic.build import TRUE
from symnfl.logic.terms import Term, fresh_variable, lam, make, transform
from symnfl.proof.kernel import rules
from symnfl.proof.kernel.domains import JOINS, guard, instance
from symnfl.proof.kernel.normal import normal
from symnfl.proof.kernel.rules import Theorem
from symnfl.proof.tactics.derived import forall_intro, reflexive


def converted(theorem: Theorem, wanted: Term) -> Theorem:
    """`convert`, for a tactic that can give up: equal terms do not always have one normal form."""
    if normal(theorem.conclusion) is not normal(wanted):
        raise Unsupported("the normal forms differ")
    return rules.convert(theorem, wanted)


def to_normal_form(term: Term) -> Theorem:
    return converted(rules.truth(), make("eq", term, normal(term)))


def respelled(theorem: Theorem, wanted: Term) -> Theorem | None:
    return rules.convert(theorem, wanted) if normal(theorem.conclusion) is normal(wanted) else None


def same_value(old: Term, new: Term) -> Theorem | None:
    """`old == new`, if their normal forms show it."""
    return respelled(rules.truth(), make("eq", old, new))


def new_side(equation: Theorem) -> Term:
    return equation.conclusion.args[1]


def continued(equation: Theorem, step: Theorem, around: Callable[[Term], Term] | None = None) -> Theorem:
    """The equation, with `step` rewriting its right side: inside `around`, or wherever it fits."""
    (left, right), old = equation.conclusion.args, step.conclusion.args[0]
    hole = fresh_variable("v", old.type, equation.conclusion, step.conclusion)
    if around:
        template = around(hole)
    else:
        template = transform(right, lambda t, _: hole if t is old else None if t.depth > old.depth else t)
    return rules.subst(step, equation, lam(hole, make("eq", left, template)))


def forwards(equation: Theorem, p: Theorem) -> Theorem:
    """From p == q and p, get q."""
    hole = fresh_variable("v", p.conclusion.type)
    return rules.subst(equation, p, lam(hole, hole))


def backwards(equation: Theorem, q: Theorem) -> Theorem:
    """From p == q and q, get p."""
    p = equation.conclusion.args[0]
    hole = fresh_variable("v", p.type, p)
    trivial = rules.imp_intro(rules.assume(p), p)
    return rules.modus_ponens(rules.subst(equation, trivial, lam(hole, make("implies", hole, p))), q)


def everywhere(quantified: Term, x: Term, each: Theorem) -> Theorem:
    """The `all`, from its body at an arbitrary x, for which the guard may be assumed."""
    if (condition := guard(quantified, x)) is not TRUE:
        each = rules.imp_intro(each, condition)
    wanted = instance(quantified, x)
    return forall_intro(quantified, x, each if each.conclusion is wanted else rules.convert(each, wanted))


def under_binder(operator: Term, x: Term, body: Theorem) -> Theorem:
    """Rewrites a big operator's body. The equation may assume that x is in the domain if `keeps_domain`."""
    old, new = operator.args[2], lam(x, new_side(body), operator.args[2].binder_name)
    if keeps_domain(operator):
        rule = rules.termwise("eq", operator, make(operator.op, *operator.args[:2], new))
        return rules.modus_ponens(rule, everywhere(rule.conclusion.args[0], x, body))
    rule = rules.extensionality(old, new)
    equal = backwards(rule, everywhere(new_side(rule), x, body))

    def over(f: Term) -> Term:
        return make(operator.op, *operator.args[:2], lam(x, make("apply", f, x)))

    called = continued(rules.convert(rules.truth(), make("eq", operator, over(old))), equal, over)
    return rules.convert(called, make("eq", operator, make(operator.op, *operator.args[:2], new)))


def keeps_domain(operator: Term) -> bool:
    return operator.op in JOINS and operator.args[1].args[0] is TRUE


def where(condition: Term, equation: Theorem, around: Callable[[Term], Term]) -> Theorem | None:
    """Rewrites a part that matters only under a condition, which the equation may assume."""
    old, new = map(around, equation.conclusion.args)
    if condition not in equation.hypotheses:
        return continued(reflexive(old), equation, around)
    return rules.solve(
        rules.imp_intro(equation, condition), goal=make("eq", old, new), mode="linear", rlimit=400_000
    )


def cut(theorem: Theorem, lemma: Theorem) -> Theorem:
    """With the lemma's proof in place of the assumption that it holds."""
    return rules.modus_ponens(rules.imp_intro(theorem, lemma.conclusion), lemma)
