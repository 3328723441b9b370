"""The part of a failed goal that is left to prove, in the notation that the goal was written in."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from symnfl.logic.build import TRUE, conjunction, conjuncts, constraint, local_variable
from symnfl.logic.notation import Loop, as_mean, bare, distribution, open_big_operator
from symnfl.logic.terms import Term, domain_of, lam, make, substitute, subterms, transform
from symnfl.logic.types import BOOL, INT, REAL, dist, is_finite
from symnfl.logic.whnf import whnf
from symnfl.proof.kernel.domains import member
from symnfl.proof.kernel.normal import CLOSED, expand
from symnfl.proof.state import State
from symnfl.proof.tactics.pointwise import COMPARISONS
from symnfl.proof.tactics.sum_linearity import ZERO, SumLinearity, real, sum_domains

Follows = Callable[[Term, State], bool]


@dataclass(frozen=True)
class Subgoal:
    goal: Term
    state: State
    around: tuple[Loop | Term, ...] = ()  # the loops and the assumptions that it is inside, outermost first
    is_part: bool = False  # a conjunct was chosen on the way

    def inside(self, goal: Term, *around: Loop | Term) -> "Subgoal":
        state = self.state
        for it in around:
            known = [it] if isinstance(it, Term) else [member(it.variable, it.domain), *it.filters]
            state = state.assuming(conjunction(known))
        return replace(self, goal=goal, state=state, around=(*self.around, *around))

    def closed(self, formula: Term) -> Term:
        """A formula about its elements, as one that could stand in a `have` before the step."""
        for it in reversed(self.around):
            if isinstance(it, Term):
                formula = make("implies", it, formula)
            elif it.variable in formula.free:
                keep, body = (lam(it.variable, t, it.binder_name) for t in (conjunction(it.filters), formula))
                formula = make("all", it.domain, keep, body)
        return formula

    @property
    def can_be_drawn(self) -> list[Term]:
        """That its elements have a positive chance: the others do not count in a mean."""
        chances = []
        for loop in self.around:
            if isinstance(loop, Term) or not loop.drawn_from:
                continue
            z = local_variable("z", domain_of(loop.drawn_from))
            positive = lam(z, make("lt", ZERO, real(make("apply", loop.drawn_from, z))))
            if loop.domain.op == "sequences":
                chances.append(make("all", make("entries", loop.variable), lam(z, TRUE), positive))
            else:
                chances.append(make("apply", positive, loop.variable))
        return chances


def by_logic(at: Subgoal, follows: Follows) -> Subgoal:
    """Inside each `all` and `implies`, and the first conjunct that does not follow."""
    top = whnf(at.goal, CLOSED)
    if top.op == "implies":
        return by_logic(at.inside(top.args[1], top.args[0]), follows)
    if top.op == "all":
        loop, body = open_big_operator(top)
        return by_logic(at.inside(body, loop), follows)
    if top.op == "and" and (left := next((it for it in conjuncts(top) if not follows(it, at.state)), None)):
        return by_logic(replace(at, goal=left, is_part=True), follows)
    return at


def termwise(at: Subgoal) -> Subgoal:
    """The comparison of the terms, as deep as both sides are sums or means over the same domains."""
    goal = whnf(at.goal, CLOSED)
    if goal.op not in COMPARISONS or goal.args[0].type not in (INT, REAL):
        return at
    inner = _of_means(at, goal) or _of_sums(at, goal)
    return termwise(inner) if inner else at


def _of_means(at: Subgoal, goal: Term) -> Subgoal | None:
    """Two means over the same draws; or a bound, with no sum in it, on a mean that is not a chance."""
    tops = [whnf(bare(side)) for side in goal.args]
    left, right = (as_mean(*top.args) if top.op == "mean" else None for top in tops)
    if left and right and [loop.domain for loop in left[0]] == [loop.domain for loop in right[0]]:
        same = {b.variable: a.variable for a, b in zip(left[0], right[0], strict=True)}
        if _laws(left[0]) == [substitute(it, same) for it in _laws(right[0])]:
            return at.inside(_compared(goal, left[1], substitute(right[1], same)), *left[0])
    if bool(left) != bool(right) and (mean := left or right) and goal.op != "eq":
        loops, body = mean
        bound = goal.args[bool(left)]
        if bare(body).type != BOOL and all(it.op != "sum" for it in subterms(whnf(bound))):
            return at.inside(_compared(goal, *((body, bound) if left else (bound, body))), *loops)
    return None


def _laws(loops: list[Loop]) -> list[Term]:
    return [it for loop in loops for it in (loop.drawn_from or TRUE, conjunction(loop.filters))]


def _of_sums(at: Subgoal, goal: Term) -> Subgoal | None:
    sums = [it for it in subterms(*map(whnf, goal.args)) if it.op == "sum"]
    for domain in dict.fromkeys(it for side in goal.args for depth, it in sum_domains(side) if not depth):
        name = next((it.args[2].binder_name for it in sums if it.args[0].type == domain.type), "x")
        loop = Loop(local_variable("x", domain_of(domain)), name, domain, [])
        linearity = SumLinearity()
        found = [linearity.as_one_sum(side, domain, loop.variable) or (ZERO, side) for side in goal.args]
        if expand(found[0][1], CLOSED) == expand(found[1][1], CLOSED):
            totals = {total for total in linearity.weights if _is_total_of_a_draw(total)}
            a, b = (_tidied(summand, totals) for summand, _ in found)
            if (law := _common_law(loop, a, b)) and _is_distribution(law, at.state):
                loop.drawn_from, a, b = law, bare(a).args[1], bare(b).args[1]
            return at.inside(_compared(goal, a, b), loop)
    return None


def _common_law(loop: Loop, a: Term, b: Term) -> Term | None:
    a, b = bare(a), bare(b)
    return distribution(loop, a.args[0]) if a.op == b.op == "mul" and a.args[0] is b.args[0] else None


def _is_distribution(law: Term, state: State) -> bool:
    is_real = is_finite(domain_of(law)) and law.type == dist(domain_of(law)).carrier
    return is_real and set(conjuncts(constraint(law, dist(domain_of(law))))) <= set(state.assumptions)


def _is_total_of_a_draw(total: Term) -> bool:
    if total.op != "sum":
        return False
    loop, weight = open_big_operator(total)
    return not loop.filters and distribution(loop, weight) is not None


def _tidied(summand: Term, totals: set[Term]) -> Term:
    """Without the division by a distribution's total that `E` stands for, and without terms that are 0."""

    def tidy(term: Term, _binders: int) -> Term | None:
        if term.op == "div" and term.args[1] in totals or term.op in ("add", "sub") and term.args[1] is ZERO:
            return transform(term.args[0], tidy)
        if term.op == "add" and term.args[0] is ZERO:
            return transform(term.args[1], tidy)
        return term if term.op == "lambda" else None

    return transform(summand, tidy)


def _compared(goal: Term, a: Term, b: Term) -> Term:
    """In the goal's relation. Events are compared as events."""
    if bare(a).type == bare(b).type == BOOL and goal.op in ("eq", "le", "ge"):
        events = (bare(b), bare(a)) if goal.op == "ge" else (bare(a), bare(b))
        return make("eq" if goal.op == "eq" else "implies", *events)
    return make(goal.op, real(a), real(b))
