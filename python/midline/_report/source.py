"""What a report says of where its rows came from, and of how to make it again."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from inspect import signature
from typing import Any

import numpy as np
from numpy.typing import NDArray

import midline
from midline._checks.bootstrap import DEFAULT_REPLICATES
from midline._checks.refitting import DEFAULT_LEVEL, options_of
from midline._curves.result import Fit
from midline._input.arrays import Points
from midline._input.columns import OnGlobe
from midline._input.times import Timing
from midline._remarks.finding import Terms
from midline._trees.lineages import Lineages

_BLOCK = 2**20
_LONGEST_VALUE = 400


@dataclass(frozen=True)
class Source:
    """
    Attributes:
        title: The page's heading.
        terms: What findings call rows and columns.
        colors: A value for each row, by the name that the reader is offered.
        command: Makes this report again.
        colored: Whether the page opens in the first of `colors`, not in colours by position.
        label: Names a row that the reader points at. It is called for every row that is drawn.
        facts: More lines for the table of settings.
        warnings: Doubts about how the rows were read.
    """

    title: str
    terms: Terms
    colors: Mapping[str, NDArray[Any]]
    command: str
    colored: bool = True
    label: Callable[[int], str] = "row {}".format
    facts: Mapping[str, str] = field(default_factory=dict)
    warnings: Sequence[str] = ()


def python_call(fit: Fit | Lineages, level: float, replicates: int) -> str:
    options = dict(options_of(fit))
    if isinstance(fit, Fit):
        name, function, given = "fit", "fit", ["x"] + ["weights"] * (fit.weights is not None)
    else:
        name, function = "found", "lineages"
        given = ["x"] + ["clusters"] * (options.pop("clusters") == "given")
        given += ["root_rows=root_rows"] * (options["root"] is None and "time" not in options)
        given += ["weights=weights"] * (fit.row_weights is not None)
    if isinstance(fit, Fit) and options.get("lonlat") == bool(
        OnGlobe(None).among(fit.curve.columns)
    ):
        del options["lonlat"]
    given += [f"{each}={each}" for each in Timing._fields if options.pop(each, None) is not None]
    defaults = signature(getattr(midline, function)).parameters
    given += [
        f"{option}={_literal(option, value)}"
        for option, value in options.items()
        if option != "threads" and value != defaults[option].default
    ]
    more = f", level={level}" * (level != DEFAULT_LEVEL)
    more += f", replicates={replicates}" * (replicates != DEFAULT_REPLICATES)
    return (
        f"{name} = midline.{function}({', '.join(given)})\n"
        f'midline.report(x, {name}, "report.html"{more})'
    )


def settings(points: Points, fit: Fit | Lineages) -> dict[str, str]:
    """Every option that bears on the result, whether given or not."""
    options = {
        name: _shown(name, value) for name, value in options_of(fit).items() if name != "threads"
    }
    given = fit.weights if isinstance(fit, Fit) else fit.row_weights
    weights = "none" if given is None else f"given, SHA-256 {_digest(given[:, None])}"
    if isinstance(fit, Lineages):
        options["root"] = _shown("roots", tuple(fit.tree.roots))
    return {
        "midline": midline.__version__,
        "coordinates": f"{len(points):,} x {points.shape[1]:,}, SHA-256 {_digest(points)}",
        "weights": weights,
        **options,
    }


def _literal(name: str, value: Any) -> str:
    """Python for the value, or a variable's name if it is too much to print."""
    if name == "starts" and not all(isinstance(start, str) for start in value):
        return name
    if value == np.inf:
        return 'float("inf")'
    text = repr(list(value) if isinstance(value, tuple) else value)
    return text if len(text) <= _LONGEST_VALUE else name


def _shown(name: str, value: Any) -> str:
    if value is None:
        return "automatic" if name in ("df", "penalty", "starts") else "none"
    if isinstance(value, np.ndarray):
        return f"given, SHA-256 {_digest(value[:, None])}"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if not isinstance(value, tuple | list):
        return str(value)
    text = ", ".join(
        f"{len(item):,} given vertices" if isinstance(item, np.ndarray) else str(item)
        for item in value
    )
    if len(text) > _LONGEST_VALUE:
        text = f"{text[:_LONGEST_VALUE].rpartition(', ')[0]}, ... ({len(value):,} in all)"
    return text + " (rows count from 0)" * (name == "root")


def _digest(points: Points) -> str:
    """Of the values as little-endian doubles, row after row, however they are stored."""
    digest, step = hashlib.sha256(), max(1, _BLOCK // points.shape[1])
    for first in range(0, len(points), step):
        digest.update(np.ascontiguousarray(points[first : first + step], "<f8").data)
    return digest.hexdigest()
