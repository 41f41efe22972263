"""`midline lineages`, and `midline project` with a tree."""

from pathlib import Path

import anndata
import numpy as np
import pandas as pd
import polars as pl
import pytest

import midline
from forks import PATHS, forks

X, LABELS, TRUTH = forks()
NUMBERS = np.unique(LABELS, return_inverse=True)[1] + 5
FRAME = pl.DataFrame({"id": [f"c{i}" for i in range(480)], "x": X[:, 0], "y": X[:, 1]})
FRAME = FRAME.with_columns(type=LABELS)
ADDED = [f"{name}_{k}" for k in (1, 2, 3) for name in ("position", "weight")]
ADDED += ["position", "distance", "outlier"]
GIVEN = "lineages t.csv --clusters type --root stem"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    FRAME.write_csv("t.csv")


def assert_holds(rows, result):
    for field, pattern in (("position", r"^position_\d$"), ("weights", r"^weight_\d$")):
        written = rows.select(pl.col(pattern).cast(float)).to_numpy()
        np.testing.assert_array_equal(written, getattr(result, field))
    np.testing.assert_array_equal(rows["position"], result.mean_position)
    np.testing.assert_array_equal(rows["distance"], result.distance)


def test_it_adds_the_librarys_results_and_sums_them_up(run):
    done = run(GIVEN)
    assert done.rows.columns == FRAME.columns + ADDED
    assert done.rows.select(FRAME.columns).equals(FRAME)
    assert_holds(done.rows, midline.lineages(X, LABELS, "stem"))
    assert "lineage 3 stem > fork > down > deep" in done.err
    assert run(GIVEN, "-q").err == ""


def test_its_options_reach_the_library(run):
    rows = run(f"{GIVEN} --end up,top --df 4 --standardize --resamples 9 --seed 3").rows
    options = {"ends": ["up", "top"], "df": 4, "standardize": True, "resamples": 9, "seed": 3}
    assert_holds(rows, midline.lineages(X, LABELS, "stem", **options))


@pytest.mark.parametrize("kind", [pl.Int64, pl.Float64])
def test_numeric_clusters_are_labels_and_no_coordinate(run, kind):
    labels = pl.Series([None, -1, *NUMBERS[2:].tolist()]).cast(kind)
    FRAME.with_columns(type=labels).write_csv("t.csv")
    done = run(f"lineages t.csv --clusters type --root {NUMBERS[0]} --save tree.json")
    result, tree = midline.lineages(X, labels, NUMBERS[0]), midline.Tree.load("tree.json")
    assert_holds(done.rows, result)
    assert (tree.columns, tree.paths) == (("x", "y"), result.paths)
    assert "2 rows in none" in done.err


def test_clusters_are_found_from_a_row_and_can_be_used_again(run):
    first = np.argmin(TRUTH)
    assert run(f"lineages t.csv --root c{first} -o found.csv").status == 0
    rows = pl.read_csv("found.csv")
    assert rows.columns == [*FRAME.columns, *ADDED, "midline_cluster"]
    assert rows["midline_cluster"][int(first)] == 0
    assert run(f"lineages found.csv --root c{first}").rows.equals(rows)
    assert run("lineages found.csv --clusters midline_cluster --root 0 -o given.csv").status == 0
    assert pl.read_csv("given.csv").columns == [*FRAME.columns, "midline_cluster", *ADDED]
    assert "columns   x, y\n" in run("fit given.csv").err


@pytest.mark.parametrize("name", ["out.csv", "out.parquet"])
def test_a_rerun_replaces_the_results(run, name):
    assert run(GIVEN, "-o", name).status == 0
    assert run(GIVEN.replace("t.csv", name)).rows.equals(run(GIVEN).rows)
    assert run(f"fit {name}").rows.columns == [*FRAME.columns, "position", "distance", "outlier"]


