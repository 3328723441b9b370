"""What `derive` answers."""

from __future__ import annotations

import os
import pickle
from dataclasses import dataclass
from typing import Any, Literal

from symnfl import arguments, display
from symnfl.derivation import plots, saving
from symnfl.derivation.question import Question
from symnfl.errors import InputError
from symnfl.explorer.plots import check_plot_file
from symnfl.explorer.saving import check_destination, write_if_it_loads
from symnfl.files import write_atomically
from symnfl.logic.printer import show
from symnfl.registry.results import Result


@dataclass(frozen=True)
class Formula:
    text: str
    verdict: Result
    in_sympy: tuple[str, bytes] | None  # as text and pickled, unless the worker was lost


class Derivation:
    """A formula for a quantity, and how far it is verified. It is true if there is a formula."""

    def __init__(self, question: Question, found: Formula | None, reason: str = "") -> None:
        self._question, self._found = question, found
        self.quantity: str = question.text
        self.formula: str | None = found.text if found else None
        self.result: Result | None = found.verdict if found else None
        self.reason: str = reason

    @property
    def status(self) -> Literal["proved", "checked", "unknown"]:
        return "unknown" if self.result is None else "proved" if self.result.status == "proved" else "checked"

    @property
    def claim(self) -> str | None:
        """That the quantity equals the formula, or holds just if the formula does."""
        return show(self._question.statement(self._found.text).claims[0]) if self._found else None

    @property
    def scope(self) -> dict[str, int]:
        """The box in which a formula that is not proved was checked."""
        return dict(self.result.scope) if self.result and self.status == "checked" else {}

    @property
    def latex(self) -> str | None:
        return display.as_latex(self._found.text) if self._found else None

    @property
    def sympy(self) -> Any:
        """Its symbols are named as in the formula, such as `n` and `card(X)`."""
        return pickle.loads(self._found.in_sympy[1]) if self._found and self._found.in_sympy else None

    def as_json(self) -> dict[str, Any]:
        return {
            "schema": 1,
            "name": self._question.name,
            "quantity": self.quantity,
            "status": self.status,
            "formula": self.formula,
            "latex": self.latex,
            "sympy": self._found.in_sympy[0] if self._found and self._found.in_sympy else None,
            "scope": self.scope,
            "engine": self.result.engine if self.result else None,
            "depends_on": list(self.result.depends_on) if self.result else [],
            "reason": self.reason,
        }

    def save(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        """Write a `.nfl` file with the statement and its proof, which `verify` confirms."""
        target, overwrite = arguments.path(path, "path"), arguments.flag(overwrite, "overwrite")
        if not self._found:
            raise InputError(f"{target}: not written: there is no formula to save")
        check_destination(target, self._question.module, overwrite=overwrite)
        text = saving.as_source(self._question, self._found.text, self._found.verdict)
        write_if_it_loads(target, text, overwrite=overwrite)

    def plot(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        """Write a PNG or SVG picture of the curve or the region. With no formula, of exact values."""
        target, overwrite = arguments.path(path, "path"), arguments.flag(overwrite, "overwrite")
        format_ = check_plot_file(target)
        check_destination(target, self._question.module, overwrite=overwrite)
        try:
            content = plots.picture(self._question, self.formula, format_)
        except InputError as error:
            raise InputError(f"{target}: not written: {error}") from None
        write_atomically(target, content, overwrite=overwrite)

    def __bool__(self) -> bool:
        return self._found is not None

    def __repr__(self) -> str:
        return display.as_text(self)

    def _repr_html_(self) -> str:
        return display.as_html(self)
