"""`midline lineages`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from midline.cli.branching_options import Branching
from midline.cli.options import Coordinates, Output, Reading, Running, TablePath

Save = Annotated[
    Path | None, Option(metavar="FILE", help="Save the tree as JSON, for midline project.")
]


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
    from midline.cli.fitting import columns_used
    from midline.cli.inputs import open_table
    from midline.cli.outputs import Destinations

    destinations = Destinations(output, table, save=save)
    with open_table(table, reading, running) as rows:
        destinations.prepare(rows, "midline-tree")
        column = None if branching.clusters is None else rows.find(branching.clusters)
        selection, result = fit_lineages(rows, column, coordinates, branching, running)
        written = destinations.write(
            selection,
            result,
            used=columns_used(rows, branching.clusters, branching.weights, branching.time),
            more=cluster_column(result, found=column is None),
            records=recorder(result, column),
        )
        summary.show(selection, result, written, running.quiet)
