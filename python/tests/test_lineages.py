"""Fitting lineages from Python."""

import pickle
from itertools import pairwise

import numpy as np
import pandas as pd
import polars as pl
import pytest

import midline
from forks import PATHS, assert_same_rows, forks, stretches
from midline import FitWarning, InputError
from synthetic import rho

X, LABELS, TRUTH = forks()
lenient = pytest.mark.filterwarnings("ignore::midline.FitWarning")


@pytest.fixture(scope="module")
def result():
    return midline.lineages(X, LABELS, "stem")


def test_it_finds_the_paths_and_orders_each(result):
    assert result.paths == PATHS
    for lineage, path in enumerate(PATHS):
        position = result.position[:, lineage]
        own = np.isin(stretches(), path)
        assert np.isfinite(position[own]).mean() > 0.95
        placed = own & np.isfinite(position)
        assert np.abs(position - TRUTH)[placed].mean() < 0.4
    assert np.isnan(result.position[LABELS == "deep", :2]).all()


def test_the_fields_agree_with_their_definitions(result):
    np.testing.assert_array_equal(np.isnan(result.position), result.weights == 0)
    assert (result.weights.max(axis=1) == 1).all()
    mean = np.nansum(result.position * result.weights, axis=1) / result.weights.sum(axis=1)
    np.testing.assert_allclose(result.mean_position, mean)
    nearest = np.min([curve.project(X).distance for curve in result.curves], axis=0)
    np.testing.assert_allclose(result.distance, nearest)
    assert result.clusters.tolist() == LABELS.tolist()
    means = [X[label == LABELS].mean(axis=0) for label in result.labels]
    np.testing.assert_allclose(result.centres, means, atol=0.2)
    steps = {step for path in PATHS for step in pairwise(path)}
    assert sorted(edge[:2] for edge in result.edges) == sorted(steps)
    assert result.df.shape == (3,)


def test_curves_coincide_until_they_branch(result):
    shared = result.tree.shared_length(0, 2)
    assert 2 < shared < 4.5 < result.tree.shared_length(0, 1)
    along = np.linspace(0, shared)
    np.testing.assert_allclose(result.curves[0](along), result.curves[2](along), atol=1e-6)
    with pytest.raises(InputError, match="from 0 to 2"):
        result.tree.shared_length(0, 3)


def test_projecting_again_gives_the_same_bits_whatever_the_other_rows(result):
    assert_same_rows(result.project(X), result)
    np.testing.assert_array_equal(result.project(X[100:101]).position, result.position[100:101])


@pytest.mark.parametrize("threads", [1, 3])
def test_threads_change_no_bit(threads):
    x, labels, _ = forks(each=3000)
    first, second = (midline.lineages(x, labels, "stem", threads=n) for n in (2, threads))
    assert_same_rows(first, second)
    assert first.tree.to_json() == second.tree.to_json()


def test_row_order_hardly_matters(result):
    order = np.random.default_rng(1).permutation(len(X))
    shuffled = midline.lineages(X[order], LABELS[order], "stem")
    assert (shuffled.paths, shuffled.labels) == (result.paths, result.labels)
    np.testing.assert_allclose(shuffled.mean_position, result.mean_position[order], atol=0.05)


@lenient
def test_clusters_are_found_from_root_rows():
    found = midline.lineages(X, root=np.argmin(TRUTH))
    assert len(found.paths) == 3
    assert {path[0] for path in found.paths} == {0} == {found.clusters[np.argmin(TRUTH)]}
    assert rho(found.mean_position, TRUTH) > 0.97
    assert_same_rows(midline.lineages(X, root_rows=TRUTH.min() == TRUTH), found)


def test_root_rows_stand_for_their_cluster(result):
    assert_same_rows(midline.lineages(X, LABELS, root_rows=LABELS == "stem"), result)


@lenient
@pytest.mark.parametrize("ends", ["up", ["up"], np.array(["up", "top"])])
def test_an_end_is_a_leaf(ends):
    assert "up" in [path[-1] for path in midline.lineages(X, LABELS, "stem", ends=ends).paths]


def test_unlabelled_rows_are_placed():
    labels = np.where(np.arange(len(X)) % 3 == 0, None, LABELS)
    result = midline.lineages(X, labels, "stem")
    assert result.paths == PATHS
    assert result.clusters.tolist() == labels.tolist()
    assert rho(result.mean_position[::3], TRUTH[::3]) > 0.98
    assert "160 rows in none" in repr(result)


@lenient
@pytest.mark.parametrize("size", [1, 2, 3])
def test_a_tiny_cluster_is_on_the_tree(size):
    labels = LABELS.copy()
    labels[np.argsort(-X[:, 1])[:size]] = "tip"
    result = midline.lineages(X, labels, "stem")
    assert [*PATHS[1], "tip"] in result.paths
    assert rho(result.mean_position, TRUTH) > 0.98


@lenient
def test_singular_covariances_do_no_harm():
    redundant = np.column_stack([X, X @ [1, 1], np.ones(len(X))])
    assert midline.lineages(redundant, LABELS, "stem").paths == PATHS
    x, labels, truth = forks(each=12, columns=2)
    wide = x @ np.linalg.qr(np.random.default_rng(0).normal(size=(40, 2)))[0].T
    assert rho(midline.lineages(wide, labels, "stem").mean_position, truth) > 0.95


