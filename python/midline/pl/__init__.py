"""Pictures of the results that `midline.tl` stored, in scanpy's conventions."""

import midline._cells  # noqa: F401 (first, because it explains a missing anndata)
from midline.pl._embedding import lineages, pseudotime, tree
from midline.pl._trends import heatmap, trends

curve = pseudotime

__all__ = ["curve", "heatmap", "lineages", "pseudotime", "tree", "trends"]