def test_a_users_column_with_a_results_name_is_kept(run):
    FRAME.rename({"x": "position_1", "y": "weight_1"}).drop("type").write_csv("own.csv")
    assert run("fit own.csv -o fitted.csv").status == 0
    assert "columns   position_1, weight_1\n" in run("fit fitted.csv").err
    assert run("lineages own.csv --root c0 -o out.csv --save tree.json").status == 0
    rows = pl.read_csv("out.csv")
    np.testing.assert_array_equal(rows["input_position_1"], X[:, 0])
    assert run("project tree.json out.csv").rows.equals(rows.drop("midline_cluster"))


def test_a_saved_tree_places_rows_by_column_name(run):
    rows = run(GIVEN, "--save", "tree.json", "--plot", "tree.svg").rows
    assert midline.Tree.load("tree.json").paths == PATHS
    assert "<!-- deep -->" in Path("tree.svg").read_text()
    FRAME[:50].select("y", "x").write_csv("new.csv")
    placed = run("project tree.json new.csv --plot new.png").rows
    assert placed.write_csv() == rows[:50].select(placed.columns).write_csv()
    assert Path("new.png").stat().st_size > 0


def test_rows_can_stand_for_the_root_cluster(run):
    assert run("lineages t.csv --clusters type --root id=c3").rows.equals(run(GIVEN).rows)


def test_a_dropped_row_has_empty_results(run):
    FRAME.with_columns(y=FRAME["y"].clone().scatter(3, None)).write_csv("t.csv")
    assert 'line 5, column "y"' in run(GIVEN).err
    assert run(GIVEN, "--missing", "drop").rows.select(ADDED).row(3) == (None, 0) * 3 + (None,) * 3


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--clusters type --root stalk", '"stalk" is not a cluster. The labels in column "type"'),
        ("--clusters type", "pass --root with the cluster where the lineages begin. The labels"),
        ("--clusters type --root stem --root tip", '--root "tip" is not a cluster'),
        ("--clusters type --root stem --end tail", '--end "tail" is not a cluster'),
        ("--clusters kind --root stem", 'no column "kind"'),
        ("--clusters x --columns x,y --root 1", "both a coordinate and the clusters"),
        ("--clusters type --root stem --df 1", "--df"),
        ("--clusters type --root stem --resamples 999999", "--resamples may be at most 10,000"),
        ("--root c1 --end top", "needs --clusters"),
        ("--root stem", "pass --clusters too"),
        ("", "say where the lineages begin"),
    ],
)
def test_bad_options_are_refused(run, words, message):
    done = run(f"lineages t.csv -o out.csv {words}")
    assert (done.status, Path("out.csv").exists()) == (2, False)
    assert message in done.err


@pytest.mark.parametrize("kind", [str, int])
def test_an_h5ad_file_gets_what_the_tool_would_store(run, kind):
    labels = NUMBERS.astype(kind)
    obs = pd.DataFrame({"leiden": pd.Categorical(labels)}, index=FRAME["id"].to_list())
    cells = anndata.AnnData(obs=obs, obsm={"X_pca": X})
    cells.write_h5ad("in.h5ad")
    done = run(
        f"lineages in.h5ad --clusters leiden --root {labels[0]} --df 6 -o out.h5ad --save t.json"
    )
    assert done.status == 0, done.err
    midline.tl.lineages(cells, "leiden", labels[0], df=6)
    written = anndata.read_h5ad("out.h5ad")
    pd.testing.assert_frame_equal(written.obs, cells.obs)
    np.testing.assert_equal(dict(written.obsm), dict(cells.obsm))
    for name in ("tree", "params"):
        np.testing.assert_equal(*(each.uns["midline_lineages"][name] for each in (written, cells)))
    assert run("project t.json in.h5ad -o placed.h5ad").status == 0
    np.testing.assert_equal(dict(anndata.read_h5ad("placed.h5ad").obsm), dict(cells.obsm))
