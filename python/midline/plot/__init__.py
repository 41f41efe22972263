"""Pictures, drawn with Matplotlib. Each function returns the Axes that it drew on."""

from midline.plot._curve import curve
from midline.plot._profiles import coordinate, intervals, residuals, sweep, trace
from midline.plot._rivals import band, smoothing, starts

fit = curve

__all__ = [
    "band",
    "coordinate",
    "curve",
    "fit",
    "intervals",
    "residuals",
    "smoothing",
    "starts",
    "sweep",
    "trace",
]
