"""Case splits that leave the solver less to do. The cases of a split together cover the formula."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from symnfl.search.formulas.functions import Functions
from symnfl.search.formulas.nodes import Formula, Node, below, bits, parts_of
from symnfl.search.formulas.rewrite import Rewriter, facts_in
from symnfl.search.formulas.sign_sets import NONNEGATIVE
from symnfl.search.formulas.traits import NONLINEAR, NUMERIC


def split(algebra: Functions, formula: Node) -> Iterator[Formula] | None:
    conjuncts = parts_of("and", formula)
    disjunctions = [part for part in conjuncts if part.op == "or"]
    if hard := [part for part in disjunctions if part.traits & NONLINEAR or part is formula]:
        return _by_disjuncts(algebra, conjuncts, hard[-1])
    if not formula.traits & NONLINEAR:
        return None
    nodes = [node for node in below(formula) if not node.support & ~formula.support]
    algebra.budget.spend(len(nodes))
    facts = facts_in(conjuncts)
    uses = Counter(node.args[0] for node in nodes if node.op == "in" and node.args[0].op == "choice")
    for node in nodes:
        if node.op == "sum":
            uses.update(part.args[0] for arg in node.args for part in parts_of("and", arg) if part.op == "in")
    if choices := [subject for subject, _ in uses.most_common() if subject.op == "choice"]:
        return _by_values(algebra, formula, choices[0], facts)
    for node in nodes:
        if node.op == "inverse" and facts.get(node.args[0], node.signs).bit_count() > 1:
            return _by_values(algebra, formula, node.args[0], facts)
    guards = {
        part
        for node in nodes
        if node.op == "sum"
        for arg in node.args
        if arg.op in ("in", "and", "or")
        for part in below(arg)
    }
    for node in nodes:
        if node.op == "in" and node in guards and node.traits & NUMERIC:
            return (algebra.all((formula, case)) for case in (node, algebra.negate(node)))
        if node.op == "max":
            return _by_arguments(algebra, formula, node)
    return _by_disjuncts(algebra, conjuncts, disjunctions[-1]) if disjunctions else None


def _by_disjuncts(algebra: Functions, conjuncts: tuple[Node, ...], chosen: Node) -> Iterator[Formula]:
    others = [part for part in conjuncts if part is not chosen]
    return (algebra.all((*others, part)) for part in chosen.args)


def _by_values(algebra: Functions, formula: Node, subject: Node, facts: dict[Node, int]) -> Iterator[Formula]:
    possible = list(bits(facts.get(subject, subject.signs)))
    order = possible if subject.op == "choice" else reversed(possible)
    return (algebra.all((formula, algebra.literal(subject, 1 << k))) for k in order)


def _by_arguments(algebra: Functions, formula: Node, maximum: Node) -> Iterator[Formula]:
    for chosen in maximum.arguments:
        largest = [algebra.relate(chosen, other, NONNEGATIVE) for other in maximum.arguments]
        yield algebra.all((*largest, Rewriter(algebra, {maximum: chosen}).formula(formula)))
