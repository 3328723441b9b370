"""No edit leaves a stale verdict, and no accident to the cache costs more than time."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from symnfl.registry import cache

pytestmark = pytest.mark.usefixtures("own_cache")

HALF = "def half: Real = 1/2\n"
WHOLE = "def whole: Real = 2 * half\n"
CLAIM = "theorem one:\n    show whole == 1\n"
OTHER = "theorem other:\n    show 1 < 2\n"
CITING = """
KIND base[Z](f: Z -> Real):
    assume all(f(z) >= 0 for z in Z)
    show sum(f(z) for z in Z) >= BOUND

theorem user[Z](f: Z -> Real):
    assume all(f(z) >= 0 for z in Z)
    show sum(f(z) for z in Z) >= BOUND
    proof:
        use base(f)
"""
FAILING = "theorem weak(x: Real):\n    show x * x >= 0\n    proof:\n        have x >= 0\n"


def statuses(verification):
    assert not verification.errors
    return [(result.status, result.cached) for result in verification]


def test_only_what_an_edit_affects_is_checked_again(run, write):
    path = write("a.nfl", HALF + WHOLE + CLAIM + OTHER)
    assert statuses(run(path)) == [("proved", False), ("proved", False)]
    assert statuses(run(path)) == [("proved", True), ("proved", True)]
    write("a.nfl", HALF.replace("2", "3") + WHOLE + CLAIM + OTHER)
    assert statuses(run(path)) == [("refuted", False), ("proved", True)]


def test_an_edit_to_an_import_of_an_import_counts_whatever_its_date(run, write):
    deep = write("deep.nfl", HALF)
    write("near.nfl", "import deep\n" + WHOLE)
    path = write("a.nfl", "import near\n" + CLAIM)
    assert statuses(run(path)) == [("proved", False)]
    before = deep.stat()
    write("deep.nfl", HALF.replace("2", "3"))
    os.utime(deep, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert statuses(run(path)) == [("refuted", False)]
    deep.unlink()
    assert run(path).exit_status() == 2


def test_an_import_is_followed_through_a_link(run, write, tmp_path):
    write("elsewhere/deep.nfl", HALF)
    (tmp_path / "near.nfl").symlink_to(write("elsewhere/near.nfl", "import deep\n" + WHOLE))
    path = write("a.nfl", "import near\n" + CLAIM)
    assert statuses(run(path)) == [("proved", False)]
    write("elsewhere/deep.nfl", HALF.replace("2", "3"))
    assert statuses(run(path)) == [("refuted", False)]


def test_a_new_file_that_hides_a_bundled_one_counts(run, write):
    path = write("a.nfl", "import learning\ntheorem t:\n    show uniform[Bool](True) == 1/2\n")
    assert statuses(run(path)) == [("proved", False)]
    write("learning.nfl", "def uniform[A]: A -> Real = lambda a: 1\n")
    assert statuses(run(path)) == [("refuted", False)]


def test_an_edit_to_a_lemma_reaches_the_proofs_that_cite_it(run, write):
    def edit(kind, bound):
        return run(write("a.nfl", CITING.replace("KIND", kind).replace("BOUND", bound)), only=("user",))[0]

    assert edit("lemma", "0").status == "proved"
    assert edit("axiom", "0").conditional_on == ("base",)
    assert "base, which is refuted" in edit("lemma", "1").proof_failure.reason


def test_every_failing_step_comes_back_from_the_cache(run, write):
    deep = " + ".join(["x"] * 400)
    path = write("a.nfl", f"{FAILING}        have {deep} == 1\n")
    first, again = (run(path)[0].as_json() for _ in range(2))
    assert again["cached"] and again["proof_failures"] == first["proof_failures"]
    assert [(it["line"], it["goal"]) for it in again["proof_failures"]] == [
        (4, "x >= 0"),
        (5, f"{deep} == 1"),
    ]
    assert again["proof_failure"] == again["proof_failures"][0]


def test_lines_stay_right_when_a_statement_moves(run, write):
    first = run(write("a.nfl", FAILING))[0]
    moved = run(write("a.nfl", "# one\n# two\n" + FAILING))[0]
    assert moved.cached
    assert [(r.line, r.proof_failure.place.line) for r in (first, moved)] == [(1, 4), (3, 6)]
    assert run(write("a.nfl", FAILING.replace("proof:\n", "proof:\n\n")))[0].proof_failure.place.line == 5
    assert run(write("a.nfl", FAILING.replace("have x", "have x * x")))[0].proof_failure is None


def test_options_are_part_of_the_key(run, write):
    path = write("a.nfl", "conjecture small[Z]:\n    show card(Z) <= 1000 * card(Z)\n")
    assert run(path)[0].status == "proved"
    for size in (2, 3):
        result = run(path, proofs=False, scope=(("Z", size),))[0]
        assert (result.status, result.scope) == ("checked", {"Z": size})


def test_another_solver_or_another_symnfl_starts_afresh(run, write, monkeypatch, tmp_path):
    path = write("a.nfl", OTHER)
    run(path)
    assert statuses(run(path)) == [("proved", True)]
    monkeypatch.setattr(cache, "tool_digest", cache.tool_digest.__wrapped__)
    assert statuses(run(path)) == [("proved", True)]
    (newer := tmp_path / "site" / "z3_solver-99.dist-info").mkdir(parents=True)
    (newer / "METADATA").write_text("Name: z3-solver\nVersion: 99\n")
    monkeypatch.syspath_prepend(newer.parent)
    assert statuses(run(path)) == [("proved", False)]
    monkeypatch.setattr(cache, "code_digest", lambda: "edited")
    assert statuses(run(path)) == [("proved", False)]


@pytest.mark.parametrize("damage", ["empty", "cut", "flipped", "swapped"])
def test_damage_costs_only_time(run, write, own_cache, damage):
    path = write("a.nfl", OTHER + "theorem wrong:\n    show 2 < 1\n")
    run(path)
    entries = [entry for entry in own_cache.glob("*/*") if entry.stat().st_size]
    contents = [entry.read_bytes() for entry in entries]
    for position, (entry, content) in enumerate(zip(entries, contents, strict=True)):
        flipped = content.replace(b"refuted", b"settled").replace(b"settled", b"checked") + b"."
        changed = {"empty": b"", "cut": content[:-9], "flipped": flipped, "swapped": contents[position - 1]}
        entry.write_bytes(changed[damage])
    assert statuses(run(path)) == [("proved", False), ("refuted", False)]


def test_an_unusable_folder_costs_only_time(run, write, monkeypatch):
    path = write("a.nfl", OTHER)
    monkeypatch.setenv("SYMNFL_CACHE_DIR", str(path / "inside"))
    assert statuses(run(path)) == statuses(run(path)) == [("proved", False)]


def test_runs_at_once_agree(run, write):
    path = write("a.nfl", HALF + WHOLE + CLAIM + OTHER)
    run(path, cache=False)
    with ThreadPoolExecutor(4) as threads:
        assert all(len(verification) == 2 and verification for verification in threads.map(run, [path] * 4))


def test_nothing_is_written_beside_the_file_or_without_the_cache(run, write, own_cache):
    path = write("a.nfl", OTHER)
    run(path, cache=False)
    assert list(own_cache.iterdir()) == []
    run(path)
    assert list(path.parent.iterdir()) == [path]


def test_old_entries_are_swept_and_nothing_else(own_cache):
    store = cache.Cache()
    store.put("old", 1)
    store.put("new", 2)
    (own_cache / "mine").mkdir()
    for stale in (own_cache / "mine", *own_cache.glob("*/old"), *own_cache.glob("*/swept")):
        os.utime(stale, (0, 0))
    store = cache.Cache()
    assert (store.get("old"), store.get("new"), (own_cache / "mine").exists()) == (None, 2, True)


@pytest.mark.parametrize("arguments", [["--help"], ["verify", "a.nfl"]])
def test_help_and_warm_runs_import_no_engine(run, write, monkeypatch, arguments):
    monkeypatch.chdir(write("a.nfl", "conjecture n(x: Real):\n    show x > 0\n").parent)
    run(Path("a.nfl"))
    command = [sys.executable, "-X", "importtime", "-m", "symnfl", *arguments]
    trace = subprocess.run(command, capture_output=True, text=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in trace.splitlines()}
    assert "symnfl.cli.main" in imported
    assert imported.isdisjoint({"z3", "cvc5", "flint", "networkx", "lark", "symnfl.registry.pool"})


def test_a_path_through_a_link_is_cached_as_the_file_that_it_reaches(run, write, tmp_path):
    for version, claim in (("v1", "1 == 1"), ("v2", "1 == 2")):
        write(f"{version}/a.nfl", f"theorem t:\n    show {claim}\n")
        (tmp_path / version / "sub").mkdir()
    link, statuses = tmp_path / "v1" / "link", []
    for version in ("v1", "v2"):
        link.unlink(missing_ok=True)
        link.symlink_to(tmp_path / version / "sub")
        statuses.append(run(link / ".." / "a.nfl")["t"].status)
    assert statuses == ["proved", "refuted"]


def test_a_proof_that_was_found_is_kept_and_printed_to_fit(symnfl, write, own_cache):
    text = "def twice(n: Nat): Int = 0 if n <= 0 else twice(n - 1) + 2\n"
    text += "theorem doubles(n: Nat):\n  show twice(n) == 2 * n\n"
    write("a.nfl", text)
    assert "\n  proof:\n      induct n\n" in symnfl("verify", "a.nfl").out
    write("a.nfl", "# moved\n" + text)
    (result,) = json.loads(symnfl("verify", "a.nfl", "--json").out)["results"]
    assert result["cached"]
    write("a.nfl", text + result["found_proof"])
    (result,) = json.loads(symnfl("verify", "a.nfl", "--json").out)["results"]
    assert (result["status"], result["proof_failure"], result["found_proof"]) == ("proved", None, None)


def test_a_quick_run_and_a_full_one_are_not_confused(run, write, own_cache):
    path = write("a.nfl", "conjecture t[Z]:\n    show card(Z) > 0\n")
    quick, full, again = (run(path, quick=quick, proofs=False)["t"] for quick in (True, False, True))
    assert (quick.status, full.status, again.status) == ("unknown", "checked", "unknown")
    assert again.cached and not full.cached
