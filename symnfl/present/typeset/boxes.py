"""Pieces of mathematics, each built as MathML and as LaTeX at once, so that the two cannot differ."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from html import escape

from symnfl.present.typeset.tex_text import SYMBOLS, tex_text


@dataclass(frozen=True)
class Box:
    mathml: str
    latex: str
    width: float = 1  # roughly, in letters
    tall: bool = False
    # A line may break before this box; the lower the cost, the better the place.
    break_cost: int | None = None


Math = tuple[Box, ...]

_WIDEST_UNBROKEN = 28

INDICATOR = Box("<mn>𝟙</mn>", r"\mathbf{1}")


def _mathml(math: Math) -> str:
    return f"<mrow>{''.join(box.mathml for box in math)}</mrow>"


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
    return (
        Box(
            f"<mn>{escape(digits)}</mn>",
            rf"\text{{{digits}}}" if "e" in digits.lower() else digits,
            len(digits),
        ),
    )


def word(text: str, link: str = "") -> Math:
    """A name: italic if it is one letter, else upright."""
    inner = f'<a href="#{escape(link)}" tabindex="-1">{escape(text)}</a>' if link else escape(text)
    if text in SYMBOLS or len(text) == 1 and text.isascii() and text.isalpha():
        source = SYMBOLS.get(text, text)
    else:
        source = (
            rf"\mathrm{{{text}}}" if text.isascii() and text.isalnum() else rf"\textup{{{tex_text(text)}}}"
        )
    upright = ' mathvariant="normal"' if source[1:2].isupper() and source[0] == "\\" else ""
    return (Box(f"<mi{upright}>{inner}</mi>", source, len(text) + 0.2),)


def symbol(text: str) -> Math:
    """A sign with no space around it."""
    return (
        Box(f'<mo lspace="0" rspace="0" stretchy="false">{escape(text)}</mo>', SYMBOLS.get(text, text), 0.8),
    )


def operator(text: str, break_cost: int | None = None) -> Math:
    source = {"mod": r"\bmod", "≔": ":=", "∣": r"\mid"}.get(text) or SYMBOLS.get(text, text)
    spacing = ' lspace="0.3em" rspace="0.3em"' if text == "mod" else ""
    mathml = f'<mo form="infix" stretchy="false"{spacing}>{escape(text)}</mo>'
    return (Box(mathml, f" {source} ", 5 if text in "⟹⟺mod" else 2.4, break_cost=break_cost),)


def phrase(text: str) -> Math:
    return (Box(f"<mtext>{escape(text).replace(' ', '&#160;')}</mtext>", rf"\text{{{text}}}", len(text)),)


def gap(break_cost: int | None = None) -> Math:
    space = Box('<mspace width="0.17em"></mspace>', r"\,", 0.4)
    return (space,) if break_cost is None else (space, Box("", "", 0, break_cost=break_cost))


def listed(items: Iterable[Math], break_cost: int | None = 0) -> Math:
    comma = (Box('<mo lspace="0" rspace="0.17em">,</mo>', ", ", 0.9), Box("", "", 0, break_cost=break_cost))
    return tuple(box for i, item in enumerate(items) for box in (comma if i else ()) + item)


def _fence(mark: str, side: str, *, large: bool) -> Box:
    """A bracket of a fixed size. `side` is `l` or `r`."""
    (small,) = symbol(mark)
    source = rf"\{side}vert" if mark == "|" else small.latex
    if not large:
        return replace(small, latex=source)
    sign = f'<mo lspace="0" rspace="0" stretchy="true" symmetric="true" minsize="2.2em">{mark}</mo>'
    return Box(f"<mrow>{sign}<mrow></mrow></mrow>", rf"\bigg{side}{source}", 1.5, True)


def fenced(left: str, math: Math, right: str) -> Math:
    """Brackets that grow with what they hold cannot be broken, so a long formula gets fixed ones."""
    tall = _is_tall(math)
    if tall and width(math) <= _WIDEST_UNBROKEN:
        first, last = (
            f'<mo lspace="0" rspace="0" stretchy="true" symmetric="true">{m}</mo>' for m in (left, right)
        )
        source = rf"\left{SYMBOLS.get(left, left)} {latex(math)} \right{SYMBOLS.get(right, right)}"
        return (Box(f"<mrow>{first}{_mathml(math)}{last}</mrow>", source, width(math) + 3, True),)
    inner = (box if box.break_cost is None else replace(box, break_cost=box.break_cost + 20) for box in math)
    return (_fence(left, "l", large=tall), *inner, _fence(right, "r", large=tall))


def fraction(top: Math, bottom: Math) -> Math:
    source = rf"\frac{{{latex(top)}}}{{{latex(bottom)}}}"
    return (
        Box(
            f"<mfrac>{_mathml(top)}{_mathml(bottom)}</mfrac>",
            source,
            max(width(top), width(bottom)) + 1,
            True,
        ),
    )


def binomial(top: Math, bottom: Math) -> Math:
    mathml = (
        f'<mrow><mo>(</mo><mfrac linethickness="0">{_mathml(top)}{_mathml(bottom)}</mfrac><mo>)</mo></mrow>'
    )
    return (
        Box(mathml, rf"\binom{{{latex(top)}}}{{{latex(bottom)}}}", max(width(top), width(bottom)) + 3, True),
    )


def square_root(math: Math) -> Math:
    return (
        Box(f"<msqrt>{_mathml(math)}</msqrt>", rf"\sqrt{{{latex(math)}}}", width(math) + 2, _is_tall(math)),
    )


def _scripted(tag: str, mark: str, base: Math, script: Math) -> Math:
    *before, last = base
    mathml = f"<{tag}>{last.mathml}{_mathml(script)}</{tag}>"
    source = f"{{{last.latex}}}" if last.latex.endswith("}") and re.search("[_^]", last.latex) else last.latex
    return (
        *before,
        Box(mathml, f"{source}{mark}{{{latex(script)}}}", last.width + 0.7 * width(script), last.tall),
    )


def superscript(base: Math, script: Math) -> Math:
    return _scripted("msup", "^", base, script)


def subscript(base: Math, script: Math) -> Math:
    return _scripted("msub", "_", base, script)


def big(name: str, below: Sequence[Math], above: Math = ()) -> Math:
    """∑, ∏, ∫ or a named operator, with its limits."""
    if len(below) == 1:
        under, source = _mathml(below[0]), latex(below[0])
    else:
        rows = "".join(f"<mtr><mtd>{_mathml(line)}</mtd></mtr>" for line in below)
        under = f'<mtable class="stack">{rows}</mtable>'
        source = r"\substack{" + r" \\ {}".join(map(latex, below)) + "}"
    if name in "∑∏∫":
        sign, command = f'<mo lspace="0" rspace="0.1em" movablelimits="false">{name}</mo>', SYMBOLS[name]
    else:
        sign = f'<mo lspace="0" rspace="0.15em" movablelimits="false">{name}</mo>'
        command = rf"\operatorname*{{{SYMBOLS.get(name, name)}}}"
    tag = "msubsup" if name == "∫" else "munderover" if above else "munder"
    mathml = f"<{tag}>{sign}{under}{_mathml(above) if above else ''}</{tag}>"
    source = f"{command}_{{{source}}}" + (f"^{{{latex(above)}}} " if above else " ")
    return (Box(mathml, source, max(3, len(name), *(0.7 * width(line) for line in below)), True),)


def cases(rows: Sequence[tuple[Math, Math]]) -> Math:
    cells = "".join(
        f"<mtr><mtd>{_mathml(value)}</mtd><mtd>{_mathml(when)}</mtd></mtr>" for value, when in rows
    )
    mathml = f'<mrow><mo>{{</mo><mtable class="cases" displaystyle="true">{cells}</mtable></mrow>'
    source = r" \\ {}".join(f"{latex(value)} & {latex(when)}" for value, when in rows)
    widest = sum(max(map(width, column)) for column in zip(*rows, strict=True))
    return (Box(mathml, rf"\begin{{cases}} {source} \end{{cases}}", widest + 4, True),)


def _pieces(math: Math) -> list[Math]:
    """Cut at the best places to break."""
    best = min((box.break_cost for box in math[1:] if box.break_cost is not None), default=None)
    cuts = [i for i, box in enumerate(math) if i and best is not None and box.break_cost == best]
    return [math[start:end] for start, end in zip([0, *cuts], [*cuts, len(math)], strict=True)]


def as_html(math: Math) -> str:
    """Browsers never break MathML, so it comes in nested pieces that wrap, the outermost first."""
    pieces = _pieces(math)
    if len(pieces) == 1 or width(math) < 20:
        # The empty row keeps the space before an operator that starts a piece.
        return f'<math displaystyle="true"><mrow></mrow>{"".join(box.mathml for box in math)}</math>'
    return f'<span class="wraps">{"<wbr>".join(map(as_html, pieces))}</span>'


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
