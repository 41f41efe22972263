"""A fit on more rows than its Dask workers can hold. Linux only.

    python benchmarks/beyond_memory.py
    python benchmarks/beyond_memory.py --size 2e6x10 --chunk-rows 2e5

The rows are written to an uncompressed Zarr array in TMPDIR, and fitted by a cluster on loopback.
Each pass prints the bytes of its question, of the joined answer that comes back, and of everything
that the workers fetched from each other. The operating system may cache the file.
"""

import shutil
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any
from unittest.mock import patch

import dask
import dask.array as da
import numpy as np
import zarr
from distributed import Client, LocalCluster

import midline
from midline._dask import fitting
from workloads import NOISE, count, parser_for, points, size


def write(folder: str, rows: int, columns: int, chunk: int) -> None:
    array = zarr.create_array(
        folder, shape=(rows, columns), chunks=(chunk, columns), dtype="f8", compressors=None
    )
    for seed, start in enumerate(range(0, rows, chunk)):
        array[start : start + chunk] = points("parabola", min(chunk, rows - start), columns, seed)[
            0
        ]


def fetched(dask_worker: Any) -> int:
    return sum(transfer["total"] for transfer in dask_worker.transfer_incoming_log)


def peak_bytes() -> int:
    with Path("/proc/self/status").open() as status:
        return next(1024 * int(line.split()[1]) for line in status if line.startswith("VmHWM"))


def metered(client: Client, passes: list[float]) -> Callable[..., list[np.ndarray]]:
    """The function that makes a pass, which now prints what it cost."""
    ask = fitting._ask

    def measured(arrays: list[Any], question: np.ndarray) -> list[np.ndarray]:
        before, began = sum(client.run(fetched).values()), time.perf_counter()
        answers = ask(arrays, question)
        passes.append(time.perf_counter() - began)
        between = sum(client.run(fetched).values()) - before
        print(
            f"{len(passes):>4}{passes[-1]:>9.2f}{question.nbytes:>12,}{answers[0].nbytes:>12,}"
            f"{between:>17,}",
            flush=True,
        )
        return answers

    return measured


def run(client: Client, x: Any) -> None:
    passes: list[float] = []
    print("pass  seconds    question      answer  between workers")
    began = time.perf_counter()
    with patch.object(fitting, "_ask", metered(client, passes)):
        fit = midline.fit(x)
    print(
        f"fit: {time.perf_counter() - began:.1f} s, {sum(passes):.1f} s of it in {len(passes)} "
        f"passes over {x.nbytes / 1e9:.2f} GB in {x.npartitions} chunks. {fit.stop_reason}",
        flush=True,
    )
    began = time.perf_counter()
    [square] = dask.compute((fit.distance**2).mean())
    print(
        f"placing every row: {time.perf_counter() - began:.1f} s. Length {fit.curve.length:.4f}, "
        f"RMS distance {square**0.5:.4f} (the noise gives {NOISE * (x.shape[1] - 1) ** 0.5:.4f})"
    )
    peaks = ", ".join(f"{peak / 1e6:.0f}" for peak in client.run(peak_bytes).values())
    print(f"peak MB: workers {peaks}; client and scheduler {peak_bytes() / 1e6:.0f}")


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--size", type=size, default=(50_000_000, 10), metavar="ROWSxCOLUMNS")
    parser.add_argument("--chunk-rows", type=count, default=1_000_000)
    parser.add_argument("--workers", type=count, default=2)
    parser.add_argument("--memory", default="1GB", help="each worker's limit")
    args = parser.parse_args()
    rows, columns = args.size
    with tempfile.TemporaryDirectory() as folder:
        if (needed := 8 * rows * columns) > 0.9 * shutil.disk_usage(folder).free:
            parser.error(f"{folder} lacks {needed / 1e9:.1f} GB. Point TMPDIR at a larger disk")
        write(folder, rows, columns, args.chunk_rows)
        cluster = LocalCluster(
            n_workers=args.workers,
            threads_per_worker=1,
            memory_limit=args.memory,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
        )
        with cluster, Client(cluster) as client:
            run(client, da.from_zarr(folder))


if __name__ == "__main__":
    main()
