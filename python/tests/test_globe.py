"""Latitude and longitude, against PROJ's geodesics; and the offsets and profile of a curve."""

import json

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from pyproj import Geod

import midline
from midline import InputError

EARTH = Geod(ellps="WGS84")
RNG = np.random.default_rng(0)
T = np.sort(RNG.uniform(size=1200))
LEFT = RNG.uniform(-20, 20, len(T))


def ring(lon, lat, share=0.8):
    """Anticlockwise at a radius of 2 km, less the offset."""
    east, north, _ = EARTH.fwd(*np.tile([[lon], [lat]], len(T)), -360 * share * T, 2000 - LEFT)
    return pd.DataFrame({"Latitude": north, "speed": 900 * T**2, "LON": east})


@pytest.mark.parametrize("time", [None, T])
@pytest.mark.parametrize("centre", [(10, 60), (180, -17), (0, 90), (-70, -89.99)])
def test_lengths_and_offsets_are_in_metres_anywhere(centre, time):
    frame = ring(*centre)
    fit = midline.fit(frame, time=time, root=0)
    assert fit.curve.columns == ("Latitude", "LON")
    assert fit.curve.length == pytest.approx(0.8 * 4000 * np.pi * np.ptp(T), rel=0.005)
    assert np.std(fit.offset - LEFT) < 3
    lat, lon = fit.projected.T
    assert fit.distance == pytest.approx(
        EARTH.inv(lon, lat, frame.LON, frame.Latitude)[2], abs=0.01
    )
    assert np.median(fit.profile().curvature) == pytest.approx(1 / 2000, rel=0.05)


def test_a_track_round_the_world_has_its_geodesic_length():
    lon, lat = 340 * T - 100, 20 * np.sin(9 * T)
    fit = midline.fit(np.c_[lon, lat], lonlat=True, time=T)
    along = np.r_[0, np.cumsum(EARTH.line_lengths(lon, lat))]
    assert fit.position == pytest.approx(along, abs=0.001 * along[-1])


def test_a_meridian_is_straight_and_heads_north():
    curve = midline.fit(pd.DataFrame({"lng": 0 * T + 7, "lat": 50 * T})).curve
    assert curve.curvature(curve.length / 2) == pytest.approx(0, abs=1e-9)
    assert curve.tangent(curve.length / 2) == pytest.approx([0, 1], abs=1e-4)


def test_other_columns_count_only_when_asked_for_and_degrees_can_stay_plain():
    frame = ring(10, 60)
    flat = midline.fit(frame).curve.length
    frame["height"] = flat * T
    climbing = midline.fit(frame, columns=["height", "LON", "Latitude"])
    assert climbing.curve.length == pytest.approx(np.sqrt(2) * flat, rel=0.005)
    assert midline.fit(frame[["LON", "Latitude"]], lonlat=False).curve.length < 1
    assert midline.fit(frame, standardize=True).curve.dimensions == 4


def test_what_is_saved_stays_on_the_globe():
    frame = ring(180, -17)
    fit = midline.fit(frame, pin_start=frame.iloc[0])
    assert fit.curve(0) == pytest.approx(frame[["Latitude", "LON"]].iloc[0].to_numpy())
    assert json.loads(fit.curve.to_json())["version"] == 2
    assert np.array_equal(
        midline.Curve.from_json(fit.curve.to_json()).project(frame).offset, fit.offset
    )
    assert midline.diagnose(frame, fit).verdict == fit.verdict
    assert 0.1 < np.median(midline.bootstrap(frame, fit, replicates=20).band().radius) < 10
    found = midline.lineages(frame, (4 * T).astype(int), root=0)
    again = midline.Tree.from_json(found.tree.to_json()).project(frame)
    assert np.array_equal(again.mean_position, found.mean_position)
    assert found.curves[0].length == pytest.approx(fit.curve.length, rel=0.03)
    assert found.centres[:, 0] == pytest.approx(-17, abs=0.02)
    assert midline.diagnose(frame, found).trust == found.trust


def test_dask_agrees_with_memory():
    frame = ring(180, 40)
    lazy, fit = midline.fit(dd.from_pandas(frame, npartitions=3)).compute(), midline.fit(frame)
    assert lazy.position == pytest.approx(fit.position, abs=0.01)
    assert lazy.offset == pytest.approx(fit.offset, abs=0.01)


def test_a_latitude_past_90_is_refused():
    frame = ring(10, 60)
    frame.loc[5, "Latitude"] = 91
    with pytest.raises(InputError, match='row 5, column "Latitude": 91 is no latitude'):
        midline.fit(frame)


def test_a_map_has_east_across_the_page_and_no_seam():
    frame = ring(180, 60)
    ax = midline.plot.curve(frame, midline.fit(frame))
    assert (ax.get_xlabel(), ax.get_aspect()) == ("LON", pytest.approx(2, rel=0.01))
    assert np.ptp(ax.get_xlim()) < 0.2
    pyplot.close("all")


def test_the_profile_has_the_width_and_density_of_a_widening_band():
    t = np.sqrt(RNG.uniform(size=20_000))
    fit = midline.fit(np.c_[100 * t, RNG.uniform(-0.5, 0.5, len(t)) * (1 + t)], df=2)
    table = pd.DataFrame(fit.profile(11))[3:10]
    assert list(table) == ["position", "x1", "x2", "curvature", "width", "density"]
    assert table.width.to_numpy() == pytest.approx(0.95 * (1 + table.x1 / 100), rel=0.04)
    assert table.density.to_numpy() == pytest.approx(4 * table.x1, rel=0.08)
    assert midline.fit(RNG.normal(size=(50, 3))).offset is None
