"""The birthday problem: a sum over equally likely samples, of an event that says whether a value repeats."""

from symnfl.budget import Unsupported
from symnfl.logic.build import big_operator, number
from symnfl.logic.terms import Term, domain_of, fresh_variable, make, subterms
from symnfl.logic.types import INT, Seq, Type
from symnfl.proof.kernel.domains import member
from symnfl.proof.kernel.rules import Theorem
from symnfl.proof.planning.checker import BY_DEPTH
from symnfl.proof.planning.closed_forms import laws
from symnfl.proof.planning.closed_forms.equations import Facts, combination
from symnfl.proof.planning.closed_forms.ranges import inside
from symnfl.proof.planning.written_out import factors_of
from symnfl.proof.tactics import conversions as eq
from symnfl.proof.tactics.analysis.expressions import equal, minus, plus, times
from symnfl.proof.tactics.analysis.laws import given
from symnfl.proof.tactics.sum_linearity import real

_READING_VALUES = ("index", "apply", "min", "max", "argmin", "argmax", "prod")


def _distinct(type_: Type, s: Term) -> Term:
    x = fresh_variable("x", type_, s)
    return big_operator("sum", x, make("indicator", member(x, make("entries", s))))


def _all_differ(type_: Type, s: Term) -> Term:
    return make("eq", _distinct(type_, s), make("len", s))


def _at_most_length(type_: Type, s: Term) -> Term:
    return make("le", _distinct(type_, s), make("len", s))


def _by_position(type_: Type, s: Term) -> Term:
    i = fresh_variable("i", INT, s)
    j = fresh_variable("j", INT, s, i)
    apart = make("not", make("eq", make("at", s, i), make("at", s, j)))
    earlier = big_operator("all", j, apart, make("range", number(0), i))
    return make(
        "eq", _all_differ(type_, s), big_operator("all", i, earlier, make("range", number(0), make("len", s)))
    )


def _by_counts(type_: Type, s: Term) -> Term:
    x = fresh_variable("x", type_, s)
    y = fresh_variable("y", type_, s, x)
    count = big_operator("sum", y, make("indicator", make("eq", y, x)), make("entries", s))
    return make("eq", _all_differ(type_, s), big_operator("all", x, make("le", count, number(1))))


def _counted(type_: Type, n: Term) -> Term:
    s = fresh_variable("s", Seq(type_), n)
    domain = laws.samples(type_, n)
    total = big_operator("sum", s, make("indicator", make("eq", _distinct(type_, s), n)), domain)
    return given(
        laws.natural(n), equal(total, times(laws.factorial(n), make("binomial", make("card", data=type_), n)))
    )


def chance_of_repeats(total: Term, facts: Facts) -> Theorem:
    """`real(total) == value`, for a sum in normal form. The value may still hold the total weight."""
    domain = total.args[0]
    [n], (s, body, within) = domain.args, inside(total, facts)
    type_ = domain_of(make("entries", s))
    weights = [f for f in factors_of(body) if f.op == "prod" and f.args[0] is make("entries", s)]
    events = [f for f in factors_of(body) if f not in weights]
    if len(weights) > 1 or any(
        weight.args[2].args[0].loose or s in weight.args[2].free for weight in weights
    ):
        raise Unsupported("the samples are not equally likely")
    if not events or any(f.op != "indicator" or not f.free <= {s, *n.free} for f in events):
        raise Unsupported("the summand is no event of the sample alone")
    if any(part.op in _READING_VALUES for part in subterms(*events)):
        raise Unsupported("the event asks for more than which entries are equal")
    count = facts.detached(facts.laws.over(type_, _counted, n))
    fresh = real(make("indicator", make("eq", _distinct(type_, s), n)))
    each = _recognised(times(*events), fresh, type_, s, within)
    weight, scale, sign = times(*weights), times(), 1 if eq.new_side(each) is fresh else -1
    reasons = [(weight, each)]
    if weights:
        c = real(weights[0].args[2].args[0])
        scale, law = laws.power(c, n), within.detached(facts.laws.over(type_, laws.equal_weights, c, s))
        if not (length := within.prove(make("eq", make("len", s), n))):
            raise Unsupported("the length is not known")
        law = eq.continued(law, length, lambda exponent: laws.power(c, exponent))
        reasons.append((times(sign, fresh), law))
    # The total weight stays as it is, for the rule that knows it.
    base = times(int(sign < 0), weight)
    new = plus(base, times(sign, scale, fresh))
    whole = big_operator("sum", s, real(body), domain)
    step = eq.under_binder(whole, s, combination(body, new, *reasons))
    result = plus(big_operator("sum", s, base, domain), times(sign, scale, eq.new_side(count)))
    return combination(total, result, (1, step), (times(sign, scale), count))


def _recognised(event: Term, fresh: Term, type_: Type, s: Term, facts: Facts) -> Theorem:
    """That the event is `fresh`, or its complement."""
    claims = [equal(event, fresh), equal(event, minus(1, fresh))]
    for claim in (it for it in claims if not facts.checker.refutes(it, facts.context)):
        for law in (_at_most_length, _by_position, _by_counts):
            context = facts.context.refocused().knowing(facts.laws.over(type_, law, s))
            if found := facts.checker.prove(claim, context, BY_DEPTH[0]):
                return found
    raise Unsupported("the event is not about repeats")
