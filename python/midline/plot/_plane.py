"""The plane in which points with any number of columns are drawn."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from numbers import Integral

import numpy as np

from midline._curves.curve import Curve
from midline._errors import InputError
from midline._input.arrays import Floats, Names, quoted
from midline._input.columns import OnGlobe

_METRES_PER_DEGREE = 111_195
_ROWS_FOR_COMPONENTS = 2_000


@dataclass(frozen=True)
class Plane:
    """Maps points to `(points - origin) @ basis`.

    On a map, `middle` is a longitude and a latitude, and longitudes are kept within 180 of it.
    """

    origin: Floats
    basis: Floats
    labels: tuple[str, str]
    same_units: bool
    middle: tuple[float, float] | None = None

    def __call__(self, points: Floats) -> Floats:
        xy: Floats = (points - self.origin) @ self.basis
        if self.middle is not None:
            xy[..., 0] -= 360 * np.round((xy[..., 0] - self.middle[0]) / 360)
        return xy

    @property
    def aspect(self) -> float:
        """How much longer a unit up the page is than one across it."""
        return (
            1 if self.middle is None else 1 / max(float(np.cos(np.radians(self.middle[1]))), 0.05)
        )

    def reach(self, curve: Curve) -> Floats:
        """How far along each axis a distance of 1 goes."""
        if curve.lonlat and self.middle:
            return np.array([self.aspect / _METRES_PER_DEGREE, 1 / _METRES_PER_DEGREE])
        return np.asarray(np.linalg.norm(self.basis * curve.scale[:, None], axis=0))


def choose_plane(
    points: Floats,
    scale: Floats,
    names: Names | None,
    show: Sequence[str | int] | None,
    lonlat: tuple[int, int] | None = None,
) -> Plane:
    """The columns in `show`, else a map, else the only two, else the leading components."""
    count = len(scale)
    if lonlat is None and count == 2 and (named := OnGlobe(None).among(names)):
        lonlat = (named.longitude, named.latitude)
    if show is None and lonlat and np.abs(points[:, lonlat[1]]).max() <= 90:
        east, north = points[:, lonlat].T
        # The mean on the circle, in the same range as the rows.
        middle = east[0] + np.angle(np.exp(1j * np.radians(east - east[0])).sum(), deg=True)
        flat = choose_plane(points, np.ones(count), names, lonlat)
        axes = flat.labels if names else ("longitude", "latitude")
        return replace(flat, labels=axes, middle=(middle, float(north.mean())))
    if show is None and count > 2:
        return _components(points, scale)
    if show is not None and (isinstance(show, str) or len(show) != 2):
        raise InputError("show must list two columns")
    shown = list(range(count)) if show is None else [column_index(c, names, count) for c in show]
    basis, labels = np.zeros((count, 2)), ["", ""]
    for axis, column in enumerate(shown):
        basis[column, axis] = 1
        labels[axis] = names[column] if names else f"column {column}"
    same_units = len(shown) == 2 and scale[shown[0]] == scale[shown[1]]
    return Plane(np.zeros(count), basis, (labels[0], labels[1]), bool(same_units))


def column_index(column: str | int, names: Names | None, count: int) -> int:
    if names and column in names:
        return names.index(column)
    if isinstance(column, Integral) and 0 <= int(column) < count:
        return int(column)
    known = f"{quoted(names)}, or " if names else ""
    raise InputError(f"cannot show column {column!r}. Choose from {known}0 to {count - 1}")


def _components(points: Floats, scale: Floats) -> Plane:
    points = points[:: -(-len(points) // _ROWS_FOR_COMPONENTS)]
    origin = points.mean(axis=0)
    _, spread, directions = np.linalg.svd((points - origin) / scale, full_matrices=False)
    basis = directions[:2].T
    basis = basis * np.sign(basis[np.abs(basis).argmax(axis=0), [0, 1]])  # the same on any LAPACK
    share = (spread / np.linalg.norm(spread)) ** 2
    first, second = (f"component {i + 1} ({share[i]:.0%} of the variance)" for i in (0, 1))
    return Plane(origin, basis / scale[:, None], (first, second), same_units=True)
