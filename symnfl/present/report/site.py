"""The report: one file, `index.html`, that holds its styles, scripts and font, and may fetch nothing."""

import base64
import hashlib
import os
from math import log10
from pathlib import Path

from markupsafe import Markup

from symnfl import __version__
from symnfl.counterexamples.charts import charts
from symnfl.errors import InputError
from symnfl.files import make_folder, write_atomically
from symnfl.present import ranking
from symnfl.present.html import FOLDER, TEMPLATES
from symnfl.present.report.contents import Contents
from symnfl.present.report.figures import Bounds
from symnfl.present.typeset.boxes import as_html
from symnfl.present.views import verdicts
from symnfl.present.views.counterexamples import counterexample

INDEX = "index.html"
_OPENING = (
    '<!doctype html>\n<!-- A symnfl report. "symnfl report" replaces only a file that opens like this. -->\n'
)
_SCRIPTS = ("page.js", "graph.js", "search.js", "filters.js", "explorer.js", "prior.js")


def check_destination(folder: Path) -> None:
    """Refuse now, before the work, what would be refused after it."""
    try:
        if not os.path.lexists(folder) or not os.listdir(folder) or _is_report(folder / INDEX):
            return
    except OSError as error:
        raise InputError(f"{folder}: cannot use it as the report's folder: {error.strerror}") from None
    raise InputError(
        f"{folder}: this folder is not empty, and holds no earlier report; choose a new or empty one"
    )


def _is_report(path: Path) -> bool:
    return path.is_file() and path.read_bytes().replace(b"\r\n", b"\n").startswith(_OPENING.encode())


def write_report(page: str, folder: Path) -> Path:
    """Whatever else is beside an earlier report is left alone."""
    check_destination(folder)
    make_folder(folder)
    write_atomically(folder / INDEX, page.encode(errors="replace"), overwrite=True)
    return folder / INDEX


def render(contents: Contents, bounds: Bounds, title: str) -> str:
    scripts = "\n".join((FOLDER / name).read_text(encoding="utf-8") for name in _SCRIPTS)
    script = f'"use strict";\n{scripts}\nstartExplorer();\nstartPrior();\n'
    return _OPENING + TEMPLATES.get_template("index.html.jinja").render(
        title=title,
        contents=contents,
        log10=log10,
        charts=charts,
        verdicts=verdicts,
        ranking=ranking,
        mathml=as_html,
        counterexample=counterexample,
        bounds=bounds,
        version=__version__,
        script=Markup(script),
        script_hash=_base64(hashlib.sha256(script.encode()).digest()),
        font=_base64((FOLDER / "math.woff").read_bytes()),
    )


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()
