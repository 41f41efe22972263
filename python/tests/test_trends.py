"""`midline.trends` and `midline.embed`."""

import pickle
import subprocess
import sys
import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import interpolate, optimize, sparse, stats

import midline
from feature_shapes import LAYOUTS, flat_features
from forks import forks
from midline import InputError

RNG = np.random.default_rng(0)
T = RNG.uniform(0, 10, 400)
COUNTS = RNG.poisson(np.c_[np.exp(-((T - 3) ** 2)) * 4, T / 5, np.full(400, 0.3), 0 * T])
NAMES = ["pulse", "rise", "flat", "absent"]


def assert_same(first, second):
    for field in ("statistic", "log10_p", "q_value", "effect", "amplitude", "peak", "fitted"):
        np.testing.assert_array_equal(getattr(first, field), getattr(second, field))


def test_the_fit_is_scipys_smoothing_spline_with_that_trace():
    t = np.sort(T[:80])
    weights, y = np.linspace(0.2, 1, 80), np.sin(t) + np.random.default_rng(1).normal(0, 0.3, 80)

    def spline(values, log_penalty):
        return interpolate.make_smoothing_spline(t, values, weights, np.exp(log_penalty))

    penalty = optimize.brentq(lambda x: np.trace(spline(np.eye(80), x)(t)) - 7, -8, 8)
    expected, found = spline(y, penalty), midline.trends(t, y, weights=weights, df=7)
    assert found.df == pytest.approx(7)
    np.testing.assert_allclose(found.fitted[:, 0], expected(found.grid), atol=3e-3)  # fewer knots
    left = np.average((y - expected(t)) ** 2, weights=weights) / np.cov(y, aweights=weights, ddof=0)
    assert found.effect[0] == pytest.approx(1 - left, abs=1e-3)
    fine = np.linspace(t[0], t[-1], 10_000)
    assert found.peak[0] == pytest.approx(fine[expected(fine).argmax()], abs=0.01)
    assert found.amplitude[0] == pytest.approx(np.ptp(expected(fine)), abs=0.01)


def test_on_a_few_time_points_it_is_the_analysis_of_variance():
    day = np.arange(600) % 4
    y = np.random.default_rng(2).normal(size=(600, 3)) + np.outer(day == 2, [0, 0.3, 1])
    found, expected = midline.trends(day, y), stats.f_oneway(*(y[day == k] for k in range(4)))
    np.testing.assert_allclose(found.statistic, expected.statistic)
    # The windows take an eighth of the level, and may find a lone day sooner.
    np.testing.assert_allclose(found.p_value[:2], expected.pvalue[:2] + 0.01, atol=0.002)
    assert found.log10_p[2] == pytest.approx(np.log10(expected.pvalue[2]), rel=0.1)
    np.testing.assert_allclose(found([2])[0], y[day == 2].mean(axis=0), atol=1e-4)
    assert found.peak[2] == 2


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(("values", "density"), [("normal", 1), ("log-normalised", 0.03)])
def test_a_twentieth_of_flat_features_pass_at_a_twentieth(layout, values, density):
    rng = np.random.default_rng(3)
    position, weights, period = LAYOUTS[layout](rng, 300)
    features = flat_features(rng, 300, 3000, values, density)
    found = midline.trends(position, features, weights=weights, period=period)
    assert 0.03 < np.mean(found.p_value < 0.05) < 0.07
    assert found.p_value.min() > 1e-6


def test_q_values_are_benjamini_and_hochbergs_over_the_features_that_vary():
    y = np.random.default_rng(4).normal(size=(400, 200)) + np.outer(T, np.linspace(0, 0.1, 200))
    found = midline.trends(T, np.c_[y, np.zeros((400, 50))])
    expected = stats.false_discovery_control(found.p_value[:200])
    np.testing.assert_allclose(found.q_value, np.r_[expected, np.ones(50)])


def test_features_are_still_ranked_where_p_underflows():
    t = np.linspace(0, 1, 5000)
    noise = np.random.default_rng(5).normal(size=(5000, 1)) * [0.2, 0.02, 1]
    found = midline.trends(t, t[:, None] + noise)
    assert found.top() == [1, 0, 2]
    assert found.log10_p[0] < -400
    assert np.log10(found.p_value[2]) == pytest.approx(found.log10_p[2])
    assert found.log10_p[2] < -50


@pytest.mark.parametrize("kind", [np.float32, np.float64, np.int32, np.int64, np.uint8])
@pytest.mark.parametrize(
    "form", [np.asfortranarray, sparse.csr_matrix, sparse.csc_array, sparse.coo_array]
)
def test_every_form_of_matrix_gives_the_same_bits(form, kind):
    assert_same(midline.trends(T, form(COUNTS.astype(kind))), midline.trends(T, COUNTS, threads=1))


def test_a_sparse_matrix_is_not_copied():
    matrix = sparse.csr_array(flat_features(np.random.default_rng(6), 4000, 500, "counts", 0.3))
    position = np.arange(4000.0)
    tracemalloc.start()
    midline.trends(position, matrix)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < matrix.data.nbytes / 4


