"""Users' cluster labels, as the codes and names that the core takes."""

import re
from collections import Counter
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from midline import _core
from midline._arrays import quoted
from midline._errors import InputError

Label: TypeAlias = Hashable
Codes: TypeAlias = NDArray[np.int32]

_UNLABELLED = ("", "-1")
_DIGITS = re.compile(r"([0-9]+)")


class Clusters(NamedTuple):
    """The distinct labels in order, and each row's index into them, or -1."""

    labels: tuple[Label, ...]
    codes: Codes


def encode(clusters: Any, rows: int) -> Clusters:
    """Only the distinct values are looked at in Python, so a million rows cost little."""
    found, inverse = _distinct(_per_row(clusters, rows))
    plain: list[Label | None] = []
    labels: set[Label] = set()
    for label in map(as_label, found):
        plain.append(label)
        if label is not None:
            labels.add(label)
        if len(labels) > _core.most_clusters:
            raise InputError(
                f"clusters has over {_core.most_clusters} distinct labels, which is the limit. "
                "Pass each row's group, not its name or a measurement"
            )
    if not labels:
        raise InputError("no row has a cluster. Leave clusters out to have them found")
    ordered = tuple(sorted(labels, key=_natural))
    require_distinct(ordered)
    code = {label: index for index, label in enumerate(ordered)}
    return Clusters(ordered, np.array([code.get(each, -1) for each in plain], np.int32)[inverse])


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
    """A plain Python value, or None for a mark of no cluster."""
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
    return None if str(value) in _UNLABELLED else value


def name_of(wanted: Any, labels: Sequence[Label]) -> str:
    """The text of the label that `wanted` means. The core refuses any other, and lists them."""
    label = as_label(wanted)
    text, names = str(wanted if label is None else label), [str(each) for each in labels]
    if text in names:
        return text
    # Two texts are never the same label: "1.1" and "1.10" are different subclusters.
    equal = [
        name
        for each, name in zip(labels, names, strict=True)
        if not (isinstance(each, str) and isinstance(label, str)) and _same_number(name, text)
    ]
    return equal[0] if len(equal) == 1 else text


def require_distinct(labels: Sequence[Label]) -> None:
    if twice := [text for text, times in Counter(map(str, labels)).items() if times > 1]:
        raise InputError(
            f"more than one label reads {quoted(twice)}. Give all the labels one type, such as text"
        )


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


def _distinct(values: Sequence[Any] | NDArray[Any]) -> tuple[list[Any], NDArray[np.intp]]:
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


def _natural(label: Label) -> tuple[Any, ...]:
    """Numbers by value, then text with its runs of digits by value: 2C comes before 16C."""
    if isinstance(label, int | float):
        return 0, label
    parts: list[Any] = _DIGITS.split(str(label))
    parts[1::2] = [(len(digits := run.lstrip("0")), digits) for run in parts[1::2]]
    return 1, parts, str(label)


def _same_number(first: str, second: str) -> bool:
    try:
        return float(first) == float(second)
    except ValueError:
        return False
