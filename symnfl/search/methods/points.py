"""Cheap exact points, tried only to find a model: uniform, vertices, then small denominators at random."""

from __future__ import annotations

from random import Random

from flint import fmpq

from symnfl.search.formulas.functions import Functions
from symnfl.search.formulas.models import Model, satisfies
from symnfl.search.formulas.nodes import Node
from symnfl.search.formulas.rationals import Rational, int_if_whole
from symnfl.search.formulas.sign_sets import NEGATIVE, POSITIVE, ZERO


def point(algebra: Functions, support: int, round: int, random: Random) -> dict[Node, Rational]:
    """Later rounds are finer and reach further. They share values, since ties are where claims break."""
    grain = 1 + round // 3 if round < 18 else random.choice((4, 10, 20, 100))
    skewed = round % 4 == 3 or round > 18 and round % 2
    model: dict[Node, Rational] = {}

    def weight() -> int:
        return 1 if round == 0 else random.randint(round % 3 == 2, grain) ** (3 if skewed else 1)

    for variable in algebra.variables_in(support):
        if variable in model:
            continue
        if variable.op == "choice":
            model[variable] = random.randrange(variable.size) if round else 0
        elif variable.simplex:
            weights = [weight() + (not entry.signs & ZERO) for entry in variable.simplex]
            weights[random.randrange(len(weights))] += not any(weights)
            total = sum(weights)
            for entry, w in zip(variable.simplex, weights, strict=True):
                model[entry] = int_if_whole(fmpq(w, total))
        else:
            model[variable] = _scalar(variable, weight(), weight(), random if round else None)
    algebra.budget.spend(5 + 3 * len(model))
    return model


def _scalar(variable: Node, a: int, b: int, random: Random | None) -> Rational:
    a += not variable.signs & ZERO
    if variable.unit:
        return int_if_whole(fmpq(a, a + b)) if a else 0
    value = a if variable.op == "int" else int_if_whole(fmpq(a, max(b, 1)))
    if not variable.signs & POSITIVE:
        return -value
    return -value if variable.signs & NEGATIVE and random and random.random() < 0.4 else value


def try_points(algebra: Functions, formula: Node, rounds: range, seed: int) -> Model | None:
    random = Random(seed * 1_000_003 + rounds.start)
    for round in rounds:
        model = point(algebra, formula.support, round, random)
        if satisfies(algebra, model, formula):
            return dict(model)
    return None
