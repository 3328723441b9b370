"""Learns a short condition from the signs of some polynomials, by counterexample-guided synthesis."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import combinations

import sympy

from symnfl.budget import Unsupported
from symnfl.counterexamples.refutation import refute
from symnfl.derivation.boundaries import irreducible
from symnfl.derivation.cases import relation
from symnfl.derivation.coordinates import Point
from symnfl.derivation.forms import spellings
from symnfl.derivation.intervals import disjunction
from symnfl.derivation.samples import Samples
from symnfl.exact.evaluator import evaluate
from symnfl.exact.scalars import compare
from symnfl.logic.build import conjunction
from symnfl.logic.printer import show
from symnfl.logic.terms import Term, make
from symnfl.search.outcome import SearchOptions
from symnfl.symbolic.translation import Expr, Translation

_MOST_ROUNDS = 30
_MOST_POLYNOMIALS = 60
_MOST_PROBES = 160
_SIGNS = {"==": {0}, "!=": {-1, 1}, ">": {1}, "<": {-1}, ">=": {0, 1}, "<=": {-1, 0}}
_DENIALS = {"==": "!=", "!=": "==", ">": "<=", "<=": ">", "<": ">=", ">=": "<"}


@dataclass(frozen=True)
class _Literal:
    polynomial: int  # its position among them all
    op: str

    def holds(self, signs: Sequence[int]) -> bool:
        return signs[self.polynomial] in _SIGNS[self.op]


Signs = tuple[int, ...]
Clauses = list[list[_Literal]]


def learned(samples: Samples, polynomials: Sequence[Expr], translation: Translation) -> Term | None:
    """One for which the search finds no counterexample."""
    terms: dict[Expr, Term] = {}
    for polynomial in sorted(polynomials, key=_complexity)[:_MOST_POLYNOMIALS]:
        with suppress(Unsupported):
            terms[polynomial] = translation.term(polynomial)
    examples: dict[Signs, bool] = {}
    costs = [sum(1 + sympy.count_ops(it) for it in irreducible([polynomial])) for polynomial in terms]
    simple = [i for i, polynomial in enumerate(terms) if len(irreducible([polynomial])) == 1]

    def add(point: Point) -> bool:
        """Whether the signs can still tell the condition's truth."""
        values = [samples.of(term, point) for term in terms.values()]
        if None in values or (truth := samples.value(point)) is None:
            return True
        return examples.setdefault(tuple(compare(value, 0) for value in values), truth) is truth

    def written(clauses: Clauses, is_denied: bool, *, is_final: bool) -> Term:
        def literal(it: _Literal) -> Term:
            polynomial, op = list(terms)[it.polynomial], _DENIALS[it.op] if is_denied else it.op
            if not is_final:
                return relation(op, polynomial, translation)
            if op not in ("==", "!="):
                return shortest(op, polynomial)
            parts = [shortest(op, factor) for factor in irreducible([polynomial])]
            return disjunction(parts) if op == "==" else conjunction(parts)

        def shortest(op: str, polynomial: Expr) -> Term:
            ways = spellings(polynomial, translation, samples.coordinates)
            return min((relation(op, way, translation) for way in ways), key=lambda term: len(show(term)))

        inner, outer = (disjunction, conjunction) if is_denied else (conjunction, disjunction)
        return outer([inner([literal(it) for it in clause]) for clause in clauses])

    probes = samples.probes if samples.whole else samples.probes[:: len(samples.probes) // _MOST_PROBES + 1]
    if not all(map(add, probes)):
        return None
    for _ in range(_MOST_ROUNDS):
        options = [
            (clauses, not truth)
            for allowed in (simple, range(len(terms)))
            for truth in (True, False)
            if (clauses := _clauses(examples, allowed, truth)) is not None
        ]
        best = min(
            options, key=lambda option: sum(costs[it.polynomial] for clause in option[0] for it in clause)
        )
        point, known = _counterexample(samples, written(*best, is_final=False)), len(examples)
        if point is None:
            return written(*best, is_final=True)
        if not add(point) or len(examples) == known:
            break
    return None


def _complexity(polynomial: Expr) -> tuple[int, int]:
    sizes = [len(sympy.Add.make_args(factor)) for factor in irreducible([polynomial])]
    return max(sizes, default=0), sympy.count_ops(polynomial)


def _clauses(examples: dict[Signs, bool], polynomials: Sequence[int], truth: bool) -> Clauses | None:
    """Conjunctions, of which one holds at each example with this truth, and none at any other. Greedy."""
    literals = [_Literal(i, op) for i in polynomials for op in _SIGNS]
    left = [signs for signs, it in examples.items() if it is truth]
    others = [signs for signs, it in examples.items() if it is not truth]
    clauses = []
    while left:
        clause: list[_Literal] = []
        kept, wrong = left, others
        while wrong:
            useful = (it for it in literals if not all(map(it.holds, wrong)) and any(map(it.holds, kept)))
            scores = {it: (sum(map(it.holds, kept)), -sum(map(it.holds, wrong))) for it in useful}
            if not scores:
                return None
            clause.append(max(scores, key=scores.__getitem__))
            kept, wrong = (list(filter(clause[-1].holds, group)) for group in (kept, wrong))
        for it in clause[::-1]:
            rest = [other for other in clause if other is not it]
            wrong = [signs for signs in others if all(other.holds(signs) for other in rest)]
            # The simplest literal that does its work takes its place.
            fitting = (
                new for new in literals if all(map(new.holds, kept)) and not any(map(new.holds, wrong))
            )
            clause = [*rest, next(fitting)] if wrong else rest
        clauses.append(sorted(clause, key=literals.index))
        left = [signs for signs in left if not all(it.holds(signs) for it in clause)]
    return clauses


def _counterexample(samples: Samples, formula: Term) -> Point | None:
    statement = replace(samples.coordinates.frame, claims=(make("eq", samples.term, formula),))
    found = refute(statement, SearchOptions(effort="light" if samples.whole else "normal")).counterexample
    if not found:
        return None
    names = (axis.term.data for axis in samples.axes)
    return Point(
        tuple(
            evaluate(found.values[it[0]]) if isinstance(it, tuple) else found.sizes[it.name] for it in names
        )
    )


def with_differences(polynomials: Sequence[Expr]) -> Iterator[Expr]:
    """Where several vanish together, their sums and differences do too, and may be simpler."""
    yield from polynomials
    for a, b in combinations(polynomials[:16], 2):
        for combined in (sympy.expand(a - b), sympy.expand(a + b)):
            if sympy.count_ops(sympy.factor(combined)) <= max(map(sympy.count_ops, (a, b))):
                yield combined


def of_sizes(samples: Samples, translation: Translation) -> Iterator[Expr]:
    """The usual boundaries among whole numbers."""
    whole = [translation.symbol(samples.axes[i].term) for i in samples.whole]
    yield from (a - b + step for a, b in combinations(whole, 2) for step in (0, 1, -1))
    yield from (n - c for n in whole for c in dict.fromkeys([0, 1, 2, 3, *map(int, samples.numerals[:4])]))
    yield from (sympy.Mod(n, 2) for n in whole)
