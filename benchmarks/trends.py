"""How well `midline.trends` and `midline.compare` are calibrated, how much they find, and how fast.

    python benchmarks/trends.py [calibration] [adjusted] [tail] [power] [reuse] [speed]

All but the last is the default. The exit status is 1 if a null feature's p-value falls below 0.05
less often than 3% or more often than 7%, if small p-values come too often, or if a switch is found
5 points less often than by ANOVA.
"""

import argparse
import sys
import timeit
import warnings
from collections.abc import Callable
from functools import partial
from itertools import product
from typing import Any

import numpy as np
from scipy import stats

import midline
from experiments import LEVELS, NUISANCES, QUESTIONS, experiment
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


def adjusted() -> bool:
    """The same with depth, batches and donors, and for comparisons. Then the share below 0.001."""
    rng, shares, small, least = np.random.default_rng(5), [], [], 1.0
    heading("2,000 cells: values, what they follow", *QUESTIONS, "< 0.001")
    for (values, level), nuisance in product(LEVELS.items(), NUISANCES):
        found = []
        for question in QUESTIONS:
            run: Any = midline.trends if question == "trend" else midline.compare
            made = (experiment(rng, question, nuisance, level, 2_000, 800) for _ in range(5))
            results = [run(position, genes, **options) for position, genes, options in made]
            found.append(np.concatenate([each.p_value[each.statistic > 0] for each in results]))
            # With a few counts to a donor, no test of donors can reach its level.
            if "donors" not in nuisance or (level or 1) * results[0].rows_used > 25:
                least = min(least, float(np.mean(found[-1] < 0.05)))
        shares.append([np.mean(p < 0.05) for p in found])
        small.append(np.mean(np.concatenate(found) < 0.001))
        cells = "".join(f"{share:>10.1%}" for share in shares[-1])
        print(f"{values:<18}{nuisance:<20}{cells}{small[-1]:>10.2%}", flush=True)
    most = np.max(shares)
    print(f"{least:.2%} to {most:.2%} of p-values fall below 0.05, or fewer with scarce counts")
    return bool(least >= 0.03 and most <= 0.07 and max(small) <= 0.003)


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
    rng, n, passed = np.random.default_rng(2), 2_000, True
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
            passed &= (
                name != "switch" or np.mean(tests[0] < 0.001) >= np.mean(tests[2] < 0.001) - 0.05
            )
    return bool(passed)


def reuse() -> bool:
    """The share of flat genes with p < 0.05, when the curve was fitted to them and when not.

    Then the share of the changing genes with p < 0.001.
    """
    rng, passed = np.random.default_rng(3), True
    heading("cells, genes that change, flat", "unknown", "known", "held out", "found", "if known")
    for n, changing, flat in [(500, 0, 200), (500, 20, 200), (500, 100, 200), (5_000, 20, 200)]:
        shares = []
        for _ in range(10):
            slopes = np.r_[rng.choice([-1.0, 1.0], changing), np.zeros(2 * flat)]
            genes = np.log1p(rng.poisson(np.exp(np.outer(rng.random(n) - 0.5, slopes))))
            used = genes[:, : changing + flat] - genes[:, : changing + flat].mean(axis=0)
            components = used @ np.linalg.svd(used, full_matrices=False)[2][:10].T
            fit, made = midline.fit(components), slice(changing, changing + flat)
            blind = midline.trends(fit, genes).p_value
            known = midline.trends(fit, genes, fitted_to=range(changing + flat)).p_value
            false = [np.mean(p < 0.05) for p in (blind[made], known[made], known[-flat:])]
            true = [np.sum(p[:changing] < 0.001) / max(changing, 1) for p in (blind, known)]
            shares.append([*false, *true])
        passed &= np.mean(shares, axis=0)[1] <= 0.08
        cells = "".join(f"{share:>10.1%}" for share in np.mean(shares, axis=0))
        print(f"{n:>7,} {changing:>12} {flat:>12} {cells}", flush=True)
    return bool(passed)


def timed(work: Callable[[], object]) -> float:
    return min(timeit.repeat(work, number=1, repeat=2))


def speed() -> bool:
    """Beside SciPy's product of the same matrix with 12 dense columns: one pass, and no test.

    The comparison is of two lineages, with depth and a batch.
    """
    rng = np.random.default_rng(4)
    heading("cells x 20,000 at 5%", "trends", "compare", "product", "ratio", "ratio")
    for n, layout in [(2_000, "CSR"), (20_000, "CSR"), (100_000, "CSC"), (100_000, "CSR")]:
        features = flat_features(rng, n, 20_000, "log-normalised", 0.05).asformat(layout.lower())
        position, _, options = experiment(rng, "lineages", "depth", None, n, 1)
        options["covariates"] = rng.choice(["a", "b", "c"], n)
        along = timed(partial(midline.trends, np.nanmax(position, axis=1), features))
        between = timed(partial(midline.compare, position, features, **options))
        once = timed(partial(features.T.dot, rng.random((n, 12), np.float32)))
        figures = (along, between, once, along / once, between / once)
        print(f"{n:>7,} {layout:<26}" + "".join(f"{figure:>10.2f}" for figure in figures))
    return True


def main() -> None:
    warnings.simplefilter("ignore", midline.FitWarning)
    parts = {part.__name__: part for part in (calibration, adjusted, tail, power, reuse, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    chosen = parser.parse_args().parts or list(parts)[:-1]
    if unknown := set(chosen) - set(parts):
        parser.error(f"there is no part named {', '.join(sorted(unknown))}")
    passed = [parts[name]() for name in chosen]
    sys.exit(0 if all(passed) else 1)


if __name__ == "__main__":
    main()
