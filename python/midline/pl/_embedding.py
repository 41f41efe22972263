"""The curve and the lineages over an embedding of the cells, and the tree."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from anndata import AnnData
from matplotlib.axes import Axes
from matplotlib.colors import is_color_like

from midline import plot
from midline._cells.columns import require_order
from midline._cells.curves import stored_rows
from midline._cells.genes import require_outside_raw
from midline._cells.records import CURVE, TREE
from midline._cells.representation import Representation, column_names, obsm_key
from midline._cells.trees import stored_lineages
from midline._curves.curve import Projection
from midline._errors import InputError
from midline._input.arrays import Points, quoted
from midline._input.options import flag
from midline._trees.tree import Assignment, on_no_lineage
from midline.pl._showing import Save, entitle, finish, restyle
from midline.plot._overlay import curve_over, lineages_over
from midline.plot._scene import sample
from midline.plot._tree import cluster_colors
from midline.tl._stored import find, fitted_space, get_lineages, lineage_numbers

_CELLS_CHECKED = 200


def pseudotime(
    adata: AnnData,
    basis: str | None = None,
    *,
    key: str | None = None,
    cells: bool = True,
    color: Any = None,
    layer: str | None = None,
    dimensions: Sequence[int] = (0, 1),
    size: float | None = None,
    cmap: Any = None,
    title: str | None = None,
    save: Save = None,
    ax: Axes | None = None,
    show: bool | None = None,
) -> Axes | None:
    """Draw the cells and their stored curve. `midline.pl.curve` is another name for this.

    Args:
        adata: The cells.
        basis: A key of `obsm`, with or without its "X_". By default "umap" if it is there, or else
            the fit's own coordinates, which must not have changed since. `midline.embed` carries
            the curve into any other. It then spans only the cells that are there, and its start is
            marked only if they reach it.
        key: The `key_added` of the fit, if there are several.
        cells: False draws the curve alone over the picture in `ax`, such as one of scanpy's, and
            leaves its limits, labels, title and legend alone. Give that picture's `basis` and
            `dimensions`.
        color: A column of `obs`, a gene, a value for each cell, or one colour. Position by default.
            Categories take their colours from `uns["COLUMN_colors"]`, as in scanpy.
        layer: Where a gene's values are, in place of `X`. They are never read from `raw`: for
            that pass `adata.raw.to_adata()`, which keeps the fit.
        dimensions: The two columns of `basis` to draw, from 0.
        size: The area of a cell's dot.
        cmap: The Matplotlib colour map for numbers.
        title: The picture's title.
        save: As in scanpy: True writes `figures/midline_pseudotime.pdf`, and "_a.png" writes
            `figures/midline_pseudotime_a.png`. scanpy's `settings.figdir` moves the folder. A
            `Path`, or text with a slash, is the file itself.
        ax: The Axes to draw on. A new figure by default.
        show: True shows the figure, and False returns the Axes. By default it is shown unless `ax`
            is given.
    """
    key, entry = find(adata, key, CURVE)
    rows = stored_rows(adata, key)
    drawn = _host(cells, ax, color=color, layer=layer, size=size, cmap=cmap)
    x, space = _space(adata, entry, rows, basis, dimensions, cells)
    if drawn is None:
        drawn = plot.curve(x, rows, **space, **_colors(adata, color, layer), ax=ax)
        restyle(drawn, size, cmap)
    else:
        curve_over(drawn, x, rows, **space)
    entitle(drawn, title)
    return finish(drawn, "pseudotime", save, show, ax)


def lineages(
    adata: AnnData,
    basis: str | None = None,
    *,
    key: str | None = None,
    cells: bool = True,
    color: Any = None,
    lineage: int | str | Sequence[int | str] | None = None,
    layer: str | None = None,
    dimensions: Sequence[int] = (0, 1),
    size: float | None = None,
    cmap: Any = None,
    title: str | None = None,
    save: Save = None,
    ax: Axes | None = None,
    show: bool | None = None,
) -> Axes | None:
    """Draw the cells by cluster, under their stored lineages, which are named by their leaves.

    Args:
        lineage: A leaf's label as text, or a number from 0. It colours the cells by their position
            on that lineage, and the others grey. With `cells=False` it chooses the curves to draw,
            and may be a list.

    The other arguments are as in `midline.pl.pseudotime`.
    """
    key, entry = find(adata, key, TREE)
    rows = stored_lineages(adata, key)
    drawn = _host(cells, ax, color=color, layer=layer, size=size, cmap=cmap)
    numbers = None if lineage is None else lineage_numbers(rows.tree, lineage)
    if cells and numbers is not None:
        if color is not None or len(numbers) > 1:
            raise InputError("lineage colours the cells, so pass one, and no color")
        name = f"position on the lineage to {rows.tree.leaves[numbers[0]]}"
        color = pd.Series(rows.position[:, numbers[0]], adata.obs_names, name=name)
    x, space = _space(adata, entry, rows, basis, dimensions, cells)
    if drawn is None:
        drawn = plot.lineages(x, rows, **space, **_colors(adata, color, layer), ax=ax)
        restyle(drawn, size, cmap)
    else:
        lineages_over(drawn, x, rows, numbers, **space)
    entitle(drawn, title)
    return finish(drawn, "lineages", save, show, ax)


def tree(
    adata: AnnData,
    key: str | None = None,
    *,
    title: str | None = None,
    save: Save = None,
    ax: Axes | None = None,
    show: bool | None = None,
    **options: Any,
) -> Axes | None:
    """Draw the stored tree of clusters, with the support of its edges and the clusters off it.

    Args:
        **options: Passed to `midline.plot.tree`, such as `min_support`.

    The other arguments are as in `midline.pl.pseudotime`.
    """
    drawn = plot.tree(get_lineages(adata, key), ax=ax, **options)
    entitle(drawn, title)
    return finish(drawn, "tree", save, show, ax)


def _host(cells: bool, ax: Axes | None, **of_cells: Any) -> Axes | None:
    """The picture to draw over, if the cells are to be left out."""
    if flag(cells, "cells"):
        return None
    if not isinstance(ax, Axes):
        raise InputError(
            "cells=False draws over another picture, so pass its Axes, as in "
            "ax=sc.pl.umap(adata, show=False). Of several panels, pass one at a time"
        )
    if given := [name for name, value in of_cells.items() if value is not None]:
        raise InputError(f"cells=False draws no cells, so leave out {' and '.join(given)}")
    return ax


def _space(
    adata: AnnData,
    entry: Any,
    rows: Projection | Assignment,
    basis: str | None,
    dimensions: Sequence[int],
    cells: bool,
) -> tuple[Any, dict[str, Any]]:
    """The `x` of `midline.plot`, and its arguments that say where to draw."""
    fit = rows.curve if isinstance(rows, Projection) else rows.tree
    if basis is None and "X_umap" not in adata.obsm:
        basis = entry["params"]["use_rep"] or "X"
    use_rep = "X" if basis == "X" else obsm_key(adata, basis or "umap", "basis")
    names = column_names(adata, use_rep) if use_rep != "X" else ()
    fitted = use_rep == entry["params"]["use_rep"]
    if use_rep == "X" or (fitted and max(dimensions, default=0) < fit.dimensions > 1):
        own = fitted_space(adata, entry, fit).read(adata)
        _require_unchanged(own, rows)
        # Two genes say little of the rest, so those are drawn on their leading components.
        # Another's picture cannot be on those.
        shown = None if cells and use_rep == "X" and tuple(dimensions) == (0, 1) else dimensions
        return own, {"show": shown}
    if len(dimensions) != 2 or not all(each in range(len(names)) for each in dimensions):
        raise InputError(
            f"dimensions must be two of the columns 0 to {len(names) - 1} of {quoted([use_rep])}"
        )
    place = Representation(use_rep, None, dimensions, tuple(names[each] for each in dimensions))
    return None, {"embedding": place.read(adata), "columns": place.names}


def _require_unchanged(points: Points, rows: Projection | Assignment) -> None:
    """Places some cells again. The margins allow for rounding, and for a classic curve."""
    some = sample(len(points), _CELLS_CHECKED)
    some = some[np.isfinite(rows.distance[some]) & np.isfinite(points[some]).all(axis=1)]
    if not some.size:
        return
    now: Projection | Assignment
    if isinstance(rows, Projection):
        now, length, tool = rows.curve.project(points[some]), rows.curve.length, "pseudotime"
        shift = now.position - rows.position[some]
    else:
        now, length, tool = rows.tree.project(points[some]), rows.curves[0].length, "lineages"
        # On each cell's own lineage, since a mirror image may just swap the arms of a fork.
        own = np.arange(len(some)), rows.weights[some].argmax(axis=1)
        shift = now.position[own] - rows.position[some][own]
        shift[on_no_lineage(now) & on_no_lineage(rows)[some]] = 0
    near = np.isclose(now.distance, rows.distance[some], rtol=0.1, atol=1e-3 * length)
    if (near & (np.abs(shift) <= 0.02 * length)).mean() < 0.9:
        raise InputError(
            f"the coordinates have changed since the fit. Run midline.tl.{tool} again, or draw on "
            "another basis"
        )


def palette_of(adata: AnnData, name: Any) -> dict[str, Any] | None:
    """The colours of the categories in this column of obs: scanpy's, if it has chosen any."""
    if not isinstance(name, str) or name not in adata.obs or adata.obs[name].dtype != "category":
        return None
    labels = adata.obs[name].cat.categories.astype(str)
    theirs = adata.uns.get(f"{name}_colors", ())
    colors = theirs if len(theirs) >= len(labels) else cluster_colors(len(labels))
    return dict(zip(labels, colors, strict=False))


