"""Calls that could cost far more than their like, each as a ratio in one run.

    python benchmarks/cliffs.py [NAME ...]

The rows are those of speed.py. The exit status is 1 if a ratio is past its limit.
"""

import sys
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

import midline
from workloads import best_of, parser_for, points

Work = Callable[[], object]
fit = partial(midline.fit, threads=2)


class Cliff(NamedTuple):
    title: str
    limit: float
    job_and_yardstick: Callable[[], tuple[Work, Work]]


def rows(count: float, columns: int, shape: str = "parabola") -> Any:
    return points(shape, int(count), columns)[0]


def with_options(x: Any, **options: Any) -> tuple[Work, Work]:
    return partial(fit, x, **options), partial(fit, x)


def wide() -> tuple[Work, Work]:
    x = rows(1e4, 2000)
    return partial(fit, x), x.max


def intervals() -> tuple[Work, Work]:
    x = rows(1e4, 500)
    fitted = fit(x)
    return lambda: midline.bootstrap(x, fitted, threads=2).interval(), partial(fit, x)


def gaps() -> tuple[Work, Work]:
    x = rows(1e4, 50)
    holed = np.where(np.random.default_rng(0).random(x.shape) < 0.1, np.nan, x)
    return partial(fit, holed, missing="partial"), partial(fit, x)


def checked() -> tuple[Work, Work]:
    x = rows(1e4, 10)
    return partial(midline.diagnose, x, fit(x), threads=2), partial(fit, x)


CLIFFS = {
    "penalty": Cliff(
        "penalty=1e-3 on 1e4 x 10, over the default fit",
        5,
        lambda: with_options(rows(1e4, 10), penalty=1e-3),
    ),
    "penalty-large": Cliff(
        "the same on 1e5 x 10", 10, lambda: with_options(rows(1e5, 10), penalty=1e-3)
    ),
    "wide": Cliff("the fit on 1e4 x 2000, in reads", 60, wide),
    "intervals": Cliff("bootstrap and interval on 1e4 x 500, over the fit", 10, intervals),
    "spiral": Cliff(
        "a spiral of 1e6 rows, over the parabola",
        2,
        lambda: (partial(fit, rows(1e6, 2, "spiral")), partial(fit, rows(1e6, 2))),
    ),
    "columns": Cliff(
        "200 rows: 20,000 columns over 2,000",
        10,
        lambda: (partial(fit, rows(200, 20_000)), partial(fit, rows(200, 2_000))),
    ),
    "partial": Cliff('missing="partial" on 1e4 x 50 with a tenth missing, over the fit', 3, gaps),
    "diagnose": Cliff("diagnose on 1e4 x 10, over the fit", 10, checked),
}


def main() -> int:
    parser = parser_for(__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(CLIFFS))
    names = parser.parse_args().names or list(CLIFFS)
    if unknown := set(names) - set(CLIFFS):
        parser.error(f"there is no cliff named {', '.join(sorted(unknown))}")
    warnings.simplefilter("ignore", midline.FitWarning)
    print(f"{'':<66}{'seconds':>9}{'beside':>9}{'ratio':>8}{'limit':>7}")
    passed = True
    for name in names:
        title, limit, prepare = CLIFFS[name]
        job, yardstick = prepare()
        ours, theirs = best_of(3, job)[0], best_of(5, yardstick)[0]
        print(f"{title:<66}{ours:>9.3f}{theirs:>9.3f}{ours / theirs:>8.1f}{limit:>7}", flush=True)
        passed &= ours <= limit * theirs
    return int(not passed)


if __name__ == "__main__":
    sys.exit(main())
