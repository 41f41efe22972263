"""Times and passes on Dask, against the same rows in memory."""

import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from distributed import Client

import midline
from clusters import local_cluster
from midline import InputError
from midline._dask import excerpt

pytestmark = pytest.mark.filterwarnings("ignore::midline.FitWarning")


def eight(t):
    return np.c_[np.sin(5.8 * t + 0.3), 0.5 * np.sin(11.6 * t + 0.6)]


def out_and_back(t):
    along = 1 - abs(2 * t - 1)
    return np.c_[4 * along, np.sin(5 * along)]


def rides(shape, rows, count=3, shuffled=False):
    rng = np.random.default_rng(0)
    t, passes = rng.uniform(size=rows), rng.integers(count, size=rows)
    if not shuffled:
        t, passes = t[np.lexsort((t, passes))], np.sort(passes)
    return shape(t) + rng.normal(0, 0.02, (rows, 2)), 100 * t * (1 + passes), passes


def lazy(values, rows=700):
    return da.from_array(values, chunks=(rows, *values.shape[1:]))


def assert_same(found, expected):
    for name in ("position", "distance", "outlier", "offset"):
        np.testing.assert_array_equal(getattr(found, name), getattr(expected, name))


@pytest.fixture
def small_excerpt(monkeypatch):
    monkeypatch.setattr(excerpt, "_ROWS", 3_000)


X, TIME, PASSES = rides(eight, 2_000, shuffled=True)
WHOLE = midline.fit(X, time=TIME, passes=PASSES)


@pytest.mark.parametrize("given", [np.asarray, lambda values: lazy(values, 450)])
def test_rows_that_fit_in_the_excerpt_give_the_bits_of_the_fit_in_memory(given):
    x = da.from_array(X, chunks=((0, 1, 999, 0, 1_000), 2))
    fit = midline.fit(x, time=given(TIME), passes=given(PASSES))
    assert isinstance(fit.position, da.Array)
    assert_same(fit.compute(), WHOLE)
    assert midline.diagnose(X, fit.compute()).trust == WHOLE.trust


def test_weights_and_dropped_rows_count_as_in_memory():
    x, weights = X.copy(), np.arange(len(X)) % 4.0
    x[::97, 0] = np.nan
    given = {"time": TIME, "passes": PASSES, "missing": "drop"}
    fit = midline.fit(lazy(x), lazy(weights), **given)
    assert_same(fit.compute(), midline.fit(x, weights, **given))


def test_a_cluster_gives_the_same_bits():
    with local_cluster() as cluster, Client(cluster):
        assert_same(midline.fit(lazy(X), time=lazy(TIME), passes=PASSES).compute(), WHOLE)


@pytest.mark.parametrize("kind", ["dates", "zoned", "stages", "nullable"])
def test_columns_of_a_frame_are_read_as_in_memory(kind):
    dates = pd.Series(pd.to_datetime(TIME, unit="s"))
    time = {
        "dates": dates,
        "zoned": dates.dt.tz_localize("Asia/Tokyo"),
        "stages": pd.Series(pd.cut(TIME / (1 + PASSES), 20, labels=list("tsrqponmlkjihgfedcba"))),
        "nullable": pd.Series(TIME.round()).astype("Int64"),
    }[kind]
    frame = pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "when": time, "trip": PASSES.astype(str)})
    frame.loc[:20, "when"] = None
    frame.loc[1_990:, "trip"] = None
    fit = midline.fit(dd.from_pandas(frame, npartitions=3), time="when", passes="trip")
    assert fit.curve.columns == ("a", "b")
    assert_same(fit.compute(), midline.fit(frame, time="when", passes="trip"))


