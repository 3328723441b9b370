"""Reads a pattern: an expression with holes, each of the most general type that fits its place."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, is_dataclass
from itertools import count

from symnfl.frontend import syntax as s
from symnfl.frontend.coercion import UNKNOWN
from symnfl.frontend.context import Context
from symnfl.frontend.diagnostics import Source
from symnfl.frontend.expressions import new_context
from symnfl.frontend.names import Meaning, Module, TypeName
from symnfl.frontend.parser import parse_lone_expression
from symnfl.logic.terms import Term, make, substitute_types, variable
from symnfl.logic.types import INT, Function, Type, TypeVariable, parts, with_parts
from symnfl.logic.vocabulary import BUILTIN_USAGE, TYPE_NAMES
from symnfl.proof.tactics.matching import ANY_TYPE, is_unknown


@dataclass(frozen=True)
class Pattern:
    term: Term
    names: dict[str, str]  # how each unknown was written; those written alike stand for one term


def read_pattern(text: str, modules: Sequence[Module], number: Type) -> Pattern:
    """It may name the modules' definitions. `number` is the type of a hole that could be any number."""
    source = Source("<pattern>", "<pattern>", text)
    tree = parse_lone_expression(source)
    usual = new_context(Module(source, list(modules), abbreviations=modules[0].abbreviations))
    holes = _Holes(usual, tree, number)
    term = _PatternContext(source, usual.module, holes.read, usual.annotations, holes=holes).line(tree)
    return Pattern(term, holes.names)


def _nodes(part: object) -> Iterator[s.Node]:
    if isinstance(part, s.Node):
        yield part
    if isinstance(part, tuple) or is_dataclass(part):
        for inner in part if isinstance(part, tuple) else [getattr(part, f.name) for f in fields(part)]:
            yield from _nodes(inner)


def _as_types(node: s.Node) -> object:
    """The parts of a node that are read as types."""
    match node:
        case s.Call(s.Name("card" | "sequences"), (first, *_)):
            return first
        case s.Binary("->"):
            return node
        case s.Clause(domain=s.Binary("*") as product):
            return product
        case s.Pattern(annotation=annotation) | s.Annotated(annotation=annotation):
            return annotation
    return None


class _Holes:
    """The front end's elaboration, with a case for holes."""

    def __init__(self, usual: Context, tree: s.Expression, number: Type) -> None:
        self._usual, self._serials = usual, count()
        self.number = number
        self.names: dict[str, str] = {}
        self.in_types = {inner for node in _nodes(tree) for inner in _nodes(_as_types(node))}
        self.exponents = {it.right for it in _nodes(tree) if isinstance(it, s.Binary) and it.operator == "**"}
        self._follow_siblings: set[s.Node] = set()
        self._numbers: set[s.Node] = set()

    def is_hole(self, context: Context, node: s.Node, *, called: bool = False) -> bool:
        """A longer name that is called must be known, so that a misspelt one does not match everything."""
        if not isinstance(node, s.Name) or (node.text in context.local and node.text != "_"):
            return False
        if len(node.text) == 1 and node.text.isascii():
            return True
        is_known = node.text in (*BUILTIN_USAGE, *TYPE_NAMES) or self._usual.meaning(node) is not None
        return not is_known and (not called or (len(node.text) == 1 and node.text.islower()))

    def read(self, context: Context, node: s.Expression, guess: Type) -> Term:
        if self.is_hole(context, node):
            return self._unknown(context, node, self._type(context, node, guess))
        if isinstance(node, s.Call) and self.is_hole(context, node.function, called=True) and node.arguments:
            result = self._type(context, node, guess)
            if all(isinstance(it, s.Name) and not self.is_hole(context, it) for it in node.arguments):
                return self._unknown(context, node, result)  # `f(x)` is any expression in a bound x
            argument = context.read(s.as_one(node.arguments))
            function = self._unknown(context, node.function, Function(argument.type, result))
            return make("apply", function, argument)
        self._note_siblings(context, node)
        outer, self.number = self.number, INT if guess == INT else self.number
        try:
            return self._usual.elaborate(context, node, guess)
        finally:
            self.number = outer

    def _note_siblings(self, context: Context, node: s.Expression) -> None:
        match node:
            case s.Comparison(("==" | "!=", *_), siblings):
                pass
            case s.Comparison(("<" | "<=" | ">" | ">=", *_), operands):
                self._numbers.update(operands)
                return
            case s.Conditional(then, _, otherwise):
                siblings = (then, otherwise)
            case _:
                return
        heads = [it.function if isinstance(it, s.Call) else it for it in siblings]
        if not all(self.is_hole(context, head) for head in heads):
            self._follow_siblings.update(siblings)

    def _type(self, context: Context, node: s.Expression, guess: Type) -> Type:
        if node in self._follow_siblings and guess == UNKNOWN:
            raise context.needs_context(node, "nothing here gives this a type", "write `(_: Real)`")
        if (node in self._follow_siblings and guess == INT) or (node in self._numbers and guess == UNKNOWN):
            return self.number
        return self._opened(guess)

    def _opened(self, guess: Type) -> Type:
        if guess == UNKNOWN:
            return TypeVariable(f"{ANY_TYPE}{next(self._serials)}")
        return with_parts(guess, tuple(map(self._opened, parts(guess)))) if parts(guess) else guess

    def _unknown(self, context: Context, node: s.Expression, type_: Type) -> Term:
        name, written = f"?{node.start}", "".join(context.source.text[node.start : node.end].split())
        self.names[name] = name if "_" in written else written
        return variable(name, type_)


@dataclass(kw_only=True)
class _PatternContext(Context):
    holes: _Holes

    def meaning(self, name: s.Name) -> Meaning | None:
        if not self.holes.is_hole(self, name):
            return super().meaning(name)
        label = name.start if name.text == "_" else name.text
        return TypeName(TypeVariable(f"{ANY_TYPE}type {label}")) if name in self.holes.in_types else None

    def number(self, node: s.Expression) -> Term:
        return self.as_number(node, self.read(node, INT if node in self.holes.exponents else UNKNOWN))

    def as_number(self, node: s.Expression, term: Term) -> Term:
        if isinstance(term.type, TypeVariable) and is_unknown(term.args[0] if term.op == "apply" else term):
            term = substitute_types(term, {term.type: self.holes.number})
        return super().as_number(node, term)
