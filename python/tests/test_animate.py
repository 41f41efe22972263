"""Animations show the steps that a fit took."""

from pathlib import Path

import numpy as np
import polars as pl
import pytest
from matplotlib.colors import to_rgba_array
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image, ImageSequence

import midline
from midline._animate import classic, default
from midline._animate.stage import Stage
from midline._animate.story import MOST_RIVALS, MOST_ROWS, thinned
from midline.classic import principal_curve, smooth_spline
from midline.cli import main
from midline.plot._style import RIVALS
from synthetic import assert_same_bits, cloud, shift

X = cloud(rows=120)[0][:, :2]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pl.DataFrame({"x": X[:, 0], "$y^": X[:, 1], "w": np.arange(120) % 3}).write_csv("t.csv")


def frames_in(path):
    with Image.open(path) as gif:
        return gif.n_frames


def status(words):
    with pytest.raises(SystemExit) as stopped:
        main(f"animate t.csv --ignore w {words}".split())
    return stopped.value.code


def test_it_returns_the_fit_that_it_drew():
    fit = midline.animate(X, "a.gif", iterations=2, df=5)
    assert_same_bits(fit, midline.fit(X, df=5))
    assert frames_in("a.gif") == (1 + 2 + 1) + 1 + 2 * min(fit.iterations, 2) + 1
    options = {"maxit": 2, "thresh": 0, "approx_points": 8}
    fit = midline.animate(X, "b.gif", classic=True, view="columns", columns=["a", "b"], **options)
    assert_array_equal(fit.s, principal_curve(X, **options).s)
    assert fit.columns == ("a", "b")
    assert frames_in("b.gif") == 1 + 2 * 3 + 1


def test_classic_frames_alternate_smoothing_and_projection():
    _, story = classic.record(X, 12, maxit=2, thresh=0, approx_points=8)
    phases = [frame.phase for frame in story.frames]
    assert phases == ["start", *["smoothing", "approximation", "projection"] * 2, "result"]
    start, smoothing, approximation, projection = story.frames[:4]
    held = start.feet.position
    assert_array_equal(smoothing.feet.position, held)
    expected = smooth_spline(held, story.points[:, 1])
    assert_allclose(smoothing.feet.points[np.argsort(held), 1], expected, atol=1e-6)
    polyline = midline.Curve.polyline(approximation.line.points)
    assert len(polyline.vertices) == 8
    assert_allclose(polyline.project(approximation.feet.points).distance, 0, atol=1e-9)
    once = principal_curve(X, maxit=1, approx_points=8)
    assert_allclose(projection.feet.points, once.predict(story.points).s, atol=1e-9)


@pytest.mark.parametrize("name", ["parabola", "spiral", "circle"])
@pytest.mark.parametrize("root", [0, 1, 2])
def test_default_frames_hold_positions_then_arrive_at_the_fit(name, root):
    closed = name == "circle"
    fit, story = default.record(cloud(name)[0], 100, closed=closed, root=root)
    for before, smoothing in zip(story.frames[:-2:2], story.frames[1::2], strict=False):
        assert smoothing.phase == "smoothing"
        assert_array_equal(smoothing.feet.position, before.feet.position)
    last = story.frames[-2].feet.position / fit.curve.length
    final = fit.curve.project(story.points).position / fit.curve.length
    assert shift(last, final, closed).max() < 0.01


@pytest.mark.parametrize(
    "options",
    [{}, {"df": 5}, {"penalty": 0.1}, {"max_iter": 2, "tol": 0}, {"starts": [X[:2]]}, {"df": 2}],
)
def test_iterations_are_counted_as_in_the_summary(options):
    fit, story = default.record(X, 100, **options)
    counted = [frame.iteration for frame in story.frames if frame.phase == "projection"]
    assert counted == list(range(1, fit.iterations + 1))
    assert story.frames[-1].iteration == fit.iterations
    assert fit.stop_reason in story.frames[-1].note


@pytest.mark.parametrize("name", ["spiral", "circle"])
def test_the_starts_compete_and_the_winner_is_chosen(name):
    steps = []
    fit, story = default.record(cloud(name)[0], 12, progress=steps.append)
    first, *middle, choice = story.contests
    assert [first.phase, {each.phase for each in middle}, choice.phase] == [
        "starts",
        {"search"},
        "choice",
    ]
    names = [rival.name.removesuffix(" (loop)") for rival in choice.rivals]
    assert (len(names), names[0]) == (MOST_RIVALS, fit.start)
    assert set(names) <= {step.start for step in steps if step.stage == "search"}
    gaps = [fit.curve.project(rival.line.points).distance.mean() for rival in choice.rivals]
    assert gaps[0] < fit.distance.mean() < max(gaps)


