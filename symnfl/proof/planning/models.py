"""Small random models of the facts. A goal that fails in one is not worth trying."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import islice
from random import Random

from symnfl.budget import Budget, Undecided
from symnfl.counterexamples.margins import on_trial_values
from symnfl.counterexamples.random_values import Point, Source
from symnfl.exact.evaluator import Evaluator
from symnfl.exact.instances import sized_at
from symnfl.exact.values import Value
from symnfl.logic.declarations import Statement
from symnfl.logic.terms import Term
from symnfl.proof.kernel.polynomial import order
from symnfl.proof.tactics.context import Context
from symnfl.search.sizes import size_names

DRAWN, CONSULTED = 160, 12
MOST_UNDECIDED = 4  # after so many models, a formula is taken to be too large for them all
_SIZES = ((2, 2, 2), (3, 2, 2), (2, 3, 2), (3, 2, 3))  # of the first, second and later types
_WORK_OF_A_FORMULA = 6_000
_EVALUATION_PER_UNIT = 150


class _Model:
    """A variable gets its value when a formula first mentions it."""

    def __init__(self, statement: Statement, seed: int, budget: Budget) -> None:
        sizes = _SIZES[seed % len(_SIZES)]
        names = (t.name for t in statement.type_parameters)
        self._sized = sized_at(statement, {name: sizes[min(i, 2)] for i, name in enumerate(names)})
        self._declared = {p.variable: p.declared for p in statement.parameters}
        self._source, self._budget = Source(Random(seed), (), (1, 2)), budget
        self._source.scale, self._source.grain = 1, (4, 5, 7, 10, 2)[seed % 5]
        self._value = cache(self._drawn)
        self.known: dict[Term, bool | None] = {}

    def _drawn(self, x: Term) -> Value:
        declared = self._sized.type(self._declared.get(x, x.type))
        return Point(self._source, {}, {"x": size_names("x", x.type)}, {}).value(declared, ("x",))

    def truth(self, formula: Term) -> bool | None:
        sized = self._sized.term
        try:
            values = {sized(x): self._value(x) for x in sorted(formula.free, key=order)}
        except Undecided:
            return None
        evaluator = Evaluator(values, work=_WORK_OF_A_FORMULA)
        try:
            return bool(evaluator.value(sized(_on_trial_values(formula))))
        except Undecided:
            return None
        finally:
            self._budget.left -= evaluator.meter.spent // _EVALUATION_PER_UNIT


_on_trial_values = cache(on_trial_values)


class Models:
    def __init__(self, statement: Statement, budget: Budget) -> None:
        self._model = cache(lambda seed: _Model(statement, seed, budget))
        self._undecided: defaultdict[Term, set[_Model]] = defaultdict(set)

    def refute(self, formula: Term, context: Context) -> bool:
        models = islice(self._of(context), CONSULTED)
        return any(self._truth(formula, model) is False for model in models)

    def _of(self, context: Context) -> Iterator[_Model]:
        assumptions = [h for fact in context.facts for h in sorted(fact.hypotheses, key=order)]
        assumptions = sorted(dict.fromkeys(assumptions), key=lambda formula: formula.depth)
        for model in map(self._model, range(DRAWN)):
            if all(self._truth(assumption, model) for assumption in assumptions):
                yield model

    def _truth(self, formula: Term, model: _Model) -> bool | None:
        undecided = self._undecided[formula]
        if len(undecided) >= MOST_UNDECIDED and formula not in model.known:
            return None
        if formula not in model.known:
            model.known[formula] = model.truth(formula)
        if model.known[formula] is None:
            undecided.add(model)
        return model.known[formula]
