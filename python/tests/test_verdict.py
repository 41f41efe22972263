"""The verdict opens every summary, and is kept wherever a result is."""

import pickle
from dataclasses import replace

import anndata
import dask.array as da
import numpy as np
import pandas as pd
import pytest

import midline
from midline import tl
from midline._cells.curves import stored_fit

RNG = np.random.default_rng(0)
T = RNG.uniform(-1, 1, 400)
ARC = np.c_[T, T**2] + RNG.normal(0, 0.04, (400, 2))
STRAY = np.vstack([ARC, [0, 4]])
NOISE = RNG.normal(size=(400, 5))
STAGES = np.array(["early", "mid", "late"])[np.digitize(T, [-0.3, 0.3])]
# A third of the rows lie where nothing leads.
APART = np.vstack([ARC, RNG.normal([0, 9], 0.04, (200, 2))])
APART_STAGES = np.r_[STAGES, ["débris {0}"] * 200]
UNFINISHED = {"max_iter": 1, "tol": 0}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def words(text):
    return " ".join(text.split())


def write(x, **more):
    pd.DataFrame(x).add_prefix("x").assign(**more).to_csv("t.csv", index=False)


def test_a_clear_curve_is_sound():
    fit = midline.fit(ARC)
    assert (fit.trust, fit.advice) == ("sound", "")
    assert 0.95 < fit.stability <= 1
    first, second, *_ = repr(fit).splitlines()
    assert first == str(fit.verdict)
    assert first.startswith("Trust: sound (stability ")
    assert first.endswith(fit.reason)
    assert second.startswith("Open principal curve")


def test_noise_has_no_curve():
    fit = midline.fit(NOISE)
    assert fit.trust == fit.findings[0].kind == "no_curve"
    assert repr(fit).startswith("Trust: no_curve")


def test_a_note_leaves_a_fit_sound():
    fit = midline.fit(STRAY)
    assert [(each.kind, each.doubt) for each in fit.findings] == [("outliers", False)]
    assert fit.trust == "sound"
    assert f"note outliers: {fit.findings[0].message} See row 400." in words(repr(fit))


def test_the_gravest_doubt_is_the_reason_and_is_said_once():
    fit = midline.fit(STRAY, **UNFINISHED)
    doubt, text = fit.findings[0], words(repr(fit))
    assert (fit.trust, doubt.doubt) == ("doubtful", True)
    assert (fit.reason, fit.advice) == (doubt.message, doubt.advice)
    assert repr(fit).splitlines()[0].endswith(f"{fit.reason} {fit.advice}")
    assert text.count(fit.reason) == text.count(fit.advice) == 1
    assert text.index(f"doubt {doubt.kind}: as above.") < text.index("note outliers")


def test_the_doubt_in_the_verdict_still_names_its_rows():
    fit = midline.fit(STRAY)
    doubt = replace(fit.findings[0], doubt=True)
    verdict = midline.Verdict("doubtful", 0.5, doubt.message, doubt.advice)
    text = repr(replace(fit, findings=(doubt,), verdict=verdict))
    assert text.startswith("Trust: doubtful (stability 0.5). ")
    assert text.endswith("doubt       outliers: as above. See row 400.")


def test_lineages_have_a_verdict():
    found = midline.lineages(ARC, STAGES, "early")
    assert (found.trust, found.stability) == ("sound", 1)
    assert repr(found).splitlines()[:2] == [str(found.verdict), "1 lineage from early"]
    with pytest.warns(midline.FitWarning):
        found = midline.lineages(APART, APART_STAGES, "early")
    assert (found.trust, found.findings[0].kind) == ("doubtful", "disconnected")
    assert "débris {0}" in repr(found).splitlines()[0]
    assert words(repr(found)).count(found.reason) == 1


def test_a_pickle_keeps_it():
    fit = midline.fit(STRAY, **UNFINISHED)
    again = pickle.loads(pickle.dumps(fit))
    assert (again.verdict, repr(again)) == (fit.verdict, repr(fit))


