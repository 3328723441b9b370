"""What follows from an equation between sequences, and from the positions of a sequence's entries.

The normal form takes a sum over `s + [x]` or over a comprehension apart, so the solver no longer sees that it
is a function of that sequence. These instances of congruence restore the link, for entries of any type.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, permutations

from symnfl.logic.build import FALSE, TRUE, big_operator, conjuncts, number
from symnfl.logic.signatures import BIG_OPERATORS
from symnfl.logic.terms import Term, domain_of, fresh_variable, instantiate, lam, make, subterms, transform
from symnfl.logic.types import INT, Seq, Type
from symnfl.proof.kernel import rules
from symnfl.proof.kernel.domains import JOINS
from symnfl.proof.kernel.rules import Theorem
from symnfl.proof.tactics.axioms import axiom_at
from symnfl.proof.tactics.derived import congruent
from symnfl.proof.tactics.sum_linearity import real
from symnfl.proof.tactics.term_index import TermIndex

MOST_PAIRS = 8
_BUILT = ("list", "append", "concat", "if")


def laws(index: TermIndex) -> Iterator[Theorem]:
    operators = [term for op in sorted(BIG_OPERATORS) for term in index.get(op, ())]
    entries = list(index.get("at", ()))
    indexed = {s for term in (*entries, *operators) for s in _indexed_in(term)}
    for equation in _equations(index):
        if all(_mapped(side) for side in equation.args):
            indexed.update(filter(None, map(_mapped, equation.args)))
        if any(side.op in _BUILT for side in equation.args):
            functions = (f for side in equation.args for f in _functions_of(side, operators, entries))
            yield from (_under(equation, function) for function in dict.fromkeys(functions))
    for entry in entries:
        if entry.args[0].op == "list":
            yield from _listed_entries(entry)
    for operator in operators:
        if (sequence := _entries_of(operator)) is None:
            continue
        if operator.args[2].args[0] is FALSE:  # it says that there is no entry
            yield _emptiness(operator)
        if sequence in indexed or operator.args[2].args[0] is FALSE:
            yield from by_position(operator)


def extensionality(index: TermIndex) -> Iterator[Theorem]:
    """Sequences are equal, and their sums and products compare, position by position."""
    measured = [s for length in index.get("sum", ()) if _is_length(length) and (s := _entries_of(length))]
    pairs = [equation.args for equation in _equations(index)]
    pairs += [(s, make("list", type=s.type)) for s in measured]
    for pair in pairs[:MOST_PAIRS]:
        yield axiom_at("sequence_extensionality", [_item(pair[0])], pair)
    for op in ("sum", "prod"):
        positional = [t for t in index.get(op, ()) if t.args[0].op == "range" and _indexed_in(t)]
        for a, b in islice(permutations(positional, 2), MOST_PAIRS):
            if a.type == b.type:
                yield rules.termwise("le" if op == "sum" else "eq", a, make(op, a.args[0], *b.args[1:]))


def _entries_of(operator: Term) -> Term | None:
    return operator.args[0].args[0] if operator.args[0].op == "entries" else None


def _mapped(sequence: Term) -> Term | None:
    """The `s` of `[f(x) for x in s]`."""
    return (
        _entries_of(sequence) if sequence.op == "concat" and sequence.args[2].args[0].op == "list" else None
    )


def _is_length(operator: Term) -> bool:
    return operator.op == "sum" and operator.args[2].args[0] is number(1)


def _equations(index: TermIndex) -> list[Term]:
    return [equation for equation in index.get("eq", ()) if isinstance(equation.args[0].type, Seq)]


def _item(sequence: Term) -> Type:
    return domain_of(make("entries", sequence))


@lru_cache(maxsize=1 << 12)
def _under(equation: Term, function: Term) -> Theorem:
    return rules.imp_intro(congruent(rules.assume(equation), function), equation)


def _functions_of(sequence: Term, operators: list[Term], entries: list[Term]) -> Iterator[Term]:
    """Functions on sequences, whose values at this one bear on the big operators and entries in sight."""
    u = fresh_variable("u", sequence.type, sequence, *operators, *entries)
    yield lam(u, make("len", u))
    for piece, start in _pieces(sequence, number(0)):
        places = [entry.args[1] for entry in entries if entry.args[0] in (piece, _mapped(piece))]
        places += map(number, range(len(piece.args) if piece.op == "list" else 0))
        yield from (lam(u, make("at", u, make("add", start, place))) for place in places)
        for operator in operators:
            if operator.args[0] is make("entries", piece):
                yield lam(u, make(operator.op, make("entries", u), *operator.args[1:]))
            elif piece.op == "concat" and (over_u := _through(piece, operator, u)):
                yield lam(u, over_u)


def _pieces(sequence: Term, start: Term) -> Iterator[tuple[Term, Term]]:
    """The sequences that it is joined from, each with the position where it starts."""
    if sequence.op == "append":
        first, second = sequence.args
        yield from _pieces(first, start)
        yield from _pieces(second, make("add", start, make("len", first)))
    elif sequence.op == "if":
        for branch in sequence.args[1:]:
            yield from _pieces(branch, start)
    else:
        yield sequence, start


def _through(comprehension: Term, operator: Term, u: Term) -> Term | None:
    """The operator over `u`, if its terms are a function of the comprehension's entries."""
    if operator.op not in JOINS or operator.args[0] is not comprehension.args[0] or operator is comprehension:
        return None
    x = fresh_variable("x", domain_of(operator.args[0]), operator, comprehension, u)
    y = fresh_variable("y", _item(u), x)
    listed, known = instantiate(comprehension.args[2], x), {}
    if listed.op == "if":
        condition, kept, dropped = listed.args
        tests = conjuncts(condition if kept.args else make("not", condition))
        known = dict((test.args[0], FALSE) if test.op == "not" else (test, TRUE) for test in tests)
        listed = kept if kept.args else dropped
    if listed.op != "list" or len(listed.args) != 1:
        return None
    known |= _components(listed.args[0], y)
    body = transform(instantiate(operator.args[2], x), lambda t, _: known.get(t) if x in t.free else t)
    return None if x in body.free else big_operator(operator.op, y, body, make("entries", u))


