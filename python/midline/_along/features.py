"""Users' features, dense or sparse, as the core reads them. SciPy is never imported."""

from collections.abc import Iterable
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from midline import _core
from midline._errors import InputError
from midline._input.arrays import Floats, Names, Points, is_dask, labels_of, quoted, table
from midline._input.options import thread_count

# A feature's name or index, or several.
Which: TypeAlias = str | int | Iterable[str | int]

_READ_IN_PLACE = (np.float64, np.float32, np.int32, np.int64)


class Features(NamedTuple):
    """`matrix` is a NumPy array, or a CSR or CSC matrix."""

    matrix: Any
    names: Names | None

    def for_core(self) -> Points | _core.Compressed:
        matrix = self.matrix
        if isinstance(matrix, np.ndarray):
            return matrix
        # Narrow integers and booleans widen; the zeros stay unstored.
        kind = matrix.dtype if matrix.dtype in _READ_IN_PLACE else np.float64
        return _core.Compressed(
            matrix.shape[0],
            matrix.shape[1],
            matrix.format == "csr",
            np.ascontiguousarray(matrix.indptr),
            np.ascontiguousarray(matrix.indices),
            np.ascontiguousarray(matrix.data, kind),
        )

    def depth(self, threads: int | None) -> Floats | None:
        """Numbers that rise with each row's sequencing depth, if these look like counts."""
        found = _core.depth_of(self.for_core(), thread_count(threads))
        return found if found.size else None

    def take(self, rows: NDArray[np.intp], columns: list[int]) -> NDArray[np.float64]:
        """A small dense part."""
        part = self.matrix[:, columns][rows]
        return np.asarray(part if isinstance(part, np.ndarray) else part.toarray(), np.float64)


def features_of(x: Any, names: Iterable[str] | None = None) -> Features:
    """A matrix with a column for each feature. `names` replaces those of a data frame."""
    if hasattr(type(x), "obsm"):
        raise InputError(
            "features is an AnnData. Use midline.tl.trends, or pass its X or a layer, with "
            "names=its var_names"
        )
    labels = labels_of(x)
    if _is_sparse_frame(x):
        x = x.sparse.to_coo()
    if hasattr(type(x), "tocsr"):
        matrix = _compressed(x)
    else:
        if labels is None and not is_dask(x) and np.ndim(x) == 1:
            labels, x = [getattr(x, "name", None)], np.asanyarray(x)[:, None]
        matrix = table(x, "features", each="a feature").points
    if names is None:
        named = labels is not None and all(isinstance(label, str) for label in labels)
        return Features(matrix, tuple(labels or ()) if named else None)
    # Names may repeat, as gene symbols do.
    given = tuple(names)
    if isinstance(names, str) or not all(isinstance(name, str) for name in given):
        raise InputError("names must be a list of strings")
    if len(given) != matrix.shape[1]:
        raise InputError(f"there are {len(given):,} names for {matrix.shape[1]:,} features")
    return Features(matrix, tuple(map(str, given)))


def indices_of(which: Which, names: Names | None, count: int) -> list[int]:
    """Features given by name, by index or by a mask, as indices."""
    wanted = list(which) if isinstance(which, Iterable) and not isinstance(which, str) else [which]
    if len(wanted) == count and all(isinstance(each, bool | np.bool_) for each in wanted):
        return np.flatnonzero(np.array(wanted)).tolist()
    places: dict[str, list[int]] = {}
    for index, name in enumerate(names or ()):
        places.setdefault(name, []).append(index)

    def index_of(each: object) -> int:
        if isinstance(each, str):
            if names is None:
                raise InputError(f"the features have no names, so give {each!r} by its index")
            if each not in places:
                raise InputError(f"no feature is named {quoted([each])}. There are {quoted(names)}")
            if len(places[each]) > 1:
                raise InputError(f"features {places[each]} are all {quoted([each])}. Give an index")
            return places[each][0]
        if isinstance(each, bool) or not isinstance(each, int | np.integer):
            raise InputError(f"a feature is given by its name or its index, not {each!r}")
        if not -count <= each < count:
            raise InputError(f"there is no feature {each}: they are numbered from 0 to {count - 1}")
        return int(each) % count

    return [index_of(each) for each in wanted]


def _is_sparse_frame(x: Any) -> bool:
    kinds = getattr(x, "dtypes", ()) if hasattr(type(x), "columns") else ()
    return len(kinds) > 0 and all(getattr(kind, "fill_value", None) == 0 for kind in kinds)


def _compressed(x: Any) -> Any:
    if x.dtype.kind not in "biuf":
        raise InputError(f"a feature must be a real number, not {x.dtype}")
    matrix = x.reshape(-1, 1) if x.ndim == 1 else x
    return matrix if matrix.format in ("csr", "csc") else matrix.tocsc()
