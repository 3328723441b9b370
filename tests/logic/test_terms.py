"""Mapping over terms, head reduction and default values."""

import pytest

from symnfl.exact.evaluator import evaluate
from symnfl.logic.build import default_term, number
from symnfl.logic.signatures import IllTyped
from symnfl.logic.terms import definitions_in, lam, make, transform, variable
from symnfl.logic.types import BOOL, INT, REAL, Fin, Function, Product, Seq
from symnfl.logic.whnf import whnf
from tests.frontend.support import read

x, n = variable("x", REAL), variable("n", INT)


def test_transform_counts_the_lambdas_around_a_subterm():
    seen = []
    term = make("add", x, make("apply", lam(n, x), n))
    assert transform(term, lambda t, binders: seen.append(binders) if t is x else None) is term
    assert seen == [0, 1]


def test_transform_visits_a_shared_subterm_once():
    before, after, seen = n, number(1), []
    for _ in range(60):
        before, after = make("add", before, before), make("add", after, after)
    assert transform(before, lambda t, _: number(1) if t is n else seen.append(t)) is after
    assert len(seen) == 60


def test_transform_cannot_bind_a_variable_at_another_type():
    zero, loose_real = number(0, REAL), lam(x, x).args[0]
    with pytest.raises(IllTyped):
        transform(lam(n, zero), lambda t, _: loose_real if t is zero else None)


@pytest.mark.parametrize(
    ("text", "reduced"),
    [
        ("same(a, a)", "(a, a)[0] == (a, a)[1]"),
        ("(lambda (t: Real): lambda (u: Real): t + u)(x)(2)", "x + 2"),
        ("(g, n)[0](x)", "g(x)"),
        ("(p if b else p)[0]", "p[0] if b else p[0]"),
        ("size[X] + 1", "size[X] + 1"),
    ],
)
def test_whnf_reduces_the_head_alone(text, reduced):
    assert whnf(read(text)) is read(reduced)


def test_whnf_unfolds_only_the_definitions_given():
    term = read("size[X]")
    assert whnf(term, frozenset()) is term
    assert whnf(term, frozenset(definitions_in(term))) is read("card(X)")


@pytest.mark.parametrize("type_", [BOOL, REAL, Seq(INT), Product((Fin(3), INT)), Function(Fin(2), REAL)])
def test_a_default_written_out_is_the_default(type_):
    assert default_term(type_).op != "default"
    assert evaluate(make("eq", default_term(type_), make("default", type=type_))) is True
