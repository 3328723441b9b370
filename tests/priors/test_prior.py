import random
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import symnfl
from symnfl import InputError, Prior, analyse_prior, tegp
from symnfl.priors.prior import _pieces

HALF = Fraction(1, 2)


def priors(most_cases):
    def of_size(cases):
        labellings = st.text("+-", min_size=cases, max_size=cases)
        return st.dictionaries(labellings, st.integers(1, 9), min_size=1, max_size=8)

    return st.integers(1, most_cases).flatmap(of_size).map(lambda weights: Prior(weights, normalize=True))


def labellings_of(prior):
    return ["".join(labels) for labels in product("+-", repeat=len(prior.cases))]


def differences(f, g):
    return sum(a != b for a, b in zip(f, g, strict=True))


def test_numbers_and_labellings_from_python():
    prior = Prior({(True, False): 0.1, "11": "2/5", (0, 0): Fraction(1, 2)}, cases="xy")
    assert prior.weights == {"--": HALF, "++": Fraction(2, 5), "+-": Fraction(1, 10)}
    assert prior.marginals == (HALF, Fraction(2, 5))
    assert eval(repr(prior)) == prior


@pytest.mark.parametrize(
    "weights", [{}, {"++": 1, "+": 0}, {"+": 2, "-": -1}, {"+": 0.5, "1": 0.5}, {101: 1}, {"+": 0.9}]
)
def test_what_is_not_a_prior(weights):
    with pytest.raises(InputError):
        Prior(weights)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(priors(4))
def test_best_worst_and_symmetry_against_the_definition_of_egp(prior):
    cases = len(prior.cases)
    egp = {
        guess: sum(p * (HALF - Fraction(differences(guess, f), cases)) for f, p in prior.weights.items())
        for guess in labellings_of(prior)
    }
    assert egp == {guess: prior.egp(guess) for guess in egp}
    assert (egp[prior.best_learner], egp[prior.worst_learner]) == (max(egp.values()), min(egp.values()))
    assert prior.is_symmetric == (not any(egp.values()))


def cheapest_transport(prior, targets, rows, values):
    """The least expected share of labels changed, by linear programming over all couplings."""
    optimize = pytest.importorskip("scipy.optimize")
    moves = list(product(prior.weights, targets))
    sources = [[f == source for f, _ in moves] for source in prior.weights]
    return optimize.linprog(
        [differences(f, g) / len(f) for f, g in moves],
        A_eq=sources + [[row(g) for _, g in moves] for row in rows],
        b_eq=[float(value) for value in (*prior.weights.values(), *values)],
    ).fun


@settings(derandomize=True, deadline=None, max_examples=25)
@given(priors(4))
def test_no_symmetric_prior_is_nearer_than_the_nearest(prior):
    analysis = analyse_prior(prior, budget=0)
    nearest, distance = analysis.nearest_symmetric, pytest.approx(analysis.distance_to_symmetry, abs=1e-9)
    cases = range(len(prior.cases))
    assert nearest.is_symmetric
    assert len(nearest.weights) <= len(prior.weights) + len(cases)
    is_plus = [lambda g, e=e: g[e] == "+" for e in cases]
    assert cheapest_transport(prior, labellings_of(prior), is_plus, [HALF for _ in cases]) == distance
    is_target = [target.__eq__ for target in nearest.weights]
    assert cheapest_transport(prior, nearest.weights, is_target, nearest.weights.values()) == distance


def vote(lead):
    return HALF if lead == 0 else lead > 0


def majority(examples, x):
    return vote(sum(1 if label else -1 for _, label in examples))


def nearest_neighbour(examples, x):
    least = min((differences(x, seen) for seen, _ in examples), default=0)
    labels = [label for seen, label in examples if differences(x, seen) == least]
    return Fraction(sum(labels), len(labels)) if labels else HALF


@settings(derandomize=True, deadline=None, max_examples=25)
@given(priors(6))
def test_the_counted_tegp_is_that_of_running_each_learner(prior):
    def bayes(examples, e):
        consistent = [f for f in prior.weights if all((f[i] == "+") == label for i, label in examples)]
        return vote(sum(prior.weights[f] * (1 if f[e] == "+" else -1) for f in consistent))

    curves = analyse_prior(prior).tegp
    assert list(curves) == list(range(len(prior.cases)))
    for n, row in curves.items():
        assert row == {
            "constant_plus": tegp(prior, lambda examples: lambda x: True, n),
            "constant_minus": tegp(prior, lambda examples, x: "-", n),
            "majority": tegp(prior, majority, n),
            "anti_majority": tegp(prior, lambda examples, x: 1 - majority(examples, x), n),
            "nearest_neighbour": tegp(prior, nearest_neighbour, n),
            "bayes_optimal": tegp(prior, bayes, n, inputs=range(len(prior.cases))),
        }


def test_many_cases_with_a_small_support():
    generator = random.Random(0)
    prior = Prior({"".join(generator.choices("+-", k=300)): w for w in (1, 2, 4)}, normalize=True)
    analysis = analyse_prior(prior, budget=5000)
    assert analysis.nearest_symmetric.is_symmetric
    assert list(analysis.tegp) == [0, 299]
    assert analysis.tegp[299]["bayes_optimal"] == HALF
    assert "Left out: n = 1 to 298" in repr(analysis)


def test_a_notebook_shows_names_as_text():
    prior = Prior({"+-": 1}, cases=["<b>x</b>", "\x1b[2J"])
    for html in (prior._repr_html_(), analyse_prior(prior)._repr_html_()):
        assert "&lt;b&gt;x" in html and "<b>" not in html
    assert "\x1b" not in repr(analyse_prior(prior))


def test_the_nearest_symmetric_prior_does_not_grow_with_the_cases():
    chance = random.Random(1)
    weights = {"".join(chance.choices("+-", k=1500)): chance.randrange(1, 10**6) for _ in range(14)}
    prior = Prior(weights, normalize=True)
    nearest = prior.nearest_symmetric()
    assert len(set(prior.marginals)) > 1400 and nearest.is_symmetric
    assert len(nearest.weights) <= 14 * 64


@pytest.mark.parametrize("amounts", [[0, 3, 3, 100], list(range(101)), list(range(1, 129))])
def test_the_pieces_of_a_weight_sum_to_each_amount(amounts):
    pieces = list(_pieces(max(amounts), dict(enumerate(amounts))))
    assert sum(mass for mass, _ in pieces) == max(amounts)
    assert [sum(mass for mass, cases in pieces if e in cases) for e in range(len(amounts))] == amounts


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Prior([0.5, 0.5]), "a weight for each labelling"),
        (lambda: Prior("table1.csv"), "a weight for each labelling"),
        (lambda: Prior({"+": 1}, cases=1), "names"),
        (lambda: Prior.uniform("3"), "1 to 20 cases"),
        (lambda: analyse_prior("table1.csv"), "read_prior"),
        (lambda: analyse_prior(Prior.uniform(1), top="2"), "top must be"),
        (lambda: analyse_prior(Prior.uniform(1), budget=None), "budget"),
        (lambda: symnfl.tegp({"+": 1}, max, 0), "expected a Prior"),
        (lambda: symnfl.tegp(Prior.uniform(3), max, 1.5), "n must be a whole number"),
        (lambda: symnfl.read_prior({"+": 1}), "must be a path"),
    ],
)
def test_arguments_of_the_wrong_type(call, message):
    with pytest.raises(InputError, match=message):
        call()
