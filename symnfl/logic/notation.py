"""Recognising the notation that the front end lowers to core terms, so that it can be printed again."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, product

from symnfl.logic.build import TRUE, component, conjuncts, constraint, local_variable, number
from symnfl.logic.terms import BinderName, Term, domain_of, instantiate, make, substitute
from symnfl.logic.types import NAT, PROB, REAL, Function, Product, Seq, Type, dist, is_finite

_MOST_REFINEMENTS = 32


@dataclass
class Loop:
    """One `for` of a big operator, opened at a fresh variable."""

    variable: Term
    binder_name: BinderName
    domain: Term
    filters: list[Term]
    drawn_from: Term | None = None  # the D of `x ~ D`, or of `s ~ iid(D, n)` if the domain is `sequences`


def bare(term: Term) -> Term:
    """The term without its conversions to a number."""
    while term.op in ("to_real", "indicator"):
        term = term.args[0]
    return term


def as_abbreviation(term: Term) -> tuple[str, tuple[Term, ...]] | None:
    """The name of the abbreviation that the term is or calls, and its arguments."""
    head = term.args[0] if term.op == "apply" else term
    if head.op != "def" or not head.data[0].is_abbreviation:
        return None
    if head is term:
        return head.data[0].name, ()
    argument = term.args[1]
    if isinstance(argument.type, Product):
        return head.data[0].name, tuple(component(argument, i) for i in range(len(argument.type.items)))
    return head.data[0].name, (argument,)


def open_big_operator(term: Term) -> tuple[Loop, Term]:
    domain, keep, body = term.args
    var = local_variable("x", domain_of(domain))
    # A constant lambda is shared by many big operators, so its binder_name may be another's.
    binder_name = body.binder_name if body.args[0].loose or not keep.args[0].loose else keep.binder_name
    return Loop(var, binder_name, domain, list(conjuncts(instantiate(keep, var)))), instantiate(body, var)


def declared_type(loop: Loop) -> tuple[Type, list[Term]]:
    """The type with the `Nat`, `Prob` and `Dist` that the first filters spell out, and the other filters."""
    if loop.filters:
        for candidate in islice(refinements(loop.variable.type), _MOST_REFINEMENTS):
            said = list(conjuncts(constraint(loop.variable, candidate)))
            if loop.filters[: len(said)] == said:
                return candidate, loop.filters[len(said) :]
    return loop.variable.type, loop.filters


def refinements(type_: Type) -> Iterator[Type]:
    """The ways to put `Nat`, `Prob` and `Dist` into a type, the strongest first."""
    match type_:
        case Function(domain, result):
            if result == REAL and is_finite(domain):
                yield dist(domain)
            yield from (Function(domain, refined) for refined in refinements(result))
        case Seq(item):
            yield from map(Seq, refinements(item))
        case Product(items):
            yield from map(
                Product, product(*[islice(refinements(item), _MOST_REFINEMENTS) for item in items])
            )
        case _:
            yield from (refined for refined in (NAT, PROB) if refined.carrier == type_)
            yield type_


def distribution(loop: Loop, weight: Term) -> Term | None:
    """The distribution that a weight draws the loop's variable from."""
    if loop.domain.op == "sequences" and weight.op == "prod":
        entry, weight = open_big_operator(weight)
        if entry.filters or entry.domain.op != "entries" or entry.domain.args[0] is not loop.variable:
            return None
    elif loop.domain.op == "universe" or _counts_successes(loop, weight):
        entry = loop
    else:
        return None
    weight = bare(weight)
    if weight.op != "apply" or weight.args[1] is not entry.variable:
        return None
    return None if weight.args[0].free & {loop.variable, entry.variable} else weight.args[0]


def _counts_successes(loop: Loop, weight: Term) -> bool:
    """Whether the loop is that of `for k ~ Binomial(n, p)`."""
    match weight.op == "apply" and as_abbreviation(weight.args[0]):
        case "Binomial", (n, _):
            return loop.domain is make("range", number(0), make("add", n, number(1)))
    return False


def as_centred(term: Term, loops: list[Loop], weight: Term) -> Term | None:
    """The `a` of `a - mean(a for ...)`, if the mean has these loops, whose total weight is given."""
    if term.op != "sub" or (centre := term.args[1]).op != "mean" or centre.args[1] is not weight:
        return None
    own, body = as_mean(*centre.args) or ([], centre)
    if len(own) != len(loops) or any(loop.variable in centre.free for loop in loops):
        return None
    renamed = substitute(body, {a.variable: b.variable for a, b in zip(own, loops, strict=True)})
    return renamed if renamed is term.args[0] else None


def as_mean(total: Term, weight: Term) -> tuple[list[Loop], Term] | None:
    """The loops and the body of `mean(total, weight)`, if the two still match."""
    loops: list[Loop] = []
    while total.op == weight.op == "sum" and total.args[:2] == weight.args[:2]:
        loop, total = open_big_operator(total)
        loops.append(loop)
        weight = instantiate(weight.args[2], loop.variable)
        if total.op == "mul" and (
            weight is total.args[0] or weight.op == "mul" and weight.args[0] is total.args[0]
        ):
            loop.drawn_from = distribution(loop, total.args[0])
            if loop.drawn_from and weight is total.args[0]:
                return loops, total.args[1]
            if loop.drawn_from:
                total, weight = total.args[1], weight.args[1]
        if weight.op == "number" and weight.data == 1:
            return loops, total
    return None


def as_membership(term: Term) -> tuple[Term, Term] | None:
    """The x and s of `x in s`."""
    if term.op != "any" or term.args[0].op != "entries" or term.args[1].args[0] is not TRUE:
        return None
    loop, test = open_big_operator(term)
    if test.op == "eq" and test.args[0] is loop.variable and loop.variable not in test.args[1].free:
        return test.args[1], loop.domain.args[0]
    return None
