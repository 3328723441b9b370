"""Every public function, with the wrong and the nearly right kinds of argument."""

import inspect
import json
from contextlib import nullcontext, suppress
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import symnfl
from symnfl.explorer.worker_session import Pool  # imported before `folder` replaces it
from tests.explorer.conftest import in_process  # noqa: F401

pytestmark = [pytest.mark.usefixtures("in_process"), pytest.mark.filterwarnings("ignore")]

PRIOR = symnfl.Prior({"++": 0.5, "+-": 0.5})
ODD = [
    *(None, True, -1, 2, 2.0, 2.5, float("nan"), float("inf"), Fraction(1, 2), Decimal(2), 1j),
    *("", "2", "Z=3", "a\0", "~nobody-at-all/a", b"a.nfl", Path("absent"), object(), len, int),
    *([], [None], [1, 2], [[0.5]], ("a", 1), {1}, {1: 2}, {"Z": "2"}, {"Z": None}, range(2)),
    *(np.int64(2), np.float32(2), np.bool_(True), np.array(2), np.array([1, 2]), np.array([[0.5]])),
]


@pytest.fixture(scope="module")
def worker():
    with Pool(1) as pool:
        yield pool


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, worker):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("symnfl.registry.pool.Pool", lambda *_, **__: nullcontext(worker))
    monkeypatch.setattr("symnfl.registry.cluster.Cluster", lambda _: nullcontext(worker))
    monkeypatch.setattr("symnfl.frontend.loader.Loader.implicit_modules", lambda _: ())  # for speed
    monkeypatch.setattr("symnfl.explorer.plots.picture", lambda *_: b"")
    monkeypatch.setattr("symnfl.explorer.saving.save", lambda *_, **__: None)
    monkeypatch.setattr(
        "symnfl.derivation.api.derived", lambda asked, *_, **__: symnfl.Derivation(asked, None)
    )
    monkeypatch.setattr("symnfl.derivation.plots.picture", lambda *_: b"")
    Path("a.nfl").write_text("conjecture a(x: Bool):\n    show x\n")
    Path("z.nfl").write_text("conjecture z[Z](x: Bool):\n    show x\n")
    Path("b.nfl").write_text("theorem b:\n    show 1 < 2\n")
    Path("d.csv").write_text("1,2,a\n1,2,b\n3,4,a\n")
    Path("p.txt").write_text("++ 0.5\n+- 0.5\n")


def found():
    return symnfl.explore("a.nfl")


# How to get each function, and a call that works.
CALLS = {
    "verify": (lambda: symnfl.verify, {"sources": "a.nfl"}),
    "explore": (lambda: symnfl.explore, {"source": "a.nfl"}),
    "derive": (lambda: symnfl.derive, {"source": "def f[Z](n: Nat): Int = n"}),
    "Derivation.plot": (lambda: symnfl.derive("1 + 1").plot, {"path": "plot.svg"}),
    "evaluate": (lambda: symnfl.evaluate, {"expression": "1"}),
    "bound": (lambda: symnfl.bound, {"data": "d.csv"}),
    "bound of counts": (lambda: symnfl.bound, {"n": 3, "r": 1}),
    "read_prior": (lambda: symnfl.read_prior, {"path": "p.txt"}),
    "analyse_prior": (lambda: symnfl.analyse_prior, {"prior": PRIOR}),
    "tegp": (lambda: symnfl.tegp, {"prior": PRIOR, "learner": lambda examples, x: True, "n": 1}),
    "Prior": (lambda: symnfl.Prior, {"weights": {"++": 1}}),
    "Prior.uniform": (lambda: symnfl.Prior.uniform, {"cases": 2}),
    "Prior.egp": (lambda: PRIOR.egp, {"learner": "++"}),
    "Bound.ots_error": (lambda: symnfl.bound(n=3, r=1).ots_error, {"iid_error": 0.1}),
    "Verification.exit_status": (lambda: symnfl.verify("b.nfl").exit_status, {}),
    "Counterexample.evaluate": (lambda: found().counterexamples[0].evaluate, {"expression": "x"}),
    "Exploration.save": (lambda: found().save, {"path": "saved.nfl"}),
    "Exploration.plot": (lambda: found().plot, {"path": "plot.svg"}),
}


def test_every_function_is_tried():
    assert {name for name in symnfl.__all__ if inspect.isfunction(getattr(symnfl, name))} <= CALLS.keys()


@pytest.mark.parametrize("name", CALLS)
def test_an_odd_argument_works_or_is_an_input_error(name):
    function, good = CALLS[name][0](), CALLS[name][1]

    def call(**given):
        result = function(*[given.pop("sources")] if "sources" in given else (), **given)
        json.dumps(getattr(result, "as_json", dict)())

    call(**good)
    escaped = []
    for parameter in inspect.signature(function).parameters:
        for odd in ODD:
            try:
                with suppress(symnfl.InputError):
                    call(**good | {parameter: odd})
            except Exception as error:
                escaped.append(f"{parameter}={odd!r}: {error!r}")
    assert not escaped, "\n".join(escaped)


def test_nearly_right_arguments_mean_what_they_seem_to():
    results = symnfl.verify(["z.nfl", Path("b.nfl")], timeout=None, scope={"Z": np.int64(2)}, jobs=np.int8(1))
    assert [result.status for result in results] == ["refuted", "proved"]
    assert symnfl.verify(Path().glob("b*.nfl"), only=np.array(["b"]))
    exploration = symnfl.explore("z.nfl", count=np.int64(1), sizes={"Z": np.int64(2)}, timeout=None)
    assert exploration.counterexamples[0].sizes == {"Z": 2}
    assert symnfl.bound("d.csv", skip=np.int64(1), header=np.False_).n == 2
    assert symnfl.analyse_prior(PRIOR, top=np.int64(2), budget=1e6).as_json()["budget"] == 10**6


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: symnfl.verify("a.nfl", scope="Z=3"), "scope must be a dict"),
        (lambda: symnfl.verify(Path().glob("*.absent")), "no files"),
        (lambda: symnfl.verify("a.nfl", proofs="False"), "proofs must be True or False"),
        (lambda: symnfl.explore("a.nfl", sizes="Z=3"), "sizes must be a dict"),
        (lambda: found().save("b.nfl", overwrite="no"), "overwrite must be True or False"),
        (lambda: symnfl.evaluate(3), "expression must be a string"),
        (lambda: symnfl.bound(n=9, r=0, delta="0." + "0" * 400 + "1"), "shown as 0"),
    ],
)
def test_a_refusal_names_the_argument(call, message):
    with pytest.raises(symnfl.InputError, match=message):
        call()
