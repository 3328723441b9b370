"""One request to explore a statement, and its result as Python sees it."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from symnfl import arguments
from symnfl.display import as_html
from symnfl.errors import InputError
from symnfl.exact.instances import Sized
from symnfl.explorer import plots, saving
from symnfl.explorer.calculator import value_within
from symnfl.explorer.explorer import Explorer
from symnfl.explorer.python_values import to_python
from symnfl.explorer.results import Absence, Cell, Found, Needs, Optimisation
from symnfl.explorer.surveys import needed_hypotheses, size_map
from symnfl.explorer.worker_session import WorkerSession
from symnfl.files import write_atomically
from symnfl.frontend.loader import Module
from symnfl.logic.declarations import Statement
from symnfl.logic.types import REAL

MOST_COUNTEREXAMPLES = 1_000


class Counterexample:
    """Values at which a statement fails, confirmed by the exact evaluator."""

    def __init__(self, module: Module, statement: Statement, found: Found) -> None:
        self._module, self._statement, self._found = module, statement, found

    @property
    def sizes(self) -> dict[str, int]:
        return dict(self._found.instance.sizes)

    @cached_property
    def values(self) -> dict[str, Any]:
        """Each parameter, in the forms that `symnfl.evaluate` returns."""
        sized = Sized(self._statement, self.sizes)
        values = sized.tables(self._found.instance)
        return {name: to_python(values[name], var.type) for name, var in sized.variables.items()}

    def evaluate(self, expression: str) -> Any:
        """An expression that may use the statement's types, parameters and `let`s."""
        expression = arguments.text(expression, "expression")
        with WorkerSession() as session:
            value, type_, _ = value_within(
                expression, self._module, self._statement, self._found.instance, session
            )
        return to_python(value, type_)

    def as_json(self) -> dict[str, Any]:
        return self._found.explanation.as_json()

    def __repr__(self) -> str:
        return f"Counterexample(sizes={self.sizes}, values={self._found.explanation.values})"

    def _repr_html_(self) -> str:
        return as_html(self._found.explanation)


@dataclass(frozen=True)
class Optimum:
    value: Any  # the optimum if it is certified, else the best value found; None if there is no bound
    certified: bool
    attained: bool | None  # None unless certified
    at: Counterexample  # where the best value that was reached is reached


@dataclass(frozen=True, repr=False)
class Findings:
    """All that one request produced."""

    module: Module
    statement: Statement
    found: tuple[Found, ...] = ()
    absence: Absence | None = None  # why there are fewer counterexamples than were asked for
    optimisation: Optimisation | None = None
    cells: tuple[Cell, ...] = ()
    needs: Needs | None = None

    @property
    def shortfall(self) -> str:
        if self.absence is None:
            return ""
        what = "further counterexample" if self.found else "counterexample"
        if self.absence.tried and not self.absence.certain:
            return f"These values do not fit the statement: {self.absence.reason}."
        if not self.absence.certain:
            return f"No {what} was found: {self.absence.reason}."
        scope = f" for {self.absence.scope}" if self.absence.scope else ""
        relabelled = ", up to relabelling" if self.found and self.statement.type_parameters else ""
        return f"No {what}{scope}{relabelled}" + (f": {self.absence.reason}." if self.absence.reason else ".")

    @property
    def exit_status(self) -> int:
        if self.absence and not self.found:
            return 1 if self.absence.certain or self.absence.tried else 3
        undecided = self.needs and any(h.needed is None for h in self.needs.hypotheses)
        all_unknown = self.cells and all(cell.status in ("unknown", "skipped") for cell in self.cells)
        return 3 if undecided or all_unknown else 0

    def as_json(self) -> dict[str, Any]:
        result: dict[str, Any] = {"schema": 1, "name": self.statement.name}
        result["counterexamples"] = [found.explanation.as_json() for found in self.found]
        if self.absence:
            result["no_more"] = {"certain": self.absence.certain, "reason": self.shortfall}
            if self.absence.tried:
                result["tried"] = self.absence.tried.explanation.as_json()
        if self.optimisation:
            result["optimum"] = self.optimisation.as_json()
        if self.cells:
            result["map"] = [cell.as_json() for cell in self.cells]
        if self.needs:
            result["unused"] = self.needs.unused
            result["hypotheses"] = [hypothesis.as_json() for hypothesis in self.needs.hypotheses]
            result["note"] = self.needs.note
        return result

    def save(self, path: Path, overwrite: bool) -> None:
        if not self.found:
            raise InputError(f"{path}: not written: there is no counterexample to save")
        saving.check_destination(path, self.module, overwrite=overwrite)
        saving.save(path, self.statement, [found.instance for found in self.found], overwrite=overwrite)

    @property
    def pictured(self) -> Sequence[Found]:
        tried = self.absence and self.absence.tried
        best = self.optimisation and self.optimisation.best.found
        return self.found or [found for found in (best, tried) if found]

    def plot(self, path: Path, overwrite: bool) -> None:
        format_ = plots.check_plot_file(path)
        if not (self.pictured or self.cells):
            raise InputError(f"{path}: not written: there is nothing to plot")
        saving.check_destination(path, self.module, overwrite=overwrite)
        explanations = [found.explanation for found in self.pictured]
        content = plots.picture(self.statement.name, format_, explanations, self.cells, self.optimisation)
        write_atomically(path, content, overwrite=overwrite)


