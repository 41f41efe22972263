"""Cluster labels, in whatever form they come."""

import enum
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest

import midline
from midline import InputError

X = np.linspace([0, 0], [9, 0], 90) + np.random.default_rng(0).normal(scale=0.1, size=(90, 2))
Stage = enum.Enum("Stage", "EARLY MIDDLE LATE")


def spread(labels):
    return [label for label in labels for _ in range(30)]


def fit(clusters, root):
    return midline.lineages(X, clusters, root, resamples=0)


@pytest.mark.parametrize("labels", [["b", "c", "a"], [10, 2, 7]])
@pytest.mark.parametrize(
    "form",
    [
        list,
        tuple,
        np.array,
        pd.Series,
        pd.Index,
        pd.array,
        pd.Categorical,
        pl.Series,
        lambda values: pd.Series(pd.Categorical(values, [99, *dict.fromkeys(values)])),
    ],
)
def test_paths_hold_plain_labels(form, labels):
    result = fit(form(spread(labels)), labels[0])
    assert (result.paths, result.labels) == ([labels], sorted(labels))
    assert {type(label) for label in result.paths[0]} == {type(labels[0])}
    assert midline.Tree.from_json(result.tree.to_json()).paths == [labels]


def test_a_polars_categorical_gives_its_text():
    assert fit(pl.Series(spread("bca"), dtype=pl.Categorical), "b").paths == [["b", "c", "a"]]


@pytest.mark.parametrize("labels", [["b", "c", "a"], [10, 2, 7]])
@pytest.mark.parametrize("mark", [None, np.nan, pd.NA, pd.NaT, "", -1, "-1", -1.0])
@pytest.mark.parametrize("form", [list, pd.Series, pd.Categorical])
def test_marks_of_no_cluster(form, mark, labels):
    given = spread(labels)
    given[40] = mark
    result = fit(form(given), labels[0])
    assert repr(result.paths) == repr([labels])
    assert np.flatnonzero(result.codes < 0).tolist() == [40]


def test_a_masked_label_is_no_cluster():
    result = fit(np.ma.array(spread([1, 2, 3]), mask=np.arange(90) == 4), 1)
    assert result.clusters[3:6].tolist() == [1, -1, 1]


@pytest.mark.parametrize("labels", [[1, 2, 3], ["1", "2", "3"], [1.0, 2.0, 3.0]])
@pytest.mark.parametrize("root", [1, "1", 1.0, np.int8(1), np.str_("1")])
def test_a_root_finds_its_label_in_another_type(labels, root):
    assert fit(spread(labels), root).paths == [labels]


def test_text_that_is_only_the_same_number_is_another_label():
    with pytest.raises(InputError, match=r"1\.10"):
        fit(spread(["1.1", "1.2", "1.3"]), "1.10")


@pytest.mark.parametrize("labels", [[0.5, 1.5, 2], list(Stage), [(1, "a"), (1, "b"), (0, "c")]])
def test_other_labels_survive_pickling_and_are_saved_as_text(labels):
    result = fit(spread(labels), labels[0])
    assert pickle.loads(pickle.dumps(result)).paths == [labels]
    assert result.clusters.tolist() == spread(labels)
    [saved] = midline.Tree.from_json(result.tree.to_json()).paths
    assert list(map(str, saved)) == list(map(str, labels))


def test_digits_in_labels_sort_by_value():
    assert fit(spread(["16C", "2C", "4C"]), "16C").labels == ["2C", "4C", "16C"]


@pytest.mark.parametrize(
    ("clusters", "message"),
    [
        ([1, 2], "one label for each of the 90 rows"),
        (np.ones((90, 3)), "argmax"),
        ([[1]] * 90, "each label must be one value"),
        ([None] * 90, "gives no row a cluster"),
        (spread([1, "1", 2]), 'more than one label reads "1"'),
    ],
)
def test_unusable_labels_are_refused(clusters, message):
    with pytest.raises(InputError, match=message):
        fit(clusters, 1)


def test_a_measurement_is_not_taken_for_clusters():
    x = np.random.default_rng(0).normal(size=(600, 2))
    with pytest.raises(InputError, match="over 500 distinct labels"):
        midline.lineages(x, x[:, 0], 1)
