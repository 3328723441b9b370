"""The largest value of an objective over the counterexamples at one size.

The search can only say whether some counterexample lies above a threshold. Thresholds close in on the answer
from both sides, simple fractions first. An optimum is certified only by the search's finding nothing above
it, together with either a counterexample that reaches it or a proof that every lower threshold is passed.
"""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import chain

from flint import fmpz_mat

from symnfl.budget import Undecided
from symnfl.counterexamples.refutation import refute
from symnfl.counterexamples.shown_values import written
from symnfl.counterexamples.shrink import shrink
from symnfl.counterexamples.simpler_values import alternatives, part_at, places, replaced
from symnfl.exact.functions import real_roots
from symnfl.exact.instances import Instance, Sized
from symnfl.exact.reals import ONE, Real, floor
from symnfl.exact.scalars import compare
from symnfl.exact.values import to_term
from symnfl.explorer.frames import Frame
from symnfl.explorer.jobs import absence, explained
from symnfl.explorer.results import Absence, Extreme
from symnfl.logic.build import FALSE, TRUE, big_operator, component, conjunction, number
from symnfl.logic.declarations import Statement
from symnfl.logic.signatures import Op
from symnfl.logic.terms import Term, fresh_variable, make, substitute
from symnfl.logic.types import INT, REAL, Function, Product, Seq, erase
from symnfl.registry.worker import send_progress
from symnfl.search.decide import decide_closed
from symnfl.search.driver import search
from symnfl.search.outcome import SearchOptions
from symnfl.search.sizes import SizeNames, size_names

DEFAULT_MAGNITUDE = 6  # of integers and sequences that have no scope, where they must be taken one by one
_MOST_QUESTIONS = 130
_MOST_WORK = 30_000_000
_WORK_FOR_SIMPLE_VALUES = 300_000
_TWENTIETHS = tuple(Fraction(k, 20) for k in range(21))
_HUGE = Fraction(10**18)


class _Unanswered(Exception):
    """The search neither found a counterexample nor ruled one out."""


class _OnlyWithin(Exception):
    def __init__(self, scope: dict[str, int]) -> None:
        self.scope = scope


def optimise(frame: Frame, maximize: bool, ignore_claim: bool) -> Extreme | Absence:
    within: dict[str, int] = {}
    while True:
        bisection = _Bisection(frame, maximize, ignore_claim, within)
        try:
            return bisection.run()
        except _OnlyWithin as limited:
            within = limited.scope
        except Undecided as error:
            return Absence(False, str(error))


