"""The errors that a user is meant to see, in place of a traceback."""

from collections.abc import Iterable, Sequence


class InputError(Exception):
    """Bad input. The message names the place and the cause; the command exits with status 2."""


class MissingExtra(InputError):
    def __init__(self, purpose: str, extra: str) -> None:
        super().__init__(purpose, extra)

    def __str__(self) -> str:
        purpose, extra = self.args
        return f'{purpose} needs the "{extra}" extra: in the symnfl folder, run pip install ".[{extra}]"'


def refuse(messages: Sequence[str]) -> None:
    """Raise them as one error, if there are any."""
    if messages:
        raise InputError("\n\n".join(messages))


def closest(name: str, known: Iterable[str]) -> str | None:
    """The known name that this one is likely a misspelling of."""
    from difflib import get_close_matches

    spellings = {candidate.lower(): candidate for candidate in known if candidate != name}
    close = get_close_matches(name.lower()[:100], spellings, n=1, cutoff=0.65)
    return spellings[close[0]] if close else None


def did_you_mean(name: str, known: Iterable[str], *, as_hint: bool = False) -> str:
    """A suggestion to end a message with, or to stand alone as a hint; empty if there is none."""
    close = closest(name, known)
    return "" if close is None else f"did you mean `{close}`?" if as_hint else f"; did you mean {close}?"
