"""A term and its normal form have the same value, by the exact evaluator."""

from collections import Counter
from random import Random

import pytest

from symnfl.budget import Undecided
from symnfl.frontend.diagnostics import BadInput
from symnfl.logic import signatures
from symnfl.logic.printer import show
from symnfl.logic.terms import make, subterms, variable
from symnfl.logic.types import INT, REAL, Function
from symnfl.logic.whnf import whnf
from symnfl.proof.kernel import domains, sums
from symnfl.proof.kernel import normal as normalising
from symnfl.proof.kernel.normal import CLOSED, expand, normal
from symnfl.proof.kernel.polynomial import TooBig
from tests.proof.models import Model
from tests.proof.random_terms import random_term, read, seeds

OPERATORS = {
    *signatures.BIG_OPERATORS,
    *signatures.DOMAINS,
    *signatures._FIXED,
    *("add", "sub", "mul", "lesser", "greater", "neg", "abs", "pow", "le", "lt", "ge", "gt", "eq", "if"),
    *("lambda", "apply", "table", "def", "tuple", "project", "list", "len", "at", "append"),
    *("number", "element", "card", "index"),
}
# Corners that random terms seldom reach.
CORNERS = [
    "sum(g(k) for k in range(m, n) if k == n - 1)",
    "sum(g(k) for k in range(n) if 2 * k == m)",
    "sum(g(k) for k in range(m, n) if k * k == k + 2)",
    "sum(g(k) for k in range(m, n) if k == x)",
    "sum(g(k) for k in range(m, n) if k + k // 2 == n)",
    "sum(g(j) * k for k in range(n) for j in range(k) if j == m)",
    "sum(g(j) * k for k in range(n) for j in range(m) if j + k == 2)",
    "sum(g(k) for k in range(m, m + 2)) + prod(g(k) for k in range(m + 2, m))",
    "sum(f(u) for u in s if u == a)",
    "sum(f(u) for u in X if u == move(u))",
    "sum(M(u)(v) for u in s for v in X if u == v)",
    "sum(M(u)(v) for u in X for v in after(u) if v == a)",
    "sum(M(u)(v) * M(v)(w) * f(w) for u in X for v in X for w in X)",
    "sum(sum(M(u)(v) for v in X) ** 2 * f(u) for u in X)",
    "sum(x for u in X for v in Y for k in range(m))",
    "sum(V(t) for t in sequences(X, m) if t == s)",
    "sum(F(T) for T in X -> Bool if T == (lambda u: S(move(u))))",
    "sum(F(T) for T in X -> Bool if T == (lambda u: T(move(u))))",
    "sum(P(z) for z in X * Y if z == pair(a))",
    "sum(f(u) for u in [move(v) for v in s + s2 if S(v)])",
    "[(v, u) for u, v in X * Bool if S(u)] + [(b, a)]",
    "all(V(t) >= 0 for t in sequences(X, m))",
    "all(b for u in s) or any(b for k in range(m, n))",
    "(s + [a])[m] == (s if b else [a, a2])[1]",
    "x / x + y * (1 / (1 / x)) + 1 / (2 * x - 2 * y) + 1 / (x * (y + 1))",
    "x ** 0 + x ** -2 + (x - y) ** -1 + x ** (m - m) + (2 * x) ** m",
    "m // n + m % n + m // -2 + m % 0 + ceil(m / 2) + floor(x + m)",
    "sqrt(x - y) + exp(x / y) + log(m) + root([x, y, 1], n) + integral(lambda z: abs(z - x) * z, y, 1)",
    "2 ** card(X) + m ** index(a) + binomial(-1, 0) + binomial(2, 3) + factorial(-1)",
    "(2 * m <= 1, -2 * m <= 1, 3 * m < 2 * n, 2 * m == 1, m <= x, m / 2 >= 1/3)",
    "(b == S(a)) * x + (b != (not S(a))) * y",
    "argmax(S(u) * f(u) for u in s if u != a)",
    "({(0: Fin[3]): x, 2: y}: Fin[3] -> Real)(e)",
    "(lambda (u: X): M(u)(u)) == (lambda (u: X): M(a)(u))",
    "lambda (u: X): (pair(u)[0], pair(u)[1])",
]


def disagreement(term, random, models):
    """A normal form whose value differs from the term's in some model, if there is one."""
    forms = dict.fromkeys([normal(term), normal(term, CLOSED), whnf(term)])
    assert all(form.type == term.type and form.free <= term.free for form in forms)
    for model in (Model(random, term) for _ in range(models)):
        for form in forms:
            if not model.equal(term, form):
                return (
                    f"{show(form)} at {model.types} { {x.data[0]: show(v) for x, v in model.values.items()} }"
                )
    return None


def test_random_terms_keep_their_value():
    compared, tried = Counter(), seeds(900)
    for seed in tried:
        random = Random(seed)
        try:
            text, term = random_term(random, depth=random.choice([2, 3, 3, 4]))
            found = disagreement(term, random, models=3)
        except (BadInput, TooBig, Undecided):
            continue
        assert not found, f"seed {seed}: {text}\nbecame {found}"
        compared.update({"terms", *(t.op for t in subterms(term))})
    print(f"{compared['terms']} of {len(tried)} terms compared")
    assert compared["terms"] > 0.8 * len(tried)
    assert {*compared, *(t.op for t in subterms(*map(read, CORNERS)))} >= OPERATORS


@pytest.mark.parametrize("text", CORNERS)
def test_corners_keep_their_value(text):
    assert not disagreement(read(text), Random(0), models=25)


@pytest.mark.parametrize("values", [("x", "y"), ("a", "move(a)"), ("s", "s2"), ("pair", "pair"), ("S", "S")])
def test_tables_with_any_keys_keep_their_value(values):
    """Tactics can build these, though no file can: the first matching key counts, and then the default."""
    first, second = map(read, values)
    table = make("table", read("m"), first, read("n"), second, type=Function(INT, first.type))
    assert not disagreement(make("apply", table, read("1")), Random(0), models=25)


@pytest.mark.parametrize(
    ("module", "name", "fault"),
    [
        (sums, "member", lambda x, domain: normalising.TRUE),
        (domains, "member", lambda x, domain: normalising.TRUE),
        (sums, "mentions", lambda term, binders: next(iter(binders), None) in term.free),
        (normalising, "_floor", lambda polynomial: polynomial),
        (normalising, "_count", lambda op, *values: None if None in values else 1),
    ],
)
def test_a_wrong_rewrite_would_be_noticed(monkeypatch, module, name, fault):
    monkeypatch.setattr(module, name, fault)
    # A normaliser of its own, so that the shared ones remember nothing wrong.
    monkeypatch.setattr(normalising, "normaliser", normalising.Normaliser)

    def noticed(term):
        form = normal(term)
        models = (Model(Random(seed), term, form) for seed in range(8))
        return not all(model.equal(term, form) for model in models)

    assert any(noticed(read(text)) for text in CORNERS)


def test_a_polynomial_that_is_handed_out_is_a_copy():
    x = variable("x", REAL)
    expand(x).clear()
    assert expand(x) == {(x,): 1}
