"""A seeded cloud that forks twice, with its clusters and its true positions."""

from typing import NamedTuple

import numpy as np

# Straight stretches of length 2: each one's parent, and its direction in degrees.
_STRETCHES = {
    "stem": (None, 0),
    "fork": ("stem", 0),
    "down": ("fork", -60),
    "up": ("fork", 60),
    "late": ("up", 60),
    "deep": ("down", -60),
    "side": ("late", 0),
    "top": ("late", 120),
}
PATHS = [
    ["stem", "fork", "up", "late", "side"],
    ["stem", "fork", "up", "late", "top"],
    ["stem", "fork", "down", "deep"],
]


class Forks(NamedTuple):
    x: np.ndarray
    labels: np.ndarray
    truth: np.ndarray


def forks(each=60, columns=2, seed=0):
    rng = np.random.default_rng(seed)
    ends, parts = {None: (0j, 0)}, []
    for name, (parent, degrees) in _STRETCHES.items():
        (start, depth), heading = ends[parent], np.exp(1j * np.radians(degrees))
        ends[name] = start + 2 * heading, depth + 2
        along = rng.uniform(0, 2, each)
        # As in real clusterings, the cluster at a fork holds the beginning of both branches.
        labels = np.where((along < 0.7) & (parent in ("fork", "late")), str(parent), name)
        parts.append((start + along * heading, labels, depth + along))
    places, labels, truth = map(np.concatenate, zip(*parts, strict=True))
    x = rng.normal(scale=0.15, size=(len(labels), columns))
    x[:, :2] += places[:, None].view(float)
    return Forks(x, labels, truth)


def stretches(each=60):
    """The stretch that each row was drawn from."""
    return np.repeat(list(_STRETCHES), each)


def assert_same_rows(first, second):
    for field in ("position", "weights", "mean_position", "distance", "outlier"):
        np.testing.assert_array_equal(getattr(first, field), getattr(second, field))
