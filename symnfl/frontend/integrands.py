"""Whether the function in each `integral` unfolds to a piecewise polynomial."""

from enum import IntEnum
from functools import lru_cache

from symnfl import limits
from symnfl.frontend.diagnostics import Source, Span
from symnfl.logic.signatures import BIG_OPERATORS
from symnfl.logic.terms import Term, domain_of, instantiate, make, rebuild, subterms, unfold, variable
from symnfl.logic.types import REAL, Function, Type, is_finite, parts
from symnfl.logic.whnf import head_step


class _Shape(IntEnum):
    """How a value varies with the variable of integration."""

    FIXED = 0
    STEP = 1
    POLYNOMIAL = 2


class _Refused(Exception):
    pass


class _TooLargeToTell(Exception):
    pass


def check_integrals(source: Source, at: Span, term: Term, *, complete: bool) -> None:
    """Unless the term is `complete`, a caller may still say what a function variable is."""
    if _has_integral(term):
        try:
            _Checker(complete).scan(term)
        except _TooLargeToTell:
            return  # left to the engines, which answer `unknown` for what they cannot integrate
        except _Refused as refusal:
            message = f"`integral` needs a piecewise polynomial, but {refusal}"
            hint = "build it from `+`, `-`, `*`, whole powers, `abs`, `min`, `max` and `if`"
            raise source.error(at, message, hint) from None


@lru_cache(maxsize=1 << 12)
def _has_integral(term: Term) -> bool:
    return any(t.op == "integral" or t.op == "def" and _has_integral(t.data[0].body) for t in subterms(term))


def _holds_real_function(type_: Type) -> bool:
    if isinstance(type_, Function) and not is_finite(type_.domain):
        return True
    return any(map(_holds_real_function, parts(type_)))


class _Checker:
    """Abstract interpretation: a call is unfolded on variables of its arguments' shapes, so it ends."""

    def __init__(self, complete: bool) -> None:
        self.complete = complete
        self.shapes: dict[Term, _Shape] = {}
        self.varying: set[Term] = set()
        self.scanned: set[Term] = set()
        self.steps = 0

    def scan(self, term: Term) -> None:
        if term in self.scanned or not _has_integral(term):
            return
        self.scanned.add(term)
        if term.op == "integral":
            self.shape(make("apply", term.args[0], self._stand_in(REAL, _Shape.POLYNOMIAL)))
        reduced = self._reduced(term)
        if reduced is not None:
            self.scan(reduced)
            while term.op in ("apply", "project"):
                for argument in term.args[1:]:
                    self._scan_argument(argument)
                term = term.args[0]
        elif term.op == "lambda":
            self.scan(instantiate(term, self._stand_in(domain_of(term), _Shape.FIXED)))
        else:
            for arg in term.args:
                self.scan(arg)

    def _scan_argument(self, argument: Term) -> None:
        """Functions are scanned where they land; other arguments were replaced."""
        if argument.op == "tuple":
            for item in argument.args:
                self._scan_argument(item)
        elif not _holds_real_function(argument.type):
            self.scan(argument)

    def _stand_in(self, type_: Type, shape: _Shape) -> Term:
        var = variable("", type_, -1 - shape)
        self.shapes[var] = shape
        if shape:
            self.varying.add(var)
        return var

    def _abstracted(self, argument: Term) -> Term:
        if argument.op == "tuple":
            return make("tuple", *[self._abstracted(item) for item in argument.args])
        if _holds_real_function(argument.type) or argument.op == "number" and argument.data < 0:
            return argument
        return self._stand_in(argument.type, self.shape(argument))

    def _reduced(self, term: Term) -> Term | None:
        """One step of unfolding at the head, if there is one to take."""
        self.steps += 1
        if self.steps > limits.INTEGRAND_STEPS or term.depth > limits.TERM_DEPTH:
            raise _TooLargeToTell
        if term.op == "def":
            return unfold(term)
        if term.op not in ("apply", "project"):
            return None
        head, *rest = term.args
        if head.op == "lambda":
            return instantiate(head, self._abstracted(rest[0]))
        if head.op in ("tuple", "if"):
            return head_step(term)
        inner = self._reduced(head)
        return inner and rebuild(term, (inner, *rest))

    def shape(self, term: Term) -> _Shape:
        if self.varying.isdisjoint(term.free):
            return _Shape.FIXED
        if term not in self.shapes:
            # A recursive call is taken to be as bad as its arguments.
            self.shapes[term] = max(self.shapes[var] for var in term.free & self.varying)
            shape = self._shape(term)
            self.shapes[term] = shape if _holds_real(term.type) else min(shape, _Shape.STEP)
        return self.shapes[term]

    def _shape(self, term: Term) -> _Shape:
        op = term.op
        reduced = self._reduced(term)
        if reduced is not None:
            return self.shape(reduced)
        if op == "lambda":
            return self.shape(instantiate(term, self._stand_in(domain_of(term), _Shape.FIXED)))
        if op in BIG_OPERATORS:
            domain = term.args[0]
            if domain.op == "universe" and not is_finite(domain_of(domain)):
                raise _Refused("this one quantifies over an infinite type")
            element = self._stand_in(domain_of(domain), self.shape(domain))
            return max(self.shape(domain), *[self.shape(instantiate(f, element)) for f in term.args[1:]])
        shapes = [self.shape(arg) for arg in term.args]
        moving = [shape == _Shape.POLYNOMIAL for shape in shapes]
        if op in ("sqrt", "exp", "log", "root") and moving[0]:
            raise _Refused(f"this one takes `{op}` of its variable")
        is_negative_power = op == "pow" and _looks_negative(term.args[1])
        if op in ("div", "mean") and moving[1] or is_negative_power and moving[0]:
            raise _Refused("this one divides by its variable")
        if op == "apply" and moving[1]:
            return self._unknown_call(*term.args)
        return max(shapes)

    def _unknown_call(self, function: Term, argument: Term) -> _Shape:
        """A call that does not unfold: of a variable, or of an entry in a list or table."""
        holder = function
        while holder.op in ("apply", "at", "project"):
            holder = holder.args[0]
        if holder.op in ("list", "table"):
            entries = holder.args[1::2] if holder.op == "table" else holder.args
            if function is holder:
                return max([_Shape.STEP, *[self.shape(entry) for entry in entries]])
            if all(entry.type == function.type for entry in entries):
                return max([_Shape.STEP, *[self.shape(make("apply", entry, argument)) for entry in entries]])
        if self.complete:
            raise _Refused("this one calls a function that could be anything")
        return _Shape.STEP


def _looks_negative(exponent: Term) -> bool:
    if exponent.op == "number":
        return bool(exponent.data < 0)
    return exponent.op == "neg" and exponent.args[0].op == "card"


def _holds_real(type_: Type) -> bool:
    return type_ == REAL or any(map(_holds_real, parts(type_)))
