"""What breadth.py times in Python, in AnnData and on the command line. R's are in breadth.R."""

import io
import subprocess
import sys
from collections.abc import Callable
from typing import Any

import matplotlib.pyplot as plt
import numpy as np

import midline
from breadth_inputs import Case
from midline import classic, pl, plot, tl

Job = Callable[[Case], object]
Jobs = dict[str, tuple[Job, str]]  # each with the name of its yardstick


def drawn(draw: Job) -> Job:
    def job(case: Case) -> None:
        draw(case)
        plt.gcf().savefig(io.BytesIO(), format="png")
        plt.close("all")

    return job


def run(case: Case, *arguments: str) -> None:
    done = subprocess.run(
        [sys.executable, *arguments], cwd=case.files, capture_output=True, text=True, check=False
    )
    if done.returncode:
        raise RuntimeError(f"{' '.join(arguments)} failed: {done.stderr}")


def command(line: str) -> Job:
    return lambda case: run(case, "-m", "midline", *line.format(root=case.root).split())


def script(code: str) -> Job:
    return lambda case: run(case, "-c", code)


def reloaded(saved: Any, case: Case) -> object:
    saved.save(case.folder / "saved.json")
    return type(saved).load(case.folder / "saved.json")


def beside(yardstick: str, jobs: dict[str, Job]) -> Jobs:
    return {name: (job, yardstick) for name, job in jobs.items()}


def pictures(jobs: dict[str, Job]) -> Jobs:
    return beside("scatter", {name: drawn(job) for name, job in jobs.items()})


_READ_CSV = "import pandas; pandas.read_csv('{}.csv')"
YARDSTICKS: dict[str, Job] = {
    "svd": lambda c: np.linalg.svd(c.x, full_matrices=False),
    "regression": lambda c: np.linalg.solve(c.x.T @ c.x, c.x.T @ c.genes),
    "scatter": drawn(lambda c: plt.scatter(c.x[:, 0], c.x[:, 1], c=c.time, s=4)),
    "read_csv": script(_READ_CSV.format("rows")),
    "read_genes": script(_READ_CSV.format("genes")),
    "read_h5ad": script("import anndata; anndata.read_h5ad('cells.h5ad')"),
}

_FITS: dict[str, Job] = {
    "fit": lambda c: midline.fit(c.x),
    "timed": lambda c: midline.fit(c.x, time=c.time),
    "lonlat": lambda c: midline.fit(c.degrees, lonlat=True),
    "project": lambda c: c.fit.curve.project(c.x),
    "profile": lambda c: c.fit.profile(),
    "diagnose": lambda c: midline.diagnose(c.x, c.fit),
    "bootstrap": lambda c: midline.bootstrap(c.x, c.fit),
    "interval": lambda c: c.bootstrap.interval(),
    "lineages": lambda c: midline.lineages(c.forked, c.clusters, root=c.root),
    "lineages-unlabelled": lambda c: midline.lineages(c.forked, root_rows=[0]),
    "lineages-project": lambda c: c.lineages.project(c.forked),
    "lineages-diagnose": lambda c: midline.diagnose(c.forked, c.lineages),
    "lineages-bootstrap": lambda c: midline.bootstrap(c.forked, c.lineages).interval(),
    "embed": lambda c: midline.embed(c.fit, c.x[:, :2]),
    "classic": lambda c: classic.principal_curve(c.x),
    "save": lambda c: reloaded(c.fit.curve, c),
    "save-lineages": lambda c: reloaded(c.lineages, c),
}
_TRENDS: dict[str, Job] = {
    "trends": lambda c: midline.trends(c.fit, c.genes),
    "compare": lambda c: midline.compare(c.lineages, c.forked_genes),
}
_PLOTS: dict[str, Job] = {
    "plot-fit": lambda c: plot.fit(c.x, c.fit),
    "plot-residuals": lambda c: plot.residuals(c.fit),
    "plot-band": lambda c: plot.band(c.x, c.bootstrap),
    "plot-intervals": lambda c: plot.intervals(c.bootstrap),
    "plot-lineages": lambda c: plot.lineages(c.forked, c.lineages),
    "plot-trend": lambda c: plot.trend(c.fit, c.genes, c.trends),
    "plot-heatmap": lambda c: plot.heatmap(c.trends),
}
_PAGES: dict[str, Job] = {
    "report": lambda c: midline.report(c.x, c.fit, c.folder / "out.html"),
    "report-lineages": lambda c: midline.report(c.forked, c.lineages, c.folder / "out.html"),
    "animate": lambda c: midline.animate(c.x, c.folder / "out.gif"),
}
_CELL_FITS: dict[str, Job] = {
    "fit": lambda c: tl.pseudotime(c.cells, key_added="again"),
    "project": lambda c: tl.project(c.cells, c.cells, key_added="placed"),
    "diagnose": lambda c: tl.diagnose(c.cells),
    "lineages": lambda c: tl.lineages(c.forked_cells, "cluster", c.root, key_added="again"),
    "load-lineages": lambda c: tl.get_lineages(c.forked_cells),
}
_CELL_TRENDS: dict[str, Job] = {
    "trends": lambda c: tl.trends(c.cells),
    "compare": lambda c: tl.compare(c.forked_cells),
}
_CELL_PLOTS: dict[str, Job] = {
    "plot-fit": lambda c: pl.pseudotime(c.cells, "umap", show=False),
    "plot-lineages": lambda c: pl.lineages(c.forked_cells, "umap", show=False),
    "plot-trend": lambda c: pl.trends(c.cells, show=False),
    "plot-heatmap": lambda c: pl.heatmap(c.cells, show=False),
}
_COMMANDS = {
    "fit": ("fit rows.csv -o out.csv", "read_csv"),
    "fit-parquet": ("fit rows.parquet -o out.parquet", "read_csv"),
    "fit-h5ad": ("fit cells.h5ad -o out.h5ad --key-added again", "read_h5ad"),
    "timed": ("fit timed.csv --time time -o out.csv", "read_csv"),
    "lonlat": ("fit track.csv -o out.csv --curve-out out.geojson", "read_csv"),
    "project": ("project curve.json rows.csv -o out.csv", "read_csv"),
    "diagnose": ("diagnose rows.csv --intervals -o out.csv", "read_csv"),
    "lineages": ("lineages forked.csv --clusters cluster --root {root} -o out.csv", "read_csv"),
    "trends": ("trends genes.csv -o out.csv", "read_genes"),
    "compare": ("compare forked.h5ad -o out.csv", "read_h5ad"),
    "classic": ("fit rows.csv --classic -o out.csv", "read_csv"),
    "plot-fit": ("fit rows.csv -o out.csv --plot out.png", "read_csv"),
    "report": ("report rows.csv -o out.html", "read_csv"),
    "animate": ("animate rows.csv -o out.gif", "read_csv"),
}

JOBS: dict[str, Jobs] = {
    "python": beside("svd", _FITS)
    | beside("regression", _TRENDS)
    | pictures(_PLOTS)
    | beside("scatter", _PAGES),
    "anndata": beside("svd", _CELL_FITS)
    | beside("regression", _CELL_TRENDS)
    | pictures(_CELL_PLOTS),
    "cli": {name: (command(line), yardstick) for name, (line, yardstick) in _COMMANDS.items()},
}
