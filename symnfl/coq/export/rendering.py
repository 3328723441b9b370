"""Expressions as Coq text, in which a large subterm or a proof that is used twice is written once."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from symnfl.coq.export.expressions import Binder, Claim, Expression, Variable
from symnfl.coq.printer import numeral

# In constants and variables written. Coq is slow to elaborate one long proof, and to declare many short ones.
_LONGEST_PROOF = 400
_COST_OF_A_DEFINITION = 12


@dataclass(eq=False, slots=True)
class _Node:
    kind: str  # constant, variable, call, fun, forall or claim
    parts: tuple[_Node, ...] = ()  # of a variable, its type; of a claim, its proof and its statement
    text: str = ""  # of a claim, its step
    free: frozenset[_Node] = frozenset()
    uses: int = 0
    size: int = 1
    is_defined: bool = False
    rendered: str = ""


@dataclass(frozen=True)
class Sentence:
    text: str
    step: str = ""


@dataclass
class Renderer:
    """`fixed` are the section's variables, over which no definition needs to abstract."""

    fixed: Sequence[Variable]
    _by_identity: dict[int, tuple[Expression, _Node]] = field(default_factory=dict)
    _by_content: dict[object, _Node] = field(default_factory=dict)
    _order: dict[_Node, int] = field(default_factory=dict)  # each after its parts
    _sentences: list[Sentence] = field(default_factory=list)

    def unbound(self, expression: Expression) -> list[Variable]:
        free = self._node(expression).free
        return [it for it, node in self._by_identity.values() if isinstance(it, Variable) and node in free]

    def sentences(self, name: str, proof: Expression, statement: Expression) -> list[Sentence]:
        """The variables, the shared parts, and last a definition of this name that uses all the variables."""
        variables = [self._node(variable) for variable in self.fixed]
        roots = self._node(proof), self._node(statement)
        self._choose_definitions(*roots, *(variable.parts[0] for variable in variables))
        for variable in variables:
            self._sentences.append(
                Sentence(f"Variable {variable.text} : {self._text(variable.parts[0], '')}.")
            )
        body, type_ = (self._text(root, "") for root in roots)
        return [*self._sentences, Sentence(f'#[using="All"] Definition {name} : {type_} := {body}.')]

    def _node(self, expression: Expression) -> _Node:
        known = self._by_identity.get(id(expression))
        if known is None:  # the expression is kept, so that no other takes its identity
            known = self._by_identity[id(expression)] = expression, self._new_node(expression)
        return known[1]

    def _new_node(self, expression: Expression) -> _Node:
        match expression:
            case tuple():
                parts = tuple([self._node(part) for part in expression])
                return self._shared("call", parts) if len(parts) > 1 else parts[0]
            case str():
                return self._shared("constant", (), expression)
            case int():
                return self._shared("constant", (), f"{numeral(expression)}%positive")
            case Binder(kind, variable, body):
                return self._shared(kind, (self._node(variable), self._node(body)))
            case Claim(proof, statement, step):
                return self._shared("claim", (self._node(proof), self._node(statement)), step)
        type_ = self._node(expression.type)
        node = _Node("variable", (type_,), f"x{len(self._order)}")
        node.free = frozenset() if expression in self.fixed else type_.free | {node}
        self._order[node] = len(self._order)
        return node

    def _shared(self, kind: str, parts: tuple[_Node, ...], text: str = "") -> _Node:
        node = self._by_content.get((kind, parts, text))
        if node is None:
            free: frozenset[_Node] = frozenset()
            for part in parts:
                free = free if part.free <= free else free | part.free
            free = free - {parts[0]} if kind in ("fun", "forall") else free
            node = self._by_content[kind, parts, text] = _Node(kind, parts, text, free)
            self._order[node] = len(self._order)
        return node

    def _choose_definitions(self, *roots: _Node) -> None:
        """A claim's statement is written only if it becomes a lemma, so the claims are settled first."""
        self._count_uses(roots)
        for node in self._order:
            node.size = self._size(node)
            if node.kind == "claim":
                repeated = node.uses > 1 and node.size > len(node.free) + _COST_OF_A_DEFINITION
                node.is_defined = bool(node.text) or repeated or node.size > _LONGEST_PROOF
            else:
                node.is_defined = self._saves_text(node)
        for node in self._order:
            node.uses, node.is_defined = 0, node.is_defined and node.kind == "claim"
        self._count_uses(roots)
        for node in self._order:
            node.size = self._size(node)
            node.is_defined = node.is_defined or (node.kind != "claim" and self._saves_text(node))

    @staticmethod
    def _saves_text(node: _Node) -> bool:
        saved = node.uses * (node.size - 1 - len(node.free)) - node.size
        return node.kind != "variable" and saved > _COST_OF_A_DEFINITION + 3 * len(node.free)

    def _count_uses(self, roots: Sequence[_Node]) -> None:
        for root in roots:
            root.uses += 1
        for node in reversed(self._order):
            for part in self._written_parts(node) if node.uses else ():
                part.uses += 1

    @staticmethod
    def _written_parts(node: _Node) -> Iterator[_Node]:
        if node.kind in ("fun", "forall"):
            yield from (node.parts[0].parts[0], node.parts[1])
        elif node.kind != "variable":
            yield from node.parts[:1] if node.kind == "claim" and not node.is_defined else node.parts
        if node.is_defined:
            yield from (variable.parts[0] for variable in node.free)

    @staticmethod
    def _size(node: _Node) -> int:
        if node.kind in ("variable", "constant"):
            return 4 + len(node.text) // 4 if node.text.endswith("%positive") else 1
        parts = node.parts[:1] if node.kind == "claim" else node.parts
        parts = (parts[0].parts[0], *parts) if node.kind in ("fun", "forall") else parts
        return sum(1 + len(part.free) if part.is_defined else part.size for part in parts)

    def _text(self, node: _Node, step: str) -> str:
        if not node.rendered:
            step = (node.kind == "claim" and node.text) or step
            node.rendered = self._definition(node, step) if node.is_defined else self._written_out(node, step)
        return node.rendered

    def _written_out(self, node: _Node, step: str) -> str:
        match node.kind:
            case "claim":
                return self._text(node.parts[0], step)
            case "fun" | "forall":
                arrow = " =>" if node.kind == "fun" else ","
                binder, body = self._binder(node.parts[0], step), self._text(node.parts[1], step)
                return f"({node.kind} {binder}{arrow} {body})"
            case "call":
                head, *rest = (self._text(part, step) for part in node.parts)
                return (
                    f"({rest[0]} {head} {rest[1]})" if head in ("->", "<:") else f"({head} {' '.join(rest)})"
                )
        return node.text

    def _binder(self, variable: _Node, step: str) -> str:
        return f"({variable.text} : {self._text(variable.parts[0], step)})"

    def _definition(self, node: _Node, step: str) -> str:
        parameters = sorted(node.free, key=self._order.__getitem__)
        head = [f"{'p' if node.kind == 'claim' else 't'}{self._order[node]}"]
        declared = [self._binder(it, step) for it in parameters]
        declared += [":", self._text(node.parts[1], step)] if node.kind == "claim" else []
        text = " ".join(["Definition", *head, *declared, ":=", self._written_out(node, step)])
        self._sentences.append(Sentence(f"{text}.", step))
        return f"({' '.join([*head, *(it.text for it in parameters)])})" if parameters else head[0]
