"""Simulated positions and features, for the checks of `midline.trends`."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy import sparse

Floats = NDArray[np.float64]


class Rows(NamedTuple):
    position: Floats
    weights: Floats | None = None
    period: float | None = None


def _lineage(rng: Generator, n: int) -> Rows:
    """Whole members, and towards the branch a third who fade out."""
    position = rng.random(n)
    fading = rng.random(n) < 2 * position**2
    return Rows(position, np.where(fading, rng.random(n) ** 4, 1))


LAYOUTS: dict[str, Callable[[Generator, int], Rows]] = {
    "even": lambda rng, n: Rows(rng.random(n)),
    "skewed": lambda rng, n: Rows(rng.lognormal(0, 1.2, n)),
    "islands": lambda rng, n: Rows(rng.normal(rng.choice([0, 9, 30], n, p=[0.8, 0.17, 0.03]))),
    "piled": lambda rng, n: Rows(np.clip(rng.normal(0, 1, n), 0, 1.5)),
    "weighted": _lineage,
    "loop": lambda rng, n: Rows(rng.vonmises(0, 1.5, n), period=2 * np.pi),
}

# The values that are not zero.
VALUES: dict[str, Callable[[Generator, int], Any]] = {
    "counts": lambda rng, size: 1 + rng.poisson(0.3, size),
    "overdispersed": lambda rng, size: 1 + rng.negative_binomial(0.3, 0.06, size),
    "log-normalised": lambda rng, size: np.log1p(
        (1 + rng.poisson(0.5, size)) * rng.lognormal(1, 0.5, size)
    ),
}


def flat_features(rng: Generator, rows: int, count: int, values: str, density: float = 1) -> Any:
    """Features that have nothing to do with position: dense if "normal", else CSC."""
    if values == "normal":
        return rng.standard_normal((count, rows), np.float32).T
    columns = []
    step = max(1, int(4e6 / (rows * density)))
    for first in range(0, count, step):
        width = min(step, count - first)
        expected = rows * width * density
        places = np.cumsum(rng.geometric(density, int(expected + 8 * np.sqrt(expected) + 20))) - 1
        places = places[places < rows * width]
        offsets = np.searchsorted(places, rows * np.arange(width + 1)).astype(np.int32)
        data = VALUES[values](rng, len(places)).astype(np.float32)
        indices = (places % rows).astype(np.int32)
        columns.append(sparse.csc_array((data, indices, offsets), shape=(rows, width)))
    return sparse.hstack(columns, format="csc")
