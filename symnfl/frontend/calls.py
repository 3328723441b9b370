"""Names, calls and indexing."""

from typing import cast

from symnfl.frontend import sequences, sets
from symnfl.frontend import syntax as s
from symnfl.frontend.abbreviations import abbreviation
from symnfl.frontend.builtins import PARAMETER_TYPES, apply_builtin, misused
from symnfl.frontend.coercion import UNKNOWN, is_known
from symnfl.frontend.context import Context
from symnfl.frontend.diagnostics import NeedsContext, count
from symnfl.frontend.inference import TypeArguments
from symnfl.frontend.names import DefinitionName, Given, Meaning, Untyped
from symnfl.frontend.type_expressions import is_type, read_finite_type, read_type
from symnfl.logic.build import local_variable
from symnfl.logic.signatures import Op
from symnfl.logic.terms import Term, lam, make
from symnfl.logic.types import BOOL, INT, Function, Product, Seq, Type, TypeVariable, erase, is_finite, is_set
from symnfl.logic.vocabulary import BUILTIN_USAGE, NAMED_ABBREVIATIONS


def read(context: Context, node: s.Name | s.Call | s.Index | s.Attribute, guess: Type) -> Term:
    # In `f(a)(b)` every argument may say something about the type arguments of f.
    calls: list[s.Call] = []
    head: s.Expression = node
    while isinstance(head, s.Call):
        calls.insert(0, head)
        head = head.function
    name = head.target if isinstance(head, s.Index) else head
    meaning = _meaning(context, name) if isinstance(name, s.Name) else None
    if isinstance(meaning, Term) and head is name:
        term = meaning
    elif isinstance(meaning, Given) and head is name:
        for call in reversed(calls):
            guess = Function(_likely_domain(context, call), guess)
        term = meaning.at(guess)
    elif isinstance(meaning, Untyped):
        # Any other type could be wider than the variable's own.
        if node is name and is_known(guess) and is_finite(guess) and guess != BOOL:
            meaning.found = meaning.found or guess
        raise context.needs_context(name, "this has no type yet", "")
    elif isinstance(meaning, DefinitionName) and (head is name or meaning.type_parameters):
        assert isinstance(name, s.Name)
        written = head.indices if isinstance(head, s.Index) else ()
        term, calls = _definition(context, name, meaning, written, calls, guess)
    elif is_type(context, head):
        term = _whole_set(context, head, UNKNOWN if calls else guess)
    elif isinstance(head, s.Attribute):
        term = sequences.method(context, head, calls.pop(0) if calls else None)
    elif isinstance(head, s.Name):
        if head.text not in BUILTIN_USAGE:
            raise context.unknown(head)
        term = apply_builtin(context, head.text, calls.pop(0)) if calls else _builtin_function(context, head)
    elif isinstance(head, s.Index):
        term = _indexed(context, head, UNKNOWN if calls else guess)
    else:
        term = _callee(context, head, calls, guess)
    for call in calls:
        if not isinstance(term.type, Function):
            hint = "index it with `[...]`" if isinstance(term.type, Seq | Product) else ""
            hint = hint or ("to multiply, write `*`" if call.arguments else "leave out the `()`")
            message = f"{context.source.quote(call.function)} has type {term.type}, and is not a function"
            raise context.error(call.function, message, hint)
        term = sets.application(context, term, _argument(context, call, term.type))
        context.annotations.called(call, term)
    return term


def _meaning(context: Context, name: s.Name) -> Meaning | None:
    found = context.meaning(name)
    if found is None and name.text in NAMED_ABBREVIATIONS:
        return cast(DefinitionName, context.module.abbreviations[name.text])
    return found


def _whole_set(context: Context, node: s.Expression, guess: Type) -> Term:
    """A type stands for the set of all its values, where a set is expected."""
    if is_set(guess) and (type_ := read_type(context, node)) == erase(type_):
        return abbreviation(context, "whole_set", types=(type_,))
    hint = "to run over it, write `for x in X`; its size is `card(X)`; as an argument it goes in `[...]`"
    raise context.needs_context(node, f"expected a value, but {context.source.quote(node)} is a type", hint)


def _likely_domain(context: Context, call: s.Call) -> Type:
    try:
        return context.read(s.as_one(call.arguments)).type if call.arguments else UNKNOWN
    except NeedsContext:
        return UNKNOWN


