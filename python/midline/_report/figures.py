"""The report's still pictures: those of `midline.plot`, as SVG."""

import io
import warnings
from collections.abc import Callable
from functools import partial

import numpy as np
from markupsafe import Markup
from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from midline import plot
from midline._checks.bootstrap import Bootstrap
from midline._checks.diagnose import Diagnosis
from midline._checks.tree_diagnose import TreeDiagnosis
from midline._input.arrays import Floats, Names, Points
from midline._trees.tree import Tree
from midline.plot import _style
from midline.plot._scene import Scene

_HALF, _WHOLE, _PANEL = (5.0, 4.3), (10.0, 5.6), (3.33, 2.3)
_STRIP = (10.0, 3.4)
_MOST_RIVALS = 3
_POINTS_IN_AN_INCH = 72
_MOST_SHAPES = 300  # more are smaller as pixels
# Text stays text, so the browser finds a font for any script. The salt fixes the SVG's ids.
_LOOK = {"svg.fonttype": "none", "svg.hashsalt": "midline", "font.size": 9.5}


def draw(
    points: Points,
    diagnosis: Diagnosis,
    refits: Bootstrap,
    level: float,
    names: Names | None,
    columns: list[int],
) -> tuple[dict[str, Markup], list[Markup]]:
    """The pictures by name, and one for each of `columns`."""
    fit = diagnosis.fit
    with style.context(["default", _LOOK]):
        pictures = {
            "starts": _svg(partial(plot.starts, points, diagnosis, columns=names), _WHOLE),
            "smoothing": _svg(partial(plot.smoothing, points, diagnosis, columns=names), _HALF),
            "sweep": _svg(partial(plot.sweep, diagnosis), _HALF),
            "trace": _svg(partial(plot.trace, fit), (10.0, 2.6)),
            "residuals": _svg(partial(plot.residuals, fit), (10.0, 3.8)),
            "band": _svg(partial(plot.band, points, refits, level, columns=names), _HALF),
            "intervals": _svg(partial(plot.intervals, refits, level), _HALF),
        }
        size = _PANEL if len(columns) > 2 else (5.0, 3.0)
        panels = [
            _svg(partial(plot.coordinate, points, fit, column, columns=names), size)
            for column in columns
        ]
    return pictures, panels


def draw_tree(
    diagnosis: TreeDiagnosis, view: Scene, interval: Floats, level: float
) -> tuple[dict[str, Markup], list[Markup]]:
    """The pictures by name, and those of the fit and its commonest rivals, if it has any."""
    found, shown = diagnosis.fit, view.shown

    def residuals(ax: Axes) -> None:
        _style.dots(ax, np.c_[shown.position, found.distance[shown.rows]], len(shown.rows))
        ax.set(xlabel="position", ylabel="distance from the nearest lineage")

    def intervals(ax: Axes) -> None:
        _style.bars(ax, shown.position, interval, linewidth=0.6, alpha=0.5)
        ax.axhline(0, color=_style.INK, linewidth=0.8)
        ax.set(xlabel="position", ylabel=f"{100 * level:g}% interval, less the position")

    def rival(tree: Tree, title: str, ax: Axes) -> None:
        plot.lineages(shown.points, tree, color="position", columns=view.names, ax=ax)
        ax.set_title(title)

    trees = diagnosis.trees[: _MOST_RIVALS + 1] if len(diagnosis.trees) > 1 else ()
    height = min(2.2 + 0.45 * len(found.paths), 12)
    with style.context(["default", _LOOK]):
        pictures = {
            "tree": _svg(partial(plot.tree, found), (10.0, height)),
            "residuals": _svg(residuals, _STRIP),
            "intervals": _svg(intervals, _STRIP),
        }
        names = ["the fit", *(f"rival {number}" for number in range(1, len(trees)))]
        rivals = [
            _svg(partial(rival, refit.tree, f"{name}: {refit.share:.0%} of resamples"), _HALF)
            for name, refit in zip(names, trees, strict=False)
        ]
    return pictures, rivals


def _lay_out(figure: Figure) -> None:
    """Left to `savefig`, the layout would cost a second drawing of the whole figure."""
    figure.set_dpi(_POINTS_IN_AN_INCH)
    ConstrainedLayoutEngine().execute(figure)
    figure.set_layout_engine(None)


def _svg(picture: Callable[..., object], size: tuple[float, float]) -> Markup:
    figure = Figure(figsize=size, layout="constrained")
    FigureCanvasSVG(figure)  # so that the layout measures text as the SVG will have it
    ax = figure.add_subplot()
    picture(ax=ax)
    for marks in ax.collections:
        count = max(len(marks.get_paths()), len(np.asarray(marks.get_offsets())))
        marks.set_rasterized(count > _MOST_SHAPES)
    text = io.StringIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        _lay_out(figure)
        blank = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        figure.savefig(text, format="svg", dpi=130, metadata=blank)
    svg = text.getvalue()
    return Markup(svg[svg.index("<svg") :])  # Matplotlib has escaped the text in it
