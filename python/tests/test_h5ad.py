"""The commands on .h5ad files."""

import gzip
import io
import resource
import subprocess
import sys
from pathlib import Path

import anndata
import h5py
import numpy as np
import pandas as pd
import polars as pl
import pytest

import midline
from cells import ARMS, STAGES, arc, assert_alike, fork
from midline import tl


@pytest.fixture(autouse=True)
def adata(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    adata = arc()
    adata.obs["count"] = pd.array([None, *range(149)], "Int32")
    adata.obs["half"] = adata.obs["time"].astype(np.float16)
    adata.obsp["near"] = adata.X @ adata.X.T
    adata.raw = adata
    adata.write_h5ad("a.h5ad", compression="gzip")
    return adata


def written(done, path="out.h5ad"):
    assert done.status == 0, done.err
    return anndata.read_h5ad(path)


def files():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


def test_fit_adds_what_tl_adds_and_keeps_the_rest(adata, run):
    with h5py.File("a.h5ad", "r+") as file:
        file["X"].attrs["note"] = "kept"
    out = written(run("fit a.h5ad -o out.h5ad --n-pcs 3 --root stage=3 --weights time --df 6"))
    tl.pseudotime(adata, n_pcs=3, root="3", weights="time", df=6)
    assert_alike(out, adata)
    assert_alike(out.raw.X, adata.raw.X)
    with h5py.File("out.h5ad") as file:
        assert (file["X"].attrs["note"], file["X/data"].compression) == ("kept", "gzip")


def test_a_rerun_in_place_drops_what_is_stale(adata, run):
    out = written(run("diagnose a.h5ad -o out.h5ad --root c149"))
    checked = tl.diagnose(tl.pseudotime(adata, root="c149", copy=True), copy=True)
    assert_alike(out, checked)
    tl.trends(out)
    out.write_h5ad("out.h5ad")
    out = written(run("fit out.h5ad -o out.h5ad --use-rep umap"))
    assert_alike(out, tl.pseudotime(adata, "X_umap", copy=True))


def test_diagnose_adds_intervals(run):
    obs = written(run("diagnose a.h5ad -o out.h5ad --intervals --replicates 20 --key-added k")).obs
    assert obs["k_position"].between(obs["k_diagnosis_lower"], obs["k_diagnosis_upper"]).all()


def test_scanpys_root_is_honoured(adata, run):
    adata.uns["iroot"] = 149
    adata.write_h5ad("a.h5ad")
    done = run("fit a.h5ad")
    assert done.rows.select(pl.corr("position", "time")).item() < -0.95
    assert "iroot" in done.err


def test_a_flag_in_obs_names_the_root(adata, run):
    adata.obs["last"] = adata.obs["time"] > 0.9
    adata.write_h5ad("a.h5ad")
    out = written(run("fit a.h5ad --root last=True -o out.h5ad"))
    assert out.obs["midline_root"].equals(adata.obs["last"])


def test_x_is_read_only_when_it_is_needed(run):
    with h5py.File("a.h5ad", "r+") as file:
        del file["X/indices"], file["layers/counts/data"]
    assert run("fit a.h5ad -o out.h5ad").status == 0
    assert "damaged" in run("fit a.h5ad --use-rep X").err


def test_a_table_gets_the_names_obs_and_the_coordinates(adata, run):
    rows = run("fit a.h5ad --n-pcs 2 --plot a.png --color g0").rows
    coordinates, results = ["X_pca_1", "X_pca_2"], ["position", "distance", "outlier"]
    assert rows.columns == ["obs_names", *adata.obs, *coordinates, *results]
    assert rows["stage"].to_list() == adata.obs["stage"].tolist()
    assert rows["count"].to_list() == [None, *range(149)]
    np.testing.assert_array_equal(
        rows["position"], midline.fit(adata.obsm["X_pca"][:, :2]).position
    )
    assert run("fit a.h5ad --n-pcs 2 -o out.parquet").status == 0
    assert pl.read_parquet("out.parquet")["position"].equals(rows["position"])


def test_columns_may_be_genes_coordinates_or_obs(adata, run):
    rows = run("fit a.h5ad --layer counts --columns g1,X_umap_2,time").rows
    x = np.c_[adata.layers["counts"][:, 1].toarray(), adata.obsm["X_umap"][:, 1], adata.obs["time"]]
    np.testing.assert_array_equal(rows["position"], midline.fit(x).position)
    assert "X_pca_2" not in run("fit a.h5ad --ignore X_pca_2").rows.columns


@pytest.mark.parametrize("flags", ["--n-pcs 2", "--use-rep X_umap", "--columns g1,g0"])
def test_project_finds_the_curves_coordinates(run, flags):
    fitted = run(f"fit a.h5ad --save c.json {flags}").rows
    out = written(run("project c.json a.h5ad -o out.h5ad"))
    np.testing.assert_array_equal(out.obs["midline_position"], fitted["position"])


def test_project_takes_the_fit_that_a_file_holds(adata, run):
    assert "must hold one fit, and has none" in run("project a.h5ad a.h5ad").err
    tl.pseudotime(adata, n_pcs=2, root=149, key_added="mine")
    adata.write_h5ad("fitted.h5ad")
    rows = run("project fitted.h5ad a.h5ad").rows
    np.testing.assert_array_equal(rows["position"], adata.obs["mine_position"])


def test_a_table_becomes_an_anndata(adata, run):
    x = adata.obsm["X_pca"][:, :2].astype(float)
    frame = {
        "id": adata.obs_names.tolist(),
        "x": x[:, 0],
        "y": x[:, 1],
        "a/b": [None, *["é"] * 149],
    }
    pl.DataFrame(frame | {"dose": [None, *range(149)]}).write_csv("t.csv")
    done = run("fit t.csv --ignore dose -o out.h5ad")
    out = written(done)
    assert 'your column "a/b" is written as "a_b"' in done.err
    assert (list(out.obs_names), list(out.var_names)) == (frame["id"], ["x", "y"])
    assert out.obs[["a_b", "dose"]].iloc[1].tolist() == ["é", 0]
    assert out.obs[["a_b", "dose"]].iloc[0].isna().all()
    np.testing.assert_array_equal(out.X, x)
    assert_alike(out, tl.pseudotime(out, copy=True))


def test_lineages_adds_what_tl_adds(run):
    adata = fork()
    adata.write_h5ad("f.h5ad")
    done = run("lineages f.h5ad --clusters cluster -o out.h5ad --save t.json --root", ARMS[0])
    assert_alike(written(done), tl.lineages(adata, "cluster", ARMS[0], copy=True))
    done = run("project t.json f.h5ad -o out.h5ad")
    assert_alike(written(done), tl.project(adata, "t.json", copy=True))


@pytest.mark.parametrize("branched", [False, True])
def test_trends_adds_what_tl_adds(run, branched):
    adata = fork()
    if branched:
        tl.lineages(adata, "cluster", ARMS[0])
    else:
        tl.pseudotime(adata, df=4)
    adata.var.index.name = "symbol"
    adata.write_h5ad("f.h5ad")
    out = written(run("trends f.h5ad --layer counts --columns g2,g0,g9 -o out.h5ad"))
    assert_alike(out, tl.trends(adata, genes=["g2", "g0", "g9"], layer="counts", copy=True))


def test_report_and_animate_read_it(run):
    assert run("report a.h5ad -o a.html --color stage,g0 --replicates 20").status == 0
    assert STAGES[0] in Path("a.html").read_text()
    assert run("animate a.h5ad -o a.gif --iterations 1 --show X_pca_2,X_pca_1").status == 0
    assert Path("a.gif").read_bytes().startswith(b"GIF")


def test_it_may_be_gzipped_and_piped(run, monkeypatch):
    piped = io.BytesIO(gzip.compress(Path("a.h5ad").read_bytes()))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(piped))
    assert_alike(written(run("fit - -o out.h5ad")), written(run("fit a.h5ad -o b.h5ad"), "b.h5ad"))


