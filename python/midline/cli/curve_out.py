"""The file that --curve-out writes: each curve as a line, with its profile."""

import json
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

import numpy as np

from midline._curves.curve import Curve, Projection
from midline._curves.profile import Profile, profile_of
from midline._curves.result import Fit
from midline._errors import InputError
from midline._input.arrays import Floats
from midline._storage.files import write_utf8
from midline._trees.lineages import Lineages
from midline._trees.tree import Assignment
from midline.cli.summary import printable
from midline.tables import Selection, output_format, write_table
from midline.tables.table import quote

_MAPS = (".geojson", ".json", ".gpx")
_TABLES = (".csv", ".tsv", ".csv.gz", ".tsv.gz", ".parquet")
_MEASURES = ("position", "curvature", "width", "density")
_HEIGHTS = ("ele", "elevation", "alt", "altitude", "z")
_NAMESPACE = "urn:midline"


class _Line(NamedTuple):
    """`labels` says which lineage it is."""

    curve: Curve
    profile: Profile
    labels: dict[str, Any]


def check_format(path: Path) -> None:
    if not path.name.lower().endswith(_MAPS + _TABLES):
        raise InputError(
            f"cannot write a curve as {quote(path.name)}. End the name in .csv, .tsv, .parquet, "
            ".geojson or .gpx."
        )


def write_curves(selection: Selection, rows: Projection | Assignment, name: Path, to: Path) -> None:
    """In the format that `name` asks for."""
    lines = _lines(rows)
    if name.suffix.lower() == ".gpx":
        write_utf8(to, _gpx(lines))
    elif name.suffix.lower() in _MAPS:
        whole = {"type": "FeatureCollection", "features": [*map(_feature, lines)]}
        write_utf8(to, json.dumps(whole, ensure_ascii=False, allow_nan=False) + "\n")
    else:
        from midline.tables.arrays import table_of

        labels = {
            key: [line.labels[key] for line in lines for _ in line.profile.position]
            for key in lines[0].labels
        }
        columns = {
            f"{key} (coordinate)" if key in labels else key: np.concatenate(
                [line.profile[key] for line in lines]
            )
            for key in lines[0].profile
        }
        last = {"density": columns.pop("density")}
        table = table_of(selection.table.engine, str(name), labels | columns)
        write_table(table, last, to, output_format(name))


def _lines(rows: Projection | Assignment) -> list[_Line]:
    if isinstance(rows, Projection):
        weights = rows.weights if isinstance(rows, Fit) else None
        return [
            _Line(rows.curve, profile_of(rows.curve, rows.position, rows.distance, weights), {})
        ]
    return [
        _Line(
            curve,
            rows.profile(k)
            if isinstance(rows, Lineages)
            else profile_of(curve, rows.position[:, k], rows.distance, rows.weights[:, k]),
            {"lineage": k + 1, "leaf": leaf},
        )
        for k, (curve, leaf) in enumerate(zip(rows.curves, rows.tree.leaves, strict=True))
    ]


def _places(line: _Line) -> Floats:
    """East, north and any height."""
    curve = line.curve
    if curve.lonlat is None and curve.dimensions not in (2, 3):
        raise InputError("a map takes a curve in two or three columns. Write this one as .csv.")
    order = list(curve.lonlat or range(curve.dimensions))
    heights = [j for j, name in enumerate(curve.columns or ()) if name.lower() in _HEIGHTS]
    return line.profile.points[:, order + heights[:1] if curve.lonlat else order]


def _feature(line: _Line) -> dict[str, Any]:
    places = _places(line)
    parts = _cut_at_date_line(places) if line.curve.lonlat else [places.tolist()]
    geometry = (
        {"type": "LineString", "coordinates": parts[0]}
        if len(parts) == 1
        else {"type": "MultiLineString", "coordinates": parts}
    )
    measures = {
        key: [value if np.isfinite(value) else None for value in line.profile[key].tolist()]
        for key in _MEASURES
    }
    facts = {"length": line.curve.length, "closed": line.curve.closed}
    return {"type": "Feature", "properties": line.labels | facts | measures, "geometry": geometry}


def _cut_at_date_line(places: Floats) -> list[list[list[float]]]:
    """As RFC 7946 asks, so that no map draws the line the long way round."""
    parts: list[list[list[float]]] = [[places[0].tolist()]]
    for before, place in pairwise(places):
        if abs(place[0] - before[0]) > 180:
            edge = float(np.copysign(180, before[0]))
            share = (edge - before[0]) / (place[0] + 2 * edge - before[0] or 1)
            _, *rest = (before + share * (place - before)).tolist()
            parts[-1].append([edge, *rest])
            parts.append([[-edge, *rest]])
        parts[-1].append(place.tolist())
    return parts


def _gpx(lines: list[_Line]) -> str:
    from gpxpy.gpx import GPX, GPXTrack, GPXTrackPoint, GPXTrackSegment

    if lines[0].curve.lonlat is None:
        raise InputError(
            "GPX holds longitudes and latitudes, and this curve has none. If its first two columns "
            "are, pass --lonlat. Otherwise write it as .csv or .geojson."
        )
    gpx = GPX()
    gpx.creator, gpx.nsmap = "midline", {"midline": _NAMESPACE}
    for line in lines:
        track, segment = GPXTrack(printable(line.labels.get("leaf", "curve"))), GPXTrackSegment()
        for k, (lon, lat, *height) in enumerate(_places(line).tolist()):
            point = GPXTrackPoint(lat, lon, *height)
            for key in _MEASURES:
                point.extensions.append(element := Element(f"{{{_NAMESPACE}}}{key}"))
                element.text = f"{line.profile[key][k]:.9g}"
            segment.points.append(point)
        track.segments.append(segment)
        gpx.tracks.append(track)
    return gpx.to_xml("1.1") + "\n"