@dataclass(frozen=True)
class Request:
    count: int | None = None  # by default one, unless something else is asked for
    maximize: bool | None = None  # None if nothing is optimised
    map: bool = False
    unused: bool = False

    def __post_init__(self) -> None:
        if self.count is not None and (
            type(self.count) is not int or not 1 <= self.count <= MOST_COUNTEREXAMPLES
        ):
            raise InputError(f"the count must be from 1 to {MOST_COUNTEREXAMPLES:,}, not {self.count!r}")
        if self.maximize is not None and (self.count or 1) > 1:
            raise InputError("an optimum is one counterexample; ask for a count or for an optimum, not both")

    @property
    def wanted(self) -> int:
        return self.count or int(not (self.map or self.unused))


def objective_of(maximize: str | None, minimize: str | None) -> tuple[str | None, bool | None]:
    if maximize is not None and minimize is not None:
        raise InputError("maximize and minimize cannot be asked for together")
    return (maximize, True) if maximize is not None else (minimize, None if minimize is None else False)


def carry_out(request: Request, explorer: Explorer) -> Findings:
    optimisation = absence = None
    if request.maximize is not None:
        result = explorer.optimum(request.maximize)
        optimisation, absence = (None, result) if isinstance(result, Absence) else (result, None)
    while request.maximize is None and absence is None and len(explorer.found) < request.wanted:
        step = explorer.next()
        absence = step if isinstance(step, Absence) else None
    cells = size_map(explorer) if request.map else ()
    needs = needed_hypotheses(explorer) if request.unused else None
    return Findings(
        explorer.module, explorer.statement, tuple(explorer.found), absence, optimisation, cells, needs
    )


@dataclass(frozen=True, repr=False)
class Exploration:
    """What `symnfl.explore` found."""

    _findings: Findings

    @cached_property
    def counterexamples(self) -> list[Counterexample]:
        return [self._wrapped(found) for found in self._findings.found]

    def _wrapped(self, found: Found) -> Counterexample:
        return Counterexample(self._findings.module, self._findings.statement, found)

    @property
    def note(self) -> str:
        """Why there are fewer counterexamples than were asked for; else empty."""
        return self._findings.shortfall

    @cached_property
    def optimum(self) -> Optimum | None:
        result = self._findings.optimisation
        if result is None:
            return None
        exact = result.best.exact_value if result.certified else result.best.exact_reached
        value = None if exact is None else to_python(exact, REAL)
        return Optimum(value, result.certified, result.attained, self._wrapped(result.best.found))

    @property
    def map(self) -> list[tuple[dict[str, int], str]]:
        """Sizes, each with "holds", "fails", "vacuous", "unknown" or "skipped"."""
        return [(dict(cell.sizes), cell.status) for cell in self._findings.cells]

    @property
    def unused(self) -> list[str]:
        return self._findings.needs.unused if self._findings.needs else []

    def as_json(self) -> dict[str, Any]:
        return self._findings.as_json()

    def save(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        """Write the counterexamples as a `.nfl` file that `verify` confirms."""
        self._findings.save(arguments.path(path, "path"), arguments.flag(overwrite, "overwrite"))

    def plot(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        """Write a PNG or SVG picture."""
        self._findings.plot(arguments.path(path, "path"), arguments.flag(overwrite, "overwrite"))

    def __repr__(self) -> str:
        count = len(self._findings.found)
        return f"<Exploration of {self._findings.statement.name}: {count} counterexample{'s' * (count != 1)}>"

    def _repr_html_(self) -> str:
        return as_html(self._findings)
