"""A command's files: checked before the work, and written all together or not at all."""

import io
import os
import shutil
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, cast

import numpy as np
from numpy.typing import NDArray

from midline._curves.curve import Projection
from midline._errors import InputError
from midline._storage.files import (
    atomic_write_all,
    check_writable,
    is_stream,
    reader_left,
    write_utf8,
)
from midline._trees.tree import Assignment
from midline.cli import curve_out, picture
from midline.cli.options import Output
from midline.tables import Column, Format, Selection, Table, output_format, write_table
from midline.tables.reading import gpx_files
from midline.tables.roles import OFFSET, lineage_names

if TYPE_CHECKING:
    from midline._cells.records import Record
    from midline._cells.representation import Representation

Writer = Callable[[Path], object]
# What `midline.tl` would store, given the key and where the coordinates came from.
Recorder = Callable[[str, "Representation"], "Sequence[Record]"]


class Destinations:
    """Where the rows, the picture and the curve go. Making one checks the paths."""

    def __init__(
        self, output: Output, table: Path, inputs: Sequence[Path] = (), save: Path | None = None
    ) -> None:
        self._out = None if str(output.out) in ("-", "/dev/stdout") else output.out
        self._plot, self._color, self._save, self._table = output.plot, output.color, save, table
        self._format = Format() if self._out is None else output_format(self._out)
        self._key, self._basis = output.key_added, output.basis
        self._embedding: picture.Embedding | None = None
        if self._key is not None and not self._format.h5ad:
            raise InputError("--key-added names the results in an .h5ad file, so -o must be one.")
        if self._plot is not None:
            picture.check_format(self._plot)
        self._line, self._offset = output.curve_out, output.offset
        if self._line is not None:
            curve_out.check_format(self._line)
        if self._offset and self._format.h5ad:
            raise InputError("--offset adds a column to a table, so -o cannot be an .h5ad file.")
        drawn = {"--plot": self._plot, "--curve-out": self._line}
        check_paths({"-o": self._out, **drawn, "--save": save})
        protect([table], {**drawn, "--save": save})
        protect(inputs, {"-o": self._out, **drawn})
        # A saved curve may be refined in place.
        protect([path for path in inputs if path.suffix.lower() != ".json"], {"--save": save})

    def prepare(self, table: Table, kind: str = "midline-curve") -> None:
        """The checks that need the table. `kind` is that of the record for an .h5ad file."""
        if self._format.h5ad:
            from midline.tables.h5ad_writing import checked_key

            self._key = checked_key(table, self._key, kind)
        if self._color is not None:
            table.find(self._color)
        if self._basis is not None:
            self._embedding = picture.read_embedding(table, self._basis)
        lost = table.besides and not (self._format.h5ad and table.annotated)
        if lost and self._out is not None and _same(self._out, self._table):
            raise InputError(
                f"-o would replace {table.source}, and lose {table.besides}. Choose another name."
            )

    def write(
        self,
        selection: Selection,
        rows: Projection | Assignment,
        used: Sequence[Column] = (),
        more: Mapping[str, NDArray[Any]] | None = None,
        records: Recorder | None = None,
    ) -> list[Path]:
        """Returns the files written. `used` has the input's columns that were not coordinates.

        An .h5ad file gets `records` in place of the columns. By default that is the one of `rows`.
        """
        table, plot = selection.table, self._plot
        results = {**_columns(rows), **(more or {})}
        if self._offset:
            if not isinstance(rows, Projection) or rows.offset is None:
                raise InputError("--offset needs a single curve, in two columns or on the globe.")
            results[OFFSET] = np.asarray(rows.offset)

        def write_rows(path: Path) -> None:
            keep = {*selection.columns, *used}
            if self._format.h5ad:
                from midline.tables.h5ad_writing import place_of, write_h5ad

                key, place = cast(str, self._key), place_of(selection)
                stored = records(key, place) if records else [_record(key, rows, place)]
                write_h5ad(selection, stored, path, keep)
            else:
                write_table(table, results, path, self._format, keep)

        writers: dict[Path, Writer] = {}
        if self._out is not None:
            writers[self._out] = write_rows
        if plot is not None:
            writers[plot] = lambda path: picture.draw(
                selection, rows, self._color, self._embedding, path
            )
        if (line := self._line) is not None:
            writers[line] = lambda path: curve_out.write_curves(selection, rows, line, path)
        if self._save is not None:
            saved = rows.tree if isinstance(rows, Assignment) else rows.curve
            writers[self._save] = lambda path: write_utf8(path, saved.to_json())

        def print_rows() -> None:
            write_rows(table.engine.scratch / "output.csv")
            with (table.engine.scratch / "output.csv").open("rb") as file:
                print_file(file)

        write_together(writers, print_rows if self._out is None else table.release)
        return list(writers)


