"""`midline.tl.pseudotime`, `diagnose` and `project`, and scanpy's conventions."""

import subprocess
import sys

import anndata
import dask.array
import numpy as np
import pandas as pd
import pytest

import midline
from cells import STAGES, arc, assert_alike, fork, names_in, reread
from midline import FitWarning, InputError, tl

POSITION = "midline_position"


@pytest.fixture
def adata():
    return arc()


def direction(adata):
    return round(adata.obs[POSITION].corr(adata.obs["time"], method="spearman"), 1)


def test_it_stores_the_fit_of_the_pca(adata):
    assert tl.pseudotime(adata) is None
    fit = midline.fit(adata.obsm["X_pca"])
    for name in ("position", "distance", "outlier"):
        np.testing.assert_array_equal(adata.obs[f"midline_{name}"], getattr(fit, name))
    np.testing.assert_array_equal(tl.get_curve(adata).vertices, fit.curve.vertices)
    assert (adata.uns["midline"]["df"], direction(adata)) == (fit.df, 1)


def test_the_options_of_fit_pass_through_and_are_kept(adata, tmp_path):
    x = adata.obsm["X_pca"][:, :2]
    options = {"df": 5, "loss": "squared", "starts": ["pca", x[::30]], "pin_end": [0, 0]}
    options |= {"standardize": True, "seed": 2**64 - 1, "max_iter": 30}
    adata.uns["iroot"] = 0  # gives way to the pin
    tl.pseudotime(adata, "pca", n_pcs=2, weights="time", **options)
    fit = midline.fit(x, adata.obs["time"], **options)
    adata = reread(adata, tmp_path)
    np.testing.assert_array_equal(adata.obs[POSITION], fit.position)
    assert repr(tl.diagnose(adata)) == repr(midline.diagnose(x, fit))


@pytest.mark.parametrize(
    "arguments",
    [
        {"root": "c149"},
        {"root": pd.Index(["c148", "c149"])},
        {"root": {"c148", "c149"}},
        {"root": np.int64(149)},
        {"root": range(140, 150)},
        {"root": np.arange(150) > 140},
        {"root": pd.array([None] * 149 + [True])},
        {"root": "3"},
        {"root": "2"},
        {"root": 3, "groupby": "stage"},
        {"root": [2], "groupby": "step"},
    ],
)
def test_every_form_of_root_turns_the_curve_round(adata, arguments):
    adata.uns["iroot"] = 0
    tl.pseudotime(adata, **arguments)
    assert direction(adata) == -1


def test_scanpys_root_is_honoured(adata):
    adata.uns["iroot"] = np.int64(149)
    tl.pseudotime(adata)
    assert direction(adata) == -1
    with pytest.raises(InputError, match=r"iroot.* is 149, .* 100 cells"):
        tl.pseudotime(adata[:100].copy())


def test_a_label_must_have_one_meaning(adata):
    adata.obs["same"] = adata.obs["stage"]
    tl.pseudotime(adata, root=STAGES[0])
    assert adata.obs["midline_root"].equals(adata.obs["stage"] == STAGES[0])
    adata.obs["other"] = adata.obs["stage"].to_numpy()[::-1]
    with pytest.raises(InputError, match=r'"stage", "same", "other". .* groupby'):
        tl.pseudotime(adata, root=STAGES[0])
    adata.obs_names = np.arange(150).astype(str)
    with pytest.raises(InputError, match='name of a cell and a label in "step"'):
        tl.pseudotime(adata, root="2")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"root": "late"}, r'"late" is neither .* "stage" has "3", "early/0"'),
        ({"root": "late", "groupby": "stage"}, 'Choose root from "early/0"'),
        ({"root": "3", "groupby": "stag"}, 'not a column of obs, which has "time"'),
        ({"groupby": "stage"}, "needs root"),
        ({"root": []}, "selects no cell"),
        ({"root": 150}, "150 rows"),
        ({"root": 1.5}, "must be cell names"),
        ({"root": [True, False]}, "2 values for 150 cells"),
        ({"root": pd.Series(np.arange(150) < 5)}, "index of root"),
        ({"weights": pd.Series(np.ones(150))}, "index of weights"),
        ({"use_rep": "X_scvi"}, 'not in obsm, which has "X_pca", "X_umap"'),
        ({"n_pcs": 5}, "from 1 to 4"),
        ({"layer": "raw"}, 'layers are: "counts"'),
        ({"layer": "counts", "use_rep": "X_pca"}, "not both"),
        ({"key_added": "a/b"}, "without a slash"),
        ({"key_added": "pca"}, "holds something else"),
        ({"df": 1}, "df"),
    ],
)
def test_bad_arguments_are_explained_and_change_nothing(adata, arguments, message):
    tl.pseudotime(adata)
    before = adata.copy()
    with pytest.raises(InputError, match=message):
        tl.pseudotime(adata, **arguments)
    assert_alike(adata, before)


