import datetime
import gzip
import io
import zipfile

import duckdb
import openpyxl
import pytest

from symnfl.errors import InputError

ARFF = """% A comment, with it's apostrophe
@RELATION 'wines'
@attribute 'the size' NUMERIC % in cm
@attribute colour {red, 'dark, 5% blue',
   None, NA}
@attribute note string
@attribute class{a,b}
@DATA
"""
KEEL = """@relation k
@attribute Class {a, b}
@attribute x real[0.0,9.0]
@attribute y integer [0, 9]
@attribute spare real
@inputs x, y
@outputs Class
@data
a, 1.0, <null>, 1
b, 1, ?, 2
a, 2, 1, 3
"""


@pytest.mark.parametrize(
    ("rows", "r"),
    [
        ("1,red,x,a\n1.0, 'red', \"x\", b % twice\n", 1),
        ("1,'dark, 5% blue','it\\'s',a\n1,\"dark, 5% blue\",\"it's\",b\n", 1),
        ("1,None,x,a\n1,NA,x,a\n", 0),
        ("1,red,it's,a\n1,red,it's,b,\n", 1),
        ("1 red x a\n1\tred\tx\tb\n", 1),
        ("1,red,x,a,{5}\n{0 1, 2 x}, {0.5}\n", 1),
        ("{0 0.0, 1 red, 3 b}\n{}\n", 1),
        ("{2 'x, y', 0 3}\n3,red,'x, y',a\n", 1),
        ("{0 ?}\n{}\n", 0),
        ("{1 None}\n{1 NA}\n", 0),
    ],
)
def test_arff_rows(read, rows, r):
    counts = read(ARFF + rows)
    assert (counts.n, counts.r, counts.how["label"]) == (2, r, "column 4 ('class')")


def test_keel_names_its_own_columns(read):
    counts = read(KEEL)
    assert (counts.n, counts.r) == (3, 1)
    assert (counts.how["label"], counts.how["ignored"]) == ("column 1 ('Class')", "column 4 ('spare')")
    assert read(KEEL, ignore="none").r == 0
    assert read(KEEL.replace("@data\n", "")).r == 1


def test_meka_names_its_labels(read):
    assert read(ARFF.replace("'wines'", "'wines: -C 2'") + "1,red,x,a\n2,NA,x,a\n").r == 1


@pytest.mark.parametrize(
    ("content", "n", "r"),
    [
        ("+1 1:0.5 3:1 \n-1 1:.50 2:0 3:1.0\n1 2:1\n", 3, 1),
        ("1 3:1 1:2\n0 1:2 3:1 # again\n\n# a comment\n", 2, 1),
        ("1 0:1\n2 0:1\n3 1:1\n", 3, 1),
        ("1\n0 1:0\n1 1:1\n", 3, 1),
        ("1,2 1:1 2:1\n 1:1 2:1\n3, 4 1:1 2:1\n", 3, 2),
        ("3 qid:1 1:1\n2 qid:2 1:1\n", 2, 1),
        ("2 9 4\n1 1:1\n2 1:1\n", 2, 1),
        ("1 1:1 99999999:1\n1 1:1\n", 2, 0),
    ],
)
def test_libsvm(read, content, n, r):
    for packed in (content, gzip.compress(content.encode())):
        counts = read(packed)
        assert (counts.n, counts.r) == (n, r)


