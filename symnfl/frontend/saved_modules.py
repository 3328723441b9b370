"""The bundled modules as they were last checked, kept beside the bytecode, since every run reads the prelude.

A saved module serves only if its text, all the modules below it and the front end's code are unchanged.
"""

import hashlib
import io
import pickle
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from operator import getitem
from pathlib import Path
from typing import Any

import lark

from symnfl import limits
from symnfl.errors import InputError
from symnfl.files import write_atomically
from symnfl.frontend import syntax as s
from symnfl.frontend.diagnostics import Source
from symnfl.frontend.names import Module
from symnfl.logic.declarations import Statement
from symnfl.logic.relativisation import kinds_of, relativised

_HERE = Path(__file__).parent
FOLDER = _HERE / "__pycache__"


@dataclass
class SavedModule:
    imports: list[s.Name]
    made_from: bytes  # the digest of the modules below it
    content: bytes
    restored: tuple[Source, list[Module], Module] | None = None  # last time, in this process

    def module(self, source: Source, below: list[Module]) -> Module | None:
        restored = self.restored
        if restored is None or restored[:2] != (source, below):
            if self.made_from != _digest_of(below):
                return None
            limits.make_room_for_deep_terms()
            unpickler = _Unpickler(self.content, _shared(source, below))
            restored = self.restored = source, below, unpickler.load()
        return restored[2]


_SAVED: dict[str, tuple[bytes, SavedModule]] = {}  # by file, with its key


def find(source: Source) -> SavedModule | None:
    key, known = _key(source), _SAVED.get(source.file)
    if known and known[0] == key:
        return known[1]
    with suppress(OSError):
        sealed = _path(source).read_bytes()
        if sealed[:32] == hashlib.sha256(key + sealed[32:]).digest():
            saved = SavedModule(*pickle.loads(sealed[32:]))
            _SAVED[source.file] = key, saved
            return saved
    return None


def save(module: Module, imports: list[s.Name], below: list[Module]) -> None:
    """A folder that cannot be written costs only time."""
    source, key, content = module.source, _key(module.source), io.BytesIO()
    with suppress(InputError, RecursionError):
        _Pickler(content, _shared(source, below), [*below, module]).dump(module)
        fields = imports, _digest_of(below), content.getvalue()
        _SAVED[source.file] = key, SavedModule(*fields, (source, below, module))
        packed = pickle.dumps(fields)
        write_atomically(_path(source), hashlib.sha256(key + packed).digest() + packed, overwrite=True)


def _shared(source: Source, below: Sequence[Module]) -> list[object]:
    """What a module refers to and does not own. The pickle holds only their positions here."""
    shared: list[object] = [source]
    for module in below:
        shared += (module, module.names, *module.statements, *(it.definition for it in module.definitions))
    return shared


class _Pickler(pickle.Pickler):
    def __init__(self, file: io.BytesIO, shared: list[object], modules: Sequence[Module]) -> None:
        super().__init__(file, pickle.HIGHEST_PROTOCOL)
        self._shared, self._positions = shared, {id(it): i for i, it in enumerate(shared)}
        self._modules = {module.file: module for module in modules}

    def persistent_id(self, value: object) -> int | None:
        if value is self._shared:
            return -1
        return self._positions.get(id(value)) if type(value) is dict else None

    def reducer_override(self, value: object) -> Any:
        # Unlike a persistent id, this is looked up once, however often the value is referred to.
        if id(value) in self._positions:
            return getitem, (self._shared, self._positions[id(value)])
        if isinstance(value, Statement) and (kinds := kinds_of(value)):
            return relativised, (self._modules[value.place.file].as_written(value), kinds)
        return NotImplemented


class _Unpickler(pickle.Unpickler):
    def __init__(self, content: bytes, shared: list[object]) -> None:
        super().__init__(io.BytesIO(content))
        self._shared = shared

    def persistent_load(self, position: int) -> object:
        return self._shared if position < 0 else self._shared[position]


def _path(source: Source) -> Path:
    return FOLDER / f"{Path(source.file).stem}.module"


def _key(source: Source) -> bytes:
    return _digest(_code_digest().hex(), source.file, source.text)


def _digest_of(modules: Sequence[Module]) -> bytes:
    return _digest(*(part for it in modules for part in (it.file, it.text, *(m.file for m in it.imports))))


def _digest(*texts: str) -> bytes:
    return hashlib.sha256("\0".join(texts).encode(errors="surrogatepass")).digest()


@cache
def _code_digest() -> bytes:
    """Of all that the front end can import."""
    package = _HERE.parent
    files = [*_HERE.glob("*.py"), _HERE / "grammar.lark", *package.glob("*.py"), *package.glob("logic/*.py")]
    return hashlib.sha256(b"".join(map(Path.read_bytes, sorted(files))) + lark.__version__.encode()).digest()
