"""A proof assistant for no-free-lunch and off-training-set learning theory.

The names exported here are the whole public API. Each is imported when it is first used.
"""

from importlib import import_module
from typing import TYPE_CHECKING

# What type checkers and editors read. Keep it in step with `_EXPORTS`.
if TYPE_CHECKING:
    from symnfl.bounds.guarantee import Bound as Bound
    from symnfl.bounds.guarantee import bound as bound
    from symnfl.budget import Undecided as Undecided
    from symnfl.derivation.api import derive as derive
    from symnfl.derivation.result import Derivation as Derivation
    from symnfl.errors import InputError as InputError
    from symnfl.explorer.api import evaluate as evaluate
    from symnfl.explorer.api import explore as explore
    from symnfl.explorer.exploration import Counterexample as Counterexample
    from symnfl.explorer.exploration import Exploration as Exploration
    from symnfl.explorer.exploration import Optimum as Optimum
    from symnfl.explorer.python_values import Expression as Expression
    from symnfl.priors.analysis import PriorAnalysis as PriorAnalysis
    from symnfl.priors.analysis import analyse_prior as analyse_prior
    from symnfl.priors.own_learner import tegp as tegp
    from symnfl.priors.prior import Prior as Prior
    from symnfl.priors.reader import read_prior as read_prior
    from symnfl.registry.api import verify as verify
    from symnfl.registry.results import Result as Result
    from symnfl.registry.results import Verification as Verification

__version__ = "0.1.0"

# Each public name, and the module that defines it.
_EXPORTS = {
    "Bound": "symnfl.bounds.guarantee",
    "bound": "symnfl.bounds.guarantee",
    "InputError": "symnfl.errors",
    "Undecided": "symnfl.budget",
    "derive": "symnfl.derivation.api",
    "Derivation": "symnfl.derivation.result",
    "evaluate": "symnfl.explorer.api",
    "explore": "symnfl.explorer.api",
    "Counterexample": "symnfl.explorer.exploration",
    "Exploration": "symnfl.explorer.exploration",
    "Optimum": "symnfl.explorer.exploration",
    "Expression": "symnfl.explorer.python_values",
    "Prior": "symnfl.priors.prior",
    "PriorAnalysis": "symnfl.priors.analysis",
    "analyse_prior": "symnfl.priors.analysis",
    "read_prior": "symnfl.priors.reader",
    "tegp": "symnfl.priors.own_learner",
    "Result": "symnfl.registry.results",
    "Verification": "symnfl.registry.results",
    "verify": "symnfl.registry.api",
}

__all__ = sorted(_EXPORTS)


def __getattr__(name: str) -> object:
    if name not in _EXPORTS:
        raise AttributeError(f"module 'symnfl' has no attribute {name!r}")
    return getattr(import_module(_EXPORTS[name]), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
