"""midline.classic: the textbook's example, the faults that it does not share, and its interface."""

import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot

import midline
from midline import FitWarning, InputError
from midline.classic import principal_curve, project_to_curve, smooth_spline
from synthetic import cloud, rho

HERE = Path(__file__).parent
X, TRUTH = cloud(rows=200)
VARIANTS = [
    {},
    {"approx_points": 50},
    {"smoother": "lowess"},
    {"smoother": "periodic_lowess"},
    {"textbook": True},
    {"df": None},
    {"maxit": 0},
]


def case(name):
    frame = pd.read_csv(HERE / "cases" / f"{name}.csv")
    return frame.drop(columns=["truth", "weight"], errors="ignore").to_numpy(), frame


@pytest.mark.parametrize(("textbook", "tolerance"), [(True, 0.005), (False, 0.07)])
def test_the_textbooks_three_iterations(textbook, tolerance):
    known = pd.read_csv(HERE / "fixtures" / "textbook.csv")
    fit = principal_curve(known[["x1", "x2"]], df=4, maxit=3, thresh=0, textbook=textbook)
    assert fit.num_iterations == 3
    assert np.abs(fit.s - known[["fitted1", "fitted2"]].to_numpy()).max() < tolerance
    if textbook:
        assert fit.dist == pytest.approx(13.729, abs=0.005)
        assert np.abs(np.abs(fit.lambda_) - known.position.abs()).max() < tolerance


def test_weights_stay_with_their_rows():
    spoiled, w = X.copy(), np.ones(len(X))
    spoiled[:40] += 0.3
    w[:40] = 0
    start = principal_curve(X).curve.vertices
    weighted = principal_curve(spoiled, start, w=w, thresh=0, maxit=2)
    clean = principal_curve(X[40:], start, thresh=0, maxit=2)
    assert np.median(np.abs(weighted.s[40:] - clean.s)) < 1e-3 * np.ptp(X)


def test_the_starting_dist_is_the_residual_sum_of_squares():
    singular = np.linalg.svd(X - X.mean(axis=0), compute_uv=False)
    start = principal_curve(X, maxit=0)
    assert start.dist == pytest.approx((singular[1:] ** 2).sum())
    assert (start.converged, start.num_iterations) == (False, 0)


def test_a_start_is_never_taken_for_converged():
    fit = principal_curve(case("false_converged_line")[0])
    assert fit.num_iterations > 0
    assert fit.dist < 1e-4


@pytest.mark.parametrize("name", ["collinear", "one_column"])
@pytest.mark.parametrize("options", [{}, {"smoother": "lowess"}, {"textbook": True}], ids=str)
def test_an_exact_fit_converges(name, options):
    fit = principal_curve(case(name)[0], **options)
    assert (fit.converged, fit.num_iterations) == (True, 1)
    assert fit.dist < 1e-10


@pytest.mark.parametrize("name", ["offset_1e12", "offset_utm", "scale_1e-12", "constant_column"])
def test_offset_and_scale_lose_no_digits(name):
    base, moved = (principal_curve(case(each)[0]).lambda_ for each in ("base_arc", name))
    assert np.abs(moved / moved.max() - base / base.max()).max() < 0.005


@pytest.mark.filterwarnings("ignore::midline.FitWarning")
@pytest.mark.parametrize("name", ["ties_80pct", "three_distinct", "integer_grid", "n2", "n3", "n4"])
def test_tied_and_few_rows_are_fitted(name):
    x, frame = case(name)
    fit = principal_curve(x)
    assert rho(fit.lambda_, frame.truth.to_numpy()) > 0.97
    assert len(np.unique(np.c_[x, fit.lambda_], axis=0)) == len(np.unique(x, axis=0))


def test_a_row_with_a_nan_gets_no_answer():
    found = project_to_curve([[3, 1], [np.nan, 0], [1, 2]], [[0, 0], [4, 0]])
    np.testing.assert_array_equal(found.lambda_, [2, np.nan, 0])
    np.testing.assert_array_equal(found.s, [[3, 0], [np.nan, np.nan], [1, 0]])
    assert (found.ord.tolist(), found.dist) == ([2, 0, 1], 5)


@pytest.mark.parametrize("options", [{}, {"approx_points": 100}, {"f": 0.2}], ids=str)
def test_a_loop_keeps_its_length_in_any_order_of_rows(options):
    x, _ = case("circle")
    fit = principal_curve(x, smoother="periodic_lowess", **options)
    assert fit.lambda_.max() == pytest.approx(2 * np.pi, rel=0.05)
    again = principal_curve(x[::-1], smoother="periodic_lowess", **options)
    np.testing.assert_allclose(again.s[::-1], fit.s, atol=0.005)


@pytest.mark.parametrize("spread", [0.5, 2, 4])
@pytest.mark.parametrize("df", [2, 2.5, 5, 30])
def test_df_is_met_on_uneven_positions(df, spread):
    t = np.sort(np.random.default_rng(1).lognormal(0, spread, 400))
    assert np.trace(smooth_spline(t, np.eye(400), df=df)) == pytest.approx(df, abs=2e-3)


