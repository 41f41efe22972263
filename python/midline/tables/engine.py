"""A private DuckDB database with a scratch folder, and the limits on a table's size."""

import glob
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import duckdb

from midline import _core
from midline._errors import InputError

MOST_COLUMNS = 30_000
MOST_ROWS = 2_000_000_000
LONGEST_LINE = 2_000_000

_SHARE_OF_MEMORY = 0.8
_BYTES_PER_CELL = 24  # as read, as a column, and in the matrix of coordinates
_BYTES_PER_ROW = 64  # the results, and the fit's own arrays

CONVERT = (
    "midline fit and midline project read a Parquet, .npy or Zarr file of any size. To convert "
    """text, run: python -c "import duckdb; duckdb.read_csv('in.csv').to_parquet('out.parquet')"."""
)


class TooLargeError(InputError):
    """A table that does not fit in memory."""


@dataclass(frozen=True)
class Engine:
    """Queries call the columns c0, c1, ... and name files by `file_literal`, never as given."""

    db: duckdb.DuckDBPyConnection
    scratch: Path

    @property
    def memory(self) -> int:
        return _usable_memory()

    def check_size(self, source: str, rows: int, columns: int) -> None:
        self.check_shape(source, rows, columns)
        self.check_memory(source, rows * (columns * _BYTES_PER_CELL + _BYTES_PER_ROW))

    def check_shape(self, source: str, rows: int, columns: int) -> None:
        if columns > MOST_COLUMNS:
            raise InputError(
                f"{source} has {columns:,} columns, and the limit is {MOST_COLUMNS:,}. Each point "
                "must be a row. For wider data, use its leading components, or midline.fit."
            )
        if rows > MOST_ROWS:
            raise InputError(f"{source} has {rows:,} rows, and the limit is {MOST_ROWS:,}.")

    def check_memory(self, source: str, needed: int) -> None:
        if needed > self.memory:
            raise TooLargeError(
                f"{source} needs more than the {self.memory / 1e9:.1f} GB of memory available. "
                f"{CONVERT}"
            )


@contextmanager
def open_engine(threads: int | None = None) -> Iterator[Engine]:
    # On Windows a virus scanner may hold a scratch file, which must not fail the command.
    with tempfile.TemporaryDirectory(prefix="midline-", ignore_cleanup_errors=True) as folder:
        settings: dict[str, str | bool | int | float | list[str]] = {
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            # DuckDB's own takes SLURM_MEM_PER_NODE=0, which means the whole node, for no memory.
            "memory_limit": f"{_usable_memory()}B",
            "temp_directory": f"{folder}/spill",
        }
        if threads:
            settings["threads"] = threads
        with duckdb.connect(config=settings) as db:
            db.execute("SET enable_progress_bar = false; SET python_enable_replacements = false")
            # The queries are plain scans, and optimising one takes seconds on a wide table.
            db.execute("PRAGMA disable_optimizer")
            try:
                yield Engine(db, Path(folder))
            except duckdb.OutOfMemoryException as error:
                raise MemoryError from error


@contextmanager
def interruptible(engine: Engine) -> Iterator[None]:
    """DuckDB reports Ctrl-C as a RuntimeError, and leaves the query running."""
    try:
        yield
    except RuntimeError as error:
        if "interrupted" not in str(error):
            raise
        engine.db.interrupt()
        raise KeyboardInterrupt from None


def _usable_memory() -> int:
    return int(min(_SHARE_OF_MEMORY * _core.available_memory(), 2**60))


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def file_literal(path: Path) -> str:
    """SQL for that one file, which DuckDB would otherwise take as a pattern."""
    return literal(glob.escape(str(path)))


def first_line(error: Exception) -> str:
    """A library's complaint, without the advice on its own options that follows."""
    return str(error).strip().partition("\n")[0]
