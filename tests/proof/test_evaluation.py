"""Evaluation by the kernel's rules agrees with the exact evaluator. It may give up, but never raises."""

from contextlib import suppress
from random import Random

from symnfl.budget import Budget, Undecided
from symnfl.frontend.diagnostics import BadInput
from symnfl.limits import make_room_for_deep_terms
from symnfl.logic.terms import substitute, substitute_types
from symnfl.proof.kernel.polynomial import TooBig
from symnfl.proof.tactics.evaluation import Evaluation
from tests.proof.models import Model
from tests.proof.random_terms import random_term, seeds


def test_a_closed_term_evaluates_to_its_value():
    make_room_for_deep_terms()
    evaluated = 0
    for seed in seeds(100):
        with suppress(BadInput, Undecided, TooBig):
            random = Random(seed)
            text, term = random_term(random)
            model = Model(random, term)
            closed = substitute(substitute_types(term, model.types), model.values)
            if equation := Evaluation(Budget(500)).equation(closed):
                assert equation.conclusion.args[0] is closed and not equation.hypotheses
                assert model.value(equation.conclusion), text
                evaluated += 1
    assert evaluated >= 10