def test_a_bad_cell_is_named_or_dropped(adata):
    adata.obsm["X_pca"][7, 1] = np.nan
    with pytest.raises(InputError, match=r'row 7, column "X_pca_2": .*cell "c7"'):
        tl.pseudotime(adata)
    tl.pseudotime(adata, missing="drop")
    assert list(adata.obs_names[adata.obs[POSITION].isna()]) == ["c7"]


def test_without_a_pca_only_a_narrow_x_is_used(adata):
    del adata.obsm["X_pca"]
    with pytest.raises(InputError, match=r"60 genes. Run scanpy's pp.pca"):
        tl.pseudotime(adata)
    for layer, x in ((None, adata.X), ("counts", adata.layers["counts"])):
        narrow = tl.pseudotime(adata[:, :2], layer=layer, copy=True)
        expected = midline.fit(x[:, :2].toarray()).position
        np.testing.assert_array_equal(narrow.obs[POSITION], expected)


@pytest.mark.parametrize(
    "form", [dask.array.from_array, lambda x: pd.DataFrame(x, arc().obs_names)]
)
def test_other_kinds_of_obsm_give_the_same(adata, form):
    expected = midline.fit(adata.obsm["X_pca"][:, :3]).position
    adata.obsm["X_pca"] = form(adata.obsm["X_pca"])
    tl.pseudotime(adata, n_pcs=3)
    np.testing.assert_array_equal(adata.obs[POSITION], expected)


def test_a_copy_or_a_view_leaves_the_original_alone(adata):
    tl.pseudotime(adata, root=0)
    tl.diagnose(adata)
    before = adata.copy()
    assert direction(tl.pseudotime(adata, root=149, copy=True)) == -1
    view = adata[50:]
    with pytest.warns(anndata.ImplicitModificationWarning):
        tl.pseudotime(view, root=99)
    assert (view.is_view, direction(view), "midline_diagnosis" in view.uns) == (False, -1, False)
    assert_alike(adata, before)


def test_a_backed_object_takes_results_in_memory(adata, tmp_path):
    adata.write_h5ad(tmp_path / "a.h5ad")
    backed = anndata.read_h5ad(tmp_path / "a.h5ad", backed="r")
    with pytest.raises(InputError, match="copy=True"):
        tl.pseudotime(backed[:100])
    assert direction(tl.pseudotime(backed[:100], copy=True)) == 1
    for each in (adata, backed):
        tl.pseudotime(each)
        tl.trends(each, genes=["g1", "g0"])
    assert_alike(backed.to_memory(), adata)


def test_a_rerun_leaves_nothing_stale_and_spares_other_keys(adata):
    tl.pseudotime(adata, key_added="other")
    tl.trends(adata)
    clean = names_in(tl.pseudotime(adata, copy=True))
    tl.pseudotime(adata, root=0, weights="time")
    tl.diagnose(adata)
    tl.trends(adata)
    tl.trends(adata, POSITION)
    adata.uns["midline_diagnosis_findings_colors"] = ["red"]
    tl.pseudotime(adata)
    assert names_in(adata) == clean


