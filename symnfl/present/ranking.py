"""Ranks entries by the words of a query, for `symnfl find` and for the report's search box.

An entry is indexed once, as a table of weights. A page needs only those tables, `REWRITES`, `WORD` and
`score`, so every regular expression here means the same in JavaScript, and no replacement refers to a group.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path

from symnfl.frontend.names import Module, with_imports
from symnfl.logic.declarations import DefinitionEntry, Statement
from symnfl.logic.printer import show
from symnfl.logic.terms import definitions_in

# Applied in order to lower-case text, queries and entries alike. A stem need not be a word.
REWRITES = (
    ("_", " "),
    ("δ", " delta "),
    ("ε", " epsilon "),
    (r"(?<![0-9.a-z])(one[ -]half|1 ?/ ?2|0\.5)(?![0-9a-z])", "half"),
    ("(?<![a-z])eq(uation|n)?s?(?![a-z])", "eq"),
    ("(?<![a-z])thm(?![a-z])", "theorem"),
    ("(?<![a-z])nfl(?![a-z])", "no free lunch"),
    ("(?<![a-z])(an|and|are|in|is|of|the|to)(?![a-z])", " "),
    ("(?<=[iy])z", "s"),  # generalize, analyze
    ("(?<=[a-z]{3})our", "or"),  # neighbour
    ("(?<=[a-z]{2}[bt])r(?=(e|ed|es|ing)(?![a-z]))", "er"),  # centre
    (r"([a-z])(?=\1)", ""),  # labelled, summing
    ("(?<=[a-z]{3})(ing|ed|[eisy]){1,4}(?![a-z])", ""),
)
WORD = r"[a-z\u00df-\u1fff\u3040-\ud7ff]+|[0-9]+"
_NAME, _SOURCE, _SUMMARY, _DETAIL, _CONTEXT = 8, 6, 4, 2, 1


def words(text: str) -> list[str]:
    """The stems of its words, the same in British and American spelling."""
    text = unicodedata.normalize("NFKC", text).lower()
    for pattern, replacement in REWRITES:
        text = re.sub(pattern, replacement, text)
    return re.findall(WORD, text)


def _terms(stems: list[str]) -> list[str]:
    """The words, and each two neighbours as a phrase."""
    return [*stems, *map(" ".join, pairwise(stems))]


def weights(
    name: str, source: str = "", summary: str = "", detail: str = "", context: str = ""
) -> dict[str, float]:
    """What each word and phrase of an entry is worth. Its whole name is the term that starts with `=`."""
    table: Counter[str] = Counter({"=" + " ".join(words(name)): 10 * _NAME * 100})
    fields = (_NAME, name), (_SOURCE, source), (_SUMMARY, summary), (_DETAIL, detail), (_CONTEXT, context)
    for weight, text in fields:
        stems = words(text)
        # A word says more about a short text than about a long one.
        table.update(dict.fromkeys(_terms(stems), round(100 * weight * (1 + 1 / (1 + len(stems))))))
    return {term: hundredths / 100 for term, hundredths in table.items()}


def declaration_weights(module: Module, entry: Statement | DefinitionEntry) -> dict[str, float]:
    """A declaration is also found by its formulas, its file, and the summaries of the definitions in it."""
    if isinstance(entry, Statement):
        kind, source, terms = str(entry.kind), entry.source, (*entry.hypotheses, *entry.claims)
    else:
        kind, source, terms = "definition", "", (entry.definition.body,)
    used = definitions_in(*terms)
    docs = [it.doc for other in with_imports(module) for it in other.definitions if it.definition in used]
    summary, _, detail = entry.doc.partition("\n\n")
    context = [kind, Path(module.file).stem, *(doc.partition("\n\n")[0] for doc in (module.doc, *docs))]
    return weights(entry.name, source, summary, " ".join([detail, *map(show, terms)]), " ".join(context))


def score(query: list[str], table: Mapping[str, float]) -> float:
    """0 unless each of the query's `words` is there. The start of a longer word counts half."""

    def worth(term: str) -> float:
        longer = [] if term[-1] in "0123456789" else [table[it] for it in table if it.startswith(term)]
        return max(table.get(term, 0), max(longer, default=0) / 2)

    if not all(map(worth, query)):
        return 0
    return sum(map(worth, _terms(query))) + table.get("=" + " ".join(query), 0)
