"""Statuses and exit statuses from every mix of answers. The engines are scripted, so they can be wrong."""

import pytest

from symnfl.counterexamples.explanation import Explanation
from symnfl.exact.instances import Instance
from symnfl.logic.declarations import Location
from symnfl.present.views.verdicts import remarks
from symnfl.proof.outcome import ProofOutcome, StepFailure
from symnfl.registry import tasks
from symnfl.registry.options import Options
from symnfl.registry.pool import Job, WorkerLost
from symnfl.registry.verify import verify_paths
from symnfl.search.outcome import SearchOutcome

OUT_OF_TIME = WorkerLost("time", "the time ran out", SearchOutcome("unknown", (("Z", 2),)))
KILLED = WorkerLost("death", "the worker process was killed by signal 9")


class Scripted:
    """`searches` maps a name to a status, or to one for each effort. `proofs` maps it to lists of lemmas that
    would each do, best first. An exception in place of either is raised."""

    size = 1

    def __init__(self, searches, proofs, opinion="confirmed", explainer=None):
        self.searches, self.proofs, self.opinion, self.explainer = searches, proofs, opinion, explainer
        self.log = []

    def warm_up(self):
        pass

    def submit(self, function, *arguments, timeout):
        job = Job()
        try:
            job.set_result(getattr(self, function.__name__)(*arguments))
        except Exception as error:
            job.set_exception(error)
        return job

    def run_search(self, statement, options):
        self.log.append((statement.name, options.effort))
        status = self.searches.get(statement.name, "checked")
        status = status[options.effort] if isinstance(status, dict) else status
        if isinstance(status, Exception):
            raise status
        return SearchOutcome(
            status,
            options.scope or (("Z", 1 if options.effort == "light" else 4),),
            counterexample=Instance({"Z": 3}, {}) if status == "refuted" else None,
            reason="too hard" * (status == "unknown"),
            queries=("searched",) * options.keep_queries,
        )

    def run_proof(self, statement, excluding, keep_queries, stages, keep_derivation):
        self.log.append((statement.name, "long proof" if stages == ("search",) else "proof"))
        ways = self.proofs.get(statement.name, [])
        if isinstance(ways, Exception):
            raise ways
        for way in ways:
            keys = tuple(f"{statement.place.file}::{name}" for name in way)
            if excluding.isdisjoint(keys):
                return ProofOutcome(
                    proved=True, cites=keys, queries=(f"{statement.name} 1", f"{statement.name} 2")
                )
        return ProofOutcome(failures=(StepFailure(Location(statement.place.file, 3), "no way"),))

    def run_explanation(self, statement, instance, shrunk):
        if self.explainer:
            raise self.explainer
        return Explanation(instance.sizes, ())

    def run_replay(self, statement, definitions, derivation, keep_queries):
        return ProofOutcome()

    def run_annotation_check(self, constants, hypotheses):
        return {}

    def run_cross_check(self, query, strategy):
        return self.opinion

    def run_identity_check(self, identities):
        return (self.opinion,) * len(identities)


def declare(name, kind="theorem", *, use=None, extra=""):
    proof = "" if use is None else f"    proof:\n        {f'use {use}' if use else 'have True'}\n"
    return f"{kind} {name}[Z]:\n    assume card(Z) > 1\n    show card(Z) > 0\n{extra}{proof}"


def hint(name):
    return declare(name, "lemma", extra="    trigger card(Z)\n")


@pytest.fixture
def settle(write):
    def settle(text, searches=None, ways=None, workers=None, **options):
        workers = workers or Scripted(searches or {}, ways or {})
        return verify_paths([write("a.nfl", text)], Options(cache=False, **options), workers=workers)

    return settle


def test_the_script_stands_in_for_every_task():
    assert {name for name in vars(tasks) if name.startswith("run_")} <= set(vars(Scripted))


