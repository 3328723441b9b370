import pytest

from symnfl.errors import InputError
from symnfl.tables.columns import select
from symnfl.tables.table import Table

NAMES = ["id", "x-box", "Weight, kg", "twice", "twice", "2", "1999", "Größe"]


def table():
    return Table(len(NAMES), names=dict(enumerate(NAMES)))


@pytest.mark.parametrize(
    ("columns", "numbers"),
    [
        (1, [1]),
        ("3-5", [3, 4, 5]),
        ("7-", [7, 8]),
        ("id, 3-4,8", [1, 3, 4, 8]),
        (["id", 3], [1, 3]),
        ("x-box", [2]),
        ("Weight, kg", [3]),
        ("ID", [1]),
        ("id-x-box", [1, 2]),
        ("1999", [7]),
        ("Gro\u0308ße", [8]),
        ("none", []),
        ("last", [8]),
    ],
)
def test_ways_to_name_columns(columns, numbers):
    assert [column + 1 for column in select(table(), columns, "--label")] == numbers


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        (0, "numbered 1 to 8"),
        ("3-9", "out of range"),
        ("5-3", "backwards"),
        ("xbox", "did you mean 'x-box'"),
        ("twice", "columns 4 and 5 are both named"),
        ("", "no column is named"),
    ],
)
def test_bad_columns(columns, message):
    with pytest.raises(InputError, match=message):
        select(table(), columns, "--label")


def test_a_number_that_is_also_a_name_is_a_number_and_says_so():
    numbered = table()
    assert select(numbered, "2", "--label") == [1]
    assert "is number 6" in numbered.warnings[0]


def test_a_feature_must_remain(read):
    with pytest.raises(InputError, match="no feature column"):
        read("a,b\n1,2\n", ignore="a")
