"""The priors in a counterexample that are small enough to play with."""

from collections.abc import Iterator
from typing import NamedTuple

from symnfl.counterexamples.explanation import Explanation
from symnfl.exact.values import cardinality
from symnfl.logic.declarations import Statement
from symnfl.logic.types import REAL, Fin, Function, Type, TypeVariable, substitute_type

_LABELLINGS = (4, 8, 16)  # of two to four cases


class Preset(NamedTuple):
    title: str
    weights: list[str]  # in the page's order: ++, +-, -+, --
    chances: list[str]  # of the cases; empty if the counterexample gives none


def presets(statement: Statement, example: Explanation) -> Iterator[Preset]:
    """Each prior with each distribution on its cases, since a learner's EGP depends on both."""
    types = {it.name: it.variable.type for it in statement.parameters}
    types |= {name: term.type for name, term in statement.lets}
    distributions = [shown for shown in (*example.parameters, *example.lets) if shown.weights]
    sizes: dict[TypeVariable, Type] = {TypeVariable(name): Fin(size) for name, size in example.sizes.items()}
    found = []
    for prior in distributions:
        match types[prior.name]:
            case Function(Function(cases, labels)) if (
                cardinality(substitute_type(labels, sizes)) == 2 and len(prior.weights) in _LABELLINGS
            ):
                beside = [[it] for it in distributions if types[it.name] == Function(cases, REAL)]
                found += [(prior, chances) for chances in beside or [[]]]
    for prior, chances in found:
        names = ", ".join(it.name for it in (prior, *chances))
        yield Preset(
            f"{statement.name}: {names}" if found[1:] else statement.name,
            list(map(str, reversed(prior.weights))),
            [str(weight) for it in chances for weight in it.weights],
        )
