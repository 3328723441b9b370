"""Normal forms as quantifier-free SMT-LIB.

Only polynomials and logic keep their meaning. Every other operator, `all` included, becomes an
uninterpreted function, so the real meaning is one of the script's models, and `unsat` is a proof.
"""

from collections.abc import Hashable, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cache
from typing import Literal

from symnfl.logic.signatures import DOMAINS
from symnfl.logic.terms import Term
from symnfl.logic.types import BOOL, INT, REAL, Fin
from symnfl.proof.kernel.normal import CLOSED, expand
from symnfl.proof.kernel.polynomial import Monomial, in_order

# linear: of a product, only the sign is known. mixed: products and functions together.
# real: products, with each part that is not arithmetic generalised to a real or Bool constant.
Mode = Literal["linear", "mixed", "real"]
TACTICS = {"linear": "smt", "mixed": "smt", "real": "qfnra-nlsat"}


class Encoder:
    def __init__(self, mode: Mode) -> None:
        self.mode = mode
        self.lines: list[str] = []  # declarations, and assertions that are true of the real meaning
        self._names: dict[Hashable, str] = {}
        self.encode = cache(self._encode)
        self._unknown = cache(self._new_unknown)
        self._product = cache(self._new_product)

    def _name(self, key: Hashable, declaration: str) -> str:
        # Names are generated: a user's name never reaches the solver.
        if key not in self._names:
            self._names[key] = f"u{len(self._names)}"
            self.lines.append(declaration.format(self._names[key]))
        return self._names[key]

    def _sort(self, t: Term) -> str:
        if t.op not in DOMAINS and (t.type in (BOOL, INT, REAL) or isinstance(t.type, Fin)):
            return "Bool" if t.type == BOOL else "Real"
        return self._name(("sort", t.type, t.op in DOMAINS), "(declare-sort {} 0)")

    def _define(self, sort: str, text: str) -> str:
        return self._name(text, f"(define-fun {{}} () {sort} {text})")

    def _encode(self, t: Term) -> str:
        if t.type in (INT, REAL):
            summands = [self._summand(m, c) for m, c in in_order(expand(t, CLOSED))]
            text = summands[0] if len(summands) == 1 else f"(+ 0.0 {' '.join(summands or ['0.0'])})"
            return text if len(text) < 40 else self._define("Real", text)
        if t.op == "bool":
            return "true" if t.data else "false"
        if t.op == "element":
            return _numeral(Fraction(t.data))
        generalised = self.mode == "real" and t.op == "eq" and t.args[0].type not in (BOOL, INT, REAL)
        if t.op not in _CONNECTIVES or generalised:
            return self._unknown(t)
        parts = [self.encode(arg) for arg in t.args]
        if t.op in ("le", "eq") and t.args[0].type == INT:
            # No integer lies strictly between two neighbours; the solver may be treating these as reals.
            gap = f"(- {parts[1]} {parts[0]})"
            self.lines.append(f"(assert (or (<= {gap} (- 1.0)) (= {gap} 0.0) (>= {gap} 1.0)))")
        return self._define(self._sort(t), f"({_CONNECTIVES[t.op]} {' '.join(parts)})")

    def _summand(self, monomial: Monomial, coefficient: Fraction) -> str:
        text = self._product(tuple(f for f in monomial if f.op != "indicator"))
        for factor in monomial:
            if factor.op == "indicator":
                text = f"(ite {self.encode(factor.args[0])} {text} 0.0)"
        return text if coefficient == 1 else f"(* {_numeral(coefficient)} {text})"

    def _new_product(self, factors: Monomial) -> str:
        if len(factors) < 2:
            return self._unknown(factors[0]) if factors else "1.0"
        if self.mode != "linear":
            return f"(* {' '.join(map(self._unknown, factors))})"
        times = self._name("times", "(declare-fun {} (Real Real) Real)")
        square = next((i for i in range(len(factors) - 1) if factors[i] is factors[i + 1]), None)
        start, end = (0, 1) if square is None or len(factors) == 2 else (square, square + 2)
        a, b = self._product(factors[start:end]), self._product(factors[:start] + factors[end:])
        ab = self._define("Real", f"({times} {a} {b})")
        self.lines.append(
            f"(assert (and (= (> {ab} 0.0) (or (and (> {a} 0.0) (> {b} 0.0)) (and (< {a} 0.0) (< {b} 0.0))))"
            f" (= (= {ab} 0.0) (or (= {a} 0.0) (= {b} 0.0)))"
            f" (=> (= {a} 1.0) (= {ab} {b})) (=> (= {b} 1.0) (= {ab} {a}))))"
        )
        return ab

    def _new_unknown(self, t: Term) -> str:
        if t.op == "index" and isinstance(t.args[0].type, Fin):
            return self.encode(t.args[0])  # an element is encoded as its position
        if self.mode == "real":
            return self._name(t, f"(declare-const {{}} {self._sort(t)})")
        key, arguments = _skeleton(t) if t.op == "lambda" else ((t.op, t.data), t.args)
        sorts = " ".join(map(self._sort, arguments))
        whole = t.type == INT or isinstance(t.type, Fin)
        result = "Int" if whole else self._sort(t)
        types = (t.type, *(argument.type for argument in arguments))
        text = self._name((key, types, sorts), f"(declare-fun {{}} ({sorts}) {result})")
        if arguments:
            text = self._define(result, f"({text} {' '.join(map(self.encode, arguments))})")
        if isinstance(t.type, Fin):
            self.lines.append(f"(assert (and (<= 0 {text}) (< {text} {t.type.size})))")
        return f"(to_real {text})" if whole else text


_CONNECTIVES = {"not": "not", "and": "and", "eq": "=", "le": "<=", "if": "ite"}


def _numeral(value: Fraction) -> str:
    # Decimal prints integers of any length, which `str` does not.
    size = f"{Decimal(abs(value.numerator)):f}.0"
    size = size if value.denominator == 1 else f"(/ {size} {Decimal(value.denominator):f}.0)"
    return f"(- {size})" if value < 0 else size


def _skeleton(function: Term) -> tuple[Hashable, Sequence[Term]]:
    """A lambda is determined by its shape, and by its largest subterms that hold no bound variable."""
    holes: list[Term] = []
    shape: list[Hashable] = []

    @cache
    def visit(t: Term) -> int:
        if t.loose:
            arguments = sorted(t.args, key=lambda arg: not arg.loose) if t.op == "eq" else t.args
            shape.append((t.op, t.data, t.type, *map(visit, arguments)))
        else:
            holes.append(t)
            shape.append(None)
        return len(shape)

    visit(function.args[0])
    return tuple(shape), holes