def test_libsvm_columns_follow_the_label(read):
    content = "1 1:5 2:7\n2 1:5 2:8\n2 1:5 2:7\n"
    assert [read(content, ignore=3).r, read(content, ignore=2).r, read(content, label="none").r] == [2, 1, 0]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (ARFF + "1,red,x,a\n1,red,a\n", ":10: line 10 has 3 values, but there are 4 attributes"),
        (ARFF + "{4 1}\n", ":9: index 4 is past the last"),
        (ARFF + "{1 red, 1 NA}\n", ":9: index 1 occurs twice"),
        (ARFF + "{1 red\n", ":9: .*no closing"),
        (ARFF, "no rows"),
        ("@relation x\n@attribute y\n@data\n1\n", ":2: expected @attribute, a name and a type"),
        ("1 1:1 2:1\n1 1:1 2:1\n1 1:1 2:\n", ":3: expected index:value on line 3, not '2:'"),
        ("1 1:1 1:2\n", ":1: index 1 occurs twice"),
        (b"PAR1\0\0 cut short", "cannot be read as Parquet"),
    ],
)
def test_malformed_files(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()


CELLS = [
    ["size", "day", "ok", "kind"],
    [1, datetime.datetime(2024, 1, 2), True, "a"],
    ["1.0", "2024-01-02", "TRUE", "b"],
    [None, datetime.datetime(2024, 1, 3), False, None],
    ["#N/A", datetime.datetime(2024, 1, 3), False, "a"],
    [2.5, datetime.datetime(2024, 1, 3), False, "a"],
]


@pytest.mark.parametrize(
    "sheets",
    [
        {"data": CELLS},
        {"data": CELLS[1:]},
        {"data": [["Wines"], [], *CELLS, [], ["Total", None, 2]]},
        {"data": [["Wines"], *([None, *row] for row in CELLS)]},
        {"notes": [["Read me"], ["Made by", "me"]], "data": CELLS, "more": CELLS[:4]},
    ],
)
def test_workbooks(read, sheets):
    counts = read(workbook(**sheets))
    assert (counts.n, counts.r, counts.how["features"]) == (5, 2, "3 of 4 columns")


def test_a_note_beside_a_sheets_table_is_not_the_label(read):
    rows = [["x", "y"], [1, "a", None, "checked"], *([1, label] for label in "ab" * 10)]
    counts = read(workbook(data=rows))
    assert (counts.n, counts.r, counts.how["label"]) == (21, 20, "column 2 ('y')")


def test_choosing_a_sheet(read):
    book = workbook(first=CELLS, second=CELLS[:3])
    assert read(book, sheet="second").n == read(book, sheet=2).n == 2
    with pytest.raises(InputError, match="its sheets are 'first', 'second'"):
        read(book, sheet="third")
    with pytest.raises(InputError, match="damaged"):
        read(book[:200])


def parquet(tmp_path, query, options=""):
    duckdb.sql(f"COPY ({query}) TO '{tmp_path / 'made'}' (FORMAT parquet {options})")
    return (tmp_path / "made").read_bytes()


def test_parquet(read, tmp_path):
    rows = """FROM (VALUES (0::DOUBLE, 9007199254740992, ' a', [1], 'x'),
        ('-0.0', 9007199254740992, 'a', [1], 'y'),
        ('nan', 1, '?', [2], 'x'), (NULL, 1, NULL, [2], 'x'), (0, 9007199254740993, 'a', [1], 'x'))
        t(d, "big ""one", s, list, label)"""
    counts = read(parquet(tmp_path, rows), name="it's [a]*.bin")
    assert (counts.n, counts.r, counts.how["label"]) == (5, 2, "column 5 ('label')")


def test_a_stored_pandas_index_is_neither_label_nor_feature(read, tmp_path):
    metadata = """, KV_METADATA {pandas: '{"index_columns": ["key"]}'}"""
    counts = read(parquet(tmp_path, "SELECT 1 AS x, i % 2 AS y, i AS key FROM range(4) t(i)", metadata))
    assert (counts.r, counts.how["label"], counts.how["ignored"]) == (3, "column 2 ('y')", "column 3 ('key')")


def test_meka_labels_are_doubted_after_a_filter(read):
    stale = ARFF.replace("'wines'", "'wines: -C 2 -weka.filters.unsupervised.attribute.Remove-R1'")
    assert "see --label" in read(stale + "1,red,x,a\n").warnings[0]
    assert read(stale + "1,red,x,a\n", label="class").warnings == ()


def test_a_small_first_sheet_is_read_and_the_larger_one_named(read):
    counts = read(workbook(train=CELLS, lookup=[["k", "v"], *([i, i % 7] for i in range(200))]))
    assert counts.n == 5 and "'lookup'; choose with --sheet" in counts.warnings[0]


def test_a_small_first_sheet_of_free_text_is_read(read):
    reviews = [["review", "mood"], *([f"film {i} was good", "ab"[i % 2]] for i in range(10))]
    assert read(workbook(train=reviews, lookup=[["k", "v"], *([i, i % 7] for i in range(200))])).n == 10


def test_a_first_sheet_that_is_passed_over_is_named(read):
    names = [["name", "town"], *([f"name {i}", f"town {i}"] for i in range(10))]
    counts = read(workbook(people=names, data=[["k", "v"], *([i % 9, i % 7] for i in range(200))]))
    assert counts.n == 200 and "'people'; choose with --sheet" in counts.warnings[0]


def test_a_formula_without_a_value_is_told(read):
    counts = read(workbook(data=[["x", "z", "y"], [1, 2, "a"], [1, "=A3*2", "b"], [2, None, "a"]]))
    assert counts.n == 3 and "no stored value were read as blank (1, such as 'data!B3')" in counts.warnings[0]


def test_an_old_excel_file(read):
    xlwt = pytest.importorskip("xlwt")
    book, saved = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("data")
    for line, row in enumerate([["x", "z", "y"], [1, 2.5, "a"], [1.0, 2.5, "b"], [3, 4.5, "a"]], 2):
        for column, value in enumerate(row):
            sheet.write(line, column, value)
    book.save(saved)
    counts = read(saved.getvalue())
    assert (counts.n, counts.r, counts.how["format"], counts.how["header"]) == (3, 1, "xls", "line 3")


def test_an_open_document_file(read):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    row = '<table:table-row table:number-rows-repeated="{}">{}</table:table-row>'
    rows = [row.format(times, "".join(map(cell.format, cells))) for times, cells in [(1, "xy"), (3, "1a")]]
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="data">{"".join(rows)}</table:table>')
    counts = read(saved.getvalue())
    assert (counts.n, counts.r, counts.how["format"]) == (3, 2, "ods")


RECORDS = ['{"a": 1, "b": [2, 3], "y": 0}', '{"b": [2.0, 3], "a": 1e0, "y": 1}', '{"b": null, "y": 1}']


@pytest.mark.parametrize(
    "content",
    [
        "\n".join(RECORDS),
        "\r\n\r\n".join(RECORDS).encode("utf-16"),
        f"[{', '.join(RECORDS)}]",
        "[\n" + ",\n".join(RECORDS) + "\n]\n",
        f'{{"version": 2, "data": [{", ".join(RECORDS)}]}}',
        "[[1, 2, 0], [1.0, 2, 1], [3, 2, 1]]",
        '[["a", "b", "y"], [1, 2, 0], [1.0, 2, 1], [3, 2, 1]]',
        '{"columns": ["a", "b", "y"], "index": [0, 1, 2], "data": [[1, 2, 0], [1.0, 2, 1], [3, 2, 1]]}',
        "\n".join(RECORDS).replace("{", "{\n  "),
        "[1, 2, 0]\n[1.0, 2, 1]\n[3, 2, 1]\n",
        '{"x": {"a": 1, "y": 0}}\n{"x": {"a": 1, "y": 1}}\n{"x": {"a": 1.00000000000000000001, "y": 1}}',
    ],
)
def test_json(read, content):
    counts = read(content)
    assert (counts.n, counts.r, counts.warnings) == (3, 1, ())


def test_json_keys_in_another_order_put_the_label_in_doubt(read):
    assert "see --label" in read('{"a": 1, "y": 0}\n{"y": 1, "a": 1}\n').warnings[0]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("\n".join(RECORDS)[:-1], ":3: is not valid JSON"),
        ('{"a": {"0": 1, "1": 1}, "y": {"0": 0, "1": 1}}', "no list of rows"),
        ('{"a": [1, 1], "y": [0, 1]}', "no list of rows"),
        ('{"train": [{"a": 1}], "test": [{"a": 2}]}', "no list of rows"),
        ("[[1, 2], [3]]", "record 2 is not an array of 2 values"),
        ('[{"a": 1}, 7]', "record 2 is not an object"),
    ],
)
def test_json_that_is_no_table(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)
