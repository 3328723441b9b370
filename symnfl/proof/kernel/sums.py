"""The normal form of a sum: linear, with nested sums merged, [x == t] summed out, and binders in order."""

from collections.abc import Callable
from itertools import permutations

from symnfl.logic.build import big_operator, number
from symnfl.logic.terms import Term, fresh_variable, make, open_lambda, substitute
from symnfl.logic.types import INT, Fin
from symnfl.proof.kernel import polynomial as poly
from symnfl.proof.kernel.domains import member
from symnfl.proof.kernel.polynomial import Monomial, Polynomial, TooBig, order

Expand = Callable[[Term], Polynomial]
# Each summation variable with its domain. No domain mentions one of the variables, so the sums commute.
Binders = dict[Term, Term]


def summation(binders: Binders, summand: Polynomial, expand: Expand) -> Polynomial:
    return poly.add(*(poly.scale(_of_product(binders, m, expand), c) for m, c in summand.items()))


def _of_product(binders: Binders, factors: Monomial, expand: Expand) -> Polynomial:
    for i, factor in enumerate(factors):
        if factor.op == "sum" and mentions(factor, binders) and not mentions(factor.args[0], binders):
            x, body = open_lambda(factor.args[2], *factors, *binders, *binders.values())
            merged = poly.multiply(poly.unknown(*factors[:i], *factors[i + 1 :]), expand(body))
            return summation({**binders, x: factor.args[0]}, merged, expand)
    for factor in factors:
        for x, domain in binders.items():
            if domain.op != "entries" and (value := forced_value(factor, x, expand)):
                pieces = [make("indicator", member(value, domain))]
                pieces += [substitute(f, {x: value}) for f in factors if f is not factor]
                others = {y: d for y, d in binders.items() if y is not x}
                return summation(others, poly.product(map(expand, pieces)), expand)
    result = poly.unknown(*(f for f in factors if not mentions(f, binders)))
    for group in linked_groups(binders, factors):
        inside = [f for f in factors if mentions(f, group)]
        result = poly.multiply(result, closed(group, poly.to_term(poly.unknown(*inside)), expand))
    return result


def mentions(term: Term, binders: Binders) -> bool:
    return not term.free.isdisjoint(binders)


def forced_value(factor: Term, x: Term, expand: Expand) -> Term | None:
    """The `t` for which the factor is [x == t], with no x in t."""
    if factor.op != "indicator" or factor.args[0].op != "eq":
        return None
    a, b = factor.args[0].args
    if a.type == INT == x.type:
        difference = poly.subtract(expand(a), expand(b))
        if abs(slope := difference.get((x,), 0)) != 1:
            return None
        a, b = x, poly.to_term(poly.subtract(poly.unknown(x), poly.scale(difference, slope)), INT)
    return next((t for side, t in ((a, b), (b, a)) if side is x and x not in t.free), None)


def linked_groups(binders: Binders, factors: Monomial) -> list[Binders]:
    """The binders, in groups that share no factor: the sum is the product of the groups' sums."""
    groups = [{x: domain} for x, domain in binders.items()]
    for factor in factors:
        if linked := {x: d for group in groups if mentions(factor, group) for x, d in group.items()}:
            groups = [group for group in groups if not mentions(factor, group)] + [linked]
    return groups


def closed(binders: Binders, body: Term, expand: Expand) -> Polynomial:
    if len(binders) > 6:
        raise TooBig
    if len(binders) == 1:
        [(x, domain)] = binders.items()
        if domain.op == "universe" and isinstance(x.type, Fin) and body is number(1):
            return poly.constant(x.type.size)
        return poly.unknown(big_operator("sum", x, body, domain))
    candidates = []
    for variables in permutations(binders):
        if [order(binders[x]) for x in variables] == sorted(map(order, binders.values())):
            names: dict[Term, Term] = {}
            for x in variables:
                names[x] = fresh_variable(x.data[0], x.type, body, *binders.values(), *names.values())
            nested = poly.to_term(expand(substitute(body, names)))
            for x in reversed(variables):
                nested = big_operator("sum", names[x], nested, binders[x])
            candidates.append(nested)
    return poly.unknown(min(candidates, key=order))
