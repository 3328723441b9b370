"""Proofs that numbers equal their polynomials. One certificate covers all the arithmetic around the atoms."""

from __future__ import annotations

from fractions import Fraction
from functools import cache, reduce

from symnfl.coq.certificates.syntax import Syntax, integer
from symnfl.coq.export import big_operators
from symnfl.coq.export.expressions import Equation, Expression, computed
from symnfl.coq.export.forms import Forms
from symnfl.coq.export.reflection import Reflection, by_ring, kind_of, ring_operation
from symnfl.coq.export.translation import real
from symnfl.logic.build import number
from symnfl.logic.terms import Term, make, open_lambda
from symnfl.logic.types import BOOL, INT, REAL
from symnfl.logic.whnf import whnf
from symnfl.proof.kernel import polynomial as poly
from symnfl.proof.kernel.domains import filtered
from symnfl.proof.kernel.normal import by_definition, primitive

# Coq evaluates an expression as a tree, so a larger part gets a lemma of its own.
_MOST_OPERATIONS = 60
_ONE = number(1, REAL)


def expansion(forms: Forms, t: Term) -> Equation:
    tr, target = forms.translation, forms.expanded(t)
    if real(t) is target:
        return tr.converts(target)
    return Expansion(forms).equation(real(t), target, t)


def whole_normal_form(forms: Forms, t: Term) -> Equation:
    target = forms.kernel.term(t)
    if target.op == "floor" and target.args[0] is forms.expanded(t):
        return forms.translation.law(t, target, "whole_is_floor", t, forms.expanded(t), forms.number(t))
    return Expansion(forms).equation(t, target, t)


class Expansion(Reflection):
    """A problem in which the checker expands each part that is not arithmetic to its polynomial."""

    def __init__(self, forms: Forms) -> None:
        super().__init__(forms.translation)
        self._forms = forms
        self._root: Term | None = None
        self.expanded, self._condition = cache(self._expanded), cache(self._expanded_condition)
        self._inverse, self._whole = cache(self._expanded_inverse), cache(self._by_its_lemma)

    def equation(self, left: Term, right: Term, root: Term | None = None) -> Equation:
        """The right side is taken as it stands. The root gets no lemma of its own: this is that lemma."""
        tr, self._root = self._translation, root
        sides = self.expanded(left), self.number(right)
        if sides[0] == sides[1]:
            return tr.converts(left, right)
        match self.problem.given, sides[0]:
            case [(_, slot, new)], ("RUnknown", i) | ("ToReal", ("ZUnknown", i)) if (
                slot == i and new == sides[1]
            ):
                return tr.law(left, right, self._equations[0])
        return tr.law(left, right, self.proof(self.atom((f"{kind_of(left)}Eq", *sides))))

    def _expanded(self, t: Term) -> Syntax:
        forms = self._forms
        if t is forms.kernel.term(t) and t.op != "floor":
            return self.number(t)
        if (head := whnf(t, forms.unfolding)) is not t:
            if forms.head(t).proof is None:
                return self.expanded(head)
            return self._leaf(t, forms.expanded(t), _lifted(t, forms.head(t)).then(forms.number(head)))
        if defined := by_definition(t):
            return self.expanded(defined)
        if simpler := forms.kernel.simpler(t):
            return self._leaf(
                t, forms.expanded(t), _lifted(t, forms.simpler(t, simpler)).then(forms.number(simpler))
            )
        return self._operation(t) or self._leaf(t, *_operator(forms, t))

    def _part(self, t: Term) -> Syntax:
        if t is not self._root and _size(self._forms, t) > _MOST_OPERATIONS:
            return self._whole(t)
        return self.expanded(t)

    def _by_its_lemma(self, t: Term) -> Syntax:
        return self._leaf(t, self._forms.expanded(t), self._forms.number(t))

    def _operation(self, t: Term) -> Syntax | None:
        match t.op, t.args:
            case "indicator", (condition,):
                return "Indicator", self._condition(condition)
            case "if", (condition, a, b):
                return f"{kind_of(t)}If", self._condition(condition), self._part(a), self._part(b)
            case "div" | "mean", (a, b):
                return "RMul", self._part(a), self._inverse(b)
            case "pow", (base, n) if (
                t.type == REAL and n.op == "number" and n.data > 0 and not _is_atom(self._forms, t)
            ):
                return "Power", self._part(base), int(n.data)
        return ring_operation(t, self._part)

    def _expanded_condition(self, t: Term) -> Syntax:
        equal, new = self._forms.normal(t), self.condition(self._forms.kernel.term(t))
        return self.rewritten(BOOL, self._translation.term(t), new, equal) if equal.proof else new

    def _expanded_inverse(self, t: Term) -> Syntax:
        literal = t.args[0] if t.op == "to_real" else t
        if literal.op == "number" and literal.data > 0 and literal.data.denominator == 1:
            return "Inverse", int(literal.data)
        new, equal = _inverse(self._forms, t)
        return self.rewritten(REAL, equal.left, self.number(new), equal)

    def _leaf(self, t: Term, new: Term, equal: Equation) -> Syntax:
        """The equation says that t, as a real, is `new`."""
        if equal.proof is None and (t.type == REAL or new.op == "to_real"):
            return self.number(new if t.type == REAL else new.args[0])
        return self.rewritten(t.type, self._translation.term(t), self.number(new), equal.as_lemma())


def _size(forms: Forms, t: Term) -> int:
    """Of its arithmetic, where each part that has a lemma of its own counts 1."""
    if t not in forms.sizes:
        head = whnf(t, forms.unfolding)
        head = by_definition(head) or head
        is_arithmetic = head.op in ("add", "sub", "mul", "neg", "div", "mean", "if", "to_real", "pow")
        sizes = (
            [_size(forms, it) for it in head.args if it.type != BOOL]
            if is_arithmetic and t is not forms.kernel.term(t)
            else []
        )
        forms.sizes[t] = 1 + sum(1 if size > _MOST_OPERATIONS else size for size in sizes)
    return forms.sizes[t]


