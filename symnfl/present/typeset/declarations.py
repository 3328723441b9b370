"""A statement or a definition as a few lines of mathematics, each with the words that lead into it."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import reduce
from itertools import groupby
from typing import NamedTuple

from markupsafe import Markup

from symnfl.frontend import syntax
from symnfl.frontend.loader import Module
from symnfl.logic.declarations import DefinitionEntry, Statement
from symnfl.logic.terms import Definition, definitions_in
from symnfl.logic.types import Fin, Function, Product, Refined, Seq, Type
from symnfl.present.typeset.boxes import Math, as_html, fenced, gap, listed, operator, phrase, word
from symnfl.present.typeset.formulas import Notation, names_in


class Formula(NamedTuple):
    lead: str
    math: Math

    @property
    def html(self) -> Markup:
        return as_html(self.math)


def formulas(
    module: Module, declared: Statement | DefinitionEntry, link: Callable[[Definition], str] = lambda _: ""
) -> list[Formula]:
    """In the notation that its author chose. `link` gives a definition's anchor."""
    tree = module.trees[declared.name]
    if isinstance(declared, Statement):
        terms = (*declared.hypotheses, *declared.claims, *(term for _, term in declared.lets))
        known = {it.name: link(it) for it in definitions_in(*terms)}
    else:
        known = {it.name: link(it) for it in definitions_in(declared.definition.body)} | {declared.name: ""}
    outside = Notation(known, declared.text.replace(tree.doc, "", 1), is_set=module.source_map.is_set)
    with_types = outside.binding(name.text for name in tree.type_parameters)
    notation = with_types.binding(parameter.name.text for parameter in tree.parameters)
    leads = ("for all", "and all") if isinstance(declared, Statement) else ("for", "and")
    lines = list(zip(leads, _heading(tree, with_types, notation), strict=False))
    if isinstance(declared, Statement):
        lines += (("where", math) for math in dict.fromkeys(_aliases(declared, tree, notation)))
    arguments = listed(notation.name(parameter.name.text) for parameter in tree.parameters)
    for line in tree.lines if isinstance(tree, syntax.Statement) else tree.lets:
        match line:
            case syntax.Let():
                lines.append(("let", let_formula(notation, line)))
                notation = notation.binding(names_in(line.pattern))
            case syntax.Assume(value, name):
                named = label(name.text) + gap() * 3 if name else ()
                lines.append(("suppose", named + notation.formula(value)))
            case syntax.Show(value):
                lines.append(
                    ("then" if lines and lines[0][0] != "claim" else "claim", notation.formula(value))
                )
    if isinstance(tree, syntax.Definition):
        head = outside.name(declared.name) + (fenced("(", arguments, ")") if arguments else ())
        lines.append(("define", head + operator("≔", 0) + notation.formula(tree.body)))
    return [
        Formula(lead.capitalize() if i == 0 else "and" if lead == lines[i - 1][0] else lead, math)
        for i, (lead, math) in enumerate(lines)
    ]


def _heading(tree: syntax.Statement | syntax.Definition, types: Notation, names: Notation) -> Iterator[Math]:
    """Its types; then its parameters, as `n, r ∈ ℕ` for neighbours of one type."""
    if tree.type_parameters:
        yield phrase("finite non-empty sets ") + listed(names.name(it.text) for it in tree.type_parameters)
    groups = []
    for _, group in groupby(tree.parameters, key=lambda parameter: repr(parameter.annotation)):
        alike = list(group)
        assert alike[0].annotation
        groups.append(
            types.typed(listed((names.name(p.name.text) for p in alike), None), alike[0].annotation)
        )
    if groups:
        yield listed((gap() * 2 * bool(i) + group for i, group in enumerate(groups)), 0)


def _aliases(
    statement: Statement, tree: syntax.Statement | syntax.Definition, notation: Notation
) -> Iterator[Math]:
    """What each parameter's type stands for, if it is written with an alias."""
    for written, parameter in zip(tree.parameters, statement.parameters, strict=True):
        assert written.annotation
        alias, meaning = notation.type(written.annotation), notation.type(_spelt_out(parameter.declared))
        if alias != meaning:
            yield alias + operator("=", 0) + meaning


def _spelt_out(type_: Type) -> syntax.Expression:
    match type_:
        case Function(domain, result):
            return syntax.Binary("->", _spelt_out(domain), _spelt_out(result), 0)
        case Product(items):
            product = reduce(lambda left, right: syntax.Binary("*", left, right, 0), map(_spelt_out, items))
            product.parenthesised = True
            return product
        case Seq(item):
            return syntax.Index(syntax.Name("Seq"), (_spelt_out(item),))
        case Refined(name, Function(over)):
            return syntax.Index(syntax.Name(name), (_spelt_out(over),))
        case Fin(size):
            return syntax.Index(syntax.Name("Fin"), (syntax.Number(str(size), Fraction(size), True),))
    return syntax.Name(str(type_))


def label(name: str) -> Math:
    """Of a hypothesis or a fact, as a proof cites it."""
    return fenced("(", word(name), ")")


def let_formula(notation: Notation, let: syntax.Let) -> Math:
    head, value = notation.pattern(let.pattern), let.value
    while isinstance(value, syntax.Lambda):
        argument = notation.pattern(value.pattern)
        head += fenced("(", argument, ")") if isinstance(value.pattern.target, str) else argument
        notation, value = notation.binding(names_in(value.pattern)), value.body
    return head + operator("≔", 0) + notation.formula(value)
