"""Sums over samples by counts have the values that listing the samples gives."""

from fractions import Fraction
from math import comb
from random import Random

import pytest

from symnfl.budget import TooLarge
from symnfl.exact import evaluator
from symnfl.exact.evaluator import evaluate
from symnfl.frontend.loader import Loader, parse_expression

LEARNING = Loader().load_text("import learning\n")
BLIND = [
    "s.count({a})",
    "len(s)",
    "distinct(s)",
    "sum(g(x) for x in s if x != {a})",
    "prod(g(x) for x in s)",
    "prod(index(x) - 1 for x in s if x != {a})",
    "max(g(x) for x in s)",
    "min(g(x) for x in s if x != {a})",
    "all(g(x) > 0 for x in s)",
    "any(x == {a} for x in s)",
    "sum(x == y for x in s for y in s)",
    "sum(g(y) * s.count(y) ** 2 for y in Fin[3])",
    "index(argmax(s.count(y) for y in Fin[3]))",
    "mean(g(x) for x in s)",
    "sum(len(s) * g(x) for x in s)",
    "sum([g(x) + 1 for x in s if g(x) > 0])",
    "missing_mass(w, s)",
    "ots_error(w, train(majority[Fin[3]], lambda x: x == {a}, s), lambda x: g(x) > 0, s)",
    "risk(w, lambda x: s.count(x) > 1, lambda x: g(x) > 0)",
]
ORDERED = ["g(s[0])", "(s == reversed(s))", "g(argmax(g(x) for x in s))", "sum(g(x) for x in s[1:])"]
SHAPES = ["{}", "{} * {}", "{} / {}", "{} - {}", "({} if {} > {} else 1)", "abs({} - {}) ** 2"]
SUMS = [
    "sum({} for s ~ iid(w, {n}))",
    "E({} for s ~ iid(w, {n}) if 1 * {} > 0)",
    "sum({} for s in sequences(Fin[3], {n}))",
    "sum(sum(({}) * (z + s.count(1)) for s ~ iid(w, {n})) for z in range(2))",
]


def random_sum(random, statistics):
    def number(_):
        return f"(1 * ({random.choice(statistics).format(a=random.randrange(3))}))"

    def table():
        return f"([{', '.join(random.choices(['0', '1', '1', '-1', '1/2', '2/3'], k=3))}]: Fin[3] -> Real)"

    body = random.choice(SHAPES).format(*map(number, range(3)))
    text = random.choice(SUMS).format(body, number(0), n=random.randint(1, 4))
    names = {name: parse_expression(table()) for name in "gw"}
    return text, parse_expression(text, LEARNING, names=names)


@pytest.mark.parametrize(("statistics", "is_blind"), [(BLIND, True), (BLIND[:2] + ORDERED, False)])
def test_random_sums_keep_their_values(monkeypatch, statistics, is_blind):
    plans, by_counts = [], evaluator.by_counts
    monkeypatch.setattr(evaluator, "by_counts", lambda *it: plans.append(by_counts(*it)) or plans[-1])
    for seed in range(100 if is_blind else 20):
        text, term = random_sum(Random(seed), statistics)
        values = []
        for counting in (False, True):
            monkeypatch.setattr(evaluator, "is_long", lambda *_, counting=counting: counting)
            values.append(evaluate(term))
        assert values[0] == values[1] and type(values[0]) is type(values[1]), text
    assert any(plans) and all(plans) == is_blind


def test_the_learning_curve_of_a_vote_is_evaluated_at_a_hundred_examples():
    names = {"f": parse_expression("([True, False, True, False]: Fin[4] -> Bool)")}
    names["D"] = parse_expression("([0.1, 0.2, 0.3, 0.4]: Dist[Fin[4]])")
    curve = "E(risk(D, train(majority[Fin[4]], f, s), f) for s ~ iid(D, 100))"
    p = Fraction(2, 5)
    says_true = sum(comb(100, k) * p**k * (1 - p) ** (100 - k) for k in range(50, 101))
    expected = says_true * (1 - p) + (1 - says_true) * p
    assert evaluate(parse_expression(curve, LEARNING, names=names), work=100_000) == expected


def test_a_summand_that_sees_the_order_is_still_too_large():
    with pytest.raises(TooLarge):
        evaluate(parse_expression("sum(s[0] == s[1] for s in sequences(Fin[4], 100))"))
