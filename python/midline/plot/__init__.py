"""Pictures, drawn with Matplotlib. Each function returns the Axes that it drew on."""

from midline.plot._curve import curve
from midline.plot._heatmap import heatmap
from midline.plot._lineages import lineages
from midline.plot._profiles import coordinate, intervals, residuals, sweep, trace
from midline.plot._rivals import band, smoothing, starts
from midline.plot._tree import tree
from midline.plot._trends import trend

fit = curve

__all__ = [
    "band",
    "coordinate",
    "curve",
    "fit",
    "heatmap",
    "intervals",
    "lineages",
    "residuals",
    "smoothing",
    "starts",
    "sweep",
    "trace",
    "tree",
    "trend",
]
