"""What the functions of a goal need to know about its sums: signs, orders, and Jensen's inequality."""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import islice, permutations

from symnfl.logic.build import TRUE, big_operator, conjunction
from symnfl.logic.terms import Term, domain_of, instantiate, make, substitute
from symnfl.logic.types import REAL
from symnfl.proof.kernel import polynomial as poly
from symnfl.proof.kernel import rules
from symnfl.proof.kernel.domains import member
from symnfl.proof.kernel.rules import Theorem
from symnfl.proof.tactics.analysis.expressions import (
    FUNCTIONS,
    ONE,
    argument,
    at_most,
    atoms_of,
    below,
    coefficients,
    exp,
    expanded,
    factors,
    log,
    minus,
    outer_atoms,
    over,
    plus,
    polynomial,
    replaced,
    root_of,
    sqrt,
    times,
    value_of,
)
from symnfl.proof.tactics.arithmetic import LONG
from symnfl.proof.tactics.context import Context
from symnfl.proof.tactics.derived import generalised, specialised
from symnfl.proof.tactics.pointwise import Binders, Prover, summed
from symnfl.proof.tactics.sum_linearity import ZERO, real

MOST_SUMS = 4


class Summand:
    """A sum, opened at arbitrary members of its domains."""

    def __init__(self, total: Term, context: Context) -> None:
        self.binders: Binders = ()
        self.inside = context
        while total.op == "sum":
            x, self.inside = self.inside.arbitrary(domain_of(total.args[0]))
            self.inside = self.inside.knowing(rules.assume(member(x, total.args[0])))
            self.binders, total = (*self.binders, (x, total.args[0])), instantiate(total.args[2], x)
        self.term = expanded(total)
        self.variables = frozenset(x for x, _ in self.binders)

    def total(self, term: Term) -> Term:
        return reduce(lambda body, it: big_operator("sum", it[0], body, it[1]), reversed(self.binders), term)

    def varies(self, term: Term) -> bool:
        return not self.variables.isdisjoint(term.free)


def inner_sums(claim: Term, context: Context, prove: Prover) -> Iterator[Theorem]:
    """Signs and orders of the sums in the arguments of functions, and the bounds that the claim needs."""
    inner = atoms_of(map(argument, atoms_of([claim], *FUNCTIONS)), "sum")
    summands = {total: Summand(total, context) for total in inner[:MOST_SUMS]}
    summands = {total: it for total, it in summands.items() if it.term is not ONE}
    for total, summand in summands.items():
        weights = _weights(summand, context)
        yield from _sign(summand, summand.term, weights, prove, sorted(claim.free, key=poly.order))
        if atoms_of([summand.term], *FUNCTIONS) and (bound := root_of(claim.args[1], total)):
            shares = (minus(over(times(bound, w), summand.total(w)), summand.term) for w in reversed(weights))
            gaps = (prove(at_most(0, times(sign, it)), summand.inside) for it in shares for sign in (1, -1))
            yield from (summed(summand.binders, each) for each in islice(filter(None, gaps), 1))
    for a, b in permutations(summands.values(), 2):
        if a.binders == b.binders and (each := prove(at_most(0, minus(a.term, b.term)), a.inside)):
            yield summed(a.binders, each)


def _weights(summand: Summand, context: Context) -> list[Term]:
    """Summands whose total may be known to be positive."""
    totals = [f.conclusion.args[0] for f in context.facts if f.conclusion.op == "eq"]
    others = [Summand(total, context) for total in totals if total.op == "sum"]
    return [ONE, *(it.term for it in others if it.binders == summand.binders and it.term is not summand.term)]


def _sign(
    summand: Summand, term: Term, others: Sequence[Term], prove: Prover, points: Sequence[Term] = ()
) -> Iterator[Theorem]:
    """That the total is at least 0, and its terms at `points`; and if it is 0, that another is at most 0."""
    if not (each := prove(at_most(0, term), summand.inside)):
        return
    yield summed(summand.binders, each)
    if any(domain.op == "entries" for _, domain in summand.binders):
        return
    names, inside = {}, summand.inside
    for x, _ in summand.binders:
        names[x], inside = inside.arbitrary(x.type)
    is_it = conjunction(make("eq", x, y) for x, y in names.items())
    if not (
        rest := rules.solve(each, goal=at_most(0, make("if", is_it, ZERO, term)), mode="linear", rlimit=LONG)
    ):
        return
    largest = generalised(summed(summand.binders, rest), list(names.values()))
    if len(names) == 1:
        yield from (specialised(largest, [a]) for a in points if a.type == summand.binders[0][0].type)
    vanishes = at_most(summand.total(term), 0)
    for other in others:
        if strictly := prove(below(0, term), summand.inside.knowing(rules.assume(below(0, other)))):
            facts = [rules.imp_intro(strictly, below(0, other)), specialised(largest, list(names))]
            goal = at_most(0, times(-1, other))
            if found := rules.solve(*facts, rules.assume(vanishes), goal=goal, mode="linear", rlimit=LONG):
                yield rules.imp_intro(summed(summand.binders, found), vanishes)
                return


