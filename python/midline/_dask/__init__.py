"""Rows in a Dask array. This imports Dask, so it is imported only when one is passed."""

from midline._dask.fitting import fit
from midline._dask.projection import compute, points_at, project
from midline._dask.rows import chunked, row_weights, sized, take

__all__ = ["chunked", "compute", "fit", "points_at", "project", "row_weights", "sized", "take"]
