import pytest

from symnfl.present.ranking import declaration_weights, score, weights, words
from symnfl.registry.lookup import load_modules


@pytest.fixture(scope="module")
def ranked():
    tables = {
        entry.name: declaration_weights(module, entry)
        for module in load_modules()
        for entry in module.statements + module.definitions
    }

    def ranked(query):
        scores = {name: score(words(query), table) for name, table in tables.items()}
        return sorted(filter(scores.get, scores), key=scores.get, reverse=True)

    return ranked


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("Theorem 1", "theorem1"),
        ("thm 2", "theorem2"),
        ("Lemma 1b", "lemma1b"),
        ("one half", "aga_half"),
        ("average accuracy", "aga_half"),
        ("Eq. 9", "aga_half"),
        ("equation 7", "aga_by_case"),
        ("aga_case_half", "aga_case_half"),
        ("no free lunch loss", "nfl_any_loss"),
        ("conserv", "conservation_law"),
    ],
)
def test_what_a_reader_means_comes_first(ranked, query, first):
    assert ranked(query)[0] == first


def test_a_statement_is_found_by_the_definitions_in_it(ranked):
    assert "aga_half" in ranked("generalization")


@pytest.mark.parametrize(
    ("british", "american"),
    [
        ("generalisation", "generalization"),
        ("labelled", "labeled"),
        ("nearest neighbours", "nearest neighbor"),
        ("centred", "centered"),
        ("analyse", "analyzes"),
    ],
)
def test_both_spellings_have_one_stem(british, american):
    assert words(british) == words(american) != []


def test_every_word_must_be_there_and_a_number_whole():
    table = weights("bound", source="Eq. 12", summary="A bound on the coverage.")
    assert score(words("coverage eq 12"), table) > score(words("cover eq 12"), table) > 0
    assert score(words("coverage risk"), table) == score(words("eq 1"), table) == 0
