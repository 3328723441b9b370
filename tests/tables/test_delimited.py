import bz2
import gzip
import io
import lzma
import zipfile

import pytest

from symnfl.bounds.counting import count
from symnfl.errors import InputError

HEADER = "size,colour,weight,kind\n"
ROWS = "1,red,2.5,a\n2,blue,3.5,b\n1.0,red,2.50,b\n7,red,4.25,a\n2,blue,3.5,a\n9,rosé,1.5,a\n"
CSV = HEADER + ROWS
EUROPEAN = CSV.replace(",", ";").replace(".", ",")


def quoted(text, quote='"', separator=","):
    return "".join(separator.join(quote + c + quote for c in line.split(",")) + "\n" for line in text.split())


def zipped(**members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


SAME_TABLE = {
    "plain": CSV,
    "no header": ROWS,
    **{
        f"separator {s!r}": CSV.replace(",", s)
        for s in (";", "\t", "|", " ", "   ", ", ", " | ", ":", "::", "\x01")
    },
    **{f"no header, {s!r}": ROWS.replace(",", s) for s in (";", "\t", " ", " , ")},
    "uneven tabs": ROWS.replace(",", "\t").replace("\tblue", "\t\tblue"),
    "tabs and spaces": ROWS.replace(",", "\t").replace("\tblue", " blue"),
    "uneven tabs under a short header": "colour weight kind\n"
    + ROWS.replace(",", " \t").replace("\tblue", "\t\tblue"),
    "prose that starts with a name": "size is in cm, at most\n" + CSV.replace(",", " "),
    "decimal commas": EUROPEAN,
    "decimal commas, no header": EUROPEAN.partition("\n")[2],
    "decimal commas in spaces": EUROPEAN.partition("\n")[2].replace(";", " "),
    "quoted decimal commas": CSV.replace("2.50", '"2,50"').replace("3.5", '"3,5"'),
    "quoted": quoted(CSV),
    "single quotes": quoted(CSV, "'").replace("red", "red, dark"),
    "quotes after spaces": quoted(CSV, separator=", ").replace("red", "red, dark"),
    "quotes before spaces": quoted(CSV, separator=" ,").replace("red", "red, dark"),
    "quotes in whitespace": quoted(CSV, separator=" ").replace("red", "dark red"),
    "a name after a tab": "".join(
        f'{row[0]}  {row[2]}  1\t"a {row[1]}"\n' for row in (r.split(",") for r in ROWS.split())
    ),
    "doubled quotes": CSV.replace("red", '"a ""red"", dark"'),
    "escaped quotes": CSV.replace("red", '"a \\"red\\", dark"'),
    "inches": CSV.replace("red", '3" red'),
    "a stray quote": CSV.replace(",", "\t").replace("rosé", '"rosé'),
    "a quoted word": CSV.replace(",", "\t").replace("red", '"red" wine'),
    "line breaks in cells": CSV.replace("red", '"red\n\nwine"'),
    "semicolons in cells": CSV.replace("red", "red;x").replace("blue", "blue;y").replace("rosé", "a;b"),
    "commas in cells": CSV.replace(",", "\t").replace("red", "red, x").replace("blue", "blue, y"),
    "CRLF": CSV.replace("\n", "\r\n"),
    "CR": CSV.replace("\n", "\r"),
    "CR CR LF": CSV.replace("\n", "\r\r\n"),
    "no last line end": CSV.rstrip(),
    "DOS end mark": CSV + "\x1a",
    "blank lines": "\n\n" + CSV.replace("b\n", "b\n  \n") + "\n\n",
    "empty rows": CSV + ",,,\n,,,\n",
    "separator at each end": CSV.replace("\n", ",\n"),
    "separator after rows only": HEADER + ROWS.replace("\n", ",\n"),
    "separator after the header only": HEADER.replace("\n", ",\n") + ROWS,
    "separator after some rows": CSV.replace("b\n", "b,\n"),
    "title": "Wine survey\n" + CSV,
    "title, no header": "Wine survey\n" + ROWS,
    "title with a comma": "Wine survey, 2024\n\n" + CSV,
    "title with a comma, no header": "Wine survey, 2024\n" + ROWS,
    "padded title": "Wine survey,,,\n,,,\n" + CSV,
    "padded title, no header": "Wine survey,,,\n" + ROWS,
    "title as wide as the table": "A survey of wines\n" + CSV.replace(",", " "),
    "export details": "Exported,2024-01-02\nRows,6\n\n" + CSV,
    "padded export details": "Exported,2024-01-02,,\nRows,6,,\n" + CSV,
    "long title": "A line of notes\n" * 30 + CSV,
    "title over semicolons": "Wines, red, white\n" + EUROPEAN,
    "comments": "# one, two\n# three\n" + CSV.replace("7,", "# a note\n7,"),
    "commented header": "# " + CSV,
    "commented header over spaces": "# " + CSV.replace(",", " "),
    "Excel's hint": "sep=;\n" + EUROPEAN,
    "units": HEADER + "cm,,kg,\n" + ROWS,
    "no units": HEADER + "-,,-,\n" + ROWS,
    "group names": "Wine,,Measures,\n" + CSV,
    "totals": CSV + "Total,,17.75,\n",
    "repeated header": CSV.replace("7,", "\ufeff" + HEADER + "7,"),
    "code fence": f"```csv\n{CSV}```\n",
    "Markdown": "".join(
        f"| {line.replace(',', ' | ')} |\n" for line in [HEADER.strip(), "---,---,---,---", *ROWS.split()]
    ),
    **{
        name: CSV.encode(name)
        for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
    },
    "a NUL": CSV.replace("red", "red\0", 1),
    "a source below": CSV + "\nSource: a survey, 2024\n(6 rows)\n",
    "a padded legend below": CSV + ",,,\nLegend,,,\n1) an estimate,,,\nRows,6,,\n",
    "a note below spaces": CSV.replace(",", " ") + "6 rows selected.\n",
    "statistics below": CSV + "Mean,,2.96,\nStd,,0.9,\n",
    "two rows of units": HEADER + "length,,mass,\ncm,,kg,\n" + ROWS,
    "stray commas": EUROPEAN.replace("b\n", "b,,\n") + ";;;,,\n",
    "stray semicolons": CSV.replace("b\n", "b;;\n") + ";;;\n",
    "Orange": (HEADER + "c,d,c,d\n,,,class\n" + ROWS).replace(",", "\t"),
    "Orange, no roles": (HEADER + "c,d,c,d\n,,,\n" + ROWS).replace(",", "\t"),
    "two encodings": CSV.replace("red", "Á à").encode().replace("Á à".encode(), "Á à".encode("cp1252"), 1),
    "a stray semicolon after each line": CSV.replace("\n", ";\n"),
    "gzip": gzip.compress(CSV.encode()),
    "bzip2": bz2.compress(CSV.encode()),
    "xz": lzma.compress(CSV.encode()),
    "zip": zipped(only=CSV),
}


@pytest.mark.parametrize("form", SAME_TABLE)
def test_one_table_in_many_forms(read, form):
    counts = read(SAME_TABLE[form], label="none" if form == "a name after a tab" else None)
    assert (counts.n, counts.r) == (6, 2)
    assert counts.how["features"][0] in "34"


@pytest.mark.parametrize(
    ("content", "n", "r"),
    [
        ("#1,2,a\n#1,2,b\nx,3,a\n", 3, 1),
        ("name,x,y\nred,1,a\n#f00,1,a\n#f00,1,b\nblue,2,a\ngreen,2,a\n", 5, 1),
        ("#,x,y\n1,5,a\n1,5,b\n", 2, 1),
        ("p,x,s\ne,x,y\np,x,y\ne,b,s\n", 4, 1),
        ("cap,stem,edible\np,x,s\ne,x,y\np,x,y\ne,b,s\n", 4, 1),
        ("a,b,c\n1,2,3\n", 1, 0),
        ("1,2,3\n", 1, 0),
        ("1,2,3\n1,2,4\n5,6,7\n", 3, 1),
        ("?,2,a\n1,2,b\n,2,a\n", 3, 1),
        ("x,,\nx,1,a\ny,2,b\nx,,b\n", 4, 1),
        ("5more,2,a\n2,2,b\n3,4,a\n5more,2,b\n", 4, 1),
        ("0,1,2\n" + "0.5,1.5,1\n0.25,2.5,0\n" * 15, 30, 28),
        ("0,1,target\n" + "0,1,1\n1,1,0\n" * 15, 30, 28),
        ("country,1990,1991,1992\n" + "Peru,1.5,2.5,3\nChad,4.5,1.5,2\n" * 3, 6, 4),
        ('"x" "y" "z"\n"1" 5 6 0\n"2" 5 6 1\n', 2, 0),
        ("|1x3 Cross validator\n25, Private, <=50K.\n25, Private, >50K.\n", 2, 1),
        ("2024-01-02 10:00,3,a\n2024-01-02 10:00:00,3,b\n2024-01-03 11:00,3,b\n", 3, 1),
        ("Ann Lee,3\nBob Ray,4\nAnn Lee,5\n", 3, 1),
        ("1,5;2,5;a\n1,50;2,5;b\n1,25;2,5;a\n", 3, 1),
        ("x;y\n1.200;a\n1200;b\n3,5;a\n", 3, 1),
        ("x,y\n" + "1,a\n" * 6000 + "1.4,a\n1.40,b\n1.04,a\n", 6003, 6000),
        ("x,z,y\n" + ",1,a\n" * 6000 + "1,1,a\n1.0,1,b\n", 6002, 6000),
        ("code,y\nA1,a\nB2,a\nC3,a\n01,a\n1,b\nA1,b\n", 6, 1),
        ("x,y\n" + "unknown,a\n" * 5 + "1,a\n1.0,b\n", 7, 5),
        ("value\n1\n2\n1.0\n", 3, 1),
        ("city\nParis\nNew York\nRome\nParis\n", 4, 1),
        ("10:30\n11:45\n10:30\n", 3, 1),
        ('text,y\n"one\ntwo",a\n"so, so\nbad",b\n"one\ntwo",b\n', 3, 1),
        ("text\ty\n" + '"a, b c\nd, e f\ng, h i"\tyes\n' * 100, 100, 99),
        ("a,b,y\nab,c,1\na,bc,1\n", 2, 0),
    ],
)
def test_what_is_a_row_and_what_is_a_repeat(read, content, n, r):
    counts = read(content)
    assert (counts.n, counts.r) == (n, r)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CSV + "1,red\n", ":8: line 8 has 2 fields, but line 1 has 4"),
        (CSV.replace("7,red", "7,red,dark"), ":5: line 5 has 5 fields"),
        (HEADER + "1,red\n" + ROWS, ":2: line 2 has 2 fields"),
        ("1,red,2.5\n" + ROWS, ":1: line 1 has 3 fields, but line 2 has 4.*--skip 1"),
        ("1,2\n" + "1,2,3,4\n" * 5, ":1: line 1 has 2 fields"),
        ("a,b\n" + "1,5,2,5\n" * 5, ":1: line 1 has 2 fields"),
        ("a,b,c\n1,2\n3,4\n5,6\n", ":1: line 1 has 3 fields"),
        ("a,b,c\n1,2,3\n4,5\n", ":3: line 3 has 2 fields"),
        ("a,b,c\n1,2\n", ":2: line 2 has 2 fields"),
        ("1 2 3\n4 5 6\n7 8\n1 2 3\n", ":3: line 3 has 2 fields"),
        ("1\t2\t3\n4\t5\t6\n7\t8\n1\t2\t3\n", ":3: line 3 has 2 fields"),
        (CSV + "#4,red,2\n", ":8: line 8 has 3 fields"),
        (CSV + ROWS * 1500 + "1,2\n", ":9008: line 9008 has 2 fields"),
        (CSV + '1,"red,2\n' + ROWS, ":8: line 8 opens a quote"),
        (
            'x\ty\n1\t"a\n2\tb\n3\tc"\n4\td\n5\te\n',
            ":2: a quote opens on line 2 and closes on line 4.*--quote none",
        ),
        ("a,b;c\nd,e;f\n", ":1: the separator is ambiguous.*--separator"),
        (HEADER, "has a header and no rows"),
        ("", "is empty"),
        ("\n \n", "is empty"),
        (",,\n,,\n", "has no rows"),
        (gzip.compress(CSV.encode())[:-12], "damaged or cut short"),
        (zipped(a=CSV, b=CSV), "zip archive of 2 files"),
        (bytes(range(256)) * 4, "not a text file"),
        ("<!DOCTYPE html>\n<html>", "HTML"),
        ("version https://git-lfs.github.com/spec/v1\noid sha256:00\n", "Git LFS pointer"),
    ],
    ids=lambda value: repr(value)[-30:],
)
def test_bad_files_are_refused_with_line_and_cause(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_flags_override_each_guess(read):
    assert read(ROWS, header=True).n == 5
    assert read(CSV, header=False).n == 7
    assert read("1,2\n" + CSV, skip=1).how["header"] == "line 2"
    assert read("a,b;c\na,e;f\n", separator="comma", header=False).r == 1
    assert read("a,b;c\na,e;f\n", separator=";", header=False).r == 0
    assert read('x\ty\n1\t"a\n2\tb\n3\tc"\n4\td\n', quote="none").n == 4
    assert read('x\ty\n1\t"a\n2\tb\n3\tc"\n4\td\n', quote="double").n == 2
    assert read("x;y\n1,200;a\n1200;b\n", decimal=".").r == 1
    assert read("x;y\n1,200;a\n1,2;b\n", decimal=",").r == 1
    assert read("вес,тип\n1,a\n2,a\n".encode("cp1251"), label="вес", encoding="cp1251").r == 1
    assert read("1 2:3\n1 2:3.0\n", format="csv", label=1, header=False).r == 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"encoding": "ascii"}, ":7: is not valid ASCII"),
        ({"encoding": "base64"}, "not a text encoding"),
        ({"separator": "x"}, "--separator: expected"),
        ({"quote": "`"}, "--quote: expected"),
        ({"decimal": ";"}, "--decimal: expected"),
        ({"format": "doc"}, "--format: expected"),
        ({"sheet": "one"}, "--sheet does not apply"),
        ({"skip": 99}, "no rows below line 99"),
    ],
)
def test_bad_flags(read, options, message):
    with pytest.raises(InputError, match=message):
        read(CSV, **options)


