"""Opens a table, whatever its format. The first bytes tell the format, so pipes work too."""

import codecs
import gzip
import os
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from importlib.util import find_spec
from io import BufferedIOBase
from pathlib import Path
from typing import IO

from midline._errors import InputError
from midline._storage.files import is_stream
from midline.tables.engine import Engine, interruptible, open_engine
from midline.tables.options import ReadOptions
from midline.tables.table import Table
from midline.tables.typed import (
    is_hdf5,
    is_npy,
    is_parquet,
    magic_of,
    open_npy,
    read_array,
)

_CHUNK = 2**24
_UNREAD = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Excel file. Save it as .xlsx or CSV",
    b"\xfd7zXZ": "compressed with xz. Unpack it first",
    b"\x28\xb5\x2f\xfd": "compressed with zstd. Unpack it first",
    b"BZh9": "compressed with bzip2. Unpack it first",
}
_EXPORT = "Export its points as CSV"
_TRACE = "an image, not a table. List the coordinates of its pixels in a CSV file"
# By how a file begins, past any byte-order mark and blanks.
_OTHER_FORMATS = {
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|BM....\0\0\0\0": _TRACE,
    rb"%PDF-": "a PDF document, not a table. Save the table as CSV",
    rb"ply\s+format": f"a PLY file. {_EXPORT}",
    rb"LASF.{20}\x01": f"a LAS file. {_EXPORT}",
    rb"\0\0\x27\x0a": "a shapefile. Export it as GeoJSON",
    rb"SQLite format 3\0": "a GeoPackage or another SQLite database. Export it as GeoJSON or CSV",
    rb"[\x0c\x0e].{7}\.FIT|<.*<TrainingCenterDatabase\b": "a FIT or TCX file. Export it as GPX",
    rb"(<.*)?<kml\b|PK\x03\x04.{26}[\w /-]*\.kml": "a KML file. Export it as GPX or GeoJSON",
    rb"(<.*)?<svg\b": _TRACE,
}
_HEAD = 4096


@contextmanager
def read_table(
    path: Path, options: ReadOptions | None = None, threads: int | None = None
) -> Iterator[Table]:
    """The table in a file, or on standard input for "-". It can be used until the block ends."""
    source = "standard input" if str(path) == "-" else str(path)
    options = options or ReadOptions()
    with open_engine(threads) as engine, interruptible(engine), ExitStack() as stack:
        try:
            if rides := gpx_files(path):
                from midline.tables.maps import read_gpx

                refuse_h5ad_options(options, source)
                table = read_gpx(engine, rides, source)
            elif is_hdf5(local := _unpacked(engine, _local(engine, path, source), source)):
                table = stack.enter_context(_open_h5ad(engine, local, source, options))
            else:
                table = _read(engine, local, source, options)
        except OSError as error:
            raise InputError(f"cannot read {source}: {error.strerror or error}.") from error
        if table.rows == 0:
            raise InputError(f"{source} has no rows.")
        yield table


def gpx_files(folder: Path) -> list[Path]:
    """Devices save each ride as a file. macOS leaves hidden twins of them, which are no GPX."""
    return sorted(folder.glob("[!.]*.[gG][pP][xX]"))


def require_anndata(task: str) -> None:
    if find_spec("anndata") is None:
        raise InputError(f"{task} needs anndata. Run pip install 'midline[anndata]'.")


def refuse_h5ad_options(options: ReadOptions, source: str) -> None:
    for flag in ("use_rep", "n_pcs", "layer"):
        if getattr(options, flag) is not None:
            raise InputError(
                f"--{flag.replace('_', '-')} is for .h5ad files, and {source} is not one. Name a "
                "table's coordinates with --columns."
            )


def _open_h5ad(
    engine: Engine, path: Path, source: str, options: ReadOptions
) -> AbstractContextManager[Table]:
    require_anndata(f"reading {source}")
    from midline._cells.representation import Choice
    from midline.tables.h5ad import read_h5ad

    if options.sheet is not None:
        raise InputError(f"--sheet is for .xlsx workbooks, and {source} is not one.")
    return read_h5ad(engine, path, source, Choice(options.use_rep, options.n_pcs, options.layer))


def _read(engine: Engine, path: Path, source: str, options: ReadOptions) -> Table:
    refuse_h5ad_options(options, source)
    magic = magic_of(path)
    for start, advice in _UNREAD.items():
        if magic.startswith(start):
            raise InputError(f"{source} is {advice}.")
    with path.open("rb") as file:
        head = file.read(_HEAD).removeprefix(codecs.BOM_UTF8).lstrip(b" \t\r\n")
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        head = head[2:].replace(b"\0", b"")
    for pattern, advice in _OTHER_FORMATS.items():
        if re.match(pattern, head, re.DOTALL):
            raise InputError(f"{source} is {advice}.")
    if re.match(rb'(<.*)?<gpx\b|\{\s*"', head, re.DOTALL):
        from midline.tables import maps

        if head.startswith(b"<"):
            return maps.read_gpx(engine, [path], source)
        return maps.read_geojson(engine, path, source)
    if magic.startswith(b"PK\x03\x04"):
        from midline.tables.workbook import read_workbook

        return read_workbook(engine, path, source, options)
    if options.sheet is not None:
        raise InputError(f"--sheet is for .xlsx workbooks, and {source} is not one.")
    if is_npy(path):
        return read_array(engine, open_npy(path, source), source)
    if is_parquet(path):
        from midline.tables.parquet import read_parquet

        return read_parquet(engine, path, source)
    from midline.tables.delimited import read_text

    return read_text(engine, path, source, options)


def _local(engine: Engine, path: Path, source: str) -> Path:
    """The input as a file that can be read more than once: itself, or a copy of a stream."""
    local = engine.scratch / "input"
    if str(path) == "-":
        if sys.stdin is None or sys.stdin.isatty():
            raise InputError("there is no table on standard input. Pipe one in, or name a file.")
        _copy(engine, sys.stdin.buffer, local, source)
    elif is_stream(path):
        with path.open("rb") as file:
            _copy(engine, file, local, source)
    else:
        return Path(os.path.realpath(path))
    return local


def _unpacked(engine: Engine, path: Path, source: str) -> Path:
    if not magic_of(path).startswith(b"\x1f\x8b"):
        return path
    unpacked = engine.scratch / "unpacked"
    try:
        with gzip.open(path) as file:
            _copy(engine, file, unpacked, source)
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"{source} is a damaged or incomplete gzip file.") from error
    return unpacked


def _copy(engine: Engine, file: IO[bytes] | BufferedIOBase, target: Path, source: str) -> None:
    with target.open("wb") as copy:
        while chunk := file.read(_CHUNK):
            copy.write(chunk)
            engine.check_memory(source, 4 * copy.tell())
