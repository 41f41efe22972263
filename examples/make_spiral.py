"""Writes spiral.csv: a noisy spiral with a few stray rows, whose truth is left empty."""

from pathlib import Path

import numpy as np

ROWS, STRAYS = 1200, 12


def main() -> None:
    rng = np.random.default_rng(7)
    truth = np.sqrt(rng.uniform(0.3**2, 1.3**2, ROWS)) - 0.3  # even along the curve
    angle = 4 * np.pi * truth
    points = (0.3 + truth)[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])
    points += rng.normal(0, 0.055, points.shape)
    rows = [f"{x:.4f},{y:.4f},{t:.4f}" for (x, y), t in zip(points, truth, strict=True)]
    rows += [f"{x:.4f},{y:.4f}," for x, y in rng.uniform(-1.6, 1.6, (STRAYS, 2))]
    lines = ["x,y,truth", *rng.permutation(rows)]
    Path(__file__).with_name("spiral.csv").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
