"""The picture that --plot writes."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import midline
from midline._errors import InputError
from midline.tables import Column, Selection, Table
from midline.tables.table import quote

_SUFFIXES = (".png", ".svg", ".pdf", ".jpg", ".jpeg")


def check_format(path: Path) -> None:
    if path.suffix.lower() not in _SUFFIXES:
        raise InputError(
            f"cannot draw a picture as {quote(path.name)}. End it in .png, .svg, .pdf or .jpg."
        )


def draw(
    selection: Selection,
    rows: midline.Projection | midline.Assignment,
    color: str | None,
    path: Path,
) -> None:
    from matplotlib.figure import Figure

    table = selection.table
    figure = Figure(figsize=(7.5, 5.5), layout="constrained")
    ax, points, names = figure.add_subplot(), selection.points, selection.names
    values = None if color is None else color_values(table, table.find(color))
    if isinstance(rows, midline.Assignment):
        midline.plot.lineages(points, rows, color=values, columns=names, first=1, ax=ax)
    else:
        midline.plot.curve(points, rows, color=values, columns=names, ax=ax)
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
