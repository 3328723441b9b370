"""Rewrites a term from the inside out, with what is known where each part stands.

It puts 1 for a total weight and n for the length of a sample, settles comparisons, and cancels `x / x`.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from symnfl.logic.build import FALSE, TRUE, number
from symnfl.logic.signatures import BIG_OPERATORS, DOMAINS
from symnfl.logic.terms import Term, domain_of, instantiate, make
from symnfl.logic.types import BOOL, INT, REAL
from symnfl.logic.whnf import whnf
from symnfl.proof.kernel import rules
from symnfl.proof.kernel.domains import member
from symnfl.proof.kernel.normal import normal
from symnfl.proof.kernel.rules import Theorem
from symnfl.proof.planning.checker import BY_DEPTH, LINEAR, QUICK, Attempt, Checker, key_of
from symnfl.proof.planning.claims import Instance
from symnfl.proof.planning.written_out import ONE, factors_of, has_sum, product_of, written_out
from symnfl.proof.tactics import conversions as eq
from symnfl.proof.tactics.context import Context
from symnfl.proof.tactics.matching import cast
from symnfl.proof.tactics.pointwise import COMPARISONS
from symnfl.proof.tactics.sum_linearity import real

Around = Callable[[Term], Term]


def assuming(context: Context, formula: Term) -> Context:
    return context.knowing(rules.assume(formula))


def opened(operator: Term, context: Context) -> tuple[Term, Term, Context]:
    """An arbitrary member of a big operator's domain, the body there, and what is then known."""
    x, inside = context.arbitrary(domain_of(operator.args[0]))
    if eq.keeps_domain(operator):
        inside = assuming(inside, member(x, operator.args[0]))
    return x, instantiate(operator.args[2], x), inside


