"""Files, imports and the prelude."""

import codecs
import shutil
from collections import Counter

import pytest

from symnfl.errors import InputError
from symnfl.frontend import parser
from symnfl.frontend.loader import AXIOMS_FILE, Loader, library_folder
from tests.frontend.support import ROOT, holds, marked, refusal

TEXT = 'def δ: Real = 1/2\n\nlemma c:\n    """Doc,\n    in two lines."""\n    show (δ\n        < 1)\n'


@pytest.fixture
def folder(tmp_path):
    """Writes files, and loads the last. Those whose names start with `lib_` are the bundled library."""

    def load(**files):
        (tmp_path / "library").mkdir(exist_ok=True)
        for name, content in files.items():
            path = tmp_path / f"{name.replace('lib_', 'library/')}.nfl"
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return Loader(tmp_path / "library").load(path)

    return load


@pytest.mark.parametrize(
    "content",
    [
        codecs.BOM_UTF8 + TEXT.encode(),
        codecs.BOM_UTF16_LE + TEXT.replace("\n", "\r\n").encode("utf-16-le"),
        codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be"),
        TEXT.replace("\n", "\r\n"),
        TEXT.replace("\n", "\r"),
        TEXT.replace("    ", "\t"),
        TEXT.replace("    show", "\u00a0" * 4 + "show\u00a0"),
        TEXT.rstrip(),
        TEXT.replace("1/2", "1 \\\n / 2  "),
        TEXT.replace("    show", "# margin\n\n         # deep\n  \n    show") + "\n   ",
    ],
)
def test_a_file_may_be_saved_in_many_ways(folder, content):
    [plain], [other] = folder(plain=TEXT).statements, folder(other=content).statements
    assert other.doc == "Doc,\nin two lines."
    assert other.claims[0].args[0].data[0].body is plain.claims[0].args[0].data[0].body


@pytest.mark.parametrize(
    ("content", "position", "words"),
    [
        (b"\x89PNG\r\n\x1a\n\x00\x00", (1, 1), "binary"),
        (TEXT.encode("utf-16-le"), (1, 1), "binary"),
        ("# one\n# café".encode("latin-1"), (2, 6), "not UTF-8"),
        (codecs.BOM_UTF8 + b"# \xff", (1, 3), "not UTF-8"),
        ("# one\n#".encode("utf-16") + b"x", (2, 2), "not UTF-16"),
    ],
)
def test_a_file_that_is_not_text(folder, content, position, words):
    error = refusal(lambda: folder(bad=content))
    assert (error.place.line, error.place.column) == position
    assert words in error.message


def test_a_path_that_is_no_file(folder, tmp_path):
    assert folder(mirror="").statements == []
    with pytest.raises(InputError, match="no such file; did you mean `mirror.nfl`"):
        Loader(tmp_path).load(tmp_path / "miror.nfl")
    with pytest.raises(InputError, match="not a regular file"):
        Loader(tmp_path).load(tmp_path)


def test_which_name_wins(folder):
    module = folder(
        lib_bundled="def a: Int = 1\ndef b: Int = 1\ndef c: Int = 1\ndef abs: Int = 1",
        lib_both="def d: Int = 1",
        both="def d: Int = 2",
        mine="def b: Int = 2\ndef c: Int = 2",
        main="import mine\nimport bundled, both\ndef c: Int = 3",
    )
    assert holds("a == 1 and b == 2 and c == 3 and d == 2 and abs == 1", module)


def test_a_clash_is_an_error_only_where_the_name_is_used(folder):
    files = {"one": "def a: Int = 1", "two": "def a: Int = 2"}
    assert len(folder(**files, main="import one\nimport two\nimport one").imports) == 2
    error = refusal(lambda: folder(**files, main="import one\nimport two\ndef b: Int = a"))
    assert (error.place.line, marked(error)) == (3, "a")
    assert "one.nfl" in error.message and "two.nfl" in error.message


