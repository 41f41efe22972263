"""`midline.pl`."""

import sys
from itertools import combinations

import numpy as np
import pytest
from matplotlib import pyplot
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.text import Text
from scipy.spatial import KDTree

import midline
from cells import ARMS, arc, fork, reread
from midline import InputError, pl, tl


@pytest.fixture(scope="module")
def curved(tmp_path_factory):
    adata = arc()
    tl.pseudotime(adata, root=0, n_pcs=3)
    tl.trends(adata, genes=["g0", "g1", "g7"], layer="counts")
    return reread(adata, tmp_path_factory.mktemp("curved"))


@pytest.fixture(scope="module")
def forked(tmp_path_factory):
    adata = fork()
    tl.lineages(adata, "cluster", ARMS[0])
    tl.trends(adata)
    return reread(adata, tmp_path_factory.mktemp("forked"))


@pytest.fixture
def ax():
    yield Figure(layout="constrained").add_subplot()
    pyplot.close("all")


def dots(ax):
    return max(ax.collections, key=lambda drawn: len(drawn.get_offsets()))


def cells_of(drawn, points):
    return KDTree(points).query(drawn.get_offsets())[1]


def test_the_curve_runs_through_the_umap_from_the_root(curved, ax):
    assert pl.pseudotime(curved, ax=ax) is ax
    line, umap = ax.lines[0].get_xydata(), curved.obsm["X_umap"]
    assert KDTree(line).query(umap)[0].max() < 0.5
    assert np.linalg.norm(line[0] - umap[0]) < 0.5
    shown = cells_of(dots(ax), umap)
    np.testing.assert_array_equal(dots(ax).get_array(), curved.obs["midline_position"].iloc[shown])


def test_in_its_own_space_the_curve_itself_is_drawn(curved, ax):
    pl.curve(curved, "pca", dimensions=(2, 0), ax=ax)
    np.testing.assert_allclose(ax.lines[0].get_xydata(), tl.get_curve(curved).vertices[:, [2, 0]])
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("X_pca_3", "X_pca_1")


def test_a_gene_colours_the_cells(curved, ax):
    pl.pseudotime(curved, color="g1", layer="counts", ax=ax)
    shown = cells_of(dots(ax), curved.obsm["X_umap"])
    expected = curved.layers["counts"][shown, 1].toarray().ravel()
    np.testing.assert_array_equal(dots(ax).get_array(), expected)


def test_categories_take_scanpys_colours_and_stay_text(forked, ax):
    adata = forked.copy()
    adata.uns["cluster_colors"] = colors = ["red", "blue", "lime", "cyan", "gold", "pink"]
    pl.lineages(adata, color="cluster", ax=ax)
    codes = adata.obs["cluster"].cat.codes.iloc[cells_of(dots(ax), adata.obsm["X_umap"])]
    expected = np.array([to_rgba(colors[code]) for code in codes])
    np.testing.assert_array_equal(dots(ax).get_facecolors()[:, :3], expected[:, :3])
    ax.figure.draw_without_rendering()
    assert [text.get_text() for text in ax.get_legend().get_texts()][:6] == ARMS


def test_one_lineage_colours_its_own_cells(forked, ax):
    pl.lineages(forked, lineage=ARMS[3], ax=ax)
    obs = forked.obs.iloc[cells_of(dots(ax), forked.obsm["X_umap"])]
    grey = np.ma.getmaskarray(dots(ax).get_array())
    assert grey[obs["cluster"] == ARMS[5]].all()
    assert not grey[obs["cluster"] == ARMS[3]].any()


def test_the_tree_names_its_clusters(forked, ax):
    assert {text.get_text() for text in pl.tree(forked, ax=ax).texts} >= set(ARMS)


def test_the_heat_map_is_in_the_order_of_the_peaks(curved, ax):
    pl.heatmap(curved, ["g0", "g1"], ax=ax)
    assert [label.get_text() for label in ax.get_yticklabels()] == ["g1", "g0"]


def test_a_panel_has_the_genes_values_and_its_trend(curved, forked, ax):
    first, second = pl.trends(curved, ["g7", "g0"], show=False)
    assert first.get_title("left") == "g7"
    assert dots(second).get_offsets()[:, 1].sum() == curved.layers["counts"][:, 0].sum()
    pl.trends(forked, "g2", lineage=1, ax=ax)
    expected = midline.trends(tl.get_lineages(forked), forked.X)[1]
    np.testing.assert_allclose(ax.lines[-1].get_ydata(), expected.fitted[:, 2])


