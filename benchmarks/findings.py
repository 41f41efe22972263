"""How often each finding fires, and how well the intervals cover. Exit status 1 on a shortfall.

python benchmarks/findings.py --seed 101 --repeats 30 --data FOLDER
"""

import argparse
import sys
import warnings
from collections import Counter
from pathlib import Path

import numpy as np

import midline
import shapes
from problems import PROBLEMS
from real_data import read

RATE = 0.9
SOUND = 0.95
COVERAGE = (0.8, 0.97)


def kinds(x: np.ndarray, fit: midline.Fit) -> list[str]:
    return [finding.kind for finding in midline.diagnose(x, fit).findings]


def aligned_oracle(case: shapes.Case, fit: midline.Fit) -> np.ndarray:
    """The oracle's positions on the fit's scale: by an affine map, or by direction and phase."""
    if not case.closed:
        return np.asarray(np.polyval(np.polyfit(case.oracle, fit.position, 1), case.oracle))
    share = fit.position / fit.curve.length
    apart = [np.exp(1j * shapes.TURN * (share - way * case.oracle)) for way in (1, -1)]
    best = max(apart, key=lambda turns: abs(turns.mean()))
    return np.asarray(fit.position - np.angle(best / best.mean()) / shapes.TURN * fit.curve.length)


def check_problems(rng: np.random.Generator, repeats: int) -> bool:
    fired: Counter[str] = Counter()
    for kind, build in PROBLEMS.items():
        for _ in range(repeats):
            x, options = build(rng)
            fired[kind] += kind in kinds(x, midline.fit(x, **options))
        print(f"{kind:<20} fired on {fired[kind]} of {repeats}", flush=True)
    return min(fired.values()) >= RATE * repeats


def check_plain(rng: np.random.Generator, repeats: int) -> bool:
    sound, covered = [], []
    for name, shape in shapes.SHAPES.items():
        for _ in range(repeats):
            case = shapes.sample(name, shape, "plain", rng)
            fit = midline.fit(case.x, closed=case.closed)
            sound.append(fit.trust == "sound")
            if not sound[-1]:
                print(f"{case.name}: {fit.verdict}")
            low, high = midline.bootstrap(case.x, fit).interval(0.9).T
            oracle = aligned_oracle(case, fit)
            covered.append(np.mean((low <= oracle) & (oracle <= high)))
        print(f"{name:<20} 90% intervals cover {np.mean(covered[-repeats:]):.1%}", flush=True)
    print(f"plain cases that are sound: {sum(sound)} of {len(sound)}")
    print(f"coverage over all of them: {np.mean(covered):.1%}")
    return bool(np.mean(sound) >= SOUND and COVERAGE[0] <= np.mean(covered) <= COVERAGE[1])


def check_real(folder: Path) -> bool:
    met = True
    for name, wanted in (("guo", "branching"), ("gps_loop", "loop")):
        x = read(folder / f"{name}.csv")[0]
        found = kinds(x, midline.fit(x, closed=False))
        print(f"{name}, fitted as open: {', '.join(found)}")
        met &= wanted in found
    return met


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--repeats", type=int, default=30, help="data sets for each finding")
    parser.add_argument("--data", type=Path, help="the folder of real_data.py, with guo.csv")
    args = parser.parse_args()
    warnings.simplefilter("ignore", midline.FitWarning)

    rng = np.random.default_rng(args.seed)
    met = [check_problems(rng, args.repeats), check_plain(rng, max(1, args.repeats // 3))]
    if args.data:
        met.append(check_real(args.data))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
