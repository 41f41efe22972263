"""What saved curves and trees share: versioned JSON, and checks of its values' types."""

import json
import sys
from collections.abc import Callable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from midline._arrays import Floats
from midline._errors import InputError
from midline._files import atomic_write

# The latest version of each kind of file.
VERSIONS = {"curve": 1, "tree": 2}

_Saved = TypeVar("_Saved")


def save(path: str | PathLike[str], text: str) -> None:
    with atomic_write(path) as temporary:
        temporary.write_text(text, encoding="utf-8")


def load(path: str | PathLike[str], from_json: Callable[[bytes], _Saved]) -> _Saved:
    try:
        return from_json(Path(path).read_bytes())
    except InputError as error:
        raise InputError(f"{path}: {error.cause}") from error


def encode(kind: str, fields: Mapping[str, Any], version: int = 1) -> str:
    fields = {"format": f"midline-{kind}", "version": version, **fields}
    lines = (f'  "{key}": {json.dumps(value, allow_nan=False)}' for key, value in fields.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


def decode(text: str | bytes, readers: Mapping[str, Callable[[dict[str, Any]], _Saved]]) -> _Saved:
    """Hands the fields to the reader of their kind. A kind without one is refused."""
    wanted = " or ".join(f"a {kind} file" for kind in readers)
    try:
        fields = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"this is not {wanted}: it is not valid JSON ({error})") from error
    name = fields.get("format") if isinstance(fields, dict) else None
    kind = next((kind for kind in VERSIONS if name == f"midline-{kind}"), None)
    if kind is None:
        formats = " or ".join(f'"midline-{kind}"' for kind in readers)
        raise InputError(f'this is not {wanted}: it lacks "format": {formats}')
    if kind not in readers:
        raise InputError(
            f"this is a {kind} file, not {wanted}. Open it with midline.{kind.title()}.load, or "
            "with the command midline project"
        )
    version = fields.get("version")
    if type(version) is int and version > VERSIONS[kind]:
        raise InputError(
            f"this {kind} file has version {version}, and this midline reads up to version "
            f"{VERSIONS[kind]}. Upgrade midline"
        )
    try:
        one_of(fields, "version", tuple(range(1, VERSIONS[kind] + 1)))
        return readers[kind](fields)
    except InputError as error:
        raise InputError(f"the {kind} file is damaged: {error.cause}") from error


def one_of(fields: dict[str, Any], key: str, allowed: tuple[object, ...]) -> Any:
    value = fields.get(key)
    if type(value) is not type(allowed[0]) or value not in allowed:
        raise InputError(f'"{key}" must be {" or ".join(map(json.dumps, allowed))}')
    return value


def items(value: object, what: str) -> list[Any]:
    if not isinstance(value, list):
        raise InputError(f"{what} must be a list")
    return value


def numbers(values: object, what: str) -> list[float]:
    return [number(value, what) for value in items(values, what)]


def points(fields: dict[str, Any], key: str, columns: int) -> Floats:
    rows = [numbers(row, f'each of "{key}"') for row in items(fields.get(key), f'"{key}"')]
    if any(len(row) != columns for row in rows):
        raise InputError(f'each of "{key}" must have {columns} values, as "centre" has')
    return np.array(rows, dtype=np.float64).reshape(len(rows), columns)


def number(value: Any, what: str) -> float:
    # Python's JSON has NaN, and integers past the range of a double.
    if type(value) not in (int, float) or not abs(value) <= sys.float_info.max:
        raise InputError(f"{what} holds something other than a finite number")
    return float(value)
