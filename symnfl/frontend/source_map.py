"""From spans of the user's own text to types and definitions: what an editor shows at the cursor."""

from typing import NamedTuple

from symnfl.frontend.diagnostics import Span
from symnfl.logic.declarations import Location
from symnfl.logic.types import Type, is_set


class Occurrence(NamedTuple):
    span: Span
    type: Type | None  # a statement, a fact and a module have none
    definition: Location | None  # of a name that is not built in


class SourceMap(dict[tuple[int, int], Occurrence]):
    """Offsets count the characters of `Source.text`. A bad declaration is mapped as far as it was read."""

    def note(self, at: Span, type_: Type | None = None, definition: Location | None = None) -> None:
        """Inference may read an expression again, so a later type replaces an earlier one."""
        span, earlier_type, earlier_definition = self.get((at.start, at.end), (at, None, None))
        self[at.start, at.end] = Occurrence(span, type_ or earlier_type, definition or earlier_definition)

    def is_set(self, at: Span) -> bool:
        found = self.get((at.start, at.end))
        return bool(found and found.type and is_set(found.type))

    def at(self, offset: int) -> Occurrence | None:
        """The innermost expression, type or name that holds this character."""
        around = [(end - start, start, end) for start, end in self if start <= offset < end]
        return self[min(around)[1:]] if around else None
