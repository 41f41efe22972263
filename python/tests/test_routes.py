"""The default fit takes the right route through each kind of awkward cloud."""

import numpy as np
import pytest

import hard
import kinds
import midline
from synthetic import cloud, rho

pytestmark = pytest.mark.filterwarnings("ignore::midline.FitWarning")


@pytest.mark.parametrize(
    "name",
    [
        "lanes/arc",
        "lanes/three waves",
        "lanes/unequal",
        "lanes/ring",
        "lanes/wide river",
        "batches/cells",
        "batches/two",
        "batches/four",
        "tube/bent",
        "tube/wide",
        "corner/narrow",
        "corner/zigzag",
        "crossing/alpha",
        "crossing/curls",
        "replicates/twenty",
        "replicates/three",
    ],
)
def test_each_kind_is_traced(name):
    assert kinds.KINDS[name](np.random.default_rng(1)).fault() == ""


@pytest.mark.parametrize(
    "name",
    ["meander(80)", "long_helix", "long_spiral(8)", "one_typo_standardized", "a_third_missing"],
)
def test_each_hard_input_is_traced(name):
    right, figure = hard.GROUPS["fit"][name](np.random.default_rng(2))
    assert right, figure


@pytest.mark.parametrize("seed", range(4))
def test_a_thick_cloud_is_not_toured(seed):
    rng = np.random.default_rng(seed)
    t = rng.uniform(-1, 1, 800)
    x = rng.normal(size=(800, 10)) * np.geomspace(0.6, 0.1, 10)
    x[:, 0] += rng.choice([-0.7, 0.7], 800)  # two kinds of cell, at every stage
    x[:, -2:] += np.c_[4 * t, t * t]
    assert rho(midline.fit(x).position, t) > 0.98


@pytest.mark.parametrize(
    ("name", "closed"),
    [("circle", True), ("flower", True), ("horseshoe", False), ("spiral", False)],
)
def test_the_data_decide_whether_it_is_closed_unless_the_user_insists(name, closed):
    x, _ = cloud(name)
    fit = midline.fit(x)
    assert fit.curve.closed == closed
    assert f"{'closed' if closed else 'left open'} to suit the data" in str(fit)
    assert midline.fit(x, closed=not closed).curve.closed != closed


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("factor", [0.01, 1, 100])
def test_a_given_start_and_penalty_never_end_higher(seed, factor):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(6, 8))[rng.integers(6, size=300)] + rng.normal(0, 0.5, (300, 8))
    first = midline.fit(x, loss="squared", df=8)
    penalty = factor * first.penalty
    second = midline.fit(x, loss="squared", starts=[first.curve], penalty=penalty)
    before, after = (midline.criterion(x, fit.curve, penalty).total for fit in (first, second))
    assert after <= before * (1 + 1e-6)


def test_max_iter_bounds_the_whole_descent_under_a_given_df():
    x, _ = cloud("parabola")
    whole, cut = (midline.fit(x, df=6, tol=1e-9, max_iter=most) for most in (200, 1))
    assert whole.converged
    assert whole.iterations == len(whole.trace) - 1 > 1
    assert (cut.iterations, cut.converged) == (1, False)


@pytest.mark.parametrize("penalty", [100, 1e4])
def test_a_great_penalty_does_not_shrink_a_loop_to_a_point(penalty):
    for seed in range(4):
        x, _ = cloud("circle", seed)
        assert midline.fit(x, penalty=penalty).curve.length > 6


def test_a_slight_penalty_keeps_the_route():
    x, truth = cloud("spiral")
    assert rho(midline.fit(x, penalty=1e-5).position, truth) > 0.99


def test_standardize_ignores_a_code_for_unknown_in_one_row_of_twenty():
    x, _ = cloud("horseshoe")
    x[::20, 1] = 9999
    scale = midline.fit(x, standardize=True).curve.scale
    assert scale[1] == pytest.approx(x[x[:, 1] < 9999, 1].std(), rel=0.01)


def test_rows_that_lack_the_leading_columns_do_not_draw_out_the_ends():
    rng = np.random.default_rng(0)
    t, x = rng.uniform(-1, 1, 1200), rng.normal(0, 0.7, (1200, 20))
    x[:, :2] += 4 * np.c_[t, t * t]
    holed = midline.fit(np.where(rng.uniform(size=x.shape) < 0.3, np.nan, x), missing="partial")
    assert holed.curve.length == pytest.approx(midline.fit(x).curve.length, rel=0.2)