@pytest.mark.parametrize(
    ("kind", "search", "proof", "status", "exit_status", "strict_exit_status"),
    [
        ("theorem", "refuted", None, "refuted", 1, 1),
        ("conjecture", "refuted", None, "refuted", 1, 1),
        ("axiom", "refuted", None, "refuted", 1, 1),
        ("nontheorem", "refuted", None, "refuted", 0, 0),
        ("nontheorem", "refuted", "written fails", "refuted", 1, 1),
        ("theorem", "vacuous", "automatic", "vacuous", 1, 1),
        ("theorem", "vacuous", "written", "proved", 0, 0),
        ("theorem", "vacuous", "written fails", "vacuous", 1, 1),
        ("axiom", "vacuous", None, "vacuous", 1, 1),
        ("nontheorem", "vacuous", None, "vacuous", 1, 1),
        ("axiom", "checked", None, "assumed", 0, 1),
        ("axiom", "settled", None, "assumed", 0, 1),
        ("axiom", "unknown", None, "assumed", 0, 1),
        ("theorem", "checked", "automatic", "proved", 0, 0),
        ("theorem", "unknown", "automatic", "proved", 0, 0),
        ("theorem", OUT_OF_TIME, "written", "proved", 0, 0),
        ("theorem", "settled", None, "proved", 0, 0),
        ("theorem", "settled", "written fails", "proved", 1, 1),
        ("nontheorem", "settled", None, "proved", 1, 1),
        ("nontheorem", "checked", "automatic", "proved", 1, 1),
        ("theorem", "checked", None, "checked", 0, 1),
        ("theorem", "checked", "written fails", "checked", 1, 1),
        ("theorem", "checked", "written lost", "unknown", 3, 1),
        ("theorem", "checked", "automatic lost", "checked", 0, 1),
        ("nontheorem", "checked", None, "checked", 3, 1),
        ("conjecture", "unknown", None, "unknown", 3, 1),
        ("conjecture", KILLED, None, "unknown", 3, 1),
        ("conjecture", ValueError("a bug"), None, "unknown", 3, 1),
    ],
)
def test_the_table_of_verdicts(settle, kind, search, proof, status, exit_status, strict_exit_status):
    how, _, end = (proof or "automatic fails").partition(" ")
    text = declare("a", kind, use="" if how == "written" else None)
    run = settle(text, {"a": search}, {"a": {"": [[]], "fails": [], "lost": KILLED}[end]})
    assert (run["a"].status, run.exit_status(), run.exit_status(True)) == (
        status,
        exit_status,
        strict_exit_status,
    )
    assert bool(run["a"].reason) == (status == "unknown")


def test_the_first_exit_status_that_applies_wins(settle):
    text = declare("a") + declare("b")
    assert settle(text, {"a": "unknown", "b": "refuted"}).exit_status() == 1
    assert settle(text, {"a": "refuted"}, only=("a", "c")).exit_status() == 2


@pytest.mark.parametrize(
    ("kind", "search"),
    [("lemma", "checked"), ("lemma", "unknown"), ("lemma", "vacuous"), ("axiom", "checked")],
)
def test_a_condition_is_named_at_any_depth(settle, kind, search):
    text = declare("a", kind) + declare("b", use="a") + declare("c", use="b")
    run = settle(text, {"a": search}, {"b": [["a"]], "c": [["b"]]}, only=("c",))
    (c,) = run
    assert (c.status, c.depends_on, c.conditional_on) == ("conditional", ("b",), ("a",))
    assert [result.name for result in run.supporting] == ["a", "b"]
    assert (run.exit_status(), run.exit_status(require_proved=True)) == (0, 1)


def test_edges_come_from_what_a_proof_used_not_what_it_named(settle):
    run = settle(declare("a") + declare("b", use="a"), {}, {"b": [[]]})
    assert (run["b"].status, run["b"].depends_on) == ("proved", ())


def test_nothing_rests_on_a_refuted_statement(settle):
    text = declare("a") + declare("b", use="a") + declare("c", use="b")
    run = settle(text, {"a": "refuted"}, {"b": [["a"]], "c": [["b"]]})
    assert [result.status for result in run] == ["refuted", "checked", "conditional"]
    assert (run["b"].proof_failure.place.line, run["b"].depends_on) == (8, ())
    assert "a, which is refuted" in run["b"].proof_failure.reason


