"""Builds simple hypotheses into the variables, so that an identity which needs them cancels by itself."""

from __future__ import annotations

from collections.abc import Mapping
from typing import cast

from flint import fmpq

from symnfl.search.formulas.functions import Functions
from symnfl.search.formulas.models import Model, completed
from symnfl.search.formulas.nodes import Formula, Node, Number, bits
from symnfl.search.formulas.normal import Normaliser
from symnfl.search.formulas.polynomials import as_number, body, terms_of
from symnfl.search.formulas.rewrite import Rewriter
from symnfl.search.formulas.sign_sets import ZERO
from symnfl.search.formulas.traits import REALS


class DomainReduction(Rewriter):
    """Replaces each choice that the facts restrict by a new one with only the values that are left."""

    def __init__(self, algebra: Functions, facts: Mapping[Node, int]) -> None:
        allowed = {s: mask for s, mask in facts.items() if s.op == "choice"}
        super().__init__(algebra, facts=allowed)
        self.replacements = {
            old: (algebra.choice(mask.bit_count()), list(bits(mask))) for old, mask in allowed.items()
        }

    def literal(self, subject: Node, mask: int) -> Formula:
        if subject not in self.replacements:
            return super().literal(subject, mask)
        new, values = self.replacements[subject]
        return self.algebra.literal(new, sum(1 << k for k, value in enumerate(values) if mask >> value & 1))

    def reconstruct_model(self, model: Model) -> Model:
        model = completed(self.algebra, model, sum(new.support for new, _ in self.replacements.values()))
        return model | {
            old: values[cast(int, model[new])] for old, (new, values) in self.replacements.items()
        }


def solutions(normaliser: Normaliser, facts: Mapping[Node, int]) -> dict[Node, Number]:
    """Gaussian elimination: some variables in terms of the others, none of them a simplex's last entry."""
    algebra = normaliser.algebra
    solved: dict[Node, Number] = {}
    for subject, signs in facts.items():
        if signs != ZERO or subject.traits != REALS:  # it is no linear equation
            continue
        row = normaliser.normal(body(subject))
        for variable in [v for v in algebra.mentioned(row) if v in solved]:
            row = _eliminated(algebra, row, variable, solved[variable])
        if not (variables := algebra.mentioned(row)):
            continue
        pivot = variables[-1]
        value = algebra.add(as_number(pivot), row, -1 / fmpq(terms_of(row)[0, (pivot.id,)]))
        algebra.budget.spend(len(solved))
        solved = {v: _eliminated(algebra, x, pivot, value) for v, x in solved.items()} | {pivot: value}
    return solved


def _eliminated(algebra: Functions, row: Number, variable: Node, value: Number) -> Number:
    c = terms_of(row).get((0, (variable.id,)))
    return algebra.add(row, algebra.subtract(value, as_number(variable)), c) if c else row
