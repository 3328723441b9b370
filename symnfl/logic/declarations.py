"""What a checked file holds: definitions, statements and their proofs."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, fields, is_dataclass
from functools import cached_property
from typing import Literal, TypeVar

from symnfl.logic.build import TRUE, big_operator, conjunction, constraint
from symnfl.logic.terms import Definition, Term, make
from symnfl.logic.types import Type, TypeVariable

Kind = Literal["theorem", "lemma", "conjecture", "nontheorem", "axiom"]
_Part = TypeVar("_Part")


@dataclass(frozen=True)
class Location:
    file: str
    line: int
    column: int = 1

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


@dataclass(frozen=True)
class Parameter:
    name: str
    variable: Term
    declared: Type  # with its Nat, Prob and Dist


@dataclass(frozen=True)
class Annotation:
    """A constant declared a `Nat`, `Prob` or `Dist`, or a larger type with them, rightly or not."""

    place: Location
    text: str
    constant: Term
    declared: Type


@dataclass(frozen=True)
class Caution:
    """Notation that a reader may well take to mean something else."""

    place: Location
    message: str


@dataclass(frozen=True, eq=False)
class Statement:
    """For all finite types and parameters of their declared types, the hypotheses imply the claims.

    A `let` is already substituted wherever it is used; `lets` keeps the names for explanations.
    """

    kind: Kind
    name: str
    place: Location
    type_parameters: tuple[TypeVariable, ...]
    parameters: tuple[Parameter, ...]
    hypotheses: tuple[Term, ...]
    claims: tuple[Term, ...]
    lets: tuple[tuple[str, Term], ...] = ()
    named_hypotheses: tuple[tuple[str, Term], ...] = field(default=(), kw_only=True)  # for its proof to cite
    scope: tuple[tuple[str, int], ...] = ()
    doc: str = ""
    source: str = ""
    text: str = field(default="", repr=False)  # as written, proof included
    # (longest chain of imports below its file, position in the file): a proof cites only lower ranks.
    rank: tuple[int, int] = (0, 0)
    proof: Block | None = field(default=None, repr=False)
    # One tuple for each `trigger` line: when all its terms are in sight, the automation uses this statement.
    triggers: tuple[tuple[Term, ...], ...] = field(default=(), repr=False)
    # The statements with triggers that its proof may use unasked.
    auto_lemmas: tuple[Statement, ...] = field(default=(), repr=False)
    # The earlier statements, from which a search for its proof may choose.
    background: tuple[Statement, ...] = field(default=(), repr=False)
    annotations: tuple[Annotation, ...] = field(default=(), repr=False)  # its definitions' too
    cautions: tuple[Caution, ...] = field(default=(), repr=False)  # likewise

    @cached_property
    def key(self) -> str:
        """Names it among all loaded files, in any process."""
        return f"{self.place.file}::{self.name}"

    @cached_property
    def lines(self) -> list[str]:
        """Of its text. The first stands at its place."""
        return re.split(r"\r\n?|\n", self.text.rstrip())

    @cached_property
    def premises(self) -> tuple[Term, ...]:
        """What the parameters' types say, then the hypotheses."""
        typed = (constraint(p.variable, p.declared) for p in self.parameters)
        return (*(term for term in typed if term is not TRUE), *self.hypotheses)

    @cached_property
    def formula(self) -> Term:
        """The whole statement as one closed term."""
        formula = make("implies", conjunction(self.premises), conjunction(self.claims))
        for parameter in reversed(self.parameters):
            formula = big_operator("all", parameter.variable, formula)
        return formula

    @property
    def cited(self) -> dict[Statement, Location]:
        """The statements that its proof names, each where it is first named."""
        places: dict[Statement, Location] = {}
        for citation in parts_of(self.proof, Citation):
            if isinstance(citation.target, Statement):
                places.setdefault(citation.target, citation.place)
        return places

    @property
    def citable(self) -> frozenset[Statement]:
        """All that its proof may use."""
        return frozenset([*self.auto_lemmas, *self.background, *self.cited])


def parts_of(part: object, kind: type[_Part]) -> Iterator[_Part]:
    """The outermost parts of this kind in a proof. The statements that it cites are not entered."""
    if isinstance(part, kind):
        yield part
    elif isinstance(part, tuple) or (is_dataclass(part) and not isinstance(part, Statement)):
        for inner in part if isinstance(part, tuple) else [getattr(part, f.name) for f in fields(part)]:
            yield from parts_of(inner, kind)


@dataclass(frozen=True, eq=False)
class DefinitionEntry:
    """A definition as its file presents it."""

    definition: Definition
    place: Location
    doc: str
    text: str

    @property
    def name(self) -> str:
        return self.definition.name


@dataclass(frozen=True)
class Citation:
    """`name[types](arguments)`. What is left out, or written `_`, is `None` and is found by matching.

    An argument's type is its parameter's, under `types`.
    """

    place: Location
    target: Statement | str  # a string names a fact of this proof, or one of the kernel's axioms
    types: tuple[Type | None, ...] = ()
    arguments: tuple[Term | None, ...] = ()


@dataclass(frozen=True)
class Let:
    place: Location
    name: str
    value: Term


@dataclass(frozen=True)
class Have:
    place: Location
    name: str | None
    claim: Term
    proof: Block  # `by a, b` is a block of one `Use`


@dataclass(frozen=True)
class Use:
    place: Location
    citations: tuple[Citation, ...]


@dataclass(frozen=True)
class Fix:
    place: Location
    variables: tuple[Term, ...]


@dataclass(frozen=True)
class Suppose:
    place: Location
    name: str | None
    assumption: Term


@dataclass(frozen=True)
class Obtain:
    place: Location
    name: str | None
    variable: Term
    condition: Term  # includes what the variable's declared type says
    proof: Block  # of `any(condition for variable in its type)`


@dataclass(frozen=True)
class Witness:
    place: Location
    value: Term


@dataclass(frozen=True)
class Case:
    place: Location
    condition: Term | None  # None for `else`
    proof: Block


@dataclass(frozen=True)
class Cases:
    place: Location
    cases: tuple[Case, ...]


@dataclass(frozen=True)
class Calc:
    place: Location
    links: tuple[Have, ...]
    conclusion: Term  # relates the first term to the last


@dataclass(frozen=True)
class Induct:
    place: Location
    variable: Term
    generalizing: tuple[Term, ...]
    base: Block
    step: Block  # may cite `ih`, whose arguments are the `generalizing` variables


Step = Let | Have | Use | Fix | Suppose | Obtain | Witness | Cases | Calc | Induct
Block = tuple[Step, ...]


def steps_in(block: Block) -> Iterator[Step | Case]:
    """Every step, case and link of a `calc`, at any depth, in the order of the text."""
    for step in block:
        yield step
        match step:
            case Have(proof=inner) | Obtain(proof=inner) | Calc(links=inner):
                yield from steps_in(inner)
            case Induct(base=base, step=onward):
                yield from steps_in(base + onward)
            case Cases(cases=cases):
                for case in cases:
                    yield case
                    yield from steps_in(case.proof)
