"""Per-row results that are computed chunk by chunk, when they are asked for."""

from dataclasses import fields, replace
from typing import Any, TypeAlias, TypeVar

import dask
import numpy as np

from midline._dask.rows import BlockInfo, Lazy, among_all_rows
from midline._errors import naming
from midline._input.arrays import Floats, Names, Points, is_dask
from midline._input.options import Missing
from midline._input.times import Timing

Curve: TypeAlias = Any  # a midline.Curve, whose module calls this one
Tree: TypeAlias = Any  # and a midline.Tree
# The positions, the distances, the outliers and the offsets.
Results: TypeAlias = tuple[Lazy, Lazy, Lazy, Lazy]
_Rows = TypeVar("_Rows", bound=Any)


def project(curve: Curve, x: Lazy, columns: Names | None, missing: Missing) -> Results:
    results = x.map_blocks(
        _project,
        curve=dask.delayed(curve),
        columns=columns,
        missing=missing,
        chunks=(x.chunks[0], (4,)),
        meta=np.empty((0, 0)),
    )
    return unpacked(results)


def packed(rows: Any) -> Floats:
    """A `Projection` as one block."""
    offset = rows.distance if rows.offset is None else rows.offset
    return np.stack([rows.position, rows.distance, rows.outlier, offset]).T


def unpacked(results: Lazy) -> Results:
    return results[:, 0], results[:, 1], results[:, 2].astype(bool), results[:, 3]


def assign(tree: Tree, x: Lazy, columns: Names | None, missing: Missing) -> dict[str, Lazy]:
    """The arrays of an `Assignment`."""
    lineages = len(tree.paths)
    results = x.map_blocks(
        _assign,
        tree=dask.delayed(tree),
        columns=columns,
        missing=missing,
        chunks=(x.chunks[0], (3 + 2 * lineages,)),
        meta=np.empty((0, 0)),
    )
    return {
        "mean_position": results[:, 0],
        "distance": results[:, 1],
        "outlier": results[:, 2].astype(bool),
        "position": results[:, 3 : 3 + lineages],
        "weights": results[:, 3 + lineages :],
    }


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
    lazy = {name: value for name, value in values.items() if is_dask(value)}
    options = values.get("options") or {}
    found, (time, passes) = dask.compute(lazy, tuple(Timing.remembered(options)))
    if time is not None:
        found["options"] = options | Timing.of(time, passes, len(time))._asdict()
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
        return packed(curve.project(chunk, missing=missing, threads=1))


def _assign(
    chunk: Points,
    *,
    tree: Tree,
    columns: Names | None,
    missing: Missing,
    block_info: BlockInfo = None,
) -> Floats:
    with naming(columns), among_all_rows(block_info):
        rows = tree.project(chunk, missing=missing, threads=1)
    return np.column_stack(
        [rows.mean_position, rows.distance, rows.outlier, rows.position, rows.weights]
    )


def _points_at(position: Floats, *, curve: Curve) -> Floats:
    return np.asarray(curve(position))