def _argument(context: Context, call: s.Call, function: Function) -> s.Expression:
    """All of a call's arguments as one."""
    domain, given = function.domain, len(call.arguments)
    wanted = len(domain.items) if isinstance(domain, Product) else 1
    could_be_tuple = given == 1 or isinstance(domain, TypeVariable) and given > 1
    if given != wanted and not could_be_tuple:
        curried = given > wanted and isinstance(function.result, Function)
        hint = "it returns a function: write `f(a)(b)`" if curried else f"it takes {domain}"
        message = f"{context.source.quote(call.function)} takes {count(wanted, 'argument')}, not {given}"
        raise context.error(call, message, hint)
    return s.as_one(call.arguments)


def _definition(
    context: Context,
    name: s.Name,
    definition: DefinitionName,
    written: tuple[s.Expression, ...],
    calls: list[s.Call],
    guess: Type,
) -> tuple[Term, list[s.Call]]:
    """The definition applied to the arguments that its declared type shows, and the calls left over."""
    parameters = definition.type_parameters
    context.annotations.inherited |= dict.fromkeys(definition.annotations)
    context.annotations.inherited_cautions |= dict.fromkeys(definition.cautions)
    context.module.source_map.note(name, definition.declared)
    if not parameters:
        context.annotations.declare(name, definition.at(()), definition.declared)
        return definition.at(()), calls
    types = TypeArguments(context, name, parameters)
    if written and len(written) != len(parameters):
        raise context.error(
            name, f"`{name.text}` takes {count(len(parameters), 'type argument')}, not {len(written)}"
        )
    for parameter, node in zip(parameters, written, strict=False):
        types.found[parameter] = erase(read_finite_type(context, node, f"`{name.text}`"))
    arguments: list[tuple[s.Expression, Type]] = []
    result = erase(definition.declared)
    while len(arguments) < len(calls) and isinstance(result, Function):
        arguments.append((_argument(context, calls[len(arguments)], result), result.domain))
        result = result.result
    left_over = calls[len(arguments) :]
    types.solve(arguments, result, UNKNOWN if left_over else guess)
    if definition.is_being_defined:
        types.found = {p: p if found == UNKNOWN else found for p, found in types.found.items()}
        if not all(isinstance(found, TypeVariable) for found in types.found.values()):
            raise context.error(name, f"`{name.text}` can call itself only at its own type variables")
    types.require(arguments, parameters)
    term = definition.at(tuple(types.found.values()))
    declared = types.guess(definition.declared)
    if isinstance(declared, Function):
        # A generic function is often meant for some arguments only, so just its calls are checked.
        context.annotations.functions[term] = declared
    else:
        context.annotations.declare(name, term, declared)
    for call, argument in zip(calls, arguments, strict=False):
        term = make("apply", term, types.argument(*argument))
        context.annotations.called(call, term)
    return term, left_over


def _builtin_function(context: Context, name: s.Name) -> Term:
    """`sqrt` and the like, passed as a function."""
    if len(PARAMETER_TYPES.get(name.text, ())) != 1:
        raise misused(context, name, name.text)
    x = local_variable("x", PARAMETER_TYPES[name.text][0])
    return lam(x, make(cast(Op, name.text), x))


def _callee(context: Context, head: s.Expression, calls: list[s.Call], guess: Type) -> Term:
    """A lambda, list or table that is called where it stands. Its arguments may give its type."""
    shape = guess
    for _ in calls:
        shape = Function(UNKNOWN, shape)
    try:
        return context.read(head, shape)
    except NeedsContext:
        if not all(call.arguments for call in calls):
            raise
    for call in reversed(calls):
        guess = Function(context.read(s.as_one(call.arguments)).type, guess)
    return context.read(head, guess)


def _indexed(context: Context, node: s.Index, guess: Type) -> Term:
    is_list = isinstance(node.target, s.List | s.Comprehension)
    target = context.read(node.target, Seq(guess if is_list and is_known(guess) else UNKNOWN))
    quoted = context.source.quote(node.target)
    if not isinstance(target.type, Seq | Product):
        hint = "call a function with round brackets: `f(x)`" if isinstance(target.type, Function) else ""
        raise context.error(node, f"{quoted} has type {target.type}, and is not a tuple or a sequence", hint)
    if len(node.indices) != 1:
        raise context.error(node, "expected one index", "write `s[i][j]`")
    [position] = node.indices
    if isinstance(target.type, Seq):
        index = context.check(position, INT)
        if index.op == "number" and index.data < 0:
            remark = "is out of range, so a default value; the last entry of `s` is `s[len(s) - 1]`"
            context.annotations.caution(node, remark)
        return make("at", target, index)
    size = len(target.type.items)
    if not (isinstance(position, s.Number) and position.is_integer and position.value < size):
        raise context.error(position, f"the tuple {quoted} is indexed by a numeral from 0 to {size - 1}")
    return make("project", target, data=int(position.value))
