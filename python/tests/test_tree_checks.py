"""`diagnose`, `bootstrap` and `report` for lineages, in Python, in an AnnData and in an .h5ad."""

import pickle
import warnings

import anndata
import numpy as np
import pytest
from matplotlib.figure import Figure

import cells
import midline
from forks import forks
from midline import tl

X, LABELS, TRUTH = forks(each=40)
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def found():
    return midline.lineages(X, LABELS, "stem")


@pytest.fixture(scope="module")
def torn():
    """Four clumps on a rhombus. The last is as near to the second as to the third."""
    blob = np.random.default_rng(0).normal(scale=0.1, size=(30, 2))
    top = np.add(blob, [1, 1.2])
    x = np.vstack([blob, top, top * [1, -1], np.add(np.r_[blob, blob * [1, -1]], [2.6, 0])])
    with warnings.catch_warnings(action="ignore"):
        return x, midline.lineages(x, np.repeat([*"abcdd"], 30), "a")


def test_a_clear_tree_has_no_rival(found):
    diagnosis = midline.diagnose(X, found)
    assert (diagnosis.trust, diagnosis.stability) == ("sound", 1)
    assert [refit.tree.paths for refit in diagnosis.trees] == [found.paths]
    assert repr(diagnosis).splitlines()[0] == repr(found).splitlines()[0]
    assert repr(pickle.loads(pickle.dumps(diagnosis))) == repr(diagnosis)


def test_a_torn_tree_is_doubtful_and_shows_its_rivals(torn):
    x, found = torn
    diagnosis = midline.diagnose(x, found)
    assert diagnosis.verdict == found.verdict
    assert (found.trust, found.findings[0].kind) == ("doubtful", "weak_edge")
    expected = sum(tree.share * tree.agreement for tree in found.plausible)
    assert found.stability == pytest.approx(expected)
    assert found.stability < 0.95
    assert [refit.tree.paths for refit in diagnosis.trees] == [t.paths for t in found.plausible]
    assert "rival 1" in repr(diagnosis)


def test_each_plausible_tree_has_its_share_of_the_replicates(torn):
    x, found = torn
    paths = [each.tree.paths for each in midline.bootstrap(x, found, replicates=50).replicates]
    for tree in found.plausible:
        assert paths.count(tree.paths) == pytest.approx(50 * tree.share, abs=1)


@pytest.mark.parametrize("clusters", [None, "halves"])
def test_lineages_through_noise_have_no_curve(clusters):
    x = np.random.default_rng(1).normal(size=(300, 5))
    with warnings.catch_warnings(action="ignore"):
        found = midline.lineages(x, clusters and (x[:, 0] > 0).astype(int), 0)
    assert found.trust == "no_curve"


def test_intervals_hold_the_positions_on_another_sample(found):
    lower, upper = midline.bootstrap(X, found, replicates=60).interval(0.9).T
    assert ((lower <= found.mean_position) & (found.mean_position <= upper)).all()
    other = midline.lineages(*forks(each=40, seed=1)[:2], "stem").project(X).mean_position
    other = np.polyval(np.polyfit(other, found.mean_position, 1), other)
    # Two samples differ by root two times as much as one does from the truth.
    assert 0.5 < np.mean((lower <= other) & (other <= upper)) < 0.95


def test_a_lineage_is_named_by_its_number_or_its_leaf(found):
    refits = midline.bootstrap(X, found, replicates=10)
    bounds = refits.interval(lineage="deep")
    np.testing.assert_array_equal(bounds, refits.interval(lineage=2))
    np.testing.assert_array_equal(np.isnan(bounds[:, 0]), np.isnan(found.position[:, 2]))
    bars = midline.plot.intervals(refits, ax=Figure().subplots()).collections[0].get_segments()
    np.testing.assert_array_equal(sorted(bar[0, 0] for bar in bars), np.sort(found.mean_position))
    with pytest.raises(midline.InputError, match="one of the leaves"):
        refits.interval(lineage="stem")


@pytest.mark.parametrize("check", [midline.diagnose, midline.bootstrap])
def test_other_rows_are_refused(check, found):
    with pytest.raises(midline.InputError, match="not the data of this fit"):
        check(X[::-1], found)


def test_the_report_keeps_labels_as_text(tmp_path):
    found = midline.lineages(X, np.where(LABELS == "deep", MARKUP, LABELS), "stem")
    assert midline.report(X, found, "r.html", replicates=10).verdict == found.verdict
    page = (tmp_path / "r.html").read_text("utf-8")
    assert found.reason in page
    assert "&lt;img src=x" in page
    assert MARKUP not in page


def test_an_anndata_keeps_what_a_diagnosis_needs(torn, tmp_path):
    x, found = torn
    adata = anndata.AnnData(x)
    with pytest.warns(midline.FitWarning):
        tl.lineages(adata, found.clusters, "a")
    adata = cells.reread(adata, tmp_path)
    stored = tl.get_lineages(adata)
    assert (stored.plausible, stored.options) == (found.plausible, found.options)
    assert repr(tl.diagnose(adata)) == repr(midline.diagnose(x, found))
    entry = cells.reread(adata, tmp_path).uns["midline_lineages_diagnosis"]
    assert entry["trees"]["share"].tolist() == [tree.share for tree in found.plausible]
    assert adata.obs["midline_lineages_diagnosis_findings"].iloc[-1] == "weak_edge"


def test_the_commands_check_the_tree_that_an_h5ad_holds(run, tmp_path):
    adata = cells.fork()
    tl.lineages(adata, "cluster", cells.ARMS[0])
    adata.write_h5ad("a.h5ad")
    assert "Plausible trees" in run("diagnose a.h5ad -o b.h5ad --intervals --replicates 10").out
    lower = anndata.read_h5ad("b.h5ad").obs["midline_lineages_diagnosis_lower"]
    assert (lower <= adata.obs["midline_lineages_position"]).all()
    assert "Smoothing" in run("diagnose a.h5ad --curve").out
    assert run("report a.h5ad -o r.html --replicates 10").status == 0
    assert "2 lineages through 480 rows" in (tmp_path / "r.html").read_text("utf-8")

    adata.obsm["X_pca"] *= 2
    adata.write_h5ad("a.h5ad")
    assert "the coordinates no longer fit" in run("report a.h5ad -o r.html").err
