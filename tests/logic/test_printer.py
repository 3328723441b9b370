"""Printing restores the notation, and what it prints parses back."""

import re
from fractions import Fraction

import pytest

from symnfl.frontend.loader import Loader, library_folder
from symnfl.logic.build import big_operator, number
from symnfl.logic.printer import show
from symnfl.logic.terms import lam, make, variable
from symnfl.logic.types import BOOL, INT, REAL, Fin, Function, Product, Seq, TypeVariable
from tests.frontend.support import holds, read


def without_bound_names(text):
    """A bound variable's name is that of the first equal term made, so it may be another test's."""
    bound = re.findall(r"(?:for|lambda) \(?([\w, ]+?)(?= in| ~|:)", text)
    for i, name in enumerate(dict.fromkeys(", ".join(bound).split(", ")) if bound else ()):
        text = re.sub(rf"\b{name}\b", f"#{i}", text)
    return text


@pytest.mark.parametrize(
    "text",
    [
        "(x + 1) * (x - (n - 1)) / (2 * x) - -x",
        "(-1) ** n + (1/2) ** n + (x ** 2) ** 3 + x ** -n + x * (1/3) - 1/2",
        "(b implies b) implies not (b or b) and b",
        "(x < 1 iff b) iff a != p[0]",
        "0 <= x < 1",
        "(x if b else 1) + (x < 1)",
        "a not in s + [a] and len(s) > index(s[0])",
        "Pr(h(u) != v for u, v ~ P if u not in s)",
        "E(mean(len(t) for k in range(1, n)) for t ~ iid(D, n))",
        "sum(len(t) for t ~ iid(uniform[X], 2))",
        "all(Q(a) < t for Q in Dist[X] for t in Prob if t > 0)",
        "any(W(a)(a) > 0 for W in X -> Dist[X])",
        "L([(z, h(z)) for z in s if S(z)])(a) == p[1]",
        "expect(D, lambda z: D(z) * 2) + size[X * Y]",
        "point[Fin[2]](1) == [0, 1]",
        "point(e) == {1: 1/2}",
        "e in [0, 2]",
        "index((1: Fin[3])) + min(x, 1) + root([1, x], 0)",
    ],
)
def test_printed_as_written(text):
    assert without_bound_names(show(read(text))) == without_bound_names(text)


def test_names_fold_lets():
    assert show(read("(x + 1) * (x + 1) > 1"), {read("x + 1"): "y", read("1.0"): "one"}) == "y * y > 1"


def test_a_bound_name_captures_nothing():
    x, k = read("x"), variable("k", INT)
    term = big_operator("sum", k, make("add", x, make("to_real", k)), make("range", number(0), number(77)))
    for hint in ("x", "sum", "for", "", ("a", "b")):
        body = lam(k, make("add", make("mul", x, number(len(hint) + 0.25, REAL)), make("to_real", k)), hint)
        summed = make("sum", term.args[0], term.args[1], body)
        assert read(show(summed)) is summed


def test_two_variables_of_one_name_are_told_apart():
    assert show(make("lt", variable("x", REAL, 1000), variable("x", REAL))) == "x2 < x"


@pytest.mark.parametrize(
    ("type_", "text"),
    [
        (Product((BOOL, REAL, Fin(2))), "(False, 0, 0)"),
        (Function(REAL, Seq(INT)), "{}"),
        (Seq(BOOL), "[]"),
    ],
)
def test_defaults(type_, text):
    assert show(make("default", type=type_)) == text


def test_the_default_of_a_type_variable_is_its_first_element():
    text = show(make("default", type=TypeVariable("X")))
    assert holds(f"{text.replace('X', 'Fin[3]')} == 0")


def test_a_table_whose_keys_are_not_distinct_literals():
    keys = [read("sqrt(4)"), number(2, REAL), number(3, REAL)]
    entries = [term for i, key in enumerate(keys) for term in (key, number(i + 1))]
    function = f"({show(make('table', *entries, type=Function(REAL, INT)))}: Real -> Int)"
    assert holds(f"[{function}(t) for t in [2, 3, 4]] == [1, 3, 0]")


def test_a_number_longer_than_python_prints():
    term = number(Fraction(-(7**6000), 3**10000), REAL)
    assert read(show(term)) is term


def test_the_library_prints_and_parses_back():
    loader, seen = Loader(), 0
    for module in map(loader.load, library_folder().glob("*.nfl")):
        for statement in module.statements:
            for claim in (*statement.hypotheses, *statement.claims):
                again = read(show(claim), module=module, statement=statement)
                assert without_bound_names(show(again)) == without_bound_names(show(claim))
                seen += 1
    assert seen > 10
