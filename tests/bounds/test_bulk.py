"""polars' count of a large file must be the row-by-row count, or give way to it."""

import random

import duckdb
import pytest

from symnfl.bounds import bulk, counting, tally
from symnfl.errors import InputError
from symnfl.tables import batches

NUMBERS = [
    *("1", "1.0", " 01.00 ", "+1", "1e0", "1.000000000000000000e+00", "1.000000000000000000", "10", "1e1"),
    *("0", "-0.0", "0e0", "0.000000000000000000e+00", "", "?", "NA", "nan", "-", "inf", "Infinity", "-inf"),
    *(
        "0.1",
        "0.10000000000000001",
        "1.0000000000000001e-1",
        "0.100000000000000010",
        "0.10000000000000000000001",
    ),
    *("0.100000000000000000000010", "0.10000000000000000000002", "9007199254740992", "9007199254740993"),
    *("9007199254740993.", "9007199254740993.0", "-9007199254740993", "1000000000000000000", "1e18", '"1"'),
]
TEXTS = [
    *(
        "red",
        " red",
        "red ",
        '"red"',
        "Red",
        "red.",
        "rosé",
        "rose\u0301",
        "\xa0rosé",
        "red\u200b",
        "a b",
        "a\xa0b",
    ),
    *("", "?", "NA", "None", "none", "true", "TRUE", '"a""b"', '"a;b,c"', "01", "x" * 40),
]
DATES = ["2024-01-02", "2024-01-03", "2023-01-02", "", "NaT"]
ODD_CELLS = [
    *("1_0", "1e400", "1e-400", "(1)", "−1", "abc", "1\t", "a\tb", "a\x7f", "2024/01/02", "2024-01-02 00:00"),
    *(
        ' "red"',
        'a"b',
        '  "red"',
        '"red" ',
        '"red" x',
        '"red',
        '"a\nb"',
        '"a\\"b"',
        "#1",
        "total",
        "\ufeffred",
        "1.000",
    ),
]
ODD_LINES = [
    "",
    "  ",
    "# note",
    "{s}{s}{s}",
    "x{s}t{s}d{s}y",
    "1{s}red",
    "1{s}red{s}{s}a{s}",
    "\x1a",
    "Source: a survey{s}{s}{s}",
    "Source: a survey",
    "Total{s}{s}{s}",
]


@pytest.fixture
def both_ways(read, monkeypatch):
    """Count some content each way, and tell whether polars saw it through."""
    answers = []
    monkeypatch.setattr(batches, "_CHARACTERS_AT_ONCE", 3000)
    monkeypatch.setattr(bulk, "HASHES_AT_ONCE", 150)
    in_bulk = counting.count_in_bulk
    monkeypatch.setattr(counting, "count_in_bulk", lambda *a: answers.append(in_bulk(*a)) or answers[-1])

    def outcome(content, fewest_bytes, **options):
        monkeypatch.setattr(counting, "FEWEST_BYTES_FOR_BULK", fewest_bytes)
        try:
            counts = read(content, **options)
        except InputError as error:
            return str(error)
        return counts.n, counts.r, counts.how

    def both_ways(content, **options):
        answers.clear()
        assert outcome(content, 0, **options) == outcome(content, 10**9, **options)
        return any(answers)

    return both_ways


def rows(seed, separator):
    choose = random.Random(seed).choice
    numbers = [cell.replace(".", ",") for cell in NUMBERS] if separator == ";" else NUMBERS
    return [[choose(numbers), choose(TEXTS), choose(DATES), choose("ab")] for _ in range(400)]


def text(table, separator, end="\n"):
    return end.join(separator.join(row) for row in [["x", "t", "d", "y"], *table]) + end


@pytest.mark.parametrize("separator", [",", ";", "\t"])
@pytest.mark.parametrize("ignore", [None, "1,2", "1,3", "2,3"])
def test_common_spellings_are_counted_in_bulk(both_ways, separator, ignore):
    assert both_ways(text(rows(1, separator), separator), ignore=ignore)


@pytest.mark.parametrize("around", ["Title\n\n{}", "\ufeff{}\n\n", "{}1,red,,a", "{}\n\n1,red,,a\n"])
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_titles_and_line_ends_are_counted_in_bulk(both_ways, around, end):
    assert both_ways(around.replace("\n", end).format(text(rows(2, ","), ",", end)), name="[a]*'.csv")


@pytest.mark.parametrize("cell", ODD_CELLS)
def test_an_odd_cell_changes_nothing(both_ways, cell):
    for column in range(3):
        table = rows(3, ",")
        table[300][column] = cell
        both_ways(text(table, ","), ignore=[c + 1 for c in range(3) if c != column])


@pytest.mark.parametrize("line", ODD_LINES)
def test_an_odd_line_changes_nothing(both_ways, line):
    for position in (300, 400):
        table = rows(4, ",")
        table.insert(position, [line.format(s=",")])
        both_ways(text(table, ","), ignore="x,d")


def test_texts_that_differ_only_in_every_eighth_byte_stay_apart(both_ways):
    letters = "abcdefghijklmnopqrstuvwxyz"
    assert both_ways("t,y\n" + "".join(f"sample_{a}sample_{b},1\n" for a in letters for b in letters))


def test_parquet_is_counted_in_bulk(both_ways, tmp_path):
    query = """SELECT [0::DOUBLE, '-0.0', 'nan', NULL, 0.5][1 + i % 5] AS d, (i % 3)::DECIMAL(30, 2) AS m,
        ['a', ' a', '?', NULL, 'a\tb', 'a b', 'c'][1 + i % 7] AS t,
        [i % 2] AS list, i AS y FROM range(300) t(i)"""
    duckdb.sql(f"COPY ({query}) TO '{tmp_path / 'made'}' (FORMAT parquet)")
    assert both_ways((tmp_path / "made").read_bytes())


def test_many_distinct_rows_go_to_disk_and_leave_nothing(read, monkeypatch, tmp_path):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    monkeypatch.chdir(scratch)
    monkeypatch.setattr("tempfile.tempdir", str(scratch))
    monkeypatch.setattr(tally, "MOST_DIGESTS_IN_MEMORY", 50)
    monkeypatch.setattr(tally, "_CELLS_AT_ONCE", 100)
    counts = read("".join(f"{i % 700 / 8} a\n" for i in range(1000)))
    assert (counts.n, counts.r) == (1000, 300)
    assert not list(scratch.iterdir())
