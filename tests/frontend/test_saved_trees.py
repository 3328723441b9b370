"""A saved syntax tree serves only the text that it was made from."""

import pytest

from symnfl.frontend import saved_trees
from symnfl.frontend.diagnostics import Source


@pytest.fixture
def read(tmp_path, monkeypatch):
    """The name that a text declares, and whether it was parsed."""
    parsed, parse = [], saved_trees.parse_file
    monkeypatch.setattr(saved_trees, "FOLDER", tmp_path)
    monkeypatch.setattr(saved_trees, "parse_file", lambda source: parsed.append(source) or parse(source))

    def read(name):
        parsed.clear()
        _, [node] = saved_trees.parse_bundled(Source("a.nfl", "a.nfl", f"lemma {name}:\n    show True\n"))
        return node.name.text, bool(parsed)

    return read


def test_a_tree_is_parsed_again_when_its_text_or_the_parser_changes(read, monkeypatch):
    assert [read("one"), read("one"), read("two")] == [("one", True), ("one", False), ("two", True)]
    monkeypatch.setattr(saved_trees, "_code_digest", lambda: b"other")
    assert read("two") == ("two", True)


def test_a_damaged_tree_and_a_missing_folder_cost_only_time(read, tmp_path, monkeypatch):
    read("one")
    saved = tmp_path / "a.tree"
    saved.write_bytes(saved.read_bytes().replace(b"one", b"two"))
    assert read("one") == ("one", True)
    monkeypatch.setattr(saved_trees, "FOLDER", tmp_path / "absent")
    assert read("one") == ("one", True)
