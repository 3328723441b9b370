"""The domain of a big operator: which values belong to it, and how it splits into smaller domains."""

from symnfl.logic.build import FALSE, TRUE, big_operator, conjunction, number
from symnfl.logic.signatures import Op
from symnfl.logic.terms import Term, domain_of, fresh_variable, instantiate, make, open_lambda
from symnfl.logic.types import BOOL, Fin, Product, Seq, Type
from symnfl.proof.kernel.polynomial import balanced

# Domains of a known size up to this are written out.
MOST_LISTED = 8
JOINS: dict[Op, Op] = {"sum": "add", "prod": "mul", "all": "and", "concat": "append"}


def member(x: Term, domain: Term) -> Term:
    match domain.op, domain.args:
        case "range", (low, high):
            return make("and", make("le", low, x), make("lt", x, high))
        case "sequences", (length,):
            return make("eq", make("len", x), make("greater", length, number(0)))
        case "entries", _:
            entry = fresh_variable("y", x.type, x, domain)
            return big_operator("any", entry, make("eq", entry, x), domain)
    return TRUE


def guard(operator: Term, x: Term) -> Term:
    """That `x` is one of the elements that a big operator runs over and keeps."""
    domain, keep, _ = operator.args
    return conjunction([member(x, domain), instantiate(keep, x)])


def instance(quantified: Term, x: Term) -> Term:
    """What an `all` says about `x`."""
    condition, body = guard(quantified, x), instantiate(quantified.args[2], x)
    return body if condition is TRUE else make("implies", condition, body)


def neutral(op: str, type_: Type) -> Term:
    """The value of a big operator over nothing."""
    if op == "concat":
        return make("list", type=type_)
    return TRUE if op == "all" else number(int(op == "prod"), type_)


def filtered(operator: Term, x: Term) -> Term:
    """What `x` contributes to a big operator, with the filter folded in."""
    keep, body = instantiate(operator.args[1], x), instantiate(operator.args[2], x)
    return body if keep is TRUE else make("if", keep, body, neutral(operator.op, body.type))


def split(operator: Term, domain: Term, size: int | None) -> Term | None:
    """An equal term over simpler domains, given the normal form of its domain and its size, if known."""
    op, element = operator.op, domain_of(domain)
    if (listed := listed_elements(domain, size)) is not None:
        parts = [filtered(operator, x) for x in listed]
        return balanced(JOINS[op], parts) if parts else neutral(op, operator.type)
    if domain.op == "universe" and isinstance(element, Product):
        names: list[Term] = []
        for item in element.items:
            names.append(fresh_variable("xyz"[len(names) % 3], item, operator, *names))
        nested = filtered(operator, make("tuple", *names))
        for name in reversed(names):
            nested = big_operator(op, name, nested)
        return nested
    if domain.op != "entries":
        return None

    def over(sequence: Term) -> Term:
        return make(op, make("entries", sequence), *operator.args[1:])

    sequence = domain.args[0]
    if sequence.op == "append":
        return make(JOINS[op], *map(over, sequence.args))
    if sequence.op == "if":
        return make("if", sequence.args[0], *map(over, sequence.args[1:]))
    if sequence.op == "concat":
        x, _ = open_lambda(sequence.args[2], sequence, operator)
        return big_operator(op, x, over(filtered(sequence, x)), sequence.args[0])
    return None


def listed_elements(domain: Term, size: int | None) -> list[Term] | None:
    match domain.op, domain_of(domain):
        case "universe", element if element == BOOL:
            return [FALSE, TRUE]
        case "universe", Fin(count) as element if count <= MOST_LISTED:
            return [make("element", data=i, type=element) for i in range(count)]
        case "range", _ if size is not None and size <= MOST_LISTED:
            return [make("add", domain.args[0], number(i)) for i in range(size)]
        case "entries", _ if domain.args[0].op == "list":
            return list(domain.args[0].args)
        case "sequences", Seq() as element if domain.args[0].op == "number" and domain.args[0].data <= 0:
            return [make("list", type=element)]
    return None
