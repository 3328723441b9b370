"""Relates sums that differ only in their events, as a Venn diagram does.

If a weight is never negative, neither is its sum over any region. Those facts are all that can be said of
probabilities of events in general.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import permutations, product

from symnfl.logic.build import conjunction
from symnfl.logic.terms import Term, domain_of, instantiate, make, substitute, variable
from symnfl.logic.types import INT, REAL
from symnfl.proof.kernel import polynomial as poly
from symnfl.proof.kernel import rules
from symnfl.proof.kernel.domains import member
from symnfl.proof.kernel.normal import CLOSED, expand, normal
from symnfl.proof.kernel.rules import Theorem
from symnfl.proof.tactics.context import Context
from symnfl.proof.tactics.derived import parts
from symnfl.proof.tactics.matching import matches
from symnfl.proof.tactics.pointwise import Binders, Prover, summed
from symnfl.proof.tactics.problem import Problem
from symnfl.proof.tactics.sum_linearity import ZERO, SumLinearity, sum_domains
from symnfl.proof.tactics.term_index import quantities

MOST_EVENTS = 4
MOST_WEIGHTS = 4
MOST_DIAGRAMS = 12


@dataclass
class _Diagram:
    binders: Binders
    weight: Term
    inside: Context
    events: dict[Term, None] = field(default_factory=dict)

    def absorb(self, other: _Diagram) -> None:
        """Take in a sum from which the normal form removed a variable: P(x, h(x)) is P(x, y) if y == h(x)."""
        names = {x: variable(f"?{i}", x.type) for i, (x, _) in enumerate(self.binders)}
        for binding in matches(substitute(self.weight, names), other.weight, CLOSED)[:1]:
            values = dict(binding.values)
            found = {x: values[name.data[0]] for x, name in names.items() if name.data[0] in values}
            renaming = {value: x for x, value in found.items() if value in dict(other.binders)}
            if len(renaming) == len(other.binders):
                forced = [make("eq", x, substitute(value, renaming)) for x, value in found.items()]
                for event in [*forced, *(substitute(e, renaming) for e in other.events)]:
                    if (event := normal(event, CLOSED)).op != "bool":
                        self.events[event] = None


def signs_of_sums(problem: Problem, prove: Prover) -> Iterator[Theorem]:
    diagrams = _diagrams(problem)[:MOST_DIAGRAMS]
    for large, small in product(diagrams, diagrams):
        if len(large.binders) > len(small.binders):
            large.absorb(small)
    for diagram in diagrams:
        if len(diagram.binders) == 1:
            # A single point is an event too: no term exceeds the sum.
            [(x, _)] = diagram.binders
            points = [a for a in problem.index.get("var", ()) if a.type == x.type and a in problem.goal.free]
            diagram.events.update((make("eq", x, a), None) for a in points[:1] if a.type != INT)
        if positive := prove(make("le", ZERO, diagram.weight), diagram.inside):
            yield from _regions(diagram.binders, positive, diagram.events)


def orders_of_sums(problem: Problem, prove: Prover) -> Iterator[Theorem]:
    """The same for a weight that is the difference of others, such as D(x) - D(x) * loss(x)."""
    sums = _sums(problem)
    domains = Counter(domain for term in sums for domain in {d: None for _, d in sum_domains(term)})
    for domain, _ in domains.most_common(1):
        x, inside = problem.context.arbitrary(domain_of(domain))
        inside = inside.knowing(rules.assume(member(x, domain)))
        events: dict[Term, None] = {}
        weights: dict[Term, None] = {}
        for summand, _ in filter(None, (SumLinearity().as_one_sum(term, domain, x) for term in sums)):
            for factors in expand(summand, CLOSED):
                events.update((f.args[0], None) for f in factors if f.op == "indicator")
                weights[_weight(factors)] = None
        for weight in _combinations(list(weights)[:MOST_WEIGHTS]):
            if positive := prove(make("le", ZERO, weight), inside):
                yield from _regions(((x, domain),), positive, events)


def _combinations(weights: list[Term]) -> Iterator[Term]:
    yield from (make("sub", a, b) for a, b in permutations(weights, 2))
    calls = [weight for weight in weights if weight.op == "apply"]
    for part in calls if len(calls) > 2 else ():
        yield make("sub", poly.balanced("add", [other for other in calls if other is not part]), part)


def _regions(binders: Binders, positive: Theorem, events: Iterable[Term]) -> Iterator[Theorem]:
    sides = [(event, make("not", event)) for event in events][:MOST_EVENTS]
    weight = positive.conclusion.args[1]
    claims = conjunction(make("le", ZERO, make("if", conjunction(r), weight, ZERO)) for r in product(*sides))
    if each := rules.solve(positive, goal=claims, mode="linear", rlimit=500_000):
        yield from (summed(binders, part) for part in parts(each))


def _sums(problem: Problem) -> list[Term]:
    every = (q for formula in problem.given for q in sorted(quantities(formula), key=poly.order))
    return list(dict.fromkeys(q for q in every if q.op == "sum"))


def _weight(factors: poly.Monomial) -> Term:
    return poly.to_term(poly.unknown(*(f for f in factors if f.op != "indicator")), REAL)


def _diagrams(problem: Problem) -> list[_Diagram]:
    found: dict[tuple[Binders, Term], _Diagram] = {}
    for term in _sums(problem):
        binders: Binders = ()
        inside = problem.context
        while term.op == "sum":
            x, inside = inside.arbitrary(domain_of(term.args[0]))
            inside = inside.knowing(rules.assume(member(x, term.args[0])))
            binders, term = (*binders, (x, term.args[0])), instantiate(term.args[2], x)
        for factors in expand(term, CLOSED):
            weight = _weight(factors)
            diagram = found.setdefault((binders, weight), _Diagram(binders, weight, inside))
            diagram.events.update((f.args[0], None) for f in factors if f.op == "indicator")
    return list(found.values())
