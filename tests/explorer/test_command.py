import json
from fractions import Fraction
from itertools import permutations
from pathlib import Path
from xml.etree import ElementTree

import pytest

import symnfl
from symnfl.explorer import optimum as climbing
from symnfl.frontend.loader import Loader, library_folder
from symnfl.search.driver import search


def answer(run, *words, status=0):
    code, out, _ = run("explore", *words, "--json")
    assert code == status
    return json.loads(out)


def test_five_mirror_counterexamples_start_with_parity_and_pass_with(run):
    name = "egp_zero_needs_mirror"
    found = answer(run, name, "--count", 5)["counterexamples"]
    priors = [symnfl.evaluate(f"({c['values']['P']}: Dist[Fin[3] -> Bool])") for c in found]
    assert list(priors[0].values()) == [Fraction(1, 4)] * 4 and len({sum(f) % 2 for f in priors[0]}) == 1
    assert found[0]["values"]["D"] == "[1/3, 1/3, 1/3]"
    canonical = {
        min(
            tuple(sorted((tuple(f[i] for i in order), p) for f, p in prior.items()))
            for order in permutations(range(3))
        )
        for prior in priors
    }
    assert len(canonical) == 5
    source = next(
        path for path in library_folder().glob("*.nfl") if f"nontheorem {name}" in path.read_text("utf-8")
    )
    for each in found:
        given = [f"--with={key}={value}" for key, value in each["values"].items()]
        assert answer(run, source, name, *given)["counterexamples"] == [each]


def test_relabellings_are_not_counted(run, file):
    result = answer(run, file, "sets", "--size", "A=3", "--count", 9)
    assert sorted(c["values"]["S"].count("True") for c in result["counterexamples"]) == [0, 1, 2]
    assert result["no_more"] == {
        "certain": True,
        "reason": "No further counterexample for A = 3, up to relabelling.",
    }


def test_numbers_differ_when_shapes_run_out(run, file):
    found = answer(run, file, "even", "--size", "A=2", "--count", 4)["counterexamples"]
    assert len({frozenset(symnfl.evaluate(c["values"]["D"])) for c in found}) == 4


def test_where_sees_lets_and_infers_sizes_from_literals(run, file):
    (found,) = answer(run, file, "even", "--where", "D(2) == 1/7")["counterexamples"]
    assert found["sizes"] == {"A": 3} and found["values"]["D"].endswith("1/7]")
    (found,) = answer(run, file, "learner", "--where", "all(h(x) for x in X)", "--size", "s=2")[
        "counterexamples"
    ]
    assert (found["lets"]["h"], found["values"]["s"]) == ("[True]", "[0, 0]")


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["--with", "D=[1/2, 1/2]"], "the claim holds at these values"),
        (["--with", "D=[1/2, 1/3]"], "fails: sum(D("),
        (["--with", "D=[0, 1]", "--where", "D(0) > 0"], "further conditions"),
        (["--size", "A=1"], "No counterexample for A = 1."),
    ],
)
def test_no_counterexample(run, file, words, said):
    code, out, _ = run("explore", file, "even", *words)
    assert code == 1 and said in out


def test_a_long_list_implies_its_size(run, file):
    (found,) = answer(run, file, "even", "--with", f"D=[1/2, 1/2{', 0' * 9},]")["counterexamples"]
    assert found["sizes"] == {"A": 11}


def test_too_large_is_unknown(run, file):
    assert answer(run, file, "even", "--size", "A=1000000000", status=3)["no_more"]["certain"] is False


@pytest.mark.parametrize(
    ("name", "option", "objective", "expected"),
    [
        ("quarter", "--maximize", "k", ("1/4", True, False, "counterexamples")),
        ("quarter", "--minimize", "k", (None, True, False, "counterexamples")),
        ("cubic", "--maximize", "x - x ** 3", ("2 * sqrt(3) / 9", True, True, "counterexamples")),
        ("heavy", "--maximize", "sum(D(a) * (1 - D(a)) for a in A)", ("2/3", True, True, "instances")),
    ],
)
def test_optimum(run, file, name, option, objective, expected):
    optimum = answer(run, file, name, option, objective)["optimum"]
    assert tuple(optimum[key] for key in ("value", "certified", "attained", "over")) == expected


