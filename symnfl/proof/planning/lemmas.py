"""The lemmas that a search may use, sorted by the shape of what they claim."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

from symnfl.logic.build import conjuncts
from symnfl.logic.declarations import Statement
from symnfl.logic.signatures import BIG_OPERATORS
from symnfl.logic.terms import Term, subterms
from symnfl.proof.kernel.normal import expand, normal
from symnfl.proof.planning.claims import Claim
from symnfl.proof.planning.symbols import COMMON, EVALUATED, OVER_OUTCOMES, kind_of, symbols
from symnfl.proof.planning.written_out import factors_of
from symnfl.proof.tactics.matching import bare
from symnfl.proof.tactics.schemas import Schema, auto_schema
from symnfl.proof.tactics.term_index import unfoldable_in


@dataclass(frozen=True)
class Rule:
    """An equation to be read from left to right. `left` holds the factors of that side's normal form."""

    claim: Claim
    left: tuple[Term, ...]
    is_closed_form: bool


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
        if kind not in OVER_OUTCOMES:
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
        wanted = wanted - COMMON | {"indicator"} & wanted
        related = (it for it in self._background[::-1] if not wanted.isdisjoint(_subject(it)))
        claims = self._claims(it for it in related if not it.triggers)
        return [it for it in claims if it.schema in self._cited or not _evaluates(it)]


@lru_cache(maxsize=1 << 11)
def _claims_of(schema: Schema) -> list[Claim]:
    return [Claim(schema, i) for i in range(len(schema.conclusions))]


def _subject(statement: Statement) -> frozenset[object]:
    """What its claims speak of or, if that is only plain values, its hypotheses."""
    claimed = frozenset().union(*map(symbols, statement.claims))
    return claimed if claimed - COMMON else claimed.union(*map(symbols, statement.hypotheses))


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
            return Rule(claim, left, remaining.isdisjoint({*OVER_OUTCOMES, ("sum", "range"), _kind(left[0])}))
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
