"""Pieces of mathematics, each built as MathML and as LaTeX at once, so that the two cannot differ."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from markupsafe import Markup

from symnfl.present.typeset.tex_text import SYMBOLS, tex_text


@dataclass(frozen=True)
class Box:
    mathml: Markup
    latex: str
    width: float = 1  # roughly, in letters
    tall: bool = False
    # A line may break before this box; the lower the cost, the better the place.
    break_cost: int | None = None


Math = tuple[Box, ...]

_WIDEST_UNBROKEN = 28
_NOTHING = Markup()


def _tag(name: str, *children: str, **attributes: str) -> Markup:
    """An element. A child that is not markup already is escaped."""
    written = _NOTHING.join(Markup(' {}="{}"').format(key.rstrip("_"), it) for key, it in attributes.items())
    return Markup("<{0}{1}>{2}</{0}>").format(name, written, _NOTHING.join(children))


def _sign(text: str, rspace: str = "0", **attributes: str) -> Markup:
    return _tag("mo", text, lspace="0", rspace=rspace, **attributes)


def _mathml(math: Math) -> Markup:
    return _tag("mrow", *(box.mathml for box in math))


def _table(rows: Iterable[Iterable[Math]], **attributes: str) -> Markup:
    lines = (_tag("mtr", *(_tag("mtd", _mathml(cell)) for cell in row)) for row in rows)
    return _tag("mtable", *lines, **attributes)


INDICATOR = Box(_tag("mn", "𝟙"), r"\mathbf{1}")


def latex(math: Math) -> str:
    text = ""
    for box in math:
        joins_a_command = re.search(r"\\[a-zA-Z]+$", text[-20:]) and box.latex[:1].isalnum()
        text += " " * bool(joins_a_command) + box.latex
    return text.strip()


def width(math: Math) -> float:
    return sum(box.width for box in math)


def _is_tall(math: Math) -> bool:
    return any(box.tall for box in math)


def number(digits: str) -> Math:
    return (Box(_tag("mn", digits), rf"\text{{{digits}}}" if "e" in digits.lower() else digits, len(digits)),)


def word(text: str, link: str = "") -> Math:
    """A name: italic if it is one letter, else upright."""
    if text in SYMBOLS or len(text) == 1 and text.isascii() and text.isalpha():
        source = SYMBOLS.get(text, text)
    elif text.isascii() and text.isalnum():
        source = rf"\mathrm{{{text}}}"
    else:
        source = rf"\textup{{{tex_text(text)}}}"
    upright = {"mathvariant": "normal"} if source[1:2].isupper() and source[0] == "\\" else {}
    inner = _tag("a", text, href=f"#{link}", tabindex="-1") if link else text
    return (Box(_tag("mi", inner, **upright), source, len(text) + 0.2),)


def symbol(text: str) -> Math:
    """A sign with no space around it."""
    return (Box(_sign(text, stretchy="false"), SYMBOLS.get(text, text), 0.8),)


def operator(text: str, break_cost: int | None = None) -> Math:
    source = {"mod": r"\bmod", "≔": ":=", "∣": r"\mid"}.get(text) or SYMBOLS.get(text, text)
    spacing = {"lspace": "0.3em", "rspace": "0.3em"} if text == "mod" else {}
    mathml = _tag("mo", text, form="infix", stretchy="false", **spacing)
    return (Box(mathml, f" {source} ", 5 if text in "⟹⟺mod" else 2.4, break_cost=break_cost),)


def phrase(text: str) -> Math:
    return (Box(_tag("mtext", text.replace(" ", "\xa0")), rf"\text{{{text}}}", len(text)),)


def gap(break_cost: int | None = None) -> Math:
    space = Box(_tag("mspace", width="0.17em"), r"\,", 0.4)
    return (space,) if break_cost is None else (space, Box(_NOTHING, "", 0, break_cost=break_cost))


def listed(items: Iterable[Math], break_cost: int | None = 0) -> Math:
    comma = (Box(_sign(",", "0.17em"), ", ", 0.9), Box(_NOTHING, "", 0, break_cost=break_cost))
    return tuple(box for i, item in enumerate(items) for box in (comma if i else ()) + item)


def _fence(mark: str, side: str, *, large: bool) -> Box:
    """A bracket of a fixed size. `side` is `l` or `r`."""
    (small,) = symbol(mark)
    source = rf"\{side}vert" if mark == "|" else small.latex
    if not large:
        return replace(small, latex=source)
    sign = _sign(mark, stretchy="true", symmetric="true", minsize="2.2em")
    return Box(_tag("mrow", sign, _tag("mrow")), rf"\bigg{side}{source}", 1.5, True)


def fenced(left: str, math: Math, right: str) -> Math:
    """Brackets that grow with what they hold cannot be broken, so a long formula gets fixed ones."""
    tall = _is_tall(math)
    if tall and width(math) <= _WIDEST_UNBROKEN:
        first, last = (_sign(mark, stretchy="true", symmetric="true") for mark in (left, right))
        source = rf"\left{SYMBOLS.get(left, left)} {latex(math)} \right{SYMBOLS.get(right, right)}"
        return (Box(_tag("mrow", first, _mathml(math), last), source, width(math) + 3, True),)
    inner = (box if box.break_cost is None else replace(box, break_cost=box.break_cost + 20) for box in math)
    return (_fence(left, "l", large=tall), *inner, _fence(right, "r", large=tall))


def fraction(top: Math, bottom: Math) -> Math:
    mathml = _tag("mfrac", _mathml(top), _mathml(bottom))
    source = rf"\frac{{{latex(top)}}}{{{latex(bottom)}}}"
    return (Box(mathml, source, max(width(top), width(bottom)) + 1, True),)


def binomial(top: Math, bottom: Math) -> Math:
    stack = _tag("mfrac", _mathml(top), _mathml(bottom), linethickness="0")
    mathml = _tag("mrow", _tag("mo", "("), stack, _tag("mo", ")"))
    source = rf"\binom{{{latex(top)}}}{{{latex(bottom)}}}"
    return (Box(mathml, source, max(width(top), width(bottom)) + 3, True),)


def square_root(math: Math) -> Math:
    return (Box(_tag("msqrt", _mathml(math)), rf"\sqrt{{{latex(math)}}}", width(math) + 2, _is_tall(math)),)


def _scripted(tag: str, mark: str, base: Math, script: Math) -> Math:
    *before, last = base
    source = f"{{{last.latex}}}" if last.latex.endswith("}") and re.search("[_^]", last.latex) else last.latex
    mathml, source = _tag(tag, last.mathml, _mathml(script)), f"{source}{mark}{{{latex(script)}}}"
    return (*before, Box(mathml, source, last.width + 0.7 * width(script), last.tall))


superscript, subscript = partial(_scripted, "msup", "^"), partial(_scripted, "msub", "_")


def big(name: str, below: Sequence[Math], above: Math = ()) -> Math:
    """∑, ∏, ∫ or a named operator, with its limits."""
    if len(below) == 1:
        under, source = _mathml(below[0]), latex(below[0])
    else:
        under, source = _table(zip(below)), r"\substack{" + r" \\ {}".join(map(latex, below)) + "}"
    sign = _sign(name, "0.1em" if name in "∑∏∫" else "0.15em", movablelimits="false")
    command = SYMBOLS[name] if name in "∑∏∫" else rf"\operatorname*{{{SYMBOLS.get(name, name)}}}"
    tag = "msubsup" if name == "∫" else "munderover" if above else "munder"
    mathml = _tag(tag, sign, under, _mathml(above) if above else "")
    source = f"{command}_{{{source}}}" + (f"^{{{latex(above)}}} " if above else " ")
    return (Box(mathml, source, max(3, len(name), *(0.7 * width(line) for line in below)), True),)


def cases(rows: Sequence[tuple[Math, Math]]) -> Math:
    mathml = _tag("mrow", _tag("mo", "{"), _table(rows, class_="cases", displaystyle="true"))
    source = r" \\ {}".join(f"{latex(value)} & {latex(when)}" for value, when in rows)
    widest = sum(max(map(width, column)) for column in zip(*rows, strict=True))
    return (Box(mathml, rf"\begin{{cases}} {source} \end{{cases}}", widest + 4, True),)


def _pieces(math: Math) -> list[Math]:
    """Cut at the best places to break."""
    best = min((box.break_cost for box in math[1:] if box.break_cost is not None), default=None)
    cuts = [i for i, box in enumerate(math) if i and best is not None and box.break_cost == best]
    return [math[start:end] for start, end in zip([0, *cuts], [*cuts, len(math)], strict=True)]


def as_html(math: Math) -> Markup:
    """Browsers do not break MathML well, so it comes in nested pieces that wrap, the outermost first."""
    pieces = _pieces(math)
    if len(pieces) == 1 or width(math) < 20:
        # The empty row keeps the space before an operator that starts a piece.
        # Firefox would break between any two children of `math`, so it has just one.
        return _tag("math", _tag("mrow", _tag("mrow"), *(box.mathml for box in math)), displaystyle="true")
    return _tag("span", *map(as_html, pieces), class_="wraps")


def broken(math: Math, room: float) -> list[Math]:
    """Lines of at most this width, as far as it can be broken."""
    pieces = _pieces(math)
    if len(pieces) == 1 or width(math) <= room:
        return [math]
    lines: list[Math] = []
    for piece in pieces:
        first, *rest = broken(piece, room)
        if lines and width(lines[-1] + first) <= room:
            first = lines.pop() + first
        lines += [first, *rest]
    return lines
