"""Seeded point clouds, and measures, that the tests share."""

import numpy as np
from scipy.stats import spearmanr

import shapes

OPEN = ["parabola", "horseshoe", "s_curve", "spiral", "helix"]
EVERY = [*OPEN, "circle", "flower"]


def cloud(name="parabola", seed=0, rows=400, condition="plain"):
    """Noisy rows along a known curve, randomly rotated, and their true order from 0 to 1."""
    case = shapes.sample(name, shapes.SHAPES[name], condition, np.random.default_rng(seed))
    return case.x[:rows], case.truth[:rows]


def is_closed(name):
    return shapes.SHAPES[name].closed


def ring(radius, count=200):
    return shapes.polar(radius, np.arange(count) / count)


def rho(position, truth):
    known = ~np.isnan(truth)
    return abs(spearmanr(position[known], truth[known])[0])


def fractions(fit):
    return fit.position / fit.curve.length


def shift(a, b, closed=False):
    """How far two sets of fractions are apart, the short way round on a loop."""
    return np.abs((a - b + 0.5) % 1 - 0.5 if closed else a - b)


def assert_same_bits(a, b):
    assert a.curve.to_json() == b.curve.to_json()
    for field in ("position", "distance", "outlier", "trace"):
        np.testing.assert_array_equal(getattr(a, field), getattr(b, field))
