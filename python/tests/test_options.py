"""Weights, pins, starts, standardising and missing values."""

import numpy as np
import pytest

import midline
import shapes
from synthetic import OPEN, cloud, fractions, rho

TRIALS = list(enumerate(OPEN))


@pytest.mark.parametrize(("seed", "name"), TRIALS)
def test_a_row_of_zero_weight_is_absent(seed, name):
    rng, (x, _) = np.random.default_rng(seed), cloud(name, seed)
    weights = rng.uniform(0.5, 2, len(x)) * (rng.uniform(size=len(x)) < 0.8)
    x[weights == 0] *= 50
    fit, without = midline.fit(x, weights), midline.fit(x[weights > 0], weights[weights > 0])
    assert fit.position == pytest.approx(without.curve.project(x).position, abs=1e-6)


@pytest.mark.parametrize(("seed", "name"), TRIALS)
def test_a_common_factor_in_the_weights_changes_nothing(seed, name):
    x, _ = cloud(name, seed)
    weights = np.random.default_rng(seed).uniform(0.5, 2, len(x))
    expected = fractions(midline.fit(x, weights))
    for factor in (1e-9, 3e7):
        assert fractions(midline.fit(x, factor * weights)) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(("seed", "name"), TRIALS)
def test_under_a_penalty_a_weight_of_two_is_a_repeated_row(seed, name):
    x, _ = cloud(name, seed)
    times = np.random.default_rng(seed).integers(1, 4, len(x))
    weighted = midline.fit(x, times, penalty=0.1, loss="squared")
    repeated = midline.fit(x.repeat(times, axis=0), penalty=0.1, loss="squared")
    assert weighted.criterion.total == pytest.approx(repeated.criterion.total, rel=1e-3)
    assert np.quantile(np.abs(fractions(weighted).repeat(times) - fractions(repeated)), 0.99) < 5e-3


@pytest.mark.parametrize("pinned", [("pin_start",), ("pin_end",), ("pin_start", "pin_end")])
@pytest.mark.parametrize(("seed", "name"), TRIALS)
def test_ends_equal_their_pins(seed, name, pinned):
    x, truth = cloud(name, seed)
    pins = {"pin_start": x[truth.argmax()], "pin_end": x[truth.argmin()]}
    fit = midline.fit(x, standardize=seed == 0, **{key: pins[key] for key in pinned})
    ends = {"pin_start": fit.curve(0), "pin_end": fit.curve(fit.curve.length)}
    for key in pinned:
        assert ends[key] == pytest.approx(pins[key], abs=1e-9)
    assert np.corrcoef(fit.position, truth)[0, 1] < -0.98


def test_only_the_named_starts_are_tried():
    fit = midline.fit(cloud()[0], starts="pca")
    assert all(candidate.name.startswith("pca") for candidate in fit.candidates)


def test_a_good_start_of_the_users_beats_a_bad_automatic_one():
    x, truth = cloud("spiral")
    fit = midline.fit(x, starts=["pca", x[np.argsort(truth)[::10]]])
    assert not fit.start.startswith("pca")
    assert fit.candidates[0].name == fit.start
    assert rho(fit.position, truth) > 0.99


def test_standardising_is_fitting_the_divided_columns():
    x = cloud("horseshoe")[0] * [1000, 0.01] + [5, -3]
    fit = midline.fit(x, standardize=True)
    assert fit.curve.scale == pytest.approx(x.std(axis=0), rel=2e-3)
    divided = midline.fit(x / fit.curve.scale)
    assert fit.curve.length == pytest.approx(divided.curve.length, rel=1e-3)
    assert fit.distance == pytest.approx(divided.distance, abs=2e-3)
    assert fit.projected / fit.curve.scale == pytest.approx(divided.projected, abs=5e-3)


def test_missing_values_are_refused_with_the_first_place_and_the_count():
    x, _ = cloud()
    x[[8, 30, 31], [1, 0, 1]] = np.nan
    with pytest.raises(midline.InputError, match=r"row 8, column 1: .*\b3 rows") as caught:
        midline.fit(x)
    assert (caught.value.row, caught.value.column) == (8, 1)


