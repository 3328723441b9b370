from fractions import Fraction
from itertools import combinations

import pytest

from symnfl import InputError, Prior, tegp

INPUTS = [(a, b, c) for a in (0, 1) for b in (0, 1) for c in (0, 1)]
SINGLE_BITS = Prior({tuple(x[bit] ^ flip for x in INPUTS): "1/6" for bit in range(3) for flip in (0, 1)})


@pytest.fixture
def tree():
    return pytest.importorskip("sklearn.tree").DecisionTreeClassifier(random_state=0)


@pytest.mark.parametrize("n", [1, 2, 3])
def test_a_tree_learns_nothing_under_the_uniform_prior(tree, n):
    assert tegp(Prior.uniform(len(INPUTS)), tree, n) == 0


def test_a_tree_under_single_bit_concepts(tree):
    assert tegp(SINGLE_BITS, tree, 1) == Fraction(-1, 14)
    accuracies = []
    for seen in combinations(range(8), 3):
        for f in SINGLE_BITS.weights:
            guesses = tree.fit([INPUTS[e] for e in seen], [f[e] == "+" for e in seen]).predict(INPUTS)
            right = sum(bool(guesses[e]) == (f[e] == "+") for e in range(8) if e not in seen)
            accuracies.append(Fraction(right, 5))
    assert tegp(SINGLE_BITS, tree, 3) == sum(accuracies) / len(accuracies) - Fraction(1, 2) > 0


def test_a_classifier_that_refuses_one_class_predicts_it():
    linear_model = pytest.importorskip("sklearn.linear_model")
    classifier = linear_model.LogisticRegression()
    assert tegp(SINGLE_BITS, classifier, 1) == Fraction(-1, 14)
    assert not hasattr(classifier, "coef_")
    with pytest.raises(ValueError, match="'C' parameter"):
        tegp(SINGLE_BITS, linear_model.LogisticRegression(C=-1), 1)


def test_each_training_set_is_seen_once():
    seen = []

    def learner(examples):
        seen.append(tuple(examples))
        return lambda x: len(seen) % 3 == 0

    assert tegp(Prior.uniform(4), learner, 2, inputs="abcd") == 0
    assert len(seen) == len(set(seen)) == 6 * 4
    assert seen[0] == (("a", True), ("b", True))


@pytest.mark.parametrize(
    ("learner", "n", "options", "message"),
    [
        (lambda examples, x: True, 8, {}, "from 0 to 7"),
        (lambda examples, x: True, 1, {"inputs": "ab"}, "2 inputs for 8 cases"),
        (lambda examples, x: True, 1, {"budget": 10}, "336 predictions"),
        (lambda examples, x: None, 1, {}, "predicted None"),
        (lambda examples, x: 2, 1, {}, "predicted 2"),
        (lambda examples: True, 1, {}, "not a function"),
        ("tree", 1, {}, "neither"),
    ],
)
def test_bad_calls(learner, n, options, message):
    with pytest.raises(InputError, match=message):
        tegp(SINGLE_BITS, learner, n, **options)


def test_a_fault_in_a_classifier_is_not_taken_for_a_single_class(tree):
    with pytest.raises(ValueError, match="class_weight"):
        tegp(SINGLE_BITS, tree.set_params(class_weight="typo"), 1)


def test_classifiers_made_of_others(tree):
    from sklearn.ensemble import StackingClassifier
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import GridSearchCV

    constant = Prior({"+++++": 0.5, "-----": 0.5})
    assert tegp(constant, GridSearchCV(LogisticRegression(), {"C": [1]}, cv=2), 4) == Fraction(1, 2)
    assert tegp(constant, StackingClassifier([("tree", tree)], cv=2), 1) == Fraction(1, 2)


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_a_pipeline_picks_a_frames_columns_by_name(tree, library):
    from sklearn.compose import make_column_transformer
    from sklearn.pipeline import make_pipeline

    frame = pytest.importorskip(library).DataFrame({"noise": [3, 1, 4, 2], "sign": [1, 1, 0, 0]})
    pipeline = make_pipeline(make_column_transformer(("passthrough", ["sign"])), tree)
    assert tegp(Prior({"++--": 1}), pipeline, 3, inputs=frame) == Fraction(1, 2)
