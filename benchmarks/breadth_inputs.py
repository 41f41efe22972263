"""The inputs of breadth.py, in the form that each interface takes, and the fits made of them."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import anndata
import numpy as np
import pandas as pd
from scipy import sparse

import midline
from corpus import Corpus
from workloads import points

GENES = 200
_COLUMNS = 10
_METRES_IN_A_DEGREE = 111_195


def _table(x: np.ndarray, **more: Any) -> pd.DataFrame:
    return pd.DataFrame(x).add_prefix("x").assign(**more)


def _counts(time: np.ndarray) -> sparse.csr_matrix:
    """Genes that each peak at a time of their own. About a fifth of the counts are not zero."""
    order = pd.Series(time).rank(pct=True).fillna(0.5).to_numpy()
    mean = 0.1 + np.exp(-50 * np.subtract.outer(order, np.linspace(0, 1, GENES)) ** 2)
    return sparse.csr_matrix(np.random.default_rng(0).poisson(mean), dtype=np.float32)


def _cells(x: np.ndarray, genes: sparse.csr_matrix, **labels: np.ndarray) -> anndata.AnnData:
    obs = pd.DataFrame(labels, [f"cell{i}" for i in range(len(x))], dtype="category")
    var = pd.DataFrame(index=[f"gene{j}" for j in range(GENES)])
    return anndata.AnnData(genes, obs, var, obsm={"X_pca": x, "X_umap": x[:, :2].copy()})


@dataclass(frozen=True)
class Case:
    """Rows along a curve, rows along a tree, and a track in metres. Files go in `folder`."""

    folder: Path
    x: np.ndarray
    time: np.ndarray
    forked: np.ndarray
    forked_time: np.ndarray
    clusters: np.ndarray
    root: str
    track: np.ndarray

    @cached_property
    def degrees(self) -> np.ndarray:
        return np.asarray((self.track - self.track.mean(0)) / _METRES_IN_A_DEGREE)

    @cached_property
    def genes(self) -> sparse.csr_matrix:
        return _counts(self.time)

    @cached_property
    def forked_genes(self) -> sparse.csr_matrix:
        return _counts(self.forked_time)

    @cached_property
    def fit(self) -> midline.Fit:
        return midline.fit(self.x)

    @cached_property
    def bootstrap(self) -> midline.Bootstrap:
        return midline.bootstrap(self.x, self.fit)

    @cached_property
    def trends(self) -> Any:
        return midline.trends(self.fit, self.genes)

    @cached_property
    def lineages(self) -> midline.Lineages:
        return midline.lineages(self.forked, self.clusters, root=self.root)

    @cached_property
    def cells(self) -> anndata.AnnData:
        return self._new_cells()

    @cached_property
    def forked_cells(self) -> anndata.AnnData:
        return self._new_forked_cells()

    def _new_cells(self) -> anndata.AnnData:
        cells = _cells(self.x, self.genes)
        midline.tl.pseudotime(cells)
        midline.tl.trends(cells)
        return cells

    def _new_forked_cells(self) -> anndata.AnnData:
        cells = _cells(self.forked, self.forked_genes, cluster=self.clusters)
        midline.tl.lineages(cells, "cluster", self.root)
        return cells

    @cached_property
    def files(self) -> Path:
        """The folder, once it holds what the command line and R read."""
        folder = self.folder
        _table(self.x).to_csv(folder / "rows.csv", index=False)
        _table(self.x).to_parquet(folder / "rows.parquet")
        _table(self.x, time=self.time).to_csv(folder / "timed.csv", index=False)
        _table(self.forked, cluster=self.clusters).to_csv(folder / "forked.csv", index=False)
        pd.DataFrame(self.degrees, columns=["lon", "lat"]).to_csv(folder / "track.csv", index=False)
        genes = _table(self.genes.toarray().astype(int), position=self.fit.position)
        genes.to_csv(folder / "genes.csv", index=False)
        # New ones, because the jobs in memory add their results to the others.
        self._new_cells().write_h5ad(folder / "cells.h5ad")
        self._new_forked_cells().write_h5ad(folder / "forked.h5ad")
        self.fit.curve.save(folder / "curve.json")
        self.lineages.save(folder / "tree.json")
        for name, counts in {"genes": self.genes, "forked_genes": self.forked_genes}.items():
            counts.toarray().astype(np.uint8).tofile(folder / f"{name}.bin")
        return folder


def made_up(folder: Path, rows: int) -> Case:
    """A parabola, the same with a second arm from its middle, and a spiral track."""
    x, time = points("parabola", rows, _COLUMNS, seed=16)
    turned = (time > 0) & (np.arange(rows) % 2 == 0)
    forked = x + np.outer(turned * time, np.full(_COLUMNS, 0.5))
    clusters = np.char.add(np.where(turned, "b", "a"), (3 * time + 3).astype(int).astype(str))
    track = 1000 * points("spiral", rows, 2, seed=16)[0]
    return Case(folder, x, time, forked, time, clusters, "a0", track)


def real(folder: Path, corpus: Path) -> Case:
    """The largest line and tree of the corpus, and a bus route. The genes are made up."""
    sets = {data.name: data for data in Corpus(corpus).load("line", "tree", "shape")}
    line, tree, track = sets["semrau"], sets["moignard15"], sets["bus_limerick"]
    clusters, root = tree.cluster.astype(str), str(tree.about["root"])
    return Case(folder, line.x, line.truth, tree.x, tree.x[:, 0], clusters, root, track.x)
