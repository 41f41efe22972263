"""The options of `midline trends` and `midline compare`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from typer import Option

from midline._errors import InputError
from midline.cli.options import KeyAdded


@dataclass(frozen=True)
class Along:
    """Where the positions come from, and how the trends follow them."""

    position: Annotated[
        str | None,
        Option(
            metavar="COLUMN",
            help="The column of positions, or the key of a fit in an .h5ad. Default: what midline "
            "fit or midline lineages wrote.",
        ),
    ] = None
    weights: Annotated[
        str | None, Option(metavar="COLUMN", help="Weight the rows by this column.")
    ] = None
    period: Annotated[
        float | None, Option(metavar="X", help="The length of a loop, round which positions wrap.")
    ] = None
    curve: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            help="The saved curve or tree. A loop gives the period, and a tree the leaves' labels.",
        ),
    ] = None
    lineage: Annotated[
        list[str] | None,
        Option(
            metavar="A,B", help="Only these lineages, by number from 1, or by leaf given --curve."
        ),
    ] = None
    groups: Annotated[
        str | None,
        Option(
            metavar="COLUMN", help="Tell apart these groups along one curve, such as genotypes."
        ),
    ] = None
    df: Annotated[
        float | None,
        Option(metavar="X", help="Flexibility; 2 is a straight line. Default: from the rows."),
    ] = None

    def __post_init__(self) -> None:
        if self.period is not None and self.curve is not None:
            raise InputError("pass either --period or --curve, not both: each sets the period.")


@dataclass(frozen=True)
class Tested:
    """Which features are tested."""

    features: Annotated[
        Path | None,
        Option(metavar="TABLE", help="Take the features from this table, which has the same rows."),
    ] = None
    columns: Annotated[
        list[str] | None, Option(metavar="A,B", help="Test these columns or genes.")
    ] = None
    ignore: Annotated[
        list[str] | None, Option(metavar="A,B", help="Do not test these columns or genes.")
    ] = None
    use_raw: Annotated[
        bool, Option("--use-raw", help="Read the raw of an .h5ad, in place of X.")
    ] = False
    gene_symbols: Annotated[
        str | None, Option(metavar="COLUMN", help="Name the genes by this column of var.")
    ] = None

    def __post_init__(self) -> None:
        if self.columns and self.ignore:
            raise InputError("pass either --columns or --ignore, not both.")


@dataclass(frozen=True)
class Adjusting:
    """What features may follow without being called."""

    covariates: Annotated[
        list[str] | None,
        Option(metavar="A,B", help="Adjust for these columns of numbers or labels, such as batch."),
    ] = None
    samples: Annotated[
        str | None,
        Option(
            metavar="COLUMN", help="The donor or replicate, which is then the unit of evidence."
        ),
    ] = None
    depth: Annotated[
        str | None,
        Option(
            metavar="COLUMN",
            help="Adjust for the total counts in this column, or for none. Default: what an .h5ad "
            "records or shows, and none for a table.",
        ),
    ] = None
    fitted_to: Annotated[
        list[str] | None,
        Option(
            metavar="A,B",
            help="The features that the positions were computed from, or all or none. They are "
            "cross-fitted. Default: in an .h5ad, the genes of the fit's PCA.",
        ),
    ] = None


@dataclass(frozen=True)
class Results:
    """Where the table of features and its picture go."""

    out: Annotated[
        Path | None,
        Option(
            "--out",
            "--output",
            "-o",
            metavar="FILE",
            help="Write the results here: .csv, .tsv, .csv.gz or .parquet, or .h5ad for a copy of "
            "one with them. Default: standard output.",
        ),
    ] = None
    plot: Annotated[
        Path | None,
        Option(metavar="FILE", help="Draw the clearest features: .png, .svg or .pdf."),
    ] = None
    show: Annotated[
        list[str] | None,
        Option(metavar="A,B", help="Draw a panel for each of these features instead."),
    ] = None
    key_added: KeyAdded = None

    def __post_init__(self) -> None:
        if self.show and self.plot is None:
            raise InputError("--show chooses what to draw, so it needs --plot.")
