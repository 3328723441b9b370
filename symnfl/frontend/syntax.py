"""The surface syntax tree: a file as it was written, before names and types mean anything.

Types and citations are expressions here.
"""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import Self, dataclass_transform

from symnfl.frontend.diagnostics import BadInput, Span


@dataclass_transform(eq_default=False)
class Node(Span):
    """Each subclass is a dataclass of its own fields."""

    start = end = 0
    parenthesised = False

    def __init_subclass__(cls) -> None:
        dataclass(eq=False)(cls)

    def between(self, start: int, end: int) -> Self:
        self.start, self.end = start, end
        return self


class Expression(Node):
    pass


class Name(Expression):
    text: str


class Number(Expression):
    text: str
    value: Fraction
    is_integer: bool  # written without `.` or `e`


class Truth(Expression):
    value: bool


class Unary(Expression):
    operator: str  # - + not
    operand: Expression


class Binary(Expression):
    operator: str  # iff implies -> or and | & + - * / // % **
    left: Expression
    right: Expression
    operator_start: int


class Comparison(Expression):
    operators: tuple[str, ...]  # == != < <= > >= in, not in
    operands: tuple[Expression, ...]


class Conditional(Expression):
    then: Expression
    condition: Expression
    otherwise: Expression


class Pattern(Node):
    """A name, or a tuple of patterns; perhaps with a type."""

    target: str | tuple[Pattern, ...]
    annotation: Expression | None


class Lambda(Expression):
    pattern: Pattern
    body: Expression


class Call(Expression):
    function: Expression
    arguments: tuple[Expression, ...]


class Index(Expression):
    target: Expression
    indices: tuple[Expression, ...]


class Slice(Expression):
    target: Expression
    low: Expression | None
    high: Expression | None
    step: Expression | None = None


class Attribute(Expression):
    """`target.name`"""

    target: Expression
    name: Name


class Tuple(Expression):
    items: tuple[Expression, ...]


class List(Expression):
    items: tuple[Expression, ...]


class Set(Expression):
    items: tuple[Expression, ...]


class Table(Expression):
    entries: tuple[tuple[Expression, Expression], ...]


class Annotated(Expression):
    """`(value: Type)`"""

    value: Expression
    annotation: Expression


class Clause(Node):
    """`for pattern in domain if filter ...`, or with `~` for `in`."""

    pattern: Pattern
    weighted: bool
    domain: Expression
    filters: tuple[Expression, ...]


class BigOperator(Expression):
    """`function(body for ...)`"""

    function: Expression
    body: Expression
    clauses: tuple[Clause, ...]


class Comprehension(Expression):
    """`[body for ...]`"""

    body: Expression
    clauses: tuple[Clause, ...]


class SetComprehension(Expression):
    """`{body for ...}`"""

    body: Expression
    clauses: tuple[Clause, ...]


class Parameter(Node):
    name: Name
    annotation: Expression | None  # only `fix` may leave it out


class Let(Node):
    pattern: Pattern
    annotation: Expression | None
    value: Expression


class SourceLine(Node):
    text: str


class Assume(Node):
    value: Expression
    name: Name | None = None


class Show(Node):
    value: Expression


class ScopeLine(Node):
    bounds: tuple[tuple[Name, Number], ...]


class Trigger(Node):
    terms: tuple[Expression, ...]


class Proof(Node):
    steps: tuple[Node, ...]


class Have(Node):
    name: Name | None
    claim: Expression
    steps: tuple[Node, ...]  # `by a, b` is one `Use`


class Use(Node):
    citations: tuple[Expression, ...]


class Fix(Node):
    variables: tuple[Parameter, ...]


class Suppose(Node):
    name: Name | None
    assumption: Expression


class Obtain(Node):
    variable: Parameter
    fact: Have


class Witness(Node):
    value: Expression


class Case(Node):
    condition: Expression | None  # None for `else`
    steps: tuple[Node, ...]


class Cases(Node):
    cases: tuple[Case, ...]


class Link(Node):
    relation: str
    value: Expression
    steps: tuple[Node, ...]


class Calc(Node):
    first: Expression
    links: tuple[Link, ...]


class Induct(Node):
    variable: Name
    generalizing: tuple[Name, ...]
    base: tuple[Node, ...] = ()
    step: tuple[Node, ...] = ()


class Import(Node):
    modules: tuple[Name, ...]


class Alias(Node):
    name: Name
    type_parameters: tuple[Name, ...]
    value: Expression


class Definition(Node):
    name: Name
    type_parameters: tuple[Name, ...]
    parameters: tuple[Parameter, ...]
    result: Expression
    doc: str
    lets: tuple[Let, ...]
    body: Expression


class Statement(Node):
    kind: str
    name: Name
    type_parameters: tuple[Name, ...]
    parameters: tuple[Parameter, ...]
    doc: str
    lines: tuple[Node, ...]  # SourceLine, Let, Assume, Show, ScopeLine, Trigger, Proof


class Unparsed(Node):
    """Text with a syntax error, and what it may have been meant to do."""

    error: BadInput
    may_declare: tuple[str, ...]
    may_import: bool


Declaration = Import | Alias | Definition | Statement


def as_one(items: tuple[Expression, ...]) -> Expression:
    """Several expressions as their tuple."""
    return items[0] if len(items) == 1 else Tuple(items).between(items[0].start, items[-1].end)
