"""Which of a counterexample's values to draw. A plot and the report's page both draw these."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from symnfl.counterexamples.explanation import Explanation, Finding, Row


@dataclass(frozen=True)
class Chart:
    title: str
    rows: Sequence[Row]
    kind: Literal["values", "probabilities", "failure"] = "values"

    @property
    def limits(self) -> tuple[float, float]:
        """The ends of its axis, which takes in 0."""
        numbers = [0.0, float(self.kind == "probabilities"), *(row.number or 0.0 for row in self.rows)]
        return min(numbers), max(numbers) if any(numbers) else 1.0


def charts(explanation: Explanation, *, complete: bool) -> list[Chart]:
    """Its parameters' tables, then the sides of what fails; if `complete`, every other value too."""
    found, single = [], []
    for shown in (*explanation.parameters, *(explanation.lets if complete else ())):
        if rows := shown.rows or complete and shown.points:
            title = f"{shown.name}  ({shown.note})" if shown.note else shown.name
            found.append(Chart(title, rows, "probabilities" if shown.is_distribution else "values"))
        elif shown.value and complete:
            single.append(shown.row)
        if shown.marginals:
            found.append(Chart(f"Marginals of {shown.name}", shown.marginals, "probabilities"))
    if single:
        found.append(Chart("Values", single))
    if comparison := next((chart for root in explanation.findings[:1] for chart in _comparisons(root)), None):
        found.append(comparison)
    if found or not complete:
        return found or charts(explanation, complete=True)
    sizes = [Row(f"card({name})", str(size), size) for name, size in explanation.sizes.items()]
    return [Chart("Sizes", sizes)] if sizes else []


def _comparisons(finding: Finding, at: tuple[tuple[str, str], ...] = ()) -> Iterator[Chart]:
    """The comparisons that hold or fail with the finding, and where they do."""
    at += finding.at
    if finding.compared:
        title = f"It {Finding(finding.text, finding.holds, at).heading}: {finding.text}"
        yield Chart(title, finding.compared, "values" if finding.holds else "failure")
    for part in finding.parts:
        if part.holds == finding.holds:
            yield from _comparisons(part, at)