def test_an_optimum_over_integers_says_how_far_it_looked(run, file):
    assert (
        "is 7: certified for n <= 5, and attained"
        in run("explore", file, "powers", "--maximize", "2**n - n*n")[1]
    )


def test_an_optimum_is_not_certified_when_the_questions_run_out(run, file, monkeypatch):
    monkeypatch.setattr(climbing, "_MOST_QUESTIONS", 4)
    result = answer(run, file, "cubic", "--maximize", "x - x ** 3")["optimum"]
    assert (result["certified"], result["attained"]) == (False, None)
    assert symnfl.evaluate(f"0.38 < {result['value']} <= 2 * sqrt(3) / 9 <= {result['bound']}")


def test_map(run, file):
    cells = {
        tuple(cell["sizes"].values()): cell["status"] for cell in answer(run, file, "pigeons", "--map")["map"]
    }
    assert cells == {
        (a, n): "vacuous" if n == 0 else "holds" if a <= n else "fails" for a in (1, 2, 3) for n in (0, 1, 2)
    }
    assert "A = 2  vacuous  fails    holds" in run("explore", file, "pigeons", "--map")[1]


def test_unused(run, file):
    assert answer(run, file, "heavy", "--unused")["unused"] == ["n != 77", "all(D(x) > 0 for x in A)"]
    assert "none can be called unused" in run("explore", file, "pigeons", "--unused")[1]


def test_a_saved_file_stands_alone(run, file, tmp_path):
    saved = tmp_path / "saved.nfl"
    assert run("explore", file, "learner", "--count", 2, "--save", saved)[0] == 0
    code, _, error = run("explore", file, "learner", "--save", saved)
    assert code == 2 and "--force" in error
    file.unlink()
    statements = Loader().load(saved).statements
    assert [(s.kind, search(s).status) for s in statements] == [("nontheorem", "refuted")] * 2


def test_plots(run, file, tmp_path):
    pytest.importorskip("matplotlib")
    run("explore", file, "pigeons", "--map", "--count", 1, "--plot", tmp_path / "a.svg")
    assert {"vacuous", "D(0)", "1/2"} <= set(ElementTree.parse(tmp_path / "a.svg").getroot().itertext())
    run("explore", file, "learner", "--plot", tmp_path / "a.PNG")
    assert (tmp_path / "a.PNG").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["evn"], "did you mean even"),
        (["even", "--size", "B=2"], "it has A"),
        (["even", "--size", "A=0"], "from 1"),
        (["even", "--with", "E=1"], "no parameter named E"),
        (["even", "--with", "D"], "such as p=1/2"),
        (["even", "--with", "D=[1]", "--with", "D=[1]"], "two values"),
        (["even", "--with", "D=[0, 1]", "--size", "A=3"], "In the value of D"),
        (["even", "--where", "D = 1"], "^"),
        (["even", "--maximize", "D"], "In the objective"),
        (["even", "--maximize", "1", "--minimize", "1"], "together"),
        (["even", "--count", "0"], "from 1"),
        (["even", "--timeout", "0"], "positive"),
        (["even", "--plot", "a.pdf"], ".png or .svg"),
        (["even", "--save", "no/such/a.nfl"], "no folder"),
    ],
)
def test_bad_input(run, file, words, said):
    code, out, error = run("explore", file, *words)
    assert (code, out) == (2, "") and said in error


