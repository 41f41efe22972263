"""R and Python give the same numbers and read each other's files. `make test-r` runs this."""

import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import midline

ROOT = Path(__file__).parents[2]
COLUMNS = ["east", 'nörth "y"', "up"]


def run_r(code):
    subprocess.run(["Rscript", "-"], input=f"library(midline)\n{code}\n", text=True, check=True)


def r_numbers(expression):
    run_r(f"""
        x <- matrix(readBin("x.bin", "double", 1e6), ncol = 3, byrow = TRUE)
        colnames(x) <- c("east", "n\\u00f6rth \\"y\\"", "up")
        writeBin(as.double({{ {expression} }}), "out.bin")
    """)
    return np.fromfile("out.bin")


@pytest.fixture
def x(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    t = rng.uniform(0, 2 * np.pi, 400)
    points = np.c_[np.cos(t), np.sin(t), t / 8] + rng.normal(100, 0.05, (400, 3))
    points[::50] += rng.normal(0, 1, (8, 3))
    points.tofile("x.bin")
    return points


@pytest.mark.parametrize(
    ("in_r", "in_python"),
    [
        ("", {}),
        ("closed = TRUE, root = 8", {"closed": True, "root": 7}),
        ("df = 6, loss = 'squared', seed = 5", {"df": 6, "loss": "squared", "seed": 5}),
        ("penalty = 0.1, weights = 1:400", {"penalty": 0.1, "weights": np.arange(1, 401)}),
        ("standardize = TRUE, tol = 1e-3", {"standardize": True, "tol": 1e-3}),
        ("starts = 'tree', max_iter = 2", {"starts": "tree", "max_iter": 2}),
        ("pin_end = c(101, 100, 100)", {"pin_end": [101, 100, 100]}),
    ],
)
@pytest.mark.filterwarnings("ignore::midline.FitWarning")
def test_fits_have_the_same_numbers(x, in_r, in_python):
    fit = midline.fit(x, **in_python)
    theirs = r_numbers(f"""
        fit <- fit_curve(x, {in_r})
        with(fit, c(position, distance, outlier, df, penalty, trace, candidates$score))
    """)
    scores = [candidate.score for candidate in fit.candidates]
    ours = np.r_[fit.position, fit.distance, fit.outlier, fit.df, fit.penalty, fit.trace, scores]
    assert_array_equal(theirs, ours)


@pytest.mark.parametrize(
    ("in_r", "in_python"),
    [
        ("", {}),
        ("closed = TRUE, standardize = TRUE", {"closed": True, "standardize": True}),
        ("weights = 1:400, df = 4, seed = 5", {"weights": np.arange(1, 401), "df": 4, "seed": 5}),
    ],
)
def test_diagnoses_and_bootstraps_have_the_same_numbers(x, in_r, in_python):
    fit = midline.fit(x, **in_python)
    checks, refits = midline.diagnose(x, fit), midline.bootstrap(x, fit, replicates=20)
    theirs = r_numbers(f"""
        fit <- fit_curve(x, {in_r})
        checks <- diagnose(x, fit)
        refits <- bootstrap(x, fit, replicates = 20)
        c(
          with(checks, c(starts$total, smoothing$total)),
          with(checks$findings, c(unlist(rows), unlist(lapply(evidence, sort)))),
          t(interval(refits, 0.8)), band(refits)$radius
        )
    """)
    ours = [
        [refit.total for refit in (*checks.starts, *checks.smoothing)],
        *(finding.rows + 1 for finding in checks.findings),
        *(sorted(finding.evidence.values()) for finding in checks.findings),
        refits.interval(0.8).ravel(),
        refits.band().radius,
    ]
    assert_array_equal(theirs, np.concatenate(ours))


@pytest.mark.parametrize("smoother", ["smooth_spline", "lowess", "periodic_lowess"])
def test_classic_fits_have_the_same_numbers(x, smoother):
    fit = midline.classic.principal_curve(x, smoother=smoother)
    theirs = r_numbers(f'with(principal_curve(x, smoother = "{smoother}"), c(t(s), ord, dist))')
    assert_array_equal(theirs, np.r_[fit.s.ravel(), fit.ord + 1, fit.dist])


@pytest.mark.parametrize("options", [{"standardize": True}, {"closed": True}, {"df": 2}])
def test_r_reads_pythons_file_and_writes_it_back_unchanged(x, options):
    fit = midline.fit(x, columns=COLUMNS, **options)
    fit.curve.save("python.json")
    theirs = r_numbers("""
        curve <- load_curve("python.json")
        save_curve(curve, "r.json")
        with(predict(curve, x[, 3:1]), c(position, outlier))
    """)
    assert_array_equal(theirs, np.r_[fit.position, fit.outlier])
    assert midline.Curve.load("r.json").to_json() == fit.curve.to_json()


def test_python_reads_a_curve_fitted_in_r(x):
    theirs = r_numbers('fit <- fit_curve(x); save_curve(fit, "r.json"); fit$position')
    curve = midline.Curve.load("r.json")
    assert_array_equal(curve.columns, COLUMNS)
    assert_array_equal(curve.project(x).position, theirs)


def test_the_versions_agree():
    run_r(f'stopifnot(packageVersion("midline") == "{midline.__version__}")')


def test_the_r_page_orders_its_parabola(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "docs" / "r.md").read_text(encoding="utf-8")
    blocks = re.findall(r"```r\n(.*?)```", page, re.DOTALL)
    run_r("\n".join([*blocks, "stopifnot(cor(fit$position, t) > 0.98)"]))
