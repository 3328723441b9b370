"""Recognises the axioms by the digests in axioms.toml, so that the kernel needs no parser."""

import tomllib
from functools import lru_cache
from hashlib import sha256
from pathlib import Path

from symnfl.logic.declarations import Statement
from symnfl.logic.terms import Term

_DIGESTS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def is_axiom(statement: Statement) -> bool:
    return _is_listed(statement, "finite_types") or holds_at_any_type(statement)


def holds_at_any_type(statement: Statement) -> bool:
    """Whether it is an axiom whose type variables may stand for infinite types too."""
    return _is_listed(statement, "any_types")


def _is_listed(statement: Statement, table: str) -> bool:
    listed = _DIGESTS[table].get(statement.name)
    return statement.kind == "axiom" and listed is not None and listed == digest(statement.formula)


@lru_cache(maxsize=1 << 12)
def digest(term: Term) -> str:
    """Determines a term that names no definition, up to the names of its bound variables."""
    return sha256(repr((term.op, term.data, term.type, *map(digest, term.args))).encode()).hexdigest()
