"""What cells record of their depth, and of the genes from which their positions came."""

import numpy as np

from midline._along.features import Features, features_of
from midline._cells.genes import Genes
from midline._cells.records import CURVE, TREE, entries, fit_in
from midline._cells.representation import fitted_choice, in_memory
from midline._input.arrays import Floats

# As scanpy, its older versions, Seurat and scran write them.
_TOTALS = ("total_counts", "n_counts", "nCount_RNA", "size_factors", "sizeFactor")


def find_depth(
    genes: Genes, features: Features, threads: int | None
) -> tuple[Floats | None, str | None]:
    """Each cell's depth and where it was found. `features` has the values of `genes`."""
    data = genes.data
    for name in _TOTALS:
        if name in data.obs and data.obs[name].dtype.kind in "iuf":
            totals = data.obs[name].to_numpy(float, na_value=np.nan)
            # Totals taken after normalising are all alike, and those of scaled values mean nothing.
            if (totals >= 0).all() and np.ptp(totals) > 1e-3 * totals.max():
                return totals, f'obs["{name}"]'
    if "counts" in data.layers and genes.layer != "counts":
        counts = features_of(in_memory(data.layers["counts"]))
        if (depth := counts.depth(threads)) is not None:
            return depth, 'layers["counts"]'
    # Scaled values show the depth least well, and scanpy's recipe keeps the unscaled ones in raw.
    has_raw = not genes.use_raw and getattr(data, "raw", None) is not None
    if has_raw and (depth := Genes(data, use_raw=True).features().depth(threads)) is not None:
        return depth, "raw"
    own = "X" if genes.layer is None else f'layers["{genes.layer}"]'
    depth = features.depth(threads)
    return depth, None if depth is None else "raw" if genes.use_raw else own


def fitted_genes(genes: Genes, source: str) -> list[int] | None:
    """Those that gave the coordinates of the fit under `source`, or of the one that wrote that
    column of obs. None if they are unknown.
    """
    data = genes.data
    fits = entries(data.uns, CURVE, TREE)
    wrote = (entry for entry in fits.values() if source in list(entry["wrote"].get("obs", ())))
    if (entry := fits.get(source) or next(wrote, None)) is None:
        return None
    use_rep = fitted_choice(entry).use_rep or ""
    if use_rep == "X":
        ids = fit_in(entry).columns or ()
    elif use_rep.startswith("X_pca") and "PCs" in data.varm:  # such as Harmony's X_pca_harmony
        ids = data.var_names[np.nan_to_num(np.asarray(data.varm["PCs"], float)).any(axis=1)]
    else:
        return None
    return np.flatnonzero(genes.var.index.isin(ids)).tolist() or None  # if they were renamed
