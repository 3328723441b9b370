"""Proof steps as text that parses back to the same steps."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from symnfl.logic import declarations as written
from symnfl.logic.declarations import Block, Citation, Statement, Step, parts_of
from symnfl.logic.printer import show, unused_name
from symnfl.logic.relativisation import as_written
from symnfl.logic.terms import Term, definitions_in
from symnfl.logic.types import type_variables
from symnfl.logic.vocabulary import BUILTIN_USAGE, TYPE_NAMES

_INDENT = "    "
_RELATIONS = {"eq": "==", "le": "<=", "lt": "<", "ge": ">=", "gt": ">"}


def show_proof(steps: Block, statement: Statement) -> str:
    """A `proof:` block, indented to go under the statement's last line.

    The variables that its steps introduce are renamed where they would hide another name.
    """
    own = {parameter.variable: parameter.name for parameter in statement.parameters}
    taken = {*own.values(), *(name for name, _ in statement.lets), *BUILTIN_USAGE, *TYPE_NAMES}
    taken |= {it.name for it in statement.type_parameters}
    taken |= {it.name for it in definitions_in(*parts_of(steps, Term))}
    scope = _Scope({value: name for name, value in statement.lets} | own, taken)
    margin = re.search(r"^([ \t]+)show\b", statement.text, re.MULTILINE)
    lines = ["proof:", *_indented(scope.block(steps))]
    return "\n".join((margin[1] if margin else _INDENT) + line for line in lines)


def _indented(lines: Iterator[str]) -> Iterator[str]:
    return (_INDENT + line for line in lines)


def _named(name: str | None, claim: str) -> str:
    return f"{name}: {claim}" if name else claim


@dataclass
class _Scope:
    names: dict[Term, str]
    taken: set[str]

    def block(self, steps: Block) -> Iterator[str]:
        inner = self._copy()
        for step in steps:
            yield from inner._step(step)

    def _copy(self) -> "_Scope":
        return replace(self, names=dict(self.names), taken=set(self.taken))

    def _bind(self, value: Term, wanted: str) -> str:
        name = self.names[value] = unused_name(wanted, self.taken)
        self.taken.add(name)
        return name

    def _declared(self, variable: Term) -> str:
        return f"{self._bind(variable, variable.data[0])}: {variable.type}"

    def _text(self, term: Term, *, typed: bool = True) -> str:
        return show(term, self.names, typed=typed)

    def _step(self, step: Step) -> Iterator[str]:
        match step:
            case written.Let(_, name, value):
                text = self._text(value)
                yield f"let {self._bind(value, name)}: {value.type} = {text}"
            case written.Have(_, name, claim, proof):
                yield from self._justified(f"have {_named(name, self._text(claim))}", proof)
            case written.Use():
                yield f"use {self._citations(step)}"
            case written.Fix(_, variables):
                yield f"fix {', '.join(map(self._declared, variables))}"
            case written.Suppose(_, name, assumption):
                yield f"suppose {_named(name, self._text(assumption))}"
            case written.Obtain(_, name, variable, condition, proof):
                before = self._copy()
                head = f"obtain {self._declared(variable)} with {_named(name, self._text(condition))}"
                yield from before._justified(head, proof)
            case written.Witness(_, value):
                yield f"witness {self._text(value, typed=False)}"
            case written.Cases(_, cases):
                yield "cases:"
                for case in cases:
                    head = f"case {self._text(case.condition)}" if case.condition else "else"
                    yield from _indented(self._justified(head, case.proof))
            case written.Calc(_, links):
                yield f"calc {self._text(links[0].claim.args[0], typed=False)}:"
                for link in links:
                    head = f"{_RELATIONS[link.claim.op]} {self._text(link.claim.args[1], typed=False)}"
                    yield from _indented(self._justified(head, link.proof))
            case written.Induct(_, variable, others, base, onward):
                generalizing = f" generalizing {', '.join(map(self._text, others))}" if others else ""
                yield f"induct {self._text(variable)}{generalizing}{':' if base or onward else ''}"
                for head, proof in (("base", base), ("step", onward)):
                    if proof:
                        yield from _indented(self._justified(head, proof))

    def _justified(self, head: str, proof: Block) -> Iterator[str]:
        match proof:
            case ():
                yield head
            case (written.Use() as use,):
                yield f"{head} by {self._citations(use)}"
            case _:
                yield f"{head}:"
                yield from _indented(self.block(proof))

    def _citations(self, use: written.Use) -> str:
        return ", ".join(map(self._citation, use.citations))

    def _citation(self, citation: Citation) -> str:
        target = citation.target
        text = target.name if isinstance(target, Statement) else target
        given = citation.arguments
        if isinstance(target, Statement) and (relativised := as_written(citation)):
            name, domain, given = relativised
            text = f"{name}[{self._text(domain)}]"
        elif not self._arguments_give_types(citation):
            text += f"[{', '.join(str(type_ or '_') for type_ in citation.types)}]"
        arguments = [self._text(value) if value else "_" for value in given]
        while arguments[-1:] == ["_"]:
            arguments.pop()
        return f"{text}({', '.join(arguments)})" if arguments else text

    def _arguments_give_types(self, citation: Citation) -> bool:
        if not isinstance(citation.target, Statement):
            return True
        given = {
            name
            for parameter, value in zip(citation.target.parameters, citation.arguments, strict=False)
            if value in self.names and value.op == "var"
            for name in type_variables(parameter.variable.type)
        }
        types = zip(citation.target.type_parameters, citation.types, strict=False)
        return all(type_ is None or name in given for name, type_ in types)
