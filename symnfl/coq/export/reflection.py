"""Terms as a problem for the checker, and its certificate as a proof."""

from __future__ import annotations

from collections.abc import Callable, Container, Hashable, Sequence
from functools import cache, lru_cache, reduce

from symnfl.coq.certificates.constraints import Refutation
from symnfl.coq.certificates.search import Problem, Search, Theory
from symnfl.coq.certificates.syntax import Syntax, fraction, integer, parts, table
from symnfl.coq.export.expressions import Claim, Equation, Expression, NotExported, computed
from symnfl.coq.export.translation import Translation
from symnfl.logic.terms import Term
from symnfl.logic.types import BOOL, INT, REAL, Type

Reify = Callable[[Term], Syntax]

_CONNECTIVES = {"not": "Not", "and": "And", "or": "Or", "implies": "Implies", "eq": "Same", "if": "Choice"}
_RING = {"add": "Add", "sub": "Sub", "mul": "Mul", "neg": "Neg"}
_COMPARISONS = {"le": "Le", "lt": "Lt", "eq": "Eq", "ge": "Le", "gt": "Lt"}
_TABLES: dict[Type, tuple[str, Syntax]] = {REAL: ("R", "R0"), INT: ("Z", "Z0"), BOOL: ("Prop", "True")}
_EQUATIONS: dict[Type, str] = {REAL: "RealIs", INT: "IntegerIs", BOOL: "PropositionIs"}


def is_logic(t: Term) -> bool:
    return t.op == "bool" or (t.op in _CONNECTIVES and t.args[-1].type == BOOL)


def is_comparison(t: Term) -> bool:
    return t.op in _COMPARISONS and t.args[0].type in (INT, REAL)


def connective(t: Term, reify: Reify) -> Syntax:
    if t.op == "bool":
        return "Truth" if t.data else "Falsity"
    return _CONNECTIVES[t.op], *map(reify, t.args)


def ring_operation(t: Term, reify: Reify) -> Syntax | None:
    if t.op == "number":
        return (
            ("ZNumber", integer(t.data.numerator)) if t.type == INT else fraction(*t.data.as_integer_ratio())
        )
    if t.op == "to_real":
        return "ToReal", reify(t.args[0])
    return (kind_of(t) + _RING[t.op], *map(reify, t.args)) if t.op in _RING else None


def kind_of(t: Term) -> str:
    return "Z" if t.type == INT else "R"


