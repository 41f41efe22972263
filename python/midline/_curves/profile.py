"""A curve and the rows about it, along its length."""

import numpy as np

from midline._curves.curve import Curve
from midline._input.arrays import Floats
from midline._input.options import count as whole_number

_MEASURES = ("position", "curvature", "width", "density")


class Profile(dict[str, Floats]):
    """Measurements at even steps along a curve, as a dict of columns.

    `pandas.DataFrame(profile)` makes a table of `position`, the coordinates, `curvature`, `width`
    and `density`. Coordinates that have no names are x1, x2 and so on.
    """

    @property
    def position(self) -> Floats:
        """From 0 to the curve's length."""
        return self["position"]

    @property
    def points(self) -> Floats:
        """The coordinates as one array, in the data's units."""
        return np.column_stack([each for name, each in self.items() if name not in _MEASURES])

    @property
    def curvature(self) -> Floats:
        """One over the radius of the bend."""
        return self["curvature"]

    @property
    def width(self) -> Floats:
        """The width of the band that holds 95% of the rows near there, outliers aside."""
        return self["width"]

    @property
    def density(self) -> Floats:
        """The weight of the rows near there, for each unit of length."""
        return self["density"]


def profile_of(
    curve: Curve,
    position: Floats,
    distance: Floats,
    weights: Floats | None,
    count: int | None = None,
) -> Profile:
    at, points, *measures = curve._core.profile(
        np.ascontiguousarray(position, float),
        np.ascontiguousarray(distance, float),
        None if weights is None else np.ascontiguousarray(weights, float),
        0 if count is None else whole_number(count, "count") or 1,
    )
    names = curve.columns or [f"x{j + 1}" for j in range(curve.dimensions)]
    return Profile(
        position=at,
        **{
            f"{name} (coordinate)" if name in _MEASURES else name: column
            for name, column in zip(names, points.T, strict=True)
        },
        **dict(zip(_MEASURES[1:], measures, strict=True)),
    )
