"""Holds the grounder against the exact evaluator, with which it shares only `binomial` and `factorial`.

Truth values seldom differ at a random point, even where a formula is wrong. So the two sides of each
comparison are compared too.
"""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction
from typing import cast

from flint import arb, fmpq

from symnfl.budget import TooLarge, Undecided
from symnfl.exact.instances import Instance, sized_at
from symnfl.exact.irrational import ball, closed
from symnfl.exact.precision import at_precision
from symnfl.exact.values import Value as ExactValue
from symnfl.logic.declarations import Statement
from symnfl.logic.printer import show
from symnfl.logic.terms import Term, subterms
from symnfl.logic.types import BOOL, INT, REAL
from symnfl.search.formulas.nodes import Formula, Node, Number
from symnfl.search.formulas.numeric import Valuation
from symnfl.search.formulas.rationals import Rational
from symnfl.search.ground.grounder import Grounder
from symnfl.search.ground.unknowns import NeedsCases
from symnfl.search.ground.values import NeedsBound, Value
from symnfl.search.outcome import SearchOutcome

_COMPARISONS = ("le", "lt", "ge", "gt", "eq")
_MOST_SIDES = 8
_COST_OF_A_VALUE = 100
_LONGEST_SHOWN = 120  # characters of a term in a message


class Disagreement(Exception):
    """The search and the evaluator contradict each other: a fault in symnfl, never a verdict."""

    @property
    def outcome(self) -> SearchOutcome:
        return SearchOutcome("unknown", reason="the search failed its own check", internal_error=str(self))


def ground_observables(g: Grounder, roots: tuple[Term, ...]) -> dict[Term, Value]:
    """The ground values of these formulas, and of the numbers that they compare outside any binder."""
    compared = (side for term in subterms(*roots) if term.op in _COMPARISONS for side in term.args)
    sides = [t for t in compared if t.type in (INT, REAL) and not t.loose and t.op not in ("number", "var")]
    values = {}
    for term in (*sides[:_MOST_SIDES], *filter(g.quantifiers.is_enumerable, roots)):
        # The statement itself may not have needed this value, so it may have none.
        with suppress(Undecided, NeedsBound, NeedsCases):
            values[term] = g.run(term)
    return values


class Guard:
    def __init__(self, statement: Statement) -> None:
        self._statement = statement
        self.work = 0
        self.exhausted = False  # the evaluator reached a limit, so it is not asked again
        # What the evaluator saw, to hold against the verdict for the whole size.
        self.met = self.refuted = False

    def compare(
        self,
        g: Grounder,
        observables: Mapping[Term, Value],
        point: Mapping[Node, Rational],
        instance: Instance,
        work: int,
    ) -> None:
        """`instance` is the point in the language's terms. Raises `Disagreement`."""
        sized = sized_at(self._statement, instance.sizes)
        evaluator, valuation = sized.evaluator(sized.values(instance), work=work), Valuation(g.algebra, point)
        try:
            for term, value in observables.items():
                try:
                    exact = evaluator.value(sized.term(term))
                except TooLarge:
                    raise
                except Undecided:
                    continue
                if _differ(valuation, value, exact, term):
                    text = show(term)
                    text = text if len(text) <= _LONGEST_SHOWN else f"{text[:_LONGEST_SHOWN]} ..."
                    raise Disagreement(f"the search and the evaluator give different values to `{text}`")
            judgement = sized.judge(evaluator)
            self.met |= judgement.meets_hypotheses
            self.refuted |= judgement.refutes
        except TooLarge:
            self.exhausted = True
        finally:
            self.work += evaluator.meter.spent + _COST_OF_A_VALUE * len(instance.values)


def _differ(valuation: Valuation, value: Value, exact: ExactValue, term: Term) -> bool:
    with at_precision(192):
        if term.type == BOOL:
            return valuation.holds(cast(Formula, value)) not in (None, exact)
        number = valuation.number(cast(Number, value))
        if isinstance(exact, int | Fraction) and not isinstance(number, arb):
            return bool(fmpq(exact.numerator, exact.denominator) != number)
        # Balls are unequal only if they certainly are.
        return bool(ball(closed(Fraction(exact) if isinstance(exact, int) else exact)) != arb(number))
