"""How a result shows itself. `present` imports every kind of result, so none can import it back."""

from importlib import import_module


def as_html(result: object) -> str:
    return str(import_module("symnfl.present.notebook").as_html(result))


def as_latex(expression: str) -> str:
    return str(import_module("symnfl.present.notebook").as_latex(expression))


def as_text(result: object) -> str:
    return str(import_module("symnfl.present.notebook").as_text(result))
