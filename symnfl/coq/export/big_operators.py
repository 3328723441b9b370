"""Proofs that a big operator equals its atom, or splits as its domain does."""

from __future__ import annotations

from collections.abc import Sequence

from symnfl.coq.certificates.syntax import integer
from symnfl.coq.export.expressions import Equation, Expression
from symnfl.coq.export.forms import Forms
from symnfl.coq.export.reflection import by_ring, tautology
from symnfl.coq.export.translation import Translation, item_of, real, rest_of, with_argument
from symnfl.logic.build import TRUE, big_operator, component
from symnfl.logic.terms import Term, domain_of, fresh_variable, instantiate, lam, make, open_lambda
from symnfl.logic.types import INT, REAL, Product, Seq, Type
from symnfl.proof.kernel.domains import JOINS, filtered, instance, listed_elements, member, neutral
from symnfl.proof.kernel.polynomial import balanced

_AS_REAL = {"sum": "zsum_as_real", "prod": "zproduct_as_real", "max": "zmax_as_real", "min": "zmin_as_real"}
_MONOIDS: dict[tuple[str, Type], tuple[str, str]] = {
    ("sum", REAL): ("Rplus", "sum_monoid"),
    ("sum", INT): ("Z.add", "zsum_monoid"),
    ("prod", REAL): ("Rmult", "product_monoid"),
    ("prod", INT): ("Z.mul", "zproduct_monoid"),
}


def monoid_of(tr: Translation, op: str, type_: Type) -> tuple[Expression, ...]:
    """Its type, its operation, its neutral element, and the proof of its laws."""
    if op == "concat":
        join, laws = tr.call("@app", item_of(type_)), tr.call("joined_monoid", item_of(type_))
    else:
        join, laws = _MONOIDS.get((op, type_), ("and", "all_monoid"))
    return tr.type(type_), join, tr.term(neutral(op, type_)), laws


def listing(tr: Translation, domain: Term, x: Term) -> tuple[Expression, ...]:
    """Its elements' type, its list, what makes a member, and the proof that the list holds the members."""
    match domain.op:
        case "universe":
            proof = tr.call("universe_lists", tr.finite(x.type))
        case "sequences":
            proof = tr.call("sequences_lists", tr.finite(item_of(x.type)), *domain.args)
        case "range":
            proof = tr.call("range_lists", *domain.args)
        case _:
            proof = tr.call("entries_lists", x.type, domain)
    return tr.type(x.type), tr.term(domain), tr.fun(x, member(x, domain)), proof


def parts_of(quantified: Term, x: Term) -> set[Term]:
    return {member(x, quantified.args[0]), *(instantiate(part, x) for part in quantified.args[1:])}


def with_filter_folded(tr: Translation, t: Term, x: Term) -> Equation:
    """An `all` equals the one that has its filter inside its body."""
    bare = big_operator("all", x, filtered(t, x), t.args[0])
    if instance(t, x) is instance(bare, x):
        return tr.converts(t)
    return tr.for_all(x, tautology(tr, instance(t, x), instance(bare, x), parts_of(t, x)))


def over_normal_domain(forms: Forms, t: Term) -> tuple[Term, Equation]:
    tr, now, result = forms.translation, t, forms.translation.converts(t)
    for i, old in enumerate(t.args[0].args):

        def context(new: Term, now: Term = now, i: int = i) -> Term:
            return with_argument(now, 0)(with_argument(now.args[0], i)(new))

        new = forms.kernel.term(old)
        now, result = context(new), result.then(tr.within(context, old, new, forms.normal(old)))
    return now, result


def as_real(tr: Translation, t: Term) -> tuple[Term, Equation]:
    """The same operator on reals, which equals the term as a real."""
    x, body = open_lambda(t.args[2], t)
    if t.type == REAL:
        return t, tr.converts(t)
    if t.op in JOINS:
        new, given = big_operator(t.op, x, real(filtered(t, x)), t.args[0]), [tr.fun(x, filtered(t, x))]
    else:
        new, given = make(t.op, *t.args[:2], lam(x, real(body))), [tr.term(it) for it in t.args[1:]]
    return new, tr.law(real(t), new, _AS_REAL[t.op], x.type, t.args[0], *given)


