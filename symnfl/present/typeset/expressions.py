"""An expression that stands in no declaration, from its text."""

from symnfl.frontend.diagnostics import Source
from symnfl.frontend.parser import parse_lone_expression
from symnfl.present.blocks import Typeset
from symnfl.present.typeset import boxes
from symnfl.present.typeset.formulas import Notation


def as_line(text: str) -> Typeset:
    return Typeset(text, boxes.as_html(_math(text)))


def as_latex(text: str) -> str:
    return boxes.latex(_math(text))


def _math(text: str) -> boxes.Math:
    return Notation({}, text).formula(parse_lone_expression(Source("<expression>", "<expression>", text)))
