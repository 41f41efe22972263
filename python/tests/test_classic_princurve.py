"""midline.classic beside R's princurve, smooth.spline and lowess, on the same numbers."""

import itertools
import subprocess

import numpy as np
import pytest

from midline import classic
from synthetic import rho

PRELUDE = """
library(princurve)
get <- function(name, rows) matrix(readBin(name, "double", file.size(name) / 8), rows)
put <- function(name, value) writeBin(as.double(value), paste0(name, ".out"))
"""


def in_r(folder, jobs):
    """The value of each (R expression, its variables), from one run of R."""
    lines = [PRELUDE]
    for index, (expression, variables) in enumerate(jobs):
        for name, values in variables.items():
            np.asarray(values, float).T.tofile(folder / f"{name}{index}")
            lines.append(f'{name} <- drop(get("{name}{index}", {len(values)}))')
        lines.append(f'put("{index}", {expression})')
    (folder / "jobs.R").write_text("\n".join(lines))
    subprocess.run(["Rscript", "jobs.R"], cwd=folder, check=True)
    return [np.fromfile(folder / f"{index}.out") for index in range(len(jobs))]


def parabola(rows, columns):
    rng = np.random.default_rng([rows, columns])
    t = rng.uniform(-1, 1, rows)
    x = rng.normal(0, 0.05, (rows, columns))
    x[:, :2] += np.c_[t, t**2]
    start = np.zeros((2, columns))
    start[:, :2] = [[-1, 0.3], [1, 0.4]]
    return x, start


FITS = list(
    itertools.product([30, 200, 1000, 3500], [2, 3, 10], ["smooth_spline", "lowess"], [0, 100])
)


@pytest.fixture(scope="module")
def their_fits(tmp_path_factory):
    jobs = []
    for rows, columns, smoother, approx in FITS:
        x, start = parabola(rows, columns)
        call = f'principal_curve(x, start, smoother = "{smoother}", approx_points = {approx})'
        jobs.append((f"with({call}, c(num_iterations, dist, lambda))", {"x": x, "start": start}))
    return dict(zip(FITS, in_r(tmp_path_factory.mktemp("fits"), jobs), strict=True))


@pytest.mark.parametrize("case", FITS, ids=str)
def test_the_same_start_gives_the_same_fit(case, their_fits):
    rows, columns, smoother, approx = case
    fit = classic.principal_curve(*parabola(rows, columns), smoother=smoother, approx_points=approx)
    (iterations, dist), lambda_ = np.split(their_fits[case], [2])
    assert fit.dist == pytest.approx(dist, rel=0.01)
    assert np.abs(fit.lambda_ - lambda_).max() < 0.01 * lambda_.max()

    # A change in dist that is close to thresh can stop one fit and not the other.
    level = classic.principal_curve(
        *parabola(rows, columns), 0, int(iterations), smoother=smoother, approx_points=approx
    )
    assert level.dist == pytest.approx(dist, rel=1e-3)
    assert np.abs(level.lambda_ - lambda_).max() < 1e-3 * lambda_.max()


def spline(arguments):
    return f"predict(smooth.spline(t, y, {arguments}), sort(t))$y"


# Our call, R's, and the tolerance. The spline differs by R's 0.333 and by its loose search for df.
WEIGHTS = np.random.default_rng(0).integers(0, 4, 301)
SMOOTHS = {
    "df": ("smooth_spline", {"df": 8}, spline("df = 8"), 1e-3),
    "spar": ("smooth_spline", {"spar": 0.7}, spline("spar = 0.7"), 1e-3),
    "lambda": ("smooth_spline", {"lambda_": 1e-4}, spline("lambda = 1e-4"), 1e-3),
    "gcv": ("smooth_spline", {"df": None}, spline("cv = FALSE"), 1e-3),
    "dearer gcv": ("smooth_spline", {"df": None, "penalty": 2}, spline("penalty = 2"), 1e-3),
    "cv": ("smooth_spline", {"df": None, "cv": True}, spline("cv = TRUE"), 1e-3),
    "weights": ("smooth_spline", {"w": WEIGHTS}, spline("w = w, df = 5"), 1e-3),
    "nknots": ("smooth_spline", {"nknots": 6}, spline("nknots = 6, df = 5"), 1e-3),
    "all knots": (
        "smooth_spline",
        {"all_knots": True, "df": 20},
        spline("all.knots = TRUE, df = 20"),
        1e-3,
    ),
    "tol": ("smooth_spline", {"tol": 0.05}, spline("tol = 0.05, df = 5"), 1e-3),
    "lowess": ("lowess", {}, "lowess(t, y)$y", 1e-7),
    "narrow": ("lowess", {"f": 0.02, "iter": 1}, "lowess(t, y, 0.02, 1)$y", 1e-7),
    "every row": ("lowess", {"delta": 0, "iter": 0}, "lowess(t, y, delta = 0, iter = 0)$y", 1e-7),
    "periodic": ("periodic_lowess", {}, "princurve:::smoother_functions[[name]](t, y)", 1e-7),
}


