"""Writes the made-up cells of the guides into the current folder. It needs anndata.

one-fate.h5ad and two-fates.h5ad hold counts. Each has a later sample, of late cells only, in
one-fate-later.h5ad and two-fates-later.h5ad. Columns that begin with "true_" hold the answers.
"""

import anndata
import numpy as np
from scipy import sparse

GENES = 600


def write(name: str, fates: list[str]) -> None:
    """A gene is flat, or has a wave of expression: in every cell, or late and in one fate only."""
    rng = np.random.default_rng(0)
    shares = [0.25, *[0.3 / len(fates)] * len(fates), 0.45]
    role = rng.choice(["shared", *fates, "flat"], GENES, p=shares)
    peak = np.where(role == "shared", rng.uniform(0, 1, GENES), rng.uniform(0.6, 1.1, GENES))
    level = rng.lognormal(0, 0.7, GENES)

    for sample, count, earliest in [(name, 1500, 0.0), (f"{name}-later", 200, 0.7)]:
        time, fate = rng.uniform(earliest, 1, count), rng.choice(fates, count)
        active = (role == "shared") | (role == fate[:, None])
        mean = level * (1 + 5 * active * np.exp(-(((time[:, None] - peak) / 0.25) ** 2)))
        depth = rng.lognormal(0, 0.25, (count, 1))
        counts = rng.poisson(0.6 * depth * mean * rng.gamma(10, 0.1, mean.shape))

        cells = anndata.AnnData(sparse.csr_matrix(counts, dtype="float32"))
        cells.obs_names = [f"{sample}-{i}" for i in range(count)]
        cells.var_names = [f"gene{j}" for j in range(GENES)]
        stages = [time < 0.2, time < 0.45, time < 0.7]
        types = np.select(stages, ["stem", "progenitor", np.char.add("young ", fate)], fate)
        cells.obs["cell_type"], cells.obs["true_time"], cells.obs["true_fate"] = types, time, fate
        cells.var["true_role"], cells.var["true_peak"] = role, peak
        cells.write_h5ad(f"{sample}.h5ad")


if __name__ == "__main__":
    write("one-fate", ["neuron"])
    write("two-fates", ["neuron", "glia"])
