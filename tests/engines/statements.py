"""Random statements, most of them true or nearly so: a false one that is easy to refute tests little."""

import re
from contextlib import suppress
from fractions import Fraction
from functools import cache
from random import Random

from symnfl.budget import Undecided
from symnfl.exact.evaluator import evaluate
from symnfl.exact.values import to_term
from symnfl.frontend.diagnostics import BadInput
from symnfl.frontend.loader import Loader, library_folder, parse_expression
from symnfl.logic.printer import show, show_number
from symnfl.logic.types import BOOL, INT, NAT, PROB, REAL, Fin, Function, Product, Seq, dist, erase
from tests.engines.expressions import COMPARED, PREAMBLE, THREE, Writer, X, Y
from tests.engines.inequalities import HYPOTHESES, quantity
from tests.engines.laws import LAWS, nudged
from tests.engines.samples import SAMPLES, WORK, judged_samples, sample_instance, sized

PARAMETERS = {
    "x": REAL,
    "y": REAL,
    "p": PROB,
    "p2": PROB,
    "n": NAT,
    "m": INT,
    "b": BOOL,
    "a": X,
    "a2": X,
    "c": Y,
    "e": THREE,
    "D": dist(X),
    "R": dist(X),
    "f": Function(X, REAL),
    "S": Function(X, BOOL),
    "h": Function(X, Y),
    "s": Seq(X),
    "P": dist(Product((X, Y))),
    "Q": dist(Function(X, BOOL)),
    "W": Function(X, dist(Y)),
    "L": Function(Seq(X), Function(X, BOOL)),
    "K": Function(Function(X, BOOL), X),
    "N": Function(X, NAT),
    "g": Function(INT, REAL),
    "q": Product((PROB, X)),
}
_ALWAYS = ("xpDf", "nmN", "bS")  # one of each, so that every kind of value has a variable
_GRAIN = 3600
_SCOPED = ("X", "Y", "n", "m", "s", "N")
_HOLES = {
    **dict.fromkeys("ab", (REAL, {})),
    **dict.fromkeys("ij", (INT, {})),
    **dict.fromkeys("pq", (BOOL, {})),
    **dict.fromkeys("st", (Seq(X), {})),
    **dict.fromkeys("fg", (REAL, {"u": X})),
    **dict.fromkeys("cd", (BOOL, {"u": X})),
    "h": (REAL, {"u": X, "v": Y}),
    "e": (REAL, {"w": INT}),
    "o": (BOOL, {"w": INT}),
}


@cache
def loader():
    return Loader()


def load(text):
    return loader().load_text(text).statements[-1]


def writer_with_parameters(random, **options):
    writer = Writer(random, **options)
    for name in ["a", "c", *map(writer.pick, _ALWAYS), *(writer.pick(list(PARAMETERS)) for _ in range(3))]:
        writer.variables[name] = (name, erase(PARAMETERS[name]))
    return writer


def statement_text(*lines):
    """A statement of these lines, with the parameters and types that they mention."""
    body = "".join(f"    {line}\n" for line in lines)
    words = set(re.findall(r"\w+", body))
    parameters = ", ".join(f"{name}: {type_}" for name, type_ in PARAMETERS.items() if name in words)
    words |= set(re.findall(r"\w+", parameters))
    types = ", ".join(name for name in "XY" if name in words)
    scope = ", ".join(f"{name} <= 2" for name in _SCOPED if name in words)
    heading = f"conjecture generated{types and f'[{types}]'}({parameters}):\n"
    return PREAMBLE + heading + body + (scope and f"    scope {scope}\n")


def arbitrary(random):
    writer = writer_with_parameters(random)
    type_ = writer.pick([REAL, *COMPARED])
    lines = [f"let short = {writer.of(type_, 2).nfl}"]
    writer.variables["short"] = ("short", type_)
    lines += [f"assume {writer.of(BOOL, 2).nfl}" for _ in range(writer.pick([0, 1]))]
    return statement_text(*lines, f"show {writer.of(BOOL, 3).nfl}")


def plausible(random):
    """The first of several arbitrary statements that a few samples do not refute."""
    for _ in range(6):
        text = arbitrary(random)
        if not any(verdict.refutes for _, verdict in judged_samples(Random(0), load(text), 4)):
            break
    return text


