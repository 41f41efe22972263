"""Columns that are no coordinates are left out or refused, in Python and on the command line."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import midline
from midline import InputError
from synthetic import cloud

X, TRUTH = cloud(rows=200)
FRAME = pd.DataFrame(X, columns=["a", "b"])
POSITION = midline.fit(X).position
COUNT = np.arange(1, 201)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("name", ["Unnamed: 0", "X", "...1", "index", "id"])
@pytest.mark.parametrize(
    "values", [COUNT, COUNT[::-1] - 1, 2 * COUNT], ids=["up", "down", "subset"]
)
def test_row_numbers_that_say_so_are_left_out(name, values, run):
    frame = FRAME.assign(**{name: values})
    for table in (frame, pl.from_pandas(frame), pa.table(frame)):
        np.testing.assert_array_equal(midline.fit(table).position, POSITION)
    frame.to_csv("t.csv", index=False)
    np.testing.assert_array_equal(run("fit t.csv").rows["position"], POSITION)


@pytest.mark.parametrize("name", ["X", "index"])
def test_measurements_of_those_names_stay(name):
    assert midline.fit(FRAME.rename(columns={"a": name})).curve.columns == (name, "b")


def test_any_other_counter_is_refused_with_both_ways_out(run):
    frame = FRAME.assign(n=np.random.default_rng(0).permutation(COUNT))
    with pytest.raises(
        InputError, match=r'column "n": it counts the rows.*Leave it out.*columns'
    ) as caught:
        midline.fit(frame)
    assert (caught.value.code, caught.value.column) == ("row_counter", 2)
    with pytest.raises(InputError, match="Drop it from X"):
        midline.PrincipalCurve().fit(frame)
    assert midline.fit(frame, columns=["n", "a"]).curve.dimensions == 2
    frame.to_csv("t.csv", index=False)
    refused = run("fit t.csv")
    assert (refused.status, "--ignore n" in refused.err, "--columns" in refused.err) == (
        2,
        True,
        True,
    )


def test_a_counter_that_decides_nothing_is_a_coordinate():
    assert midline.fit((1e4 * FRAME).assign(n=COUNT)).curve.dimensions == 3


def test_the_clusters_and_the_weights_are_never_coordinates():
    frame = FRAME.assign(k=(3 * TRUTH).astype(int), w=1 + TRUTH)
    found = midline.lineages(frame, frame.k.to_numpy(), 0, weights=frame.w.to_numpy())
    assert found.tree.columns == ("a", "b")
    assert midline.fit(frame.drop(columns="k"), frame.w).curve.columns == ("a", "b")


@pytest.mark.parametrize("along", [midline.trends, midline.embed])
def test_the_fitted_rows_in_another_order_are_refused(along):
    fit, shuffled = midline.fit(FRAME), FRAME.sample(frac=1, random_state=0)
    with pytest.raises(InputError, match="the fitted rows in another order"):
        along(fit, shuffled)
    with pytest.raises(InputError, match="the fitted rows in another order"):
        along(fit.curve.project(shuffled), FRAME)
