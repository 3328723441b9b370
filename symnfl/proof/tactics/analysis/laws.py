"""The laws that these tactics use. Each is a formula here, and a theorem only if a lemma says just that."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache, reduce

from symnfl.logic.build import conjunction, number
from symnfl.logic.declarations import Statement
from symnfl.logic.terms import Term, instantiate, lam, make, subterms, variable
from symnfl.logic.types import Type, substitute_type
from symnfl.proof.kernel import rules
from symnfl.proof.kernel.normal import CLOSED, normal
from symnfl.proof.kernel.rules import Theorem
from symnfl.proof.tactics.analysis.expressions import (
    at_most,
    below,
    equal,
    exp,
    log,
    minus,
    nonzero,
    over,
    plus,
    sqrt,
    times,
)
from symnfl.proof.tactics.arithmetic import LONG
from symnfl.proof.tactics.derived import generalised, parts, rewritten
from symnfl.proof.tactics.sum_linearity import ZERO

# A formula, as a function of a lemma's parameters.
Law = Callable[..., Term]
_SERIAL = 10**9  # above those of proofs and of the other tactics


class MissingLemma(Exception):
    """No lemma in sight states the law: the general lemmas are proved before it, or one is refuted."""


class Laws:
    def __init__(self, lemmas: Sequence[Statement]) -> None:
        self._lemmas = [lemma for lemma in lemmas if not lemma.type_parameters]
        self._generic = [lemma for lemma in lemmas if len(lemma.type_parameters) == 1]
        self._general = cache(self._find)
        self.on_graph = cache(self._on_graph)

    def at(self, law: Law, *values: Term) -> Theorem:
        return _instance(self._general(law, tuple(value.type for value in values)), *values)

    def over(self, type_: Type, law: Law, *values: Term) -> Theorem:
        """For a law about a finite type, which the function takes first."""
        types = tuple(value.type for value in values)
        formula = normal(law(type_, *_parameters(types)), CLOSED)
        for lemma in self._generic:
            if _types(lemma, (type_,)) == types and (found := _claims(lemma, (type_,)).get(formula)):
                return _instance(_restated(found, law(type_, *_parameters(types)), types), *values)
        raise MissingLemma

    def definition(self, name: str) -> Term:
        for term in (term for lemma in self._lemmas for term in _definitions(lemma)):
            if term.data[0].name == name:
                return term
        raise MissingLemma

    def _on_graph(self, law: Law, *exponents: Term) -> Theorem:
        """A law about exp(x), with 1 for exp(0) and, should u be positive, u for exp(log(u))."""
        theorem = self.at(law, *exponents)
        conditions = []
        for x in exponents:
            if x is ZERO:
                value = rules.modus_ponens(self.at(exp_of_zero, x), evident(equal(x, 0)))
            elif x.op == "log":
                conditions.append(below(0, x.args[0]))
                value = branch(self.at(exp_of_log, x.args[0]), rules.assume(conditions[-1]))
            else:
                continue
            theorem = rewritten(theorem, value)
        return reduce(rules.imp_intro, conditions, theorem)

    def _find(self, law: Law, types: tuple[Type, ...]) -> Theorem:
        formula = law(*_parameters(types))
        for lemma in self._lemmas:
            if _types(lemma) == types and (found := _claims(lemma).get(normal(formula, CLOSED))):
                return _restated(found, formula, types)
        raise MissingLemma


def by_algebra(law: Law, *values: Term) -> Theorem:
    """For a law of real arithmetic, which needs no lemma."""
    return _instance(_solved(law, tuple(value.type for value in values)), *values)


def as_stated(theorem: Theorem, formula: Term) -> Theorem:
    return theorem if theorem.conclusion is formula else rules.convert(theorem, formula, CLOSED)


def evident(formula: Term) -> Theorem:
    return as_stated(rules.truth(), formula)


def substituted(theorem: Theorem, equation: Theorem, template: Callable[[Term], Term]) -> Theorem:
    """From the template at the equation's left side, the template at its right side."""
    old = equation.conclusion.args[0]
    hole = variable("hole", old.type, _SERIAL)
    predicate = lam(hole, template(hole))
    return rules.subst(equation, as_stated(theorem, instantiate(predicate, old)), predicate)


