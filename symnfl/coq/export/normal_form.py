"""Proofs that terms equal their normal forms.

The kernel gives each target, and the cases follow its own. So a change to `kernel/normal.py` needs one here.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

from symnfl.coq.export import big_operators, formulas, numbers, sums
from symnfl.coq.export.expressions import Equation, Expression, NotExported
from symnfl.coq.export.forms import Forms
from symnfl.coq.export.translation import Translation, with_argument
from symnfl.logic.build import FALSE, TRUE
from symnfl.logic.signatures import BIG_OPERATORS
from symnfl.logic.terms import Term, domain_of, fresh_variable, instantiate, make, rebuild, subterms
from symnfl.logic.types import BOOL, INT, REAL, Function, Product
from symnfl.logic.whnf import Unfolding, head_step, whnf
from symnfl.proof.kernel.normal import normaliser
from symnfl.proof.kernel.polynomial import to_term

# Coq converts this to True, but the printer does not know it for that.
_HIDDEN_TRUE = make("project", make("tuple", TRUE, TRUE), data=0)


class NormalForms(Forms):
    def __init__(self, translation: Translation, unfolding: Unfolding) -> None:
        self.translation, self.unfolding, self.kernel = translation, unfolding, normaliser(unfolding)
        self.head, self.normal, self.atom = cache(self._head), cache(self._normal), cache(self._atom)
        self.same, self.number = cache(self._same), cache(self._number)
        self.summed, self.sizes = sums.Summation(self).expansion, {}

    def expanded(self, t: Term) -> Term:
        """A number's polynomial, as a real."""
        return to_term(self.kernel.polynomial(t), REAL)

    def _number(self, t: Term) -> Equation:
        return numbers.expansion(self, t).as_lemma()

    def equation(self, left: Term, right: Term) -> Equation:
        """The left side's polynomial equals the right side, as that stands."""
        return numbers.Expansion(self).equation(left, right)

    def _same(self, a: Term, b: Term) -> Equation:
        if a is b:
            return self.translation.converts(a)
        if self.kernel.term(a) is not self.kernel.term(b):
            raise NotExported("two terms that should have one normal form do not")
        return self.normal(a).then(self.normal(b).reversed())

    def at_value(self, scope: Term, instance: Callable[[Term], Term], value: Term) -> Equation:
        """From the instance that Coq finds by substitution in `scope`, to the kernel's.

        They differ only where a filter becomes the constant True, since that is printed as no filter.
        """
        has_bare_filter = (t.op in BIG_OPERATORS and t.args[1].args[0].op == "bound" for t in subterms(scope))
        if value is TRUE and any(has_bare_filter):
            return self.same(instance(_HIDDEN_TRUE), instance(value))
        return self.translation.converts(instance(value))

    def _head(self, t: Term) -> Equation:
        tr = self.translation
        if whnf(t, self.unfolding) is t:
            return tr.converts(t)
        first, head = tr.converts(t), None
        if t.op in ("apply", "project"):
            head = whnf(t.args[0], self.unfolding)
            first = tr.within(with_argument(t, 0), t.args[0], head, self.head(t.args[0]))
            t = with_argument(t, 0)(head)
        if (reduced := head_step(t, self.unfolding)) is None:
            return first
        if head and head.op == "if":
            first = first.then(self.through_if(with_argument(t, 0), head))
        elif head and head.op == "lambda":
            first = first.then(self.at_value(head, lambda value: instantiate(head, value), t.args[1]))
        return first.then(self.head(reduced))

    def through_if(self, context: Callable[[Term], Term], choice: Term) -> Equation:
        tr, whole, (condition, *branches) = self.translation, context(choice), choice.args
        x = fresh_variable("h", choice.type, whole)
        inside = make("if", condition, *map(context, branches))
        return tr.law(whole, inside, "if_inside", x.type, whole.type, tr.fun(x, context(x)), *choice.args)

    def _normal(self, t: Term) -> Equation:
        tr, target = self.translation, self.kernel.term(t)
        if target is t:
            return tr.converts(t)
        if (head := whnf(t, self.unfolding)) is not t:
            found = self.head(t).then(self.normal(head))
        elif t.type in (INT, REAL):
            found = self.number(t) if t.type == REAL else numbers.whole_normal_form(self, t)
        else:
            found = formulas.normal_form(self, t) if t.type == BOOL else self._other(t, target)
        return Equation(found.type, tr.term(t), tr.term(target), found.proof).as_lemma()

    def arguments(self, t: Term) -> tuple[Term, Equation]:
        """The same operator on normal arguments."""
        new = rebuild(t, tuple(map(self.kernel.term, t.args)))
        return new, self.translation.argumentwise(t, new, lambda old, _: self.normal(old))

    def _other(self, t: Term, target: Term) -> Equation:
        tr = self.translation
        if isinstance(t.type, Product):
            return self.arguments(
                make("tuple", *(make("project", t, data=i) for i in range(len(t.type.items))))
            )[1]
        if isinstance(t.type, Function):
            x = fresh_variable("p", domain_of(t), t)
            everywhere = self.normal(make("apply", t, x))
            proof = "@functional_extensionality", x.type, t.type.result, t, target, tr.fun(x, everywhere)
            return tr.law(t, target, *proof) if everywhere.proof else tr.converts(t, target)
        if t.op in ("if", "append"):
            new, equal = self.arguments(t)
            if new is target:
                return equal
            return equal.then(self._choice(new, target) if t.op == "if" else self._rebracketed(new, target))
        if simpler := self.kernel.simpler(t):
            return self.simpler(t, simpler).then(self.normal(simpler))
        return self.atom(t)

    def _choice(self, t: Term, target: Term) -> Equation:
        condition, a, b = t.args
        if condition.op == "bool":
            return self.translation.law(
                t, target, "if_false" if condition is FALSE else "if_true", t.type, a, b
            )
        if a is b:
            return self.translation.law(t, target, "if_same", t.type, condition, a)
        return self.translation.law(t, target, "if_not", t.type, condition.args[0], a, b)

    def _rebracketed(self, a: Term, b: Term) -> Equation:
        """Two ways of joining the same sequences."""
        tr, x = self.translation, fresh_variable("s", a.type)

        def tree(s: Term) -> Expression:
            if s.op == "list" and len(s.args) > 1:
                s = make(
                    "append", make("list", s.args[0], type=s.type), make("list", *s.args[1:], type=s.type)
                )
            if s.op == "append":
                return tr.call("Fork", s.type, *map(tree, s.args))
            return tr.call("Nothing", s.type) if s.op == "list" and not s.args else tr.call("Leaf", s.type, s)

        def joined(s: Term) -> Equation:
            monoid, identity = big_operators.monoid_of(tr, "concat", s.type), tr.fun(x, x)
            flat = tr.call("@big", s.type, *monoid[:3], tr.call("@leaves", s.type, tree(s)), identity)
            proof = tr.call("big_bracketed", *monoid, s.type, identity, tree(s))
            return Equation(tr.type(s.type), flat, tr.term(s), proof)

        return joined(a).reversed().then(joined(b))

    def simpler(self, t: Term, simpler: Term) -> Equation:
        """For the term that the kernel's method of this name gives."""
        if t.op != "at":
            return big_operators.splitting(self, t, simpler)
        items, tr = self.kernel.term(t.args[0]), self.translation
        if items.op != "if":
            return self.arguments(t)[1].then(tr.converts(simpler))
        first = tr.within(with_argument(t, 0), t.args[0], items, self.normal(t.args[0]))
        return first.then(self.through_if(with_argument(t, 0), items))

    def _atom(self, t: Term) -> Equation:
        """A big operator's atom may differ from it in type. Then both are taken as reals."""
        tr, atom = self.translation, self.kernel.atom(t)
        if atom is t:
            return tr.converts(t)
        if t.op in BIG_OPERATORS:
            return big_operators.atom(self, t, atom)
        if t.op not in ("apply", "project"):
            return self.arguments(t)[1]
        return tr.argumentwise(
            t, atom, lambda old, _: self.atom(old) if old is t.args[0] else self.normal(old)
        )
