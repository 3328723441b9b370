"""Decides whether a ground formula can hold: algebra first, then z3 and splits with growing effort."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Literal

from symnfl.search.formulas.elimination import settled_at_vertices, vertex_values, without_private_choices
from symnfl.search.formulas.models import Model, reconstruct_model, satisfies
from symnfl.search.formulas.nodes import Formula, Node, Number, parts_of
from symnfl.search.formulas.normal import Normaliser
from symnfl.search.formulas.rewrite import Rewriter, facts_in
from symnfl.search.formulas.smtlib import Script
from symnfl.search.formulas.traits import (
    GUARDS,
    INTEGERS,
    NONLINEAR,
    PRODUCTS,
    QUANTIFIERS,
    REALS,
    TRANSCENDENTALS,
)
from symnfl.search.methods import logarithms
from symnfl.search.methods.domain_reduction import DomainReduction
from symnfl.search.methods.intervals import subdivide
from symnfl.search.methods.linearisation import linearised
from symnfl.search.methods.lumping import lumped
from symnfl.search.methods.naming import with_named_forms
from symnfl.search.methods.points import try_points
from symnfl.search.methods.preprocess import propagated, simplified
from symnfl.search.methods.signs import Signs
from symnfl.search.methods.splitting import split
from symnfl.search.methods.summands import by_independent_parts, by_unknown_factors, by_weights
from symnfl.search.methods.tables import by_truth_table, row_count
from symnfl.search.methods.tangents import TangentBounds
from symnfl.search.methods.taylor import with_taylor_bounds
from symnfl.search.outcome import SearchOptions
from symnfl.solver.z3_backend import solve

# A model, `False` if there is none, or `None` if that is not known.
Result = Model | Literal[False] | None
# Gives a formula that can hold if the given one can, or `None` where it does not apply.
Relaxation = Callable[[Normaliser, Node], Formula | None]

ALGEBRA, BERNSTEIN, TABLES = "exact algebra", "Bernstein coefficients", "truth tables"
ARB, Z3 = "Arb", "z3"

_FIRST_EFFORT = 20_000
_GROWTH = 5
LEVELS = 6
# Each with its switch, and its share of the effort.
_WEAKENINGS: list[tuple[str, Relaxation, int]] = [
    ("signs", by_weights, 8),
    ("signs", by_unknown_factors, 12),
    ("equations", without_private_choices, 6),
    ("signs", by_independent_parts, 3),
]
_TAYLOR = [partial(with_taylor_bounds, 2 ** (3 + min(level, 3)) - 1) for level in range(LEVELS + 4)]
_COST_OF_CALL = 3500


class Portfolio:
    def __init__(self, normaliser: Normaliser, options: SearchOptions) -> None:
        self.normaliser, self.algebra, self.options = normaliser, normaliser.algebra, options
        self.budget = self.algebra.budget
        self.engines: dict[str, None] = {}
        self.queries: list[str] = []
        self._impossible: set[Node] = set()
        self._reduced: dict[Node, tuple[Formula, Model]] = {}
        # What one level of effort leaves for the next.
        self._weaker: dict[tuple[Relaxation, Node], Formula | None] = {}
        self._narrowings: dict[Node, DomainReduction] = {}
        self._vertices: dict[Node, dict[Node, Number]] = {}
        self._faces: dict[Node, list[dict[Node, Number]] | None] = {}

    def uses(self, simplification: str) -> bool:
        return simplification not in self.options.without

    def decide(self, formula: Formula) -> Result:
        """Goes on until the budget is spent."""
        results = (self.attempt(formula, level) for level in range(LEVELS))
        return next((result for result in results if result is not None), None)

    def attempt(self, formula: Formula, level: int, *, expecting_model: bool = False) -> Result:
        """Each level takes several times the work of the one before."""
        if isinstance(formula, bool):
            self.engines[ALGEBRA] = None
            return {} if formula else False
        if expecting_model and not level and (model := self._points(formula, range(8))) is not None:
            return model
        result = self._attempt(formula, level, whole=True)
        if not isinstance(result, dict):
            return result
        with self.budget.extended(2_000_000):
            return None if satisfies(self.algebra, result, formula) is False else result

    def _attempt(self, formula: Formula, level: int, whole: bool = False) -> Result:
        """`whole` says that the formula is not one case of a split."""
        if isinstance(formula, bool) or formula in self._impossible:
            return {} if formula is True else False
        result = None
        if whole and self.uses("linear") and formula.traits & NONLINEAR:
            with self.budget.attempt(8 * _FIRST_EFFORT * _GROWTH**level):
                result = self._through(lumped, formula, level)
        if result is None:
            reduced, forced = self._reduce(formula)
            if isinstance(reduced, bool) or reduced in self._impossible:
                self.engines[ALGEBRA] = None
                result = {} if reduced is True else False
            else:
                result = self._first(self._methods(reduced, formula, level, whole))
                self._impossible.update([reduced] if result is False else [])
            result = result | forced if isinstance(result, dict) else result
        self._impossible.update([formula] if result is False else [])
        return result

    def _reduce(self, formula: Node) -> tuple[Formula, Model]:
        if formula not in self._reduced:
            reduced: Formula = formula
            forced: Model = {}
            for step in (self._normalised, self._signed):
                if self.uses("equations"):
                    reduced, more = propagated(self.algebra, reduced)
                    forced |= more
                reduced = step(reduced)
            if self.uses("equations"):
                reduced, more = propagated(self.algebra, reduced)
                forced |= more
            self._reduced[formula] = reduced, forced
        return self._reduced[formula]

    def _normalised(self, formula: Formula) -> Formula:
        return simplified(self.normaliser, formula) if self.uses("equations") else formula

    def _signed(self, formula: Formula) -> Formula:
        if isinstance(formula, bool) or not self.uses("signs"):
            return formula
        result: Formula = formula
        with self.budget.attempt(self.budget.left // 2 if formula.traits & NONLINEAR else 1500):
            result = Signs(self.algebra, formula).simplified()
        if result is not formula:
            self.engines[BERNSTEIN] = None
        return result

    def _first(self, attempts: Iterable[tuple[int, Callable[[], Result]]]) -> Result:
        for work, attempt in attempts:
            result = None
            with self.budget.attempt(work):
                result = attempt()
            if result is not None:
                return result
            self.budget.spend(1)
        return None

    def _methods(
        self, formula: Node, written: Node, level: int, whole: bool
    ) -> Iterator[tuple[int, Callable[[], Result]]]:
        """Each with the work that it may take. `written` is the formula before it was multiplied out."""
        effort, traits = _FIRST_EFFORT * _GROWTH**level, formula.traits
        hard, everything = bool(traits & NONLINEAR), self.budget.limit
        restricted = (part.op == "in" and part.args[0].op == "choice" for part in parts_of("and", formula))
        if whole and self.uses("equations") and traits & GUARDS and any(restricted):
            yield everything, lambda: self._narrowed(formula, level)
            return
        if whole and (hard or not level):
            rounds = range(8**level, 4 * 8 ** (level + 1)) if level else range(8)
            yield effort // 2, lambda: self._points(formula, rounds)
        if self.uses("tables") and row_count(self.algebra, formula):
            yield 2 * effort, lambda: self._tabled(formula)
        cases = split(self.algebra, formula) if self.uses("cases") and (hard or level) else None
        tactics = _tactics(traits, level) if whole or cases is None or not hard else []
        solvers = [(everything, partial(self._solved, formula, tactic, effort)) for tactic in tactics]
        if not hard:
            yield from solvers
        elif self.uses("signs"):
            yield effort, lambda: self._subdivided(formula, level)
        if self.uses("vertices") and (hard or level and traits & GUARDS):
            yield 3 * effort, lambda: self._at_vertices(formula, level)
        if traits & TRANSCENDENTALS:
            if whole and self.uses("intervals"):
                yield 3 * effort, lambda: self._through(_TAYLOR[level], formula, min(level, 1), whole=True)
                yield 10 * effort, lambda: self._on_faces(formula, level)
            yield 3 * effort, lambda: self._relaxed(formula, level)
            if self.uses("intervals"):
                yield effort, lambda: self._on_boxes(written)
            return
        if whole and self.uses("linear") and hard:
            yield 20 * effort, lambda: self._through(with_named_forms, formula, level, whole=True)
        # A first small dose of z3 settles most small problems for less than linearising costs.
        early = int(not level)
        yield from solvers[:early] if hard else ()
        if self.uses("linear") and tactics and traits & (PRODUCTS | GUARDS) and formula.op != "in":
            yield 5 * effort, lambda: self._through(linearised, formula, level + 1)
        for switch, weaken, share in _WEAKENINGS if whole and traits & REALS and (hard or level) else ():
            if self.uses(switch):
                # Independent parts are cases, and are not weakened again.
                afresh = weaken is not by_independent_parts
                yield share * effort, partial(self._through, weaken, formula, level, afresh)
        yield from solvers[early:] if hard else ()
        if cases is not None:
            yield 6 * effort if whole else everything, lambda: self._each(cases, level)

    def _each(self, cases: Iterable[Formula], level: int) -> Result:
        """One case that sticks does not hide a model in the next."""
        verdict: Result = False
        for case in cases:
            result = self._attempt(case, level)
            if isinstance(result, dict):
                return result
            verdict = None if result is None else verdict
        return verdict

    def _points(self, formula: Node, rounds: range) -> Result:
        if not self.uses("points") or formula.traits & QUANTIFIERS:
            return None
        return try_points(self.algebra, formula, rounds, self.options.seed)

    def _through(self, weaken: Relaxation, formula: Node, level: int, whole: bool = False) -> Result:
        """A model of a weaker formula says nothing, and more effort will not change that."""
        key = weaken, formula
        if key not in self._weaker:
            self._weaker[key] = weaken(self.normaliser, formula)
        if (weaker := self._weaker[key]) is None:
            return None
        result = self._attempt(weaker, level, whole)
        self._weaker[key] = weaker if result is None else None
        return False if result is False else None

    def _tabled(self, formula: Node) -> Result:
        result = by_truth_table(self.algebra, formula)
        self.engines.update({} if result is None else {TABLES: None})
        return result

    def _narrowed(self, formula: Node, level: int) -> Result:
        if formula not in self._narrowings:
            self._narrowings[formula] = DomainReduction(self.algebra, facts_in(parts_of("and", formula)))
        narrowing = self._narrowings[formula]
        result = self._attempt(narrowing.formula(formula), level, whole=True)
        return narrowing.reconstruct_model(result) if isinstance(result, dict) else result

    def _at_vertices(self, formula: Node, level: int) -> Result:
        if not (blocks := settled_at_vertices(self.algebra, formula)):
            return None
        if formula not in self._vertices:
            self._vertices[formula] = vertex_values(self.algebra, blocks)
        values = self._vertices[formula]
        result = self._attempt(Rewriter(self.algebra, values).formula(formula), level, whole=True)
        return reconstruct_model(self.algebra, result, values) if isinstance(result, dict) else result

    def _subdivided(self, formula: Node, level: int) -> Result:
        signs = Signs(self.algebra, formula, thorough=True)
        simpler = signs.simplified()
        if simpler is not formula:
            self.engines[BERNSTEIN] = None
            return False if simpler is False else None
        return next((model for model in signs.models() if satisfies(self.algebra, model, formula)), None)

    def _on_faces(self, formula: Node, level: int) -> Result:
        if formula not in self._faces:
            self._faces[formula] = logarithms.faces(self.algebra, formula)
        if (faces := self._faces[formula]) is None:
            return None
        while faces:
            face, _ = self._reduce_any(Rewriter(self.algebra, faces[-1]).formula(formula))
            tries = (
                logarithms.weakened(self.normaliser, face, tight) for tight in (False, True)[: level + 1]
            )
            if not any(self._attempt(weaker, level) is False for weaker in tries):
                return None
            faces.pop()
        return False

    def _reduce_any(self, formula: Formula) -> tuple[Formula, Model]:
        return (formula, {}) if isinstance(formula, bool) else self._reduce(formula)

    def _relaxed(self, formula: Node, level: int) -> Result:
        relaxation = TangentBounds(self.algebra, formula, level)
        for _ in range(2 + 4 * level):
            result = self._attempt(relaxation.relaxed(), level, whole=True)
            if not isinstance(result, dict):
                self.engines.update({ARB: None} if result is False else {})
                return result
            if satisfies(self.algebra, result, formula):
                return result
            if not relaxation.refine(result):
                break
        return None

    def _on_boxes(self, formula: Node) -> Result:
        result = subdivide(self.algebra, formula)
        self.engines.update({} if result is None else {ARB: None})
        return result

    def _solved(self, formula: Node, tactic: Tactic, effort: int) -> Result:
        script = Script(self.algebra, formula)
        self.budget.spend(_COST_OF_CALL + len(script.text) // 10)
        work = min(effort + len(script.text) // 2, self.budget.left)
        answer = solve(
            script.text,
            rlimit=int(work * tactic.rate),
            seed=self.options.seed,
            model=True,
            tactic=tactic.name,
            cpu_seconds=0.1 + 3e-6 * work,
        )
        self.budget.left -= work if answer.status == "unknown" else min(work, int(answer.work / tactic.rate))
        if answer.status == "unknown":
            if self.budget.left <= 0:
                raise self.budget.exhausted()
            return None
        self.engines[Z3] = None
        if answer.status == "sat":
            return script.model(answer.model)
        if self.options.keep_queries:
            self.queries.append(script.text)
        return False


@dataclass(frozen=True)
class Tactic:
    name: str | None
    rate: float  # units of `rlimit` to a unit of work


_COUNTING = Tactic("(then simplify lia2card simplify card2bv simplify bit-blast smt)", 4)
_NLSAT = Tactic("qfnra-nlsat", 1)
_LINEARISING = Tactic("smt", 0.5)


def _tactics(traits: int, level: int) -> list[Tactic]:
    if traits & QUANTIFIERS:
        return [Tactic(None, 1), Tactic("(then qe smt)" if traits & NONLINEAR else "(then qe2 smt)", 1)]
    if not traits & NONLINEAR:
        return [_COUNTING if traits & GUARDS and level and not traits & INTEGERS else Tactic("smt", 4)]
    return [_LINEARISING, _NLSAT] if traits & INTEGERS else [_NLSAT, _LINEARISING]
