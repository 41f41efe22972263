"""The lineages that an .h5ad file holds, for `midline diagnose` and `midline report` to check."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, NamedTuple, cast

from typer import Option

from midline._errors import InputError
from midline.cli.options import Coordinates, Fitting, Reading

if TYPE_CHECKING:
    from midline import Lineages
    from midline.tables import Selection, Table
    from midline.tables.h5ad import AnnotatedTable


@dataclass(frozen=True)
class Checking:
    """What is checked, where an .h5ad file holds lineages."""

    tree: Annotated[
        str | None,
        Option(metavar="KEY", help="Check these stored lineages of an .h5ad. Default: its own."),
    ] = None
    curve: Annotated[
        bool, Option("--curve", help="Fit and check one curve, even if lineages are stored.")
    ] = False

    def __post_init__(self) -> None:
        if self.tree is not None and self.curve:
            raise InputError("pass either --tree or --curve, not both.")


class StoredTree(NamedTuple):
    key: str
    selection: "Selection"
    found: "Lineages"


def stored_tree(
    table: "Table", checking: Checking, coordinates: Coordinates, fitting: Fitting, reading: Reading
) -> StoredTree | None:
    """None if a curve is to be fitted: no lineages are stored, or the options describe a curve."""
    if checking.tree is not None and not table.annotated:
        raise InputError("--tree names lineages that are stored in an .h5ad file.")
    chosen = reading.use_rep or reading.n_pcs or reading.layer
    for_a_curve = checking.curve or chosen or (coordinates, fitting) != (Coordinates(), Fitting())
    if checking.tree is not None and for_a_curve:
        raise InputError(
            "stored lineages keep their coordinates and options, so --tree takes none."
        )
    if not table.annotated:
        return None
    cells = cast("AnnotatedTable", table)
    if not for_a_curve:
        return _read(cells, checking.tree)
    if cells.holds_lineages() and not checking.curve:
        table.warnings.append(
            "the options describe a curve, so the stored lineages are not checked."
        )
    return None


def _read(table: "AnnotatedTable", key: str | None) -> StoredTree | None:
    from midline import Lineages
    from midline._cells import records
    from midline._cells.representation import fitted_choice
    from midline._cells.trees import stored_lineages
    from midline._checks.refitting import fitted_points
    from midline.tables import select_for_curve
    from midline.tables.h5ad import in_flags
    from midline.tables.table import listed

    with in_flags(table.source):
        # Cells that were only placed on a tree have no clusters, and nothing to check.
        trees = records.entries(table.data.uns, records.TREE)
        keys = [name for name, entry in trees.items() if "centres" in entry]
        if key is None and not keys:
            return None
        if key is None:
            key = keys[0] if len(keys) == 1 else records.DEFAULT_KEYS[records.TREE]
        if key not in keys:
            raise InputError(
                f"--tree must name its fitted lineages: {listed(keys) or 'it has none'}"
            )
        found = cast(Lineages, stored_lineages(table.data, key))
    table.choice = fitted_choice(trees[key])
    selection = select_for_curve(table, found.tree.columns, found.tree.dimensions)
    try:
        fitted_points(selection.points, found, None)
    except InputError as error:
        fault = "midline 0.1 stored" if found.options is None else "the coordinates no longer fit"
        raise InputError(
            f"{table.source}: {fault} the lineages {listed([key])}. Run midline lineages again, "
            "or pass --curve."
        ) from error
    table.notes.append(f"with the stored lineages {listed([key])}")
    return StoredTree(key, selection, found)