def branch(theorem: Theorem, condition: Theorem) -> Theorem:
    """From `a if c else b`, a given c, or b given `not c`."""
    c, a, b = theorem.conclusion.args
    both = as_stated(theorem, make("and", given(c, a), given(make("not", c), b)))
    return rules.modus_ponens(rules.conj_elim(both, int(condition.conclusion is not c)), condition)


def reversed_equation(equation: Theorem) -> Theorem:
    return as_stated(equation, make("eq", *equation.conclusion.args[::-1]))


def _parameters(types: tuple[Type, ...]) -> list[Term]:
    return [variable("p", type_, _SERIAL + i) for i, type_ in enumerate(types)]


def _types(lemma: Statement, at: tuple[Type, ...] = ()) -> tuple[Type, ...]:
    given = dict(zip(lemma.type_parameters, at, strict=True))
    return tuple(substitute_type(parameter.variable.type, given) for parameter in lemma.parameters)


@lru_cache(maxsize=1 << 10)
def _definitions(lemma: Statement) -> list[Term]:
    return [term for term in subterms(lemma.formula) if term.op == "def"]


@lru_cache(maxsize=1 << 10)
def _claims(lemma: Statement, at: tuple[Type, ...] = ()) -> dict[Term, Theorem]:
    """Each claim, after the lemma's hypotheses, by its normal form."""
    theorem = _instance(rules.cite(lemma, at), *_parameters(_types(lemma, at)))
    premise = theorem.conclusion.args[0]
    found = (rules.imp_intro(it, premise) for it in parts(rules.modus_ponens(theorem, rules.assume(premise))))
    return {normal(claim.conclusion, CLOSED): claim for claim in found}


@lru_cache(maxsize=1 << 8)
def _restated(theorem: Theorem, formula: Term, types: tuple[Type, ...]) -> Theorem:
    return generalised(as_stated(theorem, formula), _parameters(types))


@cache
def _solved(law: Law, types: tuple[Type, ...]) -> Theorem:
    theorem = rules.solve(goal=law(*_parameters(types)), mode="real", rlimit=LONG)
    assert theorem is not None
    return generalised(theorem, _parameters(types))


@lru_cache(maxsize=1 << 13)
def _instance(general: Theorem, *values: Term) -> Theorem:
    for value in values:
        general = rules.forall_elim(general, value)
    return general


def given(*formulas: Term) -> Term:
    """The last, if all the others hold."""
    return make("implies", conjunction(formulas[:-1]), formulas[-1])


def reciprocal(x: Term) -> Term:
    return make("if", nonzero(x), equal(times(x, over(1, x)), 1), equal(over(1, x), 0))


def reciprocal_positive(x: Term) -> Term:
    return make("eq", below(0, over(1, x)), below(0, x))


def reciprocal_negative(x: Term) -> Term:
    return make("eq", below(over(1, x), 0), below(x, 0))


def sqrt_nonnegative(x: Term) -> Term:
    return at_most(0, sqrt(x))


def sqrt_squared(x: Term) -> Term:
    return equal(times(sqrt(x), sqrt(x)), make("greater", x, ZERO))


def sqrt_by_exp(x: Term) -> Term:
    return given(below(0, x), equal(sqrt(x), exp(over(log(x), 2))))


def power_by_exp(x: Term, n: Term) -> Term:
    return given(below(0, x), equal(make("pow", x, n), exp(times(n, log(x)))))


def power_of_zero(n: Term) -> Term:
    return equal(make("pow", ZERO, n), make("indicator", make("eq", n, number(0))))


def exp_positive(x: Term) -> Term:
    return below(0, exp(x))


def exp_of_zero(x: Term) -> Term:
    return given(equal(x, 0), equal(exp(x), 1))


def exp_product(x: Term, y: Term) -> Term:
    return equal(times(exp(x), exp(y)), exp(plus(x, y)))


def exp_order(x: Term, y: Term) -> Term:
    return make("eq", at_most(exp(x), exp(y)), at_most(x, y))


def exp_tangent(x: Term, y: Term) -> Term:
    return at_most(times(exp(x), plus(1, minus(y, x))), exp(y))


def exp_of_log(x: Term) -> Term:
    return make("if", below(0, x), equal(exp(log(x)), x), equal(log(x), 0))


def log_of_exp(x: Term) -> Term:
    return equal(log(exp(x)), x)