def test_dropped_rows_stay_in_the_result_without_a_position():
    x, _ = cloud()
    x[::9, 1] = np.nan
    absent = np.isnan(x).any(axis=1)
    fit = midline.fit(x, missing="drop")
    for values in (fit.position, fit.distance, fit.projected[:, 0]):
        np.testing.assert_array_equal(np.isnan(values), absent)
    assert not fit.outlier[absent].any()
    assert fit.position[~absent] == pytest.approx(midline.fit(x[~absent]).position, abs=1e-6)


def test_a_partial_row_is_placed_by_the_coordinates_it_has():
    curve = midline.Curve.polyline([[0, 0, 0], [3, 4, 0]])
    y = [[1.5, np.nan, 2], [np.nan] * 3]
    rows = curve.project(y, missing="partial")
    assert rows.position == pytest.approx([2.5, np.nan], nan_ok=True)
    assert rows.projected[0] == pytest.approx([1.5, 2, 0])


@pytest.mark.parametrize("name", shapes.SHAPES)
def test_a_fifth_of_wide_data_missing_barely_changes_the_order(name):
    rng = np.random.default_rng(0)
    case = shapes.sample(name, shapes.SHAPES[name], "wide", rng)
    holed = np.where(rng.uniform(size=case.x.shape) < 0.2, np.nan, case.x)
    complete = midline.fit(case.x, closed=case.closed)
    partial = midline.fit(holed, closed=case.closed, missing="partial")
    assert case.agreement(partial.position) >= case.agreement(complete.position) - 0.02


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"df": 5, "penalty": 1}, "df.*penalty|penalty.*df"),
        ({"df": 1}, "df"),
        ({"df": np.nan}, "df"),
        ({"df": 1e9}, "df"),
        ({"df": 500}, "df.*400 distinct rows"),
        ({"df": "5"}, "df must be a number"),
        ({"penalty": -1}, "penalty"),
        ({"loss": "huber"}, 'loss must be one of "robust", "squared"'),
        ({"missing": None}, "missing must be one of"),
        ({"closed": "no"}, "closed must be True or False"),
        ({"closed": True, "pin_end": [0, 0]}, "pin"),
        ({"pin_start": []}, "pin_start must have one value for each of the 2 columns"),
        ({"pin_end": [0, np.inf]}, "pin"),
        ({"root": 400}, "root"),
        ({"root": -1}, "root cannot be negative"),
        ({"root": 1.5}, "root must be a row index"),
        ({"root": []}, "root selects no row"),
        ({"starts": []}, "at least one start"),
        ({"starts": ["best"]}, "best"),
        ({"starts": [np.zeros((4, 3))]}, "start"),
        ({"starts": [[[0, 0], [np.nan, 1]]]}, "start"),
        ({"weights": []}, "one value for each of the 400 rows"),
        ({"weights": np.r_[1, -1, np.ones(398)]}, "row 1: .*weight"),
        ({"weights": np.r_[1, 1, np.nan, np.ones(397)]}, "row 2: .*weight"),
        ({"weights": np.zeros(400)}, "weight|two distinct rows"),
        ({"max_iter": 2.5}, "max_iter must be a whole number"),
        ({"max_iter": 10**7}, "max_iter"),
        ({"max_iter": 10**30}, "max_iter is too large"),
        ({"tol": -1}, "tol"),
        ({"seed": -1}, "seed cannot be negative"),
        ({"threads": 10**6}, "threads"),
        ({"progress": "yes"}, "progress must be"),
        ({"columns": ["a"]}, "1 column names for 2 columns"),
        ({"columns": "ab"}, "list of strings"),
    ],
)
def test_a_bad_option_is_refused_by_name(options, message):
    with pytest.raises(midline.InputError, match=message):
        midline.fit(cloud()[0], **options)
