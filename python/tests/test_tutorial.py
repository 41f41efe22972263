"""The tutorial runs with real scanpy, and recovers what it simulated."""

import importlib
from unittest import mock

import anndata
import numpy as np
import pytest
from matplotlib import pyplot
from scipy.stats import spearmanr

import midline
from test_docs import blocks

KEY = "midline_lineages"


@pytest.fixture(scope="module")
def tutorial(tmp_path_factory):
    folder, names = tmp_path_factory.mktemp("tutorial"), {}
    # Compiling UMAP takes several times longer than interpreting it on so few cells.
    with mock.patch("numba.config.DISABLE_JIT", True):
        importlib.import_module("umap")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        exec(blocks("tutorial.md", "python"), names)
    pyplot.close("all")
    return names | {"folder": folder}


@pytest.fixture(scope="module")
def fates(tutorial):
    """The true fate of each lineage's leaf."""
    obs, paths = tutorial["adata"].obs, midline.tl.get_tree(tutorial["adata"]).paths
    return [obs["fate"][obs["leiden"] == path[-1]].mode()[0] for path in paths]


def test_the_single_curve_is_found_to_branch(tutorial):
    assert "branching" in {finding.kind for finding in tutorial["diagnosis"].findings}


def test_there_is_a_lineage_for_each_fate_in_the_order_of_time(tutorial, fates):
    assert sorted(fates) == ["A", "B"]
    saved = tutorial["saved"]
    obs, rows = saved.obs, midline.tl.get_lineages(saved)
    for position in rows.position.T:
        assert spearmanr(position, obs["time"], nan_policy="omit").statistic > 0.95
    late = obs["time"] > 0.6
    assert (np.take(fates, rows.weights.argmax(axis=1)) == obs["fate"])[late].mean() > 0.99
    assert (rows.weights[obs["time"] < 0.15] > 0.5).mean() > 0.95


def test_genes_change_on_the_lineages_where_they_are_active(tutorial, fates):
    adata = tutorial["adata"]
    for number, fate in enumerate(fates):
        table = adata.varm[f"{KEY}_trends_{number}"]
        active = adata.var["role"].isin(["shared", fate])
        assert (table["q_value"][active] < 0.05).mean() > 0.95
        assert ((table["effect"] > 0.06) == active).mean() > 0.95
        assert spearmanr(np.c_[table["peak"], tutorial["peak"]][active]).statistic > 0.9


def test_the_genes_of_each_fate_differ_and_are_higher_in_it(tutorial, fates):
    found, role = tutorial["differences"], tutorial["role"]
    own = np.isin(role, fates)
    assert (found.q_value[own] < 0.05).mean() > 0.95
    assert (found.q_value[~own] < 0.05).mean() < 0.08
    fate_of = dict(zip(found.sides, fates, strict=True))
    assert [fate_of[leaf] for leaf in found.higher[own]] == list(role[own])


def test_new_cells_are_placed_where_the_fitted_ones_of_their_time_are(tutorial, fates):
    old, new = tutorial["adata"].obs, tutorial["new"]
    expected = old[f"{KEY}_position"][old["time"] > 0.7].mean()
    assert new.obs[f"{KEY}_position"].mean() == pytest.approx(expected, rel=0.03)
    assert (np.take(fates, new.obsm[f"{KEY}_weights"].argmax(axis=1)) == new.obs["fate"]).all()


def test_its_commands_run_on_the_saved_file(tutorial, run, monkeypatch):
    monkeypatch.chdir(tutorial["folder"])
    lines = [
        line for line in blocks("tutorial.md", "sh").splitlines() if line.startswith("midline")
    ]
    assert [
        run(line.removeprefix("midline").replace("ROOT", tutorial["root"])).status for line in lines
    ] == [0, 0]
    again = anndata.read_h5ad("again.h5ad")
    np.testing.assert_array_equal(*(a.obsm[f"{KEY}_positions"] for a in (again, tutorial["adata"])))
