"""The facts and the denied goal, as normal forms, with instances of the quantifiers and lemmas."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from symnfl.logic.build import FALSE, TRUE, conjuncts
from symnfl.logic.signatures import BIG_OPERATORS
from symnfl.logic.terms import Term, domain_of, make
from symnfl.logic.types import INT, REAL, Product
from symnfl.logic.whnf import Unfolding
from symnfl.proof.kernel import polynomial as poly
from symnfl.proof.kernel import rules
from symnfl.proof.kernel.normal import CLOSED, expand, negation
from symnfl.proof.kernel.rules import Theorem
from symnfl.proof.tactics import instances, sequences
from symnfl.proof.tactics.context import Context
from symnfl.proof.tactics.derived import parts, rewritten, skolem_axiom
from symnfl.proof.tactics.schemas import Schema, ematch
from symnfl.proof.tactics.term_index import ground_subterms, is_nonlinear, quantifiers, quantities

MOST_INSTANCES = 150  # in one round
LARGEST = 2500  # terms in the index


class Problem:
    def __init__(
        self, goal: Term, context: Context, unfolding: Unfolding, equations: Iterable[Theorem] = ()
    ) -> None:
        self.goal, self.context, self.unfolding = goal, context, unfolding
        self.facts: dict[Term, Theorem] = {}
        self.index: dict[str, dict[Term, None]] = {}
        self.rounds = 0
        self._seen: set[Term] = set()
        self._skolemised: set[Term] = set()
        self._quantifiers: dict[tuple[Term, bool], None] = {}
        self._equations = list(equations)
        denial = rules.assume(make("not", goal))
        for fact in (*context.facts, denial):
            for part in self._normal_parts(fact):
                if solved := _solved_for_variable(part):
                    self._equations.append(solved)
        self.denial = self.add(denial)
        self.focus = self.add(*context.facts[context.focus :])
        self.add(*reversed(context.facts[: context.focus]))
        for equation in self._equations:
            self._record(self._normalised(equation))
        self.given = list(self.facts)

    def _normal_parts(self, theorem: Theorem) -> Iterator[Theorem]:
        try:
            theorem = self._normalised(theorem)
            for equation in self._equations:
                if equation.conclusion.args[0] in ground_subterms(theorem.conclusion):
                    theorem = self._normalised(rewritten(theorem, equation))
        except poly.TooBig:
            return iter(())
        return parts(theorem)

    def _normalised(self, theorem: Theorem) -> Theorem:
        return rules.normalise(theorem, self.unfolding)

    def add(self, *theorems: Theorem) -> list[Term]:
        added = []
        for theorem in theorems:
            if theorem.conclusion in self._seen:
                continue
            self._seen.add(theorem.conclusion)
            for part in self._normal_parts(theorem):
                added.append(part.conclusion)
                self._record(part)
        return added

    def _record(self, fact: Theorem) -> None:
        if fact.conclusion not in self.facts:
            self.facts[fact.conclusion] = fact
            self._quantifiers.update(dict.fromkeys(quantifiers(fact.conclusion)))
            for term in ground_subterms(fact.conclusion):
                self.index.setdefault(term.op, {})[term] = None

    @property
    def size(self) -> int:
        return sum(map(len, self.index.values()))

    def grow_to(self, rounds: int) -> None:
        while self.rounds < rounds:
            before = len(self.facts)
            self._grow()
            if len(self.facts) == before:
                self.rounds = rounds

    def _grow(self) -> None:
        self.rounds += 1
        # Skolemisation comes first, so that this round's instances can use the new constants.
        for _ in range(3):
            denied = [
                q
                for q, asserted in self._quantifiers
                if not asserted and q not in self._skolemised and q not in self.facts
            ]
            self._skolemised.update(denied)
            self.add(*(skolem_axiom(q) for q in denied if not _is_membership(q)))
        cited = [t for schema in self.context.cited for t in self._instances_of(schema)]
        new = (t for t in chain(cited, self._other_instances()) if t.conclusion not in self._seen)
        for theorem in list(islice(new, MOST_INSTANCES)):
            if self.size < LARGEST:
                self.add(theorem)
        self.focus += [part.conclusion for t in cited if self.rounds == 1 for part in self._normal_parts(t)]

    def _instances_of(self, schema: Schema) -> Iterator[Theorem]:
        try:
            for trigger in schema.triggers(self.unfolding):
                if all(term.op in self.index for term in trigger):
                    yield from filter(None, map(schema.instance, ematch(trigger, self.index, self.unfolding)))
        except poly.TooBig:
            return

    def _other_instances(self) -> Iterator[Theorem]:
        for quantified, asserted in self._quantifiers:
            if asserted:
                yield from instances.of_quantifier(quantified, self.index, self.unfolding)
        for op in ("apply", "eq", "integral", *sorted(BIG_OPERATORS)):
            for term in self.index.get(op, ()):
                yield from instances.of_term(term)
        yield from sequences.laws(self.index)
        for schema in self.context.auto_lemmas:
            yield from self._instances_of(schema)

    def about(self, formulas: Iterable[Term]) -> list[Theorem]:
        """The facts whose quantities all occur in these formulas, and the linear ones about variables."""
        known = frozenset().union(*map(quantities, formulas))
        return [
            fact
            for formula, fact in self.facts.items()
            if quantities(formula) <= known or _is_linear_in_variables(formula)
        ]


def _is_membership(quantified: Term) -> bool:
    """Whether it says `t not in s`, whose only possible counterexample is t itself."""
    domain, _, body = quantified.args
    if domain.op != "entries" or body.args[0].op != "not":
        return False
    element, tests = domain_of(domain), list(conjuncts(body.args[0].args[0]))
    pins = [t for t in tests if t.op == "eq" and sorted(bool(side.loose) for side in t.args) == [False, True]]
    pinned = {
        side
        for t in pins
        for side in t.args
        if side.op == "bound" or side.op == "project" and side.args[0].op == "bound"
    }
    return len(tests) == len(pinned) == (len(element.items) if isinstance(element, Product) else 1)


def _is_linear_in_variables(formula: Term) -> bool:
    return not is_nonlinear(formula) and all(q.op == "var" for q in quantities(formula))


def _solved_for_variable(fact: Theorem) -> Theorem | None:
    """The fact as `variable == term`, if it is an equation that removes a variable and adds no product."""
    for flag, value in ((fact.conclusion, TRUE), (negation(fact.conclusion), FALSE)):
        if flag.op == "var":
            return rules.convert(fact, make("eq", flag, value), CLOSED)
    if fact.conclusion.op != "eq":
        return None
    a, b = fact.conclusion.args
    options = [(a, b), (b, a)]
    if a.type in (INT, REAL):
        zero = expand(b, CLOSED)
        if any(len(monomial) > 1 or monomial and monomial[0].op != "var" for monomial in zero):
            return None
        options = [
            (m[0], poly.to_term(poly.subtract(poly.unknown(*m), poly.scale(zero, 1 / c)), a.type))
            for m, c in reversed(poly.in_order(zero))
            if m and m[0].type == a.type and (abs(c) == 1 or a.type == REAL)
        ]
    for x, value in options:
        if x.op == "var" and x not in value.free:
            return rules.convert(fact, make("eq", x, value), CLOSED)
    return None
