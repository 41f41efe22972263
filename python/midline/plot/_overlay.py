"""Curves alone, over a picture that someone else drew."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from matplotlib.axes import Axes

from midline._curves.curve import Projection
from midline._trees.tree import Assignment
from midline.plot._curve import MOST_DOTS, draw_curve
from midline.plot._lineages import draw_curves, lineage_space
from midline.plot._plane import choose_plane
from midline.plot._scene import embedded_scene, scene

# Puts the curves, which are drawn from a zorder of 2.9 to 4, between the host's dots and its texts.
_LOWERED = 1.5


def curve_over(
    ax: Axes,
    x: Any,
    rows: Projection,
    *,
    embedding: Any = None,
    columns: Sequence[str] | None = None,
    show: Sequence[int] | None = (0, 1),
) -> None:
    """The arguments are as in `plot.curve`."""
    if embedding is None:
        view = scene(x, rows, columns, show, MOST_DOTS)
    else:
        view = embedded_scene(embedding, rows, columns, show, MOST_DOTS)
    with _as_guest(ax):
        draw_curve(ax, view)


def lineages_over(
    ax: Axes,
    x: Any,
    rows: Assignment,
    only: Sequence[int] | None,
    *,
    embedding: Any = None,
    columns: Sequence[str] | None = None,
    show: Sequence[int] | None = (0, 1),
) -> None:
    """`only` has the numbers of the lineages to draw. The rest is as in `plot.lineages`."""
    space = lineage_space(x, rows, embedding)
    plane = choose_plane(space.lines[0], space.scale, tuple(columns or ()) or None, show)
    lines = [
        plane(line if only is None or number in only else line[:0])
        for number, line in enumerate(space.lines)
    ]
    with _as_guest(ax) as framed:
        draw_curves(ax, lines, space.rooted, rows.tree, framed)


@contextmanager
def _as_guest(ax: Axes) -> Iterator[bool]:
    """Keeps the limits, and the texts in sight. Yields False for empty axes, which have neither."""
    if not ax.has_data():
        yield False
        return
    ax.get_xlim()  # settles the limits, which Matplotlib finds only when they are asked for
    data, across, up = ax.dataLim.frozen(), ax.get_autoscalex_on(), ax.get_autoscaley_on()
    ax.set_autoscale_on(False)
    theirs = len(ax.lines)
    try:
        yield True
    finally:
        for line in ax.lines[theirs:]:
            line.set_zorder(line.get_zorder() - _LOWERED)
        ax.get_xlim()
        ax.dataLim.set(data)
        ax.set(autoscalex_on=across, autoscaley_on=up)
