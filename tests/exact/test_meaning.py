"""The conventions of the language, one line each."""

from fractions import Fraction

import pytest

from symnfl.budget import Undecided
from symnfl.exact.evaluator import Evaluator, evaluate
from symnfl.exact.instances import Instance, judge
from symnfl.exact.provenance import WHOLE
from symnfl.exact.values import cardinality, elements, index, to_term
from symnfl.frontend.loader import Loader, parse_expression
from symnfl.logic.printer import show
from symnfl.logic.terms import variable
from symnfl.logic.types import BOOL, REAL, Fin, Function, Product

MODULE = Loader().load_text("""
def triple(n: Nat): Int = 1 if n <= 0 else sum(triple(n - 1) for i in range(3))
def count(n: Nat): Int = 0 if n <= 0 else 1 + count(n - 1)
def twice(f: Int -> Int): Int -> Int = lambda x: f(f(x))
""")


def value(text, **options):
    return evaluate(parse_expression(text, MODULE), **options)


def provenance(text):
    return Evaluator().traced(parse_expression(text, MODULE))[1]


TRUTHS = """
0.1 + 0.2 == 0.3
3 / 0 == 0 and 3 // 0 == 0 and 3 % 0 == 3
7 // -2 == -4 and 7 % -2 == -1 and -7 // 2 == -4 and -7 % 2 == 1
0 ** 0 == 1 and 0 ** -1 == 0 and 2 ** -2 == 1/4 and (-1) ** (10 ** 30 + 1) == -1 and 0 ** (10 ** 30) == 0
binomial(5, 2) == 10 and binomial(-1, 0) == 0 and binomial(2, 3) == 0 and binomial(2, -1) == 0
binomial(10 ** 20, 10 ** 20 - 1) == 10 ** 20
factorial(-1) == 0 and factorial(0) == 1 and factorial(5) == 120
floor(-1/2) == -1 and ceil(-1/2) == 0 and abs(-3) == 3 and min(1, 1/2) == 1/2 and max(1, 2) == 2
sqrt(-1) == 0 and log(0) == 0 and log(-1) == 0
sum(i for i in range(3, 1)) == 0 and prod(i for i in range(0)) == 1 and mean(i for i in range(0)) == 0
min(i + 5 for i in range(0)) == 0 and max(i - 5 for i in range(3) if i > 7) == 0
all(False for i in range(0)) and not any(True for i in range(0))
max(-1 - j for i in range(3) for j in range(i)) == -1
argmin(abs(i - 3/2) for i in range(4)) == 1 and argmax(0 for i in range(2, 5)) == 2
argmax(i for i in range(5, 2)) == 0
[i + 1 for i in range(3)][3] == 0 and [i + 1 for i in range(3)][-1] == 0
len([i for i in range(3)] + [i for i in range(2)]) == 5
sum(1 for s in sequences(Bool, -2)) == 1 and sum(1 for s in sequences(Fin[3], 2)) == 9
index([True, False, False]) == 4 and index((True, False)) == 2 and card(Fin[3] -> Fin[2] * Bool) == 64
argmax(0 for f in Fin[2] -> Bool if f(0) or f(1)) == [False, True]
({1: 5}: Int -> Int)(2) == 0 and ({1: 5}: Int -> Int) == ({1: 5, 2: 0}: Int -> Int)
({0.5: 5}: Real -> Int)(sqrt(2) * sqrt(1/8)) == 5
({1: 5}: Real -> Int)(sqrt(3 + 2 * sqrt(2)) - sqrt(2)) == 5
[sqrt(3 + 2 * sqrt(2)), 0] == [1 + sqrt(2), 0]
(lambda (b: Bool): not b) == (lambda (b: Bool): b == False)
Pr(x == 1 for x ~ [1/4, 1/4, 1/2] if index(x) > 0) == 1/3
twice(twice(lambda x: 2 * x))(1) == 16
triple(200) == 3 ** 200 and count(2000) == 2000
sqrt(2) * sqrt(3) == sqrt(6) and sqrt(5 + 2 * sqrt(6)) == sqrt(2) + sqrt(3)
1 / (1 + sqrt(2)) == sqrt(2) - 1
sqrt(10 ** 40 + 1) > 10 ** 20 and sqrt(10 ** 40 + 1) < 10 ** 20 + 1e-20
root([-2, 0, 0, 1], 0) ** 3 == 2 and root([-2, 0, 1], 0) == -sqrt(2) and root([1, 0, 1], 0) == 0
root([-2, 5, -4, 1], 1) == 2 and root([-2, 5, -4, 1], 2) == 0
root([0, 0], 0) == 0 and root([-1, 1], -1) == 0
root([-sqrt(2), 0, 0, 1], 0) ** 6 == 2 and root([-exp(2), 0, 1], 1) == exp(1)
1 / root([-1, -1, 0, 0, 0, 1], 0) == root([-1, -1, 0, 0, 0, 1], 0) ** 4 - 1
sum(sqrt(k) for k in range(200)) < 1879
exp(0) == 1 and log(1) == 0 and exp(log(7/3)) == 7/3 and log(exp(sqrt(2))) == sqrt(2)
exp(1) * exp(2) == exp(3) and log(6) == log(2) + log(3) and log(8) / log(2) == 3 and sqrt(exp(2)) == exp(1)
exp(log(2) / 2) == sqrt(2) and exp(log(8) / 3) == 2 and exp(log(2) / 3) ** 3 == 2
exp(1) / (1 + exp(1)) + 1 / (1 + exp(1)) == 1 and 1 / (1 + exp(-1)) == exp(1) / (1 + exp(1))
exp(1) * sqrt(3 + 2 * sqrt(2)) == exp(1) * (1 + sqrt(2))
exp(1e-100) > 1 and log(1 + 1e-100) < 1e-100 and exp(-10 ** 6) > 0
floor(exp(10)) == 22026 and floor(sqrt(3 + 2 * sqrt(2)) - sqrt(2)) == 1 and ceil(log(2)) == 1
1 / (sqrt(3 + 2 * sqrt(2)) - sqrt(2) - 1) == 0
integral(lambda x: x ** 2, 0, 1) == 1/3 and integral(lambda x: x, 1, 0) == -1/2
integral(lambda x: 1 - abs(1/3 - x), 0, 1) == 1/2 + 1/3 * 2/3
integral(lambda x: 1 if x * x < 2 else 0, -5, 5) == 2 * sqrt(2)
integral(lambda x: 7 if x == 1/2 else max(x, 1 - x), 0, 1) == 3/4
integral(lambda y: integral(lambda x: abs(x - y), 0, 1), 0, 1) == 1/3
integral(lambda y: integral(lambda x: x * y, 0, y), 0, 2) == 2
"""


