"""Rows in a Dask array. This imports Dask, so it is imported only when one is passed."""

from midline._dask.fitting import fit
from midline._dask.projection import assign, compute, points_at, project
from midline._dask.rows import chunked, row_weights, sized, take
from midline._dask.timed import fit_in_time, project_in_time
from midline._dask.times import timing

__all__ = [
    "assign",
    "chunked",
    "compute",
    "fit",
    "fit_in_time",
    "points_at",
    "project",
    "project_in_time",
    "row_weights",
    "sized",
    "take",
    "timing",
]
