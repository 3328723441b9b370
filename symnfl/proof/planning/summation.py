"""Evaluates sums and products by the lemmas that give their closed forms.

So the law of one draw, say, is applied wherever a sum over samples stands, and however it is nested.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial, reduce
from itertools import islice

from symnfl.logic.build import big_operator
from symnfl.logic.terms import Term, make, open_lambda
from symnfl.proof.kernel import polynomial as poly
from symnfl.proof.kernel.normal import expand, normal
from symnfl.proof.kernel.rules import Theorem
from symnfl.proof.planning.checker import Checker, key_of
from symnfl.proof.planning.claims import Claim
from symnfl.proof.planning.lemmas import Lemmas, Rule
from symnfl.proof.planning.patterns import match, match_factors
from symnfl.proof.planning.simplifier import Simplifier, opened
from symnfl.proof.planning.symbols import EVALUATED, kind_of, symbols
from symnfl.proof.planning.written_out import ONE, factors_of, product_of
from symnfl.proof.tactics import conversions as eq
from symnfl.proof.tactics.context import Context
from symnfl.proof.tactics.matching import Binding, bare, cast
from symnfl.proof.tactics.sum_linearity import real

MOST_BINDINGS = 6
DEEPEST = 12  # rules applied to what other rules gave


class Summation(Simplifier):
    def __init__(self, checker: Checker, lemmas: Lemmas) -> None:
        super().__init__(checker)
        self._lemmas = lemmas
        self._evaluated: dict[tuple[Term, object], Theorem | None] = {}
        self._regrouping: set[Term] = set()
        self._depth = 0

    @property
    def has_evaluated(self) -> bool:
        return any(self._evaluated.values())

    def at_top(self, term: Term, context: Context) -> Theorem | None:
        found = super().at_top(term, context)
        if found or term.op not in ("sum", "prod"):
            return found
        operators = dict.fromkeys(f for monomial in expand(term) for f in monomial if f.op in ("sum", "prod"))
        values = {atom: value for atom in operators if (value := self._atom(atom, context))}
        left = (atom for atom in operators if atom not in values and not symbols(atom).isdisjoint(EVALUATED))
        # To find what the weights add up to is no reason to take an event apart.
        if not values or next(left, None) and all(map(_is_total, values.values())):
            return None
        whole = eq.same_value(real(term), normal(real(term)))
        for atom, value in values.items():
            if not whole:
                break
            around = partial(_substituted, expand(eq.new_side(whole)), atom)
            step = eq.respelled(whole, make("eq", real(term), around(real(atom))))
            whole = step and eq.continued(step, value, around)
        if not whole:
            return None
        tidy = cast(normal(eq.new_side(whole)), term.type)
        found = eq.respelled(whole, make("eq", term, tidy)) if tidy else None
        return found and self.further(found, context)

    def _atom(self, atom: Term, context: Context) -> Theorem | None:
        """`real(atom) == value`, for an operator in normal form."""
        key = atom, key_of(context)
        if key not in self._evaluated and atom not in self._regrouping and self._depth < DEEPEST:
            self._regrouping.add(atom)
            self._depth += 1
            try:
                self._evaluated[key] = self._nested(atom, context)
            finally:
                self._regrouping.remove(atom)
                self._depth -= 1
        return self._evaluated.get(key)

    def _nested(self, atom: Term, context: Context) -> Theorem | None:
        binders: dict[Term, Term] = {}
        body = atom
        while body.op == "sum" and body.args[0].free.isdisjoint(binders):
            x, inner = open_lambda(body.args[2], atom, *binders)
            binders[x], body = body.args[0], inner
        if len(binders) < 2:
            return self._by_rules(atom, context) if kind_of(atom) in EVALUATED else None
        kinds = {x: kind_of(big_operator("sum", x, body, domain)) for x, domain in binders.items()}
        evaluated = [x for kind in EVALUATED for x in binders if kinds[x] == kind]
        # A variable that only one weight mentions may be that of a conditional distribution.
        weighted = [x for x in binders if [f.op for f in factors_of(body) if x in f.free] == ["apply"]]
        for x in dict.fromkeys([*evaluated, *weighted]):
            start = eq.same_value(real(atom), _regrouped(binders, x, body))
            if start and (found := self.further(start, context)) is not start:
                return found
        return None

    def _by_rules(self, atom: Term, context: Context) -> Theorem | None:
        for rule in self._lemmas.rules(kind_of(atom)):
            for binding in islice(match(rule.left[0], atom, Binding()), MOST_BINDINGS):
                self.checker.budget.spend(1)
                if _shortens(rule, binding) and (found := self._applied(rule.claim, binding, atom, context)):
                    return self.further(found, context)
        # Merging factors hides the events among them, so it stays only if a rule then applies.
        for merged in self._merged(atom, context) if atom.op == "sum" else ():
            start = eq.respelled(merged, make("eq", real(atom), eq.new_side(merged)))
            if start and (found := self.at_top(eq.new_side(merged), context)):
                return eq.continued(start, found)
        return None

    def _applied(self, claim: Claim, binding: Binding, left: Term, context: Context) -> Theorem | None:
        instance = claim.at(binding)
        if not instance or any(self.checker.refutes(premise, context) for premise in instance.premises):
            return None
        right = normal(real(instance.theorem.conclusion.args[1]))
        found = eq.respelled(instance.theorem, make("eq", real(left), right))
        return found and self.detached(replace(instance, theorem=found), context)

    def _merged(self, atom: Term, context: Context) -> Iterator[Theorem]:
        """The sum with some factors of its terms written as one product."""
        x, body, inside = opened(atom, context)
        for rule in self._lemmas.merges:
            for binding, rest in islice(match_factors(rule.left, list(factors_of(body)), Binding()), 1):
                taken = [f for f in factors_of(body) if f not in rest]
                if len(taken) == len(rule.left):
                    merged = self._applied(rule.claim, binding, product_of(taken), inside)
                    around = partial(make, "mul", real(product_of(list(rest))))
                    if merged and (start := eq.same_value(real(body), around(real(product_of(taken))))):
                        total = big_operator("sum", x, real(body), atom.args[0])
                        yield eq.under_binder(total, x, eq.continued(start, merged, around))


def _is_total(equation: Theorem) -> bool:
    return eq.new_side(equation) is ONE or bare(equation.conclusion.args[0]).args[2].args[0].op == "number"


def _shortens(rule: Rule, binding: Binding) -> bool:
    """`n + 1` must not match the length `m` by taking n to be `m - 1`."""
    lengths = {x.data[0] for size in rule.left[0].args[0].args for x in size.free}
    values = (expand(value) for name, value in binding.values if name in lengths)
    return rule.is_closed_form or all(c > 0 for value in values for c in value.values())


def _regrouped(binders: dict[Term, Term], x: Term, body: Term) -> Term:
    """With the sum over x innermost, and the events that do not depend on x in front of it."""
    factors = list(factors_of(body))
    term = big_operator("sum", x, real(product_of([f for f in factors if x in f.free])), binders[x])
    for factor in sorted((f for f in factors if x not in f.free), key=lambda f: f.op == "indicator"):
        term = make("mul", real(factor), term)
    return reduce(lambda t, y: t if y is x else big_operator("sum", y, t, binders[y]), binders, term)


def _substituted(polynomial: poly.Polynomial, atom: Term, value: Term) -> Term:
    monomials = (
        real(product_of([poly.to_term(poly.constant(c)), *(value if f is atom else f for f in monomial)]))
        for monomial, c in poly.in_order(polynomial)
    )
    return poly.balanced("add", list(monomials) or [real(poly.to_term({}))])
