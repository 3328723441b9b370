"""Short ways to load text, and to see it refused."""

from pathlib import Path
from textwrap import dedent

import pytest

from symnfl.exact.evaluator import evaluate
from symnfl.frontend.diagnostics import BadInput
from symnfl.frontend.loader import Loader, parse_expression

ROOT = Path(__file__).resolve().parents[2]
# These tests are about the language, so they do without the bundled library.
LOADER = Loader(ROOT / "tests" / "no-library")

SETTING = """
def uniform[A]: Dist[A] = lambda a: 1 / card(A)
def point[A](a: A): Dist[A] = lambda z: z == a
def expect[A](D: Dist[A], f: A -> Real): Real = sum(D(a) * f(a) for a in A)
def after[A, B, C](g: B -> C, f: A -> B): A -> C = lambda a: g(f(a))
def same[A](a: A, b: A): Bool = a == b
def constant[A, B](b: B): A -> B = lambda a: b
def size[A]: Int = card(A)
def count[A](s: Seq[A], a: A): Int = sum(z == a for z in s)
type Learner[A, B] = Seq[A * B] -> A -> B

conjecture setting[X, Y](
    x: Real, n: Int, b: Bool, a: X, e: Fin[3], p: X * Y, S: X -> Bool, h: X -> Y,
    D: Dist[X], P: Dist[X * Y], s: Seq[X], L: Learner[X, Y], g: Real -> Real,
):
    show True
"""


def load(text):
    return LOADER.load_text(dedent(text))


MODULE = load(SETTING)


def read(text, expected=None, *, module=MODULE, statement=MODULE.statements[0]):
    """An expression over a statement's parameters."""
    names = {parameter.name: parameter.variable for parameter in statement.parameters}
    types = {var.name: var for var in statement.type_parameters}
    return parse_expression(text, module, names=names, types=types, expected=expected)


def holds(text, module=MODULE):
    return evaluate(parse_expression(text, module)) is True


def refusal(action, *arguments):
    with pytest.raises(BadInput) as caught:
        action(*arguments)
    return caught.value


def marked(error):
    """The text that the caret points at."""
    return error.line_text[error.place.column - 1 :][: error.width]
