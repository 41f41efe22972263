"""The curve file: versioned JSON. This checks its shape, and the core checks its numbers."""

import json
import math
import sys
from typing import Any, NamedTuple

import numpy as np

from midline import _core
from midline._arrays import Names, column_names
from midline._errors import InputError
from midline._options import choice

FORMAT = "midline-curve"
VERSION = 1


class Origin(NamedTuple):
    """How a curve was fitted. It is kept for the reader, and changes no result."""

    df: float
    penalty: float
    loss: str


class Contents(NamedTuple):
    core: _core.Curve
    columns: Names | None
    origin: Origin | None


def encode(contents: Contents) -> str:
    core, columns, origin = contents
    fit = None
    if origin is not None:
        fit = origin._asdict() | ({"penalty": None} if math.isinf(origin.penalty) else {})
    fields = {
        "format": FORMAT,
        "version": VERSION,
        "columns": columns,
        "fit": fit,
        "degree": core.degree,
        "closed": core.closed,
        "centre": core.centre,
        "scale": core.scale,
        "cutoff": core.cutoff,
        "points": core.points().tolist(),
    }
    lines = (f'  "{key}": {json.dumps(value, allow_nan=False)}' for key, value in fields.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


def decode(text: str | bytes) -> Contents:
    try:
        fields = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"this is not a curve file: it is not valid JSON ({error})") from error
    if not isinstance(fields, dict) or fields.get("format") != FORMAT:
        raise InputError(f'this is not a curve file: it lacks "format": "{FORMAT}"')
    version = fields.get("version")
    if type(version) is int and version > VERSION:
        raise InputError(
            f"this curve file has version {version}, and this midline reads up to version "
            f"{VERSION}. Upgrade midline"
        )
    try:
        _one_of(fields, "version", (VERSION,))
        return _contents(fields)
    except InputError as error:
        raise InputError(f"the curve file is damaged: {error.cause}") from error


def _contents(fields: dict[str, Any]) -> Contents:
    centre = _numbers(fields.get("centre"), '"centre"')
    points = [_numbers(row, 'each of "points"') for row in _list(fields.get("points"), '"points"')]
    if any(len(row) != len(centre) for row in points):
        raise InputError(f'each of "points" must have {len(centre)} values, as "centre" has')
    core = _core.Curve(
        degree=_one_of(fields, "degree", (1, 3)),
        closed=_one_of(fields, "closed", (True, False)),
        points=np.array(points, dtype=np.float64).reshape(len(points), len(centre)),
        centre=centre,
        scale=_numbers(fields.get("scale"), '"scale"'),
        cutoff=_numbers(fields.get("cutoff"), '"cutoff"'),
    )
    columns, fit = fields.get("columns"), fields.get("fit")
    return Contents(
        core,
        None if columns is None else column_names(_list(columns, '"columns"'), core.dimensions),
        None if fit is None else _origin(fit),
    )


def _origin(fit: object) -> Origin:
    if not isinstance(fit, dict):
        raise InputError('"fit" must be an object or null')
    penalty = fit.get("penalty")
    return Origin(
        df=_number(fit.get("df"), '"df"'),
        penalty=math.inf if penalty is None else _number(penalty, '"penalty"'),
        loss=choice(fit.get("loss"), '"loss"', _core.Loss).name,
    )


def _one_of(fields: dict[str, Any], key: str, allowed: tuple[object, ...]) -> Any:
    value = fields.get(key)
    if type(value) is not type(allowed[0]) or value not in allowed:
        raise InputError(f'"{key}" must be {" or ".join(map(json.dumps, allowed))}')
    return value


def _list(value: object, what: str) -> list[Any]:
    if not isinstance(value, list):
        raise InputError(f"{what} must be a list")
    return value


def _numbers(values: object, what: str) -> list[float]:
    return [_number(value, what) for value in _list(values, what)]


def _number(value: Any, what: str) -> float:
    # Python's JSON has NaN, and integers past the range of a double.
    if type(value) not in (int, float) or not abs(value) <= sys.float_info.max:
        raise InputError(f"{what} holds something other than a finite number")
    return float(value)