def test_one_cluster_is_one_lineage():
    x = X[:120]
    result = midline.lineages(x, ["all"] * 120, "all")
    assert (result.paths, result.edges, result.position.shape) == ([["all"]], [], (120, 1))
    assert abs(rho(result.position[:, 0], TRUTH[:120])) > 0.97
    assert "1 lineage from all" in repr(result)


def test_a_doubtful_tree_warns_and_names_its_rivals():
    blob = 1 + np.random.default_rng(0).normal(scale=0.1, size=(30, 2)).view(complex)
    ring = np.concatenate([blob * 1j**turn for turn in range(4)]).view(float)
    with pytest.warns(FitWarning) as caught:
        result = midline.lineages(ring, np.repeat([*"abcd"], 30), "a")
    assert tuple(str(warning.message) for warning in caught) == result.warnings
    assert caught[0].filename == __file__
    assert sum(edge.support for edge in [*result.edges, *result.rivals]) == pytest.approx(3)
    assert str(result.rivals[0]) in repr(result)


def test_without_resamples_there_is_no_support(result):
    quick = midline.lineages(X, LABELS, "stem", resamples=0)
    assert np.isnan([edge.support for edge in quick.edges]).all()
    assert "not measured" in repr(quick)
    assert_same_rows(quick, result)


def test_standardising_undoes_the_columns_units():
    first, second = (
        midline.lineages(X * k, LABELS, "stem", standardize=True) for k in (1, [1, 64])
    )
    np.testing.assert_allclose(first.mean_position, second.mean_position, atol=0.01)
    np.testing.assert_allclose(first.centres * [1, 64], second.centres)


def test_missing_values_are_refused_dropped_or_placed():
    x = X.copy()
    x[5, 1] = np.nan
    with pytest.raises(InputError, match='row 5, column "b"'):
        midline.lineages(x, LABELS, "stem", columns=["a", "b"])
    dropped = midline.lineages(x, LABELS, "stem", missing="drop")
    assert np.isnan(dropped.position[5]).all()
    assert "1 dropped" in repr(dropped)
    partial = midline.lineages(x, LABELS, "stem", missing="partial")
    assert partial.mean_position[5] == pytest.approx(TRUTH[5], abs=0.6)


@pytest.mark.parametrize("library", [pd, pl])
def test_a_frame_gives_its_clusters_and_is_matched_by_name(library, result):
    numbers = np.unique(LABELS, return_inverse=True)[1]
    frame = library.DataFrame({"a": X[:, 0], "group": numbers, "b": X[:, 1]})
    for clusters in ("group", frame["group"]):
        named = midline.lineages(frame, clusters, numbers[0])
        assert named.tree.columns == ("a", "b")
        assert_same_rows(named, result)
    assert_same_rows(named.project(frame[["b", "group", "a"]]), result)
    with pytest.raises(InputError, match='lacks the column "b"'):
        named.project(frame[["a", "group"]])


def test_labels_cut_from_a_coordinate_leave_it_a_coordinate():
    frame = pd.DataFrame(X[:120], columns=["a", "b"])
    assert midline.lineages(frame, frame["a"] > 2, False).tree.columns == ("a", "b")


FRAME = pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "group": LABELS})


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"root": "stalk"}, "stalk.*deep.*down.*fork"),
        ({"root": None}, "root must be the label.*deep.*root_rows"),
        ({"root": [0, 1]}, "To name rows, pass root_rows"),
        ({"root_rows": 0}, "either root or root_rows"),
        ({"root": None, "root_rows": 480}, "root"),
        ({"ends": ["tail"]}, "tail.*deep"),
        ({"clusters": None}, "without clusters, root must give the rows"),
        ({"clusters": None, "root": 0, "ends": [1]}, "needs clusters"),
        ({"clusters": "group"}, "x has no named columns"),
        ({"x": FRAME, "clusters": "type"}, 'lacks the column "type"'),
        ({"x": FRAME, "clusters": "group", "columns": ["a", "group"]}, "cannot be both"),
        ({"x": FRAME, "clusters": FRAME["group"][::-1]}, "index of clusters differs"),
        ({"resamples": 10**6}, "resamples"),
        ({"df": 1}, "df"),
        ({"standardize": "yes"}, "True or False"),
    ],
)
def test_bad_input_is_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        midline.lineages(**{"x": X, "clusters": LABELS, "root": "stem"} | arguments)


def test_it_pickles_and_prints(result):
    copy = pickle.loads(pickle.dumps(result))
    assert_same_rows(copy, result)
    assert_same_rows(copy.project(X), result)
    assert repr(copy) == repr(result)
    rows = np.count_nonzero(result.weights[:, 2])
    line = f"stem > fork > down > deep (length {result.curves[2].length:.4g}, {rows} rows)"
    assert line in repr(result)
    assert "stem > fork > down > deep" in repr(result.tree)
    assert "3 lineages: 480 rows" in repr(result.project(X))
