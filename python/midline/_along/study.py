"""The arguments that `trends` and `compare` share, in every interface."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np

from midline import _core
from midline._along.covariates import Labels, columns_of, covariate_from, labels_from
from midline._along.features import Features, features_of, indices_of
from midline._along.positions import Positions, lineage_name, positions_of
from midline._errors import InputError
from midline._input import options as _options
from midline._input.arrays import Floats, Names, quoted, vector
from midline._input.indexes import require_same_order, require_same_rows

_Result = TypeVar("_Result")


@dataclass(frozen=True)
class Study:
    """`fitted_to` and `tested` index the features. `first` is the number of the first lineage."""

    rows: Positions
    features: Features
    groups: Any = None
    covariates: Mapping[str, Any] = field(default_factory=dict)
    samples: Any = None
    depth: Floats | None = None
    fitted_to: Sequence[int] | None = None
    tested: Sequence[int] | None = None
    df: float | None = None
    threads: int | None = None
    first: int = 0

    @property
    def group_labels(self) -> Labels | None:
        rows = len(self.rows.position)
        return None if self.groups is None else labels_from(self.groups, "groups", rows)

    @property
    def facts(self) -> dict[str, Any]:
        """The fields that every result takes from here."""
        names = self.features.names
        if names is not None and self.tested is not None:
            names = tuple(names[index] for index in self.tested)
        given = {"depth": self.depth, "samples": self.samples}
        others = (name for name, values in given.items() if values is not None)
        return {"names": names, "adjusted_for": (*self.covariates, *others)}

    def numbered(self, found: Sequence[_Result]) -> _Result | dict[int, _Result]:
        """The one result along a curve, or those of the lineages or groups by their numbers."""
        if self.groups is not None:
            return dict(enumerate(found))
        return dict(zip(self.rows.lineages, found, strict=True)) if self.rows.branched else found[0]

    def for_core(self, groups: Labels | None) -> _core.Inquiry:
        rows, count = self.rows, len(self.rows.position)
        sides: Names = ()
        if groups is not None:
            if not groups.names:
                raise InputError("has no label in any row", option="groups")
            sides = tuple(f"group {quoted([name])}" for name in groups.names)
        elif rows.branched:
            sides = tuple(
                lineage_name(number + self.first, rows.leaf(k))
                for k, number in enumerate(rows.lineages)
            )
        return _core.Inquiry(
            rows.position,
            rows.weights,
            None if groups is None else groups.codes,
            sides,
            self.features.for_core(),
            self.tested or (),
            None if self.fitted_to is None else sorted(set(self.fitted_to)),
            [covariate_from(name, values, count) for name, values in self.covariates.items()],
            self.depth,
            None if self.samples is None else labels_from(self.samples, "samples", count).codes,
            None if self.df is None else _options.number(self.df, "df"),
            rows.period,
            _options.thread_count(self.threads),
        )


def fitted_among(given: Any, count: int, find: Callable[[Any], Sequence[int]]) -> Sequence[int]:
    """The features of `fitted_to`, where True is all of them and False none."""
    return range(count if given else 0) if isinstance(given, bool | np.bool_) else find(given)


def study_of(
    position: Any,
    features: Any,
    *,
    weights: Any,
    period: float | None,
    names: Iterable[str] | None,
    covariates: Any,
    depth: Any,
    fitted_to: Any,
    **options: Any,
) -> Study:
    """From arrays and data frames. `options` are fields of a `Study`."""
    rows, matrix = positions_of(position, weights, period), features_of(features, names)
    count, width = len(rows.position), matrix.matrix.shape[1]
    columns = columns_of(covariates, count)
    per_row = {"position": position, "weights": weights, "depth": depth}
    per_row |= {name: options[name] for name in ("groups", "samples")}
    require_same_rows(features, **per_row)
    for values in columns.values():
        require_same_rows(features, covariates=values)
    for what, values in {**columns, **per_row, "features": features}.items():
        require_same_order(position, values, what)

    if depth is True:
        if (depth := matrix.depth(options["threads"])) is None:
            raise InputError(
                "cannot be read from these features, which are few or do not look like counts. "
                "Give each row's total",
                option="depth",
            )
    elif depth is not None:
        depth = None if depth is False else vector(depth, "depth", count, "rows")
    if fitted_to is not None:
        fitted_to = fitted_among(
            fitted_to, width, lambda some: indices_of(some, matrix.names, width)
        )
    return Study(rows, matrix, covariates=columns, depth=depth, fitted_to=fitted_to, **options)
