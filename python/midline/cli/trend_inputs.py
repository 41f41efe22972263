"""Finds the positions and the features for `midline trends` and `midline compare`."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple, cast

import numpy as np

from midline._along.features import Features, features_of, indices_of
from midline._along.positions import Positions, positions_of
from midline._errors import InputError, as_flags
from midline._trees.tree import Tree
from midline.cli.inputs import ADVICE, load_reference
from midline.cli.trend_options import Along, Tested
from midline.tables import Column, Table, select
from midline.tables.roles import earlier_results, is_label, lineage_names, numbers_of, split_names
from midline.tables.table import listed, quote

if TYPE_CHECKING:
    from midline.tables.h5ad import AnnotatedTable


class Placed(NamedTuple):
    """`source` is the column or the stored fit that gave the positions. `used` are no features."""

    table: Table
    rows: Positions
    source: str
    used: list[Column]


class Chosen(NamedTuple):
    """If the features are `among` the Genes of an .h5ad file, `genes` indexes those to test."""

    table: Table
    features: Features
    genes: list[int] | None = None
    among: Any = None

    def tested(self) -> Features:
        matrix, names = self.features
        if self.genes is None or names is None or len(self.genes) == len(names):
            return self.features
        return Features(matrix[:, self.genes], tuple(names[j] for j in self.genes))


def find_positions(table: Table, along: Along) -> Placed:
    saved = None if along.curve is None else load_reference(along.curve)
    if not isinstance(saved, Tree):
        period = saved.length if saved is not None and saved.closed else along.period
        return _positions(table, along, period)
    placed = _positions(table, along, None)
    rows, leaves = placed.rows, tuple(saved.leaves)
    if (
        not rows.branched
        or rows.position.shape[1] != len(leaves)
        or rows.leaves not in (None, leaves)
    ):
        raise InputError(
            f"--curve has lineages to {listed(leaves)}, but the positions in {table.source} are "
            "not on those. Give the tree that was saved with them."
        )
    return placed._replace(rows=rows._replace(leaves=leaves))


def _positions(table: Table, along: Along, period: float | None) -> Placed:
    used = [] if along.weights is None else [table.find(along.weights)]
    weights = np.asarray(numbers_of(table, used[0])) if used else None

    if table.annotated and (stored := _stored(cast("AnnotatedTable", table), along.position)):
        key, rows, own = stored
        if own is not None:
            weights = own if weights is None else own * weights
        return Placed(table, positions_of(rows, weights, period), key, used)

    pairs = _lineage_columns(table) if along.position is None else []
    if pairs:
        used += [column for pair in pairs for column in pair]
        position, belonging = (_matrix(table, side) for side in zip(*pairs, strict=True))
        if weights is not None:
            belonging = belonging * weights[:, None]
        source = ", ".join(column.name for column, _ in pairs)
        return Placed(table, positions_of(position, belonging, period), source, used)

    if along.position is None and not table.matches("position"):
        raise InputError(
            f"{table.source} has no positions. Run midline fit or midline lineages on it first, or "
            f"name their column with --position. It has {listed(c.name for c in table.columns)}."
        )
    column = table.find(along.position or "position")
    rows = positions_of(numbers_of(table, column), weights, period)
    return Placed(table, rows, column.name, [*used, column])


def choose_features(table: Table, placed: Placed, tested: Tested) -> Chosen:
    if table is not placed.table:
        _require_same_rows(table, placed.table)
    if table.annotated and (genes := _genes(cast("AnnotatedTable", table), tested)):
        return genes
    if tested.use_raw or tested.gene_symbols:
        raise InputError("--use-raw and --gene-symbols are for the genes of an .h5ad file.")
    names = tested.columns
    if not names:
        taken = {*placed.used, *earlier_results(table)}
        for name in split_names(table, tested.ignore or ()):
            taken.update(table.matches(name) or [table.find(name)])
        free = [column for column in table.columns if column not in taken and not is_label(column)]
        table.warnings += [
            f"column {quote(column.name)} is not tested, because {column.doubt}."
            for column in free
            if column.doubt
        ]
        if not (names := [column.name for column in free if column.numeric]):
            raise InputError(
                f"{table.source} has no numeric column to test besides the positions. Name "
                "another table with --features."
            )
    selection = select(table, names)
    return Chosen(table, features_of(selection.points, selection.names))


def feature_indices(features: Features, given: Sequence[str]) -> list[int]:
    """Each of `given` is a name, or several with commas between them."""
    names = features.names or ()
    return indices_of(split_among(given, names), names, len(names))


@contextmanager
def in_table_terms(placed: Placed, chosen: Chosen) -> Iterator[None]:
    """The library counts rows from 0 and names its arguments. Users see lines and flags."""
    try:
        with as_flags():
            yield
    except InputError as error:
        if error.option:
            raise
        if error.column_name is None:
            raise placed.table.error(error.advised(ADVICE), error.row) from error
        column = Column(0, error.column_name)
        raise chosen.table.error(error.advised(ADVICE), error.row, column) from error


def _stored(table: "AnnotatedTable", key: str | None) -> tuple[str, Any, Any] | None:
    """The key of a fit in the file, its rows and any weights of its own."""
    from midline._cells import curves, records, trees
    from midline.tables.h5ad import in_flags

    with in_flags(table.source):
        fits = records.entries(table.data.uns, records.CURVE, records.TREE)
        if key is None and len(fits) > 1:
            raise InputError(f"it has several fits. Set --position to one of {listed(fits)}")
        key = next(iter(fits), None) if key is None else key
        if key not in fits:
            return None
        if fits[key]["kind"] == records.TREE:
            return key, trees.stored_lineages(table.data, key), None
        return key, curves.stored_rows(table.data, key), curves.stored_weights(table.data, key)


def _lineage_columns(table: Table) -> list[tuple[Column, Column]]:
    pairs: list[tuple[Column, Column]] = []
    while all(table.matches(name) for name in lineage_names(len(pairs) + 1)):
        position, weight = lineage_names(len(pairs) + 1)
        pairs.append((table.find(position), table.find(weight)))
    return pairs


def _matrix(table: Table, columns: Sequence[Column]) -> Any:
    return np.column_stack([numbers_of(table, column) for column in columns])


def _genes(table: "AnnotatedTable", tested: Tested) -> Chosen | None:
    """None if --columns names anything that is not a gene, such as a column of obs."""
    from midline._cells.genes import Genes
    from midline.tables.h5ad import in_flags

    among = Genes(table.data, table.choice.layer, tested.use_raw, tested.gene_symbols)
    with in_flags(table.source):
        genes = among.names
    named = set(split_among(tested.columns or tested.ignore or (), genes))
    if unknown := named - set(genes):
        if tested.columns:
            return None
        raise InputError(f"{table.source} has no gene {listed(sorted(unknown))}.")
    kept = [j for j, gene in enumerate(genes) if (gene in named) == bool(tested.columns)]
    if not kept:
        raise InputError(f"--ignore leaves {table.source} with no gene.")
    with in_flags(table.source):
        return Chosen(table, among.features(), kept, among)


def split_among(given: Sequence[str], names: Sequence[str]) -> list[str]:
    known = set(names)
    parts = [part for text in given for part in ([text] if text in known else text.split(","))]
    return [part if part in known else part.strip() for part in parts if part.strip()]


def _require_same_rows(features: Table, positions: Table) -> None:
    if features.rows != positions.rows:
        raise InputError(
            f"{features.source} has {features.rows:,} rows, but {positions.source} has "
            f"{positions.rows:,}. --features needs the same rows, in the same order."
            + " Transpose it."
            * (len(features.columns) - positions.rows in (0, 1))
        )
    ours, theirs = (next(filter(is_label, table.columns), None) for table in (features, positions))
    if ours is None or theirs is None:
        return
    found, wanted = features.text(ours), positions.text(theirs)
    if (rows := np.flatnonzero(found != wanted)).size:
        row = int(rows[0])
        raise features.error(
            f"{quote(found[row])} stands where {positions.source} has {quote(wanted[row])}. "
            "--features needs the same rows, in the same order.",
            row,
            ours,
        )
