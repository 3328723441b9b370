"""Proofs that sums equal their polynomials. The steps follow those of `kernel/sums.py`."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, reduce
from itertools import permutations

from symnfl.coq.export import big_operators
from symnfl.coq.export.expressions import Equation, Expression, NotExported
from symnfl.coq.export.forms import Forms
from symnfl.coq.export.reflection import by_ring
from symnfl.coq.export.translation import item_of, real
from symnfl.logic.build import big_operator, number
from symnfl.logic.terms import Term, instantiate, make, open_lambda, substitute
from symnfl.logic.types import REAL, Fin
from symnfl.proof.kernel import polynomial as poly
from symnfl.proof.kernel import sums as kernel_sums
from symnfl.proof.kernel.domains import filtered, member

# Each variable with its domain, outermost first.
Binders = tuple[tuple[Term, Term], ...]
# A polynomial in atoms, and that a sum equals it.
Result = tuple[Term, Equation]


def nested(binders: Binders, body: Term) -> Term:
    return reduce(lambda inner, it: big_operator("sum", it[0], inner, it[1]), reversed(binders), body)


def product(factors: Sequence[Term]) -> Term:
    return reduce(lambda a, b: make("mul", a, b), map(real, factors)) if factors else number(1, REAL)


def _combination(summands: Sequence[tuple[Term, Term]]) -> Term:
    """In the shape of `combined`, in Laws.v."""
    return reduce(lambda rest, it: make("add", make("mul", *it), rest), reversed(summands), number(0, REAL))


class Summation:
    def __init__(self, forms: Forms) -> None:
        self._forms, self._tr = forms, forms.translation
        self.expansion, self._monomial = cache(self._expansion), cache(self._of_monomial)

    def _expansion(self, t: Term) -> Result:
        forms = self._forms
        moved, first = big_operators.over_normal_domain(forms, t)
        x, _ = open_lambda(t.args[2], t)
        result, equal = self._summed(((x, moved.args[0]),), real(filtered(t, x)))
        first = first if t.type == REAL else first.under("IZR", "R")
        return result, first.then(big_operators.as_real(self._tr, moved)[1], equal).as_lemma()

    def _inside(self, binders: Binders, equal: Equation) -> Equation:
        for x, domain in reversed(binders):
            equal = self._tr.pointwise(self._tr.call("@sum", x.type, domain), REAL, x, equal)
        return equal

    def _summed(self, binders: Binders, body: Term) -> Result:
        """By linearity. The factors that hold no variable come out at once."""
        forms, tr, variables = self._forms, self._tr, dict(binders)
        if not binders:
            return forms.expanded(body), forms.number(body)
        grouped: dict[poly.Monomial, poly.Polynomial] = {}
        for factors, coefficient in poly.in_order(forms.kernel.polynomial(body)):
            inside = tuple(it for it in factors if kernel_sums.mentions(it, variables))
            grouped.setdefault(inside, {})[tuple(it for it in factors if it not in inside)] = coefficient
        summands = [(poly.to_term(outside, REAL), product(inside)) for inside, outside in grouped.items()]
        parts = [self._monomial(binders, inside) for inside in grouped]
        if len(summands) == 1 and summands[0][0] is number(1, REAL):
            return parts[0][0], self._inside(binders, forms.number(body)).then(parts[0][1])
        equal = forms.equation(body, _combination(summands))
        for x, domain in reversed(binders):
            listed: Expression = tr.call("NoSummand", x.type)
            for factor, f in reversed(summands):
                listed = tr.call("Summand", x.type, factor, tr.fun(x, f), listed)
            summands = [(factor, nested(((x, domain),), f)) for factor, f in summands]
            whole = tr.fun(x, equal.left)
            proof = tr.call("sum_linear", x.type, domain, listed, whole, tr.fun(x, equal))
            equal = Equation(
                "R", tr.call("@sum", x.type, domain, whole), tr.term(_combination(summands)), proof
            )
        return self._with_values(equal, summands, parts)

    def _with_values(
        self, equal: Equation, summands: Sequence[tuple[Term, Term]], parts: Sequence[Result]
    ) -> Result:
        """With each summand's sum replaced by its value."""
        tr = self._tr
        result = _combination(
            [(factor, value) for (factor, _), (value, _) in zip(summands, parts, strict=True)]
        )
        rest = tr.converts(number(0, REAL))
        for (factor, _), (_, part) in zip(reversed(summands), reversed(parts), strict=True):
            scaled = part.under(tr.call("Rmult", factor), "R")
            proof = "@f_equal2", "R", "R", "R", "Rplus", scaled.left, scaled.right, rest.left, rest.right
            sides = ("Rplus", scaled.left, rest.left), ("Rplus", scaled.right, rest.right)
            rest = Equation(
                "R", *sides, (*proof, scaled.witness, rest.witness) if scaled.proof or rest.proof else None
            )
        return result, equal.then(rest)

    def _of_monomial(self, binders: Binders, factors: poly.Monomial) -> Result:
        result, equal = (
            self._merged(binders, factors)
            or self._summed_out(binders, factors)
            or self._grouped(binders, factors)
        )
        return result, Equation(
            "R", self._tr.term(nested(binders, product(factors))), self._tr.term(result), equal.proof
        ).as_lemma()

    def _merged(self, binders: Binders, factors: poly.Monomial) -> Result | None:
        """A factor that is a sum joins the binders."""
        tr, variables = self._tr, dict(binders)
        for i, factor in enumerate(factors):
            if factor.op == "sum" and not kernel_sums.mentions(factor.args[0], variables):
                x, body = open_lambda(factor.args[2], *factors, *variables, *variables.values())
                own, rest = ((x, factor.args[0]),), product(factors[:i] + factors[i + 1 :])
                each, inner = big_operators.as_real(tr, factor)[1], real(body)
                if len(factors) > 1:
                    inner = make("mul", rest, inner)
                    scaled = tr.call("sum_scaled", x.type, factor.args[0], rest, tr.fun(x, real(body)))
                    each = by_ring(tr, product(factors), make("mul", rest, real(factor))).then(
                        each.under(tr.call("Rmult", rest), "R"),
                        tr.law(
                            nested(own, inner), make("mul", rest, nested(own, real(body))), scaled
                        ).reversed(),
                    )
                result, equal = self._summed(binders + own, inner)
                return result, self._inside(binders, each).then(equal)
        return None

    def _summed_out(self, binders: Binders, factors: poly.Monomial) -> Result | None:
        """A factor [x == t] leaves one term."""
        forms, tr = self._forms, self._tr
        for factor in factors:
            for x, domain in binders:
                if domain.op == "entries" or not (
                    value := kernel_sums.forced_value(factor, x, forms.kernel.polynomial)
                ):
                    continue
                others, own = tuple(it for it in binders if it[0] is not x), ((x, domain),)
                rest = product([it for it in factors if it is not factor])
                ordered = make("mul", real(factor), rest)
                left = make(
                    "mul", real(make("indicator", member(value, domain))), substitute(rest, {x: value})
                )
                proof = tr.call(
                    "sum_out",
                    *big_operators.listing(tr, domain, x),
                    *(value, tr.fun(x, factor.args[0]), tr.fun(x, rest), self._distinct(domain, x)),
                    tr.fun(x, forms.same(factor.args[0], make("eq", x, value))),
                )
                each = self._inside(own, by_ring(tr, product(factors), ordered))
                each = each.then(tr.law(nested(own, ordered), left, proof))
                result, equal = self._summed(others, left)
                moved = self._reordered(binders, others + own, product(factors))
                return result, moved.then(self._inside(others, each), equal)
        return None

    def _distinct(self, domain: Term, x: Term) -> Expression:
        tr = self._tr
        if domain.op == "sequences":
            return tr.call("distinct_sequences", tr.finite(item_of(x.type)), *domain.args)
        return (
            tr.call("distinct_range", *domain.args)
            if domain.args
            else ("elements_distinct", tr.finite(x.type))
        )

    def _grouped(self, binders: Binders, factors: poly.Monomial) -> Result:
        """Binders that share no factor are summed apart."""
        *apart, last = kernel_sums.linked_groups(dict(binders), factors)
        if not apart:
            return self._closed(binders, factors)
        others, own = tuple(it for it in binders if it[0] not in last), tuple(last.items())
        inner, each = self._summed(own, product(factors))
        result, equal = self._summed(others, inner)
        moved = self._reordered(binders, others + own, product(factors))
        return result, moved.then(self._inside(others, each), equal)

    def _closed(self, binders: Binders, factors: poly.Monomial) -> Result:
        """The sum is an atom, with its binders in the kernel's order."""
        forms, tr, body = self._forms, self._tr, product(factors)
        total = kernel_sums.closed(
            dict(binders), poly.to_term(poly.unknown(*factors)), forms.kernel.polynomial
        )
        result, x = poly.to_term(total, REAL), binders[0][0]
        if result.op == "number" and isinstance(x.type, Fin):
            return result, tr.law(nested(binders, body), result, "sum_over_fin", x.type.size)
        [[atom]] = total
        for order in permutations(binders):
            if opened := self._opened(atom, order):
                inner, equal = opened
                if len(binders) == 1:
                    each = by_ring(tr, body, inner)
                elif forms.expanded(inner) is forms.expanded(body):
                    each = forms.number(body).then(forms.number(inner).reversed())
                else:
                    continue
                return result, self._reordered(binders, order, body).then(
                    self._inside(order, each), equal.reversed()
                )
        raise NotExported("a sum's binders do not match those of its normal form")

    def _opened(self, total: Term, binders: Binders) -> Result | None:
        """The body of nested sums at these variables, and that the whole is its sum: all as reals."""
        if not binders:
            return real(total), self._tr.converts(real(total))
        x, domain = binders[0]
        if total.op != "sum" or total.args[0] is not domain:
            return None
        inner = self._opened(instantiate(total.args[2], x), binders[1:])
        return inner and (
            inner[0],
            big_operators.as_real(self._tr, total)[1].then(self._inside(binders[:1], inner[1])),
        )

    def _reordered(self, binders: Binders, wanted: Binders, body: Term) -> Equation:
        tr, now = self._tr, list(binders)
        result = tr.converts(nested(binders, body))
        for i, binder in enumerate(wanted):
            for j in range(now.index(binder), i, -1):
                (x, outer), (y, inner) = pair = now[j - 1], now[j]
                core = nested(tuple(now[j + 1 :]), body)
                proof = tr.call("sum_swap", x.type, y.type, outer, inner, tr.fun(x, tr.fun(y, core)))
                swap = tr.law(nested(pair, core), nested(pair[::-1], core), proof)
                result = result.then(self._inside(tuple(now[: j - 1]), swap))
                now[j - 1], now[j] = now[j], now[j - 1]
        return result
