"""The options of `midline fit --classic`."""

from dataclasses import dataclass, fields
from enum import StrEnum
from typing import Annotated

from typer import Option

from midline._errors import InputError


class Smoother(StrEnum):
    smooth_spline = "smooth_spline"
    lowess = "lowess"
    periodic_lowess = "periodic_lowess"


@dataclass(frozen=True)
class Classic:
    """The options of `midline.classic.principal_curve` that the default fit has no word for."""

    classic: Annotated[
        bool, Option("--classic", help="Use Hastie and Stuetzle's algorithm, as in R's princurve.")
    ] = False
    smoother: Annotated[
        Smoother | None,
        Option(metavar="NAME", help="With --classic, smooth_spline, lowess or periodic_lowess."),
    ] = None
    spar: Annotated[
        float | None, Option(metavar="X", help="With --classic, the spline's spar, not --df.")
    ] = None
    span: Annotated[
        float | None, Option(metavar="X", help="With --classic, lowess's f, a share of the rows.")
    ] = None
    approx_points: Annotated[
        int | None,
        Option(metavar="N", min=2, help="With --classic, reduce the curve to this many vertices."),
    ] = None
    stretch: Annotated[
        float | None,
        Option(metavar="X", min=0, help="With --classic, extend the ends by this many segments."),
    ] = None
    textbook: Annotated[
        bool, Option("--textbook", help="With --classic, project on the spline itself.")
    ] = False

    def __post_init__(self) -> None:
        for field in fields(self):
            if not self.classic and getattr(self, field.name) is not field.default:
                raise InputError(f"--{field.name.replace('_', '-')} needs --classic.")
