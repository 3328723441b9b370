"""Lark's parse tree to the nodes of `syntax`, each with its span."""

import re
import textwrap
from decimal import Decimal
from fractions import Fraction
from typing import Any

from lark import Tree

from symnfl import limits
from symnfl.frontend import syntax as s
from symnfl.frontend.diagnostics import Source
from symnfl.frontend.tokens import LAYOUT, Token

_NODES: dict[str, Any] = {
    re.sub(r"\B(?=[A-Z])", "_", name).lower(): node
    for name, node in vars(s).items()
    if isinstance(node, type)
}
_EXPRESSIONS = {rule for rule, node in _NODES.items() if issubclass(node, s.Expression)}
_KEEPS_SYMBOLS = ("binary", "unary", "truth", "words")


class TreeBuilder:
    """The tree keeps all tokens, so its leaves are `tokens`, in order."""

    def __init__(self, source: Source, tokens: list[Token]) -> None:
        self.source, self.tokens = source, tokens
        self.position = self.end = 0

    def build(self, tree: Tree[Any], depth: int) -> Any:
        first = self.tokens[self.position]
        depth += tree.data in _EXPRESSIONS
        if depth > limits.NESTING:
            hint = (
                "each operator in a chain counts: use `sum`, `all` or a table, or bracket it in shorter parts"
            )
            raise self.source.error(first, f"this expression is nested more than {limits.NESTING} deep", hint)
        children = []
        for child in tree.children:
            if isinstance(child, Tree):
                children.append(self.build(child, depth))
                continue
            token = self.tokens[self.position]
            self.position, self.end = self.position + 1, self.end if token.kind in LAYOUT else token.end
            if child.type in ("NAME", "NUMBER", "STRING"):
                children.append(self._leaf(token))
            elif tree.data in _KEEPS_SYMBOLS:
                children.append(token)
        node = self._node(tree.data, children)
        has_own_span = isinstance(node, s.Node) and tree.data != "one"
        return node.between(first.start, self.end) if has_own_span else node

    def _node(self, rule: str, children: list[Any]) -> Any:
        match rule, children:
            case "several", _:
                return tuple(children)
            case "one", _:
                return s.as_one(tuple(children))
            case "nothing", _:
                return None
            case "no_text", _:
                return ""
            case "words", _:
                return " ".join(token.text for token in children)
            case "binary", [left, operator, right]:
                return s.Binary(operator.text, left, right, operator.start)
            case "unary", [operator, operand]:
                return s.Unary(operator.text, operand)
            case "truth", [token]:
                return s.Truth(token.text == "True")
            case "comparison", _:
                return s.Comparison(tuple(children[1::2]), tuple(children[::2]))
            case "call" | "index", [head, *rest]:
                return _NODES[rule](head, tuple(rest))
            case "tuple" | "list" | "set" | "table", _:
                return _NODES[rule](tuple(children))
            case "big_operator", [function, first, second, clauses]:
                return s.BigOperator(function, s.as_one((first, second)), clauses)
            case "assume", [s.Name() as name, value]:
                return s.Assume(value, name)
            case "assume", [name, _]:
                raise self.source.error(name, "only a hypothesis's name can stand before this `:`")
            case "group", [inner]:
                inner.parenthesised = True
                return inner
            case "clause", [pattern, draw, domain, *filters]:
                return s.Clause(pattern, draw == "~", domain, tuple(filters))
            case "patterns", _:
                return children[0] if len(children) == 1 else s.Pattern(tuple(children), None)
            case "name_pattern", [name]:
                return s.Pattern(name.text, None)
            case "typed_pattern", [pattern, annotation]:
                if pattern.annotation:
                    raise self.source.error(annotation, "this already has a type")
                return s.Pattern(pattern.target, annotation)
            case "use", [[s.Tuple(citations)]]:
                return s.Use(citations)
            case ("otherwise", [_]) | ("have", [_, _]) | ("suppose", [_]):
                return _NODES.get(rule, s.Case)(None, *children)
            case "have" | "suppose", [name, *_] if not isinstance(name, s.Name):
                hint = "to prove a fact in steps, start them on the next line"
                raise self.source.error(name, "only a fact's name can stand before this `:`", hint)
        return _NODES[rule](*children)

    def _leaf(self, token: Token) -> s.Node | str:
        if token.kind == "STRING":
            return _content(token.text)
        node = s.Name(token.text) if token.kind == "NAME" else self._number(token)
        return node.between(token.start, token.end)

    def _number(self, token: Token) -> s.Number:
        text = token.text.replace("_", "").replace("−", "-")
        digits, _, exponent = text.lower().partition("e")
        if len(digits.replace(".", "")) > limits.NUMERAL_DIGITS:
            raise self.source.error(token, f"a numeral has at most {limits.NUMERAL_DIGITS:,} digits")
        if abs(float(exponent or 0)) > limits.NUMERAL_EXPONENT:
            raise self.source.error(
                token, f"a numeral's exponent is at most {limits.NUMERAL_EXPONENT:,} in size"
            )
        return s.Number(text, Fraction(Decimal(text)), text.isdigit())


def _content(string: str) -> str:
    """Backslashes stay, for LaTeX, except before a quote."""
    quoted = string.removeprefix("r")
    quotes = 3 if quoted[:3] in ('"""', "'''") else 1
    content = re.sub(r"\\(.)", lambda m: m[1] if m[1] == quoted[0] else m[0], quoted[quotes:-quotes])
    first, _, rest = content.partition("\n")
    return f"{first}\n{textwrap.dedent(rest)}".strip()