def test_the_account_of_the_reading(read):
    assert read("Wines\n" + EUROPEAN + "Total;;1;\n", ignore="size").how == {
        "format": "delimited text",
        "encoding": "UTF-8",
        "separator": "semicolon",
        "decimal": "comma",
        "header": "line 2",
        "skipped": "1 title line (line 1), 1 totals row (line 9)",
        "label": "column 4 ('kind')",
        "ignored": "column 1 ('size')",
        "features": "2 of 4 columns",
    }


@pytest.mark.parametrize(
    ("content", "warning"),
    [
        ("id,x,y\n7,1,a\n3,1,b\n9,2,a\n", "column 1 ('id') looks like an id"),
        (",x,y\n0,1,a\n1,1,b\n2,2,a\n", "without it, r would be 1 (pass --ignore 1)"),
        ("".join(f"{i % 2},k{i * 7919},a\n" for i in range(30)), "r would be 28 (pass --ignore 2)"),
        ("x,y\nYes,1\nyes.,2\nno,1\n", "letter case"),
        ("x;y\n1,200;a\n1200;b\n", "if it groups thousands, r would be 1 (pass --decimal .)"),
        ("class,x,z\na,1,2\nb,1,2\n", "pass --label 1"),
        ('"x;y"\n"1;a"\n"1;b"\n', "cells look like whole rows"),
        ("fig,oak\nplum,elm\nlime,ash\n", "line 1 may be data or column names"),
        ('x\ty\n1\t"a\n2\tb\n', "line 2 opens a quote"),
        (CSV + "Second batch,,,\n" + ROWS, "line 8, which starts with 'Second batch', does not fit"),
        ("x,Class1,Class2\n1,0,1\n1,1,1\n", "pass --label 2,3"),
        ("patient_id,x,y\n1,5,a\n1,6,b\n2,7,a\n", "several rows share an id"),
    ],
)
def test_doubts_are_told(read, content, warning):
    assert warning in " ".join(read(content).warnings)


