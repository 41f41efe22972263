"""Fits and projections of Dask arrays, against the same rows in memory."""

import os
import pickle
import signal
from contextlib import suppress

import dask
import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from distributed import Client
from matplotlib.figure import Figure

import midline
from clusters import local_cluster
from midline import InputError
from workloads import points

ROWS = 60_000  # more than the search samples
X, T = points("spiral", ROWS, 3)
LAZY = da.from_array(X, chunks=(15_000, 3))
FEW = X[:2_000]
LINE = midline.Curve.spline(X[np.argsort(T)[::5_000]])


@pytest.fixture(scope="module")
def whole():
    return midline.fit(X)


@pytest.fixture(scope="module")
def cluster():
    with local_cluster() as cluster:
        yield cluster


@pytest.fixture
def client(cluster):
    with Client(cluster) as client:
        yield client


def assert_agree(lazy, position, length):
    assert lazy.curve.length == pytest.approx(length, rel=0.005)
    apart = np.abs(lazy.position.compute() - position)
    assert np.array_equal(np.isnan(apart), np.isnan(position))
    assert np.nanquantile(apart, 0.99) < 0.005 * length


def refuse_to_compute(*_, **__):
    raise AssertionError("something was computed")


def test_a_cluster_finds_the_curve_of_the_fit_in_memory(client, whole):
    fit = midline.fit(LAZY)
    assert_agree(fit, whole.position, whole.curve.length)
    assert fit.converged
    assert fit.variance_explained == pytest.approx(whole.variance_explained, abs=1e-4)


def test_sorted_rows_in_empty_and_uneven_chunks_make_no_difference(client, whole):
    order = np.argsort(T)
    chunks = (0, 1, 40_000, 0, 0, 7, 992, 9_000, 5_000, 5_000, 0)
    fit = midline.fit(da.from_array(X[order], chunks=(chunks, 3)).persist())
    assert_agree(fit, whole.position[order], whole.curve.length)


def test_a_worker_killed_during_a_pass_changes_no_bit(client, tmp_path):
    armed, fired = tmp_path / "armed", tmp_path / "fired"

    def read(chunk):
        with suppress(FileNotFoundError):
            armed.rename(fired)  # only one task can
            os.kill(os.getpid(), signal.SIGKILL)
        return chunk

    def arm(step):
        if step.stage == "descent" and not fired.exists():
            armed.touch()

    before = set(client.run(os.getpid).values())
    fit = midline.fit(LAZY.map_blocks(read, meta=X[:0]), progress=arm)
    assert fired.exists()
    client.wait_for_workers(2)
    assert set(client.run(os.getpid).values()) != before
    with dask.config.set(scheduler="synchronous"):
        assert fit.curve.to_json() == midline.fit(LAZY).curve.to_json()


def test_a_bad_cell_on_a_worker_is_named_among_all_rows(client):
    x = FEW.copy()
    x[1_234, 1] = np.nan
    lazy = da.from_array(x, chunks=(500, 3))
    with pytest.raises(InputError, match='row 1234, column "b"') as fitting:
        midline.fit(lazy, columns=["a", "b", "c"])
    with pytest.raises(InputError, match="row 1234, column 1") as projecting:
        LINE.project(lazy).compute()
    for caught in (fitting, projecting):
        assert (caught.value.row, caught.value.column) == (1_234, 1)


@pytest.mark.parametrize("wrap", [np.asarray, lambda values: da.from_array(values, chunks=777)])
def test_weights_root_and_missing_rows_act_as_in_memory(client, wrap):
    x, t = FEW.copy(), T[: len(FEW)]
    x[::50, 0] = np.nan
    weights, root = np.where(t > 0.5, 0, 2 + t), (t > 0.4) & (t < 0.5) & ~np.isnan(x[:, 0])
    expected = midline.fit(x, weights, root=root, missing="drop")
    lazy = da.from_array(x, chunks=((900, 0, 1_100), 3))
    fit = midline.fit(lazy, wrap(weights), root=wrap(root), missing="drop")
    assert_agree(fit, expected.position, expected.curve.length)


