"""A curve, and where points lie relative to it."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from os import PathLike
from typing import Any, Protocol, Self, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from midline import _core
from midline._errors import InputError, naming
from midline._input.arrays import Data, Floats, Names, Points, floats, is_dask, labels_of, table
from midline._input.columns import column_or_values
from midline._input.indexes import index_of, require_same_rows
from midline._input.matrices import matrix_of
from midline._input.options import DEFAULT_MISSING, Missing, choice, flag, thread_count
from midline._input.times import Timing
from midline._storage import saved as _saved
from midline._words import describe_columns, plural


class Placed(Protocol):
    """Rows on a curve or on lineages."""

    @property
    def position(self) -> Floats: ...


class Curve:
    """A smooth curve, or a polyline. A position on it is the length from its start.

    Get one from a fit's `curve`, or from `load`, `spline` or `polyline`. It cannot be changed, and
    can be pickled.

    Points are in the data's units. Lengths and curvature are too, except that they are in
    standardised units after a fit with `standardize`, and in metres on the globe.
    """

    def __init__(
        self,
        core: _core.Curve,
        columns: Names | None = None,
        origin: _core.Origin | None = None,
        space: _core.Space | None = None,
    ) -> None:
        if not isinstance(core, _core.Curve):
            raise TypeError("to make a Curve from points, use Curve.spline or Curve.polyline")
        self._core = core
        self._columns = columns
        self._origin = origin
        self._space = space

    @classmethod
    def spline(cls, points: Data, closed: bool = False) -> "Curve":
        """Make the cubic spline through some points: natural if open, and periodic if closed.

        Args:
            points: A row for each point, in order.
            closed: Join the last point to the first.
        """
        return cls._through(_core.Curve.spline, points, closed)

    @classmethod
    def polyline(cls, points: Data, closed: bool = False) -> "Curve":
        """Join some points with straight segments. A corner has infinite roughness.

        The arguments are as in `midline.Curve.spline`.
        """
        return cls._through(_core.Curve.polyline, points, closed)

    @classmethod
    def _through(
        cls, make: Callable[[Points, bool], _core.Curve], points: Data, closed: bool
    ) -> "Curve":
        matrix, columns = table(points, "points")
        with naming(columns):
            return cls(make(matrix, flag(closed, "closed")), columns)

    @property
    def length(self) -> float:
        """The length from start to end, or once round a loop."""
        return self._core.length

    @property
    def closed(self) -> bool:
        """Whether it is a loop."""
        return self._core.closed

    @property
    def dimensions(self) -> int:
        """The number of columns."""
        return self._core.dimensions

    @property
    def columns(self) -> Names | None:
        """The columns' names, or None if the data had none."""
        return self._columns

    @property
    def lonlat(self) -> tuple[int, int] | None:
        """On the globe, the indices of the longitude and latitude columns. Otherwise None."""
        columns = self._core.lonlat
        return None if columns is None else (columns.longitude, columns.latitude)

    @property
    def scale(self) -> Floats:
        """What each column is divided by before distances are measured: 1 unless standardised."""
        return np.array(self._core.scale)

    @property
    def roughness(self) -> float:
        """The integral of squared curvature over arc length."""
        return self._core.roughness

    @property
    def vertices(self) -> Floats:
        """A fine polyline along the curve. A closed curve repeats its first vertex last."""
        return self._core.vertices()

    def __call__(self, position: ArrayLike) -> Floats:
        """`curve(position)` gives the point at each position.

        Args:
            position: A number, or an array of any shape. Positions wrap round a loop, and stop at
                an open end.
        """
        return _along(self._core.at, position)

    def tangent(self, position: ArrayLike) -> Floats:
        """The unit vector along the curve at each position.

        Args:
            position: A number, or an array of any shape.
        """
        return _along(self._core.tangent, position)

    def curvature(self, position: ArrayLike) -> Floats:
        """One over the radius of the bend at each position.

        Args:
            position: A number, or an array of any shape.
        """
        return _along(self._core.curvature, position)

    def project(
        self,
        y: Data,
        *,
        time: ArrayLike | None = None,
        passes: ArrayLike | None = None,
        missing: Missing = DEFAULT_MISSING,
        threads: int | None = None,
    ) -> "Projection":
        """Place rows on the curve, each at its nearest point. A tie goes to the smaller position.

        Without `time`, a row's result does not depend on the other rows.

        Args:
            y: The rows. If both they and the curve have column names, columns are matched by name:
                any others are ignored, and an absent one is an error. Otherwise they are taken in
                order. A Dask array or data frame gives lazy results.
            time: As in `midline.fit`. Each row then goes to the nearest point of the stretch that
                its time allows. Only the order of these times counts, and not how they relate to
                the fit's.
            passes: As in `midline.fit`.
            missing: As in `midline.fit`.
            threads: As in `midline.fit`.

        Returns:
            A `midline.Projection`.
        """
        policy = choice(missing, "missing", _core.Missing)
        if is_dask(y):
            from midline import _dask

            points, columns = matched(y, "y", self, lazy=True, besides=(time, passes))
            if time is not None:
                points = _dask.sized(points)
            if timed := _dask.timing(*_timing_columns(y, time, passes), points):
                *lazy, offset = _dask.project_in_time(self, points, columns, missing, timed)
            else:
                *lazy, offset = _dask.project(self, points, columns, missing)
            sided = self.dimensions == 2 or self.lonlat is not None
            return Projection(self, *lazy, offset=offset if sided else None)
        points, columns = matched(y, "y", self, besides=(time, passes))
        timing = timing_in(y, time, passes, len(points))
        with naming(columns):
            rows = self._core.project(points, (None, *timing), policy, thread_count(threads))
        return Projection(
            self,
            rows.position,
            rows.distance,
            rows.outlier,
            offset=offsets_of(rows),
            index=index_of(y),
        )

    def to_json(self) -> str:
        """The curve as JSON text. Reading it back gives exactly the same curve."""
        return _core.SavedCurve(self._core, self._columns, self._origin, self._space).to_json()

    @classmethod
    def from_json(cls, text: str | bytes) -> "Curve":
        """Read a curve from JSON.

        Args:
            text: What `to_json` gave, or the contents of a curve file.
        """
        return cls._opened(_saved.decode(text, "curve"))

    @classmethod
    def _opened(cls, saved: _core.SavedCurve) -> "Curve":
        return cls(saved.curve, tuple(saved.columns or ()) or None, saved.fit, saved.space)

    def save(self, path: str | PathLike[str]) -> None:
        """Write a curve file, which Python, R and the command line can all read.

        Args:
            path: The file. It is written whole or not at all.
        """
        _saved.save(path, self.to_json())

    @classmethod
    def load(cls, path: str | PathLike[str]) -> "Curve":
        """Read a curve file.

        Args:
            path: The file.

        Raises:
            InputError: It is damaged, holds a tree, or is in a later midline's format.
        """
        return _saved.load(path, cls.from_json)

    def __reduce__(self) -> tuple[Callable[[str], "Curve"], tuple[str]]:
        return self.from_json, (self.to_json(),)

    def __repr__(self) -> str:
        kind = "spline" if self._core.degree == 3 else "polyline"
        length = f"{self.length:.4g}" if self.lonlat is None else f"{self.length:,.0f} m"
        return (
            f"<Curve: {'closed' if self.closed else 'open'} {kind} of length {length} "
            f"in {describe_columns(self.dimensions, self.columns)}>"
        )