def test_plain_data_raises_no_doubt(read):
    assert read("a;b\n1;7,0\n").how["encoding"] == "UTF-8"
    assert read(CSV).warnings == ()
    assert read("".join(f"{i / 7},{i % 3},a\n" for i in range(1, 50))).warnings == ()


def test_the_public_data_sets(shared_data, shared_table):
    files = shared_table("expected.tsv")
    assert files
    for known in files:
        counts = count(shared_data / known["file"], known["label"], known["ignore"].strip("-") or None)
        assert (counts.n, counts.r) == (int(known["n"]), int(known["r"])), known["file"]


def test_a_late_accent_decides_the_encoding(read):
    counts = read(("x,y\n" + "a,1\n" * 20_000 + "é\xa0,1\né,2\n").encode("cp1252"))
    assert (counts.n, counts.r, counts.how["encoding"]) == (20_002, 20_000, "Windows-1252")


def test_an_id_that_is_left_out_may_still_be_shared(read):
    rows = "".join(f"{min(i, 5998)},{i / 8},a\n" for i in range(6000))
    [warning] = read("id,x,y\n" + rows, ignore="id").warnings
    assert "5,999 values in 6,000 rows" in warning


def test_rows_with_gaps_are_rows_at_either_end(read):
    counts = read("name,x,z,y\nAda,,,\n" + "".join(f"n{i},{i},2,a\n" for i in range(9)) + "Zoe,3,,\n")
    assert (counts.n, counts.how.get("skipped")) == (11, None)


