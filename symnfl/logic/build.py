"""Short ways to write common terms."""

from collections.abc import Hashable, Iterable, Iterator
from fractions import Fraction
from functools import reduce
from itertools import count

from symnfl.logic.signatures import Op
from symnfl.logic.terms import Term, fresh_variable, lam, make, variable
from symnfl.logic.types import (
    BOOL,
    INT,
    REAL,
    Fin,
    Function,
    Product,
    Refined,
    Seq,
    Type,
    TypeVariable,
    erase,
)

TRUE, FALSE = make("bool", data=True), make("bool", data=False)

# Far above the serials that proofs and engines use.
_SERIALS = count(1 << 40)


def local_variable(name: str, type_: Type) -> Term:
    """A variable that occurs nowhere yet, for a lambda to bind."""
    return variable(name, type_, next(_SERIALS))


def number(value: int | Fraction, type: Type = INT) -> Term:
    return make("number", data=Fraction(value), type=type)


def conjunction(terms: Iterable[Term]) -> Term:
    kept = [term for term in terms if term is not TRUE]
    return reduce(lambda rest, term: make("and", term, rest), reversed(kept)) if kept else TRUE


def conjuncts(term: Term) -> Iterator[Term]:
    if term.op == "and":
        for part in term.args:
            yield from conjuncts(part)
    elif term is not TRUE:
        yield term


def component(value: Term, position: int) -> Term:
    return value.args[position] if value.op == "tuple" else make("project", value, data=position)


def default_term(type_: Type) -> Term:
    """The default value of a type, written out. Only a type variable's stays a `default` term."""
    match type_:
        case Product(items):
            return make("tuple", *map(default_term, items))
        case Function(domain, result):
            return lam(fresh_variable("x", domain), default_term(result))
        case Seq():
            return make("list", type=type_)
        case Fin():
            return make("element", data=0, type=type_)
        case TypeVariable():
            return make("default", type=type_)
    return FALSE if type_ == BOOL else number(0, type_)


def universe(type: Type) -> Term:
    return make("universe", type=Function(type, BOOL))


def big_operator(op: Op, var: Term, body: Term, domain: Term | None = None, keep: Term = TRUE) -> Term:
    """`op(body for var in domain if keep)`; without a domain, over the variable's whole type."""
    return make(op, domain or universe(var.type), lam(var, keep), lam(var, body))


def constraint(value: Term, declared: Type) -> Term:
    """What the `Nat`, `Prob` and `Dist` in a declared type say about a value; `TRUE` if nothing."""
    match declared:
        case Refined("Nat"):
            return make("le", number(0), value)
        case Refined("Prob"):
            return make("and", make("le", number(0, REAL), value), make("le", value, number(1, REAL)))
        case Refined("Dist", Function(domain)):
            x = fresh_variable("x", erase(domain), value)
            weight = make("apply", value, x)
            non_negative = big_operator("all", x, make("le", number(0, REAL), weight))
            return make("and", non_negative, make("eq", big_operator("sum", x, weight), number(1, REAL)))
        case Product(items):
            return conjunction(constraint(make("project", value, data=i), t) for i, t in enumerate(items))
        case Function(domain, result):
            x = fresh_variable("x", erase(domain), value)
            inner = constraint(make("apply", value, x), result)
            return TRUE if inner is TRUE else big_operator("all", x, inner)
        case Seq(item):
            x = fresh_variable("x", erase(item), value)
            inner = constraint(x, item)
            return TRUE if inner is TRUE else big_operator("all", x, inner, make("entries", value))
    return TRUE


def literal_value(term: Term) -> Hashable | None:
    """The same for equal literals of one type, and 0 for its default; `None` if the term is no literal."""
    if term.op in ("bool", "number", "element"):
        value: Hashable = term.data
        return value
    if term.op not in ("tuple", "list", "table", "indicator", "to_real"):
        return None
    items = tuple([literal_value(arg) for arg in term.args])
    if None in items:
        return None
    if term.op == "table":
        pairs = list(zip(items[::2], items[1::2], strict=True))
        if len(dict(pairs)) < len(pairs):
            return None
        return frozenset(pair for pair in pairs if pair[1] != 0) or 0
    if term.op == "tuple":
        return items if any(items) else 0
    return items or 0 if term.op == "list" else items[0]
