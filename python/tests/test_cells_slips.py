"""Slips that are easy to make with single cells, in Python and on the command line."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import midline
from cells import ARMS, STAGES, arc, fork
from midline import FitWarning, InputError, pl, tl

pytestmark = pytest.mark.filterwarnings("error::midline.FitWarning")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("tool", [tl.pseudotime, tl.lineages])
def test_an_index_that_reads_as_another_cluster_gets_a_warning(tool):
    adata = arc()
    with pytest.warns(FitWarning, match=r'cell with that index.*root="3", groupby="stage"') as said:
        warned = tool(adata, root=3, copy=True)
    assert said[0].filename == __file__
    pd.testing.assert_frame_equal(warned.obs, tool(adata, root=[3], copy=True).obs)
    tool(adata, root=0)  # which is in cluster 0 of "step"


@pytest.mark.filterwarnings("ignore::midline.FitWarning")
def test_several_labels_give_a_tree_each_but_cells_that_lie_together_give_one():
    adata = fork()
    tl.lineages(adata, "cluster", ARMS[:2], resamples=0)
    assert set(tl.get_tree(adata).roots) == set(ARMS[:2])
    tl.lineages(adata, "cluster", ["c0", "c1"], resamples=0)
    assert tl.get_tree(adata).roots == ARMS[:1]


def test_the_indices_from_where_are_a_root():
    adata = arc()
    late = np.where(adata.obs["time"] > 0.9)
    tl.pseudotime(adata, root=late)
    np.testing.assert_array_equal(np.flatnonzero(adata.obs["midline_root"]), late[0])
    assert midline.fit(adata.obsm["X_pca"], root=late).position[-1] < 0.2


def test_the_command_names_its_root_and_finds_a_label(run):
    arc().write_h5ad("a.h5ad")
    assert "root      row 3 (c2)\n" in run("fit a.h5ad --root 3").err
    more = (arc().obs["step"] == 0).sum() - 3
    assert f"rows 1 (c0), 2 (c1), 3 (c2) and {more} more" in run("fit a.h5ad --root step=0").err
    assert run(f"fit a.h5ad --root {STAGES[0]}") == run("fit a.h5ad --root step=0")


def test_the_command_doubts_rows_that_are_far_away(run):
    frame = pd.DataFrame(arc().obsm["X_pca"][:, :2], columns=["x", "y"])
    frame.to_csv("t.csv", index=False)
    (frame + 50).to_csv("far.csv", index=False)
    run("fit t.csv --save c.json")
    assert not run("project c.json t.csv --quiet").err
    assert "100% of the rows are far from the fit" in run("project c.json far.csv --quiet").err


@pytest.mark.parametrize(("sign", "doubt"), [(1, "centred on their own mean"), (-1, "loadings")])
def test_a_file_is_a_reference_whose_pca_is_compared(run, sign, doubt):
    adata = arc()
    adata.obsm["X_pca"] -= adata.obsm["X_pca"].mean(axis=0)
    adata.varm["PCs"] = np.eye(60, 4)
    tl.pseudotime(adata, key_added="mine")
    adata.write_h5ad("fit.h5ad")
    assert not run("project fit.h5ad fit.h5ad --quiet").err
    new = adata[75:].copy()
    tl.project(new, "fit.h5ad")
    assert new.obs["mine_position"].equals(adata.obs["mine_position"][75:])

    new.obsm["X_pca"] -= new.obsm["X_pca"].mean(axis=0)
    new.varm["PCs"] *= sign
    new.write_h5ad("new.h5ad")
    tl.get_curve(adata).save("fit.json")
    for reference in ("fit.h5ad", "fit.json"):
        refused = run(f"project {reference} new.h5ad --quiet")
        assert (refused.status, doubt in refused.err) == (2, True)
        assert run(f"project {reference} new.h5ad --same-space").status == 0
        with pytest.raises(InputError, match=doubt):
            tl.project(new, Path(reference))


def test_the_commands_trends_name_each_leaf(run):
    fork()[:, :3].write_h5ad("f.h5ad")
    run(f"lineages f.h5ad --clusters cluster --root {ARMS[0]} -o f.h5ad --save tree.json")
    run("project tree.json f.h5ad -o placed.csv")
    for words in ("f.h5ad --columns g2", "placed.csv --columns side --curve tree.json"):
        done = run(f"trends {words}")
        assert done.rows["leaf"].to_list() == midline.Tree.load("tree.json").leaves
        assert f"to {ARMS[3]}: " in done.err
    assert run("trends f.h5ad --columns g2").rows.sort("effect")["leaf"][-1] == ARMS[3]
    assert "are not on those" in run("trends placed.csv --position time --curve tree.json").err


@pytest.mark.parametrize("command", ["fit", f"lineages --clusters cluster --root {ARMS[0]}"])
def test_the_command_draws_on_a_basis(run, command):
    fork().write_h5ad("f.h5ad")
    assert run(f"{command} f.h5ad --plot p.svg --basis umap").status == 0
    assert "X_umap_2" in Path("p.svg").read_text()
    assert '--basis "tsne" is not in obsm' in run(f"{command} f.h5ad --plot p.svg --basis tsne").err


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda a: tl.trends(a, ["g1", "g2"]), "Pass genes by keyword"),
        (lambda a: tl.trends(a, "g1"), "Pass genes by keyword"),
        (midline.fit, "use midline.tl.pseudotime"),
        (lambda a: midline.lineages(a, "stage", root="3"), "midline.tl.lineages"),
        (lambda a: midline.trends(a, a.X), "midline.tl.trends"),
        (lambda a: tl.get_curve(a).project(a), "midline.tl.project"),
        (lambda a: pl.pseudotime(a, color=["stage", "g3"]), "one column or gene at a time"),
        (pl.heatmap, "no trends are stored"),
        (lambda a: pl.pseudotime(a, color="g50"), 'only adata.raw has "g50"'),
        (lambda a: tl.trends(a, genes=["g1", "g50"]), 'only adata.raw has "g50"'),
    ],
)
def test_a_slip_is_told_its_way_out(call, message):
    adata = arc()
    adata.raw = adata
    adata = tl.pseudotime(adata[:, :10], copy=True)
    with pytest.raises(InputError, match=message):
        call(adata)
