"""The kernel's axioms, for the tactics that instantiate them directly."""

from collections.abc import Sequence

from symnfl.logic.build import TRUE
from symnfl.logic.terms import Term
from symnfl.logic.types import Type
from symnfl.proof.induction import axioms
from symnfl.proof.kernel import rules
from symnfl.proof.kernel.normal import CLOSED, normal
from symnfl.proof.kernel.rules import Theorem
from symnfl.proof.tactics.derived import specialised


def axiom_at(name: str, types: Sequence[Type], arguments: Sequence[Term]) -> Theorem:
    """Without its hypothesis, if that is evident."""
    theorem = specialised(rules.cite(axioms()[name], types), arguments)
    premise = theorem.conclusion.args[0]
    if normal(premise, CLOSED) is not TRUE:
        return theorem
    return rules.modus_ponens(theorem, rules.convert(rules.truth(), premise, CLOSED))
