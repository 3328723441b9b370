"""Runs a written proof: each step becomes calls to the automation and the kernel."""

from __future__ import annotations

from dataclasses import replace
from functools import reduce

from symnfl import limits
from symnfl.logic import declarations as written
from symnfl.logic.build import FALSE, TRUE, big_operator, conjunction, number
from symnfl.logic.declarations import Block, Citation, Location, Statement
from symnfl.logic.terms import (
    Term,
    domain_of,
    fresh_variable,
    instantiate,
    lam,
    make,
    open_lambda,
    substitute,
)
from symnfl.logic.types import INT, Seq, Type
from symnfl.proof.kernel import rules
from symnfl.proof.kernel.domains import guard, instance
from symnfl.proof.kernel.normal import head
from symnfl.proof.kernel.polynomial import TooBig
from symnfl.proof.kernel.rules import Theorem
from symnfl.proof.state import State, StepFailed
from symnfl.proof.tactics.automation import Automation
from symnfl.proof.tactics.context import Context
from symnfl.proof.tactics.derived import (
    assumed_in_parts,
    discharged,
    forget_witnesses,
    generalise,
    specialised,
)
from symnfl.proof.tactics.effort import Effort
from symnfl.proof.tactics.matching import Binding
from symnfl.proof.tactics.schemas import Schema
from symnfl.proof.tactics.sight import written_out_size

_STUCK = "the automation cannot prove this step; split it with `have` or `calc`, or cite a lemma with `by`"


