"""Trends and comparisons as records, and back. Genes that were not tested have NaN."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from midline._along.compare import Comparison
from midline._along.evidence import Evidence
from midline._along.trends import Trends
from midline._cells.genes import Genes
from midline._cells.records import COMPARISON, TRENDS, Record, texts, value
from midline._errors import InputError

_SUFFIXES = {TRENDS: "trends", COMPARISON: "compare"}
_DOMAIN = ("grid", "df", "error_df", "period", "rows_used", "leaf", "group")


def result_key(source: str, kind: str) -> str:
    return f"{source}_{_SUFFIXES[kind]}"


class Origin(NamedTuple):
    """What a result was computed from.

    Attributes:
        tested: The indices of its genes, in rising order.
        source: The key of the fit, or the column of obs, that gave the positions.
        params: What else is worth recording, such as where the depths were found.
    """

    genes: Genes
    tested: Sequence[int]
    source: str
    params: Mapping[str, Any]

    def spread(self, values: Any) -> Any:
        """With a row for every gene."""
        blank = np.nan if values.dtype.kind == "f" else ""
        every = np.full((len(self.genes.var), *values.shape[1:]), blank, values.dtype)
        every[list(self.tested)] = values
        return every

    def table(self, found: Evidence) -> dict[str, Any]:
        return {name: self.spread(getattr(found, name)) for name in found.COLUMNS}

    def record(
        self, kind: str, key: str, found: Evidence, facts: Any, var: Any, varm: Any
    ) -> Record:
        ids = self.genes.var.index
        var = {"tested": np.isin(np.arange(len(ids)), self.tested), **var}
        facts = {
            "params": {**self.genes.params, **self.params},
            "adjusted_for": texts(found.adjusted_for),
            "cross_fitted": found.cross_fitted,
            "ranks_only": found.ranks_only,
            **facts,
        }
        if self.genes.use_raw:
            # Raw takes no columns, and may have genes that var lacks.
            facts["raw"] = {"var": pd.DataFrame(var, index=ids), "varm": varm}
            rows = _rows_of(self.genes.data.var_names, ids)
            var = {name: values[rows] for name, values in var.items()}
            varm = {n: v.iloc[rows] for n, v in varm.items() if isinstance(v, pd.DataFrame)}
        for name in var.keys() & {"higher", "lower"}:
            sides = pd.Index(facts["sides"])
            var[name] = pd.Categorical.from_codes(sides.get_indexer(var[name]), sides)
        return Record(kind, key, facts, {"var": var, "varm": varm}, self.source)


def trends_record(key: str, found: Trends | Mapping[int, Trends], origin: Origin) -> Record:
    """`found` may have trends for each lineage or group, by its number from 0."""

    def curves(each: Trends, prefix: str) -> dict[str, Any]:
        arrays = {"coefficients": each._coefficients, "standard_error": each.standard_error}
        return {prefix + name: origin.spread(np.asarray(a).T) for name, a in arrays.items()}

    def domain(each: Trends) -> dict[str, Any]:
        return {name: getattr(each, name) for name in _DOMAIN}

    if isinstance(found, Trends):
        table = origin.table(found)
        return origin.record(TRENDS, key, found, domain(found), table, curves(found, ""))
    varm: dict[str, Any] = {}
    for number, each in found.items():
        varm[str(number)] = pd.DataFrame(origin.table(each), index=origin.genes.var.index)
        varm |= curves(each, f"{number}_")
    facts = {"lineages": {str(number): domain(each) for number, each in found.items()}}
    return origin.record(TRENDS, key, next(iter(found.values())), facts, {}, varm)


def comparison_record(key: str, found: Comparison, origin: Origin) -> Record:
    facts = {"sides": texts(found.sides), "where": found.where, "rows_used": found.rows_used}
    levels = {"levels": origin.spread(found.levels)}
    return origin.record(COMPARISON, key, found, facts, origin.table(found), levels)


class Stored:
    """A result's values for the tested genes that are now in `data`."""

    def __init__(self, data: Any, key: str, gene_symbols: str | None = None) -> None:
        self._data, self._key, self.entry = data, key, data.uns[key]
        self.genes = Genes.of_entry(data, self.entry, gene_symbols)
        self.tested = np.flatnonzero(self._whole("var", "tested"))
        if not self.tested.size:
            raise InputError("none of these genes was tested. Run midline.tl.trends on them")

    def trends(self) -> Trends | dict[int, Trends]:
        if "lineages" not in self.entry:
            table = {name: self._whole("var", name) for name in Trends.COLUMNS}
            return self._trends(table, "", self.entry)
        sides = sorted(self.entry["lineages"].items(), key=lambda item: int(item[0]))
        return {int(k): self._trends(self._whole("varm", k), f"{k}_", each) for k, each in sides}

    def comparison(self) -> Comparison:
        table = {name: np.asarray(self._whole("var", name)) for name in Comparison.COLUMNS}
        for name in ("higher", "lower"):
            table[name] = np.where(pd.isna(table[name]), "", table[name]).astype(object)
        return Comparison(
            **self._evidence(self.entry, table),
            sides=tuple(self.entry["sides"]),
            where=self.entry["where"],
            levels=self._part("levels"),
        )

    def _trends(self, table: Mapping[str, Any], prefix: str, domain: Any) -> Trends:
        has_errors = "error_df" in domain  # midline 0.1 stored none
        bare = Trends(
            **self._evidence(domain, {name: table[name] for name in Trends.COLUMNS}),
            **{name: domain.get(name) for name in ("grid", "period", "leaf", "group", "error_df")},
            fitted=np.empty(0),
            df=float(domain["df"]),
            standard_error=self._part(f"{prefix}standard_error").T if has_errors else None,
            _coefficients=self._part(f"{prefix}coefficients").T.copy(),
        )
        return replace(bare, fitted=bare(bare.grid))

    def _evidence(self, counted: Any, table: Mapping[str, Any]) -> dict[str, Any]:
        names = self.genes.names
        return {
            **{name: np.asarray(values)[self.tested] for name, values in table.items()},
            "names": tuple(names[index] for index in self.tested),
            "rows_used": int(counted["rows_used"]),
            "adjusted_for": tuple(self.entry.get("adjusted_for", ())),
            "cross_fitted": int(self.entry.get("cross_fitted", 0)),
            "ranks_only": bool(self.entry.get("ranks_only", True)),
        }

    def _part(self, name: str) -> Any:
        return np.asarray(self._whole("varm", name))[self.tested]

    def _whole(self, slot: str, name: str) -> Any:
        if "raw" not in self.entry:
            return value(self._data, slot, self._key, name)
        if not self.genes.var.index.equals(self.entry["raw"]["var"].index):
            raise InputError(f'adata.raw has other genes now. Compute "{self._key}" again')
        return self.entry["raw"][slot][name]


def _rows_of(genes: Any, raw: Any) -> Any:
    if genes.equals(raw):
        return np.arange(len(raw))
    if not raw.is_unique or (rows := raw.get_indexer(genes)).min(initial=0) < 0:
        raise InputError(
            "the genes cannot be matched with those of adata.raw, whose names differ or repeat. "
            "Pass adata.raw.to_adata(), which keeps the fit"
        )
    return rows
