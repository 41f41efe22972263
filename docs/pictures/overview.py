"""Draws the README's first picture from made-up data: python docs/pictures/overview.py"""

from pathlib import Path

import numpy as np
from matplotlib import patheffects
from matplotlib.axes import Axes
from matplotlib.figure import Figure

import midline

HERE = Path(__file__).resolve().parent
INK = "#1b2733"
COLOURS = ["#4e79a7", "#f28e2b", "#e15759", "#59a14f", "#b07aa1", "#49b6b0"]


def draw_curve(ax: Axes, vertices: np.ndarray, width: float = 2.6) -> None:
    halo = patheffects.withStroke(linewidth=width + 1.6, foreground="white")
    ax.plot(*vertices.T, color=INK, lw=width, solid_capstyle="round", path_effects=[halo])


def mark_start(ax: Axes, point: np.ndarray) -> None:
    ax.plot(*point, "o", color=INK, markeredgecolor="white", markersize=9)


def cells(ax: Axes) -> None:
    rng = np.random.default_rng(0)
    time = rng.uniform(0, 1, 1500)
    genes = np.exp(-(((time[:, None] - np.linspace(0, 1, 30)) / 0.25) ** 2))
    genes += rng.normal(0, 0.2, genes.shape)
    genes -= genes.mean(axis=0)
    fit = midline.fit(genes, root=time.argmin())
    components = np.linalg.svd(genes, full_matrices=False).Vh[:2].T
    vertices = fit.curve.vertices @ components
    # A component has no natural sign, so the curve is turned to start at the lower left.
    signs = -np.sign(vertices[0])
    across, up = (genes @ components * signs).T
    ax.scatter(across, up, c=fit.position, s=11, lw=0, alpha=0.8)
    draw_curve(ax, vertices * signs)
    mark_start(ax, vertices[0] * signs)


def track(ax: Axes) -> None:
    rng = np.random.default_rng(2)
    rides = []
    for colour in COLOURS:
        angle = np.sort(rng.uniform(0.35, 2 * np.pi - 0.1, 260))
        east = np.sin(angle) + 2 * np.sin(2 * angle)
        north = np.cos(angle) - 2 * np.cos(2 * angle)
        drift = 0.1 * np.sin(rng.uniform(2, 5, 2) * angle[:, None] + rng.uniform(0, 7, 2))
        rides.append(np.c_[east, north] + drift + rng.normal(0, 0.07, (260, 2)))
        ax.scatter(rides[-1][:, 0], rides[-1][:, 1], color=colour, s=9, lw=0, alpha=0.8)
    ride, step = np.divmod(np.arange(6 * 260), 260)
    fit = midline.fit(np.vstack(rides), time=step, passes=ride, closed=False)
    draw_curve(ax, fit.curve.vertices, 2)
    mark_start(ax, fit.curve.vertices[0])


def tree(ax: Axes) -> None:
    rng = np.random.default_rng(0)
    time, fate = rng.uniform(0, 3, 1800), rng.integers(0, 3, 1800)
    first, second = np.maximum(time - 0.8, 0), np.maximum(time - 1.8, 0)
    upper = 0.75 * np.tanh(first) + np.where(fate == 1, -0.65, 0.6) * second**1.2
    x = np.c_[time, np.where(fate == 0, -1.35 * np.tanh(0.7 * first), upper)]
    x += rng.normal(0, 0.09, x.shape)
    clusters = np.select([time < 1, fate == 0, time < 2.05], [0, 1, 2], fate + 2)
    result = midline.lineages(x, clusters, root=0)
    ax.scatter(x[:, 0], x[:, 1], c=np.take(COLOURS, clusters), s=11, lw=0, alpha=0.7)
    gap = np.full((1, 2), np.nan)
    draw_curve(ax, np.vstack([part for curve in result.curves for part in (curve.vertices, gap)]))
    mark_start(ax, result.curves[0].vertices[0])


if __name__ == "__main__":
    panels = [
        (cells, "Order cells", "cells in 30 genes, coloured by pseudotime"),
        (track, "Average tracks", "six rides of a route that crosses itself"),
        (tree, "Follow branches", "a smooth curve from the root to each fate"),
    ]
    figure = Figure(figsize=(11, 3.6), layout="constrained")
    for ax, (draw, title, caption) in zip(figure.subplots(1, 3), panels, strict=True):
        draw(ax)
        ax.set_title(title, color=INK, fontsize=15, fontweight="bold")
        ax.set_xlabel(caption, color="#55606b", fontsize=10.5)
        ax.set(xticks=[], yticks=[], frame_on=False)
        ax.set_aspect("equal", adjustable="datalim")
    figure.savefig(HERE / "overview.png", dpi=130, bbox_inches="tight", pad_inches=0.15)
