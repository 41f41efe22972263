"""What times cost: rows in many passes, with and without them.

    python benchmarks/timed.py
    python benchmarks/timed.py --rows 1e5 --passes 20

The exit status is 1 if the timed fit takes more than three times as long as the other.
"""

import sys
from functools import partial

import numpy as np

import midline
from workloads import best_of, count, parser_for

MOST_RATIO = 3


def main() -> int:
    parser = parser_for(__doc__)
    parser.add_argument("--rows", type=count, default=1_000_000)
    parser.add_argument("--passes", type=count, default=200)
    args = parser.parse_args()
    rng, each = np.random.default_rng(0), args.rows // args.passes
    t = np.sort(rng.uniform(-1, 1, (args.passes, each))).ravel()
    passes = np.repeat(np.arange(args.passes), each)
    routes = {"parabola": np.c_[t, t * t], "meander": np.c_[5 * t, np.sin(9 * t)]}
    worst = 0.0
    for name, route in routes.items():
        x = route + rng.normal(0, 0.05, route.shape)
        plain, _ = best_of(3, partial(midline.fit, x))
        timed, _ = best_of(3, partial(midline.fit, x, time=t, passes=passes))
        print(f"{name:10} {plain:.2f} s untimed, {timed:.2f} s timed: {timed / plain:.1f} times")
        worst = max(worst, timed / plain)
    return int(worst > MOST_RATIO)


if __name__ == "__main__":
    sys.exit(main())
