"""Values for each cell or gene, given by a column's name or in full."""

from typing import Any

import pandas as pd
from pandas.api.types import is_list_like

from midline._errors import InputError
from midline._input.arrays import quoted


def column(frame: Any, name: str, what: str, slot: str = "obs") -> Any:
    if is_list_like(name):
        raise InputError(f"{what} must be the name of a column of {slot}. Store the values there")
    if not isinstance(name, str) or name not in frame:
        raise InputError(
            f"{what} {quoted([str(name)])} is not a column of {slot}, which has "
            f"{quoted([str(each) for each in frame], 30) or 'none'}"
        )
    return frame[name]


def per_cell(adata: Any, values: Any, what: str) -> Any:
    """The name of a column of obs, or values in the cells' order."""
    if isinstance(values, str):
        return column(adata.obs, values, what)
    require_order(values, adata.obs_names, what, "obs_names")
    return values


def require_order(values: Any, names: Any, what: str, axis: str) -> None:
    if isinstance(values, pd.Series) and not values.index.equals(names):
        raise InputError(
            f"the index of {what} is not adata.{axis}. To match by name, pass "
            f"{what}.loc[adata.{axis}]; to take the values in order, pass {what}.to_numpy()"
        )
