"""The options of `midline lineages`."""

from dataclasses import dataclass
from typing import Annotated

from typer import Option

from midline._errors import InputError
from midline.cli.options import LonLat, TimeColumn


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
    time: TimeColumn = None
    lonlat: LonLat = None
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
