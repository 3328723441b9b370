"""Python's notation for sequences: slices, `count`, `zip`, and `sum(s)` and the like."""

from typing import cast

from symnfl.frontend import syntax as s
from symnfl.frontend.abbreviations import abbreviation
from symnfl.frontend.coercion import UNKNOWN, convert, least_common
from symnfl.frontend.context import Context
from symnfl.frontend.diagnostics import BadInput
from symnfl.frontend.suggestions import ATTRIBUTE_HINTS, NO_ATTRIBUTES, PYTHON_MODULES, list_as_sequence
from symnfl.logic.build import big_operator, local_variable, number
from symnfl.logic.signatures import Op
from symnfl.logic.terms import Term, make
from symnfl.logic.types import BOOL, INT, REAL, Base, Function, Seq, Type
from symnfl.logic.vocabulary import BUILTIN_USAGE

REDUCTIONS = ("sum", "prod", "min", "max", "mean", "all", "any")


def read_sequence(
    context: Context, node: s.Expression, user: str, hint: str = "", item: Type = UNKNOWN
) -> tuple[Term, Type]:
    """The sequence, and the type of its entries."""
    term = context.read(node, Seq(item))
    if not isinstance(term.type, Seq):
        raise no_sequence(context, node, term, user, hint)
    return term, term.type.item


def no_sequence(context: Context, node: s.Expression, term: Term, user: str, hint: str) -> BadInput:
    if term.op == "table" and isinstance(term.type, Function):
        hint = list_as_sequence(Seq(term.type.result))
    return context.error(node, f"{user} takes a sequence, not {term.type}", hint)


def slice_(context: Context, node: s.Slice, guess: Type) -> Term:
    if node.step:
        hint = "write `reversed(s)`, or `[x for i, x in enumerate(s) if i % 2 == 0]`"
        raise context.error(node.step, "a slice has no step", hint)
    wanted = guess.item if isinstance(guess, Seq) else UNKNOWN
    target, item = read_sequence(context, node.target, "a slice", item=wanted)
    limits = [context.check(limit, INT) for limit in (node.low, node.high) if limit]
    name = "slice" if node.low and node.high else "slice_from" if node.low else "slice_to"
    return abbreviation(context, name, target, *limits, types=(item,)) if limits else target


def method(context: Context, node: s.Attribute, call: s.Call | None) -> Term:
    if node.name.text != "count" or call is None or not call.arguments:
        raise _no_such_method(context, node)
    target, item = read_sequence(context, node.target, "`count`")
    written = s.as_one(call.arguments)
    counted = context.read(written, item)
    common = least_common(counted.type, item)
    if common is None:
        raise context.mismatch(written, counted.type, item)
    return abbreviation(
        context, "count", convert(target, Seq(common)), convert(counted, common), types=(common,)
    )


def _no_such_method(context: Context, node: s.Attribute) -> BadInput:
    name, owner = node.name.text, node.target
    hint = ATTRIBUTE_HINTS.get(name, NO_ATTRIBUTES)
    if isinstance(owner, s.Name) and owner.text in PYTHON_MODULES:
        hint = f"write `{BUILTIN_USAGE[name]}`" if name in BUILTIN_USAGE else context.unknown(node.name).hint
    return context.error(node, f"{context.source.quote(node)} has no meaning here", hint or NO_ATTRIBUTES)


def rearranged(context: Context, name: str, arguments: tuple[s.Expression, ...]) -> Term:
    """`zip`, `enumerate` or `reversed`."""
    terms, items = zip(*[read_sequence(context, node, f"`{name}`") for node in arguments], strict=True)
    return abbreviation(context, name, *terms, types=items)


def reduction(context: Context, name: str, node: s.Expression) -> Term:
    """`sum(s)` is `sum(x for x in s)`."""
    sequence, item = read_sequence(
        context, node, f"`{name}` without a `for`", f"write `{BUILTIN_USAGE[name]}`"
    )
    x, entries = local_variable("x", item), make("entries", sequence)
    is_logical = name in ("all", "any")
    if item != BOOL if is_logical else not isinstance(item, Base):
        raise context.mismatch(node, sequence.type, f"a sequence of {'Bools' if is_logical else 'numbers'}")
    body = x if is_logical else context.as_number(node, x)
    if name == "mean":
        return make(
            "mean", *(big_operator("sum", x, t, entries) for t in (convert(x, REAL), number(1, REAL)))
        )
    return big_operator(cast(Op, name), x, body, entries)
