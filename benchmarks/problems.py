"""Data sets built to have one problem each, for the findings that should name it."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

import shapes

Points = NDArray[np.float64]


class Problem(NamedTuple):
    x: Points
    options: dict[str, Any]


def along(name: str, rng: Generator, rows: int = 600, scale: float = 1.0) -> Points:
    shape = shapes.SHAPES[name]
    return scattered(
        shapes.resample(shape.path(np.linspace(0, 1, 2001)), rng.uniform(size=rows)),
        scale * shape.noise,
        rng,
    )


def scattered(points: Points, noise: float, rng: Generator) -> Points:
    return points + rng.normal(0, noise, points.shape)


def turned(points: Points, rng: Generator) -> Points:
    return np.asarray(points @ np.linalg.qr(rng.normal(size=(points.shape[1],) * 2))[0])


def far_from(points: Points, distance: float, rng: Generator) -> Points:
    """A row that is this many widths of the cloud from its centre."""
    direction = rng.normal(size=(1, points.shape[1]))
    direction *= distance * np.ptp(points, axis=0).max() / np.linalg.norm(direction)
    return np.asarray(points.mean(axis=0) + direction)


def bent(rng: Generator, rows: int = 600) -> Points:
    return along(str(rng.choice(["parabola", "horseshoe", "s_curve"])), rng, rows)


def not_converged(rng: Generator) -> Problem:
    return Problem(bent(rng), {"max_iter": 1, "tol": 1e-13})


def start_sensitive(rng: Generator) -> Problem:
    """A coil fitted from the first component alone."""
    return Problem(along(str(rng.choice(["spiral", "helix"])), rng), {"starts": ["pca"]})


def underfit(rng: Generator) -> Problem:
    """Waves or coils, fitted with too few degrees of freedom to follow them."""
    name = str(rng.choice(["sine", "spiral", "s_curve"]))
    return Problem(along(name, rng), {"df": rng.uniform(3, 4)})


def smoothing_sensitive(rng: Generator) -> Problem:
    """A thick arc, fitted with far more degrees of freedom than it has."""
    return Problem(along("parabola", rng, 300, 3), {"df": rng.uniform(40, 60)})


def root_inside(rng: Generator) -> Problem:
    t = rng.uniform(-1, 1, 600)
    root = np.flatnonzero(abs(t - rng.uniform(-0.2, 0.2)) < 0.1)
    return Problem(scattered(np.c_[t, t * t], 0.05, rng), {"root": root})


def tied_projections(rng: Generator) -> Problem:
    """Rows at the centre of a horseshoe."""
    return Problem(np.r_[along("horseshoe", rng), rng.normal(0, 0.02, (4, 2))], {})


def single_point_bend(rng: Generator) -> Problem:
    x = bent(rng, 100)
    return Problem(np.r_[x, far_from(x, rng.uniform(1.5, 4), rng)], {"loss": "squared", "df": 10})


def outliers(rng: Generator) -> Problem:
    x = bent(rng)
    strays = [far_from(x, rng.uniform(1, 3), rng) for _ in range(rng.integers(1, 15))]
    return Problem(np.concatenate([x, *strays]), {})


def gap(rng: Generator) -> Problem:
    shape = shapes.SHAPES[str(rng.choice(["line", "parabola", "s_curve", "sine"]))]
    width, at = rng.uniform(0.2, 0.3), rng.uniform(0.25, 0.5)
    share = rng.uniform(0, 1 - width, 600)
    points = shapes.resample(shape.path(np.linspace(0, 1, 2001)), share + width * (share > at))
    return Problem(scattered(points, shape.noise / 2, rng), {})


def loop(rng: Generator) -> Problem:
    x = along(str(rng.choice(["circle", "flower"])), rng, scale=rng.uniform(0.3, 1))
    return Problem(x, {"closed": False})


def branching(rng: Generator) -> Problem:
    """Three arms of unequal length, in two to ten columns."""
    angles = np.array([0, 1, 2]) / 3 + rng.uniform(-0.08, 0.08, 3)
    tips = shapes.polar(rng.uniform(0.6, 1.2, 3), angles)
    points = tips[rng.integers(3, size=900)] * rng.uniform(size=(900, 1))
    points = np.pad(points, ((0, 0), (0, rng.choice([0, 1, 8]))))
    return Problem(turned(scattered(points, rng.uniform(0.03, 0.08), rng), rng), {})


def no_curve(rng: Generator) -> Problem:
    """A normal or heavy-tailed cloud, up to three times as long as it is wide."""
    size = (rng.choice([20, 60, 200, 2000]), rng.choice([2, 3, 10, 40]))
    x = rng.normal(size=size) * rng.uniform(1, 3, size[1])
    if rng.uniform() < 0.3:
        x /= np.sqrt(rng.chisquare(5, (size[0], 1)))
    return Problem(turned(x, rng), {})


def unequal_scales(rng: Generator) -> Problem:
    return Problem(turned(bent(rng), rng) * rng.permutation([1, rng.choice([30, 1000])]), {})


PROBLEMS: dict[str, Callable[[Generator], Problem]] = {
    build.__name__: build
    for build in (
        not_converged,
        start_sensitive,
        underfit,
        smoothing_sensitive,
        root_inside,
        tied_projections,
        single_point_bend,
        outliers,
        gap,
        loop,
        branching,
        no_curve,
        unequal_scales,
    )
}
