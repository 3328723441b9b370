"""A saved module serves only the texts that it was made from, and is what checking them gives."""

import pytest

from symnfl.frontend import loader, saved_modules
from symnfl.frontend.loader import Loader, library_folder
from symnfl.logic.printer import show
from symnfl.logic.relativisation import kinds_of, relativised
from symnfl.logic.terms import definitions_in
from symnfl.registry.digests import Digests

BASE = "def level: Real = 1\nlemma total[X](f: X -> Real):\n    show sum(f(x) - f(x) for x in X) == 0\n"
TOP = """import base
theorem t(n: Nat):
    show level > 0
    proof:
        use total[range(n)](lambda i: i)
"""


@pytest.fixture
def library(tmp_path, monkeypatch):
    (tmp_path / "base.nfl").write_text(BASE)
    (tmp_path / "top.nfl").write_text(TOP)
    monkeypatch.setattr(loader, "library_folder", lambda: tmp_path)
    monkeypatch.setattr(saved_modules, "FOLDER", tmp_path)
    monkeypatch.setattr(saved_modules, "_SAVED", {})
    Loader().implicit_modules()
    return tmp_path


@pytest.fixture
def read(library, monkeypatch):
    """What `level` is in the theorem, and the files that were parsed, as in a new process."""
    parsed, parse = [], loader.parse_file
    monkeypatch.setattr(loader, "parse_file", lambda source: parsed.append(source.file) or parse(source))

    def read(*, same_process=False):
        parsed.clear()
        if not same_process:
            saved_modules._SAVED.clear()
        (theorem,) = Loader().load(library / "top.nfl").statements
        names = {name for name in ("base", "top") if str(library / f"{name}.nfl") in parsed}
        return show(definitions_in(theorem.formula)[0].body), names

    return read


@pytest.mark.parametrize("same_process", [False, True])
def test_an_edit_reaches_the_module_and_those_above_it(read, library, same_process):
    assert read() == ("1", {"base", "top"})
    assert read(same_process=same_process) == ("1", set())
    (library / "base.nfl").write_text(BASE.replace("= 1", "= 2"))
    assert read(same_process=same_process) == ("2", {"base", "top"})
    (library / "top.nfl").write_text(TOP + "\n")
    assert read(same_process=same_process) == ("2", {"top"})


def test_a_change_to_the_code_or_a_damaged_file_costs_only_time(read, library, monkeypatch):
    read()
    saved = library / "base.module"
    saved.write_bytes(saved.read_bytes().replace(b"level", b"lever"))
    assert read() == ("1", {"base"})
    monkeypatch.setattr(saved_modules, "_code_digest", lambda: b"other")
    assert read() == ("1", {"base", "top"})
    monkeypatch.setattr(saved_modules, "FOLDER", library / "absent")
    assert [read(), read()] == [("1", {"base", "top"})] * 2


def test_a_missing_import_is_still_a_mistake(read, library):
    read()
    (library / "base.nfl").unlink()
    assert "there is no base.nfl" in str(Loader().check(library / "top.nfl").errors[0])


def test_a_restored_proof_cites_the_loaders_own_statements(read, library):
    read()
    saved_modules._SAVED.clear()
    top = Loader().load(library / "top.nfl")
    (total,), (cited,) = top.imports[0].statements, top.statements[0].cited
    assert total in top.statements[0].background
    assert cited is relativised(total, kinds_of(cited))


def test_the_library_is_the_same_checked_or_restored(tmp_path, monkeypatch):
    def contents():
        monkeypatch.setattr(saved_modules, "_SAVED", {})
        return Loader().load(library_folder() / "hoeffding.nfl")

    monkeypatch.setattr(saved_modules, "FOLDER", tmp_path)
    checked, restored, digests = contents(), contents(), Digests()
    assert checked is not restored and checked.source_map.keys() == restored.source_map.keys()
    assert list(map(digests.proof, checked.statements)) == list(map(digests.proof, restored.statements))
