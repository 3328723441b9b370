"""Users' text as HTML. It is all escaped: nothing that they write becomes a tag."""

import re
from collections.abc import Mapping
from html import escape

_TOKEN = re.compile(
    r'(?P<text>"""[\s\S]*?"""|\'\'\'[\s\S]*?\'\'\'|"(?:\\.|[^"\n])*"|\'(?:\\.|[^\'\n])*\')|(?P<comment>#.*)|\w+'
)
_KEYWORD = re.compile(
    "def|theorem|lemma|conjecture|nontheorem|axiom|source|let|assume|show|scope|trigger|proof|have|use|by|"
    "fix|suppose|obtain|with|witness|cases|case|calc|induct|generalizing|base|step|lambda|for|in|if|else|"
    "and|or|not|implies|iff"
)


def source_html(text: str, links: Mapping[str, str]) -> str:
    """Source text, coloured, with these names linked. A line that wraps keeps its indentation."""
    parts: list[str] = []
    done = 0
    for token in _TOKEN.finditer(text):
        html = escape(token[0])
        if kind := token.lastgroup or _KEYWORD.fullmatch(token[0]) and "keyword":
            html = "\n".join(f'<span class="{kind}">{line}</span>' for line in html.split("\n"))
        elif token[0] in links:
            html = f'<a href="#{escape(links[token[0]])}" tabindex="-1">{html}</a>'
        parts += escape(text[done : token.start()]), html
        done = token.end()
    lines = "".join([*parts, escape(text[done:])]).split("\n")
    indents = (len(line) - len(line.lstrip()) for line in text.expandtabs(4).split("\n"))
    return "".join(
        f'<span class="line" style="--hang:{indent + 2}ch">{line}\n</span>'
        for line, indent in zip(lines, indents, strict=True)
    )


def prose_html(doc: str) -> str:
    """A docstring's paragraphs, with `code` set as code."""
    paragraphs = (
        re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(part)) for part in re.split(r"\n\s*\n", doc)
    )
    return "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs if paragraph.strip())
