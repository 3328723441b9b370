"""Reading an expression as a type."""

from symnfl import limits
from symnfl.frontend import syntax as s
from symnfl.frontend.context import Context
from symnfl.frontend.diagnostics import count
from symnfl.frontend.names import TypeName
from symnfl.frontend.sizes import check_type_size
from symnfl.logic.types import (
    BOOL,
    INT,
    NAT,
    PROB,
    REAL,
    Fin,
    Function,
    Product,
    Seq,
    Type,
    dist,
    erase,
    is_finite,
    substitute_type,
)
from symnfl.logic.vocabulary import TYPE_NAMES

_WITHOUT_ARGUMENTS: dict[str, Type] = {"Bool": BOOL, "Int": INT, "Real": REAL, "Nat": NAT, "Prob": PROB}
_EXAMPLES = {"Fin": "Fin[3]", "Dist": "Dist[X]", "Seq": "Seq[X]", "Set": "Set[X]"}
FINITE = "a finite type is built from `Bool`, `Fin[n]` and type variables, with `*` and `->`"


def is_type(context: Context, node: s.Expression) -> bool:
    match node:
        case s.Name(text):
            meaning = context.meaning(node)
            return isinstance(meaning, TypeName) or meaning is None and text in TYPE_NAMES
        case s.Index(first) | s.Binary("*" | "->", first):
            return is_type(context, first)
    return False


def read_type(context: Context, node: s.Expression) -> Type:
    """A type as declared, with its `Nat`, `Prob` and `Dist`."""
    found: Type
    match node:
        case s.Name():
            found = _named(context, node, node, ())
        case s.Index(s.Name() as name, arguments):
            found = _named(context, node, name, arguments)
        case s.Binary("->", domain, result):
            found = Function(read_type(context, domain), read_type(context, result))
        case s.Binary("*", left, right):
            factors = [right]
            while isinstance(left, s.Binary) and left.operator == "*" and not left.parenthesised:
                factors.append(left.right)
                left = left.left
            found = Product(tuple([read_type(context, factor) for factor in (left, *reversed(factors))]))
        case _:
            hints = {s.Tuple: "a pair's type is `A * B`", s.Call: "a type's arguments go in `[...]`"}
            hint = hints.get(type(node), "types look like `Real`, `Fin[3]`, `X * Y` and `X -> Bool`")
            raise context.error(node, f"expected a type, but found {context.source.quote(node)}", hint)
    check_type_size(context.source, node, found)
    context.module.source_map.note(node, found)
    return found


def read_finite_type(context: Context, node: s.Expression, user: str) -> Type:
    found = read_type(context, node)
    if not is_finite(erase(found)):
        raise context.error(node, f"{user} needs a finite type, and {found} is infinite", FINITE)
    return found


def _named(context: Context, node: s.Expression, name: s.Name, arguments: tuple[s.Expression, ...]) -> Type:
    meaning = context.meaning(name)
    if meaning is None and name.text in _WITHOUT_ARGUMENTS:
        meaning = TypeName(_WITHOUT_ARGUMENTS[name.text])
    if meaning is None and name.text in _EXAMPLES:
        if len(arguments) != 1:
            raise context.error(node, f"`{name.text}` takes one argument", f"write `{_EXAMPLES[name.text]}`")
        return _constructed(context, name.text, arguments[0])
    if meaning is None:
        raise context.unknown(name, is_type=True)
    if not isinstance(meaning, TypeName):
        raise context.error(name, f"`{name.text}` is a value, not a type")
    if len(arguments) != len(meaning.parameters):
        raise context.error(node, f"`{name.text}` takes {count(len(meaning.parameters), 'type argument')}")
    types = [read_finite_type(context, argument, f"`{name.text}`") for argument in arguments]
    return substitute_type(meaning.value, dict(zip(meaning.parameters, types, strict=True)))


def _constructed(context: Context, name: str, argument: s.Expression) -> Type:
    if name == "Seq":
        return Seq(read_type(context, argument))
    if name == "Set":
        member = read_type(context, argument)
        if member != erase(member):
            message = f"a set's type cannot keep its members within {context.source.quote(argument)}"
            hint = f"write `Set[{erase(member)}]`, and assume what you need of its members"
            raise context.error(argument, message, hint)
        return Function(member, BOOL)
    if name == "Dist":
        return dist(read_finite_type(context, argument, "`Dist`"))
    if not (isinstance(argument, s.Number) and argument.is_integer and argument.value >= 1):
        hint = "for a type of any size, declare a type variable: `conjecture name[X]`; its size is `card(X)`"
        raise context.error(argument, "the size of a `Fin` is a whole numeral, at least 1", hint)
    if argument.value > limits.FIN_SIZE:
        raise context.error(argument, f"the size of a `Fin` is at most {limits.FIN_SIZE:,}")
    return Fin(int(argument.value))
