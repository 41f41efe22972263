"""The tree file. This checks its shape, and the core checks that it is a tree."""

import math
from typing import Any, NamedTuple

import numpy as np

from midline import _core, _saved
from midline._arrays import Names
from midline._clusters import Label, require_distinct
from midline._curve_file import columns_in, curve_in, fields_of
from midline._errors import InputError


class Contents(NamedTuple):
    core: _core.Tree
    labels: tuple[Label, ...]
    columns: Names | None


def encode(contents: Contents) -> str:
    core, labels, columns = contents
    edges = [
        {"from": e.source, "to": e.target, "support": None if math.isnan(e.support) else e.support}
        for e in core.edges
    ]
    fields: dict[str, Any] = {
        "columns": columns,
        "labels": [label if type(label) is int else str(label) for label in labels],
        "paths": core.paths,
        "edges": edges,
        "blur": core.blur,
        "curves": [fields_of(curve) for curve in core.curves],
    }
    if core.file_version > 1:
        fields["islands"] = core.islands().tolist()
    return _saved.encode("tree", fields, core.file_version)


def decode(text: str | bytes) -> Contents:
    return _saved.decode(text, {"tree": contents})


def contents(fields: dict[str, Any]) -> Contents:
    labels = tuple(_saved.items(fields.get("labels"), '"labels"'))
    if any(type(label) not in (str, int) for label in labels):
        raise InputError('each of "labels" must be a string or an integer')
    require_distinct(labels)
    paths = [
        [_index(step, '"paths"', labels) for step in _saved.items(path, 'each of "paths"')]
        for path in _saved.items(fields.get("paths"), '"paths"')
    ]
    curves = [curve_in(curve) for curve in _objects(fields, "curves")]
    islands = np.empty((0, 0))
    if curves and fields["version"] > 1:
        islands = _saved.points(fields, "islands", curves[0].dimensions)
    core = _core.Tree(
        paths=paths,
        curves=curves,
        edges=[_edge(edge, labels) for edge in _objects(fields, "edges")],
        blur=_saved.number(fields.get("blur"), '"blur"'),
        islands=islands,
    )
    return Contents(core, labels, columns_in(fields, core.curves[0]))


def _objects(fields: dict[str, Any], key: str) -> list[dict[str, Any]]:
    found = _saved.items(fields.get(key), f'"{key}"')
    if not all(isinstance(item, dict) for item in found):
        raise InputError(f'each of "{key}" must be an object')
    return found


def _edge(edge: dict[str, Any], labels: tuple[Label, ...]) -> _core.Edge:
    support = edge.get("support")
    return _core.Edge(
        _index(edge.get("from"), '"from"', labels),
        _index(edge.get("to"), '"to"', labels),
        math.nan if support is None else _saved.number(support, '"support"'),
    )


def _index(value: object, what: str, labels: tuple[Label, ...]) -> int:
    if type(value) is not int or not 0 <= value < len(labels):
        raise InputError(f'{what} holds something other than an index into "labels"')
    return value
