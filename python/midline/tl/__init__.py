"""Tools for an AnnData, in scanpy's conventions. They store their results in it."""

import midline._cells  # noqa: F401 (first, because it explains a missing anndata)
from midline.tl._diagnose import diagnose
from midline.tl._lineages import lineages
from midline.tl._project import project
from midline.tl._pseudotime import pseudotime
from midline.tl._stored import get_curve, get_lineages, get_tree, get_trends
from midline.tl._trends import trends

__all__ = [
    "diagnose",
    "get_curve",
    "get_lineages",
    "get_tree",
    "get_trends",
    "lineages",
    "project",
    "pseudotime",
    "trends",
]
