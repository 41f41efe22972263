"""midline.classic beside R's princurve, with and without approx_points = 100.

    python benchmarks/classic.py --plot docs/pictures/classic-speed.png
    python benchmarks/classic.py --largest 10000 --limit 5

The points are those of speed.py, in two columns, from 100 rows up in steps of about 3. Only the
fits are timed, as the median of --repeats runs, or one if it takes over 5 seconds. A package stops
before the size that would take it over --limit. The exit status is 1 if midline is less than 30
times as fast at 10,000 rows without approx_points or at 1,000,000 with it, or if princurve could
not run one of those within the limit. Needs Rscript and princurve.
"""

import argparse
import shutil
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from midline.classic import principal_curve
from speed import time_princurve
from workloads import parabola

SIZES = [100, 300, 1_000, 3_000, 10_000, 30_000, 100_000, 300_000, 1_000_000]
APPROX = 100
TARGET = 30
HEADLINES = [(10_000, 0), (1_000_000, APPROX)]
LONG = 5

Run = tuple[float, np.ndarray]
Times = dict[tuple[str, int], dict[int, float]]


def time_midline(x: np.ndarray, approx_points: int, threads: int | None) -> Run:
    began = time.perf_counter()
    fit = principal_curve(x, approx_points=approx_points, threads=threads)
    return time.perf_counter() - began, fit.lambda_


def median_of(run: Callable[[], Run], repeats: int) -> Run:
    first, position = run()
    more = [run()[0] for _ in range(repeats - 1) if first < LONG]
    return statistics.median([first, *more]), position


def forecast(seconds: dict[int, float], rows: int) -> float:
    """At the rate of growth between the last two sizes, kept between linear and quadratic."""
    if len(seconds) < 2:
        return 0
    (a, before), (b, last) = list(seconds.items())[-2:]
    power = np.clip(np.log(last / before) / np.log(b / a), 1, 2)
    return float(last * (rows / b) ** power)


def disagreement(ours: np.ndarray, theirs: np.ndarray) -> float:
    """The largest difference in lambda over the length. The default start has either direction."""
    gaps = [np.abs(position - theirs).max() for position in (ours, ours.max() - ours)]
    return float(min(gaps) / theirs.max())


def draw(times: Times, path: Path) -> None:
    figure = Figure(figsize=(7.5, 5), layout="constrained")
    ax = figure.add_subplot()
    for (package, approx), seconds in sorted(times.items(), reverse=True):
        ax.loglog(
            list(seconds),
            list(seconds.values()),
            "o--" if approx else "o-",
            color="#0072b2" if package == "midline" else "#d55e00",
            markersize=4,
            label=f"{package}, approx_points = {approx}" if approx else package,
        )
    ax.set(xlabel="rows, in 2 columns", ylabel="seconds for a fit")
    ax.grid(color="0.9")
    ax.spines[["top", "right"]].set_visible(False)
    ax.legend(frameon=False, handlelength=3)
    figure.savefig(path, dpi=120)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--largest", type=int, default=SIZES[-1], metavar="ROWS")
    parser.add_argument("--limit", type=float, default=120, help="seconds for one fit")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--threads", type=int, help="for midline; every core by default")
    parser.add_argument("--plot", type=Path, metavar="FILE", help="draw time against rows")
    args = parser.parse_args()
    if shutil.which("Rscript") is None:
        parser.error("Rscript was not found. On Debian: apt-get install r-cran-princurve")

    print("     rows  approx_points  midline s  princurve s    ratio  lambda differs by")
    times: Times = {}
    too_slow = False
    for approx in (0, APPROX):
        for rows in (size for size in SIZES if size <= args.largest):
            x, _ = parabola(rows, 2)
            runs = {
                "midline": partial(time_midline, x, approx, args.threads),
                "princurve": partial(time_princurve, x, approx),
            }
            found = {}
            for package, run in runs.items():
                seconds = times.setdefault((package, approx), {})
                if forecast(seconds, rows) <= args.limit:
                    seconds[rows], found[package] = median_of(run, args.repeats)
            ours, theirs = (times[package, approx].get(rows, np.nan) for package in runs)
            gap = disagreement(*found.values()) if len(found) == 2 else np.nan
            line = f"{rows:>9,} {approx or 'off':>14} {ours:>10.4f} {theirs:>12.3f} "
            print(f"{line}{theirs / ours:>8.1f} {gap:>18.1e}".replace("nan", "  -"), flush=True)
            too_slow |= (rows, approx) in HEADLINES and not theirs >= TARGET * ours
    if args.plot is not None:
        draw(times, args.plot)
    return int(too_slow)


if __name__ == "__main__":
    sys.exit(main())
