"""The picture that --plot writes."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, cast

import numpy as np
from numpy.typing import NDArray

import midline
from midline._errors import InputError
from midline._input.arrays import Names, Points, is_dask
from midline.tables import Column, Selection, Table
from midline.tables.table import quote

if TYPE_CHECKING:
    from midline.tables.h5ad import AnnotatedTable

Embedding: TypeAlias = tuple[Points, Names]

_SUFFIXES = (".png", ".svg", ".pdf", ".jpg", ".jpeg")


def check_format(path: Path) -> None:
    if path.suffix.lower() not in _SUFFIXES:
        raise InputError(
            f"cannot draw a picture as {quote(path.name)}. End it in .png, .svg, .pdf or .jpg."
        )


def read_embedding(table: Table, basis: str) -> Embedding:
    if not table.annotated:
        raise InputError(f"--basis names an entry of obsm, but {table.source} is no .h5ad file.")
    points, names = cast("AnnotatedTable", table).embedding(basis)
    if not np.isfinite(points).all():
        raise InputError(f"--basis {quote(basis)} lacks coordinates for some cells.")
    return points, names


def draw(
    selection: Selection,
    rows: midline.Projection | midline.Assignment,
    color: str | None,
    embedding: Embedding | None,
    path: Path,
) -> None:
    from matplotlib.figure import Figure

    table = selection.table
    figure = Figure(figsize=(7.5, 5.5), layout="constrained")
    ax, points = figure.add_subplot(), selection.points
    other, names = embedding or (None, selection.names)
    values = None if color is None else color_values(table, table.find(color))
    if isinstance(rows, midline.Assignment) and is_dask(points):
        from midline import _dask
        from midline.plot._curve import MOST_DOTS
        from midline.plot._scene import sample

        some = sample(len(points), MOST_DOTS)
        points, values = _dask.take(points, some), None if values is None else values[some]
        midline.plot.lineages(points, rows.tree, color=values, columns=names, ax=ax)
    elif isinstance(rows, midline.Assignment):
        midline.plot.lineages(points, rows, color=values, embedding=other, columns=names, ax=ax)
    else:
        midline.plot.curve(points, rows, color=values, embedding=other, columns=names, ax=ax)
    if Path(table.source).is_file():
        ax.set_title(Path(table.source).name, loc="left", parse_math=False, usetex=False)
    if color is not None:
        for bar in figure.axes[1:]:
            bar.set_ylabel(table.find(color).name, parse_math=False, usetex=False)
    with noting_glyphs(table):
        figure.savefig(path, dpi=150)


@contextmanager
def noting_glyphs(table: Table) -> Iterator[None]:
    """Turns Matplotlib's warning for each letter that it cannot draw into one of ours."""
    with warnings.catch_warnings(record=True, action="always") as caught:
        yield
    if any("Glyph" in str(warning.message) for warning in caught or ()):
        table.warnings.append("the picture's font lacks some letters.")


def color_values(table: Table, column: Column) -> NDArray[Any]:
    if column.numeric and column.values is not None and column.bad_row is None:
        return np.asarray(table.matrix([column])[:, 0])
    return table.text(column)
