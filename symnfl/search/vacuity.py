"""Whether no values at all meet the hypotheses, once none was found at the sizes searched."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import replace

from symnfl.logic.build import FALSE, conjuncts
from symnfl.logic.declarations import Statement
from symnfl.logic.terms import Term, type_variables_in
from symnfl.search.sizes import size_names


def weaker_hypotheses(
    statement: Statement, unlimited: Collection[str], bounded: Collection[str]
) -> Iterator[Statement]:
    """Statements with fewer sizes, each vacuous only if this one is.

    First the hypotheses alone, since the claim may be all that made sizes of the `bounded` integers. Then
    only those that no unlimited size bears on.
    """
    parts = [part for hypothesis in statement.hypotheses for part in conjuncts(hypothesis)]
    independent = [part for part in parts if _sizes_in(part).isdisjoint(unlimited)]
    if bounded and statement.claims != (FALSE,):
        yield _denial(statement, parts)
    if 0 < len(independent) < len(parts):
        yield _denial(statement, independent)


def _sizes_in(term: Term) -> set[str | None]:
    of_values = (name for var in term.free for name in size_names(var.data[0], var.type))
    return {*of_values, *(t.name for t in type_variables_in(term))}


def _denial(statement: Statement, hypotheses: list[Term]) -> Statement:
    """Every type and every declared type has a value, so what the hypotheses do not mention can go."""
    types = type_variables_in(*hypotheses)
    return replace(
        statement,
        type_parameters=tuple(t for t in statement.type_parameters if t in types),
        parameters=tuple(p for p in statement.parameters if any(p.variable in h.free for h in hypotheses)),
        hypotheses=tuple(hypotheses),
        claims=(FALSE,),
    )
