"""Evaluating a curve."""

import numpy as np
import pytest

from midline import Curve, InputError
from synthetic import ring


def test_a_circle_matches_its_closed_form():
    circle, angle = Curve.spline(ring(2), closed=True), np.linspace(-7, 14, 50)
    assert (circle.closed, circle.dimensions, circle.columns) == (True, 2, None)
    assert circle.length == pytest.approx(4 * np.pi)
    assert circle(2 * angle) == pytest.approx(2 * np.c_[np.cos(angle), np.sin(angle)], abs=1e-5)
    assert circle.tangent(2 * angle) == pytest.approx(
        np.c_[-np.sin(angle), np.cos(angle)], abs=1e-5
    )
    assert circle.curvature(2 * angle) == pytest.approx(0.5, rel=1e-3)
    np.testing.assert_array_equal(circle.vertices[0], circle.vertices[-1])


def test_a_spline_passes_through_its_points_in_order():
    points = np.random.default_rng(0).normal(size=(9, 3))
    rows = Curve.spline(points).project(points)
    assert rows.distance == pytest.approx(0, abs=1e-8)
    assert (np.diff(rows.position) > 0).all()


def test_a_polyline_stops_at_its_ends_and_a_corner_is_infinitely_rough():
    corner = Curve.polyline([[0, 0], [4, 0], [4, 3]])
    assert corner([-1, 2, 5, 9]) == pytest.approx(np.array([[0, 0], [2, 0], [4, 1], [4, 3]]))
    assert (corner.length, corner.roughness) == pytest.approx((7, np.inf))
    assert np.isnan(corner(np.nan)).all()


@pytest.mark.parametrize("shape", [(), (0,), (4,), (2, 5)])
def test_results_take_the_shape_of_the_positions(shape):
    curve, positions = Curve.spline(np.eye(3)), np.ones(shape)
    assert curve(positions).shape == curve.tangent(positions).shape == (*shape, 3)
    assert curve.curvature(positions).shape == shape


def test_a_curve_cannot_be_changed_through_its_input_or_its_vertices():
    points = np.eye(2)
    curve = Curve.polyline(points)
    points[:] = curve.vertices[:] = 9
    assert curve.vertices[[0, -1]] == pytest.approx(np.eye(2))


@pytest.mark.parametrize("make", [Curve.spline, Curve.polyline])
@pytest.mark.parametrize("points", [np.empty((0, 2)), [[1, 2]], [[0, 0], [1, np.nan]]])
def test_points_that_make_no_curve_are_refused(make, points):
    with pytest.raises(InputError):
        make(points)


def test_the_constructor_points_to_the_right_functions():
    with pytest.raises(TypeError, match=r"Curve\.spline or Curve\.polyline"):
        Curve(np.eye(2))


def test_repr():
    curve = Curve.polyline([[0, 0], [3, 4]])
    assert repr(curve) == "<Curve: open polyline of length 5 in 2 columns>"
    rows = curve.project([[0, 0], [1, np.nan]], missing="drop")
    assert repr(rows) == "<Projection: 2 rows, 0 outliers, 1 dropped>"
