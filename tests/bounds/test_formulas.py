import re
from fractions import Fraction

import mpmath
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symnfl.bounds.guarantee import PROVED_BY, ots_errors
from symnfl.bounds.numbers import ball, decimal_at, round_up
from symnfl.bounds.paper import (
    DeltaSeries,
    closed_form_bound,
    exact_delta,
    paper_bound,
    rows_for_paper_bound,
)
from symnfl.bounds.sharp import rows_for_sharp_bound, sharp_bound
from symnfl.bounds.table1 import TABLE1
from symnfl.errors import InputError
from symnfl.exact.evaluator import evaluate
from symnfl.exact.precision import at_precision
from symnfl.frontend.loader import Loader, library_folder, parse_expression


def one_digit_less(value):
    """The six-digit decimal just below a six-digit one."""
    exact = Fraction(repr(value))
    return exact - Fraction(10) ** (int(f"{value * (1 - 1e-9):e}".split("e")[1]) - 5)


def test_table1_agrees_with_an_independent_computation(shared_table):
    expected = shared_table("table1.tsv")
    assert len(expected) == len(TABLE1) == 17
    for row, known in zip(TABLE1, expected, strict=True):
        assert row == (known["data"], int(known["n"]), int(known["r"]), float(known["printed"]))
        for bound, column in ((paper_bound, "paper"), (sharp_bound, "sharp")):
            value, eight_places = bound(row.n, row.r), float(known[column])
            assert one_digit_less(value) - 5e-9 < eight_places <= value + 5e-9, (row, column)


def test_table1_agrees_with_the_printed_figures():
    for row in TABLE1:
        assert paper_bound(row.n, row.r) == pytest.approx(row.printed, abs=6e-5), row


def test_delta_is_the_registrys_delta():
    module = Loader().load(library_folder() / "roos_delta.nfl")
    for n in range(1, 8):
        for r in range(n):
            for p in (Fraction(0), Fraction(1, 7), Fraction(1, 2), Fraction(9, 10), Fraction(1)):
                defined = Fraction(str(evaluate(parse_expression(f"Delta({n}, {r}, {p})", module))))
                assert exact_delta(n, r, p) == defined
                if 0 < p < 1:
                    series = DeltaSeries(n, r)
                    assert series.is_at_most(defined, p)
                    assert not series.is_at_most(defined - Fraction(1, 10**100), p)
                    low, high = series.enclose(p, effort=14)
                    with at_precision(400):
                        assert low.union(high).contains(ball(defined))
                        assert high - low < 1e-15


def test_every_cited_entry_is_in_the_library():
    library = "\n".join(path.read_text(encoding="utf-8") for path in library_folder().glob("*.nfl"))
    names = set(re.findall(r"^(?:theorem|lemma) (\w+)", library, re.MULTILINE))
    assert {name for cited in PROVED_BY.values() for name in cited} <= names


@given(st.integers(1, 160), st.floats(0, 1), st.integers(1, 999), st.integers(0, 3))
@settings(max_examples=150, deadline=None, derandomize=True)
def test_a_coarse_enclosure_holds_the_exact_sum(n, share, thousandths, effort):
    r, p = int((n - 1) * share**4), Fraction(thousandths, 1000)
    low, high = DeltaSeries(n, r).enclose(p, effort)
    with at_precision(400):
        assert low.union(high).contains(ball(exact_delta(n, r, p)))


@pytest.mark.parametrize(
    ("n", "r", "delta"), [(30, 0, "0.05"), (120, 2, "0.2"), (200, 1, "1e-9"), (2, 0, "7/8")]
)
def test_the_papers_bound_is_the_root_rounded_up(n, r, delta):
    value = paper_bound(n, r, delta)
    assert (
        exact_delta(n, r, Fraction(repr(value))) <= Fraction(delta) < exact_delta(n, r, one_digit_less(value))
    )


def test_the_papers_bound_is_one_without_a_root():
    assert exact_delta(40, 20, Fraction(1)) > 0.05
    assert paper_bound(40, 20) == paper_bound(1, 0) == sharp_bound(1, 0) == 1


def test_a_billion_rows_approach_the_birthday_limit():
    assert paper_bound(10**9, 0) == pytest.approx(float(mpmath.sqrt(2 * mpmath.log(20) / 10**9)), rel=1e-4)


@pytest.mark.parametrize(("n", "r"), [(300, 0), (300, 7), (10**9, 100), (10**18, 10**9), (5, 4)])
def test_the_sharp_and_closed_forms_are_rounded_up(n, r):
    with mpmath.workdps(60):
        delta = mpmath.mpf(1) / 20
        family = [(mpmath.sqrt(2) ** -j, mpmath.mpf(1) / ((j + 1) * (j + 2))) for j in range(64)]
        sharp = min(2 / s * (1 - (delta * w * (1 - s) ** r) ** (mpmath.mpf(1) / (n - 1))) for s, w in family)
        closed = 3 * mpmath.sqrt((mpmath.log(4 / delta) + 2 * r * mpmath.log(n)) / (2 * n))
        for value, reference in ((sharp_bound(n, r), min(sharp, 1)), (closed_form_bound(n, r), closed)):
            assert one_digit_less(value) < Fraction(str(reference)) <= Fraction(repr(value))


@pytest.mark.parametrize("target", [0.5, 0.03])
def test_the_rows_needed_are_the_fewest(target):
    for needed, bound in ((rows_for_sharp_bound, sharp_bound), (rows_for_paper_bound, paper_bound)):
        rows = needed(target)
        assert bound(rows, 0) <= target < bound(rows - 1, 0)
        assert needed(1e-20) is None


def test_rounding_goes_up():
    assert [round_up(Fraction(x)) for x in ("1/3", "0.1", "0.9999991", "1234561")] == [
        0.333334,
        0.1,
        1,
        1234570,
    ]
    assert [decimal_at(step) for step in (-1, 0, 1)] == [Fraction("0.999999"), 1, Fraction("1.00001")]


def test_errors_on_unseen_cases():
    assert ots_errors(0.25, 0.1) == (0.35, 0.133334)
    assert ots_errors(1.0, 0) == ots_errors(0.5, 0.9) == (1, 1)


@pytest.mark.parametrize(
    "arguments", [(0, 0), (5, 5), (5, -1), (10**19, 0), (5, 0, 0), (5, 0, 1), (5, 0, "nan")]
)
def test_impossible_samples_are_refused(arguments):
    for bound in (paper_bound, sharp_bound, closed_form_bound):
        with pytest.raises(InputError):
            bound(*arguments)