@pytest.mark.parametrize(
    ("expression", "status", "out", "error"),
    [
        ("-1/2 + 0.1", 0, "-2/5\n", ""),
        ("sqrt(8)", 0, "2 * sqrt(2)\n", "about 2.82843"),
        ("1 / 0", 0, "0\n", "fallback"),
        ("10 ** 5000", 0, "1" + "0" * 5000 + "\n", ""),
        ("any(x * x == 2 for x in Real)", 0, "True\n", ""),
        ("10 ** 10 ** 10", 3, "", "100,000 digits"),
        ("1 +", 2, "", "^"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_eval(run, expression, status, out, error):
    result = run("eval", expression)
    assert result[:2] == (status, out) and error in result[2]


def test_eval_imports_files_and_bundled_modules(run, file):
    assert (
        run("eval", "falling(5, 2) * uniform[Bool](True)", "--import", file, "--import", "learning")[1]
        == "10\n"
    )
    assert run("eval", "1", "--import", "nowhere.nfl")[0] == 2


def test_a_value_that_is_no_distribution_is_told_what_it_sums_to(run, file):
    code, _, error = run("explore", file, "pigeons", "--with", "D=[0.33, 0.66]")
    assert code == 2 and "sums to 0.99" in error
    with pytest.raises(symnfl.InputError, match="sums to 0.9999999999999999"):
        symnfl.explore(file, "pigeons", values={"D": [1 / 3, 2 / 3]})
    code, out, _ = run("explore", file, "even", "--with", "D=[0.33, 0.66]")
    assert code == 1 and "sums to 0.99" in out and "No counterexample" not in out
    assert answer(run, file, "even", "--with", "D=[0.33, 0.66]", status=1)["no_more"]["certain"] is False


def test_the_size_of_a_sequence_is_its_length_alone(run):
    path = Path(__file__).resolve().parents[1] / "search" / "verdicts" / "sequence_sizes.nfl"
    best = answer(run, path, "small_total", "--size", "s=2", "--maximize", "sum(x for x in s)")["optimum"]
    assert (best["value"], best["certified"], best["scope"]) == ("20", True, "s = 2")
    best = answer(run, path, "small_total", "--size", "s=1", "--maximize", "2 ** s[0]")["optimum"]
    assert (best["value"], best["scope"]) == ("64", "s = 1, s.integers <= 6")
    (found,) = answer(run, path, "kraft", "--size", "s=2")["counterexamples"]
    assert sorted(symnfl.evaluate(found["values"]["s"])) == [0, 3]


@pytest.fixture
def traps(tmp_path):
    path = tmp_path / "traps.nfl"
    path.write_text("""
def never(t: Int): Bool = all(binomial(n, 2) != t for n in Nat)

conjecture hidden(n: Nat, x: Prob):
    show x > 1/2 implies never(4947 + n)

conjecture nowhere(f: Nat -> Bool):
    show all(not f(k) for k in Nat)

conjecture uneven[X](n: Nat):
    assume n <= 100
    assume card(X) == 1 or 2 ** n >= 1
    show False
    scope X <= 2

conjecture few[X](x: X):
    show card(X) <= 60
""")
    return path


def test_a_bound_is_named_even_if_a_parameter_with_a_value_has_its_name(run, traps):
    _, out, _ = run("explore", traps, "hidden", "--size", "n=3")
    assert "No counterexample for n = 3, n_ <= " in out


def test_a_function_on_an_infinite_type_does_not_stand_for_all_the_others(run, traps):
    found = answer(run, traps, "nowhere", "--count", 2)
    assert len(found["counterexamples"]) == 2 or not found["no_more"]["certain"]


def test_an_optimum_lies_within_the_limits_that_are_named(run, traps):
    best = answer(run, traps, "uneven", "--maximize", "n")["optimum"]
    assert (best["value"], best["scope"]) == ("100", "X = 1; X = 2, n <= 6")


def test_values_that_fit_many_sizes_name_those_that_were_tried(run, traps):
    _, out, _ = run("explore", traps, "few", "--with", "x=1")
    assert "No counterexample for 2 <= X <= 6: the claim holds" in out
