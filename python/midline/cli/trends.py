"""`midline trends`."""

from midline.cli.options import Reading, Running, TablePath
from midline.cli.trend_options import Along, Results, Tested


def trends(
    table: TablePath,
    *,
    along: Along,
    tested: Tested,
    results: Results,
    reading: Reading,
    running: Running,
) -> None:
    """Find the columns or genes that change along a curve.

    Smooths each against position, and tests it against a flat trend. Writes a row for each, on each
    lineage, with its statistic, p_value, q_value, log10_p, effect, amplitude and peak. The features
    are the other numeric columns, or X or a layer of an .h5ad. Those that the curve was fitted to
    get p-values that are too small.
    """
    from contextlib import ExitStack

    from midline._along.trends import trends_of
    from midline.cli.inputs import open_table
    from midline.cli.trend_inputs import choose_features, find_positions, in_table_terms
    from midline.cli.trend_outputs import TrendDestinations, summarise

    destinations = TrendDestinations(results, table, [tested.features, along.curve])
    with ExitStack() as files:
        rows = source = files.enter_context(open_table(table, reading, running))
        if tested.features is not None:
            source = files.enter_context(open_table(tested.features, reading, running))
        placed = find_positions(rows, along)
        chosen = choose_features(source, placed, tested)
        destinations.prepare(placed, chosen)
        with in_table_terms(placed, chosen):
            found = trends_of(placed.rows, chosen.features, along.df, running.threads, first=1)
        written = destinations.write(placed, chosen, found)
        summarise(placed, chosen, found, written, running.quiet)
