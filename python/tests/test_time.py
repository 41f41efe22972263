"""Times and passes set the route, and where rows lie on it."""

import pickle

import numpy as np
import pandas as pd
import pytest
from anndata import AnnData
from scipy.signal import lfilter
from scipy.stats import spearmanr

import midline
from midline import InputError

pytestmark = pytest.mark.filterwarnings("ignore::midline.FitWarning")

TURN = 2 * np.pi
T = np.sort(np.random.default_rng(0).uniform(size=1500))


def road(t):
    return np.c_[10 * t, np.sin(9 * t) + 0.3 * np.sin(31 * t)]


def eight(t):
    return np.c_[np.sin(TURN * t), 0.5 * np.sin(2 * TURN * t)]


def noisy(points, sd=0.03):
    return points + np.random.default_rng(1).normal(0, sd, points.shape)


def length_of(shape):
    return np.linalg.norm(np.diff(shape(np.linspace(0, 1, 9999)), axis=0), axis=1).sum()


def rides(spans, apart=0.05):
    """Each has its own clock, pace and side of the road, and a long pause."""
    rng, truth = np.random.default_rng(2), []
    for start, end in spans:
        steps = rng.gamma(2, size=300) * (abs(np.arange(300) - 100) > 40)
        truth.append(start + (end - start) * np.cumsum(steps) / steps.sum())
    passes = np.repeat(np.arange(len(spans)), 300)
    x = noisy(road(np.concatenate(truth)), 0.02)
    x[:, 1] += rng.normal(0, apart, len(spans))[passes]
    time = np.tile(np.arange(300.0), len(spans)) * rng.uniform(1, 9, len(spans))[passes]
    return x, np.concatenate(truth), {"time": time, "passes": passes}


def rho(a, b):
    return spearmanr(a, b)[0]


def doubts(fit):
    return {finding.kind for finding in fit.findings if finding.doubt}


@pytest.mark.parametrize(
    "spans",
    [
        [(0, 1)],
        [(0, 1)] * 6,
        [(0, 0.5), (0.3, 0.8), (0.6, 1), (0.1, 0.4)],
        [(0, 0.3), (0.6, 1), (0.3, 0.6)],
    ],
)
def test_passes_of_any_extent_make_one_route(spans):
    x, truth, timing = rides(spans)
    fit = midline.fit(x, **timing)
    assert fit.curve.length == pytest.approx(length_of(road), rel=0.03)
    assert rho(fit.position, truth) > 0.98
    assert (fit.trust, fit.converged) == ("sound", True)
    assert "no evidence" in fit.reason
    assert (np.diff(fit.trace) <= 0).all()


def test_passes_that_lie_farther_apart_than_the_bends_add_no_zigzag():
    x, _, timing = rides([(0, 1)] * 10, apart=0.3)
    assert midline.fit(x, **timing).curve.length == pytest.approx(length_of(road), rel=0.08)


def with_detour(strays, width, height):
    x, truth, timing = rides([(0, 1)] * 6, apart=0.02)
    bulge = np.clip(1.5 - abs(truth - 0.6) / width, 0, 1)
    x[:, 1] += height * bulge * (timing["passes"] < strays)
    return midline.fit(x, **timing), bulge


@pytest.mark.parametrize("strays", [2, 3])
def test_a_curve_between_two_roads_is_doubted_there(strays):
    fit, bulge = with_detour(strays, width=0.15, height=1)
    (finding,) = [each for each in fit.findings if each.kind == "branching"]
    assert (fit.trust, finding.doubt) == ("doubtful", True)
    assert (bulge[finding.rows] > 0).all()


def test_a_lone_detour_leaves_the_curve_on_the_road_and_sound():
    fit, _ = with_detour(1, width=0.08, height=3)
    assert fit.curve.project(road(T)).distance.max() < 0.1
    assert fit.trust == "sound"


def test_a_patch_of_poor_reception_is_no_second_road():
    x, truth, timing = rides([(0, 1)] * 6, apart=0.02)
    x += noisy(np.zeros_like(x), 0.2) * (abs(truth - 0.7) < 0.08)[:, None]
    assert "branching" not in doubts(midline.fit(x, **timing))


