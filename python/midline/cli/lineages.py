"""`midline lineages`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from typer import Option

from midline._errors import InputError
from midline.cli.options import Coordinates, Output, Reading, Running, TablePath

Save = Annotated[
    Path | None, Option(metavar="FILE", help="Save the tree as JSON, for midline project.")
]


@dataclass(frozen=True)
class Branching:
    """The options of `midline.lineages`. None leaves its default."""

    clusters: Annotated[
        str | None,
        Option(metavar="COLUMN", help="The column of cluster labels. Default: find clusters."),
    ] = None
    root: Annotated[
        list[str] | None,
        Option(
            metavar="LABEL",
            help="The cluster where the lineages begin. Repeat it for a tree each. Without "
            "--clusters, rows: an id, a number from 1, or COLUMN=VALUE.",
        ),
    ] = None
    end: Annotated[
        list[str] | None, Option(metavar="LABEL", help="A cluster that must be a leaf. Repeatable.")
    ] = None
    weights: Annotated[
        str | None, Option(metavar="COLUMN", help="Weight the rows by this column.")
    ] = None
    standardize: Annotated[
        bool, Option("--standardize", help="Divide each column by its standard deviation.")
    ] = False
    df: Annotated[
        float | None,
        Option(metavar="X", help="The df of the most flexible lineage. Default: from the data."),
    ] = None
    resamples: Annotated[
        int | None,
        Option(metavar="N", min=0, help="Resamples that measure the edges' support. Default: 100."),
    ] = None
    seed: Annotated[
        int | None, Option(metavar="N", help="The same seed gives the same result.")
    ] = None

    def __post_init__(self) -> None:
        if self.end and self.clusters is None:
            raise InputError("--end names a cluster by its label, so it needs --clusters.")


def lineages(
    table: TablePath,
    *,
    branching: Branching,
    output: Output,
    save: Save = None,
    coordinates: Coordinates,
    reading: Reading,
    running: Running,
) -> None:
    """Fit branching lineages, and give each row its position on each.

    Joins the clusters in a tree for each root, and fits a curve to each leaf. Writes the table's
    rows with position_1, weight_1, ... for each lineage, then the mean position, distance and
    outlier. Clusters that were found or split follow as midline_cluster.
    """
    from midline.cli import summary
    from midline.cli.branching import cluster_column, fit_lineages, recorder
    from midline.cli.inputs import open_table
    from midline.cli.outputs import Destinations

    destinations = Destinations(output, table, save=save)
    with open_table(table, reading, running) as rows:
        destinations.prepare(rows, "midline-tree")
        column = None if branching.clusters is None else rows.find(branching.clusters)
        selection, result = fit_lineages(rows, column, coordinates, branching, running)
        weights = [rows.find(branching.weights)] if branching.weights else []
        written = destinations.write(
            selection,
            result,
            used=weights if column is None else [column, *weights],
            more=cluster_column(result, found=column is None),
            records=recorder(result, column),
        )
        summary.show(selection, result, written, running.quiet)