class Runner:
    def __init__(self, seed: int, work: int) -> None:
        self.seed, self.work = seed, work

    def block(self, steps: Block, goal: Term, state: State, place: Location) -> Theorem:
        """A theorem whose conclusion is exactly the goal. `place` is where the goal was stated."""
        for i, step in enumerate(steps):
            match step:
                case written.Let(_, name, value):
                    state = replace(state, lets={**state.lets, state.read(value): name})
                case written.Have():
                    state = state.knowing(self._have(step, state), step.name)
                case written.Use(_, citations):
                    state = reduce(self._use, citations, state)
                case written.Calc():
                    state = state.knowing(self._calc(step, state))
                case _:
                    return self._transform(step, steps[i + 1 :], goal, state, place)
        return self._close(goal, state, place)

    def _close(self, goal: Term, state: State, place: Location, reason: str = _STUCK) -> Theorem:
        formulas = [goal, *(fact.conclusion for fact in state.context.facts)]
        if max(map(written_out_size, formulas)) > limits.PROOF_GOAL_SIZE:
            raise TooBig
        if not (found := Automation(self.seed, self.work).prove(goal, state.context)):
            raise StepFailed(place, reason, goal, state, unproved=True)
        return forget_witnesses(found)

    def _have(self, step: written.Have, state: State) -> Theorem:
        inside = replace(state, context=state.context.refocused())
        return self.block(step.proof, state.read(step.claim), inside, step.place)

    def _calc(self, step: written.Calc, state: State) -> Theorem:
        links = Context().knowing(*(self._have(link, state) for link in step.links))
        return self._close(state.read(step.conclusion), replace(state, context=links), step.place)

    def _use(self, state: State, citation: Citation) -> State:
        given = [value and state.read(value) for value in citation.arguments]
        if isinstance(citation.target, Statement):
            schema = Schema(citation.target, citation.types, given)
        elif citation.target not in state.named:
            reason = (
                f"{citation.target} speaks of a variable that `induct` changes; derive it inside the case"
            )
            raise StepFailed(citation.place, reason, FALSE, state)
        else:
            schema = Schema(state.named[citation.target], (), given)
        if schema.is_open:
            return replace(state, context=replace(state.context, cited=(*state.context.cited, schema)))
        theorem = schema.instance(Binding())
        assert theorem is not None
        return state.knowing(self._detached(theorem, state))

    def _detached(self, theorem: Theorem, state: State) -> Theorem:
        """Without those of its hypotheses that plainly hold."""
        if theorem.conclusion.op != "implies":
            return theorem
        unmet: list[Term] = []

        def established(premise: Term) -> Theorem:
            if premise.op == "and":
                return rules.both(*map(established, premise.args))
            if found := Automation(self.seed, self.work).prove(premise, state.context, Effort.GLANCE):
                return forget_witnesses(found)
            unmet.append(premise)
            return rules.assume(premise)

        result = self._detached(rules.modus_ponens(theorem, established(theorem.conclusion.args[0])), state)
        return reduce(lambda rest, premise: rules.discharge(premise, rest), reversed(unmet), result)

    def _transform(
        self, step: written.Step, rest: Block, goal: Term, state: State, place: Location
    ) -> Theorem:
        """The steps that change the goal, or take the rest of the block as their own."""
        match step:
            case written.Fix():
                return self._fix(step, rest, goal, state, place)
            case written.Suppose():
                return self._suppose(step, rest, goal, state, place)
            case written.Obtain():
                return self._obtain(step, rest, goal, state, place)
            case written.Witness():
                return self._witness(step, rest, goal, state, place)
            case written.Cases():
                return self._cases(step, goal, state)
        assert isinstance(step, written.Induct)
        return self._induct(step, goal, state)

    def _fix(self, step: written.Fix, rest: Block, goal: Term, state: State, place: Location) -> Theorem:
        top = head(goal)
        if top.op == "implies" and step.variables:
            inner = self._fix(step, rest, top.args[1], state.assuming(top.args[0]), place)
            return rules.convert(discharged(top.args[0], inner), goal)
        x, others = step.variables[0], replace(step, variables=step.variables[1:])
        if top.op != "all" or domain_of(top.args[0]) != x.type:
            raise StepFailed(step.place, f"`fix` needs a goal that is an `all` over {x.type}", goal, state)
        claim, steps = instance(top, x), (others, *rest) if others.variables else rest
        if claim.op == "implies" and (top.args[0].op != "universe" or top.args[1].args[0] is not TRUE):
            condition, body = claim.args
            inner = discharged(condition, self.block(steps, body, state.assuming(condition), place))
        else:
            inner = self.block(steps, claim, state, place)
        return rules.convert(generalise(top, x, inner), goal)

    def _suppose(
        self, step: written.Suppose, rest: Block, goal: Term, state: State, place: Location
    ) -> Theorem:
        top = head(goal)
        granted, remaining = top.args if top.op == "implies" else (make("not", goal), FALSE)
        state = state.assuming(granted)
        reason = "`suppose` takes the left side of an `implies`, or denies the goal"
        supposed = self._close(state.read(step.assumption), state, step.place, reason)
        if supposed.conclusion is not granted or step.name:
            state = state.knowing(supposed, step.name)
        inner = self.block(rest, remaining, state, place)
        if top.op == "implies":
            return rules.convert(discharged(granted, inner), goal)
        return rules.by_contradiction(goal, inner)

    def _obtain(
        self, step: written.Obtain, rest: Block, goal: Term, state: State, place: Location
    ) -> Theorem:
        x, condition = step.variable, state.read(step.condition)
        exists = self._have(
            written.Have(step.place, None, big_operator("any", x, step.condition), step.proof), state
        )
        inner = discharged(condition, self.block(rest, goal, state.assuming(condition, step.name), place))
        never = big_operator("all", x, make("not", condition))
        decides = rules.assume(make("implies", instance(never, x), never))
        return rules.choose(never, x, self._by_logic(goal, [exists, inner, decides], state, step.place))

    def _witness(
        self, step: written.Witness, rest: Block, goal: Term, state: State, place: Location
    ) -> Theorem:
        top, value = head(goal), state.read(step.value)
        if top.op != "any" or domain_of(top.args[0]) != value.type:
            raise StepFailed(
                step.place, f"`witness` needs a goal that is an `any` over {value.type}", goal, state
            )
        holds = self.block(
            rest, conjunction([guard(top, value), instantiate(top.args[2], value)]), state, place
        )
        x, body = open_lambda(top.args[2], top)
        never = make("all", *top.args[:2], lam(x, make("not", body)))
        refuted = rules.discharge(never, rules.specialise(rules.assume(never), value))
        return rules.convert(self._by_logic(top, [holds, refuted], state, step.place), goal)

    def _cases(self, step: written.Cases, goal: Term, state: State) -> Theorem:
        proved: list[Theorem] = []
        conditions: list[Term] = []
        for case in step.cases:
            others = conjunction(make("not", condition) for condition in conditions)
            conditions.append(TRUE if case.condition is None else state.read(case.condition))
            situation = conjunction([others, conditions[-1]])
            inside = replace(state, context=state.context.refocused()).assuming(situation)
            proved.append(discharged(situation, self.block(case.proof, goal, inside, case.place)))
        some = reduce(lambda a, b: make("or", a, b), conditions)
        covered = self._close(some, state, step.place, "the cases may not cover everything")
        return self._by_logic(goal, [*proved, covered], state, step.place)

    def _by_logic(self, goal: Term, facts: list[Theorem], state: State, place: Location) -> Theorem:
        found = rules.solve(goal, facts, "linear", rlimit=2_000_000, seed=self.seed)
        return found or self._close(goal, replace(state, context=Context().knowing(*facts)), place)

    def _induct(self, step: written.Induct, goal: Term, state: State) -> Theorem:
        n, changing = step.variable, {step.variable, *step.generalizing}
        moved = conjunction(formula for formula in state.assumptions if formula.free & changing)
        claim = make("implies", moved, goal)
        for x in reversed(step.generalizing):
            claim = big_operator("all", x, claim)

        def case(steps: Block, value: Term, inside: State, known: Theorem | None = None) -> Theorem:
            assumed = substitute(moved, {n: value})
            inside = inside.assuming(assumed)
            if known and not step.generalizing:
                inside = inside.knowing(self._detached(known, inside))
            proved = discharged(assumed, self.block(steps, substitute(goal, {n: value}), inside, step.place))
            for x in reversed(step.generalizing):
                proved = generalise(big_operator("all", x, proved.conclusion), x, proved)
            return proved

        steady, steps = state.without(changing), step.step
        if isinstance(n.type, Seq):
            entry = fresh_variable("x", n.type.item, claim, *state.assumptions, *state.lets)
            if (
                steps
                and isinstance(steps[0], written.Fix)
                and [v.type for v in steps[0].variables] == [entry.type]
            ):
                entry, steps = steps[0].variables[0], steps[1:]
            start, following = make("list", type=n.type), make("append", n, make("list", entry, type=n.type))
            before, principle = claim, _axiom("sequence_induction", n.type.item)
        else:
            start, following = number(0), make("add", n, number(1))
            before, principle = make("and", make("le", start, n), claim), _axiom("induction")
        base = case(step.base, start, replace(steady, values={**state.values, n: start}))
        inside = steady.assuming(before)
        if step.generalizing:
            *facts, general = inside.context.facts
            reserve = (*inside.context.reserve, general)
            inside = replace(inside, context=replace(inside.context, facts=tuple(facts), reserve=reserve))
        inside = replace(inside, named={**inside.named, "ih": rules.assume(claim)})
        onward = discharged(before, case(steps, following, inside, rules.assume(claim)))
        for x in (entry, n) if isinstance(n.type, Seq) else (n,):
            onward = generalise(big_operator("all", x, onward.conclusion), x, onward)
        links = [base, onward, specialised(principle, [lam(n, claim), n])]
        if n.type == INT:
            links.append(self._close(make("le", start, n), state, step.place, "`induct` starts from 0"))
        everywhere = specialised(self._by_logic(claim, links, state, step.place), step.generalizing)
        return rules.modus_ponens(everywhere, assumed_in_parts(moved))


def _axiom(name: str, *types: Type) -> Theorem:
    return rules.cite(next(axiom for axiom in rules.axioms() if axiom.name == name), types)
