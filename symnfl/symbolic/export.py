"""Expressions for users to work on in sympy. Their symbols carry no assumptions, so a name finds one."""

import builtins
import keyword

import sympy
from sympy.printing.str import StrPrinter

from symnfl.budget import Unsupported
from symnfl.logic.terms import Term, open_lambda
from symnfl.logic.types import BOOL, INT, REAL
from symnfl.symbolic.translation import Expr, Translation


def as_sympy(term: Term) -> Expr:
    """Of a closed term: a number, or a function of one. Any other raises `TypeError`."""
    translation, variables = Translation(guarded=True), list[Term]()
    while term.op == "lambda":
        x, term = open_lambda(term, *variables)
        variables.append(x)
    try:
        value = translation.expression(term)
    except Unsupported as error:
        raise TypeError(str(error)) from None
    if term.type not in (INT, REAL, BOOL) or not set(translation.terms.values()) <= set(variables):
        raise TypeError("only a number, or a function that arithmetic gives, has a form in sympy")
    return sympy.Lambda(tuple(map(translation.symbol, variables)), value) if variables else value


class _Printer(StrPrinter):  # type: ignore[misc]
    def _print_Symbol(self, symbol: Expr) -> str:
        name: str = symbol.name
        is_taken = keyword.iskeyword(name) or hasattr(sympy, name) or hasattr(builtins, name)
        return name if name.isascii() and name.isidentifier() and not is_taken else f"Symbol({name!r})"


def as_text(expression: Expr) -> str:
    """What `sympify` reads back."""
    return str(_Printer().doprint(expression))
