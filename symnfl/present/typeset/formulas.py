"""An expression in a mathematician's notation. Brackets stand wherever it could be misread."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from enum import IntEnum, auto

from symnfl.frontend import syntax
from symnfl.present.typeset import boxes
from symnfl.present.typeset.boxes import Math, fenced, listed, operator, symbol, word
from symnfl.present.typeset.tex_text import GREEK


class Binds(IntEnum):
    """How tightly a form holds together."""

    OPEN = auto()  # ∀, ∃ and ↦ run on to the end
    IFF = auto()
    IMPLIES = auto()
    OR = auto()
    AND = auto()
    COMPARISON = auto()
    ARROW = auto()
    SETS = auto()
    SUM = auto()
    BIG = auto()  # ∑ runs on over a product
    PRODUCT = auto()
    POWER = auto()
    ATOM = auto()


Form = tuple[Math, Binds]

_LOGIC = {
    "iff": ("⟺", Binds.IFF),
    "implies": ("⟹", Binds.IMPLIES),
    "or": ("∨", Binds.OR),
    "and": ("∧", Binds.AND),
}
_RELATIONS = {"==": "=", "!=": "≠", "<=": "≤", ">=": "≥", "in": "∈", "not in": "∉"}
_INCLUSIONS = {"<=": "⊆", "<": "⊊", ">=": "⊇", ">": "⊋"}
_SET_OPERATORS = {"|": "∪", "&": "∩", "-": "∖"}
_FENCES = {"abs": "||", "card": "||", "floor": "⌊⌋", "ceil": "⌈⌉"}
_NUMBER_SETS = {"Nat": "ℕ", "Int": "ℤ", "Real": "ℝ"}
_SPELT_OUT = {name.removeprefix("var"): letter for letter, name in reversed(GREEK.items())}
_ONE = boxes.number("1")
_WIDEST_CASES = 56


def relation(sign: str, between_sets: bool) -> Math:
    signs = _RELATIONS | _INCLUSIONS if between_sets else _RELATIONS
    return operator(signs.get(sign, sign), Binds.COMPARISON)


def names_in(pattern: syntax.Pattern) -> Iterator[str]:
    if isinstance(pattern.target, str):
        yield pattern.target
    else:
        for part in pattern.target:
            yield from names_in(part)


@dataclass(frozen=True)
class Notation:
    """The names in force. Any name may hide a built-in, and is then set as any other name."""

    definitions: Mapping[str, str]  # each with the anchor to link to, or ""
    text: str = ""  # of the whole declaration
    local: frozenset[str] = frozenset()
    is_set: Callable[[syntax.Expression], bool] = lambda _: False

    def binding(self, names: Iterable[str]) -> Notation:
        return replace(self, local=self.local.union(names))

    def _built_in(self, node: syntax.Expression) -> str:
        name = node.text if isinstance(node, syntax.Name) else ""
        return "" if name in self.local or name in self.definitions else name

    def name(self, text: str) -> Math:
        link = "" if text in self.local else self.definitions.get(text, "")
        stem, digits = found.groups() if (found := re.fullmatch(r"([^\W\d_]+)([0-9]+)", text)) else (text, "")
        letter = _SPELT_OUT.get(stem, stem)
        # `delta` is δ, unless the declaration has a δ too.
        if len(letter) > 1 or letter != stem and letter in self.text:
            return word(text, link)
        return boxes.subscript(word(letter, link), boxes.number(digits)) if digits else word(letter, link)

    def pattern(self, pattern: syntax.Pattern) -> Math:
        names = self.binding(names_in(pattern))
        if isinstance(pattern.target, str):
            return names.name(pattern.target)
        return fenced("(", listed(map(self.pattern, pattern.target)), ")")

    def type(self, node: syntax.Expression, least: Binds = Binds.OPEN) -> Math:
        """A type, or whatever else a variable runs over."""
        match node:
            case syntax.Binary("->", left, right):
                arrow = operator("→", Binds.ARROW)
                form = self.type(left, Binds.SUM) + arrow + self.type(right, Binds.ARROW), Binds.ARROW
            case syntax.Binary("*", left, right):
                first = self.type(left, Binds.ATOM if left.parenthesised else Binds.PRODUCT)
                form = first + operator("×") + self.type(right, Binds.ATOM), Binds.PRODUCT
            case syntax.Index(syntax.Name(text), indices):
                form = self.name(text) + fenced("[", listed(map(self.type, indices)), "]"), Binds.ATOM
            case _ if self._built_in(node) in _NUMBER_SETS:
                form = word(_NUMBER_SETS[self._built_in(node)]), Binds.ATOM
            case _ if self._built_in(node) == "Prob":
                form = fenced("[", listed([boxes.number("0"), _ONE], None), "]"), Binds.ATOM
            case _:
                form = self._form(node)
        return _at_least(form, least)

    def typed(self, names: Math, type_: syntax.Expression) -> Math:
        is_function = isinstance(type_, syntax.Binary) and type_.operator == "->"
        return names + operator(":" if is_function else "∈") + self.type(type_, Binds.ARROW)

    def formula(self, node: syntax.Expression, least: Binds = Binds.OPEN) -> Math:
        return _at_least(self._form(node), least)

    def _counted(self, node: syntax.Expression) -> Form:
        """Where a number is expected, a condition stands for its indicator."""
        match node:
            case syntax.Comparison() | syntax.Unary("not") | syntax.Binary("and" | "or" | "implies" | "iff"):
                return (boxes.INDICATOR, *fenced("[", self.formula(node), "]")), Binds.ATOM
        return self._form(node)

    def _number(self, node: syntax.Expression, least: Binds = Binds.OPEN) -> Math:
        return _at_least(self._counted(node), least)

    def _form(self, node: syntax.Expression) -> Form:
        match node:
            case syntax.Name(text):
                return self.name(text), Binds.ATOM
            case syntax.Number(text):
                return boxes.number(text.replace("_", "")), Binds.POWER if "e" in text.lower() else Binds.ATOM
            case syntax.Truth(value):
                return word(str(value)), Binds.ATOM
            case syntax.Unary("not", operand):
                return symbol("¬") + self.formula(operand, Binds.ATOM), Binds.AND
            case syntax.Unary(sign, operand):
                return symbol(sign.replace("-", "−")) + self._number(operand, Binds.BIG), Binds.SUM
            case syntax.Binary():
                return self._binary(node)
            case syntax.Comparison(relations, (first, *others)):
                math = self.formula(first, Binds.SETS)
                for sign, operand in zip(relations, others, strict=True):
                    math += relation(sign, self.is_set(first)) + self.formula(operand, Binds.SETS)
                return math, Binds.COMPARISON
            case syntax.Conditional():
                return self._cases(node), Binds.OPEN
            case syntax.Lambda(pattern, body):
                inner = self.binding(names_in(pattern))
                return self.pattern(pattern) + operator("↦", Binds.OPEN) + inner.formula(body), Binds.OPEN
            case syntax.Call(function, arguments):
                return self._call(function, arguments)
            case syntax.Index(target, indices):
                is_generic = (
                    isinstance(target, syntax.Name) and target.text in self.definitions.keys() - self.local
                )
                inside = listed(map(self.type if is_generic else self.formula, indices))
                return self.formula(target, Binds.ATOM) + fenced("[", inside, "]"), Binds.ATOM
            case syntax.Tuple(items):
                return fenced("(", listed(map(self.formula, items)), ")"), Binds.ATOM
            case syntax.List(items):
                return fenced("[", listed(map(self.formula, items)), "]"), Binds.ATOM
            case syntax.Table(entries):
                pairs = (self.formula(key) + operator("↦") + self._flat(value) for key, value in entries)
                return fenced("{", listed(pairs), "}"), Binds.ATOM
            case syntax.Annotated(value, annotation):
                inside = self.formula(value, Binds.SUM) + operator(":") + self.type(annotation)
                return fenced("(", inside, ")"), Binds.ATOM
            case syntax.Comprehension(body, clauses) | syntax.SetComprehension(body, clauses):
                inner, lines = self._clauses(clauses)
                inside = inner.formula(body, Binds.COMPARISON) + operator("∣", 0) + listed(lines, 1)
                opener, closer = "[]" if isinstance(node, syntax.Comprehension) else "{}"
                return fenced(opener, inside, closer), Binds.ATOM
            case syntax.BigOperator(function, body, clauses):
                return self._reduction(function, body, clauses)
            case syntax.Set(items):
                return fenced("{", listed(map(self.formula, items)), "}"), Binds.ATOM
            case syntax.Slice(target, low, high):
                start, end = (self._number(limit, Binds.SUM) if limit else () for limit in (low, high))
                inside = start + symbol(":") + end
                return self.formula(target, Binds.ATOM) + fenced("[", inside, "]"), Binds.ATOM
            case syntax.Attribute(target, name):
                return self.formula(target, Binds.ATOM) + symbol(".") + word(name.text), Binds.ATOM
        raise TypeError(f"no notation for {type(node).__name__}")

    def _flat(self, node: syntax.Expression) -> Math:
        """A table's fractions stay on the line, so that a long table can wrap."""
        match node:
            case syntax.Binary("/", syntax.Number() as top, syntax.Number() as bottom):
                return self.formula(top) + symbol("/") + self.formula(bottom)
        return self.formula(node)

    def _cases(self, node: syntax.Expression) -> Math:
        """Behind a brace; or in words if that is too wide for a line, since a brace cannot be broken."""
        branches = []
        while isinstance(node, syntax.Conditional):
            branches.append((self._form(node.then), self._form(node.condition)))
            node = node.otherwise
        last = self._form(node)
        rows = [(value, boxes.phrase("if ") + condition) for (value, _), (condition, _) in branches]
        braced = boxes.cases([*rows, (last[0], boxes.phrase("otherwise"))])
        if boxes.width(braced) <= _WIDEST_CASES:
            return braced
        math: Math = ()
        for value, condition in branches:
            math += boxes.phrase("if ") + _at_least(condition, Binds.IFF) + boxes.gap(0)
            math += (
                boxes.phrase(" then ") + _at_least(value, Binds.IFF) + boxes.gap(0) + boxes.phrase(" else ")
            )
        return math + last[0]

    def _binary(self, node: syntax.Binary) -> Form:
        sign, left, right = node.operator, node.left, node.right
        if sign in _LOGIC:
            mark, binds = _LOGIC[sign]
            # Few readers are sure how ⟹ groups, or whether ∧ binds tighter than ∨.
            least = Binds.OR if binds < Binds.OR else Binds.COMPARISON
            sides = (
                self.formula(side, Binds.OR if binds >= Binds.OR and _is(side, sign, "not") else least)
                for side in (left, right)
            )
            return next(sides) + operator(mark, binds) + next(sides), binds
        if sign in ("|", "&") or sign == "-" and self.is_set(node):
            first = self.formula(left, Binds.SETS if _is(left, sign) else Binds.BIG)
            joint = operator(_SET_OPERATORS[sign], Binds.SUM)
            return first + joint + self.formula(right, Binds.BIG), Binds.SETS
        if sign == "->":
            return self.type(node), Binds.ARROW
        if sign in "+-":
            joint = operator(sign.replace("-", "−"), Binds.SUM)
            return self._number(left, Binds.SUM) + joint + self._number(right, Binds.BIG), Binds.SUM
        if sign == "*":
            last = self._counted(right)
            is_coefficient = isinstance(left, syntax.Number) and left.is_integer
            joint = () if is_coefficient and isinstance(right, syntax.Name) else operator("⋅", Binds.PRODUCT)
            math = self._number(left, Binds.PRODUCT) + joint + _at_least(last, Binds.BIG)
            return math, Binds.BIG if last[1] == Binds.BIG else Binds.PRODUCT
        if sign == "%":
            math = self._number(left, Binds.POWER) + operator("mod") + self._number(right, Binds.POWER)
            return math, Binds.COMPARISON
        if sign == "**":
            return boxes.superscript(self._number(left, Binds.ATOM), self._number(right)), Binds.POWER
        while sign == "/" and isinstance(left, syntax.Binary) and left.operator == "/":
            # a / b / c is a / (b * c), also where b or c is 0.
            right = syntax.Binary("*", left.right, right, 0)
            left = left.left
        quotient = boxes.fraction(self._number(left), self._number(right))
        return (quotient, Binds.POWER) if sign == "/" else (fenced("⌊", quotient, "⌋"), Binds.ATOM)

    def _call(self, function: syntax.Expression, arguments: tuple[syntax.Expression, ...]) -> Form:
        match self._built_in(function), arguments:
            case name, (only,) if name in _FENCES:
                inside = self.type(only) if name == "card" else self._number(only)
                return fenced(_FENCES[name][0], inside, _FENCES[name][1]), Binds.ATOM
            case "log", (only, base):
                logarithm = boxes.subscript(word("log"), self._number(base))
                return logarithm + fenced("(", self._number(only), ")"), Binds.ATOM
            case "log2" | "log10" as name, (only,):
                logarithm = boxes.subscript(word("log"), boxes.number(name.removeprefix("log")))
                return logarithm + fenced("(", self._number(only), ")"), Binds.ATOM
            case "sqrt", (only,):
                return boxes.square_root(self._number(only)), Binds.POWER
            case "factorial", (only,):
                return self._number(only, Binds.ATOM) + symbol("!"), Binds.POWER
            case "binomial", (top, bottom):
                return boxes.binomial(self._number(top), self._number(bottom)), Binds.ATOM
            case "integral", (syntax.Lambda(pattern, body), low, high):
                integrand = self.binding(names_in(pattern))._number(body, Binds.PRODUCT)
                measure = boxes.gap() + boxes.phrase("d") + self.pattern(pattern)
                sign = boxes.big("∫", [self._number(low)], self._number(high))
                return sign + integrand + measure, Binds.BIG
            case "sequences", (items, length):
                return boxes.superscript(self.type(items, Binds.ATOM), self._number(length)), Binds.POWER
        inside = listed(map(self.formula, arguments))
        return self.formula(function, Binds.ATOM) + fenced("(", inside, ")"), Binds.ATOM

    def _range(self, clause: syntax.Clause) -> tuple[Math, syntax.Expression] | None:
        """Its first value, and the one after its last."""
        match clause.domain:
            case syntax.Call(function, (*first, end)) if self._built_in(function) == "range":
                return self._number(first[0], Binds.SUM) if first else boxes.number("0"), end
        return None

    def _last_before(self, end: syntax.Expression) -> Math:
        match end:
            case syntax.Binary("+", last, syntax.Number("1")):
                return self._number(last, Binds.SUM)
            case syntax.Number(_, value, True) if 0 < value < 10**18:
                return boxes.number(str(value - 1))
        return self._number(end, Binds.SUM) + operator("−") + _ONE

    def _runs_over(self, clause: syntax.Clause) -> Math:
        variable = self.pattern(clause.pattern)
        if clause.weighted:
            return variable + operator("∼") + self.formula(clause.domain, Binds.SUM)
        if limits := self._range(clause):
            # Said with ∈, since `0 ≤ k < n` would not say that k is whole.
            ends = listed([limits[0], word("…"), self._last_before(limits[1])], None)
            return variable + operator("∈") + fenced("{", ends, "}")
        return self.typed(variable, clause.domain)

    def _clauses(
        self, clauses: Iterable[syntax.Clause], *, filters: bool = True
    ) -> tuple[Notation, list[Math]]:
        inner, lines = self, []
        for clause in clauses:
            lines.append(inner._runs_over(clause))
            inner = inner.binding(names_in(clause.pattern))
            lines += [inner.formula(condition, Binds.IFF) for condition in clause.filters if filters]
        return inner, lines

    def _reduction(
        self, function: syntax.Expression, body: syntax.Expression, clauses: tuple[syntax.Clause, ...]
    ) -> Form:
        name = self._built_in(function)
        if name in ("all", "any"):
            return self._quantified(name, body, clauses), Binds.OPEN
        if name in ("sum", "prod"):
            return self._accumulated("∑" if name == "sum" else "∏", body, clauses), Binds.BIG
        if name in ("E", "Pr", "Var", "Cov") or name == "mean" and any(clause.weighted for clause in clauses):
            inner, lines = self._clauses(clauses, filters=False)
            inside = inner.formula(body, Binds.IFF) if name == "Pr" else inner._number(body)
            if name == "Cov" and isinstance(body, syntax.Tuple):
                inside = listed(map(inner._number, body.items))
            given = [inner.formula(condition, Binds.OR) for clause in clauses for condition in clause.filters]
            inside += operator("∣", 0) + listed(given, 1) if given else ()
            return boxes.big("𝔼" if name in ("E", "mean") else name, lines) + fenced(
                "[", inside, "]"
            ), Binds.POWER
        inner, lines = self._clauses(clauses)
        sign = boxes.big(name if name in ("min", "max", "argmin", "argmax") else "mean", lines)
        return sign + inner._number(body, Binds.BIG), Binds.BIG

    def _accumulated(self, sign: str, body: syntax.Expression, clauses: tuple[syntax.Clause, ...]) -> Math:
        if not clauses:
            return self._number(body, Binds.BIG)
        clause = clauses[0]
        inner, lines = self._clauses([clause])
        last: Math = ()
        if limits := self._range(clause):
            lines[0] = self.pattern(clause.pattern) + operator("=") + limits[0]
            last = self._last_before(limits[1])
        return boxes.big(sign, lines, last) + inner._accumulated(sign, body, clauses[1:])

    def _quantified(self, name: str, body: syntax.Expression, clauses: tuple[syntax.Clause, ...]) -> Math:
        """`∀ x ∈ A with condition: body`, which reads alike for ∃."""
        math: Math = ()
        inner = self
        for clause in clauses:
            inner, (domain, *conditions) = inner._clauses([clause])
            math += symbol("∀" if name == "all" else "∃") + domain
            if conditions:
                math += boxes.gap(Binds.IFF) + boxes.phrase(" with ") + listed(conditions, Binds.IFF)
            # After a condition, a comma would make the body look like one more.
            math += (operator(":") if conditions else symbol(",")) + boxes.gap() + boxes.gap(Binds.OPEN)
        return math + inner.formula(body)


def _is(node: syntax.Expression, *operators: str) -> bool:
    return isinstance(node, syntax.Binary | syntax.Unary) and node.operator in operators


def _at_least(form: Form, least: Binds) -> Math:
    math, binds = form
    return math if binds >= least else fenced("(", math, ")")