def test_the_diagnosis_of_a_fork_is_stored(tmp_path):
    adata = fork()
    tl.pseudotime(adata, root=0)
    diagnosis = tl.diagnose(adata)
    [branching] = [finding for finding in diagnosis.findings if finding.kind == "branching"]
    saved = reread(adata, tmp_path)
    assert_alike(saved, adata)
    assert "branching" in set(saved.uns["midline_diagnosis"]["findings"]["kind"])
    involved = saved.obs["midline_diagnosis_findings"].str.contains("branching", na=False)
    np.testing.assert_array_equal(np.flatnonzero(involved), np.sort(branching.rows))


def test_diagnose_notices_other_cells_and_other_coordinates(adata):
    with pytest.raises(InputError, match=r"Run midline\.tl\.pseudotime or "):
        tl.diagnose(adata)
    tl.pseudotime(adata, root=149)
    with pytest.warns(FitWarning, match="fitted to 150 cells, but is checked against 75"):
        assert "midline_diagnosis" in tl.diagnose(adata[::2], copy=True).uns
    adata.obsm["X_pca"] = -adata.obsm["X_pca"]
    with pytest.raises(InputError, match="coordinates have changed"):
        tl.diagnose(adata)


@pytest.mark.filterwarnings("error::midline.FitWarning")
def test_new_cells_get_the_positions_of_the_fits_scale(adata, tmp_path):
    late = adata[120:].copy()
    tl.pseudotime(adata, n_pcs=2, standardize=True)
    tl.get_curve(adata).save(tmp_path / "curve.json")
    for reference in (reread(adata[:10].copy(), tmp_path), tmp_path / "curve.json"):
        placed = tl.project(late, reference, copy=True)
        assert placed.obs[POSITION].equals(adata.obs[POSITION][120:])
    with pytest.raises(InputError, match="placed on the curve"):
        tl.diagnose(placed)
    late.obsm["mapped"] = late.obsm.pop("X_pca")
    with pytest.raises(InputError, match="lack the fit's coordinates"):
        tl.project(late, tmp_path / "curve.json")
    tl.project(late, adata, use_rep="mapped", key_added="new")
    np.testing.assert_array_equal(late.obs["new_position"], adata.obs[POSITION][120:])


def test_genes_are_matched_by_name(adata):
    fitted = tl.pseudotime(adata[:, :3], layer="counts", copy=True)
    placed = tl.project(adata[:, ::-1], fitted, copy=True)
    assert placed.obs[POSITION].equals(fitted.obs[POSITION])
    with pytest.raises(InputError, match='lacks the fit\'s "g0"'):
        tl.project(adata[:, 1:].copy(), fitted)


def test_cells_in_another_space_are_refused(adata):
    adata.varm["PCs"] = np.eye(60, 4)
    tl.pseudotime(adata)
    new = arc(200, seed=1)
    new.obsm["X_pca"] -= new.obsm["X_pca"].mean(axis=0)
    with pytest.warns(FitWarning, match="far from the fit"):
        tl.project(new, tl.get_curve(adata), same_space=True)
    with pytest.raises(InputError, match="centred on their own mean"):
        tl.project(new, adata)
    new.varm["PCs"] = -np.eye(60, 4)
    with pytest.raises(InputError, match="loadings"):
        tl.project(new, adata)


def test_scanpy_is_not_needed_and_a_missing_anndata_is_explained():
    def run(blocked, code):
        script = f"import sys, midline; sys.modules[{blocked!r}] = None; {code}"
        return subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)

    assert run("scanpy", "midline.tl, midline.pl").returncode == 0
    assert "pip install 'midline[anndata]'" in run("anndata", "midline.tl").stderr
