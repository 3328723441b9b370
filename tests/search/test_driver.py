"""The verdicts of the language reference, one rule at a time."""

import pickle

import pytest

from symnfl.counterexamples.refutation import refute
from symnfl.exact.instances import judge
from symnfl.frontend.loader import Loader
from symnfl.logic.printer import show
from symnfl.search.decide import decide_closed
from symnfl.search.driver import search
from symnfl.search.outcome import SIMPLIFICATIONS, SearchOptions
from symnfl.solver.z3_backend import solve

LOADER = Loader()


def statement(head, *lines, preamble=""):
    body = "".join(f"    {line}\n" for line in lines)
    return LOADER.load_text(f"{preamble}\nconjecture c{head}:\n{body}").statements[0]


def outcome(head, *lines, preamble="", **options):
    return search(statement(head, *lines, preamble=preamble), SearchOptions(**options))


def values(found):
    return {name: show(value) for name, value in found.counterexample.values.items()}


@pytest.mark.parametrize(
    ("head", "claim"),
    [
        ("", "0.1 + 0.2 == 0.3"),
        ("(x: Real)", "x / 0 == 0 and sqrt(-1 - x * x) == 0 and log(-x * x) == 0"),
        ("(a: Int, b: Int)", "a // -2 == -((a + 1) // 2) and -2 < a % -2 <= 0 and b % 0 == b"),
        ("(x: Real)", "floor(x) <= x < floor(x) + 1 and ceil(x) == -floor(-x)"),
        ("", "log(6) == log(2) + log(3) and sqrt(8) == 2 * sqrt(2) and exp(1) * exp(2) == exp(3)"),
        ("", "root([-2, 0, 0, 1], 0) ** 3 == 2 and root([1, 0, 1], 0) == 0"),
        ("", "all(any(y == sqrt(x) for y in Prob) for x in Prob)"),
        ("", "all(2 ** k <= 32 for k in Nat if k <= 5)"),
        ("(f: Real -> Real, x: Real, y: Real)", "x == y implies f(x) == f(y)"),
        ("(f: Seq[Bool] -> Dist[Fin[2]])", "f([True])(0) + f([True])(1) == 1"),
        ("(a: Real, b: Real)", "integral(lambda x: abs(x), a, b) == (b * abs(b) - a * abs(a)) / 2"),
        ("(x: Real)", "(lambda (y: Real): y + x) == (lambda (y: Real): x + y)"),
    ],
)
def test_with_no_size_left_open_a_true_claim_is_settled(head, claim):
    found = outcome(head, f"show {claim}")
    assert (found.status, found.scope) == ("settled", ())
    assert found.engines


@pytest.mark.parametrize(
    ("head", "claim"),
    [
        ("(x: Real)", "x / x == 1"),
        ("(x: Prob)", "x != 123456789/987654321"),
        ("(x: Prob)", "x ** 3 + x != 1"),
        ("(n: Int)", "binomial(n, 0) == 1"),
        ("(n: Nat)", "n < 1000000"),
        ("(cos: Real -> Real, x: Real)", "cos(x) == cos(0)"),
        ("(f: Real -> Real, g: Real -> Real)", "f == g"),
        ("[X](K: Seq[X] -> Dist[Bool], x: X)", "K([x])(True) <= K([x, x])(True)"),
        ("(s: Seq[Int])", "sum(k for k in s) != 17"),
        ("(s: Seq[Seq[Bool]])", "all(len(t) < 2 for t in s)"),
        ("(x: Real)", "exp(x) >= 1 + x + x * x / 2"),
        ("", "all(n * n < 2 ** n or n < 4 for n in Nat)"),
        ("(x: Prob)", "(1/2) ** ceil(1 / x) > 1/10"),
    ],
)
def test_a_counterexample_is_one_that_the_evaluator_confirms(head, claim):
    conjecture = statement(head, f"show {claim}")
    found = refute(conjecture)
    assert found.status == "refuted"
    assert judge(conjecture, found.counterexample, decide_closed).refutes
    assert pickle.loads(pickle.dumps(found)) == found


