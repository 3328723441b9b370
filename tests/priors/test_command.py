import json
import subprocess
import sys
from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "examples"


def run(*arguments, piped=None):
    command = [sys.executable, "-m", "symnfl", "prior", *map(str, arguments)]
    return subprocess.run(command, input=piped, capture_output=True, encoding="utf-8", timeout=60)


def analysed(*arguments):
    return json.loads(run(*arguments, "--json").stdout)


def test_raos_table_1():
    result = analysed(EXAMPLES / "table1.csv")
    assert result["weights"] == {"++": "2/5", "--": "2/5", "+-": "1/10", "-+": "1/10"}
    assert [(row["labelling"], *row["targets"].values(), row["egp"]) for row in result["table"]] == [
        ("++", "1/2", "-1/2", "0", "0", "0"),
        ("--", "-1/2", "1/2", "0", "0", "0"),
        ("+-", "0", "0", "1/2", "-1/2", "0"),
        ("-+", "0", "0", "-1/2", "1/2", "0"),
    ]
    assert result["symmetric"] and result["mirror_symmetric"]


def test_note_11_and_normalizing(tmp_path):
    path = tmp_path / "point.txt"
    path.write_text("++ 3\n")
    refused = run(path)
    assert (refused.returncode, refused.stdout) == (2, "")
    assert "sum to 3, not 1; pass --normalize" in refused.stderr
    result = analysed(path, "--normalize")
    assert result["best_learner"] == {"labelling": "++", "egp": "1/2"}
    assert result["worst_learner"] == {"labelling": "--", "egp": "-1/2"}
    assert result["nearest_symmetric"] == {"distance": "1/2", "weights": {"++": "1/2", "--": "1/2"}}


def test_parity_is_learnt_from_two_examples_and_not_from_one():
    result = analysed(EXAMPLES / "parity.txt")
    assert result["symmetric"] and not result["mirror_symmetric"]
    _, one, two = result["tegp"]
    assert one.pop("n") == 1 and set(one.values()) == {"0"}
    assert two["bayes_optimal"] == "1/2"
    text = run(EXAMPLES / "parity.txt").stdout
    assert "No learner gains at n = 0, 1." in text and "perfect from n = 2" in text


def test_standard_input():
    assert json.loads(run("-", "--json", piped="++ 1/4\n-- 3/4\n").stdout)["marginals"] == ["1/4", "1/4"]
    assert run("-", piped="++ 1\n-x 0\n").stderr.startswith("standard input:2: ")
