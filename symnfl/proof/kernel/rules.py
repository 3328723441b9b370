"""The rules of inference. Nothing else makes a `Theorem`.

    assume(p)                   p |- p
    discharge(p, th)            from p |- q, get |- p implies q
    modus_ponens(pq, p)         from |- p implies q and |- p, get |- q
    by_contradiction(p, th)     from not p |- False, get |- p
    both(p, q), halves(pq)      between |- p, |- q and |- p and q
    specialise(th, t)           from |- all(...), its instance at t
    choose(q, x, th)            drops the hypothesis "if q's instance at a new x holds, so does q"
    cite(statement, types)      an axiom; or any other statement, which the result then rests on
    unfold_definition(d)        |- d == its body
    replace(ab, P, th)          from |- a == b and |- P(a), get |- P(b)
    extensionality(f, g)        |- (f == g) == all(f(x) == g(x) for x)
    termwise(relation, a, b)    reductions over one domain are equal, and sums ordered, if their terms are
    convert(th, q)              q, if it has the normal form of th's conclusion
    normalise(th)               the normal form of th's conclusion
    solve(q, facts)             q, if z3 finds it to follow from the facts
    certify(statement, th)      checks that th proves the statement, from earlier statements only

A theorem says: at all sizes and for all values of the free variables, if the statements that it cites are
true, its hypotheses imply its conclusion.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any, Literal, NoReturn, final

from symnfl.frontend.loader import Loader
from symnfl.logic.build import FALSE, TRUE, big_operator
from symnfl.logic.declarations import Statement
from symnfl.logic.terms import Term, domain_of, fresh_variable, instantiate, make, substitute_types, unfold
from symnfl.logic.types import BOOL, Type
from symnfl.proof.kernel.domains import JOINS, filtered, instance
from symnfl.proof.kernel.encoding import TACTICS, Encoder, Mode
from symnfl.proof.kernel.normal import CLOSED, Unfolding, head, normal
from symnfl.solver import z3_backend

_NOTHING: frozenset[Any] = frozenset()


class Refused(Exception):
    """A rule was asked for something that it does not allow."""


@final
class Theorem:
    __slots__ = ("axioms", "cites", "conclusion", "hypotheses", "queries")
    hypotheses: frozenset[Term]
    conclusion: Term
    cites: frozenset[Statement]
    axioms: frozenset[str]
    queries: frozenset[str]

    def __new__(cls, *_: Any, **__: Any) -> Theorem:
        raise Refused("only the kernel's rules make theorems")

    def _refuse(*_: Any) -> NoReturn:
        raise Refused("only the kernel's rules make theorems")

    __init_subclass__ = __setattr__ = __delattr__ = __reduce__ = _refuse


def _derive(
    conclusion: Term, premises: Sequence[Theorem] = (), dropped: Term | None = None, **more: Iterable[Any]
) -> Theorem:
    _require(conclusion.type == BOOL, "a theorem is a formula")
    _require(
        not conclusion.loose and all(type(p) is Theorem for p in premises), "not a term, or not a theorem"
    )
    theorem = object.__new__(Theorem)
    object.__setattr__(theorem, "conclusion", conclusion)
    for name in ("hypotheses", "cites", "axioms", "queries"):
        sets = [frozenset(more[name])] if name in more else []
        sets += [found for premise in premises if (found := getattr(premise, name))]
        merged = sets[0] if len(sets) == 1 else _NOTHING.union(*sets)
        object.__setattr__(theorem, name, merged - {dropped} if dropped in merged else merged)
    return theorem


def _require(condition: bool, rule: str) -> None:
    if not condition:
        raise Refused(rule)


@cache
def axioms() -> tuple[Statement, ...]:
    return tuple(Loader().load(Path(__file__).parent.parent / "axioms.nfl").statements)


def assume(p: Term) -> Theorem:
    return _derive(p, hypotheses=[p])


def discharge(p: Term, theorem: Theorem) -> Theorem:
    return _derive(make("implies", p, theorem.conclusion), [theorem], dropped=p)


def modus_ponens(implication: Theorem, premise: Theorem) -> Theorem:
    formula = implication.conclusion
    _require(formula.op == "implies" and formula.args[0] is premise.conclusion, "not this premise")
    return _derive(formula.args[1], [implication, premise])


def by_contradiction(p: Term, theorem: Theorem) -> Theorem:
    _require(theorem.conclusion is FALSE, "not a contradiction")
    return _derive(p, [theorem], dropped=make("not", p))


def both(p: Theorem, q: Theorem) -> Theorem:
    return _derive(make("and", p.conclusion, q.conclusion), [p, q])


def halves(theorem: Theorem) -> list[Theorem]:
    _require(theorem.conclusion.op == "and", "not a conjunction")
    return [_derive(half, [theorem]) for half in theorem.conclusion.args]


def specialise(theorem: Theorem, value: Term) -> Theorem:
    _require(theorem.conclusion.op == "all", "not an `all`")
    return _derive(instance(theorem.conclusion, value), [theorem])


def choose(quantified: Term, x: Term, theorem: Theorem) -> Theorem:
    """Some x meets the hypothesis: a counterexample to `quantified` if there is one, else any element."""
    _require(quantified.op == "all" and x.op == "var", "not an `all` and a variable")
    hypothesis = make("implies", instance(quantified, x), quantified)
    result = _derive(theorem.conclusion, [theorem], dropped=hypothesis)
    others = (quantified, result.conclusion, *result.hypotheses)
    _require(all(x not in term.free for term in others), "the variable is not arbitrary")
    return result


def cite(statement: Statement, types: Sequence[Type] = ()) -> Theorem:
    _require(not statement.formula.free, "a statement is closed")
    formula = substitute_types(statement.formula, dict(zip(statement.type_parameters, types, strict=True)))
    if statement.kind == "axiom":
        for axiom in axioms():
            if axiom.formula is statement.formula and axiom.name == statement.name:
                return _derive(formula, axioms=[axiom.name])
    return _derive(formula, cites=[statement])


def unfold_definition(name: Term) -> Theorem:
    _require(name.op == "def", "not a definition")
    return _derive(make("eq", name, unfold(name)))


def replace(equation: Theorem, predicate: Term, theorem: Theorem) -> Theorem:
    _require(equation.conclusion.op == "eq", "not an equation")
    old, new = equation.conclusion.args
    _require(instantiate(predicate, old) is theorem.conclusion, "not this predicate")
    return _derive(instantiate(predicate, new), [equation, theorem])


def extensionality(f: Term, g: Term) -> Theorem:
    x = fresh_variable("x", domain_of(f), f, g)
    everywhere = big_operator("all", x, make("eq", make("apply", f, x), make("apply", g, x)))
    return _derive(make("eq", make("eq", f, g), everywhere))


def termwise(relation: Literal["eq", "le"], a: Term, b: Term) -> Theorem:
    allowed = {"eq": JOINS.keys(), "le": {"sum"}}[relation]
    _require(a.op == b.op and a.op in allowed and a.args[0] is b.args[0], "not alike, or not one domain")
    x = fresh_variable("x", domain_of(a.args[0]), a, b)
    each = big_operator("all", x, make(relation, filtered(a, x), filtered(b, x)), a.args[0])
    return _derive(make("implies", each, make(relation, a, b)))


def convert(theorem: Theorem | None, wanted: Term, unfolding: Unfolding = None) -> Theorem:
    """With no theorem, `wanted` must normalise to `True`."""
    given = TRUE if theorem is None else theorem.conclusion
    same = head(given) is head(wanted) or normal(given, unfolding) is normal(wanted, unfolding)
    _require(same, "the normal forms differ")
    return _derive(wanted, [] if theorem is None else [theorem])


def normalise(theorem: Theorem, unfolding: Unfolding) -> Theorem:
    return _derive(normal(theorem.conclusion, unfolding), [theorem])


def cpu_backstop(mode: Mode, rlimit: int) -> float | None:
    """On a few nonlinear problems z3 stops counting its work. This is far above what a proof takes."""
    return None if mode == "linear" else 1.5 + rlimit / 200_000


def solve(goal: Term, facts: Sequence[Theorem], mode: Mode, *, rlimit: int, seed: int = 0) -> Theorem | None:
    encoder, premises = Encoder(mode), tuple(facts)
    formulas = [make("not", goal), *(fact.conclusion for fact in premises)]
    assertions = [f"(assert {encoder.encode(normal(formula, CLOSED))})" for formula in formulas]
    query = "\n".join(encoder.lines + assertions)
    answer = z3_backend.solve(
        query, rlimit=rlimit, seed=seed, tactic=TACTICS[mode], cpu_seconds=cpu_backstop(mode, rlimit)
    )
    return _derive(goal, premises, queries=[query]) if answer.status == "unsat" else None


def certify(statement: Statement, theorem: Theorem) -> Theorem:
    _require(theorem.conclusion is statement.formula and not theorem.hypotheses, "not this statement")
    _require(
        all(cited.rank < statement.rank for cited in theorem.cites), "a proof cites earlier statements only"
    )
    # Others know a cited statement by its key alone, so a look-alike must not stand in for it.
    _require(theorem.cites <= statement.citable, "a proof cites only its hints and what it names")
    return _derive(theorem.conclusion, [theorem])
