"""Writes random well-typed expressions over the whole language, each with its Python twin."""

from contextlib import contextmanager
from itertools import count
from typing import NamedTuple

from symnfl.logic.types import BOOL, INT, REAL, Fin, Function, Product, Seq, TypeVariable, is_finite

X, Y = TypeVariable("X"), TypeVariable("Y")
THREE = Fin(3)
FINITE = [X, X, X, Y, BOOL, THREE, Product((X, Y)), Function(X, BOOL), Function(X, Y)]
COMPARED = [*FINITE, Seq(X), Function(X, REAL), Product((REAL, BOOL)), Seq(INT)]
PREAMBLE = """\
def uniform[A]: Dist[A] = lambda a: 1 / card(A)
def expect[A](D: Dist[A], f: A -> Real): Real = sum(D(a) * f(a) for a in A)
def update[A, B](f: A -> B, a: A, b: B): A -> B = lambda z: b if z == a else f(z)
def repeat(base: Real, step: Int * Real -> Real, n: Nat): Real =
    base if n <= 0 else step(n, repeat(base, step, n - 1))
"""


class Code(NamedTuple):
    nfl: str
    python: str


def code(nfl, python, *parts):
    """Fills both templates. Without a Python one, the same serves."""
    return Code(nfl.format(*[p.nfl for p in parts]), (python or nfl).format(*[p.python for p in parts]))


def joined(parts, separator=", "):
    return Code(separator.join(p.nfl for p in parts), separator.join(p.python for p in parts))


