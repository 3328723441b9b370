"""The quantity whose formula is wanted, and the statement that a formula makes of it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from symnfl.errors import InputError
from symnfl.explorer.frames import Narrowing, widest_frames
from symnfl.explorer.results import described
from symnfl.frontend.diagnostics import Source
from symnfl.frontend.loader import Loader, Module, parse_expression, parse_type, with_imports
from symnfl.frontend.names import DefinitionName
from symnfl.frontend.statements import Earlier
from symnfl.logic.build import TRUE
from symnfl.logic.declarations import DefinitionEntry, Location, Parameter, Statement
from symnfl.logic.printer import show
from symnfl.logic.terms import Term, make, reference, substitute, variable
from symnfl.logic.types import BOOL, INT, REAL, Function, Product, Type, TypeVariable, erase
from symnfl.logic.vocabulary import is_name
from symnfl.registry.lookup import normal_name

_FILE = "<derive>"


@dataclass(frozen=True)
class Question:
    name: str
    module: Module  # whose names a formula may use
    term: Term
    frame: Statement  # it has the types, the parameters and the hypotheses, and claims nothing

    @staticmethod
    def of_definition(module: Module, entry: DefinitionEntry) -> Question:
        meaning, definition = module.names[entry.name], entry.definition
        assert isinstance(meaning, DefinitionName)
        tree = module.trees[entry.name]
        names = [parameter.name.text for parameter in tree.parameters]
        types: Sequence[Type] = ()
        if names and isinstance(meaning.declared, Function):
            domain = meaning.declared.domain
            types = domain.items if len(names) > 1 and isinstance(domain, Product) else (domain,)
        parameters = _parameters(dict(zip(names, types, strict=True)))
        term = reference(definition, definition.type_parameters)
        if arguments := [parameter.variable for parameter in parameters]:
            term = make("apply", term, arguments[0] if len(arguments) == 1 else make("tuple", *arguments))
        _check_type(term, f"{entry.place}: {entry.name}")
        return Question(
            entry.name, module, term, _frame(entry.name, module, definition.type_parameters, parameters)
        )

    @staticmethod
    def of_expression(
        text: str, variables: Mapping[str, str], types: Sequence[str], module: Module | None
    ) -> Question:
        names = [normal_name(name) for name in (*types, *variables)]
        for name in names:
            if not is_name(name) or names.count(name) > 1:
                raise InputError(
                    f"{name!r} cannot name a variable or a type: it is no name, or is given twice"
                )
        module = module or Module(Source(_FILE, _FILE, ""))
        known: dict[str, TypeVariable] = {name: TypeVariable(name) for name in names[: len(types)]}
        declared = {}
        for name, written in variables.items():
            try:
                declared[normal_name(name)] = parse_type(written, module, known)
            except InputError as error:
                raise InputError(f"In the type of {name}:\n{error}") from None
        parameters = _parameters(declared)
        term = parse_expression(text, module, names={p.name: p.variable for p in parameters}, types=known)
        _check_type(term, "the expression")
        return Question(
            "expression", module, term, _frame("expression", module, tuple(known.values()), parameters)
        )

    def narrowed(self, sizes: Mapping[str, int], values: Mapping[str, str]) -> Question:
        """With sizes for some types, integers and sequences, and values for some parameters."""
        frame, *others = widest_frames(
            self.module, replace(self.frame, name=self.name), Narrowing(sizes, values)
        )
        if others:
            option = described({name: size for name, size in frame.sizes.items() if name not in sizes})
            raise InputError(
                f"these values fit several sizes; choose one, as in --size {option.replace(' ', '')}"
            )
        if faults := frame.faults():
            raise InputError(faults)
        fixed = {frame.sized.variables[name]: value for name, value in frame.fixed.items()}
        narrow = frame.restated()
        narrow = replace(
            self.frame,
            type_parameters=narrow.type_parameters,
            parameters=narrow.parameters,
            hypotheses=tuple(substitute(condition, fixed) for condition in frame.conditions),
        )
        return replace(self, term=substitute(frame.sized.term(self.term), fixed), frame=narrow)

    @property
    def is_condition(self) -> bool:
        return self.term.type == BOOL

    @property
    def text(self) -> str:
        return show(self.term)

    def read(self, formula: str) -> Term:
        names = {parameter.name: parameter.variable for parameter in self.frame.parameters}
        types = {it.name: it for it in self.frame.type_parameters}
        return parse_expression(formula, self.module, names=names, types=types)

    def statement(self, formula: str) -> Statement:
        """It is made from the formula's text, so that what is verified is what is shown."""
        sides = [self.term, self.read(formula)]
        if sides[0].type != sides[1].type:
            sides = [make("to_real", side) if side.type == INT else side for side in sides]
        return replace(self.frame, claims=(make("eq", *sides),))


def _parameters(declared: Mapping[str, Type]) -> tuple[Parameter, ...]:
    return tuple(Parameter(name, variable(name, erase(type_)), type_) for name, type_ in declared.items())


def _check_type(term: Term, what: str) -> None:
    if term.type not in (INT, REAL, BOOL):
        raise InputError(f"{what} gives {term.type}, and only a number or a Bool has a formula")


def _frame(
    name: str, module: Module, types: tuple[TypeVariable, ...], parameters: tuple[Parameter, ...]
) -> Statement:
    """Its proof may use the bundled lemmas alone, so that a saved file needs no file of the user's."""
    implicit = with_imports(*Loader().implicit_modules())
    below = {it.file: it for it in with_imports(*implicit, module) if it.bundled or it in implicit}.values()
    earlier = Earlier().then(*(statement for it in below for statement in it.statements))
    return Statement(
        "theorem",
        f"{name}_formula",
        Location(_FILE, 1),
        types,
        parameters,
        (),
        (TRUE,),
        rank=(1 + max((it.height for it in below), default=0), 0),
        auto_lemmas=earlier.auto_lemmas,
        background=earlier.background,
    )
