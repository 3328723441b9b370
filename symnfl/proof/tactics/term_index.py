"""The parts of a normal formula that guide instantiation: its ground terms, quantifiers and unknowns."""

from collections.abc import Iterator, Mapping
from functools import lru_cache

from symnfl.logic.signatures import BIG_OPERATORS, DOMAINS
from symnfl.logic.terms import Definition, Term, definitions_in, subterms
from symnfl.logic.types import BOOL, INT, REAL

# Ground subterms by operator, each in order of appearance.
TermIndex = Mapping[str, Mapping[Term, None]]
# The solver knows what these mean, so they make no triggers.
INTERPRETED = frozenset(
    {"add", "mul", "to_real", "indicator", "number", "bool", "not", "and", "le", "eq", "if", "tuple"}
)


@lru_cache(maxsize=1 << 15)
def ground_subterms(formula: Term) -> tuple[Term, ...]:
    """Those that hold no bound variable, apart from the domains, filters and bodies of big operators."""
    found = [t for t in subterms(formula) if not t.loose and t.op not in DOMAINS]
    passed = {arg for t in subterms(formula) if t.op not in BIG_OPERATORS for arg in t.args}
    return tuple(t for t in found if t.op != "lambda" or t in passed)


@lru_cache(maxsize=1 << 15)
def unfoldable_in(term: Term) -> frozenset[Definition]:
    return frozenset(definition for definition in definitions_in(term) if not definition.recursive)


@lru_cache(maxsize=1 << 15)
def written_out_size(term: Term) -> int:
    """How many operations it has with every definition written out at each of its uses."""
    return 1 + sum(map(written_out_size, (term.data[0].body,) if term.op == "def" else term.args))


@lru_cache(maxsize=1 << 15)
def quantifiers(formula: Term) -> tuple[tuple[Term, bool], ...]:
    """Each `all`, with True where the formula may assert it and False where it may deny it."""
    return tuple(dict.fromkeys(_signed(formula, True)))


def _signed(formula: Term, sign: bool) -> Iterator[tuple[Term, bool]]:
    if formula.op in ("not", "and"):
        for part in formula.args:
            yield from _signed(part, sign == (formula.op == "and"))
    elif formula.op == "all":
        yield formula, sign
    else:
        yield from (
            (t, either) for t in ground_subterms(formula) if t.op == "all" for either in (True, False)
        )


@lru_cache(maxsize=1 << 15)
def quantities(term: Term) -> frozenset[Term]:
    """The unknowns of its arithmetic, with those of its denominators."""
    if term.op in INTERPRETED and (term.op != "eq" or term.args[0].type in (BOOL, INT, REAL)):
        return frozenset().union(*map(quantities, term.args))
    if term.op in ("div", "sqrt", "floor"):
        return quantities(term.args[-1]) | {term}
    return frozenset([term] if term.type in (INT, REAL) else [])


@lru_cache(maxsize=1 << 15)
def is_nonlinear(term: Term) -> bool:
    return term.op in INTERPRETED and (_degree(term) > 1 or any(map(is_nonlinear, term.args)))


def _degree(term: Term) -> int:
    if term.op in ("mul", "to_real"):
        return sum(map(_degree, term.args))
    return int(term.type in (INT, REAL) and term.op not in INTERPRETED)
