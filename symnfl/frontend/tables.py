"""The LALR tables that Lark makes from `grammar.lark`, kept on disk because making them takes a while."""

import json
import os
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from symnfl.errors import InputError
from symnfl.files import write_atomically

_HERE = Path(__file__).parent


class Rule(NamedTuple):
    name: str
    alias: str | None
    length: int
    kept: list[int]  # the children that are not punctuation
    spliced: list[int]  # the children that are lists of further children


class Tables(NamedTuple):
    # By state and symbol: the next state, or `~i` to reduce by rule i. A quoted terminal is its own text.
    actions: list[dict[str, int]]
    rules: list[Rule]
    starts: dict[str, int]
    ends: dict[str, int]


@cache
def tables() -> Tables:
    grammar = (_HERE / "grammar.lark").read_text(encoding="utf-8")
    name = f"grammar-{zlib.crc32(grammar.encode() + Path(__file__).read_bytes()):08x}.json"
    for folder in _cache_folders():
        with suppress(OSError, ValueError, TypeError):
            checksum, content = (folder / name).read_bytes().split(b"\n", 1)
            if int(checksum) == zlib.crc32(content):
                actions, rules, starts, ends = json.loads(content)
                return Tables(actions, [Rule(*rule) for rule in rules], starts, ends)
        if _can_write(folder):
            made = make_tables(grammar)
            content = json.dumps(made).encode()
            with suppress(InputError):
                write_atomically(folder / name, b"%d\n%b" % (zlib.crc32(content), content), overwrite=True)
            return made
    return make_tables(grammar)


def _cache_folders() -> Iterator[Path]:
    yield _HERE / "__pycache__"
    from platformdirs import user_cache_path

    yield Path(os.environ.get("SYMNFL_CACHE_DIR") or user_cache_path("symnfl"))


def _can_write(folder: Path) -> bool:
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return os.access(folder, os.W_OK)


def make_tables(grammar: str) -> Tables:
    from lark import Lark
    from lark.common import ParserConf
    from lark.parsers.lalr_analysis import LALR_Analyzer, Shift

    starts = ["file", "lone_expression"]
    lark = Lark(grammar, parser=None, lexer="basic", start=starts)
    # Strict analysis refuses a grammar with a conflict.
    analyzer = LALR_Analyzer(ParserConf(lark.rules, {}, starts), strict=True)
    analyzer.compute_lalr()  # type: ignore[no-untyped-call]
    table: Any = analyzer.parse_table
    spelling = {terminal.name: terminal.pattern.value for terminal in lark.terminals}
    numbers = {rule: i for i, rule in enumerate(lark.rules)}

    # Rules are told apart from words such as `case` by their angle brackets.
    def symbol(name: str) -> str:
        return spelling.get(name, name) if name.isupper() else f"<{name}>"

    def plain(rule: Any) -> Rule:
        parts = list(enumerate(rule.expansion))
        kept = [i for i, part in parts if not (part.is_term and part.filter_out)]
        spliced = [i for i, part in parts if not part.is_term and part.name.startswith("_")]
        return Rule(symbol(rule.origin.name), rule.alias and str(rule.alias), len(parts), kept, spliced)

    actions = [
        {symbol(name): to if action is Shift else ~numbers[to] for name, (action, to) in row.items()}
        for _, row in sorted(table.states.items())
    ]
    return Tables(actions, [plain(rule) for rule in lark.rules], table.start_states, table.end_states)
