"""Lineages with several roots, clusters off the tree, split labels and weights."""

import pickle

import anndata
import numpy as np
import pandas as pd
import polars as pl
import pytest
from matplotlib.figure import Figure

import midline
from cells import reread
from forks import assert_same_rows
from midline import FitWarning, InputError, tl

pytestmark = pytest.mark.filterwarnings("ignore::midline.FitWarning")


def scene():
    """A fork from "stem", a line from "A" beside it, and a clump that nothing leads to."""
    rng = np.random.default_rng(0)
    t, side, s = rng.uniform(0, 3, 600), rng.choice([-1, 1], 600), rng.uniform(0, 3, 300)
    fork, line = np.c_[t, side * np.maximum(t - 1.5, 0)], np.c_[s, np.full(300, -7)]
    x = np.vstack([fork, line, np.tile([12, 6], (60, 1))]) + rng.normal(0, 0.08, (960, 2))
    labels = np.r_[
        np.select([t < 1, t < 2, side < 0], ["stem", "fork", "down"], "up"),
        np.where(s < 1.5, "A", "B"),
        ["$x^$"] * 60,
    ]
    return x, labels, np.r_[t, s, np.full(60, np.nan)]


X, LABELS, TIME = scene()
OFF = np.isnan(TIME)
PATHS = [["stem", "fork", "down"], ["stem", "fork", "up"], ["A", "B"]]
# The fork alone, by days. The last day spans both branches.
DAYS = np.digitize(TIME[:600], [1, 2]) + 1
WEIGHTS = np.arange(960) % 3


@pytest.fixture(scope="module")
def forest():
    return midline.lineages(X, LABELS, ["stem", "A"])


@pytest.fixture
def ax():
    return Figure(layout="constrained").add_subplot()


def texts(ax):
    return {text.get_text() for text in [*ax.texts, *ax.get_legend().get_texts()]}


def named(result, kind):
    return [finding.clusters for finding in result.findings if finding.kind == kind]


def test_each_root_has_a_tree_that_orders_its_rows(forest):
    assert (forest.paths, forest.tree.roots) == (PATHS, ["stem", "A"])
    assert forest.converged
    assert forest.tree.shared_length(0, 2) == 0
    assert np.isnan(forest.position[:600, 2]).all()
    assert np.isnan(forest.position[600:, :2]).all()
    assert np.corrcoef(forest.mean_position[~OFF], TIME[~OFF])[0, 1] > 0.97


@pytest.mark.parametrize(
    "root", [("stem", "A"), np.array(["stem", "A"]), pd.Series(["stem", "A", "A"])]
)
def test_roots_come_in_any_collection(forest, root):
    assert_same_rows(midline.lineages(X, LABELS, root), forest)


def test_a_tuple_that_is_a_label_is_one_root():
    labels = [("day", int(day)) for day in DAYS[X[:600, 1] > -0.3]]
    found = midline.lineages(X[:600][X[:600, 1] > -0.3], labels, ("day", 1), resamples=0)
    assert found.tree.roots == [("day", 1)]


def test_root_rows_in_several_places_give_several_trees():
    assert midline.lineages(X, LABELS, root_rows=TIME < 0.3).paths == PATHS
    assert len(midline.lineages(X, root=TIME < 0.3).tree.roots) == 2


@pytest.mark.parametrize(
    ("root", "message"),
    [
        (["stem", "stalk"], '"stalk" is not a cluster'),
        ([], "pass root_rows"),
        (TIME < 0.3, "pass root_rows"),
        (np.where(TIME < 0.3), "pass root_rows"),
    ],
)
def test_bad_roots_are_refused(root, message):
    with pytest.raises(InputError, match=message):
        midline.lineages(X, LABELS, root)


def test_a_disconnected_cluster_is_told_and_has_no_positions():
    with pytest.warns(FitWarning, match=r"\$x\^\$"):
        found = midline.lineages(X, LABELS, ["stem", "A"])
    assert named(found, "disconnected") == [("$x^$",)]
    np.testing.assert_array_equal(np.isnan(found.mean_position), OFF)
    assert found.outlier[OFF].all()
    assert (found.distance[OFF] > 5).all()
    text = " ".join(repr(found).split())
    assert text.startswith(f"{found.verdict} 3 lineages from stem, A ")
    assert "(60 on no lineage)" in text
    assert "(off the tree: $x^$)" in text
    assert text.count(found.findings[0].message) == 1


