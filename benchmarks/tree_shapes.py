"""Random branching point clouds with a known tree, clustered in the ways that users' are."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy.spatial.distance import cdist

# How the rows are cut into clusters.
#   segments: each branch in one to three stretches, so that three clusters meet at a fork
#   junctions: a cluster around each fork, and others along the branches
#   blobs: no rows between the clusters, as when cells are taken at a few stages
CLUSTERINGS = ("segments", "junctions", "blobs")
NOISES = ("light", "heavy", "nuisance")
STEPS = 41


@dataclass(frozen=True)
class Branch:
    parent: int
    start: float  # arc length from the root
    length: float
    points: np.ndarray


@dataclass(frozen=True)
class TreeCase:
    name: str
    x: np.ndarray
    clusters: np.ndarray  # 0 is the root
    paths: list[list[int]]
    depth: np.ndarray  # each row's true position
    on: np.ndarray  # rows x paths: whether the row is truly on it

    def recovered(self, paths: Sequence[Sequence[Hashable]]) -> bool:
        return set(map(tuple, paths)) == set(map(tuple, self.paths))


def turned(direction: np.ndarray, angle: float, across: np.ndarray) -> np.ndarray:
    across = across - (across @ direction) * direction
    result: np.ndarray = np.cos(angle) * direction + np.sin(angle) * across / np.linalg.norm(across)
    return result


def grow(rng: np.random.Generator, leaves: int, columns: int) -> list[Branch]:
    """Arcs of length 0.6 to 1.4 that fork at 45 to 130 degrees, and then keep clear of the rest."""

    def arc(parent: int, start: float, origin: np.ndarray, direction: np.ndarray) -> Branch:
        length, across = rng.uniform(0.6, 1.4), rng.normal(size=columns)
        angles = np.linspace(0, rng.uniform(0, 1.0), STEPS - 1)
        steps = np.array([turned(direction, angle, across) for angle in angles])
        points = np.vstack([origin, origin + steps.cumsum(0) * length / (STEPS - 1)])
        return Branch(parent, start, length, points)

    while True:
        branches = [arc(-1, 0.0, np.zeros(columns), np.eye(columns)[0])]
        tips = [0]
        while len(tips) < leaves:
            index = tips.pop(rng.integers(len(tips)))
            stem = branches[index]
            heading = (stem.points[-1] - stem.points[-2]) * (STEPS - 1) / stem.length
            across, opening = rng.normal(size=columns), np.radians(rng.uniform(45, 130))
            share = rng.uniform(0.3, 0.7)
            for angle in (share * opening, (share - 1) * opening):
                tips.append(len(branches))
                direction = turned(heading, angle, across)
                branches.append(arc(index, stem.start + stem.length, stem.points[-1], direction))
        # Two branches that meet at a fork need be clear only towards the later one's end.
        clear = all(
            cdist(b.points[-12 if b.parent in (j, a.parent) else 0 :], a.points).min() > 0.35
            for k, b in enumerate(branches)
            for j, a in enumerate(branches[:k])
        )
        if clear:
            return branches


def make(
    rng: np.random.Generator, leaves: int, columns: int, clustering: str, noise: str, rows: int
) -> TreeCase:
    branches = grow(rng, leaves, columns)
    share = np.array([branch.length for branch in branches]) * rng.uniform(1, 3, len(branches))
    branch_of = rng.choice(len(branches), rows, p=share / share.sum())
    along = rng.uniform(size=rows)
    clusters = np.zeros(rows, dtype=int)
    # For each branch, the clusters from the root to its end.
    routes: list[list[int]] = []
    count = 0
    for index, branch in enumerate(branches):
        mine, pieces = branch_of == index, int(rng.integers(1, 3 if clustering == "blobs" else 4))
        before = routes[branch.parent] if index else []
        if clustering == "segments":
            piece = (along[mine] * pieces).astype(int)
        else:
            piece = np.rint(along[mine] * pieces).astype(int)
            if clustering == "blobs":
                along[mine] = piece / pieces
            piece -= index > 0
            pieces += index == 0
        clusters[mine] = np.where(piece < 0, before[-1] if index else 0, count + piece)
        routes.append([*before, *range(count, count + pieces)])
        count += pieces

    x = np.empty((rows, columns))
    depth = np.empty(rows)
    for index, branch in enumerate(branches):
        mine = branch_of == index
        for j in range(columns):
            x[mine, j] = np.interp(along[mine], np.linspace(0, 1, STEPS), branch.points[:, j])
        depth[mine] = branch.start + along[mine] * branch.length
    x += rng.normal(size=x.shape) * (0.1 if noise == "heavy" else 0.04)
    if noise == "nuisance":
        x = np.column_stack([x, rng.normal(size=rows) * 0.2])
    x = x @ np.linalg.qr(rng.normal(size=(x.shape[1],) * 2))[0]

    tips = [k for k in range(len(branches)) if all(b.parent != k for b in branches)]
    on = np.zeros((rows, len(tips)), dtype=bool)
    for lineage, index in enumerate(tips):
        while index >= 0:
            on[branch_of == index, lineage] = True
            index = branches[index].parent
    name = f"{clustering}/{noise}/{leaves} leaves/{columns} columns"
    return TreeCase(name, x, clusters, [routes[tip] for tip in tips], depth, on)


def suite(seed: int) -> Iterator[TreeCase]:
    settings = product(CLUSTERINGS, NOISES, range(2, 7), (2, 5, 20))
    for index, (clustering, noise, leaves, columns) in enumerate(settings):
        rng = np.random.default_rng([seed, index])
        rows = (2 * leaves - 1) * int(rng.choice([60, 150, 400]))
        yield make(rng, leaves, columns, clustering, noise, rows)