@pytest.mark.parametrize(("options", "trust"), [({}, "sound"), (UNFINISHED, "doubtful")])
def test_the_estimator_and_dask_have_it(options, trust):
    model = midline.PrincipalCurve(**options).fit(ARC)
    assert (model.trust_, model.stability_) == (trust, midline.fit(ARC, **options).stability)
    lazy = midline.fit(da.from_array(ARC, chunks=(150, 2)), **options)
    assert lazy.trust == trust
    assert lazy.reason
    assert repr(lazy).startswith(f"Trust: {trust} ")


@pytest.mark.parametrize("options", [{}, UNFINISHED])
def test_a_curve_keeps_it_in_an_h5ad(options):
    adata = anndata.AnnData(STRAY)
    tl.pseudotime(adata, **options)
    adata.write_h5ad("a.h5ad")
    adata, fit = anndata.read_h5ad("a.h5ad"), midline.fit(STRAY, **options)
    entry = adata.uns["midline"]
    for name in ("trust", "stability", "reason", "advice"):
        assert entry[name] == getattr(fit, name)
    assert entry["findings"]["doubt"].tolist() == [each.doubt for each in fit.findings]
    assert stored_fit(adata, "midline").verdict == fit.verdict


def test_lineages_keep_it_in_an_h5ad():
    adata = anndata.AnnData(APART)
    with pytest.warns(midline.FitWarning):
        tl.lineages(adata, APART_STAGES, "early")
    with pytest.warns(midline.FitWarning):
        found = midline.lineages(APART, APART_STAGES, "early")
    adata.write_h5ad("a.h5ad")
    again = tl.get_lineages(anndata.read_h5ad("a.h5ad"))
    assert again.verdict == found.verdict
    assert [each.doubt for each in again.findings] == [each.doubt for each in found.findings]


def test_placed_cells_are_given_none():
    adata = anndata.AnnData(ARC)
    tl.pseudotime(adata)
    tl.project(adata, tl.get_curve(adata))
    assert "trust" not in adata.uns["midline"]


def test_it_is_the_first_line_of_a_command(run):
    write(ARC, stage=STAGES)
    assert run("fit t.csv --save c.json -o a.h5ad").err.startswith(f"{midline.fit(ARC).verdict}\n")
    assert anndata.read_h5ad("a.h5ad").uns["midline"]["trust"] == "sound"
    assert run("lineages t.csv --clusters stage --root early").err.startswith("Trust: sound")
    assert run("animate t.csv -o a.gif --iterations 1").err.startswith("Trust: sound")
    for unjudged in ("project c.json t.csv", "fit t.csv --classic"):
        assert run(unjudged).err.startswith("read ")


def test_quiet_hides_only_a_sound_verdict(run):
    write(ARC)
    assert run("fit t.csv -q").err == ""
    fit = midline.fit(ARC, **UNFINISHED)
    said = run("fit t.csv -q --max-iter 1 --tol 0").err
    assert said.splitlines() == [str(fit.verdict), "doubt     not_converged: as above."]


def test_a_file_that_is_read_in_chunks_has_it(run):
    da.from_array(ARC, chunks=(150, 2)).to_zarr("t.zarr")
    said = run("fit t.zarr -o out.csv --max-iter 1 --tol 0").err
    assert said.startswith("Trust: doubtful")
    assert "in chunks" in said


@pytest.mark.parametrize("start", ["pca", np.array([[0, 0, 0], [0, 0, 3.0]])])
def test_diagnose_agrees_with_a_fit_from_a_given_start(start):
    helix = np.c_[np.cos(9 * T), np.sin(9 * T), 2 * T] + 0.03 * NOISE[:, :3]
    fit, adata = midline.fit(helix, starts=[start]), anndata.AnnData(helix)
    tl.pseudotime(adata, starts=[start])
    assert fit.trust == "doubtful"
    assert midline.diagnose(helix, fit).verdict == fit.verdict
    assert tl.diagnose(adata).verdict == fit.verdict


def test_a_gap_is_a_doubt_only_if_its_sides_could_join_another_way():
    lane = np.c_[1.5 * T, np.zeros(400)] + 0.1 * NOISE[:, :2]
    beside, beyond = (
        midline.fit(np.r_[lane[:200], lane[200:] + step]) for step in ([0, 3], [5, 0])
    )
    assert beside.trust == "doubtful" or abs(np.corrcoef(beside.position, T)[0, 1]) > 0.95
    assert (beyond.trust, beyond.findings[0].kind) == ("sound", "gap")
