"""Opens a command's files, and words the library's errors in terms of files and flags."""

import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, cast

from midline._curve import Curve
from midline._errors import InputError
from midline._files import is_stream
from midline._loading import load_either
from midline._misplaced import Pca
from midline._tree import Tree
from midline.cli.options import Reading, Running
from midline.tables import ReadOptions, Selection, Table, read_table
from midline.tables.typed import is_hdf5

if TYPE_CHECKING:
    from midline.tables.h5ad import AnnotatedTable

_OPTION = re.compile(
    r"\b(?:pin_start|pin_end|max_iter)\b|^(?:df|penalty|tol|seed|threads|root|replicates|resamples)\b"
    r"|(?<=out )root"
)
_MISSING_ADVICE = 'set missing to "drop" or "partial"'


def open_table(path: Path, reading: Reading, running: Running) -> AbstractContextManager[Table]:
    return read_table(path, ReadOptions(**asdict(reading)), running.threads)


def load_curve(path: Path) -> Curve:
    with _reading(path):
        return Curve.load(path)


def load_reference(path: Path) -> tuple[Curve | Tree, Pca | None]:
    """The fit in a saved file, or the only one in an .h5ad file, which also tells of its PCA."""
    with _reading(path):
        if is_stream(path) or not is_hdf5(path):
            return load_either(path), None
    with read_table(path) as table:
        cells = cast("AnnotatedTable", table)
        return cells.stored_fit(), cells.pca()


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}.") from error


@contextmanager
def in_file_terms(selection: Selection) -> Iterator[None]:
    """The library counts rows from 0 and names its arguments. Users see lines and flags."""
    try:
        yield
    except InputError as error:
        cause = _OPTION.sub(lambda name: "--" + name[0].replace("_", "-"), error.cause)
        if error.row is None and cause != error.cause:
            raise InputError(cause) from error
        cause = cause.replace(_MISSING_ADVICE, "pass --missing drop or --missing partial")
        column = None if error.column is None else selection.columns[error.column]
        raise selection.table.error(cause.replace(" (NaN)", ""), error.row, column) from error
