"""Stored trends: all in a heat map, or a panel for each gene."""

from typing import Any

import numpy as np
from anndata import AnnData
from matplotlib.axes import Axes
from numpy.typing import NDArray
from pandas.api.types import is_list_like

from midline import plot
from midline._cells.trends import tested_genes
from midline._errors import InputError
from midline._input.arrays import quoted
from midline.pl._showing import Save, entitle, finish, restyle
from midline.tl._stored import find_trends, get_trends
from midline.tl._trends import Along, expression, gene_indices, positions


def heatmap(
    adata: AnnData,
    genes: Any = None,
    *,
    key: str | None = None,
    lineage: Any = None,
    title: str | None = None,
    save: Save = None,
    ax: Axes | None = None,
    show: bool | None = None,
    **options: Any,
) -> Axes | None:
    """Draw the genes' trends as rows, in the order of their peaks.

    Args:
        adata: The cells, after `midline.tl.trends`.
        genes: As in `midline.tl.trends`, among those that were tested. By default the clearest.
        key: The key of the trends or of their fit, if there are several.
        lineage: Only these lineages, each by its number from 0 or by its leaf's label.
        title, save, ax, show: As in `pseudotime`.
        options: `count`, `fdr` and `cmap`, as in `midline.plot.heatmap`.
    """
    key, _ = find_trends(adata, key)
    found, which = _trends(adata, key, lineage), _among_tested(adata, key, genes)
    drawn = plot.heatmap(found, which, ax=ax, **options)
    entitle(drawn, title)
    return finish(drawn, "heatmap", save, show, ax)


def trends(
    adata: AnnData,
    genes: Any = None,
    *,
    key: str | None = None,
    lineage: Any = None,
    ncols: int = 3,
    size: float | None = None,
    title: str | list[str] | None = None,
    save: Save = None,
    ax: Any = None,
    show: bool | None = None,
) -> NDArray[Any] | None:
    """Draw a panel for each gene, with its cells and its trend: a line for each lineage.

    `ax` is one Axes for each gene, and `ncols` the panels in each row of a new figure. `size` is
    the dots' area. `title` is one for the figure, or one for each gene. The other arguments
    are as in `heatmap`.
    """
    key, entry = find_trends(adata, key)
    found, which = _trends(adata, key, lineage), _among_tested(adata, key, genes)
    layer = entry["params"].get("layer")
    values = expression(adata, tested_genes(adata, key).tolist(), layer)
    cells = positions(adata, entry["source"])
    if isinstance(cells, Along):
        position, weights = cells.position, cells.weights
    else:
        position = np.transpose([each.position for each in cells.values()])
        weights = np.transpose(np.array([each.weights for each in cells.values()]))
    ylabel = "expression" if layer is None else f"expression ({layer})"
    panels = plot.trend(
        position, values, found, which, weights=weights, ncols=ncols, ylabel=ylabel, axes=ax
    )
    for panel in panels:
        restyle(panel, size)
    entitle(panels, title)
    return finish(panels, "trends", save, show, ax)


def _trends(adata: AnnData, key: str, lineage: Any) -> Any:
    """Asked for in a list, one lineage keeps its name."""
    several = lineage is None or is_list_like(lineage)
    return get_trends(adata, key, lineage=lineage if several else [lineage])


def _among_tested(adata: AnnData, key: str, genes: Any) -> list[int] | None:
    if genes is None:
        return None
    tested, wanted = tested_genes(adata, key), np.array(gene_indices(adata, genes))
    if (absent := wanted[~np.isin(wanted, tested)]).size:
        raise InputError(
            f"there is no trend for {quoted(list(adata.var_names[absent]))}. Add to the genes of "
            "midline.tl.trends"
        )
    return [int(place) for place in np.searchsorted(tested, wanted)]