def test_an_invalid_df_warns_and_cross_validates():
    with pytest.warns(FitWarning, match="not using invalid df"):
        fit = principal_curve(X, df=1000)
    assert fit.dist == principal_curve(X, df=None).dist


@pytest.mark.parametrize("options", VARIANTS, ids=str)
def test_predict_gives_fitted_rows_their_own_lambda_in_any_batch(options):
    fit = pickle.loads(pickle.dumps(principal_curve(X, **options)))
    np.testing.assert_allclose(fit.predict(X).lambda_, fit.lambda_, atol=1e-9)
    np.testing.assert_allclose(fit.predict(X[7:8]).s, fit.s[7:8], atol=1e-9)
    assert fit.predict(X[7:8]).lambda_ == pytest.approx(fit.lambda_[7])
    np.testing.assert_allclose(((X - fit.s) ** 2).sum(axis=1), fit.dist_ind, atol=1e-12)
    assert (np.diff(getattr(fit, "lambda")[fit.ord]) >= 0).all()


def test_an_earlier_result_resumes_the_fit():
    whole = principal_curve(X, maxit=4, thresh=0)
    resumed = principal_curve(X, principal_curve(X, maxit=2, thresh=0), maxit=2, thresh=0)
    np.testing.assert_allclose(resumed.lambda_, whole.lambda_, atol=1e-9)


def test_a_function_is_a_smoother_and_is_given_the_options():
    def smoother(position, column, flexibility):
        assert any((column == X[:, j]).all() for j in range(X.shape[1]))
        return list(smooth_spline(position, column, df=flexibility))

    own = principal_curve(X, smoother=smoother, flexibility=6, approx_points=40)
    named = principal_curve(X, smoother="smooth.s", df=6, approx_points=40)
    np.testing.assert_allclose(own.s, named.s, atol=1e-8)
    with pytest.raises(ZeroDivisionError):
        principal_curve(X, smoother=lambda *_: 1 / 0)


def test_trace_steps_and_picture_follow_the_iterations(capsys):
    steps = []
    fit = principal_curve(
        X, approx_points=20, trace=True, plot_iterations=True, callback=steps.append
    )
    assert len(pyplot.gcf().axes[0].lines) == len(steps) == fit.num_iterations + 1
    pyplot.close("all")
    lines = capsys.readouterr().out.splitlines()
    assert lines[0] == f"Starting curve---distance^2: {steps[0].projection.dist:.7g}"
    assert lines[-1] == f"Iteration {fit.num_iterations}---distance^2: {fit.dist:.7g}"
    before, last = steps[-2:]
    np.testing.assert_array_equal(last.previous_lambda, before.projection.lambda_)
    np.testing.assert_allclose(last.smoothed, smooth_spline(last.previous_lambda, X), atol=1e-9)
    np.testing.assert_allclose(project_to_curve(X, last.approximation).s, fit.s, atol=1e-9)


def test_a_frame_is_matched_by_its_names():
    frame = pd.DataFrame(X[:, :2], columns=["a", "b"], copy=True)
    fit = principal_curve(frame)
    np.testing.assert_allclose(fit.predict(frame[["b", "a"]]).s, fit.s, atol=1e-9)
    frame.loc[5, "b"] = np.nan
    with pytest.raises(InputError, match='row 5, column "b": missing or infinite'):
        principal_curve(frame)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: principal_curve(X, stretch=-1), "larger than or equal to 0"),
        (lambda: principal_curve(X, "pca"), "should be a matrix or principal"),
        (lambda: principal_curve(X[:50], principal_curve(X)), "same rows"),
        (lambda: principal_curve(X, X[:2] * 0.01 + 100), "projects to one point"),
        (lambda: principal_curve(np.ones((9, 2))), "two distinct rows"),
        (lambda: principal_curve(X * 1e-170), "Rescale"),
        (lambda: principal_curve(X, smoother="loess"), "smoother must be"),
        (lambda: principal_curve(X, smoother="lowess", df=4), 'no option "df"'),
        (lambda: principal_curve(X, smoother="lowess", textbook=True), "needs the smoother"),
        (lambda: principal_curve(X, smoother=lambda t, _: t[1:]), "each of the 200 rows"),
        (lambda: principal_curve(X, smoother=lambda t, _: t * np.nan), "finite"),
        (lambda: principal_curve(X, approx_points=1), "between 2"),
        (lambda: principal_curve(X, approx_points=10**9), "between 2"),
        (lambda: principal_curve(X, w=-np.ones(200)), "row 0"),
        (lambda: project_to_curve(X, X[:, :1]), "must have an equal number of columns"),
        (lambda: project_to_curve(X, X[:1]), "at least two rows"),
        (lambda: project_to_curve(X[:0], X), "at least one row"),
        (lambda: project_to_curve(X, X[[0, 0]]), "no length"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(midline.InputError, match=message):
        call()
