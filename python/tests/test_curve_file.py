"""Saving and loading curves."""

import json
from pathlib import Path

import numpy as np
import pytest

import midline
from damage import damage_a_value, damage_bytes, survivors
from midline import Curve, InputError
from synthetic import cloud

# Every release must open this file. It is y = x^2 / 3 on [-3, 3], in standardised units.
VERSION_1 = Path(__file__).parent / "fixtures" / "curve_v1.json"


def edited(**changes):
    return json.dumps(json.loads(VERSION_1.read_text()) | changes)


def test_a_version_1_file_opens():
    curve = Curve.load(VERSION_1)
    assert curve.columns == ("east", "höhe")
    assert curve.length == pytest.approx(3 * np.sqrt(5) + 1.5 * np.arcsinh(2))
    rows = curve.project([[100, -14], [100, -16]])
    assert rows.position == pytest.approx([curve.length / 2] * 2)
    assert rows.distance == pytest.approx([0.9, 1.1])
    assert rows.projected[0] == pytest.approx([100, -5])
    assert rows.outlier.tolist() == [False, True]
    assert json.loads(curve.to_json()) == json.loads(VERSION_1.read_text())


@pytest.mark.parametrize("options", [{}, {"closed": True}, {"standardize": True}, {"df": 2}])
def test_a_saved_curve_gives_the_same_bits(tmp_path, options):
    x = cloud("circle", condition="outliers")[0] * [3, 1] + 1e5
    fit = midline.fit(x, columns=['a "b"', "ü\n"], **options)
    fit.curve.save(str(tmp_path / "curve.json"))
    curve = Curve.load(tmp_path / "curve.json")
    assert (curve.columns, curve.closed) == (fit.curve.columns, fit.curve.closed)
    for field in ("position", "distance", "outlier", "projected"):
        np.testing.assert_array_equal(getattr(curve.project(x), field), getattr(fit, field))
    assert [path.name for path in tmp_path.iterdir()] == ["curve.json"]


def test_an_infinite_penalty_is_null():
    text = midline.fit(cloud()[0], df=2).curve.to_json()
    assert json.loads(text)["fit"] == {"df": 2, "penalty": None, "loss": "robust"}
    assert Curve.from_json(text).to_json() == text


def test_whole_numbers_and_unknown_fields_are_accepted():
    assert Curve.from_json(edited(scale=[2, 10], note="mine")).scale.tolist() == [2, 10]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "not valid JSON"),
        ("x,y\n1,2\n", "not valid JSON"),
        ("[" * 100_000, "not valid JSON"),
        ("[]", "not a curve file"),
        (edited(format="other"), "not a curve file"),
        (edited(version=3), "version 3.*Upgrade midline"),
        (edited(version="1"), 'damaged: "version"'),
        (edited(degree=2), 'damaged: "degree"'),
        (edited(closed=0), 'damaged: "closed"'),
        (edited(closed=True), "damaged"),
        (edited(points=[[0, 0], [1]]), "damaged: .*2 values"),
        (edited(points=[[0, 0], [1, 1]]), "damaged"),
        (edited(points=[[0, 0]] * 4), "damaged: .*length"),
        (edited(centre=[np.nan, 0]), 'damaged: "centre"'),
        (edited(centre=[10**400, 0]), 'damaged: "centre"'),
        (edited(scale=[0, 1]), "damaged"),
        (edited(scale=[1]), "damaged"),
        (edited(cutoff=[-1, 1]), "damaged"),
        (edited(columns=["a"]), "damaged: .*2 distinct names"),
        (edited(columns=["a", "a"]), "damaged: .*2 distinct names"),
        (edited(fit={"df": 3, "loss": "other"}), 'damaged: "loss"'),
    ],
    ids=lambda value: value[-30:],
)
def test_a_bad_file_is_refused_by_name(tmp_path, text, message):
    (tmp_path / "bad.json").write_text(text)
    with pytest.raises(InputError, match=rf"bad\.json: .*{message}"):
        Curve.load(tmp_path / "bad.json")


@pytest.mark.parametrize("damage", [damage_a_value, damage_bytes])
def test_a_fuzzed_file_is_refused_or_works(damage):
    for text, curve in survivors(VERSION_1, damage, Curve.from_json):
        assert 0 < curve.length < np.inf, text
        assert np.isfinite(curve.vertices).all(), text
        try:
            rows = curve.project([[100, 0], [-3, 40]])
        except InputError:
            continue
        assert np.isfinite([rows.position, rows.distance]).all(), text
