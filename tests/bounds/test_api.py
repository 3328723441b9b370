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
    assert symnfl.bound(pd.Series(list(long))).r == symnfl.bound(long.reshape(3, 40, 50), label="none").r == 1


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
