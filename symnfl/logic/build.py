"""Short ways to write common terms."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import reduce

from symnfl.logic.terms import Term, fresh_variable, lam, make
from symnfl.logic.types import BOOL, INT, REAL, Function, Product, Refined, Seq, Type, erase

TRUE, FALSE = make("bool", data=True), make("bool", data=False)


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


def universe(type: Type) -> Term:
    return make("universe", type=Function(type, BOOL))


def reduction(op: str, var: Term, body: Term, domain: Term | None = None, keep: Term = TRUE) -> Term:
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
            non_negative = reduction("all", x, make("le", number(0, REAL), weight))
            return make("and", non_negative, make("eq", reduction("sum", x, weight), number(1, REAL)))
        case Product(items):
            return conjunction(constraint(make("project", value, data=i), t) for i, t in enumerate(items))
        case Function(domain, result):
            x = fresh_variable("x", erase(domain), value)
            inner = constraint(make("apply", value, x), result)
            return TRUE if inner is TRUE else reduction("all", x, inner)
        case Seq(item):
            x = fresh_variable("x", erase(item), value)
            inner = constraint(x, item)
            return TRUE if inner is TRUE else reduction("all", x, inner, make("entries", value))
    return TRUE
