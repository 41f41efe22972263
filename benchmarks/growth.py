"""How the default fit's time and memory grow with the rows. Linux only.

    python benchmarks/growth.py
    python benchmarks/growth.py --rows 1e5 --columns 2

Each line is a fresh process, at --rows and at ten times as many. Memory is the peak resident size
during a fit, results included, less the size before it. The exit status is 1 if time grows more
than 11 times, or the larger fit takes more than 40 bytes a row.
"""

import multiprocessing
import re
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import midline
from workloads import best_of, count, parser_for, points

MOST_GROWTH = 11
MOST_BYTES = 40


def resident(field: str) -> int:
    status = Path("/proc/self/status").read_text()
    return 1024 * int(re.findall(rf"{field}:\s*(\d+)", status)[0])


def measure(rows: int, columns: int, dtype: str, repeats: int, threads: int) -> tuple[float, float]:
    """Seconds, and bytes a row beyond the input."""
    x, fit = points("parabola", rows, columns, dtype=dtype)[0], midline.fit
    Path("/proc/self/clear_refs").write_text("5")  # forgets the peak so far
    before = resident("VmRSS")
    seconds = [best_of(1, lambda: fit(x, threads=threads).df)[0]]
    extra = resident("VmHWM") - before
    seconds += [best_of(1, lambda: fit(x, threads=threads).df)[0] for _ in range(repeats - 1)]
    return min(seconds), extra / rows


def main() -> int:
    parser = parser_for(__doc__)
    parser.add_argument("--rows", type=count, default=1_000_000)
    parser.add_argument("--columns", type=count, nargs="+", default=[2, 10])
    parser.add_argument("--repeats", type=count, default=2)
    parser.add_argument("--threads", type=count, default=2)
    args = parser.parse_args()

    print("       rows columns     type  seconds  bytes a row  growth")
    missed = False
    spawn = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, spawn, max_tasks_per_child=1) as fresh:
        for columns in args.columns:
            for dtype in ("float64", "float32"):
                times = []
                for rows in (args.rows, 10 * args.rows):
                    run = fresh.submit(measure, rows, columns, dtype, args.repeats, args.threads)
                    seconds, extra = run.result()
                    times.append(seconds)
                    growth = f"{seconds / times[0]:>8.1f}" if rows > args.rows else ""
                    print(
                        f"{rows:>11,}{columns:>8}{dtype:>9}{seconds:>9.3f}{extra:>13.1f}{growth}",
                        flush=True,
                    )
                missed |= times[1] > MOST_GROWTH * times[0] or extra > MOST_BYTES
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
