"""From spans of the user's own text to types and definitions."""

import unicodedata

import pytest

from symnfl.frontend.loader import Loader
from tests.frontend.support import LOADER

TEXT = """\
type Pair[A] = A * A
def é[A](p: Pair[A]): Prob = 1 if p[0] ≠ p[1] else 0
lemma first(t: Real):
    show t ≤ t
lemma second[X](a: X, n: Nat):
    let half = 1/2
    show é(a, a) ≤ half ∧ all(n > a for a in range(n))
    scope n <= 3
    proof:
        have known: half ≤ half by first
        obtain k: Int with k > n
        have k > 0 by known
def broken(r: Real): Real = r + oops
"""
SAVED = {
    "as is": TEXT,
    "decomposed, for Windows": "\ufeff" + unicodedata.normalize("NFD", TEXT).replace("\n", "\r\n"),
    "with carriage returns": TEXT.replace("\n", "\r"),
}


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize(
    ("cursor", "spanned", "type_", "definition"),
    [
        ("p: |Pair", "Pair", None, (1, "Pair[A] =")),
        ("Pair[|A])", "A", "A", (2, "A](p")),
        ("if |p[0]", "p", "A * A", (2, "p: Pair")),
        ("p[0] |≠", "p[0] ≠ p[1]", "Bool", None),
        ("n: |Nat", "Nat", "Nat", None),
        ("show |é", "é", "A * A -> Prob", (2, "é[A]")),
        ("é|(a", "é(a, a)", "Real", None),
        ("(a, |a)", "a", "X", (5, "a: X")),
        ("n > |a", "a", "Int", (7, "a in range")),
        ("≤ |half ∧", "half", "Real", (6, "half =")),
        ("let |half", "half", "Real", (6, "half =")),
        ("scope |n", "n", "Int", (5, "n: Nat")),
        ("by |first", "first", None, (3, "first(t")),
        ("have |k >", "k", "Int", (11, "k: Int")),
        ("by |known", "known", None, (10, "known:")),
        ("= |r +", "r", "Real", (13, "r: Real")),
    ],
)
def test_what_is_at_the_cursor(saved, cursor, spanned, type_, definition):
    text = SAVED[saved]
    form = "NFD" if text.startswith("\ufeff") else "NFC"
    cursor, spanned = (unicodedata.normalize(form, part) for part in (cursor, spanned))
    found = LOADER.check_text(text).source_map.at(text.index(cursor.replace("|", "")) + cursor.index("|"))
    assert text[found.span.start : found.span.end] == spanned
    assert (found.type and str(found.type)) == type_
    assert (found.definition and found.definition.line) == (definition and definition[0])
    if definition:
        rest = text.splitlines()[found.definition.line - 1][found.definition.column - 1 :]
        assert rest.startswith(unicodedata.normalize(form, definition[1]))


def test_nothing_is_at_a_keyword():
    assert LOADER.check_text(TEXT).source_map.at(TEXT.index("show")) is None


def test_a_definition_in_another_file(tmp_path):
    (tmp_path / "low.nfl").write_text("\ndef one: Int = 1")
    text = "import low\ndef two: Int = one + 1"
    at = Loader(tmp_path).check_text(text).source_map.at
    assert str(at(text.index("one")).definition) == f"{tmp_path / 'low.nfl'}:2:5"
    assert at(text.index("low")).definition.file == str(tmp_path / "low.nfl")
