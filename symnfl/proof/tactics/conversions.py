"""Equational reasoning, derived from the kernel's substitution of equals."""

from symnfl.budget import Unsupported
from symnfl.logic.terms import Term, fresh_variable, lam, make, transform
from symnfl.proof.kernel import rules
from symnfl.proof.kernel.normal import normal
from symnfl.proof.kernel.rules import Theorem


def converted(theorem: Theorem, wanted: Term) -> Theorem:
    """`convert`, for a tactic that can give up: equal terms do not always have one normal form."""
    if normal(theorem.conclusion) is not normal(wanted):
        raise Unsupported("the normal forms differ")
    return rules.convert(theorem, wanted)


def to_normal_form(term: Term) -> Theorem:
    return converted(rules.truth(), make("eq", term, normal(term)))


def continued(equation: Theorem, step: Theorem) -> Theorem:
    """The equation, with `step` rewriting its right side or a part of that."""
    (left, right), old = equation.conclusion.args, step.conclusion.args[0]
    hole = fresh_variable("v", old.type, equation.conclusion, old)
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