@pytest.mark.parametrize(
    "claim",
    [
        "index(x) == 0",
        "argmax(0 for y in X) == x",
        "[y for y in X][0] == x",
        "[x][1] == x",
        "first(x)",
    ],
)
def test_symmetry_is_not_used_where_the_order_shows(claim):
    preamble = "def first[T](t: T): Bool = index(t) == 0"
    found = outcome("[X](D: Dist[X], x: X)", f"show D(x) >= 0 and {claim}", preamble=preamble)
    assert (found.status, found.counterexample.sizes) == ("refuted", {"X": 2})


def test_the_smallest_types_come_first_even_with_a_larger_integer():
    found = refute(
        statement("[X](n: Nat)", "show card(X) < 3 and factorial(n) < 100", "scope X <= 4, n <= 6")
    )
    assert (found.counterexample.sizes, values(found)) == ({"X": 1}, {"n": "5"})


def test_a_counterexample_without_a_fallback_is_preferred():
    conjecture = statement("(x: Real, y: Real)", "show x / y > 0")
    assert judge(conjecture, refute(conjecture).counterexample).fallbacks == ()


def test_checked_covers_the_scope_line_and_options_override_it():
    lines = "show any(D(a) >= 1/6 for a in A)", "scope A <= 3"
    assert outcome("[A](D: Dist[A])", *lines).scope == (("A", 3),)
    assert outcome("[A](D: Dist[A])", *lines, scope=(("A", 7), ("absent", 2))).counterexample.sizes == {
        "A": 7
    }


def test_an_integer_that_the_solver_decides_is_covered_too():
    found = outcome("[A](k: Nat)", "show k + card(A) > 0", "scope A <= 2, k <= 9")
    assert (found.status, dict(found.scope)) == ("checked", {"A": 2, "k": 9})


def test_a_length_is_a_size():
    assert outcome("(s: Seq[Bool])", "show len(s) <= 500").status == "checked"


@pytest.mark.parametrize(
    ("head", "hypothesis"),
    [
        ("(x: Prob)", "x > 1"),
        ("(x: Real)", "exp(x) < x"),
        ("[A](D: Dist[A], x: Prob)", "x > card(A)"),
        ("(n: Nat)", "n <= 5 and factorial(n) < 1"),
        ("[A](D: Dist[A], S: Fin[2] -> Bool)", "any(D(a) > 0 for a in A) and S(0) and not S(0)"),
    ],
)
def test_hypotheses_that_nothing_meets_are_vacuous(head, hypothesis):
    found = outcome(head, f"assume {hypothesis}", "show False")
    assert (found.status, found.hypotheses_met) == ("vacuous", False)


@pytest.mark.parametrize(
    ("head", "lines"),
    [
        ("(n: Nat)", ["assume (999/1000) ** n <= 1/100"]),
        ("[A](n: Nat)", ["assume (999/1000) ** n <= 1/100", "scope A <= 2"]),
        ("[A]", ["assume (999/1000) ** card(A) <= 1/100"]),
        ("(s: Seq[Nat])", ["assume any((999/1000) ** x <= 1/10 ** 9 for x in s)", "scope s <= 1"]),
    ],
)
def test_sizes_that_were_not_searched_may_meet_the_hypotheses(head, lines):
    found = outcome(head, lines[0], "show False", *lines[1:])
    assert (found.status, found.hypotheses_unmet) == ("unknown", True)
    assert "larger ones may" in found.reason


def test_a_size_that_no_hypothesis_reads_cannot_save_them():
    lines = "assume all(D(a) > 1 for a in A)", "show 2 ** n < 0", "scope A <= 3"
    assert outcome("[A](D: Dist[A], n: Nat)", *lines).reason == "no values with A <= 3 meet the hypotheses"


