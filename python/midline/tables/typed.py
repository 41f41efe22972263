"""Tells the binary formats apart, and reads .npy."""

from pathlib import Path
from typing import Any

import numpy as np

from midline._errors import InputError
from midline.tables.engine import Engine
from midline.tables.table import Column, Table

_MAPPED_PAST_THE_END = 8  # which Windows words as "Not enough memory"


def magic_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(8).replace(b"\t", b" ")


def is_npy(path: Path) -> bool:
    return magic_of(path).startswith(b"\x93NUMPY")


def is_hdf5(path: Path) -> bool:
    return magic_of(path).startswith(b"\x89HDF")


def is_parquet(path: Path) -> bool:
    magic = magic_of(path)
    return magic.startswith(b"PAR1") and not magic[4:].decode("latin-1").isprintable()


def open_npy(path: Path, source: str) -> Any:
    try:
        return np.load(path, mmap_mode="r", allow_pickle=False)
    except (ValueError, EOFError, SyntaxError) as error:
        raise InputError(f"{source} is not a whole .npy file of numbers ({error}).") from error
    except OSError as error:
        if getattr(error, "winerror", None) != _MAPPED_PAST_THE_END:
            raise
        raise InputError(f"{source} is not a whole .npy file: it ends too soon.") from error


def native_type(dtype: np.dtype[Any]) -> Any:
    """DuckDB reads only the machine's byte order, and only the usual sizes of float."""
    real = np.float32 if dtype == np.float32 else np.float64
    return {"f": real, "U": object}.get(dtype.kind, dtype.newbyteorder("="))


def read_array(engine: Engine, array: Any, source: str) -> Table:
    if array.dtype.names and array.ndim == 1:
        headers, fields = list(array.dtype.names), [array[name] for name in array.dtype.names]
    elif array.ndim in (1, 2) and array.size:
        array = array.reshape(len(array), -1)
        engine.check_size(source, *array.shape)
        headers, fields = [""] * array.shape[1], list(array.T)
    else:
        raise InputError(
            f"{source} must have a row for each point and a column for each coordinate, "
            f"not shape {array.shape}."
        )
    engine.check_size(source, len(array), len(fields))

    columns, cells = [], {}
    for index, (header, values) in enumerate(zip(headers, fields, strict=True)):
        column, kind = Column(index, header), values.dtype.kind
        if values.ndim != 1 or kind not in ("biufU" if header else "biuf"):
            raise InputError(f"{source} must hold real numbers, not {values.dtype.name}.")
        real: Any = np.float32 if values.dtype == np.float32 else np.float64
        # Always a copy: Windows can neither replace nor delete a file that is still mapped.
        cells[column.sql] = np.array(values, dtype=native_type(values.dtype))
        if kind != "U":
            column.values = np.asarray(cells[column.sql], dtype=real)
            column.numeric = kind != "b" or not header
        columns.append(column)
    engine.db.register("npy", cells)
    return Table(engine, source, "npy", columns, len(array))
