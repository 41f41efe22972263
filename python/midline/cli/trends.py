"""`midline trends` and `midline compare`."""

from typing import Annotated

from typer import Option

from midline.cli.options import Reading, Running, TablePath
from midline.cli.trend_options import Adjusting, Along, Results, Tested


def trends(
    table: TablePath,
    *,
    along: Along,
    tested: Tested,
    adjusting: Adjusting,
    results: Results,
    reading: Reading,
    running: Running,
) -> None:
    """Find the columns or genes that change along a curve.

    Smooths each against position, and tests it against a flat trend. Writes a row for each, on each
    lineage or in each group, with its statistic, p_value, q_value, log10_p, effect, amplitude and
    peak. The features are the other numeric columns, or X or a layer of an .h5ad.
    """
    from midline._along.trends import trends_of
    from midline.cli.trend_outputs import TrendDestinations
    from midline.cli.trend_study import gathered

    destinations = TrendDestinations(results, table, [tested.features, along.curve])
    with gathered(table, along, tested, adjusting, reading, running) as given:
        destinations.deliver(given, "trends", trends_of, running.quiet)


def compare(
    table: TablePath,
    *,
    where: Annotated[
        str,
        Option(
            metavar="all|fork|end",
            help="Compare lineages wherever they are apart, after the fork, or at their ends.",
        ),
    ] = "all",
    along: Along,
    tested: Tested,
    adjusting: Adjusting,
    results: Results,
    reading: Reading,
    running: Running,
) -> None:
    """Find the columns or genes that differ between lineages or groups.

    Tests each against one trend that all sides share. Writes a row for each, with its statistic,
    p_value, q_value, log10_p, signed effect, and the sides that are higher and lower. The features
    are as for midline trends.
    """
    from midline._along.compare import comparison_of
    from midline.cli.trend_outputs import TrendDestinations
    from midline.cli.trend_study import gathered

    destinations = TrendDestinations(results, table, [tested.features, along.curve])
    with gathered(table, along, tested, adjusting, reading, running) as given:
        destinations.deliver(
            given, "comparison", lambda study: [comparison_of(study, where)], running.quiet
        )