@pytest.mark.parametrize("draw", [pl.lineages, pl.tree, pl.heatmap, pl.trends])
@pytest.mark.parametrize("kept", [ARMS[::2], ARMS[3:4]])
def test_a_subset_is_drawn(forked, ax, draw, kept):
    part = forked[forked.obs["cluster"].isin(kept), :9]
    drawn = np.ravel(draw(part, show=False))[0]
    drawn.figure.draw_without_rendering()
    assert drawn.has_data() or drawn.child_axes


def legend(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def test_lineages_go_by_their_leaves(forked, ax):
    leaves = tl.get_tree(forked).leaves
    assert sorted(leaves) == sorted([ARMS[3], ARMS[5]])
    names = [f"to {leaf}" for leaf in leaves]
    assert [text.get_text() for text in pl.lineages(forked, ax=ax).texts] == names
    assert [panel.get_title() for panel in pl.heatmap(forked, show=False).child_axes] == names
    [panel] = pl.trends(forked, "g2", lineage=1, show=False)
    assert (legend(panel), panel.get_ylabel()) == ([f"lineage {names[1]}"], "expression")
    assert f"lineage {names[1]}" in repr(tl.get_trends(forked, lineage=1))


def test_names_of_tips_that_meet_do_not_overlap(forked, ax):
    pl.lineages(forked[forked.obs["time"] < 0.3], ax=ax).figure.draw_without_rendering()
    assert len(ax.texts) == 2
    for first, second in combinations(map(Text.get_window_extent, ax.texts), 2):
        assert not first.overlaps(second)


def test_the_start_is_marked_only_where_the_drawn_curve_reaches_it(curved, forked, ax):
    for draw, adata, mark in [(pl.pseudotime, curved, "start"), (pl.lineages, forked, "root")]:
        late = (adata.obs["time"] > 0.6).to_numpy()
        assert mark in legend(draw(adata[~late], show=False))
        assert mark in legend(draw(adata[late], "pca", show=False))
        assert mark not in legend(draw(adata[late], show=False))
    stray = forked[late | (np.arange(forked.n_obs) == 0)]
    assert "root" not in legend(pl.lineages(stray, ax=ax))


def test_a_fit_is_not_drawn_on_coordinates_that_have_changed(curved, forked, ax):
    for draw, fitted in [(pl.pseudotime, curved), (pl.lineages, forked)]:
        adata = fitted.copy()
        adata.obsm["X_pca"][:, 1] *= -1
        with pytest.raises(InputError, match="coordinates have changed"):
            draw(adata, "pca", ax=ax)
        assert draw(adata, "umap", show=False).has_data()


def test_size_cmap_and_title_are_as_in_scanpy(curved, ax):
    pl.pseudotime(curved, color=["g1"], size=77, cmap="magma", title="$a^$", ax=ax)
    ax.figure.draw_without_rendering()
    assert (dots(ax).get_sizes(), dots(ax).colorbar.cmap.name) == ([77], "magma")
    assert ax.get_title() == "$a^$"
    panels = pl.trends(curved, ["g0", "g1"], size=5, title=["up", "down"], show=False)
    assert [(p.get_title("left"), *dots(p).get_sizes()) for p in panels] == [("up", 5), ("down", 5)]


@pytest.mark.parametrize("draw", [pl.lineages, pl.tree, pl.heatmap, pl.trends])
def test_save_names_a_file_as_scanpy_does(forked, ax, draw, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delitem(sys.modules, "scanpy", raising=False)
    draw(forked[:, :2], title="all", save="_a.png", show=False)
    assert (tmp_path / f"figures/midline_{draw.__name__}_a.png").read_bytes()[1:4] == b"PNG"
    draw(forked[:, :2], save=tmp_path / "b.svg", show=False)
    assert "<svg" in (tmp_path / "b.svg").read_text()


def test_a_new_figure_is_shown_unless_it_is_asked_for(curved, ax, monkeypatch):
    shown = []
    monkeypatch.setattr(pyplot, "show", lambda: shown.append(pyplot.gcf()))
    assert pl.pseudotime(curved, show=False).has_data()
    assert not shown
    assert pl.pseudotime(curved) is None
    assert len(shown) == 1


@pytest.mark.parametrize(
    ("draw", "arguments", "message"),
    [
        (pl.pseudotime, {"basis": "tsne"}, 'basis "tsne" is not in obsm'),
        (pl.pseudotime, {"color": "leiden"}, "neither a gene, a colour nor a column"),
        (pl.pseudotime, {"dimensions": (0, 2)}, "two of the columns 0 to 1"),
        (pl.lineages, {}, r"Run midline\.tl\.lineages first"),
        (pl.heatmap, {"genes": ["g0", "g5"]}, 'no trend for "g5"'),
        (pl.trends, {"lineage": 0}, "along a single curve"),
    ],
)
def test_bad_arguments_are_explained(curved, ax, draw, arguments, message):
    with pytest.raises(InputError, match=message):
        draw(curved, ax=ax, **arguments)
