"""Draws the README's picture: python docs/pictures/draw.py"""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

import midline

HERE = Path(__file__).parent


def samples() -> list[tuple[str, np.ndarray, bool]]:
    rng = np.random.default_rng(3)
    spiral = np.loadtxt(
        HERE.parents[1] / "examples/spiral.csv", delimiter=",", skiprows=1, usecols=(0, 1)
    )
    angle = rng.uniform(0, 2 * np.pi, 1200)
    loop = (1 + 0.3 * np.cos(3 * angle))[:, None] * np.c_[np.cos(angle), np.sin(angle)]
    time = rng.uniform(0, 1, 250)
    genes = np.exp(-(((time[:, None] - np.linspace(0, 1, 30)) / 0.2) ** 2))
    return [
        ("A spiral with stray rows", spiral, False),
        ("A loop", loop + rng.normal(0, 0.07, loop.shape), True),
        ("30 columns, on two components", genes + rng.normal(0, 0.15, genes.shape), False),
    ]


def main() -> None:
    figure = Figure(figsize=(11, 3.7), layout="constrained")
    for ax, (title, x, closed) in zip(figure.subplots(1, 3), samples(), strict=True):
        midline.plot.curve(x, midline.fit(x, closed=closed), ax=ax)
        for drawn in ax.collections:
            if drawn.colorbar is not None:
                drawn.colorbar.remove()
        ax.legend([]).remove()
        ax.set_title(title)
        ax.set_axis_off()
    figure.savefig(HERE / "curves.png", dpi=110)


if __name__ == "__main__":
    main()
