"""Users' cluster labels, as the codes and names that the core takes."""

from collections.abc import Hashable, Sequence
from itertools import islice
from numbers import Real
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from midline import _core
from midline._errors import InputError

Label: TypeAlias = Hashable
Codes: TypeAlias = NDArray[np.int32]


class Clusters(NamedTuple):
    """The distinct labels in order, and each row's index into them, or -1."""

    labels: tuple[Label, ...]
    codes: Codes


def encode(clusters: Any, rows: int) -> Clusters:
    """Only the distinct values are looked at in Python, so a million rows cost little."""
    found, inverse = distinct(_per_row(clusters, rows))
    # The core refuses too many labels, so it need not be shown them all.
    known = (label for label in map(as_label, found) if label is not None)
    labels = list(dict.fromkeys(islice(known, 4 * _core.most_clusters)))
    order = _core.order_labels([for_core(label) for label in labels])
    code = {labels[index]: place for place, index in enumerate(order)}
    codes = np.array([code.get(as_label(value), -1) for value in found], np.int32)
    return Clusters(tuple(code), codes[inverse])


def as_fitted(found: _core.Lineages, given: Clusters | None) -> Clusters:
    """The clusters of a result. A label that was not split keeps the user's own value."""
    if given is None:
        return Clusters(tuple(range(len(found.centres))), found.clusters)
    sources = (given.labels[source] for source in found.sources)
    labels = tuple(
        source if str(source) == name else name
        for source, name in zip(sources, found.labels, strict=True)
    )
    return Clusters(labels, found.clusters if len(found.clusters) else given.codes)


def as_label(value: Any) -> Label | None:
    """A plain Python value, or None for a missing one."""
    if isinstance(value, np.datetime64 | np.timedelta64):
        return None if np.isnat(value) else str(value)  # item() may give bare nanoseconds
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, bytes):
        value = value.decode(errors="backslashreplace")
    # One missing value turns a column of integers into floats.
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if value is None or type(value).__name__ == "NAType" or value != value:  # pandas.NA, NaN
        return None
    label: Label = value
    return label


def for_core(label: Any) -> _core.Label:
    return _core.Label(str(label), float(label) if isinstance(label, Real) else None)


def name_of(wanted: Any, labels: Sequence[Label]) -> str:
    """The text of the label that `wanted` means. The core refuses any other, and lists them."""
    label = for_core(wanted if (plain := as_label(wanted)) is None else plain)
    index = _core.find_label([for_core(each) for each in labels], label)
    return label.text if index is None else str(labels[index])


def _per_row(clusters: Any, rows: int) -> Sequence[Any] | NDArray[Any]:
    # NumPy would turn a list's numbers and NaN into text if it held any.
    values = clusters if isinstance(clusters, list | tuple) else np.asanyarray(clusters)
    shape = values.shape if isinstance(values, np.ndarray) else (len(values),)
    if shape != (rows,):
        advice = ". For a matrix of memberships, pass its argmax(axis=1)" * (len(shape) == 2)
        raise InputError(
            f"clusters must have one label for each of the {rows} rows, not shape {shape}{advice}"
        )
    return values


def distinct(values: Sequence[Any] | NDArray[Any]) -> tuple[list[Any], NDArray[np.intp]]:
    if isinstance(values, np.ndarray):
        if values.dtype.kind in "biufmM" and not np.ma.is_masked(values):
            found, inverse = np.unique(np.asarray(values), return_inverse=True)
            return list(found), inverse
        values = values.tolist()  # hashing text is several times quicker than sorting it
    try:
        index = {value: place for place, value in enumerate(dict.fromkeys(values))}
    except TypeError as error:
        raise InputError(f"each label must be one value, such as text ({error})") from error
    return list(index), np.fromiter(map(index.__getitem__, values), np.intp, len(values))
