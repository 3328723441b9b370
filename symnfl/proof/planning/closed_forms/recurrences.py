"""The step of an induction: a sum or a recursive call at n + 1, from the one at n in a fact."""

from symnfl.budget import Unsupported
from symnfl.logic.build import number
from symnfl.logic.terms import Term, instantiate, lam, substitute
from symnfl.logic.types import INT
from symnfl.proof.kernel import polynomial as poly
from symnfl.proof.kernel.normal import expand, normal
from symnfl.proof.kernel.rules import Theorem
from symnfl.proof.planning.closed_forms import laws
from symnfl.proof.planning.closed_forms.equations import Facts, combination
from symnfl.proof.planning.closed_forms.fractions import as_fraction
from symnfl.proof.planning.closed_forms.identities import is_unevaluated
from symnfl.proof.planning.closed_forms.ranges import inside, require_denominators, telescoped
from symnfl.proof.planning.closed_forms.summands import ratio, summands
from symnfl.proof.planning.written_out import factors_of
from symnfl.proof.tactics import conversions as eq
from symnfl.proof.tactics import recursion
from symnfl.proof.tactics.analysis.expressions import plus, times
from symnfl.proof.tactics.axioms import axiom_at
from symnfl.proof.tactics.sum_linearity import real
from symnfl.proof.tactics.term_index import ground_subterms
from symnfl.symbolic.gosper import certificate
from symnfl.symbolic.translation import Translation


def unevaluated(term: Term) -> list[Term]:
    return [part for part in ground_subterms(normal(term)) if is_unevaluated(part)]


def unrolled(atom: Term, facts: Facts) -> Theorem | None:
    """`atom == value`, or the same of its real value."""
    if recursion.is_recursive_call(atom) and normal(recursion.counter(atom)) is number(0):
        return recursion.unfoldings(atom)[0]
    for earlier in (it for fact in facts.context.facts for it in unevaluated(fact.conclusion)):
        for n in sorted((x for x in earlier.free if x.type == INT), key=poly.order):
            if expand(substitute(earlier, {n: laws.shifted(n, 1)})) == expand(atom):
                return _from(earlier, atom, n, facts)
    return None


def _from(earlier: Term, atom: Term, n: Term, facts: Facts) -> Theorem:
    if recursion.is_recursive_call(atom):
        return recursion.unfoldings(atom)[0]
    (a, b), (start, end) = earlier.args[0].args, atom.args[0].args
    k, body, _ = inside(atom, facts)
    f = lam(k, real(body))
    if start is not a:
        raise Unsupported("the range starts elsewhere")
    if atom.op == "prod":
        law = facts.detached(axiom_at("prod_last", [], [f, a, b]))
        return combination(atom, eq.new_side(law), (1, law))
    split = facts.law(laws.range_splits, f, a, b, end)
    if n not in body.free:
        return combination(atom, eq.new_side(split), (1, split))
    head = _by_zeilberger(laws.range_sum(f, a, b), earlier, n, facts)
    return combination(atom, plus(eq.new_side(head), laws.range_sum(f, b, end)), (1, split), (1, head))


def _by_zeilberger(total: Term, earlier: Term, n: Term, facts: Facts) -> Theorem:
    """Each term at n + 1 is a multiple of the one at n, and a part that telescopes."""
    k, body, _ = inside(total, facts)
    before, [summand] = normal(instantiate(earlier.args[2], k)), summands(body, k)
    translation = Translation()
    symbol, r = translation.symbol(k), as_fraction(summand.coefficient, translation)
    growth = ratio(tuple(factors_of(before)), n, translation)
    found = certificate(symbol, ratio(summand.factors, k, translation), r, [r / growth])
    if not found or summand.bounds:
        raise Unsupported("the sum has no recurrence of first order")
    require_denominators([found.factor, *found.multipliers], symbol, translation, facts)
    t = times(translation.term(found.factor), *summand.factors)
    remainder = times(translation.term(found.multipliers[0]), before)
    return telescoped(total, remainder, lambda value: substitute(t, {k: value}), facts)
