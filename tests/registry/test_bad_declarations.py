"""A file's good statements are verified beside its mistakes."""

import pytest

import symnfl

TEXT = """
def abs(x: Real): Real = x +
conjecture hidden(x: Real):
    show abs(x) >= 0
conjecture slip:
    show 1 + True
conjecture fine(x: Real):
    show x * x >= 0
"""


def test_the_good_statements_are_verified_and_the_exit_status_is_2(run, write):
    path = write("a.nfl", TEXT)
    for _ in range(2):  # the second run must not be replayed without its errors
        verification = run(path)
        assert [(result.name, result.status) for result in verification] == [("fine", "proved")]
        assert [error.split(": ")[0] for error in verification.errors] == [
            f"{path}:1:29",
            f"{path}:5:10",
            str(path),
        ]
        assert verification.exit_status() == 2


@pytest.mark.parametrize("as_file", [False, True])
def test_the_api_raises_every_mistake(write, as_file):
    with pytest.raises(symnfl.InputError, match="(?s)expected an expression.*expected Bool.*hidden"):
        symnfl.verify(write("a.nfl", TEXT) if as_file else TEXT)
