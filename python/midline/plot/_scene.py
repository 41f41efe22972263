"""Chooses the rows to draw, and the plane to draw them in."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from midline._along.embed import embed
from midline._curves.curve import Curve, Projection, matched, require_computed
from midline._errors import InputError
from midline._input.arrays import Data, Floats, Names, Points, column_names, floats, is_dask, table
from midline.plot._plane import Plane, choose_plane

# Where the rows are the background to something else.
FEWER_DOTS = 10_000
# Shares of a curve's length, within which the first row and the first hundredth of them must lie.
_FIRST_ROW, _FIRST_ROWS = 0.03, 0.15


class Shown(NamedTuple):
    """The rows that are drawn. A missing coordinate is taken from the nearest point."""

    rows: NDArray[np.intp]
    points: Floats
    nearest: Floats
    position: Floats
    outlier: NDArray[np.bool_]


class Scene(NamedTuple):
    """Rows and their curve in a plane. `near` is False for outliers too far away to draw.

    `rooted` says whether `line` begins where the curve does.
    """

    shown: Shown
    total: int
    names: Names | None
    plane: Plane
    xy: Floats
    line: Floats
    near: NDArray[np.bool_]
    rooted: bool = True


def scene(
    x: Data,
    source: Projection | Curve,
    columns: Sequence[str] | None = None,
    show: Sequence[str | int] | None = None,
    most: int = FEWER_DOTS,
) -> Scene:
    path = source if isinstance(source, Curve) else source.curve
    points, names = matched(x, "x", path, lazy=True)
    if columns is not None:
        names = column_names(columns, path.dimensions)
    if is_dask(points):
        from midline import _dask

        points = _dask.sized(points)
        rows = sample(len(points), most)
        shown = select(_dask.take(points, rows), path, np.arange(len(rows)))
        shown = shown._replace(rows=rows[shown.rows])
    else:
        shown = select(points, source, sample(len(points), most))
    return in_plane(shown, len(points), names, path.vertices, path.scale, show, path.lonlat)


def embedded_scene(
    embedding: Data,
    source: Projection,
    columns: Sequence[str] | None,
    show: Sequence[str | int] | None,
    most: int,
) -> Scene:
    """The same rows in other coordinates, where none has a nearest point of its own."""
    points, names = table(embedding, "embedding")
    if columns is not None:
        names = column_names(columns, points.shape[1])
    vertices = embed(source, points)
    rows = sample(len(points), most)
    rows = rows[~np.isnan(source.position[rows])]
    drawn = floats(points[rows], "embedding")
    shown = Shown(rows, drawn, drawn, source.position[rows], source.outlier[rows])
    view = in_plane(shown, len(points), names, vertices, np.ones(points.shape[1]), show)
    return view._replace(rooted=reaches_start(source.position, source.curve))


def reaches_start(position: Floats, curve: Curve) -> bool:
    """An embedded curve spans only its rows, and a few strays do not pull it to the start."""
    placed = position[~np.isnan(position)]
    return bool(
        placed.size
        and placed.min() <= _FIRST_ROW * curve.length
        and np.quantile(placed, 0.01, method="lower") <= _FIRST_ROWS * curve.length
    )


def in_plane(
    shown: Shown,
    total: int,
    names: Names | None,
    vertices: Floats,
    scale: Floats,
    show: Sequence[str | int] | None,
    lonlat: tuple[int, int] | None = None,
) -> Scene:
    inliers = shown.points[~shown.outlier]
    varied = len(inliers) > 2 and np.ptp(inliers, axis=0).any()
    plane = choose_plane(inliers if varied else vertices, scale, names, show, lonlat)
    xy, line = plane(shown.points), plane(vertices)
    near = ~shown.outlier | in_reach(xy, np.vstack([xy[~shown.outlier], line]))
    return Scene(shown, total, names, plane, xy, line, near)


def sample(rows: int, most: int) -> NDArray[np.intp]:
    """In random order, so that no part of a sorted table is always on top."""
    return np.random.default_rng(0).choice(rows, min(rows, most), replace=False)


def select(points: Points, source: Projection | Curve, rows: NDArray[np.intp]) -> Shown:
    """Those of `rows` that have a position."""
    if isinstance(source, Curve):
        try:
            source = source.project(points[rows], missing="partial")
        except InputError as error:
            error.row = None if error.row is None else int(rows[error.row])
            raise
        position, outlier = source.position, source.outlier
    else:
        require_rows(points, source)
        position, outlier = source.position[rows], source.outlier[rows]
    placed = ~np.isnan(position)
    rows, position, outlier = rows[placed], position[placed], outlier[placed]
    nearest = source.curve(position)
    filled = np.where(np.isnan(points[rows]), nearest, points[rows])
    return Shown(rows, filled, nearest, position, outlier)


def require_rows(points: Points, fit: Projection) -> None:
    require_computed(fit)
    if len(fit.position) != len(points):
        raise InputError(
            f"x has {len(points)} rows, but the fit has {len(fit.position)}. "
            "To draw other rows, pass fit.curve to plot.curve"
        )


def in_reach(xy: Floats, bulk: Floats) -> NDArray[np.bool_]:
    """Which of `xy` lie within the bulk's box, grown by its own size on each side."""
    low, high = bulk.min(axis=0), bulk.max(axis=0)
    return np.asarray(((xy >= 2 * low - high) & (xy <= 2 * high - low)).all(axis=1))
