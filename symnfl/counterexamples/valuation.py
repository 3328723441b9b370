"""A statement's own terms at a counterexample's values, so that they can be quoted as they were written."""

from collections.abc import Mapping

from symnfl.budget import Undecided
from symnfl.counterexamples.explanation import Shown
from symnfl.counterexamples.shown_values import shown, written
from symnfl.exact.evaluator import Evaluator
from symnfl.exact.instances import Sized
from symnfl.exact.values import Rule, Value, is_listable, to_term
from symnfl.logic.printer import show
from symnfl.logic.terms import BinderName, Term, make, substitute, variable
from symnfl.logic.types import Product, Type

_LONGEST_TEXT = 2_000

Bound = Mapping[Term, Term]  # the quantified variables in sight, and their values
Assignment = tuple[tuple[str, str], ...]  # the same, as names and texts


class Valuation:
    def __init__(self, sized: Sized, evaluator: Evaluator) -> None:
        self.sized, self.evaluator = sized, evaluator
        self.names = {term: name for name, term in sized.statement.lets if term.args}

    def closed(self, term: Term, bound: Bound) -> Term:
        return substitute(self.sized.term(term), bound)

    def text(self, term: Term) -> str:
        text = show(term, self.names)
        return text if len(text) <= _LONGEST_TEXT else text[:_LONGEST_TEXT] + "..."

    def value(self, term: Term, bound: Bound) -> Value:
        return self.evaluator.value(self.closed(term, bound))

    def truth(self, term: Term, bound: Bound) -> bool | None:
        try:
            return bool(self.value(term, bound))
        except Undecided:
            return None

    def shown(self, name: str, term: Term, bound: Bound) -> Shown:
        closed = self.closed(term, bound)
        try:
            value = self.evaluator.value(closed, settled=is_listable(closed.type))
            return Shown(name, "") if isinstance(value, Rule) else shown(name, value, closed.type)
        except Undecided as error:
            return Shown(name, "", note=f"not computed: {error}")

    def fresh(self, name: str, type_: Type, bound: Bound) -> Term:
        taken = {var.data[0] for var in bound} | set(self.sized.variables) | set(self.names.values())
        while name in taken:
            name += "_"
        return variable(name, type_)

    def named(
        self, hint: BinderName, type_: Type, value: Value, bound: Bound
    ) -> tuple[Term, Bound, Assignment]:
        """A variable for the value, or a tuple of variables where the source unpacks it."""
        if isinstance(hint, tuple) and isinstance(type_, Product) and len(hint) == len(type_.items):
            parts: list[Term] = []
            at: Assignment = ()
            for item in zip(hint, type_.items, value, strict=True):
                part, bound, more = self.named(*item, bound)
                parts.append(part)
                at += more
            return make("tuple", *parts), bound, at
        var = self.fresh(hint if isinstance(hint, str) else "p", type_, bound)
        sized = self.sized.term(var)
        inner = {**bound, sized: to_term(value, sized.type)}
        return var, inner, ((var.data[0], written(value, sized.type)),)
