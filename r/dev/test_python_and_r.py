"""R and Python give the same numbers and read each other's files. `make test-r` runs this."""

import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy.sparse import csr_array

import midline
from midline._input import clusters as _clusters

ROOT = Path(__file__).parents[2]
COLUMNS = ["east", 'nörth "y"', "up"]
TREND_FIELDS = ["statistic", "p_value", "q_value", "effect", "amplitude", "peak", "df", "fitted"]


def run_r(code):
    subprocess.run(["Rscript", "-"], input=f"library(midline)\n{code}\n", text=True, check=True)


def r_numbers(expression):
    run_r(f"""
        x <- matrix(readBin("x.bin", "double", 1e6), ncol = 3, byrow = TRUE)
        colnames(x) <- c("east", "n\\u00f6rth \\"y\\"", "up")
        writeBin(as.double({{ {expression} }}), "out.bin")
    """)
    return np.fromfile("out.bin")


@pytest.fixture
def x(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    t = rng.uniform(0, 2 * np.pi, 400)
    points = np.c_[np.cos(t), np.sin(t), t / 8] + rng.normal(100, 0.05, (400, 3))
    points[::50] += rng.normal(0, 1, (8, 3))
    points.tofile("x.bin")
    return points


@pytest.mark.parametrize(
    ("in_r", "in_python"),
    [
        ("", {}),
        ("closed = TRUE, root = 8", {"closed": True, "root": 7}),
        ("df = 6, loss = 'squared', seed = 5", {"df": 6, "loss": "squared", "seed": 5}),
        ("penalty = 0.1, weights = 1:400", {"penalty": 0.1, "weights": np.arange(1, 401)}),
        ("standardize = TRUE, tol = 1e-3", {"standardize": True, "tol": 1e-3}),
        ("starts = 'tree', max_iter = 2", {"starts": "tree", "max_iter": 2}),
        ("pin_end = c(101, 100, 100)", {"pin_end": [101, 100, 100]}),
    ],
)
@pytest.mark.filterwarnings("ignore::midline.FitWarning")
def test_fits_have_the_same_numbers(x, in_r, in_python):
    fit = midline.fit(x, **in_python)
    theirs = r_numbers(f"""
        fit <- fit_curve(x, {in_r})
        with(fit, c(position, distance, outlier, df, penalty, trace, candidates$score))
    """)
    scores = [candidate.score for candidate in fit.candidates]
    ours = np.r_[fit.position, fit.distance, fit.outlier, fit.df, fit.penalty, fit.trace, scores]
    assert_array_equal(theirs, ours)


@pytest.mark.parametrize(
    ("in_r", "in_python"),
    [
        ("", {}),
        ("closed = TRUE, standardize = TRUE", {"closed": True, "standardize": True}),
        ("weights = 1:400, df = 4, seed = 5", {"weights": np.arange(1, 401), "df": 4, "seed": 5}),
    ],
)
def test_diagnoses_and_bootstraps_have_the_same_numbers(x, in_r, in_python):
    fit = midline.fit(x, **in_python)
    checks, refits = midline.diagnose(x, fit), midline.bootstrap(x, fit, replicates=20)
    theirs = r_numbers(f"""
        fit <- fit_curve(x, {in_r})
        checks <- diagnose(x, fit)
        refits <- bootstrap(x, fit, replicates = 20)
        c(
          with(checks, c(starts$total, smoothing$total)),
          with(checks$findings, c(unlist(rows), unlist(lapply(evidence, sort)))),
          t(interval(refits, 0.8)), band(refits)$radius
        )
    """)
    ours = [
        [refit.total for refit in (*checks.starts, *checks.smoothing)],
        *(finding.rows + 1 for finding in checks.findings),
        *(sorted(finding.evidence.values()) for finding in checks.findings),
        refits.interval(0.8).ravel(),
        refits.band().radius,
    ]
    assert_array_equal(theirs, np.concatenate(ours))


@pytest.mark.parametrize("smoother", ["smooth_spline", "lowess", "periodic_lowess"])
def test_classic_fits_have_the_same_numbers(x, smoother):
    fit = midline.classic.principal_curve(x, smoother=smoother)
    theirs = r_numbers(f'with(principal_curve(x, smoother = "{smoother}"), c(t(s), ord, dist))')
    assert_array_equal(theirs, np.r_[fit.s.ravel(), fit.ord + 1, fit.dist])


@pytest.mark.parametrize("options", [{"standardize": True}, {"closed": True}, {"df": 2}])
def test_r_reads_pythons_file_and_writes_it_back_unchanged(x, options):
    fit = midline.fit(x, columns=COLUMNS, **options)
    fit.curve.save("python.json")
    theirs = r_numbers("""
        curve <- load_curve("python.json")
        save_curve(curve, "r.json")
        with(predict(curve, x[, 3:1]), c(position, outlier))
    """)
    assert_array_equal(theirs, np.r_[fit.position, fit.outlier])
    assert midline.Curve.load("r.json").to_json() == fit.curve.to_json()


def test_python_reads_a_curve_fitted_in_r(x):
    theirs = r_numbers('fit <- fit_curve(x); save_curve(fit, "r.json"); fit$position')
    curve = midline.Curve.load("r.json")
    assert_array_equal(curve.columns, COLUMNS)
    assert_array_equal(curve.project(x).position, theirs)


@pytest.fixture
def fork(tmp_path, monkeypatch):
    """Rows on a Y, and each one's cluster from 0, the root."""
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(1)
    t, side = rng.uniform(0, 3, 400), rng.choice([-1, 1], 400)
    points = np.c_[t, side * np.maximum(t - 1.5, 0), 0 * t] + rng.normal(0, 0.15, (400, 3))
    codes = np.select([t < 0.5, t < 1, t < 2, side < 0], [0, 1, 2, 3], 4)
    codes[::40] = 5
    points.tofile("x.bin")
    np.savetxt("codes.txt", codes + 1, "%d")
    return points, codes


CODES = 'scan("codes.txt", quiet = TRUE)'
TEXT = ["16C", "2C", "é", 'Z "z"', "a", ""]
R_TEXT = f'c("16C", "2C", "\\u00e9", "Z \\"z\\"", "a", NA)[{CODES}]'
R_NUMBERS = f"c(10, 9, 1e5, -3, 0, -1)[{CODES}]"
NUMBERS = [10, 9, 100_000, -3, 0, -1]


def numbers_of(rows):
    by_lineage = np.r_[rows.position.T.ravel(), rows.weights.T.ravel()]
    return np.r_[by_lineage, rows.mean_position, rows.distance, rows.outlier]


@pytest.mark.parametrize(
    ("in_r", "labels", "in_python"),
    [
        (f'{R_TEXT}, "16C"', TEXT, {"root": "16C"}),
        (f'factor({R_TEXT}), "16C", ends = "2C"', TEXT, {"root": "16C", "ends": "2C"}),
        (f"{R_NUMBERS}, 10, df = 4, seed = 5", NUMBERS, {"root": 10, "df": 4, "seed": 5}),
        (f"{R_NUMBERS}, root_rows = 8, resamples = 0", NUMBERS, {"root_rows": 7, "resamples": 0}),
        ("root = 8, standardize = TRUE", None, {"root": 7, "standardize": True}),
    ],
)
@pytest.mark.filterwarnings("ignore::midline.FitWarning")
def test_lineages_have_the_same_numbers_and_files(fork, in_r, labels, in_python):
    x, codes = fork
    clusters = None if labels is None else np.array(labels)[codes]
    result = midline.lineages(x, clusters, columns=COLUMNS, **in_python)
    result.save("python.json")
    theirs = r_numbers(f"""
        result <- lineages(x, {in_r})
        save_tree(result, "r.json")
        stopifnot(identical(load_tree("python.json"), result$tree))
        with(result, c(
          position, weights, mean_position, distance, outlier, df, t(centres), rivals$support
        ))
    """)
    rivals = [edge.support for edge in result.rivals]
    assert_array_equal(theirs, np.r_[numbers_of(result), result.df, result.centres.ravel(), rivals])
    assert midline.Tree.load("r.json").to_json() == result.tree.to_json()


@pytest.mark.filterwarnings("ignore::midline.FitWarning")
def test_forests_have_the_same_numbers_findings_and_files(fork):
    x, codes = fork
    days = np.minimum(codes, 3)[codes < 5]
    x, rng = x[codes < 5], np.random.default_rng(3)
    x = np.vstack([x, x + np.array([0, 0, 9]), rng.normal(30, 0.15, (40, 3))])
    days = np.r_[days, days + 10, [99] * 40]
    x.tofile("x.bin")
    np.savetxt("codes.txt", days, "%d")
    weights = np.arange(len(x)) % 3 + 1
    result = midline.lineages(x, days, [0, 10], weights=weights, columns=COLUMNS)
    result.save("python.json")
    theirs = r_numbers(f"""
        result <- lineages(x, {CODES}, c(0, 10), weights = (seq_len(nrow(x)) - 1) %% 3 + 1)
        save_tree(result, "r.json")
        stopifnot(identical(load_tree("python.json"), result$tree))
        with(result, c(
          position, weights, mean_position, distance, outlier, as.integer(clusters) - 1,
          match(unlist(findings$clusters), tree$labels) - 1
        ))
    """)
    named = [result.labels.index(label) for each in result.findings for label in each.clusters]
    assert_array_equal(theirs, np.r_[numbers_of(result), result.codes, named])
    assert {"disconnected", "split_cluster"} <= {finding.kind for finding in result.findings}
    assert midline.Tree.load("r.json").to_json() == result.tree.to_json()


def test_r_orders_labels_as_python_does(fork):
    rng = np.random.default_rng(2)
    labels = ["".join(rng.choice(list("0019aB .-é"), rng.integers(1, 5))) for _ in range(400)]
    Path("labels.txt").write_text("\n".join(labels) + "\n", encoding="utf-8")
    theirs = r_numbers("""
        midline:::encode_clusters(readLines("labels.txt", encoding = "UTF-8"), 400)$codes - 1
    """)
    assert_array_equal(np.nan_to_num(theirs, nan=-1), _clusters.encode(labels, 400).codes)


@pytest.mark.parametrize("kind", ["open", "closed", "lineages"])
@pytest.mark.parametrize("sparse", [False, True])
@pytest.mark.filterwarnings("ignore::midline.FitWarning")
def test_trends_and_embedded_curves_have_the_same_numbers(fork, kind, sparse):
    x, codes = fork
    genes = np.maximum(np.floor(3 * x), 0)
    features = csr_array(genes) if sparse else genes
    if kind == "lineages":
        fit = midline.lineages(x, np.array(NUMBERS)[codes], 10)
        in_r = f"lineages(x, {R_NUMBERS}, 10)"
        found, curves = midline.trends(fit, features), midline.embed(fit, x[:, :2])
    else:
        closed = kind == "closed"
        fit = midline.fit(x, np.arange(400), closed=closed)
        in_r = f"fit_curve(x, 0:399, closed = {str(closed).upper()})"
        found, curves = [midline.trends(fit, features)], [midline.embed(fit, x[:, :2])]
    theirs = r_numbers(f"""
        fit <- {in_r}
        genes <- Matrix::Matrix(t(pmax(floor(3 * x), 0)), sparse = {str(sparse).upper()})
        found <- trends(fit, genes, transposed = TRUE)
        fields <- c("{'", "'.join(TREND_FIELDS)}")
        each <- if (inherits(found, "midline_trends")) list(found) else found
        unlist(list(lapply(each, `[`, fields), embed_curve(fit, x[, 1:2])))
    """)
    ours = [getattr(each, field) for each in found for field in TREND_FIELDS] + curves
    assert_array_equal(theirs, np.concatenate([np.ravel(values, "F") for values in ours]))


R_STUDY = f"""
    fit <- lineages(x, {R_NUMBERS}, 10)
    genes <- matrix(readBin("genes.bin", "double", 1e6), 400, byrow = TRUE)
    row <- 0:399
    groups <- c("wt", "ko")[1 + row %/% 7 %% 2]
    study <- function(run, position, ...) run(
      position, Matrix::Matrix(t(genes), sparse = TRUE), transposed = TRUE, ...,
      covariates = data.frame(batch = c("b", "a", "C")[1 + row %% 3], age = x[, 3]),
      samples = row %% 8, depth = TRUE, fitted_to = 1:40
    )
"""
GROUPS = np.array(["wt", "ko"])[np.arange(400) // 7 % 2]


@pytest.fixture
def study(fork):
    """The lineages, the genes and the options of R_STUDY."""
    x, codes = fork
    rng, row = np.random.default_rng(4), np.arange(400)
    genes = rng.poisson(np.exp(x @ rng.normal(0, 0.3, (3, 120)))).astype(float)
    genes.tofile("genes.bin")
    covariates = {"batch": np.array(["b", "a", "C"])[row % 3], "age": x[:, 2]}
    options = {"covariates": covariates, "samples": row % 8, "depth": True, "fitted_to": range(40)}
    return midline.lineages(x, np.array(NUMBERS)[codes], 10), csr_array(genes), options


@pytest.mark.parametrize("grouped", [False, True])
@pytest.mark.filterwarnings("ignore::midline.FitWarning")
def test_adjusted_trends_and_their_bands_have_the_same_numbers(study, grouped):
    fit, genes, options = study
    if grouped:
        found = midline.trends(fit.mean_position, genes, groups=GROUPS, **options)
    else:
        found = midline.trends(fit, genes, **options)
    fields = [*TREND_FIELDS, "standard_error", "error_df", "cross_fitted", "ranks_only"]
    theirs = r_numbers(f"""{R_STUDY}
        found <- study(trends, {"fit$mean_position, groups = groups" if grouped else "fit"})
        unlist(list(lapply(found, `[`, c("{'", "'.join(fields)}")), confint(found, level = 0.9)))
    """)
    ours = [getattr(each, field) for each in found for field in fields]
    ours += [edge for each in found for edge in each.band(0.9)]
    assert_array_equal(theirs, np.concatenate([np.ravel(values, "F") for values in ours]))


@pytest.mark.parametrize(
    ("in_r", "in_python"),
    [
        ("", {}),
        ("where = 'fork'", {"where": "fork"}),
        ("where = 'end', lineage = 2:1", {"where": "end", "lineage": ["0", "-3"]}),
        ("groups = groups, lineage = 2", {"groups": GROUPS, "lineage": 1}),
    ],
)
@pytest.mark.filterwarnings("ignore::midline.FitWarning")
def test_comparisons_have_the_same_numbers(study, in_r, in_python):
    fit, genes, options = study
    found = midline.compare(fit, genes, **options, **in_python)
    theirs = r_numbers(f"""{R_STUDY}
        found <- study(compare_trends, fit{in_r and ", "}{in_r})
        stopifnot(identical(found$sides, c("{'", "'.join(found.sides)}")))
        with(found, c(statistic, p_value, q_value, effect, t(levels), as.integer(higher) - 1))
    """)
    higher = [found.sides.index(side) for side in found.higher]
    tests = np.r_[found.statistic, found.p_value, found.q_value]
    assert_array_equal(theirs, np.r_[tests, found.effect, found.levels.ravel(), higher])


def test_a_single_cell_experiment_is_placed_on_pythons_tree(fork):
    x, codes = fork
    names = ["X_pca_1", "X_pca_2", "X_pca_3"]
    result = midline.lineages(x, np.array(TEXT)[codes], "16C", columns=names, resamples=0)
    result.save("python.json")
    theirs = r_numbers("""
        sce <- SingleCellExperiment::SingleCellExperiment(list(t(x)), reducedDims = list(PCA = x))
        placed <- sce_get_lineages(sce_project(sce, "python.json", dimred = "PCA"))
        with(placed, c(position, weights, mean_position, distance, outlier))
    """)
    assert_array_equal(theirs, numbers_of(result))


def test_the_versions_agree():
    run_r(f'stopifnot(packageVersion("midline") == "{midline.__version__}")')


def test_the_r_page_orders_its_parabola(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "docs" / "r.md").read_text(encoding="utf-8")
    blocks = re.findall(r"```r\n(.*?)```", page, re.DOTALL)
    run_r("\n".join([*blocks, "stopifnot(cor(fit$position, t) > 0.98)"]))
