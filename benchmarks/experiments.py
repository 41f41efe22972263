"""Simulated experiments in which no gene changes or differs, but each follows something else."""

from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from feature_shapes import Floats

QUESTIONS = ("trend", "lineages", "three", "fork", "end", "groups")
NUISANCES = ("nothing", "depth", "batch", "6 donors", "12 donors")
# The mean count of a gene, where it is no normal variable.
LEVELS = {"normal": None, "counts at 1": 1.0, "counts at 0.05": 0.05, "counts at 0.01": 0.01}


class Experiment(NamedTuple):
    position: Floats
    features: Floats
    options: dict[str, Any]


def experiment(
    rng: Generator, question: str, nuisance: str, level: float | None, cells: int, genes: int
) -> Experiment:
    """Depth, batch and donor all go with time and with the side. In a comparison, the genes also
    have trends, the same on every side.
    """
    time = rng.random(cells)
    sides = 3 if question == "three" else 2
    side = rng.choice(sides, cells, p=[0.5, 0.3, 0.2] if sides == 3 else [0.6, 0.4])
    lean = time + 0.5 * (side == 1) * (question != "trend")
    signal, scale = np.zeros((cells, genes)), np.ones((cells, 1))
    options: dict[str, Any] = {}
    if nuisance == "depth":
        options["depth"] = np.exp(1.5 * lean + rng.normal(0, 0.4, cells))
        scale = options["depth"][:, None] / options["depth"].mean()
        signal += 0 if level else np.log1p(scale) * rng.normal(size=genes)
    elif nuisance == "batch":
        batch = np.digitize(lean + rng.normal(0, 0.3, cells), [0.4, 0.9])
        options["covariates"] = batch.astype(str)
        signal += rng.normal(0, 0.5, (3, genes))[batch]
        scale = scale if level else np.array([[0.5], [1], [2]])[batch]
    elif nuisance != "nothing":
        donors = int(nuisance.split()[0])
        liking = np.exp(np.outer(time - 0.5, rng.normal(0, 2, donors)) + rng.normal(0, 0.4, donors))
        donor = (liking / rng.exponential(size=liking.shape)).argmax(axis=1)
        options["samples"] = donor
        side = donor % 2 if question == "groups" else side
        offset, slope, lineage = rng.normal(0, 0.3, (3, donors, genes))[:, donor]
        signal += offset + slope * (time[:, None] - 0.5)
        signal += lineage * ((side - 0.5) * (time > 0.4) * (question != "trend"))[:, None]
    if question != "trend":
        signal += rng.uniform(0, 1.5, genes) * np.sin(5 * time[:, None] + rng.uniform(0, 7, genes))

    if level is None:
        values = signal + np.sqrt(scale) * rng.standard_normal(signal.shape)
    else:
        mean = level * scale * np.exp(signal) * rng.gamma(3, 1 / 3, signal.shape)
        values = np.log1p(rng.poisson(mean) / scale)
    if question == "groups":
        options["groups"] = side
    if question in ("fork", "end"):
        options["where"] = question
    if question in ("trend", "groups"):
        return Experiment(time, values, options)
    # The third lineage leaves the second later.
    shared = np.where(time < 0.4, 0, np.where(time < 0.6, np.minimum(side, 1), side))
    on = [
        (time < 0.4) | (shared == (k if k < 2 else np.where(time < 0.6, 1, 2)))
        for k in range(sides)
    ]
    return Experiment(np.where(np.transpose(on), time[:, None], np.nan), values, options)