@pytest.mark.parametrize(
    ("head", "claim", "names"),
    [
        ("(s: Seq[Nat])", "all(x >= 0 for x in s)", ["s"]),
        ("(s: Seq[Nat])", "all(2 ** x >= 1 for x in s)", ["s", "s.integers"]),
        ("(s: Seq[Seq[Bool]])", "all(sum(b for b in t) <= len(t) for t in s)", ["s", "s.inner_lengths"]),
        ("(s: Int * Seq[Bool])", "factorial(s[0]) + sum(b for b in s[1]) >= 0", ["s", "s.integers"]),
        ("(s: Bool -> Nat)", "2 ** s(True) >= 1", ["s"]),
        ("", "all(all(2 ** x >= 1 for x in t) for t in Seq[Nat])", ["t", "t.integers"]),
    ],
)
def test_every_bound_in_force_has_a_name(head, claim, names):
    found = outcome(head, f"show {claim}", scope=(("s", 2),), effort="light")
    assert [name for name, _ in found.scope] == names
    assert dict(found.scope).get("s", 2) == 2


def test_the_integers_in_a_sequence_take_a_scope_of_their_own():
    claim, head = "show all(2 ** x <= 4 for x in s)", "(s: Seq[Nat])"
    small = (("s", 2), ("s.integers", 2))
    assert outcome(head, claim, scope=small).scope == small
    assert values(outcome(head, claim, "scope s <= 2")) == {"s": "[3]"}


def test_without_a_scope_checked_needs_every_size_to_reach_two():
    head, claim = (
        "[A](f: ((((A -> A) -> A) -> A) -> A) -> Prob)",
        "show sum(f(g) for g in (((A -> A) -> A) -> A) -> A) >= 0",
    )
    found = outcome(head, claim)
    assert (found.status, found.scope) == ("unknown", (("A", 1),))
    assert outcome(head, claim, "scope A <= 1").status == "checked"


def test_the_box_that_is_needed_grows_with_the_hypotheses():
    # At n = 2 the hypothesis needs nine elements, and that size is too large.
    lines = "assume card(A) > 4 * n", "show n < 2 or sum(2 ** index(f) for f in A -> A) + 2 ** n > 0"
    assert outcome("[A](n: Nat)", *lines).status == "unknown"


def test_vacuity_is_about_the_scope():
    assert outcome("[A]", "assume card(A) > 5", "show True", "scope A <= 4").status == "vacuous"


@pytest.mark.parametrize(
    ("head", "hypothesis", "claim"),
    [
        ("[A]", "card(A) >= 40", "card(A) < 42"),
        ("[A](D: Dist[A])", "all(D(a) <= 1/12 for a in A)", "card(A) < 13"),
        ("(n: Nat, m: Nat)", "n >= 500 and m > n", "binomial(m, n) <= m"),
        ("(n: Nat)", "n >= 10 ** 9", "binomial(n, 2) % 2 == 0"),
    ],
)
def test_sizes_that_the_hypotheses_rule_out_do_not_use_up_the_scope(head, hypothesis, claim):
    assert outcome(head, f"assume {hypothesis}", f"show {claim}").status == "refuted"


def test_hypotheses_that_only_distant_integers_meet_are_not_called_vacuous():
    assert (
        outcome("(n: Nat, m: Nat)", "assume n + m > 10 ** 6", "show binomial(n, m) >= 0").status == "unknown"
    )


def test_a_scope_that_is_not_wholly_covered_is_unknown_and_says_what_was():
    found = outcome(
        "[A](P: Dist[(A -> A) -> Bool])", "show all(P(f) >= 0 for f in (A -> A) -> Bool)", "scope A <= 3"
    )
    assert (found.status, found.scope) == ("unknown", (("A", 2),))
    assert "A = 3" in found.reason
    assert "scope" in found.advice


