"""The linearity of sums: reads an expression as one sum over a domain, plus a remainder."""

from functools import lru_cache

from symnfl.logic.build import big_operator, number
from symnfl.logic.terms import Definition, Term, domain_of, fresh_variable, make, open_lambda
from symnfl.logic.types import INT, REAL
from symnfl.logic.whnf import whnf
from symnfl.proof.kernel.domains import filtered
from symnfl.proof.kernel.normal import CLOSED, normal

ZERO = number(0, REAL)


def real(term: Term) -> Term:
    return make("to_real", term) if term.type == INT else term


@lru_cache(maxsize=1 << 14)
def sum_domains(term: Term, bound: frozenset[Term] = frozenset(), depth: int = 0) -> list[tuple[int, Term]]:
    """The domains of its sums, each with how many sums enclose it."""
    term = _as_sum(whnf(term))
    if term.op == "sum":
        x, _ = open_lambda(term.args[2], term, *bound)
        here = [] if term.args[0].free & bound else [(depth, normal_domain(term.args[0]))]
        return here + (sum_domains(filtered(term, x), bound | {x}, depth + 1) if depth < 2 else [])
    return list(dict.fromkeys(d for part in _linear_parts(term) for d in sum_domains(part, bound, depth)))


class SumLinearity:
    """Walks the linear structure of an expression, unfolding definitions only to reach its sums."""

    def __init__(self) -> None:
        self.unfolded: set[Definition] = set()
        self.weights: list[Term] = []  # the denominators met on the way

    def as_one_sum(self, term: Term, domain: Term, x: Term) -> tuple[Term, Term] | None:
        """The summand at x and the remainder, or None if it holds no sum over the domain."""
        top, opened = unfolded(term)
        found = self._as_one_sum(_as_sum(top), domain, x)
        if found:
            self.unfolded |= opened
        return found

    def _as_one_sum(self, term: Term, domain: Term, x: Term) -> tuple[Term, Term] | None:
        if term.op == "sum":
            if normal_domain(term.args[0]) is domain:
                return real(filtered(term, x)), ZERO
            y = fresh_variable("y", domain_of(term.args[0]), term, x, domain)
            inner = self.as_one_sum(filtered(term, y), domain, x)
            return inner and (
                big_operator("sum", y, inner[0], term.args[0]),
                big_operator("sum", y, inner[1], term.args[0]),
            )
        pieces = _linear_parts(term)
        if term.op in ("mul", "div", "mean"):
            for i in reversed(range(len(pieces))):
                if inner := self.as_one_sum(pieces[i], domain, x):
                    other = real(term.args[1 - i])
                    if term.op == "mul":
                        return make("mul", other, inner[0]), make("mul", other, inner[1])
                    self.weights.append(other)
                    return make("div", inner[0], other), make("div", inner[1], other)
            return None
        results = [self.as_one_sum(piece, domain, x) for piece in pieces]
        if not any(results):
            return None
        summands, remainders = zip(
            *(r or (ZERO, real(p)) for r, p in zip(results, pieces, strict=True)), strict=True
        )
        if term.op == "to_real":
            return summands[0], remainders[0]
        condition = term.args[:1] if term.op == "if" else ()
        return make(term.op, *condition, *summands), make(term.op, *condition, *remainders)


def _linear_parts(term: Term) -> tuple[Term, ...]:
    if term.op in ("add", "sub", "neg", "mul", "to_real"):
        return term.args
    return term.args[1:] if term.op == "if" else term.args[:1] if term.op in ("div", "mean") else ()


def _as_sum(term: Term) -> Term:
    return normal(term, CLOSED) if term.op in ("card", "len") else term


def normal_domain(domain: Term) -> Term:
    return make(domain.op, *(normal(arg, CLOSED) for arg in domain.args), type=domain.type)


def unfolded(term: Term) -> tuple[Term, frozenset[Definition]]:
    opened: frozenset[Definition] = frozenset()
    while True:
        name = term = whnf(term, opened)
        while name.op in ("apply", "project"):
            name = name.args[0]
        if name.op != "def" or name.data[0].recursive:
            return term, opened
        opened |= {name.data[0]}
