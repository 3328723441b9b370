"""Random statements with a counterexample planted in them, at which the comparisons are tight."""

from fractions import Fraction
from random import Random

from symnfl.exact.evaluator import evaluate
from symnfl.exact.instances import Instance, Sized, judge
from symnfl.exact.reals import floor
from symnfl.frontend.loader import Loader, parse_expression
from symnfl.logic.printer import show

LOADER = Loader()
HEAD = """conjecture c[X](D: Dist[X], Q: Dist[X], P: Dist[X * Bool], e: X -> Prob, p: Prob, q: Prob, t: Real,
    A: X -> Bool, g: X -> X, a: X):"""
LOGGED = ("D(x)", "D(x) / Q(x)", "(D(x) + Q(x)) / 2", "3", "1 - D(x)")
FAMILIES = {
    "polynomial": ("+", "-", "*", "*", "power", "sum"),
    "guarded": ("+", "-", "*", "sum", "sum", "filtered", "if", "abs", "max"),
    "rational": ("+", "-", "*", "/", "mean", "mean", "sum", "abs"),
    "algebraic": ("+", "*", "/", "sqrt", "floor", "integral", "root", "max", "best"),
    "entropy": ("+", "-", "entropy", "entropy"),
    "exponential": ("+", "-", "*", "exp", "log"),
    "finite": ("+", "*", "max", "counted", "counted", "over functions"),
}


class Writer:
    def __init__(self, family: str, random: Random) -> None:
        self.family, self.random = family, random
        self.names = random.choice(["D", "P", "DQ", "De", "pq", "pq", "pt", "Dp"])

    def leaf(self, x: str | None) -> str:
        pick, at = self.random.choice, x or "a"
        if self.family == "finite":
            return pick([f"index(g({at}))", f"(1 * A({at}))", f"(1 * A(g({at})))", "2", "index(a)"])
        at = x or ("argmax(0 for z in X)" if self.family != "guarded" else "a")
        options = {
            "D": f"D({at})",
            "Q": f"Q({at})",
            "e": f"e({at})",
            "P": f"P({at}, {pick(['True', 'False'])})",
        }
        name = pick(self.names)
        return pick([*[options.get(name, name)] * 4, f"(1 - {options.get(name, name)})", "(1/2)", "2"])

    def test(self, depth: int, x: str | None) -> str:
        at = x or "a"
        compared = f"{self.number(depth, x)} {self.random.choice(['<', '<=', '=='])} {self.number(0, x)}"
        return self.random.choice([f"A({at})", f"not A(g({at}))", f"g({at}) != a", compared])

    def number(self, depth: int, x: str | None = None) -> str:
        if depth <= 0:
            return self.leaf(x)
        pick, y = self.random.choice, f"x{depth}"
        u, v, inner = (
            self.number(depth - 1, x),
            self.number(pick([0, depth - 1]), x),
            self.number(depth - 1, y),
        )
        mass = pick([f"D({y})", f"P({y}, True)"])
        op, leaf = pick(FAMILIES[self.family]), self.leaf(x)
        forms = {
            "power": f"({u}) ** {pick([2, 3])}",
            "sum": f"sum({mass} * {inner} for {y} in X)",
            "filtered": f"sum({inner} for {y} in X if {self.test(0, y)})",
            "counted": f"sum({inner} for {y} in X if {self.test(depth - 1, y)})",
            "over functions": f"sum({u} * (f(a, True) == A(a)) + f(g(a), False) for f in X * Bool -> Bool)",
            "mean": pick(
                [
                    f"E({inner} for {y} ~ D if {self.test(0, y)})",
                    f"Pr(b == A({y}) for {y}, b ~ P if g({y}) != a)",
                ]
            ),
            "if": f"({u} if {self.test(0, x)} else {v})",
            "max": pick([f"max({u}, {v})", f"min({inner} for {y} in X if {self.test(0, y)})"]),
            "best": f"index(argmin({inner} for {y} in X if {self.test(0, y)}))",
            "integral": f"integral(lambda w: w * abs({self.leaf(x)} * w - {leaf}), {self.leaf(x)}, 1/2)",
            "root": f"root([{self.leaf(x)}, -2, {self.leaf(x)}], {pick([0, 1])})",
            "entropy": f"sum({pick('DQ')}({y}) * log({pick(LOGGED).replace('x', y)}) for {y} in X)",
        }
        return "(" + forms.get(op, f"{u} {op} {v}" if op in "+-*/" else f"{op}({u})") + ")"


