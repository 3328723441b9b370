"""Writes out a sum or an `all` whose domain is small, though too large for the normal form to list."""

from collections.abc import Iterator
from functools import lru_cache, reduce
from itertools import product

from symnfl.budget import Budget, Unsupported
from symnfl.exact.values import elements, to_term
from symnfl.logic.build import TRUE, big_operator, conjuncts, number
from symnfl.logic.terms import Term, lam, make, open_lambda, variable
from symnfl.logic.types import BOOL, INT, REAL, Fin, Function, Product, Seq, Type
from symnfl.proof.kernel import polynomial as poly
from symnfl.proof.kernel import rules
from symnfl.proof.kernel.domains import instance
from symnfl.proof.kernel.normal import CLOSED, expand, negation, normal
from symnfl.proof.kernel.rules import Theorem
from symnfl.proof.tactics.axioms import axiom_at
from symnfl.proof.tactics.derived import congruent, forall_intro, generalised
from symnfl.proof.tactics.solving import by_logic

MOST_VALUES = 256


def size(type_: Type) -> int:
    """How many values it has, or more than `MOST_VALUES` if they are too many to list."""
    many = MOST_VALUES + 1
    match type_:
        case Fin(count):
            return min(count, many)
        case Product(items):
            return min(reduce(lambda count, item: count * size(item), items, 1), many)
        case Function(domain, result) if size(domain) < many:
            return min(int(size(result) ** size(domain)), many)
    return 2 if type_ == BOOL else many


@lru_cache(maxsize=64)
def _values(type_: Type) -> tuple[Term, ...]:
    return tuple(normal(to_term(value, type_), CLOSED) for value in elements(type_))


def told_apart(term: Term) -> Iterator[Theorem]:
    """What the solver needs, to tell which value a term of a small type has."""
    match term.type:
        case Product(items):
            for i in range(len(items)):
                yield from told_apart(make("project", term, data=i))
        case Function(domain) if size(term.type) <= MOST_VALUES:
            yield from (rules.extensionality(term, value) for value in _values(term.type))
            for x in _values(domain):
                yield from told_apart(make("apply", term, x))


@lru_cache(maxsize=64)
def sum_written_out(type_: Type) -> Theorem:
    """For every function on the type, its sum is that of its values."""
    g, x = variable("g", Function(type_, REAL)), variable("x", type_)
    count = poly.balanced("add", [make("indicator", make("eq", x, value)) for value in _values(type_)])
    once = by_logic(make("eq", number(1), count), list(told_apart(x)))
    c = variable("c", INT)
    each = congruent(once, lam(c, make("mul", make("to_real", c), make("apply", g, x))))
    rule = rules.termwise("eq", *(big_operator("sum", x, side) for side in each.conclusion.args))
    total = rules.modus_ponens(rule, forall_intro(rule.conclusion.args[0], x, each))
    listed = poly.balanced("add", [make("apply", g, value) for value in _values(type_)])
    wanted = make("eq", big_operator("sum", x, make("apply", g, x)), listed)
    return generalised(by_logic(wanted, [total]), [g])


def all_written_out(quantified: Term, budget: Budget) -> Theorem:
    """The equation between an `all` in normal form and the conjunction of the instances that can fail."""
    x, body = open_lambda(quantified.args[2], quantified)
    values, facts = _cases(x, body)
    budget.spend(len(values))
    instances = [instance(quantified, value) for value in values]
    both = make("eq", quantified, poly.balanced("and", instances) if instances else TRUE)
    for value in values:
        facts.append(rules.imp_intro(rules.forall_elim(rules.assume(quantified), value), quantified))
        same = make("eq", x, value)
        facts.append(rules.imp_intro(congruent(rules.assume(same), lam(x, body)), same))
    facts.append(rules.assume(make("implies", instance(quantified, x), quantified)))
    return rules.choose(by_logic(both, facts), quantified, x)


def _cases(x: Term, body: Term) -> tuple[list[Term], list[Theorem]]:
    """The values of x at which the body may be false, and what shows that there are no others."""
    if size(x.type) <= MOST_VALUES:
        return list(_values(x.type)), list(told_apart(x))
    guards = list(conjuncts(negation(normal(body, CLOSED))))
    if x.type == INT:
        starts, ends = _offsets(guards, "le", x), _offsets([*map(negation, guards)], "le", x)
        if starts and ends and min(ends) - max(starts) <= MOST_VALUES:
            return [number(k) for k in range(max(starts), min(ends))], []
    elif isinstance(x.type, Seq):
        item = x.type.item
        for length in _offsets(guards, "eq", normal(make("len", x), CLOSED)):
            if 0 <= length <= 8 and size(item) ** length <= MOST_VALUES:
                rows = product(_values(item), repeat=length) if length else [()]
                values = [make("list", *row, type=x.type) for row in rows]
                facts = [axiom_at("sequence_extensionality", [item], [value, x]) for value in values]
                return values, facts + [
                    t for i in range(length) for t in told_apart(make("at", x, number(i)))
                ]
    raise Unsupported("the domain is too large to list")


def _offsets(formulas: list[Term], relation: str, quantity: Term) -> list[int]:
    """The numerals c for which one of the formulas compares 0 with `quantity - c`."""
    sides = (expand(f.args[1], CLOSED) for f in formulas if f.op == relation and f.args[0].type == INT)
    values = (poly.value_of(poly.subtract(poly.unknown(quantity), side)) for side in sides)
    return [int(value) for value in values if value is not None]