class _Bisection:
    def __init__(self, frame: Frame, maximize: bool, ignore_claim: bool, within: dict[str, int]) -> None:
        assert frame.objective is not None
        self._frame, self._maximize, self._within = frame, maximize, within
        variables = frame.sized.variables
        objective = substitute(frame.objective, {variables[n]: value for n, value in frame.fixed.items()})
        self._objective = objective if maximize else make("neg", objective)
        sizes = {
            var: size_names(name, var.type) for name, var in variables.items() if name not in frame.fixed
        }
        statement = frame.restated(*(_within(var, names, within) for var, names in sizes.items()))
        self._statement = replace(statement, claims=(FALSE,)) if ignore_claim else statement
        usual = {name: DEFAULT_MAGNITUDE for names in sizes.values() for name in names if name}
        scope = usual | dict(statement.scope) | frame.sizes | within
        self._options = SearchOptions(scope=tuple(scope.items()), reserved=frame.names)
        self._questions = self._work = 0
        self._best = Instance({}, {})
        self._low: Real = ONE  # the objective at `_best`
        self._high: Real | None = None  # nothing is above it
        self._attained: bool | None = None

    def run(self) -> Extreme | Absence:
        first = refute(self._statement, self._options)
        if first.counterexample is None:
            certain = first.status != "unknown" and not self._within
            return replace(absence(self._frame, first), certain=certain)
        self._move_to(shrink(self._statement, first.counterexample))
        self._try_simple_values()
        send_progress(self._extreme())
        with suppress(_Unanswered, Undecided):
            self._attained = self._close_in() if self._find_a_bound() else False
        near_enough = self._low if self._attained is not False else self._simple_near_optimum()
        self._move_to(shrink(self._requiring("ge", near_enough), self._best))
        return self._extreme()

    def _try_simple_values(self) -> None:
        """A start for the search, and all that there is to show if no question is answered."""
        sized, work = Sized(self._statement, {}), _WORK_FOR_SIMPLE_VALUES
        values = sized.tables(self._best, decide_closed)
        for p in self._statement.parameters * 2:
            for path, _, type_ in list(places(values[p.name], p.declared)):
                part = part_at(values[p.name], path)
                others = () if part is None or erase(type_) == INT else alternatives(part, type_)
                for other in chain(others, _TWENTIETHS if part is not None and erase(type_) == REAL else ()):
                    if work <= 0:
                        return
                    trial = values | {p.name: replaced(values[p.name], path, other)}
                    evaluator = sized.evaluator(trial, work=work)
                    with suppress(Undecided):
                        reached = evaluator.value(self._objective)
                        if compare(reached, self._low) > 0 and sized.judge(evaluator).refutes:
                            values, self._best, self._low = trial, sized.instance(trial), reached
                    work = evaluator.meter.left - 100

    def _simple_near_optimum(self) -> Real:
        """A value close to an optimum that is never reached, but simpler than the closest one found."""
        if self._high is None:
            return Fraction(1000) if compare(self._low, Fraction(1000)) > 0 else self._low
        nearly = self._high - Fraction(1, 100)
        return nearly if compare(nearly, self._low) < 0 else self._low

    def _extreme(self) -> Extreme:
        side = ONE if self._maximize else -ONE
        reached, bound = side * self._low, None if self._high is None else side * self._high
        return Extreme(
            self._frame.sizes,
            explained(self._frame, self._best),
            written(reached, REAL),
            None if bound is None else written(bound, REAL),
            reached,
            bound,
            self._attained,
            {name: limit for name, limit in self._within.items() if name not in self._frame.sizes},
        )

    def _move_to(self, instance: Instance) -> None:
        sized = Sized(self._statement, {})
        self._best = instance
        self._low = sized.evaluator(sized.values(instance), decide_closed).value(self._objective)

    def _requiring(self, relation: Op, threshold: Real | Term) -> Statement:
        bar = threshold if isinstance(threshold, Term) else to_term(threshold, REAL)
        # In the claim, not among the hypotheses, so that "nothing is beyond it" never comes back as vacuous.
        beyond = make(relation, self._objective, bar)
        claim = make("implies", beyond, conjunction(self._statement.claims))
        return replace(self._statement, claims=(claim,))

    def _some(self, relation: Op, threshold: Real) -> bool:
        """Whether some counterexample is above ("gt") or at least at ("ge") the threshold."""
        self._questions += 1
        if self._questions > _MOST_QUESTIONS or self._work > _MOST_WORK:
            raise _Unanswered
        outcome = search(self._requiring(relation, threshold), self._options)
        self._work += outcome.work
        if outcome.counterexample:
            self._move_to(outcome.counterexample)
            return True
        if not (outcome.status == "settled" or outcome.status == "checked" and outcome.scope):
            raise _Unanswered
        limits = dict(outcome.scope) if outcome.status != "settled" else {}
        if any(name not in self._within or limit < self._within[name] for name, limit in limits.items()):
            raise _OnlyWithin(self._within | limits)
        self._high = threshold
        return False

    def _is_passed_below(self, limit: Real | None) -> bool:
        """Whether every threshold below the limit has a counterexample above it."""
        bar = fresh_variable("t", REAL, self._objective, self._statement.formula)
        statement = self._requiring("gt", bar)
        passed = conjunction([*statement.premises, make("not", conjunction(statement.claims))])
        for parameter in reversed(statement.parameters):
            passed = big_operator("any", parameter.variable, passed)
        below = TRUE if limit is None else make("lt", bar, to_term(limit, REAL))
        return decide_closed(big_operator("all", bar, passed, keep=below)) is True

    def _find_a_bound(self) -> bool:
        """False if there is provably none."""
        step = ONE
        with suppress(_Unanswered):  # a looser bound may still be within reach
            if not self._some("gt", self._low):
                return True
        while self._some("gt", floor(self._low) + step):
            step = 2 * step * step
            if step > _HUGE:
                if self._is_passed_below(None):
                    return False
                while step < _HUGE**16:
                    step *= step
                    if not self._some("gt", floor(self._low) + step):
                        return True
                raise _Unanswered
        return True

    def _close_in(self) -> bool:
        """Whether the optimum is attained. It ends as `_high`."""
        tried: list[Real] = []
        unreached: Real | None = None  # nothing is at or above it
        rounds = rounds_at_this_bound = 0
        while self._high is not None and compare(self._low, self._high) < 0:
            rounds += 1
            if rounds % 4 == 1:
                send_progress(self._extreme())
            bound = self._high
            for guess in self._guesses(rounds):
                if guess not in tried and compare(self._low, guess) <= 0 <= compare(self._high, guess):
                    tried.append(guess)
                    if guess != self._high and self._some("gt", guess):
                        continue
                    if compare(self._low, guess) == 0 or self._some("ge", guess):
                        return True
                    unreached = guess
            if compare(self._low, self._high) == 0:
                break
            rounds_at_this_bound = rounds_at_this_bound + 1 if self._high == bound else 0
            worth_asking = unreached == self._high and rounds_at_this_bound in (0, 6)
            if worth_asking and self._is_passed_below(unreached):
                with suppress(_Unanswered):  # only for an example that comes close
                    self._some("gt", _simplest(*self._inner(Fraction(99, 100), Fraction(999, 1000))))
                return False
            self._some("gt", _simplest(*self._inner(Fraction(2, 5), Fraction(3, 5))))
        return True

    def _inner(self, start: Fraction, end: Fraction) -> tuple[Real, Real]:
        assert self._high is not None
        width = self._high - self._low
        return self._low + start * width, self._low + end * width

    def _guesses(self, rounds: int) -> Iterator[Real]:
        assert self._high is not None
        yield _simplest(self._low, self._high)
        if rounds in (1, 3) or not isinstance(self._low, Fraction):
            yield self._low
        if rounds % 6 == 0:
            yield from _algebraic_between(self._low, self._high)


