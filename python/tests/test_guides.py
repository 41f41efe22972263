"""The README and the guides run as written, and recover the truth of their made-up data.

This also covers the code of tracks.md. r/dev/test_r_guides.py runs the R.
"""

import re
import runpy
from contextlib import chdir
from pathlib import Path
from types import SimpleNamespace

import anndata
import gpxpy
import numpy as np
import pandas as pd
import pytest
from scipy.spatial import KDTree
from scipy.stats import spearmanr

import midline

ROOT = Path(__file__).parents[2]
RUNNER = runpy.run_path(ROOT / "docs" / "pictures" / "guides.py")
KEY = "midline_lineages"


@pytest.fixture(scope="module")
def follow(tmp_path_factory):
    """Runs a page, and gives the names that it made and the folder of its files."""

    def follow(page):
        folder = tmp_path_factory.mktemp("page")
        with chdir(folder):
            return SimpleNamespace(**RUNNER["run_python"](ROOT / page), folder=folder)

    return follow


@pytest.fixture(scope="module")
def ordered(follow):
    return follow("docs/guides/order-cells.md")


@pytest.fixture(scope="module")
def branched(follow):
    with pytest.warns(midline.FitWarning, match="root lies near the middle"):
        return follow("docs/guides/follow-branches.md")


@pytest.fixture(scope="module")
def averaged(follow):
    return follow("docs/guides/average-tracks.md")


@pytest.fixture(scope="module")
def road():
    """The rides' true route: its points in degrees and in metres, and their positions."""
    example = runpy.run_path(ROOT / "examples" / "make_rides.py")
    metres = example["route"](np.linspace(0, 1, 20_000))
    position = np.r_[0, np.linalg.norm(np.diff(metres, axis=0), axis=1).cumsum()]
    corner, step = example["degrees"](np.array([[0, 0], [1, 1]]))
    return SimpleNamespace(
        metres=metres, position=position, to_metres=lambda x: (x - corner) / (step - corner)
    )


def assert_finds_the_active_genes(table, genes, active):
    assert (table["q_value"][active] < 0.05).mean() > 0.95
    assert ((table["effect"] > 0.06) == active).mean() > 0.95
    assert spearmanr(np.c_[table["peak"], genes["true_peak"]][active]).statistic > 0.9


def assert_placed_late(page, column):
    old = page.adata.obs
    expected = old[column][old["true_time"] > 0.7].mean()
    assert page.new.obs[column].mean() == pytest.approx(expected, rel=0.03)


def test_the_readme_orders_the_spiral_in_python_and_on_the_command_line(follow):
    page = follow("README.md")
    rows, placed = (pd.read_csv(page.folder / name) for name in ("ordered.csv", "placed.csv"))
    assert page.fit.trust == "sound"
    assert abs(spearmanr(page.fit.position, rows["truth"], nan_policy="omit").statistic) > 0.99
    for table in (rows, placed):
        np.testing.assert_allclose(table["position"], page.fit.position, atol=1e-6)
    assert (page.folder / "report.html").exists()


def test_the_front_page_fits_its_example(follow):
    assert (follow("docs/index.md").folder / "spiral.png").exists()


def test_cells_of_one_fate_are_put_in_the_order_of_time(ordered):
    obs = anndata.read_h5ad(ordered.folder / "ordered.h5ad").obs
    assert spearmanr(obs["midline_position"], obs["true_time"]).statistic > 0.95
    stages = ordered.stages.sort_values().index
    assert list(stages) == ["stem", "progenitor", "young neuron", "neuron"]


def test_the_verdict_is_the_one_that_the_guide_shows(ordered):
    page = ROOT / "docs" / "guides" / "order-cells.md"
    [shown] = [block.code for block in RUNNER["blocks"](page) if block.language == "text"]
    words = [re.findall(r"[a-zA-Z]+", text) for text in (shown, str(ordered.diagnosis.verdict))]
    assert words[0] == words[1]
    assert ordered.diagnosis.verdict.stability == pytest.approx(0.99, abs=0.02)
    assert "sound" in (ordered.folder / "report.html").read_text(encoding="utf-8")


