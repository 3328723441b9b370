"""The commands, as a user types them."""

import json
import os
import signal
import subprocess
import time

import pexpect
import psutil
import pytest
import z3

from symnfl.frontend.loader import parse_expression
from symnfl.registry.options import Options
from symnfl.registry.verify import verify_paths
from symnfl.registry.watchers import Watcher

STUDY = '''
def total[Z](D: Dist[Z]): Real = sum(D(z) for z in Z)

def twice[Z](D: Dist[Z]): Real = 2 * total(D)

axiom heavy[Z](D: Dist[Z]):
    """Some case is at least as likely as the mean."""
    source "Folklore: pigeonholes"
    show any(D(z) * card(Z) >= 1 for z in Z)

theorem still_heavy[Z](D: Dist[Z]):
    show any(D(z) * card(Z) >= 1 for z in Z) and twice(D) == 2
    proof:
        use heavy(D)

nontheorem certain[Z](D: Dist[Z]):
    show any(D(z) == 1 for z in Z)
'''
# No solver gets far with this, however long it is given.
ENDLESS = """
conjecture endless[Z](f: Z -> Real, n: Nat):
    show sum(f(z) ** 2 for z in Z) * (n + 1) ** n * card(Z) >= sum(f(z) for z in Z) ** 2
    scope Z <= 60, n <= 100000
"""


@pytest.fixture(autouse=True)
def study(write):
    write("study.nfl", STUDY)


def test_json_keeps_the_contract(symnfl, tmp_path):
    answer = json.loads(symnfl("verify", "study.nfl", "--json", "--scope", "Z=2").out)
    heavy, still_heavy, certain = answer["results"]
    assert answer["schema"] == 1
    assert {key: heavy[key] for key in ("name", "kind", "file", "line", "status", "scope", "depends_on")} == {
        "name": "heavy",
        "kind": "axiom",
        "file": str((tmp_path / "study.nfl").resolve()),
        "line": 5,
        "status": "assumed",
        "scope": {"Z": 2},
        "depends_on": [],
    }
    assert (still_heavy["status"], still_heavy["depends_on"]) == ("conditional", ["heavy"])
    assert certain["counterexample"]["sizes"] == {"Z": 2}
    assert parse_expression(certain["counterexample"]["values"]["D"]) is parse_expression("[1/2, 1/2]")
    assert certain["seconds"] > 0


def test_a_pipe_gets_plain_lines(symnfl):
    printed = symnfl("verify", "study.nfl")
    lines = [" ".join(line.split()) for line in printed.out.splitlines()]
    assert {"conditional still_heavy on heavy", "refuted certain as expected, at Z = 2"} <= set(lines)
    assert lines[-1].startswith("1 conditional, 1 assumed, 1 refuted as expected")
    assert printed.out.isascii() and "\x1b" not in printed.out and not printed.err
    assert "--require proved is not met" in symnfl("verify", "study.nfl", "--require", "proved", status=1).out


def test_several_files_are_grouped_by_paper_with_lemmas_folded(symnfl, write):
    write(
        "more/a.nfl", 'lemma help:\n    show 1 < 2\ntheorem t:\n    source "Paper: Eq. 1"\n    show 1 < 3\n'
    )
    write("more/b.nfl", 'lemma bad:\n    show 2 < 1\ntheorem u:\n    source "Paper: Eq. 2"\n    show 1 < 4\n')
    write("more/.hidden/c.nfl", "not read")
    out = symnfl("verify", "more", status=1).out
    assert [line.split()[:2] for line in out.splitlines()[:3]] == [
        ["Paper"],
        ["proved", "t"],
        ["proved", "u"],
    ]
    assert "bad" in out and "1 more lemma" in out and "help" not in out
    assert "help" in symnfl("verify", "more", "--lemmas", status=1).out


def test_a_failed_step_shows_its_line_goal_facts_and_counterexample(symnfl, write):
    write("a.nfl", "theorem t(x: Real):\n    assume x < 5\n    show x < 6\n    proof:\n        have x < 1\n")
    out = symnfl("verify", "a.nfl", status=1).out
    assert all(part in out for part in ("a.nfl:5:", "goal: x < 1", "x < 5", "false when"))


def test_one_bad_file_hides_no_other(symnfl, write):
    write("bad.nfl", "theorem t:\n    show 1 = 1\n")
    printed = symnfl("verify", "bad.nfl", "absent.nfl", "study.nfl", "./study.nfl", "--json", status=2)
    assert len(json.loads(printed.out)["results"]) == 3
    assert "bad.nfl:2:12" in printed.err and "absent.nfl: no such file" in printed.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("verify study.nfl --only certian", "did you mean certain?"),
        ("verify study.nfl --scope z=3", "did you mean Z?"),
        ("verify study.nfl --scope Z=0", "at least 1"),
        ("verify study.nfl --scope 4", "such as Z=4"),
        ("verify study.nfl --timeout nan", "positive"),
        ("verify study.nfl --jobs 0", "at least 1"),
        ("verify study.nfl --emit-smt study.nfl", "cannot make this folder"),
        ("verify aga_half", "--only aga_half"),
        ("verify empty", "no .nfl files"),
        ("show study.nfl", "heavy, still_heavy, certain"),
        ("show study.nfl heavie", "did you mean heavy?"),
        ("show aga_halv", "did you mean aga_half?"),
        ("graph a b c", "FILE and then a NAME"),
        ("new study", "--force"),
        ("new absent/idea", "cannot write"),
    ],
)
def test_bad_input_says_what_to_do(symnfl, tmp_path, arguments, message):
    (tmp_path / "empty").mkdir()
    assert message in symnfl(*arguments.split(), status=2).err


