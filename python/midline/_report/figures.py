"""The report's still pictures: those of `midline.plot`, as SVG."""

import io
import warnings
from collections.abc import Callable
from functools import partial

import numpy as np
from markupsafe import Markup
from matplotlib import style
from matplotlib.figure import Figure

from midline import plot
from midline._arrays import Names, Points
from midline._bootstrap import Bootstrap
from midline._diagnose import Diagnosis

_HALF, _WHOLE, _PANEL = (5.0, 4.3), (10.0, 5.6), (3.33, 2.3)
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


def _svg(picture: Callable[..., object], size: tuple[float, float]) -> Markup:
    figure = Figure(figsize=size, layout="constrained")
    ax = figure.add_subplot()
    picture(ax=ax)
    for marks in ax.collections:
        count = max(len(marks.get_paths()), len(np.asarray(marks.get_offsets())))
        marks.set_rasterized(count > _MOST_SHAPES)
    text = io.StringIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        blank = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        figure.savefig(text, format="svg", dpi=130, metadata=blank)
    svg = text.getvalue()
    return Markup(svg[svg.index("<svg") :])  # Matplotlib has escaped the text in it
