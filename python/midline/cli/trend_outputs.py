"""What `midline trends` and `midline compare` write, draw and say."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from midline._along.compare import Comparison
from midline._along.evidence import DEFAULT_FDR, Evidence, notes_on, ranked
from midline._along.study import Study
from midline._along.trends import Trends, trends_of
from midline._errors import InputError, as_flags
from midline._words import plural
from midline.cli import picture
from midline.cli.outputs import Writer, check_paths, print_file, protect, write_together
from midline.cli.summary import printable, reading_warnings
from midline.cli.trend_inputs import feature_indices, in_table_terms
from midline.cli.trend_options import Results
from midline.cli.trend_study import Gathered
from midline.tables import Column, Format, Selection, Table, output_format, write_table

_MOST_NAMED = 5
_USUAL_PANELS = 6


class TrendDestinations:
    """Where the results and their picture go. Making one checks the paths."""

    def __init__(self, results: Results, table: Path, others: Sequence[Path | None]) -> None:
        self._out = None if str(results.out) in ("-", "/dev/stdout") else results.out
        self._format = Format() if self._out is None else output_format(self._out)
        self._results = results
        if results.key_added is not None and not self._format.h5ad:
            raise InputError("--key-added names the results in an .h5ad file, so -o must be one.")
        if results.plot is not None:
            picture.check_format(results.plot)
        paths = {"-o": self._out, "--plot": results.plot}
        check_paths(paths)
        protect([path for path in others if path is not None], paths)
        # An .h5ad output holds all of its input, so it alone may take its place.
        protect([table], {"--plot": results.plot} if self._format.h5ad else paths)

    def deliver(
        self, given: Gathered, kind: str, work: Callable[[Study], Sequence[Evidence]], quiet: bool
    ) -> None:
        """Makes the checks that need the tables, does the `work`, and writes its results."""
        show = self._results.show
        shown = feature_indices(given.chosen.tested(), show) if show else []
        key = self._key(given, f"midline-{kind}") if self._format.h5ad else ""
        with in_table_terms(given.placed, given.chosen):
            found = work(given.study)

        def write_results(path: Path) -> None:
            if self._format.h5ad:
                _write_h5ad(key, given, found, path)
            else:
                _write_table(given, found, path, self._format)

        def print_results() -> None:
            write_results(path := given.placed.table.engine.scratch / "output.csv")
            with path.open("rb") as file:
                print_file(file)

        writers: dict[Path, Writer] = {}
        if self._out is not None:
            writers[self._out] = write_results
        if (plot := self._results.plot) is not None:
            writers[plot] = lambda path: _draw(given, found, shown, path)
        last = print_results if self._out is None else given.placed.table.release
        write_together(writers, last)
        _summarise(given, found, list(writers), quiet)

    def _key(self, given: Gathered, kind: str) -> str:
        placed, chosen, *_ = given
        if chosen.genes is None or chosen.table is not placed.table:
            raise InputError(
                "an .h5ad output holds the results for the input's own genes. Write these to .csv "
                "or .parquet."
            )
        from midline._cells.trends import result_key
        from midline.tables.h5ad_writing import checked_key

        key = self._results.key_added or result_key(placed.source, kind)
        return checked_key(chosen.table, key, kind)


def _summarise(
    given: Gathered, found: Sequence[Evidence], written: Sequence[Path], quiet: bool
) -> None:
    placed, chosen, study, params = given
    table, period = placed.table, placed.rows.period
    notes = f" ({'; '.join(table.notes)})" if table.notes else ""
    facts = [
        ("read", f"{plural(table.rows, 'row')} from {table.source}{notes}"),
        ("position", placed.source + ("" if period is None else f", on a loop of {period:.6g}")),
        ("features", f"{len(found[0]):,} from {chosen.table.source}"),
        ("depth", params.get("depth") and f"from {params['depth']}"),
    ]
    for k, each in enumerate(found):
        called = each.top(None, fdr=DEFAULT_FDR)
        names = ", ".join(called[:_MOST_NAMED]) + ", ..." * (len(called) > _MOST_NAMED)
        heading, subject = _side(study, each, k)
        facts.append(
            (
                heading,
                f"{subject}; {len(called):,} with q up to {DEFAULT_FDR}{': ' * bool(names)}{names}",
            )
        )
    with as_flags():
        facts += [("note", note[0].lower() + note[1:]) for note in notes_on(found[0])]
    facts.append(("wrote", ", ".join(map(str, written))))
    lines = [] if quiet else [f"{name:<9} {value}" for name, value in facts if value]
    for source in dict.fromkeys([table, chosen.table]):
        lines += [f"Warning: {warning}" for warning in reading_warnings(source)]
    for line in lines:
        print(printable(line), file=sys.stderr)


def _side(study: Study, found: Any, index: int) -> tuple[str, str]:
    rows = plural(found.rows_used, "row")
    if isinstance(found, Comparison):
        return "compared", f"{' against '.join(found.sides)}: {rows}"
    rows += f", df {found.df:.1f}"
    if found.group is not None:
        return "group", f"{found.group}: {rows}"
    heading = f"lineage {study.rows.lineages[index] + 1}" if study.rows.branched else "trends"
    return heading, rows if found.leaf is None else f"to {found.leaf}: {rows}"


def _write_table(given: Gathered, found: Sequence[Evidence], path: Path, form: Format) -> None:
    rows, table = given.study.rows, given.placed.table
    sides: dict[str, Any] = {}
    if isinstance(found[0], Trends):
        if (groups := given.study.group_labels) is not None:
            sides["group"] = np.array(groups.names, object)
        elif rows.branched:
            sides["lineage"] = np.add(rows.lineages, 1)
            sides |= {} if rows.leaves is None else {"leaf": np.array(rows.leaves, object)}
    parts = [each.table() for each in found]
    results = {name: np.repeat(values, len(found[0])) for name, values in sides.items()}
    results |= {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    names, column = results.pop("feature"), Column(0, "feature")
    table.engine.db.register("features", {column.sql: names.astype(object)})
    features = Table(table.engine, table.source, "features", [column], len(names))
    write_table(features, results, path, form)


def _write_h5ad(key: str, given: Gathered, found: Any, path: Path) -> None:
    from midline._cells.trends import Origin, comparison_record, trends_record
    from midline.tables.h5ad_writing import write_h5ad

    placed, chosen, study, params = given
    table = chosen.table
    origin = Origin(chosen.among, chosen.genes or [], placed.source, params)
    if isinstance(found[0], Comparison):
        record = comparison_record(key, found[0], origin)
    else:
        record = trends_record(key, study.numbered(found), origin)
    write_h5ad(Selection(table, [], np.empty((table.rows, 0))), [record], path)


def _draw(given: Gathered, found: Any, shown: list[int], path: Path) -> None:
    """A comparison is drawn by the trends of its sides."""
    from matplotlib.figure import Figure

    from midline.plot._heatmap import heatmap, heatmap_size
    from midline.plot._trends import panels_in, trend

    placed, chosen, study, _ = given
    features, compared = chosen.tested(), found[0] if isinstance(found[0], Comparison) else None
    if compared is not None:
        shown = shown or ranked([compared], _USUAL_PANELS)
        with in_table_terms(placed, chosen):
            found = trends_of(replace(study, fitted_to=None))
    trends = study.numbered(found)
    figure = Figure(figsize=heatmap_size(min(len(found[0]), 50), len(found)), layout="constrained")
    if shown:
        rows = placed.rows if study.groups is None else study.rows
        trend(
            rows.position,
            features.matrix,
            trends,
            shown,
            weights=rows.weights,
            groups=study.groups,
            comparison=compared,
            first=1,
            axes=panels_in(figure, len(shown)),
        )
    else:
        heatmap(trends, first=1, ax=figure.add_subplot())
    with picture.noting_glyphs(chosen.table):
        figure.savefig(path, dpi=150)
