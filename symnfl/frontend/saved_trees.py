"""The syntax trees of the bundled files, kept beside the bytecode, since every run reads the prelude."""

import hashlib
import pickle
from contextlib import suppress
from functools import cache
from pathlib import Path

import lark

from symnfl import limits
from symnfl.errors import InputError
from symnfl.files import write_atomically
from symnfl.frontend import syntax as s
from symnfl.frontend.diagnostics import Source
from symnfl.frontend.parser import parse_file

_HERE = Path(__file__).parent
FOLDER = _HERE / "__pycache__"

Parsed = tuple[str, list[s.Declaration | s.Unparsed]]


def parse_bundled(source: Source) -> Parsed:
    """As `parse_file`. A saved tree is sealed with a digest of itself, its text and the parser's code."""
    limits.make_room_for_deep_terms()
    saved = FOLDER / f"{Path(source.file).stem}.tree"
    key = hashlib.sha256(_code_digest() + source.text.encode(errors="surrogatepass")).digest()
    with suppress(OSError):
        content = saved.read_bytes()
        if content[:32] == hashlib.sha256(key + content[32:]).digest():
            tree: Parsed = pickle.loads(content[32:])
            return tree
    tree = parse_file(source)
    if not any(isinstance(node, s.Unparsed) for node in tree[1]):
        with suppress(InputError, RecursionError):
            content = pickle.dumps(tree)
            write_atomically(saved, hashlib.sha256(key + content).digest() + content, overwrite=True)
    return tree


@cache
def _code_digest() -> bytes:
    files = [
        *_HERE.glob("*.py"),
        _HERE / "grammar.lark",
        _HERE.parent / "logic/vocabulary.py",
        Path(limits.__file__),
    ]
    return hashlib.sha256(b"".join(map(Path.read_bytes, sorted(files))) + lark.__version__.encode()).digest()