@pytest.mark.parametrize(
    ("ways", "status", "depends_on"),
    [
        ([["false"], ["true"]], "proved", ("true",)),
        ([["open"], ["false"], ["true"]], "proved", ("true",)),
        ([["false"], ["open"]], "conditional", ("open",)),
        ([["open"], ["false"]], "conditional", ("open",)),
        ([["false"]], "checked", ()),
    ],
)
def test_the_automation_tries_again_without_a_bad_hint(settle, ways, status, depends_on):
    text = hint("false") + hint("open") + hint("true") + declare("a")
    result = settle(text, {"false": "refuted"}, {"true": [[]], "a": ways})["a"]
    assert (result.status, result.depends_on, result.proof_failure) == (status, depends_on, None)


def test_a_search_that_settles_beats_a_conditional_proof(settle):
    text = declare("a") + declare("b", use="a")
    result = settle(text, {"b": {"light": "unknown", "normal": "settled"}}, {"b": [["a"]]})["b"]
    assert (result.status, result.engine, result.depends_on) == ("proved", "search", ())


def test_a_settled_statement_prefers_the_kernel_but_waits_for_no_long_proof(settle):
    workers = Scripted(dict.fromkeys("abc", "settled"), {"a": [[]]})
    run = settle(declare("a") + declare("b") + declare("c", "lemma"), workers=workers)
    assert [result.engine for result in run] == ["kernel", "search", "search"]
    assert [name for name, task in workers.log if task == "long proof"] == ["c"]


def test_a_proof_may_not_cite_itself_or_a_later_statement(settle):
    run = settle(declare("a") + declare("b", use=""), {}, {"a": [["b"]], "b": [["b"]]})
    assert [result.status for result in run] == ["checked", "unknown"]


def test_a_counterexample_to_a_proved_statement_is_an_internal_error(settle):
    text = declare("a", "nontheorem", use="")
    run = settle(text, {"a": "refuted"}, {"a": [[]]})
    assert (run["a"].status, run.exit_status()) == ("refuted", 1)
    assert "internal error" in next(remarks(run["a"])).text


def test_a_counterexample_to_a_conditional_statement_blames_the_condition(settle):
    result = settle(declare("a") + declare("b", use="a"), {"b": "refuted"}, {"b": [["a"]]})["b"]
    assert (result.status, result.internal_error) == ("refuted", "")
    assert result.warnings == ("its proof is accepted, so the fault lies in a",)


@pytest.mark.parametrize(
    ("extra", "options", "light", "work"),
    [
        ("", {}, "checked", ["light", "proof"]),
        ("", {}, "unknown", ["light", "proof", "normal"]),
        ("    scope Z <= 4\n", {}, "checked", ["light", "proof", "normal"]),
        ("", {"scope": (("Z", 6),)}, "checked", ["light", "proof", "normal"]),
        ("", {"proofs": False}, "checked", ["normal"]),
        ("", {}, "refuted", ["light"]),
    ],
)
def test_only_the_work_that_can_matter_is_done(settle, extra, options, light, work):
    workers = Scripted({"a": {"light": light, "normal": "checked"}}, {"a": [[]]})
    settle(declare("a", extra=extra), workers=workers, **options)
    assert [step for _, step in workers.log] == work


def test_a_time_out_says_what_was_covered(settle):
    result = settle(declare("a"), {"a": {"light": "checked", "normal": OUT_OF_TIME}})["a"]
    assert (result.status, result.scope) == ("unknown", {"Z": 2})
    assert "--timeout" in result.advice


def test_a_refutation_survives_the_loss_of_its_explanation(settle):
    result = settle(declare("a"), workers=Scripted({"a": "refuted"}, {}, explainer=KILLED))["a"]
    assert (result.status, result.counterexample.sizes) == ("refuted", {"Z": 3})


