"""Proves an equation between closed forms.

Binomials, factorials and powers are written in terms of a few of their kind, until both sides are rational
functions. Where a law needs a condition, such as that a base is not 0, both cases are proved.
"""

from collections.abc import Iterator
from fractions import Fraction
from math import lcm

from symnfl.budget import Unsupported
from symnfl.logic.build import number
from symnfl.logic.terms import Term, make, subterms
from symnfl.logic.types import INT, REAL
from symnfl.proof.kernel import polynomial as poly
from symnfl.proof.kernel import rules
from symnfl.proof.kernel.normal import expand, normal
from symnfl.proof.kernel.rules import Theorem
from symnfl.proof.planning.checker import QUICK
from symnfl.proof.planning.closed_forms import laws
from symnfl.proof.planning.closed_forms.equations import (
    Facts,
    NeedsCases,
    by_cases,
    chained,
    combination,
    rewriting,
    truth_value,
)
from symnfl.proof.planning.closed_forms.fractions import atoms_of, cleared, divided, factors, is_not_zero
from symnfl.proof.tactics import conversions as eq
from symnfl.proof.tactics.analysis.expressions import equal, minus, times
from symnfl.proof.tactics.analysis.laws import power_of_zero, reversed_equation
from symnfl.proof.tactics.axioms import axiom_at
from symnfl.proof.tactics.matching import cast
from symnfl.proof.tactics.recursion import is_recursive_call
from symnfl.proof.tactics.sum_linearity import real
from symnfl.proof.tactics.term_index import ground_subterms

MOST_CASES = 32  # along one branch
MOST_STEPS = 200  # of rewriting, in one case
MOST_VALUES = 12  # of an integer or a remainder, that are taken one by one


def identity(left: Term, right: Term, facts: Facts) -> Theorem:
    """`real(left) == real(right)`, or `Unsupported`."""
    return combination(left, right, (1, _is_zero(minus(left, right), facts, MOST_CASES)))


def _is_zero(term: Term, facts: Facts, cases_left: int) -> Theorem:
    so_far = substituted(term, facts)
    try:
        for _ in range(MOST_STEPS):
            facts.checker.budget.spend(1)
            if not (step := _step(eq.new_side(so_far), facts)):
                break
            so_far = chained(so_far, rewriting(eq.new_side(so_far), step))
        return chained(so_far, cleared(eq.new_side(so_far), facts))
    except NeedsCases as needed:
        condition = needed.condition
    except Unsupported:
        if not (edge := _edge(facts)):
            if found := facts.prove(equal(eq.new_side(so_far), 0), QUICK):
                return chained(so_far, found)
            raise
        condition = edge
    if not cases_left:
        raise Unsupported("there are too many cases")

    def case(assumption: Term) -> Theorem:
        return _is_zero(eq.new_side(so_far), facts.assuming(assumption), cases_left - 1)

    if implied := facts.prove(condition):
        return chained(so_far, eq.cut(case(condition), implied))
    # The general case goes first, since it is where a false equation usually shows.
    otherwise = case(make("not", condition))
    return chained(so_far, by_cases(condition, case(condition), otherwise))


def _edge(facts: Facts) -> Term | None:
    """A value to try for an integer that the facts leave few, as `0 <= n < 3` does."""
    known = [normal(fact.conclusion) for fact in facts.context.facts]
    for bound in reversed(known):
        compared = bound.args[0] if bound.op == "not" else bound
        if compared.op == "le" and compared.args[1].type == INT:
            gap = compared.args[1] if compared is bound else make("sub", number(-1), compared.args[1])
            values = [normal(make("eq", gap, number(value))) for value in range(MOST_VALUES + 1)]
            if set(values).isdisjoint(known) and facts.prove(make("le", gap, number(MOST_VALUES))):
                return next((value for value in values if not facts.prove(make("not", value))), None)
    return None


def substituted(term: Term, facts: Facts) -> Theorem:
    """The real term in normal form, without the atoms that the equations among the facts give a value."""
    so_far = eq.to_normal_form(real(term))
    known = (rules.normalise(fact, None) for fact in facts.context.facts)
    equations = [fact for fact in known if fact.conclusion.op == "eq"]
    while equations:
        if solved := _solved(equations.pop(0)):
            so_far = chained(so_far, rewriting(eq.new_side(so_far), solved))
            equations = [eq.forwards(rewriting(it.conclusion, solved), it) for it in equations]
    return so_far


def _solved(equation: Theorem) -> Theorem | None:
    """For an atom that occurs once in it, as a term of its own. One that has no closed form goes first."""
    if equation.conclusion.op != "eq" or equation.conclusion.args[0].type not in (INT, REAL):
        return None
    difference = expand(minus(*equation.conclusion.args))
    if any(atom.op == "floor" and atom.free for atom in atoms_of(difference)[:1]):
        return None  # a remainder is known, which `_floor` uses
    for atom in sorted(atoms_of(difference), key=lambda atom: not is_unevaluated(atom)):
        if slope := difference.get((atom,)):
            rest = poly.to_term(poly.subtract(poly.unknown(atom), poly.scale(difference, 1 / slope)))
            unknown = real(atom) if is_unevaluated(atom) else atom
            if (value := cast(rest, unknown.type)) and atom not in subterms(value):
                solved = combination(atom, value, (1 / slope, equation))
                return eq.converted(solved, make("eq", unknown, value))
    return None


def is_unevaluated(atom: Term) -> bool:
    """Whether it is a recursive call, or a sum or a product over a range."""
    return is_recursive_call(atom) or atom.op in ("sum", "prod") and atom.args[0].op == "range"