@pytest.mark.parametrize("text", TRUTHS.strip().splitlines())
def test_holds(text):
    assert value(text) is True
    assert value(f"not ({text})") is False


def test_types_of_results():
    assert [type(value(t)) for t in ("2 ** 3", "2 ** -1", "4 / 2", "sum(0.5 for i in range(0))")] == [
        int,
        *[Fraction] * 3,
    ]


HARD = "log(1 + sqrt(2)) + log(sqrt(2) - 1) == 0"


def test_what_algebra_misses_is_undecided_unless_it_does_not_matter():
    with pytest.raises(Undecided, match="agree to"):
        value(HARD)
    with pytest.raises(Undecided):
        value(f"all(i == 0 or {HARD} for i in range(2))")
    assert value(f"{HARD} or True") is True
    assert value(f"all(i == 0 and {HARD} for i in range(2))") is False


@pytest.mark.parametrize(
    "type_",
    [
        Function(Product((BOOL, Fin(2))), Fin(3)),
        Function(Function(BOOL, BOOL), BOOL),
        Product((Fin(3), BOOL)),
    ],
)
def test_elements_come_in_index_order_and_paste_back(type_):
    listed = list(elements(type_))
    assert [index(x, type_) for x in listed] == list(range(cardinality(type_)))
    for x in listed[::5]:
        assert evaluate(parse_expression(show(to_term(x, type_)), expected=type_)) == x


@pytest.mark.parametrize(
    "text", ["1 - sqrt(1/2)", "-exp(-1) / log(3) ** 2", "1 / (2 + exp(1))", "root([-2, 0, 0, 1], 0) ** 2 / 3"]
)
def test_irrationals_paste_back(text):
    assert value(f"{show(to_term(value(text), REAL))} == {text}") is True


@pytest.mark.parametrize(
    ("text", "rules"),
    [
        ("1 / (1 - 1) == 0", ["x / 0 is 0"]),
        ("1 / (1 - 1) == 1 or True", []),
        ("True or 1 / (1 - 1) == 1", []),
        ("(1 + log(0)) * (1 - 1)", []),
        ("all(1 / i < 1/2 for i in range(3))", []),
        ("all(1 / i < 2 for i in range(3))", ["x / 0 is 0"]),
        ("sum(j for i in range(3) for j in range(i))", []),
        ("sum(j for j in range(0))", ["a sum of nothing is 0"]),
        ("mean(j for j in range(0))", ["a mean of nothing is 0"]),
        ("sum(min(j for j in range(i)) for i in range(2))", ["a min of nothing is 0"]),
        ("(log(0) == 1 or True) and log(0) == 0", ["log(x) is 0 for x <= 0"]),
        ("[1 for i in range(1)][1]", ["s[i] out of range is 0, False or element 0"]),
    ],
)
def test_fallbacks_that_matter(text, rules):
    assert list(provenance(text).fallbacks) == rules


def test_reads_of_a_watched_function():
    learner = variable("L", Function(Fin(3), Function(BOOL, BOOL)))
    term = parse_expression("(L(0)(True) or L(1)(False)) and L(2) == L(2)", names={"L": learner})
    table = evaluate(parse_expression("lambda i: lambda b: index(i) == 1", expected=learner.type))
    holds, found = Evaluator({learner: table}, watched=[learner]).traced(term)
    assert holds and found.reads == {"L": {(1,), (1, False), (2,), (2, WHOLE)}}


def test_the_oracle_gets_closed_questions():
    asked = []

    def oracle(question):
        asked.append(show(question))
        return True

    text = "all(any(x > i for x in Real) for i in range(2))"
    assert value(text, oracle=oracle) is True
    assert asked == ["any(x > 0 for x in Real)", "any(x > 1 for x in Real)"]
    for silent in (None, lambda _: None):
        with pytest.raises(Undecided, match="infinite type Real"):
            value(text, oracle=silent)


def test_judge_checks_declared_types_and_hypotheses():
    (statement,) = (
        Loader().load_text("conjecture c[A](D: Dist[A]):\n    show all(D(a) > 0 for a in A)").statements
    )

    def verdict(text):
        values = {"D": parse_expression(text, expected=Function(Fin(2), REAL))}
        judgement = judge(statement, Instance({"A": 2}, values))
        return judgement.meets_hypotheses, judgement.refutes

    assert verdict("[0, 1]") == (True, True)
    assert verdict("lambda a: 1/2") == (True, False)
    assert verdict("[0, 2]") == verdict("[-1, 2]") == (False, False)
