"""The criterion, the smoothness and the status."""

import numpy as np
import pytest

import midline
from midline import Curve
from synthetic import EVERY, cloud, is_closed


@pytest.mark.parametrize("loss", ["robust", "squared"])
@pytest.mark.parametrize("smoothness", [{}, {"df": 12}, {"penalty": 0.05}], ids=str)
@pytest.mark.parametrize(("seed", "name"), list(enumerate(EVERY)))
def test_the_criterion_never_rises(seed, name, smoothness, loss):
    x, _ = cloud(name, seed, rows=250, condition="outliers" if seed % 2 else "plain")
    fit = midline.fit(x, closed=is_closed(name), loss=loss, **smoothness)
    assert (np.diff(fit.trace) <= 0).all()
    assert fit.trace[-1] == pytest.approx(fit.criterion.total, rel=1e-4)


@pytest.mark.parametrize("name", EVERY)
def test_the_reported_criterion_is_the_curves(name):
    x, _ = cloud(name)
    weights = np.random.default_rng(0).uniform(0.5, 2, len(x))
    fit = midline.fit(x, weights, closed=is_closed(name), penalty=0.02, loss="squared")
    bends = fit.curve.curvature(np.linspace(0, fit.curve.length, 20_001))
    residual, roughness = weights @ fit.distance**2, np.mean(bends**2) * fit.curve.length
    for found in (fit.criterion, midline.criterion(x, fit.curve, 0.02, weights)):
        assert found.residual == pytest.approx(residual, rel=1e-4)
        assert found.roughness == pytest.approx(roughness, rel=2e-3)
        assert found.total == pytest.approx(found.residual + 0.02 * found.roughness)
    spread = weights @ np.sum((x - np.average(x, axis=0, weights=weights)) ** 2, axis=1)
    assert fit.variance_explained == pytest.approx(1 - residual / spread)


@pytest.mark.parametrize("name", EVERY)
def test_no_small_change_lowers_a_converged_criterion(name):
    (x, _), closed, rng = cloud(name), is_closed(name), np.random.default_rng(0)
    penalty, tol = 0.05, 1e-6
    fit = midline.fit(x, closed=closed, penalty=penalty, loss="squared", tol=tol)
    assert fit.converged

    u = np.linspace(0, 1, 300, endpoint=not closed)
    points = fit.curve(u * fit.curve.length)

    def total(change):
        return midline.criterion(x, Curve.spline(points + change, closed), penalty).total

    unchanged = total(0)
    assert unchanged == pytest.approx(fit.criterion.total, rel=1e-3)
    changes = [points - points.mean(axis=0)]
    for waves in [*range(8), *range(8)]:
        wave = np.cos((2 if closed else 1) * np.pi * waves * u + rng.uniform(0, 2 * np.pi))
        changes.append(np.outer(wave, rng.normal(size=x.shape[1])))
    lowest = min(total(size * each) for each in changes for size in (1e-3, -1e-3, 1e-4, -1e-4))
    assert (unchanged - lowest) / unchanged <= tol


@pytest.mark.parametrize("df", [3, 5, 8.5, 20])
@pytest.mark.parametrize("name", ["parabola", "s_curve", "helix"])
def test_a_requested_df_is_met(name, df):
    fit = midline.fit(cloud(name)[0], df=df)
    assert fit.df == pytest.approx(df, rel=0.02)
    assert fit.warnings == ()


@pytest.mark.parametrize("df", [8, 20])
def test_a_requested_df_is_met_on_a_loop(df):
    assert midline.fit(cloud("circle")[0], closed=True, df=df).df == pytest.approx(df, rel=0.02)


def test_a_df_that_cannot_be_met_is_a_warning():
    with pytest.warns(midline.FitWarning, match="df") as caught:
        fit = midline.fit(cloud("circle")[0], closed=True, df=2.5)
    assert fit.df > 2.5
    assert tuple(str(warning.message) for warning in caught) == fit.warnings
    assert caught[0].filename == __file__


@pytest.mark.filterwarnings("ignore::midline.FitWarning")
@pytest.mark.parametrize("df", [60, 390])
def test_a_very_flexible_curve_stays_among_its_rows(df):
    x, _ = cloud()
    assert np.abs(midline.fit(x, df=df).curve.vertices).max() < 2 * np.abs(x).max()


def test_the_reported_penalty_gives_the_same_df():
    x, _ = cloud("horseshoe")
    penalty = midline.fit(x, df=9, loss="squared").penalty
    assert midline.fit(x, penalty=penalty, loss="squared").df == pytest.approx(9, rel=0.03)


@pytest.mark.parametrize("straight", [{"df": 2}, {"penalty": np.inf}], ids=str)
def test_a_straight_line_is_the_first_principal_component(straight):
    x = np.random.default_rng(0).normal(size=(300, 3)) * [3, 1, 0.5]
    fit = midline.fit(x, loss="squared", tol=1e-12, **straight)
    spread = np.linalg.svd(x - x.mean(axis=0))[1]
    assert (fit.df, fit.penalty) == (2, np.inf)
    assert fit.criterion.total == pytest.approx(np.sum(spread[1:] ** 2), rel=1e-6)


def test_running_out_of_iterations_is_not_convergence():
    fit = midline.fit(cloud("s_curve")[0], max_iter=1, tol=1e-15)
    assert (fit.converged, fit.stop, fit.iterations) == (False, "max_iter", 1)
    assert fit.stop_reason == "Not converged: reached the limit of 1 iteration."


@pytest.mark.parametrize("name", EVERY)
def test_a_converged_fit_has_little_left_to_gain(name):
    options = {"closed": is_closed(name), "penalty": 0.05, "loss": "squared"}
    x, _ = cloud(name, seed=1)
    fit = midline.fit(x, **options)
    assert fit.converged
    further = midline.fit(x, starts=[fit.curve], tol=1e-10, **options)
    assert further.criterion.total >= fit.criterion.total * (1 - 1e-3)


@pytest.mark.parametrize("loss", ["robust", "squared"])
@pytest.mark.parametrize("columns", [1, 2, 7])
def test_an_exact_fit_converges(columns, loss):
    rng = np.random.default_rng(columns)
    fit = midline.fit(np.outer(rng.normal(size=50), rng.normal(size=columns)) + 3, loss=loss)
    assert fit.converged
    assert fit.distance == pytest.approx(0, abs=1e-8)
    assert not fit.outlier.any()
