"""The solver step proves nothing that the exact evaluator finds false.

A random false formula is far from provable, and would test little. So each formula here denies a long list of
things that are all true in one model: the values of some look-alike terms, and of all their parts. If the
encoding took two different parts for one, or claimed anything untrue of them, the list would be `unsat`.
"""

from contextlib import suppress
from fractions import Fraction
from itertools import combinations
from random import Random
from typing import get_args

import pytest

from symnfl.budget import Undecided
from symnfl.exact.values import to_term
from symnfl.frontend.diagnostics import BadInput
from symnfl.logic.build import conjunction, number
from symnfl.logic.signatures import DOMAINS
from symnfl.logic.terms import Definition, make, reference, substitute, subterms, variable
from symnfl.logic.types import BOOL, INT, REAL, Fin
from symnfl.proof.kernel import encoding, rules
from symnfl.proof.kernel.normal import CLOSED, normal
from symnfl.proof.kernel.polynomial import TooBig, balanced
from tests.proof.models import Model
from tests.proof.random_terms import random_term, read, seeds

MODES = get_args(encoding.Mode)
LOOK_ALIKES = [
    ("sum(f(u) for u in X)", "sum(D(u) for u in X)", "sum(f(u) for u in s)", "prod(f(u) for u in X)"),
    ("sum(1 for u in X)", "sum(1 for u in Y)", "sum(1 for u in X -> Bool)", "len(s)", "len(xs)"),
    ("sum(M(u)(a) for u in X)", "sum(M(a)(u) for u in X)", "sum(M(u)(u) for u in X)"),
    ("max(min(M(u)(v) for v in X) for u in X)", "max(min(M(v)(u) for v in X) for u in X)"),
    ("max(f(u) * f(move(u)) for u in X)", "max(f(u) * D(move(u)) for u in X)"),
    ("max(f(u) + 1 for u in X)", "max(f(u) + 2 for u in X)", "max(f(u) + x for u in X if S(u))"),
    ("sum(g(k) for k in range(m))", "sum(g(k) for k in range(n))", "sum(g(k) for k in range(m, n))"),
    ("max(f(u) for u in s)", "max(f(u) for u in X if u in s)", "max(V(t) for t in sequences(X, n))"),
    ("F(lambda u: u == a)", "F(lambda u: a == move(u))", "F(lambda u: u == move(u))", "F(S)"),
    ("x * x * y", "x * y * y", "x * y * x * y", "x / y", "x * (1 / x)", "x ** m", "m * n", "m * x"),
    ("index(e)", "index(a)", "index(b)", "index((e, b))", "index(argmax(g(index(u)) for u in Fin[3]))"),
]


def true_things(model, terms):
    """Each part's value, or whether it equals the next of its type."""
    forms = [normal(term, CLOSED) for term in terms]
    parts = [t for t in subterms(*terms, *forms) if not t.loose and t.op not in DOMAINS]
    latest = {}
    for part in parts:
        with suppress(Undecided):
            if part.type in (BOOL, INT, REAL) or isinstance(part.type, Fin):
                yield make("eq", part, to_term(model.value(part), part.type))
            else:
                other, latest[part.type] = latest.get(part.type, part), part
                yield make("eq", make("eq", part, other), to_term(model.equal(part, other), BOOL))


def modes_that_deny(truths):
    denial = make("not", balanced("and", list(truths)))
    return [mode for mode in MODES if rules.solve(goal=denial, mode=mode, rlimit=200_000)]


def with_a_look_alike(random, term):
    """The term, and the term with one of its variables in another's place."""
    free = sorted(term.free, key=repr)
    swaps = [{x: y, y: x} for x, y in combinations(free, 2) if x.type == y.type]
    swaps += [{x: variable("other", x.type)} for x in free]
    return [term, substitute(term, random.choice(swaps or [{}]))]


def test_what_is_true_of_random_terms_is_never_denied():
    asked, tried = 0, seeds(120)
    for seed in tried:
        random = Random(seed)
        with suppress(BadInput, TooBig):
            text, term = random_term(random, random.choice([REAL, REAL, INT, BOOL]), rational=True)
            terms = with_a_look_alike(random, term)
            if truths := list(true_things(Model(random, *terms), terms)):
                assert not modes_that_deny(truths), f"seed {seed}: {text}"
                asked += 1
    print(f"{asked} of {len(tried)} formulas asked")
    assert asked > 0.8 * len(tried)


def denials(texts):
    terms = [read(text) for text in texts]
    return (modes_that_deny(true_things(Model(Random(seed), *terms), terms)) for seed in range(4))


@pytest.mark.parametrize("texts", LOOK_ALIKES)
def test_look_alikes_are_kept_apart(texts):
    assert not any(denials(texts))


@pytest.mark.parametrize(
    "fault",
    [lambda shape, holes: (shape, []), lambda shape, holes: (len(shape), holes)],
    ids=["holes", "shape"],
)
def test_a_careless_skeleton_would_be_noticed(monkeypatch, fault):
    careful = encoding._skeleton
    monkeypatch.setattr(encoding, "_skeleton", lambda function: fault(*careful(function)))
    assert any(any(denials(texts)) for texts in LOOK_ALIKES)


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(
    "text",
    [
        "x * x >= 0",
        "m <= 0 or m >= 1",
        "x > 1e5000 implies x > 1",
        "index((2: Fin[3])) == 2",
        "sum(f(u) for u in X) > 1 implies sum(2 * f(v) for v in X) > 2",
    ],
)
def test_every_mode_proves_something(text, mode):
    assert rules.solve(goal=read(text), mode=mode, rlimit=200_000)


@pytest.mark.parametrize("positions", list(combinations(range(5), 2)) + [(i,) for i in range(5)])
def test_two_definitions_of_one_name_are_two_factors(positions):
    """They tie in the order of factors, so equal factors need not be neighbours."""
    one, minus_two = (reference(Definition("c", (), number(value, REAL))) for value in (1, -2))
    product = number(1, REAL)
    for i in range(5):
        product = make("mul", product, minus_two if i in positions else one)
    pairs = [(one, 1), (minus_two, -2), (product, Fraction(-2) ** len(positions))]
    truths = conjunction(make("eq", term, number(value, REAL)) for term, value in pairs)
    assert Model(Random(0)).value(truths)
    assert not modes_that_deny([truths])
