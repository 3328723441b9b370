"""What the search is asked, and what it answers. It is only data, so that it crosses processes."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from symnfl.exact.instances import Instance
    from symnfl.solver.sympy_backend import Identity

Effort = Literal["light", "normal"]
# `settled`: it holds, and no size is left open.
SearchStatus = Literal["refuted", "vacuous", "settled", "checked", "unknown"]

# What `SearchOptions.without` may name. With all of them off, the ground statement goes straight to z3.
SIMPLIFICATIONS = ("points", "symmetry", "cases", "equations", "signs", "linear", "vertices", "intervals")


@dataclass(frozen=True)
class SearchOptions:
    # Overrides the statement's `scope` line, name by name. A name that the statement lacks is ignored.
    scope: tuple[tuple[str, int], ...] = ()
    # `light` is a sanity check of about 0.2 s: it may stop short of a `scope` line, and is then `unknown`.
    effort: Effort = "normal"
    seed: int = 0
    # Names that no quantified variable's size may take, such as those of parameters that were given values.
    reserved: frozenset[str] = frozenset()
    without: frozenset[str] = frozenset()
    keep_queries: bool = False


@dataclass(frozen=True)
class SearchOutcome:
    status: SearchStatus
    # A maximal box of sizes that was wholly checked, whatever the status; empty if there is none.
    scope: tuple[tuple[str, int], ...] = ()
    engines: tuple[str, ...] = ()  # what decided it, such as "z3"
    reason: str = ""  # why it is unknown or vacuous
    advice: str = ""  # what to try
    counterexample: Instance | None = None  # already confirmed by the exact evaluator
    refuted_at: tuple[tuple[str, int], ...] = ()  # the sizes at which it was found
    rests_on_fallback: bool = False
    # With `keep_queries`: the SMT-LIB scripts, all `unsat`, that the verdict rests on, with no `check-sat`.
    queries: tuple[str, ...] = ()
    identities: tuple[Identity, ...] = ()  # likewise: what exact algebra found at those sizes
    hypotheses_met: bool = False  # whether some values were seen to meet the hypotheses
    hypotheses_unmet: bool = False  # whether a box was searched in which no values meet them
    internal_error: str = ""  # the search and the evaluator contradict each other
    work: int = 0  # in the search's own units, which do not depend on the machine
