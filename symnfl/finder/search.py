"""From a query to declarations, best first."""

import re
from collections.abc import Callable, Sequence

from symnfl.errors import InputError
from symnfl.frontend.names import Module
from symnfl.logic.declarations import DefinitionEntry, Statement
from symnfl.logic.terms import subterms
from symnfl.present.ranking import declaration_weights, score, words

Declared = Statement | DefinitionEntry
_Rank = Callable[[Module, Declared], tuple[float, ...] | None]  # lowest first; None for no match
_SIGN_OF_A_SHAPE = re.compile(r"\b_\b|\w[(\[]|[<>=+*^≤≥≠]|\s[-/]\s")


def find(query: str, modules: Sequence[Module]) -> list[tuple[Module, Declared]]:
    """Among equals, the modules keep their order."""
    rank = _by_shape(query, modules) if _SIGN_OF_A_SHAPE.search(query) else _by_words(query)
    declared: list[tuple[Module, Declared]] = [
        (module, entry) for module in modules for entry in module.statements + module.definitions
    ]
    ranks = {found: place for found in declared if (place := rank(*found))}
    return sorted(ranks, key=ranks.__getitem__)


def _by_words(query: str) -> _Rank:
    if not (stems := words(query)):
        raise InputError('give words to look for, as in "average accuracy", or a shape, as in "exp(_ + _)"')
    return lambda module, entry: (-it,) if (it := score(stems, declaration_weights(module, entry))) else None


def _by_shape(query: str, modules: Sequence[Module]) -> _Rank:
    """First come the short claims that have the shape as it is written, near their top."""
    from symnfl.finder.shapes import Shape

    shape = Shape(query, modules)

    def rank(_: Module, entry: Declared) -> tuple[float, ...] | None:
        if isinstance(entry, DefinitionEntry):
            formulas = [(2, entry.definition.body)]
        else:
            formulas = [(3 * (entry.kind == "nontheorem"), claim) for claim in entry.claims]
            formulas += [(1 + 3 * (entry.kind == "nontheorem"), it) for it in entry.hypotheses]
        found = [(loose, role, depth) for role, it in formulas for loose, depth in shape.occurrences(it)]
        return (*min(found), len(list(subterms(*(it for _, it in formulas))))) if found else None

    return rank