def test_a_forest_survives_its_file_and_a_pickle(forest):
    assert_same_rows(midline.Tree.from_json(forest.tree.to_json()).project(X), forest)
    again = pickle.loads(pickle.dumps(forest))
    assert_same_rows(again.project(X), forest)
    assert repr(again) == repr(forest)


def test_a_split_label_gives_way_to_its_parts_and_the_rest_keep_their_type():
    found = midline.lineages(X[:600], DAYS, 1)
    assert found.labels == [1, 2, "3 (1)", "3 (2)"]
    assert named(found, "split_cluster") == [("3 (1)", "3 (2)")]
    assert found.clusters[DAYS < 3].tolist() == DAYS[DAYS < 3].tolist()
    assert len(set(zip(found.clusters, LABELS, strict=False))) == 4
    assert midline.Tree.from_json(found.tree.to_json()).paths == found.paths


def test_rows_of_weight_0_shape_neither_the_curves_nor_the_trends():
    x = X.copy()
    x[WEIGHTS == 0, 1] += 0.5
    found = midline.lineages(x, LABELS, ["stem", "A"], weights=WEIGHTS)
    assert np.abs(found.curves[2].vertices[:, 1] + 7).max() < 0.1
    spoilt = np.where(WEIGHTS == 0, 100.0, 1.0) + np.nan_to_num(TIME)
    assert max(each.fitted.max() for each in midline.trends(found, spoilt[:, None])) < 5
    with pytest.raises(InputError, match="each of the 960 rows"):
        midline.lineages(X, LABELS, "stem", weights=WEIGHTS[1:])


def test_trends_and_embedded_curves_leave_out_the_rows_on_no_lineage(forest):
    found = midline.trends(forest, np.where(OFF, 100, TIME)[:, None])
    assert [each.leaf for each in found] == ["down", "up", "B"]
    assert max(each.fitted.max() for each in found) < 3.5
    assert max(line[:, 0].max() for line in midline.embed(forest, X)) < 3.5


@pytest.mark.parametrize("options", [{}, {"color": "position"}, {"embedding": X[:, ::-1]}])
def test_the_picture_shows_the_rows_on_no_lineage(forest, ax, options):
    midline.plot.lineages(X, forest, ax=ax, **options)
    assert {"to up", "to B", "60 rows on no lineage"} <= texts(ax)
    assert max(ax.get_xlim()[1], ax.get_ylim()[1]) > 12
    ax.figure.draw_without_rendering()


def test_very_far_rows_do_not_shrink_the_picture(forest, ax):
    midline.plot.lineages(X + 1000 * OFF[:, None], forest.tree, ax=ax)
    assert "60 rows on no lineage (60 out of view)" in texts(ax)
    assert ax.get_xlim()[1] < 12


def test_the_tree_picture_has_each_root_and_the_clusters_off_them(forest, ax):
    midline.plot.tree(forest, ax=ax)
    assert {*LABELS, "off the tree"} <= texts(ax)
    at = {text.get_text(): text.xy for text in ax.texts}
    assert at["stem"][0] == at["A"][0] == 0
    assert len({at[label] for label in set(LABELS)}) == 7
    ax.figure.draw_without_rendering()


@pytest.fixture
def adata():
    obs = {"type": pd.Categorical(LABELS), "code": np.unique(LABELS, return_inverse=True)[1]}
    frame = pd.DataFrame(obs | {"w": WEIGHTS}, [f"c{i}" for i in range(960)])
    return anndata.AnnData(np.nan_to_num(TIME)[:, None], frame, obsm={"X_pca": X})


def test_an_anndata_keeps_the_findings_and_the_weights(adata, tmp_path, ax):
    tl.lineages(adata, "type", ["stem", "A"], weights="w")
    expected = midline.lineages(X, LABELS, ["stem", "A"], weights=WEIGHTS)
    saved = reread(adata, tmp_path)
    found = tl.get_lineages(saved)
    assert_same_rows(found, expected)
    ours, theirs = (
        [(f.kind, f.message, f.advice, f.evidence, f.clusters) for f in each.findings]
        for each in (found, expected)
    )
    np.testing.assert_equal(ours, theirs)
    tl.trends(saved)
    np.testing.assert_allclose(
        tl.get_trends(saved, lineage="B").fitted, midline.trends(expected, adata.X)[2].fitted
    )
    midline.pl.lineages(saved[800:], ax=ax, show=False)
    assert "60 rows on no lineage" in texts(ax)


def test_a_list_of_integers_is_cells_unless_groupby_names_the_clusters(adata):
    tl.lineages(adata, "code", [5, 1], groupby="code", resamples=0)
    assert tl.get_tree(adata).roots == [5, 1]
    first = int(np.nanargmin(TIME[:600]))
    tl.lineages(adata, "code", [first], resamples=0)
    assert tl.get_tree(adata).roots == [5]