@pytest.mark.parametrize("gaps", [[2, 0.5], [0.5, 2], [0.2, 0.4, 0.6, 0.8]])
def test_a_gap_in_one_recording_is_filled_from_the_others(gaps):
    kept = [T[abs(T - middle) > 0.15] for middle in gaps]
    t, passes = np.concatenate(kept), np.repeat(np.arange(len(gaps)), [*map(len, kept)])
    fit = midline.fit(noisy(road(t), 0.01), time=t, passes=passes)
    assert fit.curve.length == pytest.approx(length_of(road), rel=0.01)
    assert fit.curve.project(road(T)).distance.max() < 0.03


def test_fixes_that_drift_add_little_length():
    t = np.linspace(0, 1, 3000)
    drift = lfilter([np.sqrt(1 - 0.9**2)], [1, -0.9], noisy(np.zeros((3000, 2))), axis=0)
    fit = midline.fit(road(t) + drift, time=t)
    assert fit.curve.length == pytest.approx(length_of(road), rel=0.03)


def test_a_hike_that_retraces_itself_has_its_whole_length():
    fit = midline.fit(noisy(road(1 - abs(2 * T - 1))), time=T)
    assert fit.curve.length == pytest.approx(2 * length_of(road), rel=0.02)
    assert rho(fit.position, T) > 0.999


@pytest.mark.parametrize("given", [{"passes": (3 * T).astype(int)}, {"closed": True}])
def test_laps_close_the_loop_and_keep_to_their_strand(given):
    fit = midline.fit(noisy(eight(3 * T)), time=T, **given)
    assert fit.curve.closed
    assert fit.curve.length == pytest.approx(length_of(eight), rel=0.02)
    assert abs((np.diff(fit.position) / fit.curve.length + 0.5) % 1 - 0.5).max() < 0.06


@pytest.mark.parametrize(("nuisance", "sound"), [(3, True), (50, False)])
def test_three_phases_make_a_loop_or_else_a_doubt(nuisance, sound):
    phase = np.arange(600) % 3
    x = np.random.default_rng(4).normal(size=(600, 10)) * np.r_[1, 1, nuisance, np.ones(7)]
    x[:, :2] += 4 * np.c_[np.cos(TURN * phase / 3), np.sin(TURN * phase / 3)]
    fit = midline.fit(x, time=phase, closed=True)
    assert (fit.start == "time", "time_conflict" not in doubts(fit)) == (sound, sound)


def test_glitches_are_outliers_and_add_no_length():
    x = noisy(road(T))
    x[[0, 50, 51, 900]] += 5
    fit = midline.fit(x, time=T)
    assert fit.curve.length == pytest.approx(length_of(road), rel=0.02)
    assert fit.outlier[[0, 50, 51, 900]].all()


@pytest.mark.parametrize("time", [-(4 * T).astype(int), np.where(abs(T - 0.5) > 0.498, -T, np.nan)])
def test_coarse_or_scarce_times_turn_a_curve_and_cut_no_bend(time):
    fit = midline.fit(noisy(road(T)), time=time)
    assert rho(fit.position, -T) > 0.999
    assert fit.curve.length == pytest.approx(length_of(road), rel=0.02)


def test_projection_repeats_the_fit_with_times_and_is_nearest_without():
    x = noisy(eight(0.9 * T + 0.15))
    fit = midline.fit(x, time=T)
    curve = pickle.loads(pickle.dumps(fit.curve))
    assert np.array_equal(curve.project(x, time=100 * T, threads=1).position, fit.position)
    nearest = np.linalg.norm(x[:, None] - curve(np.linspace(0, curve.length, 5000)), axis=2).min(1)
    assert curve.project(x).distance == pytest.approx(nearest, abs=1e-3)
    assert (fit.distance > nearest + 0.01).any()
    assert fit.distance == pytest.approx(np.linalg.norm(x - fit.projected, axis=1))
    assert np.array_equal(midline.fit(x, **fit.options).position, fit.position)


def test_a_pass_the_other_way_is_named_and_still_placed():
    x, truth, timing = rides([(0, 1), (0, 1), (1, 0)])
    fit = midline.fit(x, **timing)
    [finding] = [each for each in fit.findings if each.kind == "time_conflict"]
    assert finding.doubt
    assert list(finding.rows) == list(range(600, 900))
    assert rho(fit.position, truth) > 0.99


