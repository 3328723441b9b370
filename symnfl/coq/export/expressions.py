"""Coq terms with nothing left to infer, and equations between them with their proofs."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, Union

from symnfl.coq.certificates.syntax import Syntax


class NotExported(Exception):
    """A step for which no Coq proof was found."""


@dataclass(frozen=True, eq=False)
class Variable:
    type: Expression


@dataclass(frozen=True, eq=False)
class Binder:
    kind: Literal["fun", "forall"]
    variable: Variable
    body: Expression


@dataclass(frozen=True, eq=False)
class Claim:
    """A proof with what it proves, so that it can be a lemma of its own."""

    proof: Expression
    statement: Expression
    step: str = ""  # what to report if Coq refuses it


# A string is a constant, a number is a `positive`, and a tuple is a call. Two heads are notation:
# ("->", a, b), and ("<:", proof, statement), for which Coq's virtual machine computes.
Expression = Union[Syntax, tuple["Expression", ...], Variable, Binder, Claim]  # noqa: UP007


def fun(variable: Variable, body: Expression) -> Expression:
    return Binder("fun", variable, body)


def computed(boolean: Expression) -> Expression:
    """A proof that a closed Boolean expression is true."""
    return "<:", ("@eq_refl", "bool", "true"), ("@eq", "bool", boolean, "true")


@dataclass(frozen=True, eq=False)
class Equation:
    type: Expression
    left: Expression
    right: Expression
    proof: Expression | None = None  # None if Coq sees it by unfolding and reducing

    @property
    def statement(self) -> Expression:
        return "@eq", self.type, self.left, self.right

    @property
    def witness(self) -> Expression:
        return ("@eq_refl", self.type, self.left) if self.proof is None else self.proof

    def as_lemma(self, step: str = "") -> Equation:
        if self.proof is None or (isinstance(self.proof, Claim) and not step):
            return self
        return Equation(self.type, self.left, self.right, Claim(self.proof, self.statement, step))

    def reversed(self) -> Equation:
        proof = self.proof and ("@eq_sym", self.type, self.left, self.right, self.proof)
        return Equation(self.type, self.right, self.left, proof)

    def then(self, *others: Equation) -> Equation:
        """Each starts where the one before it ends, up to conversion."""
        right, proof = self.right, self.proof
        for other in others:
            if proof and other.proof:
                proof = "@eq_trans", self.type, self.left, right, other.right, proof, other.proof
            right, proof = other.right, proof or other.proof
        return Equation(self.type, self.left, right, proof)

    def under(self, function: Expression, result: Expression) -> Equation:
        """Both sides as arguments of the function, whose values have the type `result`."""
        proof = self.proof and ("@f_equal", self.type, result, function, self.left, self.right, self.proof)
        return Equation(result, (function, self.left), (function, self.right), proof)

    def applied_to(self, proof: Expression) -> Expression:
        """From a proof of its left side, one of its right side."""
        return proof if self.proof is None else ("cast", self.left, self.right, self.proof, proof)
