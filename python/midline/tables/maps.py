"""Reads GPX and GeoJSON as tables with a row for each point."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from midline._errors import InputError
from midline._words import plural
from midline.tables.arrays import table_of
from midline.tables.engine import Engine, first_line
from midline.tables.table import Table

_Row = dict[str, Any]

_OWN = ("track", "point", "lon", "lat", "ele")
_TIMES = ("time", "timestamp", "datetime")
_TIMES_OF_A_LINE = ("coordTimes", "times", "timestamps")
# As the parsers hold a file, for each of its bytes.
_BYTES_HELD = 40


def read_gpx(engine: Engine, paths: Sequence[Path], source: str) -> Table:
    """Several files are read as one that has all their tracks, with a column of their names."""
    engine.check_memory(source, _BYTES_HELD * sum(path.stat().st_size for path in paths))
    several = len(paths) > 1
    tracks: list[tuple[_Row, list[Any]]] = []
    routes: list[tuple[_Row, list[Any]]] = []
    waypoints: list[tuple[_Row, Any]] = []
    for path in paths:
        gpx = _parsed(engine, path, str(Path(source, path.name)) if several else source)
        file = {"file": path.name} if several else {}
        for each in gpx.tracks:
            points = [point for segment in each.segments for point in segment.points]
            tracks.append((file | {"name": each.name}, points))
        routes += [(file | {"name": each.name}, each.points) for each in gpx.routes]
        waypoints += [(file | {"name": each.name}, each) for each in gpx.waypoints]
    # A route is a plan, and beside a recording would count as one more ride.
    lines = [line for line in tracks if line[1]]
    unused = [plural(len(routes), "route")] * bool(lines and routes)
    lines = lines or [line for line in routes if line[1]]
    unused += [plural(len(waypoints), "waypoint")] * bool(lines and waypoints)

    def cells(point: Any) -> _Row:
        place = {"lon": point.longitude, "lat": point.latitude, "ele": point.elevation}
        return {"time": point.time and point.time.isoformat(), **place}

    rows = [
        {"track": track, **names, "point": number, **cells(point)}
        for track, (names, points) in enumerate(lines, 1)
        for number, point in enumerate(points, 1)
    ] or [names | cells(point) for names, point in waypoints]
    table = _table(engine, source, rows, "GPX")
    if unused:
        table.notes.append(f"left out {' and '.join(unused)}")
    return table


def _parsed(engine: Engine, path: Path, source: str) -> Any:
    import gpxpy

    try:
        return gpxpy.parse(_text(engine, path, source))
    except (gpxpy.gpx.GPXException, ValueError) as error:
        raise InputError(f"{source} is a damaged GPX file ({first_line(error)}).") from error


def read_geojson(engine: Engine, path: Path, source: str) -> Table:
    from shapely.errors import ShapelyError

    try:
        whole = json.loads(_text(engine, path, source))
        if "type" not in whole:
            raise InputError(f"{source} is JSON, but not GeoJSON. Save the table as CSV.")
        features = whole["features"] if whole["type"] == "FeatureCollection" else [whole]
        rows = list(_rows_of(features))
    except InputError:
        raise
    except (
        ShapelyError,
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        RuntimeError,
    ) as error:
        raise InputError(f"{source} is a damaged GeoJSON file ({first_line(error)}).") from error
    # Markers beside lines are a start, a finish or a sight, as waypoints are.
    on_lines = [row for row in rows if "track" in row]
    table = _table(engine, source, on_lines or rows, "GeoJSON")
    if 0 < len(on_lines) < len(rows):
        table.notes.append(f"left out {plural(len(rows) - len(on_lines), 'point')} on no line")
    return table


def _rows_of(features: list[Any]) -> Iterator[_Row]:
    import shapely
    from shapely.geometry import shape

    tracks = 0
    for feature in features:
        geometry = feature["geometry"] if feature["type"] == "Feature" else feature
        if geometry is None:
            continue
        properties = dict(feature.get("properties") or {})
        times = _times_of(properties)
        described = {
            f"feature_{key}" if key in _OWN else key: _cell(value)
            for key, value in properties.items()
        }
        for part in shapely.get_parts(shapely.get_parts(shape(_in_three(geometry)))):
            is_line = part.geom_type == "LineString"
            tracks += is_line
            places = shapely.get_coordinates(part, include_z=True).tolist()
            for number, (lon, lat, ele) in enumerate(places, 1):
                row = {"track": tracks, "point": number} if is_line else {}
                row |= described | {"lon": lon, "lat": lat, "ele": ele if ele == ele else None}
                yield row if times is None else row | {"time": next(times, None)}


def _in_three(value: Any) -> Any:
    """Some programs add a time or a pulse to each position, which Shapely does not take."""
    if isinstance(value, dict):
        return {key: _in_three(each) for key, each in value.items()}
    if isinstance(value, list) and value:
        return [*map(_in_three, value)] if isinstance(value[0], list | dict) else value[:3]
    return value


def _times_of(properties: _Row) -> Iterator[Any] | None:
    """Takes out the times of a line's points, wherever converters from GPX put them."""
    for holder in (properties.pop("coordinateProperties", None) or {}, properties):
        for key in _TIMES_OF_A_LINE:
            if isinstance(holder.get(key), list):
                parts = holder.pop(key)
                return (time for part in parts for time in (part if type(part) is list else [part]))
    return None


def _cell(value: Any) -> Any:
    return json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict | bool) else value


def _text(engine: Engine, path: Path, source: str) -> str:
    from bs4 import UnicodeDammit

    engine.check_memory(source, _BYTES_HELD * path.stat().st_size)
    return (UnicodeDammit(path.read_bytes(), user_encodings=["utf-8"]).unicode_markup or "").strip()


def _table(engine: Engine, source: str, rows: list[_Row], kind: str) -> Table:
    if not rows:
        raise InputError(f"{source} is a {kind} file with no points.")
    keys = dict.fromkeys(key for row in rows for key in row)
    cells = {key: [row.get(key) for row in rows] for key in keys}
    cells = {key: each for key, each in cells.items() if any(v is not None for v in each)}
    table = table_of(engine, source, cells)
    table.locate = lambda row: f"point {row + 1}"
    table.besides = f"its form as {kind}"
    by_name = {column.header: column for column in table.columns}
    table.degrees = (by_name["lon"], by_name["lat"])
    # A line's points are in order, even where their times are lost, repeated or set back.
    table.time = by_name.get("point") if "track" in by_name else None
    table.time = table.time or next((c for c in table.columns if c.header.lower() in _TIMES), None)
    table.passes = by_name.get("track") or by_name.get("track_fid")
    if table.passes is not None:
        count = len(np.unique(table.text(table.passes)))
        table.notes.append(plural(count, "track"))
    return table
