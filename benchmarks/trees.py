"""Branching lineages. The exit status is 1 if a target is missed.

python benchmarks/trees.py simulated --seeds 301 302
python benchmarks/trees.py real FOLDER
python benchmarks/trees.py speed

FOLDER holds guo.csv, yan.csv and slingshot_example.csv, with slingshot's pseudotimes for the last
in slingshot_example.slingshot.csv. The data are other people's, and not part of this repository.
"""

import argparse
import sys
import time
import warnings
from collections import Counter
from collections.abc import Callable, Hashable
from functools import partial
from pathlib import Path
from timeit import repeat

import numpy as np
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial.distance import cdist
from scipy.stats import spearmanr

import midline
from tree_shapes import CLUSTERINGS, TreeCase, make, suite

STEM = ["2C", "4C", "8C", "16C"]
STAGES = ["oocyte", "zygote", "2cell", "4cell", "8cell", "morula", "blastocyst"]
KNOWN: dict[str, list[list[Hashable]]] = {
    "guo": [[*STEM, "32ICM", "64EPI"], [*STEM, "32ICM", "64PE"], [*STEM, "32TE", "64TE"]],
    "yan": [[*STAGES]],
    "slingshot_example": [[1, 2, 3, 4], [1, 2, 3, 5]],
}
ORDERS = {"guo": 0.91, "yan": 0.95, "slingshot_example": 0.98}


def order(position: np.ndarray, truth: np.ndarray) -> float:
    return float(spearmanr(position, truth, nan_policy="omit")[0])


def centres_recover(case: TreeCase) -> bool:
    """Whether the plain spanning tree of the clusters' centres is right."""
    centres = [case.x[case.clusters == k].mean(0) for k in range(case.clusters.max() + 1)]
    tree = minimum_spanning_tree(cdist(centres, centres)).toarray()
    return all((tree + tree.T)[path[:-1], path[1:]].all() for path in case.paths)


def simulated(seeds: list[int]) -> bool:
    counts: Counter[tuple[str, str]] = Counter()
    orders = []
    for case in (case for seed in seeds for case in suite(seed)):
        given = midline.lineages(case.x, case.clusters, root=0, resamples=0)
        found = midline.lineages(case.x, root=int(case.depth.argmin()), resamples=0)
        outcomes = {
            "cases": True,
            "right tree": case.recovered(given.paths),
            "by centres alone": centres_recover(case),
            "right count, no clusters": len(found.paths) == len(case.paths),
        }
        clustering = case.name.split("/")[0]
        counts.update((clustering, name) for name, holds in outcomes.items() if holds)
        if outcomes["right tree"] and clustering != "blobs":
            orders += [order(position, case.depth) for position in given.position.T]
    for clustering in CLUSTERINGS:
        print(
            f"{clustering}:", ", ".join(f"{name} {counts[clustering, name]}" for name in outcomes)
        )
    right, cases = (
        counts["segments", name] + counts["junctions", name] for name in ("right tree", "cases")
    )
    print(f"right in {right} of {cases} unbroken trees ({right / cases:.1%}; to reach 95%)")
    counted = sum(counts[kind, "right count, no clusters"] for kind in ("segments", "junctions"))
    print(f"with found clusters, the right count in {counted / cases:.1%} (to reach 92%)")
    print(f"their lineages' Spearman: median {np.median(orders):.3f}, least {min(orders):.3f}")
    return right >= 0.95 * cases and counted >= 0.92 * cases


def real(name: str, folder: Path) -> bool:
    data = np.genfromtxt(folder / f"{name}.csv", delimiter=",", names=True, dtype=None)
    x = np.column_stack([data[c] for c in data.dtype.names or () if c[1:].isdigit()])
    clusters, paths = data["cluster"], KNOWN[name]
    result = midline.lineages(x, clusters, root=paths[0][0])
    if result.paths != paths:
        print(f"{name}: the paths are {result.paths}")
        return False
    if name == "slingshot_example":
        theirs = np.genfromtxt(folder / f"{name}.slingshot.csv", delimiter=",", skip_header=1)
        truths = list(theirs[:, 1:3].T)
    else:
        truths = [data["truth"]] * len(paths)
    orders = [order(*pair) for pair in zip(result.position.T, truths, strict=True)]

    rng = np.random.default_rng(0)
    subsamples = (rng.choice(len(x), len(x) * 9 // 10, replace=False) for _ in range(30))
    same = sum(
        midline.lineages(x[rows], clusters[rows], root=paths[0][0], resamples=0).paths == paths
        for rows in subsamples
    )
    print(
        f"{name}: the known paths, Spearman {', '.join(f'{value:.3f}' for value in orders)} "
        f"(to reach {ORDERS[name]}), the same tree in {same} of 30 subsamples (to reach 27)"
    )
    return min(orders) >= ORDERS[name] and same >= 27


def speed() -> bool:
    case = make(np.random.default_rng(0), 5, 20, "segments", "light", 1_000_000)
    calls: dict[str, Callable[[], object]] = {
        "one curve": lambda: midline.fit(case.x),
        "given clusters": lambda: midline.lineages(case.x, case.clusters, root=0),
        "found clusters": lambda: midline.lineages(case.x, root=int(case.depth.argmin())),
    }
    seconds = {}
    for name, call in calls.items():
        began = time.perf_counter()
        result = call()
        seconds[name] = time.perf_counter() - began
        print(
            f"1e6 x 20, {name}: {seconds[name]:.2f} s, "
            f"{seconds[name] / seconds['one curve']:.1f} times one curve"
            + (f", {len(result.paths)} lineages" if isinstance(result, midline.Lineages) else "")
        )
    return seconds["given clusters"] <= 10 and many_clusters() <= 10


def many_clusters() -> float:
    """How many times as long 200 stages take as 20."""
    rng = np.random.default_rng(0)
    t = rng.uniform(size=10_000)
    x = np.pad(np.c_[2 * t, t * t], ((0, 0), (0, 18))) + rng.normal(0, 0.02, (10_000, 20))
    few, many = (
        min(repeat(partial(midline.lineages, x, (t * k).astype(int), root=0), number=1, repeat=3))
        for k in (20, 200)
    )
    print(f"1e4 x 20: 20 stages {few:.2f} s, 200 stages {many:.2f} s, {many / few:.1f} times")
    return many / few


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parts = parser.add_subparsers(dest="part", required=True)
    # One seed has 90 trees that count, which is too few to tell 97% from 95%.
    parts.add_parser("simulated").add_argument("--seeds", type=int, nargs="+", default=range(1, 7))
    parts.add_parser("real").add_argument("folder", type=Path)
    parts.add_parser("speed")
    args = parser.parse_args()
    warnings.simplefilter("ignore", midline.FitWarning)
    if args.part == "real":
        return sum(not real(name, args.folder) for name in KNOWN) > 0
    return not (simulated(args.seeds) if args.part == "simulated" else speed())


if __name__ == "__main__":
    sys.exit(main())
