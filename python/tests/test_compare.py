"""Covariates, samples, bands and `midline.compare`, in arrays."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats

import midline
from experiments import experiment
from forks import forks
from midline import InputError

RNG = np.random.default_rng(0)
T = RNG.random(600)
GROUP = RNG.choice(["wt", "ko"], 600)
NOISE = RNG.normal(size=(600, 400))


def test_a_straight_trend_beside_covariates_is_the_linear_regression():
    age, batch = T + RNG.normal(0, 0.3, 600), RNG.integers(3, size=600)
    y = NOISE[:, :3] + (0.5 * T + age + (batch == 1))[:, None]
    design = np.c_[T, age, np.eye(3)[batch]]
    slopes, left, *_ = np.linalg.lstsq(design, y)
    without = np.linalg.lstsq(design[:, 1:], y)[1]

    found = midline.trends(T, y, {"age": age, "batch": batch}, df=2)
    level = design[:, 1:].mean(axis=0) @ slopes[1:]
    np.testing.assert_allclose(found.fitted, np.outer(found.grid, slopes[0]) + level, atol=1e-4)
    np.testing.assert_allclose(found.effect, 1 - left / without, atol=1e-5)
    assert found.adjusted_for == ("age", "batch")
    at = np.c_[found.grid, np.tile(design[:, 1:].mean(axis=0), (101, 1))]
    unit = np.einsum("ij,jk,ik->i", at, np.linalg.inv(design.T @ design), at)
    np.testing.assert_allclose(found.standard_error, np.sqrt(np.outer(unit, left / 595)), rtol=0.1)


@pytest.mark.parametrize(
    "form",
    [
        list,
        pd.Series,
        pd.Categorical,
        lambda b: pd.DataFrame({"b": b}),
        lambda b: [b],
        np.char.upper,
    ],
)
def test_every_form_of_covariate_gives_the_same(form):
    batch = np.array(list("abc"))[np.digitize(T + NOISE[:, 0] / 3, [0.3, 0.6])]
    numbered = midline.trends(T, NOISE[:, :5], covariates=np.unique(batch, return_inverse=True)[1])
    np.testing.assert_allclose(
        midline.trends(T, NOISE[:, :5], form(batch)).p_value, numbered.p_value
    )


@pytest.mark.parametrize("donors", [False, True])
def test_bands_hold_the_truth_as_often_as_they_say(donors):
    donor = np.arange(600) % 8
    y = T[:, None] + NOISE * (0.2 + T[:, None]) + donors * RNG.normal(size=(8, 400))[donor]
    found = midline.trends(T, y, samples=donor if donors else None)
    lower, upper = found.band(0.9)
    held = (lower <= found.grid[:, None]) & (found.grid[:, None] <= upper)
    for stretch in np.array_split(held, 3):
        assert 0.86 < stretch.mean() < 0.94


@pytest.mark.parametrize("question", ["trend", "lineages", "groups"])
@pytest.mark.parametrize("nuisance", ["depth", "batch", "12 donors"])
def test_what_was_adjusted_for_is_not_called(question, nuisance):
    position, genes, options = experiment(
        np.random.default_rng(1), question, nuisance, 1, 1500, 1500
    )
    run = midline.trends if question == "trend" else midline.compare
    assert 0.025 < np.mean(run(position, sparse.csr_array(genes), **options).p_value < 0.05) < 0.08
    blind = run(position, genes, groups=options.get("groups"))
    assert np.mean(blind.p_value < 0.05) > 0.1


def test_groups_of_samples_at_one_position_get_students_test_of_their_means():
    donor = np.arange(600) % 6
    y = NOISE[:, :4] + RNG.normal(size=(6, 4))[donor] + np.outer(donor < 3, [0, 1, 3, 9])
    means = pd.DataFrame(y).groupby(donor).mean().to_numpy()
    found = midline.compare(np.zeros(600), y, groups=donor >= 3, samples=donor)
    np.testing.assert_allclose(found.p_value, stats.ttest_ind(means[:3], means[3:]).pvalue, 1e-5)
    np.testing.assert_allclose(found.effect, means[:3].mean(0) - means[3:].mean(0), 1e-5)


def test_three_donors_against_three_show_as_much_as_their_means_do():
    donor = np.arange(600) % 6
    y = NOISE[:, :100] + 0.1 * RNG.normal(size=(6, 100))[donor] + 2 * (donor < 3)[:, None]
    means = pd.DataFrame(y).groupby(donor).mean().to_numpy()
    simple = np.log10(stats.ttest_ind(means[:3], means[3:]).pvalue)
    found = midline.compare(T, y, groups=donor < 3, samples=donor)
    assert np.median(found.log10_p - simple) < 0.4


def test_strong_trends_are_found_among_a_few_donors_who_cover_different_stretches():
    donor = np.digitize(T + NOISE[:, -1] / 5, np.linspace(0.2, 0.8, 5))
    y = NOISE[:, :40] + RNG.normal(size=(6, 40))[donor] + 4 * np.sin(3 * T)[:, None]
    assert np.mean(midline.trends(T, y, samples=donor).p_value < 0.01) > 0.9


def test_the_effect_is_the_first_side_less_the_second():
    y = NOISE[:, 3:6] / 4 + 5 * np.sin(6 * T)[:, None] + np.outer(GROUP == "wt", [2, -1, 0])
    found = midline.compare(T, y, groups=GROUP, names=["up", "down", "same"])
    assert found.sides == ("ko", "wt")
    np.testing.assert_allclose(found.effect, [-2, 1, 0], atol=0.06)
    assert found.top(fdr=0.01) == ["up", "down"]
    assert list(pd.DataFrame(found.table())["higher"][:2]) == ["wt", "ko"]
    assert "ko against wt" in repr(found)
    ordered = midline.compare(T, y, groups=pd.Categorical(GROUP, ["wt", "ko"]))
    np.testing.assert_allclose(ordered.effect, -found.effect)

    each = midline.trends(T, y, groups=GROUP)
    assert [one.group for one in each] == ["ko", "wt"]
    np.testing.assert_array_equal(
        each[1].fitted, midline.trends(T[GROUP == "wt"], y[GROUP == "wt"]).fitted
    )


def test_among_three_lineages_it_names_the_one_that_stands_out():
    position, genes, _ = experiment(np.random.default_rng(2), "three", "nothing", None, 1500, 4)
    alone = np.isnan(position).sum(axis=1, keepdims=True) == 2
    genes[:, :3] += 2 * (alone & ~np.isnan(position))
    for where in ("all", "end"):
        found = midline.compare(position, genes, where)
        assert list(found.q_value < 1e-3) == [True, True, True, False]
        assert list(found.higher[:3]) == ["lineage 0", "lineage 1", "lineage 2"]
    pair = midline.compare(position, genes, lineage=[2, 1])
    assert list(pair.q_value < 1e-3) == [False, True, True, False]
    assert pair.effect[2] == pytest.approx(2, abs=0.3)


def test_lineages_go_by_their_leaves():
    x, labels, _ = forks()
    found = midline.compare(midline.lineages(x, labels, "stem"), x, lineage=["top", "deep"])
    assert (found.higher[1], found.effect[1] > 0) == ("top", True)
    assert found.log10_p[1] < -10


def test_markers_of_a_few_rows_at_a_tip_are_found():
    position = np.r_[T[:594], 1 + np.arange(1, 7) / 10]
    y = NOISE[:, :50] + 4 * (position > 1)[:, None]
    assert midline.trends(position, y).p_value.max() < 1e-3


def test_the_result_says_whether_its_p_values_only_rank():
    position = NOISE[:, :30].sum(axis=1)
    unknown, few, made, none = (
        midline.trends(position, NOISE, fitted_to=given)
        for given in (None, [0, 1], range(30), False)
    )
    assert [each.ranks_only for each in (unknown, few, made, none)] == [True, True, False, False]
    assert ["only rank" in repr(each) for each in (unknown, made)] == [True, False]
    assert np.median(unknown.p_value[:30]) < 0.01 < 0.3 < np.median(made.p_value[:30])
    np.testing.assert_array_equal(made.p_value[30:], unknown.p_value[30:])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"groups": None}, "nothing to compare"),
        ({"groups": ["a"] * 600}, "all rows are in one group"),
        ({"groups": T}, "at most 50"),
        ({"groups": T > 0.5}, "too few rows lie on different sides"),
        ({"where": "tip"}, 'where must be "all", "fork" or "end"'),
        ({"where": "end"}, "Groups are compared throughout"),
        ({"position": np.c_[T, T]}, "Choose one of the lineages"),
        ({"samples": GROUP}, "at least two samples"),
        ({"samples": [None, *GROUP[1:]]}, "row 0: the sample is missing"),
        ({"covariates": {"b": GROUP}}, "nothing is left to test"),
        ({"covariates": {"age": np.r_[T[1:], np.nan]}}, 'row 599: the covariate "age" is missing'),
        ({"covariates": T[1:]}, "each of the 600 rows"),
        ({"depth": -T}, "not their logarithms"),
        ({"depth": True}, "do not look like counts"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(InputError, match=message):
        midline.compare(**{"position": T, "features": NOISE[:, :2], "groups": GROUP} | arguments)
