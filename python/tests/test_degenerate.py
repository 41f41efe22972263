"""Degenerate input gives a finite, self-consistent fit or a clear refusal."""

import re

import numpy as np
import pytest

import midline


def degenerate(rng):
    rows, columns = rng.choice([2, 3, 4, 6, 12, 60]), rng.choice([1, 2, 3, 8, 70])
    normal = rng.normal(size=(rows, columns))
    x = [
        normal,
        normal.round(),
        normal[rng.integers(0, min(rows, 3), rows)],
        np.outer(normal[:, 0], normal[0]),
        normal * 10.0 ** rng.uniform(-12, 12, columns),
        normal * 10.0 ** rng.uniform(-8, 8, (rows, 1)),
        normal * (rng.uniform(size=(rows, 1)) < 0.2),
    ][rng.integers(7)]
    weights = [None, None, 10.0 ** rng.uniform(-20, 20, rows), rng.integers(0, 3, rows)]
    options = {
        "weights": weights[rng.integers(4)],
        "closed": rng.uniform() < 0.25,
        "standardize": rng.uniform() < 0.25,
        "loss": str(rng.choice(["robust", "squared"])),
    }
    smoothness = [
        {},
        {},
        {"df": rng.uniform(2, min(rows, 30))},
        {"penalty": 10.0 ** rng.uniform(-30, 30)},
    ]
    return x * 10.0 ** rng.choice([-30, 0, 0, 30]), options | smoothness[rng.integers(4)]


@pytest.mark.filterwarnings("ignore::midline.FitWarning")
@pytest.mark.parametrize("seed", range(200))
def test_the_result_is_self_consistent_or_refused(seed):
    x, options = degenerate(np.random.default_rng(seed))
    try:
        fit = midline.fit(x, **options)
    except midline.InputError as error:
        weights = options["weights"]
        distinct = len(np.unique(x if weights is None else x[weights > 0], axis=0))
        needed = max(3 if options["closed"] else 2, options.get("df", 0))
        no_loop = options["closed"] and re.search("df|penalty|straight line", error.cause)
        assert distinct < needed or no_loop or "magnitude" in error.cause, error
        return
    curve = fit.curve
    numbers = [fit.df, fit.criterion.total, fit.variance_explained, curve.length]
    assert np.isfinite(np.r_[numbers, fit.trace, fit.distance, curve.vertices.ravel()]).all()
    assert ((fit.position >= 0) & (fit.position <= curve.length)).all()
    assert (np.diff(fit.trace) <= 0).all()
    apart = np.linalg.norm((x - fit.projected) / curve.scale, axis=1)
    size = max(np.abs(x / curve.scale).max(), curve.length)
    assert apart == pytest.approx(fit.distance, abs=1e-7 * size)
    reloaded = midline.Curve.from_json(curve.to_json())
    np.testing.assert_array_equal(reloaded.project(x).position, fit.position)