def _colors(adata: AnnData, color: Any, layer: str | None) -> dict[str, Any]:
    if isinstance(color, list | tuple) and len(color) != adata.n_obs:
        if len(color) == 1:
            color = color[0]
        elif color and all(isinstance(each, str) for each in color):
            raise InputError(
                f"color takes one column or gene at a time, not {quoted(color)}. For a panel each, "
                "call this once for each, with its own ax. Labels need one for each cell"
            )
    if not isinstance(color, str):
        require_order(color, adata.obs_names, "color", "obs_names")
        return {"color": color}
    if color in adata.obs:
        values = adata.obs[color]
        if values.dtype == "category":
            labels = values.cat.categories.astype(str)
            palette = palette_of(adata, color)
            return {"color": np.append(labels, "")[values.cat.codes], "palette": palette}
        return {"color": values.astype(float) if values.dtype.kind in "iuf" else values.astype(str)}
    if (genes := np.flatnonzero(adata.var_names == color)).size:
        values = Representation("X", layer, genes[:1].tolist(), (color,)).read(adata)
        return {"color": pd.Series(values[:, 0], name=color)}
    way_out = ", and pictures read X or a layer. Pass adata.raw.to_adata(), which keeps the fit"
    require_outside_raw(adata, [color], way_out)
    if not is_color_like(color):
        raise InputError(
            f"color {quoted([color])} is neither a gene, a colour nor a column of obs, which has "
            f"{quoted(list(adata.obs), 30)}"
        )
    return {"color": color}
