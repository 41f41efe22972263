"""Worked examples with answers in closed form."""

import numpy as np
import pytest

import midline
from midline import Curve
from shapes import polar
from synthetic import cloud, fractions, ring

THREE_POINTS = [[-1, 1], [0, 0], [1, 1]]


@pytest.mark.parametrize("penalty", [0, 1, np.inf])
def test_a_line_has_only_a_residual(penalty):
    found = midline.criterion(THREE_POINTS, Curve.polyline([[-1, 0], [1, 0]]), penalty)
    assert (found.residual, found.roughness, found.total) == pytest.approx((2, 0, 2))


def test_a_parabola_has_only_roughness():
    t = np.linspace(-1, 1, 401)
    found = midline.criterion(THREE_POINTS, Curve.spline(np.c_[t, t**2]), penalty=0.5)
    assert found.residual == pytest.approx(0, abs=1e-12)
    assert found.roughness == pytest.approx(88 / (15 * np.sqrt(5)), rel=1e-3)
    assert found.total == pytest.approx(0.5 * found.roughness)


def test_the_total_ranks_candidates_not_the_residual():
    totals = []
    for residual, roughness in [(8, 2), (5, 20), (4.7, 30)]:
        radius = 2 * np.pi / roughness
        point = [[radius + np.sqrt(residual), 0]]
        totals.append(midline.criterion(point, Curve.spline(ring(radius), True), 0.1).total)
    assert totals == pytest.approx([8.2, 7.0, 7.7], rel=1e-5)


@pytest.mark.parametrize("name", ["s_curve", "spiral"])
def test_under_a_penalty_the_lowest_total_wins(name):
    x, _ = cloud(name)
    fit = midline.fit(x, penalty=0.1, loss="squared")
    totals = [midline.criterion(x, each.curve, 0.1).total for each in fit.candidates]
    assert totals == pytest.approx([each.total for each in fit.candidates], rel=1e-3)
    assert totals[0] <= min(totals) * (1 + 1e-6)
    assert not any(each.dropped_early for each in fit.candidates)


@pytest.mark.parametrize("c", [1e-3, 7, 1e4])
def test_the_penalty_is_a_length_cubed(c):
    x, _ = cloud("horseshoe")
    fit = midline.fit(x, penalty=0.2, loss="squared")
    scaled = midline.fit(c * x, penalty=0.2 * c**3, loss="squared")
    assert fractions(scaled) == pytest.approx(fractions(fit), abs=1e-3)
    assert scaled.criterion.residual == pytest.approx(c**2 * fit.criterion.residual, rel=1e-3)
    assert scaled.criterion.roughness == pytest.approx(fit.criterion.roughness / c, rel=1e-2)


@pytest.mark.parametrize("radius", [0.01, 1, 50])
def test_a_circle_has_roughness_two_pi_over_its_radius(radius):
    assert Curve.spline(ring(radius), closed=True).roughness == pytest.approx(2 * np.pi / radius)


@pytest.mark.parametrize("options", [{"penalty": 5.0, "loss": "squared"}, {}], ids=str)
def test_noise_makes_the_self_consistent_circle_larger(options):
    rng = np.random.default_rng(0)
    x = polar(1.0, rng.uniform(size=20_000)) + rng.normal(0, 0.2, (20_000, 2))
    curve = midline.fit(x, closed=True, **options).curve
    radius = np.linalg.norm(curve(np.linspace(0, curve.length, 500)), axis=1)
    assert radius.mean() == pytest.approx(1.0202, abs=0.007)
