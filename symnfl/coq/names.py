"""Users' names and docstrings as Coq identifiers and comments, which can say nothing else."""

import re
import textwrap
import unicodedata
from collections.abc import Container

WIDTH = 110

# Coq's keywords, and each name that the printer writes.
RESERVED = frozenset(
    """
    _ Axiom CoFixpoint Definition Fixpoint Hypothesis Parameter Prop SProp Set Theorem Type Variable
    as at by cofix else end exists exists2 fix for forall fun if in let match mod return then using where with
    Eval IF If Inline Variables

    True False In IZR list nil exp ln sqrt powerRZ Z Int Real Bool Fin Finite Pairs Functions default elements
    element range sequences indicator sum zsum product zproduct joined argmax argmin max_of min_of zmax_of
    zmin_of len card contains entry index abs lesser greater zabs zlesser zgreater floor ceil quotient
    remainder countdown factorial binomial integral root Nat Prob Dist
    """.split()  # noqa: SIM905
) - {"Z"}  # it is only the qualifier of `Z.pow`, which a variable cannot hide


def identifier(name: str, *taken: Container[str]) -> str:
    """In ASCII, since Coq's letters are not Python's. It differs from all that are taken."""
    plain = re.sub(r"\W+", "_", "".join(map(_in_ascii, name)), flags=re.ASCII).strip("_")
    plain = plain if plain[:1].isalpha() else f"x{plain}"
    candidate, copies = plain, 0
    while candidate in RESERVED or any(candidate in names for names in taken):
        copies += 1
        candidate = f"{plain}_{copies}"
    return candidate


def _in_ascii(character: str) -> str:
    if character.isascii():
        return character
    match unicodedata.name(character, "").split():
        case ["GREEK", size, "LETTER", letter]:
            return letter.lower() if size == "SMALL" else letter.capitalize()
    return f"u{ord(character):x}"


def comment(text: str) -> str:
    """Comments nest in Coq, and hold strings, so the text must open and close neither."""
    printable = "".join(c if c.isprintable() else " " for c in text)
    inert = re.sub(r"(?<=\()(?=\*)|(?<=\*)(?=\))", " ", printable).replace('"', "''")
    return "(* " + "\n   ".join(textwrap.wrap(inert, WIDTH - 6)) + " *)"
