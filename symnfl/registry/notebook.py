"""Results as HTML, for Jupyter."""

from html import escape

from symnfl.registry.results import Result, Verification

_COLOURS = {0: "#2a7f3f", 1: "#c5302c", 3: "#a86a00"}  # by exit status; legible on light and dark themes
_CELL = '<td style="text-align:left;vertical-align:top">'


def _row(result: Result) -> str:
    details = [escape(result.summary)]
    details += (f"<div>{escape(remark)}</div>" for remark in result.remarks)
    if result.counterexample:
        opened = "" if result.kind == "nontheorem" else " open"
        table = result.counterexample._repr_html_()
        details.append(f"<details{opened}><summary>counterexample</summary>{table}</details>")
    if lines := result.failure_lines:
        details.append("<pre>{}</pre>".format(escape("\n".join(lines))))
    status = f'<b style="color:{_COLOURS[result.exit_status()]}">{result.status}</b>'
    cells = (status, f"<code>{escape(result.name)}</code>", "".join(details))
    return f"<tr>{''.join(f'{_CELL}{cell}</td>' for cell in cells)}</tr>"


def as_html(verification: Verification) -> str:
    errors = "".join(f"<pre>{escape(error)}</pre>" for error in verification.errors)
    tally = f"<p>{verification.tally}</p>" if len(verification) != 1 else ""
    return f"<div>{errors}<table>{''.join(map(_row, verification))}</table>{tally}</div>"