def _lifted(t: Term, equal: Equation) -> Equation:
    return equal.under("IZR", "R") if t.type == INT else equal


def _is_atom(forms: Forms, power: Term) -> bool:
    atom = make("pow", forms.expanded(power.args[0]), forms.kernel.term(power.args[1]))
    return forms.expanded(power) is atom


def _operator(forms: Forms, t: Term) -> tuple[Term, Equation]:
    """For a term that is not arithmetic: a polynomial in atoms, and that the term as a real equals it."""
    tr, target = forms.translation, forms.expanded(t)
    if t.op == "pow":
        return target, _power(forms, t)
    if t.op == "floor":
        return target, _floor(forms, t)
    if t.op in ("factorial", "binomial") and target.op == "number":
        literal, equal = forms.arguments(t)
        result = integer(int(target.data))
        quick = tr.call("quick_binomial" if t.op == "binomial" else "factorial", *literal.args)
        proof = tr.call(f"{t.op}_is", *literal.args, result, computed(("Z.eqb", quick, result)))
        return target, _lifted(t, equal.then(Equation("Z", equal.right, result, proof)))
    atom = forms.kernel.atom(t)
    if t.op == "sum" and real(atom) is not target:
        return forms.summed(t)
    if t.op == "prod" and target is _ONE:
        on_reals, lifted = big_operators.as_real(tr, t)
        x, _ = open_lambda(t.args[2], t)
        ones = tr.pointwise(tr.operator_of(on_reals), REAL, x, forms.number(filtered(t, x)))
        neutral = tr.call("big_neutral", *big_operators.monoid_of(tr, "prod", REAL), x.type, t.args[0])
        return target, lifted.then(ones, Equation("R", ones.right, tr.term(_ONE), neutral))
    return target, _lifted(t, forms.atom(t)) if atom.type == t.type else forms.atom(t)


def _power(forms: Forms, t: Term) -> Equation:
    tr, (base, exponent) = forms.translation, t.args
    if t.type == INT:
        on_reals = make("pow", real(base), exponent)
        return tr.law(real(t), on_reals, "power_as_real", base, exponent, _natural(forms, exponent)).then(
            forms.number(on_reals)
        )
    new, equal = forms.arguments(t)
    if _is_atom(forms, t):
        return equal
    base, n = new.args[0], int(new.args[1].data)
    if n >= 0:
        return equal.then(forms.number(new) if n else tr.converts(_ONE))
    inverted = make("pow", make("div", _ONE, base), number(-n))
    return equal.then(tr.law(new, inverted, "power_of_inverse", base, number(-n)), forms.number(inverted))


def _natural(forms: Forms, t: Term) -> Expression:
    tr = forms.translation
    if t.op == "number":
        return ("Zle_0_pos", int(t.data)) if t.data else ("Z.le_refl", "Z0")
    return tr.call(f"{t.op}_not_negative", tr.finite(t.data if t.op == "card" else t.args[0].type), *t.args)


def _floor(forms: Forms, t: Term) -> Equation:
    tr, (x,), whole = forms.translation, t.args, forms.kernel.term(t)
    if whole.op == "floor" and whole.args[0] is forms.expanded(x):
        return _lifted(t, forms.arguments(t)[1])
    problem = Expansion(forms)
    low, value = problem.number(real(whole)), problem.expanded(x)
    bounds = (
        problem.atom(("RLe", low, value)),
        problem.atom(("RLt", value, ("RAdd", low, problem.number(_ONE)))),
    )
    exact = tr.law(t, whole, "floor_is", x, whole, problem.proof(("And", *bounds)))
    return _lifted(t, exact).then(by_ring(tr, real(whole), forms.expanded(t)))


def _inverse(forms: Forms, t: Term) -> tuple[Term, Equation]:
    """A product of atoms, and that `/ t` equals it."""
    tr, p = forms.translation, forms.kernel.polynomial(t)
    if len(p) > 1:
        scale, rest = primitive(p)
        factors = [poly.to_term(rest, REAL)]
    else:
        monomial, scale = next(iter(p.items()), ((), Fraction(0)))
        factors = [real(it) for it in monomial]
    factors += [number(scale, REAL)] * (scale != 1 or not factors)
    product = reduce(lambda a, b: make("mul", a, b), factors)

    def inverse(x: Term) -> tuple[Term, Equation]:
        if x.op == "number" and x.data == 0:
            new, proof = x, tr.call("Rinv_0")
        elif x.op == "number":
            new = number(1 / x.data, REAL)
            proof = tr.call("inverse_is", x, new, by_ring(tr, make("mul", x, new), _ONE))
        elif x.op == "div":
            new = forms.expanded(x.args[1])
            back = Equation(
                "R", ("Rinv", tr.term(x)), tr.term(x.args[1]), tr.call("inverse_of_inverse", x.args[1])
            )
            proof = back.then(forms.number(x.args[1])).witness
        elif x.op == "mul":
            (a, left), (b, right) = map(inverse, x.args)
            new, proof = make("mul", a, b), tr.call("inverse_of_product", *x.args, a, b, left, right)
        else:
            new, proof = make("div", _ONE, x), tr.call("inverse_as_quotient", x)
        return new, Equation("R", ("Rinv", tr.term(x)), tr.term(new), proof)

    new, equal = inverse(product)
    factored = forms.number(t).then(by_ring(tr, forms.expanded(t), product))
    return new, factored.under("Rinv", "R").then(equal).as_lemma()
