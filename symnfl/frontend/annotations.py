"""Collects what a declaration may be warned of.

These are its constants called `Nat`, `Prob` or `Dist`, which the evaluator checks, and misleading notation.
"""

from collections.abc import Container

from symnfl.frontend import syntax as s
from symnfl.frontend.diagnostics import Source
from symnfl.logic.declarations import Annotation, Caution
from symnfl.logic.terms import Term
from symnfl.logic.types import Function, Product, Type


class Annotations:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.functions: dict[Term, Function] = {}  # their types as declared
        self.constants: dict[tuple[int, int], Annotation] = {}  # by span, since inference may read one again
        self.inherited: dict[Annotation, None] = {}  # from the definitions that are used
        self.inherited_cautions: dict[Caution, None] = {}
        self._cautions: dict[Caution, Term | None] = {}

    def declare(self, node: s.Node, term: Term, declared: Type) -> None:
        if declared == term.type:
            return
        if isinstance(declared, Function):
            self.functions[term] = declared
        if isinstance(node, s.Tuple) and isinstance(declared, Product) and term.op == "tuple":
            for item in zip(node.items, term.args, declared.items, strict=True):
                self.declare(*item)
        elif not term.free:
            text = self.source.quote(node).strip("`")
            self.constants[node.start, node.end] = Annotation(self.source.place(node), text, term, declared)

    def called(self, node: s.Call, application: Term) -> None:
        """The function's declared type annotates its argument and its result."""
        function, argument = application.args
        if declared := self.functions.get(function):
            self.declare(s.as_one(node.arguments), argument, declared.domain)
            self.declare(node, application, declared.result)

    def collected(self) -> tuple[Annotation, ...]:
        return (*self.inherited, *self.constants.values())

    def caution(self, node: s.Node, remark: str, if_unconstrained: Term | None = None) -> None:
        message = f"{self.source.quote(node)} {remark}"
        self._cautions[Caution(self.source.place(node), message)] = if_unconstrained

    def cautions(self, unconstrained: Container[Term] = ()) -> tuple[Caution, ...]:
        """`unconstrained` holds the parameters that may take any value."""
        own = (it for it, variable in self._cautions.items() if variable is None or variable in unconstrained)
        return (*self.inherited_cautions, *own)
