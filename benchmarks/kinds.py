"""Strands, tubes, corners, crossings and replicates, each in several variations.

    python benchmarks/kinds.py --seeds 8 --only lanes

The fit gets no options. It is right when it is open or closed as the truth is, orders the rows as
well as the kind allows, and has about the true length where that is given. The exit status is 1
below 93%.
"""

import sys
import warnings
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

import midline
from corpus import rank_order
from shapes import TURN, polar, resample
from workloads import parser_for

TARGET = 0.93
Path = Callable[[np.ndarray], np.ndarray]


class Case(NamedTuple):
    x: np.ndarray
    truth: np.ndarray
    closed: bool = False
    least_order: float = 0.975
    length: float | None = None

    def fault(self) -> str:
        """What is wrong with the default fit, or nothing."""
        fit = midline.fit(self.x)
        order = rank_order(fit.position, self.truth, self.closed)
        if fit.curve.closed != self.closed:
            return "closed" if fit.curve.closed else "open"
        if self.length and abs(fit.curve.length / self.length - 1) > 0.15:
            return f"length {fit.curve.length:.1f}"
        return "" if order > self.least_order else f"order {order:.2f}"


ROADS: dict[str, Path] = {
    "line": lambda u: np.c_[4 * u, 0 * u],
    "arc": lambda u: polar(1.5, 0.4 * u),
    "horseshoe": lambda u: polar(1, 0.8 * u),
    "wave": lambda u: np.c_[6 * u, 0.8 * np.sin(2 * TURN * u)],
    "ring": lambda u: polar(1 + 0.2 * np.cos(3 * TURN * u), u),
}


def lanes(
    road: str,
    shares: list[float],
    apart: float,
    noise: float,
    rows: int,
    rng: Generator,
    flare: float = 0,
) -> Case:
    u = np.linspace(0, 1, 4001)
    middle = resample(ROADS[road](u))
    ahead = np.gradient(middle, axis=0)
    left = ahead[:, ::-1] * [-1, 1] / np.linalg.norm(ahead, axis=1, keepdims=True)
    at = rng.integers(len(u), size=rows)
    lane = rng.choice(len(shares), rows, p=np.divide(shares, sum(shares))) - (len(shares) - 1) / 2
    offset = apart * lane * (1 + flare * np.sin(9 * u[at]))
    x = middle[at] + left[at] * offset[:, None] + rng.normal(0, noise, (rows, 2))
    return Case(x, u[at], road == "ring")


def river(width: float, rng: Generator) -> Case:
    """Two banks, 100 long, with six meanders whose necks are hardly wider than the river."""
    heading = 1.6 * np.sin(np.linspace(0, 6 * TURN, 4000) + rng.uniform(0, 6)) / TURN
    at = rng.integers(4000, size=2000)
    banks = polar(rng.choice([-0.5, 0.5], 2000) * width, heading[at] + 0.25)
    x = polar(1 / 40, heading).cumsum(0)[at] + banks + rng.normal(0, 0.03, (2000, 2))
    return Case(x, at, length=100)


def cells(shift: float, rng: Generator) -> Case:
    """Twenty components of the log counts of 400 genes, from two batches."""
    t, genes = rng.uniform(size=1200), 400
    since = t[:, None] - rng.uniform(size=genes)
    course = np.where(
        rng.uniform(size=genes) < 0.4, np.exp(-25 * since**2), 1 / (1 + np.exp(-10 * since))
    )
    level = course * rng.normal(0, 1.5, genes) * (rng.uniform(size=genes) < 0.4) + rng.normal(
        size=genes
    )
    level += rng.normal(0, shift, (2, genes))[rng.integers(2, size=len(t))]
    counts = rng.poisson(rng.gamma(3, np.exp(level) / 3))
    logs = np.log1p(counts * counts.sum(1).mean() / counts.sum(1, keepdims=True))
    logs -= logs.mean(0)
    return Case(logs @ np.linalg.eigh(logs.T @ logs)[1][:, :-21:-1], t, least_order=0.9)


def batches(count: int, shift: float, noise: float, columns: int, rng: Generator) -> Case:
    t = rng.uniform(-1, 1, 900)
    shifts = rng.normal(size=(count, columns))
    shifts *= shift / np.sqrt(2) / np.linalg.norm(shifts, axis=1, keepdims=True)
    x = np.pad(np.c_[5 * t, 3 * t * t], ((0, 0), (0, columns - 2)))
    return Case(x + shifts[rng.integers(count, size=len(t))] + rng.normal(0, noise, x.shape), t)


def tube(radius: float, bend: float, rows: int, rng: Generator) -> Case:
    """The wall of a pipe of length 10 that turns through `bend` radians."""
    t, round_it = rng.uniform(size=rows), polar(radius, rng.uniform(size=rows))
    x = np.c_[polar(10 / bend + round_it[:, 0], bend * t / TURN), round_it[:, 1]]
    return Case(x + rng.normal(0, 0.01, x.shape), t, length=10)


def traced(path: Path, noise: float, rows: int, rng: Generator, closed: bool = False) -> Case:
    """Rows at a corner or a crossing cannot all be put in order."""
    t = rng.uniform(size=rows)
    return Case(path(t) + rng.normal(0, noise, (rows, 2)), t, closed, 0.93)


