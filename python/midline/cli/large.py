"""Runs a command on Dask: on a cluster, or on this machine when the table outgrows its memory."""

import math
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from midline._curves.curve import Projection
from midline._errors import InputError
from midline._input.arrays import is_dask
from midline._storage.files import is_stream
from midline._trees.tree import ASSIGNED, Assignment
from midline.cli.inputs import in_file_terms, open_table
from midline.cli.options import Reading, Running
from midline.tables import ReadOptions, Selection, Table
from midline.tables.engine import TooLargeError, first_line
from midline.tables.reading import gpx_files, refuse_h5ad_options
from midline.tables.roles import RESULTS
from midline.tables.typed import is_npy, is_parquet

_Rows = TypeVar("_Rows", bound=Projection | Assignment)

_EXTRA = ("dask", "distributed", "zarr")
_BATCH_ROWS = 2**24
_PATIENCE = 10  # seconds


@contextmanager
def open_any_size(
    path: Path, reading: Reading, running: Running, scheduler: str | None
) -> Iterator[Table]:
    """The table in memory if it can be. Otherwise in chunks, with Dask set up to read them."""
    with ExitStack() as stack:
        table = None
        if scheduler is None and (not path.is_dir() or gpx_files(path)):
            try:
                table = stack.enter_context(open_table(path, reading, running))
            except TooLargeError:
                if str(path) == "-" or is_stream(path) or not (is_npy(path) or is_parquet(path)):
                    raise
        if table is None:
            refuse_h5ad_options(ReadOptions(**asdict(reading)), str(path))
        yield table or stack.enter_context(_on_dask(path, running, scheduler))


def gathered(selection: Selection, rows: _Rows) -> _Rows:
    """Computes lazy results into scratch files, a batch of chunks at a time."""
    if not is_dask(rows.position):
        return rows
    import dask

    names = ASSIGNED if isinstance(rows, Assignment) else RESULTS
    lazy: list[Any] = [getattr(rows, name) for name in names]
    stored = {name: _scratch_array(values) for name, values in zip(names, lazy, strict=True)}
    step, start = max(_BATCH_ROWS // math.prod(lazy[0].chunksize), 1), 0
    for first in range(0, lazy[0].npartitions, step):
        with in_file_terms(selection):
            batch = dask.compute(*(values.blocks[first : first + step] for values in lazy))
        for target, values in zip(stored.values(), batch, strict=True):
            target[start : start + len(values)] = values
        start += len(batch[0])
    return replace(rows, **stored)


def _scratch_array(like: Any) -> Any:
    """Its file goes when the array does. Windows could not delete it any sooner."""
    with tempfile.TemporaryFile(prefix="midline-") as file:
        # Written out first, because a full disk under a sparse map would kill the process.
        for start in range(0, like.size, _BATCH_ROWS):
            file.write(bytes(min(_BATCH_ROWS, like.size - start) * like.itemsize))
        file.flush()
        return np.asarray(np.memmap(file, like.dtype, "r+", shape=like.shape))


@contextmanager
def _on_dask(path: Path, running: Running, scheduler: str | None) -> Iterator[Table]:
    if not all(map(find_spec, _EXTRA)):
        raise InputError(
            f"reading {path} in chunks needs Dask, as do --scheduler, Zarr and any table too "
            "large for memory. Run pip install 'midline[dask]'."
        )
    import dask

    from midline.tables.chunked import read_chunked

    with read_chunked(path, running.threads) as table:
        table.notes.append("in chunks, on Dask")
        if scheduler is None:
            with dask.config.set(scheduler="threads", num_workers=running.threads):
                yield table
        else:
            with _cluster(scheduler, running.quiet):
                yield table


@contextmanager
def _cluster(address: str, quiet: bool) -> Iterator[None]:
    from distributed import Client, KilledWorker

    if not address.strip():  # Dask would start a cluster of its own
        raise InputError("--scheduler needs an address, such as tcp://127.0.0.1:8786.")
    try:
        client = Client(address, timeout=_PATIENCE)
    except (OSError, ValueError) as error:
        raise InputError(
            f"cannot reach a Dask scheduler at {address} ({first_line(error)}). Check --scheduler, "
            "or leave it out to run on this machine."
        ) from error
    with client:
        if not quiet and not client.nthreads():
            print("Waiting for the cluster to gain a worker.", file=sys.stderr)
        try:
            yield
        except KilledWorker as error:
            raise InputError(
                "the cluster's workers keep dying on one chunk. See their logs: they may need "
                "more memory, or the file smaller row groups or chunks."
            ) from error
