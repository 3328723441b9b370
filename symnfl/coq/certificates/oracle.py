"""Asks z3 which nonlinear constraints conflict, so that the search for a certificate stays small."""

from collections.abc import Sequence

from flint import fmpq

from symnfl.coq.certificates.constraints import Constraint
from symnfl.solver import z3_backend

_RELATIONS = {"zero": "=", "not negative": ">=", "positive": ">", "not zero": "distinct"}
_WORK, _CPU_SECONDS = 400_000, 2


class Oracle:
    def __init__(self) -> None:
        self._answers: dict[str, z3_backend.Answer] = {}

    def point(self, constraints: Sequence[Constraint]) -> dict[int, fmpq] | None:
        """Values that meet them all, without those that are irrational."""
        answer = self._ask(constraints)
        values = {int(name[1:]): it for name, it in answer.model.items() if name.startswith("x")}
        point = {
            x: fmpq(*it.as_integer_ratio()) for x, it in values.items() if not isinstance(it, z3_backend.Root)
        }
        return point if answer.status == "sat" else None

    def core(self, constraints: Sequence[Constraint]) -> list[Constraint] | None:
        """A part that conflicts, and from which none can be left out. The most complicated go first."""
        kept = self._smaller(constraints)
        for it in sorted(kept or (), key=lambda it: (-it.polynomial.degree, -len(it.polynomial.terms))):
            if kept and it in kept:
                kept = self._smaller([other for other in kept if other is not it]) or kept
        return kept

    def _smaller(self, constraints: Sequence[Constraint]) -> list[Constraint] | None:
        answer = self._ask(constraints)
        if answer.status != "unsat":
            return None
        # The cores of z3's nonlinear tactic sometimes lack a constraint that it used while simplifying.
        named = [it for i, it in enumerate(constraints) if f"c{i}" in answer.core]
        return named if named and self._ask(named).status == "unsat" else list(constraints)

    def _ask(self, constraints: Sequence[Constraint]) -> z3_backend.Answer:
        unknowns = sorted({x for it in constraints for x in it.polynomial.unknowns})
        lines = [f"(declare-const x{x} Real)" for x in unknowns]
        for i, it in enumerate(constraints):
            summands = (
                f"(* {_numeral(c)} 1.0{''.join(f' x{x}' for x in m)})" for m, c in it.polynomial.terms.items()
            )
            lines.append(
                f"(assert (! ({_RELATIONS[it.sign]} (+ 0.0 0.0 {' '.join(summands)}) 0.0) :named c{i}))"
            )
        script = "\n".join(lines)
        if script not in self._answers:
            self._answers[script] = z3_backend.solve(
                script,
                rlimit=_WORK,
                unsat_core=True,
                model=True,
                tactic="qfnra-nlsat",
                cpu_seconds=_CPU_SECONDS,
            )
        return self._answers[script]


def _numeral(value: fmpq) -> str:
    size = f"(/ {abs(value.p)}.0 {value.q}.0)"
    return f"(- {size})" if value < 0 else size
