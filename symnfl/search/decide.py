"""The evaluator's oracle: closed terms that quantify over an infinite type."""

from __future__ import annotations

from contextlib import suppress
from functools import lru_cache

from symnfl.budget import Budget, Undecided
from symnfl.limits import deep_stack
from symnfl.logic.terms import Term
from symnfl.search.ground.grounder import Grounder
from symnfl.search.ground.values import NeedsBound
from symnfl.search.methods.portfolio import Portfolio
from symnfl.search.outcome import SearchOptions

_WORK = 1_500_000
# How far an integer or a length is tried where it cannot stay symbolic. That can find a witness, and no more.
_WITNESS_BOUNDS = (2, 8)


@lru_cache(maxsize=1 << 10)
def decide_closed(term: Term) -> bool | None:
    """The truth value of a term without variables or type variables, if it is found."""
    # Asking for a witness is the easier question, since the quantifier goes away.
    for truth in (True, False) if term.op == "any" else (False, True):
        with suppress(Undecided, RecursionError), deep_stack():
            possible = _can_be(term, truth)
            if possible is not None:
                return possible == truth
    return None


def _can_be(term: Term, truth: bool) -> bool | None:
    budget, levels = Budget(_WORK), dict[str, int]()
    for bound in (None, *_WITNESS_BOUNDS):
        g = Grounder({}, budget)
        if bound is not None:
            g.quantifiers.levels = levels = dict.fromkeys(levels, bound)
        while True:
            try:
                formula = g.quantifiers.all_asserted([(term, truth)])[0]
                break
            except NeedsBound as needed:
                names = {o.name for o in g.unknowns.owners if o.support & needed.support} - set(levels)
                if not names:
                    return None
                g.quantifiers.levels = levels = levels | dict.fromkeys(names, bound or 0)
        result = Portfolio(g.normaliser, SearchOptions()).decide(formula)
        if isinstance(result, dict) and not g.quantifiers.weakened:
            return True
        if not levels:
            return False if result is False else None
    return None