class Writer:
    """The first choice is always the simplest, so that Hypothesis shrinks well."""

    def __init__(self, random, *, rational=False):
        self.random, self.rational = random, rational
        self.variables = {}  # name: (Python name, type)
        self.types = []
        self.serials = count()

    def pick(self, options):
        return options[self.random.randrange(len(options))]

    def chance(self, percent):
        return self.random.randrange(100) >= 100 - percent

    def type(self, type_):
        self.types.append(type_)
        return Code(str(type_), f"T[{len(self.types) - 1}]")

    @contextmanager
    def scope(self):
        outer = dict(self.variables)
        yield
        self.variables = outer

    def bind(self, type_, name=None):
        """Few names, so that they often hide each other."""
        name = name or self.pick("uvw")
        self.variables[name] = (f"v{next(self.serials)}", type_)
        return Code(name, self.variables[name][0])

    def reachable(self, type_):
        """Variables that give the type, once they are applied, projected or indexed."""

        def paths(found):
            if found == type_:
                yield ()
            if isinstance(found, Function):
                yield from ((found, *rest) for rest in paths(found.result))
            elif isinstance(found, Seq):
                yield from ((found, *rest) for rest in paths(found.item))
            elif isinstance(found, Product):
                yield from ((i, *rest) for i, item in enumerate(found.items) for rest in paths(item))

        return [(name, path) for name, (_, found) in self.variables.items() for path in paths(found)]

    def variable(self, type_, depth):
        options = [(name, path) for name, path in self.reachable(type_) if depth > -2 or not path]
        if not options:
            return None
        # The innermost variables are the likeliest.
        name, path = self.pick(options + [o for o in options if o[0] in "uvw"] * 2)
        value = Code(name, self.variables[name][0])
        for step in path:
            if isinstance(step, Function):
                value = code("{}({})", None, value, self.of(step.domain, depth - 1))
            elif isinstance(step, Seq):
                value = code("{0}[{1}]", "r.at({2}, {0}, {1})", value, self.small(), self.type(step.item))
            else:
                value = code(f"{{}}[{step}]", None, value)
        return value

    def small(self):
        """An integer that is safe as a limit, a length or an exponent."""
        names = [Code(name, python) for name, (python, found) in self.variables.items() if found == INT]
        names = [name for name in names if name.nfl in "nmuvw"]
        constant = code(str(self.pick([0, 1, 2, 2, 3, -1])), None)
        if not names or self.chance(25):
            return code("({})", None, constant)
        return code(self.pick(["{}", "{}", "{}", "({} + 1)", "({} - 1)", "(-{})"]), None, self.pick(names))

    def of(self, type_, depth):
        if depth <= 0 or self.chance(15):
            constant = self.chance(2 if isinstance(type_, TypeVariable) else 15)
            return (None if constant else self.variable(type_, depth)) or self.literal(type_, depth)
        if self.chance(12):
            return self.general(type_, depth - 1)
        special = {BOOL: self.truth, INT: self.integer, REAL: self.real}.get(type_)
        return special(depth - 1) if special else self.structure(type_, depth - 1)

    def literal(self, type_, depth):
        match type_:
            case TypeVariable():
                return code("argmin(0 for z in {})", "0", self.type(type_))
            case Fin(size):
                position = self.pick(range(size))
                return Code(f"({position}: {type_})", str(position))
            case Product(items):
                return code("({})", None, joined([self.of(item, depth - 1) for item in items]))
            case Seq(item):
                entries = [self.of(item, depth - 1) for _ in range(self.pick([0, 1, 2]))]
                return code("([{0}]: {1})", "tuple([{0}])", joined(entries), self.type(type_))
            case Function():
                return self.function(type_, depth)
        if type_ == BOOL:
            return code(self.pick(["True", "False"]), None)
        if type_ == INT or self.chance(40):
            return code(self.pick(["0", "1", "2", "(-1)", "3", "(-2)"]), None)
        text = self.pick(["1/2", "1/3", "0.25", "-3/2", "1e-1"])
        return Code(f"({text})", f"F('{text}')")

    def function(self, type_, depth):
        named = self.type(type_)
        if type_.domain == THREE and self.chance(50):
            values = [self.of(type_.result, depth - 1) for _ in range(3)]
            if self.chance(50):
                return code("({{2: {0}, 0: {1}}}: {3})", "r.table({3}, [(2, {0}), (0, {1})])", *values, named)
            return code("([{0}]: {1})", "r.table({1}, enumerate([{0}]))", joined(values), named)
        with self.scope():
            parts = self.bind(type_.domain), self.type(type_.domain), self.of(type_.result, depth - 1), named
        python = "r.function({3}, lambda {0}: {2})" if is_finite(type_.domain) else "(lambda {0}: {2})"
        return code("(lambda ({0}: {1}): {2})", python, *parts)

    def general(self, type_, depth):
        """The forms that have any type."""
        kind = self.pick(["if", "if", "call", "project", "at"])
        if kind == "if":
            return code("({} if {} else {})", None, *[self.of(t, depth) for t in (type_, BOOL, type_)])
        if kind == "call":
            domain = self.pick([*FINITE[:6], REAL])
            return code("{}({})", None, self.function(Function(domain, type_), depth), self.of(domain, depth))
        if kind == "project":
            return code("({}, {})[1]", None, self.of(BOOL, 0), self.of(type_, depth))
        sequence = self.of(Seq(type_), depth)
        return code("{0}[{1}]", "r.at({2}, {0}, {1})", sequence, self.small(), self.type(type_))

    def structure(self, type_, depth):
        if isinstance(type_, Seq):
            if self.chance(40):
                return code("({} + {})", None, self.of(type_, depth), self.of(type_, depth))
            with self.scope():
                clauses, _ = self.clauses(depth)
                return code("[{} {}]", "tuple([{} {}])", self.of(type_.item, depth), clauses)
        if is_finite(type_) and self.chance(30):
            name = self.pick(["argmin", "argmax"])
            with self.scope():
                var, named = self.bind(type_), self.type(type_)
                parts = var, named, self.of(REAL, depth), self.of(BOOL, depth)
            rows = "[({0}, {2}) for {0} in r.elements({1}) if {3}]"
            sign = 1 if name == "argmin" else -1
            return code(name + "({2} for {0} in {1} if {3})", f"r.best({{1}}, {sign}, {rows})", *parts)
        if isinstance(type_, Function) and is_finite(type_) and self.chance(30):
            parts = [self.of(t, depth) for t in (type_, type_.domain, type_.result)]
            python = "r.function({3}, lambda z: {2} if z == {1} else {0}(z))"
            return code("update({0}, {1}, {2})", python, *parts, self.type(type_))
        if type_ == Function(X, REAL) and self.chance(20):
            return code("uniform[X]", "r.function({0}, lambda z: F(1, r.sizes['X']))", self.type(type_))
        return self.variable(type_, depth) or self.literal(type_, depth + 1)

    def domain(self, depth, weighted):
        """What follows `for x`, the type of x, and the Python for its weight."""
        kind = self.pick(
            ["type"] * 5 + ["range"] * 2 + ["set", "entries", "sequences"] + ["~", "~", "~", "iid"] * weighted
        )
        item = self.pick(FINITE if kind == "type" else FINITE[:7] if kind in ("set", "~") else FINITE[:5])
        named = self.type(item)
        match kind:
            case "type":
                return code("in {}", "in r.elements({})", named), item, "1"
            case "range":
                limits = joined([self.small() for _ in range(self.pick([1, 2]))])
                return code("in range({})", None, limits), INT, "1"
            case "set":
                members = self.of(Function(item, BOOL), depth - 1)
                return code("in {0}", "in filter({0}, r.elements({1}))", members, named), item, "1"
            case "entries":
                return code("in {}", None, self.of(Seq(item), depth - 1)), item, "1"
        length = code("min({}, 2)" if self.chance(50) else "({} % 3)", None, self.small())
        if kind == "sequences":
            return code("in sequences({}, {})", "in r.sequences({}, {})", named, length), Seq(item), "1"
        weights = self.of(Function(item, REAL), depth - 1)
        if kind == "~":
            return code("~ {0}", "in r.elements({1})", weights, named), item, weights.python + "(@)"
        drawn = code("~ iid({0}, {2})", "in r.sequences({1}, {2})", weights, named, length)
        return drawn, Seq(item), f"math.prod(map({weights.python}, @))"

    def clauses(self, depth, weighted=False):
        parts, weights = [], []
        for _ in range(self.pick([1, 1, 1, 2])):
            domain, type_, weight = self.domain(depth, weighted)
            if isinstance(type_, Product) and self.chance(50):
                pattern = joined(
                    [self.bind(item, name) for item, name in zip(type_.items, "uv", strict=True)]
                )
            else:
                pattern = self.bind(type_)
            parts.append(code("for {} {}", None, pattern, domain))
            weights.append(weight.replace("@", f"({pattern.python})"))
            if self.chance(35):
                parts.append(code("if {}", None, self.of(BOOL, depth - 1)))
        return joined(parts, " "), " * ".join(weights)

    def reduction(self, name, type_, depth):
        with self.scope():
            clauses, weight = self.clauses(depth, weighted=type_ != INT and name in ("sum", "mean"))
            body = self.of(self.pick([type_, type_, BOOL]), depth)
        spelling = self.pick(["mean", "E", "Pr"]) if name == "mean" else name
        return Code(
            f"{spelling}({body.nfl} {clauses.nfl})",
            f"r.reduce({name!r}, [({weight}, {body.python}) {clauses.python}])",
        )

    def operation(self, forms, depth):
        nfl, python, *types = self.pick(forms)
        return code(nfl, python, *[self.small() if t is None else self.of(t, depth) for t in types])

    def truth(self, depth):
        kind = self.pick(["order", "order", "logic", "logic", "equal", "quantify", "quantify", "member"])
        if kind == "order":
            number, relation = self.pick([REAL, INT]), self.pick(["<=", "<", "==", "!=", ">", ">="])
            return self.operation([(f"({{}} {relation} {{}})", None, number, number)], depth)
        if kind == "equal":
            type_ = self.pick(COMPARED)
            return self.operation(
                [("({} == {})", None, type_, type_), ("({} != {})", None, type_, type_)], depth
            )
        if kind == "member":
            item = self.pick(FINITE[:7])
            forms = [
                ("({} in {})", None, item, Seq(item)),
                ("({} not in {})", None, item, Seq(item)),
                ("({0} in {1})", "{1}({0})", item, Function(item, BOOL)),
                ("({} in [{}, {}])", None, REAL, INT, REAL),
                ("({} in range({}, {}))", None, INT, None, None),
            ]
            return self.operation(forms, depth)
        if kind == "quantify" and not self.rational and self.chance(15):
            declared, type_ = self.pick(
                [("Prob", REAL), ("Real", REAL), ("Nat", INT), ("Dist[X]", Function(X, REAL))]
            )
            with self.scope():
                var = self.bind(type_, "t")
                body = self.of(BOOL, min(depth, 1) + 1)
            return Code(f"{self.pick(['all', 'any'])}({body.nfl} for {var.nfl} in {declared})", "r.beyond()")
        if kind == "quantify":
            return self.reduction(self.pick(["all", "any"]), BOOL, depth)
        return self.operation(_LOGIC, depth)

    def integer(self, depth):
        kind = self.pick(["operation", "operation", "reduction", "size"])
        if kind == "reduction":
            return self.reduction(self.pick(["sum", "sum", "sum", "min", "max", "prod"]), INT, depth)
        if kind == "size":
            type_ = self.pick(FINITE)
            forms = [("card({1})", "len(r.elements({1}))"), ("index({0})", "r.elements({1}).index({0})")]
            return code(*self.pick(forms), self.of(type_, depth), self.type(type_))
        return self.operation(_arithmetic(INT) + _INTEGER, depth)

    def real(self, depth):
        kind = self.pick(["operation"] * 6 + ["reduction"] * 5 + ["integer", "recursion", "irrational"])
        if kind == "reduction":
            return self.reduction(self.pick(["sum"] * 4 + ["mean"] * 3 + ["min", "max", "prod"]), REAL, depth)
        if kind == "integer":
            return self.of(self.pick([INT, BOOL]), depth + 1)
        if kind == "recursion":
            base, times = self.of(REAL, depth), self.small()
            with self.scope():
                parts = self.bind(INT, "u"), self.bind(REAL, "v"), self.of(REAL, min(depth, 1))
            return code(
                "repeat({}, lambda {}, {}: {}, {})", "r.recur({}, lambda {}, {}: {}, {})", base, *parts, times
            )
        if kind == "irrational" and not self.rational:
            return self.operation(_IRRATIONAL, min(depth, 1))
        return self.operation(_arithmetic(REAL) * 2 + _REAL, depth)


