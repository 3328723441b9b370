"""The surface syntax tree: a file as it was written, before names and types mean anything.

Types and citations are expressions here. `start` and `end` are offsets into the normalised text.
"""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, dataclass_transform


@dataclass_transform(eq_default=False)
def _node(cls: type[Any]) -> Any:
    return dataclass(eq=False, repr=False)(cls)


class Node:
    start = 0
    end = 0
    parenthesised = False

    def __repr__(self) -> str:
        parts = (repr(getattr(self, name)) for name in getattr(self, "__match_args__", ()))
        return f"{type(self).__name__}({', '.join(parts)})"


class Expression(Node):
    pass


@_node
class Name(Expression):
    text: str


@_node
class Number(Expression):
    text: str
    value: Fraction
    is_integer: bool  # written without `.` or `e`


@_node
class Truth(Expression):
    value: bool


@_node
class Unary(Expression):
    operator: str  # - + not
    operand: Expression


@_node
class Binary(Expression):
    operator: str  # iff implies -> or and + - * / // % **
    left: Expression
    right: Expression
    operator_start: int


@_node
class Comparison(Expression):
    operators: tuple[str, ...]  # == != < <= > >= in, not in
    operands: tuple[Expression, ...]


@_node
class Conditional(Expression):
    then: Expression
    condition: Expression
    otherwise: Expression


@_node
class Pattern(Node):
    """A name, or a tuple of patterns; perhaps with a type."""

    target: str | tuple[Pattern, ...]
    annotation: Expression | None


@_node
class Lambda(Expression):
    pattern: Pattern
    body: Expression


@_node
class Call(Expression):
    function: Expression
    arguments: tuple[Expression, ...]


@_node
class Index(Expression):
    target: Expression
    indices: tuple[Expression, ...]


@_node
class Tuple(Expression):
    items: tuple[Expression, ...]


@_node
class List(Expression):
    items: tuple[Expression, ...]


@_node
class Table(Expression):
    entries: tuple[tuple[Expression, Expression], ...]


@_node
class Annotated(Expression):
    """`(value: Type)`"""

    value: Expression
    annotation: Expression


@_node
class Clause(Node):
    """`for pattern in domain if filter ...`, or with `~` for `in`."""

    pattern: Pattern
    weighted: bool
    domain: Expression
    filters: tuple[Expression, ...]


@_node
class Reduction(Expression):
    """`function(body for ...)`"""

    function: Expression
    body: Expression
    clauses: tuple[Clause, ...]


@_node
class Comprehension(Expression):
    """`[body for ...]`"""

    body: Expression
    clauses: tuple[Clause, ...]


@_node
class Parameter(Node):
    name: Name
    annotation: Expression | None  # only `fix` may leave it out


@_node
class Let(Node):
    pattern: Pattern
    annotation: Expression | None
    value: Expression


@_node
class SourceLine(Node):
    text: str


@_node
class Assume(Node):
    value: Expression


@_node
class Show(Node):
    value: Expression


@_node
class ScopeLine(Node):
    bounds: tuple[tuple[Name, Number], ...]


@_node
class Trigger(Node):
    terms: tuple[Expression, ...]


@_node
class Proof(Node):
    steps: tuple[Node, ...]


@_node
class Have(Node):
    name: Name | None
    claim: Expression
    steps: tuple[Node, ...]  # `by a, b` is one `Use`


@_node
class Use(Node):
    citations: tuple[Expression, ...]


@_node
class Fix(Node):
    variables: tuple[Parameter, ...]


@_node
class Suppose(Node):
    name: Name | None
    assumption: Expression


@_node
class Obtain(Node):
    variable: Parameter
    fact: Have


@_node
class Witness(Node):
    value: Expression


@_node
class Case(Node):
    condition: Expression | None  # None for `else`
    steps: tuple[Node, ...]


@_node
class Cases(Node):
    cases: tuple[Case, ...]


@_node
class Link(Node):
    relation: str
    value: Expression
    steps: tuple[Node, ...]


@_node
class Calc(Node):
    first: Expression
    links: tuple[Link, ...]


@_node
class Induct(Node):
    variable: Name
    generalizing: tuple[Name, ...]
    base: tuple[Node, ...]
    step: tuple[Node, ...]


@_node
class Import(Node):
    modules: tuple[Name, ...]


@_node
class Alias(Node):
    name: Name
    type_parameters: tuple[Name, ...]
    value: Expression


@_node
class Definition(Node):
    name: Name
    type_parameters: tuple[Name, ...]
    parameters: tuple[Parameter, ...]
    result: Expression
    doc: str
    lets: tuple[Let, ...]
    body: Expression


@_node
class Statement(Node):
    kind: str
    name: Name
    type_parameters: tuple[Name, ...]
    parameters: tuple[Parameter, ...]
    doc: str
    lines: tuple[Node, ...]  # SourceLine, Let, Assume, Show, ScopeLine, Trigger, Proof


Declaration = Import | Alias | Definition | Statement


@_node
class File(Node):
    doc: str
    declarations: tuple[Declaration, ...]
