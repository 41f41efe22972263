"""The genes of an AnnData, or of a file that is laid out like one: their values and names."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import pandas as pd

from midline._along.features import Features, features_of, indices_of
from midline._cells.columns import column, require_order
from midline._cells.representation import in_memory, matrix_in
from midline._errors import InputError
from midline._input.arrays import Names, quoted


class Genes(NamedTuple):
    """Those of X, of a layer or of raw. `gene_symbols` is a column of var that names them."""

    data: Any
    layer: str | None = None
    use_raw: bool = False
    gene_symbols: str | None = None

    @classmethod
    def of_entry(cls, data: Any, entry: Any, gene_symbols: str | None = None) -> "Genes":
        """Those that a stored result was computed from."""
        params = entry["params"]
        symbols = gene_symbols or params.get("gene_symbols")
        return cls(data, params.get("layer"), bool(params.get("use_raw")), symbols)

    @property
    def params(self) -> dict[str, Any]:
        return {"layer": self.layer, "use_raw": self.use_raw, "gene_symbols": self.gene_symbols}

    @property
    def var(self) -> Any:
        if not self.use_raw:
            return self.data.var
        if self.layer is not None:
            raise InputError("pass either use_raw or layer, not both: each names the values")
        if self.data.raw is None:
            raise InputError("use_raw is set, but adata.raw is None")
        return self.data.raw.var

    @property
    def names(self) -> Names:
        """A gene without a symbol goes by its id."""
        ids = tuple(map(str, self.var.index))
        if self.gene_symbols is None:
            return ids
        symbols = column(self.var, self.gene_symbols, "gene_symbols", "var")
        return tuple(id if pd.isna(s) else str(s) for id, s in zip(ids, symbols, strict=True))

    def features(self) -> Features:
        """A matrix in memory is not copied."""
        names = self.names
        matrix = self.data.raw.X if self.use_raw else matrix_in(self.data, "X", self.layer)
        return features_of(in_memory(matrix), names)

    def indices(self, genes: Any, what: str = "genes") -> list[int]:
        """From names, indices, a mask, or a boolean column of var. Each once, in their order."""
        var = self.var
        if isinstance(genes, str) and genes in var:
            genes = var[genes]
        elif isinstance(genes, str) and genes in self.data.var:  # raw is older than this column
            genes = self.data.var[genes].reindex(var.index, fill_value=False)
        if isinstance(genes, pd.Series) and genes.name in var and genes.dtype.kind in "iuf":
            raise InputError(f'{what} names var["{genes.name}"], which must be True or False')
        if isinstance(genes, Iterator):
            genes = list(genes)
        if pd.api.types.is_bool_dtype(genes):
            require_order(genes, var.index, what, "raw.var_names" if self.use_raw else "var_names")
            genes = pd.Series(genes).fillna(False).to_numpy(bool)
        names = self.names
        if not self.use_raw:
            listed = genes if pd.api.types.is_list_like(genes) else [genes]
            unknown = {gene for gene in listed if isinstance(gene, str)} - set(names)
            way_out = ". Pass use_raw=True to midline.tl.trends or midline.tl.compare"
            require_outside_raw(self.data, unknown, way_out)
        return list(dict.fromkeys(indices_of(genes, names, len(names))))


def require_outside_raw(data: Any, unknown: Iterable[Any], way_out: str) -> None:
    """scanpy looks in raw by default, so its users expect those genes to be found."""
    if (raw := getattr(data, "raw", None)) is None:
        return
    if only := sorted(gene for gene in unknown if isinstance(gene, str) and gene in raw.var_names):
        raise InputError(f"only adata.raw has {quoted(only)}{way_out}")
