"""What a proof cites, and may cite."""

from collections.abc import Iterable

from symnfl.logic.declarations import Statement


def work_order(statements: Iterable[Statement]) -> list[Statement]:
    """The statements in the order given, each after all that its proof names, at any depth."""
    seen: set[Statement] = set()
    order: list[Statement] = []
    for statement in statements:
        found, waiting = [], [statement]
        while waiting:
            if (it := waiting.pop()) not in seen:
                seen.add(it)
                found.append(it)
                waiting += it.cited
        order += sorted(found, key=lambda it: it.rank)  # a proof cites only lower ranks
    return order


def usable_lemmas(statement: Statement) -> dict[str, Statement]:
    """All that its proof could cite, by key."""
    return {lemma.key: lemma for lemma in statement.citable}
