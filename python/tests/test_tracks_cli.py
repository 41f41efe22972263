"""Track files in, and the line out."""

import json
from pathlib import Path
from xml.etree import ElementTree

import geojson
import numpy as np
import polars as pl
import pytest
from pyproj import Geod

EARTH = Geod(ellps="WGS84")
T = np.linspace(0, 1, 120)
# Westward over the date line, with a loop.
LON, LAT = 180.02 - 0.04 * T - 0.01 * np.sin(9 * T), -17 + 0.008 * np.cos(9 * T)
LENGTH = EARTH.line_length(LON, LAT)
NAMES = ["=1+1", "007", "Süd"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def ride(seed):
    places = np.c_[LON, LAT] + np.random.default_rng(seed).normal(0, 3e-5, (len(T), 2))
    return [[(lon + 180) % 360 - 180, lat] for lon, lat in places.tolist()]


def clock(k):
    return f"2025-05-01T08:{k // 60:02}:{k % 60:02}Z"


def gpx(body=None):
    def track(seed, name):
        points = "".join(
            f'<trkpt lat="{lat}" lon="{lon}"><ele>{9 * k}</ele><time>{clock(k)}</time></trkpt>'
            for k, (lon, lat) in enumerate(ride(seed))
        )
        return f"<trk><name>{name}</name><trkseg>{points}</trkseg></trk>"

    body = "".join(map(track, range(3), NAMES)) if body is None else body
    Path("t.gpx").write_text(
        '<?xml version="1.0" encoding="UTF-8"?>\n<gpx version="1.1" creator="x" '
        f'xmlns="http://www.topografix.com/GPX/1/1">{body}</gpx>',
        "utf-8-sig",
    )
    return "t.gpx"


def rides():
    """As a watch exports them, and as a Mac copies them."""
    Path("rides").mkdir(exist_ok=True)
    head, *tracks = Path(gpx()).read_text("utf-8-sig").removesuffix("</gpx>").split("<trk>")
    for name, track in zip(["a.gpx", "b.GPX", "c.gpx"], tracks, strict=True):
        Path("rides", name).write_text(f"{head}<trk>{track}</gpx>", "utf-8")
    Path("rides", "._a.gpx").write_bytes(b"\0\5\x16\7")
    return "rides"


def lines():
    features = [
        geojson.Feature(geometry=geojson.LineString(ride(seed)), properties={"name": name})
        for seed, name in enumerate(NAMES)
    ]
    Path("t.geojson").write_text(geojson.dumps(geojson.FeatureCollection(features)))
    return "t.geojson"


def table():
    rows = [
        {"name": name, "when": clock(k), "lat": lat, "lon": lon, "speed": 50.5 * k}
        for seed, name in enumerate(NAMES)
        for k, (lon, lat) in enumerate(ride(seed))
    ]
    pl.DataFrame(rows).write_csv("t.csv")
    return "t.csv --time when --passes name"


@pytest.mark.parametrize("make", [gpx, rides, lines, table])
def test_rides_are_averaged_in_metres_and_their_names_stay_text(run, make):
    assert run(f"fit {make()} -o o.parquet --save c.json --offset").status == 0
    rows = pl.read_parquet("o.parquet")
    along = np.r_[0, np.cumsum(EARTH.line_lengths(LON, LAT))]
    assert rows["position"].to_numpy() == pytest.approx(np.tile(along, 3), abs=0.005 * LENGTH)
    assert rows["name"].unique(maintain_order=True).to_list() == NAMES
    assert rows["offset"].abs().to_list() == rows["distance"].to_list()
    assert run(f"project c.json {make()}").rows["position"].to_list() == rows["position"].to_list()


def test_a_folders_rides_keep_their_files_and_are_not_overwritten(run):
    assert run(f"fit {rides()}").rows["file"][::120].to_list() == ["a.gpx", "b.GPX", "c.gpx"]
    before = Path("rides/a.gpx").read_bytes()
    assert run("fit rides --curve-out rides/a.gpx").status == 2
    assert Path("rides/a.gpx").read_bytes() == before
    Path("rides/d.gpx").write_text("<gpx><trk>")
    assert "d.gpx is a damaged GPX file" in run("fit rides").err


def test_an_earlier_offset_is_no_coordinate(run):
    pl.DataFrame(ride(0), ["a", "b"], orient="row")[:50].write_csv("t.csv")
    assert run("fit t.csv --offset -o o.csv").status == 0
    assert run("fit o.csv --offset").rows.equals(pl.read_csv("o.csv"))


def test_a_spreadsheet_runs_no_name_from_a_track(run):
    assert run(f"fit {gpx()}").rows["name"][0] == "'=1+1"


def test_the_line_opens_elsewhere_in_each_format(run):
    for kind in ("geojson", "gpx", "csv", "parquet"):
        assert run(f"fit {gpx()} --curve-out line.{kind}").status == 0
    whole = geojson.loads(Path("line.geojson").read_text())
    assert whole.is_valid
    parts = [np.array(part).T for part in whole[0].geometry.coordinates]
    assert all(np.ptp(lon) < 1 for lon, _ in parts)
    assert sum(EARTH.line_length(*part) for part in parts) == pytest.approx(LENGTH, rel=0.005)
    profile = pl.read_csv("line.csv")
    assert profile.columns == ["position", "lon", "lat", "curvature", "width", "density"]
    assert profile.equals(pl.read_parquet("line.parquet"))
    assert whole[0].properties["width"] == profile["width"].to_list()
    points = ElementTree.parse("line.gpx").findall(".//{*}trkpt")
    assert [float(point.get("lat")) for point in points] == pytest.approx(profile["lat"])
    assert float(points[-1].find(".//{*}position").text) == pytest.approx(LENGTH, rel=0.005)


def test_lineages_give_a_line_each(run):
    t, side = np.linspace(0, 3, 600), np.resize([-1, 1], 600)
    x = np.c_[t, side * np.maximum(t - 1.5, 0)] + np.random.default_rng(0).normal(0, 0.1, (600, 2))
    kind = np.where(t < 1, "stem", np.where(t < 2, "fork", np.where(side < 0, "a", "b")))
    pl.DataFrame({"x": x[:, 0], "y": x[:, 1], "kind": kind, "day": t // 1}).write_csv("t.csv")
    assert run("lineages t.csv --clusters kind --time day --curve-out l.geojson").status == 0
    features = json.loads(Path("l.geojson").read_text())["features"]
    ends = {each["properties"]["leaf"]: each["geometry"]["coordinates"][-1] for each in features}
    assert ends == {"a": pytest.approx([3, -1.5], abs=0.3), "b": pytest.approx([3, 1.5], abs=0.3)}
    assert "GPX holds longitudes" in run("fit t.csv -o o.csv --curve-out l.gpx").err
    assert not Path("o.csv").exists()


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("", "a GPX file with no points"),
        ("<trk>", "damaged GPX"),
        ('<wpt lat="95" lon="1"/><wpt lat="5" lon="1"/>', 'point 1, column "lat": 95 is no lat'),
    ],
)
def test_a_bad_gpx_is_refused(run, body, message):
    result = run(f"fit {gpx(body)}")
    assert (result.status, message in result.err) == (2, True), result.err


@pytest.mark.parametrize(
    ("start", "name"),
    [
        (b'<?xml version="1.0"?>\n<kml xmlns="x"></kml>', "KML"),
        (b"ply\nformat ascii 1.0\nend_header\n1 2 3\n", "PLY"),
        (b"\x89PNG\r\n\x1a\n", "an image"),
        (b'{"rows": []}', "not GeoJSON"),
        (b'{"type": "LineString", "coordinates": [[1]]}', "damaged GeoJSON"),
    ],
)
def test_other_formats_are_refused_by_name(run, start, name):
    Path("t.dat").write_bytes(start)
    result = run("fit t.dat")
    assert (result.status, name in result.err) == (2, True), result.err
