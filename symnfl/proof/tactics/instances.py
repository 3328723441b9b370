"""Tautologies that say what a formula's quantifiers, recursions, function equations and lengths mean.

The solver sees each of these as an opaque term, so they are instantiated here.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations, islice

from symnfl.logic.build import number
from symnfl.logic.terms import Term, domain_of, fresh_variable, make, variable
from symnfl.logic.types import INT, REAL, Function, Seq, is_finite
from symnfl.logic.whnf import Unfolding
from symnfl.proof.kernel import rules
from symnfl.proof.kernel.domains import instance
from symnfl.proof.kernel.normal import normal
from symnfl.proof.kernel.rules import Theorem
from symnfl.proof.tactics import evaluation, recursion, sequences
from symnfl.proof.tactics.derived import skolem_constant
from symnfl.proof.tactics.matching import resolve
from symnfl.proof.tactics.pointwise import summed, totals
from symnfl.proof.tactics.schemas import Trigger, choose_triggers, ematch
from symnfl.proof.tactics.term_index import TermIndex, quantifiers

MOST_CANDIDATES = 8
# Nested quantifiers, outermost first, each with the unknown that stands for its variable.
Chain = tuple[tuple[Term, Term], ...]


def of_quantifier(quantified: Term, index: TermIndex, unfolding: Unfolding) -> Iterator[Theorem]:
    triggered = False
    for chain, triggers in _chains(quantified, unfolding, ()):
        for trigger in triggers:
            for binding in ematch(trigger, index, unfolding):
                triggered = True
                yield from (_at(resolve(q, binding), resolve(x, binding)) for q, x in chain)
    type_ = domain_of(quantified.args[0])
    if triggered and (type_ in (INT, REAL) or isinstance(type_, Function | Seq)):
        return
    pools = [index.get("var", {})] if type_ in (INT, REAL) else index.values()
    candidates = [t for terms in pools for t in terms if t.type == type_] or [skolem_constant(quantified)]
    if type_ == INT and not any(triggers for _, triggers in _chains(quantified, unfolding, ())):
        candidates.insert(0, number(0))  # such as "this range is empty"
    yield from (_at(quantified, value) for value in islice(candidates, MOST_CANDIDATES))


@lru_cache(maxsize=1 << 14)
def _at(quantified: Term, value: Term) -> Theorem:
    return rules.imp_intro(rules.forall_elim(rules.assume(quantified), value), quantified)


@lru_cache(maxsize=1 << 12)
def _chains(
    quantified: Term, unfolding: Unfolding, outer: Chain
) -> tuple[tuple[Chain, tuple[Trigger, ...]], ...]:
    x = variable(f"?{len(outer)}", domain_of(quantified.args[0]))
    chain = (*outer, (quantified, x))
    body = normal(instance(quantified, x), unfolding)
    found = [(chain, choose_triggers([body], frozenset(unknown for _, unknown in chain)))]
    for inner, asserted in quantifiers(body):
        if asserted and inner.args[0].op == "universe" and len(chain) < 6:
            found += _chains(inner, unfolding, chain)
    return tuple(found)


def of_term(term: Term) -> Iterator[Theorem]:
    yield from recursion.unfoldings(term)
    if term.op == "integral":
        yield from evaluation.of_integral(term)
    elif term.op == "eq" and isinstance(term.args[0].type, Function):
        yield rules.extensionality(*term.args)
    elif term.op == "sum" and term.args[0].op == "entries" and term.args[2].args[0] is number(1):
        # A length is not negative. A lemma can say so only of sequences over a finite type.
        x = fresh_variable("x", domain_of(term.args[0]), term)
        if not is_finite(x.type):
            yield summed(((x, term.args[0]),), rules.convert(rules.truth(), make("le", number(0), number(1))))


def congruences(index: TermIndex) -> Iterator[Theorem]:
    """Ways for terms that differ under a binder to be equal after all."""
    for op in ("concat", "prod", "sum"):
        for a, b in islice(_alike(list(index.get(op, ()))), MOST_CANDIDATES):
            yield rules.termwise("eq", a, b)
    passed = [
        arg for call in index.get("apply", ()) for arg in _arguments(call) if isinstance(arg.type, Function)
    ]
    pairs = ((f, g) for f, g in combinations(dict.fromkeys(passed), 2) if f.type == g.type)
    yield from (rules.extensionality(f, g) for f, g in islice(pairs, MOST_CANDIDATES))
    yield from totals(index)
    yield from sequences.extensionality(index)


def _alike(operators: list[Term]) -> Iterator[tuple[Term, Term]]:
    for a, b in combinations(operators, 2):
        if a.args[0] is b.args[0] and a.type == b.type and a.args[2].args[0].op == b.args[2].args[0].op:
            yield a, b


def _arguments(call: Term) -> tuple[Term, ...]:
    return call.args[1].args if call.args[1].op == "tuple" else call.args[1:]
