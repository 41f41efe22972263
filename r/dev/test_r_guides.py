"""The R of the README and the guides runs without a warning, and recovers the truth."""

import runpy
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
RUNNER = runpy.run_path(ROOT / "docs" / "pictures" / "guides.py")
run_r = RUNNER["run_r"]


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_install_page_names_every_package_that_r_lacks():
    # This stands in for install.packages, so nothing is fetched.
    script = f"""
        install.packages <- function(names) named <<- names
        {"".join(b.code for b in RUNNER["blocks"](ROOT / "docs/install.md") if b.language == "r")}
        imports <- read.dcf("{ROOT.as_posix()}/r/DESCRIPTION", "Imports")
        needed <- sub(" .*", "", strsplit(imports, ",[[:space:]]*")[[1]])
        stopifnot(setequal(named, setdiff(needed, rownames(installed.packages(priority = "base")))))
    """
    subprocess.run(["Rscript", "-"], input=script, text=True, check=True)


def test_the_readme_orders_the_spiral():
    checks = """
        truth <- read.csv("examples/spiral.csv")$truth
        stopifnot(
          fit$trust == "sound",
          abs(cor(fit$position, truth, method = "spearman", use = "complete.obs")) > 0.99,
          length(classic$lambda) == nrow(x)
        )
    """
    run_r(ROOT / "README.md", checks)


def test_the_default_fit_orders_the_core_that_princurve_reverses_in_part():
    checks = """
        theirs <- princurve::principal_curve(x)
        stopifnot(
          abs(cor(classic$lambda, theirs$lambda)) > 0.999,
          abs(cor(classic$lambda, depth, method = "spearman")) < 0.9,
          fit$trust == "sound",
          cor(fit$position, depth, method = "spearman") > 0.99,
          all.equal(placed$position, fit$position[1:3]),
          all.equal(predict(classic, x[1:3, ])$lambda, classic$lambda[1:3], tolerance = 1e-3),
          all.equal(rowSums((x - fitted(fit))^2), fit$distance^2),
          bounds[, "lower"] <= fit$position, fit$position <= bounds[, "upper"]
        )
    """
    run_r(ROOT / "docs" / "guides" / "from-princurve.md", checks)


def test_the_lineages_and_the_genes_of_each_fate_are_found():
    checks = """
        leaves <- colnames(result$position)
        found <- as.data.frame(sce_get_comparison(sce))
        own <- 61:100
        stopifnot(
          result$trust == "sound",
          setequal(leaves, c("neuron", "glia")),
          cor(result$position, time, method = "spearman", use = "pairwise.complete.obs") > 0.95,
          mean((leaves[max.col(result$weights, "first")] == fate)[time > 0.6]) > 0.99,
          mean(result$weights[time < 0.2, ] > 0.5) > 0.95,
          !anyNA(inputs$pseudotime), nrow(inputs$pseudotime) == ncol(kept),
          mean(rowData(sce)$midline_lineages_trends_q_value[1:60, ] < 0.05) > 0.95,
          found$q_value[own] < 0.05,
          mean(found$q_value[-own] < 0.05) < 0.08,
          found$higher[own] == rep(c("neuron", "glia"), each = 20)
        )
    """
    run_r(ROOT / "docs" / "guides" / "from-slingshot.md", checks)
