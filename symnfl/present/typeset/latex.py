"""A statement, and its counterexample, to paste into a paper that loads amsmath and amssymb."""

import re

from symnfl.counterexamples.explanation import Explanation, Shown
from symnfl.logic.declarations import DefinitionEntry, Statement
from symnfl.present.typeset import boxes
from symnfl.present.typeset.declarations import Line, definition_lines, statement_lines
from symnfl.present.typeset.tex_text import tex_text

_LINE_WIDTH = 62
_LONGEST_CELL = 48
_TITLES = {"nontheorem": "False claim"}


def statement_latex(statement: Statement, counterexample: Explanation | None = None) -> str:
    title = _TITLES.get(statement.kind, statement.kind.title())
    text = _declaration(title, statement.name, statement.source, statement.doc, statement_lines(statement))
    return f"{text}\n{counterexample_latex(counterexample)}" if counterexample else text


def definition_latex(entry: DefinitionEntry) -> str:
    return _declaration("Definition", entry.definition.name, "", entry.doc, definition_lines(entry))


def _declaration(title: str, name: str, source: str, doc: str, lines: list[Line]) -> str:
    about = _code(name) + (f"; {tex_text(source)}" if source else "")
    rows = []
    for lead, math in lines:
        first, *rest = map(boxes.latex, boxes.broken(math, _LINE_WIDTH))
        rows += [rf"  &\text{{{lead}}}\quad && {first}", *(rf"  & && \qquad {{}} {more}" for more in rest)]
    body = " \\\\\n".join(rows)
    heading = rf"\noindent\textbf{{{title}}} ({about}). {tex_text(doc)}".rstrip()
    return f"% Needs amsmath and amssymb.\n{heading}\n\\begin{{alignat*}}{{2}}\n{body}\n\\end{{alignat*}}\n"


def _code(text: str) -> str:
    return rf"\texttt{{{tex_text(text)}}}"


def _value(text: str) -> str:
    return f"${text}$" if re.fullmatch(r"-?[0-9]+(/[0-9]+)?", text) else _code(text)


def _rows(shown: Shown) -> list[tuple[str, str]]:
    listed = [(row.label, row.value) for row in (*shown.rows, *shown.marginals)] or [
        (shown.name, shown.brief)
    ]
    rows = [(_code(label), _value(value)) for label, value in listed if value]
    return rows + [(_code(shown.name), rf"\emph{{{tex_text(shown.note)}}}")] * bool(shown.note)


def counterexample_latex(explanation: Explanation) -> str:
    groups = [[(_code(f"card({name})"), f"${size}$") for name, size in explanation.sizes.items()]]
    groups += map(_rows, (*explanation.parameters, *explanation.lets))
    for _, finding in (step for root in explanation.findings for step in root.walk()):
        sides = [row for side in finding.sides if side.name != side.value for row in _rows(side)]
        groups.append([(_code(name), _value(value)) for name, value in finding.at] + sides)
    cells = [row for group in groups for row in group]
    # A column of long texts wraps.
    columns = "".join(
        r"p{0.45\linewidth}" if any(len(row[i]) > _LONGEST_CELL + 20 for row in cells) else "l"
        for i in (0, 1)
    )
    blocks = ["".join(f"  {label} & {value} \\\\\n" for label, value in group) for group in groups if group]
    table = "  \\hline\n".join(["", "  Counterexample & Value \\\\\n", *blocks, ""])
    notes = "".join(f"{tex_text(note)}\n" for note in explanation.notes)
    tabular = f"\\begin{{tabular}}{{{columns}}}\n{table}\\end{{tabular}}"
    return f"\\begin{{center}}\n{tabular}\n\\end{{center}}\n{notes}"