class Simplifier:
    def __init__(self, checker: Checker) -> None:
        self.checker = checker
        self._equations: dict[tuple[Term, object], Theorem | None] = {}
        self._simple: set[Term] = set()

    def formula(self, formula: Term, context: Context) -> Theorem | None:
        """`formula == simpler`, if there is a simpler one."""
        found = self.equation(written_out(formula), context)
        spelling = found and eq.same_value(formula, written_out(formula))
        return found and spelling and eq.continued(spelling, found)

    def facts(self, context: Context) -> Context:
        """Each fact is simplified by those before it, so that none is lost."""
        known = replace(context, facts=())
        for fact in context.facts:
            fresh = fact.conclusion not in self._simple and has_sum(written_out(fact.conclusion))
            found = fresh and self.formula(fact.conclusion, known)
            known = known.knowing(eq.forwards(found, fact) if found else fact)
            self._simple.update(part.conclusion for part in known.facts[-1:] if found)
        return replace(known, focus=max(0, context.focus + len(known.facts) - len(context.facts)))

    def prove(self, goal: Term, context: Context, attempt: Attempt) -> Theorem | None:
        """By the automation, once it is simplified."""
        simpler = self.formula(goal, context)
        found = self.checker.prove(eq.new_side(simpler) if simpler else goal, context, attempt)
        return eq.backwards(simpler, found) if simpler and found else found

    def detached(self, lemma: Instance, context: Context) -> Theorem | None:
        """Its claim, if its hypotheses are easily met."""
        theorem = lemma.theorem
        for premise in lemma.premises:
            met = self.checker.prove(premise, context, LINEAR) or self.prove(premise, context, QUICK)
            if not met:
                return None
            theorem = eq.cut(theorem, met)
        return theorem

    def equation(self, term: Term, context: Context) -> Theorem | None:
        """`term == simpler`, for a term that is written out."""
        if not term.args or term.op == "lambda":
            return None
        key = term, key_of(context)
        if key not in self._equations:
            self._equations[key] = None  # a rule may lead back to this term
            inner = self._in_parts(term, context)
            outer = self.at_top(eq.new_side(inner) if inner else term, context)
            self._equations[key] = eq.continued(inner, outer) if inner and outer else inner or outer
        return self._equations[key]

    def further(self, equation: Theorem, context: Context) -> Theorem:
        """With its right side simplified."""
        found = self.equation(eq.new_side(equation), context)
        return eq.continued(equation, found) if found else equation

    def _in_parts(self, term: Term, context: Context) -> Theorem | None:
        so_far: Theorem | None = None
        for position in _positions(term):
            part, around = _focus(term, position)
            condition = _condition(term, position)
            found = self.equation(part, assuming(context, condition) if condition else context)
            if found and (step := eq.where(condition or TRUE, found, around)):
                so_far, term = eq.continued(so_far, step) if so_far else step, eq.new_side(step)
        if term.op in BIG_OPERATORS:
            x, body, inside = opened(term, context)
            if found := self.equation(body, inside):
                step = eq.under_binder(term, x, found)
                so_far = eq.continued(so_far, step) if so_far else step
        return so_far

    def at_top(self, term: Term, context: Context) -> Theorem | None:
        match term.op, term.args:
            case "if", (condition, a, b):
                return self._by_cases(term, condition, a, b, context)
            case "indicator", (condition,):
                return self._by_cases(term, condition, number(1), number(0), context)
            case "greater", (a, b) if a.type == INT:
                return self._by_cases(term, make("le", b, a), a, b, context)
            case "div", (a, b) if normal(b) is ONE:
                return eq.same_value(term, a)
            case "mul", _:
                return self._cancelled(term, context)
            case "pow", (base, _) if normal(base) is ONE:
                return self.checker.prove(make("eq", term, ONE), context, LINEAR)
            case "at", (joined, i) if joined.op == "append":
                s, t = joined.args
                later = make("at", t, make("sub", i, make("len", s)))
                entry = make("if", make("lt", i, make("len", s)), make("at", s, i), later)
                found = self.checker.prove(make("eq", term, entry), context, LINEAR)
                return found and self.further(found, context)
            case "at", (single, _) if single.op == "list" and len(single.args) == 1:
                return self.checker.prove(make("eq", term, single.args[0]), context, LINEAR)
            case "len" | "sum", _:
                return self._length(term, context) or self._total(term, context)
        return None

    def _by_cases(self, term: Term, condition: Term, a: Term, b: Term, context: Context) -> Theorem | None:
        compared = condition.args[0] if condition.op == "not" else condition
        if compared.op in COMPARISONS and compared.args[0].type not in (REAL, BOOL) and not has_sum(compared):
            for claim, truth, value in ((condition, TRUE, a), (make("not", condition), FALSE, b)):
                if settled := self.checker.prove(claim, context, LINEAR):
                    start = eq.same_value(term, make("if", condition, a, b))
                    known = eq.respelled(settled, make("eq", condition, truth))
                    if start and known:
                        chosen = eq.continued(start, known, lambda c: make("if", c, a, b))
                        return eq.respelled(chosen, make("eq", term, value))
        return None

    def _length(self, term: Term, context: Context) -> Theorem | None:
        for fact in context.facts:
            if fact.conclusion.op == "eq" and fact.conclusion.args[0].op == "len":
                length, value = fact.conclusion.args
                if normal(real(length)) is normal(real(term)) and length.free.isdisjoint(value.free):
                    value = written_out(value)
                    found = self.further(rules.convert(fact, make("eq", length, value)), context)
                    return eq.respelled(found, make("eq", term, cast(eq.new_side(found), term.type) or term))
        return None

    def _total(self, term: Term, context: Context) -> Theorem | None:
        if term.op != "sum" or term.type != REAL or normal(term) is ONE:
            return None
        return self.checker.prove(make("eq", term, ONE), context, LINEAR)

    def _cancelled(self, term: Term, context: Context) -> Theorem | None:
        factors = list(factors_of(term))
        for quotient in (f for f in factors if f.op == "div"):
            for x in (f for f in factors if normal(real(f)) is normal(quotient.args[1])):
                rest = list(factors)
                rest.remove(x)
                rest.remove(quotient)
                # A conditional chance is 0 when its condition has none, which takes more to show.
                attempt = LINEAR if quotient.args[0] is ONE else BY_DEPTH[0]
                pair, around = make("mul", real(x), quotient), partial(make, "mul", real(product_of(rest)))
                cancelled = self.checker.prove(make("eq", pair, quotient.args[0]), context, attempt)
                if cancelled and (start := eq.same_value(term, around(pair))):
                    whole = eq.continued(start, cancelled, around)
                    tidy = real(product_of([*rest, *factors_of(quotient.args[0])]))
                    return self.further(rules.convert(whole, make("eq", term, tidy)), context)
        return None


def _positions(term: Term) -> Iterator[tuple[int, ...]]:
    for i, arg in enumerate(term.args):
        yield from ((i, j) for j in range(len(arg.args))) if arg.op in DOMAINS else [(i,)]


def _focus(term: Term, position: tuple[int, ...]) -> tuple[Term, Around]:
    """The part at this position, and the term with something else there."""
    part = term.args[position[0]]
    return part.args[position[1]] if position[1:] else part, partial(_with_part, term, position)


def _with_part(term: Term, position: tuple[int, ...], new: Term) -> Term:
    i, *inner = position
    new = _with_part(term.args[i], tuple(inner), new) if inner else new
    return make(term.op, *term.args[:i], new, *term.args[i + 1 :], data=term.data, type=term.type)


def _condition(term: Term, position: tuple[int, ...]) -> Term | None:
    """What holds wherever the part at this position matters."""
    if term.op == "mul":
        other = whnf(term.args[1 - position[0]])
        other = other.args[0] if other.op == "to_real" else other
        return other.args[0] if other.op == "indicator" else None
    if term.op == "if" and position[0] and term.type in (INT, REAL):
        return term.args[0] if position[0] == 1 else make("not", term.args[0])
    return term.args[0] if term.op == "implies" and position[0] else None
