"""`symnfl derive` and `symnfl.derive`. One worker serves them all."""

import json
import subprocess
import sys

import pytest
import sympy

import symnfl
from symnfl.cli.main import main
from symnfl.derivation.guess import Guess
from symnfl.derivation.jobs import run_guess
from symnfl.explorer.worker_session import WorkerSession
from symnfl.registry.options import Options
from symnfl.registry.pool import Pool, WorkerLost
from symnfl.registry.verify import verify_paths

SOURCE = """
def term(k: Int): Int = k ** 3
def cubes(N: Nat): Int = sum(term(k) for k in range(N + 1))
def wins(p: Prob, q: Prob): Bool = p > q
def vote(n: Nat, p: Prob): Real = Pr(2 * k > n for k ~ Binomial(n, p))
def halves(n: Nat): Seq[Real] = [n / 2]
def first[X](D: Dist[X], a: X): Real = D(a)
def largest(n: Nat): Int = max(k * (n - k) for k in range(n + 1))
theorem fact:
    show 1 < 2
"""


@pytest.fixture(scope="module")
def pool():
    with Pool(1) as pool:
        yield pool


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, pool):
    (tmp_path / "mine.nfl").write_text(SOURCE)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("symnfl.explorer.worker_session.Pool", lambda _: pool)
    monkeypatch.setattr(WorkerSession, "__exit__", lambda *_: None)
    monkeypatch.setattr(pool, "warm_up", lambda: None)
    return tmp_path


@pytest.fixture
def run(monkeypatch, capsys):
    def command(*words):
        monkeypatch.setattr(sys, "argv", ["symnfl", "derive", *words])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code or 0, *capsys.readouterr()

    return command


@pytest.fixture
def guessing(monkeypatch):
    """Puts these answers in the place of the worker's guesses."""

    def script(*answers):
        left, real = iter(answers), WorkerSession.run

        def run(session, function, *arguments):
            answer = next(left, "") if function is run_guess else real(session, function, *arguments)
            if isinstance(answer, Exception):
                raise answer
            return answer

        monkeypatch.setattr(WorkerSession, "run", run)

    return script


def test_json_and_a_saved_file_that_stands_alone(run, folder, pool):
    status, out, _ = run("mine.nfl", "cubes", "--json", "--save", "saved.nfl")
    answer, n = json.loads(out), sympy.Symbol("N")
    assert (status, answer["status"], answer["formula"]) == (0, "proved", "N ** 2 * (N + 1) ** 2 / 4")
    assert sympy.sympify(answer["sympy"]) == n**2 * (n + 1) ** 2 / 4 and answer["latex"].startswith(r"\frac")
    (folder / "mine.nfl").unlink()
    assert verify_paths([folder / "saved.nfl"], workers=pool)["cubes_formula"].status == "proved"


def test_sizes_values_and_plots(run, folder):
    pytest.importorskip("matplotlib")
    assert "== p ** 2 * (3 - 2 * p)" in run("mine.nfl", "vote", "--size", "n=3", "--plot", "a.svg")[1]
    assert "iff p > 1/3" in run("mine.nfl", "wins", "--with", "q=1/3", "--plot", "b.svg")[1]
    assert "3 - 2 * p" in (folder / "a.svg").read_text() and "holds" in (folder / "b.svg").read_text()
    status, _, error = run("mine.nfl", "first", "--plot", "c.svg")
    assert status == 2 and "it depends on D, a" in error and not (folder / "c.svg").exists()


def test_a_refuted_guess_is_never_shown(run, guessing, folder):
    guessing(Guess("N ** 3"))
    status, out, error = run("mine.nfl", "cubes", "--save", "saved.nfl")
    assert (status, out) == (3, "unknown: cubes(N): no closed form was found\n")
    assert "not written" in error and not (folder / "saved.nfl").exists()


def test_a_formula_with_no_proof_is_checked_unless_it_needs_one(guessing, monkeypatch):
    monkeypatch.setattr("symnfl.derivation.deriver.Options", _without_proofs)
    guessing(Guess("n * n // 4", needs_proof=True))
    doubted = symnfl.derive("mine.nfl", "largest")
    assert not doubted and doubted.formula is doubted.sympy is None and "far enough" in doubted.reason
    guessing(Guess("n * n // 4"))
    checked = symnfl.derive("mine.nfl", "largest")
    assert (checked.status, checked.scope) == ("checked", {"n": 6})


def _without_proofs(**options):
    return Options(**options | {"proofs": False, "scope": (("n", 6),) * (not options["quick"])})


def test_a_worker_that_runs_out_of_time_gives_unknown(run, guessing):
    guessing(WorkerLost("time", "the time ran out"))
    status, out, _ = run("mine.nfl", "cubes", "--json", "--timeout", "7")
    answer = json.loads(out)
    assert (status, answer["formula"], answer["reason"]) == (3, None, "the time ran out (--timeout 7)")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("mine.nfl cube", "no definition named cube"),
        ("mine.nfl", "name one of its definitions"),
        ("mine.nfl fact", "is a statement, not a definition"),
        ("mine.nfl halves", "mine.nfl:6:1: halves gives Seq[Real]"),
        ("mine.nfl vote --with p=2", "Prob"),
        ("mine.nfl vote --with r=1", "no parameter named r"),
        ("mine.nfl vote --size p=1", "no type variable, integer or sequence named p"),
        ("mine.nfl first --with a=0", "several sizes"),
        ("mine.nfl vote --save mine.nfl --force", "one of the inputs"),
        ("mine.nfl vote --plot curve.txt", ".png or .svg"),
    ],
)
def test_bad_input(run, words, message):
    status, out, error = run(*words.split())
    assert (status, out) == (2, "") and message in error


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"variables": {"n": "Natural"}}, "In the type of n"),
        ({"variables": {"n m": "Nat"}}, "cannot name a variable"),
        ({"variables": {"n": int}}, "must be a string"),
        ({"variables": {"n": "Nat"}, "name": "cubes"}, "takes no name"),
        ({}, "<expression>:1:1"),
    ],
)
def test_bad_arguments(options, message):
    with pytest.raises(symnfl.InputError, match=message):
        symnfl.derive("n + 1", **options)


def test_a_notebook_typesets_the_claim():
    result = symnfl.derive("def half(p: Prob): Real = E(x / 2 for x ~ Bernoulli(p))")
    assert result.sympy == sympy.Symbol("p") / 2 and "<mfrac>" in result._repr_html_()
    assert repr(result).startswith("half(p) == p / 2\nproved")


def test_a_statement_about_a_long_sample_is_settled_by_evaluation():
    never_three = "Pr(3 not in s for s ~ iid(uniform[Fin[4]], 50))"
    result = symnfl.derive(never_three, imports="learning")
    assert (result.status, result.sympy) == ("proved", sympy.Rational(3, 4) ** 50)


def test_an_expression_converts_to_sympy():
    assert sympy.sympify(symnfl.Expression("sqrt(2) + exp(1)")) == sympy.sqrt(2) + sympy.E
    assert float(symnfl.Expression("root([-2, 0, 0, 1], 0)").sympy) == pytest.approx(2 ** (1 / 3))
    assert symnfl.Expression("lambda (x: Real): 1 / x").sympy(0) == 0
    with pytest.raises(TypeError):
        sympy.sympify(symnfl.Expression("lambda (s: Seq[Int]): s"))


def test_the_commands_start_without_sympy():
    modules = "symnfl.cli.main, symnfl.cli.runs, symnfl.registry.verification_job, symnfl.proof.prover"
    script = f"import sys, {modules}, symnfl.derivation.api; sys.exit('sympy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
