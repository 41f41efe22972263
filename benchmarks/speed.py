"""midline's default fit beside R's princurve (approx_points = 100), on the same points.

    python benchmarks/speed.py
    python benchmarks/speed.py --alone
    python benchmarks/speed.py --cases 1e5x50 spiral:1e5x2

Only the fits are timed: midline's best of --repeats, and one run of princurve. Up to 10,000 rows
both take their best of 10 or more. A read is the best time to scan the matrix once, on one thread.
princurve runs only on a case that names no shape, which is a parabola; in full it takes about four
minutes, and --alone leaves it out. The exit status is 1 if a ratio misses its target.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np

import midline
from shapes import agreement
from workloads import best_of, count, parser_for, points, size

TARGETS = {
    (1_000, 2): 4,
    (1_000, 10): 10,
    (10_000, 10): 25,
    (10_000, 50): 75,
    (100_000, 50): 500,
    (1_000_000, 2): 500,
    (1_000_000, 10): 700,
}
CASES = "1e3x2 1e3x10 1e4x10 1e4x50 1e5x50 1e6x2 1e6x10 spiral:1e6x2 loop:1e6x2"
SMALL, SMALL_REPEATS = 10_000, 10


class Case(NamedTuple):
    shape: str
    rows: int
    columns: int
    compared: bool


def case(text: str) -> Case:
    shape, _, extent = text.rpartition(":")
    if shape not in ("", "parabola", "spiral", "loop"):
        raise ValueError(shape)
    return Case(shape or "parabola", *size(extent), compared=not shape)


def time_princurve(
    x: np.ndarray, approx_points: int = 100, repeats: int = 1
) -> tuple[float, np.ndarray]:
    with tempfile.TemporaryDirectory() as folder:
        rows, positions = Path(folder, "points"), Path(folder, "positions")
        x.T.tofile(rows)
        command = ["Rscript", Path(__file__).with_name("princurve.R"), rows, *x.shape, positions]
        command += [approx_points, repeats]
        run = subprocess.run(list(map(str, command)), stdout=subprocess.PIPE, check=True)
        return float(run.stdout), np.fromfile(positions)


def measure(case: Case, repeats: int, threads: int) -> bool:
    """Prints the case's line, and returns whether it met its target."""
    x, t = points(case.shape, case.rows, case.columns)
    closed, small = case.shape == "loop", case.compared and case.rows <= SMALL
    repeats = max(repeats, SMALL_REPEATS) if small else repeats
    read, _ = best_of(5, x.max)
    one, _ = best_of(repeats, lambda: midline.fit(x, closed=closed, threads=1))
    ours, fit = best_of(repeats, lambda: midline.fit(x, closed=closed, threads=threads))
    print(
        f"{case.shape:<9}{case.rows:>10,}{case.columns:>8}{ours:>11.4f}{one:>12.4f}"
        f"{ours / read:>9,.0f}{agreement(fit.position, t, closed):>8.4f}",
        end="" if case.compared else "\n",
        flush=True,
    )
    if not case.compared:
        return True
    theirs, position = time_princurve(x, repeats=repeats if small else 1)
    target = TARGETS.get((case.rows, case.columns), 0)
    print(
        f"{theirs:>13.4f}{agreement(position, t, closed):>8.4f}{theirs / ours:>8.1f}"
        f"{target or '':>8}",
        flush=True,
    )
    return theirs >= target * ours


def main() -> int:
    parser = parser_for(__doc__)
    cases = list(map(case, CASES.split()))
    parser.add_argument("--cases", type=case, nargs="+", default=cases, metavar="[SHAPE:]NxD")
    parser.add_argument("--repeats", type=count, default=3)
    parser.add_argument("--threads", type=count, default=2)
    parser.add_argument("--alone", action="store_true", help="do not run princurve")
    args = parser.parse_args()
    if not args.alone and shutil.which("Rscript") is None:
        parser.error("Rscript was not found. On Debian: apt-get install r-cran-princurve")

    print(
        "shape          rows columns  midline s  1 thread s    reads   order"
        "  princurve s   order   ratio  target"
    )
    cases = [each._replace(compared=False) if args.alone else each for each in args.cases]
    met = [measure(each, args.repeats, args.threads) for each in cases]
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
