"""The data of the report's first picture, which explorer.js draws."""

import base64
import re
from collections.abc import Sequence
from numbers import Real
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import to_hex
from numpy.typing import NDArray

from midline._checks.diagnose import Diagnosis
from midline._checks.refitting import curves_of
from midline._checks.tree_diagnose import TreeDiagnosis
from midline._curves.curve import Curve
from midline._input.arrays import Floats
from midline._remarks.finding import Finding
from midline._report.source import Source
from midline._trees.lineages import Lineages
from midline._trees.tree import Tree
from midline.plot import _style
from midline.plot._forks import first_of_each_tree, trunk_sizes
from midline.plot._scene import Scene, Shown, sample
from midline.plot._tree import cluster_colors

_CURVE_POINTS = 1_500
_FEWEST_POINTS = 200
_MOST_COLUMNS = 12
_MOST_MARKED = 100
_MOST_GROUPS = 20
_LONGEST_LABEL = 40

Layer = dict[str, Any]


def drawn_rows(findings: Sequence[Finding], view: Scene) -> NDArray[np.intp]:
    """The scene's rows, then some of each finding's, which a sample would mostly miss."""
    marked = [f.rows[sample(len(f.rows), _MOST_MARKED)] for f in findings]
    extra = np.setdiff1d(np.concatenate([view.shown.rows, *marked]), view.shown.rows)
    return np.concatenate([view.shown.rows, extra])


def liveliest(curves: Sequence[Curve]) -> list[int]:
    """The columns in which the curves move most, in their own order."""
    spread = np.vstack([curve.vertices / curve.scale for curve in curves]).std(axis=0)
    return sorted(np.argsort(-spread, kind="stable")[:_MOST_COLUMNS].tolist())


