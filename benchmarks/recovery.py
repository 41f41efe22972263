"""How many known curves the default fit recovers. The exit status is 1 below 98%.

python benchmarks/recovery.py --seeds 101 102 103
python benchmarks/recovery.py --families
python benchmarks/recovery.py --large --rows 1e6
"""

import argparse
import sys
import time
from collections import Counter
from collections.abc import Iterable

import midline
import rare
from families import FAMILIES
from shapes import CONDITIONS, SHAPES, Case, suite
from workloads import count

TARGET = 0.98


def describe_miss(case: Case, fit: midline.Fit) -> str:
    within = ""
    if isinstance(case, rare.RareCase):
        ours, oracle = case.rare_agreement(fit.position), case.rare_agreement(case.oracle)
        within = f"in the rare stretch {ours:.3f} (oracle {oracle:.3f}), "
    return (
        f"{case.name:<20} order {case.agreement(fit.position):.3f} "
        f"(oracle {case.agreement(case.oracle):.3f}), {within}"
        f"deviation {case.deviation(fit.curve.vertices):.2f}, df {fit.df:.1f}, "
        f"start {fit.start}, {fit.stop}"
    )


def tally(names: Iterable[str], tried: Counter[str], recovered: Counter[str]) -> str:
    return ", ".join(f"{name} {recovered[name]}/{tried[name]}" for name in names if tried[name])


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--seeds", type=int, nargs="+", default=[1])
    parser.add_argument("--families", action="store_true", help="the curves of families.py")
    parser.add_argument("--large", action="store_true", help="the rare stretches of rare.py")
    parser.add_argument("--rows", type=count, default=200_000, help="with --large")
    parser.add_argument("--only", default="", help="only cases whose shape/condition has this text")
    args = parser.parse_args()
    shapes = FAMILIES if args.families else SHAPES

    tried: Counter[str] = Counter()
    recovered: Counter[str] = Counter()
    seconds = 0.0
    for seed in args.seeds:
        for case in rare.suite(seed, shapes, args.rows) if args.large else suite(seed, shapes):
            if args.only not in case.name:
                continue
            began = time.perf_counter()
            fit = midline.fit(case.x, closed=case.closed)
            seconds += time.perf_counter() - began
            groups = ["all", *case.name.split("/")]
            tried.update([*groups, fit.stop])
            if case.recovered(fit.position, fit.curve.vertices):
                recovered.update(groups)
            else:
                print(f"missed, seed {seed}: {describe_miss(case, fit)}", flush=True)
    if not tried:
        parser.error(f"no case has {args.only!r} in its name")

    share = recovered["all"] / tried["all"]
    print("by shape:", tally(shapes, tried, recovered))
    print("by condition:", tally([*CONDITIONS, *rare.CONDITIONS], tried, recovered))
    print(
        f"recovered {recovered['all']} of {tried['all']} ({share:.1%}; to reach {TARGET:.0%}), "
        f"{tried['converged']} converged, {seconds / tried['all']:.3f} s a fit"
    )
    return int(share < TARGET)


if __name__ == "__main__":
    sys.exit(main())
