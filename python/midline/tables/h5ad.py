"""An AnnData file as a table: obs has its columns, and obsm or X its coordinates.

A command needs nothing special to read one. `open_table` with the `Reading` options gives an
`AnnotatedTable`, and then:

- `select` and `select_for_curve` give the coordinates that --use-rep, --n-pcs and --layer name;
- `table.find` finds a column of obs, a gene, or a coordinate such as X_umap_1;
- `Genes(table.data)` gives X, a layer or raw, sparse if it is stored so, with the genes' names.

No matrix is read until one of these asks for it. For writing, see `midline.tables.h5ad_writing`.
"""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from traceback import walk_tb
from typing import Any, cast

import h5py
import numpy as np
import pandas as pd
from anndata.io import read_elem, sparse_dataset

from midline._cells import records
from midline._cells.representation import (
    Choice,
    Representation,
    choose,
    column_names,
    match,
    obsm_key,
)
from midline._cells.roots import labelled, root_cells
from midline._cells.stored import stored_fit_in
from midline._curves.curve import Curve
from midline._errors import InputError, as_flags
from midline._input.arrays import Names, Points
from midline._input.clusters import as_label
from midline._reference import NO_LOADINGS, Loadings
from midline._trees.tree import Tree
from midline.tables.engine import Engine, first_line
from midline.tables.table import Column, Table, listed


class H5ad:
    """The parts of an open file under AnnData's names. Matrices stay on disk."""

    def __init__(self, file: Any) -> None:
        self.file = file
        self.obsm, self.layers = _Matrices(file.get("obsm", {})), _Matrices(file.get("layers", {}))

    @cached_property
    def varm(self) -> Mapping[str, Any]:
        return _Matrices(self.file.get("varm", {}))

    @cached_property
    def X(self) -> Any:
        return _Matrices(self.file).get("X")

    @cached_property
    def raw(self) -> "H5ad | None":
        raw = self.file.get("raw")
        return H5ad(raw) if isinstance(raw, h5py.Group) and "var" in raw else None

    @cached_property
    def obs(self) -> Any:
        return read_elem(self.file["obs"])

    @cached_property
    def var(self) -> Any:
        return read_elem(self.file["var"])

    @property
    def obs_names(self) -> Any:
        return self.obs.index

    @property
    def n_obs(self) -> int:
        return len(self.obs)

    @property
    def var_names(self) -> Any:
        return self.var.index

    @cached_property
    def uns(self) -> dict[str, Any]:
        """Every key, but values only for midline's results and the root: the rest can be large."""

        def wanted(key: str, item: Any) -> bool:
            kind = item.get("kind") if isinstance(item, h5py.Group) else None
            ours = getattr(kind, "shape", None) == () and str(read_elem(kind)) in records.KINDS
            return ours or key == "iroot"

        items = self.file.get("uns", {}).items()
        return {key: read_elem(item) if wanted(key, item) else None for key, item in items}


class _Matrices(Mapping[str, Any]):
    def __init__(self, group: Any) -> None:
        self._group = group

    def __getitem__(self, key: str) -> Any:
        item = self._group[key]
        encoding = item.attrs.get("encoding-type")
        if encoding in ("csr_matrix", "csc_matrix"):
            return sparse_dataset(item)
        return item if isinstance(item, h5py.Dataset) and encoding != "null" else read_elem(item)

    def __contains__(self, key: object) -> bool:
        return key in list(self._group)  # HDF5 would take it as a path

    def __iter__(self) -> Iterator[str]:
        yield from self._group

    def __len__(self) -> int:
        return len(self._group)


