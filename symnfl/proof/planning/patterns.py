"""Matches a lemma's terms up to lambdas, and up to the order and grouping of factors and conjuncts.

An unknown function stands for any expression in its arguments: `g(s[i])` matches `s[0] == a`. In a product it
takes the factors that nothing else claims.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations

from symnfl.logic.build import big_operator, conjunction, conjuncts, number
from symnfl.logic.signatures import BIG_OPERATORS, DOMAINS
from symnfl.logic.terms import Term, domain_of, fresh_variable, instantiate, lam, make, subterms, transform
from symnfl.logic.types import BOOL, INT, REAL
from symnfl.proof.kernel import polynomial as poly
from symnfl.proof.kernel.normal import expand, negation
from symnfl.proof.planning.written_out import factors_of, has_sum, product_of, written_out
from symnfl.proof.tactics.matching import (
    Binding,
    bare,
    cast,
    has_unknown_type,
    is_local,
    is_unknown,
    resolve,
    unified,
    unknowns,
    ways,
)
from symnfl.proof.tactics.sum_linearity import SumLinearity, sum_domains

Pairs = Sequence[tuple[Term, Term]]


def match(pattern: Term, term: Term, binding: Binding) -> Iterator[Binding]:
    if not (typed := unified(pattern, term, binding)):
        return
    pattern, term = bare(resolve(pattern, typed)), bare(term)
    if pattern.op == "def" == term.op:
        yield typed
    elif not unknowns(pattern) and not has_unknown_type(pattern):
        yield from _by_structure(pattern, term, typed)
    elif [x.type for x in unknowns(pattern)] in ([INT], [REAL]) and not has_sum(pattern):
        yield from _by_structure(pattern, term, typed)  # which solves for the number
    elif is_flexible(pattern):
        yield from _abstracted(pattern, term, typed)
    elif pattern.op == "mul" and any(map(is_flexible, factors_of(pattern))) or _has_product(pattern):
        yield from _shared(list(factors_of(pattern)), list(factors_of(term)), product_of, typed)
    elif rigid := _rigid_part(pattern):
        yield from _affine(pattern, rigid, term, typed)
    elif pattern.op == "eq" == term.op and _rigid_part(pattern.args[1]) and term.args[0].op == "number":
        # The normal form of an equation may have either sign.
        for side in (term.args[1], make("neg", term.args[1])):
            yield from match_all([(pattern.args[0], term.args[0]), (pattern.args[1], side)], typed)
    elif pattern.op == "sum" and term.op in ("add", "sub"):
        yield from _as_one_sum(pattern, term, typed)
    elif pattern.op == "and":
        yield from _shared(list(conjuncts(pattern)), list(conjuncts(term)), conjunction, typed)
    elif pattern.op == "not" and is_flexible(pattern.args[0]):
        yield from match(pattern.args[0], negation(term), typed)
    elif pattern.op == "indicator" and term.op == "mul":
        if all(factor.op == "indicator" for factor in factors_of(term)):
            yield from match(pattern.args[0], conjunction(f.args[0] for f in factors_of(term)), typed)
    elif pattern.op == "lambda" and term.op != "lambda":
        x = fresh_variable("!", domain_of(term), pattern, term)
        yield from match(instantiate(pattern, x), make("apply", term, x), typed)
    else:
        yield from _by_structure(pattern, term, typed)


def _rigid_part(pattern: Term) -> Term | None:
    """The sum or extreme in a pattern such as `c * sum(...) + d`, where c or d is an unknown number."""
    if pattern.op not in ("add", "sub"):
        return None
    factors = {factor for monomial in expand(pattern) for factor in monomial}
    match sorted(factors, key=is_unknown):
        case [rigid, *numbers] if rigid.op in BIG_OPERATORS and numbers and all(map(is_unknown, numbers)):
            return rigid
    return None


def _affine(pattern: Term, rigid: Term, term: Term, binding: Binding) -> Iterator[Binding]:
    for part in dict.fromkeys(f for monomial in expand(term) for f in monomial if f.op == rigid.op):
        pairs = zip((rigid, *_coefficients(pattern, rigid)), (part, *_coefficients(term, part)), strict=True)
        yield from match_all(list(pairs), binding)


def _coefficients(term: Term, part: Term) -> tuple[Term, Term]:
    """The c and d of `c * part + d`."""
    polynomial = expand(term)
    slope = {tuple(f for f in m if f is not part): c for m, c in polynomial.items() if m.count(part) == 1}
    return poly.to_term(slope), poly.to_term({m: c for m, c in polynomial.items() if m.count(part) != 1})


def _as_one_sum(pattern: Term, term: Term, binding: Binding) -> Iterator[Binding]:
    for domain in dict.fromkeys(domain for depth, domain in sum_domains(term) if not depth):
        x = fresh_variable("x", domain_of(domain), term)
        if (whole := SumLinearity().as_one_sum(term, domain, x)) and not expand(whole[1]):
            yield from match(pattern, big_operator("sum", x, whole[0], domain), binding)


def _has_product(pattern: Term) -> bool:
    return pattern.op in ("mul", "prod") and len(list(factors_of(pattern))) > 1


def _by_structure(pattern: Term, term: Term, binding: Binding) -> Iterator[Binding]:
    if pattern.op == "apply" and (reduced := _applied(pattern)) is not pattern:
        yield from match(reduced, term, binding)
        return
    for values, pairs in ways(pattern, term, None):
        if not any(_has_local(value) for _, value in values):
            yield from match_all(pairs, Binding(binding.types, binding.values.union(values)))


def _applied(call: Term) -> Term:
    head, _ = _call(call)
    return written_out(call) if head.op == "lambda" else call


def match_all(pairs: Pairs, binding: Binding) -> Iterator[Binding]:
    if not pairs:
        yield binding
        return
    for found in match(*pairs[0], binding):
        yield from match_all(pairs[1:], found)


def match_factors(
    patterns: Sequence[Term], factors: Sequence[Term], binding: Binding
) -> Iterator[tuple[Binding, Sequence[Term]]]:
    """Each pattern takes a factor of its own. The others are left over."""
    if not patterns:
        yield binding, factors
        return
    for i, factor in enumerate(factors):
        if factor not in factors[:i]:
            for found in match(patterns[0], factor, binding):
                yield from match_factors(patterns[1:], [*factors[:i], *factors[i + 1 :]], found)
    if patterns[0].op == "prod" and is_flexible(bare(patterns[0].args[2].args[0])):
        # A product of ones has no factor to show for it.
        for found, rest in match_factors(patterns[1:], factors, binding):
            weight = resolve(patterns[0].args[2], found)
            ones = lam(fresh_variable("x", domain_of(weight)), number(1))
            yield from ((whole, rest) for whole in match(weight, ones, found))


def _shared(
    patterns: list[Term], parts: list[Term], join: Callable[[list[Term]], Term], binding: Binding
) -> Iterator[Binding]:
    flexible = [p for p in patterns if is_flexible(p.args[0] if p.op == "not" else p)]
    rigid = [p for p in patterns if p not in flexible]
    for found, rest in match_factors(rigid, parts, binding):
        yield from _shared_out(flexible, list(rest), join, found)


def _shared_out(
    patterns: list[Term], parts: list[Term], join: Callable[[list[Term]], Term], binding: Binding
) -> Iterator[Binding]:
    if len(patterns) < 2:
        yield from match(patterns[0], join(parts), binding) if patterns else () if parts else [binding]
        return
    for size in range(1, min(3, len(parts))):
        for taken in combinations(range(len(parts)), size):
            rest = [part for i, part in enumerate(parts) if i not in taken]
            for found in match(patterns[0], join([parts[i] for i in taken]), binding):
                yield from _shared_out(patterns[1:], rest, join, found)


def is_flexible(pattern: Term) -> bool:
    """Whether it calls an unknown function on terms that each hold a bound variable."""
    head, arguments = _call(pattern)
    return is_unknown(head) and bool(arguments) and all(map(_has_bound, _leaves(arguments)))


def _has_bound(term: Term) -> bool:
    return bool(term.loose) or _has_local(term)


def _has_local(term: Term) -> bool:
    return any(map(is_local, term.free))


def _call(term: Term) -> tuple[Term, list[Term]]:
    if term.op != "apply":
        return term, []
    head, arguments = _call(term.args[0])
    return head, [*arguments, term.args[1]]


def _leaves(arguments: list[Term]) -> list[Term]:
    return [leaf for a in arguments for leaf in (a.args if a.op == "tuple" else (a,))]


def _abstracted(pattern: Term, term: Term, binding: Binding) -> Iterator[Binding]:
    head, arguments = _call(pattern)
    for found, places in _occurrences(_leaves(arguments), term, binding):
        function = resolve(head, found)
        if not is_unknown(function) or has_unknown_type(function):
            continue
        parameters: list[Term] = []
        call, names = function, []
        for argument in arguments:
            x = fresh_variable("x", domain_of(call), term, *parameters)
            parameters.append(x)
            call = make("apply", call, x)
            items = range(len(argument.args))
            names += [make("project", x, data=i) for i in items] if argument.op == "tuple" else [x]
        if any(name.type != place.type for name, place in zip(names, places, strict=True)):
            continue
        value = cast(_replaced(term, dict(zip(places, names, strict=True))), call.type)
        if value and not _has_local(value):
            for x in reversed(parameters):
                value = lam(x, value)
            yield Binding(found.types, found.values | {(function.data[0], value)})


def _replaced(term: Term, names: dict[Term, Term]) -> Term:
    return transform(term, lambda part, _: names.get(part))


def _occurrences(leaves: list[Term], term: Term, binding: Binding) -> Iterator[tuple[Binding, list[Term]]]:
    """A different part of the term for each argument. A bound variable stands for itself."""
    if not leaves:
        yield binding, []
        return
    for found, places in _occurrences(leaves[:-1], term, binding):
        leaf = resolve(leaves[-1], found)
        if is_local(leaf):
            yield found, [*places, leaf]
            continue
        for part in subterms(term):
            fits = part.op == leaf.op or is_flexible(leaf) and (part is not term or part.type == BOOL)
            if (
                fits
                and not part.loose
                and part.op not in ("lambda", *DOMAINS)
                and _has_local(part)
                and part not in places
            ):
                yield from ((whole, [*places, part]) for whole in match(leaf, part, found))