def payload(
    diagnosis: Diagnosis | TreeDiagnosis,
    view: Scene,
    shown: Shown,
    interval: Floats,
    source: Source,
) -> dict[str, Any]:
    """Layers with a `curve` can serve as an axis.

    The script relies on the order of the first three layers, and on `centre` being the median.
    A layer's `curve` runs through the lines in turn: one for each of `lines`, with as many points.
    """
    fit, rows = diagnosis.fit, shown.rows
    curves = curves_of(fit)
    curve, count = curves[0], max(_CURVE_POINTS // len(curves), _FEWEST_POINTS)
    steps = [np.linspace(0, each.length, count) for each in curves]
    along = np.concatenate(steps)
    lines = [each(own) for each, own in zip(curves, steps, strict=True)]
    line = np.vstack(lines)
    layers = [
        _numbers("position", shown.position, along) | {"cyclic": curve.closed},
        _numbers("distance", fit.distance[rows], np.zeros_like(along)),
        _numbers("interval width", interval[:, 1] - interval[:, 0]),
    ]
    if curve.dimensions > 2 or view.plane.middle:
        axes = [len(layers), len(layers) + 1]
        for name, values, path, stretch in zip(
            view.plane.labels,
            view.plane(shown.points).T,
            view.plane(line).T,
            (1, view.plane.aspect),
            strict=True,
        ):
            layers.append(_numbers(name, values, path) | {"unit": "plane", "stretch": stretch})
    else:
        axes = [3, 4] if curve.dimensions == 2 else [0, 3]
    for column in liveliest(curves):
        name = view.names[column] if view.names else f"column {column}"
        if view.plane.middle and name in view.plane.labels:
            continue
        layer = _numbers(name, shown.points[:, column], line[:, column])
        layers.append(layer | {"unit": str(curve.scale[column])})
    color, strokes = 0, [{"name": "", "color": _style.INK, "trunk": 0, "root": True}]
    if isinstance(fit, Lineages):
        color, strokes = len(layers), _strokes(fit.tree, lines)
        names = [*map(str, fit.labels), "(no cluster)"]
        palette = dict(zip(names, [*cluster_colors(len(fit.labels)), _style.FAINT], strict=True))
        layers.append(_groups("cluster", [names[code] for code in fit.codes[rows]], palette))
    if source.colors and source.colored:
        color = len(layers)
    layers += [_layer(name, values[rows]) for name, values in source.colors.items()]
    return {
        "layers": layers,
        "lines": strokes,
        "axes": axes,
        "color": color,
        "sampled": len(view.shown.rows),
        "labels": [_short(source.label(row)) for row in rows.tolist()],
        "outliers": np.flatnonzero(shown.outlier).tolist(),
        "marked": [np.flatnonzero(np.isin(rows, f.rows)).tolist() for f in diagnosis.findings],
        "ramp": [to_hex(c) for c in colormaps["viridis"](np.linspace(0, 1, 64))],
        "cyclicRamp": [to_hex(c) for c in _style.CYCLIC(np.linspace(0, 1, 64))],
    }


def _strokes(tree: Tree, lines: list[Floats]) -> list[dict[str, object]]:
    """How to draw each lineage. One of each tree marks the root."""
    first = first_of_each_tree(tree)
    return [
        {
            "name": _short(f"to {leaf}"),
            "color": _style.lineage_color(number),
            "trunk": trunk,
            "root": number in first,
        }
        for number, (leaf, trunk) in enumerate(zip(tree.leaves, trunk_sizes(lines), strict=True))
    ]


def _layer(name: str, values: NDArray[Any]) -> Layer:
    if values.dtype.kind in "iuf":
        return _numbers(name, np.ma.filled(values.astype(float), np.nan))
    cells = [None if _absent(cell) else cell for cell in values.tolist()]
    known = [cell for cell in cells if cell is not None]
    if all(isinstance(cell, Real) and not isinstance(cell, bool) for cell in known):
        if values.dtype.kind == "O":
            return _numbers(name, np.array(cells, float))
        cells = values.astype(str).tolist()  # dates, which tolist may turn into counts
    return _groups(name, ["(missing)" if cell is None else str(cell) for cell in cells])


def _absent(cell: object) -> bool:
    return cell is None or type(cell).__name__ == "NAType" or cell != cell or cell == ""


def _numbers(name: str, values: Floats, curve: Floats | None = None) -> Layer:
    """Floats are half the size of doubles, and enough once the offset and scale are taken out."""
    known = values[np.isfinite(values)]
    low, centre, high = np.quantile(known, [0.05, 0.5, 0.95]) if len(known) else np.zeros(3)
    scale = float(high - low or np.abs(known - centre).max(initial=0) or 1)

    def packed(numbers: Floats) -> str:
        scaled = np.where(np.isfinite(numbers), (numbers - centre) / scale, np.nan)
        return base64.b64encode(scaled.clip(-1e30, 1e30).astype("<f4").tobytes()).decode()

    layer = {"name": _short(name, 80), "centre": centre, "scale": scale, "values": packed(values)}
    return layer if curve is None else layer | {"curve": packed(curve)}


def _groups(name: str, labels: list[str], colors: dict[str, Any] | None = None) -> Layer:
    """The largest groups get a colour each, and the rest share grey."""
    names, group, sizes = np.unique(np.array(labels, object), False, True, True)
    largest = np.argsort(-sizes, kind="stable")[:_MOST_GROUPS].tolist()
    largest.sort(key=lambda index: _natural(names[index]))
    rank = np.full(len(names), len(largest), np.uint8)
    rank[largest] = np.arange(len(largest))
    palette = colormaps["tab10" if len(largest) <= 10 else "tab20"]
    colors = colors or {names[index]: palette(i) for i, index in enumerate(largest)}
    groups = [(_short(names[index]), to_hex(colors[names[index]])) for index in largest]
    if others := len(names) - len(largest):
        groups.append((f"{others:,} more groups", _style.FAINT))
    codes = base64.b64encode(rank[group].tobytes()).decode()
    return {"name": _short(name, 80), "groups": groups, "values": codes}


def _natural(label: str) -> str:
    """Sorts "day 2" before "day 10"."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), label.casefold())


def _short(text: str, most: int = _LONGEST_LABEL) -> str:
    return text if len(text) <= most else text[: most - 3] + "..."
