"""The options that commands share. A command takes a group by naming its class as a type."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from midline._errors import InputError

TablePath = Annotated[
    Path,
    Argument(
        metavar="TABLE",
        help="CSV, TSV, .xlsx, Parquet, .npy, Zarr or .h5ad, a row for each point; or GeoJSON, "
        "GPX, or a folder of GPX files. - is standard input.",
    ),
]
Scheduler = Annotated[
    str | None,
    Option(metavar="ADDRESS", help="Read a Parquet, .npy or Zarr table on this Dask cluster."),
]

KeyAdded = Annotated[
    str | None,
    Option(metavar="KEY", help="In an .h5ad output, begin the results' names with this."),
]
TimeColumn = Annotated[
    str | None,
    Option(metavar="COLUMN", help="Numbers, dates or stages that rise along the curve."),
]
PassesColumn = Annotated[
    str | None,
    Option(metavar="COLUMN", help="Each row's trip or lap. Times are compared only within one."),
]
LonLat = Annotated[
    bool | None,
    Option(
        "--lonlat/--no-lonlat",
        help="Fit on the globe, and measure in metres. Default: if two columns have such names.",
    ),
]


class Loss(StrEnum):
    robust = "robust"
    squared = "squared"


class Missing(StrEnum):
    error = "error"
    drop = "drop"
    partial = "partial"


@dataclass(frozen=True)
class Output:
    """Where the rows and their picture go."""

    out: Annotated[
        Path | None,
        Option(
            "--out",
            "--output",
            "-o",
            metavar="FILE",
            help="Write the rows here: .csv, .tsv, .csv.gz, .parquet or .h5ad. Default: standard "
            "output.",
        ),
    ] = None
    plot: Annotated[
        Path | None, Option(metavar="FILE", help="Draw the rows and curves: .png, .svg or .pdf.")
    ] = None
    color: Annotated[
        str | None,
        Option(metavar="COLUMN", help="Colour the picture by this, not by position or cluster."),
    ] = None
    basis: Annotated[
        str | None,
        Option(metavar="KEY", help="Draw on this entry of an .h5ad file's obsm, such as umap."),
    ] = None
    key_added: KeyAdded = None
    curve_out: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            help="Write the curve, with its curvature, width and density: .csv, .parquet, .geojson "
            "or .gpx.",
        ),
    ] = None
    offset: Annotated[
        bool, Option("--offset", help="Add each row's distance to the left of the curve.")
    ] = False

    def __post_init__(self) -> None:
        if self.color is not None and self.plot is None:
            raise InputError("--color colours a picture, so it needs --plot.")
        if self.basis is not None and self.plot is None:
            raise InputError("--basis says where to draw, so it needs --plot.")


@dataclass(frozen=True)
class Coordinates:
    """Which cells are used."""

    columns: Annotated[
        list[str] | None, Option(metavar="A,B", help="Use these columns as the coordinates.")
    ] = None
    ignore: Annotated[
        list[str] | None, Option(metavar="A,B", help="Do not use these columns as coordinates.")
    ] = None
    missing: Annotated[
        Missing,
        Option(help="For a row with a missing value: refuse, give no position, or use the rest."),
    ] = Missing.error

    def __post_init__(self) -> None:
        if self.columns and self.ignore:
            raise InputError("pass either --columns or --ignore, not both.")


@dataclass(frozen=True)
class Fitting:
    """The options of `midline.fit`. None leaves its default."""

    closed: Annotated[
        bool | None,
        Option("--closed/--open", help="Fit a loop, or a curve with ends. Default: from the data."),
    ] = None
    time: TimeColumn = None
    passes: PassesColumn = None
    lonlat: LonLat = None
    standardize: Annotated[
        bool, Option("--standardize", help="Divide each column by its standard deviation.")
    ] = False
    df: Annotated[
        float | None,
        Option(metavar="X", help="Flexibility; 2 is a straight line. Default: from the data."),
    ] = None
    penalty: Annotated[
        float | None, Option(metavar="X", help="The weight of roughness, in place of --df.")
    ] = None
    loss: Annotated[Loss, Option(help="robust limits the pull of far rows.")] = Loss.robust
    weights: Annotated[
        str | None, Option(metavar="COLUMN", help="Weight the rows by this column.")
    ] = None
    root: Annotated[
        list[str] | None,
        Option(
            metavar="ROW",
            help="Start near this row: an id, a number from 1, or COLUMN=VALUE. Repeatable.",
        ),
    ] = None
    pin_start: Annotated[
        str | None, Option(metavar="X,Y", help="The curve must start at this point.")
    ] = None
    pin_end: Annotated[
        str | None, Option(metavar="X,Y", help="The curve must end at this point.")
    ] = None
    start: Annotated[
        list[str] | None,
        Option(
            metavar="NAME|FILE",
            help="Try only this start: pca, clusters, tree, graph, perturbed, a saved curve or a "
            "table of vertices. Repeatable.",
        ),
    ] = None
    max_iter: Annotated[
        int | None, Option(metavar="N", help="The most iterations of the final descent.")
    ] = None
    tol: Annotated[
        float | None, Option(metavar="X", help="Stop when a step would gain less than this share.")
    ] = None
    seed: Annotated[
        int | None, Option(metavar="N", help="The same seed gives the same result.")
    ] = None

    def __post_init__(self) -> None:
        if self.df is not None and self.penalty is not None:
            raise InputError("pass either --df or --penalty, not both: each sets the smoothness.")


@dataclass(frozen=True)
class Resampling:
    """The options of the bootstrap. None leaves its default."""

    level: Annotated[
        float | None, Option(metavar="X", help="The confidence of the intervals. Default: 0.9.")
    ] = None
    replicates: Annotated[
        int | None, Option(metavar="N", min=1, help="The number of bootstrap refits. Default: 200.")
    ] = None

    def __post_init__(self) -> None:
        if self.level is not None and not 0 < self.level < 1:
            raise InputError(
                f"--level must be between 0 and 1, such as 0.9 for 90%, not {self.level:g}."
            )


@dataclass(frozen=True)
class Reading:
    """The fields of `midline.tables.ReadOptions`."""

    sep: Annotated[
        str | None, Option(metavar="MARK", help="The separator, such as ';', tab or space.")
    ] = None
    decimal: Annotated[str | None, Option(metavar="MARK", help="The decimal mark: '.' or ','.")] = (
        None
    )
    skip: Annotated[
        int | None, Option(metavar="N", min=0, help="The number of lines above the header.")
    ] = None
    header: Annotated[
        bool | None, Option("--header/--no-header", help="Whether the first row names the columns.")
    ] = None
    encoding: Annotated[
        str | None, Option(metavar="NAME", help="The text's encoding, such as cp1250.")
    ] = None
    sheet: Annotated[
        str | None,
        Option(metavar="NAME", help="The workbook's sheet. Default: the first with numbers."),
    ] = None
    use_rep: Annotated[
        str | None,
        Option(metavar="KEY", help="The coordinates of an .h5ad: in obsm, or X. Default: X_pca."),
    ] = None
    n_pcs: Annotated[
        int | None, Option(metavar="N", min=1, help="Use only the first N columns of --use-rep.")
    ] = None
    layer: Annotated[
        str | None, Option(metavar="NAME", help="Read this layer of an .h5ad in place of X.")
    ] = None


@dataclass(frozen=True)
class Running:
    """What changes no result."""

    threads: Annotated[
        int | None, Option(metavar="N", min=1, max=4096, help="Default: every core.")
    ] = None
    quiet: Annotated[
        bool, Option("--quiet", "-q", help="Show only doubts, notes, warnings and errors.")
    ] = False
