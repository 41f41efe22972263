"""Per-row results that are computed chunk by chunk, when they are asked for."""

from dataclasses import fields, replace
from typing import Any, TypeAlias, TypeVar

import dask
import numpy as np

from midline._dask.rows import BlockInfo, Lazy, among_all_rows
from midline._errors import naming
from midline._input.arrays import Floats, Names, Points, is_dask
from midline._input.options import Missing

Curve: TypeAlias = Any  # a midline.Curve, whose module calls this one
_Rows = TypeVar("_Rows", bound=Any)


def project(
    curve: Curve, x: Lazy, columns: Names | None, missing: Missing
) -> tuple[Lazy, Lazy, Lazy, Lazy]:
    """The positions, the distances, the outliers and the offsets."""
    results = x.map_blocks(
        _project,
        curve=dask.delayed(curve),
        columns=columns,
        missing=missing,
        chunks=(x.chunks[0], (4,)),
        meta=np.empty((0, 0)),
    )
    return results[:, 0], results[:, 1], results[:, 2].astype(bool), results[:, 3]


def points_at(curve: Curve, position: Lazy) -> Lazy:
    return position.map_blocks(
        _points_at,
        curve=dask.delayed(curve),
        new_axis=1,
        chunks=(position.chunks[0], (curve.dimensions,)),
        meta=np.empty((0, 0)),
    )


def compute(rows: _Rows) -> _Rows:
    values = {field.name: getattr(rows, field.name) for field in fields(rows)}
    [found] = dask.compute({name: value for name, value in values.items() if is_dask(value)})
    return replace(rows, **found)


def _project(
    chunk: Points,
    *,
    curve: Curve,
    columns: Names | None,
    missing: Missing,
    block_info: BlockInfo = None,
) -> Floats:
    # Dask already gives each core a chunk.
    with naming(columns), among_all_rows(block_info):
        rows = curve.project(chunk, missing=missing, threads=1)
    offset = rows.distance if rows.offset is None else rows.offset
    return np.stack([rows.position, rows.distance, rows.outlier, offset]).T


def _points_at(position: Floats, *, curve: Curve) -> Floats:
    return np.asarray(curve(position))