def _step(term: Term, facts: Facts) -> Theorem | None:
    """An equation that takes the term closer to a rational function of independent atoms."""
    parts = sorted(ground_subterms(term), key=lambda part: part.depth)
    if condition := next((part.args[0] for part in parts if part.op == "indicator"), None):
        return truth_value(*facts.decide(condition))
    atoms = list(_atoms(term))
    for op, rewrite in (("div", _quotient), ("binomial", _binomial), ("pow", _power), ("floor", _floor)):
        for atom in atoms:
            if atom.op == op and (step := rewrite(atom, facts)):
                return step
    return _factorials([atom.args[0] for atom in atoms if atom.op == "factorial"], facts)


def _atoms(term: Term) -> Iterator[Term]:
    """With those of its denominators and bases, which come first."""
    for atom in atoms_of(expand(term)):
        if atom.op in ("div", "pow"):
            yield from _atoms(atom.args[atom.op == "div"])
        yield atom


def _quotient(atom: Term, facts: Facts) -> Theorem | None:
    return _where_zero(atom, 1, facts)


def _where_zero(atom: Term, position: int, facts: Facts) -> Theorem | None:
    """The atom with 0 for this argument, if the facts make it so."""
    if found := facts.prove(equal(atom.args[position], 0)):
        return eq.continued(eq.to_normal_form(atom), found) if atom.args[position].op != "number" else None
    return None


def _binomial(atom: Term, facts: Facts) -> Theorem:
    n, k = atom.args
    if all(facts.decide(laws.natural(it))[0] for it in (k, normal(make("sub", n, k)))):
        rest = times(laws.factorial(k), laws.factorial(make("sub", n, k)))
        return divided(atom, rest, facts.law(laws.binomial_by_factorials, n, k), facts)
    if vanishes := facts.prove(equal(atom, 0)):
        return vanishes
    raise Unsupported("a binomial coefficient is not known to be 0")


def _factorials(arguments: list[Term], facts: Facts) -> Theorem | None:
    """Of those whose arguments differ by a constant, only the least stays."""
    for n in arguments:
        if not facts.decide(laws.natural(n))[0]:
            return facts.prove(equal(laws.factorial(n), 0))
    for n in arguments:
        if any((poly.value_of(expand(minus(n, other))) or 0) > 0 for other in arguments):
            step = facts.detached(axiom_at("factorial_step", [], [laws.shifted(n, -1)]))
            return combination(laws.factorial(n), eq.new_side(step), (1, step))
    return None


def _power(atom: Term, facts: Facts) -> Theorem | None:
    """Powers are left with an irreducible base that is not 0, and one monomial as the exponent."""
    x, n = atom.args
    if poly.value_of(expand(x)) == 0:
        return facts.laws.at(power_of_zero, n)
    if zero := _where_zero(atom, 0, facts):
        return zero
    is_usable = is_not_zero(x, facts)
    [(monomial, c), *_] = poly.in_order(expand(n))
    if len(expand(n)) > 1 or c != 1:
        unit = poly.to_term(poly.unknown(*monomial), INT)
        first = poly.to_term(poly.scale(poly.unknown(*monomial), c), INT) if len(expand(n)) > 1 else unit
        if c < 0 and len(expand(n)) == 1:
            law = axiom_at("power_negative", [], [x, make("neg", n)])
        else:
            law = facts.detached(
                facts.laws.at(laws.exponents_add, x, first, make("sub", n, first)), is_usable
            )
        return combination(atom, eq.new_side(law), (1, law))
    return _by_base(atom, facts)


def _by_base(atom: Term, facts: Facts) -> Theorem | None:
    x, n = atom.args
    value, pieces = poly.value_of(expand(x)), factors(x)
    if pieces == ((x, 1),) and value != -1 or not facts.prove(laws.natural(n)):
        return None
    if value in (1, -1):
        law = facts.law(laws.power_of_one, x, n) if value == 1 else facts.law(laws.power_of_minus_one, n)
        return combination(atom, eq.new_side(law), (1, law))
    if not pieces:
        return eq.continued(eq.to_normal_form(atom), identity(x, number(1, REAL), facts))
    (piece, count), *others = pieces
    rest = normal(_product([(piece, count - (1 if count > 0 else -1)), *others]))
    # Either x = piece * rest, or x * piece = rest.
    left, right, whole = (piece, rest, x) if count > 0 else (x, piece, rest)
    law = facts.law(laws.bases_multiply, left, right, n)
    same = combination(times(left, right), whole, (1, cleared(minus(times(left, right), whole), facts)))
    law = eq.continued(reversed_equation(law), same, lambda base: laws.power(base, n))
    return reversed_equation(law) if count > 0 else divided(atom, laws.power(piece, n), law, facts)


def _product(pieces: list[tuple[Term, int]]) -> Term:
    return times(*(laws.power(piece, number(count)) for piece, count in pieces))


def _floor(atom: Term, facts: Facts) -> Theorem | None:
    """By the remainder, where whole numbers are divided by a small one."""
    quotient = expand(atom.args[0])
    divisor = lcm(*(c.denominator for c in quotient.values()))
    if divisor > MOST_VALUES or not poly.has_integer_unknowns(quotient):
        return None
    for remainder in range(divisor):
        value = equal(atom, minus(atom.args[0], Fraction(remainder, divisor)))
        holds, found = facts.decide(value)
        if holds:
            return found
    return None