def test_the_genes_that_change_along_one_curve_are_found(ordered):
    genes = ordered.adata.var
    table = genes.rename(columns=lambda name: name.removeprefix("midline_trends_"))
    assert_finds_the_active_genes(table, genes, genes["true_role"] != "flat")


def test_the_guide_selects_the_changing_genes_and_no_flat_one(ordered):
    flat = ordered.genes["true_role"] == "flat"
    assert (flat.sum(), (~flat).sum()) == (299, 301)
    assert (ordered.changing["true_role"] != "flat").all()
    assert len(ordered.changing) == pytest.approx(275, abs=3)
    assert (ordered.genes["midline_trends_q_value"][flat] < 0.05).sum() == pytest.approx(259, abs=5)


def test_flat_genes_are_called_only_because_of_the_fixed_total(ordered):
    adata = ordered.adata.copy()
    counts = anndata.read_h5ad(ordered.folder / "one-fate.h5ad").X.toarray()
    flat = (adata.var["true_role"] == "flat").to_numpy()
    size = counts[:, flat].sum(axis=1, keepdims=True)
    adata.X = np.log1p(counts / size * size.mean())
    midline.tl.trends(adata)
    called = adata.var["midline_trends_q_value"] < 0.05
    assert called[flat].mean() < 0.05
    assert called[~flat].all()


def test_a_later_sample_is_placed_late_on_the_curve(ordered):
    assert_placed_late(ordered, "midline_position")


def test_one_curve_through_two_fates_is_found_to_branch(branched):
    assert "branching" in {finding.kind for finding in branched.diagnosis.findings}
    assert branched.diagnosis.verdict.trust == "doubtful"
    assert branched.diagnosis.verdict.reason.startswith("The rows fork")


@pytest.mark.parametrize(("key", "clusters"), [(KEY, "cell_type"), ("by_leiden", "leiden")])
def test_there_is_a_lineage_for_each_fate_in_the_order_of_time(branched, key, clusters):
    saved = anndata.read_h5ad(branched.folder / "cells.h5ad")
    obs, rows = saved.obs, midline.tl.get_lineages(saved, key)
    fates = [obs["true_fate"][obs[clusters] == path[-1]].mode()[0] for path in rows.paths]
    assert sorted(fates) == ["glia", "neuron"]
    for position in rows.position.T:
        assert spearmanr(position, obs["true_time"], nan_policy="omit").statistic > 0.95
    late = obs["true_time"] > 0.6
    assert (np.take(fates, rows.weights.argmax(axis=1)) == obs["true_fate"])[late].mean() > 0.99
    assert (rows.weights[obs["true_time"] < 0.15] > 0.5).mean() > 0.95


def test_genes_change_on_the_lineages_where_they_are_active(branched):
    adata = branched.adata
    for number, fate in enumerate(midline.tl.get_tree(adata).leaves):
        active = adata.var["true_role"].isin(["shared", fate])
        assert_finds_the_active_genes(adata.varm[f"{KEY}_trends_{number}"], adata.var, active)


def test_the_genes_of_each_fate_differ_and_are_higher_in_it(branched):
    found, role = branched.differences, branched.adata.var["true_role"]
    assert list(found.sides) == ["glia", "neuron"]
    own = role.isin(found.sides).to_numpy()
    assert (found.q_value[own] < 0.05).mean() > 0.95
    assert (found.q_value[~own] < 0.05).mean() < 0.08
    assert list(found.higher[own]) == list(role[own])
    assert list(role[branched.markers["feature"]]) == ["glia"] * 3 + ["neuron"] * 3


