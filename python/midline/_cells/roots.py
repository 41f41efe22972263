"""Finds the cells that `root` names, in an AnnData or in a file that is laid out like one."""

import warnings
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from midline._cells.columns import column, require_order
from midline._cells.records import entries, scanpy_root
from midline._errors import FitWarning, InputError, named
from midline._input import clusters as _clusters
from midline._input import options as _options
from midline._input.arrays import quoted

Mask = NDArray[np.bool_]

_MOST_LABELS = 30
_MOST_COLUMNS = 8


def root_cells(adata: Any, root: Any, groupby: str | None = None) -> list[int] | None:
    """The indices for names, indices, a mask or labels. Without any, those of scanpy's root."""
    if root is None:
        if groupby is not None:
            raise InputError("groupby says which column has the root's label, so it needs root")
        return scanpy_root(adata.uns, adata.n_obs)
    values = _values(root)
    if values.empty:
        raise InputError("root selects no cell")
    if groupby is not None:
        mask = _in_column(column(adata.obs, groupby, "groupby"), values.tolist())
    elif pd.api.types.is_bool_dtype(values):
        require_order(root, adata.obs_names, "root", "obs_names")
        if len(values) != adata.n_obs:
            raise InputError(f"root is a mask of {len(values):,} values for {adata.n_obs:,} cells")
        mask = values.fillna(False).to_numpy(bool)
    elif all(isinstance(value, str) for value in values):
        mask = _named(adata, values.unique().tolist())
    elif np.asarray(values).dtype.kind in "iu":
        return _options.root_rows(np.asarray(values), adata.n_obs)
    else:
        raise InputError(
            "root must be cell names, indices, a mask or a cluster's label. A label that is not "
            "text needs groupby"
        )
    return _options.root_rows(mask, adata.n_obs)


def warn_if_label(adata: Any, root: Any, groupby: str | None) -> None:
    """An integer is a cell's index, but Leiden's labels look the same. For a checked `root`."""
    if groupby is not None or not isinstance(root, Integral) or int(root) >= adata.n_obs:
        return
    for name, series in _label_columns(adata).items():
        members = series.isin([str(root), root]).to_numpy()
        if members.any() and not members[int(root)]:
            warnings.warn(
                f"root={root} was taken as the cell with that index, which is not in cluster "
                f'"{root}" of {quoted([name])}. For the cluster, pass root="{root}", '
                f"groupby={quoted([name])}. For the cell without this warning, pass root=[{root}]",
                FitWarning,
                stacklevel=3,
            )
            return


def _values(root: Any) -> Any:
    given = list(root) if isinstance(root, set | frozenset) else _options.unwrapped(root)
    return pd.Series(given if pd.api.types.is_list_like(given) else [given])


def labelled(series: Any, wanted: list[Any]) -> Mask:
    """The cells that have any of these labels. True may be written in any case."""
    if pd.api.types.is_bool_dtype(series):
        wanted = [str(each).capitalize() for each in wanted]
    codes, labels = _labels(series)
    found = {_clusters.name_of(each, labels) for each in wanted}
    return np.isin(codes, [code for code, label in enumerate(labels) if str(label) in found])


def _labels(series: Any) -> tuple[Any, list[Any]]:
    codes, labels = pd.factorize(series, sort=isinstance(series.dtype, pd.CategoricalDtype))
    return codes, [_clusters.as_label(label) for label in labels]


def _in_column(series: Any, wanted: list[Any]) -> Mask:
    if unknown := [str(each) for each in wanted if not labelled(series, [each]).any()]:
        raise InputError(
            f"no cell has {quoted(unknown)} in {quoted([series.name])}. Choose root from "
            f"{quoted([*map(str, _labels(series)[1])], _MOST_LABELS)}"
        )
    return labelled(series, wanted)


def _named(adata: Any, wanted: list[str]) -> Mask:
    """Text that may be names or labels must mean the same cells either way."""
    columns = _label_columns(adata)
    meanings: dict[str | None, Mask] = {}
    for name, series in [(None, adata.obs_names), *columns.items()]:
        mask = np.asarray(series.isin(wanted))
        if series[mask].nunique() == len(wanted):
            meanings[name] = mask
    if not meanings:
        raise _unknown(adata, wanted, columns)
    first, *others = meanings.values()
    if any((mask != first).any() for mask in others):
        labels = quoted([name for name in meanings if name is not None])
        raise InputError(
            f"root {quoted(wanted)} is {'the name of a cell and ' * (None in meanings)}a label in "
            f"{labels}. Say which column with {named('groupby')}"
            + ", or give the cell's index"
            * (None in meanings)
        )
    if list(meanings) == [None] and first.sum() > len(wanted):
        raise InputError(
            f"several cells share a name in root {quoted(wanted)}. Run "
            "adata.obs_names_make_unique(), or give indices"
        )
    return first


def _label_columns(adata: Any) -> dict[str, Any]:
    """Our own are left out, so that a second run reads the root as the first did."""
    ours = {name for entry in entries(adata.uns).values() for name in entry["wrote"].get("obs", ())}
    return {
        name: series.cat.rename_categories(str) if series.dtype == "category" else series
        for name, series in adata.obs.items()
        if series.dtype.kind == "O" and name not in ours
    }


def _unknown(adata: Any, wanted: list[str], columns: dict[str, Any]) -> InputError:
    absent = [name for name in wanted if name not in adata.obs_names]
    choices = [
        f"{quoted([name])} has {quoted(sorted(map(str, series.dropna().unique())), _MOST_LABELS)}"
        for name, series in columns.items()
        if series.nunique() < adata.n_obs
    ]
    return InputError(
        f"root {quoted(absent)} is neither the name of a cell, such as "
        f"{quoted(list(adata.obs_names[:1]))}, nor a label within one column of obs"
        + "".join(f". {choice}" for choice in choices[:_MOST_COLUMNS])
    )
