"""Random values for a statement's parameters. They favour the edges, where conventions matter."""

from contextlib import suppress
from fractions import Fraction
from functools import lru_cache

from symnfl.budget import Undecided
from symnfl.exact.instances import Sized
from symnfl.exact.values import Table
from symnfl.logic.types import INT, NAT, PROB, REAL, Function, Product, Refined, Seq, erase, is_finite
from symnfl.search.sizes import size_names
from tests.engines.reference import Reference

WORK = 100_000  # for one evaluation
SAMPLES = 20  # of one statement
_PROBABILITIES = [Fraction(text) for text in ("0", "1", "1/2", "1/3", "3/4", "1/10")]
_NUMBERS = {
    NAT: [0, 1, 2],
    INT: [0, 1, 2, -1, -2],
    PROB: _PROBABILITIES,
    REAL: [*_PROBABILITIES, *map(Fraction, ("0", "1", "-1", "2", "-1/2", "7/3"))],
}


def sample_value(random, reference, declared):
    if declared in _NUMBERS:
        return random.choice(_NUMBERS[declared])
    match declared:
        case Refined("Dist", Function(domain) as carrier):
            keys = reference.elements(erase(domain))
            weights = [random.choice([0, 1, 1, 2, 5]) for _ in keys]
            weights[random.randrange(len(keys))] += not any(weights)
            return reference.table(
                carrier, zip(keys, [Fraction(w, sum(weights)) for w in weights], strict=True)
            )
        case Product(items):
            return tuple(sample_value(random, reference, item) for item in items)
        case Seq(item):
            return tuple(sample_value(random, reference, item) for _ in range(random.randrange(3)))
        case Function(domain, result):
            if is_finite(erase(domain)):
                keys = reference.elements(erase(domain))
            else:
                keys = [sample_value(random, reference, domain) for _ in range(6)]
            return reference.table(
                erase(declared), [(key, sample_value(random, reference, result)) for key in keys]
            )
    return random.choice(reference.elements(declared))


def sized(statement, sizes):
    return _sized(statement, tuple(sizes.items()))


@lru_cache(maxsize=32)
def _sized(statement, sizes):
    return Sized(statement, dict(sizes))


def sample_instance(random, statement, largest=2):
    sizes = {var.name: random.choice([largest, *range(1, largest + 1)]) for var in statement.type_parameters}
    reference = Reference(sizes)
    values = {p.name: sample_value(random, reference, p.declared) for p in statement.parameters}
    return sized(statement, sizes).instance(values)


def judged_samples(random, statement, count, oracle=None, largest=2):
    for _ in range(count):
        instance = sample_instance(random, statement, largest)
        at = sized(statement, instance.sizes)
        with suppress(Undecided):
            yield instance, at.judge(at.evaluator(at.values(instance), oracle, WORK))


def within(statement, instance, scope):
    """Whether an instance lies in a box of sizes. What the box does not name is unbounded."""
    values = sized(statement, instance.sizes).values(instance)
    extents = [*instance.sizes.items()]
    for p in statement.parameters:
        extents += _extents(values[p.name], p.variable.type, size_names(p.name, p.variable.type))
    return all(extent <= bound for size, bound in scope for name, extent in extents if name == size)


def _extents(value, type_, names):
    match type_:
        case Product(items):
            return [
                pair for part, item in zip(value, items, strict=True) for pair in _extents(part, item, names)
            ]
        case Seq(item):
            inner = names._replace(length=names.inner_length)
            return [(names.length, len(value)), *(pair for x in value for pair in _extents(x, item, inner))]
        case Function(_, result) if isinstance(value, Table):
            return [pair for entry in value.entries.values() for pair in _extents(entry, result, names)]
    return [(names.magnitude, abs(value))] if type_ == INT else []
