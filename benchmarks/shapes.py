"""Noisy samples of known curves, and the rule that says whether a fit recovered one.

    for case in shapes.suite(seed=1):
        fit = midline.fit(case.x, closed=case.closed)
        print(case.name, case.recovered(fit.position, fit.curve.vertices))

A fit has recovered a curve when both hold:
- its order is within ORDER_MARGIN of the oracle's (every point projected onto the true curve);
- its mean distance from the true curve is at most SHAPE_MARGIN of the data's own.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.spatial import cKDTree
from scipy.stats import kendalltau, rankdata

ORDER_MARGIN = 0.02
SHAPE_MARGIN = 0.5
TURN = 2 * np.pi
CONDITIONS = ("plain", "small", "noisy", "uneven", "gaps", "flared", "outliers", "wide", "nuisance")


class Shape(NamedTuple):
    path: Callable[[np.ndarray], np.ndarray]  # [0, 1] -> coordinates
    noise: float  # standard deviation in each coordinate
    closed: bool = False


def polar(radius: np.ndarray | float, turns: np.ndarray) -> np.ndarray:
    return np.column_stack([radius * np.cos(TURN * turns), radius * np.sin(TURN * turns)])


def s_curve(u: np.ndarray) -> np.ndarray:
    angle = 1.5 * TURN * (u - 0.5)
    return np.column_stack([np.sin(angle), np.sign(angle) * (np.cos(angle) - 1)])


SHAPES = {
    "line": Shape(lambda u: np.c_[u, 0.5 * u], 0.03),
    "parabola": Shape(lambda u: np.c_[2 * u - 1, (2 * u - 1) ** 2], 0.08),
    "horseshoe": Shape(lambda u: polar(1.0, 0.85 * u), 0.08),
    "s_curve": Shape(s_curve, 0.12),
    "sine": Shape(lambda u: np.c_[4 * u, np.sin(3 * TURN * u)], 0.05),
    "spiral": Shape(lambda u: polar(0.3 + u, 2 * u), 0.05),
    "hairpin": Shape(lambda u: np.c_[-4 * (2 * u - 1) ** 2, 0.4 * np.tanh(16 * u - 8)], 0.07),
    "helix": Shape(lambda u: np.c_[polar(1.0, 3 * u), 3 * u], 0.1),
    "circle": Shape(lambda u: polar(1.0, u), 0.15, closed=True),
    "flower": Shape(lambda u: polar(1 + 0.4 * np.cos(5 * TURN * u), u), 0.04, closed=True),
}


@dataclass(frozen=True)
class Case:
    name: str
    closed: bool
    x: np.ndarray
    truth: np.ndarray  # arc length of each row, from 0 to 1
    inlier: np.ndarray  # outliers have no true position and are not scored
    curve: np.ndarray  # dense vertices of the true curve
    oracle: np.ndarray

    def agreement(self, position: np.ndarray) -> float:
        return agreement(np.asarray(position)[self.inlier], self.truth[self.inlier], self.closed)

    def deviation(self, vertices: np.ndarray) -> float:
        """Mean distance between the curves, the worse way round, over the data's RMS distance."""
        fitted, true = resample(vertices), resample(self.curve)
        apart = max(cKDTree(a).query(b)[0].mean() for a, b in ((fitted, true), (true, fitted)))
        return float(apart / np.sqrt(np.mean(cKDTree(true).query(self.x[self.inlier])[0] ** 2)))

    def recovered(self, position: np.ndarray, vertices: np.ndarray) -> bool:
        in_order = self.agreement(position) >= self.agreement(self.oracle) - ORDER_MARGIN
        return bool(in_order and self.deviation(vertices) <= SHAPE_MARGIN)


def arc_length(vertices: np.ndarray) -> np.ndarray:
    """Arc length at each vertex, from 0 to 1."""
    arc = np.r_[0, np.linalg.norm(np.diff(vertices, axis=0), axis=1).cumsum()]
    return np.asarray(arc / arc[-1])


def resample(vertices: np.ndarray, at: np.ndarray | None = None) -> np.ndarray:
    at = np.linspace(0, 1, 4001) if at is None else at
    arc = arc_length(vertices)
    return np.column_stack([np.interp(at, arc, column) for column in vertices.T])


def agreement(position: np.ndarray, truth: np.ndarray, closed: bool) -> float:
    """Kendall's tau in either direction; on a loop, 1 - 4 x the mean rank error, best aligned."""
    if not closed:
        return float(abs(kendalltau(position, truth)[0]))
    ours, true = (rankdata(values) / len(values) for values in (position, truth))
    scores = []
    for ranks in (ours, -ours):
        shift = np.angle(np.exp(1j * TURN * (ranks - true)).mean()) / TURN
        error = (ranks - true - shift + 0.5) % 1 - 0.5
        scores.append(1 - 4 * np.abs(error).mean())  # 0 for a random order, 1 for the true one
    return float(max(scores))


def positions(condition: str, rng: np.random.Generator) -> np.ndarray:
    n = 200 if condition == "small" else 1500
    even = rng.uniform(size=n)
    if condition == "uneven":  # 70% of the points in one clump
        return np.where(rng.uniform(size=n) < 0.7, rng.normal(0.25, 0.05, n).clip(0, 1), even)
    if condition == "gaps":  # two empty stretches, each 2.5% of the length
        return np.asarray(0.95 * even + 0.025 * (even > 0.3) + 0.025 * (even > 0.7))
    return even


def sample(name: str, shape: Shape, condition: str, rng: np.random.Generator) -> Case:
    curve = shape.path(np.linspace(0, 1, 4001))
    truth = positions(condition, rng)

    extra = {"wide": 30 - curve.shape[1], "nuisance": 6}.get(condition, 0)
    noise = np.full((len(truth), curve.shape[1] + extra), shape.noise)
    if condition == "noisy":
        noise *= 1.5
    if condition == "flared":  # the cloud widens along the curve
        noise *= (0.3 + 1.4 * truth)[:, None]
    if condition == "nuisance":  # directions of unequal spread and no signal, like late PCs
        noise[:, -extra:] *= np.linspace(2.0, 0.5, extra)
    curve = np.pad(curve, ((0, 0), (0, extra)))
    x = resample(curve, truth) + noise * rng.normal(size=noise.shape)

    inlier = np.ones(len(x), dtype=bool)
    if condition == "outliers":  # 5% of the rows, anywhere in a box twice the size of the cloud
        inlier[rng.choice(len(x), len(x) // 20, replace=False)] = False
        pad = 0.5 * np.ptp(x, axis=0).max()
        x[~inlier] = rng.uniform(x.min(0) - pad, x.max(0) + pad, x[~inlier].shape)

    rotation = np.linalg.qr(rng.normal(size=(x.shape[1],) * 2))[0]
    x, curve = x @ rotation, curve @ rotation
    oracle = arc_length(curve)[cKDTree(curve).query(x)[1]]
    return Case(f"{name}/{condition}", shape.closed, x, truth, inlier, curve, oracle)


def suite(seed: int, shapes: dict[str, Shape] = SHAPES) -> Iterator[Case]:
    rng = np.random.default_rng(seed)
    for name, shape in shapes.items():
        for condition in CONDITIONS:
            yield sample(name, shape, condition, rng)
