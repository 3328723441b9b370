"""Values for a formula's variables: an int for a choice, and for the others a number without variables."""

from __future__ import annotations

from collections.abc import Mapping
from typing import cast

from flint import fmpq

from symnfl.exact.precision import at_precision
from symnfl.search.formulas.functions import Functions
from symnfl.search.formulas.nodes import Formula, Node, Number
from symnfl.search.formulas.numeric import Valuation
from symnfl.search.formulas.rewrite import Rewriter
from symnfl.search.formulas.sign_sets import ZERO

Model = dict[Node, Number]


def completed(algebra: Functions, model: Mapping[Node, Number], support: int) -> Model:
    """With a value for every variable of `support`. A model has all of a simplex or none of it."""
    model = dict(model)
    for variable in algebra.variables_in(support):
        if variable in model:
            continue
        if variable.simplex:
            model.update(dict.fromkeys(variable.simplex, fmpq(1, len(variable.simplex))))
        else:
            model[variable] = 0 if variable.op == "choice" or variable.signs & ZERO else 1
    return model


def at(algebra: Functions, model: Model) -> Rewriter:
    numbers = {v: value for v, value in model.items() if v.op != "choice"}
    return Rewriter(algebra, numbers, {v: 1 << cast(int, k) for v, k in model.items() if v.op == "choice"})


def reconstruct_model(algebra: Functions, model: Model, values: Mapping[Node, Number]) -> Model:
    """A model of a formula, from a model of that formula with `values` put in."""
    support = 0
    for value in values.values():
        support |= algebra.support(value)
    model = completed(algebra, model, support)
    rewriter = at(algebra, model)
    return model | {variable: rewriter.number(value) for variable, value in values.items()}


def satisfies(algebra: Functions, model: Mapping[Node, Number], formula: Formula) -> bool | None:
    if isinstance(formula, bool):
        return formula
    with at_precision(192):
        constants = Valuation(algebra)
        point = {v: constants.number(x) for v, x in completed(algebra, model, formula.support).items()}
        return Valuation(algebra, point).holds(formula)
