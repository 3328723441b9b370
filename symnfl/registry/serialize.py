"""Pickling for worker processes: terms of any depth, and statements without the proofs beneath them."""

import io
import pickle
from collections.abc import Callable, Container, Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any
from weakref import WeakKeyDictionary

from symnfl.logic.declarations import Statement
from symnfl.logic.terms import Term

_PACKED_LEMMAS: WeakKeyDictionary[Statement, bytes] = WeakKeyDictionary()


def bottom_up(root: Term, done: Container[Term]) -> Iterator[Term]:
    """Each term beneath `root`, through definitions too, after its parts. The caller adds each to `done`."""
    waiting = [(root, False)]
    while waiting:
        term, opened = waiting.pop()
        if term in done:
            continue
        if opened:
            yield term
        else:
            waiting.append((term, True))
            waiting.extend(
                (part, False) for part in ((term.data[0].body,) if term.op == "def" else term.args)
            )


def claim_alone(statement: Statement) -> Statement:
    """Without its proof and the lemmas that a proof may use, which are most of what there is to send."""
    return replace(statement, proof=None, auto_lemmas=(), background=(), annotations=())


def _build_after(_parts: list[Term], build: Callable[..., Term], arguments: tuple[Any, ...]) -> Term:
    return build(*arguments)


@lru_cache(maxsize=1 << 12)
def _unpack_lemma(packed: bytes) -> Statement:
    lemma: Statement = pickle.loads(packed)
    return lemma


class _Packer(pickle.Pickler):
    def __init__(self, file: io.BytesIO, whole: Container[int]) -> None:
        super().__init__(file, pickle.HIGHEST_PROTOCOL)
        self._whole = whole
        self._listed: set[Term] = set()

    def reducer_override(self, value: object) -> Any:
        if isinstance(value, Term) and value not in self._listed:
            # With its parts pickled first, in a flat list, no term makes the pickler recurse.
            parts = []
            for term in bottom_up(value, self._listed):
                self._listed.add(term)
                parts.append(term)
            return _build_after, (parts[:-1], *value.__reduce__())
        if isinstance(value, Statement) and id(value) not in self._whole:
            if value not in _PACKED_LEMMAS:
                bare = claim_alone(value)
                _PACKED_LEMMAS[value] = pack(bare, whole=(bare,))
            return _unpack_lemma, (_PACKED_LEMMAS[value],)
        return NotImplemented


def pack(value: object, whole: tuple[object, ...] = ()) -> bytes:
    """Pickle a value. A statement that is not in `whole` travels without its proof and auto lemmas.

    So a job does not drag the library along, and a worker unpacks each lemma once.
    """
    file = io.BytesIO()
    _Packer(file, {id(part) for part in whole}).dump(value)
    return file.getvalue()