def atom(forms: Forms, t: Term, target: Term) -> Equation:
    """If they differ in type, both are taken as reals."""
    tr, (t, result) = forms.translation, over_normal_domain(forms, t)
    x, _ = open_lambda(t.args[2], t, target)
    if t.op == "all":
        new = instantiate(target.args[2], x)
        each = tr.within(
            lambda it: make("implies", member(x, t.args[0]), it),
            filtered(t, x),
            new,
            forms.normal(filtered(t, x)),
        )
        return result.then(with_filter_folded(tr, t, x), tr.for_all(x, each))
    old, new = (filtered(it, x) if t.op in JOINS else instantiate(it.args[2], x) for it in (t, target))
    if old.type == new.type and t.op not in ("argmin", "argmax"):
        return result.then(_with_other_functions(forms, t, x, forms.normal(old)))
    each = forms.number(old).then(by_ring(tr, real(new), forms.expanded(old)).reversed())
    if t.op in ("argmin", "argmax"):
        return result.then(_with_other_functions(forms, t, x, each))
    (on_reals, lifted), (_, lowered) = as_real(tr, t), as_real(tr, target)
    result = result.under("IZR", "R") if t.type == INT else result
    return result.then(lifted, _with_other_functions(forms, on_reals, x, each), lowered.reversed())


def _with_other_functions(forms: Forms, t: Term, x: Term, each: Equation) -> Equation:
    """With the body that the equation gives, and with its filter folded in or made normal."""
    tr = forms.translation
    if t.op in JOINS:
        return tr.pointwise(tr.operator_of(t), t.type, x, each)
    keep = instantiate(t.args[1], x)
    hole = fresh_variable("keep", t.args[1].type, t, x)
    filtered_by = tr.fun(hole, tr.call(tr.operator_of(t), hole, tr.fun(x, each.left)))
    first = tr.pointwise(filtered_by, t.type, x, forms.normal(keep))
    return first.then(tr.pointwise((tr.operator_of(t), tr.fun(x, forms.kernel.term(keep))), t.type, x, each))


def splitting(forms: Forms, t: Term, target: Term) -> Equation:
    """For the term that the kernel's `split` gives."""
    tr, (t, result) = forms.translation, over_normal_domain(forms, t)
    domain, (x, _) = t.args[0], open_lambda(t.args[2], t)
    size = forms.kernel.value(make("sub", *domain.args[::-1])) if domain.op == "range" else None
    if (items := listed_elements(domain, None if size is None else int(size))) is not None:
        return result.then(_as_fold(tr, t), _written_out(forms, t, items, size is not None and int(size)))
    if domain.op == "universe":
        return result.then(_over_components(tr, t))
    sequence, monoid, f = domain.args[0], monoid_of(tr, t.op, t.type), tr.fun(x, filtered(t, x))
    if sequence.op == "if":
        return result.then(forms.through_if(lambda s: with_argument(t, 0)(make("entries", s)), sequence))
    folded = _as_fold(tr, t)
    if sequence.op == "append":
        left, right = (_as_fold(tr, part) for part in target.args)
        apart = tr.call("big_app", *monoid, x.type, f, *sequence.args)
        hole = fresh_variable("h", t.type, t)
        first = left.under(tr.fun(hole, make(target.op, hole, target.args[1])), left.type)
        unfolded = first.then(right.under((monoid[1], left.right), left.type)).reversed()
    else:
        y, inner = open_lambda(target.args[2], target)
        apart = tr.call(
            "big_joined", *monoid, x.type, f, y.type, sequence.args[0], tr.fun(y, filtered(sequence, y))
        )
        outer = tr.call("@big", y.type, *monoid[:3], sequence.args[0])
        unfolded = _as_fold(tr, target).then(tr.pointwise(outer, t.type, y, _as_fold(tr, inner))).reversed()
    return result.then(folded, Equation(folded.type, folded.right, unfolded.left, apart), unfolded)


