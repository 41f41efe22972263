"""midline's defaults beside R's princurve (approx_points = 100), on the same points.

    python benchmarks/speed.py
    python benchmarks/speed.py --sizes 1000x2 100000x50 --threads 1

The points are (t, t^2), t uniform on [-1, 1], padded with zeros, plus noise of 0.05 in every
column. Only the fits are timed: midline's median of --repeats, and one run of princurve. The exit
status is 1 if midline is less than 30 times as fast on 1000000x2. Needs Rscript and princurve.
"""

import argparse
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

import midline

HEADLINE = (1_000_000, 2)
TARGET = 30
SIZES = [(1_000, 2), (10_000, 2), (100_000, 2), (100_000, 10), (100_000, 50), HEADLINE]


def size(text: str) -> tuple[int, int]:
    rows, columns = map(int, text.split("x"))
    if rows < 10 or columns < 2:
        raise argparse.ArgumentTypeError("a size is at least 10x2")
    return rows, columns


def parabola(rows: int, columns: int) -> tuple[np.ndarray, np.ndarray]:
    rng = np.random.default_rng(1)
    t = rng.uniform(-1, 1, rows)
    x = rng.normal(0, 0.05, (rows, columns))
    x[:, :2] += np.column_stack([t, t**2])
    return x, t


def time_midline(x: np.ndarray, repeats: int, threads: int | None) -> tuple[float, np.ndarray]:
    fit, seconds = midline.fit, []
    for _ in range(max(repeats, 1)):
        began = time.perf_counter()
        result = fit(x, threads=threads)
        seconds.append(time.perf_counter() - began)
    return statistics.median(seconds), result.position


def time_princurve(x: np.ndarray, approx_points: int = 100) -> tuple[float, np.ndarray]:
    with tempfile.TemporaryDirectory() as folder:
        points, positions = Path(folder, "points"), Path(folder, "positions")
        x.T.tofile(points)
        command = ["Rscript", Path(__file__).with_name("princurve.R"), points, *x.shape, positions]
        command.append(approx_points)
        run = subprocess.run(list(map(str, command)), stdout=subprocess.PIPE, check=True)
        return float(run.stdout), np.fromfile(positions)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--sizes", type=size, nargs="+", default=SIZES, metavar="ROWSxCOLUMNS")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--threads", type=int, help="for midline; every core by default")
    args = parser.parse_args()
    if shutil.which("Rscript") is None:
        parser.error("Rscript was not found. On Debian: apt-get install r-cran-princurve")

    print("     rows  columns  midline s  princurve s   ratio  midline rho  princurve rho")
    too_slow = False
    for rows, columns in args.sizes:
        x, t = parabola(rows, columns)
        ours, our_position = time_midline(x, args.repeats, args.threads)
        theirs, their_position = time_princurve(x)
        our_rho, their_rho = (abs(spearmanr(p, t)[0]) for p in (our_position, their_position))
        print(
            f"{rows:>9,} {columns:>8} {ours:>10.3f} {theirs:>12.3f} {theirs / ours:>7.1f} "
            f"{our_rho:>12.4f} {their_rho:>14.4f}",
            flush=True,
        )
        too_slow |= (rows, columns) == HEADLINE and theirs < TARGET * ours
    return int(too_slow)


if __name__ == "__main__":
    sys.exit(main())
