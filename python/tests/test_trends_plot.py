"""Pictures of trends."""

import io

import numpy as np
import pytest
from matplotlib import pyplot
from scipy import sparse

import midline
from midline import InputError

RNG = np.random.default_rng(0)
T = RNG.random(300)
NAMES = ["late", r"$\early$", "flat", "middle"]
COUNTS = RNG.poisson(5 * np.exp(-(((T[:, None] - [0.9, 0.1, 9, 0.5]) / 0.15) ** 2)) + 0.3)
FORK = np.where((T[:, None] < 0.3) | (np.arange(300)[:, None] % 2 == [0, 1]), T[:, None], np.nan)


@pytest.fixture(autouse=True)
def close_figures():
    yield
    pyplot.close("all")


def labels(ax):
    ax.figure.savefig(io.BytesIO(), dpi=30)
    return [text.get_text() for text in ax.get_yticklabels()]


def test_the_heat_map_has_the_features_that_change_in_the_order_of_their_peaks():
    ax = midline.plot.heatmap(midline.trends(T, COUNTS, df=12, names=NAMES), fdr=1e-4)
    assert labels(ax) == [r"$\early$", "middle", "late"]
    np.testing.assert_allclose(ax.images[0].get_array().argmax(axis=1), [10, 50, 90], atol=5)


def test_the_heat_map_says_when_nothing_changes():
    ax = midline.plot.heatmap(midline.trends(T, np.ones((300, 2))))
    assert "No feature changes" in ax.get_title("left")


def test_lineages_stand_side_by_side():
    ax = midline.plot.heatmap(midline.trends(FORK, COUNTS, names=NAMES), ["late", 3], first=1)
    assert [panel.get_title() for panel in ax.child_axes] == ["lineage 1", "lineage 2"]
    assert labels(ax.child_axes[0]) == ["middle", "late"]


def test_a_panel_has_its_features_rows_and_a_line_for_each_lineage():
    found = midline.trends(FORK, COUNTS, names=NAMES)
    panels = midline.plot.trend(FORK, sparse.csr_array(COUNTS), found, ["middle", 1])
    assert [ax.get_title("left") for ax in panels] == ["middle", r"$\early$"]
    assert labels(panels[1])
    drawn = np.vstack([dots.get_offsets() for dots in panels[0].collections])
    assert sorted(map(tuple, drawn.tolist())) == sorted(zip(T, COUNTS[:, 3], strict=True))
    for line, each in zip(panels[0].lines[1::2], found, strict=True):
        np.testing.assert_array_equal(line.get_ydata(), each.fitted[:, 3])


def test_trends_of_other_features_or_lineages_are_refused():
    found = midline.trends(T, COUNTS)
    with pytest.raises(InputError, match="of other features"):
        midline.plot.trend(T, COUNTS[:, :2], found)
    with pytest.raises(InputError, match="which lineage"):
        midline.plot.trend(FORK, COUNTS, found)
