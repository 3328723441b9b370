"""Why a counterexample is one: the part of the claim that fails, where, and by how much."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from symnfl.budget import Undecided
from symnfl.counterexamples.explanation import Explanation, Finding, Shown
from symnfl.counterexamples.shown_values import shown, written
from symnfl.counterexamples.shrink import shrink
from symnfl.counterexamples.side_conditions import applied, unfolded
from symnfl.counterexamples.simpler_values import literal_tables
from symnfl.exact.evaluator import Evaluator
from symnfl.exact.instances import Instance, Sized
from symnfl.exact.limits import DEFAULT_WORK
from symnfl.exact.values import (
    MOST_LISTED,
    Rule,
    Table,
    Value,
    elements,
    has_at_most,
    is_listable,
    rows,
    to_term,
)
from symnfl.logic.build import conjuncts
from symnfl.logic.declarations import Parameter, Statement
from symnfl.logic.printer import show
from symnfl.logic.terms import BinderName, Term, domain_of, make, substitute, variable
from symnfl.logic.types import BOOL, Function, Product, Type
from symnfl.search.decide import decide_closed, is_over_infinite_type
from symnfl.search.driver import search

_MOST_FINDINGS = 24
_MOST_ELEMENTS = 4
_LONGEST_TEXT = 2_000

Bound = Mapping[Term, Term]  # the quantified variables in sight, and their values
Assignment = tuple[tuple[str, str], ...]  # the same, as names and texts


def explain(statement: Statement, instance: Instance) -> Explanation:
    """Its findings are the hypotheses that fail; if none, the claims that fail; if none, all the claims."""
    sized = Sized(statement, instance.sizes)
    values = sized.tables(instance, decide_closed)
    evaluator = sized.evaluator(values, decide_closed, 3 * DEFAULT_WORK, watched=literal_tables(values))
    judgement = sized.judge(evaluator)
    parameters = tuple(
        shown(name, values[name], var.type, judgement.reads.get(name, set()))
        for name, var in sized.variables.items()
    )
    explainer = _Explainer(sized, instance, evaluator)
    parts = statement.claims if judgement.meets_hypotheses else statement.premises
    blamed = explainer.failing(parts, {})
    findings = tuple(finding for part in blamed or parts for finding in explainer.why(part, {}))
    lets = tuple(let for name, term in statement.lets if (let := explainer.let(name, term)))
    return Explanation(sized.sizes, parameters, lets, findings, judgement.fallbacks, judgement.used_oracle)


class _Explainer:
    """Works on the statement's own terms, so that it quotes them as they were written."""

    def __init__(self, sized: Sized, instance: Instance, evaluator: Evaluator) -> None:
        self._sized, self._instance, self._evaluator = sized, instance, evaluator
        self._names = {term: name for name, term in sized.statement.lets if term.args}
        self._room = _MOST_FINDINGS

    def _closed(self, term: Term, bound: Bound) -> Term:
        return substitute(self._sized.term(term), bound)

    def _text(self, term: Term) -> str:
        text = show(term, self._names)
        return text if len(text) <= _LONGEST_TEXT else text[:_LONGEST_TEXT] + "..."

    def truth(self, term: Term, bound: Bound) -> bool | None:
        try:
            return bool(self._evaluator.value(self._closed(term, bound)))
        except Undecided:
            return None

    def failing(self, terms: Iterable[Term], bound: Bound) -> list[Term]:
        """The first that is false, and those after it that are false without any fallback."""
        false = list(islice((term for term in terms if self.truth(term, bound) is False), _MOST_ELEMENTS))
        with suppress(Undecided):
            traces = (self._evaluator.traced(self._closed(term, bound))[1] for term in false[1:])
            return false[:1] + [
                term for term, provenance in zip(false[1:], traces, strict=True) if not provenance.fallbacks
            ]
        return false[:1]

    def let(self, name: str, term: Term) -> Shown | None:
        """`None` for a function with too many values to list."""
        return self._shown(name, term, {}) if is_listable(self._sized.term(term).type) else None

    def _shown(self, name: str, term: Term, bound: Bound) -> Shown:
        closed = self._closed(term, bound)
        try:
            value = self._evaluator.value(closed, settled=is_listable(closed.type))
            return Shown(name, "") if isinstance(value, Rule) else shown(name, value, closed.type)
        except Undecided as error:
            return Shown(name, "", note=f"not computed: {error}")

    def why(self, term: Term, bound: Bound) -> list[Finding]:
        holds = self.truth(term, bound)
        if holds is None or self._room <= 0:
            return []
        if term.op == "and" and term not in self._names:
            parts = islice(conjuncts(term), _MOST_ELEMENTS) if holds else self.failing(conjuncts(term), bound)
            return [finding for part in parts for finding in self.why(part, bound)]
        self._room -= 1
        finding = Finding(self._text(term), holds)
        try:
            return [self._detailed(finding, term, bound)]
        except Undecided:
            return [finding]

    def _detailed(self, finding: Finding, term: Term, bound: Bound) -> Finding:
        negated = term.op == "not" and term.args[0].op == "eq"
        op, args = ("eq", term.args[0].args) if negated else (term.op, term.args)
        if op in ("all", "any"):
            return self._quantified(finding, term, bound)
        if op in ("le", "lt", "ge", "gt", "eq") and (args[0].type != BOOL or all(map(_is_looked_up, args))):
            sides = [self._shown(self._text(side), side, bound) for side in args]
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

    def _difference(self, left: Term, right: Term, bound: Bound) -> list[Finding]:
        """A point at which two functions differ."""
        if not isinstance(left.type, Function):
            return []
        type_ = self._sized.term(left).type
        assert isinstance(type_, Function)
        if has_at_most(type_.domain, MOST_LISTED):
            keys = list(elements(type_.domain))
        else:
            tables = (self._evaluator.value(self._closed(f, bound), settled=False) for f in (left, right))
            keys = [key for table in tables if isinstance(table, Table) for key, _ in rows(table, type_)]
        point = self._fresh("x", left.type.domain, bound)
        same = make("eq", make("apply", left, point), make("apply", right, point))
        for key in keys:
            inner = self._bind(bound, point, key)
            if self.truth(same, inner) is False:
                at = self._written(point, key)
                return [replace(finding, at=(at, *finding.at)) for finding in self.why(same, inner)]
        return []

    def _fresh(self, name: str, type_: Type, bound: Bound) -> Term:
        taken = {var.data[0] for var in bound} | set(self._sized.variables) | set(self._names.values())
        while name in taken:
            name += "_"
        return variable(name, type_)

    def _bind(self, bound: Bound, var: Term, value: Value) -> Bound:
        sized = self._sized.term(var)
        return {**bound, sized: to_term(value, sized.type)}

    def _written(self, var: Term, value: Value) -> tuple[str, str]:
        return var.data[0], written(value, self._sized.term(var).type)

    def _quantified(self, finding: Finding, term: Term, bound: Bound) -> Finding:
        one_settles_it = finding.holds == (term.op == "any")
        if is_over_infinite_type(term) and not one_settles_it:
            return replace(finding, note="decided by the solver")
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

    def _cases(self, term: Term, bound: Bound, wanted: bool) -> Iterator[tuple[Term, Bound, Assignment]]:
        """The kept elements at which a quantifier's body is as wanted, through all of its `for`s."""
        _, keep, function = term.args
        closed = self._closed(term, bound)
        candidates = self._witness(closed) if is_over_infinite_type(term) else self._evaluator.domain(closed)
        for element in candidates:
            self._evaluator.meter.spend(200)
            argument, inner, at = self._named(function.binder_name, domain_of(function), element, bound)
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
        sized = self._sized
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

    def _named(
        self, hint: BinderName, type_: Type, value: Value, bound: Bound
    ) -> tuple[Term, Bound, Assignment]:
        """A variable for the value, or a tuple of variables where the source unpacks it."""
        if isinstance(hint, tuple) and isinstance(type_, Product) and len(hint) == len(type_.items):
            parts: list[Term] = []
            at: Assignment = ()
            for item in zip(hint, type_.items, value, strict=True):
                part, bound, more = self._named(*item, bound)
                parts.append(part)
                at += more
            return make("tuple", *parts), bound, at
        var = self._fresh(hint if isinstance(hint, str) else "p", type_, bound)
        return var, self._bind(bound, var, value), (self._written(var, value),)


def _is_looked_up(term: Term) -> bool:
    """Whether a truth value is looked up, so that there is nothing to say about why."""
    return term.op in ("var", "bool", "project", "at") or term.op == "apply" and unfolded(term) is term
