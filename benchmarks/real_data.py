"""The default fit on public data sets with a known order. The exit status is 1 on any shortfall.

    python benchmarks/real_data.py FOLDER

FOLDER holds NAME.csv for each set below, with the coordinates and a column named truth. The data
are other people's, and are not part of this repository.
"""

import argparse
import math
import sys
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.stats import spearmanr

import midline
from shapes import agreement


class Target(NamedTuple):
    order: float  # |Spearman| with the truth; on a loop, shapes.agreement
    closed: bool = False
    length: tuple[float, float] = (0, math.inf)
    rms_distance: float = math.inf


TARGETS = {
    "ginhoux": Target(0.82),
    "yan": Target(0.95),
    "abernethy": Target(0.93),
    "gps_hook": Target(0.999, rms_distance=15),
    "gps_loop": Target(0.99, closed=True, length=(0.88 * 21_544, 1.12 * 21_544)),
    "peco": Target(0.30, closed=True, length=(0, 60)),
}


def read(path: Path) -> tuple[np.ndarray, np.ndarray]:
    """The coordinates and the truth."""
    data = np.genfromtxt(path, delimiter=",", names=True, encoding="utf-8")
    names = [name for name in data.dtype.names or () if name not in ("id", "truth", "cluster")]
    return np.column_stack([data[name] for name in names]), data["truth"]


def check(name: str, target: Target, folder: Path, seed: int) -> bool:
    x, truth = read(folder / f"{name}.csv")
    began = time.perf_counter()
    fit = midline.fit(x, closed=target.closed, seed=seed)
    seconds = time.perf_counter() - began

    if target.closed:
        order = agreement(fit.position, truth, closed=True)
    else:
        order = abs(spearmanr(fit.position, truth)[0])
    length, rms = fit.curve.length, math.sqrt(np.mean(fit.distance**2))
    low, high = target.length
    checks = {
        f"order below {target.order}": order >= target.order,
        f"length outside {low:.0f} to {high:.0f}": low <= length <= high,
        f"RMS distance above {target.rms_distance}": rms <= target.rms_distance,
    }
    shortfalls = [text for text, met in checks.items() if not met]
    print(
        f"{name:<10} {order:>7.4f} {target.order:>9} {length:>9.1f} {rms:>9.2f} {fit.df:>6.1f} "
        f"{seconds:>8.2f}  {fit.stop:<10} {'; '.join(shortfalls) or 'reached'}",
        flush=True,
    )
    return not shortfalls


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    if absent := [name for name in TARGETS if not (args.folder / f"{name}.csv").is_file()]:
        parser.error(f"{args.folder} lacks {', '.join(f'{name}.csv' for name in absent)}")

    print("data         order  to reach    length       RMS     df  seconds  stop       result")
    reached = [check(name, target, args.folder, args.seed) for name, target in TARGETS.items()]
    return int(not all(reached))


if __name__ == "__main__":
    sys.exit(main())
