"""Users' covariates, samples and groups, as the numbers that the core takes."""

from collections.abc import Mapping
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from midline._errors import InputError
from midline._input.arrays import Floats, Names, floats, labels_of
from midline._input.clusters import Codes, as_label, distinct
from midline._input.times import per_row


class Labels(NamedTuple):
    """The distinct labels as text, and each row's index into them, or -1."""

    names: Names
    codes: Codes


def labels_from(values: Any, what: str, rows: int) -> Labels:
    """In the order of their categories if they have any, and otherwise sorted."""
    found, inverse = distinct(per_row(values, what, rows))
    labels = [as_label(value) for value in found]
    known = {label for label in labels if label not in (None, "")}
    given = map(as_label, getattr(getattr(values, "dtype", None), "categories", ()))
    order = [label for label in given if label in known] or sorted(
        known, key=lambda label: (0, label) if isinstance(label, Real) else (1, str(label))
    )
    code = {label: place for place, label in enumerate(order)}
    codes = np.array([code.get(label, -1) for label in labels], np.int32)
    return Labels(tuple(map(str, order)), codes[inverse])


def columns_of(covariates: Any, rows: int) -> dict[str, Any]:
    """By name, from a data frame, a dict, a matrix, a list of columns, or one column."""
    if covariates is None:
        return {}
    if isinstance(covariates, Mapping):
        return {str(name): values for name, values in covariates.items()}
    if (labels := labels_of(covariates)) is not None:
        return {str(label): covariates[label] for label in labels}
    if isinstance(covariates, list | tuple) and all(np.shape(c) == (rows,) for c in covariates):
        columns = list(covariates)
    elif np.ndim(covariates) == 2:
        columns = list(
            np.asanyarray(covariates, None if hasattr(covariates, "dtype") else object).T
        )
    else:
        columns = [covariates]
    names = [getattr(each, "name", None) or f"covariate {k}" for k, each in enumerate(columns)]
    if len(set(names)) < len(names):
        raise InputError("have the same name twice", option="covariates")
    return dict(zip(map(str, names), columns, strict=True))


def covariate_from(name: str, values: Any, rows: int) -> tuple[str, Floats | None, Codes | None]:
    """Its name, and its numbers or else its labels. Categories are labels, whatever they hold."""
    array = per_row(values, "covariates", rows)
    numeric = array.dtype.kind in "iuf" or (
        array.dtype.kind == "O"
        and all(isinstance(as_label(value), Real | None) for value in distinct(array)[0])
    )
    if numeric and not hasattr(getattr(values, "dtype", None), "categories"):
        return name, floats(array, name), None
    return name, None, labels_from(values, "covariates", rows).codes
