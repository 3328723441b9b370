"""Which type serves as which, and the terms that convert between them."""

from symnfl.logic.build import big_operator, component, local_variable, number
from symnfl.logic.terms import Term, instantiate, lam, make
from symnfl.logic.types import (
    BOOL,
    INT,
    REAL,
    Fin,
    Function,
    Product,
    Seq,
    Type,
    TypeVariable,
    parts,
    type_variables,
    with_parts,
)

# Stands for the part of an expected type that is not known yet.
UNKNOWN = TypeVariable("?")
NUMBERS = (BOOL, INT, REAL)


def is_known(type_: Type) -> bool:
    return UNKNOWN not in type_variables(type_)


def same_shape(a: Type, b: Type) -> bool:
    return type(a) is type(b) and 0 < len(parts(a)) == len(parts(b))


def least_common(a: Type, b: Type) -> Type | None:
    if a == b:
        return a
    if a in NUMBERS and b in NUMBERS:
        return max(a, b, key=NUMBERS.index)
    if not same_shape(a, b) or isinstance(a, Function) and a.domain != parts(b)[0]:
        return None
    common = tuple(part for part in map(least_common, parts(a), parts(b)) if part is not None)
    return with_parts(a, common) if len(common) == len(parts(a)) else None


def serves_as(found: Type, wanted: Type) -> bool:
    return least_common(found, wanted) == wanted


def merge_guesses(a: Type, b: Type) -> Type:
    """What two siblings suggest together. A literal's `Int` yields to `Fin`, a list's function to `Seq`."""
    for first, second in ((a, b), (b, a)):
        match first, second:
            case _, TypeVariable("?"):
                return first
            case Fin(), _ if second == INT:
                return first
            case Seq(item), Function(Fin(), result):
                return Seq(merge_guesses(item, result))
    if same_shape(a, b):
        return with_parts(a, tuple(map(merge_guesses, parts(a), parts(b))))
    return least_common(a, b) or a


def convert(term: Term, wanted: Type) -> Term:
    """The term as a value of a type that its own serves as."""
    if term.type == wanted:
        return term
    match wanted, term.type:
        case Product(items), _:
            return make("tuple", *[convert(component(term, i), item) for i, item in enumerate(items)])
        case Function(domain, result), _ if term.op == "table":
            entries = [convert(arg, result if i % 2 else domain) for i, arg in enumerate(term.args)]
            return make("table", *entries, type=wanted)
        case Function(domain, result), _:
            x = local_variable("x", domain)
            if term.op == "lambda":
                return lam(x, convert(instantiate(term, x), result), term.binder_name)
            return lam(x, convert(make("apply", term, x), result))
        case Seq(item), _ if term.op == "list":
            return make("list", *[convert(arg, item) for arg in term.args], type=wanted)
        case Seq(item), Seq(found):
            x = local_variable("x", found)
            return big_operator(
                "concat", x, make("list", convert(x, item), type=wanted), make("entries", term)
            )
    if term.type == BOOL:
        return convert(make("indicator", term), wanted)
    return number(term.data, REAL) if term.op == "number" else make("to_real", term)
