"""Findings, refits and the bootstrap, as Python presents them."""

import pickle

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import midline
from synthetic import assert_same_bits, cloud, rho

X, TRUTH = cloud(rows=200)
STRAYED = np.r_[X[:50], [X.mean(axis=0) + 3 * np.ptp(X, axis=0)], X[50:]]


def found(result, kind):
    [finding] = [finding for finding in result.findings if finding.kind == kind]
    return finding


def axes():
    return Figure().subplots()


def test_a_fit_is_repeated_by_what_it_remembers():
    weights, start = np.linspace(1, 2, len(X)), X[[TRUTH.argmin(), TRUTH.argmax()]]
    given = {"df": 6, "loss": "squared", "root": 3, "standardize": True, "seed": 5, "tol": 1e-4}
    fit = midline.fit(X, weights, starts=[start, "tree"], columns=["a", "b"], **given)
    weights[:100], start[:] = 0, 0
    assert_same_bits(midline.fit(X, fit.weights, **fit.options), fit)


def test_a_fits_summary_names_the_rows_and_columns_of_its_findings():
    fit = midline.fit(STRAYED)
    assert 50 in found(fit, "outliers").rows
    assert "row 50" in " ".join(repr(fit).split())
    fit = midline.fit(X * [1, 1000], columns=["km", "m"])
    assert found(fit, "unequal_scales").column == 1
    assert 'column "m"' in " ".join(repr(fit).split())


def test_a_diagnosis_prints_its_findings_and_both_tables():
    diagnosis = midline.diagnose(STRAYED, midline.fit(STRAYED))
    text, finding = " ".join(repr(diagnosis).split()), found(diagnosis, "outliers")
    assert finding.evidence
    for part in (finding.message, finding.advice, "row 50"):
        assert part in text
    for refit in (*diagnosis.starts, *diagnosis.smoothing):
        assert f"{refit.group} {refit.df:.1f} {refit.residual:.5g}" in text
    assert repr(pickle.loads(pickle.dumps(diagnosis))) == repr(diagnosis)


def test_refits_use_the_fits_weights_and_loss():
    weights = np.random.default_rng(0).uniform(0.5, 2, len(X))
    fit = midline.fit(X, weights, loss="squared", penalty=0.05)
    for refit in midline.diagnose(X, fit).starts:
        expected = midline.criterion(X, refit.curve, 0.05, weights)
        assert refit.total == pytest.approx(expected.total, rel=1e-3)
        agreement = rho(refit.curve.project(X).position, fit.position)
        assert refit.order_agreement == pytest.approx(agreement, abs=0.01)


@pytest.mark.parametrize("check", [midline.diagnose, midline.bootstrap])
def test_other_data_is_refused(check):
    fit, changed = midline.fit(X), X.copy()
    changed[17] += 0.01
    for other, message in [
        (X[:-1], "x has 199 rows, but the fit has 200"),
        (np.c_[X, X], "the table has 4 columns"),
        (X[::-1], "row 0: x is not the data of this fit"),
        (changed, "row 17: x is not the data of this fit: it differs in 1 row,"),
    ]:
        with pytest.raises(midline.InputError, match=message):
            check(other, fit)
    with pytest.raises(TypeError, match="not Curve"):
        check(X, fit.curve)


def test_a_frame_is_matched_by_name_and_dropped_rows_have_no_interval():
    frame = pd.DataFrame({"label": "s", "b": X[:, 1], "a": X[:, 0]})
    frame.loc[4, "a"] = np.nan
    fit = midline.fit(frame, columns=["a", "b"], missing="drop")
    assert midline.diagnose(frame, fit).rows_used == 199
    bounds = midline.bootstrap(frame, fit, replicates=20).interval()
    assert np.argwhere(np.isnan(bounds)).tolist() == [[4, 0], [4, 1]]


