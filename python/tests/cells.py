"""Small AnnData objects whose truth is known."""

import anndata
import numpy as np
import pandas as pd
from scipy import sparse

# Labels that HDF5 or Matplotlib would take for something else.
STAGES = ["early/0", "mïd $x^$", "3"]
ARMS = ["stem/0", "stem.1", "früh $a^$", "up/end", "7", "_down"]


def _annotated(points, time, rates, obs, rng):
    """Gene 0 rises, gene 1 falls and gene 2 follows `rates`. The rest are flat."""
    mean = np.ones((len(time), 60))
    mean[:, :3] = np.c_[8 * time, 8 * (1 - time), rates]
    counts = sparse.csr_matrix(rng.poisson(mean), dtype=np.float32)
    noise = rng.normal(0, 0.04, (len(time), 4))
    return anndata.AnnData(
        counts.log1p(),
        pd.DataFrame({"time": time, **obs}, index=[f"c{i}" for i in range(len(time))]),
        pd.DataFrame(index=[f"g{j}" for j in range(60)]),
        uns={"pca": {"variance": np.arange(4.0)}},
        obsm={
            "X_pca": (np.pad(points, ((0, 0), (0, 2))) + noise).astype(np.float32),
            "X_umap": 5 * points[:, ::-1] + 100 + noise[:, 2:],
        },
        layers={"counts": counts},
    )


def arc(cells=150, seed=0):
    rng = np.random.default_rng(seed)
    time = np.sort(rng.uniform(0, 1, cells))
    step = (3 * time).astype(int)
    obs = {"stage": pd.Categorical.from_codes(step, STAGES), "step": pd.Categorical(step)}
    return _annotated(np.c_[3 * time, np.sin(3 * time)], time, np.ones(cells), obs, rng)


def fork(cells=480, seed=0):
    """A stem of two clusters, and two arms of two. Gene 2 is on in the upper arm alone."""
    rng = np.random.default_rng(seed)
    time, side = np.sort(rng.uniform(0, 1, cells)), rng.choice([-1, 1], cells)
    height = 4 * side * np.maximum(time - 0.5, 0)
    step = (4 * time).astype(int)
    cluster = pd.Categorical.from_codes(step + 2 * ((step > 1) & (side < 0)), ARMS)
    obs = {"cluster": cluster, "side": side}
    return _annotated(np.c_[4 * time, height], time, 1 + 6 * np.maximum(height, 0), obs, rng)


def reread(adata, folder):
    adata.write_h5ad(folder / "saved.h5ad")
    return anndata.read_h5ad(folder / "saved.h5ad")


def names_in(adata):
    slots = ("obs", "obsm", "var", "varm", "uns", "layers", "obsp")
    return {(slot, name) for slot in slots for name in getattr(adata, slot)}


def assert_alike(ours, theirs):
    """Any nest of mappings, frames and arrays."""
    if isinstance(ours, anndata.AnnData):
        for slot in ("X", "obs", "obsm", "var", "varm", "uns", "layers", "obsp"):
            assert_alike(getattr(ours, slot), getattr(theirs, slot))
    elif isinstance(ours, pd.DataFrame):
        pd.testing.assert_frame_equal(ours, theirs, check_like=True)
    elif hasattr(ours, "keys"):
        assert set(ours) == set(theirs)
        for key in ours:
            assert_alike(ours[key], theirs[key])
    elif sparse.issparse(ours):
        assert (ours != theirs).nnz == 0
    else:
        np.testing.assert_array_equal(ours, theirs)
