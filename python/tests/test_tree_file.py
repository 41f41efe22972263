"""Saving and loading trees."""

import json
from pathlib import Path

import numpy as np
import pytest

import midline
from damage import damage_a_value, damage_bytes, survivors
from forks import assert_same_rows, forks
from midline import InputError, Tree

# Every release must open this file. From (97, -5) it runs 3 to the east, and forks symmetrically.
VERSION_1 = Path(__file__).parent / "fixtures" / "tree_v1.json"
FIELDS = json.loads(VERSION_1.read_text())
# It adds the lone root 7 along a height of 3, and a disconnected cluster about (112, -5).
VERSION_2 = VERSION_1.with_name("tree_v2.json")
DOWN, UP = FIELDS["curves"]


def edited(**changes):
    return json.dumps(FIELDS | changes)


def test_a_version_1_file_opens():
    tree = Tree.load(VERSION_1)
    assert tree.columns == ("east", "höhe")
    assert tree.paths == [["stem", "down"], ["stem", "up"]]
    assert tree.edges == [("stem", "down", 0.75), ("stem", "up", 1)]
    rows = tree.project([[98, -4.75], [103, -2], [99, -6]])
    branch = 1.5 * np.sqrt(5) + 0.75 * np.arcsinh(2)
    np.testing.assert_allclose(rows.position, [[1, 1], [np.nan, 3 + branch], [2, 2]], rtol=1e-6)
    assert rows.weights.tolist() == [[1, 1], [0, 1], [1, 1]]
    assert rows.distance == pytest.approx([0.25, 0, 1], abs=1e-9)
    assert rows.outlier.tolist() == [False, False, True]
    assert json.loads(tree.to_json()) == FIELDS


def test_a_version_2_file_opens():
    tree = Tree.load(VERSION_2)
    assert (tree.roots, tree.leaves) == (["stem", 7], ["down", "up", "7"])
    rows = tree.project([[98, 3.25], [112, -8]])
    np.testing.assert_allclose(rows.position, [[np.nan, np.nan, 1], [np.nan] * 3])
    assert rows.distance == pytest.approx([0.25, 9])
    assert rows.outlier.tolist() == [False, True]
    assert json.loads(tree.to_json()) == json.loads(VERSION_2.read_text())


def test_version_2_is_written_only_where_it_is_needed():
    assert json.loads(Tree.from_json(edited(version=2, islands=[])).to_json()) == FIELDS


@pytest.mark.parametrize("options", [{}, {"standardize": True}, {"resamples": 0}])
def test_a_saved_tree_gives_the_same_bits(tmp_path, options):
    x, labels, _ = forks()
    result = midline.lineages(x + 1e5, labels, "stem", columns=['a "b"', "ü\n"], **options)
    result.save(tmp_path / "tree.json")
    tree = midline.Lineages.load(str(tmp_path / "tree.json"))
    assert (tree.paths, tree.columns) == (result.paths, result.tree.columns)
    np.testing.assert_equal(tree.edges, result.edges)
    assert_same_rows(tree.project(x + 1e5), result)
    assert [path.name for path in tmp_path.iterdir()] == ["tree.json"]


def test_the_wrong_kind_of_file_says_what_it_holds():
    with pytest.raises(InputError, match=r"is a tree file, not a curve file.*Tree\.load"):
        midline.Curve.load(VERSION_1)
    with pytest.raises(InputError, match=r"is a curve file, not a tree file.*Curve\.load"):
        Tree.load(VERSION_1.with_name("curve_v1.json"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "not valid JSON"),
        ("[]", "not a tree file"),
        (edited(format=["midline-tree"]), "not a tree file"),
        (edited(version=3), "version 3.*Upgrade midline"),
        (edited(labels=["a", "b", 1.5]), "damaged: .*string or an integer"),
        (edited(labels=["a", 1, "1"]), "damaged: more than one label"),
        (edited(labels=["a", "b"]), 'damaged: "paths"'),
        (edited(paths=[[1, 0], [1, -1]]), 'damaged: "paths"'),
        (edited(paths=[[1, 0]]), "damaged"),
        (edited(paths=[[1, 0], []]), "damaged"),
        (edited(paths=[[1, 0], [2, 1]]), "damaged"),
        (edited(paths=[[1, 0], [1, 2, 1]]), "damaged"),
        (edited(paths=[], curves=[], edges=[]), "damaged"),
        (edited(edges=[]), "damaged"),
        (edited(edges=[[1, 0, 1]]), 'damaged: each of "edges"'),
        (edited(edges=[edge | {"support": 2} for edge in FIELDS["edges"]]), "damaged"),
        (edited(version=0), 'damaged: "version" must be 1 or 2'),
        (edited(version=2), 'damaged: "islands" must be a list'),
        (edited(version=2, islands=[[1]]), 'damaged: each of "islands" must have 2 values'),
        (edited(version=2, islands=[[1, None]]), "damaged: .*finite number"),
        (edited(blur=-1), "damaged"),
        (edited(blur=None), 'damaged: "blur"'),
        (edited(curves=[DOWN, UP | {"degree": 2}]), 'damaged: "degree"'),
        (edited(curves=[DOWN, UP | {"centre": [0, 0]}]), "damaged"),
        (edited(curves=[DOWN, UP | {"cutoff": []}]), "damaged"),
        (edited(columns=["a"]), "damaged: .*2 distinct names"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_bad_file_is_refused_by_name(tmp_path, text, message):
    (tmp_path / "bad.json").write_text(text)
    with pytest.raises(InputError, match=rf"bad\.json: .*{message}"):
        Tree.load(tmp_path / "bad.json")


@pytest.mark.parametrize("damage", [damage_a_value, damage_bytes])
@pytest.mark.parametrize("path", [VERSION_1, VERSION_2], ids=["1", "2"])
def test_a_fuzzed_file_is_refused_or_works(path, damage):
    for text, tree in survivors(path, damage, Tree.from_json):
        assert repr(Tree.from_json(tree.to_json())) == repr(tree), text
        try:
            rows = tree.project([[100, -5], [102, -4], [-3, 40]])
        except InputError:
            continue
        placed = np.isfinite(rows.mean_position)
        assert np.isfinite(rows.distance).all(), text
        assert placed.all() or path == VERSION_2, text
        assert (rows.weights.max(axis=1) == placed).all(), text
