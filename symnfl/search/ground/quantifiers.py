"""Quantifiers over types that are infinite, or too large to run through.

`exact` is the quantifier's truth value. `asserted` may do better, because it knows that the formula is only
asked to be satisfiable: an existential becomes an unknown, and a universal that no ground formula can say is
weakened to some of its instances.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING

from flint import fmpq

from symnfl.budget import TooLarge, Unsupported
from symnfl.logic.build import conjuncts, constraint
from symnfl.logic.notation import refinements
from symnfl.logic.terms import Term, domain_of, lam, unfold, variable
from symnfl.logic.types import BOOL, INT, NAT, Function, Type, is_finite
from symnfl.search.formulas.elimination import extreme, for_all, mean_over, settled_at_vertices, vertex_values
from symnfl.search.formulas.nodes import NEGATIVE, ONE, POSITIVE, Connective, Formula, body, parts_of
from symnfl.search.formulas.rewrite import Rewriter
from symnfl.search.ground.big_operators import domain_code
from symnfl.search.ground.instances import instances
from symnfl.search.ground.operations import Code, Scope
from symnfl.search.ground.shapes import Value
from symnfl.search.ground.unknowns import NeedsCases, SymbolicVariable, integers_up_to
from symnfl.search.ground.values import Closure, NeedsBound
from symnfl.search.limits import MAX_ELEMENTS

if TYPE_CHECKING:
    from symnfl.search.ground.grounder import Grounder

# Starts the name of an existential that cannot stand as a parameter: a hypothesis's, or one that follows a
# choice from an infinite type, as n does in `any(all(f(n) <= c for n in Nat) for c in Real)`.
ASSUMED = "some "
_ALWAYS_LISTED = 16  # functions
_SUMMED = 128
_LISTED = 4096
_MOST_REFINEMENTS = 256


@lru_cache(maxsize=1 << 14)
def _quantified_types(term: Term) -> frozenset[Type]:
    if term.op == "def":
        return frozenset() if term.data[0].recursive else _quantified_types(unfold(term))
    own: list[Type] = []
    if term.op in ("all", "any") and term.args[0].op == "universe":
        own.append(domain_of(term.args[0]))
    elif term.op == "eq" and isinstance(compared := term.args[0].type, Function):
        own.append(compared.domain)
    return frozenset(own).union(*map(_quantified_types, term.args))


@lru_cache(maxsize=1 << 10)
def _declaration(quantifier: Term) -> tuple[Type, tuple[Term, ...]]:
    """The variable's type with its `Nat`, `Prob` and `Dist`, read off the filter; and the filter's rest."""
    bare, filters = domain_of(quantifier.args[0]), tuple(conjuncts(quantifier.args[1].args[0]))
    x = variable("x", bare)
    for declared in islice(refinements(bare), _MOST_REFINEMENTS):
        said = set(conjuncts(lam(x, constraint(x, declared)).args[0]))
        if said <= set(filters):
            return declared, tuple(part for part in filters if part not in said)
    return bare, filters


class Quantifiers:
    def __init__(self, g: Grounder) -> None:
        self.g = g
        self.levels: Mapping[str, int] = {}  # of the existentials whose integers and lengths must be bounded
        self.reserved: frozenset[str] = frozenset()
        self.integers_open = False  # whether bounding a parameter's integers might help
        self.integrating = False  # an integral cannot be cut inside a quantifier, so finite ones are listed
        self.witnesses: dict[Value, tuple[Value, Type]] = {}
        self.pools: dict[Type, list[Value]] = {}
        self.weakened = False
        self.instantiating = False
        self._assuming = False
        self._asserted: dict[Value, Formula] = {}
        self._listed: set[Term] = set()

    def all_asserted(self, assertions: Sequence[tuple[Term, bool]]) -> list[Formula]:
        """It stops at a hypothesis, a term that is asserted true, if that cannot hold."""
        self.witnesses.clear()
        self.pools.clear()
        self.weakened = False
        # The first pass shows where the unknown functions are read, and so which instances are of use.
        for instantiating in (False, True):
            self.instantiating = instantiating
            self._asserted.clear()
            formulas = []
            for term, truth in assertions:
                self._assuming = truth
                formulas.append(self.asserted(term, None, truth))
                if truth and formulas[-1] is False:
                    return formulas
            if not self.weakened:
                break
        return formulas

    def is_open(self, term: Term) -> bool:
        return (
            term.op in ("all", "any")
            and term.args[0].op == "universe"
            and self._is_large(domain_of(term.args[0]))
        )

    def is_listed(self, term: Term) -> bool:
        """Whether all its quantifiers are over few enough values to be run through."""
        return not any(map(self._is_large, _quantified_types(term)))

    def _is_large(self, type_: Type) -> bool:
        few = _ALWAYS_LISTED if self.g.simplify and isinstance(type_, Function) else _LISTED
        return not self.g.shapes.has_at_most(type_, few)

    @contextmanager
    def _binding(self, declared: Type, splittable: bool = False) -> Iterator[tuple[SymbolicVariable, Value]]:
        owner = SymbolicVariable("", splittable=splittable, depth=self.g.unknowns.deepest() + 1)
        try:
            yield owner, self.g.unknowns.make(declared, owner)
        except NeedsBound as needed:
            if needed.support & owner.support and not self.integers_open:
                raise Unsupported(
                    "a quantified integer or sequence with no bound is used as a size, an exponent or a range"
                ) from None
            raise
        finally:
            self.g.unknowns.forget(owner)

    def everywhere(self, domain: Type, condition: Callable[[Value], Formula]) -> Formula:
        with self._binding(domain) as (owner, x):
            matrix = condition(x)
        return self.g.algebra.quantify("forall", owner.variables, matrix)

    def exact(self, term: Term, scope: Scope, listed: Code) -> Value:
        g, algebra = self.g, self.g.algebra
        declared, filters = _declaration(term)
        listable = g.shapes.has_at_most(declared, MAX_ELEMENTS if self.integrating else _LISTED)
        if listable and term in self._listed:
            return listed(scope)
        # `any` is the negation of an `all`.
        flip: Callable[[Formula], Formula] = algebra.negate if term.op == "any" else lambda formula: formula

        def holds_at(x: Value, conditions: tuple[Term, ...]) -> Formula:
            kept = algebra.all(g.run(part, (x, scope)) for part in conditions)
            return kept is False or algebra.implies(kept, flip(g.run(term.args[2].args[0], (x, scope))))

        if (integers := self._bounded_integers(term, scope)) is not None:
            return flip(algebra.all(holds_at(k, (term.args[1].args[0],)) for k in integers))
        result = None
        try:
            with self._binding(declared, listable) as (owner, x):
                matrix = holds_at(x, filters)
            result = self._eliminated(owner, matrix, 0 if listable else _LISTED)
        except NeedsCases as needed:
            if needed.owner is not owner:
                raise
        if result is None and listable:
            self._listed.add(term)
            return listed(scope)
        return flip(algebra.quantify("forall", owner.variables, matrix) if result is None else result)

    def _eliminated(self, owner: SymbolicVariable, matrix: Formula, most_cases: int) -> Formula | None:
        algebra, bound = self.g.algebra, owner.support
        if isinstance(counter := algebra.negate(matrix), bool):
            return matrix
        if not self.g.simplify:
            return None
        if blocks := settled_at_vertices(algebra, counter, bound):
            values = vertex_values(algebra, blocks)
            matrix = Rewriter(algebra, values).formula(matrix)
            for value in values.values():
                bound |= algebra.support(value)
        if isinstance(matrix, bool):
            return matrix
        if any(v.op != "choice" for v in algebra.variables_in(matrix.support & bound)):
            return None
        return for_all(self.g.normaliser, bound, matrix, most_cases)

    def without_listing(self, term: Term, scope: Scope, listed: Code) -> Value:
        """A `sum`, `min` or `max` over all the functions of a large type, read off one unknown function."""
        g, domain = self.g, domain_of(term.args[0])
        if term in self._listed or g.shapes.has_at_most(
            domain, _SUMMED if term.op == "sum" else _ALWAYS_LISTED
        ):
            return listed(scope)
        count, result = (
            g.shapes.count(domain) if g.shapes.has_at_most(domain, MAX_ELEMENTS) else MAX_ELEMENTS,
            None,
        )
        try:
            with g.budget.attempt(5000 + 10 * count), self._binding(domain, splittable=True) as (owner, x):
                owner.tolerated = min(count // 8, _LISTED)
                kept, value = (g.run(function.args[0], (x, scope)) for function in term.args[1:])
                if term.op == "sum":
                    mean = mean_over(g.normaliser, g.algebra.total([(kept, value)]), owner.support)
                    result = (
                        None
                        if mean is None
                        else g.algebra.sum([g.algebra.scale(mean, g.shapes.count(domain))])
                    )
                elif kept is True:
                    result = extreme(g.normaliser, value, owner.support, term.op == "max")
        except NeedsCases as needed:
            if needed.owner is not owner:
                raise
        except (Unsupported, TooLarge):
            pass
        if result is None:
            self._listed.add(term)
        return listed(scope) if result is None else result

    def _bounded_integers(self, term: Term, scope: Scope) -> range | None:
        """A range that holds every integer that matters, where the filter bounds it by constants."""
        if domain_of(term.args[0]) != INT:
            return None
        g, matrix = self.g, term.args[2].args[0]
        conditions = list(conjuncts(term.args[1].args[0]))
        if matrix.op == ("implies" if term.op == "all" else "and"):
            conditions += conjuncts(matrix.args[0] if term.op == "all" else matrix)
        lows, highs = [], []
        for condition in conditions:
            try:
                with self._binding(INT) as (owner, k):
                    known = g.run(condition, (k, scope))
            except (NeedsBound, Unsupported):
                continue
            (key,) = k.terms
            for literal in parts_of("and", known):
                subject = literal.args[0]
                if literal.op != "in" or subject.op not in ("sum", "int"):
                    continue
                terms = body(subject).terms
                if key in terms and set(terms) <= {ONE, key}:
                    crossing = fmpq(-terms.get(ONE, 0), terms[key])
                    before, after = (NEGATIVE, POSITIVE) if terms[key] > 0 else (POSITIVE, NEGATIVE)
                    lows += [] if literal.mask & before else [int(crossing.ceil())]
                    highs += [] if literal.mask & after else [int(crossing.floor())]
        if lows and highs and min(highs) - max(lows) < _LISTED:
            return range(max(lows), min(highs) + 1)
        return None

    def asserted(self, term: Term, scope: Scope, truth: bool) -> Formula:
        """Can hold if the term can have this truth value; and only then, unless `weakened` is set."""
        g = self.g
        if self.is_listed(term):
            return self._exactly(term, scope, truth)
        key = g.key(term, scope), truth
        if key not in self._asserted:
            g.budget.spend(10)
            self._asserted[key] = self._assert(term, scope, truth)
        return self._asserted[key]

    def _exactly(self, term: Term, scope: Scope, truth: bool) -> Formula:
        value: Formula = self.g.run(term, scope)
        return value if truth else self.g.algebra.negate(value)

    def _assert(self, term: Term, scope: Scope, truth: bool) -> Formula:
        g, algebra, op, args = self.g, self.g.algebra, term.op, term.args

        def part(position: int, value: bool) -> Formula:
            return self.asserted(args[position], scope, value)

        if op == "not":
            return part(0, not truth)
        if op in ("and", "or", "implies"):
            truths = (truth != (op == "implies"), truth)
            return algebra.join("and" if truth == (op == "and") else "or", map(part, (0, 1), truths))
        if op == "if":
            return algebra.any(algebra.all(map(part, (0, 2 - c), (c, truth))) for c in (True, False))
        if op == "eq" and args[0].type == BOOL:
            return algebra.any(algebra.all(map(part, (0, 1), (c, c == truth))) for c in (True, False))
        if op == "eq" and not truth and isinstance(compared := args[0].type, Function):
            x = self._witness(term, scope, compared.domain, SymbolicVariable("x"))
            left, right = (g.values.apply(g.run(arg, scope), x, compared) for arg in args)
            return algebra.negate(g.values.equal(left, right, compared.result))
        if op == "def":
            return self.asserted(unfold(term), None, truth)
        if op == "apply" and type(function := g.run(args[0], scope)) is Closure:
            return self.asserted(function.term.args[0], (g.run(args[1], scope), function.scope), truth)
        if op in ("all", "any"):
            return self._assert_quantifier(term, scope, truth)
        return self._exactly(term, scope, truth)

    def _assert_quantifier(self, term: Term, scope: Scope, truth: bool) -> Formula:
        g, algebra = self.g, self.g.algebra
        existential = truth == (term.op == "any")
        keep, matrix = (function.args[0] for function in term.args[1:])
        outer: Connective = "or" if existential else "and"
        inner: Connective = "and" if existential else "or"

        def at(guard: Formula, x: Value, filters: tuple[Term, ...]) -> Iterator[Formula]:
            yield guard if existential else algebra.negate(guard)
            yield from (self.asserted(part, (x, scope), existential) for part in filters)
            yield self.asserted(matrix, (x, scope), truth)

        def over(runs: list[tuple[Formula, Value]], filters: tuple[Term, ...] = (keep,)) -> Formula:
            return algebra.join(outer, (algebra.join(inner, at(c, x, filters)) for c, xs in runs for x in xs))

        if not self.is_open(term):
            return over(domain_code(g, term.args[0])(scope))
        if (integers := self._bounded_integers(term, scope)) is not None:
            return over([(True, integers)])
        declared, filters = _declaration(term)
        if not existential:
            try:
                return self._exactly(term, scope, truth)
            except Unsupported:
                self.weakened = True
            assuming, domain = self._assuming, domain_of(term.args[0])
            self._assuming |= not is_finite(domain)
            formula = over([(True, instances(g, domain) if self.instantiating else [])])
            self._assuming = assuming
            return formula
        name = term.args[2].binder_name if isinstance(term.args[2].binder_name, str) else "x"
        while name in self.reserved:
            name += "_"
        name = ASSUMED + name if self._assuming else name
        level = self.levels.get(name)
        if level is not None and declared in (INT, NAT):
            return over([(True, integers_up_to(level, declared))])
        if term not in self._listed:
            owner = SymbolicVariable(name, self.levels, splittable=g.shapes.has_at_most(declared, _LISTED))
            try:
                return over([(True, [self._witness(term, scope, declared, owner)])], filters)
            except NeedsCases as needed:
                if needed.owner is not owner:
                    raise
                owner.splittable = False
                self._listed.add(term)
        return over(domain_code(g, term.args[0])(scope))

    def _witness(self, term: Term, scope: Scope, declared: Type, owner: SymbolicVariable) -> Value:
        key = self.g.key(term, scope)
        if key not in self.witnesses:
            self.witnesses[key] = self.g.unknowns.make(declared, owner), declared
        return self.witnesses[key][0]
