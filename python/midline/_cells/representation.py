"""Chooses the coordinates of the cells, in an AnnData or in a file that is laid out like one.

The columns of `obsm["X_pca"]` are named X_pca_1, X_pca_2, ..., and those of X by their genes. So a
saved curve says by its columns where the coordinates of new cells are to be found.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from midline._errors import InputError, named
from midline._input import options as _options
from midline._input.arrays import Names, Points, is_dask, quoted, table
from midline._reference import NO_LOADINGS, Loadings
from midline._words import plural

# As in scanpy, X serves without a PCA only if it is no wider than one.
_MOST_GENES = 50


class Choice(NamedTuple):
    """What the user asked for. None leaves the default."""

    use_rep: str | None = None
    n_pcs: int | None = None
    layer: str | None = None


class Representation(NamedTuple):
    """Some columns of `obsm[use_rep]`, or for "X" of X or a layer."""

    use_rep: str
    layer: str | None
    columns: Sequence[int]
    names: Names

    @property
    def params(self) -> dict[str, Any]:
        return {"use_rep": self.use_rep, "n_pcs": len(self.columns), "layer": self.layer}

    def read(self, data: Any) -> Points:
        """Dense, and a view where the columns are the leading ones of an array in memory."""
        matrix, picked = matrix_in(data, self.use_rep, self.layer), list(self.columns)
        if isinstance(matrix, pd.DataFrame):
            return table(matrix.iloc[:, picked], self.use_rep).points
        if picked == list(range(len(picked))):
            values = in_memory(matrix[:, : len(picked)])
        else:
            rising, order = np.unique(picked, return_inverse=True)  # HDF5 reads in no other order
            values = in_memory(matrix[:, rising])[:, order]
        return table(values.toarray() if hasattr(values, "toarray") else values, "X").points

    def loadings(self, data: Any) -> Loadings:
        """Those of scanpy's PCA, if these are its components."""
        if self.use_rep != "X_pca" or "PCs" not in data.varm:
            return NO_LOADINGS
        values = np.asarray(data.varm["PCs"], float)
        if max(self.columns) >= values.shape[1]:
            return NO_LOADINGS
        return tuple(map(str, data.var_names)), values[:, list(self.columns)]


def choose(data: Any, choice: Choice) -> Representation:
    """The coordinates to fit."""
    use_rep = _named(data, choice) or _default(data)
    names = column_names(data, use_rep, choice.layer)
    count = len(names) if choice.n_pcs is None else _options.count(choice.n_pcs, "n_pcs")
    if use_rep == "X" and choice.n_pcs is not None:
        raise InputError(
            "counts components, but the coordinates are genes. Leave it out", option="n_pcs"
        )
    if not 0 < count <= len(names):
        raise InputError(
            f"must be from 1 to {len(names)}, the width of {quoted([use_rep])}, not {count}",
            option="n_pcs",
        )
    if len(set(names[:count])) < count:
        raise InputError("some coordinates have the same name. Run var_names_make_unique() first")
    return Representation(use_rep, choice.layer, range(count), names[:count])


def match(data: Any, wanted: Names | None, dimensions: int, choice: Choice) -> Representation:
    """A fit's coordinates: found by name or, in an obsm entry that was asked for, in order."""
    if choice.n_pcs not in (None, dimensions):
        raise InputError(
            f"the fit has {plural(dimensions, 'column')}, so leave out {named('n_pcs')}"
        )
    given = _named(data, choice)
    if wanted is not None:
        lack = None
        for use_rep in [given] if given else _matrices(data):
            names = column_names(data, use_rep, choice.layer)
            places = {name: place for place, name in enumerate(names)}
            if absent := [name for name in wanted if name not in places]:
                # Taken in order, other genes or too few components would pass for the fit's.
                if len(absent) < len(wanted) or given == "X":
                    lack = f"{quoted([use_rep])} lacks the fit's {quoted(absent)}"
                continue
            if pd.Index(names).isin(wanted).sum() > len(wanted):
                raise InputError("some of the fit's columns are here twice. Keep one of each")
            return Representation(use_rep, choice.layer, [places[name] for name in wanted], wanted)
        if lack is not None:
            raise InputError(lack)
        if given is None:
            raise InputError(
                f"the cells lack the fit's coordinates {quoted(wanted, 3)}. Put them in the fit's "
                f"space, with its own PCA, or say with {named('use_rep')} which entry of obsm "
                "holds them"
            )
    use_rep = given or _default(data)
    names = column_names(data, use_rep, choice.layer)
    if len(names) < dimensions or (use_rep == "X" and len(names) > dimensions):
        raise InputError(
            f"the fit has {plural(dimensions, 'column')}, but {quoted([use_rep])} has {len(names)}"
        )
    return Representation(use_rep, choice.layer, range(dimensions), names[:dimensions])


