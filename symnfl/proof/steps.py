"""Runs a written proof: each step becomes calls to the automation and the kernel."""

from collections.abc import Callable
from dataclasses import replace
from functools import reduce

from symnfl import limits
from symnfl.logic import declarations as written
from symnfl.logic.build import FALSE, TRUE, big_operator, conjunction
from symnfl.logic.declarations import Block, Citation, Location, Statement
from symnfl.logic.terms import Term, domain_of, instantiate, lam, make, open_lambda, substitute
from symnfl.logic.whnf import whnf
from symnfl.proof.induction import scheme_of
from symnfl.proof.kernel import rules
from symnfl.proof.kernel.domains import guard, instance
from symnfl.proof.kernel.polynomial import TooBig
from symnfl.proof.kernel.rules import Theorem
from symnfl.proof.state import Cited, Proof, State, StepFailed
from symnfl.proof.tactics.arithmetic import Effort
from symnfl.proof.tactics.automation import Automation
from symnfl.proof.tactics.context import Context
from symnfl.proof.tactics.derived import (
    assumed_in_parts,
    discharge_skolems,
    discharged,
    for_all,
    forall_intro,
    generalised,
    specialised,
)
from symnfl.proof.tactics.matching import Binding
from symnfl.proof.tactics.term_index import written_out_size

Report = Callable[[StepFailed], object]
Closer = Callable[[Term, State, Location], Proof | None]


