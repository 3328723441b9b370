"""The lemmas that a search may use, sorted by the shape of what they claim."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import islice, product

from symnfl.logic.build import conjuncts, number
from symnfl.logic.declarations import Citation, Location, Statement
from symnfl.logic.relativisation import as_written
from symnfl.logic.signatures import BIG_OPERATORS
from symnfl.logic.terms import Term, domain_of, subterms, unfold
from symnfl.logic.types import INT, REAL, Function, TypeVariable, substitute_type
from symnfl.proof.kernel import rules
from symnfl.proof.kernel.normal import expand, normal
from symnfl.proof.kernel.polynomial import order
from symnfl.proof.kernel.rules import Theorem
from symnfl.proof.planning.written_out import factors_of, written_out
from symnfl.proof.tactics.context import Context
from symnfl.proof.tactics.derived import assumed_in_parts, parts
from symnfl.proof.tactics.matching import Binding, bare, has_unknown_type, merged, resolve, unknowns
from symnfl.proof.tactics.pointwise import COMPARISONS
from symnfl.proof.tactics.schemas import Schema, auto_schema
from symnfl.proof.tactics.sum_linearity import real
from symnfl.proof.tactics.term_index import INTERPRETED, unfoldable_in

MOST_COMPLETIONS = 12


@dataclass(frozen=True)
class Claim:
    """One conjunct of what a lemma shows, with unknowns for its parameters."""

    schema: Schema
    position: int

    @cached_property
    def formula(self) -> Term:
        return self.schema.conclusions[self.position]

    @cached_property
    def patterns(self) -> list[tuple[tuple[Term, ...], tuple[Term, ...]]]:
        """Its terms, largest first, and then its hypotheses': with definitions closed, and with them open."""

        def terms(formula: Term) -> tuple[Term, ...]:
            return tuple(sorted(dict.fromkeys(atoms(formula)), key=lambda t: -len(list(subterms(t)))))

        spellings = [(self.formula, self.schema.formula)] if unfoldable_in(self.formula) else []
        spellings.append((written_out(self.formula), written_out(self.schema.formula)))
        return [(terms(claim) or terms(whole), terms(whole)) for claim, whole in spellings]

    @cached_property
    def sides(self) -> list[tuple[int, Term]]:
        """Those of a comparison that say what kind of term the other side could replace."""
        formula = self.formula
        if formula.op not in COMPARISONS or formula.args[0].type not in (INT, REAL):
            return []
        sides = [(i, bare(written_out(real(side)))) for i, side in enumerate(formula.args)]
        return [
            (i, side)
            for i, side in (sides[:1] if formula.op == "eq" else sides)
            if side.op not in ("add", "sub", "mul", "neg", "div")
            and all(isinstance(x.type, TypeVariable) for x in self.schema.unknowns - side.free)
            and not _is_general(side)
        ]

    def completed(
        self, binding: Binding, context: Context, term: Term, *, is_the_goal: bool = False
    ) -> Iterator[Binding]:
        """What no term determines may be any variable in sight; a function, only if the claim is the goal."""
        formula = resolve(self.schema.formula, binding)
        missing = sorted(unknowns(formula), key=order)
        functions = [x for x in missing if isinstance(x.type, Function)]
        if has_unknown_type(formula) or len(missing) > 2 or functions and not is_the_goal:
            return
        in_sight = sorted(term.free.union(*(fact.conclusion.free for fact in context.facts)), key=order)
        in_sight += (number(value, type_) for value in (0, 1) for type_ in (INT, REAL))
        choices = ([(x.data[0], value) for value in in_sight if value.type == x.type] for x in missing)
        for chosen in islice(product(*choices), MOST_COMPLETIONS):
            yield merged(binding, Binding(values=frozenset(chosen)))

    def at(self, binding: Binding) -> Instance | None:
        if not (theorem := self.schema.instance(binding)):
            return None
        premises: list[Term] = []
        while theorem.conclusion.op == "implies":
            premises += conjuncts(theorem.conclusion.args[0])
            theorem = rules.modus_ponens(theorem, assumed_in_parts(theorem.conclusion.args[0]))
        return Instance(list(parts(theorem))[self.position], tuple(premises), self.schema, binding)


