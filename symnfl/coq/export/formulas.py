"""Proofs that formulas equal their normal forms."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from symnfl.coq.certificates.syntax import Syntax, integer
from symnfl.coq.export.big_operators import parts_of, with_filter_folded
from symnfl.coq.export.expressions import Equation, NotExported
from symnfl.coq.export.forms import Forms
from symnfl.coq.export.numbers import Expansion
from symnfl.coq.export.reflection import Reflection, connective, is_comparison, is_logic, tautology
from symnfl.coq.export.translation import Translation, item_of, kept, rest_of, witnessed
from symnfl.logic.build import FALSE, TRUE, conjunction
from symnfl.logic.terms import Term, lam, make, open_lambda
from symnfl.logic.types import Fin, Product
from symnfl.logic.whnf import whnf
from symnfl.proof.kernel.domains import filtered, instance, member

# A certificate splits cases on each of them, so a larger formula is taken one connective at a time.
_MOST_LEAVES = 8


def normal_form(forms: Forms, t: Term) -> Equation:
    """The formula is in weak head normal form."""
    tr, target = forms.translation, forms.kernel.term(t)
    if is_logic(t):
        return _logic(forms, t, target)
    if is_comparison(t):
        expansion = Expansion(forms)
        sides = expansion.comparison(t, expansion.expanded), expansion.formula(target)
        return (
            tr.converts(t, target)
            if sides[0] == sides[1]
            else tr.law(t, target, expansion.proof(("Same", *sides)))
        )
    if t.op == "eq":
        return _equation(forms, t, target)
    if t.op == "any":
        return _existence(forms, t)
    if simpler := forms.kernel.simpler(t):
        return forms.simpler(t, simpler).then(forms.normal(simpler))
    return _universal(forms, t, target) if t.op == "all" else forms.atom(t)


def _reduced(forms: Forms, t: Term) -> Term:
    return t if forms.head(t).proof else whnf(t, forms.unfolding)


def _leaves(forms: Forms, t: Term) -> Iterator[Term]:
    if is_logic(t := _reduced(forms, t)):
        for part in t.args:
            yield from _leaves(forms, part)
    else:
        yield t


def _subformulas(*roots: Term) -> set[Term]:
    found, waiting = set(), list(roots)
    while waiting:
        if is_logic(t := waiting.pop()) and t not in found:
            found.add(t)
            waiting += t.args
    return found


def _logic(forms: Forms, t: Term, target: Term) -> Equation:
    first = [leaf for _, leaf in zip(range(_MOST_LEAVES + 1), _leaves(forms, t), strict=False)]
    leaves = set(first if len(first) <= _MOST_LEAVES else [_reduced(forms, part) for part in t.args])
    common = _subformulas(target) & _subformulas(*map(forms.kernel.term, leaves))
    try:
        return _by_logic(forms, t, target, leaves, {it for it in common if it.op != "not"})
    except NotExported:  # a part that seemed to be passed on whole was not
        return _by_logic(forms, t, target, leaves, set())


def _by_logic(forms: Forms, t: Term, target: Term, leaves: set[Term], whole: set[Term]) -> Equation:
    tr, reflection = forms.translation, Reflection(forms.translation)

    def reify(part: Term) -> Syntax:
        if (part := _reduced(forms, part)) not in leaves:
            return connective(part, reify)
        equal, new = forms.normal(part), reflection.logic(forms.kernel.term(part), whole)
        if equal.proof is None:
            return new
        reflection.assume(("Same", reflection.proposition(part), new), lambda: equal.witness)
        return reflection.proposition(part)

    sides = connective(t, reify), reflection.logic(target, whole)
    return (
        tr.converts(t, target)
        if sides[0] == sides[1]
        else tr.law(t, target, reflection.proof(("Same", *sides)))
    )


def _equation(forms: Forms, t: Term, target: Term) -> Equation:
    """Between things that are neither numbers nor truth values."""
    tr, (new, equal) = forms.translation, forms.arguments(t)
    a, b = new.args
    if a is b:
        return equal.then(tr.law(new, TRUE, "equal_itself", a.type, a))
    if a.op == b.op == "element" and isinstance(a.type, Fin):
        numbers = a.type.size, integer(a.data), integer(b.data)
        return equal.then(tr.law(new, FALSE, "elements_differ", *numbers, ("@eq_refl", "bool", "true")))
    if a.op != b.op or a.op not in ("tuple", "list"):
        return equal if new is target else equal.then(tr.law(new, target, "equal_flipped", a.type, a, b))
    if len(a.args) != len(b.args):
        return equal.then(
            tr.law(new, FALSE, "lengths_differ", item_of(a.type), a, b, ("@eq_refl", "bool", "false"))
        )
    parts = conjunction(make("eq", x, y) for x, y in zip(a.args, b.args, strict=True))
    split = (
        _components(tr, a, b) if a.op == "tuple" else tr.law(new, parts, "lists_equal", item_of(a.type), a, b)
    )
    return equal.then(split, forms.same(parts, target))


def _components(tr: Translation, a: Term, b: Term) -> Equation:
    assert isinstance(a.type, Product)
    first = make("eq", a.args[0], b.args[0])
    rests = [t.args[1] if len(t.args) == 2 else make("tuple", *t.args[1:]) for t in (a, b)]
    both = make("and", first, make("eq", *rests))
    split = tr.law(make("eq", a, b), both, "pairs_equal", a.type.items[0], rest_of(a.type), a, b)
    return (
        split
        if len(a.args) == 2
        else split.then(_components(tr, *rests).under(tr.call("and", first), "Prop"))
    )


def _existence(forms: Forms, t: Term) -> Equation:
    tr, (x, holds) = forms.translation, open_lambda(t.args[2], t)
    never = make("all", *t.args[:2], lam(x, make("not", holds)))
    found, denied = witnessed(t, x), instance(never, x)
    first, exists = tr.converts(t), tr.call("@ex", x.type, tr.fun(x, found))
    if t.args[0].op == "entries":
        first = Equation(
            "Prop", tr.term(t), exists, tr.call("any_entry", x.type, t.args[0], tr.fun(x, kept(t, x)))
        )
    each = tautology(tr, make("not", found), denied, parts_of(t, x))
    proof = tr.call("any_as_all", x.type, tr.fun(x, found), tr.fun(x, denied), tr.fun(x, each))
    return first.then(
        Equation("Prop", exists, tr.term(make("not", never)), proof), forms.normal(make("not", never))
    )


def _universal(forms: Forms, t: Term, target: Term) -> Equation:
    tr, (x, _) = forms.translation, open_lambda(t.args[2], t)
    if t.args[0].op != "entries":
        body = forms.kernel.term(instance(t, x))
        equal = tr.for_all(x, forms.normal(instance(t, x)))
    elif target is TRUE:
        body, inside = TRUE, member(x, t.args[0])
        each = tr.within(partial(make, "implies", inside), filtered(t, x), TRUE, forms.normal(filtered(t, x)))
        each = each.then(tautology(tr, make("implies", inside, TRUE), TRUE, ()))
        equal = with_filter_folded(tr, t, x).then(tr.for_all(x, each))
    else:
        return forms.atom(t)
    if x in body.free:
        return equal
    constant = tr.call("all_constant", x.type, tr.default(x.type), body)
    return equal.then(Equation("Prop", equal.right, tr.term(body), constant))
