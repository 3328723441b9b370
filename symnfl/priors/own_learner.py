"""The exact TEGP of a user's own learner, by running it on every training set that can occur."""

import copy
import inspect
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import cache
from itertools import combinations
from math import comb
from typing import Any, Protocol

from symnfl import arguments
from symnfl.errors import InputError
from symnfl.priors import spellings
from symnfl.priors.learners import DEFAULT_BUDGET, position_bits, predictions
from symnfl.priors.prior import Prior, require_prior, whole_weights

Examples = list[tuple[Any, bool]]
# From the cases that are seen, their labels and the unseen cases, to a guess for each of the latter.
_Predict = Callable[[Sequence[int], Sequence[bool], Sequence[int]], Iterable[Any]]
_ROWS_IN_A_TRIAL_FIT = 64


class Classifier(Protocol):
    def fit(self, inputs: Any, labels: Any, /) -> Any: ...

    def predict(self, inputs: Any, /) -> Any: ...


Learner = Classifier | Callable[[Examples], Callable[[Any], Any]] | Callable[[Examples, Any], Any]


def tegp(
    prior: Prior,
    learner: Learner,
    n: int,
    *,
    inputs: Sequence[Any] | None = None,
    budget: int = DEFAULT_BUDGET,
) -> Fraction:
    """The learner's expected accuracy on an unseen case, less 1/2, after n distinct, uniformly drawn cases.

    `learner` is a scikit-learn classifier, or a function used as `learner(examples)(x)` or as
    `learner(examples, x)`. `examples` lists (input, label) pairs in the cases' order. A prediction is a
    label, or the probability with which the learner says `+`. `inputs` has each case's input: by default,
    the tuple of the bits of its position. The learner sees each training set once, whatever the target.
    """
    require_prior(prior)
    cases, n = len(prior.cases), arguments.integer(n, "n")
    if not 0 <= n < cases:
        raise InputError(
            f"n is {n!r}; to leave one of the {cases} cases unseen it must be from 0 to {cases - 1}"
        )
    if predictions(prior, n) > arguments.number(budget, "budget"):
        needed = spellings.figure(Fraction(predictions(prior, n)))
        raise InputError(f"n = {n} means scoring {needed} predictions; raise budget={budget} to allow that")
    points = _bit_tuples(cases) if inputs is None else _rows(inputs)
    if len(points) != cases:
        raise InputError(f"there are {len(points)} inputs for {cases} cases")
    predict = _predictor(learner, n, points, inputs)
    counts, total = whole_weights(prior)
    margin = Fraction(0)
    for seen in combinations(range(cases), n):
        unseen = sorted(set(range(cases)).difference(seen))
        consistent: defaultdict[tuple[bool, ...], list[str]] = defaultdict(list)
        for f in counts:
            consistent[tuple(f[e] == "+" for e in seen)].append(f)
        for labels, targets in consistent.items():
            for e, guess in zip(unseen, predict(seen, labels, unseen), strict=True):
                lead = sum(counts[f] if f[e] == "+" else -counts[f] for f in targets)
                margin += (2 * _chance_of_plus(guess) - 1) * lead
    return margin / (2 * total * comb(cases, n) * (cases - n))


def _bit_tuples(cases: int) -> list[Any]:
    return [tuple(map(int, f"{e:0{position_bits(cases)}b}")) for e in range(cases)]


def _rows(inputs: Any) -> list[Any]:
    if not isinstance(arguments.plain(inputs), Iterable):
        raise arguments.wrong("inputs", "a list with an input for each case", inputs)
    # A data frame iterates over its columns.
    return list(inputs.to_numpy() if hasattr(inputs, "to_numpy") else inputs)


def _predictor(learner: Any, n: int, points: list[Any], inputs: Any) -> _Predict:
    if isinstance(learner, type) and hasattr(learner, "fit"):
        raise InputError(f"pass a classifier, not its class: {learner.__name__}()")
    # Until they are fitted, some of scikit-learn's classifiers have `predict` only on their class.
    if hasattr(learner, "fit") and any(hasattr(owner, "predict") for owner in (learner, type(learner))):
        if n == 0:
            raise InputError("a classifier cannot be fitted on no examples: n must be at least 1")
        return _classifier_predictor(learner, points, inputs)
    if not callable(learner):
        raise InputError(f"{learner!r} is neither a function nor a classifier with fit and predict")
    try:
        inspect.signature(learner).bind([])
        is_curried = True
    except TypeError:
        is_curried = False
    except ValueError:
        raise InputError(f"{learner!r} does not say what it takes: wrap it in a function") from None

    def predict(seen: Sequence[int], labels: Sequence[bool], unseen: Sequence[int]) -> Iterable[Any]:
        examples = [(points[e], label) for e, label in zip(seen, labels, strict=True)]
        hypothesis = learner(examples) if is_curried else lambda x: learner(examples.copy(), x)
        if not callable(hypothesis):
            raise InputError(f"learner(examples) gave {hypothesis!r}, not a function from inputs to labels")
        return [hypothesis(points[e]) for e in unseen]

    return predict


def _classifier_predictor(classifier: Any, points: list[Any], inputs: Any) -> _Predict:
    def rows(cases: Sequence[int]) -> Any:
        """A frame stays a frame, since a pipeline may pick its columns by name."""
        if hasattr(inputs, "columns"):
            return getattr(inputs, "iloc", inputs)[list(cases)]
        return [points[e] for e in cases]

    def fitted(cases: Sequence[int], labels: Iterable[int]) -> Any:
        if hasattr(classifier, "get_params"):
            from sklearn.base import clone

            fresh = clone(classifier)
        else:
            fresh = copy.deepcopy(classifier)
        fresh.fit(rows(cases), list(map(int, labels)))
        return fresh

    @cache
    def fit_on_two_classes() -> None:
        trial = range(_ROWS_IN_A_TRIAL_FIT)
        fitted([i % len(points) for i in trial], [i.bit_count() % 2 for i in trial])

    def predict(seen: Sequence[int], labels: Sequence[bool], unseen: Sequence[int]) -> Iterable[Any]:
        try:
            model = fitted(seen, labels)
        except ValueError:
            if len(set(labels)) > 1:
                raise
            # Logistic regression and its like refuse one class. Any other fault shows with two as well.
            fit_on_two_classes()
            return [labels[0]] * len(unseen)
        return list(model.predict(rows(unseen)))

    return predict


def _chance_of_plus(guess: Any) -> Fraction:
    if label := spellings.single_label(str(guess)):
        return Fraction(label == "+")
    chance = guess if isinstance(guess, Fraction) else spellings.weight(str(guess))
    if chance is None or not 0 <= chance <= 1:
        raise InputError(f"the learner predicted {guess!r}: give True, False, or the probability of True")
    return chance
