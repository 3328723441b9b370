"""Conditions that steer the solver towards a simpler counterexample. Only `judge` is trusted."""

from collections.abc import Iterable, Iterator

from symnfl.counterexamples.simpler_values import Path
from symnfl.exact.values import elements, has_at_most, to_term
from symnfl.logic.build import FALSE, TRUE, big_operator, component, conjunction, number
from symnfl.logic.signatures import BIG_OPERATORS, Op
from symnfl.logic.terms import Term, domain_of, instantiate, make, open_lambda, rebuild, transform
from symnfl.logic.types import INT, REAL, Function, Product, Type, is_finite
from symnfl.logic.whnf import whnf

_MOST_TERMS = 5_000
_MOST_COUNTED = 16


def differs(x: Term, y: Term) -> Term:
    return make("not", make("eq", x, y))


def _non_zero(x: Term) -> Term:
    return differs(x, number(0, x.type))


def _given(condition: Term, conclusion: Term) -> Term:
    return conclusion if TRUE in (condition, conclusion) else make("implies", condition, conclusion)


def disjunction(terms: Iterable[Term]) -> Term:
    return _balanced("or", list(terms), FALSE)


def all_of(terms: Iterable[Term]) -> Term:
    return _balanced("and", list(terms), TRUE)


def _balanced(op: Op, terms: list[Term], empty: Term) -> Term:
    """Shallow, however many terms there are."""
    if len(terms) <= 1:
        return terms[0] if terms else empty
    half = len(terms) // 2
    return make(op, _balanced(op, terms[:half], empty), _balanced(op, terms[half:], empty))


def has_reals(type_: Type) -> bool:
    """Whether it is a fixed number of reals, perhaps with finite parts beside them."""
    if isinstance(type_, Function):
        return has_at_most(type_.domain, 1 << 12) and has_reals(type_.result)
    if isinstance(type_, Product):
        return any(map(has_reals, type_.items)) and all(has_reals(t) or is_finite(t) for t in type_.items)
    return type_ == REAL


def part_term(whole: Term, path: Path) -> Term:
    for step in path:
        if isinstance(whole.type, Function):
            whole = make("apply", whole, to_term(step, whole.type.domain))
        elif isinstance(whole.type, Product):
            whole = make("project", whole, data=step)
        else:
            whole = make("at", whole, number(step))
    return whole


def vanishes_outside(whole: Term, support: Iterable[Path]) -> Term:
    """That each real of a value that `has_reals` is 0, but for these."""
    kept = set(support)
    zeros = (part_term(whole, path) for path in _real_paths(whole.type) if path not in kept)
    return all_of(make("eq", part, number(0, REAL)) for part in zeros)


def nonzero_count(whole: Term) -> Term | None:
    """How many of its reals are not 0; `None` if it has too many for a solver to count."""
    flags = [make("indicator", _non_zero(part_term(whole, path))) for path in _real_paths(whole.type)]
    return _balanced("add", flags, number(0)) if len(flags) <= _MOST_COUNTED else None


def _real_paths(type_: Type) -> Iterator[Path]:
    if type_ == REAL:
        yield ()
    elif isinstance(type_, Function):
        yield from ((key, *rest) for key in elements(type_.domain) for rest in _real_paths(type_.result))
    elif isinstance(type_, Product):
        yield from ((i, *rest) for i, item in enumerate(type_.items) for rest in _real_paths(item))


def avoids_fallbacks(root: Term) -> Term:
    """Roughly, that evaluating the term meets no fallback. Recursive definitions are not entered."""
    memo: dict[Term, Term] = {}

    def visit(term: Term) -> Term:
        if term not in memo:
            memo[term] = TRUE if len(memo) > _MOST_TERMS else conjunction(dict.fromkeys(conditions(term)))
        return memo[term]

    def conditions(term: Term) -> list[Term]:
        op, args = term.op, term.args
        if op == "lambda":
            return []
        if op in ("apply", "def"):
            inner = unfolded(term)
            if inner is not term:
                return [visit(inner)]
        if op in BIG_OPERATORS:
            return big_operator_conditions(term)
        if op in ("if", "and", "or", "implies"):
            first = make("not", args[0]) if op == "or" else args[0]
            otherwise = _given(make("not", first), visit(args[2])) if op == "if" else TRUE
            return [visit(args[0]), _given(first, visit(args[1])), otherwise]
        return [*map(visit, args), _own_condition(term)]

    def big_operator_conditions(term: Term) -> list[Term]:
        domain, keep, body = term.args
        if domain.op == "universe" and not is_finite(domain_of(domain)):
            return []
        x, value = open_lambda(body, term)
        kept = instantiate(keep, x)
        each = conjunction([visit(kept), _given(kept, visit(value))])
        found = [*map(visit, domain.args), TRUE if each is TRUE else big_operator("all", x, each, domain)]
        if term.op in ("min", "max", "argmin", "argmax"):
            found.append(big_operator("any", x, kept, domain))
        return found

    return visit(root)


def _own_condition(term: Term) -> Term:
    args, zero = term.args, number(0, INT)
    match term.op:
        case "div" | "mean" | "floordiv" | "mod" if args[1].op != "number":
            return _non_zero(args[1])
        case "pow" if not (args[1].op == "number" and args[1].data > 0):
            return make("or", make("gt", args[1], zero), _non_zero(args[0]))
        case "sqrt" | "factorial" | "log":
            return make("gt" if term.op == "log" else "ge", args[0], number(0, args[0].type))
        case "binomial":
            return make("and", make("le", zero, args[1]), make("le", args[1], args[0]))
        case "at":
            return make("and", make("le", zero, args[1]), make("lt", args[1], make("len", args[0])))
    return TRUE


def unfolded(term: Term) -> Term:
    """Its weak head normal form, written for a reader; itself if there is nothing to unfold."""
    return term if whnf(term) is term else _projected(whnf(term))


def applied(function: Term, argument: Term) -> Term:
    """A lambda's body at the argument, written for a reader."""
    return _projected(instantiate(function, argument))


def _projected(root: Term) -> Term:
    """With `(a, b)[0]` written `a`."""

    def build(term: Term, args: tuple[Term, ...]) -> Term:
        return component(args[0], term.data) if term.op == "project" else rebuild(term, args)

    return transform(root, lambda _term, _binders: None, build)
