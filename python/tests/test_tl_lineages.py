"""`midline.tl.lineages` and `trends`."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import midline
from cells import ARMS, arc, assert_alike, fork, names_in, reread
from midline import FitWarning, InputError, tl

KEY = "midline_lineages"
UP, DOWN = ARMS[:4], [*ARMS[:2], *ARMS[4:]]


@pytest.fixture
def adata():
    return fork()


@pytest.fixture
def fitted(adata):
    tl.lineages(adata, "cluster", ARMS[0])
    return adata


def assert_same_trends(ours, theirs):
    assert_alike(ours.table(), theirs.table())
    np.testing.assert_allclose(ours.fitted, theirs.fitted, atol=1e-12)


def test_it_stores_the_lineages_of_the_pca(adata, tmp_path):
    options = {"ends": UP[-1], "df": 6, "resamples": 20, "seed": 3}
    tl.lineages(adata, "cluster", ARMS[0], n_pcs=3, **options)
    names = ["X_pca_1", "X_pca_2", "X_pca_3"]
    x, clusters = adata.obsm["X_pca"][:, :3], adata.obs["cluster"]
    found = midline.lineages(x, clusters, ARMS[0], columns=names, **options)
    saved = reread(adata, tmp_path)
    assert_alike(saved, adata)
    np.testing.assert_array_equal(saved.obsm[f"{KEY}_positions"], found.position)
    np.testing.assert_array_equal(saved.obsm[f"{KEY}_weights"], found.weights)
    np.testing.assert_array_equal(saved.obs[f"{KEY}_position"], found.mean_position)
    assert sorted(tl.get_tree(saved).paths) == sorted([UP, DOWN])
    assert set(saved.uns[KEY]["lineages"]["leaf"]) == {UP[-1], DOWN[-1]}
    assert repr(tl.get_lineages(saved)) == repr(found)


@pytest.mark.parametrize(
    "arguments",
    [{"root": "c0"}, {"root": [0]}, {"root": 0}, {"root": np.arange(480) < 9}, {}],
)
@pytest.mark.parametrize("clusters", ["cluster", None])
def test_cells_stand_for_their_cluster(adata, clusters, arguments):
    adata.uns["iroot"] = 479 if arguments else 0
    tl.lineages(adata, clusters, **arguments)
    assert {str(path[0]) for path in tl.get_tree(adata).paths} == {
        adata.obs[f"{KEY}_cluster"]["c0"]
    }
    assert adata.obs[f"{KEY}_position"].corr(adata.obs["time"]) > 0.97


def test_integer_labels_and_unlabelled_cells_come_back(adata, tmp_path):
    codes = pd.array(10 * adata.obs["cluster"].cat.codes, "Int64")
    codes[5] = None
    adata.obs["code"] = codes
    tl.lineages(adata, "code", 0)
    part = reread(adata[3::2][:200].copy(), tmp_path)
    found = tl.get_lineages(part)
    assert found.paths == [[0, 10, 20, 30], [0, 10, 40, 50]]
    np.testing.assert_array_equal(found.clusters, part.obs["code"].fillna(-1))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("cluster", "nowhere"), r'"nowhere" .* The clusters are .*"stem/0"'),
        (("cluster",), r'pass root: .*"stem/0"'),
        (("cluster", 7), r'root="7" for the cluster, or root=\[7\]'),
        (("leiden", "0"), 'clusters "leiden" is not a column of obs'),
    ],
)
def test_a_bad_root_lists_the_choices(adata, arguments, message):
    with pytest.raises(InputError, match=message):
        tl.lineages(adata, *arguments)


def test_a_tree_places_its_cells_again(fitted, tmp_path):
    tl.get_tree(fitted).save(tmp_path / "tree.json")
    for reference in (fitted, tmp_path / "tree.json", tl.get_lineages(fitted)):
        placed = reread(tl.project(fork()[400:], reference, copy=True), tmp_path)
        for name in (f"{KEY}_positions", f"{KEY}_weights"):
            np.testing.assert_array_equal(placed.obsm[name], fitted.obsm[name][400:])
        assert tl.get_lineages(placed).paths == tl.get_tree(fitted).paths


@pytest.mark.parametrize("form", [sparse.csr_matrix, sparse.csc_array, lambda x: x.toarray()])
def test_trends_along_a_curve_go_into_var(form, tmp_path):
    adata = arc()
    adata.layers["counts"] = counts = form(adata.layers["counts"])
    tl.pseudotime(adata, root=0, weights=np.arange(150) % 3)
    tl.trends(adata, layer="counts", df=5)
    position, weights = adata.obs["midline_position"], np.arange(150) % 3
    expected = midline.trends(position, counts, weights=weights, df=5, names=adata.var_names)
    saved = reread(adata, tmp_path)
    assert_same_trends(tl.get_trends(saved), expected)
    assert list(saved.var_names[saved.var["midline_trends_q_value"] < 1e-4]) == ["g0", "g1"]


def test_a_loop_has_periodic_trends():
    adata = arc()
    adata.obsm["X_pca"] = np.c_[np.cos(6.28 * adata.obs["time"]), np.sin(6.28 * adata.obs["time"])]
    tl.pseudotime(adata, closed=True)
    tl.trends(adata)
    assert tl.get_trends(adata).period == tl.get_curve(adata).length


@pytest.mark.parametrize("genes", ["held", ["g9", "g1"], [9, 1], np.isin(np.arange(60), [1, 9])])
def test_only_the_chosen_genes_are_tested(genes):
    adata = arc()
    adata.var["held"] = adata.var_names.isin(["g1", "g9"])
    tl.trends(adata, "time", genes=genes)
    expected = midline.trends(adata.obs["time"], adata.X[:, [1, 9]], names=["g1", "g9"])
    assert_same_trends(tl.get_trends(adata), expected)
    assert adata.var["time_trends_p_value"].notna().equals(adata.var["held"])


def test_trends_per_lineage_follow_saving_and_subsetting(fitted, tmp_path):
    tl.trends(fitted)
    expected = midline.trends(tl.get_lineages(fitted), fitted.X, names=fitted.var_names)
    saved = reread(fitted, tmp_path)
    assert_alike(saved, fitted)
    for number, found in tl.get_trends(saved, KEY).items():
        assert_same_trends(found, expected[number])
    part = saved[:50, ["g5", "g2"]]
    up, down = (tl.get_trends(part, lineage=path[-1]) for path in (UP, DOWN))
    assert up.names == ("g5", "g2")
    assert up.effect[1] > 0.3 > 0.1 > down.effect[1]


def test_a_lineage_that_lost_its_cells_is_passed_over(fitted):
    tip = fitted[fitted.obs["cluster"] == UP[-1]].copy()
    with pytest.warns(FitWarning, match="no cell is on lineage"):
        tl.trends(tip)
    assert [tl.get_tree(tip).paths[number] for number in tl.get_trends(tip)] == [UP]
    with pytest.raises(InputError, match="has no trends"):
        tl.get_trends(tip, lineage=DOWN[-1])


def test_a_rerun_leaves_nothing_stale(fitted):
    tl.trends(fitted, lineage=0)
    one = names_in(fitted)
    tl.trends(fitted)
    tl.trends(fitted, lineage=0)
    assert names_in(fitted) == one
    tl.pseudotime(fitted, key_added=KEY)
    assert names_in(fitted) == names_in(tl.pseudotime(fork(), key_added=KEY, copy=True))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, 'Set key to one of "midline_lineages", "midline"'),
        ({"key": "nope"}, 'Choose from "midline_lineages", "midline"'),
        ({"key": KEY, "lineage": 2}, "from 0 to 1, or one of the leaves"),
        ({"key": "midline", "lineage": 0}, "is not one"),
        ({"key": KEY, "genes": ["g1", "Actb"]}, '"Actb"'),
        ({"key": KEY, "genes": []}, "no gene"),
        ({"key": KEY, "key_added": KEY}, "holds something else"),
        ({"key": "cluster"}, "must be a real number"),
    ],
)
def test_bad_arguments_of_trends_are_explained(fitted, arguments, message):
    tl.pseudotime(fitted)
    with pytest.raises(InputError, match=message):
        tl.trends(fitted, **arguments)
