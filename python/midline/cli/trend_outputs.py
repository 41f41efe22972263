"""What `midline trends` writes, draws and says."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from midline._along.trends import DEFAULT_FDR, Trends
from midline._errors import InputError
from midline._words import plural
from midline.cli import picture
from midline.cli.outputs import Writer, check_paths, print_file, protect, write_together
from midline.cli.summary import printable, reading_warnings
from midline.cli.trend_inputs import Chosen, Placed, feature_indices
from midline.cli.trend_options import Results
from midline.tables import Column, Format, Selection, Table, output_format, write_table

if TYPE_CHECKING:
    from midline.tables.h5ad import AnnotatedTable

_MOST_NAMED = 5


class TrendDestinations:
    """Where the results and their picture go. Making one checks the paths."""

    def __init__(self, results: Results, table: Path, others: Sequence[Path | None]) -> None:
        self._out = None if str(results.out) in ("-", "/dev/stdout") else results.out
        self._format = Format() if self._out is None else output_format(self._out)
        self._results, self._key = results, ""
        self._shown: list[int] = []
        if results.key_added is not None and not self._format.h5ad:
            raise InputError("--key-added names the results in an .h5ad file, so -o must be one.")
        if results.plot is not None:
            picture.check_format(results.plot)
        paths = {"-o": self._out, "--plot": results.plot}
        check_paths(paths)
        protect([path for path in others if path is not None], paths)
        # An .h5ad output holds all of its input, so it alone may take its place.
        protect([table], {"--plot": results.plot} if self._format.h5ad else paths)

    def prepare(self, placed: Placed, chosen: Chosen) -> None:
        """The checks that need the tables."""
        self._shown = feature_indices(chosen.features, self._results.show or ())
        if not self._format.h5ad:
            return
        if chosen.genes is None or chosen.table is not placed.table:
            raise InputError(
                "an .h5ad output holds the trends of the input's own genes. Write these to .csv "
                "or .parquet."
            )
        from midline._cells.records import TRENDS
        from midline._cells.trends import trends_key
        from midline.tables.h5ad_writing import checked_key

        key = self._results.key_added or trends_key(placed.source)
        self._key = checked_key(chosen.table, key, TRENDS)

    def write(self, placed: Placed, chosen: Chosen, found: list[Trends]) -> list[Path]:
        """Returns the files written."""

        def write_results(path: Path) -> None:
            if self._format.h5ad:
                _write_h5ad(self._key, placed, chosen, found, path)
            else:
                _write_table(placed, found, path, self._format)

        def print_results() -> None:
            write_results(path := placed.table.engine.scratch / "output.csv")
            with path.open("rb") as file:
                print_file(file)

        writers: dict[Path, Writer] = {}
        if self._out is not None:
            writers[self._out] = write_results
        if (plot := self._results.plot) is not None:
            writers[plot] = lambda path: _draw(placed, chosen, found, self._shown, path)
        write_together(writers, print_results if self._out is None else None)
        return list(writers)


def summarise(
    placed: Placed, chosen: Chosen, found: list[Trends], written: Sequence[Path], quiet: bool
) -> None:
    table, period = placed.table, placed.rows.period
    notes = f" ({'; '.join(table.notes)})" if table.notes else ""
    facts = {
        "read": f"{plural(table.rows, 'row')} from {table.source}{notes}",
        "position": placed.source + ("" if period is None else f", on a loop of {period:.6g}"),
        "features": f"{len(found[0]):,} from {chosen.table.source}",
    }
    for number, each in enumerate(found, 1):
        changing = each.top(None, fdr=DEFAULT_FDR)
        names = ", ".join(changing[:_MOST_NAMED]) + ", ..." * (len(changing) > _MOST_NAMED)
        leaf = "" if each.leaf is None else f"to {each.leaf}: "
        facts[f"lineage {number}" if placed.rows.branched else "trends"] = (
            f"{leaf}{plural(each.rows_used, 'row')}, df {each.df:.1f}; {len(changing):,} with q up "
            f"to {DEFAULT_FDR}{': ' * bool(names)}{names}"
        )
    facts["note"] = "features that the curve was fitted to get p-values that are too small"
    facts["wrote"] = ", ".join(map(str, written))
    lines = [] if quiet else [f"{name:<9} {value}" for name, value in facts.items() if value]
    for source in dict.fromkeys([table, chosen.table]):
        lines += [f"Warning: {warning}" for warning in reading_warnings(source)]
    for line in lines:
        print(printable(line), file=sys.stderr)


def _write_table(placed: Placed, found: list[Trends], path: Path, form: Format) -> None:
    parts = [each.table() for each in found]
    results = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    names = results.pop("feature")
    if placed.rows.leaves is not None:
        results = {
            "leaf": np.repeat(np.array(placed.rows.leaves, object), len(found[0])),
            **results,
        }
    if placed.rows.branched:
        results = {"lineage": np.repeat(np.arange(len(found)) + 1, len(found[0])), **results}
    engine, column = placed.table.engine, Column(0, "feature")
    engine.db.register("features", {column.sql: names.astype(object)})
    features = Table(engine, placed.table.source, "features", [column], len(names))
    write_table(features, results, path, form)


def _write_h5ad(key: str, placed: Placed, chosen: Chosen, found: list[Trends], path: Path) -> None:
    from midline._cells.trends import trends_record
    from midline.tables.h5ad_writing import write_h5ad

    table = cast("AnnotatedTable", chosen.table)
    stored = dict(enumerate(found)) if placed.rows.branched else found[0]
    genes = list(table.data.var_names)
    record = trends_record(
        key, stored, genes, chosen.genes or [], placed.source, table.choice.layer
    )
    write_h5ad(Selection(table, [], np.empty((table.rows, 0))), [record], path)


def _draw(
    placed: Placed, chosen: Chosen, found: list[Trends], shown: list[int], path: Path
) -> None:
    from matplotlib.figure import Figure

    from midline.plot._trends import heatmap, heatmap_size, panels_in, trend

    rows = placed.rows
    trends: Any = found if rows.branched else found[0]
    figure = Figure(figsize=heatmap_size(min(len(found[0]), 50), len(found)), layout="constrained")
    if shown:
        axes = panels_in(figure, len(shown))
        matrix = chosen.features.matrix
        trend(rows.position, matrix, trends, shown, weights=rows.weights, first=1, axes=axes)
    else:
        heatmap(trends, first=1, ax=figure.add_subplot())
    with picture.noting_glyphs(chosen.table):
        figure.savefig(path, dpi=150)
