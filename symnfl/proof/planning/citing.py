"""Chooses lemmas that speak of the goal's terms, and proves the hypotheses of those that help."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, islice

from symnfl.logic.build import TRUE, big_operator, conjuncts
from symnfl.logic.declarations import Have, Step, Use
from symnfl.logic.terms import Term, domain_of, fresh_variable, subterms
from symnfl.proof.kernel import rules
from symnfl.proof.kernel.normal import CLOSED, expand, normal
from symnfl.proof.kernel.rules import Theorem
from symnfl.proof.planning.checker import LINEAR
from symnfl.proof.planning.claims import Claim, Instance
from symnfl.proof.planning.goals import Goal
from symnfl.proof.planning.patterns import match
from symnfl.proof.planning.symbols import atoms, symbols
from symnfl.proof.planning.written_out import written_out
from symnfl.proof.state import Proof
from symnfl.proof.tactics.conversions import cut
from symnfl.proof.tactics.derived import assumed_in_parts
from symnfl.proof.tactics.matching import Binding, resolve, unknowns
from symnfl.proof.tactics.sum_linearity import SumLinearity, sum_domains
from symnfl.proof.tactics.term_index import ground_subterms, quantities, unfoldable_in

MOST_BINDINGS = 150  # of one claim
MOST_EXAMINED = 120
MOST_TOGETHER, MOST_ALONE = 10, 3
MOST_ALIKE = 3  # instances of one lemma
MOST_NEW_TERMS = 2


def by_lemmas(goal: Goal) -> Proof | None:
    instances = goal.remembered(_best)
    groups = [[it] for it in instances[:MOST_ALONE]]
    failed: list[Instance] = []
    for group in [*groups, instances, instances] if len(instances) > 1 else groups:
        usable = [it for it in group if it not in failed]
        if usable and (proof := _from(usable, goal, failed)):
            return proof
    return None


def _best(goal: Goal) -> list[Instance]:
    chosen: list[Instance] = []
    for instance in islice(_candidates(goal), MOST_EXAMINED):
        alike = sum(it.schema is instance.schema for it in chosen)
        if alike < MOST_ALIKE and all(_is_plausible(premise, goal) for premise in instance.premises):
            chosen.append(instance)
        if len(chosen) == MOST_TOGETHER:
            break
    return chosen


def _is_plausible(premise: Term, goal: Goal) -> bool:
    return normal(premise) is not normal(goal.formula) and not goal.checker.refutes(premise, goal.context)


def _from(instances: list[Instance], goal: Goal, failed: list[Instance]) -> Proof | None:
    assumed = (rules.assume(it.theorem.conclusion) for it in instances)
    known = goal.summation.facts(goal.context.refocused().knowing(*assumed))
    theorem = goal.summation.prove(goal.formula, known, goal.attempt)
    steps: list[Step] = []
    for instance in instances:
        if theorem and instance.theorem.conclusion in theorem.hypotheses:
            theorem = cut(theorem, instance.theorem)
            for premise in instance.premises:
                if not (met := goal.subgoal(premise)):
                    failed.append(instance)
                    return None
                theorem = cut(theorem, met.theorem)
                if not goal.checker.prove(premise, goal.context, LINEAR):
                    steps.append(Have(goal.place, None, written_out(premise), met.steps))
            steps += [Use(goal.place, cited)] if (cited := instance.citations(goal.place)) else []
    return theorem and Proof(theorem, tuple(steps))


def _candidates(goal: Goal) -> Iterator[Instance]:
    """The goal itself comes first; then those with the fewest new terms, and the most of the goal's."""
    facts = [fact.conclusion for fact in goal.context.facts]
    yield from map(_with_premises, (fact for fact in goal.context.facts if fact.conclusion.op == "implies"))
    own = _targets(goal.formula)
    targets = list(dict.fromkeys([*own, *(t for fact in facts for t in _targets(fact))]))
    wanted = _unknowns_of(goal.formula)
    known = wanted.union(*map(_unknowns_of, facts))
    if not any(map(_size, wanted)):
        # A goal about plain values can only follow from what a lemma makes of the facts.
        own, wanted = targets, known
    ranked: dict[Term, tuple[tuple[int, ...], Claim, Binding]] = {}
    for claim in goal.lemmas.having(frozenset().union(*map(symbols, [goal.formula, *own]))):
        whole_goal = list(
            islice(match(written_out(claim.formula), written_out(goal.formula), Binding()), MOST_ALIKE)
        )
        for found in dict.fromkeys(islice(chain(whole_goal, _bindings(claim, own, targets)), MOST_BINDINGS)):
            for binding in claim.completed(
                found, goal.context, goal.formula, is_the_goal=found in whole_goal
            ):
                shown = resolve(claim.formula, binding)
                mentioned = _unknowns_of(shown) or _unknowns_of(resolve(claim.schema.formula, binding))
                about, new = sum(map(_size, mentioned & wanted)), len(_unknowns_of(shown) - known)
                shared = sum(map(_size, quantities(normal(shown)) & quantities(normal(goal.formula))))
                goal.checker.budget.spend(2)
                if (about or found in whole_goal) and new <= MOST_NEW_TERMS and normal(shown) is not TRUE:
                    whole = normal(resolve(claim.schema.formula, binding))
                    ranked.setdefault(
                        whole, ((found not in whole_goal, new, -shared, -about), claim, binding)
                    )
    instances = (claim.at(binding) for _, claim, binding in sorted(ranked.values(), key=lambda it: it[0]))
    yield from filter(None, instances)


