"""The goal and the facts at a line."""

import pytest

from symnfl.frontend.loader import Loader, library_folder
from symnfl.logic.declarations import steps_in
from symnfl.proof.inspection import goals_at
from symnfl.solver import z3_backend

TEXT = """\
lemma square(y: Nat):
    show y * y >= y
theorem t[X](D: Dist[X], n: Nat, s: Seq[Real]):
    show all(D(x) > 0 implies D(x) ** n > 0 for x in X)
    proof:
        fix x
        suppose positive: D(x) > 0
        have wrong: n >= 1 by square(n)  # false, and taken on trust

        have len(s) >= 0:
            induct s:
                step:
                    fix y
        have n * n >= 0:
            cases:
                case n == 0
                else:
                    witness 1
                    use square
        induct n
lemma broken(:
"""


@pytest.fixture(scope="module")
def module():
    return Loader().check_text(TEXT)


@pytest.fixture(autouse=True)
def no_solver(monkeypatch):
    monkeypatch.setattr(z3_backend, "solve", lambda *_, **__: pytest.fail("the solver was called"))


def test_before_and_after_a_step(module):
    point = goals_at(module, 7)
    assert point.before.goal == "D(x) > 0 implies D(x) ** n > 0"
    [after] = point.after
    assert (after.goal, after.named_facts) == ("D(x) ** n > 0", ("D: Dist[X], n: Nat", "positive: D(x) > 0"))


@pytest.mark.parametrize("line", [8, 9])
def test_a_have_leaves_its_claim_and_then_the_goal(module, line):
    claim, rest = goals_at(module, line).after
    assert (claim.goal, claim.named_facts[-1]) == ("n >= 1", "square: n * n >= n")
    assert (rest.goal, rest.named_facts[-1]) == ("D(x) ** n > 0", "wrong: n >= 1")


def test_the_cases_of_an_induction_come_without_trivia(module):
    base, step = goals_at(module, 20).after
    assert (base.goal, base.named_facts[:2]) == ("D(x) ** 0 > 0", ("D: Dist[X]", "positive: D(x) > 0"))
    assert [fact for fact in step.named_facts if "0 <= " in fact or "**" in fact] == ["ih: D(x) ** n > 0"]
    assert "0 <= 0" not in base.facts


@pytest.mark.parametrize("line", [12, 13])
def test_the_new_entry_of_a_sequence(module, line):
    assert goals_at(module, line).before.goal == "len(s + [y]) >= 0"


def test_a_case_has_its_condition(module):
    assert [goals_at(module, line).before.facts[-1] for line in (16, 17)] == ["n == 0", "n != 0"]


def test_a_step_that_does_not_fit_hides_only_the_rest_of_its_block(module):
    at, later, outside = (goals_at(module, line) for line in (18, 19, 20))
    assert at.before and "`witness` needs" in at.misfit
    assert later.before is None and later.misfit.startswith("line 18: ")
    assert outside.before and not outside.misfit


def test_lines_outside_a_proof(module):
    assert goals_at(module, 2).before.goal == "y * y >= y"
    assert [goals_at(module, line) for line in (0, 21, 99)] == [None] * 3


def test_every_step_of_a_library_file_has_a_goal():
    module = Loader().load(library_folder() / "rao_average.nfl")
    lines = {step.place.line for it in module.statements for step in steps_in(it.proof or ())}
    points = [goals_at(module, line) for line in lines]
    assert points and all(point.before.goal and not point.misfit for point in points)