def tight(random):
    """Any number against the extreme that samples give it."""
    writer = writer_with_parameters(random, rational=True)
    hypotheses = [writer.truth(1).nfl for _ in range(writer.pick([0, 0, 1]))]
    return _near_its_extreme(writer, writer.real(2).nfl, hypotheses)


def algebraic(random):
    """A function of weights and probabilities against the extreme that samples give it."""
    writer = Writer(random)
    hypotheses = [writer.pick(HYPOTHESES) for _ in range(writer.pick([0, 0, 1, 2]))]
    return _near_its_extreme(writer, quantity(writer, writer.pick([1, 2, 2, 3])), hypotheses)


def _near_its_extreme(writer, expression, hypotheses):
    expression = f"{writer.pick('+-')}({expression})"
    lines = [f"assume {hypothesis}" for hypothesis in hypotheses]
    probe = load(statement_text(*lines, f"show ceil({_GRAIN} * {expression}) == 0"))
    seen = []
    for instance, verdict in judged_samples(Random(0), probe, SAMPLES):
        if verdict.meets_hypotheses:
            at = sized(probe, instance.sizes)
            seen.append(at.evaluator(at.values(instance)).value(at.claim.args[0]))
    relation, slack = writer.pick([("<=", 0), ("<=", 0), ("<", 0), ("<=", -1), ("<", 1), ("!=", 0)])
    bound = show_number(Fraction(max(seen, default=0) + slack, _GRAIN))
    return statement_text(*lines, f"show {expression} {relation} {bound}")


def lawful(random):
    writer = writer_with_parameters(random)
    law = writer.pick(LAWS)
    law = nudged(random, law) if writer.chance(50) else law
    for hole in sorted(set(re.findall(r"\$(\w)", law))):
        with writer.scope():
            type_, bound = _HOLES.get(hole, (None, {}))
            for name, bound_type in bound.items():
                writer.bind(bound_type, name)
            filling = writer.of(type_, writer.pick([0, 0, 1, 2])) if type_ else writer.small()
        law = law.replace(f"${hole}", f"(+{filling.nfl})" if type_ == REAL else filling.nfl)
    return statement_text(f"show {law}")


def pinned(random):
    """An expression against its own value, with hypotheses that fix every parameter."""
    writer = writer_with_parameters(random, rational=True)
    for name in ("L", "g"):
        writer.variables.pop(name, None)
    type_ = writer.pick([REAL, REAL, INT, BOOL, *COMPARED[2:]])
    expression = f"({writer.of(type_, 3).nfl}: {type_})"
    general = load(statement_text(f"show {expression} == {expression}"))
    instance = sample_instance(Random(random.randrange(1000)), general)
    aliases = "".join(f"type {name} = {Fin(size)}\n" for name, size in instance.sizes.items())
    module = loader().load_text(aliases + PREAMBLE)
    with suppress(Undecided):
        term = parse_expression(expression, module, names=instance.values)
        value = show(to_term(evaluate(term, work=WORK), term.type))
        lines = [f"assume {name} == ({show(given)})" for name, given in instance.values.items()]
        text = statement_text(*lines, f"show {expression} {writer.pick(['==', '!='])} ({value})")
        return aliases + re.sub(r"generated\[.*?\]", "generated", text).rsplit("    scope", 1)[0]
    return statement_text("show True")


@cache
def _library():
    modules = [loader().load(path) for path in sorted(library_folder().glob("*.nfl"))]
    return [(module, it) for module in modules for it in module.statements if it.kind != "nontheorem"]


def tampered(random):
    """A bundled statement with one small change, and still with its proof."""
    module, original = _library()[random.randrange(len(_library()))]
    before = module.text[: module.text.index(original.text)]
    claim, *proof = re.split(r"(?m)^(?=\s+(?:trigger|proof)\b)", original.text, maxsplit=1)
    claim = re.sub(r'(?s)""".*?"""|source ".*?"', "", claim)
    return before + nudged(random, claim) + "".join(proof)


def loaded_if_well_typed(text):
    """A nudge may leave an operator with operands that it cannot take."""
    with suppress(BadInput):
        return load(text)
    return None


FAMILIES = {family.__name__: family for family in (plausible, tight, algebraic, lawful, pinned, tampered)}
