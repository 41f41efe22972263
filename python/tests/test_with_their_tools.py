"""Lineages in scanpy's plots, and on their way to tradeSeq."""

import json
import re
from dataclasses import replace

import anndata
import numpy as np
import pytest
import scanpy as sc
from matplotlib import pyplot
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from scanpy.plotting import palettes
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist, pdist

import midline
from cells import ARMS, arc, fork, reread
from forks import forks
from midline import FitWarning, InputError, pl, tl
from midline.plot._style import INK, lineage_color
from midline.plot._tree import cluster_colors

KEY = "midline_lineages"
PREFIX = f"{KEY}_position_"


@pytest.fixture
def adata():
    adata = fork()
    tl.lineages(adata, "cluster", ARMS[0], resamples=0)
    yield adata
    pyplot.close("all")


@pytest.fixture(scope="module")
def forest():
    """Two trees, and a cluster off them in the middle of the rows."""
    x, labels, _ = forks()
    apart = np.random.default_rng(0).normal([0, 30], 0.1, (60, 2))
    x = np.vstack([x, apart, x - [0, 30]])
    labels = np.r_[labels, ["debris"] * 60, np.char.add("B ", labels)]
    with pytest.warns(FitWarning):
        return x, midline.lineages(x, labels, ["stem", "B stem"], resamples=0)


def by_leaf(adata):
    return {name.removeprefix(PREFIX) for name in adata.obs if name.startswith(PREFIX)}


def strokes(ax):
    return [line for line in ax.lines if line.get_zorder() in (1.5, 3) and len(line.get_xydata())]


def roots(ax):
    rings = [each for each in ax.lines if (each.get_marker(), each.get_mfc()) == ("o", "white")]
    return np.vstack([each.get_xydata() for each in rings])


@pytest.mark.parametrize(
    "names",
    [
        {"a/b": "a_b_2", "a_b": "a_b", "a\\b": "a_b_3"},
        {"a/b": "a_b", "a\\b": "a_b_3", "a_b/2": "a_b_2"},
        {"é\n$x$": "é_$x$", ".": ".", "B (1)": "B (1)"},
    ],
)
def test_positions_are_named_by_leaf_whatever_it_holds(names, tmp_path):
    x, labels, _ = forks()
    leaves = dict(zip(("side", "top", "deep"), names, strict=True))
    adata = anndata.AnnData(x)
    tl.lineages(adata, [leaves.get(each, each) for each in labels], "stem", resamples=0)
    saved = reread(adata, tmp_path)
    table = saved.uns[KEY]["lineages"]
    assert by_leaf(saved) == set(names.values())
    for leaf, column, position in zip(
        table["leaf"], table["column"], saved.obsm[f"{KEY}_positions"].T, strict=True
    ):
        assert column == PREFIX + names[leaf]
        np.testing.assert_array_equal(saved.obs[column], position)


def test_a_rerun_removes_only_its_own_stale_columns(adata, tmp_path):
    assert by_leaf(adata) == {"up_end", "_down"}
    adata = reread(adata, tmp_path)
    adata.obs[f"{PREFIX}mine"] = 1.0
    tl.lineages(adata, "cluster", "_down", resamples=0)
    assert by_leaf(adata) == {"up_end", "stem_0", "mine"}


