"""The defaults that keep gene tests honest in an AnnData and an .h5ad, and comparisons there."""

import anndata
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from scipy import sparse

import midline
from midline import InputError, pl, tl

CELLS, GENES = 900, 300
KEY = "midline_lineages"


def simulated():
    """Genes 0 to 29 rise, 30 to 44 mark fate a, and 45 to 59 fate b. Later cells are deeper."""
    rng = np.random.default_rng(0)
    time, fate = rng.random(CELLS), rng.choice(["a", "b"], CELLS)
    late = np.clip(2 * time - 1, 0, 1)
    level = np.ones((CELLS, GENES))
    level[:, :30] = 4 + 3.8 * np.outer(2 * time - 1, np.resize([1, -1], 30))
    for first, sign in ((30, 1), (45, -1)):
        level[:, first : first + 15] = (
            4 + 3.8 * (sign * late * np.where(fate == "a", 1, -1))[:, None]
        )
    counts = rng.poisson(np.exp(time + rng.normal(0, 0.3, CELLS))[:, None] * level * 0.3)
    totals = counts.sum(axis=1)
    values = np.log1p(counts / totals[:, None] * 300)
    u, s, axes = np.linalg.svd(values - values.mean(axis=0), full_matrices=False)
    kind = np.where(time < 0.25, "stem", np.where(time < 0.6, "mid", fate))
    obs = {"time": time, "kind": pd.Categorical(kind), "reads": totals}
    obs |= {"donor": rng.choice(list("pqrstu"), CELLS), "sex": rng.choice(["f", "m"], CELLS)}
    cells = anndata.AnnData(
        sparse.csr_matrix(values),
        pd.DataFrame(obs).rename(index=str),
        pd.DataFrame({"symbol": [f"S{j}" for j in range(GENES)]}, [f"g{j}" for j in range(GENES)]),
        obsm={"X_pca": (u * s)[:, :5]},
        varm={"PCs": axes[:5].T},
    )
    tl.lineages(cells, "kind", "stem")
    return cells, counts


@pytest.fixture(scope="module")
def made():
    return simulated()


@pytest.fixture
def adata(made):
    return made[0].copy()


def false_share(adata, **options):
    tl.trends(adata, "time", **options)
    return np.mean(adata.var["time_trends_p_value"][60:] < 0.05)


def test_depth_is_found_wherever_it_is_kept(adata, made):
    def source():
        assert false_share(adata) < 0.09
        return adata.uns["time_trends"]["params"]["depth"]

    assert false_share(adata, depth=False) > 0.2
    assert list(adata.uns["time_trends"]["adjusted_for"]) == []
    adata.obs["total_counts"] = 300.0
    assert source() == "X"
    adata.raw = adata
    adata.X = adata.X.toarray() - adata.X.toarray().mean(axis=0)
    assert source() == "raw"
    adata.raw = None
    assert source() == "X"
    adata.X = adata.X + np.random.default_rng(0).normal(0, 1e-3, adata.shape)
    with pytest.warns(midline.FitWarning, match="sequencing depth"):
        false_share(adata)
    adata.layers["counts"] = made[1]
    assert source() == 'layers["counts"]'
    adata.obs["total_counts"] = adata.obs["reads"]
    assert source() == 'obs["total_counts"]'
    assert list(adata.uns["time_trends"]["adjusted_for"]) == ["depth"]


def test_the_genes_of_the_pca_are_cross_fitted_and_an_unknown_origin_only_ranks(adata):
    def said(**options):
        tl.trends(adata, **options, key_added="t")
        return adata.uns["t"]["cross_fitted"], adata.uns["t"]["ranks_only"]

    assert said() == said(key=f"{KEY}_position") == (GENES, False)
    assert said(key="time") == (0, True)
    assert said(key="time", fitted_to=False) == (0, False)
    adata.varm["PCs"][100:] = 0
    assert said() == (100, False)
    assert said(genes=range(100, 200)) == (0, False)
    del adata.varm["PCs"]
    assert said() == (0, True)


def test_the_markers_of_each_fate_survive_saving(adata, tmp_path):
    tl.compare(
        adata, lineage=["a", "b"], covariates=["sex"], samples="donor", genes=range(1, GENES)
    )
    adata.write_h5ad(tmp_path / "cells.h5ad")
    saved = anndata.read_h5ad(tmp_path / "cells.h5ad")
    table = saved.var.filter(like="_compare_").rename(columns=lambda c: c.split("compare_")[1])
    assert (table["q_value"][30:60] < 0.05).all()
    assert list(table["higher"][30:60]) == ["a"] * 15 + ["b"] * 15
    assert (table["q_value"][60:] < 0.05).sum() <= 4
    assert table.iloc[0].isna().sum() == 7

    found = tl.get_comparison(saved[:, 29:31])
    assert (found.names, found.sides) == (("g29", "g30"), ("a", "b"))
    assert found.adjusted_for == ("sex", "depth", "samples")
    assert found.effect[1] == pytest.approx(found.levels[1, 0] - found.levels[1, 1])
    tl.lineages(saved, "kind", "stem")
    assert saved.var.filter(like="compare").empty


