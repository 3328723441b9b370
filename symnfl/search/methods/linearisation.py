"""Linear abstraction: each product and each guard becomes an unknown. That can hold if the formula can.

That finds whatever follows by adding the hypotheses up. What a product's sign owes to its factors is put back
where the formula compares both factors with 0.
"""

from __future__ import annotations

from itertools import combinations, islice

from symnfl.search.formulas.nodes import Formula, Key, Node, Number
from symnfl.search.formulas.normal import ExpressionSwell, Normaliser
from symnfl.search.formulas.polynomials import as_number, body, monomial, number, terms_of
from symnfl.search.formulas.sign_sets import NEGATIVE, NONNEGATIVE, NONZERO, POSITIVE, ZERO
from symnfl.search.formulas.traits import REALS

_MOST_PAIRS = 3000


def linearised(normaliser: Normaliser, formula: Node) -> Formula | None:
    try:
        return _Linearisation(normaliser).of(formula)
    except ExpressionSwell:
        return None


class _Linearisation:
    def __init__(self, normaliser: Normaliser) -> None:
        self.normaliser, self.algebra = normaliser, normaliser.algebra
        self.unknowns: dict[Key, Number] = {(0, ()): 1}
        self.products: dict[Key, None] = {}  # before last entries are replaced
        self.lemmas: list[Formula] = []
        self.factors: dict[Node, Number] = {}  # the linear subjects, in normal form

    def of(self, formula: Node) -> Formula:
        matrix = self.algebra.map_leaves(formula, self._leaf)
        self._bound_products()
        self._relate_products()
        return self.algebra.all((matrix, *self.lemmas))

    def _leaf(self, formula: Node) -> Formula:
        if formula.op != "in":
            return True
        if (subject := formula.args[0]).op == "choice":
            return formula
        normal = self._normal(body(subject))
        if subject.traits == REALS:
            self.factors[subject] = normal
        return self.algebra.compare(self._linear(normal), formula.mask)

    def _normal(self, value: Number) -> Number:
        expanded = self.normaliser.multiplied_out(value)
        self.products.update(dict.fromkeys(terms_of(expanded)))
        return self.normaliser.without_last_entries(expanded)

    def _linear(self, value: Number) -> Number:
        return self.algebra.sum(
            self.algebra.scale(self._unknown(key), c) for key, c in terms_of(value).items()
        )

    def _unknown(self, key: Key) -> Number:
        if key in self.unknowns:
            return self.unknowns[key]
        algebra, (guard, atoms) = self.algebra, key
        condition, factors = algebra.nodes[guard], [algebra.nodes[i] for i in atoms]
        if not guard and len(factors) == 1 and not factors[0].args and factors[0].op != "algebraic":
            self.unknowns[key] = as_number(factors[0])
        elif not guard and len(factors) == 1 and factors[0].op == "max":
            self.unknowns[key] = algebra.maximum(
                [self._linear(self._normal(x)) for x in factors[0].arguments]
            )
        elif (
            not atoms
            and condition.op == "in"
            and condition.args[0].op == "choice"
            and condition.mask.bit_count() == 1
        ):
            choice = condition.args[0]
            for k, share in enumerate(algebra.simplex(choice.size)):
                literal = algebra.literal(choice, 1 << k)
                assert isinstance(literal, Node)
                self.unknowns[literal.id, ()] = as_number(share)
        else:
            signs = algebra.signs(number({key: 1}))
            unit = all(factor.unit for factor in factors)
            self.unknowns[key] = as_number(algebra.real(NONNEGATIVE if unit else signs, unit))
        return self.unknowns[key]

    def _bound_products(self) -> None:
        algebra = self.algebra
        for guard, atoms in list(self.products):
            if atoms and not algebra.signs(monomial(atoms)) & NEGATIVE:
                part, whole = (
                    self._linear(self.normaliser.without_last_entries(number({(g, atoms): 1})))
                    for g in (guard, 0)
                )
                self.lemmas += [algebra.compare(part, NONNEGATIVE), algebra.relate(whole, part, NONNEGATIVE)]

    def _relate_products(self) -> None:
        algebra = self.algebra
        multiplied = {i for guard, atoms in self.unknowns if len(atoms) == 2 and not guard for i in atoms}
        if not multiplied:
            return
        variables = [w for i in sorted(multiplied) if (v := algebra.nodes[i]).op == "real" for w in v.block]
        sums = [subject for subject in self.factors if subject.op == "sum"]
        self.factors |= {v: self.normaliser.normal(as_number(v)) for v in dict.fromkeys(variables)}
        lone = [subject for subject in self.factors if subject.op != "sum"]
        pairs = [
            *islice(combinations(sums, 2), _MOST_PAIRS),
            *islice(((s, v) for s in sums for v in lone), _MOST_PAIRS),
        ]
        for a, b in pairs:
            left, right = ([atoms for _, atoms in terms_of(self.factors[x]) if atoms] for x in (a, b))
            algebra.budget.spend(2 + (len(left) + len(right)) // 8)
            if all((0, tuple(sorted(x + y))) in self.unknowns for x in left for y in right):
                self._relate(self.factors[a], self.factors[b])

    def _relate(self, a: Number, b: Number) -> None:
        algebra = self.algebra
        product = self._linear(algebra.multiply_out(a, b))
        for left, right, signs in (
            (POSITIVE, POSITIVE, POSITIVE),
            (NEGATIVE, NEGATIVE, POSITIVE),
            (POSITIVE, NEGATIVE, NEGATIVE),
            (NEGATIVE, POSITIVE, NEGATIVE),
            (ZERO, NONZERO | ZERO, ZERO),
            (NONZERO, ZERO, ZERO),
        ):
            given = algebra.all((algebra.compare(a, left), algebra.compare(b, right)))
            self.lemmas.append(algebra.implies(given, algebra.compare(product, signs)))