def test_a_file_cannot_steer_the_terminal(symnfl, write):
    text = 'theorem t:\n    """[red]\x1b[2J"""\n    source "[/b]\x1b]0;x\x07"\n    show 1 < 2\n'
    write("odd/a.nfl", text)
    write("odd/b\x1b[2J.nfl", "theorem u:\n    show 2 < 1\n")
    out = symnfl("list", "odd").out + symnfl("verify", "odd", status=1).out + symnfl("show", "odd/a.nfl").out
    assert "[red]" in out and "[/b]" in out and "\x1b" not in out


def test_list_show_and_graph(symnfl):
    assert "Some case is at least as likely" in symnfl("list", "study.nfl").out
    assert len(json.loads(symnfl("list", "study.nfl", "--json").out)["statements"]) == 3
    shown = symnfl("show", "study.nfl", "still_heavy").out
    assert all(
        part in shown for part in ("use heavy(D)", "def total", "def twice", "assumed statements: heavy")
    )
    assert "def total" in symnfl("show", "study.nfl", "twice").out
    graph = json.loads(symnfl("graph", "study.nfl", "--format", "json").out)
    edges = {(edge["from"], edge["to"]) for edge in graph["edges"]}
    assert {("still_heavy", "heavy"), ("still_heavy", "twice"), ("twice", "total")} <= edges
    assert ("still_heavy", "total") not in edges
    assert '"twice" -> "total";' in symnfl("graph", "study.nfl", "twice", "--format", "dot").out
    assert "n0 --> n1" in symnfl("graph", "study.nfl", "twice", "--format", "mermaid").out
    assert symnfl("graph", "study.nfl", "twice").out == "twice  def\n`- total  def\n"


@pytest.mark.parametrize("name", ["idea", "2 ideas.nfl", "lambda", "accuracy"])
def test_a_new_file_loads_whatever_its_name(symnfl, name):
    symnfl("new", name)
    assert "conjecture" in symnfl("list", f"{name.removesuffix('.nfl')}.nfl").out


def test_a_new_file_runs_and_its_comment_is_true(symnfl, tmp_path):
    symnfl("new", "idea")
    symnfl("verify", "idea.nfl")
    lines = (tmp_path / "idea.nfl").read_text().splitlines(keepends=True)
    (tmp_path / "idea.nfl").write_text("".join(line for line in lines if not line.startswith("    assume")))
    assert "refuted" in symnfl("verify", "idea.nfl", status=1).out


def test_queries_are_confirmed_by_cvc5_and_written_as_whole_scripts(symnfl, tmp_path):
    pytest.importorskip("cvc5")
    arguments = ("verify", "study.nfl", "--only", "still_heavy", "--emit-smt", "smt")
    check = json.loads(symnfl(*arguments, "--cross-check", "--json").out)["cross_check"]
    files = sorted((tmp_path / "smt").iterdir())
    assert check == {"confirmed": len(files), "undecided": 0, "contradicted": 0} and files
    for file in files:
        assert z3.Z3_eval_smtlib2_string(z3.Context().ref(), file.read_text()).strip() == "unsat"
    files[0].write_text("mine")
    assert "--force" in symnfl(*arguments, status=2).err and files[0].read_text() == "mine"
    symnfl(*arguments, "--force")


def test_cvc5_can_contradict_and_refuses_what_it_cannot_read():
    pytest.importorskip("cvc5")
    from symnfl.solver.cvc5_backend import second_opinion

    assert second_opinion("(declare-const x Real) (assert (= (* x x) 4.0))") == "contradicted"
    assert second_opinion("(declare-const x Real) (assert (< (* x x) 0.0))") == "confirmed"
    with pytest.raises(RuntimeError):
        second_opinion("(assert (< y 0))")


def test_the_timeout_is_a_backstop(symnfl, write):
    write("hard.nfl", ENDLESS)
    (result,) = json.loads(
        symnfl("verify", "hard.nfl", "--no-proofs", "--timeout", "0.05", "--json", status=3).out
    )["results"]
    assert result["status"] == "unknown" and "--timeout" in result["reason"]


def test_the_shell_completes_commands_and_names(write, tmp_path):
    def complete(words):
        settings = {
            "_SYMNFL_COMPLETE": "complete_bash",
            "COMP_WORDS": words,
            "COMP_CWORD": str(words.count(" ")),
        }
        run = subprocess.run(
            ["symnfl"], env=os.environ | settings, capture_output=True, text=True, cwd=tmp_path
        )
        return run.stdout.split()

    assert complete("symnfl ver") == ["verify"]
    assert complete("symnfl verify study.nfl --only st") == ["still_heavy"]
    assert "aga_half" in complete("symnfl show aga")