def test_unknown_sizes_split_columns_and_float32_are_taken():
    lazy = da.from_array(FEW.astype(np.float32), chunks=(300, 2))
    kept = lazy[lazy[:, 0] > -0.9]
    expected = midline.fit(kept.compute(), standardize=True)
    assert_agree(midline.fit(kept, standardize=True), expected.position, expected.curve.length)
    assert np.isnan(kept.shape[0])


def test_a_data_frame_gives_its_columns_by_name(tmp_path):
    frame = pd.DataFrame(FEW, columns=["a", "b", "c"]).assign(label="x")
    dd.from_pandas(frame, npartitions=3).to_parquet(tmp_path)
    lazy = dd.read_parquet(tmp_path)
    expected = midline.fit(frame, frame["a"] ** 2, columns=["c", "a", "b"])
    fit = midline.fit(lazy, lazy["a"] ** 2, columns=["c", "a", "b"])
    assert_agree(fit, expected.position, expected.curve.length)
    placed = fit.curve.project(lazy).compute()
    assert np.array_equal(placed.position, fit.curve.project(frame).position)
    with pytest.raises(InputError, match='column "label": a coordinate must be a real number'):
        midline.fit(lazy)


@pytest.mark.parametrize("known", [True, False])
def test_a_projection_is_lazy_and_exact(known):
    x = (100 * FEW).astype(int)
    lazy = da.from_array(x, chunks=((0, 1_500, 500), (1, 2)))
    with dask.config.set(scheduler=refuse_to_compute):
        rows = LINE.project(lazy if known else lazy[lazy[:, 0] < 1e9])
        assert "not yet computed" in repr(rows)
        assert rows.projected.shape[1] == 3
    expected, computed = LINE.project(x), rows.compute()
    for name in ("position", "distance", "outlier", "projected"):
        for found in (getattr(rows, name).compute(), getattr(computed, name)):
            np.testing.assert_array_equal(found, getattr(expected, name), strict=True)


def test_a_lazy_fit_prints_pickles_and_draws_but_is_diagnosed_only_once_computed():
    lazy = da.from_array(FEW, chunks=(700, 3))
    fit = midline.fit(lazy)
    with dask.config.set(scheduler=refuse_to_compute):
        assert "2,000 rows on Dask" in repr(pickle.loads(pickle.dumps(fit)))
        for check in (midline.diagnose, midline.bootstrap):
            with pytest.raises(InputError, match=r"fit\.compute\(\)"):
                check(lazy, fit)
    assert len(midline.bootstrap(FEW, fit.compute(), replicates=20).interval(0.5)) == len(FEW)
    drawn = [
        midline.plot.curve(x, rows, color=T[:2_000], ax=Figure().add_subplot()).collections[0]
        for x, rows in ((lazy, fit), (FEW, fit.compute()))
    ]
    assert np.array_equal(drawn[0].get_offsets(), drawn[1].get_offsets())
    assert np.array_equal(drawn[0].get_array(), drawn[1].get_array())


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: midline.fit(LAZY[:, 0]), "a row for each point"),
        (lambda: midline.fit(LAZY.astype(complex)), "not complex"),
        (lambda: midline.fit(LAZY[:0]), "row"),
        (lambda: midline.fit(LAZY, da.ones(5)), "each of the 60000 rows"),
        (lambda: midline.fit(LAZY, root=ROWS), "root"),
        (lambda: midline.fit(LAZY, np.r_[np.ones(ROWS - 1), -1]), "row 59999"),
        (lambda: LINE.project(LAZY[:, :2]), "but the curve has 3 columns"),
        (lambda: midline.criterion(LAZY, LINE, 1), "must be in memory"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(InputError, match=message):
        call()
