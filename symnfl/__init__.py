"""A proof assistant for no-free-lunch and off-training-set learning theory.

The names exported here are the whole public API. Each is imported when it is first used.
"""

import sys
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

# What type checkers and editors read. Keep it in step with `_EXPORTS`.
if TYPE_CHECKING:
    from symnfl.bounds.guarantee import Bound as Bound
    from symnfl.bounds.guarantee import bound as bound
    from symnfl.errors import InputError as InputError
    from symnfl.exact.limits import Undecided as Undecided
    from symnfl.explore.api import evaluate as evaluate
    from symnfl.explore.api import explore as explore
    from symnfl.explore.exploration import Counterexample as Counterexample
    from symnfl.explore.exploration import Exploration as Exploration
    from symnfl.explore.exploration import Optimum as Optimum
    from symnfl.explore.python_values import Expression as Expression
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
    "Undecided": "symnfl.exact.limits",
    "evaluate": "symnfl.explore.api",
    "explore": "symnfl.explore.api",
    "Counterexample": "symnfl.explore.exploration",
    "Exploration": "symnfl.explore.exploration",
    "Optimum": "symnfl.explore.exploration",
    "Expression": "symnfl.explore.python_values",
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


class _LazyPackage(ModuleType):
    def __getattr__(self, name: str) -> object:
        if name not in _EXPORTS:
            raise AttributeError(f"module 'symnfl' has no attribute {name!r}")
        value = vars(self)[name] = getattr(import_module(_EXPORTS[name]), name)
        return value

    def __setattr__(self, name: str, value: object) -> None:
        # Importing a subpackage binds its name here, which would hide a function of the same name.
        if not (name in _EXPORTS and isinstance(value, ModuleType)):
            super().__setattr__(name, value)

    def __dir__(self) -> list[str]:
        return [*__all__, "__version__"]


sys.modules[__name__].__class__ = _LazyPackage
