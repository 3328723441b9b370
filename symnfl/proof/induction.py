"""The induction schemes: on an integer from 0, and on a sequence of any type of entry."""

from dataclasses import dataclass
from functools import cache

from symnfl.frontend.loader import Loader
from symnfl.logic.build import TRUE, number
from symnfl.logic.declarations import Block, Fix, Induct, Statement
from symnfl.logic.terms import Term, fresh_variable, make, variable
from symnfl.logic.types import Seq
from symnfl.proof.kernel import rules
from symnfl.proof.kernel.rules import Theorem

_ENTRY_SERIAL = 10**5  # above those of the variables that `fix` and `obtain` name


@dataclass(frozen=True)
class Scheme:
    axiom: Theorem
    condition: Term  # that the variable can be reached from `start`
    start: Term
    successor: Term
    variables: tuple[Term, ...]  # those that are arbitrary in the step case, outermost first
    steps: Block  # the written proof of the step case


def scheme_of(induct: Induct, *avoiding: Term) -> Scheme:
    n, steps = induct.variable, induct.step
    if not isinstance(n.type, Seq):
        zero, axiom = number(0), rules.cite(axioms()["induction"])
        return Scheme(axiom, make("le", zero, n), zero, make("add", n, number(1)), (n,), steps)
    item = n.type.item
    match steps:
        case (Fix(_, (entry,)), *rest) if entry.type == item:
            steps = tuple(rest)
        case _:
            entry = fresh_variable("x", item, variable("x", item, _ENTRY_SERIAL), *avoiding)
    axiom = rules.cite(axioms()["sequence_induction"], [item])
    longer = make("append", n, make("list", entry, type=n.type))
    return Scheme(axiom, TRUE, make("list", type=n.type), longer, (n, entry), steps)


@cache
def axioms() -> dict[str, Statement]:
    """As the front end reads them."""
    return {axiom.name: axiom for axiom in Loader().axioms().statements}