def test_raw_and_symbols_reach_genes_that_var_lacks(adata, run, tmp_path):
    tl.trends(adata, fitted_to=False, key_added="all")
    whole = tl.get_trends(adata, "all", lineage="a")
    adata.raw = adata
    few = adata[:, 20:40].copy()
    with pytest.raises(InputError, match="use_raw=True"):
        tl.trends(few, genes=["g50"])
    tl.trends(few, use_raw=True, gene_symbols="symbol", fitted_to=False)
    few.write_h5ad(tmp_path / "few.h5ad")
    few = anndata.read_h5ad(tmp_path / "few.h5ad")
    found = tl.get_trends(few, f"{KEY}_trends", lineage="a")
    np.testing.assert_array_equal(found.band(which="S50"), whole.band(which="g50"))
    number = tl.get_tree(few).leaves.index("a")
    np.testing.assert_array_equal(
        few.varm[f"{KEY}_trends_{number}"]["p_value"], whole.p_value[20:40]
    )
    rows = run(f"compare {tmp_path}/few.h5ad --use-raw --gene-symbols symbol --columns S50").rows
    assert (rows["feature"][0], rows["higher"][0]) == ("S50", "b")
    ax = Figure().add_subplot()
    pl.trends(few, "S50", key=f"{KEY}_trends", ax=ax, show=False)
    assert ax.get_title("left") == "S50"


def test_groups_get_their_own_colours_and_bands_and_heat_maps_a_strip(adata):
    adata.obs["sex"] = adata.obs["sex"].astype("category")
    adata.uns["sex_colors"] = ["#ff0000", "#00ff00"]
    with pytest.raises(midline.InputError, match="groups must be the name of a column of obs"):
        tl.trends(adata, groups=adata.obs["sex"].to_numpy(), lineage="a")
    tl.trends(adata, groups="sex", lineage="a")
    ax = Figure().add_subplot()
    pl.trends(adata, "g0", ax=ax, show=False)
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["f", "m"]
    assert [band.get_facecolor()[:3] for band in ax.patches] == [(1, 0, 0), (0, 1, 0)]

    ax = pl.heatmap(adata, ax=Figure().add_subplot(), show=False)
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["a", "b", "mid", "stem"]
    stem, mid, _, a = (step.get_data().values for step in ax.child_axes[0].child_axes[0].patches)
    assert ((stem - mid)[:4].mean(), a[-4:].mean()) == pytest.approx((1, 1), abs=0.3)


def test_the_commands_store_what_the_tools_do(adata, run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    adata.write_h5ad("cells.h5ad")
    done = run("compare cells.h5ad --where end --covariates sex -o out.h5ad --plot genes.png")
    assert "depth     from X" in done.err
    assert "300 features helped to place the rows" in done.err
    tl.compare(adata, where="end", covariates="sex")
    theirs = tl.get_comparison(anndata.read_h5ad("out.h5ad"))
    pd.testing.assert_frame_equal(
        *(pd.DataFrame(c.table()) for c in (theirs, tl.get_comparison(adata)))
    )

    rows = run("trends cells.h5ad --lineage b --groups sex --depth none --fitted-to none").rows
    tl.trends(adata, lineage="b", groups="sex", depth=False, fitted_to=False)
    np.testing.assert_array_equal(rows["p_value"][GENES:], tl.get_trends(adata)[1].p_value)
    assert set(rows["group"][GENES:]) == {"m"}


def test_a_tables_own_columns_are_adjusted_for_and_not_tested(adata, run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    genes = adata[:, 28:32].to_df()
    adata.obs[["time", "reads", "donor", "sex"]].join(genes).to_csv("t.csv", index=False)
    done = run("compare t.csv --position time --groups sex --depth reads --samples donor")
    obs = adata.obs
    found = midline.compare(
        obs["time"], genes, groups=obs["sex"], depth=obs["reads"], samples=obs["donor"]
    )
    np.testing.assert_allclose(done.rows["p_value"], found.p_value)
    assert list(done.rows["higher"]) == list(found.higher)
    assert "only rank" in done.err
    assert "--groups" in run("compare t.csv --position time").err
