"""Many small fits, one after another and spread over threads or processes.

    python benchmarks/many_fits.py --fits 100 --size 1000x5

A speed-up is over one thread, and at best equals --workers. "default" leaves `threads` unset in
every fit, which shows what oversubscription costs a user who does not think of it.
"""

import multiprocessing
import os
from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial

import numpy as np

import midline
from workloads import best_of, count, parser_for, points, size


def length(threads: int | None, x: np.ndarray) -> float:
    return midline.fit(x, threads=threads).curve.length


def lengths(pool: Executor, threads: int | None, tables: list[np.ndarray]) -> list[float]:
    return list(pool.map(partial(length, threads), tables))


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--fits", type=count, default=100)
    parser.add_argument("--size", type=size, default=(1_000, 5), metavar="ROWSxCOLUMNS")
    parser.add_argument("--workers", type=count, default=os.cpu_count())
    args = parser.parse_args()
    rows, columns = args.size
    tables = [points("parabola", rows, columns, seed)[0] for seed in range(args.fits)]
    pools: dict[str, Executor] = {
        "in turn": ThreadPoolExecutor(1),
        f"{args.workers} threads": ThreadPoolExecutor(args.workers),
        f"{args.workers} processes": ProcessPoolExecutor(
            args.workers, multiprocessing.get_context("spawn")
        ),
    }

    print("fits run       threads in each  fits a second  speed-up  same bits")
    runs = []
    for name, pool in pools.items():
        with pool:
            lengths(pool, 1, tables[: 4 * args.workers])  # starts the workers
            for threads in (1, None):
                seconds, found = best_of(1, partial(lengths, pool, threads, tables))
                runs.append((seconds, found))
                print(
                    f"{name:<15}{threads or 'default':>15}{args.fits / seconds:>15.1f}"
                    f"{runs[0][0] / seconds:>10.2f}{'yes' if found == runs[0][1] else 'NO':>11}",
                    flush=True,
                )


if __name__ == "__main__":
    main()
