"""Head reduction: carrying out a term's outermost calls and projections, and nothing else."""

from functools import lru_cache

from symnfl.logic.build import default_term
from symnfl.logic.terms import Definition, Term, instantiate, make, rebuild, unfold

# The definitions to see through besides abbreviations, or None for all. A recursive one stays folded.
Unfolding = frozenset[Definition] | None


@lru_cache(maxsize=1 << 16)
def whnf(term: Term, unfolding: Unfolding = None) -> Term:
    """The weak head normal form of a term that stands alone. It has the same value."""
    if term.op in ("apply", "project"):
        term = rebuild(term, (whnf(term.args[0], unfolding), *term.args[1:]))
    reduced = head_step(term, unfolding)
    return term if reduced is None else whnf(reduced, unfolding)


def head_step(term: Term, unfolding: Unfolding = None) -> Term | None:
    """One step towards `whnf`, for a caller that counts its steps; `None` if there is none to take."""
    if term.op == "def":
        is_open = unfolding is None or term.data[0].is_abbreviation or term.data[0] in unfolding
        return unfold(term) if is_open and not term.data[0].recursive else None
    if term.op == "default":
        return None if default_term(term.type) is term else default_term(term.type)
    if term.op not in ("apply", "project"):
        return None
    head, *rest = term.args
    match head.op, head.args:
        case "lambda", _:
            return instantiate(head, rest[0])
        case "tuple", components:
            return components[int(term.data)]
        case "if", (condition, *branches):
            return make("if", condition, *(rebuild(term, (branch, *rest)) for branch in branches))
        case "table", entries:
            result = make("default", type=term.type)
            for i in reversed(range(0, len(entries), 2)):
                result = make("if", make("eq", rest[0], entries[i]), entries[i + 1], result)
            return result
    inner = head_step(head, unfolding)
    return inner and rebuild(term, (inner, *rest))
