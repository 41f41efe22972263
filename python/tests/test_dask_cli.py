"""The commands on tables that are read in chunks, against the same tables in memory."""

import socket
from pathlib import Path

import numpy as np
import polars as pl
import pytest
import zarr

import midline
from clusters import local_cluster
from forks import forks
from midline.cli import main
from workloads import points

X, T = points("parabola", 3_000, 3)
FRAME = pl.DataFrame(
    {"id": [f"s{row}" for row in range(len(X))], "x": X[:, 0], "it's": X[:, 1], "z.1": X[:, 2]}
).with_columns(w=pl.Series(2 + T))
RESULTS = ["position", "distance", "outlier"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("midline.tables.chunked._CHUNK_CELLS", 2_000)
    monkeypatch.setattr("midline.tables.chunked._HEAD_CELLS", 300)
    monkeypatch.setattr("midline.cli.large._BATCH_ROWS", 1_500)
    FRAME.write_parquet("t.parquet", row_group_size=250)


@pytest.fixture
def little_memory(monkeypatch):
    monkeypatch.setattr("midline.tables.engine.Engine.memory", 50_000)


@pytest.fixture
def run(capsys):
    def run(words, status=0):
        with pytest.raises(SystemExit) as stopped:
            main(words.split())
        message = capsys.readouterr().err
        assert stopped.value.code == status, message
        return message

    return run


def assert_placed(rows, x):
    expected = midline.Curve.load("c.json").project(x, missing="drop")
    np.testing.assert_array_equal(rows["position"].to_numpy(), expected.position)
    np.testing.assert_array_equal(rows["distance"].to_numpy(), expected.distance)
    assert rows["outlier"].is_null().to_list() == np.isnan(expected.position).tolist()


def test_parquet_beyond_memory_keeps_its_rows_and_columns(run, little_memory):
    last = int(T.argmax())
    options = f"--weights w --root s{last} --plot p.png --color w --save c.json"
    assert "on Dask" in run(f"fit t.parquet -o t.parquet {options}")
    rows = pl.read_parquet("t.parquet")
    assert rows.drop(RESULTS).equals(FRAME)
    assert_placed(rows, X)
    expected = midline.fit(X, 2 + T, root=last)
    assert np.abs(rows["position"] - expected.position).max() < 0.005 * expected.curve.length

    assert "replaced the earlier" in run("project c.json t.parquet -o again.csv")
    assert pl.read_csv("again.csv").equals(rows)


@pytest.mark.parametrize("name", ["t.npy", "t.zarr"])
def test_an_array_beyond_memory_keeps_its_rows(run, little_memory, name):
    x = X.copy()
    x[2_500, 1] = np.nan
    np.save("t.npy", x.astype(">f8"))
    zarr.create_array("t.zarr", data=x, chunks=(256, 2))
    assert f'{name}, row 2501, column "column2"' in run(f"fit {name} -o out.csv", 2)
    run(f"fit {name} -o out.csv --missing drop --save c.json --root column1={x[7, 0]}")
    rows = pl.read_csv("out.csv")
    np.testing.assert_array_equal(rows.drop(RESULTS).to_numpy(), x)
    assert_placed(rows, x)


def test_a_bad_row_in_the_last_chunk_leaves_the_output_as_it_was(run, little_memory):
    midline.fit(X).curve.save("c.json")
    np.save("t.npy", np.r_[X, [[0, np.inf, 0]]])
    Path("out.csv").write_text("earlier")
    assert "t.npy, row 3001" in run("project c.json t.npy -o out.csv", 2)
    assert Path("out.csv").read_text() == "earlier"


def test_a_scheduler_does_the_work(run):
    with local_cluster() as cluster:
        on = f"--scheduler {cluster.scheduler_address}"
        run(f"fit t.parquet --ignore w -o fit.parquet --save c.json {on}")
        tasks = cluster.scheduler.n_tasks
        run(f"project c.json t.parquet -o placed.parquet {on}")
        assert cluster.scheduler.n_tasks > tasks > 0
    rows = pl.read_parquet("fit.parquet")
    assert rows.drop(RESULTS).equals(FRAME)
    assert_placed(rows, X)
    assert pl.read_parquet("placed.parquet").equals(rows)


def test_an_absent_scheduler_is_reported(run, monkeypatch):
    monkeypatch.setattr("midline.cli.large._PATIENCE", 0.2)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        message = run(f"fit t.parquet --scheduler 127.0.0.1:{silent.getsockname()[1]}", 2)
    assert "cannot reach a Dask scheduler" in message


def test_what_cannot_be_read_in_chunks_is_refused_with_a_way_out(run, little_memory, monkeypatch):
    FRAME.write_csv("t.csv")
    assert "to_parquet" in run("fit t.csv", 2)
    assert "not a Zarr array" in run("fit .", 2)
    assert "memory available" in run("fit t.parquet --classic", 2)
    monkeypatch.setattr("midline.cli.large.find_spec", lambda name: None)
    assert "midline[dask]" in run("fit t.parquet", 2)


def test_a_table_beyond_memory_is_placed_on_a_tree(run, request):
    x, labels, _ = forks(400)
    midline.lineages(x, labels, "stem", columns=["a", "b"], resamples=0).save("tree.json")
    pl.DataFrame({"b": x[:, 1], "a": x[:, 0]}).write_parquet("f.parquet", row_group_size=250)
    assert "on Dask" not in run("project tree.json f.parquet -o whole.parquet")
    request.getfixturevalue("little_memory")
    assert "on Dask" in run("project tree.json f.parquet -o chunked.parquet --plot p.png")
    assert pl.read_parquet("chunked.parquet").equals(pl.read_parquet("whole.parquet"))


@pytest.mark.parametrize("kinds", [(pl.Float64, pl.Int64), (pl.Datetime("ms"), pl.String)])
def test_a_table_beyond_memory_takes_times_and_passes(run, request, kinds):
    when = pl.Series((T * 1e8).astype(int)).cast(kinds[0])
    trip = pl.Series(np.arange(len(T)) % 3).cast(kinds[1])
    rides = FRAME.drop("w").with_columns(when=when, trip=trip)
    rides.write_parquet("t.parquet", row_group_size=250)
    timing = "--time when --passes trip"
    assert "on Dask" not in run(f"fit t.parquet -o whole.parquet {timing}")
    request.getfixturevalue("little_memory")
    assert "on Dask" in run(f"fit t.parquet -o fitted.parquet --save c.json {timing}")
    assert "on Dask" in run(f"project c.json t.parquet -o placed.parquet {timing}")
    for name in ("fitted.parquet", "placed.parquet"):
        assert pl.read_parquet(name).equals(pl.read_parquet("whole.parquet"))
