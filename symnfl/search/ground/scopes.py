"""Reading bound variables out of a scope, by their de Bruijn indices."""

from collections.abc import Hashable
from functools import lru_cache

from symnfl.logic.terms import Term
from symnfl.search.formulas.nodes import bits
from symnfl.search.ground.values import Code, Scope, Value


@lru_cache(maxsize=1 << 16)
def free_indices(term: Term) -> int:
    """Bit k is set if the term needs the bound variable k."""
    if not term.loose:
        return 0
    mask = 1 << term.data if term.op == "bound" else 0
    for arg in term.args:
        mask |= free_indices(arg)
    return mask >> (term.op == "lambda")


def variable_reader(position: int) -> Code[Value]:
    def far(scope: Scope) -> Value:
        for _ in range(position):
            scope = scope[1]
        return scope[0]

    near: tuple[Code[Value], ...] = (
        lambda s: s[0],
        lambda s: s[1][0],
        lambda s: s[1][1][0],
        lambda s: s[1][1][1][0],
    )
    return near[position] if position < len(near) else far


@lru_cache(maxsize=1 << 12)
def key_reader(mask: int) -> Code[Value]:
    """Reads those bound variables out of a scope."""
    readers = [variable_reader(position) for position in bits(mask)]
    if len(readers) == 1:
        return readers[0]
    if len(readers) == 2:
        first, second = readers
        return lambda scope: (first(scope), second(scope))
    return lambda scope: tuple([read(scope) for read in readers])


def memo_key(term: Term, scope: Scope) -> Hashable:
    """Equal keys mean equal values."""
    return term, key_reader(free_indices(term))(scope) if term.loose else None