def test_an_anndata_keeps_the_parts_of_a_label(adata, tmp_path):
    fork = adata[:600].copy()
    tl.lineages(fork, DAYS, 1)
    found, expected = tl.get_lineages(reread(fork, tmp_path)), midline.lineages(X[:600], DAYS, 1)
    assert found.clusters.tolist() == expected.clusters.tolist()
    assert named(found, "split_cluster") == [("3 (1)", "3 (2)")]


@pytest.fixture
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame = pl.DataFrame({"x": X[:, 0], "y": X[:, 1], "type": LABELS})
    frame.write_csv("t.csv")
    return frame


@pytest.mark.parametrize("roots", ["stem --root A", "stem,A", "type=stem --root type=A"])
def test_the_command_takes_several_roots(run, table, forest, roots):
    done = run(f"lineages t.csv --clusters type --root {roots} --save tree.json")
    np.testing.assert_array_equal(done.rows["position"], forest.mean_position)
    assert done.rows["outlier"].to_list() == forest.outlier.tolist()
    assert run("project tree.json t.csv").rows.equals(done.rows)
    for fact in ("60 on no lineage", "status    Converged.", "note      disconnected"):
        assert fact in done.err
    assert "Warning" not in done.err


def test_a_quiet_command_still_tells_its_findings(run, table):
    said = run("lineages t.csv --clusters type --root stem -q").err
    assert said.startswith("Trust: doubtful")
    assert "doubt     disconnected" in said


def test_the_commands_weights_are_no_coordinate(run, table):
    table.with_columns(w=WEIGHTS).write_csv("t.csv")
    rows = run("lineages t.csv --clusters type --root stem,A --weights w").rows
    expected = midline.lineages(X, LABELS, ["stem", "A"], weights=WEIGHTS)
    np.testing.assert_array_equal(rows["position"], expected.mean_position)
    table.with_columns(w=WEIGHTS - 1).write_csv("t.csv")
    assert 'line 2, column "w"' in run("lineages t.csv --clusters type --root stem --weights w").err


@pytest.mark.parametrize(("name", "read"), [("o.csv", pl.read_csv), ("o.parquet", pl.read_parquet)])
def test_the_command_writes_the_parts_of_a_label(run, table, name, read):
    days = [None, *DAYS[1:].tolist()]
    table[:600].with_columns(type=pl.Series(days)).write_csv("t.csv")
    assert run(f"lineages t.csv --clusters type --root 1 -o {name}").status == 0
    expected = midline.lineages(X[:600], days, 1).clusters
    assert read(name)["midline_cluster"].to_list() == [None, *map(str, expected[1:])]


def fork(noise, columns, seed=0):
    rng = np.random.default_rng(seed)
    t, x = rng.uniform(0, 3, 900), rng.normal(0, noise, (900, columns))
    side = rng.choice([-1, 1], 900)
    x[:, :2] += np.c_[t, side * np.maximum(t - 1.5, 0)]
    return x, t, side


@pytest.mark.filterwarnings("ignore::midline.FitWarning")
@pytest.mark.parametrize(("noise", "columns", "days"), [(0.2, 10, [1, 2]), (0.1, 2, [1])])
def test_a_last_day_that_holds_both_tips_is_split(noise, columns, days):
    x, t, _ = fork(noise, columns)
    found = midline.lineages(x, np.digitize(t, days), 0)
    assert len(found.paths) == 2
    assert np.corrcoef(found.mean_position, t)[0, 1] > 0.95


def test_a_root_that_lies_apart_takes_no_branch_from_another():
    x, t, side = fork(0.1, 10)
    labels = np.select([t < 1, t < 2, side < 0], ["stem", "fork", "down"], "up")
    apart = np.random.default_rng(0).normal(5 * np.eye(10)[0], 0.1, (60, 10))
    found = midline.lineages(np.r_[x, apart], np.r_[labels, ["T"] * 60], ["stem", "T"])
    assert found.paths == [["stem", "fork", "down"], ["stem", "fork", "up"], ["T"]]


def test_three_phases_of_a_cycle_are_a_loop():
    rng = np.random.default_rng(0)
    t = rng.uniform(size=900)
    x = np.exp(2j * np.pi * t)[:, None].view(float) + rng.normal(0, 0.08, (900, 2))
    with pytest.warns(midline.FitWarning, match="form a ring"):
        assert midline.lineages(x, (3 * t).astype(int), 0).trust == "doubtful"
