"""Numerals, lists and tables."""

from symnfl.frontend import syntax as s
from symnfl.frontend.coercion import UNKNOWN, is_known
from symnfl.frontend.context import Context
from symnfl.frontend.inference import siblings
from symnfl.logic.build import literal_value, number
from symnfl.logic.terms import Term, make
from symnfl.logic.types import INT, REAL, Fin, Function, Seq, Type, is_finite


def numeral(context: Context, node: s.Number, guess: Type) -> Term:
    if node.is_integer and isinstance(guess, Fin):
        if node.value >= guess.size:
            hint = f"its elements are numbered from 0 to {guess.size - 1}"
            raise context.error(node, f"{context.source.quote(node)} is not an element of {guess}", hint)
        return make("element", data=int(node.value), type=guess)
    return number(node.value, INT if node.is_integer and guess != REAL else REAL)


def list_(context: Context, node: s.List, guess: Type) -> Term:
    entry = guess.item if isinstance(guess, Seq) else guess.result if isinstance(guess, Function) else UNKNOWN
    if not node.items:
        if not (isinstance(guess, Seq) and is_known(guess)):
            hint = "it is a sequence: give it a type, as in `([]: Seq[X])`"
            raise context.needs_context(node, "nothing here gives the type of this empty list", hint)
        return make("list", type=guess)
    items = siblings(context, node.items, entry)
    if isinstance(guess, Seq):
        return make("list", *items, type=Seq(items[0].type))
    domain = Fin(len(items))
    entries = [term for i, item in enumerate(items) for term in (make("element", data=i, type=domain), item)]
    return make("table", *entries, type=Function(domain, items[0].type))


def table(context: Context, node: s.Table, guess: Type) -> Term:
    if guess != UNKNOWN and not isinstance(guess, Function):
        raise context.error(node, f"expected {guess}, but found a table")
    hint = "give it a type, as in `let P: Dist[Fin[3]] = {0: 1/2, 2: 1/2}`"
    untyped = "nothing here gives the type of this table"
    if not isinstance(guess, Function) or guess.domain == UNKNOWN or not (node.entries or is_known(guess)):
        raise context.needs_context(node, untyped, hint)
    if not node.entries:
        return make("table", type=guess)
    key_nodes = [key for key, _ in node.entries]
    if is_known(guess.domain):
        keys = [context.check(key, guess.domain) for key in key_nodes]
    else:
        keys = siblings(context, key_nodes, guess.domain)
        if not is_finite(keys[0].type):
            raise context.needs_context(node, untyped, hint)
    seen = set()
    for key_node, key in zip(key_nodes, keys, strict=True):
        value = literal_value(key)
        if value is None:
            hint = "for other keys, write `lambda x: a if x == key else b`"
            raise context.error(key_node, "a table's key must be a literal", hint)
        if value in seen:
            raise context.error(key_node, "this key is already in the table", "remove one of the two")
        seen.add(value)
    values = siblings(context, [value for _, value in node.entries], guess.result)
    entries = [term for pair in zip(keys, values, strict=True) for term in pair]
    return make("table", *entries, type=Function(keys[0].type, values[0].type))