class Reflection:
    """One problem. Whatever is not arithmetic or logic is an unknown, and has a slot in a table."""

    def __init__(self, translation: Translation) -> None:
        self._translation = translation
        self.problem = Problem()
        self._slots: dict[Type, dict[Hashable, int]] = {type_: {} for type_ in _TABLES}
        self._values: dict[Type, dict[int, Expression]] = {type_: {} for type_ in _TABLES}
        self._atoms: dict[Syntax, int] = {}
        self._equations: list[Expression] = []
        self._proofs: list[Callable[[], Expression]] = []
        self.number, self.formula = cache(self._number), cache(self._formula)

    def slot(self, t: Term) -> int:
        return self._slot(t.type, t, self._translation.term(t))

    def _slot(self, type_: Type, key: Hashable, value: Expression) -> int:
        slot = self._slots[type_].setdefault(key, len(self._slots[type_]) + 1)
        self._values[type_][slot] = value
        return slot

    def rewritten(self, type_: Type, old: Expression, new: Syntax, equal: Equation) -> Syntax:
        """An unknown that the checker expands to `new`. The equation says so, of `old` as a real number."""
        slot = self._slot(type_, object(), old)
        self.problem.given.append((_EQUATIONS[type_], slot, new))
        self._equations.append(equal.witness)
        return "Atom" if type_ == BOOL else "ZUnknown" if type_ == INT else "RUnknown", slot

    def _number(self, t: Term) -> Syntax:
        if t.op == "indicator":
            return "Indicator", self.condition(t.args[0])
        return ring_operation(t, self.number) or (f"{kind_of(t)}Unknown", self.slot(t))

    def condition(self, t: Term) -> Syntax:
        """A formula inside a number. Its comparisons are unknowns too."""
        return connective(t, self.condition) if is_logic(t) else ("Atom", self.slot(t))

    def proposition(self, t: Term) -> Syntax:
        return "Atom", 2 * self.slot(t)

    def logic(self, t: Term, whole: Container[Term] = ()) -> Syntax:
        """With no arithmetic, and with some subformulas left whole."""
        if is_logic(t) and (t.op == "bool" or t not in whole):
            return connective(t, lambda part: self.logic(part, whole))
        return self.proposition(t)

    def _formula(self, t: Term) -> Syntax:
        if is_logic(t):
            return connective(t, self.formula)
        return self.comparison(t, self.number) if is_comparison(t) else self.proposition(t)

    def comparison(self, t: Term, reify: Reify) -> Syntax:
        sides = t.args[::-1] if t.op in ("ge", "gt") else t.args
        return self.atom((kind_of(sides[0]) + _COMPARISONS[t.op], *map(reify, sides)))

    def atom(self, comparison: Syntax) -> Syntax:
        if comparison not in self._atoms:
            self.problem.comparisons.append(comparison)
            self._atoms[comparison] = 2 * len(self.problem.comparisons) + 1
        return "Atom", self._atoms[comparison]

    def assume(self, fact: Syntax, proof: Callable[[], Expression]) -> None:
        """The proof is asked for only if the fact is used."""
        self.problem.facts.append(fact)
        self._proofs.append(proof)

    def proof(self, goal: Syntax, theory: Theory | None = None) -> Expression:
        problem, place = self.problem, len(self.problem.facts)
        self.assume(("Not", goal), str)
        if theory:
            found = Search(problem, theory).refutation()
        else:
            found = _refutation(tuple(problem.given), tuple(problem.comparisons), tuple(problem.facts))
        if found is None:
            raise NotExported("no certificate was found for its arithmetic and logic")
        used = sorted(~it for it in found.uses if it < 0 and ~it != place)
        claim = reduce(lambda rest, i: ("Implies", problem.facts[i], rest), reversed(used), goal)
        return (
            *self._certified(claim, found.certificate),
            *self._equations,
            *(self._proofs[i]() for i in used),
        )

    def _certified(self, claim: Syntax, certificate: Syntax) -> tuple[Expression, Expression]:
        """A closed lemma, and the valuation at which to take it. The tables hold only what is used."""
        given = self.problem.given
        atoms = {it[1] for it in parts(claim) if it[0] == "Atom"}
        atoms |= {it[1] for it in parts(certificate) if it[0] == "Decide"}
        comparisons = {n >> 1: self.problem.comparisons[(n >> 1) - 1] for n in sorted(atoms) if n & 1}
        equations: Syntax = "NoMore"
        for equation in reversed(given):
            equations = *equation, equations
        filler = "ZEq", ("ZNumber", "Z0"), ("ZNumber", "Z0")
        problem = "Problem", equations, table("comparison_of", comparisons, filler), claim
        inside = list(parts(equations, *comparisons.values()))
        tables = []
        for type_, unknown in ((REAL, "RUnknown"), (INT, "ZUnknown"), (BOOL, "Atom")):
            slots = {it[1] for it in inside if it[0] in (unknown, _EQUATIONS[type_])}
            slots |= {n >> 1 for n in atoms if not n & 1} if type_ == BOOL else set()
            name, filler_value = _TABLES[type_]
            tables.append(
                table(name, {slot: self._values[type_][slot] for slot in sorted(slots)}, filler_value)
            )
        lemma = "certified", problem, certificate, computed(("check", problem, certificate))
        return Claim(lemma, ("valid", problem)), ("Valuation", *tables)


@lru_cache(maxsize=1 << 14)
def _refutation(
    given: Sequence[tuple[str, int, Syntax]], comparisons: Sequence[Syntax], facts: Sequence[Syntax]
) -> Refutation | None:
    """Many small problems differ only in what their unknowns stand for."""
    return Search(Problem(list(given), list(comparisons), list(facts))).refutation()


def tautology(translation: Translation, left: Term, right: Term, whole: Container[Term]) -> Equation:
    """Two formulas that are equal by logic alone, with some subformulas left whole."""
    if left is right:
        return translation.converts(left)
    reflection = Reflection(translation)
    goal = "Same", reflection.logic(left, whole), reflection.logic(right, whole)
    return translation.law(left, right, reflection.proof(goal))


def by_ring(translation: Translation, left: Term, right: Term) -> Equation:
    """Two numbers that are equal as polynomials."""
    reflection = Reflection(translation)
    sides = reflection.number(left), reflection.number(right)
    if sides[0] == sides[1]:
        return translation.converts(left, right)
    return translation.law(left, right, reflection.proof(reflection.atom((f"{kind_of(left)}Eq", *sides))))
