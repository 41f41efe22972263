"""Pictures, checked through what is drawn on the Axes."""

import io

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.figure import Figure
from matplotlib.text import Text
from scipy.spatial.distance import pdist

import midline
from midline import Curve
from synthetic import cloud

DIAGONAL = Curve.polyline([[0, 0], [1, 1]])


def draw(*args, **options):
    ax = midline.plot.curve(*args, ax=Figure(layout="constrained").subplots(), **options)
    ax.figure.savefig(io.BytesIO(), dpi=30)
    return ax


def drawn(ax, kind):
    return [each for each in ax.collections if isinstance(each, kind)]


def dots(ax):
    return np.vstack([each.get_offsets().data for each in drawn(ax, PathCollection)])


def legend(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def by_first(rows):
    return rows[np.argsort(rows[:, 0])]


def test_two_columns_are_drawn_as_they_are():
    x, _ = cloud(rows=80)
    fit = midline.fit(x, columns=["east", "north"])
    ax = draw(x, fit)
    assert (ax.get_xlabel(), ax.get_ylabel(), ax.get_aspect()) == ("east", "north", 1)
    assert by_first(dots(ax)) == pytest.approx(by_first(x))
    assert ax.lines[0].get_xydata() == pytest.approx(fit.curve.vertices)
    segments = np.reshape(drawn(ax, LineCollection)[0].get_segments(), (-1, 4))
    assert by_first(segments) == pytest.approx(by_first(np.c_[x, fit.projected]))
    assert not drawn(draw(x, fit, lines=False), LineCollection)


def test_more_columns_are_drawn_on_their_leading_components():
    flat = cloud(rows=80)[0]
    x = flat @ np.linalg.qr(np.random.default_rng(0).normal(size=(6, 2)))[0].T + 10
    ax = draw(x, Curve.polyline(x[:2]))
    assert ax.get_xlabel().startswith("component 1")
    assert np.sort(pdist(dots(ax))) == pytest.approx(np.sort(pdist(flat)))


def test_show_picks_two_columns():
    x = pd.DataFrame(cloud("helix", rows=50)[0], columns=["a", "b", "c"])
    ax = draw(x, Curve.polyline(x[:2]), show=["c", 0])
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("c", "a")
    assert by_first(dots(ax)) == pytest.approx(by_first(x[["c", "a"]].to_numpy()))


@pytest.mark.parametrize("x", [[[0], [2], [1]], [[0, 0, 0], [1, 2, 3]]])
def test_one_column_or_two_rows_can_be_drawn(x):
    assert len(dots(draw(x, midline.fit(x)))) == len(x)


def test_a_million_rows_are_sampled_and_the_picture_says_so():
    ax = draw(np.random.default_rng(0).uniform(size=(1_000_000, 2)), DIAGONAL)
    assert len(dots(ax)) == 30_000
    assert ax.get_legend().get_title().get_text() == "30,000 of 1,000,000 rows drawn"
    assert not drawn(ax, LineCollection)


def test_a_far_outlier_is_counted_and_does_not_shrink_the_rest():
    x = np.vstack([cloud()[0], [1e4, 1e4]])
    ax = draw(x, midline.fit(x))
    assert legend(ax)[-1].endswith("(1 out of view)")
    assert max(ax.get_xlim()) < 10


def test_colours_follow_their_rows():
    x = np.random.default_rng(0).uniform(size=(40, 2))
    (numbers,) = drawn(draw(x, DIAGONAL, color=5 * x[:, 0]), PathCollection)
    assert numbers.get_array().data == pytest.approx(5 * numbers.get_offsets().data[:, 0])
    ax = draw(x, DIAGONAL, color=np.where(x[:, 0] < 0.5, "left", "right"))
    assert legend(ax)[:2] == ["left", "right"]
    assert (drawn(ax, PathCollection)[0].get_offsets()[:, 0] < 0.5).all()
    assert "20 more groups" in legend(draw(x, DIAGONAL, color=[f"row {i}" for i in range(40)]))
    (red,) = drawn(draw(x, DIAGONAL, color="red"), PathCollection)
    assert red.get_facecolor()[0, :3].tolist() == [1, 0, 0]


@pytest.mark.parametrize("color", [["$\\no$", "_hidden"], pd.Series([1, 2], name="$\\no$")])
def test_users_text_is_never_maths(color):
    ax = draw(np.eye(2), DIAGONAL, columns=["$\\bad{$", "$1 to $2"], color=color)
    texts = {text.get_text(): text for text in ax.figure.findobj(Text) if "$" in text.get_text()}
    assert set(texts) == {"$\\bad{$", "$1 to $2", "$\\no$"}
    assert not any(text.get_parse_math() for text in texts.values())


def test_rows_with_missing_values_are_drawn_only_if_placed():
    x = np.array([[0, 0.1], [0.5, np.nan], [np.nan, np.nan]])
    assert by_first(dots(draw(x, DIAGONAL))) == pytest.approx(np.array([[0, 0.1], [0.5, 0.5]]))
    assert len(dots(draw(x, DIAGONAL.project(x, missing="drop")))) == 1


def test_without_axes_it_makes_a_pyplot_figure():
    ax = midline.plot.fit(np.eye(2), DIAGONAL)
    assert ax.figure is pyplot.gcf()
    pyplot.close(ax.figure)


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (DIAGONAL.project(np.ones((3, 2))), {}, "x has 2 rows, but the fit has 3"),
        (DIAGONAL, {"color": [1, 2, 3, 4, 5]}, "each of the 2 rows"),
        (DIAGONAL, {"color": "stage"}, "one colour"),
        (DIAGONAL, {"show": ["a", 0]}, "cannot show column 'a'"),
        (DIAGONAL, {"show": [0]}, "two columns"),
    ],
)
def test_bad_arguments_are_refused(source, options, message):
    with pytest.raises(midline.InputError, match=message):
        draw(np.eye(2), source, **options)


def test_the_curve_is_much_thinner_than_a_few_rows_on_it():
    ax = draw(np.linspace([0, 0], [1, 1], 50), DIAGONAL)
    diameter = np.sqrt(drawn(ax, PathCollection)[0].get_sizes()[0])
    assert not ax.lines[0].get_path_effects()
    assert ax.lines[0].get_linewidth() < diameter / 3


def test_a_legend_keeps_off_the_other_panels_of_a_plain_grid():
    figure = Figure()
    top, below = figure.subplots(2, 2)[:, 0]
    midline.plot.curve(cloud(rows=50)[0], DIAGONAL, ax=top)
    figure.draw_without_rendering()
    assert not top.get_legend().get_window_extent().overlaps(below.get_window_extent())
