"""A fault in the kernel or in the export gives "not confirmed". The work is done in this process."""

from dataclasses import replace

import pytest

from symnfl.coq.batches import ExportedProof, has_only_definitions
from symnfl.coq.coqc import other_assumptions
from symnfl.coq.export import derivation
from symnfl.coq.export.reflection import Reflection
from symnfl.frontend.loader import Loader
from symnfl.logic.terms import make
from symnfl.proof.induction import axioms
from symnfl.proof.kernel import axioms as kernel_axioms
from symnfl.proof.kernel import normal
from symnfl.registry import coq_tasks, tasks
from symnfl.registry.options import Options
from symnfl.registry.pool import Job
from symnfl.registry.verify import verify_statements
from symnfl.search.outcome import SearchOutcome
from symnfl.solver import z3_backend


class InProcess:
    size = 1

    def submit(self, function, *arguments, timeout):
        job = Job()
        job.set_result(function(*arguments))
        return job


@pytest.fixture
def doubt(fresh_cache, monkeypatch):
    """Why Coq does not confirm what the kernel proves. The search would refute it, so it is off."""
    monkeypatch.setattr(tasks, "run_search", lambda *_: SearchOutcome("unknown"))

    def doubt(text, **changes):
        normal.normaliser.cache_clear()
        statements = [replace(it, **changes) for it in Loader().load_text(text).statements]
        run = verify_statements(statements, Options(coq=True), workers=InProcess())
        *sound, result = run
        assert (result.status, result.engine, result.coq) == ("proved", "kernel", "not confirmed")
        assert all(it.coq == "confirmed" for it in sound) and run.exit_status(require_coq=True) == 1
        return result.warnings[-1].removeprefix("not confirmed by Coq: ")

    yield doubt
    normal.normaliser.cache_clear()


def test_a_wrong_axiom(doubt, monkeypatch):
    true = axioms()["exp_tangent"]
    wrong = replace(true, claims=(make("lt", *true.claims[0].args),))
    monkeypatch.setitem(axioms(), "exp_tangent", wrong)
    monkeypatch.setitem(
        kernel_axioms._DIGESTS["finite_types"], "exp_tangent", kernel_axioms.digest(wrong.formula)
    )
    reason = doubt("theorem strict(x: Real):\n    show 1 + x < exp(x)", auto_lemmas=(wrong,))
    assert reason.endswith("(cite exp_tangent): the proof is not well typed")


def test_a_wrong_rewrite(doubt, monkeypatch):
    right = normal.by_definition
    monkeypatch.setattr(normal, "by_definition", lambda t: t.args[0] if t.op == "abs" else right(t))
    reason = doubt(
        "lemma fine(x: Real):\n    show x + x == 2 * x\ntheorem same(x: Real):\n    show abs(x) == x"
    )
    assert reason.startswith("inference") and "abs(x) == x" in reason


@pytest.mark.parametrize("is_trusted", [False, True])
def test_a_solver_that_always_says_unsat(doubt, monkeypatch, is_trusted):
    """If the export believes it too, Coq's own checker is left."""
    core = tuple(f"{prefix}{i}" for prefix in "cfh" for i in range(9))
    monkeypatch.setattr(z3_backend, "solve", lambda *_, **__: z3_backend.Answer("unsat", 0, core))
    if is_trusted:
        monkeypatch.setattr(Reflection, "proof", lambda self, goal, _=None: self._certified(goal, "Evident"))
    reason = doubt("theorem positive(x: Real):\n    show x * x > 0")
    assert reason.endswith(
        "is not well typed" if is_trusted else "no certificate was found for its arithmetic and logic"
    )
    assert reason.startswith("inference")


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Lemma proof : forall x : R, x = x. Admitted.", "its statement: it assumes"),
        (
            "Axiom classic : False. Definition proof (x : R) : x = x := match classic with end.",
            "its statement: it assumes",
        ),
        ("Definition proof (x : R) : True := I.", "its statement: the proof is not well typed"),
        (
            'Global Notation "a = b" := True : type_scope. Definition proof (x : R) := I.',
            "its statement: the proof is not well typed",
        ),
    ],
)
def test_an_export_that_proves_something_else(doubt, monkeypatch, text, reason):
    monkeypatch.setattr(coq_tasks, "has_only_definitions", lambda _: True)  # Coq is to catch these itself
    monkeypatch.setattr(derivation, "exported", lambda *_: ExportedProof(f"{text}\n", ("",)))
    assert doubt("theorem same(x: Real):\n    show x == x").startswith(reason)


def test_an_export_may_only_define(doubt, monkeypatch):
    """Coq forgets that a check was off when a functor inlines the result."""
    text = """Module Type T. Parameter Inline f : nat -> False. End T.
Module F (X : T). Definition p := X.f O. End F.
Module M. #[bypass_check(guard)] Fixpoint f (n : nat) : False := f n. End M.
Module N := F M. Definition proof (x : R) : x = x := match N.p with end.
"""
    monkeypatch.setattr(derivation, "exported", lambda *_: ExportedProof(text, ("",) * 4))
    assert doubt("theorem same(x: Real):\n    show x == x") == "the export holds more than definitions"
    hidden = [
        "Definition a := I.\tUnset Guard Checking.\n",
        "Definition a (*. End A. *) := I.\n",
        "Axiom a : False",
    ]
    assert has_only_definitions("Definition Unset := p.1.\n") and not any(map(has_only_definitions, hidden))


def test_only_the_standard_axioms_pass():
    standard = (
        "Axioms:\nclassic : forall P : Prop, P \\/ ~ P\nClassicalDedekindReals.sig_not_dec\n  : forall P, P\n"
    )
    assert other_assumptions(standard) == other_assumptions("Closed under the global context\n") == []
    assert other_assumptions(standard + "P.classic : False\nloop is assumed to be guarded.\n") == [
        *("P.classic", "loop is assumed to be guarded.")
    ]
    assert all(map(other_assumptions, ["", "Axioms:\n", "ok\n", "Section Variables:\nclassic : False\n"]))
