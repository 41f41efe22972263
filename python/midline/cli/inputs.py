"""Opens a command's files, and words the library's errors in terms of files and flags."""

from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, cast

from midline._curves.curve import Curve
from midline._errors import InputError, as_flags
from midline._reference import NO_LOADINGS, Loadings, load_either
from midline._storage.files import is_stream
from midline._trees.tree import Tree
from midline.cli.options import Reading, Running
from midline.tables import ReadOptions, Selection, Table, read_table
from midline.tables.typed import is_hdf5

if TYPE_CHECKING:
    from midline.tables.h5ad import AnnotatedTable

# The way out in flags, by the error's code.
ADVICE = {
    "missing_value": "Fill them in, or pass --missing drop or --missing partial.",
    "not_degrees": "Correct it, see that longitude and latitude are not swapped, or pass "
    "--no-lonlat.",
    "bad_position": "Empty the cell to leave the row out.",
    "bad_feature": "Correct it, or leave out its column with --ignore.",
    "one_side": "Run it on the result of midline lineages, or name a column with --groups.",
    "other_space": "Give them the fit's own PCA, with its mean and its loadings. If they have it, "
    "pass --same-space.",
}


def open_table(path: Path, reading: Reading, running: Running) -> AbstractContextManager[Table]:
    return read_table(path, ReadOptions(**asdict(reading)), running.threads)


def load_curve(path: Path) -> Curve:
    with _reading(path):
        return Curve.load(path)


def load_reference(path: Path) -> Curve | Tree:
    """The fit in a saved file, or the only one in an .h5ad file."""
    with _reading(path):
        if is_stream(path) or not is_hdf5(path):
            return load_either(path)
    with read_table(path) as table:
        return cast("AnnotatedTable", table).stored_fit()


def loadings_of(selection: Selection) -> Loadings:
    table = selection.table
    return cast("AnnotatedTable", table).loadings() if table.annotated else NO_LOADINGS


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}.") from error


@contextmanager
def in_file_terms(selection: Selection, advice: Mapping[str, str] = ADVICE) -> Iterator[None]:
    """The library counts rows from 0 and names its arguments. Users see lines and flags."""
    try:
        with as_flags():
            yield
    except InputError as error:
        if error.option and error.row is None:
            raise
        column = None if error.column is None else selection.columns[error.column]
        raise selection.table.error(error.advised(advice), error.row, column) from error
