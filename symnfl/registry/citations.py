"""What a proof cites, and may cite."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from symnfl.frontend.reading import AXIOMS_FILE
from symnfl.logic.declarations import Statement
from symnfl.logic.relativisation import variants_for


def work_order(statements: Iterable[Statement]) -> list[Statement]:
    """The statements in the order given, each after the lemmas that its proof names, at any depth."""
    seen: set[Statement] = set()
    order: list[Statement] = []
    for statement in statements:
        found, waiting = [], [statement]
        while waiting:
            if (it := waiting.pop()) not in seen:
                seen.add(it)
                found.append(it)
                waiting += (lemma for lemma in it.cited if lemma.place.file != str(AXIOMS_FILE))
        order += sorted(found, key=lambda it: it.rank)  # a proof cites only lower ranks
    return order


def usable_lemmas(statement: Statement, keys: Collection[str]) -> dict[str, Statement]:
    """Those with these keys that its proof could cite."""
    usable = {lemma.key: lemma for lemma in statement.citable}
    if not usable.keys() >= set(keys):
        usable |= {lemma.key: lemma for lemma in variants_for(statement)}
    return {key: usable[key] for key in keys if key in usable}


def for_the_automation(statement: Statement) -> Statement:
    """Without its file's other statements, so that editing those leaves a cached proof good."""
    imported = (it for it in statement.background if it.place.file != statement.place.file)
    return replace(statement, background=tuple(imported))


def for_a_search(statement: Statement) -> Statement:
    return replace(statement, background=(*variants_for(statement), *statement.background))
