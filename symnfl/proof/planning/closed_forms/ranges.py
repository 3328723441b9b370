"""Sums and products over a range, by telescoping. Each function gives `operator == value`, or raises."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import sympy

from symnfl.budget import Unsupported
from symnfl.logic.build import big_operator, number
from symnfl.logic.terms import Term, instantiate, lam, make, substitute
from symnfl.logic.types import INT
from symnfl.proof.kernel import polynomial as poly
from symnfl.proof.kernel.normal import expand, normal
from symnfl.proof.kernel.rules import Theorem
from symnfl.proof.planning.closed_forms import laws
from symnfl.proof.planning.closed_forms.equations import Facts, combination
from symnfl.proof.planning.closed_forms.fractions import as_fraction, atoms_of, factors, is_not_zero
from symnfl.proof.planning.closed_forms.identities import MOST_VALUES, identity
from symnfl.proof.planning.closed_forms.summands import Summand, ratio, slope, summands
from symnfl.proof.planning.simplifier import opened
from symnfl.proof.tactics import conversions as eq
from symnfl.proof.tactics.analysis.expressions import equal, minus, over, plus, times
from symnfl.proof.tactics.axioms import axiom_at
from symnfl.proof.tactics.matching import cast
from symnfl.proof.tactics.sum_linearity import ZERO, real
from symnfl.symbolic.gosper import certificate, linear_factors
from symnfl.symbolic.translation import Expr, Translation

Antidifference = Callable[[Term], Term]
ByLemma = Callable[[Term, Facts], Theorem | None]


def inside(operator: Term, facts: Facts) -> tuple[Term, Term, Facts]:
    k, body, context = opened(operator, facts.context)
    return k, body, replace(facts, context=context)


def if_empty(operator: Term, facts: Facts) -> Theorem | None:
    a, b = operator.args[0].args
    if facts.decide(make("le", a, b))[0]:
        return None
    law = facts.detached(axiom_at(f"{operator.op}_empty_range", [], [operator.args[2], a, b]))
    return combination(operator, eq.new_side(law), (1, law))


def sum_of(total: Term, facts: Facts, by_lemma: ByLemma) -> Theorem:
    """For one `Summand`. What does not telescope must be a multiple of a sum that a lemma evaluates."""
    k, body, _ = inside(total, facts)
    [summand] = summands(body, k)
    if (support := _support(summand, k)) is not None:
        return telescoped(total, ZERO, _patched(lambda _: ZERO, _at(body, k), support), facts)
    translation = Translation()
    symbol, r = translation.symbol(k), as_fraction(summand.coefficient, translation)
    spare = [sympy.S.One] * (bool(summand.factors) and not summand.bounds)
    if not (found := certificate(symbol, ratio(summand.factors, k, translation), r, spare)):
        raise Unsupported("the sum does not telescope")
    multiplier, rest = ZERO, None
    if any(found.multipliers):
        constant, rest = _known_sum(summand.factors, k, total.args[0], facts, by_lemma)
        multiplier = times(translation.term(found.multipliers[0]), constant)
    remainder = times(multiplier, instantiate(rest.conclusion.args[0].args[2], k)) if rest else ZERO
    poles = require_denominators([r, found.factor, *found.multipliers], symbol, translation, facts)
    whole = minus(times(summand.coefficient, *summand.factors), remainder)
    t = _patched(_at(times(translation.term(found.factor), *summand.factors), k), _at(whole, k), poles)
    for bound in summand.bounds:
        t = partial(_clamped, t, bound.args[0].args[1], k)
    try:
        theorem = telescoped(total, remainder, t, facts)
    except Unsupported:
        for base in (atom.args[0] for atom in summand.factors if atom.op == "pow"):
            is_not_zero(base, facts)  # a base that is 0 has no ratio, and so may need a case of its own
        raise
    if not rest:
        return theorem
    value = plus(eq.new_side(theorem), times(multiplier, minus(*rest.conclusion.args[::-1])))
    return combination(total, value, (1, theorem), (multiplier, rest))


def without_a_bound(total: Term, facts: Facts) -> Theorem:
    """A sum with a factor such as `[k >= 2]`, in terms of sums without it that start where it does."""
    k, body, _ = inside(total, facts)
    [summand], (a, b) = summands(body, k), total.args[0].args
    if not summand.bounds:
        raise Unsupported("the sum has no bound")
    is_lower, edge = _edge(summand.bounds[0].args[0].args[1], k)
    f, g = total.args[2], lam(k, replace(summand, bounds=summand.bounds[1:]).term)
    if not facts.decide(make("le", a, edge))[0]:
        edge = a
    elif not facts.decide(make("le", edge, b))[0]:
        edge = b
    reasons = [(1, facts.law(laws.range_splits, f, a, edge, b))]
    for low, high, is_kept in ((a, edge, not is_lower), (edge, b, is_lower)):
        part = laws.range_sum(f, low, high)
        j, term, within = inside(part, facts)
        reasons.append(
            (1, eq.under_binder(part, j, identity(term, instantiate(g, j) if is_kept else ZERO, within)))
        )
    value = laws.range_sum(g, a, edge)
    if is_lower:
        reasons.append((-1, facts.law(laws.range_splits, g, a, edge, b)))
        value = minus(laws.range_sum(g, a, b), value)
    return combination(total, value, *reasons)


def telescoped(total: Term, remainder: Term, t: Antidifference, facts: Facts) -> Theorem:
    """`total == sum(remainder) + t(b) - t(a)`, if each term is `remainder + t(k + 1) - t(k)`."""
    k, body, within = inside(total, facts)
    domain = total.args[0]
    each = identity(body, plus(remainder, minus(t(laws.shifted(k, 1)), t(k))), within)
    law = facts.law(laws.telescopes, lam(k, real(t(k))), *domain.args)
    value = plus(big_operator("sum", k, remainder, domain), eq.new_side(law))
    return combination(total, value, (1, eq.under_binder(total, k, each)), (1, law))


def require_denominators(
    fractions: Sequence[Expr], k: Expr, translation: Translation, facts: Facts
) -> list[Term]:
    """The values of k next to a pole. A denominator that is free of k must not be 0, or cases are needed."""
    denominator = sympy.lcm_list([sympy.denom(sympy.factor(it)) for it in fractions])
    for factor, _ in sympy.factor_list(denominator)[1]:
        if not factor.has(k):
            is_not_zero(translation.term(factor), facts)
    roots = (sympy.expand(k - factor / factor.diff(k)) for factor in linear_factors(k, denominator))
    poles = (translation.term(root - step) for root in roots for step in (0, 1))
    return list(dict.fromkeys(pole for pole in poles if pole.type == INT))


def _at(term: Term, k: Term) -> Antidifference:
    return lambda value: substitute(term, {k: value})


def _patched(t: Antidifference, f: Antidifference, exceptions: Sequence[Term]) -> Antidifference:
    """An antidifference of f, from one that may be wrong at these values."""
    jumps = [(j, normal(minus(f(j), minus(t(laws.shifted(j, 1)), t(j))))) for j in exceptions]
    return lambda k: plus(t(k), *(times(make("indicator", make("lt", j, k)), jump) for j, jump in jumps))


def _clamped(t: Antidifference, form: Term, k: Term, value: Term) -> Term:
    """An antidifference of `[0 <= form] * f`, from one of f."""
    is_lower, edge = _edge(form, k)
    return make("if", make("ge" if is_lower else "le", value, edge), real(t(value)), real(t(edge)))


def _edge(form: Term, k: Term) -> tuple[bool, Term]:
    """Whether `0 <= form` holds from some k on, rather than before it; and that k."""
    rise, start = slope(form, k), substitute(form, {k: number(0)})
    last = make("floordiv", start, number(abs(rise)))
    return rise > 0, normal(make("neg", last) if rise > 0 else laws.shifted(last, 1))


def _support(summand: Summand, k: Term) -> list[Term] | None:
    """The few values at which a factor such as `binomial(3, k)` is not 0."""
    for atom in summand.factors:
        is_short = atom.op == "binomial" and atom.args[0].op == "number" and atom.args[0].data <= MOST_VALUES
        if is_short and abs(rise := slope(atom.args[1], k)) == 1:
            start = substitute(atom.args[1], {k: number(0)})
            steps = (make("sub", number(j), start) for j in range(int(atom.args[0].data) + 1))
            return [normal(make("mul", number(rise), step)) for step in steps]
    return None


def _known_sum(
    hypergeometric: tuple[Term, ...], k: Term, domain: Term, facts: Facts, by_lemma: ByLemma
) -> tuple[Term, Theorem]:
    """A constant c and the value of `sum(h)`, where the factors make `c * h`."""
    for constant, body, whole in _spellings(hypergeometric, k, domain):
        total = big_operator("sum", k, real(body), whole)
        if found := by_lemma(total, facts):
            return constant, _over(domain, found, facts)
    raise Unsupported("no lemma evaluates what is left of the sum")


def _spellings(hypergeometric: tuple[Term, ...], k: Term, domain: Term) -> Iterator[tuple[Term, Term, Term]]:
    """As it stands; and with its powers gathered, over the whole row of a binomial."""
    yield times(), times(*hypergeometric), domain
    row = next((it.args[0] for it in hypergeometric if it.op == "binomial" and it.args[1] is k), None)
    if row is None or k in row.free:
        return
    rest = make("sub", row, k)
    bases: dict[Term, list[Term]] = {k: [], rest: []}
    constants, others = [], []
    for atom in hypergeometric:
        sign, inner = (-1, atoms_of(expand(atom.args[1]))[0]) if atom.op == "div" else (1, atom)
        if inner.op != "pow":
            others.append(atom)
            continue
        base = inner.args[0] if sign > 0 else over(1, inner.args[0])
        rise = slope(inner.args[1], k)
        exponent = k if rise > 0 else rest
        bases[exponent] += [base] * abs(rise)
        constants.append(
            laws.power(base, make("sub", inner.args[1], make("mul", number(abs(rise)), exponent)))
        )
    gathered = ((normal(times(*parts)), exponent) for exponent, parts in bases.items())
    powers = [laws.power(base, exponent) for base, exponent in gathered if base is not times()]
    yield times(*constants), times(*others, *powers), make("range", number(0), laws.shifted(row, 1))


def _over(domain: Term, known: Theorem, facts: Facts) -> Theorem:
    """The same sum over a range that has a few terms more or fewer."""
    total = known.conclusion.args[0]
    f, ends = total.args[2], list(total.args[0].args)
    value, reasons = eq.new_side(known), [(1, known)]
    for side in (1, 0):
        old, new = ends[side], domain.args[side]
        gap = poly.value_of(expand(minus(new, old)))
        if gap is None or abs(gap) > MOST_VALUES // 2:
            raise Unsupported("the range is not that of the lemma")
        if gap:
            low, high = (old, new) if gap > 0 else (new, old)
            law = facts.law(laws.range_splits, f, *((ends[0], low, high) if side else (low, high, ends[1])))
            sign = 1 if (gap > 0) == bool(side) else -1
            value = plus(value, times(sign, laws.range_sum(f, low, high)))
            reasons.append((sign, law))
            ends[side] = new
    return combination(make("sum", domain, *total.args[1:]), value, *reasons)


def product_of(product: Term, facts: Facts) -> Theorem:
    """For a rational function of k whose factors are linear."""
    k, body, within = inside(product, facts)
    a, b = product.args[0].args
    if any(it.factors or it.bounds for it in summands(body, k)):
        raise Unsupported("the factor is not a rational function")
    count, parts = make("sub", k, a), []
    for piece, exponent in factors(body):
        if exponent < 0 and k not in piece.free:
            is_not_zero(piece, facts)
        parts.append(laws.power(_running_product(piece, k, a, count, facts), number(exponent)))
    t = _at(times(*parts), k)
    law = facts.laws.at(laws.ratios_telescope, lam(k, t(k)), lam(k, body), a, b)
    step = equal(t(laws.shifted(k, 1)), times(t(k), body))
    everywhere = big_operator("all", k, step, product.args[0])
    law = facts.detached(law, eq.everywhere(everywhere, k, identity(step.args[0], step.args[1], within)))
    start = identity(t(a), number(1), facts)
    return combination(product, t(b), (-1, law), (times(-1, product), start))


def _running_product(factor: Term, k: Term, a: Term, count: Term, facts: Facts) -> Term:
    """Of `count` factors, from a on."""
    if k not in factor.free:
        return laws.power(factor, count)
    if not (form := cast(factor, INT)):
        raise Unsupported("a factor is not a whole number")
    rise, first = slope(form, k), normal(substitute(form, {k: a}))
    if abs(rise) == 1:
        size, sign = first, 1
        if not facts.decide(laws.natural(first))[0]:
            size, sign, rise = make("neg", first), -1, -rise
        top = size if rise < 0 else laws.shifted(make("add", size, count), -1)
        value = times(laws.power(sign, count), laws.factorial(count), make("binomial", top, count))
        if rise < 0 or facts.decide(make("le", number(1), size))[0]:
            return value
        return make("indicator", make("eq", count, number(0)))
    if rise != 2 or first.op != "number" or first.data < 1:
        raise Unsupported("a factor is not a falling or a rising one")

    def odd_numbers(how_many: Term) -> Term:
        even = times(laws.power(2, how_many), laws.factorial(how_many))
        return over(laws.factorial(make("mul", number(2), how_many)), even)

    before = number(first.data // 2)
    return over(odd_numbers(make("add", before, count)), odd_numbers(before))
