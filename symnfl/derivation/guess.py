"""A candidate formula."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Guess:
    formula: str
    # Values alone suggest it, and too few of them: it is not shown unless it is proved.
    needs_proof: bool = False
