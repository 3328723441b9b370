"""What runs in a worker. Reading its answers imports no sympy."""

import pickle
from collections.abc import Collection
from contextlib import suppress

from symnfl.budget import Undecided
from symnfl.derivation.guess import Guess
from symnfl.logic.declarations import Statement
from symnfl.logic.terms import Term


def run_guess(frame: Statement, term: Term, tried: Collection[str], only_exact: bool) -> Guess | str:
    from symnfl.derivation.guesses import next_guess

    return next_guess(frame, term, tried, only_exact)


def run_export(frame: Statement, formula: Term) -> tuple[str, bytes] | None:
    """The formula in sympy: as text, and pickled."""
    from symnfl.derivation.sympy_form import exported
    from symnfl.symbolic.export import as_text
    from symnfl.symbolic.translation import SYMPY_ERRORS

    with suppress(Undecided, *SYMPY_ERRORS):
        expression = exported(frame, formula)
        return as_text(expression), pickle.dumps(expression)
    return None
