"""The sign of each monomial, from the signs that linear reasoning gives its factors."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

from symnfl.coq.certificates.constraints import Constraint, total
from symnfl.coq.certificates.polynomials import Monomial, Polynomial
from symnfl.coq.certificates.simplex import Simplex

_HIGHEST_DEGREE = 8


def monomial_signs(constraints: Sequence[Constraint], simplex: Simplex) -> list[Constraint]:
    """With the multiples of equations that bring in no new monomial."""
    present = {m for it in constraints for m in it.polynomial.terms}
    wanted = {part for m in present if 1 < len(m) <= _HIGHEST_DEGREE for part in divisors(m)}
    found = list(equation_multiples(constraints, present))
    signs: dict[Monomial, Constraint] = {}
    for m in sorted(wanted, key=lambda m: (len(m), m)):
        candidates = list(_from_factors(m, signs))
        found += candidates[:1] if candidates and m in present else []
        if m in present and (implied := implied_sign(Polynomial.of(*m), [*constraints, *found], simplex)):
            candidates.append(implied)
        if candidates:
            signs[m] = min(candidates, key=_weakness)
    return found


def _weakness(constraint: Constraint) -> bool:
    return constraint.sign == "not negative"


def divisors(m: Monomial) -> set[Monomial]:
    return {part for size in range(1, len(m) + 1) for part in combinations(m, size)}


def cofactor(m: Monomial, part: Monomial) -> Monomial | None:
    rest = list(m)
    for x in part:
        if x not in rest:
            return None
        rest.remove(x)
    return tuple(rest)


def cofactors(monomials: set[Monomial], parts: Iterable[Monomial]) -> list[Monomial]:
    """All but 1."""
    return sorted(filter(None, {cofactor(m, part) for part in parts for m in monomials}))


def equation_multiples(constraints: Sequence[Constraint], present: set[Monomial]) -> Iterator[Constraint]:
    for equation in (it for it in constraints if it.sign == "zero" and it.polynomial):
        leading = max(equation.polynomial.terms, key=len)
        for factor in cofactors(present, [leading]):
            multiple = equation.multiple(Polynomial.of(*factor))
            if len(multiple.polynomial.terms.keys() - present) == 0:
                yield multiple


def _from_factors(m: Monomial, signs: dict[Monomial, Constraint]) -> Iterator[Constraint]:
    """The strongest first."""
    options = []
    for part in sorted(divisors(m) - {m}):
        rest = cofactor(m, part)
        assert rest is not None
        if part in signs and signs[part].sign == "zero":
            options.append(signs[part].multiple(Polynomial.of(*rest)))
        elif part in signs and rest in signs and part <= rest:
            options.append(signs[part] * signs[rest])
        elif part == rest:
            options.append(Constraint.square(Polynomial.of(*part)))
    yield from sorted(options, key=_weakness)


def implied_sign(p: Polynomial, constraints: Sequence[Constraint], simplex: Simplex) -> Constraint | None:
    """That a multiple of p is positive, or at least not negative, if that follows linearly."""
    for side in (p, -p):
        weak = _implied(Constraint("positive", -side, ""), constraints, simplex)
        if weak and weak.sign == "not negative":
            return _implied(Constraint("not negative", -side, ""), constraints, simplex) or weak
        if weak:
            return weak
    return None


def _implied(denial: Constraint, constraints: Sequence[Constraint], simplex: Simplex) -> Constraint | None:
    others = [
        (it, weight) for it, weight in simplex.conflict([*constraints, denial]) or () if it is not denial
    ]
    if not others:
        return None
    bound = total(others)
    shift = -bound.polynomial.constant
    if any(denial.polynomial.terms.keys() - {()} - bound.polynomial.terms.keys()):
        return None  # the others conflict among themselves
    m = next(filter(None, denial.polynomial.terms))
    shift += denial.polynomial.constant * bound.polynomial.terms[m] / denial.polynomial.terms[m]
    return bound + Constraint.constant(shift) if shift > 0 else bound
