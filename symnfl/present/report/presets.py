"""The priors in a counterexample that are small enough to play with."""

from collections.abc import Iterator
from fractions import Fraction
from math import lcm

from symnfl.budget import Undecided
from symnfl.counterexamples.explanation import Explanation
from symnfl.exact.evaluator import evaluate
from symnfl.exact.values import cardinality, elements, has_at_most
from symnfl.frontend.diagnostics import BadInput
from symnfl.frontend.loader import parse_expression
from symnfl.logic.declarations import Statement
from symnfl.logic.types import REAL, Fin, Function, TypeVariable, erase, substitute_type

FEWEST_CASES, MOST_CASES = 2, 4


def found_priors(statement: Statement, explanation: Explanation) -> Iterator[tuple[str, list[int]]]:
    """Each such parameter's name, and whole weights in the page's order: ++, +-, -+, --."""
    sizes = {TypeVariable(name): Fin(size) for name, size in explanation.sizes.items()}
    for parameter in statement.parameters:
        type_ = substitute_type(erase(parameter.declared), sizes)
        match type_:
            case Function(Function(cases, labels) as labellings, result) if result == REAL and has_at_most(
                labellings, 2**MOST_CASES
            ):
                if cardinality(labels) != 2 or cardinality(cases) < FEWEST_CASES:
                    continue
            case _:
                continue
        try:
            prior = evaluate(parse_expression(explanation.values[parameter.name], expected=type_))
        except (BadInput, Undecided):
            continue
        weights = [prior(f) for f in elements(labellings)][::-1]
        if all(isinstance(weight, Fraction) and weight >= 0 for weight in weights) and sum(weights) == 1:
            common = lcm(*(weight.denominator for weight in weights))
            yield parameter.name, [int(weight * common) for weight in weights]
