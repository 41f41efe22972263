"""How well `midline.trends` is calibrated, how much it finds, and how fast it is.

    python benchmarks/trends.py [calibration] [tail] [power] [reuse] [speed]

The first is the default. It exits with 1 if a flat feature's p-value falls below 0.05 less often
than 3% or more often than 7%, and `tail` does if small p-values come too often.
"""

import argparse
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy import stats

import midline
from feature_shapes import LAYOUTS, VALUES, Floats, Rows, flat_features

# Rows, and the densities of their sparse features.
SIZES = {
    50: (0.005, 0.05, 0.5),
    400: (0.005, 0.05, 0.5),
    5_000: (0.005, 0.05),
    100_000: (0.005,),
}


def p_values(rows: Rows, features: Any) -> Floats:
    found: midline.Trends = midline.trends(
        rows.position, features, weights=rows.weights, period=rows.period
    )
    return found.p_value


def testable(features: Any) -> Any:
    """Without the features that have one value or none: no shuffle may tell those apart."""
    return (
        features if isinstance(features, np.ndarray) else features[:, np.diff(features.indptr) > 1]
    )


def heading(first: str, *others: str) -> None:
    print(f"\n{first:<34}" + "".join(f"{name:>10}" for name in others))


def calibration() -> bool:
    rng, shares = np.random.default_rng(0), []
    heading("rows, values, density", *LAYOUTS)
    for n, densities in SIZES.items():
        cases = [(values, density) for values in VALUES for density in densities]
        for values, density in [("normal", 1.0), *cases]:
            count = int(4_000 / stats.binom.sf(1, n, density))
            # In batches, since the largest dense matrix would take gigabytes.
            batches = 1 + int(n * count * density / 5e7)
            layouts = [layout(rng, n) for layout in LAYOUTS.values()]
            if batches > 1:
                count, batches = count // batches, batches // 2
            below = []
            for _ in range(batches):
                features = testable(flat_features(rng, n, count, values, density))
                below.append([np.mean(p_values(rows, features) < 0.05) for rows in layouts])
            shares.append(np.mean(below, axis=0))
            cells = "".join(f"{share:>10.1%}" for share in shares[-1])
            print(f"{n:>7,} {values:<18}{density:>7.1%} {cells}", flush=True)
    least, most = np.min(shares), np.max(shares)
    print(f"{least:.1%} to {most:.1%} of p-values fall below 0.05")
    return bool(least >= 0.03 and most <= 0.07)


def tail() -> bool:
    """How often p falls below each level, over how often it should, on all layouts together."""
    rng, levels, passed = np.random.default_rng(1), (1e-2, 1e-3, 1e-4, 1e-5), True
    heading("rows, values, density", *(f"{level:g}" for level in levels), "least p")
    for n, values, density in [
        (50, "normal", 1.0),
        (50, "counts", 0.3),
        (600, "counts", 0.005),
        (600, "overdispersed", 0.03),
        (600, "log-normalised", 0.06),
        (600, "counts", 0.3),
    ]:
        features = testable(flat_features(rng, n, 100_000, values, density))
        p = np.concatenate([p_values(layout(rng, n), features) for layout in LAYOUTS.values()])
        counts = [(int((p < level).sum()), level * len(p)) for level in levels]
        passed &= all(seen <= stats.poisson.ppf(0.999, 1.3 * due) for seen, due in counts)
        cells = "".join(f"{seen / due:>10.2f}" for seen, due in counts)
        print(f"{n:>7,} {values:<18}{density:>7.1%} {cells}{p.min():>10.0e}", flush=True)
    return passed


def power() -> bool:
    """The share of Poisson features found at p < 0.001, beside two tests that SciPy has."""
    rng, n = np.random.default_rng(2), 2_000
    position = rng.random(n)
    deciles = [(position * 10).astype(int) == tenth for tenth in range(10)]
    shapes = {
        "rise": position,
        "switch": position > 0.7,
        "hump": np.sin(np.pi * position),
        "pulse": np.exp(-(((position - 0.4) / 0.05) ** 2)),
    }
    heading("shape, mean count", "midline", "Pearson", "ANOVA")
    for name, shape in shapes.items():
        for mean in (0.03, 1.0):
            change = 5.5 * (shape - shape.mean()) / shape.std() / np.sqrt(n * mean)
            counts = rng.poisson(mean * np.maximum(1 + change, 0)[:, None], (n, 1_000))
            tests = (
                p_values(Rows(position), counts),
                stats.pearsonr(position[:, None], counts, axis=0).pvalue,
                stats.f_oneway(*(counts[rows] for rows in deciles)).pvalue,
            )
            cells = "".join(f"{np.mean(p < 0.001):>10.0%}" for p in tests)
            print(f"{name:<26}{mean:>7} {cells}")
    return True


def reuse() -> bool:
    """The share of flat genes with p < 0.05, when the curve was fitted to them and when not."""
    rng = np.random.default_rng(3)
    heading("cells, genes that change, flat", "fitted", "held out")
    for n, changing, flat in [(500, 0, 200), (500, 20, 200), (500, 100, 200), (5_000, 20, 200)]:
        shares = []
        for _ in range(10):
            slopes = np.r_[rng.choice([-1.0, 1.0], changing), np.zeros(2 * flat)]
            genes = np.log1p(rng.poisson(np.exp(np.outer(rng.random(n) - 0.5, slopes))))
            used = genes[:, : changing + flat] - genes[:, : changing + flat].mean(axis=0)
            components = used @ np.linalg.svd(used, full_matrices=False)[2][:10].T
            p = midline.trends(midline.fit(components), genes[:, changing:]).p_value
            shares.append((p < 0.05).reshape(2, flat).mean(axis=1))
        cells = "".join(f"{share:>10.1%}" for share in np.mean(shares, axis=0))
        print(f"{n:>7,} {changing:>12} {flat:>12} {cells}", flush=True)
    return True


def timed(work: Callable[[], object]) -> tuple[float, float]:
    wall, cpu = time.perf_counter(), time.process_time()
    work()
    return time.perf_counter() - wall, time.process_time() - cpu


def speed() -> bool:
    """Beside SciPy's product of the same matrix with 12 dense columns: one pass, and no test."""
    rng, n = np.random.default_rng(4), 100_000
    position, basis = rng.random(n), rng.random((n, 12), np.float32)
    features = flat_features(rng, n, 20_000, "log-normalised", 0.05)
    heading("100,000 x 20,000 at 5%", "seconds", "CPU", "product", "ratio")
    for name in ("CSC", "CSR", "CSR, unsorted"):
        if name == "CSR":
            features = features.tocsr()
        elif name == "CSR, unsorted":
            features.indices = rng.permutation(20_000).astype(np.int32)[features.indices]
        wall, cpu = timed(partial(midline.trends, position, features))
        product, _ = timed(partial(features.T.dot, basis))
        print(f"{name:<34}{wall:>10.2f}{cpu:>10.2f}{product:>10.2f}{wall / product:>10.1f}")
    return True


def main() -> None:
    parts = {part.__name__: part for part in (calibration, tail, power, reuse, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    chosen = parser.parse_args().parts or ["calibration"]
    if unknown := set(chosen) - set(parts):
        parser.error(f"there is no part named {', '.join(sorted(unknown))}")
    passed = [parts[name]() for name in chosen]
    sys.exit(0 if all(passed) else 1)


if __name__ == "__main__":
    main()
