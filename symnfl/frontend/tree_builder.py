"""One method for each alias in `grammar.lark`: it makes that rule's node from its children."""

import re
import textwrap
from decimal import Decimal
from fractions import Fraction
from typing import Any

from symnfl import limits
from symnfl.frontend import syntax as s
from symnfl.frontend.diagnostics import Source
from symnfl.frontend.syntax import Expression, Name, Node, Pattern
from symnfl.frontend.tokens import Token

Steps = tuple[Node, ...]
Body = tuple[str, tuple[s.Let, ...], Expression]


def _text(string: Token | None) -> str:
    """A string's content. Backslashes stay, for LaTeX, except before a quote."""
    if string is None:
        return ""
    quoted = string.text.removeprefix("r")
    quotes = 3 if quoted[:3] in ('"""', "'''") else 1
    content = re.sub(r"\\(.)", lambda m: m[1] if m[1] == quoted[0] else m[0], quoted[quotes:-quotes])
    first, _, rest = content.partition("\n")
    return f"{first}\n{textwrap.dedent(rest)}".strip()


def as_one(items: tuple[Expression, ...]) -> Expression:
    """Several expressions as their tuple."""
    if len(items) == 1:
        return items[0]
    whole = s.Tuple(items)
    whole.start, whole.end = items[0].start, items[-1].end
    return whole


class TreeBuilder:
    def __init__(self, source: Source) -> None:
        self.source = source

    true = staticmethod(lambda: s.Truth(True))
    false = staticmethod(lambda: s.Truth(False))
    annotated, comprehension, conditional, lambda_ = s.Annotated, s.Comprehension, s.Conditional, s.Lambda
    alias, assume, case, parameter, proof = s.Alias, s.Assume, s.Case, s.Parameter, s.Proof
    reduction, show = s.Reduction, s.Show

    def nothing(self) -> None:
        return None

    def several(self, *items: Any) -> tuple[Any, ...]:
        return items

    def file(self, doc: Token | None, *declarations: s.Declaration) -> Node:
        return s.File(_text(doc), declarations)

    def import_(self, *modules: Name) -> Node:
        return s.Import(modules)

    def definition(
        self, name: Name, types: tuple[Name, ...], values: tuple[s.Parameter, ...], result: Any, body: Body
    ) -> Node:
        return s.Definition(name, types, values, result, *body)

    def inline_body(self, value: Expression) -> Body:
        return "", (), value

    def block_body(self, doc: Token | None, *lines: Any) -> Body:
        return _text(doc), lines[:-1], lines[-1]

    def statement(self, kind: Token, name: Name, types: Any, values: Any, doc: Any, *lines: Node) -> Node:
        return s.Statement(kind.text, name, types, values, _text(doc), lines)

    def source_line(self, string: Token) -> Node:
        return s.SourceLine(_text(string))

    def scope_line(self, *bounds: tuple[Name, s.Number]) -> Node:
        return s.ScopeLine(bounds)

    bound = several

    def trigger(self, *terms: Expression) -> Node:
        return s.Trigger(terms)

    def let(self, pattern: Pattern, annotation: Expression | None, *values: Expression) -> Node:
        return s.Let(pattern, annotation, as_one(values))

    def fact(self, *parts: Expression) -> tuple[Name | None, Expression]:
        if len(parts) == 1:
            return None, parts[0]
        if not isinstance(parts[0], Name):
            hint = "to prove a fact in steps, start them on the next line"
            raise self.source.error(parts[0], "only a fact's name can stand before this `:`", hint)
        return parts[0], parts[1]

    def have(self, *parts: Any) -> s.Have:
        return s.Have(*self.fact(*parts[:-1]), parts[-1])

    def use(self, *citations: Expression) -> Node:
        only = citations[0]
        return s.Use(only.items if len(citations) == 1 and isinstance(only, s.Tuple) else citations)

    def fix(self, *variables: s.Parameter) -> Node:
        return s.Fix(variables)

    def suppose(self, fact: tuple[Name | None, Expression]) -> Node:
        return s.Suppose(*fact)

    def obtain(self, variable: s.Parameter, *parts: Any) -> Node:
        return s.Obtain(variable, self.have(*parts))

    def witness(self, *values: Expression) -> Node:
        return s.Witness(as_one(values))

    def cases(self, *cases: s.Case) -> Node:
        return s.Cases(cases)

    def otherwise(self, steps: Steps) -> Node:
        return s.Case(None, steps)

    def calc(self, first: Expression, *links: s.Link) -> Node:
        return s.Calc(first, links)

    def link(self, relation: Token, value: Expression, steps: Steps) -> Node:
        return s.Link(relation.text, value, steps)

    def induct(self, name: Name, generalizing: tuple[Name, ...], base: Steps = (), step: Steps = ()) -> Node:
        return s.Induct(name, generalizing, base, step)

    def binary(self, left: Expression, operator: Token, right: Expression) -> Node:
        return s.Binary(operator.text, left, right, operator.start)

    def unary(self, operator: Token, operand: Expression) -> Node:
        return s.Unary(operator.text, operand)

    def comparison(self, *parts: Any) -> Node:
        return s.Comparison(tuple(operator.text for operator in parts[1::2]), parts[::2])

    def not_in(self, first: Token, last: Token) -> Token:
        return Token("not in", "not in", first.start, last.end)

    def call(self, function: Expression, *arguments: Expression) -> Node:
        return s.Call(function, arguments)

    def index(self, target: Expression, *indices: Expression) -> Node:
        return s.Index(target, indices)

    def group(self, inner: Expression) -> Node:
        inner.parenthesised = True
        return inner

    def tuple_(self, *items: Expression) -> Node:
        return s.Tuple(items)

    def list_(self, *items: Expression) -> Node:
        return s.List(items)

    def table(self, *entries: tuple[Expression, Expression]) -> Node:
        return s.Table(entries)

    def name(self, token: Token) -> Node:
        return Name(token.text)

    def number(self, token: Token) -> Node:
        text = token.text.replace("_", "").replace("−", "-")
        digits, _, exponent = text.lower().partition("e")
        if len(digits.replace(".", "")) > limits.NUMERAL_DIGITS:
            raise self.source.error(token, f"a numeral has at most {limits.NUMERAL_DIGITS:,} digits")
        if abs(float(exponent or 0)) > limits.NUMERAL_EXPONENT:
            raise self.source.error(
                token, f"a numeral's exponent is at most {limits.NUMERAL_EXPONENT:,} in size"
            )
        return s.Number(text, Fraction(Decimal(text)), text.isdigit())

    def clause(self, pattern: Pattern, draw: Token, domain: Expression, *filters: Expression) -> Node:
        return s.Clause(pattern, draw.text == "~", domain, filters)

    def patterns(self, *items: Pattern) -> Node:
        return items[0] if len(items) == 1 else Pattern(items, None)

    def name_pattern(self, name: Name) -> Node:
        return Pattern(name.text, None)

    def typed_pattern(self, pattern: Pattern, annotation: Expression) -> Node:
        if pattern.annotation:
            raise self.source.error(annotation, "this already has a type")
        return Pattern(pattern.target, annotation)
