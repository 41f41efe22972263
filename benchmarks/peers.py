"""midline beside ElPiGraph and pcurvepy2, for time and recovery.

    python -m venv build/peers && build/peers/bin/pip install elpigraph-python pcurvepy2
    python benchmarks/peers.py build/peers/bin/python

All run with their defaults, after a first fit that is not timed. ElPiGraph has no default number of
nodes and is given 50; its rows are placed on its polyline, outside the timing. pcurvepy2 is given
the first principal component as its start, since its own needs sorted rows. It has no loops, so it
is judged on open curves. A peer is stopped after --limit seconds on one fit, and then skips the
larger sizes. Recovery is by the rule in shapes.py.
"""

import pickle
import select
import subprocess
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

import midline
from shapes import CONDITIONS, agreement, suite
from workloads import best_of, parabola, parser_for, size

SIZES = [(1_000, 2), (10_000, 2), (100_000, 2), (100_000, 10), (1_000_000, 2)]
WARMING = 300  # seconds: ElPiGraph compiles its loops in its first fit


class Found(NamedTuple):
    seconds: float
    vertices: np.ndarray
    position: np.ndarray


Method = Callable[[np.ndarray, bool], Found | str]


class Peer:
    """A process that fits curves. A call gives what it found, or why it found nothing."""

    def __init__(self, python: str, name: str, limit: float) -> None:
        self._command = [python, str(Path(__file__).with_name("peer.py")), name]
        self._limit = limit
        self._process: subprocess.Popen[bytes] | None = None

    def __call__(self, x: np.ndarray, closed: bool) -> Found | str:
        if self._process is None:
            pipe = subprocess.PIPE
            self._process = subprocess.Popen(self._command, stdin=pipe, stdout=pipe)
            if isinstance(first := self._fit(parabola(200, 2)[0], False, WARMING), str):
                raise SystemExit(f"{' '.join(self._command)}: {first} on its first fit")
        return self._fit(x, closed, self._limit)

    def _fit(self, x: np.ndarray, closed: bool, limit: float) -> Found | str:
        assert self._process and self._process.stdin and self._process.stdout
        with suppress(EOFError, BrokenPipeError):
            pickle.dump((x, closed), self._process.stdin)
            self._process.stdin.flush()
            if not select.select([self._process.stdout], [], [], limit)[0]:
                self.close()
                return f"over {limit:g} s"
            seconds, vertices, position = pickle.load(self._process.stdout)
            if position is None:
                position = midline.Curve.polyline(vertices).project(x).position
            return Found(seconds, vertices, position)
        self.close()
        return "failed"

    def close(self) -> None:
        if self._process is not None:
            self._process.kill()
            self._process.wait()
            self._process = None


def ours(x: np.ndarray, closed: bool) -> Found:
    seconds, fit = best_of(1, lambda: midline.fit(x, closed=closed))
    return Found(seconds, fit.curve.vertices, fit.position)


def recovery(name: str, method: Method, seed: int, conditions: list[str]) -> None:
    verdicts: dict[bool, list[bool]] = {False: [], True: []}
    seconds = []
    for case in suite(seed):
        if case.name.split("/")[1] not in conditions or (case.closed and name == "pcurvepy2"):
            continue
        found = method(case.x, case.closed)
        if isinstance(found, Found):
            seconds.append(found.seconds)
        recovered = isinstance(found, Found) and case.recovered(found.position, found.vertices)
        verdicts[case.closed].append(recovered)
    open_, loops = (f"{sum(each)} of {len(each)}" for each in verdicts.values())
    unfinished = sum(map(len, verdicts.values())) - len(seconds)
    print(
        f"{name:<10} recovered {open_} open curves and {loops} loops, {unfinished} unfinished, "
        f"median {np.median(seconds):.3f} s",
        flush=True,
    )


def timing(name: str, method: Method, sizes: list[tuple[int, int]]) -> None:
    for rows, columns in sizes:
        x, t = parabola(rows, columns)
        found = method(x, False)
        label = f"{name:<10}{rows:>10,} x {columns:<4}"
        if isinstance(found, str):
            print(f"{label} {found}", flush=True)
            return
        order = agreement(found.position, t, closed=False)
        print(f"{label}{found.seconds:>9.3f} s, order {order:.4f}", flush=True)


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("python", help="the interpreter of the peers' environment")
    parser.add_argument("--sizes", type=size, nargs="*", default=SIZES, metavar="ROWSxCOLUMNS")
    parser.add_argument("--conditions", nargs="+", choices=CONDITIONS, default=list(CONDITIONS))
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--limit", type=float, default=30, metavar="SECONDS")
    args = parser.parse_args()

    def judge(name: str, method: Method) -> None:
        recovery(name, method, args.seed, args.conditions)
        timing(name, method, args.sizes)

    judge("midline", ours)
    for name in ("pcurvepy2", "elpigraph"):
        with closing(Peer(args.python, name, args.limit)) as peer:
            judge(name, peer)


if __name__ == "__main__":
    main()
