"""Opens a command's files, and words the library's errors in terms of files and flags."""

import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from midline import _curve_file, _saved, _tree_file
from midline._curve import Curve
from midline._errors import InputError
from midline._tree import Tree
from midline.cli.options import Reading, Running
from midline.tables import ReadOptions, Selection, Table, read_table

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


def load_curve_or_tree(path: Path) -> Curve | Tree:
    readers: dict[str, Callable[[dict[str, Any]], Curve | Tree]] = {
        "curve": lambda fields: Curve(*_curve_file.contents(fields)),
        "tree": lambda fields: Tree(*_tree_file.contents(fields)),
    }
    with _reading(path):
        return _saved.load(path, lambda text: _saved.decode(text, readers))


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
