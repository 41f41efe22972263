"""AnnData and .h5ad files are held to the table of cases that SingleCellExperiment is."""

import csv
from pathlib import Path

import anndata
import numpy as np
import pandas as pd
import pytest

from cells import assert_alike
from midline import InputError, tl

TABLE = Path(__file__).parents[2] / "r/tests/testthat/cell-cases.csv"
TIME = np.linspace(0, 1, 150)


def cells():
    step = np.minimum(3 * TIME, 2).astype(int)
    step[74] = -1
    x = np.c_[3 * TIME, np.sin(3 * TIME)] + np.random.default_rng(0).normal(0, 0.04, (150, 2))
    obs = {
        "stage": pd.Categorical.from_codes(step, ["early", "mid", "late"]),
        "step": pd.Categorical.from_codes(step, [0, 1, 2]),
        "phase": pd.Categorical(np.where(TIME > 0.8, "none", "some")),
        "last": TIME > 0.9,
    }
    return anndata.AnnData(x, pd.DataFrame(obs, [f"c{i + 1}" for i in range(150)]))


@pytest.mark.parametrize("case", list(csv.DictReader(TABLE.read_text().splitlines())), ids=str)
def test_both_find_the_root(case, run, tmp_path):
    adata, path = cells(), tmp_path / "a.h5ad"
    adata.write_h5ad(path)
    root, groupby = case["root"], case["groupby"] or None
    done = run(f"fit {path} -o {path} --root", f"{groupby}={root}" if groupby else root)
    if case["error"]:
        assert (done.status, case["error"] in done.err) == (2, True)
        with pytest.raises(InputError, match=case["error"]):
            tl.pseudotime(adata, root=root, groupby=groupby)
        return
    tl.pseudotime(adata, root=root, groupby=groupby)
    rising = TIME if case["starts"] == "early" else -TIME
    assert np.corrcoef(adata.obs["midline_position"], rising)[0, 1] > 0.99
    assert_alike(anndata.read_h5ad(path), adata)


def test_numeric_categories_keep_their_spelling_in_a_table(run, tmp_path):
    cells().write_h5ad(tmp_path / "a.h5ad")
    rows = csv.DictReader(run(f"fit {tmp_path}/a.h5ad").out.splitlines())
    assert {row["step"] for row in rows} == {"0", "1", "2", ""}


def test_a_fault_of_our_own_is_not_called_a_damaged_file(run, tmp_path, monkeypatch):
    cells().write_h5ad(tmp_path / "a.h5ad")
    monkeypatch.setattr("midline.tables.h5ad.choose", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        run(f"fit {tmp_path}/a.h5ad")
