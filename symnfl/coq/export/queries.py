"""What the kernel asked of z3, proved by a certificate.

The checker knows logic and arithmetic. All else that z3 knows comes as lemmas: those about a term when it is
first seen, and those of equality when the search finds a model that breaks one.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial, reduce
from itertools import pairwise

import networkx as nx

from symnfl.coq.certificates.formulas import residue
from symnfl.coq.certificates.polynomials import Expansion, is_indicator
from symnfl.coq.certificates.search import Model
from symnfl.coq.certificates.syntax import integer
from symnfl.coq.export.congruence import shape_and_arguments, with_arguments
from symnfl.coq.export.expressions import Equation, Expression, Variable, fun
from symnfl.coq.export.normal_form import NormalForms
from symnfl.coq.export.reflection import Reflection, is_comparison, is_logic
from symnfl.coq.export.translation import Argument
from symnfl.logic.build import number
from symnfl.logic.terms import Term, make
from symnfl.logic.types import BOOL, INT, REAL, Fin
from symnfl.proof.kernel.polynomial import order

_ARITHMETIC = ("add", "mul", "number", "to_real", "indicator")


def contradiction(forms: NormalForms, facts: Sequence[tuple[Term, Expression]]) -> Expression:
    """A proof of False from formulas in normal form, each with its proof."""
    return _Query(forms).refute(facts)


def _equal(a: Term, b: Term) -> Term:
    """The way round that the normal form has, for all but numbers and truth values."""
    return make("eq", *sorted((a, b), key=order))


def _implication(premises: Sequence[Term], conclusion: Term) -> Term:
    return reduce(lambda rest, premise: make("implies", premise, rest), reversed(premises), conclusion)


class _Query:
    def __init__(self, forms: NormalForms) -> None:
        self._forms, self._tr = forms, forms.translation
        self._reflection, self._expansion = Reflection(forms.translation), Expansion({})
        self._seen: set[Term] = set()
        self._known: set[Term] = set()
        self._equations: list[Term] = []  # between things that are neither numbers nor truth values
        self._applications: dict[Hashable, list[Term]] = {}  # by shape
        self._conditions: dict[int, Term] = {}  # by the unknown that is their indicator

    def refute(self, facts: Sequence[tuple[Term, Expression]]) -> Expression:
        for fact, proof in facts:
            self._add(fact, partial(lambda it: it, proof))
        return self._reflection.proof("Falsity", self._add_broken_lemmas)

    def _add(self, fact: Term, proof: Callable[[], Expression]) -> bool:
        if fact in self._known:
            return False
        self._known.add(fact)
        self._reflection.assume(self._reflection.formula(fact), proof)
        self._visit(fact)
        return True

    def _add_law(self, fact: Term, *proof: Argument) -> None:
        self._add(fact, partial(self._tr.call, *proof))

    def _visit(self, t: Term) -> None:
        if t in self._seen:
            return
        self._seen.add(t)
        parts, tr, reflection = t.args, self._tr, self._reflection
        if t.op == "indicator":
            condition = t.args[0]
            self._conditions[2 * reflection.slot(condition)] = condition
            if is_comparison(condition):
                link = "Same", reflection.proposition(condition), reflection.formula(condition)
                reflection.assume(link, partial(tr.call, "@eq_refl", "Prop", condition))
        elif t.op == "if" and not is_logic(t):
            condition, a, b = t.args
            self._add(make("if", condition, _equal(t, a), _equal(t, b)), partial(self._either, t))
        elif t.op == "eq" and not is_logic(t) and not is_comparison(t):
            self._equations.append(t)
            if isinstance(type_ := t.args[0].type, Fin):
                positions = make("eq", *(make("index", it) for it in t.args))
                self._add_law(make("eq", t, positions), "same_index", tr.finite(type_), *t.args)
        elif t.args and not (is_logic(t) or is_comparison(t) or t.op in _ARITHMETIC):
            shape, parts = shape_and_arguments(t)
            self._applications.setdefault(shape, []).append(t)
        if isinstance(t.type, Fin):
            self._add_position(t, t.type.size)
        for part in parts:
            self._visit(part)

    def _add_position(self, t: Term, size: int) -> None:
        position = make("index", t)
        if t.op == "element":
            fact = make("eq", position, number(t.data))
            self._add_law(fact, "index_of_element", size, integer(t.data), ("@eq_refl", "bool", "true"))
        else:
            bounds = make("and", make("le", number(0), position), make("lt", position, number(size)))
            self._add_law(bounds, "index_in_fin", size, t)

    def _either(self, choice: Term) -> Expression:
        tr, (condition, a, b) = self._tr, choice.args
        stated = make("if", condition, make("eq", choice, a), make("eq", choice, b))
        wanted = make("if", condition, _equal(choice, a), _equal(choice, b))
        flips = tr.argumentwise(
            stated, wanted, lambda old, new: tr.law(old, new, "equal_flipped", a.type, *old.args)
        )
        return flips.applied_to(tr.call("if_cases", choice.type, *choice.args))

    # Equality

    def _add_broken_lemmas(self, model: Model) -> bool:
        return any(self._add(fact, proof) for fact, proof in self._broken_lemmas(model))

    def _broken_lemmas(self, model: Model) -> Iterator[tuple[Term, Callable[[], Expression]]]:
        truth = {it: model.decided.get(2 * self._reflection.slot(it)) for it in self._equations}
        graph: nx.Graph[Term] = nx.Graph([(it.args[0], it.args[1]) for it, value in truth.items() if value])
        classes = {term: i for i, part in enumerate(nx.connected_components(graph)) for term in part}
        for equation, value in truth.items():
            a, b = equation.args
            if value is False and classes.get(a, a) == classes.get(b, b):
                path = nx.shortest_path(graph, a, b) if a is not b else [a]
                yield (
                    _implication([_equal(*it) for it in pairwise(path)], equation),
                    partial(self._along, path),
                )
        undecided: list[Term] = []
        for alike in [list(it) for it in self._applications.values() if len(it) > 1]:
            by_arguments: dict[Hashable, Term] = {}
            for t in alike:
                values = tuple(self._value(it, model, classes, undecided) for it in shape_and_arguments(t)[1])
                other = by_arguments.setdefault(values, t)
                if self._value(other, model, classes, []) != self._value(t, model, classes, []):
                    yield self._congruence(other, t)
        for formula in undecided:  # no model breaks this, but each must then decide the formula
            yield make("or", formula, make("not", formula)), partial(self._tr.call, "classic", formula)

    def _value(self, t: Term, model: Model, classes: dict[Term, int], undecided: list[Term]) -> Hashable:
        """The same for terms that the model makes equal."""
        if t.type == BOOL:
            rest = residue(self._reflection.formula(t), model.decided)
            undecided += [t] if isinstance(rest, tuple) else []
            return rest
        if isinstance(t.type, Fin):
            t = make("index", t)
        if t.type not in (INT, REAL):
            return classes.get(t, t)
        p = self._expansion.of(self._reflection.number(t))
        waiting = sorted(x for x in p.unknowns if is_indicator(x) and x not in model.decided)
        undecided += [self._conditions[x] for x in waiting]
        return model.value(p)

    def _assumed(self, a: Term, b: Term) -> tuple[Variable, Equation]:
        """A hypothesis that they are equal, and that as `a = b`."""
        stated = _equal(a, b)
        hypothesis = Variable(self._tr.term(stated))
        equal = self._tr.law(*stated.args, hypothesis)
        return hypothesis, equal if stated.args[0] is a else equal.reversed()

    def _along(self, path: Sequence[Term]) -> Expression:
        steps = [self._assumed(*pair) for pair in pairwise(path)]
        equal = self._tr.converts(path[0]).then(*(step for _, step in steps))
        return reduce(lambda rest, step: fun(step[0], rest), reversed(steps), equal.witness)

    def _congruence(self, a: Term, b: Term) -> tuple[Term, Callable[[], Expression]]:
        a, b = _equal(a, b).args
        old, new = shape_and_arguments(a)[1], shape_and_arguments(b)[1]
        changes = [(i, x, y) for i, (x, y) in enumerate(zip(old, new, strict=True)) if x is not y]

        def changed_up_to(i: int, argument: Term) -> Term:
            return with_arguments(a, [*new[:i], argument, *old[i + 1 :]])

        def proof() -> Expression:
            tr, hypotheses, equal = self._tr, [], self._tr.converts(a)
            for i, x, y in changes:
                hypothesis, step = self._assumed(x, y)
                hypotheses.append(hypothesis)
                equal = equal.then(tr.within(partial(changed_up_to, i), x, y, step))
            equal = equal.then(self._forms.same(with_arguments(a, new), b))
            return reduce(lambda rest, it: fun(it, rest), reversed(hypotheses), equal.witness)

        return _implication([_equal(x, y) for _, x, y in changes], make("eq", a, b)), proof
