"""Random terms that lean on what the normal form rewrites.

They are the same in every run. SYMNFL_FUZZ=50 makes fifty times as many, from a fresh seed.
"""

import os
from functools import cache
from random import Random

from symnfl.frontend.loader import Loader, parse_expression
from symnfl.limits import make_room_for_deep_terms
from symnfl.logic.terms import variable
from symnfl.logic.types import BOOL, INT, REAL, Function, Product, Seq, erase
from tests.engines.expressions import COMPARED, PREAMBLE, Writer, X, Y, code
from tests.engines.statements import PARAMETERS

make_room_for_deep_terms()

_FACTOR = int(os.environ.get("SYMNFL_FUZZ", "0"))
_TYPES = {name: erase(declared) for name, declared in PARAMETERS.items()} | {
    "s2": Seq(X),
    "xs": Seq(REAL),
    "M": Function(X, Function(X, REAL)),
    "F": Function(Function(X, BOOL), REAL),
    "V": Function(Seq(X), REAL),
    "move": Function(X, X),
    "pair": Function(X, Product((X, Y))),
    "after": Function(X, Seq(X)),
}
_RESULTS = [REAL] * 8 + [INT] * 4 + [BOOL] * 6 + COMPARED


def seeds(count):
    first = Random().getrandbits(40) if _FACTOR else 0
    return range(first, first + count * max(_FACTOR, 1))


@cache
def _preamble():
    return Loader().load_text(PREAMBLE)


def read(text, expected=None):
    names = {name: variable(name, type_) for name, type_ in _TYPES.items()}
    return parse_expression(text, _preamble(), names=names, types={"X": X, "Y": Y}, expected=expected)


class _Leaning(Writer):
    """Favours nested sums, conditions that fix a bound variable, and quotients."""

    def truth(self, depth):
        bound = [name for name in "uvw" if name in self.variables]
        if not bound or self.chance(55):
            return super().truth(depth)
        name = self.pick(bound)
        type_ = self.variables[name][1]
        side = (
            self.pick(["{}", "{}", "(-{})", "(2 * {})", "({} + m)", "({0} * {0})"]) if type_ == INT else "{}"
        )
        return code(f"({side.format(name)} == {{}})", None, self.of(type_, min(depth, 1)))

    def of(self, type_, depth):
        if type_ == BOOL and depth <= 0 and self.chance(30):
            return self.truth(depth - 1) if depth > -2 else self.literal(BOOL, depth)
        return super().of(type_, depth)

    def real(self, depth):
        if self.chance(25):
            return self.reduction("sum", REAL, depth)
        if self.chance(25):
            forms = [("({} * {})", None, BOOL, REAL), ("({} / ({} * {}))", None, REAL, REAL, INT)]
            return self.operation(forms, depth)
        return super().real(depth)


def random_term(random, type_=None, depth=3, *, rational=False):
    """Its text and the term. A rational one has no root, power series, integral or infinite quantifier."""
    writer = random.choice([Writer, _Leaning, _Leaning])(random, rational=rational)
    for name in ["a", "c", "x", "n", "m", "b", "s", *random.sample(sorted(_TYPES), 8)]:
        writer.variables[name] = (name, _TYPES[name])
    type_ = type_ or random.choice(_RESULTS)
    text = writer.of(type_, depth).nfl
    return text, read(text, type_)
