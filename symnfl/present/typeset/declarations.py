"""A statement or a definition as a few lines of mathematics, each with the words that lead into it."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from markupsafe import Markup

from symnfl.frontend import syntax
from symnfl.frontend.parser import parse_declaration
from symnfl.logic.declarations import DefinitionEntry, Statement
from symnfl.logic.terms import Definition, definitions_in
from symnfl.present.typeset.boxes import Math, as_html, fenced, gap, listed, operator, phrase
from symnfl.present.typeset.formulas import Notation, names_in

Linker = Callable[[Definition], str]

_parsed = lru_cache(maxsize=1)(parse_declaration)


class Formula(NamedTuple):
    lead: str
    math: Math

    @property
    def html(self) -> Markup:
        return as_html(self.math)


def formulas(declared: Statement | DefinitionEntry, link: Linker = lambda _: "") -> list[Formula]:
    return _statement(declared, link) if isinstance(declared, Statement) else _definition(declared, link)


def _statement(statement: Statement, link: Linker) -> list[Formula]:
    tree = _parsed(statement.text)
    assert isinstance(tree, syntax.Statement)
    used = definitions_in(*statement.hypotheses, *statement.claims, *(term for _, term in statement.lets))
    outside = Notation({d.name: link(d) for d in used}, statement.text.replace(tree.doc, "", 1))
    notation, lines = _heading(tree, outside, ("For all", "and all"))
    lines += [
        Formula("and" if i else "where", math) for i, math in enumerate(_aliases(statement, tree, notation))
    ]
    previous: syntax.Node | None = None
    for line in tree.lines:
        match line:
            case syntax.Let():
                notation, math = _let(notation, line)
                lead = "let"
            case syntax.Assume(value):
                lead, math = "suppose", notation.formula(value)
            case syntax.Show(value):
                lead, math = "then" if lines else "claim", notation.formula(value)
            case _:
                continue
        lines.append(
            Formula("and" if type(previous) is type(line) else lead if lines else lead.title(), math)
        )
        previous = line
    return lines


def text_and_proof(declared: Statement | DefinitionEntry) -> tuple[str, str]:
    """Its text, cut where the line `proof:` starts."""
    tree, text = _parsed(declared.text), declared.text
    lines = tree.lines if isinstance(tree, syntax.Statement) else ()
    proofs = [text.rfind("\n", 0, line.start) for line in lines if isinstance(line, syntax.Proof)]
    cut = proofs[0] if proofs else len(text)
    return text[:cut].rstrip(), text[cut + 1 :].rstrip()


def _definition(entry: DefinitionEntry, link: Linker) -> list[Formula]:
    tree = parse_declaration(entry.text)
    assert isinstance(tree, syntax.Definition)
    known = {d.name: link(d) for d in definitions_in(entry.definition.body)} | {tree.name.text: ""}
    outside = Notation(known, entry.text.replace(tree.doc, "", 1))
    notation, lines = _heading(tree, outside, ("For", "and"))
    arguments = listed(notation.name(parameter.name.text) for parameter in tree.parameters)
    head = outside.name(tree.name.text) + (fenced("(", arguments, ")") if arguments else ())
    for let in tree.lets:
        notation, math = _let(notation, let)
        lines.append(Formula("let" if lines else "Let", math))
    return [*lines, Formula("define" if lines else "Define", head + _defined_as(notation, tree.body))]


def _heading(
    tree: syntax.Statement | syntax.Definition, notation: Notation, leads: tuple[str, str]
) -> tuple[Notation, list[Formula]]:
    types = [name.text for name in tree.type_parameters]
    with_types = notation.binding(types)
    inner = with_types.binding(parameter.name.text for parameter in tree.parameters)
    sets = phrase("finite non-empty sets ") + listed(map(inner.name, types)) if types else ()
    groups = _grouped(tree.parameters, with_types, inner)
    parameters = listed((gap() * 2 * bool(i) + group for i, group in enumerate(groups)), 0)
    return inner, list(map(Formula, leads, filter(None, [sets, parameters])))


def _grouped(parameters: Iterable[syntax.Parameter], types: Notation, names: Notation) -> Iterator[Math]:
    """`n, r ∈ ℕ`, for neighbours of one type."""
    for _, group in groupby(parameters, key=lambda parameter: repr(parameter.annotation)):
        alike = list(group)
        assert alike[0].annotation
        yield types.typed(listed((names.name(p.name.text) for p in alike), None), alike[0].annotation)


def _aliases(statement: Statement, tree: syntax.Statement, notation: Notation) -> list[Math]:
    """What each parameter's type stands for, if it is written with an alias."""
    spelt_out = {}
    for written, parameter in zip(tree.parameters, statement.parameters, strict=True):
        assert written.annotation
        text, meant = (
            statement.text[written.annotation.start : written.annotation.end],
            str(parameter.declared),
        )
        if not set(re.findall(r"\w+", text)) <= set(re.findall(r"\w+", meant)):
            meaning = _parsed_type(meant)
            spelt_out[meant] = notation.type(written.annotation) + operator("=", 0) + notation.type(meaning)
    return list(spelt_out.values())


def _parsed_type(text: str) -> syntax.Expression:
    alias = parse_declaration(f"type T = {text}")
    assert isinstance(alias, syntax.Alias)
    return alias.value


def _let(notation: Notation, let: syntax.Let) -> tuple[Notation, Math]:
    head, value, inner = notation.pattern(let.pattern), let.value, notation
    while isinstance(value, syntax.Lambda):
        argument = inner.pattern(value.pattern)
        head += fenced("(", argument, ")") if isinstance(value.pattern.target, str) else argument
        inner, value = inner.binding(names_in(value.pattern)), value.body
    return notation.binding(names_in(let.pattern)), head + _defined_as(inner, value)


def _defined_as(notation: Notation, value: syntax.Expression) -> Math:
    return operator("≔", 0) + notation.formula(value)
