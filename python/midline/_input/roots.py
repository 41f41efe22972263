"""Users' `root` and `ends` of lineages, as the names and rows that the core takes."""

from collections.abc import Hashable, Iterable
from typing import Any

from midline._errors import InputError
from midline._input import options as _options
from midline._input.arrays import Data, quoted
from midline._input.clusters import Clusters, name_of
from midline._input.indexes import require_same_rows

_MOST_LISTED = 30


def root_labels(root: Any, given: Clusters) -> list[str]:
    """One label or several. The core judges text, but a list of anything else may be of rows."""
    known = [str(label) for label in given.labels]
    if root is not None and not _is_several(root, given):
        return [name_of(root, given.labels)]
    names = []
    for each in () if root is None else root:
        names.append(name_of(each, given.labels) if isinstance(each, Hashable) else "")
        if not isinstance(each, str) and names[-1] not in known:
            names = []
            break
    if not names:
        raise InputError(
            "root must be the label of the cluster where the lineages begin, or a list of such "
            f"labels, from {quoted(known, _MOST_LISTED)}. To name rows, pass root_rows"
        )
    return sorted(names) if isinstance(root, set | frozenset) else list(dict.fromkeys(names))


def root_rows(root: Any, x: Data, rows: int) -> list[int]:
    first = root[0] if isinstance(root, list | tuple) and root else root
    if first is None or isinstance(first, str):
        raise InputError(
            "without clusters, root must give the rows where the lineages begin: an index, a list "
            "of them, or a mask"
        )
    require_same_rows(x, root=root)
    return _options.root_rows(root, rows)


def end_labels(ends: Any, given: Clusters | None) -> list[str]:
    if ends is None:
        return []
    wanted = list(ends) if _is_several(ends, given) else [ends]
    if given is None and wanted:
        raise InputError("ends names clusters by their labels, so it needs clusters")
    return [name_of(end, given.labels if given else ()) for end in wanted]


def _is_several(value: Any, given: Clusters | None) -> bool:
    """A tuple may itself be a label."""
    if isinstance(value, str | bytes) or not isinstance(value, Iterable):
        return False
    if given is not None and isinstance(value, tuple | frozenset):
        return str(value) not in map(str, given.labels)
    return getattr(value, "ndim", 1) > 0
