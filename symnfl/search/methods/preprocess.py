"""Simplifications that keep a formula's meaning: using what it asserts, and normalising comparisons."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from itertools import product

from flint import fmpq

from symnfl.search.formulas.functions import Functions
from symnfl.search.formulas.models import Model
from symnfl.search.formulas.nodes import Formula, Node, Number, Poly, Terms, bits, parts_of
from symnfl.search.formulas.normal import ExpressionSwell, Normaliser, exact_quotient
from symnfl.search.formulas.polynomials import ONE, as_number, body, number, pruned, terms_of
from symnfl.search.formulas.rationals import int_if_whole
from symnfl.search.formulas.rewrite import Rewriter, facts_in
from symnfl.search.formulas.sign_sets import ANY_SIGN, NEGATIVE, NONZERO, POSITIVE, ZERO, mirrored
from symnfl.search.formulas.traits import INTEGERS, INVERSES, PRODUCTS, REALS
from symnfl.search.methods.domain_reduction import solutions

_MOST_ROUNDS = 6
_MOST_SPLIT = 2  # denominators of unknown sign
_MOST_CLEARED = 6  # denominators of one comparison


def propagated(algebra: Functions, formula: Formula) -> tuple[Formula, Model]:
    """Unit propagation: each conjunct is simplified by the literals. Forced choices leave the formula."""
    forced: Model = {}
    for _ in range(_MOST_ROUNDS):
        conjuncts = parts_of("and", formula)
        facts = facts_in(conjuncts)
        if not facts:
            break
        solved = {
            subject: solution
            for subject, mask in facts.items()
            if (solution := _solution(algebra, subject, mask))
        }
        rewriter = Rewriter(algebra, dict(solved.values()), facts)
        parts: list[Formula] = []
        for part in conjuncts:
            subject = part.args[0]
            if part.op != "in":
                parts.append(rewriter.formula(part))
            elif subject.op == "choice" and part.mask.bit_count() == 1:
                forced[subject] = next(bits(part.mask))
            elif (
                not subject.args
                or subject in solved
                and rewriter.known[solved[subject][0]] is solved[subject][1]
            ):
                parts.append(part)
            else:
                parts.append(_asserted(algebra, rewriter.rebuilt(subject), part.mask))
        formula, before = algebra.all(parts), formula
        if formula is before:
            break
    return formula, forced


def _solution(algebra: Functions, subject: Node, mask: int) -> tuple[Node, Number] | None:
    """The value that an equation in one variable gives it."""
    if mask != ZERO or subject.op != "sum" or len(terms := subject.poly.terms) != 2 or ONE not in terms:
        return None
    (guard, atoms), c = list(terms.items())[1]
    if guard or len(atoms) != 1 or algebra.nodes[atoms[0]].op not in ("real", "int"):
        return None
    variable, value = algebra.nodes[atoms[0]], int_if_whole(fmpq(-terms[ONE], c))
    return (variable, value) if variable.op == "real" or type(value) is int else None


def _asserted(algebra: Functions, value: Number, signs: int) -> Formula:
    """A sum of terms of one sign is 0 only if each is."""
    if signs == ZERO and len(terms_of(value)) > 1 and algebra.signs(value) & NONZERO != NONZERO:
        terms = [number({key: c}) for key, c in terms_of(value).items()]
        if any(all(not algebra.signs(term) & sign for term in terms) for sign in (POSITIVE, NEGATIVE)):
            return algebra.all(algebra.compare(term, ZERO) for term in terms)
    return algebra.compare(value, signs)


class Simplifier(Rewriter):
    """Puts each comparison into the shortest of its normal forms, in which most identities cancel."""

    visits_all = True

    def __init__(self, normaliser: Normaliser, facts: Mapping[Node, int]) -> None:
        super().__init__(normaliser.algebra)
        self.normaliser, self.denominators = normaliser, facts
        self.solved: dict[Node, Number] = {}
        with self.algebra.budget.attempt(self.algebra.budget.left // 4):
            self.solved = solutions(normaliser, facts)

    def comparison(self, value: Number, signs: int) -> Formula:
        if type(value) is not Poly:
            return self.algebra.compare(value, signs)
        traits = self.algebra.name(value)[1].traits
        if traits & ~(REALS | INTEGERS) == 0:
            return self.algebra.compare(self.normaliser.representative(value), signs)
        if (split := self._by_maximum(value, signs)) is not None:
            return split
        if traits & ~(REALS | INTEGERS | PRODUCTS) or self.solved:
            with suppress(ExpressionSwell), self.algebra.budget.attempt(self.algebra.budget.left // 2):
                value = self.algebra.noted(value, self._shortest(value), self.solved)
        if type(value) is Poly and traits & INVERSES and (cleared := self._cleared(value, signs)) is not None:
            return cleared
        return self.algebra.compare(value, signs)

    def _by_maximum(self, value: Poly, signs: int) -> Formula | None:
        """An inequality with one maximum in it is an `and` or an `or` over the arguments."""
        nodes = self.algebra.nodes
        keys = [key for key in value.terms if any(nodes[i].op == "max" for i in key[1])]
        if len(keys) != 1 or keys[0][0] or len(keys[0][1]) > 1:
            return None
        impossible = ANY_SIGN & ~self.algebra.signs(value)
        signs |= impossible if signs & ZERO and signs & NONZERO == 0 else 0
        if signs & NONZERO in (0, NONZERO):
            return None
        c, arguments = value.terms[keys[0]], nodes[keys[0][1][0]].arguments
        rest = number({key: d for key, d in value.terms.items() if key != keys[0]})
        parts = (self.comparison(self.algebra.add(rest, argument, c), signs) for argument in arguments)
        return self.algebra.join("or" if (c > 0) == bool(signs & POSITIVE) else "and", parts)

    def _shortest(self, value: Number) -> Number:
        normaliser = self.normaliser
        best = normaliser.unguarded(normaliser.expanded(value))
        with suppress(ExpressionSwell):
            best = normaliser.unguarded(self._divided_out(best))
            one_hot = normaliser.one_hot(best)
            best = one_hot if self._is_simpler(one_hot, best) else best
            normal = normaliser.substituted(normaliser.without_last_entries(one_hot), self.solved)
            if 2 * len(terms_of(normal)) <= len(terms_of(best)) or self._has_fewer_choices(normal, best):
                return normal
        return best

    def _is_simpler(self, new: Number, old: Number) -> bool:
        return len(terms_of(new)) < len(terms_of(old)) or self._has_fewer_choices(new, old)

    def _has_fewer_choices(self, new: Number, old: Number) -> bool:
        supports = [0, 0]
        for position, value in enumerate((new, old)):
            for guard, _ in terms_of(value):
                supports[position] |= self.algebra.nodes[guard].support
        return 2 * supports[0].bit_count() < supports[1].bit_count()

    def _divided_out(self, value: Number) -> Number:
        """Where what multiplies `1 / d` is a multiple of `d`, they cancel to `[d != 0]`."""
        algebra = self.algebra
        inverses = {
            atom.id for atom in algebra.mentioned(value) if atom.op == "inverse" and atom.args[0].op == "sum"
        }
        if not inverses:
            return value
        groups: dict[int, Terms] = {}
        for (guard, atoms), c in terms_of(value).items():
            position = next((k for k, i in enumerate(atoms) if i in inverses), None)
            if position is None:
                groups.setdefault(0, {})[guard, atoms] = c
            else:
                groups.setdefault(atoms[position], {})[guard, atoms[:position] + atoms[position + 1 :]] = c
        parts: list[tuple[Formula, Number]] = [(True, number(groups.pop(0, {})))]
        for i, terms in groups.items():
            denominator = body(algebra.nodes[i].args[0])
            quotient = self._quotient(number(terms), denominator)
            if quotient is None:
                parts.append((True, algebra.multiply_out(number(terms), as_number(algebra.nodes[i]))))
            else:
                parts.append((algebra.compare(denominator, NONZERO), quotient))
        return algebra.total(parts)

    def _quotient(self, numerator: Number, denominator: Number) -> Number | None:
        normaliser = self.normaliser
        top, bottom = numerator, denominator
        for form in (normaliser.multiplied_out, normaliser.without_last_entries):
            top, bottom = form(top), form(bottom)
            if type(bottom) is not Poly:
                return None
            if (quotient := exact_quotient(self.algebra, top, bottom)) is not None:
                return quotient
        return None

    def _cleared(self, value: Poly, signs: int) -> Formula | None:
        """Multiplied through by its denominators, in one case for each of their signs."""
        algebra = self.algebra
        inverses = [atom for atom in algebra.mentioned(value) if atom.op == "inverse"]
        known = [self.denominators.get(atom.args[0], atom.signs) for atom in inverses]
        if not 0 < len(inverses) <= _MOST_CLEARED:
            return None
        if sum(signs.bit_count() > 1 for signs in known) > _MOST_SPLIT:
            return None
        cases = []
        for pattern in product(*([1 << k for k in bits(possible)] for possible in known)):
            assumed = dict(zip(inverses, pattern, strict=True))
            condition = algebra.all(
                possible == sign or self.comparison(body(atom.args[0]), sign)
                for (atom, sign), possible in zip(assumed.items(), known, strict=True)
            )
            if condition is not False:
                cases.append(algebra.all((condition, self._times_denominators(value, signs, assumed))))
        return algebra.any(cases)

    def _times_denominators(self, value: Poly, signs: int, assumed: Mapping[Node, int]) -> Formula:
        algebra = self.algebra
        vanished = {atom.id for atom, sign in assumed.items() if sign == ZERO}
        inverses = [atom for atom, sign in assumed.items() if sign != ZERO]
        kept = {key: c for key, c in value.terms.items() if vanished.isdisjoint(key[1])}
        powers = {atom.id: max((atoms.count(atom.id) for _, atoms in kept), default=0) for atom in inverses}
        algebra.budget.spend(len(value.terms) * (2 + len(powers)))
        terms: Terms = {}
        for (guard, atoms), c in kept.items():
            factors = [i for i in atoms if i not in powers]
            for atom in inverses:
                factors += [atom.args[0].id] * (powers[atom.id] - atoms.count(atom.id))
            key = guard, tuple(sorted(factors))
            terms[key] = terms.get(key, 0) + c
        for atom in inverses:
            signs = mirrored(signs) if assumed[atom] == NEGATIVE and powers[atom.id] % 2 else signs
        return self.comparison(pruned(terms), signs)


def simplified(normaliser: Normaliser, formula: Formula) -> Formula:
    # A literal is used only on those that hold its subject as a denominator, so never on itself.
    return Simplifier(normaliser, facts_in(parts_of("and", formula))).formula(formula)