def _values(size: int, random: Random) -> dict[str, str]:
    def simplex(count):
        weights = [random.choice([0, 1, 1, 2, 5]) for _ in range(count)]
        weights[0] += not any(weights)
        return [f"{w}/{sum(weights)}" for w in weights]

    def row(entries):
        return "[" + ", ".join(map(str, entries)) + "]"

    def unit():
        return random.choice(["0", "1", "1/2", "1/3", "9/10"])

    keys = [f"({x}, {b})" for x in range(size) for b in (False, True)]
    return {
        "D": row(simplex(size)),
        "Q": row(simplex(size)),
        "P": "{" + ", ".join(f"{key}: {w}" for key, w in zip(keys, simplex(2 * size), strict=True)) + "}",
        "e": row(unit() for _ in range(size)),
        "p": unit(),
        "q": unit(),
        "t": random.choice(["-2", "0", "1/2", "3"]),
        "A": row(random.random() < 0.5 for _ in range(size)),
        "g": row(random.randrange(size) for _ in range(size)),
        "a": str(random.randrange(size)),
    }


def _statement(body: str):
    return LOADER.load_text(f"{HEAD}\n{body}\n").statements[0]


def planted(family: str, seed: int):
    """A statement and its counterexample. The claim is a bound that only the best of some points breaks."""
    random = Random(f"{family} {seed}")
    writer = Writer(family, random)
    size = random.choice([2, 2, 3, 4] if family in ("guarded", "rational", "finite") else [2, 2, 3])
    claimed, assumed = writer.number(random.choice([2, 2, 3])), writer.number(random.choice([0, 1]))
    sized = Sized(_statement(f"    show ({claimed}, {assumed}) == (0.5, 0.5)"), {"X": size})
    pair = sized.claim.args[0]
    best = None
    for _ in range(6):
        terms = {
            n: parse_expression(text, expected=sized.variables[n].type)
            for n, text in _values(size, random).items()
        }
        values = evaluate(pair, {sized.variables[name]: evaluate(term) for name, term in terms.items()})
        if best is None or _rounded(values[0])[0] > _rounded(best[0][0])[0]:
            best = values, terms
    (value, other), terms = best
    low, high = _rounded(other)
    relation = random.choice(
        [
            f">= {low}",
            f"<= {high}",
            f"> {low - Fraction(1, 9)}",
            f"== {low}" if low == high else f"< {high + 1}",
        ]
    )
    low, high = _rounded(value)
    claim = random.choice(
        [f"< {low}", f"<= {low - Fraction(1, 1000)}", f"!= {low}" if low == high else f"< {low}"]
    )
    statement = _statement(f"    assume {assumed} {relation}\n    show {claimed} {claim}")
    return statement, Instance({"X": size}, terms)


def written_out(body: str, size: int, **given: str):
    """A statement and a counterexample that is given in part. The distributions are uniform by default."""
    statement, uniform = _statement(f"    {body}"), f"[{', '.join([f'1/{size}'] * size)}]"
    texts = _values(size, Random(0)) | {"D": uniform, "Q": uniform} | given
    variables = Sized(statement, {"X": size}).variables
    instance = Instance(
        {"X": size}, {n: parse_expression(t, expected=variables[n].type) for n, t in texts.items()}
    )
    assert judge(statement, instance).refutes
    return statement, instance


def _rounded(value) -> tuple[Fraction, Fraction]:
    if isinstance(value, Fraction):
        return value, value
    low = Fraction(floor(value * Fraction(10**6)), 10**6)
    return low, low + Fraction(1, 10**6)


def described(statement, instance) -> str:
    values = {name: show(term) for name, term in instance.values.items()}
    return f"{statement.text}\nat {instance.sizes}, {values}"