def _columns(rows: Projection | Assignment) -> dict[str, NDArray[Any]]:
    columns: dict[str, NDArray[Any]] = {}
    position = rows.position
    if isinstance(rows, Assignment):
        position = rows.mean_position
        for number, pair in enumerate(zip(rows.position.T, rows.weights.T, strict=True), 1):
            columns |= zip(lineage_names(number), pair, strict=True)
    outlier = np.ma.array(rows.outlier, mask=np.isnan(rows.distance))
    return columns | {"position": position, "distance": rows.distance, "outlier": outlier}


def _record(key: str, rows: Projection | Assignment, place: "Representation") -> "Record":
    from midline._cells.curves import curve_record
    from midline._cells.trees import tree_record

    if isinstance(rows, Assignment):
        return tree_record(key, rows, place)
    return curve_record(key, rows, place)


def check_paths(outputs: Mapping[str, Path | None]) -> None:
    """Refuse the paths, given by flag, unless they are distinct and can be written."""
    given = [(flag, path) for flag, path in outputs.items() if path is not None]
    for index, (flag, path) in enumerate(given):
        if str(path) == "-":
            raise InputError(f"{flag} needs the name of a file.")
        try:
            check_writable(path)
        except FileNotFoundError as error:
            raise InputError(f"cannot write {path}: its folder does not exist.") from error
        except OSError as error:
            raise InputError(f"cannot write {path}: {error.strerror}.") from error
        for other_flag, other in given[:index]:
            if _same(path, other):
                raise InputError(f"{other_flag} and {flag} both name {path}.")


def protect(inputs: Sequence[Path], outputs: Mapping[str, Path | None]) -> None:
    """Refuse an output that would replace an input."""
    read = [*inputs, *(file for source in inputs for file in gpx_files(source))]
    for flag, path in outputs.items():
        if path is not None and any(_same(path, source) for source in read):
            raise InputError(f"{flag} would replace the input {path}. Choose another name.")


def write_together(writers: Mapping[Path, Writer], last: Callable[[], None] | None = None) -> None:
    """Give each writer a temporary file. No path changes unless they all, and `last`, succeed."""
    with atomic_write_all(list(writers)) as temporaries:
        for (path, write), temporary in zip(writers.items(), temporaries, strict=True):
            try:
                write(temporary)
            except OSError as error:
                raise OSError(error.errno, error.strerror or str(error), str(path)) from error
        if last is not None:
            last()


def _same(a: Path, b: Path) -> bool:
    if a.exists() and b.exists():
        return a.samefile(b) and not is_stream(a)
    return Path(os.path.realpath(a)) == Path(os.path.realpath(b))  # in any case, on Windows


def print_lines(lines: Iterable[str]) -> None:
    print_file(io.BytesIO("".join(f"{line}\n" for line in lines).encode()))


def print_file(file: BinaryIO) -> None:
    try:
        shutil.copyfileobj(file, sys.stdout.buffer)
        sys.stdout.buffer.flush()
    except OSError as error:
        # Python flushes again at exit, which must not fail a second time.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not reader_left(error):
            raise
