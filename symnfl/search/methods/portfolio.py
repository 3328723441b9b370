"""Decides whether a ground formula can hold: algebra first, then z3 and splits with growing effort."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from symnfl.search.formulas.elimination import settled_at_vertices, vertex_values
from symnfl.search.formulas.models import Model, reconstruct_model, satisfies
from symnfl.search.formulas.nodes import Formula, Node, Number, parts_of
from symnfl.search.formulas.normal import Normaliser
from symnfl.search.formulas.rewrite import Rewriter, facts_in
from symnfl.search.formulas.smtlib import Script
from symnfl.search.formulas.traits import GUARDS, NONLINEAR, PRODUCTS, QUANTIFIERS, REALS, TRANSCENDENTALS
from symnfl.search.methods import logarithms
from symnfl.search.methods.domain_reduction import DomainReduction
from symnfl.search.methods.intervals import subdivide
from symnfl.search.methods.linearisation import linearised
from symnfl.search.methods.lumping import lumped
from symnfl.search.methods.naming import with_named_forms
from symnfl.search.methods.points import try_points
from symnfl.search.methods.preprocess import propagated, simplified
from symnfl.search.methods.signs import Signs
from symnfl.search.methods.smt import Tactic, ask_z3, tactics_for
from symnfl.search.methods.splitting import split
from symnfl.search.methods.summands import by_independent_parts, by_unknown_factors, by_weights
from symnfl.search.methods.tangents import TangentBounds
from symnfl.search.outcome import SearchOptions

# A model, `False` if there is none, or `None` if that is not known.
Result = Model | Literal[False] | None
# Gives a formula that can hold if the given one can, or `None` where it does not apply.
Relaxation = Callable[[Normaliser, Node], Formula | None]

ALGEBRA, BERNSTEIN, ARB, Z3 = "exact algebra", "Bernstein coefficients", "Arb", "z3"

LEVELS = 6
_FIRST_EFFORT = 20_000
_GROWTH = 5  # of the effort, from one level to the next
_SHARE_OF_LUMPING = 8


@dataclass
class Query:
    """A formula to decide, at one level of effort."""

    portfolio: Portfolio
    formula: Node
    written: Node  # the same, before it was multiplied out
    level: int
    whole: bool  # it is not one case of a split

    def has(self, traits: int) -> bool:
        return bool(self.formula.traits & traits)

    @property
    def is_hard(self) -> bool:
        """Whether it is nonlinear, or has resisted a first attempt."""
        return self.has(NONLINEAR) or self.level > 0

    @property
    def is_algebraic(self) -> bool:
        return self.has(NONLINEAR) and not self.has(TRANSCENDENTALS)

    @property
    def may_be_summed_by_parts(self) -> bool:
        return self.whole and self.is_hard and self.has(REALS) and not self.has(TRANSCENDENTALS)

    @cached_property
    def cases(self) -> Iterator[Formula] | None:
        wanted = self.is_hard and not self.has(TRANSCENDENTALS) and self.portfolio.uses("cases")
        return split(self.portfolio.algebra, self.formula) if wanted else None

    @cached_property
    def tactics(self) -> list[Tactic]:
        """There are none for `exp` and `log`, or for a nonlinear case that can be split further."""
        if self.has(TRANSCENDENTALS) or self.has(NONLINEAR) and not self.whole and self.cases is not None:
            return []
        return tactics_for(self.formula.traits, self.level)


class Portfolio:
    def __init__(self, normaliser: Normaliser, options: SearchOptions) -> None:
        self.normaliser, self.algebra, self.options = normaliser, normaliser.algebra, options
        self.budget = self.algebra.budget
        self.engines: dict[str, None] = {}
        self.queries: list[str] = []
        self._impossible: set[Node] = set()
        self._reduced: dict[Formula, tuple[Formula, Model]] = {}
        # What one level of effort leaves for the next.
        self._weaker: dict[tuple[Relaxation, Node], Formula | None] = {}
        self._reductions: dict[Node, DomainReduction] = {}
        self._vertices: dict[Node, dict[Node, Number]] = {}
        self._faces: dict[Node, list[dict[Node, Number]] | None] = {}

    def uses(self, simplification: str) -> bool:
        return simplification not in self.options.without

    def attempt(self, formula: Formula, level: int, *, expecting_model: bool = False) -> Result:
        """Each level takes several times the work of the one before."""
        if isinstance(formula, bool):
            self.engines[ALGEBRA] = None
            return {} if formula else False
        if expecting_model and not level and (model := self.try_points(formula, range(8))) is not None:
            return model
        result = self._attempt(formula, level, whole=True)
        if not isinstance(result, dict):
            return result
        with self.budget.extended(2_000_000):
            return None if satisfies(self.algebra, result, formula) is False else result

    def _attempt(self, formula: Formula, level: int, whole: bool = False) -> Result:
        if isinstance(formula, bool) or formula in self._impossible:
            return {} if formula is True else False
        result = None
        if whole and self.uses("linear") and formula.traits & NONLINEAR:
            with self.budget.attempt(_SHARE_OF_LUMPING * _effort(level)):
                result = self.through(lumped, formula, level)
        if result is None:
            reduced, forced = self._reduce(formula)
            if isinstance(reduced, bool) or reduced in self._impossible:
                self.engines[ALGEBRA] = None
                result = {} if reduced is True else False
            else:
                result = self._first_answer(Query(self, reduced, formula, level, whole))
                self._impossible.update([reduced] if result is False else [])
            result = result | forced if isinstance(result, dict) else result
        self._impossible.update([formula] if result is False else [])
        return result

    def _reduce(self, formula: Formula) -> tuple[Formula, Model]:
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

    def _first_answer(self, query: Query) -> Result:
        conjuncts = parts_of("and", query.formula)
        restricts = any(part.op == "in" and part.args[0].op == "choice" for part in conjuncts)
        if restricts and query.whole and query.has(GUARDS) and self.uses("equations"):
            methods = [Method("equations", None, lambda _: True, Portfolio.on_reduced_domains)]
        else:
            methods = METHODS
        for switch, share, applies, run in methods:
            if self.uses(switch) and applies(query):
                result = None
                with self.budget.attempt(int(share * _effort(query.level)) if share else self.budget.left):
                    result = run(self, query)
                if result is not None:
                    return result
                self.budget.spend(1)
        return None

    def by_cases(self, query: Query) -> Result:
        """One case that is undecided does not hide a model in the next."""
        assert query.cases is not None
        verdict: Result = False
        for case in query.cases:
            result = self._attempt(case, query.level)
            if isinstance(result, dict):
                return result
            verdict = None if result is None else verdict
        return verdict

    def try_points(self, formula: Node, rounds: range) -> Result:
        if not self.uses("points") or formula.traits & QUANTIFIERS:
            return None
        return try_points(self.algebra, formula, rounds, self.options.seed)

    def at_points(self, query: Query) -> Result:
        level = query.level
        return self.try_points(query.formula, range(8**level, 4 * 8 ** (level + 1)) if level else range(8))

    def through(self, relax: Relaxation, formula: Node, level: int, whole: bool = False) -> Result:
        """A model of a weaker formula says nothing, and more effort will not change that."""
        key = relax, formula
        if key not in self._weaker:
            self._weaker[key] = relax(self.normaliser, formula)
        if (weaker := self._weaker[key]) is None:
            return None
        result = self._attempt(weaker, level, whole)
        self._weaker[key] = weaker if result is None else None
        return False if result is False else None

    def on_reduced_domains(self, query: Query) -> Result:
        formula = query.formula
        if formula not in self._reductions:
            self._reductions[formula] = DomainReduction(self.algebra, facts_in(parts_of("and", formula)))
        reduction = self._reductions[formula]
        result = self._attempt(reduction.formula(formula), query.level, whole=True)
        return reduction.reconstruct_model(result) if isinstance(result, dict) else result

    def at_vertices(self, query: Query) -> Result:
        formula = query.formula
        if not (blocks := settled_at_vertices(self.algebra, formula)):
            return None
        if formula not in self._vertices:
            self._vertices[formula] = vertex_values(self.algebra, blocks)
        values = self._vertices[formula]
        result = self._attempt(Rewriter(self.algebra, values).formula(formula), query.level, whole=True)
        return reconstruct_model(self.algebra, result, values) if isinstance(result, dict) else result

    def on_faces(self, query: Query) -> Result:
        formula, level = query.formula, query.level
        if formula not in self._faces:
            self._faces[formula] = logarithms.faces(self.algebra, formula)
        if (faces := self._faces[formula]) is None:
            return None
        while faces:
            face, _ = self._reduce(Rewriter(self.algebra, faces[-1]).formula(formula))
            tries = (
                logarithms.weakened(self.normaliser, face, tight) for tight in (False, True)[: level + 1]
            )
            if not any(self._attempt(weaker, level) is False for weaker in tries):
                return None
            faces.pop()
        return False

    def by_tangents(self, query: Query) -> Result:
        bounds = TangentBounds(self.algebra, query.formula, query.level)
        for _ in range(2 + 4 * query.level):
            result = self._attempt(bounds.relaxed(), query.level, whole=True)
            if not isinstance(result, dict):
                self.engines.update({ARB: None} if result is False else {})
                return result
            if satisfies(self.algebra, result, query.formula):
                return result
            if not bounds.refine(result):
                break
        return None

    def on_boxes(self, query: Query) -> Result:
        result = subdivide(self.algebra, query.written)
        self.engines.update({} if result is None else {ARB: None})
        return result

    def by_z3(self, query: Query, tactics: Iterable[Tactic]) -> Result:
        for tactic in tactics:
            script = Script(self.algebra, query.formula)
            answer = ask_z3(script, tactic, _effort(query.level), self.options.seed)
            if answer.status != "unknown":
                self.engines[Z3] = None
                self.queries += (
                    [script.text] if answer.status == "unsat" and self.options.keep_queries else []
                )
                return script.model(answer.model) if answer.status == "sat" else False
        return None


def _effort(level: int) -> int:
    return int(_FIRST_EFFORT * _GROWTH**level)


class Method(NamedTuple):
    switch: str  # its name in `SearchOptions.without`, if it has one
    share: float | None  # of the level's effort; `None` for all the work that is left
    applies: Callable[[Query], bool]
    run: Callable[[Portfolio, Query], Result]


def _relaxed(relax: Relaxation, *, whole: bool, more_levels: int = 0) -> Callable[[Portfolio, Query], Result]:
    return lambda portfolio, query: portfolio.through(relax, query.formula, query.level + more_levels, whole)


def _z3(tactics: Callable[[Query], list[Tactic]]) -> Callable[[Portfolio, Query], Result]:
    return lambda portfolio, query: portfolio.by_z3(query, tactics(query))


def _is_worth_linearising(query: Query) -> bool:
    return bool(query.tactics) and query.has(PRODUCTS | GUARDS) and query.formula.op != "in"


# In the order in which they are tried.
METHODS = [
    Method("points", 1 / 2, lambda q: q.whole and (q.has(NONLINEAR) or not q.level), Portfolio.at_points),
    Method("", None, lambda q: not q.has(NONLINEAR), _z3(lambda q: q.tactics)),
    Method("vertices", 3, lambda q: q.has(NONLINEAR) or q.is_hard and q.has(GUARDS), Portfolio.at_vertices),
    Method("intervals", 10, lambda q: q.whole and q.has(TRANSCENDENTALS), Portfolio.on_faces),
    Method("", 3, lambda q: q.has(TRANSCENDENTALS), Portfolio.by_tangents),
    Method("intervals", 1, lambda q: q.has(TRANSCENDENTALS), Portfolio.on_boxes),
    Method("linear", 20, lambda q: q.whole and q.is_algebraic, _relaxed(with_named_forms, whole=True)),
    # A first short run of z3 settles most small problems for less than linearising costs.
    Method("", None, lambda q: q.is_algebraic and not q.level, _z3(lambda q: q.tactics[:1])),
    Method("linear", 5, _is_worth_linearising, _relaxed(linearised, whole=False, more_levels=1)),
    Method("signs", 8, lambda q: q.may_be_summed_by_parts, _relaxed(by_weights, whole=True)),
    Method("signs", 12, lambda q: q.may_be_summed_by_parts, _relaxed(by_unknown_factors, whole=True)),
    Method("signs", 3, lambda q: q.may_be_summed_by_parts, _relaxed(by_independent_parts, whole=False)),
    Method("", None, lambda q: q.is_algebraic, _z3(lambda q: q.tactics if q.level else q.tactics[1:])),
    Method("cases", 6, lambda q: q.whole and q.cases is not None, Portfolio.by_cases),
    Method("cases", None, lambda q: not q.whole and q.cases is not None, Portfolio.by_cases),
]
