"""Every feature through every interface, beside a plain yardstick on the same input, worst first.

    python benchmarks/breadth.py [NAME ...] [--corpus FOLDER] [--rows N] [--cpu]

A NAME is an interface (python, anndata, cli, r), or a word in the names of jobs, such as plot or
lineages. `cli r trends` times the trends of two interfaces. FOLDER is that of corpus.py. R must
find the midline package, for instance through R_LIBS.

Each job runs on made-up rows, on ten times as many, and on sets of the corpus. A cell gives its
seconds, and their ratio to the yardstick's. Growth is from the usual size to ten times that.
"""

import os
import subprocess
import sys
import tempfile
import time
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import matplotlib as mpl
from threadpoolctl import threadpool_limits

import midline
from breadth_inputs import Case, made_up, real
from breadth_jobs import JOBS, YARDSTICKS
from workloads import best_of, count, parser_for

INTERFACES = (*JOBS, "r")
# A job slower than this runs once: a second run would change its figure little.
QUICK_SECONDS = 0.25


class Timing(NamedTuple):
    job: str
    yardstick: str
    seconds: float
    yardstick_seconds: float

    @property
    def ratio(self) -> float:
        return self.seconds / self.yardstick_seconds


def cpu_time() -> float:
    spent = os.times()
    return time.process_time() + spent.children_user + spent.children_system


def seconds_of(work: Callable[[Case], object], case: Case, cpu: bool) -> float:
    """A run that had to prepare part of the case, such as its fit, does not count."""
    timed = partial(best_of, work=partial(work, case), clock=cpu_time if cpu else time.perf_counter)
    prepared = len(vars(case))
    first = timed(1)[0]
    if len(vars(case)) > prepared:
        first = timed(1)[0]
    return first if first > QUICK_SECONDS else min(first, timed(2)[0])


def time_here(interface: str, words: list[str], case: Case, cpu: bool) -> Iterator[Timing]:
    @cache
    def plain(name: str) -> float:
        with threadpool_limits(1):  # on a small matrix, BLAS's threads can cost 100 times the work
            return seconds_of(YARDSTICKS[name], case, cpu)

    for name, (job, yardstick) in JOBS[interface].items():
        if not words or any(word in name for word in words):
            theirs = plain(yardstick)
            yield Timing(name, yardstick, seconds_of(job, case, cpu), theirs)


def time_in_r(words: list[str], case: Case, cpu: bool) -> Iterator[Timing]:
    script = Path(__file__).resolve().with_suffix(".R")
    settings = [case.root, "cpu" if cpu else "wall", str(QUICK_SECONDS)]
    printed = subprocess.check_output(
        ["Rscript", str(script), *settings, *words], cwd=case.files, text=True
    )
    for job, yardstick, ours, theirs in map(str.split, printed.splitlines()):
        yield Timing(job, yardstick, float(ours), float(theirs))


def show(rows: dict[str, list[Timing]], inputs: list[str]) -> None:
    print(f"{'':<28}{'yardstick':<11}{''.join(f'{name:>18}' for name in inputs)}{'growth':>8}")
    for name in sorted(rows, key=lambda name: -max(timing.ratio for timing in rows[name])):
        usual, large, *_ = rows[name]
        cells = "".join(f"{timing.seconds:>9.3f}{timing.ratio:>8.1f}x" for timing in rows[name])
        print(f"{name:<28}{usual.yardstick:<11}{cells}{large.seconds / usual.seconds:>8.1f}")


def main() -> int:
    parser = parser_for(__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME")
    parser.add_argument("--corpus", type=Path, metavar="FOLDER")
    parser.add_argument("--rows", type=count, default=2000, help="the usual size")
    parser.add_argument("--cpu", action="store_true", help="count CPU time, on a busy machine")
    args = parser.parse_args()
    interfaces = [name for name in INTERFACES if name in args.names] or INTERFACES
    words = [name for name in args.names if name not in INTERFACES]
    warnings.simplefilter("ignore", midline.FitWarning)
    mpl.use("agg")

    inputs = {f"{rows:,} rows": partial(made_up, rows=rows) for rows in (args.rows, 10 * args.rows)}
    if args.corpus:
        inputs["corpus"] = partial(real, corpus=args.corpus)
    rows: dict[str, list[Timing]] = defaultdict(list)
    for label, make in inputs.items():
        with tempfile.TemporaryDirectory() as folder:
            case = make(Path(folder))
            for interface in interfaces:
                print(f"{label}: {interface}", file=sys.stderr)
                timer = time_in_r if interface == "r" else partial(time_here, interface)
                for timing in timer(words, case, args.cpu):
                    rows[f"{interface} {timing.job}"].append(timing)
    if not rows:
        parser.error(f"no job has {' or '.join(words)} in its name")
    show(rows, list(inputs))
    return 0


if __name__ == "__main__":
    sys.exit(main())