def test_a_later_sample_is_placed_late_on_the_lineages_of_its_fates(branched):
    assert_placed_late(branched, f"{KEY}_position")
    new, leaves = branched.new, midline.tl.get_tree(branched.adata).leaves
    assert list(np.take(leaves, new.obsm[f"{KEY}_weights"].argmax(axis=1))) == list(
        new.obs["true_fate"]
    )


def test_the_command_gives_the_same_lineages(branched):
    again = anndata.read_h5ad(branched.folder / "again.h5ad")
    np.testing.assert_array_equal(*(a.obsm[f"{KEY}_positions"] for a in (again, branched.adata)))


def test_the_averaged_route_has_the_true_length_and_is_nearer_than_the_rides(averaged, road):
    assert averaged.route.trust == "sound"
    assert averaged.route.curve.length == pytest.approx(road.position[-1], rel=0.01)
    gpx = gpxpy.parse((averaged.folder / "route.gpx").read_text(encoding="utf-8"))
    line = np.array([(point.longitude, point.latitude) for point in gpx.walk(only_points=True)])
    fixes = averaged.rides[["lon", "lat"]].to_numpy()
    off_line, off_fixes = (KDTree(road.metres).query(road.to_metres(x))[0] for x in (line, fixes))
    assert off_line.mean() < 0.6 * off_fixes.mean()


def test_every_ride_advances_along_the_route_in_each_output(averaged):
    rides = averaged.rides
    for _, ride in rides.groupby("ride"):
        assert spearmanr(ride["position"], ride["clock"].rank()).statistic > 0.999
    for name in ("placed.csv", "placed-table.csv", "again.csv", "again-table.csv"):
        placed = pd.read_csv(averaged.folder / name)
        np.testing.assert_allclose(placed["position"], rides["position"], atol=1)


@pytest.mark.parametrize("column", ["time", "point"])
def test_passes_in_both_directions_make_one_route_without_their_order(
    averaged, column, tmp_path, monkeypatch
):
    gpx = gpxpy.parse((averaged.folder / "rides.gpx").read_text(encoding="utf-8"))
    # The first quarter of the route does not cross itself.
    early = averaged.rides[averaged.rides["position"] < 1800].groupby("ride").size()
    gpx.tracks = [track for track in gpx.tracks if track.name in early]
    for number, track in enumerate(gpx.tracks):
        [segment] = track.segments
        segment.points = segment.points[: early[track.name]]
        times = [point.time for point in segment.points]
        if number % 2:
            segment.points.reverse()
        for point, time in zip(segment.points, times, strict=True):
            point.time = time if column == "time" else None
    monkeypatch.chdir(tmp_path)
    Path("both.gpx").write_text(gpx.to_xml(), encoding="utf-8")
    RUNNER["run_command"](f"midline fit both.gpx --ignore {column} -o placed.csv")
    placed = pd.read_csv("placed.csv")
    assert np.ptp(placed["position"]) == pytest.approx(1800, rel=0.05)
    order = [spearmanr(p["position"], p["point"]).statistic for _, p in placed.groupby("track")]
    np.testing.assert_allclose(np.abs(order), 1, atol=0.01)
    assert (np.diff(np.sign(order)) != 0).all()


def test_each_ride_is_timed_over_the_same_kilometre(averaged, road):
    example = runpy.run_path(ROOT / "examples" / "make_rides.py")
    share = np.ptp(np.interp([2000, 3000], road.position, np.linspace(0, 1, len(road.position))))
    seconds = 5 * example["FIXES"] * share / np.ptp(example["STRETCHES"], axis=1)
    # A ride's pace varies, so over its 70 or so fixes there the time is known to about 8%.
    np.testing.assert_allclose(averaged.took.dt.total_seconds(), seconds, rtol=0.2)


def test_the_tracks_page_measures_its_river(follow):
    page = follow("docs/tracks.md")
    assert page.river.curve.length == pytest.approx(5000, rel=0.02)
    profile = page.profile
    assert (profile.width / (30 + profile.position / 100)).median() == pytest.approx(0.95, abs=0.03)
