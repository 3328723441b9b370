"""A statement, and its counterexample, to paste into a paper that loads amsmath and amssymb."""

import re
from collections.abc import Iterable

from symnfl.counterexamples.explanation import Explanation
from symnfl.frontend.loader import Module
from symnfl.logic.declarations import DefinitionEntry, Statement
from symnfl.present.blocks import Block, Line, Table
from symnfl.present.typeset import boxes
from symnfl.present.typeset.declarations import formulas
from symnfl.present.typeset.tex_text import tex_text
from symnfl.present.views.counterexamples import counterexample

_LINE_WIDTH = 62
_PAGE_WIDTH = 70  # in typewriter letters


def as_latex(
    module: Module, declared: Statement | DefinitionEntry, example: Explanation | None = None
) -> str:
    kind, source = (declared.kind, declared.source) if isinstance(declared, Statement) else ("definition", "")
    title = "False claim" if kind == "nontheorem" else kind.title()
    about = _code(declared.name) + (source and f"; {tex_text(source)}")
    rows = []
    for lead, math in formulas(module, declared):
        first, *rest = map(boxes.latex, boxes.broken(math, _LINE_WIDTH))
        rows += [rf"  &\text{{{lead}}}\quad && {first}", *(rf"  & && \qquad {{}} {more}" for more in rest)]
    body = " \\\\\n".join(rows)
    heading = rf"\noindent\textbf{{{title}}} ({about}). {tex_text(declared.doc)}".rstrip()
    text = f"% Needs amsmath and amssymb.\n{heading}\n\\begin{{alignat*}}{{2}}\n{body}\n\\end{{alignat*}}\n"
    return f"{text}\n{_tabular(example)}" if example else text


def _code(text: str) -> str:
    return rf"\texttt{{{tex_text(text)}}}"


def _value(text: str) -> str:
    return f"${text}$" if re.fullmatch(r"-?[0-9]+(/[0-9]+)?", text) else _code(text)


def _cell(cell: object) -> str:
    return cell.text if isinstance(cell, Line) else str(cell)


def _rows(block: Block) -> list[list[str] | Table]:
    """A name and its value, or one cell across both columns, or a table with columns of its own."""
    if isinstance(block, list):
        return [row for part in block for row in _rows(part)]
    if isinstance(block, Line):
        return [[block.text]]
    return [block] if block.head else [list(map(_cell, row[:2])) for row in block.rows]


def _inner(table: Table) -> str:
    lines = (" & ".join(_value(_cell(cell)) for cell in row) for row in (*table.head, *table.rows))
    body = " \\\\\n    ".join(lines)
    columns = "l" + "r" * (len(table.head[0]) - 1)
    return f"\\footnotesize\\begin{{tabular}}{{{columns}}}\n    {body}\n  \\end{{tabular}}"


def _column(texts: Iterable[str], share: float) -> str:
    """A column of long texts wraps."""
    return rf"p{{{share}\linewidth}}" if any(len(text) > share * _PAGE_WIDTH for text in texts) else "l"


def _tabular(explanation: Explanation) -> str:
    lines, rows = [r"\hline", r"Counterexample & Value \\"], []
    for block in counterexample(explanation, whole=True):
        lines += [r"\hline"] * (not isinstance(block, list))
        for row in _rows(block):
            if isinstance(row, Table):
                lines.append(rf"\multicolumn{{2}}{{l}}{{{_inner(row)}}} \\")
                continue
            cells = " & ".join(map(_value, row))
            lines.append(
                cells + r" \\" if row[1:] else rf"\multicolumn{{2}}{{{_column(row, 0.9)}}}{{{cells}}} \\"
            )
            rows += [row] * (len(row) == 2)
    columns = "".join(_column((row[i] for row in rows), 0.45) for i in (0, 1))
    body = "".join(f"  {line}\n" for line in [*lines, r"\hline"])
    return f"\\begin{{center}}\n\\begin{{tabular}}{{{columns}}}\n{body}\\end{{tabular}}\n\\end{{center}}\n"
