"""Hastie and Stuetzle's algorithm, with the arguments and the fields of R's princurve.

`lambda` is a keyword in Python, so the field is `lambda_`. Rows count from 0.
"""

from midline.classic._fit import principal_curve, project_to_curve, start_circle
from midline.classic._results import Fit, Projection, Step
from midline.classic._smoothers import lowess, periodic_lowess, smooth_spline, smoother_functions

__all__ = [
    "Fit",
    "Projection",
    "Step",
    "lowess",
    "periodic_lowess",
    "principal_curve",
    "project_to_curve",
    "smooth_spline",
    "smoother_functions",
    "start_circle",
]