@pytest.mark.filterwarnings("ignore::anndata.OldFormatWarning")
def test_a_file_as_seuratdisk_writes_it_takes_results(adata, run):
    with h5py.File("old.h5ad", "w") as file:
        file["X"], file["obsm/X_pca"] = np.zeros((150, 1)), adata.obsm["X_pca"]
        file["obs/_index"], file["var/_index"] = list(adata.obs_names), ["g"]
        file["obs/stage"], file["obs/__categories/stage"] = adata.obs["stage"].cat.codes, STAGES
        file["obs/stage"].attrs["categories"] = file["obs/__categories/stage"].ref
        for slot, columns in (("obs", ["stage"]), ("var", [])):
            marks = {"encoding-type": "dataframe", "encoding-version": "0.1.0", "_index": "_index"}
            file[slot].attrs.update(marks | {"column-order": columns})
    out = written(run("diagnose old.h5ad -o out.h5ad --root stage=3"))
    assert out.obs["midline_root"].equals(out.obs["stage"] == "3")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("a.h5ad --use-rep scvi", 'a.h5ad: --use-rep "scvi" is not in obsm, which has "X_pca"'),
        ("a.h5ad --n-pcs 9", "--n-pcs must be from 1 to 4"),
        ("a.h5ad --layer raw", '--layer "raw" is unknown. The layers are: "counts"'),
        ("a.h5ad --use-rep X_pca --columns g0,g1", "either --columns or --use-rep"),
        ("a.h5ad --weights stage", 'column "stage": it does not hold numbers'),
        ("a.h5ad --root stage=late", 'no row has "late"'),
        ("a.h5ad --key-added pca", 'uns["pca"] holds something else. Choose another --key-added'),
        ("a.h5ad --key-added k -o out.csv", "-o must be one"),
        ("t.csv --n-pcs 2", "--n-pcs is for .h5ad files"),
        ("cut.h5ad", "cut.h5ad is a damaged or incomplete .h5ad file"),
        ("other.h5", "holds no AnnData"),
        ("cells -o cells", "would replace cells, and lose"),
    ],
)
def test_bad_input_gets_one_message_and_changes_no_file(run, words, message):
    whole = Path("a.h5ad").read_bytes()
    Path("cut.h5ad").write_bytes(whole[: len(whole) // 2])
    Path("cells").write_bytes(whole)
    Path("out.h5ad").write_bytes(b"earlier")
    Path("t.csv").write_text("x,y\n1,2\n")
    h5py.File("other.h5", "w").close()
    before = files()
    done = run(f"fit -o out.h5ad {words}")
    assert (done.status, done.err.count("\n")) == (2, 1)
    assert message in done.err
    assert files() == before


@pytest.mark.parametrize("table", ["a.h5ad", "t.npy"])
def test_a_full_disk_leaves_the_files_whole(adata, table):
    np.save("t.npy", adata.obsm["X_pca"])
    before = files()
    room = len(before[table]) + 2000
    done = subprocess.run(
        [sys.executable, "-B", "-m", "midline", "fit", table, "-o", "a.h5ad"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr) == (1, "Error: cannot write a.h5ad: File too large.\n")
    assert files() == before


@pytest.mark.parametrize("words", ["fit a.h5ad", "fit absent.csv -o out.h5ad"])
def test_a_missing_extra_is_named(run, monkeypatch, words):
    monkeypatch.setitem(sys.modules, "anndata", None)
    done = run(words)
    assert done.status == 2
    assert "pip install 'midline[anndata]'" in done.err
