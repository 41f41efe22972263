"""The curve file. This checks its shape, and the core checks its numbers."""

import math
from typing import Any, NamedTuple

from midline import _core, _saved
from midline._arrays import Names, column_names
from midline._errors import InputError
from midline._options import choice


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
    return _saved.encode("curve", {"columns": columns, "fit": fit, **fields_of(core)})


def decode(text: str | bytes) -> Contents:
    return _saved.decode(text, {"curve": contents})


def contents(fields: dict[str, Any]) -> Contents:
    core, fit = curve_in(fields), fields.get("fit")
    return Contents(core, columns_in(fields, core), None if fit is None else _origin(fit))


def fields_of(core: _core.Curve) -> dict[str, Any]:
    return {
        "degree": core.degree,
        "closed": core.closed,
        "centre": core.centre,
        "scale": core.scale,
        "cutoff": core.cutoff,
        "points": core.points().tolist(),
    }


def curve_in(fields: dict[str, Any]) -> _core.Curve:
    centre = _saved.numbers(fields.get("centre"), '"centre"')
    points = _saved.points(fields, "points", len(centre))
    return _core.Curve(
        degree=_saved.one_of(fields, "degree", (1, 3)),
        closed=_saved.one_of(fields, "closed", (True, False)),
        points=points,
        centre=centre,
        scale=_saved.numbers(fields.get("scale"), '"scale"'),
        cutoff=_saved.numbers(fields.get("cutoff"), '"cutoff"'),
    )


def columns_in(fields: dict[str, Any], core: _core.Curve) -> Names | None:
    if (columns := fields.get("columns")) is None:
        return None
    return column_names(_saved.items(columns, '"columns"'), core.dimensions)


def _origin(fit: object) -> Origin:
    if not isinstance(fit, dict):
        raise InputError('"fit" must be an object or null')
    penalty = fit.get("penalty")
    return Origin(
        df=_saved.number(fit.get("df"), '"df"'),
        penalty=math.inf if penalty is None else _saved.number(penalty, '"penalty"'),
        loss=choice(fit.get("loss"), '"loss"', _core.Loss).name,
    )