def test_an_undecided_size_is_passed_over():
    # At one element this is a case of Fermat's theorem, which no method here can show.
    hard = "(x / y) ** 3 + (z / y) ** 3 != 1"
    lines = "let x = floor(a)", "let y = floor(b)", "let z = floor(c)", "assume x > 0 and y > 0 and z > 0"
    found = outcome("[A](a: Real, b: Real, c: Real)", *lines, f"show card(A) == 1 and {hard}", "scope A <= 2")
    assert found.counterexample.sizes == {"A": 2}


DOUBLING = "def d0(x: Real): Real = x * x\n" + "".join(
    f"def d{k + 1}(x: Real): Real = d{k}(d{k}(x))\n" for k in range(30)
)


@pytest.mark.parametrize(
    ("head", "claim", "preamble"),
    [
        ("", "10 ** 10 ** 10 > 0", ""),
        ("", "factorial(10 ** 9) > 0", ""),
        ("(f: Fin[1000000000] -> Bool)", "all(f(x) or not f(x) for x in Fin[1000000000])", ""),
        ("(D: Dist[Fin[1000000000]])", "D(0) <= 1", ""),
        ("", "sum(k for k in range(10 ** 12)) > 0", ""),
        ("(x: Real)", "x ** 100000000 >= 0", ""),
        ("", "d30(3) > 0", DOUBLING),
        ("", "down(1000000) == 0", "def down(n: Nat): Int = 0 if n <= 0 else down(n - 1)"),
    ],
    ids=range(8),
)
def test_what_is_too_large_to_ground_is_unknown_at_once(head, claim, preamble):
    found = outcome(head, f"show {claim}", preamble=preamble)
    assert found.status == "unknown"
    assert found.reason
    assert found.work < 500_000


def test_a_huge_table_costs_only_what_is_read():
    assert outcome("(f: Fin[1000000000] -> Prob)", "show f(7) * f(8) <= f(7)").status == "settled"


def test_a_witness_that_only_a_hypothesis_promises_is_never_checked():
    lines = "assume any(n == 2 ** k for k in Nat)", "show n < 2 ** 200", "scope n <= 8"
    assert outcome("(n: Nat)", *lines).status == "unknown"


def test_progress_reports_the_box_so_far():
    boxes = []
    search(
        statement("[A](D: Dist[A])", "show any(D(a) > 0 for a in A)", "scope A <= 3"), progress=boxes.append
    )
    assert [(box.status, box.scope) for box in boxes] == [("unknown", (("A", k),)) for k in (1, 2, 3)]


def test_the_same_work_gives_the_same_outcome():
    conjecture = statement("[A, B](P: Dist[A * B])", "show any(P(w) >= 1 / card(A * B) for w in A * B)")
    first, second = (search(conjecture, SearchOptions(effort="light")) for _ in range(2))
    assert first.status == "checked"
    assert first == second


@pytest.mark.parametrize(
    "without",
    [*({name} for name in SIMPLIFICATIONS), set(SIMPLIFICATIONS)],
    ids=lambda off: "+".join(sorted(off)),
)
def test_the_queries_that_are_kept_are_unsat_with_any_simplification_off(without):
    lines = (
        "assume all(D(a) <= 1/2 for a in A)",
        "show sum(D(a) ** 2 for a in A if S(a)) <= 1/2",
        "scope A <= 3",
    )
    found = outcome("[A](D: Dist[A], S: A -> Bool)", *lines, keep_queries=True, without=frozenset(without))
    assert found.status == "checked"
    assert bool(found.queries) == ("z3" in found.engines)
    assert found.queries or without != set(SIMPLIFICATIONS)
    assert all(solve(query, rlimit=10**7).status == "unsat" for query in found.queries)


def test_a_sampled_counterexample_gives_way_to_one_at_smaller_integers():
    # Lowering either integer alone loses the counterexample.
    lines = "assume r + 1 == n", "show 2 ** n < binomial(n, r)"
    for seed in range(4):
        found = refute(statement("(n: Nat, r: Nat)", *lines), SearchOptions(seed=seed))
        assert values(found) == {"n": "1", "r": "0"}
