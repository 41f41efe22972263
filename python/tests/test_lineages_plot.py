"""Pictures of lineages."""

import io
from dataclasses import replace

import numpy as np
import pytest
from matplotlib.figure import Figure

import midline
from forks import forks
from midline import Edge, InputError

X, LABELS, TRUTH = forks()


@pytest.fixture(scope="module")
def result():
    return midline.lineages(X, LABELS, "stem")


@pytest.fixture
def ax():
    return Figure(layout="constrained").add_subplot()


def texts(ax):
    legend = ax.get_legend()
    return [text.get_text() for text in [*ax.texts, *(legend.get_texts() if legend else ())]]


def strokes(ax):
    return [line.get_xydata() for line in ax.lines if line.get_zorder() == 3]


def test_the_curves_lie_over_their_clusters(result, ax):
    midline.plot.lineages(X, result, ax=ax)
    for drawn, curve in zip(strokes(ax), result.curves, strict=True):
        np.testing.assert_allclose(drawn, curve.vertices)
    assert {"to side", "to top", "to deep", *LABELS} <= set(texts(ax))
    dots = ax.collections[0]
    label_at = {tuple(point): label for point, label in zip(X, LABELS, strict=True)}
    pairs = zip(dots.get_offsets().tolist(), dots.get_facecolors(), strict=True)
    seen = {(label_at[tuple(point)], tuple(color)) for point, color in pairs}
    assert len(seen) == len({color for _, color in seen}) == 8


@pytest.mark.parametrize("by_position", [True, False])
def test_colours_follow_position_or_values(result, ax, by_position):
    midline.plot.lineages(X, result, color="position" if by_position else TRUTH, ax=ax)
    expected = (result.mean_position if by_position else TRUTH)[~result.outlier]
    np.testing.assert_array_equal(np.sort(ax.collections[0].get_array()), np.sort(expected))


def test_a_tree_projects_wide_rows_on_their_components(ax):
    x, labels, _ = forks(columns=5)
    midline.plot.lineages(x[::2], midline.lineages(x, labels, "stem").tree, ax=ax)
    assert ax.get_xlabel().startswith("component 1")
    assert ax.figure.axes[1].get_ylabel() == "position"


def test_curves_are_carried_to_another_embedding(result, ax):
    midline.plot.lineages(None, result, embedding=100 - X[:, ::-1], columns=["u", "v"], ax=ax)
    assert ax.get_xlabel() == "u"
    for drawn, curve in zip(strokes(ax), result.curves, strict=True):
        assert curve.project((100 - drawn)[:, ::-1]).distance.max() < 0.6


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"x": X[:9]}, "x has 9 rows, but the result has 480"),
        ({"x": None}, "only with an embedding"),
        ({"embedding": X[:9]}, "embedding has 9 rows"),
        ({"color": "stage"}, 'must be "cluster", "position"'),
        ({"color": np.arange(9)}, "each of the 480 rows"),
    ],
)
def test_bad_arguments_are_refused(result, ax, arguments, message):
    with pytest.raises(InputError, match=message):
        midline.plot.lineages(**{"x": X, "result": result, "ax": ax} | arguments)


def test_the_tree_shows_support_and_the_rivals_that_matter(result, ax):
    rivals = [Edge("fork", "late", 0.37), Edge("up", "down", 0.013)]
    midline.plot.tree(replace(result, rivals=rivals), ax=ax)
    shares = [f"{edge.support:.0%}" for edge in [*result.edges, rivals[0]]]
    assert sorted(text for text in texts(ax) if text.endswith("%")) == sorted(shares)
    depth = {text.get_text(): text.xy[0] for text in ax.texts}
    assert [depth[label] for label in result.paths[0]] == [0, 1, 2, 3, 4]


def test_labels_are_drawn_as_they_are(ax):
    labels = [f"_$\\bad{{{label}$" for label in LABELS]
    result = midline.lineages(X, labels, labels[0], resamples=0)
    for drawn in (
        midline.plot.lineages(X, result, ax=ax),
        midline.plot.tree(result.tree, ax=Figure().add_subplot()),
    ):
        drawn.figure.savefig(io.BytesIO())
        assert set(labels) <= set(texts(drawn))