def test_watch_follows_edits_on_a_terminal_and_ctrl_c_stops_everything(write, tmp_path):
    write("value.nfl", "def half: Real = 1/2\n")
    write("a.nfl", "import value\ntheorem one:\n    show 2 * half == 1\ntheorem other:\n    show 1 < 2\n")
    with pexpect.spawn(
        "symnfl verify a.nfl --watch --jobs 1",
        cwd=tmp_path,
        env=os.environ | {"TERM": "xterm", "PYTHONIOENCODING": "utf-8"},
        encoding="utf-8",
        timeout=120,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as terminal:
        terminal.expect("✓.*2 proved.*Watching")
        write("value.nfl", "def half: Real = \n")
        terminal.expect("value.nfl:1:.*Watching")
        write("value.nfl", "def half: Real = 1/3\n")
        terminal.expect("1 proved, 1 refuted.*1 from the cache.*Watching")
        write("a.nfl", ENDLESS)
        terminal.expect("searching endless")
        write("a.nfl", "theorem other:\n    show 1 < 2\n")
        terminal.expect("1 proved.*Watching")
        write("a.nfl", ENDLESS)
        terminal.expect("searching endless")
        workers = psutil.Process(terminal.pid).children()
        terminal.sendintr()
        terminal.expect(pexpect.EOF)
    assert terminal.exitstatus == 130 and "Traceback" not in terminal.before
    assert not any(worker.is_running() for worker in workers)


def test_a_killed_worker_costs_one_unknown(write, engines):
    worker = [engines.call(os.getpid)]

    class Saboteur(Watcher):
        def waiting(self):
            if worker:
                time.sleep(0.2)
                psutil.Process(worker.pop()).kill()

    path = write("a.nfl", ENDLESS + "theorem easy:\n    show 1 < 2\n")
    endless, easy = verify_paths([path], Options(proofs=False, cache=False), Saboteur(), engines)
    assert (endless.status, easy.status) == ("unknown", "proved")
    assert "worker process" in endless.reason


def test_latex_marks_a_false_theorem(write):
    path = write("false.nfl", "theorem too_small(x: Prob):\n    show x < 1\n")
    command = ["symnfl", "show", str(path), "too_small", "--format", "latex"]
    assert "Counterexample" in subprocess.run(command, capture_output=True, text=True, check=True).stdout


def test_hypotheses_that_no_size_meets_are_vacuous_once_the_kernel_shows_it(run, write):
    path = write(
        "impossible.nfl",
        """
        conjecture shown[A](D: Dist[A]):
            assume sum(D(a) for a in A) > 1
            show card(A) < 0
        """,
    )
    assert [result.status for result in run(path)] == ["vacuous"]


def test_show_at_a_line(symnfl, write):
    text = "theorem t(x: Real):\n    show x > 1 implies x > 0\n    proof:\n        suppose big: x > 1\n"
    write("a.nfl", f"{text}\ntheorem u():\n    show y\n")
    for place in ("a.nfl:4", "a.nfl:4:9"):
        assert "after this step:\n  goal: x > 0\n  new facts:\n    big: x > 1\n" in symnfl("show", place).out
    assert "unknown name `y`" in symnfl("show", "a.nfl:7", status=2).err
    assert "absent.nfl" in symnfl("show", "absent.nfl:7", status=2).err
    write("a.nfl", text)
    assert "a.nfl:9: this line is not in a statement" in symnfl("show", "a.nfl:9", status=2).err


def test_find_searches_the_library_and_the_given_files(symnfl, write):
    write("mine.nfl", "lemma my_exp(a: Real):\n    show exp(a + a) > 0\n    proof:\n        use exp_add\n")
    out = symnfl("find", "exp(_ + _)", "mine.nfl").out
    assert "# mine.nfl:1\nlemma my_exp(a: Real):\n    show exp(a + a) > 0\n" in out
    assert "axiom exp_add" in out and "proof:" not in out
    (match,) = json.loads(symnfl("find", "Theorem 1", "--json", "--limit", "1").out)["matches"]
    assert (match["name"], match["module"]) == ("theorem1", "roos_coverage")
    assert symnfl("find", "zebra", status=1).out == "Nothing matches.\n"
    assert "in quotes" in symnfl("find", "average", "accuracy", status=2).err
    assert "    show exp(a + a) > 0\n" in symnfl("list", "--lemmas", "mine.nfl").out


def test_the_identities_of_the_search_are_confirmed_by_sympy(symnfl, tmp_path):
    pytest.importorskip("cvc5")
    (tmp_path / "square.nfl").write_text("theorem it(x: Real):\n    show (x + 1) ** 2 == x * x + 2 * x + 1\n")
    out = symnfl("verify", "square.nfl", "--no-proofs", "--cross-check").out
    assert "cross-check with sympy: 1 confirmed, 0 undecided, 0 contradicted" in out
