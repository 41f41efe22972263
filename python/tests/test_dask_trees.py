"""Dask rows on a tree, against the same rows in memory."""

import dask
import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest

import midline
from forks import forks
from midline import InputError

X, LABELS, _ = forks()
FOUND = midline.lineages(X, LABELS, "stem", columns=["a", "b"], resamples=0)
GAPPED = X.copy()
GAPPED[300, 1] = np.nan
LAZY = da.from_array(GAPPED, chunks=((0, 1, 199, len(X) - 200), 1))
FRAME = dd.from_pandas(pd.DataFrame({"b": GAPPED[:, 1], "c": "text", "a": GAPPED[:, 0]}), 3)


@pytest.mark.parametrize("missing", ["drop", "partial"])
@pytest.mark.parametrize("rows", [LAZY, FRAME], ids=["array", "frame"])
def test_rows_are_placed_lazily_and_as_in_memory(rows, missing):
    with dask.config.set(scheduler=lambda *_, **__: pytest.fail("something was computed")):
        lazy = FOUND.project(rows, missing=missing)
        assert "on Dask, not yet computed" in repr(lazy)
    found, expected = lazy.compute(), FOUND.project(GAPPED, missing=missing)
    for name in ("position", "weights", "mean_position", "distance", "outlier"):
        np.testing.assert_array_equal(getattr(found, name), getattr(expected, name), strict=True)


def test_a_bad_row_is_counted_among_all():
    with pytest.raises(InputError, match='row 300, column "b"'):
        FOUND.tree.project(LAZY).compute()


def test_what_needs_the_results_in_memory_says_so():
    lazy = FOUND.project(da.from_array(X))
    for call in (
        lazy.for_tradeseq,
        lambda: midline.trends(lazy, X),
        lambda: midline.plot.lineages(X, lazy),
    ):
        with pytest.raises(InputError, match="must be in memory"):
            call()