def _arithmetic(number):
    binary = ["({} + {})", "({} - {})", "({} * {})", "min({}, {})", "max({}, {})"]
    unary = ["(-{})", "abs({})", "({} ** 2)"]
    return [(form, None, number, number) for form in binary] + [(form, None, number) for form in unary]


_LOGIC = [
    ("({} and {})", None, BOOL, BOOL),
    ("({} or {})", None, BOOL, BOOL),
    ("(not {})", None, BOOL),
    ("({} implies {})", "(not {} or {})", BOOL, BOOL),
    ("({} iff {})", "({} == {})", BOOL, BOOL),
    ("(+{} <= +{} < +{})", None, REAL, INT, REAL),
]
_INTEGER = [
    ("({0} // {1})", "({0} // {1} if {1} else 0)", INT, INT),
    ("({0} % {1})", "({0} % {1} if {1} else {0})", INT, INT),
    ("floor({})", "math.floor({})", REAL),
    ("ceil({})", "math.ceil({})", REAL),
    ("binomial({0}, {1})", "(math.comb({0}, {1}) if 0 <= {1} <= {0} else 0)", None, None),
    ("factorial({0})", "(math.factorial({0}) if {0} >= 0 else 0)", None),
    ("len({})", None, Seq(X)),
    ("(+{})", None, BOOL),
]
_REAL = [
    *[("({} / {})", "r.divide({}, {})", REAL, REAL)] * 4,
    *[("({} ** {})", "r.power({}, {})", REAL, None)] * 2,
    ("expect({0}, {1})", "sum({0}(z) * {1}(z) for z in range(r.sizes['X']))", *[Function(X, REAL)] * 2),
]
_IRRATIONAL = [
    *[(form, "r.beyond()", REAL) for form in ("sqrt({})", "sqrt({})", "exp({})", "log({})")],
    ("root([{}, {}, 1], {})", "r.beyond()", REAL, REAL, None),
    ("integral(lambda z: {} * z ** 2 + max(z, {}), {}, {})", "r.beyond()", REAL, REAL, REAL, REAL),
]
