"""Exact values as Python's own, and back."""

import math
import numbers
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import partial
from typing import Any

from symnfl.arguments import plain
from symnfl.counterexamples.shown_values import written
from symnfl.errors import InputError
from symnfl.exact.functions import decimal, tidied
from symnfl.exact.reals import Symbolic
from symnfl.exact.values import Table, Value, rows
from symnfl.frontend.coercion import UNKNOWN
from symnfl.logic.printer import show_number
from symnfl.logic.types import Fin, Function, Product, Seq, Type, erase, parts

_LONGEST_LIST = 1 << 16


@dataclass(frozen=True)
class Expression:
    """A value that Python has no exact type for, such as `sqrt(2)`. It can be passed back in."""

    text: str
    approximation: float | None = None

    def __str__(self) -> str:
        return self.text

    def __float__(self) -> float:
        if self.approximation is None:
            raise TypeError(f"{self.text} has no float value")
        return self.approximation

    @property
    def sympy(self) -> Any:
        """The same number as sympy's expression, or a function of a number as its `Lambda`."""
        from symnfl.frontend.loader import parse_expression
        from symnfl.symbolic.export import as_sympy

        return as_sympy(parse_expression(self.text))

    def _sympy_(self) -> Any:
        return self.sympy


class Entries(dict[Any, Any]):
    """A function's listed entries. Any other key gives the default, as in the language."""

    def __init__(
        self, entries: Mapping[Any, Any] = {}, default: Any = None, type_: Type | None = None
    ) -> None:
        super().__init__(entries)
        self.default, self.type = default, type_

    def __missing__(self, key: Any) -> Any:
        return self.default


def to_python(value: Value, type_: Type, *, as_key: bool = False) -> Any:
    """A sequence or a function on `Fin` is a list, or in a key a tuple. Another function is a dict."""
    value = tidied(value) if isinstance(value, Symbolic) else value
    listed = tuple if as_key else list
    if isinstance(value, Symbolic):
        return Expression(written(value, type_), float(decimal(value, 17) or "nan"))
    match type_:
        case Product(items):
            return tuple(to_python(v, t, as_key=as_key) for v, t in zip(value, items, strict=True))
        case Seq(item):
            return listed(to_python(entry, item, as_key=as_key) for entry in value)
        case Function(Fin(size), result) if isinstance(value, Table) and size <= _LONGEST_LIST:
            return listed(to_python(value(key), result, as_key=as_key) for key in range(size))
        case Function(domain, result) if isinstance(value, Table) and value.literal_keys and not as_key:
            entries = {to_python(k, domain, as_key=True): to_python(v, result) for k, v in rows(value, type_)}
            return Entries(entries, to_python(value.default, result), type_)
        case Function():
            return Expression(written(value, type_))
    return value


def to_text(value: object, type_: Type | None = None, *, exact_reals: bool = False) -> str:
    """An expression for a Python value. A string is one already. A float is the decimal it prints as.

    With `exact_reals`, a whole float or `Fraction` stays a `Real` where an integer would do.
    """
    value, type_ = plain(value), erase(type_) if type_ and type_ != UNKNOWN else None
    inner = partial(to_text, exact_reals=exact_reals)
    match value:
        case str() | Expression() | bool():
            return str(value)
        case numbers.Integral():
            return show_number(Fraction(int(value)))
        case Fraction():
            return show_number(value) + ".0" * (value.denominator == 1 and (exact_reals or type_ is None))
        case numbers.Rational():
            return show_number(Fraction(int(value.numerator), int(value.denominator)))
        case float() | Decimal() if math.isfinite(value):
            return inner(Fraction(str(value)), type_)
        case Mapping():
            domain, result = parts(type_) if isinstance(type_, Function) else (None, None)
            keys = (inner(untyped_key(key) if domain in (None, UNKNOWN) else key, domain) for key in value)
            entries = (f"{key}: {inner(v, result)}" for key, v in zip(keys, value.values(), strict=True))
            return f"{{{', '.join(entries)}}}"
        case set() | frozenset():
            domain = type_.domain if isinstance(type_, Function) else None
            return f"{{{', '.join(sorted(inner(item, domain) for item in value))}}}"
        case tuple() if isinstance(type_, Product) and len(value) == len(type_.items):
            return f"({', '.join(map(inner, value, type_.items))})"
        case tuple() if not isinstance(type_, Function | Seq) and len(value) > 1:
            return f"({', '.join(map(inner, value))})"
        case tuple() | list():
            item = parts(type_)[-1] if isinstance(type_, Function | Seq) else None
            return f"[{', '.join(inner(entry, item) for entry in value)}]"
    raise InputError(f"{value!r} is no exact value: give a number, bool, tuple, list, set, dict or text")


def untyped_key(key: object) -> object:
    """With no type to go by, a tuple of bools is a labelling."""
    return list(key) if isinstance(key, tuple) and all(isinstance(part, bool) for part in key) else key