def test_notes_below_a_long_table_are_named(read):
    counts = read(CSV + ROWS * 1000 + "Source: a survey,,,\n")
    assert (counts.n, counts.how["skipped"]) == (6006, "1 note line (line 6008)")


def test_orange_says_what_each_column_is_for(read):
    counts = read("kind\tname\tlegs\nd\tstring\td\nclass\tmeta\n" + "a\tAl\ttwo\nb\tBo\ttwo\n")
    assert (counts.n, counts.r) == (2, 1)
    assert (counts.how["label"], counts.how["ignored"]) == ("column 1 ('kind')", "column 2 ('name')")


@pytest.mark.parametrize("levels", ["group,1,1,2\nunit,1,2,1\n", "group,1,1,2\nside,left,right,left\n"])
def test_pandas_header_of_several_levels(read, levels):
    counts = read(levels + ",,,\n" + "".join(f"{i},0.5,{i % 3}.5,1.5\n" for i in range(24)), ignore=1)
    assert (counts.n, counts.r) == (24, 21)


def test_the_layouts_of_public_data(shared_data, shared_table):
    files = shared_table("layouts/expected.tsv")
    assert files
    for known in files:
        counts = count(shared_data / "layouts" / known["file"])
        is_excused = known["enough_if_it_names"] != "-" and "--label" in " ".join(counts.warnings)
        assert counts.n == int(known["n"]) and (counts.r == int(known["r"]) or is_excused), known["file"]


