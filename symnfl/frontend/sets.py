"""Sets, which are functions to Bool: their literals, operators and sizes."""

from collections.abc import Sequence

from symnfl.frontend import syntax as s
from symnfl.frontend.abbreviations import abbreviation
from symnfl.frontend.coercion import UNKNOWN
from symnfl.frontend.context import Context
from symnfl.frontend.inference import siblings
from symnfl.frontend.suggestions import SET_OPERATOR_HINTS
from symnfl.frontend.type_expressions import FINITE, is_type
from symnfl.logic.terms import Term, domain_of, make
from symnfl.logic.types import BOOL, REAL, Function, Seq, Type, is_finite, is_set

ANY_SET = Function(UNKNOWN, BOOL)
_OPERATORS = {"|": "union", "&": "intersection", "-": "difference"}


def is_written_as_set(context: Context, node: s.Expression) -> bool:
    """Whether its form shows that it is no number and no element, and it may need a set's type to be read."""
    match node:
        case s.Binary("-", left):
            return is_written_as_set(context, left)
        case s.Binary("|" | "&") | s.Set() | s.SetComprehension() | s.Lambda() | s.Table():
            return True
    return is_type(context, node)


def literal(context: Context, node: s.Set, guess: Type) -> Term:
    items = siblings(context, node.items, guess.domain if is_set(guess) else UNKNOWN)
    return of_entries(context, make("list", *items, type=Seq(items[0].type)))


def of_entries(context: Context, sequence: Term) -> Term:
    assert isinstance(sequence.type, Seq)
    return abbreviation(context, "set", sequence, types=(sequence.type.item,))


def operation(context: Context, node: s.Binary, guess: Type, left: Term | None = None) -> Term:
    """`left` is the left operand, if it has been read."""
    if left:
        right = context.check(node.right, left.type)
    else:
        left, right = siblings(context, [node.left, node.right], guess if is_set(guess) else ANY_SET)
    if not is_set(left.type):
        message = f"`{node.operator}` takes sets, but {context.source.quote(node.left)} has type {left.type}"
        raise context.error(node, message, SET_OPERATOR_HINTS.get(node.operator, ""))
    return abbreviation(context, _OPERATORS[node.operator], left, right, types=(left.type.domain,))


def inclusion(context: Context, operator: str, sides: Sequence[Term]) -> Term:
    small, large = sides if operator[0] == "<" else sides[::-1]
    name = "subset" if "=" in operator else "proper_subset"
    return abbreviation(context, name, small, large, types=(domain_of(small),))


def size(context: Context, node: s.Expression, held: Term) -> Term:
    if not is_finite(domain_of(held)):
        message = f"only a set on a finite type has a size, and this is one on {domain_of(held)}"
        raise context.error(node, message, FINITE)
    return abbreviation(context, "size", held, types=(domain_of(held),))


def application(context: Context, function: Term, node: s.Expression) -> Term:
    """A function at an argument; or, if the argument is a set of what it weighs, the set's total weight."""
    domain = domain_of(function)
    if function.type != Function(domain, REAL) or not is_finite(domain):
        return make("apply", function, context.check(node, domain))
    subset = Function(domain, BOOL)
    is_a_set = not isinstance(domain, Function) and is_written_as_set(context, node)
    argument = context.read(node, subset if is_a_set else domain)
    if argument.type == subset:
        if isinstance(node, s.Binary) and node.operator == "|" and not node.parenthesised:
            remark = "is a union, and does not condition; if a union is meant, give it brackets of its own"
            context.annotations.caution(node, remark)
        return abbreviation(context, "mass", function, argument, types=(domain,))
    return make("apply", function, context.convert(node, argument, domain))