@pytest.mark.parametrize(
    ("opinion", "exit_status"), [("confirmed", 0), ("undecided", 0), ("contradicted", 1)]
)
def test_the_cross_check_reaches_cited_lemmas(settle, opinion, exit_status):
    workers = Scripted({}, {"b": [["a"]]}, opinion)
    run = settle(declare("a") + declare("b", use="a"), workers=workers, only=("b",), cross_check=True)
    assert (getattr(run.cross_check, opinion), run.exit_status()) == (3, exit_status)


def test_a_long_chain_of_lemmas_needs_no_deep_stack(settle):
    text = declare("s0") + "".join(declare(f"s{i + 1}", use=f"s{i}") for i in range(1100))
    run = settle(text, {}, {f"s{i + 1}": [[f"s{i}"]] for i in range(1100)}, only=("s1100",))
    assert run[0].conditional_on == ("s0",)


def test_lost_work_is_never_cached(write, own_cache):
    path = write("a.nfl", declare("a"))
    assert verify_paths([path], workers=Scripted({"a": OUT_OF_TIME}, {"a": KILLED}))[0].status == "unknown"
    assert verify_paths([path], workers=Scripted({}, {"a": [[]]}))[0].status == "proved"


def test_a_second_solver_that_gave_up_is_asked_again(write, own_cache):
    path, options = write("a.nfl", declare("a")), Options(cross_check=True)
    assert verify_paths([path], options, workers=Scripted({}, {}, "undecided")).cross_check.undecided == 1
    assert verify_paths([path], options, workers=Scripted({}, {})).cross_check.confirmed == 1


def test_failures_found_before_a_timeout_are_kept(settle):
    so_far = ProofOutcome(failures=(StepFailure(Location("a.nfl", 4), "no way"),))
    lost = WorkerLost("time", "it ran out of time", so_far)
    [result] = settle(declare("a", use=""), ways={"a": lost})
    assert (result.status, result.proof_failure.place.line, result.exit_status()) == ("checked", 5, 1)
    assert result.warnings == ("the rest of its proof was not checked: it ran out of time",)


def test_a_fault_in_the_automation_is_a_warning(settle):
    workers = Scripted({}, {})
    fault = StepFailure(Location("a.nfl", 0), "internal error: oops", internal=True)

    def run_proof(*_):
        return ProofOutcome(failures=(fault, fault))

    workers.run_proof = run_proof
    [result] = settle(declare("a"), workers=workers)
    assert (result.status, result.proof_failures, result.warnings) == ("checked", (), (fault.reason,))


@pytest.mark.parametrize(
    ("kind", "light", "proved", "scope", "status"),
    [
        ("theorem", "checked", False, (), "unknown"),
        ("theorem", "checked", False, (("Z", 2),), "checked"),
        ("theorem", "unknown", False, (("Z", 2),), "unknown"),
        ("theorem", "checked", True, (), "proved"),
        ("theorem", "refuted", False, (), "refuted"),
        ("nontheorem", "checked", False, (), "unknown"),
        ("axiom", "checked", False, (), "assumed"),
    ],
)
def test_a_quick_run_claims_only_what_the_light_search_showed(settle, kind, light, proved, scope, status):
    workers = Scripted({"t": {"light": light}}, {"t": [[]] * proved})
    [result] = settle(declare("t", kind), workers=workers, quick=True, scope=scope)
    assert (result.status, result.warnings) == (status, ())
    assert ("--quick skips the full search" in result.reason) == (status == "unknown")


def test_a_full_search_waits_for_the_other_statements(settle):
    workers = Scripted({}, {name: [[]] for name in "bcd"})
    settle("".join(map(declare, "abcd")), workers=workers)
    assert workers.log.index(("a", "normal")) > workers.log.index(("c", "proof"))


def test_a_kernel_axiom_that_a_proof_names_is_not_verified(run, write):
    text = "theorem t(x: Real):\n    show 1 + x <= exp(x)\n    proof:\n        use exp_tangent(x)\n"
    verification = run(write("a.nfl", text))
    assert verification["t"].axioms == ("exp_tangent",)
    assert "assumed" not in {result.status for result in verification.supporting}
