"""The manual's examples run."""

import re
import runpy
from pathlib import Path

import anndata
import numpy as np
import pytest
from matplotlib import pyplot
from scipy import sparse

import midline

ROOT = Path(__file__).parents[2]


def each_block(page, language):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def blocks(page, language):
    return "\n".join(each_block(page, language))


def test_the_python_page_orders_its_parabola(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(blocks("python.md", "python"), names)
    pyplot.close("all")
    assert np.corrcoef(names["fit"].position, names["t"])[0, 1] > 0.98
    assert (tmp_path / "curve.png").exists()


def test_the_classic_page_orders_its_parabola():
    names = {}
    exec(blocks("classic.md", "python"), names)
    assert abs(np.corrcoef(names["fit"].lambda_, names["t"])[0, 1]) > 0.98


def test_the_guide_bounds_its_positions():
    names = {}
    exec(blocks("trust.md", "python"), names)
    lower, upper = names["bounds"].T
    assert ((lower <= names["fit"].position) & (names["fit"].position <= upper)).all()


def test_the_large_data_page_orders_its_parabola(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(blocks("large-data.md", "python"), names)
    assert abs(np.corrcoef(names["rows"].position, names["t"].compute())[0, 1]) > 0.98


def test_the_curve_file_page_shows_a_valid_file():
    curve, tree = blocks("curve-file.md", "json").split("\n\n")
    assert midline.Curve.from_json(curve).length == pytest.approx(6)
    assert midline.Tree.from_json(tree).paths == [["stem", "down"], ["stem", "up"]]


def test_the_lineages_page_finds_its_fork(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(blocks("lineages.md", "python"), names)
    pyplot.close("all")
    assert names["result"].paths == [["stem", "fork", "down"], ["stem", "fork", "up"]]
    np.testing.assert_array_equal(names["placed"].position, names["result"].position[:5])
    forest = names["forest"]
    assert forest.tree.roots == ["B stem", "stem"]
    assert (forest.findings[0].kind, forest.findings[0].clusters) == ("disconnected", ("debris",))
    assert np.isnan(forest.mean_position[-100:]).all()


def test_the_trends_page_finds_the_genes_that_rise():
    names = {}
    exec(blocks("trends.md", "python"), names)
    pyplot.close("all")
    changing = names["found"].q_value < 0.05
    assert changing[:100].all()
    assert changing[100:].sum() < 10
    assert set(names["differences"].top(5)) == set(names["names"][:5])


def test_the_single_cell_page_places_new_cells_and_draws_over_scanpy():
    sc = pytest.importorskip("scanpy")
    rng = np.random.default_rng(0)
    t, side = rng.uniform(0, 3, 600), rng.choice([-1, 1], 600)
    plane = np.c_[t, side * np.maximum(t - 1.5, 0)]
    adata = anndata.AnnData(plane @ rng.normal(size=(2, 30)) + rng.normal(0, 0.3, (600, 30)))
    adata.obs["leiden"] = np.select([t < 1, t < 2, side < 0], ["HSC", "MPP", "Ery"], "Mono")
    new = adata[t > 2].copy()
    adata.obsm["X_umap"] = plane
    sc.pp.pca(adata, n_comps=5)
    midline.tl.lineages(adata, "leiden", "HSC")
    names = {"adata": adata, "new": new, "midline": midline, "np": np, "sc": sc}
    unscaled, _, pictures = each_block("single-cell.md", "python")
    exec(unscaled + pictures, names)
    pyplot.close("all")
    fitted = adata.obs["midline_lineages_position"][t > 2]
    np.testing.assert_allclose(names["new"].obs["midline_lineages_position"], fitted, rtol=1e-3)


@pytest.mark.filterwarnings("ignore:zero-centering a sparse")
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix])
def test_the_single_cell_page_places_new_cells_on_scaled_genes(form):
    sc = pytest.importorskip("scanpy")
    rng = np.random.default_rng(0)
    t = rng.uniform(0, 3, 600)
    genes = np.outer(t, rng.normal(size=30)) + rng.normal(5, 0.3, (600, 30))
    genes[t.argmax(), 0] = 100  # which max_value clips
    adata = anndata.AnnData(form(genes))
    new = adata[t > 2].copy()
    sc.pp.scale(adata, max_value=10)
    sc.pp.pca(adata, n_comps=5)
    midline.tl.pseudotime(adata, root=[t.argmin()])
    names = {"adata": adata, "new": new, "midline": midline, "np": np}
    exec(each_block("single-cell.md", "python")[1], names)
    np.testing.assert_allclose(names["new"].obsm["X_pca"], adata.obsm["X_pca"][t > 2], atol=1e-3)
    fitted = adata.obs["midline_position"][t > 2]
    np.testing.assert_allclose(names["new"].obs["midline_position"], fitted, rtol=1e-3)


def test_the_bundled_example_recovers_its_spiral():
    fit = runpy.run_path(ROOT / "examples" / "fit_spiral.py")["fit"]
    assert fit.curve.length == pytest.approx(4 * np.pi * 0.8, rel=0.05)