@pytest.mark.parametrize(
    "time", [np.random.default_rng(3).permutation(T), np.array([0, 2, 1, 3])[(4 * T).astype(int)]]
)
def test_times_that_contradict_the_rows_are_a_doubt(time):
    assert "time_conflict" in doubts(midline.fit(noisy(road(T)), time=time))


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"time": np.ones(len(T))}, "two distinct values"),
        ({"time": T, "passes": T}, "within a pass"),
        ({"passes": T > 0.5}, "needs time"),
        ({"time": T[1:]}, "one value for each"),
        ({"time": np.r_[np.inf, T[1:]]}, "row 0: its time is infinite"),
        ({"time": np.where(T < 0.5, "23:58", "00:03")}, "both sides of midnight"),
        ({"time": pd.Categorical(np.where(T < 0.5, "E8", "E10"), ordered=True)}, "alphabetical"),
        ({"time": T, "starts": "pca"}, "both set the route"),
        ({"time": T, "root": len(T) - 1}, "opposite directions"),
        ({"time": T, "pin_start": road(T)[-1]}, "opposite directions"),
        ({"time": np.where(T < 0.5, "early", "late")}, '"early", which has no sure place'),
    ],
)
def test_times_that_cannot_be_used_are_refused(given, message):
    with pytest.raises(InputError, match=message):
        midline.fit(noisy(road(T)), **given)


def test_every_spelling_of_a_time_gives_the_same_fit():
    x, day = noisy(road(T)), (12 * T).astype(int)
    dates = pd.Series(pd.Timestamp("2024-02-25") + pd.to_timedelta(day, "D"))
    letters = np.array(list("zyxwvutsrqpo"))
    expected = midline.fit(x, time=day).position
    for time in (
        dates,
        dates.dt.tz_localize("Asia/Tokyo"),
        dates.astype(str),
        list(dates.dt.date),
        dates - dates[0],
        [str(each) for each in dates - dates[0]],
        [f"{(each + 5) % 12 + 1}:30 {'AM' if each < 6 else 'PM'}" for each in day],
        [f"day {each}" for each in day],
        pd.Series(pd.Categorical(letters[day], letters, ordered=True)),
    ):
        frame = pd.DataFrame({"a": x[:, 0], "b": x[:, 1], "when": time})
        assert np.array_equal(midline.fit(frame, time="when").position, expected)


def test_missing_values_and_absent_rows():
    x, weights = noisy(road(T)), np.ones(len(T))
    x[::7, 0] = np.nan
    x[500:600], weights[500:600] = x[500:600] + 3, 0
    dropped, partial = (midline.fit(x, weights, time=T, missing=m) for m in ("drop", "partial"))
    assert np.array_equal(np.isnan(dropped.position), np.isnan(x[:, 0]))
    assert rho(partial.position[weights > 0], T[weights > 0]) > 0.999
    assert dropped.curve.length < 1.02 * length_of(road)


def test_the_checks_keep_rows_on_their_own_strand(tmp_path):
    x = noisy(road(1 - abs(2 * T - 1)))
    fit = midline.fit(x, time=T)
    assert midline.diagnose(x, fit).verdict == fit.verdict
    lower, upper = midline.bootstrap(x, fit, replicates=20).interval().T
    assert ((lower <= fit.position) & (fit.position <= upper)).all()
    assert 0 < np.quantile(upper - lower, 0.95) < 0.02 * fit.curve.length
    midline.report(x, fit, tmp_path / "r.html", replicates=5)
    page = (tmp_path / "r.html").read_text()
    assert "time=time" in page
    assert "No other start gives a rival" not in page


def test_cells_take_their_time_from_obs_and_need_no_root():
    side = np.resize([-1, 1], len(T))
    x = noisy(np.c_[3 * T, side * np.maximum(3 * T - 1.5, 0)], 0.1)
    kind = np.where(T < 1 / 3, "stem", np.where(T < 2 / 3, "fork", np.where(side < 0, "a", "b")))
    obs = pd.DataFrame({"day": [f"d{int(12 * t)}" for t in T], "kind": kind}).rename(str)
    adata = AnnData(obs=obs, obsm={"X_pca": x}, uns={"iroot": len(T) - 1})
    midline.tl.lineages(adata, "kind", time="day")
    paths = [["stem", "fork", "a"], ["stem", "fork", "b"]]
    assert midline.tl.get_tree(adata).paths == paths
    assert rho(midline.lineages(x, time=T).mean_position, T) > 0.98
    assert "time_conflict" in doubts(midline.lineages(x, kind, root="a", time=T))
    midline.tl.pseudotime(adata, time="day")
    assert rho(adata.obs["midline_position"], T) > 0.95
    assert midline.tl.diagnose(adata).trust == adata.uns["midline"]["trust"]