@dataclass(eq=False, kw_only=True)
class AnnotatedTable(Table):
    """Its columns are the cells' names and obs, then each coordinate or gene that is asked for.

    Attributes:
        path: The file.
        data: Its parts.
        choice: Which coordinates the user asked for.
        place: Where the coordinates came from, once they are selected.
    """

    path: Path
    data: H5ad
    choice: Choice
    place: Representation | None = None

    @property
    def annotated(self) -> bool:
        return True

    def release(self) -> None:
        self.data.file.close()

    def matches(self, name: str) -> list[Column]:
        found = super().matches(name)
        if any(column.name == name for column in found):
            return found
        stem = name.rpartition("_")[0]
        with in_flags(self.source):
            use_rep = stem if stem in self.data.obsm else "X"
            if use_rep == "X" and name not in self.data.var_names:
                return found
            names = column_names(self.data, use_rep, self.choice.layer)
            places = [place for place, each in enumerate(names) if each == name]
            wanted = Representation(use_rep, self.choice.layer, places, (name,) * len(places))
            return self._load(wanted) if places else found

    def coordinates(self, wanted: Names | None = None, dimensions: int = 0) -> list[Column]:
        if wanted and not self.chosen_by and set(wanted) <= set(self.data.obs):
            return []
        with in_flags(self.source):
            if dimensions:
                self.place = match(self.data, wanted, dimensions, self.choice)
            else:
                self.place = choose(self.data, self.choice)
            return self._load(self.place)

    def holding(self, column: Column, value: str) -> list[int]:
        if column.header not in self.data.obs:
            return super().holding(column, value)
        return np.flatnonzero(labelled(self.data.obs[column.header], [value])).tolist()

    def embedding(self, basis: str) -> tuple[Points, Names]:
        """The first two columns of an entry of obsm, and their names."""
        with in_flags(self.source):
            key = obsm_key(self.data, basis, "basis")
            names = column_names(self.data, key)[:2]
            return Representation(key, None, range(len(names)), names).read(self.data), names

    def loadings(self) -> Loadings:
        with in_flags(self.source):
            return NO_LOADINGS if self.place is None else self.place.loadings(self.data)

    def named_cells(self, root: str) -> list[int]:
        """By a cell's name or a label, as in `midline.tl`."""
        with in_flags(self.source):
            return root_cells(self.data, root) or []

    def default_root(self) -> list[int] | None:
        with in_flags(self.source):
            root = root_cells(self.data, None)
        if root is not None:
            self.notes.append('the root is uns["iroot"]')
        return root

    def holds_lineages(self) -> bool:
        with in_flags(self.source):
            return bool(records.entries(self.data.uns, records.TREE))

    def stored_fit(self) -> Curve | Tree:
        with in_flags(self.source):
            fits = records.entries(self.data.uns, records.CURVE, records.TREE)
            if len(fits) != 1:
                raise InputError(
                    f"it must hold one fit, and has {listed(fits) or 'none'}. Give a file saved "
                    "with --save, or from midline.tl.get_curve or get_tree"
                )
            return stored_fit_in(self.data, *fits)[2]

    def _load(self, place: Representation) -> list[Column]:
        known = {column.name: column for column in self.columns if column.on_demand}
        if all(name in known for name in place.names):
            return [known[name] for name in place.names]
        self.engine.check_shape(self.source, self.rows, len(place.names))
        if 24 * self.rows * len(place.names) > self.engine.memory:
            raise MemoryError
        points = place.read(self.data)
        if len(points) != self.rows:
            raise InputError(
                f"it is damaged: {place.use_rep} and obs differ in their number of rows"
            )
        columns = []
        for name, values in zip(place.names, np.asfortranarray(points).T, strict=True):
            if name not in known:
                self.columns.append(Column(len(self.columns), name, values, True, on_demand=True))
            columns.append(known.get(name, self.columns[-1]))
        self.__post_init__()
        loaded = {column.sql: column.values for column in self.columns if column.on_demand}
        self.engine.db.register("loaded", loaded)
        self.relation = "obs POSITIONAL JOIN loaded"
        return columns


@contextmanager
def read_h5ad(engine: Engine, path: Path, source: str, choice: Choice) -> Iterator[AnnotatedTable]:
    with in_flags(source):
        file = h5py.File(path, "r")
    with file:
        with in_flags(source):
            _check_layout(file)
            data = H5ad(file)
            columns = _register(engine, data.obs)
        table = AnnotatedTable(
            engine, source, "obs", columns, len(data.obs), path=path, data=data, choice=choice
        )
        table.besides = "all of it but obs and the coordinates"
        table.chosen_by = "--use-rep" if choice.use_rep else "--n-pcs" if choice.n_pcs else ""
        yield table


@contextmanager
def in_flags(source: str) -> Iterator[None]:
    """Words what goes wrong while reading in terms of the file and the command's flags."""
    try:
        with as_flags(), warnings.catch_warnings(action="ignore"):  # about the age of the file
            yield
    except InputError as error:
        if error.code == "in_file":
            raise
        raise InputError(f"{source}: {error}", code="in_file") from error
    except Exception as error:
        # h5py and anndata have no class for a bad file, so theirs are told by where they arose.
        callers = {
            frame.f_globals.get("__package__") or "" for frame, _ in walk_tb(error.__traceback__)
        }
        if isinstance(error, MemoryError) or not any(
            name.startswith(("h5py", "anndata")) for name in callers
        ):
            raise
        raise InputError(
            f"{source} is a damaged or incomplete .h5ad file ({first_line(error)}).", code="in_file"
        ) from error


def _check_layout(file: Any) -> None:
    if "obs" not in file or "var" not in file or "mod" in file:
        raise InputError(
            "it is an HDF5 file, but holds no AnnData. Save the cells as .h5ad, or their "
            "coordinates as CSV, Parquet or .npy"
        )
    if not isinstance(file["obs"], h5py.Group):
        raise InputError(
            "it has the layout of anndata 0.6 or earlier. Save it again with "
            "anndata.read_h5ad(OLD).write_h5ad(NEW)"
        )


def _register(engine: Engine, obs: Any) -> list[Column]:
    columns = [Column(0, "obs_names", row_names=True)]
    series: Sequence[Any] = [obs.index.to_series(), *(obs[header] for header in obs)]
    columns += [Column(index + 1, header) for index, header in enumerate(obs)]
    cells = {}
    for column, values in zip(columns, series, strict=True):
        kind = values.dtype.kind
        if kind in "biuf":
            column.values = cast(Points, values.to_numpy(float, na_value=np.nan))
            column.numeric = kind != "b"
        odd = values.dtype == np.float16 or not getattr(values.dtype, "isnative", True)
        plain = column.values if odd else values.array
        # A category is a label even where it is a number, and DuckDB knows only those of text.
        cells[column.sql] = plain if kind in "biuf" else _as_text(values)
    engine.db.register("obs", pd.DataFrame(cells))
    return columns


def _as_text(values: Any) -> Any:
    """A missing value would turn the categories 0 and 1 into 0.0 and 1.0."""
    if values.dtype == "category":
        values = values.map(lambda label: str(as_label(label)), na_action="ignore")
    return values.astype("string").array
