"""One answer, and a stable direction."""

import numpy as np
import pytest

import midline
from synthetic import EVERY, OPEN, assert_same_bits, cloud, fractions, is_closed, shift


def assert_barely_moved(a, b, closed=False):
    assert np.quantile(shift(a, b, closed), 0.99) < 0.005


@pytest.mark.parametrize("name", ["spiral", "helix", "flower"])
def test_threads_change_no_bit(name):
    x, _ = cloud(name, rows=1500, condition="outliers")
    one = midline.fit(x, closed=is_closed(name), threads=1, seed=3)
    for threads in (2, 5, None):
        assert_same_bits(midline.fit(x, closed=is_closed(name), threads=threads, seed=3), one)


def test_threads_and_row_order_do_not_matter_when_rows_are_subsampled():
    rng = np.random.default_rng(0)
    t = rng.uniform(-1, 1, 60_000)
    x = np.c_[t, t**2] + rng.normal(0, 0.05, (len(t), 2))
    one, order = midline.fit(x, threads=1), np.argsort(t)
    assert_same_bits(midline.fit(x, threads=3), one)
    assert_barely_moved(fractions(midline.fit(x[order])), fractions(one)[order])


@pytest.mark.parametrize("change", ["order", "offset", "scale"])
@pytest.mark.parametrize(("seed", "name"), list(enumerate(EVERY)))
def test_row_order_offset_and_scale_barely_move_positions(seed, name, change):
    rng, closed = np.random.default_rng(seed), is_closed(name)
    x, _ = cloud(name, seed, rows=600)
    order = rng.permutation(len(x)) if change == "order" else np.arange(len(x))
    offset = rng.normal(0, 1e6, x.shape[1]) if change == "offset" else 0
    factor = 10 ** rng.uniform(-9, 9) if change == "scale" else 1
    changed = midline.fit(factor * x[order] + offset, closed=closed)
    assert_barely_moved(fractions(changed), fractions(midline.fit(x, closed=closed))[order], closed)


@pytest.mark.parametrize(("seed", "name"), list(enumerate(EVERY)))
def test_rotation_changes_only_the_direction(seed, name):
    x, truth = cloud(name, seed, rows=600)
    rotation = np.linalg.qr(np.random.default_rng(seed).normal(size=(x.shape[1],) * 2))[0]
    options = {"closed": True, "root": int(truth.argmin())} if is_closed(name) else {}
    before, after = (fractions(midline.fit(y, **options)) for y in (x, x @ rotation))
    aligned = min(after, 1 - after, key=lambda f: shift(f, before, is_closed(name)).mean())
    assert_barely_moved(aligned, before, is_closed(name))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", OPEN)
def test_a_curve_starts_low_in_the_column_where_its_ends_differ_most(name, seed):
    vertices = midline.fit(cloud(name, seed)[0]).curve.vertices
    difference = vertices[-1] - vertices[0]
    assert difference[np.abs(difference).argmax()] > 0


@pytest.mark.parametrize("widths", [(3, 2, 0.1), (2, 3, 0.1), (0.1, 3, 2), (2, 0.1, 3)])
def test_a_loop_starts_low_in_its_widest_column_and_runs_anticlockwise(widths):
    rng = np.random.default_rng(0)
    first, second = np.sort(np.argsort(widths)[1:])
    angle, x = rng.uniform(0, 2 * np.pi, 500), rng.normal(0, 0.1, (500, 3))
    x[:, first] += widths[first] * np.cos(angle)
    x[:, second] += widths[second] * np.sin(angle)
    vertices = midline.fit(x, closed=True).curve.vertices
    widest = vertices[:, np.argmax(widths)]
    assert widest[0] == pytest.approx(widest.min(), abs=1e-3)
    a, b = vertices[:, first], vertices[:, second]
    assert np.sum(a[:-1] * b[1:] - a[1:] * b[:-1]) > 0


@pytest.mark.parametrize("step", [1, -1])
def test_a_given_start_sets_the_direction(step):
    x, truth = cloud("horseshoe")
    fit = midline.fit(x, starts=[x[np.argsort(truth)[::40]][::step]])
    assert step * np.corrcoef(fit.position, truth)[0, 1] > 0.99


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize("name", OPEN)
def test_the_curve_starts_at_the_end_nearer_the_root(name, step):
    x, truth = cloud(name)
    near_end = np.argsort(step * truth)[10:20]
    for root in (near_end[0], near_end, np.isin(np.arange(len(x)), near_end)):
        assert step * np.corrcoef(midline.fit(x, root=root).position, truth)[0, 1] > 0.95


@pytest.mark.parametrize("root", [0, 17, 399])
def test_a_loop_begins_at_the_root(root):
    fit = midline.fit(cloud("circle")[0], closed=True, root=root)
    assert shift(fractions(fit)[root], 0, closed=True) < 1e-4
