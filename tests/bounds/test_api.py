import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import make_dataclass
from pathlib import Path

import flint
import numpy as np
import pandas as pd
import polars as pl
import pytest

import symnfl

COLUMNS = {
    "x": [1.0, 1.0, 0.0, -0.0, None, float("nan")],
    "t": ["a", "a ", "b", "b", None, "?"],
    "y": [0, 1] * 3,
}
ARRAY = np.array([[1, 2, 0], [1, 2, 1], [0.0, 3, 0], [-0.0, 3, 1], [np.nan, 4, 0], [np.nan, 4, 1]])


@pytest.mark.parametrize(
    "data",
    [
        pd.DataFrame(COLUMNS),
        pd.DataFrame(COLUMNS).convert_dtypes(),
        pd.DataFrame(COLUMNS).astype({"t": "category"}).set_axis(list("uvwxyz")),
        pl.DataFrame(COLUMNS),
        pl.LazyFrame(COLUMNS),
        pd.DataFrame(COLUMNS).to_dict("records"),
        pd.Series(pd.DataFrame(COLUMNS).to_dict("records")),
        list(pd.DataFrame(COLUMNS).itertuples(index=False)),
        [row for _, row in pd.DataFrame(COLUMNS).iterrows()],
        pl.DataFrame(COLUMNS).to_struct(),
        [["x", "t", "y"], *ARRAY.astype(str).tolist()],
        np.vstack([["x", "t", "y"], ARRAY]),
        list(ARRAY),
        ARRAY,
        ARRAY.astype(np.float32),
        ARRAY.astype(str),
        ARRAY.tolist(),
        np.ma.masked_invalid(ARRAY),
        np.rec.fromarrays(ARRAY.T, names="x,t,y"),
    ],
    ids=lambda data: type(data).__name__,
)
def test_frames_and_arrays(data):
    assert symnfl.bound(data) == symnfl.bound(n=6, r=3)
    assert symnfl.bound(data, label="none").r == 0
    assert symnfl.bound(data, label=[1, 2]).r == 4


def test_a_path(tmp_path):
    pd.DataFrame(COLUMNS).to_csv(tmp_path / "d.csv", index=False)
    assert symnfl.bound(tmp_path / "d.csv", label="y").r == symnfl.bound(str(tmp_path / "d.csv")).r == 3


def test_nothing_is_rounded():
    assert symnfl.bound(pd.DataFrame({"i": [2**53, 2**53 + 1], "f": [0.5, 0.5]}), label="none").r == 0
    assert symnfl.bound(pl.Series([1, 2]).cast(pl.Datetime("ns"))).r == 0
    long = np.zeros((3, 2000))
    long[0, 1000] = 1e-12
    assert [symnfl.bound(x, label="none").r for x in (pd.Series(list(long)), long.reshape(3, 40, 50))] == [
        1,
        1,
    ]


def test_doubts_are_python_warnings():
    with pytest.warns(UserWarning, match="r would be 3") as raised:
        result = symnfl.bound(pd.DataFrame(COLUMNS).reset_index())
    assert result.warnings == (str(raised[0].message),)


def test_the_error_on_unseen_cases():
    result = symnfl.bound(n=np.int64(5000), r=0, delta="5%")
    assert result.ots_error(0.1) == pytest.approx(0.1 / (1 - result.sharp), rel=1e-5)


@pytest.mark.parametrize(
    ("data", "arguments"),
    [
        (None, {}),
        (None, {"n": 5}),
        (None, {"n": 5.5, "r": 0}),
        (ARRAY, {"n": 5, "r": 0}),
        (ARRAY, {"header": True}),
        (ARRAY, {"delta": 5}),
        (ARRAY, {"delta": "0." + "9" * 400}),
        (np.zeros((0, 3)), {}),
        ([[1, 2], [3]], {}),
        ([[object(), 1]], {}),
        (7, {}),
        ("no such file.csv", {}),
    ],
)
def test_bad_arguments(data, arguments):
    with pytest.raises(symnfl.InputError):
        symnfl.bound(data, **arguments)


X, Y, FRAME = ARRAY[:, :2], ARRAY[:, 2], pd.DataFrame(COLUMNS)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ((X, Y), "several tables"),
        ([X, Y], "several tables"),
        ((X.tolist(), Y.tolist()), "several tables"),
        ((X[:, 0], Y), "several tables"),
        ((X, X, Y, Y), "several tables"),
        ((FRAME[["x", "t"]], FRAME["y"]), "several tables"),
        ([FRAME] * 6, "several tables"),
        ([FRAME[name] for name in FRAME], "several tables"),
        (pl.DataFrame(COLUMNS).get_columns(), "several tables"),
        ([ARRAY.tolist()] * 6, "several tables"),
        ([FRAME.to_dict("records")] * 6, "several tables"),
        (["train.csv", "test.csv"], "list of files"),
        (np.array(["train.csv", "test.csv"]), "list of files"),
        ((Path("train"), Path("test")), "list of files"),
        ([make_dataclass("Row", "xy")(1, y) for y in "ab"], "columns of a Row"),
        ([{"x": 1}, [1]], "columns of a dict"),
        (COLUMNS, "not dict"),
    ],
)
def test_what_is_no_list_of_rows_is_refused(data, message):
    with pytest.raises(symnfl.InputError, match=message):
        symnfl.bound(data)


def test_pairs_of_features_and_label():
    assert symnfl.bound(list(zip(X, Y, strict=True))) == symnfl.bound(n=6, r=3)


def test_a_list_of_images():
    assert symnfl.bound([np.eye(3), np.ones((3, 3))] * 3, label="none") == symnfl.bound(n=6, r=4)


@pytest.mark.parametrize(
    ("data", "warning"),
    [
        (["1,2,a", "1,2,b"], "look like whole rows"),
        (pd.Series(ARRAY.tolist()), "look like whole rows"),
        (list(FRAME.iterrows()), "its cells are lists"),
        (list(FRAME.to_dict("index").items()), "its cells are lists"),
        ([list(range(50)), [0, 1] * 25], "2 rows of 50 columns"),
    ],
)
def test_rows_that_may_hide_their_label(data, warning):
    with pytest.warns(UserWarning) as raised:
        symnfl.bound(data)
    assert warning in " ".join(str(doubt.message) for doubt in raised)


def test_threads_leave_arbs_precision_alone():
    sizes, precision, interval = [10**4, 10**5] * 4, flint.ctx.prec, sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as threads:
            results = list(threads.map(lambda n: symnfl.bound(n=n, r=3), sizes))
    finally:
        sys.setswitchinterval(interval)
    assert flint.ctx.prec == precision
    assert results == [symnfl.bound(n=n, r=3) for n in sizes]
