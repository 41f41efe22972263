"""Tools that fit curves, lineages and trends to an AnnData, and store the results in it.

They follow scanpy's conventions, but need only the `anndata` extra.
"""

import midline._cells  # noqa: F401 (first, because it explains a missing anndata)
from midline.tl._diagnose import diagnose
from midline.tl._lineages import lineages
from midline.tl._project import project
from midline.tl._pseudotime import pseudotime
from midline.tl._stored import get_comparison, get_curve, get_lineages, get_tree, get_trends
from midline.tl._trends import compare, trends

__all__ = [
    "compare",
    "diagnose",
    "get_comparison",
    "get_curve",
    "get_lineages",
    "get_tree",
    "get_trends",
    "lineages",
    "project",
    "pseudotime",
    "trends",
]
