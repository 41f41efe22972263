"""Arrays and data frames, in every layout."""

import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse

import midline
from midline import Curve
from synthetic import assert_same_bits, cloud

FRAMES = [pd.DataFrame, pl.DataFrame]
LAYOUTS = {
    "c": np.ascontiguousarray,
    "fortran": np.asfortranarray,
    "strided": lambda x: x.repeat(2, axis=0).repeat(3, axis=1)[::2, ::3],
    "backwards": lambda x: x[::-1, ::-1].copy()[::-1, ::-1],
    "read_only": lambda x: np.broadcast_to(x, x.shape),
    "frame": pd.DataFrame,
}


def named_line():
    return Curve.polyline(pd.DataFrame({"a": [0, 10], "b": [0, 0]}))


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_layout_and_precision_change_no_bit(layout, dtype):
    x = cloud(rows=100)[0].astype(dtype)
    assert_same_bits(midline.fit(LAYOUTS[layout](x)), midline.fit(x.astype(np.float64)))


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_numpy_copies_neither_the_points_nor_the_results(layout, dtype):
    rows, curve = 100_000, Curve.polyline([[0, 0], [1, 1]])
    y = LAYOUTS[layout](np.ones((rows, 2), dtype))
    tracemalloc.start()
    try:
        projected = curve.project(y).projected
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert projected.shape == (rows, 2)
    assert peak < rows


@pytest.mark.parametrize(
    "convert",
    [
        np.ndarray.tolist,
        lambda x: x.astype(np.int16),
        lambda x: x.astype(np.float16),
        lambda x: x.astype(">f8"),
        lambda x: x.astype(object),
        lambda x: np.frombuffer(b"\0" + x.tobytes(), offset=1).reshape(x.shape),
        lambda x: pd.DataFrame(x).astype({0: "Int64", 1: "float32"}),
    ],
)
def test_other_numbers_are_converted(convert):
    x = (100 * cloud(rows=100)[0]).round() + 0.0
    assert_same_bits(midline.fit(convert(x)), midline.fit(x))


@pytest.mark.parametrize(
    "y",
    [
        np.ma.array([[1, 0], [2, 0]], mask=[[0, 0], [0, 1]]),
        [[1, 0], [2, None]],
        pd.DataFrame({"a": [1, 2], "b": pd.array([0, None], "Int64")}),
        pd.DataFrame({"a": [1, 2], "b": pd.array([False, None], "boolean")}),
        pl.DataFrame({"a": [1, 2], "b": [0, None]}),
    ],
)
def test_masks_and_nulls_are_missing_values(y):
    with pytest.raises(midline.InputError, match='row 1, column "b"'):
        named_line().project(y)
    assert named_line().project(y, missing="drop").position == pytest.approx(
        [1, np.nan], nan_ok=True
    )


@pytest.mark.parametrize(
    ("x", "message"),
    [
        (np.arange(5.0), r"not shape \(5,\). Use reshape"),
        (np.zeros((2, 2, 2)), r"not shape \(2, 2, 2\)"),
        (None, r"not shape \(\)"),
        (np.zeros((5, 0)), "column"),
        ([[1, 2], [3]], "differ in length"),
        ([["1", "2"]], "not text"),
        (np.eye(3) * 1j, "not complex"),
        (sparse.eye(3), "sparse"),
        ([[0, 0], [1, np.inf], [2, 2]], "row 1, column 1"),
        (pd.DataFrame(), "no columns"),
        (pd.DataFrame({"a": [1, 2], "b": [1, "x"]}), "row 1, column \"b\": .*not 'x'"),
        (pl.DataFrame({"a": [1.0], "day": [1]}).cast({"day": pl.Date}), 'column "day": .*a date'),
        (pd.DataFrame(np.eye(2), columns=["a", "a"]), 'more than one column is named "a"'),
    ],
)
def test_what_is_not_a_table_of_numbers_is_refused(x, message):
    with pytest.raises(midline.InputError, match=message):
        midline.fit(x)


@pytest.mark.parametrize("frame", FRAMES)
def test_a_frame_names_the_curves_columns_and_gives_arrays(frame):
    x, truth = cloud(rows=100)
    data = {"east": x[:, 0], "north": x[:, 1]}
    fit = midline.fit(frame(data))
    assert type(fit.position) is np.ndarray
    assert fit.curve.columns == fit.candidates[-1].curve.columns == ("east", "north")
    assert_same_bits(fit, midline.fit(x, columns=["east", "north"]))
    assert_same_bits(fit, midline.fit(frame({"t": truth} | data), columns=["east", "north"]))


@pytest.mark.parametrize("frame", [*FRAMES, lambda data: pd.DataFrame(data).to_records()])
def test_columns_are_matched_by_name(frame):
    y = frame({"id": ["p", "q"], "b": [1.0, 2.0], "a": [7.0, 8.0]})
    rows = named_line().project(y)
    assert np.c_[rows.position, rows.distance] == pytest.approx(np.array([[7, 1], [8, 2]]))
    assert midline.criterion(y, named_line(), 1).residual == pytest.approx(5)


@pytest.mark.parametrize("frame", FRAMES)
def test_a_mismatch_names_the_columns(frame):
    with pytest.raises(midline.InputError, match=r'lacks the column "b"\. It has "a", "B"'):
        named_line().project(frame({"a": [1.0], "B": [2.0]}))
    with pytest.raises(
        midline.InputError, match=r"the table has 3 columns, but .* 2 columns \(a, b\)"
    ):
        named_line().project(np.zeros((1, 3)))


def test_without_names_on_both_sides_columns_are_taken_in_order():
    unnamed = Curve.polyline([[0, 0], [10, 0]])
    assert unnamed.project(pd.DataFrame({"b": [3], "a": [1]})).position == pytest.approx([3])
    assert named_line().project(pd.DataFrame([[3, 1]])).position == pytest.approx([3])


@pytest.mark.parametrize("wrap", [pd.DataFrame, lambda data: Curve.polyline(pd.DataFrame(data))])
def test_a_start_is_matched_by_name(wrap):
    x = pd.DataFrame({"a": np.arange(20.0), "b": np.arange(20.0)[::-1]})
    fit = midline.fit(x, starts=[wrap({"b": [0.0, 19.0], "a": [19.0, 0.0]})])
    assert fit.curve(0) == pytest.approx([19, 0], abs=1e-6)
