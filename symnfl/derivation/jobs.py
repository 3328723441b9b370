"""What runs in a worker. Reading its answers imports no sympy."""

import pickle
from collections.abc import Collection

from symnfl.derivation.guess import Guess
from symnfl.logic.declarations import Statement
from symnfl.logic.terms import Term


def run_guess(frame: Statement, term: Term, tried: Collection[str], only_exact: bool) -> Guess | None:
    from symnfl.derivation.guesses import next_guess

    return next_guess(frame, term, tried, only_exact)


def run_export(frame: Statement, formula: Term) -> tuple[str, bytes]:
    """The formula in sympy: as text, and pickled."""
    from symnfl.derivation.sympy_form import exported
    from symnfl.symbolic.export import as_text

    expression = exported(frame, formula)
    return as_text(expression), pickle.dumps(expression)
