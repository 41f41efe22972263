"""Pictures, drawn with Matplotlib. Each function returns the Axes that it drew on."""

from midline.plot._curve import curve

fit = curve

__all__ = ["curve", "fit"]
