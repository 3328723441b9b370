"""What the parts of the proofs of normal forms ask of one another. `normal_form.NormalForms` answers."""

from collections.abc import Callable
from typing import Protocol

from symnfl.coq.export.expressions import Equation
from symnfl.coq.export.translation import Translation
from symnfl.logic.terms import Term
from symnfl.logic.whnf import Unfolding
from symnfl.proof.kernel.normal import Normaliser


class Forms(Protocol):
    translation: Translation
    unfolding: Unfolding
    kernel: Normaliser
    sizes: dict[Term, int]  # see `numbers`

    # Each says that a term equals something.
    head: Callable[[Term], Equation]  # its weak head normal form
    normal: Callable[[Term], Equation]  # its normal form
    atom: Callable[[Term], Equation]  # the kernel's atom for it
    number: Callable[[Term], Equation]  # as a real, its polynomial
    same: Callable[[Term, Term], Equation]  # another term with the same normal form
    summed: Callable[[Term], tuple[Term, Equation]]  # a sum, as a real: this polynomial

    def expanded(self, t: Term) -> Term: ...

    def equation(self, left: Term, right: Term) -> Equation: ...

    def arguments(self, t: Term) -> tuple[Term, Equation]: ...

    def simpler(self, t: Term, simpler: Term) -> Equation: ...

    def through_if(self, context: Callable[[Term], Term], choice: Term) -> Equation: ...

    def at_value(self, scope: Term, instance: Callable[[Term], Term], value: Term) -> Equation: ...