def test_projected_cells_and_the_commands_get_the_columns(adata, run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert by_leaf(tl.project(fork(seed=1), adata, copy=True)) == {"up_end", "_down"}
    adata.write_h5ad("f.h5ad")
    assert run("lineages f.h5ad --clusters cluster --root _down -o f.h5ad").status == 0
    assert by_leaf(anndata.read_h5ad("f.h5ad")) == {"up_end", "stem_0"}


def look_of(ax):
    ax.figure.draw_without_rendering()
    words = ax.get_xlabel(), ax.get_ylabel(), ax.get_title(), ax.get_legend()
    frame = ax.get_xlim(), ax.get_ylim(), ax.get_aspect(), ax.margins(), ax.get_autoscale_on()
    dots = [(each, each.get_sizes().tolist()) for each in ax.collections]
    return words, frame, dots, len(ax.figure.axes), ax.dataLim.bounds


@pytest.mark.parametrize("basis", ["umap", "pca"])
@pytest.mark.parametrize("color", ["arm", f"{PREFIX}up_end"])
def test_lineages_lie_over_scanpys_plot_and_leave_it_alone(adata, basis, color):
    adata.obs["arm"] = adata.obs["cluster"].cat.rename_categories(list("abcdef"))
    ax = sc.pl.embedding(adata, basis, color=color, show=False)
    before = look_of(ax)
    assert pl.lineages(adata, basis, cells=False, ax=ax) is ax
    assert look_of(ax) == before
    assert [line.get_color() for line in strokes(ax)] == [lineage_color(0), lineage_color(1)]
    cells = ax.collections[0].get_offsets()
    drawn = np.vstack([line.get_xydata() for line in strokes(ax)])
    assert KDTree(drawn).query(cells)[0].max() < 0.06 * np.ptp(cells, axis=0).max()
    for name in ax.texts:
        assert all(ax.bbox.contains(*corner) for corner in name.get_window_extent().corners())


def test_a_curve_does_not_widen_a_plot_of_some_cells(adata):
    cells = arc()
    tl.pseudotime(cells, root=0)
    ax = sc.pl.umap(cells[:50].copy(), color="time", show=False)
    before = look_of(ax)
    pl.pseudotime(cells, cells=False, ax=ax)
    assert look_of(ax) == before
    assert KDTree(strokes(ax)[0].get_xydata()).query(cells.obsm["X_umap"])[0].max() < 0.5


def test_scanpys_labels_on_the_data_stay_on_top(adata):
    adata.obs["arm"] = adata.obs["cluster"].cat.rename_categories(list("abcdef"))
    ax = sc.pl.umap(adata, color="arm", legend_loc="on data", show=False)
    pl.lineages(adata, cells=False, ax=ax)
    heights = [line.get_zorder() for line in ax.lines]
    assert ax.collections[0].get_zorder() < min(heights)
    assert max(heights) < min(text.get_zorder() for text in ax.texts)


def test_the_report_colours_each_lineage_and_marks_each_root_once(forest, tmp_path):
    x, found = forest
    midline.report(x, found, tmp_path / "r.html", replicates=20)
    data = re.search(r'id="data"[^>]*>(.*?)</script>', (tmp_path / "r.html").read_text(), re.S)
    lines = json.loads(data[1])["lines"]
    assert [line["color"] for line in lines] == list(map(lineage_color, range(6)))
    marked = [path[0] for path, line in zip(found.paths, lines, strict=True) if line["root"]]
    assert sorted(marked) == ["B stem", "stem"]


def test_one_lineage_alone_keeps_its_colour(adata):
    leaf = tl.get_tree(adata).leaves[1]
    ax = pl.lineages(adata, cells=False, lineage=leaf, ax=Figure().add_subplot())
    assert [line.get_color() for line in strokes(ax)] == [lineage_color(1)]
    assert [text.get_text() for text in ax.texts] == [f"to {leaf}"]
    assert ax.get_xlim()[0] > 50


def test_curves_alone_need_axes_and_take_no_colour(adata):
    with pytest.raises(InputError, match="pass its Axes"):
        pl.lineages(adata, cells=False)
    with pytest.raises(InputError, match="leave out color and size"):
        pl.lineages(adata, cells=False, color="time", size=3, ax=Figure().add_subplot())


def cielab(colors):
    rgb = to_rgba_array(colors)[:, :3]
    linear = np.where(rgb > 0.04045, ((rgb + 0.055) / 1.055) ** 2.4, rgb / 12.92)
    to_xyz = [[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]]
    xyz = linear @ np.transpose(to_xyz) / [0.9505, 1, 1.089]
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116).T
    return np.c_[116 * y - 16, 500 * (x - y), 200 * (y - z)]


def test_no_cluster_looks_like_a_lineage():
    ours = cielab([INK, *map(lineage_color, range(10))])
    assert pdist(ours).min() > 24
    for theirs in (cluster_colors(40), palettes.default_20, palettes.default_28, ["C0", "C1"]):
        assert cdist(ours, cielab(theirs)).min() > 24


@pytest.mark.parametrize("embedded", [False, True])
def test_each_tree_has_one_root_where_all_its_curves_begin(forest, embedded):
    x, found = forest
    if embedded:
        # Lineages that weigh the first rows differently begin apart in an embedding.
        noise = np.random.default_rng(0).uniform(0.1, 1, found.weights.shape)
        found = replace(found, weights=found.weights * noise)
    ax = midline.plot.lineages(x, found, embedding=x if embedded else None, ax=Figure().gca())
    np.testing.assert_allclose(sorted(roots(ax).tolist(), key=sum), [[0, -30], [0, 0]], atol=0.5)
    assert cdist([line.get_xydata()[0] for line in strokes(ax)], roots(ax)).min(1).max() < 1e-12


def test_curves_are_black_until_they_part(forest):
    x, found = forest
    ax = midline.plot.lineages(x, found, ax=Figure().gca())
    trunks = [line.get_xydata() for line in ax.lines if line.get_zorder() == 3.1]
    for k, trunk in enumerate(trunks):
        shared = max(found.tree.shared_length(k, j) for j in range(6) if j != k)
        assert -0.3 < np.hypot(*np.diff(trunk, axis=0).T).sum() - shared < 1.5
    assert len(trunks) == 6


def test_tradeseq_gets_every_cell_and_no_nan(adata):
    found = tl.get_lineages(adata)
    pseudotime, weights, kept = found.for_tradeseq()
    assert kept.all()
    assert np.isnan(found.position).any()
    np.testing.assert_array_equal(pseudotime, np.nan_to_num(found.position))
    np.testing.assert_array_equal(weights, found.weights)


def test_cells_that_tradeseq_refuses_are_dropped_only_on_request(forest):
    x, found = forest
    x = x.copy()
    x[7] = np.nan
    placed = found.tree.project(x, missing="drop")
    with pytest.raises(InputError, match=r"61 of these 1,020\. Pass drop=True"):
        placed.for_tradeseq()
    pseudotime, weights, kept = placed.for_tradeseq(drop=True)
    assert np.flatnonzero(~kept).tolist() == [7, *range(480, 540)]
    again = found.tree.project(x[kept]).for_tradeseq()
    np.testing.assert_array_equal(pseudotime, again.pseudotime)
    np.testing.assert_array_equal(weights, again.cell_weights)
    with pytest.raises(InputError, match="nothing to fit"):
        found.tree.project(x[480:540]).for_tradeseq(drop=True)
