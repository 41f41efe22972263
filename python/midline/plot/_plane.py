"""The plane in which points with any number of columns are drawn."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral

import numpy as np

from midline._errors import InputError
from midline._input.arrays import Floats, Names, quoted

_ROWS_FOR_COMPONENTS = 2_000


@dataclass(frozen=True)
class Plane:
    """Maps points to `(points - origin) @ basis`."""

    origin: Floats
    basis: Floats
    labels: tuple[str, str]
    same_units: bool

    def __call__(self, points: Floats) -> Floats:
        return (points - self.origin) @ self.basis


def choose_plane(
    points: Floats, scale: Floats, names: Names | None, show: Sequence[str | int] | None
) -> Plane:
    """The columns in `show`, else the only two, else the leading components of `points`."""
    count = len(scale)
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