def repeated(header, *rows):
    return header + "\n" + "".join(f"{rows[i % len(rows)]}\n".format(i=i, x=i % 7 + 1) for i in range(30))


WORDS = repeated("sky,wind,play", "sunny,weak,yes", "rain,strong,no", "rain,weak,yes")
TEXTS = repeated("review,mood", "film {i} was good,pos", "film {i} was bad,neg")
MIXED = repeated("town,spend,age,kept", "Bonn,{x}.5,2{x},yes", "Nice,{x},3{x},no")


def sums(content, lead):
    rows = [line.split(",") for line in content.split()[1:]]
    return f"{lead},{sum(float(row[1]) for row in rows)},{sum(int(row[2]) for row in rows)},\n"


@pytest.mark.parametrize(
    ("table", "dressed"),
    [
        (WORDS, "Report,,\n2023,,\n,,\n" + WORDS),
        (WORDS, "x,x,out\n" + WORDS),
        (WORDS, WORDS.replace("\n", "\nstring,string,string\n", 1)),
        (WORDS, WORDS.replace("\n", "\n---,---,---\n", 1)),
        (WORDS, WORDS.replace("\nrain", "\nsky,wind,play\nrain", 1)),
        (TEXTS, "film,film\n" + TEXTS),
        (TEXTS, "Author,Jane\nVersion,3\n\n" + TEXTS),
        (TEXTS, TEXTS + "Source: a survey, 2021\n"),
        (TEXTS, TEXTS + "\ncode,meaning\n1,one\n2,two\n"),
        (MIXED, MIXED + "Source: a survey, 2021\n"),
        (MIXED, MIXED + ",,,\nCount,30,,\n"),
        (MIXED, MIXED + ",,,\n30,,,\n"),
        *((MIXED, MIXED + sums(MIXED, lead)) for lead in ("", "All", "Totale", "Nice")),
        (MIXED, MIXED + sums(MIXED, "") + "\nSource: a survey\n"),
    ],
    ids=lambda content: repr(content[:12] + content[-12:]),
)
def test_lines_around_categories_and_free_text_are_no_rows(read, table, dressed):
    counts = read(dressed)
    assert (counts.n, counts.r, counts.warnings) == (30, read(table).r, read(table).warnings)
    assert "line" in counts.how["skipped"]


@pytest.mark.parametrize("row", ["Oslo,3,25,no", "Bonn,3,25,maybe", "Nice,90000,25,no", "Nice,,,no"])
def test_an_unusual_row_at_either_end_is_a_row(read, row):
    assert read(MIXED + row).n == read(MIXED.replace("\n", f"\n{row}\n", 1)).n == 31


@pytest.mark.parametrize("in_bulk", [False, True])
def test_a_long_sorted_table_keeps_its_last_rows_and_loses_its_total(read, monkeypatch, in_bulk):
    monkeypatch.setattr("symnfl.bounds.counting.FEWEST_BYTES_FOR_BULK", 0 if in_bulk else 10**9)
    table = "town,spend,age,kept\n" + "".join(
        f"t{i // 3000},{i},{i % 9},k{i // 6000}\n" for i in range(12_000)
    )
    assert read(table).n == read(table + sums(table, "t3").replace(",\n", ",k1\n")).n == 12_000


def test_orange_marks_the_class_in_its_name(read):
    counts = read("cD#kind\tm#name\tC#legs\na\tAl\t2\nb\tBo\t2\n")
    assert (counts.n, counts.r, counts.how["label"]) == (2, 1, "column 1 ('cD#kind')")
