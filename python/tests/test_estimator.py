"""The scikit-learn transformer."""

import inspect

import numpy as np
import pandas as pd
import pytest
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import estimator_checks_generator

import midline
from midline import PrincipalCurve
from synthetic import cloud, rho

# The array API check only skips itself, unless SciPy was imported in a special mode.
CHECKS = [
    pytest.param(estimator, check, id=check.func.__name__)
    for estimator, check in estimator_checks_generator(PrincipalCurve())
    if check.func.__name__ != "check_array_api_input"
]


@pytest.mark.parametrize(("estimator", "check"), CHECKS)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_it_has_fits_options_and_defaults():
    options = inspect.signature(midline.fit).parameters
    left_out = ("x", "weights", "time", "passes", "columns", "progress")
    expected = {name: each.default for name, each in options.items() if name not in left_out}
    assert PrincipalCurve().get_params() == expected


def test_it_gives_the_positions_and_points_of_fit():
    x, truth = cloud("horseshoe")
    model, fit = PrincipalCurve(df=8, root=3), midline.fit(x, 1 + truth, df=8, root=3)
    positions = model.fit_transform(x, weights=1 + truth)
    np.testing.assert_array_equal(positions[:, 0], fit.position)
    np.testing.assert_array_equal(model.transform(x), positions)
    np.testing.assert_array_equal(model.inverse_transform(positions), fit.projected)
    with pytest.raises(ValueError, match="one column of positions"):
        model.inverse_transform(x)


def test_it_keeps_names_in_a_pipeline():
    x, truth = cloud("spiral")
    pipeline = make_pipeline(StandardScaler(), PrincipalCurve()).set_output(transform="pandas")
    out = pipeline.fit_transform(pd.DataFrame(x, columns=["a", "b"]))
    assert pipeline[-1].curve_.columns == ("a", "b")
    assert rho(out["principalcurve0"].to_numpy(), truth) > 0.99


def test_missing_values_pass_through_when_allowed():
    x, _ = cloud()
    x[4, 0] = np.nan
    positions = PrincipalCurve(missing="drop").fit(x).transform(x)
    assert np.flatnonzero(np.isnan(positions)).tolist() == [4]