@pytest.mark.parametrize(
    "frame",
    [
        pd.DataFrame(COUNTS, columns=NAMES),
        pd.DataFrame(COUNTS, columns=NAMES).astype(pd.SparseDtype(int, 0)),
        pl.DataFrame(COUNTS, NAMES),
    ],
)
def test_frames_give_names(frame):
    found = midline.trends(T, frame)
    assert_same(found, midline.trends(T, COUNTS))
    assert found.top(fdr=0.01) == ["pulse", "rise"]
    assert list(pd.DataFrame(found.table(sort=True))["feature"]) == NAMES
    assert pl.DataFrame(found.table())["peak"][0] == pytest.approx(3, abs=0.2)
    assert "4 features over 400 rows" in repr(found)
    assert repr(found).splitlines()[2].split()[0] == "pulse"


def test_trends_can_be_called_and_pickled():
    found = pickle.loads(pickle.dumps(midline.trends(T, COUNTS, names=NAMES)))
    np.testing.assert_array_equal(found(found.grid), found.fitted)
    np.testing.assert_array_equal(found([-5, 50], "rise")[:, 0], found.fitted[[0, -1], 1])
    assert found(np.ones((2, 3)), [True, False, True, False]).shape == (2, 3, 2)
    assert np.isnan(found(np.nan)).all()
    with pytest.raises(InputError, match='no feature is named "fall"'):
        found(1, "fall")


def test_rows_without_a_position_or_a_weight_are_absent():
    position, weights, y = T.copy(), np.full(400, 7.0), COUNTS.astype(float)
    position[:20], weights[20:50], y[:50] = np.nan, 0, np.nan
    assert_same(midline.trends(position, y, weights=weights), midline.trends(T[50:], y[50:]))


def test_the_order_of_rows_and_the_units_change_nothing():
    order = np.random.default_rng(7).permutation(400)
    moved, found = (
        midline.trends(1e9 + 60 * T[order], COUNTS[order] * 1e-30),
        midline.trends(T, COUNTS),
    )
    np.testing.assert_allclose(moved.log10_p, found.log10_p, rtol=1e-6)
    np.testing.assert_allclose(moved.fitted * 1e30, found.fitted, atol=1e-6)


def test_a_pile_at_an_end_hides_no_trend_in_the_rest():
    rng = np.random.default_rng(8)
    position = np.r_[np.zeros(1900), rng.random(100)]
    found = midline.trends(position, np.sin(2 * np.pi * position) + rng.normal(0, 0.5, 2000))
    assert found.p_value[0] < 1e-15
    assert found.peak[0] == pytest.approx(0.25, abs=0.1)


def test_awkward_little_inputs_give_sound_results():
    rng = np.random.default_rng(9)
    for _ in range(150):
        n = rng.choice([3, 4, 5, 8, 22, 60])
        position = np.r_[0, 1, np.round(rng.lognormal(0, 2, n - 2), rng.integers(3))]
        y = rng.poisson(rng.choice([0.1, 1, 50], 6), (n, 6))
        found = midline.trends(
            position,
            np.c_[y, position],
            weights=rng.random(n) ** rng.choice([0, 1, 30]),
            df=rng.choice([None, 2, 5, 100]),
            period=rng.choice([None, 3.3]),
        )
        assert np.isfinite([found.statistic, found.log10_p, found.amplitude]).all()
        assert np.isfinite(found.fitted).all()
        assert (found.log10_p <= 0).all()
        assert n > 5 or found.p_value.min() > 0.004


def test_a_closed_fit_is_periodic_and_lineages_give_a_list():
    circle = np.c_[np.cos(T), np.sin(T)] + np.random.default_rng(10).normal(0, 0.05, (400, 2))
    fit = midline.fit(circle, closed=True)
    found = midline.trends(fit, circle)
    assert found.period == fit.curve.length
    np.testing.assert_allclose(found(found.grid - found.period), fit.curve(found.grid), atol=0.05)
    vertices = midline.embed(fit, 5 * circle)
    np.testing.assert_array_equal(vertices[0], vertices[-1])
    np.testing.assert_allclose(np.hypot(*vertices.T), 5, atol=0.25)

    x, labels, _ = forks()
    result = midline.lineages(x, labels, "stem")
    for k, each in enumerate(midline.trends(result, x)):
        assert_same(each, midline.trends(result.position[:, k], x, weights=result.weights[:, k]))
    for vertices, curve in zip(midline.embed(result, -x), result.curves, strict=True):
        assert curve.project(-vertices).distance.max() < 0.3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"features": COUNTS.T}, "4 rows for 400 positions. Transpose"),
        ({"features": pd.DataFrame({"a": np.where(T[6] == T, np.nan, T)})}, 'row 6, column "a"'),
        ({"features": pd.DataFrame({"a": ["x"] * 400})}, "a feature must be a real number"),
        ({"features": COUNTS[:, :0]}, "no features"),
        ({"position": np.ones(400)}, "the same position"),
        ({"position": np.c_[T, T * np.nan]}, "on lineage 1, a trend needs at least 3 rows"),
        ({"position": np.r_[T[1:], np.inf]}, "row 399: the position is inf"),
        ({"weights": -np.ones(400)}, "row 0: the weight is -1"),
        ({"weights": [1, 2]}, "each of the 400 rows"),
        ({"df": 1}, "df must be from 2 to 100"),
        ({"period": 0}, "period must be"),
        ({"names": ["a"]}, "1 names for 4 features"),
        ({"position": pd.Series(T)[::-1], "features": pd.DataFrame(COUNTS)}, "index of position"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(InputError, match=message):
        midline.trends(**{"position": T, "features": COUNTS} | arguments)


def test_dense_trends_need_no_scipy():
    code = "import sys, midline; midline.trends(range(3), range(3)); exit('scipy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
