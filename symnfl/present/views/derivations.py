"""A derived formula, with its verdict."""

from collections.abc import Callable, Iterator

from symnfl.derivation.result import Derivation
from symnfl.present.blocks import Block, Line

_COLOURS = {"proved": "green", "checked": "cyan", "unknown": "yellow"}


def derivation(result: Derivation, as_line: Callable[[str], Line] = Line) -> Iterator[Block]:
    status = (result.status, _COLOURS[result.status])
    if (verdict := result.result) is None or (claim := result.claim) is None:
        yield Line(status, f": {result.quantity}: {result.reason}")
    else:
        yield as_line(claim)
        yield Line(status, " ", "by the kernel" if verdict.engine == "kernel" else verdict.summary)
