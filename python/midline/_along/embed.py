"""A fitted curve, drawn in another embedding of the same rows."""

from typing import Any, overload

from numpy.typing import ArrayLike

from midline import _core
from midline._along.positions import Branched, positions_of
from midline._curves.curve import Projection
from midline._errors import naming
from midline._input.arrays import Data, Floats, table
from midline._input.indexes import require_same_order, require_same_rows
from midline._input.options import number


@overload
def embed(
    position: Branched,
    coordinates: Data,
    *,
    weights: ArrayLike | None = None,
    df: float | None = None,
    period: float | None = None,
) -> list[Floats]: ...
@overload
def embed(
    position: ArrayLike | Projection,
    coordinates: Data,
    *,
    weights: ArrayLike | None = None,
    df: float | None = None,
    period: float | None = None,
) -> Any: ...
def embed(
    position: ArrayLike | Projection | Branched,
    coordinates: Data,
    *,
    weights: ArrayLike | None = None,
    df: float | None = None,
    period: float | None = None,
) -> Floats | list[Floats]:
    """Carry a curve into other coordinates of the same rows, such as UMAP's, to draw it there.

    Nothing is refitted: positions and distances stay those of the fit.

    Args:
        position: As in `midline.trends`.
        coordinates: A row for each position.
        weights: As in `midline.trends`.
        df: About how many bends the curve can follow. By default it grows with the rows.
        period: As in `midline.trends`.

    Returns:
        The vertices, in the order of position. They never leave the convex hull of the rows, and a
        loop ends with its first vertex again. Lineages give a list of such arrays, which coincide
        along the trunk that they share.
    """
    require_same_rows(coordinates, position=position, weights=weights)
    require_same_order(position, coordinates, "coordinates")
    rows = positions_of(position, weights, period)
    points, columns = table(coordinates, "coordinates")
    flexibility = None if df is None else number(df, "df")
    with naming(columns):
        curves = _core.embed(rows.position, points, rows.weights, flexibility, rows.period)
    return curves if rows.branched else curves[0]
