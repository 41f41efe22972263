"""Stored trends: all in a heat map, or a panel for each gene."""

from typing import Any

import numpy as np
from anndata import AnnData
from matplotlib.axes import Axes
from numpy.typing import NDArray
from pandas.api.types import is_list_like

from midline import plot
from midline._cells.columns import column, per_cell
from midline._cells.records import COMPARISON, TRENDS
from midline._cells.trends import Stored
from midline._errors import InputError
from midline._input.arrays import quoted
from midline.pl._embedding import palette_of
from midline.pl._showing import Save, entitle, finish, restyle
from midline.tl._stored import chosen_trends, find_result
from midline.tl._study import positions


def heatmap(
    adata: AnnData,
    genes: Any = None,
    *,
    key: str | None = None,
    lineage: Any = None,
    color: Any = None,
    gene_symbols: str | None = None,
    title: str | None = None,
    save: Save = None,
    ax: Axes | None = None,
    show: bool | None = None,
    **options: Any,
) -> Axes | None:
    """Draw the genes' trends as the rows of a heat map, in the order of their peaks.

    Args:
        adata: The cells, after `midline.tl.trends`.
        genes: As in `midline.tl.trends`, among those that were tested. By default the 50 clearest.
        key: The `key_added` of the trends or of their fit, if there are several.
        lineage: Only these lineages, each by its leaf's label as text or its number from 0.
        color: A column of `obs`, such as the cell type, for the strip above the map. By default the
            clusters of lineages. False draws none.
        gene_symbols: A column of `var` that names the genes. By default that of
            `midline.tl.trends`.
        **options: Passed to `midline.plot.heatmap`, such as `count`, `fdr` or `cmap`.

    The other arguments are as in `midline.pl.pseudotime`.
    """
    stored = Stored(adata, find_result(adata, key, TRENDS), gene_symbols)
    found, which = _trends(adata, stored, lineage), _among_tested(stored, genes)
    if color is None:
        source = stored.entry["source"]
        own = (adata.uns.get(source, {}).get("params", {}).get("clusters"), f"{source}_cluster")
        color = next((name for name in own if name in adata.obs), False)
    if color is not False:
        rows = _rows(adata, stored)
        options |= {"position": rows["position"], "groups": rows["groups"]}
        options |= {"labels": per_cell(adata, color, "color"), "palette": palette_of(adata, color)}
    drawn = plot.heatmap(found, which, ax=ax, **options)
    entitle(drawn, title)
    return finish(drawn, "heatmap", save, show, ax)


def trends(
    adata: AnnData,
    genes: Any = None,
    *,
    key: str | None = None,
    lineage: Any = None,
    gene_symbols: str | None = None,
    compared: bool | str = False,
    level: float | None = 0.95,
    ncols: int = 3,
    size: float | None = None,
    title: str | list[str] | None = None,
    save: Save = None,
    ax: Any = None,
    show: bool | None = None,
) -> NDArray[Any] | None:
    """Draw a panel for each gene, with its cells, and a trend for each lineage or group.

    Args:
        genes: As in `midline.tl.trends`, among those that were tested. By default the six clearest.
        compared: True, or the key of a comparison, takes the default genes and their q-values from
            `midline.tl.compare`.
        level: The confidence of the bands. None draws none.
        ncols: The number of panels in each row of a new figure.
        size: The area of a cell's dot.
        title: One for the figure, or one for each gene.
        ax: One Axes for each gene. A new figure by default.

    The other arguments are as in `midline.pl.heatmap`.
    """
    stored = Stored(adata, find_result(adata, key, TRENDS), gene_symbols)
    found, which = _trends(adata, stored, lineage), _among_tested(stored, genes)
    comparison = None
    if compared:
        theirs = find_result(
            adata, stored.entry["source"] if compared is True else compared, COMPARISON
        )
        symbols = stored.genes.gene_symbols
        comparison = Stored(adata, theirs, symbols).comparison()
    values, layer = stored.genes.features().matrix, stored.genes.layer
    panels = plot.trend(
        features=values if len(stored.tested) == values.shape[1] else values[:, stored.tested],
        trends=found,
        which=which,
        **_rows(adata, stored),
        comparison=comparison,
        level=level,
        palette=palette_of(adata, stored.entry["params"].get("groups")),
        ncols=ncols,
        ylabel="expression" if layer is None else f"expression ({layer})",
        axes=ax,
    )
    for panel in panels:
        restyle(panel, size)
    entitle(panels, title)
    return finish(panels, "trends", save, show, ax)


def _trends(adata: AnnData, stored: Stored, lineage: Any) -> Any:
    """Asked for in a list, one lineage keeps its name."""
    several = lineage is None or is_list_like(lineage)
    return chosen_trends(adata, stored, lineage if several else [lineage])


def _rows(adata: AnnData, stored: Stored) -> dict[str, Any]:
    """The cells as they were given to the trends."""
    rows, groups = positions(adata, stored.entry["source"]), None
    side: Any = next(iter(stored.entry.get("lineages", {}).values()), {})
    if "group" in side:
        groups = column(adata.obs, stored.entry["params"]["groups"], "groups")
        rows = rows.only(side.get("leaf"))
    return {"position": rows.position, "weights": rows.weights, "groups": groups}


def _among_tested(stored: Stored, genes: Any) -> list[int] | None:
    if genes is None:
        return None
    wanted = np.array(stored.genes.indices(genes), int)
    if (absent := wanted[~np.isin(wanted, stored.tested)]).size:
        names = stored.genes.names
        raise InputError(
            f"there is no trend for {quoted([names[j] for j in absent])}. Add to the genes of "
            "midline.tl.trends"
        )
    return [int(place) for place in np.searchsorted(stored.tested, wanted)]
