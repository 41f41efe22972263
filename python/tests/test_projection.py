"""Nearest means nearest."""

import json

import numpy as np
import pytest
from scipy.interpolate import BPoly
from scipy.spatial import cKDTree

import midline
from midline import Curve
from synthetic import EVERY, cloud, is_closed, ring


def dense(curve, count=100_000):
    """Points along the curve and their arc lengths, from its control points, without the core."""
    saved = json.loads(curve.to_json())
    points, degree = np.array(saved["points"]), saved["degree"]
    pieces = (len(points) - 1) // degree
    control = np.stack([points[k::degree][:pieces] for k in range(degree + 1)])
    at = np.linspace(0, pieces, count // pieces * pieces + 1)
    along = BPoly(control, np.arange(pieces + 1))(at)
    arc = np.r_[0, np.linalg.norm(np.diff(along, axis=0), axis=1).cumsum()]
    return along * saved["scale"] + saved["centre"], arc


def assert_nearest(curve, y, rows):
    along, arc = dense(curve)
    assert (rows.distance <= cKDTree(along).query(y)[0] + 1e-9).all()
    assert ((rows.position >= 0) & (rows.position <= curve.length)).all()
    assert np.linalg.norm(y - rows.projected, axis=1) == pytest.approx(rows.distance, abs=1e-8)
    at_position = np.column_stack([np.interp(rows.position, arc, column) for column in along.T])
    assert rows.projected == pytest.approx(at_position, abs=1e-5 * curve.length)


@pytest.mark.parametrize("make", [Curve.spline, Curve.polyline])
@pytest.mark.parametrize("seed", range(12))
def test_matches_brute_force_on_random_curves(make, seed):
    rng = np.random.default_rng(seed)
    columns = rng.choice([2, 2, 3, 5, 11])
    curve = make(rng.normal(size=(rng.integers(3, 25), columns)), closed=seed % 2 == 1)
    y = rng.normal(size=(200, columns)) * rng.choice([0.1, 1, 10], (200, 1))
    assert_nearest(curve, y, curve.project(y))


@pytest.mark.parametrize("name", EVERY)
def test_a_fit_places_its_rows_at_their_nearest_points(name):
    x, _ = cloud(name, condition="outliers")
    fit = midline.fit(x, closed=is_closed(name))
    assert_nearest(fit.curve, x, fit)
    again = fit.curve.project(x)
    for field in ("position", "distance", "outlier"):
        np.testing.assert_array_equal(getattr(again, field), getattr(fit, field))


def test_a_tie_goes_to_the_smaller_position():
    u = Curve.polyline([[0, 1], [4, 1], [4, -1], [0, -1]])
    assert u.project([[1, 0], [3, 0], [-2, 0]]).position == pytest.approx([1, 3, 0])
    assert Curve.spline(ring(1, 8), closed=True).project([[2, 0]]).position == pytest.approx([0])


@pytest.mark.parametrize("seed", range(3))
def test_a_row_does_not_depend_on_the_others_or_on_threads(seed):
    rng = np.random.default_rng(seed)
    curve, y = Curve.spline(rng.normal(size=(30, 3))), rng.normal(size=(20_000, 3))
    whole = curve.project(y, threads=1)
    for rows in (rng.permutation(len(y)), rng.choice(len(y), 13), [5]):
        part = curve.project(y[rows], threads=3)
        np.testing.assert_array_equal(part.position, whole.position[rows])
        np.testing.assert_array_equal(part.distance, whole.distance[rows])


def test_small_distances_keep_their_digits_far_from_the_centre():
    rows = Curve.polyline([[-1e6, 0], [1e6, 0]]).project([[999_999.5, 1e-5]])
    assert rows.distance == pytest.approx([1e-5], rel=1e-6)


def test_no_rows_give_empty_results():
    rows = Curve.polyline([[0, 0], [1, 0]]).project(np.empty((0, 2)))
    assert (rows.position.shape, rows.outlier.shape, rows.projected.shape) == ((0,), (0,), (0, 2))


def test_new_rows_are_outliers_only_far_from_a_fitted_curve():
    curve = midline.fit(cloud()[0]).curve
    y = curve(curve.length / 2) + np.array([[0.0, 0.0], [5.0, 5.0]])
    assert curve.project(y).outlier.tolist() == [False, True]
    assert not Curve.polyline(curve.vertices).project(y).outlier.any()