def wave(tied):
    rng = np.random.default_rng(3)
    t = rng.uniform(0, 5, 301)
    t = t.round(1) if tied else t
    return t, np.sin(2 * t) + 0.2 * rng.standard_t(4, len(t))


@pytest.fixture(scope="module")
def their_smooths(tmp_path_factory):
    cases, jobs = list(itertools.product(SMOOTHS, [False, True])), []
    for case, tied in cases:
        name, _, call, _ = SMOOTHS[case]
        t, y = wave(tied)
        call = call.replace("[[name]]", f"${name}")
        jobs.append((f"suppressWarnings({call})", {"t": t, "y": y, "w": WEIGHTS}))
    return dict(zip(cases, in_r(tmp_path_factory.mktemp("smooths"), jobs), strict=True))


@pytest.mark.parametrize("tied", [False, True])
@pytest.mark.parametrize("case", SMOOTHS)
def test_the_smoothers_are_rs(case, tied, their_smooths):
    name, options, _, tolerance = SMOOTHS[case]
    ours = classic.smoother_functions[name](*wave(tied), **options)
    np.testing.assert_allclose(ours, their_smooths[case, tied], atol=tolerance, rtol=0)


def test_projections_and_the_circle_are_princurves(tmp_path):
    rng = np.random.default_rng(4)
    x, s = rng.normal(0, 2, (300, 3)), rng.normal(size=(12, 3)).cumsum(axis=0)
    calls = {f"project_to_curve(x, s, {k})": classic.project_to_curve(x, s, k) for k in (0, 2, 999)}
    calls["princurve:::start_circle(x)"] = classic.start_circle(x)
    jobs = [(f"with({call}, c(s, lambda, dist_ind, dist))", {"x": x, "s": s}) for call in calls]
    for ours, theirs in zip(calls.values(), in_r(tmp_path, jobs), strict=True):
        found = np.r_[ours.s.T.ravel(), ours.lambda_, ours.dist_ind, ours.dist]
        np.testing.assert_allclose(found, theirs, atol=1e-8)


def test_the_default_start_gives_the_same_fit_in_one_direction_or_the_other(tmp_path):
    x, _ = parabola(1000, 3)
    (theirs,) = in_r(tmp_path, [("principal_curve(x)$lambda", {"x": x})])
    ours = classic.principal_curve(x).lambda_
    gap = min(np.abs(ours - theirs).max(), np.abs(ours.max() - ours - theirs).max())
    assert gap < 0.01 * theirs.max()


def test_a_loop_has_princurves_order_and_radius(tmp_path):
    rng = np.random.default_rng(5)
    angle = rng.uniform(0, 2 * np.pi, 500)
    x = np.c_[np.sin(angle), np.cos(angle)] + rng.normal(0, 0.05, (500, 2))
    call = 'principal_curve(x, smoother = "periodic_lowess")$s'
    theirs = in_r(tmp_path, [(call, {"x": x})])[0].reshape(2, -1).T
    fit = classic.principal_curve(x, smoother="periodic_lowess")
    assert np.hypot(*fit.s.T).mean() == pytest.approx(np.hypot(*theirs.T).mean(), rel=0.02)
    turned = (theirs @ [1j, 1]) / -(fit.s[fit.ord[0]] @ [1j, 1])
    inner = np.abs(np.angle(turned)) < 3
    assert rho(fit.lambda_[inner], np.angle(turned)[inner]) > 0.999
