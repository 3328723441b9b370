"""The ways to a formula, in the order in which they are tried. It runs in a worker."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cached_property

from symnfl.budget import Undecided
from symnfl.counterexamples.shown_values import written
from symnfl.derivation import conditions, intervals
from symnfl.derivation.boundaries import boundaries
from symnfl.derivation.cases import Cases, conditions_in, from_term, relation
from symnfl.derivation.coordinates import Coordinates
from symnfl.derivation.extrapolation import is_tested_far_enough
from symnfl.derivation.fitting import Fitter
from symnfl.derivation.forms import forms
from symnfl.derivation.grounding import Grounding
from symnfl.derivation.guess import Guess
from symnfl.derivation.reduction import by_summation, is_closed_form, reduced
from symnfl.derivation.samples import Samples
from symnfl.exact.evaluator import evaluate
from symnfl.logic.build import number
from symnfl.logic.declarations import Statement
from symnfl.logic.printer import show
from symnfl.logic.terms import Term, make, substitute, substitute_types, subterms
from symnfl.logic.types import BOOL, INT, REAL, Fin
from symnfl.proof.planning.symbols import OVER_OUTCOMES, symbols
from symnfl.proof.tactics.pointwise import COMPARISONS
from symnfl.search.decide import decide_closed
from symnfl.symbolic.translation import SYMPY_ERRORS, Expr, Translation, rational

_INAPPLICABLE = (Undecided, RecursionError, *SYMPY_ERRORS)
_SMALL_SIZES = (2, 3)

Method = Callable[[], Iterator[Guess]]


def next_guess(frame: Statement, term: Term, tried: Collection[str], only_exact: bool) -> Guess | str:
    """The first that was not tried, or why there is none. With `only_exact`, none rests on values alone."""
    guesser, reason = _Guesser(frame, term), ""
    for method in guesser.exact if only_exact else (*guesser.exact, *guesser.from_values):
        try:
            if guess := next((it for it in method() if it.formula not in tried), None):
                return guess
        except _INAPPLICABLE:
            continue
        except MemoryError:
            raise
        except Exception as error:  # it loses that method alone
            reason = f"internal error: a method raised {error!r}. Please report this, with the file."
    return reason


class _Guesser:
    def __init__(self, frame: Statement, term: Term) -> None:
        self._frame, self._original = frame, term
        self._coordinates = coordinates = Coordinates(frame)
        self._term = coordinates.flat(term)
        self._translation = translation = Translation()
        for i, axis in enumerate(coordinates.axes):
            is_entry = any(axis.term in variables for variables, _ in coordinates.simplices)
            typical = Fraction(20 - i) if axis.is_whole else Fraction(1, (40 if is_entry else 5) + i)
            translation.typical[translation.symbol(axis.term)] = rational(typical)
        self.exact: tuple[Method, ...] = (self._evaluated, self._ground_number, self._reduced_number)
        self.from_values: tuple[Method, ...] = (self._fitted_number, self._summed_number)
        if term.type == BOOL:
            self.exact = (self._evaluated, self._ground_condition, self._reduced_condition)
            self.from_values = (self._fitted_condition,)

    def _guess(self, formula: Term, *, needs_proof: bool = False) -> Guess:
        if formula.op == "indicator":
            formula = make("if", formula.args[0], number(1), number(0))
        return Guess(show(self._coordinates.restored(formula)), needs_proof)

    @cached_property
    def _reduced(self) -> Term | None:
        return reduced(self._frame, self._original, self._coordinates)

    @cached_property
    def _samples(self) -> Samples:
        """Of the reduced term, if that is quicker to evaluate."""
        is_quicker = self._reduced and symbols(self._reduced).isdisjoint(OVER_OUTCOMES)
        return Samples(self._coordinates, self._reduced if self._reduced and is_quicker else self._term)

    def _grounding(self, term: Term) -> Grounding:
        return Grounding(term, self._coordinates, self._translation)

    def _evaluated(self) -> Iterator[Guess]:
        if not self._frame.parameters and not self._frame.type_parameters:
            yield Guess(written(evaluate(self._term, oracle=decide_closed), self._term.type))

    # Numbers

    def _ground_number(self) -> Iterator[Guess]:
        if not self._frame.type_parameters:
            yield from self._tidied(self._translation.term(self._grounding(self._term).expression()))

    def _reduced_number(self) -> Iterator[Guess]:
        if self._reduced and is_closed_form(self._reduced):
            yield from self._tidied(self._reduced)

    def _tidied(self, exact: Term) -> Iterator[Guess]:
        """For a term that has the quantity's value everywhere."""
        samples, translation = Samples(self._coordinates, exact), self._translation
        found = []
        with suppress(*_INAPPLICABLE):
            found.append(self._with_cases(exact, samples))
        if not any(found) or any(part.op == "if" for part in subterms(*filter(None, found))):
            with suppress(*_INAPPLICABLE):
                whole = forms(translation.expression(exact), translation, self._coordinates)
                found += [next((it for it in whole if not any(samples.mismatches(it, samples.probes))), None)]
        # A formula with cases is easier to read than one as long with indicators.
        lengths = {it: len(show(it)) * (1 + i) for i, it in enumerate(found) if it}
        yield from map(self._guess, [*sorted(lengths, key=lengths.__getitem__), exact])

    def _with_cases(self, term: Term, samples: Samples) -> Term | None:
        source = from_term(term, samples, self._translation)
        return Cases(samples, self._translation, source, conditions_in(term)).formula()

    def _fitted_number(self) -> Iterator[Guess]:
        samples = self._samples
        fitter = Fitter(samples, self._translation)
        if formula := Cases(samples, self._translation, fitter, ()).formula():
            yield self._guess(formula, needs_proof=not is_tested_far_enough(samples, fitter.fitted))

    def _summed_number(self) -> Iterator[Guess]:
        if self._reduced:
            samples, translation = self._samples, self._translation
            samples.renew_budget()
            term = translation.term(by_summation(self._reduced, translation))
            if is_closed_form(term) and (formula := self._with_cases(term, samples)):
                yield self._guess(formula, needs_proof=not is_tested_far_enough(samples))

    # Conditions

    def _ground_condition(self) -> Iterator[Guess]:
        if self._frame.type_parameters:
            return
        grounding, samples = self._grounding(self._term), Samples(self._coordinates, self._term)
        with suppress(*_INAPPLICABLE):
            polynomials = self._boundaries(grounding)
            simple = None
            if len(samples.axes) == 1 and samples.whole:
                simple = intervals.of_an_integer(samples)
            elif len(samples.axes) == 1 and not self._coordinates.others:
                simple = intervals.of_a_real(samples, polynomials, self._translation)
            simple = simple or conditions.learned(samples, polynomials, self._translation)
            yield from [self._guess(simple, needs_proof=bool(samples.whole))] if simple else []
        yield self._guess(self._tidy_condition(self._translation.term(grounding.expression())))

    def _boundaries(self, grounding: Grounding) -> list[Expr]:
        found = boundaries(list(grounding.compared()), list(grounding.bound.values()))
        return boundaries(conditions.with_differences(found), ())

    def _reduced_condition(self) -> Iterator[Guess]:
        if self._reduced and is_closed_form(self._reduced):
            if simple := self._learned_with_sizes():
                yield self._guess(simple, needs_proof=True)
            yield self._guess(self._tidy_condition(self._reduced))
            yield self._guess(self._reduced)

    def _tidy_condition(self, condition: Term) -> Term:
        """With no minus sign in a comparison, and no `not` before one."""
        is_denied = condition.op == "not"
        inner = condition.args[0] if is_denied else condition
        if inner.op in ("and", "or"):
            parts = (self._tidy_condition(make("not", it) if is_denied else it) for it in inner.args)
            return make("or" if (inner.op == "or") != is_denied else "and", *parts)
        if inner.op == "not":
            return self._tidy_condition(inner.args[0])
        if inner.op not in COMPARISONS or inner.args[0].type not in (INT, REAL):
            return condition
        compared = self._translation.expression(condition)
        if not compared.is_Relational:
            return condition
        return relation(compared.rel_op, compared.lhs - compared.rhs, self._translation)

    def _fitted_condition(self) -> Iterator[Guess]:
        if self._samples.whole and (simple := self._learned_with_sizes()):
            yield self._guess(simple, needs_proof=not is_tested_far_enough(self._samples))

    def _learned_with_sizes(self) -> Term | None:
        samples = self._samples
        if len(samples.axes) == 1 and samples.whole and (simple := intervals.of_an_integer(samples)):
            return simple
        polynomials = list(conditions.of_sizes(samples, self._translation))
        for size in _SMALL_SIZES if len(samples.whole) < len(samples.axes) else ():
            whole = [samples.axes[i].term for i in samples.whole]
            sized = substitute(self._term, {it: number(size) for it in whole if it.op == "var"})
            sized = substitute_types(sized, {it.data: Fin(size) for it in whole if it.op == "card"})
            with suppress(*_INAPPLICABLE, KeyError):
                polynomials += self._boundaries(self._grounding(sized))
        return conditions.learned(samples, list(dict.fromkeys(polynomials)), self._translation)