def _components(value: Term, name: Term) -> Iterator[tuple[Term, Term]]:
    yield value, name
    for i, part in enumerate(value.args if value.op == "tuple" else ()):
        yield from _components(part, make("project", name, data=i))


def _listed_entries(entry: Term) -> Iterator[Theorem]:
    listed, position = entry.args
    i = fresh_variable("i", INT, entry)
    for k in range(len(listed.args)):
        yield _under(make("eq", position, number(k)), lam(i, make("at", listed, i)))


def _emptiness(no_entry: Term) -> Theorem:
    x = fresh_variable("x", domain_of(no_entry.args[0]), no_entry)
    return rules.termwise("eq", *(big_operator("sum", x, number(k), no_entry.args[0]) for k in (0, 1)))


@lru_cache(maxsize=1 << 14)
def _indexed_in(term: Term) -> frozenset[Term]:
    return frozenset(t.args[0] for t in subterms(term) if t.op == "at" and not t.args[0].loose)


@lru_cache(maxsize=1 << 12)
def by_position(operator: Term) -> tuple[Theorem, ...]:
    """A big operator over a sequence's entries, as one over its positions."""
    [sequence], keep, body = operator.args[0].args, *operator.args[1:]
    item = _item(sequence)
    if operator.op == "argmax":
        x = fresh_variable("x", item, operator)
        arguments = [lam(x, real(instantiate(body, x))), keep, sequence]
        return (axiom_at("sequence_argmax_by_position", [item], arguments),)
    if operator.op not in JOINS or _is_length(operator):
        return ()
    u = fresh_variable("u", sequence.type, operator)
    over_u = make(operator.op, make("entries", u), keep, body)
    return (congruent(axiom_at("list_of_entries", [item], [sequence]), lam(u, over_u)),)
