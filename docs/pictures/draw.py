"""Draws the pictures of index.md, trust.md and ideas.md: python docs/pictures/draw.py"""

from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

import midline

HERE = Path(__file__).parent


def samples() -> list[tuple[str, np.ndarray]]:
    rng = np.random.default_rng(3)
    spiral = np.loadtxt(
        HERE.parents[1] / "examples/spiral.csv", delimiter=",", skiprows=1, usecols=(0, 1)
    )
    angle = rng.uniform(0, 2 * np.pi, 1200)
    loop = (1 + 0.3 * np.cos(3 * angle))[:, None] * np.c_[np.cos(angle), np.sin(angle)]
    time = rng.uniform(0, 1, 250)
    genes = np.exp(-(((time[:, None] - np.linspace(0, 1, 30)) / 0.2) ** 2))
    return [
        ("A spiral with stray rows", spiral),
        ("A loop", loop + rng.normal(0, 0.07, loop.shape)),
        ("30 columns, on two components", genes + rng.normal(0, 0.15, genes.shape)),
    ]


def curves() -> None:
    figure = Figure(figsize=(11, 3.7), layout="constrained")
    for ax, (title, x) in zip(figure.subplots(1, 3), samples(), strict=True):
        midline.plot.curve(x, midline.fit(x), ax=ax)
        bare(ax, title)
    figure.savefig(HERE / "curves.png", dpi=110)


def bare(ax: Axes, title: str) -> None:
    for drawn in ax.collections:
        if drawn.colorbar is not None:
            drawn.colorbar.remove()
    ax.legend([]).remove()
    ax.set_title(title)
    ax.set_axis_off()


def steps() -> None:
    rng = np.random.default_rng(1)
    angle = rng.uniform(-2, 2, 90)
    x = np.c_[1.3 * np.sin(angle), np.cos(angle)] + rng.normal(0, 0.08, (90, 2))
    midline.animate(x, HERE / "steps.gif", columns=["x", "y"], classic=True, iterations=5)


def search() -> None:
    _, spiral = samples()[0]
    midline.animate(spiral, HERE / "search.gif", columns=["x", "y"], iterations=3)


def starts() -> None:
    rng = np.random.default_rng(0)
    angle = rng.uniform(1, 3.5 * np.pi, 400)
    x = angle[:, None] * np.c_[np.cos(angle), np.sin(angle)] + rng.normal(0, 0.4, (400, 2))
    best = midline.fit(x)
    fits = {
        "From a straight line": midline.fit(x, starts="pca", penalty=best.penalty),
        "From the best start": best,
    }
    figure = Figure(figsize=(8, 4), layout="constrained")
    for ax, (title, fit) in zip(figure.subplots(1, 2), fits.items(), strict=True):
        midline.plot.curve(x, fit, color=angle, ax=ax)
        status = "converged" if fit.converged else "not converged"
        bare(ax, f"{title}\n{status}, {fit.variance_explained:.1%} of the variance")
    figure.savefig(HERE / "starts.png", dpi=90)


def outlier() -> None:
    rng = np.random.default_rng(0)
    x = np.c_[np.linspace(-2, 2, 60), rng.normal(0, 0.05, 60)]
    x[30] = 0, 1.2
    fits = {
        "Squared loss, penalty 1": midline.fit(x, loss="squared", penalty=1),
        "Squared loss, penalty 0.001": midline.fit(x, loss="squared", penalty=0.001),
        "Robust loss, penalty 0.001": midline.fit(x, penalty=0.001),
    }
    figure = Figure(figsize=(10, 2), layout="constrained")
    for ax, (title, fit) in zip(figure.subplots(1, 3), fits.items(), strict=True):
        ax.plot(*x.T, ".", color="tab:blue")
        ax.plot(*fit.curve.vertices.T, color="black")
        ax.set(title=title, aspect="equal", ylim=(-0.3, 1.4))
        ax.set_axis_off()
    figure.savefig(HERE / "outlier.png", dpi=90)


if __name__ == "__main__":
    for draw in (curves, steps, search, starts, outlier):
        draw()
