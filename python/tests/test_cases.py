"""Awkward inputs of the kinds that give principal-curve tools silent wrong answers.

In cases/, `truth` is the true order (NA for an outlier), `weight` a row weight, and the other
columns are coordinates. NAME.curve.csv is the polyline to project on, or the start.
"""

from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import midline
from synthetic import fractions, rho

ARC_LENGTH = 2.867


def frame(name):
    path = Path(__file__).parent / "cases" / f"{name}.csv"
    return pd.read_csv(path, dtype=object).astype(float)  # Python's float rounds correctly


def read(name):
    data = frame(name)
    return data.drop(columns=["truth", "weight"], errors="ignore"), data.get("truth")


def run(name, **options):
    x, truth = read(name)
    return midline.fit(x, frame(name).get("weight"), **options), truth.to_numpy()


@cache
def base():
    return fractions(run("base_arc")[0])


def test_base_arc():
    fit, truth = run("base_arc")
    assert rho(fit.position, truth) >= 0.995
    assert fit.curve.length == pytest.approx(ARC_LENGTH, rel=0.03)
    assert (np.diff(fit.trace) <= 0).all()


def test_reversed_rows_keep_the_direction():
    assert fractions(run("base_arc_reversed_rows")[0])[::-1] == pytest.approx(base(), abs=0.005)


def test_rotation_changes_at_most_the_direction():
    turned = fractions(run("base_arc_rotated")[0])
    assert min(np.abs(turned - base()).max(), np.abs(1 - turned - base()).max()) <= 0.005


@pytest.mark.parametrize(
    "name", ["constant_column", "offset_utm", "offset_1e12", "scale_1e-6", "scale_1e-12"]
)
def test_offset_scale_and_a_constant_column_change_nothing(name):
    assert fractions(run(name)[0]) == pytest.approx(base(), abs=0.005)


@pytest.mark.parametrize("name", ["scale_1e160", "scale_1e-170"])
def test_extreme_magnitudes_are_refused(name):
    with pytest.raises(midline.InputError, match=r"(?i)magnitude|rescale"):
        run(name)


def test_spiral():
    fit, truth = run("spiral")
    assert rho(fit.position, truth) >= 0.99
    assert fit.curve.length == pytest.approx(23.6, rel=0.05)


def test_a_tall_sine_without_noise():
    fit, truth = run("sine_tall")
    assert rho(fit.position, truth) >= 0.999
    assert np.sum(fit.distance**2) <= 0.1


def test_an_open_ring_reaches_both_ends():
    fit, truth = run("open_ring")
    assert rho(fit.position, truth) >= 0.995
    assert fit.curve.length == pytest.approx(5.77, rel=0.05)
    assert np.sum(fractions(fit) < 1e-9) <= 3
    assert np.sum(fractions(fit) > 1 - 1e-9) <= 3


def test_a_slight_bend_is_not_taken_for_a_line():
    fit, _ = run("false_converged_line")
    assert np.sum(fit.distance**2) <= 1e-4


@pytest.mark.parametrize("name", ["gap", "integer_grid", "wide_20x100"])
def test_gaps_grids_and_wide_tables(name):
    fit, truth = run(name)
    assert rho(fit.position, truth) >= 0.98
    _, first, group = np.unique(read(name)[0], axis=0, return_index=True, return_inverse=True)
    np.testing.assert_array_equal(fit.position, fit.position[first][group.ravel()])


def test_thick_ends():
    fit, truth = run("thick_ends")
    assert rho(fit.position, truth) >= 0.93
    assert fit.curve.length <= 6


def test_a_gaussian_cloud_gets_no_invented_bends():
    assert midline.fit(read("gaussian_cloud")[0]).curve.length <= 13


@pytest.mark.parametrize("name", ["outlier_far", "outlier_near"])
def test_one_outlier_is_flagged_and_changes_little(name):
    fit, truth = run(name)
    assert rho(fit.position, truth) >= 0.99
    assert fit.curve.length == pytest.approx(ARC_LENGTH, rel=0.05)
    assert fit.outlier[200]