class Runner:
    """Reports each step that fails. With `keep_going` it still tries the later ones."""

    def __init__(
        self, seed: int, work: int, report: Report, *, keep_going: bool, close: Closer | None = None
    ) -> None:
        """`close` proves the goal that a block's steps leave. By default the automation does."""
        self.close: Closer = close or self._automatically
        self.found: Block = ()  # the steps that it last took
        self.seed, self.work, self.report, self.keep_going = seed, work, report, keep_going
        self.has_failed = False

    def block(self, steps: Block, goal: Term, state: State, place: Location) -> Theorem:
        """A theorem whose conclusion is exactly the goal. `place` is where the goal was stated."""
        try:
            if steps:
                return self._step(steps[0], steps[1:], goal, state, place)
            return self._close(goal, state, place)
        except Exception as error:
            return self._skip(goal, StepFailed.of(error, steps[0].place if steps else place))

    def _step(self, step: written.Step, rest: Block, goal: Term, state: State, place: Location) -> Theorem:
        match step:
            case written.Let(_, name, value):
                state = replace(state, lets={**state.lets, state.read(value): name})
            case written.Have():
                state = state.knowing(self._have(step, state), step.name)
            case written.Use(_, citations):
                state = reduce(self._use, citations, state)
            case written.Calc():
                state = state.knowing(self._calc(step, state))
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
            case written.Induct():
                return self._induct(step, goal, state)
        return self.block(rest, goal, state, place)

    def _skip(self, goal: Term, failed: StepFailed) -> Theorem:
        """Reports a failure, and gives the goal under the hypothesis False, so that later steps can be tried.

        The kernel certifies no theorem that still has a hypothesis.
        """
        self.has_failed = True
        self.report(failed)
        return rules.by_contradiction(rules.assume(FALSE), goal)

    def _close(self, goal: Term, state: State, place: Location, reason: str = "") -> Theorem:
        formulas = [goal, *(fact.conclusion for fact in state.context.facts)]
        if max(map(written_out_size, formulas)) > limits.PROOF_GOAL_SIZE:
            raise TooBig
        if (self.keep_going or not self.has_failed) and (proof := self.close(goal, state, place)):
            self.found = proof.steps
            return proof.theorem
        return self._skip(goal, StepFailed(place, reason, goal, state, unproved=True))

    def _automatically(self, goal: Term, state: State, _place: Location) -> Proof | None:
        found = Automation(self.seed, self.work).prove(goal, state.context)
        return found and Proof(discharge_skolems(found))

    def _have(self, step: written.Have, state: State) -> Theorem:
        inside = replace(state, context=state.context.refocused())
        return self.block(step.proof, state.read(step.claim), inside, step.place)

    def _calc(self, step: written.Calc, state: State) -> Theorem:
        links = Context().knowing(*(self._have(link, state) for link in step.links))
        return self._close(state.read(step.conclusion), replace(state, context=links), step.place)

    def _use(self, state: State, citation: Citation) -> State:
        given = [value and state.read(value) for value in citation.arguments]
        if isinstance(citation.target, Statement):
            schema = Cited(citation, citation.target, given)
        elif citation.target not in state.named:
            reason = "speaks of a variable that `induct` changes; derive it inside the case"
            raise StepFailed(citation.place, f"{citation.target} {reason}", FALSE, state)
        else:
            schema = Cited(citation, state.named[citation.target], given)
        state = replace(state, citations=(*state.citations, schema))
        if schema.is_open:
            return replace(state, context=replace(state.context, cited=(*state.context.cited, schema)))
        theorem = schema.instance(Binding())
        assert theorem is not None
        schema.fact = self._detached(theorem, state)
        return state.knowing(schema.fact)

    def _detached(self, theorem: Theorem, state: State) -> Theorem:
        """Without those of its hypotheses that follow by linear arithmetic."""
        if theorem.conclusion.op != "implies":
            return theorem
        unmet: list[Term] = []

        def established(premise: Term) -> Theorem:
            if premise.op == "and":
                return rules.conj_intro(*map(established, premise.args))
            if found := self._at_once(premise, state):
                return found
            unmet.append(premise)
            return rules.assume(premise)

        result = self._detached(rules.modus_ponens(theorem, established(theorem.conclusion.args[0])), state)
        return reduce(lambda rest, premise: rules.imp_intro(rest, premise), reversed(unmet), result)

    def _at_once(self, premise: Term, state: State) -> Theorem | None:
        found = Automation(self.seed, self.work).prove(premise, state.context, Effort.LINEAR)
        return found and discharge_skolems(found)

    def _fix(self, step: written.Fix, rest: Block, goal: Term, state: State, place: Location) -> Theorem:
        top = whnf(goal)
        if top.op == "implies":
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
        return rules.convert(forall_intro(top, x, inner), goal)

    def _suppose(
        self, step: written.Suppose, rest: Block, goal: Term, state: State, place: Location
    ) -> Theorem:
        top = whnf(goal)
        granted, remaining = top.args if top.op == "implies" else (make("not", goal), FALSE)
        state = state.assuming(granted)
        what = "the left side of the goal's `implies`" if top.op == "implies" else "that the goal fails"
        reason = f"`suppose` can only assume {what}; for a distinction of cases, use `cases`"
        supposed = self._close(state.read(step.assumption), state, step.place, reason)
        if supposed.conclusion is not granted or step.name:
            state = state.knowing(supposed, step.name)
        inner = self.block(rest, remaining, state, place)
        if top.op == "implies":
            return rules.convert(discharged(granted, inner), goal)
        return rules.by_contradiction(inner, goal)

    def _obtain(
        self, step: written.Obtain, rest: Block, goal: Term, state: State, place: Location
    ) -> Theorem:
        x, condition = step.variable, state.read(step.condition)
        claim = big_operator("any", x, step.condition)
        exists = self._have(written.Have(step.place, None, claim, step.proof), state)
        inner = discharged(condition, self.block(rest, goal, state.assuming(condition, step.name), place))
        never = big_operator("all", x, make("not", condition))
        decides = rules.assume(make("implies", instance(never, x), never))
        return rules.choose(self._by_logic(goal, [exists, inner, decides], state, step.place), never, x)

    def _witness(
        self, step: written.Witness, rest: Block, goal: Term, state: State, place: Location
    ) -> Theorem:
        top, value = whnf(goal), state.read(step.value)
        if top.op != "any" or domain_of(top.args[0]) != value.type:
            reason = f"`witness` needs a goal that is an `any` over {value.type}"
            raise StepFailed(step.place, reason, goal, state)
        claim = conjunction([guard(top, value), instantiate(top.args[2], value)])
        holds = self.block(rest, claim, state, place)
        x, body = open_lambda(top.args[2], top)
        never = make("all", *top.args[:2], lam(x, make("not", body)))
        refuted = rules.imp_intro(rules.forall_elim(rules.assume(never), value), never)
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
        covered = self._close(some, state, step.place, "the cases must cover everything")
        return self._by_logic(goal, [*proved, covered], state, step.place)

    def _by_logic(self, goal: Term, facts: list[Theorem], state: State, place: Location) -> Theorem:
        found = rules.solve(*facts, goal=goal, mode="linear", rlimit=2_000_000, seed=self.seed)
        return found or self._close(goal, replace(state, context=Context().knowing(*facts)), place)

    def _induct(self, step: written.Induct, goal: Term, state: State) -> Theorem:
        """The assumptions about the variables that change become part of the claim that is carried along."""
        n, others = step.variable, step.generalizing
        carried = conjunction(a for a in state.assumptions if not a.free.isdisjoint((n, *others)))
        claim = for_all(others, make("implies", carried, goal))
        scheme, fixed = scheme_of(step, claim, *state.assumptions, *state.lets), state.without({n, *others})

        def case(steps: Block, value: Term, inside: State, ih: Theorem | None = None) -> Theorem:
            assumed = substitute(carried, {n: value})
            inside = replace(inside, named=state.named_assumptions({n: value}) | inside.named)
            inside = inside.assuming(assumed)
            if ih and not others:
                inside = inside.knowing(self._detached(ih, inside))
            proved = self.block(steps, substitute(goal, {n: value}), inside, step.place)
            return generalised(discharged(assumed, proved), others)

        base = case(step.base, scheme.start, replace(fixed, values={**state.values, n: scheme.start}))
        inside = fixed.assuming(scheme.condition).assuming(claim, "ih", in_reserve=bool(others))
        onward = case(scheme.steps, scheme.successor, inside, rules.assume(claim))
        onward = generalised(discharged(conjunction([scheme.condition, claim]), onward), scheme.variables)
        facts = [base, onward, specialised(scheme.axiom, [lam(n, claim), n])]
        if scheme.condition is not TRUE:
            facts.append(
                self._close(
                    scheme.condition, state, step.place, "`induct` needs a variable that is at least 0"
                )
            )
        everywhere = specialised(self._by_logic(claim, facts, state, step.place), others)
        return rules.modus_ponens(everywhere, assumed_in_parts(carried))
