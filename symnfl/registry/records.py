"""The records of the library's proofs, one file a module, and what the names in them stand for."""

import gzip
import json
import zlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, replace
from functools import lru_cache
from itertools import chain
from pathlib import Path

from symnfl.files import write_atomically
from symnfl.logic.declarations import Statement, parts_of
from symnfl.logic.terms import Definition, Term, subterms
from symnfl.registry.cache import digest
from symnfl.registry.citations import usable_lemmas
from symnfl.registry.serialize import claim_alone


@dataclass(frozen=True)
class Record:
    proof: str  # the `proof_digest` of its statement
    found_proof: str | None  # as in a `Result`
    definitions: list[str]  # each as `module::name`
    lemmas: list[str]
    derivation: str  # see `proof.record_format`

    def __post_init__(self) -> None:
        texts = (self.found_proof or "", *self.definitions, *self.lemmas, self.derivation)
        if not all(isinstance(text, str) for text in texts):
            raise TypeError("a record holds only text")


def proof_digest(statement: Statement) -> str:
    """An edit to a written proof makes its record stale, or the record would hide a step that now fails."""
    written = (
        statement.lines[statement.proof[0].place.line - statement.place.line :] if statement.proof else []
    )
    return digest(*written)[:16]


def qualified(it: Definition | Statement) -> str:
    return f"{_module_name(it.file if isinstance(it, Definition) else it.place.file)}::{it.name}"


@lru_cache(maxsize=1 << 10)
def _module_name(file: str) -> str:
    return Path(file).stem


def records_file(module_file: str) -> Path:
    return Path(module_file).parent / "records" / f"{_module_name(module_file)}.json.gz"


def read_records(path: Path) -> Mapping[str, Record]:
    """By the statement's name. A file that is missing or damaged has none, which costs only time."""
    try:
        return _parsed(path.read_bytes())
    except (OSError, EOFError, zlib.error, ValueError, TypeError, AttributeError):
        return {}


@lru_cache(maxsize=256)
def _parsed(content: bytes) -> Mapping[str, Record]:
    return {name: Record(**fields) for name, fields in json.loads(gzip.decompress(content)).items()}


def write_records(path: Path, records: Mapping[str, Record]) -> None:
    text = json.dumps({name: asdict(records[name]) for name in sorted(records)}, indent=1)
    write_atomically(path, gzip.compress(text.encode(), mtime=0), overwrite=True)


def record_of(statement: Statement) -> Record | None:
    record = read_records(records_file(statement.place.file)).get(statement.name)
    return record if record and record.proof == proof_digest(statement) else None


def for_a_replay(statement: Statement, record: Record) -> tuple[Statement, tuple[Definition, ...]] | None:
    """The statement with the record's lemmas for its background, and the record's definitions.

    `None` if it names something that the statement's proof cannot use.
    """
    folder = Path(statement.place.file).parent
    keys = [str(folder / name.replace("::", ".nfl::")) for name in record.lemmas]
    usable = usable_lemmas(statement, keys)
    if len(usable) < len(keys):
        return None
    definitions: dict[str, Definition] = {}
    wanted, terms = set(record.definitions), _terms_in_sight(statement, usable.values())
    while not wanted <= definitions.keys():
        if (term := next(terms, None)) is None:
            return None
        definitions |= _definitions_beneath(term)
    alone = replace(claim_alone(statement), background=tuple(usable.values()))
    return alone, tuple(definitions[name] for name in record.definitions)


def _terms_in_sight(statement: Statement, cited: Iterable[Statement]) -> Iterator[Term]:
    """Those that a definition can come from, the likeliest first."""
    yield from (it.formula for it in (statement, *cited))
    yield from parts_of((statement.lets, statement.proof), Term)
    yield from (it.formula for it in chain(statement.cited, statement.auto_lemmas, statement.background))


@lru_cache(maxsize=1 << 12)
def _definitions_beneath(term: Term) -> Mapping[str, Definition]:
    found: dict[str, Definition] = {}
    for definition in (it.data[0] for it in subterms(term) if it.op == "def"):
        found |= {qualified(definition): definition, **_definitions_beneath(definition.body)}
    return found