@dataclass(frozen=True, eq=False, repr=False)
class Projection:
    """Where rows lie on a curve, as `midline.Curve.project` returns it.

    A row that was dropped for a missing value has NaN for its position and distance.

    Attributes:
        curve: The `midline.Curve`.
        position: For each row, the length along the curve to its nearest point, from 0 to
            `curve.length`.
        distance: The Euclidean distance to that point.
        offset: The same, positive to the left of the curve. None unless there are two columns, or
            the curve is on the globe.
        outlier: Whether the row is far beyond the scatter of the fitted rows around its position.
            Only a fitted curve flags outliers.
        index: The rows' pandas index, if they had one.
    """

    curve: Curve
    position: Floats
    distance: Floats
    outlier: NDArray[np.bool_]
    offset: Floats | None = field(default=None, kw_only=True)
    index: Any = field(default=None, kw_only=True)

    @cached_property
    def projected(self) -> Floats:
        """Each row's nearest point on the curve, n x d. Computed when first asked for."""
        if is_dask(self.position):
            from midline import _dask

            return cast(Floats, _dask.points_at(self.curve, self.position))
        return self.curve(self.position)

    def compute(self) -> Self:
        """The same with NumPy arrays in place of any Dask arrays, from one read of the rows."""
        if is_dask(self.position):
            from midline import _dask

            return _dask.compute(self)
        return self

    def __repr__(self) -> str:
        return f"<Projection: {describe_rows(self)}>"


def matched(
    x: Data, what: str, curve: Curve, lazy: bool = False, besides: tuple[Any, ...] = ()
) -> tuple[Points, Names | None]:
    """The rows of `x` with the curve's columns in the curve's order, and the columns' names.

    Columns that are named in `besides` have another role.
    """
    wanted, others = curve.columns, {name for name in besides if isinstance(name, str)}
    if wanted is None and others and (labels := labels_of(x)):
        wanted = tuple(label for label in labels if label not in others)
    points, columns = matrix_of(x, what, wanted, lazy)
    if points.shape[1] != curve.dimensions:
        raise InputError(
            f"the table has {describe_columns(points.shape[1], columns)}, "
            f"but the curve has {describe_columns(curve.dimensions, curve.columns)}"
        )
    return points, columns or curve.columns


def timing_in(y: Data, time: Any, passes: Any, rows: int) -> Timing:
    return Timing.of(*_timing_columns(y, time, passes), rows)


def _timing_columns(y: Data, time: Any, passes: Any) -> tuple[Any, Any]:
    time, passes = column_or_values(y, time, "time"), column_or_values(y, passes, "passes")
    require_same_rows(y, time=time, passes=passes)
    return time, passes


def offsets_of(rows: _core.Projection) -> Floats | None:
    return rows.offset if len(rows.offset) == len(rows.position) else None


def require_computed(rows: Placed) -> None:
    if is_dask(rows.position):
        raise InputError(
            "this fit's rows are Dask arrays, but here they must be in memory. Pass x.compute() "
            "and fit.compute() if they fit, or else fit a sample of the rows"
        )


def describe_lazy(values: Any) -> str:
    count = values.shape[0]
    return f"{'rows' if math.isnan(count) else plural(count, 'row')} on Dask, not yet computed"


def describe_rows(rows: Projection) -> str:
    if is_dask(rows.position):
        return describe_lazy(rows.position)
    return _core.describe_rows(
        len(rows.position), int(rows.outlier.sum()), 0, int(np.isnan(rows.position).sum())
    )


def _along(method: Callable[[Floats], Floats], position: ArrayLike) -> Floats:
    positions = floats(position, "a position")
    values = method(positions.ravel())
    return values.reshape(positions.shape + values.shape[1:])[()]
