"""What every picture shares: axes, colours, and text that is shown exactly as given."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.colors import ListedColormap, to_rgba_array
from matplotlib.layout_engine import ConstrainedLayoutEngine, TightLayoutEngine
from matplotlib.lines import Line2D
from matplotlib.patheffects import withStroke
from numpy.typing import NDArray

from midline._input.arrays import Floats

Palette: TypeAlias = Mapping[Any, Any]

INK = "#1a1a1a"
FAINT = "#b0b0b0"
ACCENT = "#2a78b5"
ALERT = "#d62728"
RIVALS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9")
# Dark to yellow one way and back another, so that a loop has no seam and no pale stretch.
_RAMP = np.linspace(0, 0.97, 128)
CYCLIC = ListedColormap(np.vstack([colormaps["viridis"](_RAMP), colormaps["plasma"](_RAMP[::-1])]))
_MOST_GROUPS = 20
# Each is over 24 in CIELAB from the others, from INK, and from every colour that clusters get
# here or in scanpy's palettes of 10, 20 and 28. All are dark enough to write in.
_LINEAGES = (
    *("#0000ff", "#ff00cc", "#006655", "#994400", "#660099"),
    *("#aa8800", "#aa1177", "#aa77ff", "#443300", "#ff0066"),
)


def lineage_color(number: int) -> str:
    """The colour of a lineage, counted from 0, the same in every picture."""
    return _LINEAGES[number % len(_LINEAGES)]


def new_axes() -> Axes:
    # Importing pyplot picks a backend, which callers with their own Axes need not pay for.
    from matplotlib import pyplot

    return pyplot.subplots(figsize=(7.5, 5.5), layout="constrained")[1]


def label_axes(ax: Axes, x: str, y: str) -> None:
    ax.set_xlabel(x, parse_math=False, usetex=False)
    ax.set_ylabel(y, parse_math=False, usetex=False)
    ax.spines[["top", "right"]].set_visible(False)


def dots(ax: Axes, xy: Floats, count: int, **style: Any) -> Any:
    """A scatter whose dots shrink and fade as `count`, the number in the picture, grows."""
    size = float(np.clip(600 / np.sqrt(count + 1), 2, 30))
    alpha = float(np.clip(60 / np.sqrt(count + 1), 0.4, 0.9))
    x, y = xy.T
    return ax.scatter(x, y, s=size, alpha=alpha, linewidths=0, rasterized=count > 5_000, **style)


def dots_by_value(ax: Axes, xy: Floats, values: Floats, label: str, **style: Any) -> None:
    palette = colormaps.get_cmap(style.pop("cmap", "viridis")).with_extremes(bad=FAINT)
    drawn = dots(ax, xy, len(xy), c=values, cmap=palette, plotnonfinite=True, **style)
    bar = ax.figure.colorbar(drawn, ax=ax, shrink=0.8, aspect=30)
    bar.set_label(label, parse_math=False, usetex=False)
    if bar.solids is not None:
        bar.solids.set_alpha(1)


def dots_by_group(ax: Axes, xy: Floats, labels: NDArray[Any]) -> dict[str, Any]:
    """Colours the largest groups, and returns a legend entry for each."""
    names, group, sizes = np.unique(labels.astype(str), return_inverse=True, return_counts=True)
    largest = np.sort(np.argsort(-sizes, kind="stable")[:_MOST_GROUPS])
    palette = colormaps["tab10" if len(largest) <= 10 else "tab20"]
    entries = {
        str(names[index]): dots(ax, xy[group == index], len(xy), color=palette(rank))
        for rank, index in enumerate(largest)
    }
    if others := len(names) - len(largest):
        rest = xy[~np.isin(group, largest)]
        entries[f"{others:,} more groups"] = dots(ax, rest, len(xy), color=FAINT, zorder=0.9)
    return entries


def dots_by_palette(ax: Axes, xy: Floats, labels: NDArray[Any], palette: Palette) -> dict[str, Any]:
    """Labels without a colour are grey. Returns a legend entry for each of the first colours."""
    names, group = np.unique(labels.astype(str), return_inverse=True)
    colors = {str(label): color for label, color in palette.items()}
    if len(names):
        dots(
            ax, xy, len(xy), color=to_rgba_array([colors.get(name, FAINT) for name in names])[group]
        )
    present = [name for name in colors if name in names][: 2 * _MOST_GROUPS]
    return {name: dots(ax, xy[:0], len(xy), color=colors[name]) for name in present}


def bars(ax: Axes, position: Floats, bounds: Floats, **style: Any) -> LineCollection:
    """How far each row's bounds lie from its position. `Axes.vlines` is slow on thousands."""
    ends = np.stack(np.broadcast_arrays(position[:, None], bounds - position[:, None]), axis=-1)
    drawn = LineCollection(list(ends), **style)
    ax.add_collection(drawn, autolim=False)
    ax.update_datalim(ends.reshape(-1, 2))
    ax.autoscale_view()
    return drawn


def mark_roots(ax: Axes, xy: Floats, **style: Any) -> Line2D:
    style = {"mfc": "white", "mew": 1.8, "ms": 8, **style}
    return ax.plot(*xy.T, "o", color=INK, zorder=4, **style)[0]


def write(ax: Axes, text: str, point: Floats, offset: Any = (0, 0), **style: Any) -> None:
    """Text at `offset` points from a place in the data, with a halo that lifts it off the dots."""
    style = {"ha": "center", "va": "center", **style}
    ax.annotate(
        text,
        (point[0], point[1]),
        tuple(offset),
        textcoords="offset points",
        path_effects=[withStroke(linewidth=3, foreground="white")],
        zorder=5,
        parse_math=False,
        usetex=False,
        **style,
    )


def sampled(drawn: int, total: int) -> str:
    return f"{drawn:,} of {total:,} rows drawn" if drawn < total else ""


def legend(
    ax: Axes, entries: list[tuple[str, Any]], title: str = "", most_columns: int = 4
) -> None:
    """A legend below the axes, where it hides no data, or inside if nothing would make room."""
    place: dict[str, Any]
    if isinstance(
        ax.figure.figure.get_layout_engine(), ConstrainedLayoutEngine | TightLayoutEngine
    ):
        place = {"loc": "upper center", "bbox_to_anchor": (0.5, 0), "borderaxespad": 4.5}
        place |= {"ncols": min(len(entries), most_columns), "fontsize": "small", "frameon": False}
    else:
        place = {"loc": "best", "ncols": 1 + len(entries) // 9, "framealpha": 0.6}
        place |= {"fontsize": "x-small", "title_fontsize": "x-small", "labelspacing": 0.2}
    drawn = ax.legend(
        [handle for _, handle in entries],
        [""] * len(entries),  # set below: some versions drop a label that begins with "_"
        title=title,
        **place,
    )
    for text, (label, _) in zip(drawn.get_texts(), entries, strict=True):
        text.set_text(label)
    for text in [*drawn.get_texts(), drawn.get_title()]:
        text.set(parse_math=False, usetex=False)
    for handle in drawn.legend_handles:
        if isinstance(handle, PathCollection):
            handle.set(sizes=[25], alpha=1)
