"""Aliases, definitions and statements, from their syntax."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import cast

from symnfl import limits
from symnfl.errors import did_you_mean
from symnfl.frontend import syntax as s
from symnfl.frontend.context import Context
from symnfl.frontend.diagnostics import Span
from symnfl.frontend.integrands import check_integrals
from symnfl.frontend.names import DefinitionName, Meaning, TypeName
from symnfl.frontend.patterns import let
from symnfl.frontend.proofs import read_proof
from symnfl.frontend.reading import AXIOMS_FILE
from symnfl.frontend.sizes import check_type_size
from symnfl.frontend.tokens import normalised
from symnfl.frontend.type_expressions import read_type
from symnfl.logic.build import component, local_variable
from symnfl.logic.declarations import DefinitionEntry, Kind, Parameter, Statement
from symnfl.logic.signatures import IllTyped
from symnfl.logic.terms import Definition, Term, lam, make, reference, type_variables_in, variable
from symnfl.logic.types import BOOL, Function, Product, Type, TypeVariable, erase, substitute_type

# A line may not follow one of a later stage.
_STAGES: dict[type, int] = {s.Assume: 0, s.Show: 1, s.ScopeLine: 2, s.Trigger: 2, s.Proof: 3}
_ORDER = "the order is: docstring, `source`, `let` and `assume`, `show`, `scope`, `proof`"


def _declare(context: Context, at: Span, names: Mapping[str, Meaning]) -> None:
    for name, meaning in names.items():
        if name in context.local:
            raise context.error(at, f"`{name}` is already declared here", "choose another name")
        context.local[name] = meaning
        if isinstance(at, s.Name):  # a pattern notes its own names
            context.note_binder(at, name, meaning)


def _type_parameters(context: Context, names: tuple[s.Name, ...]) -> tuple[TypeVariable, ...]:
    for name in names:
        _declare(context, name, {name.text: TypeName(TypeVariable(name.text))})
    return tuple(TypeVariable(name.text) for name in names)


def _parameter_types(context: Context, parameters: tuple[s.Parameter, ...]) -> list[Type]:
    return [read_type(context, parameter.annotation) for parameter in parameters if parameter.annotation]


def _text(context: Context, node: s.Node) -> str:
    return normalised(context.source.text[node.start : node.end])


def read_alias(context: Context, node: s.Alias) -> TypeName:
    parameters = _type_parameters(context, node.type_parameters)
    return TypeName(read_type(context, node.value), parameters)


def read_definition(context: Context, node: s.Definition) -> DefinitionName:
    name = node.name.text
    type_parameters = _type_parameters(context, node.type_parameters)
    types = _parameter_types(context, node.parameters)
    declared = result = read_type(context, node.result)
    if types:
        declared = Function(types[0] if len(types) == 1 else Product(tuple(types)), result)
        argument = local_variable("x", erase(declared.domain))
        check_type_size(context.source, node.name, erase(declared))
    whole = erase(declared)
    for i, parameter in enumerate(node.parameters):
        value = argument if len(types) == 1 else component(argument, i)
        _declare(context, parameter.name, {parameter.name.text: value})

    def itself(arguments: tuple[Type, ...]) -> Term:
        at = dict(zip(type_parameters, arguments, strict=True))
        return make("self", data=arguments, type=substitute_type(whole, at))

    context.module.names[name] = DefinitionName(type_parameters, whole, itself, is_being_defined=True)
    for line in node.lets:
        _declare(context, line.pattern, let(context, line))
    body = context.line(node.body, erase(result))
    if types:
        context.annotations.declare(node.body, body, result)
        names = tuple(parameter.name.text for parameter in node.parameters)
        body = lam(argument, body, names[0] if len(names) == 1 else names)
    try:
        is_abbreviation = context.module.names is context.module.abbreviations
        definition = Definition(name, type_parameters, body, context.source.file, is_abbreviation)
    except IllTyped:
        hint = (
            f"write `base if n <= 0 else step`, where only `step` calls `{name}`, always with `n - 1` for `n`"
        )
        raise context.error(node.body, f"`{name}` calls itself in a way that might not end", hint) from None
    # A type variable means something else where the definition is used.
    within = tuple(it for it in context.annotations.collected() if not type_variables_in(it.constant))
    entry = DefinitionEntry(definition, context.source.place(node), node.doc, _text(context, node))
    context.module.definitions.append(entry)
    cautions = context.annotations.cautions()
    return DefinitionName(type_parameters, declared, partial(reference, definition), within, cautions)


@dataclass(frozen=True)
class Earlier:
    """What a proof may use without naming it."""

    auto_lemmas: tuple[Statement, ...] = ()
    background: tuple[Statement, ...] = ()

    def then(self, *statements: Statement) -> "Earlier":
        claimed = [it for it in statements if it.kind != "nontheorem"]
        # A user's axiom would make a verdict conditional, so only a trigger or a citation brings one in.
        chosen = (it for it in claimed if it.kind != "axiom" or it.place.file == str(AXIOMS_FILE))
        return Earlier(
            self.auto_lemmas + tuple(it for it in claimed if it.triggers), (*self.background, *chosen)
        )


def read_statement(context: Context, node: s.Statement, rank: tuple[int, int], earlier: Earlier) -> Statement:
    _check_layout(context, node)
    type_parameters = _type_parameters(context, node.type_parameters)
    parameters = []
    for written, declared in zip(node.parameters, _parameter_types(context, node.parameters), strict=True):
        name = written.name.text
        parameters.append(Parameter(name, variable(name, erase(declared)), declared))
        _declare(context, written.name, {name: parameters[-1].variable})
        context.annotations.declare(written, parameters[-1].variable, declared)
    scopable = list(context.local)
    hypotheses: list[Term] = []
    claims: list[Term] = []
    lets: list[tuple[str, Term]] = []
    scope: dict[str, int] = {}
    named: dict[str, tuple[s.Name, Term]] = {}
    triggers = []
    source, proof = "", None
    for line in node.lines:
        match line:
            case s.SourceLine(text):
                source = text
            case s.Let(pattern):
                names = let(context, line)
                _declare(context, pattern, names)
                lets += names.items()
            case s.Assume(value) | s.Show(value):
                term = context.line(value, BOOL)
                # The kernel's axioms say what the integral of any function is, given that it is a polynomial.
                check_integrals(context.source, value, term, complete=context.source.file != str(AXIOMS_FILE))
                (claims if isinstance(line, s.Show) else hypotheses).append(term)
                if isinstance(line, s.Assume) and line.name:
                    if line.name.text in named:
                        raise context.error(line.name, f"two hypotheses are named `{line.name.text}`")
                    named[line.name.text] = line.name, term
            case s.ScopeLine(bounds):
                for bounded, bound in bounds:
                    scope[bounded.text] = _scope_bound(context, bounded, bound, scopable, scope)
            case s.Trigger(terms):
                triggers.append(tuple(context.line(term) for term in terms))
            case s.Proof(steps):
                goal = claims[0] if len(claims) == 1 else None
                variables = [p.variable for p in parameters]
                proof = read_proof(context, node.name.text, steps, goal, variables, named)
    unconstrained = {p.variable for p in parameters if p.declared == p.variable.type}
    unconstrained = unconstrained.difference(*(hypothesis.free for hypothesis in hypotheses))
    return Statement(
        kind=cast(Kind, node.kind),
        name=node.name.text,
        place=context.source.place(node),
        type_parameters=type_parameters,
        parameters=tuple(parameters),
        hypotheses=tuple(hypotheses),
        claims=tuple(claims),
        lets=tuple(lets),
        named_hypotheses=tuple((name, term) for name, (_, term) in named.items()),
        scope=tuple(scope.items()),
        doc=node.doc,
        source=source,
        text=_text(context, node),
        rank=rank,
        proof=proof,
        triggers=tuple(triggers),
        auto_lemmas=earlier.auto_lemmas,
        background=earlier.background,
        annotations=context.annotations.collected(),
        cautions=context.annotations.cautions(unconstrained),
    )


def _check_layout(context: Context, node: s.Statement) -> None:
    if not any(isinstance(line, s.Show) for line in node.lines):
        raise context.error(node.name, f"`{node.name.text}` claims nothing", "add a `show` line")
    stage, has_source = 0, False
    for line in node.lines:
        own = _STAGES.get(type(line), stage)
        if own < stage or stage == _STAGES[s.Proof] or own > _STAGES[s.Show] > stage:
            raise context.error(line, "this line is out of order", _ORDER)
        if isinstance(line, s.SourceLine) and has_source:
            raise context.error(line, "a statement has one `source`", "put both in one string")
        if isinstance(line, s.Proof) and node.kind == "axiom":
            raise context.error(line, "an axiom has no proof", "call it a `theorem`")
        stage, has_source = own, has_source or isinstance(line, s.SourceLine)
    parts = len(node.parameters) + sum(isinstance(line, s.Assume | s.Show) for line in node.lines)
    if parts + len(node.type_parameters) > limits.STATEMENT_PARTS:
        message = (
            f"a statement has at most {limits.STATEMENT_PARTS} parameters, hypotheses and claims together"
        )
        raise context.error(node.name, message)


def _scope_bound(
    context: Context, name: s.Name, bound: s.Number, known: list[str], so_far: dict[str, int]
) -> int:
    if name.text not in known:
        message = f"`{name.text}` is not a type variable or parameter of this statement"
        listed = f"those are {', '.join(known)}" if known else ""
        raise context.error(name, message, did_you_mean(name.text, known, as_hint=True) or listed)
    context.meaning(name)  # for the source map
    if name.text in so_far:
        raise context.error(name, f"`{name.text}` already has a scope", "remove one of the two")
    least = int(isinstance(context.local[name.text], TypeName))
    if not (bound.is_integer and least <= bound.value <= limits.FIN_SIZE):
        hint = "a scope bounds sizes and integers; to bound a real number, use `assume`"
        raise context.error(bound, f"expected a whole number from {least} to {limits.FIN_SIZE:,}", hint)
    return int(bound.value)