def test_the_first_picture_has_the_starts_before_they_bend():
    _, story = default.record(X, 12, starts="pca")
    bends = [
        np.linalg.svd(r.line.points - r.line.points.mean(0))[1][1] for r in story.contests[0].rivals
    ]
    assert min(bends) == pytest.approx(0, abs=1e-6)


def test_the_first_picture_is_unlike_the_last():
    midline.animate(cloud("spiral")[0], "a.gif", view="plane", iterations=1)
    with Image.open("a.gif") as gif:
        first, *_, last = (
            np.array(each.convert("RGB"), int) for each in ImageSequence.Iterator(gif)
        )
    for color in to_rgba_array(RIVALS)[:, :3] * 255:
        # Below the title and the legend.
        assert (np.abs(first[100:] - color).max(axis=2) < 30).sum() > 20
    assert (np.abs(last[100:] - to_rgba_array(RIVALS)[1, :3] * 255).max(axis=2) < 30).sum() == 0


def test_long_histories_and_many_rows_are_thinned():
    for count in range(1, 60):
        kept = thinned(count, 12)
        assert len(set(kept)) == min(count, 12)
        assert (kept[0], kept[-1]) == (0, count - 1)
    x = np.random.default_rng(0).normal(size=(MOST_ROWS + 50, 2))
    _, story = classic.record(x, 4, maxit=40, thresh=0)
    shown = [frame.iteration for frame in story.frames if frame.phase == "projection"]
    assert (len(shown), shown[0], shown[-1]) == (4, 1, 40)
    assert len(story.points) == MOST_ROWS


@pytest.mark.parametrize("standardize", [False, True])
def test_axes_stay_fixed_and_equal(standardize):
    x = X * [1, 3]
    x[5, 0] = np.nan
    fit, story = default.record(x, 2, standardize=standardize, missing="partial")
    stage = Stage(story, "both", None)
    limits = set()
    for frame in [*story.contests, *story.frames]:
        stage.draw(frame)
        stage.figure.draw_without_rendering()
        limits.add(tuple(ax.axis() for ax in stage.figure.axes))
    assert len(limits) == 1
    across, up = np.diff(stage.figure.axes[0].transData.transform([[0, 0], fit.curve.scale]).T)
    assert across == pytest.approx(up)


@pytest.mark.parametrize("columns", [1, 7])
def test_any_number_of_columns_can_be_drawn(columns):
    x = X @ np.random.default_rng(0).normal(size=(2, columns))
    fit = midline.animate(x, "a.gif", iterations=1)
    assert frames_in("a.gif") == 3 + 1 + 2 * min(fit.iterations, 1) + 1


@pytest.mark.parametrize(
    ("options", "text"),
    [
        ({"view": "side"}, "view must be"),
        ({"iterations": 0}, "iterations must be"),
        ({"seconds": 0}, "seconds must be"),
        ({"show": [0, 5]}, "cannot show column 5"),
        ({"df": 1}, "df"),
    ],
)
def test_a_refusal_leaves_the_old_file(options, text):
    Path("a.gif").write_text("old")
    with pytest.raises(midline.InputError, match=text):
        midline.animate(X, "a.gif", **options)
    assert Path("a.gif").read_text() == "old"


@pytest.mark.parametrize(
    ("words", "frames"),
    [("--show $y^,x", 7), ("--classic --approx-points 9 --standardize --view plane", 5)],
)
def test_the_command_writes_a_gif(words, frames):
    assert status(f"-o a.gif --iterations 1 {words}") == 0
    assert frames_in("a.gif") == frames


@pytest.mark.parametrize(
    ("words", "text"),
    [
        ("-o a.png", "in .gif"),
        ("-o t.csv", "would replace the input"),
        ("-o a.gif --show x", "two columns"),
        ("-o a.gif --show x,w", "coordinates"),
    ],
)
def test_the_command_refuses_bad_options(words, text, capsys):
    assert status(words) == 2
    assert text in capsys.readouterr().err
    assert not list(Path().glob("a.*"))


def test_a_frame_gives_the_same_columns_as_it_does_to_fit():
    clock = np.linspace(0, 1, 200)
    rides = pl.DataFrame(
        {"lon": 8 + clock / 50, "lat": 47 + np.sin(5 * clock) / 200, "clock": clock, "pulse": 90}
    )
    fit = midline.animate(rides, "ride.gif", time="clock", iterations=1)
    assert_array_equal(fit.position, midline.fit(rides, time="clock").position)
    assert fit.curve.columns == ("lon", "lat")
