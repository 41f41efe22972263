"""What midline 0.1.0 stored still opens, and gives the positions that it gave then."""

import gzip
import pickle
from pathlib import Path

import anndata
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import midline
from midline import pl, tl

STORED = Path(__file__).parent / "fixtures" / "0.1.0"
ROWS = pd.read_csv(STORED / "rows.csv")
X = ROWS[["a", "b", "c"]]
PATHS = [["stem", "fork", "down"], ["stem", "fork", "up"]]


def assert_close(ours, theirs):
    np.testing.assert_allclose(ours, theirs, atol=1e-9)


def assert_places(curve, x, position):
    np.testing.assert_allclose(curve.project(x).position, position, rtol=0, atol=1e-10)


def unpickled(name):
    return pickle.loads((STORED / name).read_bytes())


def test_its_files_place_rows_as_before_and_are_written_back_unchanged():
    curve, tree = midline.Curve.load(STORED / "curve.json"), midline.Tree.load(STORED / "tree.json")
    assert_places(curve, X, ROWS["curve_position"])
    assert_close(tree.project(X).mean_position, ROWS["tree_position"])
    assert tree.to_json() == (STORED / "tree.json").read_text()


def test_the_findings_of_its_fit_name_no_cluster():
    fit = unpickled("fit.pkl")
    assert_close(fit.position, ROWS["curve_position"])
    assert [finding.clusters for finding in fit.findings] == [()]
    assert "finding     tied_projections" in repr(fit)


@pytest.mark.parametrize("name", ["fit.pkl", "lineages.pkl"])
def test_its_results_are_given_no_verdict(name):
    result = unpickled(name)
    assert (result.trust, result.stability, result.reason, result.advice) == (None,) * 4
    assert all(finding.doubt is None for finding in result.findings)
    assert "Trust" not in repr(result)


def test_its_lineages_have_the_later_fields():
    found = unpickled("lineages.pkl")
    assert (found.paths, found.findings, found.converged) == (PATHS, (), True)
    assert_close(found.project(X).mean_position, ROWS["tree_position"])
    assert repr(found).startswith("2 lineages from stem\n")
    assert [each.leaf for each in midline.trends(found, X)] == ["down", "up"]


@pytest.fixture
def adata(tmp_path):
    (tmp_path / "cells.h5ad").write_bytes(gzip.decompress((STORED / "cells.h5ad.gz").read_bytes()))
    return anndata.read_h5ad(tmp_path / "cells.h5ad")


def test_its_anndata_gives_its_results_back(adata):
    found = tl.get_lineages(adata)
    assert (found.paths, found.findings, found.converged) == (PATHS, (), True)
    assert found.trust is None
    assert repr(found).startswith("2 lineages from stem\n")
    assert found.clusters.tolist() == ROWS["cluster"].tolist()
    assert_places(tl.get_curve(adata), adata.obsm["X_pca"], ROWS["cells_position"])
    assert set(tl.get_trends(adata, "midline_lineages")) == {0, 1}
    ax = pl.lineages(adata, ax=Figure().add_subplot(), show=False)
    assert {"to up", "to down"} <= {text.get_text() for text in ax.texts}


def test_its_pickles_of_other_classes_find_them():
    for module, name in [("_trends", "Trends"), ("_diagnose", "Diagnosis"), ("_bootstrap", "Band")]:
        assert pickle.loads(f"cmidline.{module}\n{name}\n.".encode()) is getattr(midline, name)
