"""Quantifiers over types that are infinite, or too large to run through.

`exact` is the quantifier's truth value. `asserted` may do better, because it knows that the formula is only
asked to be satisfiable: it Skolemises an existential, and weakens a universal that no ground formula can say
to some of its instances.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import islice
from typing import cast

from flint import fmpq

from symnfl.budget import TooLarge, Unsupported
from symnfl.logic.build import conjuncts, constraint
from symnfl.logic.notation import refinements
from symnfl.logic.terms import Term, domain_of, lam, unfold, variable
from symnfl.logic.types import BOOL, INT, NAT, Function, Type, is_finite
from symnfl.search.formulas.elimination import extreme, for_all, mean_over, settled_at_vertices, vertex_values
from symnfl.search.formulas.nodes import Connective, Formula, Number, Poly, parts_of
from symnfl.search.formulas.polynomials import ONE, body
from symnfl.search.formulas.rewrite import Rewriter
from symnfl.search.formulas.sign_sets import NEGATIVE, POSITIVE
from symnfl.search.ground.big_operators import Runs, domain_code
from symnfl.search.ground.context import Context
from symnfl.search.ground.instances import Instances
from symnfl.search.ground.scopes import memo_key
from symnfl.search.ground.unknowns import NeedsCases, SymbolicVariable, integers_up_to
from symnfl.search.ground.values import TOP, Closure, Code, FunctionValue, NeedsBound, Scope, Value
from symnfl.search.limits import MAX_ELEMENTS

# Starts the name of an existential that cannot stand as a parameter: a hypothesis's, or one that follows a
# choice from an infinite type, as n does in `any(all(f(n) <= c for n in Nat) for c in Real)`.
ASSUMED = "some "
_FEW_FUNCTIONS = 16
_FEW_SUMMANDS = 128
_MOST_ENUMERATED = 4096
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
    def __init__(self, g: Context) -> None:
        self.g = g
        self.levels: Mapping[str, int] = {}  # of the existentials whose integers and lengths must be bounded
        self.reserved: frozenset[str] = frozenset()
        self.integers_open = False  # whether bounding a parameter's integers might help
        self._instances = Instances(g)
        self.weakened = False
        self.instantiating = False
        self._assuming = False
        self._asserted: dict[Hashable, Formula] = {}
        self._to_enumerate: set[Term] = set()

    def all_asserted(self, assertions: Sequence[tuple[Term, bool]]) -> list[Formula]:
        """It stops at a hypothesis, a term that is asserted true, if that cannot hold."""
        self._instances = Instances(self.g)
        self.weakened = False
        # The first pass shows where the unknown functions are read, and so which instances are of use.
        for instantiating in (False, True):
            self.instantiating = instantiating
            self._asserted.clear()
            formulas = []
            for term, truth in assertions:
                self._assuming = truth
                formulas.append(self.asserted(term, TOP, truth))
                if truth and formulas[-1] is False:
                    return formulas
            if not self.weakened:
                break
        return formulas

    def is_symbolic(self, term: Term) -> bool:
        return (
            term.op in ("all", "any")
            and term.args[0].op == "universe"
            and self._is_large(domain_of(term.args[0]))
        )

    def is_enumerable(self, term: Term) -> bool:
        """Whether all its quantifiers are over few enough values to be run through."""
        return not any(map(self._is_large, _quantified_types(term)))

    def _is_large(self, type_: Type) -> bool:
        few = _FEW_FUNCTIONS if self.g.simplify and isinstance(type_, Function) else _MOST_ENUMERATED
        return not self.g.shapes.has_at_most(type_, few)

    @contextmanager
    def _binding(self, declared: Type, splittable: bool = False) -> Iterator[tuple[SymbolicVariable, Value]]:
        symbolic = SymbolicVariable("", splittable=splittable, depth=self.g.unknowns.deepest() + 1)
        try:
            yield symbolic, self.g.unknowns.make(declared, symbolic)
        except NeedsBound as needed:
            if needed.support & symbolic.support and not self.integers_open:
                raise Unsupported(
                    "a quantified integer or sequence with no bound is used as a size, an exponent or a range"
                ) from None
            raise
        finally:
            self.g.unknowns.forget(symbolic)

    def everywhere(self, domain: Type, condition: Callable[[Value], Formula]) -> Formula:
        with self._binding(domain) as (symbolic, x):
            matrix = condition(x)
        return self.g.algebra.quantify("forall", symbolic.variables, matrix)

    def exact(self, term: Term, scope: Scope, enumerated: Code[Value]) -> Value:
        g, algebra = self.g, self.g.algebra
        declared, filters = _declaration(term)
        enumerable = g.shapes.has_at_most(declared, MAX_ELEMENTS if g.integrating else _MOST_ENUMERATED)
        if enumerable and term in self._to_enumerate:
            return enumerated(scope)
        # `any` is the negation of an `all`.
        flip: Callable[[Formula], Formula] = algebra.negate if term.op == "any" else lambda formula: formula

        def holds_at(x: Value, conditions: tuple[Term, ...]) -> Formula:
            kept = algebra.all(g.formula(part, (x, scope)) for part in conditions)
            return kept is False or algebra.implies(kept, flip(g.formula(term.args[2].args[0], (x, scope))))

        if (integers := self._bounded_integers(term, scope)) is not None:
            return flip(algebra.all(holds_at(k, (term.args[1].args[0],)) for k in integers))
        result = None
        try:
            with self._binding(declared, enumerable) as (symbolic, x):
                matrix = holds_at(x, filters)
            result = self._eliminated(symbolic, matrix, 0 if enumerable else _MOST_ENUMERATED)
        except NeedsCases as needed:
            if needed.symbolic is not symbolic:
                raise
        if result is None and enumerable:
            self._to_enumerate.add(term)
            return enumerated(scope)
        return flip(algebra.quantify("forall", symbolic.variables, matrix) if result is None else result)

    def _eliminated(self, symbolic: SymbolicVariable, matrix: Formula, most_cases: int) -> Formula | None:
        algebra, bound = self.g.algebra, symbolic.support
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

    def in_closed_form(self, term: Term, scope: Scope, enumerated: Code[Value]) -> Value:
        """A `sum`, `min` or `max` over all the functions of a large type, read off one unknown function."""
        g, domain = self.g, domain_of(term.args[0])
        few = _FEW_SUMMANDS if term.op == "sum" else _FEW_FUNCTIONS
        if term in self._to_enumerate or g.shapes.has_at_most(domain, few):
            return enumerated(scope)
        count = g.shapes.count(domain) if g.shapes.has_at_most(domain, MAX_ELEMENTS) else MAX_ELEMENTS
        result = None
        try:
            with g.budget.attempt(5000 + 10 * count), self._binding(domain, splittable=True) as (symbolic, x):
                symbolic.tolerated = min(count // 8, _MOST_ENUMERATED)
                kept = g.formula(term.args[1].args[0], (x, scope))
                value = cast(Number, g.run(term.args[2].args[0], (x, scope)))
                if term.op == "sum":
                    mean = mean_over(g.normaliser, g.algebra.total([(kept, value)]), symbolic.support)
                    if mean is not None:
                        result = g.algebra.sum([g.algebra.scale(mean, g.shapes.count(domain))])
                elif kept is True:
                    result = extreme(g.normaliser, value, symbolic.support, term.op == "max")
        except NeedsCases as needed:
            if needed.symbolic is not symbolic:
                raise
        except (Unsupported, TooLarge):
            pass
        if result is None:
            self._to_enumerate.add(term)
        return enumerated(scope) if result is None else result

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
                with self._binding(INT) as (symbolic, k):
                    known = g.formula(condition, (k, scope))
            except (NeedsBound, Unsupported):
                continue
            (key,) = cast(Poly, k).terms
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
        if lows and highs and min(highs) - max(lows) < _MOST_ENUMERATED:
            return range(max(lows), min(highs) + 1)
        return None

    def asserted(self, term: Term, scope: Scope, truth: bool) -> Formula:
        """Can hold if the term can have this truth value; and only then, unless `weakened` is set."""
        g = self.g
        if self.is_enumerable(term):
            return self._exactly(term, scope, truth)
        key = memo_key(term, scope), truth, self._assuming
        if key not in self._asserted:
            g.budget.spend(10)
            self._asserted[key] = self._assert(term, scope, truth)
        return self._asserted[key]

    def _exactly(self, term: Term, scope: Scope, truth: bool) -> Formula:
        value = self.g.formula(term, scope)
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
            x = self._skolem_constant(term, scope, compared.domain, SymbolicVariable("x"))
            functions = (cast("FunctionValue", g.run(arg, scope)) for arg in args)
            left, right = (g.values.apply(f, x, compared) for f in functions)
            return algebra.negate(g.values.equal(left, right, compared.result))
        if op == "def":
            return self.asserted(unfold(term), TOP, truth)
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

        def over(runs: Runs, filters: tuple[Term, ...] = (keep,)) -> Formula:
            return algebra.join(outer, (algebra.join(inner, at(c, x, filters)) for c, xs in runs for x in xs))

        if not self.is_symbolic(term):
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
            formula = over([(True, self._instances.of(domain) if self.instantiating else [])])
            self._assuming = assuming
            return formula
        name = term.args[2].binder_name if isinstance(term.args[2].binder_name, str) else "x"
        while name in self.reserved:
            name += "_"
        name = ASSUMED + name if self._assuming else name
        level = self.levels.get(name)
        if level is not None and declared in (INT, NAT):
            return over([(True, integers_up_to(level, declared))])
        if term not in self._to_enumerate:
            symbolic = SymbolicVariable(
                name, self.levels, splittable=g.shapes.has_at_most(declared, _MOST_ENUMERATED)
            )
            try:
                return over([(True, [self._skolem_constant(term, scope, declared, symbolic)])], filters)
            except NeedsCases as needed:
                if needed.symbolic is not symbolic:
                    raise
                self._to_enumerate.add(term)
            finally:
                symbolic.splittable = False  # met again as an instance, it could no longer be split
        return over(domain_code(g, term.args[0])(scope))

    def _skolem_constant(self, term: Term, scope: Scope, declared: Type, symbolic: SymbolicVariable) -> Value:
        # A claim's constant may be bounded by a size, so a hypothesis must not share it.
        key, known = (memo_key(term, scope), self._assuming), self._instances.skolem_constants
        if key not in known:
            known[key] = self.g.unknowns.make(declared, symbolic), declared
        return known[key][0]
