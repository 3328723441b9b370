"""A statement, with its proof or its counterexample, to paste into a paper that loads amsmath and amssymb."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from symnfl.counterexamples.explanation import Explanation
from symnfl.frontend.loader import Module
from symnfl.logic.declarations import DefinitionEntry, Statement
from symnfl.present.blocks import Block, Line, Table
from symnfl.present.typeset import boxes
from symnfl.present.typeset.boxes import Math
from symnfl.present.typeset.declarations import formulas
from symnfl.present.typeset.proofs import Step, proof_steps
from symnfl.present.typeset.tex_text import tex_text
from symnfl.present.views.counterexamples import counterexample
from symnfl.registry.results import Result

_LINE_WIDTH = 62
_WIDEST_INLINE = 40
_DEEPEST = 5  # LaTeX nests six lists at most
_INDENT = r"\begin{list}{}{\leftmargin=1.5em \topsep=2pt}\item"
_PAGE_WIDTH = 70  # in typewriter letters


def as_latex(module: Module, declared: Statement | DefinitionEntry, result: Result | None = None) -> str:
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
    if result and result.counterexample:
        return f"{text}\n{_tabular(result.counterexample)}"
    if result and isinstance(declared, Statement) and declared.proof:
        return f"{text}\n{_proof(proof_steps(module, declared, result.proof_failures), result)}"
    return text


def _proof(steps: Sequence[Step], result: Result) -> str:
    """Only what the kernel accepted is called a proof."""
    assumed = ", ".join(map(_code, result.conditional_on))
    title, end = f"Proof, assuming {assumed}." if assumed else "Proof.", r"\hfill$\square$"
    if result.engine != "kernel" or result.proof_failures:
        title, end = "Attempted proof, not accepted.", ""
    body = "\n".join(_paragraphs(steps, 0))
    # Long names cannot be hyphenated, so justified lines would run over the margin.
    return f"\\begin{{flushleft}}\n\\textit{{{title}}}\n{body}{end}\n\\end{{flushleft}}\n"


def _paragraphs(steps: Sequence[Step], depth: int) -> Iterator[str]:
    """Sentences run on, and the steps beneath one are indented."""
    room, rows = _LINE_WIDTH + 10 - 3 * min(depth, _DEEPEST), []
    for step, following in zip_longest(steps, steps[1:]):
        if step.form in ("first", "link"):
            rows += _chain_rows(step, room, indented=step.form == "link")
            if step.steps or step.failures or not following or following.form != "link":
                yield _aligned(rows)
                rows = []
        else:
            yield r"\par " * (step.form == "case") + "".join(_words(part, room) for part in step.words)
        yield from (rf"\textbf{{[This fails: {tex_text(reason)}.]}}" for reason in step.failures)
        if step.steps:
            inner = "\n".join(_paragraphs(step.steps, depth + 1))
            yield f"{_INDENT}\n{inner}\n\\end{{list}}" if depth < _DEEPEST else f"{{[}}{inner}{{]}}"


def _words(part: str | Math, room: float) -> str:
    if isinstance(part, str):
        return part
    if boxes.width(part) <= _WIDEST_INLINE:
        return f"${boxes.latex(part)}$"
    return f"\n{_aligned(_rows_of(part, room))}\n"


def _rows_of(math: Math, room: float, margin: str = "") -> list[str]:
    first, *rest = map(boxes.latex, boxes.broken(math, room))
    return [f"  &{margin} {first}", *(rf"  &{margin}\qquad {{}} {more}" for more in rest)]


def _chain_rows(step: Step, room: float, *, indented: bool) -> list[str]:
    formula, *reason = (boxes.phrase(part) if isinstance(part, str) else part for part in step.words)
    math = formula + (boxes.gap() * 8 + boxes.gap(-1) + sum(reason, ()) if reason else ())
    return _rows_of(math, room - 3, r"\quad {}" * indented)


def _aligned(rows: Sequence[str]) -> str:
    body = " \\\\\n".join(rows)
    return f"\\begin{{align*}}\n{body}\n\\end{{align*}}"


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
    return f"\\scriptsize\\tabcolsep=4pt\\begin{{tabular}}{{{columns}}}\n    {body}\n  \\end{{tabular}}"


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
