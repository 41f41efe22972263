"""Many rows on a known curve, of which one stretch holds so few that a sample would miss it.

The stretch is 15% of the length and holds 0.1% of the rows. Those rows barely move the rule in
shapes.py, so a fit must also order them within RARE_MARGIN of the oracle.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.spatial import cKDTree

from shapes import SHAPES, Case, Shape, agreement, arc_length, resample

SHARE = 0.001
WIDTH = 0.15
RARE_MARGIN = 0.05
# Where the stretch begins, as a share of the length, and the number of columns.
CONDITIONS = {"end": (1 - WIDTH, 3), "middle": (0.4, 3), "end10": (0.0, 10), "middle10": (0.4, 10)}


@dataclass(frozen=True)
class RareCase(Case):
    rare: np.ndarray  # a mask over the rows

    def rare_agreement(self, position: np.ndarray) -> float:
        within = position[self.rare]
        if self.closed:  # the loop may begin inside the stretch
            turn = np.exp(2j * np.pi * within / position.max())
            within = np.angle(turn / turn.mean())
        return float(np.nan_to_num(agreement(within, self.truth[self.rare], closed=False)))

    def recovered(self, position: np.ndarray, vertices: np.ndarray) -> bool:
        in_order = self.rare_agreement(position) >= self.rare_agreement(self.oracle) - RARE_MARGIN
        return in_order and super().recovered(position, vertices)


def sample(
    name: str, shape: Shape, condition: str, rows: int, rng: np.random.Generator
) -> RareCase:
    begins, columns = CONDITIONS[condition]
    rare = rng.permutation(rows) < round(SHARE * rows)
    common = rng.uniform(0, 1 - WIDTH, rows)
    truth = np.where(rare, begins + rng.uniform(0, WIDTH, rows), common + WIDTH * (common > begins))

    curve = shape.path(np.linspace(0, 1, 4001))
    rotation = np.linalg.qr(rng.normal(size=(max(columns, curve.shape[1]), curve.shape[1])))[0].T
    x = resample(curve, truth) @ rotation + rng.normal(0, shape.noise, (rows, rotation.shape[1]))
    oracle = arc_length(curve)[cKDTree(curve).query(x @ rotation.T, workers=-1)[1]]
    everyone = np.ones(rows, dtype=bool)
    return RareCase(
        f"{name}/{condition}", shape.closed, x, truth, everyone, curve @ rotation, oracle, rare
    )


def suite(seed: int, shapes: dict[str, Shape] = SHAPES, rows: int = 200_000) -> Iterator[Case]:
    rng = np.random.default_rng(seed)
    for name, shape in shapes.items():
        for condition in CONDITIONS:
            if not (shape.closed and condition.startswith("end")):
                yield sample(name, shape, condition, rows, rng)
