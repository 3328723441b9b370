"""Relates sums that differ only in their events, as a Venn diagram does.

If a weight is never negative, neither is its sum over any region. Those facts are all that can be said of
probabilities of events in general.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product

from symnfl.language.build import conjunction
from symnfl.language.terms import Term, domain_of, instantiate, make, substitute, variable
from symnfl.language.types import REAL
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
from symnfl.proof.tactics.sight import quantities
from symnfl.proof.tactics.spreading import ZERO

MOST_EVENTS = 4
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
        events = list(diagram.events)[:MOST_EVENTS]
        if positive := prove(make("le", ZERO, diagram.weight), diagram.inside):
            regions = (conjunction(sides) for sides in product(*((e, make("not", e)) for e in events)))
            claims = conjunction(make("le", ZERO, make("if", r, diagram.weight, ZERO)) for r in regions)
            if each := rules.solve(claims, [positive], "linear", rlimit=500_000):
                yield from (summed(diagram.binders, part) for part in parts(each))


def _diagrams(problem: Problem) -> list[_Diagram]:
    found: dict[tuple[Binders, Term], _Diagram] = {}
    every = (q for formula in problem.facts for q in sorted(quantities(formula), key=poly.order))
    for term in dict.fromkeys(q for q in every if q.op == "sum"):
        binders: Binders = ()
        inside = problem.context
        while term.op == "sum":
            x, inside = inside.arbitrary(domain_of(term.args[0]))
            inside = inside.knowing(rules.assume(member(x, term.args[0])))
            binders, term = (*binders, (x, term.args[0])), instantiate(term.args[2], x)
        for factors in expand(term, CLOSED):
            weight = poly.to_term(poly.unknown(*(f for f in factors if f.op != "indicator")), REAL)
            diagram = found.setdefault((binders, weight), _Diagram(binders, weight, inside))
            diagram.events.update((f.args[0], None) for f in factors if f.op == "indicator")
    return list(found.values())