@dataclass(frozen=True)
class Instance:
    theorem: Theorem  # it has the premises among its hypotheses
    premises: tuple[Term, ...]
    schema: Schema | None = None
    binding: Binding = Binding()

    def named(self, place: Location) -> tuple[Citation, ...]:
        """Without its arguments, which may mention the variables of sums."""
        return tuple(Citation(place, it.target) for it in self.citations(place) if not as_written(it))

    def citations(self, place: Location) -> tuple[Citation, ...]:
        if not self.schema or not isinstance(self.schema.source, Statement):
            return ()
        types = tuple(substitute_type(t, dict(self.binding.types)) for t in self.schema.types)
        arguments = tuple(resolve(argument, self.binding) for argument in self.schema.arguments)
        return (Citation(place, self.schema.source, types, arguments),)


@dataclass(frozen=True)
class Rule:
    """An equation to be read from left to right. `left` holds the factors of that side's normal form."""

    claim: Claim
    left: tuple[Term, ...]
    is_closed_form: bool


def kind_of(operator: Term) -> tuple[str, str]:
    """Its operator and its kind of domain."""
    domain = operator.args[0]
    over_functions = domain.op == "universe" and isinstance(domain_of(domain), Function)
    return operator.op, "functions" if over_functions else domain.op


# The operators that have closed forms, in the order in which nested ones are tried.
EVALUATED = (
    ("sum", "functions"),
    ("sum", "sequences"),
    ("sum", "range"),
    ("prod", "range"),
    ("prod", "universe"),
)


@lru_cache(maxsize=1 << 14)
def symbols(term: Term) -> frozenset[object]:
    """What it speaks of, through its definitions too."""
    found: set[object] = set()
    for part in subterms(term):
        if part.op == "def":
            found |= {part.data[0]} if part.data[0].recursive else symbols(unfold(part))
        found |= {kind_of(part), (part.op, part.args[0].op)} if part.op in BIG_OPERATORS else {part.op}
    return frozenset(found)


def atoms(term: Term) -> Iterator[Term]:
    """Its largest parts that are not arithmetic, logic or the call of a variable."""
    is_polynomial = term.op == "pow" and term.args[1].op == "number"
    if term.op in _TRANSPARENT or is_polynomial or term.op == "apply" and not unfoldable_in(term.args[0]):
        for part in term.args:
            yield from atoms(part)
    elif term.args:
        yield term


_TRANSPARENT = INTERPRETED | {*COMPARISONS, "sub", "neg", "div", "mean", "or", "implies", "abs", "sqrt"}
_COMMON = _TRANSPARENT | {"var", "bound", "apply", "lambda", "universe", "def"}


def _is_general(term: Term) -> bool:
    """Whether it matches any number, or any sum over its domain."""
    inner = term.args[2].args[0] if term.op == "sum" and term.args[0].op != "sequences" else term
    return all(t.op in ("apply", "var", "bound", "to_real", "number") for t in subterms(inner))


