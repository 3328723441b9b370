"""Why a counterexample is one: the part of the claim that fails, where, and by how much."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import islice

from symnfl.budget import Undecided
from symnfl.counterexamples.explanation import Explanation, Finding, Shown
from symnfl.counterexamples.shown_values import is_rule, shown, shown_rule
from symnfl.counterexamples.shrink import shrink
from symnfl.counterexamples.side_conditions import applied, unfolded
from symnfl.counterexamples.simpler_values import Path, literal_tables
from symnfl.counterexamples.summands import summands
from symnfl.counterexamples.valuation import Assignment, Bound, Valuation
from symnfl.exact.evaluator import Evaluator
from symnfl.exact.instances import Instance, Sized
from symnfl.exact.limits import DEFAULT_WORK
from symnfl.exact.values import (
    MOST_LISTED,
    Table,
    Value,
    elements,
    has_at_most,
    is_listable,
    rows,
    to_term,
)
from symnfl.logic.build import big_operator, conjuncts
from symnfl.logic.declarations import Parameter, Statement
from symnfl.logic.terms import Term, domain_of, make, substitute, variable
from symnfl.logic.types import BOOL, INT, REAL, Function, Type
from symnfl.search.decide import decide_closed, is_over_infinite_type
from symnfl.search.driver import search

_COMPARISONS = ("le", "lt", "ge", "gt", "eq")
_MOST_FINDINGS = 24
_MOST_ELEMENTS = 4
_MOST_SUMS = 2
_WORK_FOR_SUMS = 300_000
_PROBES: dict[Type, tuple[Value, ...]] = {
    INT: (0, 1, 2, -1),
    REAL: (Fraction(0), Fraction(1, 2), Fraction(1), Fraction(2), Fraction(-1)),
}


def explain(statement: Statement, instance: Instance) -> Explanation:
    """Its findings are the hypotheses that fail; if none, the claims that fail; if none, all the claims."""
    sized = Sized(statement, instance.sizes)
    values = sized.tables(instance, decide_closed)
    evaluator = sized.evaluator(values, decide_closed, 3 * DEFAULT_WORK, watched=literal_tables(values))
    judgement = sized.judge(evaluator)
    applied_at = _reads_of_rules(sized, values)
    parameters = tuple(
        shown_rule(name, values[name], var.type, applied_at[name])
        if name in applied_at
        else shown(name, values[name], var.type, judgement.reads.get(name, set()))
        for name, var in sized.variables.items()
    )
    explainer = _Explainer(sized, instance, evaluator, sized.evaluator(values, work=_WORK_FOR_SUMS))
    parts = statement.claims if judgement.meets_hypotheses else statement.premises
    blamed = explainer.failing(parts, {})
    findings = tuple(finding for part in blamed or parts for finding in explainer.why(part, {}))
    lets = tuple(let for name, term in statement.lets if (let := explainer.let(name, term)))
    return Explanation(sized.sizes, parameters, lets, findings, judgement.fallbacks, judgement.used_oracle)


def _reads_of_rules(sized: Sized, values: Mapping[str, Value]) -> dict[str, set[Path]]:
    """Where the statement applies each function that is a formula. Its type alone may read all of it."""
    rules = [name for name, value in values.items() if is_rule(value)]
    evaluator = sized.evaluator(values, decide_closed, watched=rules)
    reads: dict[str, set[Path]] = {}
    try:
        for part in (*sized.statement.hypotheses, *sized.statement.claims) if rules else ():
            for name, paths in evaluator.traced(sized.term(part))[1].reads.items():
                reads.setdefault(name, set()).update(paths)
    except Undecided:
        return {}
    return reads


class _Explainer(Valuation):
    def __init__(self, sized: Sized, instance: Instance, evaluator: Evaluator, for_sums: Evaluator) -> None:
        super().__init__(sized, evaluator)
        self._instance = instance
        # With a budget of its own, so that a long sum costs no finding.
        self._for_sums = Valuation(sized, for_sums)
        self._room, self._room_for_sums = _MOST_FINDINGS, _MOST_SUMS

    def failing(self, terms: Iterable[Term], bound: Bound) -> list[Term]:
        """The first that is false, and those after it that are false without any fallback."""
        false = list(islice((term for term in terms if self.truth(term, bound) is False), _MOST_ELEMENTS))
        with suppress(Undecided):
            traces = (self.evaluator.traced(self.closed(term, bound))[1] for term in false[1:])
            return false[:1] + [
                term for term, provenance in zip(false[1:], traces, strict=True) if not provenance.fallbacks
            ]
        return false[:1]

    def let(self, name: str, term: Term) -> Shown | None:
        """`None` for a function with too many values to list."""
        return self.shown(name, term, {}) if is_listable(self.sized.term(term).type) else None

    def why(self, term: Term, bound: Bound) -> list[Finding]:
        holds = self.truth(term, bound)
        if holds is None or self._room <= 0:
            return []
        if term.op == "and" and term not in self.names:
            parts = islice(conjuncts(term), _MOST_ELEMENTS) if holds else self.failing(conjuncts(term), bound)
            return [finding for part in parts for finding in self.why(part, bound)]
        self._room -= 1
        finding = Finding(self.text(term), holds)
        try:
            return [self._detailed(finding, term, bound)]
        except Undecided:
            return [finding]

    def _detailed(self, finding: Finding, term: Term, bound: Bound) -> Finding:
        negated = term.op == "not" and term.args[0].op == "eq"
        op, args = ("eq", term.args[0].args) if negated else (term.op, term.args)
        if op in ("all", "any"):
            return self._quantified(finding, term, bound)
        if op in _COMPARISONS and (args[0].type != BOOL or all(map(_is_looked_up, args))):
            sides = [self._side(side, bound) for side in args]
            kept = tuple(side for side in sides if side.name != side.value and (side.value or side.note))
            compared = tuple(side.row for side in sides) if all(side.value for side in sides) else ()
            where = tuple(self._difference(args[0], args[1], bound))
            return replace(finding, sides=kept, parts=where, compared=() if where else compared)
        if op == "if":
            args = (args[0], args[1 if self.truth(args[0], bound) else 2])
        elif op in ("apply", "def"):
            inner = unfolded(term)
            args = () if inner is term else (inner,)
        elif op in ("and", "or", "implies") and finding.holds == (op != "and"):
            # One operand settles it.
            args = args[:1] if self.truth(args[0], bound) == (op == "or") else args[1:]
        parts = (
            part for arg in args if arg.type == BOOL and arg.op != "bool" for part in self.why(arg, bound)
        )
        return replace(finding, parts=tuple(parts))

    def _side(self, term: Term, bound: Bound) -> Shown:
        side = self.shown(self.text(term), term, bound)
        table = summands(self._for_sums, term, bound) if side.value and self._room_for_sums else None
        self._room_for_sums -= bool(table)
        return replace(side, summands=table)

    def _difference(self, left: Term, right: Term, bound: Bound) -> list[Finding]:
        """A point at which two functions differ."""
        if not isinstance(left.type, Function):
            return []
        type_ = self.sized.term(left).type
        assert isinstance(type_, Function)
        if has_at_most(type_.domain, MOST_LISTED):
            keys = list(elements(type_.domain))
        else:
            tables = (self.evaluator.value(self.closed(f, bound), settled=False) for f in (left, right))
            keys = [key for table in tables if isinstance(table, Table) for key, _ in rows(table, type_)]
        for key in keys:
            point, inner, at = self.named("x", left.type.domain, key, bound)
            same = make("eq", make("apply", left, point), make("apply", right, point))
            if self.truth(same, inner) is False:
                return [replace(finding, at=(*at, *finding.at)) for finding in self.why(same, inner)]
        return []

    def _quantified(self, finding: Finding, term: Term, bound: Bound) -> Finding:
        one_settles_it = finding.holds == (term.op == "any")
        if is_over_infinite_type(term) and not one_settles_it:
            finding = replace(finding, note="decided by the solver")
            return finding if finding.holds else self._never(finding, term, bound)
        if not one_settles_it and finding.holds:
            return finding
        wanted = 1 if one_settles_it else _MOST_ELEMENTS + 1
        cases = list(islice(self._cases(term, bound, finding.holds), wanted))
        parts: list[Finding] = []
        for body, inner, at in cases[:_MOST_ELEMENTS]:
            parts += [replace(part, at=(*at, *part.at)) for part in self.why(body, inner)]
        if not cases:
            note = "decided by the solver" if is_over_infinite_type(term) else "it ranges over nothing"
            return replace(finding, note=note)
        note = f"every element fails; here are the first {_MOST_ELEMENTS}" * (len(cases) > _MOST_ELEMENTS)
        return replace(finding, parts=tuple(parts), note=note)

    def _never(self, finding: Finding, term: Term, bound: Bound) -> Finding:
        """Why no number will do: the sides of a comparison that never vary, or else a few numbers tried."""
        domain, keep, function = term.args
        type_ = domain_of(function)
        numbers = _PROBES.get(type_, ())
        named = (self.named(function.binder_name, type_, number, bound) for number in numbers)
        tried = [(x, inner, at) for x, inner, at in named if self.truth(applied(keep, x), inner)][:3]
        if not tried:
            return finding
        x, inner, _ = tried[0]
        body = applied(function, x)

        def is_constant(side: Term) -> bool:
            same = make("eq", side, to_term(self.value(side, inner), side.type))
            return x not in side.free or bool(
                self.truth(big_operator("all", x, same, domain, applied(keep, x)), bound)
            )

        compares_numbers = body.op in _COMPARISONS and body.args[0].type in (INT, REAL)
        if compares_numbers and all(map(is_constant, body.args)):
            sides = [
                replace(self._side(side, inner), note=f"for every {x.data[0]}" * (x in side.free))
                for side in body.args
            ]
            kept = tuple(side for side in sides if side.name != side.value)
            return replace(finding, sides=kept, compared=tuple(side.row for side in sides), note="")
        parts = (replace(it, at=(*at, *it.at)) for _, inner, at in tried for it in self.why(body, inner))
        return replace(
            finding, parts=tuple(parts), note="the solver finds that every value fails; here are a few"
        )

    def _cases(self, term: Term, bound: Bound, wanted: bool) -> Iterator[tuple[Term, Bound, Assignment]]:
        """The kept elements at which a quantifier's body is as wanted, through all of its `for`s."""
        _, keep, function = term.args
        closed = self.closed(term, bound)
        candidates = self._witness(closed) if is_over_infinite_type(term) else self.evaluator.domain(closed)
        for element in candidates:
            self.evaluator.meter.spend(200)
            argument, inner, at = self.named(function.binder_name, domain_of(function), element, bound)
            kept, body = applied(keep, argument), applied(function, argument)
            if self.truth(kept, inner) and self.truth(body, inner) == wanted:
                nested = body.op == term.op and (
                    wanted == (term.op == "any") or not is_over_infinite_type(body)
                )
                within = self._cases(body, inner, wanted) if nested else [(body, inner, ())]
                for deeper, innermost, more in within:
                    yield deeper, innermost, (*at, *more)

    def _witness(self, quantifier: Term) -> list[Value]:
        """An element that settles a quantifier over an infinite type, if the search finds one."""
        sized = self.sized
        values = {var: self._instance.values[name] for name, var in sized.variables.items()}
        _, keep, body = substitute(quantifier, values).args
        x = variable("x", domain_of(body))
        claim = applied(body, x) if quantifier.op == "all" else make("not", applied(body, x))
        question = replace(
            sized.restated(),
            parameters=(Parameter("x", x, x.type),),
            hypotheses=(applied(keep, x),),
            claims=(claim,),
            scope=(),
        )
        found = search(question).counterexample
        return [Sized(question, {}).tables(shrink(question, found), decide_closed)["x"]] if found else []


def _is_looked_up(term: Term) -> bool:
    """Whether a truth value is looked up, so that there is nothing to say about why."""
    return term.op in ("var", "bool", "project", "at") or term.op == "apply" and unfolded(term) is term
