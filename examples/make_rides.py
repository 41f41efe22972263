"""Writes six made-up rides into the current folder, as rides.gpx and rides.csv.

Each has its own pace and its own drift, some cover only a part, and the route crosses itself.
"""

import csv
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np
from gpxpy.gpx import GPX, GPXTrack, GPXTrackPoint, GPXTrackSegment

STRETCHES = [(0, 1), (0, 1), (0, 0.6), (0.3, 1), (0.1, 0.9), (0, 1)]
FIXES = 400


def route(share: np.ndarray) -> np.ndarray:
    """The true route, in metres east and north, for shares of the way from 0 to 1."""
    return np.column_stack([3000 * share + 700 * np.sin(11 * share), 600 * np.cos(11 * share)])


def degrees(metres: np.ndarray) -> np.ndarray:
    """Longitude and latitude, for metres east and north of 5 E, 52 N."""
    return np.column_stack([5 + metres[:, 0] / 68_678, 52 + metres[:, 1] / 111_267])


def rides() -> list[np.ndarray]:
    """Each ride's fixes, in degrees and in their order."""
    rng = np.random.default_rng(1)
    made = []
    for start, end in STRETCHES:
        steps = rng.gamma(2, size=FIXES)
        metres = route(start + (end - start) * np.cumsum(steps) / steps.sum())
        made.append(degrees(metres + rng.normal(0, 12, (FIXES, 2)) + rng.normal(0, 15, 2)))
    return made


def main() -> None:
    gpx, rows = GPX(), []
    for day, fixes in enumerate(rides(), start=1):
        track, segment = GPXTrack(f"ride {day}"), GPXTrackSegment()
        for step, (lon, lat) in enumerate(fixes.round(6).tolist()):
            clock = datetime(2025, 5, day, 8, tzinfo=UTC) + timedelta(seconds=5 * step)
            segment.points.append(GPXTrackPoint(lat, lon, time=clock))
            rows.append([track.name, f"{clock:%Y-%m-%d %H:%M:%S}", lat, lon])
        track.segments.append(segment)
        gpx.tracks.append(track)
    Path("rides.gpx").write_text(gpx.to_xml(), encoding="utf-8")
    with Path("rides.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([["ride", "clock", "lat", "lon"], *rows])


if __name__ == "__main__":
    main()
