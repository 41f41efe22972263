"""Pictures of the results that `midline.tl` stored, in scanpy's conventions.

`show=True` shows the figure and returns nothing. `show=False` returns the Axes, for more drawing.
By default a new figure is shown, and one that was given as `ax` is not.
"""

import midline._cells  # noqa: F401 (first, because it explains a missing anndata)
from midline.pl._embedding import lineages, pseudotime, tree
from midline.pl._trends import heatmap, trends

curve = pseudotime

__all__ = ["curve", "heatmap", "lineages", "pseudotime", "tree", "trends"]
