"""Users' rows as a matrix, in memory or on Dask."""

from midline._input.arrays import Data, Names, Points, is_dask, table


def matrix_of(
    x: Data, what: str, wanted: Names | None, lazy: bool = True
) -> tuple[Points, Names | None]:
    """As `table`, but with `lazy` a Dask collection gives a Dask array."""
    if lazy and is_dask(x):
        from midline import _dask

        return _dask.chunked(x, what, wanted)
    return table(x, what, wanted)
