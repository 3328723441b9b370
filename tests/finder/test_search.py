import pytest

from symnfl.errors import InputError
from symnfl.finder.search import find
from symnfl.frontend.loader import Loader

TEXT = """
def mass[X](D: Dist[X], A: X -> Bool): Real = sum(D(x) for x in X if A(x))

def Q(x: Real): Real = x + 1

lemma assumed(x: Real, y: Real):
    assume exp(x + y) > 2
    show x + y > 0

nontheorem wrong(x: Real, y: Real):
    show exp(x + y) == x

lemma inside(x: Real, y: Real):
    show 2 * exp(x + y) - 1 > -1

lemma on_top(x: Real, y: Real):
    show exp(x + y) == exp(x) * exp(y)

lemma negated(x: Real):
    show exp(-x) > 0

lemma square(n: Int):
    show n * n >= 0

lemma power(x: Real, m: Nat, n: Nat):
    show x ** (m + n) == x ** m * x ** n

lemma nested[A, B](f: A * B -> Real):
    show sum(abs(f(a, b)) for a in A for b in B) >= 0

lemma ranged(n: Nat):
    show sum(i for i in range(n) if i > 2) <= n ** 3

lemma termwise[A](h: A -> Real):
    show sum(h(a) + 1 for a in A) >= sum(h(a) for a in A)

lemma functions[A]:
    show sum(1 for f in A -> Bool) == card(A -> Bool)

lemma massive[Z](P: Dist[Z], S: Z -> Bool):
    show mass(P, S) <= 1

lemma joined(s: Seq[Real], t: Seq[Real]):
    show len(s + t) >= len(s)

lemma shifted(g: Int -> Real, n: Int):
    show all(g(k + n) == g(n + k) for k in Int)
"""


@pytest.fixture(scope="module")
def found():
    module = Loader().load_text(TEXT)
    return lambda query: [entry.name for _, entry in find(query, [module])]


def test_claims_come_first_and_nontheorems_last(found):
    assert found("exp(_ + _)") == ["on_top", "inside", "assumed", "wrong"]


def test_a_match_as_written_comes_before_one_by_arithmetic(found):
    assert found("exp(-_)")[:2] == ["negated", "on_top"]


@pytest.mark.parametrize(
    ("shape", "names"),
    [
        ("x * x", {"square"}),
        ("0 <= x * x", {"square"}),
        ("_ <= 1", {"massive"}),
        ("sum(f(x) for x in X) <= sum(g(x) for x in X)", {"termwise"}),
        ("exp(_) * exp(_) == _", {"on_top"}),
        ("_ ** (_ + _)", {"power"}),
        ("n * x ** n", set()),
        ("sum(_ for _ in _)", {"nested", "ranged", "functions", "mass", "termwise"}),
        ("sum(f(x) for x in X) <= _", {"ranged", "termwise"}),
        ("sum(abs(_) for x in X for y in Y)", {"nested"}),
        ("sum(k for k in range(_))", {"ranged"}),
        ("sum(_ for f in X -> Y)", {"functions"}),
        ("card(_ -> Bool)", {"functions"}),
        ("mass(P, Q) ≤ δ", {"massive"}),
        ("len(_ + _)", {"joined"}),
        ("f(a + b)", {"shifted"}),
    ],
)
def test_shapes(found, shape, names):
    assert set(found(shape)) == names


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("expp(_)", "did you mean `exp`"),
        ("exp(_ +", "never closed"),
        ("_", "matches everything"),
        (" ", "give words"),
    ],
)
def test_a_bad_query_is_explained(found, query, message):
    with pytest.raises(InputError, match=message):
        found(query)
