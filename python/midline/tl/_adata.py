"""Checks an AnnData before the work, and stores a record in it afterwards."""

from collections.abc import Iterator
from contextlib import contextmanager

from anndata import AnnData

from midline._cells import records
from midline._cells.records import Record, check_key
from midline._errors import InputError
from midline._input import options as _options
from midline._input.arrays import quoted


def require_anndata(adata: object) -> None:
    if not isinstance(adata, AnnData):
        raise TypeError(
            f"adata must be an AnnData, not {type(adata).__name__}. For an array or a data frame, "
            "use midline.fit, midline.lineages or midline.trends"
        )


def check_target(adata: AnnData, key: str, kind: str, copy: bool) -> None:
    """Refuse what `store` could not do."""
    require_anndata(adata)
    check_key(adata.uns, key, kind)
    if not _options.flag(copy, "copy") and adata.isbacked and adata.is_view:
        raise InputError(
            "a view of a backed AnnData cannot take results. Pass copy=True, or adata.to_memory()"
        )


def store(adata: AnnData, record: Record, copy: bool) -> AnnData | None:
    """As in scanpy, a view becomes an object of its own, and only a copy is returned."""
    if copy:
        adata = adata.to_memory(copy=True) if adata.isbacked else adata.copy()
    records.store(adata, record)
    return adata if copy else None


@contextmanager
def naming_cells(adata: AnnData) -> Iterator[None]:
    """Adds the cell's name to an error that gives its row."""
    try:
        yield
    except InputError as error:
        if error.row is not None and error.row < adata.n_obs:
            error.cause = f"{error.cause.rstrip('.')} (cell {quoted([adata.obs_names[error.row]])})"
        raise