def test_imports_are_not_transitive(folder):
    files = {"lib_low": "def a: Int = 1", "middle": "import low", "main": "import middle\ndef b: Int = a"}
    assert "import low" in refusal(lambda: folder(**files)).hint


def test_a_cycle_and_a_missing_import(folder):
    assert "b imports a imports b" in refusal(lambda: folder(a="import b", b="import a")).message
    assert "rename this file" in refusal(lambda: folder(lib_same="", same="import same")).hint
    assert "`learning`" in refusal(lambda: folder(lib_learning="", main="import lerning")).hint


def test_a_mistake_in_an_import_is_shown_in_that_file(folder):
    assert refusal(lambda: folder(low="def a: Int = b", main="import low")).place.file.endswith("low.nfl")


def test_a_file_is_read_once_however_it_is_named(tmp_path, monkeypatch):
    (tmp_path / "a.nfl").write_text(TEXT, encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    loader = Loader(tmp_path / "library")
    assert loader.load("a.nfl") is loader.load(tmp_path / "a.nfl") is loader.load_text("import a").imports[0]


def triggered(name, kind="lemma"):
    return f"{kind} {name}(x: Real):\n  show x == x\n  trigger abs(x), x + 1\n"


def test_the_prelude_lends_statements_but_no_definitions(folder):
    library = {"lib_facts": "def d: Int = 1\n" + triggered("fact"), "lib_prelude": "import facts"}
    [user] = folder(**library, main="lemma c:\n  show True\n  proof:\n    use fact").statements
    cited = user.proof[0].citations[0].target
    assert cited.name == "fact" and cited.rank < user.rank
    assert cited not in folder(lib_facts=library["lib_facts"]).statements[0].auto_lemmas
    assert "unknown name" in refusal(lambda: folder(main="def e: Int = d")).message


def test_hints_are_the_earlier_statements_with_triggers(folder):
    first, second, third = folder(
        lib_facts=triggered("general") + triggered("wrong", "nontheorem"),
        lib_prelude="import facts",
        low="import facts\n" + triggered("far"),
        middle="import low\n" + triggered("near"),
        main="import middle\n" + triggered("own") + "lemma b:\n  show True\nlemma c:\n  show True",
    ).statements
    names = [hint.name for hint in second.auto_lemmas if hint.place.file != str(AXIOMS_FILE)]
    assert names == ["general", "far", "near", "own"]
    assert first.auto_lemmas == second.auto_lemmas[:-1] and third.auto_lemmas is second.auto_lemmas
    assert all(hint.rank < second.rank for hint in second.auto_lemmas)
    assert len(first.triggers[0]) == 2


def test_no_two_bundled_modules_declare_one_name():
    loader = Loader()
    paths = [AXIOMS_FILE, *library_folder().glob("*.nfl")]
    names = Counter(name for path in paths for name in loader.load(path).names)
    assert len(paths) > 1
    assert [name for name, times in names.items() if times > 1] == []


def test_the_shared_cases_load():
    paths = sorted((ROOT.parent / "shared" / "cases").glob("*.nfl"))
    if not paths:
        pytest.skip("there is no ../shared/cases beside the repository")
    loader = Loader()
    assert all(loader.load(path).statements for path in paths)


def test_the_grammar_has_no_conflict_and_damaged_tables_are_made_again(tmp_path, monkeypatch, caplog):
    shutil.copy(parser._HERE / "grammar.lark", tmp_path)
    monkeypatch.setattr(parser, "_HERE", tmp_path)
    with caplog.at_level("DEBUG", logger="lark"):
        rules = len(parser.grammar.__wrapped__().rules)
    assert "conflict" not in caplog.text
    [saved] = (tmp_path / "__pycache__").iterdir()
    saved.write_bytes(saved.read_bytes()[:1000])
    assert len(parser.grammar.__wrapped__().rules) == rules
    assert saved.stat().st_size > 1000
