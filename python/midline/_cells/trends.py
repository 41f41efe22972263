"""Trends as records, and back. Genes that were not tested have NaN."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from midline._along.trends import Trends
from midline._cells.records import TRENDS, Record, value
from midline._errors import InputError
from midline._input.arrays import Floats

_TABLE = ("statistic", "p_value", "q_value", "log10_p", "effect", "amplitude", "peak")


def trends_key(source: str) -> str:
    return f"{source}_trends"


def trends_record(
    key: str,
    found: Trends | Mapping[int, Trends],
    genes: Sequence[str],
    tested: Sequence[int],
    source: str,
    layer: str | None = None,
) -> Record:
    """`found` may have trends for each lineage, by its number from 0.

    `genes` names every gene, and `tested` gives the indices of those in `found`. `source` is the
    key of the fit, or the column of obs, that gave the positions.
    """

    def spread(values: Floats) -> Floats:
        every = np.full((len(genes), *values.shape[1:]), np.nan)
        every[list(tested)] = values
        return every

    def table(each: Trends) -> dict[str, Floats]:
        return {name: spread(getattr(each, name)) for name in _TABLE}

    var: dict[str, Any] = {"tested": np.isin(np.arange(len(genes)), tested)}
    varm: dict[str, Any] = {}
    facts: dict[str, Any] = {"params": {"layer": layer}}
    if isinstance(found, Trends):
        var |= table(found)
        varm["coefficients"] = spread(found._coefficients.T)
        facts |= _domain(found)
    else:
        for lineage, each in found.items():
            varm[str(lineage)] = pd.DataFrame(table(each), index=list(genes))
            varm[f"{lineage}_coefficients"] = spread(each._coefficients.T)
        facts["lineages"] = {str(lineage): _domain(each) for lineage, each in found.items()}
    return Record(TRENDS, key, facts, {"var": var, "varm": varm}, source)


def stored_trends(data: Any, key: str) -> Trends | dict[int, Trends]:
    """Those of the tested genes that are now in `data`."""
    entry, tested = data.uns[key], tested_genes(data, key)

    def restored(table: Mapping[str, Any], coefficients: str, domain: Any) -> Trends:
        bare = Trends(
            names=tuple(data.var_names[tested]),
            **{name: np.asarray(table[name], float)[tested] for name in _TABLE},
            grid=domain["grid"],
            fitted=np.empty(0),
            df=float(domain["df"]),
            period=domain.get("period"),
            leaf=domain.get("leaf"),
            rows_used=int(domain["rows_used"]),
            _coefficients=np.asarray(value(data, "varm", key, coefficients))[tested].T.copy(),
        )
        return replace(bare, fitted=bare(bare.grid))

    if "lineages" not in entry:
        return restored({n: value(data, "var", key, n) for n in _TABLE}, "coefficients", entry)
    return {
        int(name): restored(value(data, "varm", key, name), f"{name}_coefficients", domain)
        for name, domain in sorted(entry["lineages"].items(), key=lambda item: int(item[0]))
    }


def tested_genes(data: Any, key: str) -> Any:
    """Their indices."""
    tested = np.flatnonzero(value(data, "var", key, "tested"))
    if not tested.size:
        raise InputError("none of these genes was tested. Run midline.tl.trends on them")
    return tested


def _domain(found: Trends) -> dict[str, Any]:
    return {name: getattr(found, name) for name in ("grid", "df", "period", "rows_used", "leaf")}
