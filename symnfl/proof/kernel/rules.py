"""The rules of inference, as the package's docstring lists them. Nothing else makes a `Theorem`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal, NoReturn, TypeVar, final

from symnfl.logic.build import FALSE, TRUE, big_operator
from symnfl.logic.declarations import Statement
from symnfl.logic.terms import Term, domain_of, fresh_variable, instantiate, make, substitute_types, unfold
from symnfl.logic.types import BOOL, Type, is_finite
from symnfl.logic.whnf import Unfolding, whnf
from symnfl.proof.kernel.axioms import holds_at_any_type, is_axiom
from symnfl.proof.kernel.domains import JOINS, filtered, instance
from symnfl.proof.kernel.encoding import TACTICS, Encoder, Mode
from symnfl.proof.kernel.normal import CLOSED, normal
from symnfl.solver import z3_backend

_NOTHING: frozenset[Any] = frozenset()


class Refused(Exception):
    """A rule was asked for something that it does not allow."""


@final
class Theorem:
    __slots__ = ("arguments", "axioms", "cites", "conclusion", "hypotheses", "premises", "queries", "rule")
    hypotheses: frozenset[Term]
    conclusion: Term
    # What it rests on.
    cites: frozenset[Statement]
    axioms: frozenset[str]
    queries: frozenset[str]
    # How it was made. No rule reads these.
    rule: str
    premises: tuple[Theorem, ...]
    arguments: dict[str, Any]

    def __new__(cls, *_: Any, **__: Any) -> Theorem:
        raise Refused("only the kernel's rules make theorems")

    def _refuse(*_: Any) -> NoReturn:
        raise Refused("only the kernel's rules make theorems")

    __init_subclass__ = __setattr__ = __delattr__ = __reduce__ = _refuse


# By name. Each takes its premises first, and then its other arguments.
RULES: dict[str, Callable[..., Theorem | None]] = {}
_Rule = TypeVar("_Rule", bound=Callable[..., Theorem | None])


def _rule(function: _Rule) -> _Rule:
    RULES[function.__name__] = function
    return function


def _derive(
    rule: Callable[..., Theorem | None],
    premises: tuple[Theorem, ...],
    arguments: dict[str, Any],
    conclusion: Term,
    dropped: Term | None = None,
    **more: Iterable[Any],
) -> Theorem:
    """It rests on all that its premises rest on, with `more`, and without the hypothesis `dropped`."""
    _require(conclusion.type == BOOL and not conclusion.loose, "a theorem is a formula")
    _require(all(type(premise) is Theorem for premise in premises), "not a theorem")
    theorem, set_field = object.__new__(Theorem), object.__setattr__
    set_field(theorem, "conclusion", conclusion)
    set_field(theorem, "rule", rule.__name__)
    set_field(theorem, "premises", premises)
    set_field(theorem, "arguments", arguments)
    for name in ("hypotheses", "cites", "axioms", "queries"):
        sets = [frozenset(more[name])] if name in more else []
        sets += [found for premise in premises if (found := getattr(premise, name))]
        merged = sets[0] if len(sets) == 1 else _NOTHING.union(*sets) if sets else _NOTHING
        set_field(theorem, name, merged - {dropped} if dropped in merged else merged)
    return theorem


def _require(condition: bool, complaint: str) -> None:
    if not condition:
        raise Refused(complaint)


@_rule
def truth() -> Theorem:
    return _derive(truth, (), {}, TRUE)


@_rule
def assume(p: Term) -> Theorem:
    return _derive(assume, (), {"p": p}, p, hypotheses=[p])


@_rule
def imp_intro(theorem: Theorem, p: Term) -> Theorem:
    return _derive(imp_intro, (theorem,), {"p": p}, make("implies", p, theorem.conclusion), dropped=p)


@_rule
def modus_ponens(implication: Theorem, premise: Theorem) -> Theorem:
    formula = implication.conclusion
    _require(formula.op == "implies" and formula.args[0] is premise.conclusion, "not this premise")
    return _derive(modus_ponens, (implication, premise), {}, formula.args[1])


@_rule
def by_contradiction(theorem: Theorem, p: Term) -> Theorem:
    _require(theorem.conclusion is FALSE, "not a contradiction")
    return _derive(by_contradiction, (theorem,), {"p": p}, p, dropped=make("not", p))


@_rule
def conj_intro(p: Theorem, q: Theorem) -> Theorem:
    return _derive(conj_intro, (p, q), {}, make("and", p.conclusion, q.conclusion))


@_rule
def conj_elim(theorem: Theorem, side: int) -> Theorem:
    _require(theorem.conclusion.op == "and", "not a conjunction")
    return _derive(conj_elim, (theorem,), {"side": side}, theorem.conclusion.args[side])


@_rule
def forall_elim(theorem: Theorem, value: Term) -> Theorem:
    _require(theorem.conclusion.op == "all", "not an `all`")
    return _derive(forall_elim, (theorem,), {"value": value}, instance(theorem.conclusion, value))


@_rule
def choose(theorem: Theorem, quantified: Term, x: Term) -> Theorem:
    """Some x meets the hypothesis: a counterexample to `quantified` if there is one, else any element."""
    _require(quantified.op == "all" and x.op == "var", "not an `all` and a variable")
    hypothesis = make("implies", instance(quantified, x), quantified)
    result = _derive(choose, (theorem,), {"quantified": quantified, "x": x}, theorem.conclusion, hypothesis)
    others = (quantified, result.conclusion, *result.hypotheses)
    _require(all(x not in term.free for term in others), "the variable is not arbitrary")
    return result


@_rule
def cite(statement: Statement, types: Sequence[Type] = ()) -> Theorem:
    # Being well typed is not enough: "each injective A -> A is onto" is well typed at Int, and false.
    _require(all(map(is_finite, types)) or holds_at_any_type(statement), "it speaks of finite types only")
    _require(not statement.formula.free, "a statement is closed")
    formula = substitute_types(statement.formula, dict(zip(statement.type_parameters, types, strict=True)))
    arguments = {"statement": statement, "types": tuple(types)}
    if is_axiom(statement):
        return _derive(cite, (), arguments, formula, axioms=[statement.name])
    return _derive(cite, (), arguments, formula, cites=[statement])


@_rule
def unfold_definition(name: Term) -> Theorem:
    _require(name.op == "def", "not a definition")
    return _derive(unfold_definition, (), {"name": name}, make("eq", name, unfold(name)))


@_rule
def subst(equation: Theorem, theorem: Theorem, predicate: Term) -> Theorem:
    _require(equation.conclusion.op == "eq", "not an equation")
    old, new = equation.conclusion.args
    _require(instantiate(predicate, old) is theorem.conclusion, "not this predicate")
    return _derive(subst, (equation, theorem), {"predicate": predicate}, instantiate(predicate, new))


@_rule
def extensionality(f: Term, g: Term) -> Theorem:
    x = fresh_variable("x", domain_of(f), f, g)
    everywhere = big_operator("all", x, make("eq", make("apply", f, x), make("apply", g, x)))
    return _derive(extensionality, (), {"f": f, "g": g}, make("eq", make("eq", f, g), everywhere))


@_rule
def termwise(relation: Literal["eq", "le"], a: Term, b: Term) -> Theorem:
    allowed = {"eq": JOINS.keys(), "le": {"sum"}}[relation]
    _require(a.op == b.op and a.op in allowed and a.args[0] is b.args[0], "not alike, or not one domain")
    x = fresh_variable("x", domain_of(a.args[0]), a, b)
    each = big_operator("all", x, make(relation, filtered(a, x), filtered(b, x)), a.args[0])
    arguments = {"relation": relation, "a": a, "b": b}
    return _derive(termwise, (), arguments, make("implies", each, make(relation, a, b)))


@_rule
def convert(theorem: Theorem, wanted: Term, unfolding: Unfolding = None) -> Theorem:
    given = theorem.conclusion
    same = whnf(given) is whnf(wanted) or normal(given, unfolding) is normal(wanted, unfolding)
    _require(same, "the normal forms differ")
    return _derive(convert, (theorem,), {"wanted": wanted, "unfolding": unfolding}, wanted)


@_rule
def normalise(theorem: Theorem, unfolding: Unfolding) -> Theorem:
    return _derive(normalise, (theorem,), {"unfolding": unfolding}, normal(theorem.conclusion, unfolding))


@_rule
def solve(*facts: Theorem, goal: Term, mode: Mode, rlimit: int, seed: int = 0) -> Theorem | None:
    encoder = Encoder(mode)
    formulas = [make("not", goal), *(fact.conclusion for fact in facts)]
    assertions = [f"(assert {encoder.encode(normal(formula, CLOSED))})" for formula in formulas]
    query = "\n".join(encoder.lines + assertions)
    answer = z3_backend.solve(
        query, rlimit=rlimit, seed=seed, tactic=TACTICS[mode], cpu_seconds=cpu_backstop(mode, rlimit)
    )
    arguments = {"goal": goal, "mode": mode, "rlimit": rlimit, "seed": seed}
    return _derive(solve, facts, arguments, goal, queries=[query]) if answer.status == "unsat" else None


def cpu_backstop(mode: Mode, rlimit: int) -> float | None:
    """On a few nonlinear problems z3 stops counting its work. This is far above what a proof takes."""
    return None if mode == "linear" else 1.5 + rlimit / 200_000


@_rule
def certify(theorem: Theorem, statement: Statement) -> Theorem:
    _require(theorem.conclusion is statement.formula and not theorem.hypotheses, "not this statement")
    _require(all(it.rank < statement.rank for it in theorem.cites), "a proof cites earlier statements only")
    # Others know a cited statement by its key alone, so a look-alike must not stand in for it.
    _require(theorem.cites <= statement.citable, "a proof cites only automatic lemmas and what it names")
    return _derive(certify, (theorem,), {"statement": statement}, theorem.conclusion)
