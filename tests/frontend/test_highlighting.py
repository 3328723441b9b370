"""The Pygments lexer and the TextMate grammar know the same words as the parser."""

import json
import re
import tomllib
from pkgutil import resolve_name

import pytest
from pygments.token import Comment, Error, Keyword, Name, Number, String

from symnfl.frontend.highlighting import NflLexer
from symnfl.frontend.loader import library_folder
from symnfl.frontend.parser import terminals
from symnfl.frontend.tokens import DECLARATIONS, INFIX_WORDS, LINE_WORDS
from symnfl.logic.vocabulary import BUILTIN_USAGE, RESERVED, TYPE_NAMES
from tests.frontend.support import ROOT

KEYWORDS = set(filter(str.isalpha, terminals()))
TEXTMATE = json.loads((ROOT / "editors" / "vscode" / "nfl.tmLanguage.json").read_text(encoding="utf-8"))
SAMPLE = '''\
def f(step: Real): Real =
    """Not a keyword: show."""
    step * 1e-3  # nor here: let
theorem θ[X](scope: Dist[X]):
    show sum(scope(x) for x in X) ≤ 1
    proof:
        have True by f
'''


def test_every_keyword_of_the_grammar_is_highlighted():
    assert {*DECLARATIONS, *LINE_WORDS, *INFIX_WORDS, *RESERVED} == KEYWORDS
    patterns = " ".join(rule.get("match", "") for rule in TEXTMATE["patterns"])
    assert {*KEYWORDS, *BUILTIN_USAGE, *TYPE_NAMES} <= set(re.findall(r"\w+", patterns))


@pytest.mark.parametrize(
    ("text", "token", "scope"),
    [
        ("theorem", Keyword, "storage.type"),
        ("θ", Name.Function, "entity.name.function"),
        ("have", Keyword, "keyword.control"),
        ("by", Keyword, "keyword.control"),
        ("Dist", Keyword.Type, "support.type"),
        ("sum", Name.Builtin, "support.function"),
        ("1e-3", Number, "constant.numeric"),
        ("# nor here: let", Comment.Single, "comment.line.number-sign"),
        ("step", Name, None),
        ("scope", Name, None),
    ],
)
def test_both_colour_a_sample_alike(text, token, scope):
    assert {kind for kind, value in NflLexer().get_tokens(SAMPLE) if value == text} == {token}
    scopes = {
        capture["name"]
        for rule in TEXTMATE["patterns"]
        if "match" in rule
        for match in re.finditer(rule["match"], SAMPLE, re.MULTILINE)
        for group, capture in rule.get("captures", {"0": rule}).items()
        if match[int(group)] == text
    }
    assert scopes == ({f"{scope}.nfl"} if scope else set())


def test_the_library_lexes_without_errors():
    tokens = [
        t for path in library_folder().glob("*.nfl") for t in NflLexer().get_tokens(path.read_text("utf-8"))
    ]
    kinds = {kind for kind, _ in tokens}
    assert String in kinds and Error not in kinds


def test_the_lexer_is_registered():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert resolve_name(project["entry-points"]["pygments.lexers"]["nfl"]) is NflLexer