def test_mostly_tied_rows():
    fit, truth = run("ties_80pct")
    assert rho(fit.position, truth) >= 0.99


@pytest.mark.parametrize("name", ["blob_tight", "blob_90pct"])
def test_a_tail_beside_a_blob_is_followed(name):
    fit, truth = run(name)
    assert rho(fit.position[270:], truth[270:]) >= 0.99
    assert fit.outlier[270:].sum() <= 3


def test_a_pin_brings_in_a_small_start_group():
    fit, truth = run("small_start_group", pin_start=read("small_start_group")[0].iloc[299])
    assert fit.position[299] == pytest.approx(0, abs=1e-9)
    assert rho(fit.position[285:], truth[285:]) >= 0.95


def test_weights_bring_in_a_small_start_group():
    fit, truth = run("small_start_group_weighted")
    assert rho(fit.position[285:], truth[285:]) >= 0.95


def test_rows_of_zero_weight_are_absent_but_placed():
    fit, _ = run("zero_weights")
    x, weight = read("zero_weights")[0], frame("zero_weights")["weight"]
    without = midline.fit(x[weight > 0], weight[weight > 0])
    assert fit.position == pytest.approx(without.curve.project(x).position, abs=1e-6)


@pytest.mark.parametrize("name", ["collinear", "one_column"])
def test_exact_lines_converge(name):
    fit, truth = run(name)
    assert fit.converged
    assert rho(fit.position, truth) == pytest.approx(1, abs=1e-12)


@pytest.mark.parametrize("name", ["n2", "n3", "n4", "n5", "three_distinct"])
def test_very_few_distinct_rows(name):
    fit, truth = run(name)
    assert rho(fit.position, truth) == pytest.approx(1, abs=1e-12)


@pytest.mark.parametrize("name", ["n0", "n1", "all_identical"])
def test_two_distinct_rows_are_needed(name):
    with pytest.raises(midline.InputError, match=r"(?i)two distinct rows"):
        run(name)


def test_a_nan_is_refused_with_its_place():
    with pytest.raises(midline.InputError, match='row 6, column "y"'):
        run("nan_cell")


@pytest.mark.parametrize(
    ("name", "within"), [("circle", 0.03), ("circle_in_yz", 0.03), ("circle_exact", 0.005)]
)
def test_circles(name, within):
    curve = midline.fit(read(name)[0], closed=True).curve
    assert curve.length == pytest.approx(2 * np.pi, rel=within)
    np.testing.assert_array_equal(curve.vertices[0], curve.vertices[-1])


@pytest.mark.parametrize("name", ["start_short", "start_zero_segment"])
def test_poor_starts_grow_into_the_data(name):
    fit, truth = run(name, starts=[frame(f"{name}.curve")])
    assert rho(fit.position, truth) >= 0.99
    assert fit.converged


def test_a_start_off_the_data_recovers_or_is_refused():
    try:
        fit, truth = run("start_off_data", starts=[frame("start_off_data.curve")])
    except midline.InputError as error:
        assert "one end" in error.cause
    else:
        assert rho(fit.position, truth) >= 0.99


@pytest.mark.parametrize("name", ["project_subset", "project_zero_segment"])
def test_positions_do_not_depend_on_the_batch(name):
    curve, (x, truth) = midline.Curve.polyline(frame(f"{name}.curve")), read(name)
    alone = [curve.project(x.iloc[[row]]).position[0] for row in range(len(x))]
    assert alone == pytest.approx(truth.tolist(), abs=1e-12)
    np.testing.assert_array_equal(curve.project(x).position, alone)


def test_projecting_a_nan_is_refused_with_its_place():
    curve = midline.Curve.polyline(frame("project_nan.curve"))
    with pytest.raises(midline.InputError, match='row 1, column "y"'):
        curve.project(read("project_nan")[0])


def test_a_curve_of_no_length_is_refused():
    with pytest.raises(midline.InputError, match="length"):
        midline.Curve.polyline(frame("project_point_curve.curve")).project(
            frame("project_point_curve")
        )