@pytest.mark.parametrize("shuffled", [False, True])
@pytest.mark.parametrize("count", [1, 5])
@pytest.mark.parametrize("shape", [eight, out_and_back])
def test_rides_beyond_the_excerpt_lie_as_in_memory(small_excerpt, shape, count, shuffled):
    x, time, passes = rides(shape, 60_000, count, shuffled)
    whole = midline.fit(x, time=time, passes=passes, closed=False)
    timing = {"time": lazy(time, 7_000), "passes": lazy(passes, 7_000)}
    placed = whole.curve.project(lazy(x, 7_000), **timing).compute()
    apart = abs(placed.position - whole.position) / whole.curve.length
    fit = midline.fit(lazy(x, 7_000), closed=False, **timing).compute()
    moved = abs(fit.position - whole.position) / whole.curve.length
    assert (apart > 1e-9).mean() < 0.02
    assert apart.max() < (0.01 if shape is eight else 0.05)
    true_length = np.linalg.norm(np.diff(shape(np.linspace(0, 1, 9_999)), axis=0), axis=1).sum()
    assert fit.curve.length == pytest.approx(true_length, rel=0.02)
    # One ride alone does not settle where it turns back, and every later position moves with that.
    assert np.quantile(moved, 0.99) < (0.08 if (shape, count) == (out_and_back, 1) else 0.015)


def test_passes_within_chunks_are_placed_exactly_however_many(small_excerpt):
    x, time, passes = rides(eight, 20_000, 100)
    chunks = tuple(np.bincount(passes // 10).tolist())
    placed = WHOLE.curve.project(da.from_array(x, (chunks, 2)), time=time, passes=passes)
    assert_same(placed.compute(), WHOLE.curve.project(x, time=time, passes=passes))


def test_the_excerpt_is_bounded_and_its_weights_stand_for_all_rows(small_excerpt):
    x, time, passes = rides(eight, 60_000, 150)
    timing = midline._dask.timing(time, passes, lazy(x, 7_000))
    rows = excerpt.to_fit(lazy(x, 7_000), None, timing, [], 0)
    assert 3_000 < len(rows.source) < 6_500
    assert rows.weights.sum() == pytest.approx(len(x), rel=0.05)


def test_the_chunks_do_not_change_the_curve(small_excerpt):
    x, time, passes = rides(eight, 10_000, shuffled=True)
    one, other = (midline.fit(lazy(x, rows), time=time, passes=passes) for rows in (900, 4_000))
    assert one.curve.to_json() == other.curve.to_json()


def test_a_root_outside_the_draw_starts_the_loop(small_excerpt):
    turn = np.linspace(0, 4 * np.pi, 20_000)
    x = np.c_[np.cos(turn), np.sin(turn)] + np.random.default_rng(0).normal(0, 0.02, (20_000, 2))
    fit = midline.fit(lazy(x, 7_000), time=turn, closed=True, root=12_345)
    assert np.linalg.norm(fit.curve(0) - x[12_345]) < 0.1
    assert (
        fit.options["root"] == midline.fit(x, time=turn, closed=True, root=12_345).options["root"]
    )


@pytest.mark.parametrize(("where", "value"), [("x", np.nan), ("time", np.inf), ("weights", -1)])
def test_a_bad_row_outside_the_draw_is_refused_by_its_number(small_excerpt, where, value):
    x, time, _ = rides(eight, 30_000, 1)
    given = {"x": x, "time": time, "weights": np.ones(len(x))}
    given[where][23_456] = value
    with pytest.raises(InputError, match="row 23456"):
        midline.fit(**{name: lazy(values, 7_000) for name, values in given.items()})


def test_what_cannot_be_honoured_is_refused(small_excerpt):
    with pytest.raises(InputError, match="Convert text first"):
        midline.fit(lazy(X), time=lazy(TIME.astype(str)))
    with pytest.raises(InputError, match="needs time"):
        WHOLE.curve.project(lazy(X), passes=PASSES)
    with pytest.raises(InputError, match="time must have one value for each of the 2000 rows"):
        midline.fit(lazy(X), time=lazy(TIME[1:]))
    with pytest.raises(InputError, match="both set the route"):
        midline.fit(lazy(X), time=TIME, starts="pca")
    x, time, passes = rides(eight, 20_000, 100, shuffled=True)
    with pytest.raises(InputError, match="Sort the rows by their pass"):
        WHOLE.curve.project(lazy(x, 7_000), time=time, passes=passes)


def test_a_frames_times_are_no_coordinates_of_a_curve_without_names():
    curve = midline.fit(X, time=TIME, passes=PASSES).curve
    frame = pd.DataFrame({"a": X[:, 0], "t": TIME, "b": X[:, 1], "ride": PASSES})
    expected = curve.project(X, time=TIME, passes=PASSES)
    assert_same(curve.project(frame, time="t", passes="ride"), expected)
