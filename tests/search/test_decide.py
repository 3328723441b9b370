import pytest

from symnfl.frontend.loader import parse_expression
from symnfl.search.decide import decide_closed
from symnfl.search.methods.portfolio import Portfolio


@pytest.mark.parametrize(
    ("text", "truth"),
    [
        ("all(x * x >= 0 for x in Real)", True),
        ("any(x * x == 2 for x in Real)", True),
        ("any(k * k == 2 for k in Int)", False),
        ("all(any(y > x for y in Real) for x in Real)", True),
        ("all(any(y > x for y in Prob) for x in Prob)", False),
        ("any(all(D(b) <= 1/3 for b in Bool) for D in Dist[Bool])", False),
        ("all(exp(x) > x for x in Real)", True),
        ("all(s != [True, False] or s[0] for s in Seq[Bool])", True),
        ("all(len(s) < 9 for s in Seq[Bool])", False),
        ("any(2 ** k == 32 for k in Nat)", True),
        # True, but no bound on k shows it.
        ("all(2 ** k > k for k in Nat)", None),
        ("all(k < 70 or binomial(70, k) == 0 for k in Nat)", False),
        ("all(any(f(x) != f(0) for x in Real) for f in Real -> Real)", False),
        # False, but only at a value that is not tried.
        ("all(factorial(k) % 79 != 2 or k < 30 for k in Nat)", None),
    ],
)
def test_the_oracle_answers_rightly_or_not_at_all(text, truth):
    assert decide_closed(parse_expression(text)) is truth


def test_a_witness_that_the_evaluator_rejects_is_no_answer(monkeypatch):
    monkeypatch.setattr(Portfolio, "attempt", lambda *_, **__: {})
    assert decide_closed.__wrapped__(parse_expression("any(x * x == -7 * x - 13 for x in Real)")) is None