def column_names(data: Any, use_rep: str, layer: str | None = None) -> Names:
    matrix = matrix_in(data, use_rep, layer)
    if len(getattr(matrix, "shape", ())) != 2:
        raise InputError(
            f"{quoted([use_rep])} is no matrix. Choose another with {named('use_rep')}"
        )
    if use_rep == "X":
        return tuple(map(str, data.var_names))
    if isinstance(matrix, pd.DataFrame) and matrix.columns.inferred_type == "string":
        return tuple(matrix.columns)
    return tuple(f"{use_rep}_{index + 1}" for index in range(matrix.shape[1]))


def matrix_in(data: Any, use_rep: str = "X", layer: str | None = None) -> Any:
    """As it is stored, which may be on disk."""
    if use_rep != "X":
        return data.obsm[use_rep]
    layers = [name for name in data.layers if name is not None]
    if layer is None and data.X is not None:
        return data.X
    if layer not in layers:
        lack = (
            "there is no X" if layer is None else f"{named('layer')} {quoted([layer])} is unknown"
        )
        raise InputError(f"{lack}. The layers are: {quoted(layers) or 'none'}")
    return data.layers[layer]


def in_memory(matrix: Any) -> Any:
    """An array or a sparse matrix, which stays sparse."""
    if is_dask(matrix):
        return matrix.compute()
    if hasattr(matrix, "to_memory"):
        return matrix.to_memory()
    return matrix if hasattr(matrix, "toarray") else np.asanyarray(matrix)


def obsm_key(data: Any, name: str, what: str) -> str:
    """As in scanpy, "umap" may stand for "X_umap"."""
    for key in (name, f"X_{name}"):
        if isinstance(key, str) and key in data.obsm:
            return key
    raise InputError(
        f"{quoted([name])} is not in obsm, which has {quoted(list(data.obsm)) or 'nothing'}",
        option=what,
    )


def _named(data: Any, choice: Choice) -> str | None:
    if choice.layer is not None and choice.use_rep not in (None, "X"):
        raise InputError(
            f"pass either {named('use_rep')} or {named('layer')}, not both: each names the "
            "coordinates"
        )
    if choice.layer is not None or choice.use_rep == "X":
        return "X"
    return None if choice.use_rep is None else obsm_key(data, choice.use_rep, "use_rep")


def _default(data: Any) -> str:
    if "X_pca" in data.obsm:
        return "X_pca"
    if 0 < len(data.var_names) <= _MOST_GENES:
        return "X"
    raise InputError(
        f'obsm has no "X_pca", and X has {plural(len(data.var_names), "gene")}. Run scanpy\'s '
        f"pp.pca first, or set {named('use_rep')} to one of {quoted([*data.obsm, 'X'])}"
    )


def _matrices(data: Any) -> Iterator[str]:
    yield from (key for key in data.obsm if len(getattr(data.obsm[key], "shape", ())) == 2)
    if data.X is not None:
        yield "X"


def fitted_choice(entry: Any) -> Choice:
    """Where a stored fit took its coordinates from."""
    return Choice(entry["params"].get("use_rep") or None, layer=entry["params"].get("layer"))
