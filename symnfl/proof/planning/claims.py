"""What a lemma claims, as patterns to match, and the instances that a match gives."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, product

from symnfl.logic.build import conjuncts, number
from symnfl.logic.declarations import Citation, Location, Statement
from symnfl.logic.relativisation import as_written
from symnfl.logic.terms import Term, subterms
from symnfl.logic.types import INT, REAL, Function, TypeVariable, substitute_type
from symnfl.proof.kernel import rules
from symnfl.proof.kernel.polynomial import order
from symnfl.proof.kernel.rules import Theorem
from symnfl.proof.planning.symbols import atoms
from symnfl.proof.planning.written_out import written_out
from symnfl.proof.tactics.context import Context
from symnfl.proof.tactics.derived import assumed_in_parts, parts
from symnfl.proof.tactics.matching import Binding, bare, has_unknown_type, merged, resolve, unknowns
from symnfl.proof.tactics.pointwise import COMPARISONS
from symnfl.proof.tactics.schemas import Schema
from symnfl.proof.tactics.sum_linearity import real
from symnfl.proof.tactics.term_index import unfoldable_in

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


def _is_general(term: Term) -> bool:
    """Whether it matches any number, or any sum over its domain."""
    inner = term.args[2].args[0] if term.op == "sum" and term.args[0].op != "sequences" else term
    return all(t.op in ("apply", "var", "bound", "to_real", "number") for t in subterms(inner))