def test_the_bootstrap_depends_on_its_seed_and_not_on_threads():
    fit = midline.fit(X)
    first, same, other = (
        midline.bootstrap(X, fit, replicates=30, **options)
        for options in ({"threads": 1}, {"threads": 3}, {"seed": 1})
    )
    assert len(first.replicates) == 30
    np.testing.assert_array_equal(first.interval(), same.interval())
    np.testing.assert_array_equal(first.interval(), pickle.loads(pickle.dumps(first)).interval())
    np.testing.assert_array_equal(first.interval()[5:9], first.interval(y=X[5:9]))
    assert not np.array_equal(first.interval(), other.interval())


def test_intervals_and_the_band_widen_with_the_level():
    fit = midline.fit(X)
    refits = midline.bootstrap(X, fit)
    (lower, upper), narrow = refits.interval(0.95).T, refits.interval(0.5)
    assert np.mean((lower <= fit.position) & (fit.position <= upper)) > 0.95
    assert np.median(upper - lower) > 2 * np.median(np.diff(narrow))
    band = refits.band(0.95)
    assert band.points == pytest.approx(fit.curve(band.position))
    assert (band.radius > refits.band(0.5).radius).all()
    with pytest.raises(midline.InputError, match=r"such as 0\.9 for 90%, not 95"):
        refits.interval(95)


def test_rows_that_changed_since_the_bootstrap_are_refused():
    x = X.copy()
    refits = midline.bootstrap(x, midline.fit(x), replicates=20)
    x *= 2
    with pytest.raises(midline.InputError, match="not the data of this fit"):
        refits.interval()


def test_plots_draw_the_rivals_the_sweep_and_the_trace():
    x, _ = cloud("spiral")
    fit = midline.fit(x, starts=["pca"], df=12)
    diagnosis = midline.diagnose(x, fit)
    rival = next(refit for refit in diagnosis.starts if refit.group != 0)
    lines = midline.plot.starts(x, diagnosis, ax=axes()).lines
    assert any(np.array_equal(line.get_xydata(), rival.curve.vertices) for line in lines)
    lines = midline.plot.smoothing(x, diagnosis, ax=axes()).lines
    for line, refit in zip(lines, diagnosis.smoothing, strict=True):
        assert line.get_xydata() == pytest.approx(refit.curve.vertices)
    [line] = midline.plot.sweep(diagnosis, ax=axes()).lines
    assert line.get_xydata().tolist() == [[r.df, r.score] for r in diagnosis.smoothing]
    assert midline.plot.trace(fit, ax=axes()).lines[0].get_ydata() == pytest.approx(fit.trace)


def test_plots_along_the_curve_draw_every_row():
    fit = midline.fit(X, columns=["a", "b"])
    refits, order = midline.bootstrap(X, fit, replicates=20), np.argsort(fit.position)
    for ax, values in [
        (midline.plot.residuals(fit, ax=axes()), fit.distance),
        (midline.plot.coordinate(X, fit, "b", ax=axes()), X[:, 1]),
    ]:
        drawn = {tuple(xy) for dots in ax.collections for xy in dots.get_offsets().tolist()}
        assert drawn == set(zip(fit.position, values, strict=True))
    bars = np.array(midline.plot.intervals(refits, ax=axes()).collections[0].get_segments())
    expected = (refits.interval() - fit.position[:, None])[order]
    assert np.sort(bars[:, :, 1], axis=0) == pytest.approx(np.sort(expected, axis=0))


def test_the_band_is_drawn_at_its_radius_in_standardised_units():
    x = X * [1, 50]
    fit = midline.fit(x, standardize=True)
    refits = midline.bootstrap(x, fit, replicates=40)
    band, outline = refits.band(0.8), midline.plot.band(x, refits, 0.8, ax=axes()).patches[0]
    corners = np.vstack(outline.get_path().to_polygons())
    gaps = np.linalg.norm((corners[:, None] - band.points) / fit.curve.scale, axis=2)
    assert np.abs(gaps / band.radius - 1).min(axis=1).max() < 1e-6
