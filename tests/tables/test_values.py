import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symnfl.tables.values import Kind, Meaning

POINT, COMMA = Meaning(Kind.NUMBER, thousands=","), Meaning(Kind.NUMBER, thousands=".")
TEXT, DATE = Meaning(Kind.TEXT), Meaning(Kind.DATE)


@pytest.mark.parametrize(
    ("meaning", "cells"),
    [
        (
            POINT,
            [
                "1",
                "1.0",
                "01.00",
                "+1",
                "1.",
                "1e0",
                "10E-1",
                " 1 ",
                "１",
                "0.1D+01",
                "1.000000000000000000e+00",
            ],
        ),
        (POINT, ["0", "-0.0", "-0", "0e5", ".0", "000"]),
        (
            POINT,
            ["-1200.5", "-1,200.5", "(1200.50)", "1200.5-", "−1200.5", "-1 200,5", "-1'200.5", "-1.200,5"],
        ),
        (POINT, ["1200", "1,200", "1.2e3", "1\u202f200"]),
        (POINT, ["$5", "$5.00", "$ 5"]),
        (POINT, ["1e500", "10e499", "1" + "0" * 500]),
        (POINT, ["inf", "+Infinity"]),
        (POINT, ["", "?", "NA", "n/a", "NaN", "null", "None", "-", ".", "#N/A", "#DIV/0!", "\\N"]),
        (COMMA, ["1200", "1.200", "1200,0", "1.200,00"]),
        (COMMA, ["1,2", "1,200", "1.2", "12e-1", "1,2E0"]),
        (TEXT, ["", " ", "?", "NA", "NULL", "None", "nan"]),
        (TEXT, ["café au lait", "cafe\u0301 au lait", " café\xa0au lait\t", "\ufeffcafé au lait\0"]),
        (TEXT, ["true", "True", "TRUE"]),
        (DATE, ["2024-01-02", "2024/1/2", "2024-01-02 00:00:00", "2024-01-02T00:00:00.000"]),
        (DATE, ["2024-01-02T10:00Z", "2024-01-02 12:00:00+02:00"]),
    ],
)
def test_spellings_of_one_value(meaning, cells):
    assert len({meaning.token(cell) for cell in cells}) == 1


@pytest.mark.parametrize(
    ("meaning", "cells"),
    [
        (POINT, ["0.1", "0.10000000000000000001", "9007199254740992", "9007199254740993", "1e400", "1e401"]),
        (POINT, ["0", "", "1e-400", "10", "1", "-1", "1%", "inf", "-inf", "1_0", "1-2", "abc", "100"]),
        (TEXT, ["a", "A", "a.", "01", "1", "none", "-", ""]),
        (Meaning(Kind.CATEGORY), ["None", "NA", "?"]),
        (DATE, ["2024-01-02", "2024-02-01", "2024-01-02 00:00:00.000000001", "2024-13-45"]),
    ],
)
def test_different_values(meaning, cells):
    assert len({meaning.token(cell) for cell in cells}) == len(cells)


@pytest.mark.parametrize(
    "meaning", [POINT, COMMA, TEXT, DATE, Meaning(Kind.CATEGORY), Meaning(Kind.TEXT, loose=True)]
)
@settings(derandomize=True, deadline=None, database=None)
@given(st.data())
def test_a_cell_that_need_not_be_looked_up_is_its_own_token(meaning, data):
    cell = data.draw(st.from_regex(meaning.own_tokens, fullmatch=True))
    assert meaning.token(cell) == cell
