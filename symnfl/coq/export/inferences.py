"""One Coq proof for each of the kernel's inferences."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial, reduce
from textwrap import shorten

from symnfl.coq.export import big_operators, queries
from symnfl.coq.export.expressions import Claim, Equation, Expression, NotExported, Variable, fun
from symnfl.coq.export.normal_form import NormalForms
from symnfl.coq.export.reflection import Reflection
from symnfl.coq.export.translation import Translation
from symnfl.logic.build import FALSE, TRUE, big_operator
from symnfl.logic.declarations import Statement
from symnfl.logic.printer import show
from symnfl.logic.signatures import Op
from symnfl.logic.terms import (
    Term,
    domain_of,
    fresh_variable,
    instantiate,
    make,
    open_lambda,
    substitute_types,
    transform,
    unfold,
)
from symnfl.logic.types import INT, Function, Type
from symnfl.logic.whnf import Unfolding, whnf
from symnfl.proof.kernel.domains import filtered, instance, member
from symnfl.proof.kernel.normal import CLOSED
from symnfl.proof.kernel.records import Inference

_LONGEST_SUBJECT = 120


@dataclass(frozen=True)
class Proved:
    formula: Term
    proof: Expression


class Inferences:
    """A method has the name of the rule that it exports, and takes what the rule takes."""

    def __init__(
        self, translation: Translation, cited: Callable[[Statement, Sequence[Type]], Expression]
    ) -> None:
        self._tr, self._cited = translation, cited
        self._forms = cache(partial(NormalForms, translation))
        self.hypothesis = cache(lambda p: Variable(translation.term(p)))
        self._step = ""

    def export(self, inferences: Sequence[Inference]) -> list[Proved]:
        done: list[Proved] = []
        for position, inference in enumerate(inferences):
            premises = [done[i] for i in inference.premises]
            self._step = _described(position, inference, premises)
            try:
                proved = getattr(self, f"_{inference.rule}")(*premises, **inference.arguments)
            except NotExported as error:
                raise NotExported(f"{self._step}: {error}") from None
            is_plain = isinstance(proved.proof, Variable | Claim)
            done.append(
                proved
                if is_plain
                else Proved(proved.formula, Claim(proved.proof, self._tr.term(proved.formula)))
            )
        return done

    def _lemma(self, formula: Term, proof: Expression) -> Proved:
        return Proved(formula, Claim(proof, self._tr.term(formula), self._step))

    def _assuming(self, p: Term, theorem: Proved) -> Expression:
        return fun(self.hypothesis(p), theorem.proof)

    def _truth(self) -> Proved:
        return Proved(TRUE, "I")

    def _assume(self, p: Term) -> Proved:
        return Proved(p, self.hypothesis(p))

    def _imp_intro(self, theorem: Proved, p: Term) -> Proved:
        return Proved(make("implies", p, theorem.formula), self._assuming(p, theorem))

    def _modus_ponens(self, implication: Proved, premise: Proved) -> Proved:
        parts = implication.formula.args
        return Proved(parts[1], self._tr.call("modus_ponens", *parts, implication.proof, premise.proof))

    def _by_contradiction(self, theorem: Proved, p: Term) -> Proved:
        return Proved(p, self._tr.call("NNPP", p, self._assuming(make("not", p), theorem)))

    def _conj_intro(self, p: Proved, q: Proved) -> Proved:
        return Proved(
            make("and", p.formula, q.formula), self._tr.call("@conj", p.formula, q.formula, p.proof, q.proof)
        )

    def _conj_elim(self, theorem: Proved, side: int) -> Proved:
        parts = theorem.formula.args
        return Proved(parts[side], self._tr.call("@proj2" if side else "@proj1", *parts, theorem.proof))

    def _forall_elim(self, theorem: Proved, value: Term) -> Proved:
        at = partial(instance, theorem.formula)
        exact = self._forms(CLOSED).at_value(theorem.formula, at, value)
        return Proved(at(value), exact.applied_to(self._tr.call(theorem.proof, value)))

    def _choose(self, theorem: Proved, quantified: Term, x: Term) -> Proved:
        tr, says = self._tr, instance(quantified, x)
        from_x = tr.fun(x, self._assuming(make("implies", says, quantified), theorem))
        return Proved(
            theorem.formula,
            tr.call("choose", x.type, tr.default(x.type), tr.fun(x, says), theorem.formula, from_x),
        )

    def _cite(self, statement: Statement, types: Sequence[Type] = ()) -> Proved:
        formula = substitute_types(
            statement.formula, dict(zip(statement.type_parameters, types, strict=True))
        )
        return self._lemma(formula, self._cited(statement, types))

    def _unfold_definition(self, name: Term) -> Proved:
        tr, body = self._tr, unfold(name)
        if not name.data[0].recursive:
            return Proved(make("eq", name, body), tr.converts(name).witness)
        p, choice = open_lambda(body)
        (counter, _), base, step = choice.args[0].args, *choice.args[1:]
        previous = fresh_variable("previous", name.type, p)
        step = transform(step, lambda t, _: previous if t is name else None)
        parts = tr.fun(p, counter), tr.fun(p, base), tr.fun(previous, tr.fun(p, step))
        return self._lemma(make("eq", name, body), tr.call("countdown_unfolds", p.type, base.type, *parts))

    def _subst(self, equation: Proved, theorem: Proved, predicate: Term) -> Proved:
        tr, (old, new), at = self._tr, equation.formula.args, partial(instantiate, predicate)
        before, after = (self._forms(CLOSED).at_value(predicate, at, value) for value in (old, new))
        given = before.reversed().applied_to(theorem.proof)
        return Proved(
            at(new),
            after.applied_to(tr.call("@eq_ind", old.type, old, predicate, given, new, equation.proof)),
        )

    def _extensionality(self, f: Term, g: Term) -> Proved:
        assert isinstance(f.type, Function)
        x = fresh_variable("x", f.type.domain, f, g)
        everywhere = big_operator("all", x, make("eq", make("apply", f, x), make("apply", g, x)))
        proof = self._tr.call("functions_equal", f.type.domain, f.type.result, f, g)
        return Proved(make("eq", make("eq", f, g), everywhere), proof)

    def _termwise(self, relation: Op, a: Term, b: Term) -> Proved:
        tr, domain = self._tr, a.args[0]
        x = fresh_variable("x", domain_of(domain), a, b)
        compared = make(relation, filtered(a, x), filtered(b, x))
        each = big_operator("all", x, compared, domain)
        given, inside = Variable(tr.term(each)), Variable(tr.term(member(x, domain)))
        if a.op == "all":
            reflection = Reflection(tr)
            whole = big_operators.parts_of(a, x) | big_operators.parts_of(b, x)
            reflection.assume(reflection.logic(instance(each, x), whole), lambda: tr.call(given, x))
            goal = make("eq", instance(a, x), instance(b, x))
            proof = tr.for_all(
                x, tr.law(*goal.args, reflection.proof(reflection.logic(goal, whole - {goal})))
            ).witness
        else:
            at_x = tr.fun(
                x, fun(inside, tr.call(given, x) if domain.op == "universe" else tr.call(given, x, inside))
            )
            law = (
                "termwise_equal" if relation == "eq" else "zsum_termwise" if a.type == INT else "sum_termwise"
            )
            monoid = big_operators.monoid_of(tr, a.op, a.type)[:3] if relation == "eq" else ()
            proof = tr.call(
                law,
                *big_operators.listing(tr, domain, x),
                *monoid,
                *(tr.fun(x, it) for it in compared.args),
                at_x,
            )
        return self._lemma(make("implies", each, make(relation, a, b)), fun(given, proof))

    def _convert(self, theorem: Proved, wanted: Term, unfolding: Unfolding = None) -> Proved:
        given = theorem.formula
        if whnf(given) is whnf(wanted):
            equal = self._forms(None).head(given).then(self._forms(None).head(wanted).reversed())
        else:
            equal = self._forms(unfolding).same(given, wanted)
        return self._rewritten(theorem, wanted, equal)

    def _normalise(self, theorem: Proved, unfolding: Unfolding) -> Proved:
        forms = self._forms(unfolding)
        return self._rewritten(theorem, forms.kernel.term(theorem.formula), forms.normal(theorem.formula))

    def _rewritten(self, theorem: Proved, wanted: Term, equal: Equation) -> Proved:
        if wanted is theorem.formula:
            return theorem
        stated = self._tr.law(theorem.formula, wanted, equal.witness).as_lemma(self._step)
        return Proved(wanted, stated.applied_to(theorem.proof))

    def _solve(self, *facts: Proved, goal: Term, **_: object) -> Proved:
        tr, forms = self._tr, self._forms(CLOSED)
        formulas = [*(fact.formula for fact in facts), *([] if goal is FALSE else [make("not", goal)])]
        given = [Variable(tr.term(it)) for it in formulas]
        normal = [
            (forms.kernel.term(it), forms.normal(it).applied_to(h))
            for it, h in zip(formulas, given, strict=True)
        ]
        proof = queries.contradiction(forms, normal)
        if goal is not FALSE:
            proof = tr.call("NNPP", goal, fun(given.pop(), proof))
        formula = reduce(lambda rest, fact: make("implies", fact.formula, rest), reversed(facts), goal)
        lemma = self._lemma(formula, reduce(lambda rest, it: fun(it, rest), reversed(given), proof))
        return Proved(goal, (lemma.proof, *(fact.proof for fact in facts)))


def _described(position: int, inference: Inference, premises: Sequence[Proved]) -> str:
    """For the rules that need more than one law, with what they are about."""
    given = inference.arguments
    subject = given["statement"].name if inference.rule == "cite" else ""
    if inference.rule in ("solve", "convert", "normalise"):
        subject = shorten(
            show(given.get("goal") or given.get("wanted") or premises[0].formula), _LONGEST_SUBJECT
        )
    return f"inference {position} ({inference.rule}{subject and ' '}{subject})"
