"""Whether a constant that is annotated `Nat`, `Prob` or `Dist` is one. It changes no verdict."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction

from symnfl.budget import Undecided
from symnfl.exact.evaluator import Evaluator
from symnfl.exact.functions import decimal
from symnfl.exact.values import elements, to_term
from symnfl.logic.build import big_operator, component, constraint, number
from symnfl.logic.printer import show
from symnfl.logic.terms import Term, domain_of, fresh_variable, make, substitute_types, type_variables_in
from symnfl.logic.types import (
    REAL,
    Fin,
    Function,
    Product,
    Refined,
    Seq,
    Type,
    erase,
    is_finite,
    substitute_type,
)
from symnfl.logic.whnf import whnf

_WORK = 500_000  # for each constant; one that needs more gets no warning
_SIZES = (2, 3)  # tried for type variables


def violations(constants: Sequence[tuple[str, Term, Type]], hypotheses: Sequence[Term]) -> dict[int, str]:
    """What is wrong with each named constant that is not of its declared type, by position. None repeats."""
    found: dict[tuple[Term, Type], tuple[int, str]] = {}
    restricted = type_variables_in(*hypotheses)
    for position, (name, term, declared) in enumerate(constants):
        variables = sorted(type_variables_in(term), key=str)
        if restricted.intersection(variables):
            continue  # the hypotheses may rule out the sizes that would be tried
        for size in _SIZES if variables else _SIZES[:1]:
            types = dict.fromkeys(variables, Fin(size))
            evaluator = Evaluator(work=_WORK)
            parts = _refined_parts(
                name, substitute_types(term, types), substitute_type(declared, types), evaluator
            )
            with suppress(Undecided):
                if bad := next((p for p in parts if not evaluator.value(constraint(p[1], p[2]))), None):
                    label, part, type_ = bad
                    sizes = " and ".join(f"card({variable}) == {size}" for variable in variables)
                    message = f"`{label}` is annotated {type_.name}, but {_fault(part, type_, evaluator)}"
                    found.setdefault(
                        (part, type_), (position, f"{message} when {sizes}" if sizes else message)
                    )
                    break
    return dict(found.values())


def _refined_parts(
    name: str, term: Term, declared: Type, evaluator: Evaluator
) -> Iterator[tuple[str, Term, Refined]]:
    """Each part of a value whose own type is `Nat`, `Prob` or `Dist`, and how to write it."""
    match declared:
        case Refined():
            yield name, term, declared
        case Product(items):
            for i, item in enumerate(items):
                yield from _refined_parts(f"{name}[{i}]", component(term, i), item, evaluator)
        case Seq(item) if item != erase(item):
            for i in range(evaluator.value(make("len", term))):
                yield from _refined_parts(f"{name}[{i}]", make("at", term, number(i)), item, evaluator)
        case Function(_, result) if result != erase(result):
            for key in _arguments(term):
                yield from _refined_parts(f"{name}({show(key)})", make("apply", term, key), result, evaluator)


def _arguments(function: Term) -> Iterator[Term]:
    """All of a finite domain; of an infinite one, the keys of a table."""
    domain = domain_of(function)
    if is_finite(domain):
        yield from (to_term(element, domain) for element in elements(domain))
    elif (table := whnf(function)).op == "table":
        yield from table.args[::2]


def _fault(term: Term, declared: Refined, evaluator: Evaluator) -> str:
    if declared.name != "Dist":
        is_negative = evaluator.value(make("lt", term, number(0, term.type)))
        return f"is {_written(term, evaluator)}, {'below 0' if is_negative else 'above 1'}"
    x = fresh_variable("x", domain_of(term))
    weight = make("apply", term, x)
    total = big_operator("sum", x, weight)
    if not evaluator.value(make("eq", total, number(1, REAL))):
        return f"sums to {_written(total, evaluator)}"
    return f"has the weight {_written(big_operator('min', x, weight), evaluator)}"


def _written(term: Term, evaluator: Evaluator) -> str:
    """As a decimal if a short one is exact, since rounding could hide the fault."""
    value = evaluator.value(term)
    exact = show(to_term(value, term.type))
    if isinstance(value, Fraction) and (rounded := decimal(value, 20)) and Fraction(rounded) == value:
        return rounded
    return exact if len(exact) <= 60 else f"about {decimal(value, 20)}"
