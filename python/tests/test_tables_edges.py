"""Files that are easy to damage or to misread."""

import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import midline
from synthetic import cloud

X, TRUTH = cloud(rows=200)
FRAME = pd.DataFrame(X, columns=["a", "b"])
POSITION = midline.fit(X).position
RESULTS = ["position", "distance", "outlier"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("label", ["5 µm", "±2°", "Ångström", "naïve — “T”", "é"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_comes_back_as_it_was(label, encoding, run):
    FRAME.assign(note=[label] + ["plain"] * 199).to_csv("t.csv", index=False, encoding=encoding)
    assert run("fit t.csv").rows["note"][0] == label


def test_parquet_gives_back_every_type_and_fits_only_the_numbers(run):
    frame = FRAME.assign(
        wait=pd.to_timedelta(np.arange(200), "h"),
        month=pd.period_range("2001-01", periods=200, freq="M"),
        when=pd.date_range("2001-01-01", periods=200, tz="Europe/Oslo"),
        size=pd.Categorical.from_codes(np.arange(200) % 3, ["S", "M", "L"], ordered=True),
    ).set_axis(pd.Index([f"r{i}" for i in range(200)], name="sample"))
    frame.to_parquet("t.parquet")
    for _ in range(2):
        assert run("fit t.parquet -o t.parquet").status == 0
        rows = pd.read_parquet("t.parquet")
        pd.testing.assert_frame_equal(rows.drop(columns=RESULTS), frame)
        np.testing.assert_array_equal(rows["position"], POSITION)


@pytest.mark.parametrize(
    "frame",
    [
        pd.DataFrame(X),
        pd.DataFrame(X, columns=pd.MultiIndex.from_tuples([("p", "a"), ("p", "b")])),
        FRAME.assign(position=pd.array(["here"] * 200, "string")),
        FRAME.set_axis(pd.Index([f"r{i}" for i in range(200)], name="distance")),
    ],
    ids=["numbered", "two levels", "column", "index"],
)
def test_pandas_opens_parquet_output_and_gets_numbers(frame, run):
    frame.to_parquet("t.parquet")
    assert run("fit t.parquet -o o.parquet").status == 0
    rows = pd.read_parquet("o.parquet")
    assert rows["position"].dtype == rows["distance"].dtype == float
    np.testing.assert_array_equal(rows["position"], POSITION)
    np.testing.assert_array_equal(rows.drop(columns=RESULTS), frame)
    assert rows.index.tolist() == frame.index.tolist()


def test_two_stray_quotation_marks_are_named(run, tmp_path):
    notes = ["fine"] * 200
    notes[20], notes[120] = '"open', 'shut"'
    lines = [f"{a},{note},{b}" for (a, b), note in zip(X, notes, strict=True)]
    (tmp_path / "t.csv").write_text("\n".join(["a,note,b", *lines]))
    assert "line 22: a quotation mark opens a cell that runs on to line 122" in run("fit t.csv").err


def test_a_cell_of_several_lines_is_not_taken_for_that(run):
    FRAME.assign(note="one, two\nthree, 4").to_csv("t.csv", index=False)
    np.testing.assert_array_equal(run("fit t.csv").rows["position"], POSITION)


def test_a_cluster_may_be_named_none_but_not_differ_only_in_case(run):
    labels = np.array(["none", "low", "high"])[(3 * TRUTH).astype(int)]
    FRAME.assign(dose=labels).to_csv("t.csv", index=False)
    assert "none > low > high" in run("lineages t.csv --clusters dose --root none").err
    FRAME.assign(dose=["LOW", *labels[1:]]).to_csv("t.csv", index=False)
    assert "differ only in case" in run("lineages t.csv --clusters dose --root none").err


@pytest.mark.parametrize(("megabytes", "status"), [("0", 0), ("0.01", 2)])
def test_slurms_limit_is_kept_and_zero_is_none(megabytes, status):
    FRAME.to_csv("t.csv", index=False)
    command = [sys.executable, "-m", "midline", "fit", "t.csv"]
    environment = os.environ | {"SLURM_MEM_PER_NODE": megabytes}
    assert subprocess.run(command, env=environment, capture_output=True).returncode == status
