"""Writing files whole or not at all."""

import errno
import os
import secrets
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from os import PathLike
from pathlib import Path

_DESCRIPTORS = (Path("/dev"), Path("/dev/fd"))


@contextmanager
def atomic_write(path: str | PathLike[str]) -> Iterator[Path]:
    """Yield a temporary file, which takes the place of `path` if the block succeeds."""
    with atomic_write_all([Path(path)]) as (temporary,):
        yield temporary


@contextmanager
def atomic_write_all(paths: Sequence[Path]) -> Iterator[list[Path]]:
    """Yield a temporary file for each path. None takes its place until all are complete.

    Links are followed, and an existing file keeps its permissions. A device or a pipe cannot be
    replaced, so it is sent the finished file.
    """
    with ExitStack() as stack:
        temporaries = [stack.enter_context(_temporary_for(path)) for path in paths]
        yield temporaries
        files = []
        for path, temporary in zip(paths, temporaries, strict=True):
            if is_stream(path):
                _send(temporary, path)
            else:
                _settle(temporary, path)
                files.append((temporary, path.resolve()))
        for temporary, target in files:
            temporary.replace(target)


def write_utf8(path: Path, text: str, errors: str = "strict") -> None:
    """Write to `path` directly, and the same bytes on every platform."""
    path.write_bytes(text.encode("utf-8", errors))


def check_writable(path: Path) -> None:
    """Raise the `OSError` that writing to `path` would, and change nothing."""
    with _temporary_for(path):
        pass


def is_stream(path: Path) -> bool:
    """Whether `path` is a device, a pipe, or an open descriptor such as /dev/stdout."""
    # A descriptor may lead to a regular file, which the shell has opened and perhaps appends to.
    descriptor = path.parent in _DESCRIPTORS or path.parent.resolve().match("/proc/*/fd")
    return path.exists() and (descriptor or not path.is_file())


def reader_left(error: OSError) -> bool:
    """Whether a write failed because its reader, such as head, has seen enough."""
    return error.errno in (errno.EPIPE, errno.EINVAL)  # Windows reports the second


@contextmanager
def _temporary_for(path: Path) -> Iterator[Path]:
    if path.is_dir():
        raise _error(errno.EISDIR, path)
    # Renaming needs no right to the file itself, so it would overrule a read-only one.
    if path.exists() and not os.access(path, os.W_OK):
        raise _error(errno.EACCES, path)
    folder = Path(tempfile.gettempdir()) if is_stream(path) else Path(os.path.realpath(path)).parent
    temporary = folder / f".midline-{secrets.token_hex(8)}{path.suffix}"
    try:
        try:
            with suppress(FileNotFoundError):
                path.stat()  # fails for a loop of links
            temporary.touch(0o600 if path.exists() else 0o666, exist_ok=False)
        except OSError as error:
            raise _error(error.errno or errno.EIO, path) from None
        yield temporary
    finally:
        with suppress(OSError):
            temporary.unlink()


def _settle(temporary: Path, path: Path) -> None:
    with temporary.open("r+b") as file:  # Windows flushes only what is open for writing
        os.fsync(file.fileno())
    if path.exists():
        shutil.copymode(path, temporary)


def _send(temporary: Path, path: Path) -> None:
    try:
        with temporary.open("rb") as source, path.open("ab") as target:
            shutil.copyfileobj(source, target)
    except OSError as error:
        # An error that names the file arose in opening it.
        if error.filename or not reader_left(error):
            raise


def _error(code: int, path: Path) -> OSError:
    return OSError(code, os.strerror(code), str(path))
