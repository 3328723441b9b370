"""The built-in functions other than the big operators."""

from functools import reduce
from typing import cast

from symnfl.frontend import sequences, sets
from symnfl.frontend import syntax as s
from symnfl.frontend.abbreviations import abbreviation
from symnfl.frontend.coercion import UNKNOWN, convert
from symnfl.frontend.context import Context
from symnfl.frontend.diagnostics import BadInput
from symnfl.frontend.integrands import check_integrals
from symnfl.frontend.type_expressions import FINITE, is_type, read_finite_type
from symnfl.logic.build import big_operator, local_variable, number
from symnfl.logic.notation import as_abbreviation
from symnfl.logic.signatures import Op
from symnfl.logic.terms import Term, make
from symnfl.logic.types import INT, REAL, Fin, Function, Seq, Type, erase, is_finite, is_set
from symnfl.logic.vocabulary import BUILTIN_USAGE

PARAMETER_TYPES: dict[str, tuple[Type, ...]] = {
    **dict.fromkeys(("floor", "ceil", "sqrt", "exp", "log"), (REAL,)),
    "binomial": (INT, INT),
    "factorial": (INT,),
    "root": (Seq(REAL), INT),
    "integral": (Function(REAL, REAL), REAL, REAL),
}


def misused(context: Context, node: s.Expression, name: str) -> BadInput:
    return context.error(node, f"`{name}` cannot be used like this", f"write `{BUILTIN_USAGE[name]}`")


def builtin_call(context: Context, node: s.Expression, name: str) -> s.Call | None:
    """The node, if it calls that built-in and no declaration hides it."""
    match node:
        case s.Call(s.Name(text) as head) if text == name and context.meaning(head) is None:
            return node
    return None


def range_limits(context: Context, call: s.Call) -> tuple[Term, Term]:
    if len(call.arguments) == 3:
        raise context.error(
            call, "`range` has no step", "write `for i in range(a, b) if (i - a) % step == 0`"
        )
    if len(call.arguments) not in (1, 2):
        raise misused(context, call, "range")
    *low, high = [context.check(argument, INT) for argument in call.arguments]
    return low[0] if low else number(0), high


def apply_builtin(context: Context, name: str, call: s.Call) -> Term:
    arguments = call.arguments
    if name in PARAMETER_TYPES and len(arguments) == len(PARAMETER_TYPES[name]):
        term = make(cast(Op, name), *map(context.check, arguments, PARAMETER_TYPES[name]))
        if name == "integral":
            check_integrals(context.source, arguments[0], term, complete=False)
        return term
    match name, arguments:
        case "min" | "max", (_, _, *_):
            numbers = [context.number(argument) for argument in arguments]
            common = REAL if any(term.type == REAL for term in numbers) else INT
            op: Op = "lesser" if name == "min" else "greater"
            return reduce(lambda a, b: make(op, a, b), [convert(term, common) for term in numbers])
        case "log", (x, base):
            return abbreviation(context, "log_to_base", context.check(x, REAL), context.check(base, REAL))
        case "abs", (argument,):
            return make("abs", context.number(argument))
        case "card", (argument,):
            return _card(context, argument)
        case "index", (argument,):
            term = context.read(argument)
            if not is_finite(term.type):
                raise context.error(
                    argument, f"`index` needs a finite type, and {term.type} is infinite", FINITE
                )
            return make("index", term)
        case "len", (argument,):
            term = context.read(argument, Seq(UNKNOWN))
            # A function on a `Fin` may be a list, whose length is not the number of its Trues.
            if is_set(term.type) and (as_abbreviation(term) or not isinstance(term.type.domain, Fin)):
                return sets.size(context, argument, term)
            if not isinstance(term.type, Seq):
                hint = "a set's size is `card(S)`; a list is a sequence only where one is expected"
                raise sequences.no_sequence(context, argument, term, "`len`", hint)
            return make("len", term)
        case "range", _:
            i = local_variable("i", INT)
            each = make("list", i, type=Seq(INT))
            return big_operator("concat", i, each, make("range", *range_limits(context, call)))
        case "set", (argument,):
            return sets.of_entries(context, sequences.read_sequence(context, argument, "`set`")[0])
        case "set", ():
            raise context.error(call, "`set` takes a sequence", "the empty set is `{}`")
        case ("zip", (_, _)) | ("enumerate" | "reversed", (_,)):
            return sequences.rearranged(context, name, arguments)
        case _, (argument,) if name in sequences.REDUCTIONS:
            return sequences.reduction(context, name, argument)
    raise misused(context, call, name)


def _card(context: Context, node: s.Expression) -> Term:
    if is_type(context, node) or isinstance(node, s.Binary) and node.operator in ("*", "->"):
        return make("card", data=erase(read_finite_type(context, node, "`card`")))
    if isinstance(node, s.Name) and context.meaning(node) is None:
        raise context.unknown(node, is_type=True)
    held = context.read(node, Seq(UNKNOWN) if isinstance(node, s.List) else sets.ANY_SET)
    if not is_set(held.type):
        hint = "a sequence has `len(s)` entries, and `card(set(s))` different ones"
        raise context.error(node, f"`card` takes a type or a set, not {held.type}", hint)
    return sets.size(context, node, held)
