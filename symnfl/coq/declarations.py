"""Definitions and statements in Coq's notation. What Coq confirms is the text that is printed here."""

import re
import textwrap
from collections.abc import Sequence
from dataclasses import replace

from symnfl.coq.names import WIDTH, identifier
from symnfl.coq.printer import AND, ARROW, BINDER, CALL, Printer, Text, Unprintable, call, to_the_right
from symnfl.coq.type_parameters import Need, needs_of, parameter_types
from symnfl.logic.build import TRUE, constraint, local_variable
from symnfl.logic.declarations import Parameter, Statement
from symnfl.logic.terms import Definition, Term, domain_of, instantiate, make, subterms
from symnfl.logic.types import Function, Refined, TypeVariable, erase

_BINDER = re.compile(r"\b(fun|forall|exists) \w+ : [^,=]*(=>|,)|\(\w+ : [^:]*\)")
_NO_BREAK = "\N{NO-BREAK SPACE}"


class Declarations:
    """Gives each global a name of its own, and prints a definition when it is first needed."""

    def __init__(self) -> None:
        self.names: dict[Definition, str] = {}
        self.definitions: dict[Definition, str] = {}  # their texts, each after those that it uses
        self._taken: set[str] = set()

    def new_name(self, name: str) -> str:
        self._taken.add(new := identifier(name, self._taken))
        return new

    def define(self, definition: Definition) -> str:
        """Its name in Coq."""
        if definition not in self.names:
            self._define_all_in(definition.body)
            self.names[definition] = self.new_name(definition.name)
            self.definitions[definition] = self._definition(definition)
        return self.names[definition]

    def statement(self, statement: Statement, needs: Sequence[Need] | None = None) -> str:
        """As a proposition, on indented lines. Unless `needs` says otherwise, its types are finite."""
        self._define_all_in(statement.formula)
        types = statement.type_parameters
        printer, binders = self._with_types(types, [Need.FINITE] * len(types) if needs is None else needs)
        for parameter in statement.parameters:
            printer = printer.naming(parameter.variable, parameter.name)
            binders.append(f"({printer.declaration(parameter.variable)})")
        lines = [f"forall {' '.join(binders)},"] if binders else []
        premises = [text for it in statement.parameters for text in _declared(it, printer)]
        typed = [f"{premise.at(ARROW - 1)} ->" for premise in premises]
        lines += [" ".join(typed)] if typed and all(it.level == CALL for it in premises) else typed
        used = set(subterms(*statement.hypotheses, *statement.claims))
        for name, value in statement.lets:
            if value in used and value.args and value not in printer.names:
                text, printer = printer.term(value).text, printer.naming(value, name)
                lines.append(f"let {printer.names[value]} := {text} in")
        lines += [f"{printer.term(it).at(ARROW - 1)} ->" for it in statement.hypotheses if it is not TRUE]
        claims = [printer.term(claim) for claim in statement.claims if claim is not TRUE]
        return _indented([*lines, to_the_right("/\\", AND, claims or [Text("True")]).text])

    def _define_all_in(self, term: Term) -> None:
        for t in subterms(term):
            if t.op == "def":
                self.define(t.data[0])

    def _with_types(self, types: Sequence[TypeVariable], needs: Sequence[Need]) -> tuple[Printer, list[str]]:
        printer, binders = Printer(self.names, frozenset(self._taken)), []
        for type_, need in zip(types, needs, strict=True):
            name = printer.unused(type_.name)
            printer = replace(printer, types={**printer.types, type_: name})
            binders.append(f"({name} : {'Finite' if need == Need.FINITE else 'Type'})")
            if need == Need.DEFAULT:
                default = printer.unused(f"default_{name}")
                printer = replace(printer, defaults={**printer.defaults, type_: default})
                binders.append(f"({default} : {name})")
        return printer, binders

    def _definition(self, definition: Definition) -> str:
        printer, binders = self._with_types(definition.type_parameters, needs_of(definition))
        value = definition.body
        if types := parameter_types(definition):
            outer, (printer, variables) = printer, printer.with_locals(value, types)
            binders += [f"({printer.declaration(x)})" for x in variables]
            argument = make("tuple", *variables) if len(variables) > 1 else variables[0]
            value = instantiate(value, argument)
        if definition.recursive:
            cases = _base_and_step(definition, outer)
            body = call("countdown", *cases, printer.term(value.args[0].args[0]), printer.term(argument))
        else:
            body = printer.term(value)
        head = " ".join(["Definition", self.names[definition], *binders, ":", printer.type(value.type).text])
        return f"{head} :=\n{_indented([body.text])}."


def _declared(parameter: Parameter, printer: Printer) -> list[Text]:
    """What its type says about it, by name where Coq has one."""
    x, declared = parameter.variable, parameter.declared
    if isinstance(declared, Refined):
        over = (
            [printer.finite(erase(declared.carrier.domain))] if isinstance(declared.carrier, Function) else []
        )
        return [call(declared.name, *over, printer.term(x))]
    return [] if (condition := constraint(x, declared)) is TRUE else [printer.term(condition)]


def _base_and_step(definition: Definition, printer: Printer) -> tuple[Text, Text]:
    """Its body is `base if n <= 0 else step`, and `step` calls it only with n - 1: see `Definition`."""
    itself = make("self", data=definition.type_parameters, type=definition.body.type)
    if any(t.op == "self" and t is not itself for t in subterms(definition.body)):
        raise Unprintable(f"{definition.name} calls itself at other types")
    arguments = local_variable("p", domain_of(definition.body))
    printer = printer.naming(itself, "previous").naming(arguments, "p")
    _, base, step = map(printer.term, instantiate(definition.body, arguments).args)
    own, theirs = printer.declaration(itself), printer.declaration(arguments)
    return Text(f"fun {theirs} => {base.text}", BINDER), Text(
        f"fun ({own}) ({theirs}) => {step.text}", BINDER
    )


def _indented(lines: Sequence[str]) -> str:
    wrapper = textwrap.TextWrapper(WIDTH, "  ", "    ", break_long_words=False, break_on_hyphens=False)
    # A line does not break within a binder.
    joined = (_BINDER.sub(lambda head: head[0].replace(" ", _NO_BREAK), line) for line in lines)
    return "\n".join(map(wrapper.fill, joined)).replace(_NO_BREAK, " ")
