"""`midline trends`."""

from pathlib import Path

import anndata
import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse

import midline
from forks import forks

X, LABELS, TRUTH = forks()
NAMES = ["rise", 'a,"b"', "flat"]
GENES = np.random.default_rng(0).poisson(np.c_[TRUTH, np.abs(X[:, 1]), np.ones(480)])
IDS = [f"c{i}" for i in range(480)]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pl.DataFrame({"id": IDS, "x": X[:, 0], "y": X[:, 1], "type": LABELS}).write_csv("t.csv")
    pl.DataFrame(GENES, NAMES).insert_column(0, pl.Series("id", IDS)).write_csv("genes.csv")


def assert_holds(rows, found):
    for name, values in found.table().items():
        np.testing.assert_array_equal(rows[name], values)


def test_it_takes_the_position_that_fit_wrote(run):
    position = run("fit t.csv").rows["position"]
    run("fit t.csv -o fitted.csv")
    done = run("trends fitted.csv --plot heat.png")
    assert_holds(done.rows, midline.trends(position, X, names=["x", "y"]))
    assert "2 with q up to 0.05" in done.err
    assert Path("heat.png").read_bytes().startswith(b"\x89PNG")


def test_lineages_each_get_rows_and_features_may_be_in_another_table(run):
    run("lineages t.csv --clusters type --root stem -o placed.csv")
    run("trends placed.csv --features genes.csv -o out.parquet --plot p.svg --show rise,flat")
    rows = pl.read_parquet("out.parquet")
    expected = midline.trends(midline.lineages(X, LABELS, "stem"), GENES, names=NAMES)
    for number, found in enumerate(expected, 1):
        assert_holds(rows.filter(lineage=number), found)
    assert "lineage 3" in Path("p.svg").read_text()


def test_the_options_reach_the_library(run):
    done = run("trends genes.csv --position rise --weights flat --df 4 --period 7")
    expected = midline.trends(
        GENES[:, 0], GENES[:, 1], weights=GENES[:, 2], df=4, period=7, names=NAMES[1:2]
    )
    assert_holds(done.rows, expected)


def test_a_saved_loop_gives_the_period(run):
    run("fit t.csv --closed -o fitted.csv --save loop.json")
    length = midline.Curve.load("loop.json").length
    assert f"on a loop of {length:.6g}" in run("trends fitted.csv --curve loop.json").err


@pytest.mark.parametrize("fit", ["fit", "lineages --clusters type --root stem"])
def test_an_h5ad_gives_its_fit_and_its_genes_and_takes_the_results(run, fit):
    cells = anndata.AnnData(
        obs=pd.DataFrame({"type": LABELS}, IDS), var=pd.DataFrame(index=NAMES), obsm={"X_pca": X}
    )
    cells.layers["counts"] = sparse.csr_matrix(GENES)
    cells.write_h5ad("c.h5ad")
    run(f"{fit} c.h5ad -o c.h5ad")
    rows = run("trends c.h5ad --layer counts --ignore flat").rows
    run("trends c.h5ad --layer counts --ignore flat -o c.h5ad")
    stored = anndata.read_h5ad("c.h5ad")
    expected = midline.tl.trends(stored, layer="counts", genes=NAMES[:2], copy=True)
    lineage = None if fit == "fit" else 0
    for data in (stored, expected):
        assert_holds(rows[:2], midline.tl.get_trends(data, lineage=lineage))


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("t.csv", "has no positions. Run midline fit"),
        ("t.csv --position type", 'line 2, column "type": "stem" is not a number'),
        ("t.csv --position x --ignore y", "no numeric column to test"),
        ("t.csv --position x --df 1", "--df must be from 2"),
        ("t.csv --position x -o t.csv", "would replace the input"),
        ("t.csv --position x -o out.h5ad", "the input's own genes"),
        ("t.csv --position x --plot p.png --show z", 'no feature is named "z"'),
        ("t.csv --position x --features turned.csv", 'line 2, column "id": "c479" stands where'),
        ("t.csv --position x --features gap.csv", 'line 4, column "flat": the value is missing'),
    ],
)
def test_bad_input_is_named(run, command, message):
    genes = pl.read_csv("genes.csv")
    genes.reverse().write_csv("turned.csv")
    genes.with_columns(flat=genes["flat"].scatter(2, None)).write_csv("gap.csv")
    done = run(f"trends {command}")
    assert done.status == 2
    assert message in done.err
