"""Expressions in weights and probabilities, of the kinds that the search's algebraic methods take on."""

_PLAIN = ["p", "p2", "(1 - p)", "(1 - p2)", "D(a)", "R(a)", "x", "1/2", "2", "card(X)", "Pr(S(u) for u ~ D)"]
_POINTWISE = ["D(u)", "R(u)", "D(u)", "(1 - D(u))", "S(u)", "p", "1/3", "(u == a)", "index(u)", "W(u)(c)"]
_OVER_TARGETS = ["v(a)", "(v(a) == S(a))", "sum(D(u) * v(u) for u in X)", "S(K(v))", "v(K(v))", "p", "1/2"]
_JOINED = ["({} * {})"] * 5 + ["({} + {})"] * 2 + ["({} - {})"] * 4
_ROUGH = [
    "({} / {})",
    "({} / (1 + {}))",
    "max({}, {})",
    "abs({} - {})",
    "({} - {}) ** 2",
    "({0} if {0} < {1} else 0)",
]
_TRANSCENDENTAL = ["({} * log({}))", "({0} * log({0} / {1}))", "exp({} - {})", "sqrt({} * {})"]
_REDUCED = ["sum({} for u in X)"] * 3 + [
    "E({} for u ~ D if S(u))",
    "max({} for u in X)",
    "prod({} for u in X)",
]
HYPOTHESES = [
    "p <= p2",
    "p + p2 == 1",
    "p + 2 * p2 < 1",
    "0 < p < 1",
    "p * p2 == 0",
    "p == p2 or p == 0",
    "-1 <= x <= 2",
    "x >= p",
    "x == p - p2",
    "D(a) == p",
    "D(a) != R(a)",
    "all(D(u) <= 3/4 for u in X)",
    "all(R(u) > 0 for u in X)",
    "any(D(u) > R(u) for u in X)",
    "Pr(S(u) for u ~ D) <= p",
    "all(Pr(v(u) for v ~ Q) == 1/2 for u in X)",
]


def quantity(writer, depth, forms=None, atoms=_PLAIN):
    forms = forms or writer.pick([_JOINED, _JOINED + _ROUGH, _JOINED + _ROUGH[:1] + _TRANSCENDENTAL])
    if atoms is _PLAIN and writer.chance(30):
        if writer.chance(25):
            return f"sum(Q(v) * {quantity(writer, depth - 1, forms, _OVER_TARGETS)} for v in X -> Bool)"
        return writer.pick(_REDUCED).format(quantity(writer, depth, forms, _POINTWISE))
    if depth <= 0 or writer.chance(10):
        return f"({writer.pick(atoms)})"
    return writer.pick(forms).format(*[quantity(writer, depth - 1, forms, atoms) for _ in range(2)])