def _size(atom: Term) -> int:
    """A bare count, such as `card(X)`, is too common to make a lemma relevant."""
    return 0 if atom.op == "sum" and atom.args[2].args[0].op == "number" else len(list(subterms(atom)))


def _with_premises(fact: Theorem) -> Instance:
    premise = fact.conclusion.args[0]
    return Instance(rules.modus_ponens(fact, assumed_in_parts(premise)), tuple(conjuncts(premise)))


@lru_cache(maxsize=1 << 12)
def _unknowns_of(formula: Term) -> frozenset[Term]:
    """What the solver will see in it, but for variables."""
    return frozenset(atoms(normal(formula)))


@lru_cache(maxsize=1 << 10)
def _targets(formula: Term) -> list[Term]:
    """Its terms, with definitions closed and open, and each nested sum in its other orders."""
    found = [t for t in ground_subterms(written_out(formula)) if t.args or t.op == "card"]
    for total in [t for t in found if t.op in ("sum", "card", "len")]:
        for depth, domain in sum_domains(total):
            x = fresh_variable("x", domain_of(domain), total)
            inside_out = SumLinearity().as_one_sum(total, domain, x) if depth or total.op != "sum" else None
            if inside_out and not expand(inside_out[1], CLOSED):
                found.append(big_operator("sum", x, inside_out[0], domain))
    return list(dict.fromkeys([*found, *filter(unfoldable_in, ground_subterms(formula))]))


def _bindings(claim: Claim, own: list[Term], targets: list[Term]) -> Iterator[Binding]:
    """Some term of the claim is one of the goal's. The others may be the facts', or missing."""

    def extended(patterns: tuple[Term, ...], binding: Binding, others: list[Term]) -> Iterator[Binding]:
        if not patterns:
            yield binding
            return
        pattern = resolve(patterns[0], binding)
        found = _among(pattern, others, binding) if unknowns(pattern) else {}
        for more, target in (found or {binding: None}).items():
            yield from extended(patterns[1:], more, [t for t in others if t is not target])

    for patterns, assumed in claim.patterns:
        for i, first in enumerate(patterns):
            for binding, target in _among(first, own, Binding()).items():
                rest = [t for t in targets if t is not target]
                yield from extended((*patterns[i + 1 :], *patterns[:i], *assumed), binding, rest)


def _among(pattern: Term, targets: list[Term], binding: Binding) -> dict[Binding, Term | None]:
    return {found: t for t in targets if t.op == pattern.op for found in match(pattern, t, binding)}
