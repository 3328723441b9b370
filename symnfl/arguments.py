"""The Python API's arguments: each comes back as a plain Python value, or raises `InputError`."""

import os
import reprlib
from collections.abc import Iterable, Mapping
from decimal import Decimal
from numbers import Integral, Real
from pathlib import Path
from typing import Any, cast

from symnfl.errors import InputError

_LARGEST = 1e300  # as good as no limit, and still a float


def wrong(name: str, expected: str, given: object) -> InputError:
    return InputError(f"{name} must be {expected}, not {reprlib.repr(given)}")


def plain(given: Any) -> Any:
    """NumPy's arrays and scalars, and ranges, as lists and numbers."""
    if hasattr(given, "tolist") and not isinstance(given, type):
        return given.tolist()
    return list(given) if isinstance(given, range) else given


def flag(given: object, name: str) -> bool:
    """A string is refused, since "no" and "False" would count as true."""
    if not (given is None or isinstance(plain(given), int)):
        raise wrong(name, "True or False", given)
    return bool(given)


def integer(given: object, name: str) -> int:
    value = plain(given)
    if not (isinstance(value, Integral) or isinstance(value, float) and value.is_integer()):
        raise wrong(name, "a whole number", given)
    return int(value)


def number(given: object, name: str) -> float:
    value = plain(given)
    if not isinstance(value, Real | Decimal) or value != value:
        raise wrong(name, "a number", given)
    return float(min(max(cast(float, value), -_LARGEST), _LARGEST))


def seconds(given: object) -> float:
    """`None` sets no limit."""
    return _LARGEST if given is None else number(given, "timeout")


def text(given: object, name: str) -> str:
    if not isinstance(given, str):
        raise wrong(name, "a string", given)
    return str(given)


def optional_text(given: object, name: str) -> str | None:
    return None if given is None else text(given, name)


def several(given: object) -> list[object]:
    """The items of a collection; none for `None`; and anything else alone."""
    given = plain(given)
    if isinstance(given, Iterable) and not isinstance(given, str | bytes | os.PathLike):
        return list(given)
    return [] if given is None else [given]


def texts(given: object, name: str) -> tuple[str, ...]:
    return tuple(text(item, name) for item in several(given))


def path(given: object, name: str) -> Path:
    if not isinstance(given, str | os.PathLike) or "\0" in os.fsdecode(given):
        raise wrong(name, "a path", given)
    return Path(os.path.expanduser(os.fsdecode(given)))


def by_name(given: Any, name: str) -> dict[str, object]:
    if given is None or isinstance(given, list | tuple) and not given:
        return {}
    if not (isinstance(given, Mapping) and all(isinstance(key, str) for key in given)):
        raise wrong(name, 'a dict by name, such as {"n": 3}', given)
    return {str(key): value for key, value in given.items()}


def sizes(given: object, name: str) -> dict[str, int]:
    return {key: integer(size, f"{key} in {name}") for key, size in by_name(given, name).items()}