def _as_fold(tr: Translation, t: Term) -> Equation:
    """It equals `big` over its domain. Only for `all` does that need a proof."""
    domain, (x, _) = t.args[0], open_lambda(t.args[2], t)
    body = filtered(t, x)
    fold = tr.call("@big", x.type, *monoid_of(tr, t.op, t.type)[:3], domain, tr.fun(x, body))
    if t.op != "all":
        return Equation(tr.type(t.type), tr.term(t), fold)
    guarded = make("implies", member(x, domain), body)
    result = tr.for_all(x, tautology(tr, instance(t, x), guarded, parts_of(t, x)))
    return result.then(
        Equation("Prop", result.right, fold, tr.call("all_as_big", *listing(tr, domain, x), tr.fun(x, body)))
    )


def _written_out(forms: Forms, t: Term, items: Sequence[Term], size: int) -> Equation:
    """From `big` over its domain to its terms, joined as the kernel joins them."""
    tr, domain, (x, _) = forms.translation, t.args[0], open_lambda(t.args[2], t)
    monoid, f = monoid_of(tr, t.op, t.type), tr.fun(x, filtered(t, x))
    sequence = fresh_variable("s", Seq(x.type), t)
    fold = tr.fun(sequence, tr.call("@big", x.type, *monoid[:3], sequence, f))
    listed = Equation(tr.type(sequence.type), tr.term(domain), tr.listed(x.type, items))
    if domain.op == "range":
        length = forms.normal(make("sub", *domain.args[::-1]))
        listed = Equation(
            listed.type,
            listed.left,
            listed.right,
            tr.call("range_listed", *domain.args, integer(size), length),
        )

    def tree(part: Sequence[Term]) -> Expression:
        half = (len(part) + 1) // 2
        if len(part) < 2:
            return tr.call("Leaf", x.type, *part) if part else tr.call("Nothing", x.type)
        return tr.call("Fork", x.type, tree(part[:half]), tree(part[half:]))

    def joined(last: Term) -> Term:
        return (
            balanced(JOINS[t.op], [filtered(t, last if it is TRUE else it) for it in items])
            if items
            else neutral(t.op, t.type)
        )

    result = listed.under(fold, tr.type(t.type))
    exact = forms.at_value(t, joined, TRUE) if TRUE in items else tr.converts(joined(TRUE))
    return result.then(
        Equation(
            result.type, result.right, exact.left, tr.call("big_bracketed", *monoid, x.type, f, tree(items))
        ),
        exact,
    )


def _over_components(tr: Translation, t: Term) -> Equation:
    """An operator over all tuples equals one for each component, nested."""
    tuples = domain_of(t.args[0])
    assert isinstance(tuples, Product)
    first = fresh_variable("x", tuples.items[0], t)
    rest = fresh_variable("y", rest_of(tuples), t, first)
    others = [rest] if len(tuples.items) == 2 else [component(rest, i) for i in range(len(tuples.items) - 1)]
    inner = big_operator(t.op, rest, filtered(t, make("tuple", first, *others)))
    nested, (p, _) = big_operator(t.op, first, inner), open_lambda(t.args[2], t)
    f = tr.fun(p, filtered(t, p))
    if t.op == "all":
        folded = with_filter_folded(tr, t, p)
        result = folded.then(
            Equation("Prop", folded.right, tr.term(nested), tr.call("all_pairs", first.type, rest.type, f))
        )
    else:
        types = tr.finite(first.type), tr.finite(rest.type)
        result = tr.law(t, nested, "big_pairs", *monoid_of(tr, t.op, t.type), *types, f)
    if len(tuples.items) == 2:
        return result
    deeper = _over_components(tr, inner)
    return result.then(
        tr.for_all(first, deeper)
        if t.op == "all"
        else tr.pointwise(tr.operator_of(nested), t.type, first, deeper)
    )