def vee(width: float) -> Path:
    return lambda u: np.c_[width * (2 * u - 1), abs(2 * u - 1)]


def lissajous(across: int, up: int, height: float) -> Path:
    return lambda u: np.c_[np.sin(across * TURN * u), height * np.sin(up * TURN * u)]


def zigzag(u: np.ndarray) -> np.ndarray:
    return np.column_stack([1.75 * u, abs(5 * u % 2 - 1)])


def alpha(u: np.ndarray) -> np.ndarray:
    v = 3.4 * u - 1.7
    return np.column_stack([v**3 - v, v * v])


def curls(u: np.ndarray) -> np.ndarray:
    v = 3 * TURN * u
    return np.column_stack([0.35 * v - np.sin(v), -np.cos(v)])


def replicates(samples: int, copies: int, jitter: float, columns: int, rng: Generator) -> Case:
    t = rng.uniform(-1, 1, samples)
    x = np.pad(np.c_[t, t * t], ((0, 0), (0, columns - 2)))
    x = np.repeat(x + rng.normal(0, 0.15, x.shape), copies, 0)
    return Case(x + rng.normal(0, jitter, x.shape), np.repeat(t, copies), least_order=0.88)


KINDS: dict[str, Callable[[Generator], Case]] = {
    "lanes/line": partial(lanes, "line", [1, 1], 0.2, 0.01, 1000),
    "lanes/arc": partial(lanes, "arc", [1, 1], 0.3, 0.03, 600),
    "lanes/horseshoe": partial(lanes, "horseshoe", [1, 1], 0.15, 0.01, 2000),
    "lanes/wave": partial(lanes, "wave", [1, 1], 0.15, 0.005, 3000),
    "lanes/three waves": partial(lanes, "wave", [1] * 3, 0.1, 0.005, 3000),
    "lanes/three lines": partial(lanes, "line", [1] * 3, 0.15, 0.01, 900),
    "lanes/five": partial(lanes, "arc", [1] * 5, 0.08, 0.005, 2000),
    "lanes/noisy": partial(lanes, "arc", [1, 1], 0.2, 0.04, 1500),
    "lanes/sparse": partial(lanes, "arc", [1, 1], 0.25, 0.01, 150),
    "lanes/unequal": partial(lanes, "arc", [4, 1], 0.2, 0.01, 1000),
    "lanes/flared": partial(lanes, "wave", [1, 1], 0.2, 0.01, 1500, flare=0.4),
    "lanes/ring": partial(lanes, "ring", [1, 1], 0.1, 0.005, 2000),
    "lanes/large": partial(lanes, "wave", [1, 1], 0.05, 0.002, 20_000),
    "lanes/river": partial(river, 1),
    "lanes/wide river": partial(river, 1.5),
    "batches/cells": partial(cells, 0.28),
    "batches/two": partial(batches, 2, 2, 0.2, 10),
    "batches/noisy": partial(batches, 2, 3, 0.4, 20),
    "batches/three": partial(batches, 3, 2.5, 0.25, 10),
    "batches/four": partial(batches, 4, 2, 0.3, 30),
    "tube/bent": partial(tube, 0.5, 1.5, 4000),
    "tube/wide": partial(tube, 1, 0.5, 1500),
    "tube/coiled": partial(tube, 0.4, 4.5, 20_000),
    "corner/narrow": partial(traced, vee(0.15), 0.015, 1000),
    "corner/middling": partial(traced, vee(0.27), 0.03, 500),
    "corner/wide": partial(traced, vee(0.5), 0.05, 300),
    "corner/zigzag": partial(traced, zigzag, 0.02, 2000),
    "crossing/eight": partial(traced, lissajous(1, 2, 0.5), 0.02, 2000, closed=True),
    "crossing/alpha": partial(traced, alpha, 0.02, 2000),
    "crossing/noisy alpha": partial(traced, alpha, 0.05, 600),
    "crossing/curls": partial(traced, curls, 0.02, 2000),
    "crossing/seven": partial(traced, lissajous(3, 2, 1), 0.02, 2000, closed=True),
    "replicates/twenty": partial(replicates, 30, 20, 0.03, 10),
    "replicates/three": partial(replicates, 50, 3, 0.03, 10),
    "replicates/fifty": partial(replicates, 20, 50, 0.05, 20),
    "replicates/three columns": partial(replicates, 40, 10, 0.02, 3),
    "replicates/loose": partial(replicates, 30, 20, 0.07, 10),
}


def main() -> int:
    parser = parser_for(__doc__)
    parser.add_argument("--seeds", type=int, default=4, help="how many of each variation")
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--only", default="", help="only variations whose name has this text")
    args = parser.parse_args()
    warnings.simplefilter("ignore", midline.FitWarning)
    right = []
    for name in (name for name in KINDS if args.only in name):
        for seed in range(args.first_seed, args.first_seed + args.seeds):
            if fault := KINDS[name](np.random.default_rng(seed)).fault():
                print(f"{name}, seed {seed}: {fault}", flush=True)
            right.append(not fault)
    print(f"right: {sum(right)} of {len(right)}")
    return int(np.mean(right) < TARGET)


if __name__ == "__main__":
    sys.exit(main())
