"""Unfolds calls of recursive definitions, one step at a time."""

from functools import lru_cache

from symnfl.logic.build import component
from symnfl.logic.terms import Term, fresh_variable, lam, open_lambda, rebuild, subterms, transform, unfold
from symnfl.proof.kernel import rules
from symnfl.proof.kernel.normal import CLOSED, expand
from symnfl.proof.kernel.rules import Theorem
from symnfl.proof.tactics.derived import congruent


def is_recursive_call(term: Term) -> bool:
    return term.op == "apply" and term.args[0].op == "def" and term.args[0].data[0].recursive


def counter(call: Term) -> Term:
    """The argument that counts down."""
    _, body = open_lambda(call.args[0].data[0].body)
    tested = body.args[0].args[0]
    return component(call.args[1], tested.data) if tested.op == "project" else call.args[1]


@lru_cache(maxsize=1 << 14)
def unfoldings(term: Term) -> tuple[Theorem, ...]:
    """The equation of a call; or of a big operator, with its calls at a numeral or at `k + 1` unfolded."""
    if is_recursive_call(term):
        return (_unfolded(term, [term]),)
    if term.op in ("apply", "eq"):
        return ()
    calls = [call for call in _constructed_calls(term) if call.loose]
    names = dict.fromkeys(call.args[0] for call in calls)
    return tuple(_unfolded(term, [call for call in calls if call.args[0] is name]) for name in names)


@lru_cache(maxsize=1 << 12)
def unfolded_once(term: Term) -> Term:
    """An equal term, with the calls at a numeral or at `k + 1` unfolded."""
    calls = _constructed_calls(term)
    return transform(term, lambda t, _: rebuild(t, (unfold(t.args[0]), t.args[1])) if t in calls else None)


def _constructed_calls(term: Term) -> list[Term]:
    return [t for t in subterms(term) if is_recursive_call(t) and _is_constructed(counter(t))]


def _is_constructed(count: Term) -> bool:
    return not count.loose and (count.op == "number" or expand(count, CLOSED).get((), 0) > 0)


def _unfolded(term: Term, calls: list[Term]) -> Theorem:
    name = calls[0].args[0]
    hole = fresh_variable("f", name.type, term)
    template = transform(term, lambda t, _: rebuild(t, (hole, t.args[1])) if t in calls else None)
    return congruent(rules.unfold_definition(name), lam(hole, template))
