"""Curve files and tree files. The core knows their fields, and this their bytes."""

import json
from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

from midline import _core
from midline._errors import InputError
from midline._storage.files import atomic_write, write_utf8

_Saved = TypeVar("_Saved")

_ADVICE = {
    f"{kind}_file": f"Open it with midline.{kind.title()}.load, or with the command midline project"
    for kind in ("curve", "tree")
}


def save(path: str | PathLike[str], text: str) -> None:
    with atomic_write(path) as temporary:
        write_utf8(temporary, text)


def load(path: str | PathLike[str], from_json: Callable[[bytes], _Saved]) -> _Saved:
    try:
        return from_json(Path(path).read_bytes())
    except InputError as error:
        raise InputError(f"{path}: {error.cause}", code=error.code) from error


def decode(text: str | bytes, kind: str) -> Any:
    """The core's SavedCurve or SavedTree. `kind` is "curve", "tree" or "either"."""
    try:
        parsed = json.loads(text)
    except (ValueError, RecursionError) as error:
        wanted = "a curve file or a tree file" if kind == "either" else f"a {kind} file"
        raise InputError(f"this is not {wanted}: it is not valid JSON ({error})") from error
    try:
        return _core.from_json(parsed, _core.Wanted[kind])
    except InputError as error:
        error.cause = error.advised(_ADVICE)
        raise