class Lemmas:
    def __init__(self, cited: Iterable[Schema], background: Iterable[Statement], file: str) -> None:
        self._cited, self._background, self._file = tuple(cited), tuple(background), file
        self.rules, self.having = cache(self._rules), cache(self._having)

    def is_particular(self, claim: Claim) -> bool:
        """Whether it is cited, about a definition or from the same file, and so not just a law of sums."""
        source = claim.schema.source
        is_near = isinstance(source, Statement) and source.place.file == self._file
        return is_near or claim.schema in self._cited or bool(unfoldable_in(claim.formula))

    def _claims(self, statements: Iterable[Statement]) -> Iterator[Claim]:
        for schema in (*self._cited, *map(auto_schema, statements)):
            yield from _claims_of(schema)

    def _rules(self, kind: tuple[str, str]) -> list[Rule]:
        """Those that evaluate such an operator, closed forms first."""
        likely = (it for it in self._background if any(kind in symbols(side) for side in _left_sides(it)))
        found = (_rule(claim) for claim in self._claims(likely))
        fitting = [r for r in found if r and len(r.left) == 1 and _kind(r.left[0]) == kind]
        if kind[1] not in ("functions", "sequences"):
            return [rule for rule in fitting if rule.is_closed_form]
        return sorted(filter(_makes_progress, fitting), key=lambda rule: not rule.is_closed_form)

    @cached_property
    def merges(self) -> list[Rule]:
        """Those that write products, and events such as `all`, as one product."""
        likely = (it for it in self._background if any(c.op == "eq" and _is_product(c) for c in it.claims))
        found = (_rule(claim) for claim in self._claims(likely) if _is_product(claim.formula))
        return [
            rule for rule in found if rule and (len(rule.left) > 1 or rule.left[0].op in ("indicator", "exp"))
        ]

    def _having(self, wanted: frozenset[object]) -> list[Claim]:
        """Those that mention one of these symbols. A lemma with a trigger is the automation's already."""
        wanted = wanted - _COMMON | {"indicator"} & wanted
        related = (it for it in self._background[::-1] if not wanted.isdisjoint(_subject(it)))
        claims = self._claims(it for it in related if not it.triggers)
        return [it for it in claims if it.schema in self._cited or not _evaluates(it)]


@lru_cache(maxsize=1 << 11)
def _claims_of(schema: Schema) -> list[Claim]:
    return [Claim(schema, i) for i in range(len(schema.conclusions))]


def _subject(statement: Statement) -> frozenset[object]:
    """What its claims speak of or, if that is only plain values, its hypotheses."""
    claimed = frozenset().union(*map(symbols, statement.claims))
    return claimed if claimed - _COMMON else claimed.union(*map(symbols, statement.hypotheses))


def _left_sides(statement: Statement) -> Iterator[Term]:
    equations = (c for claim in statement.claims for c in conjuncts(claim) if c.op == "eq")
    return (equation.args[0] for equation in equations if bare(equation.args[0]).op in ("sum", "prod"))


def _is_product(equation: Term) -> bool:
    return equation.op == "eq" and any(factor.op == "prod" for factor in factors_of(equation.args[1]))


def _kind(term: Term) -> tuple[str, str] | None:
    return kind_of(term) if term.op in BIG_OPERATORS else None


@lru_cache(maxsize=1 << 11)
def _rule(claim: Claim) -> Rule | None:
    formula = claim.formula
    if formula.op != "eq" or bare(formula.args[0]).op not in ("sum", "prod", "mul", "indicator", "exp"):
        return None
    match list(expand(formula.args[0]).items()):
        case [(left, 1)] if left:
            remaining = symbols(normal(formula.args[1]))
            return Rule(claim, left, remaining.isdisjoint({*EVALUATED[:3], _kind(left[0])}))
    return None


def _evaluates(claim: Claim) -> bool:
    """Whether it is applied wherever it fits, so that the search need not try it."""
    rule = _rule(claim)
    return bool(
        rule and (_is_product(claim.formula) or rule.is_closed_form and _kind(rule.left[0]) in EVALUATED)
    )


def _makes_progress(rule: Rule) -> bool:
    """A rule for any sum over its domain could be applied for ever, unless it makes the domain smaller."""
    domain, _, body = rule.left[0].args
    is_general = all(t.op in ("apply", "var", "bound", "to_real") for t in subterms(body.args[0]))
    mentions = sum(arg.op == "bound" for t in subterms(body.args[0]) for arg in t.args)
    return rule.is_closed_form or not is_general or mentions > 1 or any(a.op == "add" for a in domain.args)