def _simplest(low: Real, high: Real) -> Fraction:
    """The fraction of least denominator in [low, high], where low < high."""
    scale = Fraction(1 << 64)
    while not (isinstance(low, Fraction) and isinstance(high, Fraction)):
        inner = Fraction(floor(low * scale) + 1) / scale, Fraction(floor(high * scale)) / scale
        low, high = inner if inner[0] <= inner[1] else (low, high)
        scale *= scale
    if low <= 0 <= high:
        return Fraction(0)
    if high < 0:
        return -_simplest(-high, -low)
    whole = math.ceil(low)
    if whole <= high:
        return Fraction(whole)
    return whole - 1 + 1 / _simplest(1 / (high - whole + 1), 1 / (low - whole + 1))


def _algebraic_between(low: Real, high: Real) -> Iterator[Real]:
    """Roots of polynomials of low degree whose coefficients are too small to be there by chance."""
    if compare(low, high) == 0:
        return
    x, scale = _simplest(low, high), 1 / _simplest((high - low) * Fraction(1, 2), high - low)
    for degree in (2, 3, 4):
        lattice = [
            [int(i == k) for i in range(degree + 1)] + [round(scale * x**k)] for k in range(degree + 1)
        ]
        coefficients = [int(c) for c in fmpz_mat(lattice).lll().tolist()[0][:-1]]
        if 4 * math.prod(abs(c) or 1 for c in coefficients) < scale:
            yield from real_roots(list(map(Fraction, coefficients)))


def _within(value: Term, names: SizeNames, limits: dict[str, int]) -> Term:
    """That its lengths, and its integers' magnitudes, are within the limits that bear their names."""

    def at_most(count: Term, name: str | None) -> Term:
        return make("le", count, number(limits[name])) if name in limits else TRUE

    def each(x: Term, condition: Term, domain: Term | None = None) -> Term:
        return TRUE if condition is TRUE else big_operator("all", x, condition, domain)

    match value.type:
        case Product(items):
            return conjunction(_within(component(value, i), names, limits) for i in range(len(items)))
        case Function(domain):
            x = fresh_variable("x", domain, value)
            return each(x, _within(make("apply", value, x), names, limits))
        case Seq(item):
            x = fresh_variable("x", item, value)
            inner = _within(x, names._replace(length=names.inner_length), limits)
            return conjunction(
                [at_most(make("len", value), names.length), each(x, inner, make("entries", value))]
            )
    return at_most(make("abs", value), names.magnitude) if value.type == INT else TRUE