def jensen(claim: Term, context: Context, prove: Prover) -> Iterator[tuple[list[Theorem], Term]]:
    """Bounds a sum of `w * f(u)` by f's tangent at the weighted mean of u.

    It gives the facts, and the condition on that mean under which the tangent is there.
    """
    for summand, whole in _curved(claim.args[1], context):
        c, inside = summand.inside.arbitrary(REAL)
        if not (found := _tangent(whole, summand, c)):
            continue
        weight, moment, tangent, condition = found
        if each := prove(at_most(0, minus(whole, tangent)), inside.knowing(rules.assume(condition))):
            bound = generalised(rules.imp_intro(summed(summand.binders, each), condition), [c])
            mean = over(summand.total(moment), summand.total(weight))
            facts = [rules.forall_elim(bound, mean), *_sign(summand, weight, [ONE, times(-1, whole)], prove)]
            if condition is not TRUE:
                facts += _sign(summand, moment, [ONE, weight, times(-1, whole)], prove)
            yield facts, substitute(condition, {c: mean})


def _curved(term: Term, context: Context) -> Iterator[tuple[Summand, Term]]:
    """Summands, with a function of the sum's variable, whose totals the claim may need from below."""
    summands = {total: Summand(total, context) for total in atoms_of([term], "sum")}
    curved = {t: it for t, it in summands.items() if any(map(it.varies, atoms_of([it.term], *FUNCTIONS)))}
    multiples = {total: parts[1] for total in summands if len(parts := coefficients(term, total)) == 2}
    if outer := [total for total in curved if total in multiples]:
        summand = curved[outer[0]]
        alike = [total for total in multiples if summands[total].binders == summand.binders]
        for totals in dict.fromkeys([tuple(t for t in alike if t in curved), tuple(alike)]):
            yield summand, expanded(plus(*(times(multiples[t], summands[t].term) for t in totals)))
    for total, summand in curved.items():
        if total not in outer:
            yield from ((summand, expanded(times(sign, summand.term))) for sign in (-1, 1))


def _tangent(whole: Term, summand: Summand, c: Term) -> tuple[Term, Term, Term, Term] | None:
    """The weight w, the product w * u, the tangent at c, and what c must meet."""
    # A filter mostly leaves out the terms of weight 0, which need no leaving out here.
    for indicator in (atom for atom in outer_atoms(whole) if atom.op == "indicator"):
        kept, dropped = (expanded(replaced(whole, real(indicator), value)) for value in (ONE, ZERO))
        whole = dropped if kept is ZERO else kept
    functions = [atom for atom in outer_atoms(whole) if atom.op in FUNCTIONS and summand.varies(atom)]
    if any(atom.op == "log" for atom in functions):
        return _tangent_of_logarithms(whole, [atom for atom in functions if atom.op == "log"], summand, c)
    if len(functions) != 1 or len(parts := coefficients(whole, functions[0])) != 2:
        return None
    [atom], (rest, multiple) = functions, parts
    weight = _positive(multiple)
    moment = _cancelled(times(weight, argument(atom)))
    value, slope = {
        "exp": (exp(c), exp(c)),
        "sqrt": (times(-1, sqrt(c)), over(-1, times(2, sqrt(c)))),
    }.get(atom.op, (ZERO, ZERO))
    tangent = plus(rest, times(weight, value), times(slope, minus(moment, times(weight, c))))
    return (weight, moment, tangent, TRUE if atom.op == "exp" else below(0, c)) if value is not ZERO else None


def _tangent_of_logarithms(
    whole: Term, logarithms: list[Term], summand: Summand, c: Term
) -> tuple[Term, Term, Term, Term] | None:
    """As `rest - w * log(u)`, with all the logarithms in one."""
    weight, rest, powers = _positive(coefficients(whole, logarithms[0])[1]), whole, []
    for atom in logarithms:
        ratio = value_of(_cancelled(over(coefficients(whole, atom)[1], weight)))
        if ratio is None or ratio.denominator > 1:
            return None
        rest = coefficients(rest, atom)[0]
        powers += [argument(atom) if ratio < 0 else over(1, argument(atom))] * abs(int(ratio))
    if summand.varies(exponent := _cancelled(over(rest, weight))) and not atoms_of([exponent], "div"):
        rest, powers = ZERO, [*powers, exp(times(-1, exponent))]
    moment = _cancelled(times(weight, *powers))
    return (
        weight,
        moment,
        plus(rest, times(weight, minus(1, log(c))), over(times(-1, moment), c)),
        below(0, c),
    )


def _positive(term: Term) -> Term:
    return expanded(times(1 if max(polynomial(term).values()) > 0 else -1, term))


def _cancelled(term: Term) -> Term:
    constant, found = factors(expanded(term))
    return expanded(
        times(constant, *(f if k > 0 else over(1, f) for f, k in found.items() for _ in range(abs(k))))
    )
