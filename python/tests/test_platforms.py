"""What Windows and macOS would refuse, or do otherwise, imposed on this machine."""

import _pyio
import errno
import gzip
import io
import os
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace

import anndata
import numpy as np
import polars as pl
import psutil
import pytest

import midline
from cells import arc
from midline._storage.files import atomic_write, is_stream
from midline.cli import main
from midline.tables import read_table

T = np.linspace(0, 1, 60)
FRAME = pl.DataFrame({"lon": T, "lat": T**2})


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    FRAME.write_csv("t.csv")
    FRAME.write_parquet("t.parquet")
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    return scratch


@pytest.fixture
def in_chunks(monkeypatch):
    monkeypatch.setattr("midline.tables.chunked._HEAD_CELLS", 10)
    monkeypatch.setattr("midline.tables.engine.Engine.memory", 3_000)


@pytest.fixture
def no_links(monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.EINVAL, "A required privilege is not held by the client")

    monkeypatch.setattr(os, "symlink", refuse)


@pytest.fixture
def open_files_stay(monkeypatch):
    """A file that is open or mapped can be neither replaced nor deleted."""

    def guarded(function):
        def call(*paths, **options):
            process = psutil.Process()
            held = {each.path for each in process.open_files() + process.memory_maps()}
            folder = f"/proc/self/fd/{options['dir_fd']}" if options.get("dir_fd") else ""
            if any(os.path.realpath(Path(folder, path)) in held for path in paths):
                raise PermissionError(errno.EACCES, "The file is in use")
            return function(*paths, **options)

        return call

    monkeypatch.setattr(os, "replace", guarded(os.replace))
    monkeypatch.setattr(os, "unlink", guarded(os.unlink))


def test_a_file_is_flushed_through_a_handle_that_can_write(monkeypatch):
    flushed = []
    monkeypatch.setattr(os, "fsync", lambda descriptor: flushed.append(os.write(descriptor, b"")))
    with atomic_write("file") as temporary:
        temporary.write_text("text")
    assert (flushed, Path("file").read_text()) == ([0], "text")


@pytest.mark.parametrize("name", ["t.csv", "t.parquet"])
def test_reading_makes_no_link(run, no_links, name):
    assert len(run(f"fit {name}").rows) == len(FRAME)


def test_reading_in_chunks_makes_no_link(run, no_links, in_chunks):
    assert "in chunks" in run("fit t.parquet -o out.csv").err


@pytest.mark.parametrize(
    "name", ["a[b]/t?.parquet", "a\\b*.parquet", "~/t.parquet", "c0=7/t.gz", "caf\udce9.parquet"]
)
def test_a_parquet_file_is_read_whatever_its_name(name):
    for decoy in ("ab/t1.parquet", "a[b]/t1.parquet", "a/b*.parquet"):
        Path(decoy).parent.mkdir(exist_ok=True)
        (FRAME + 1).write_parquet(Path(decoy).absolute())
    Path(name).parent.mkdir(exist_ok=True)
    Path("t.parquet").rename(name)
    with read_table(Path(name)) as table:
        np.testing.assert_array_equal(table.matrix(table.columns), FRAME)


def test_an_h5ad_file_is_closed_before_it_is_replaced(run, open_files_stay):
    arc().write_h5ad("a.h5ad")
    for command in ("fit", "trends"):
        before = set(anndata.read_h5ad("a.h5ad").uns)
        done = run(f"{command} a.h5ad -o a.h5ad")
        assert done.status == 0, done.err
        assert set(anndata.read_h5ad("a.h5ad").uns) > before


def test_a_parquet_file_is_closed_before_it_is_replaced(run, open_files_stay):
    assert run("fit t.parquet -o t.parquet").status == 0
    assert "position" in pl.read_parquet("t.parquet")


def test_an_unpacked_array_is_not_left_mapped(run, open_files_stay, scratch):
    with gzip.open("t.npy.gz", "wb") as file:
        np.save(array := io.BytesIO(), FRAME.to_numpy(order="fortran"))
        file.write(array.getvalue())
    assert run("fit t.npy.gz").status == 0
    assert not list(scratch.iterdir())


def test_results_in_chunks_leave_no_mapped_file(run, open_files_stay, in_chunks, scratch):
    done = run("fit t.parquet -o out.csv")
    assert (done.status, "in chunks" in done.err) == (0, True)
    assert not list(scratch.iterdir())


def test_an_array_cut_short_is_not_blamed_on_memory(run, monkeypatch):
    def refuse(*_, **__):
        error = OSError(errno.ENOMEM, "Not enough memory")
        error.winerror = 8
        raise error

    np.save("t.npy", FRAME.to_numpy())
    monkeypatch.setattr("mmap.mmap", refuse)
    assert "t.npy is not a whole .npy file" in run("fit t.npy").err


def test_a_scratch_file_that_is_in_use_fails_nothing(open_files_stay):
    with read_table(Path("t.csv")) as table:
        scanner = next(table.engine.scratch.iterdir()).open("rb")
    scanner.close()


def test_files_have_the_same_line_ends_everywhere(run, monkeypatch):
    monkeypatch.setattr(io, "open", _pyio.open)  # which, unlike the usual one, obeys os.linesep
    monkeypatch.setattr(os, "linesep", "\r\n")
    run("fit t.csv --save a.json --curve-out b.gpx")
    run("fit t.csv --curve-out c.geojson")
    run("report t.csv -o d.html --replicates 2")
    fit = midline.fit(FRAME)
    fit.curve.save("e.json")
    midline.report(FRAME, fit, "f.html", replicates=2)
    for name in ("a.json", "b.gpx", "c.geojson", "d.html", "e.json", "f.html"):
        assert b"\r" not in Path(name).read_bytes(), name


def test_a_reader_that_leaves_early_is_no_failure_on_windows(run, monkeypatch):
    def write(_):
        raise OSError(errno.EINVAL, "Invalid argument")

    with Path("out").open("wb") as file, monkeypatch.context() as patch:
        pipe = SimpleNamespace(buffer=SimpleNamespace(write=write), fileno=file.fileno)
        patch.setattr(sys, "stdout", pipe)
        assert run("fit t.csv").status == 0


def test_an_argument_is_never_expanded_as_a_pattern(monkeypatch):
    FRAME[:30].write_csv("t1.csv")
    FRAME.write_csv("t[1].csv")
    monkeypatch.setattr("typer.core.os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    monkeypatch.setattr(sys, "argv", ["midline", "fit", "t[1].csv", "-o", "out.csv"])
    with pytest.raises(SystemExit):
        main()
    assert len(pl.read_csv("out.csv")) == len(FRAME)


def test_a_descriptor_is_known_without_proc(monkeypatch):
    monkeypatch.setattr(Path, "resolve", lambda path: path)  # on macOS, /dev/fd is no link
    with Path("log").open("a") as log:
        assert is_stream(Path(f"/dev/fd/{log.fileno()}"))
