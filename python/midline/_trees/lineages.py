"""Fitting branching lineages."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from midline import _core
from midline._curves.profile import Profile, profile_of
from midline._errors import FitWarning, InputError, naming
from midline._input import clusters as _clusters
from midline._input import options as _options
from midline._input import roots as _roots
from midline._input.arrays import (
    Data,
    Floats,
    is_dask,
    quoted,
    refuse_anndata,
)
from midline._input.clusters import Codes, Label
from midline._input.columns import OnGlobe, column_or_values, named_points
from midline._input.indexes import index_of, require_same_rows
from midline._input.options import DEFAULT_MISSING, Missing
from midline._input.times import Timing
from midline._remarks import finding as _finding
from midline._remarks import verdict as _verdict
from midline._remarks.finding import Finding, Terms
from midline._remarks.verdict import Judged, Verdict
from midline._trees.tree import (
    Assignment,
    Edge,
    Tree,
    arrays_of,
    facts_of,
    labelled,
    lineage_number,
)

_DEFAULTS = _core.LineageOptions()


class PlausibleTree(NamedTuple):
    """A way to join the clusters that some resamples chose.

    Attributes:
        paths: For each lineage, the labels of its clusters from its root to its leaf.
        share: The share of the resamples that chose it. NaN if none were drawn.
        agreement: Of the pairs of rows whose clusters this tree or the fitted one puts on one
            lineage, the share that both do, and in the same order.
    """

    paths: list[list[Label]]
    share: float
    agreement: float


@dataclass(frozen=True, eq=False, repr=False)
class Lineages(Assignment, Judged):
    """A fitted tree, and where the fitted rows lie on it.

    Attributes:
        tree, position, weights, mean_position, distance, outlier: As `tree.project(x)` gives them.
        paths, curves, edges, labels: The tree's. Lineages with more clusters come first.
        codes: Each row's cluster as an index into `labels`, or -1 if it has none.
        centres: A row for each of `labels`, in the data's units.
        rivals: Edges that some resamples have and the tree lacks, the best supported first.
        df: The degrees of freedom of each lineage.
        warnings: Sentences about anything that deserves doubt, the findings among them.
        findings: The doubts, and then the notes. Each names its clusters by their labels.
        converged: Whether the descent of every tree met its stopping rule.
        plausible: This tree, then up to 20 others that resamples chose, the commonest first.
        options: The other settings that it was fitted with, by name.
        row_weights: The `weights` that it was fitted with, or None.
        verdict: How far to trust it. `trust`, `stability`, `reason` and `advice` are its parts.
    """

    codes: Codes
    centres: Floats
    rivals: list[Edge]
    df: Floats
    warnings: tuple[str, ...]
    # A pickle from midline 0.1 lacks these, and takes the defaults.
    findings: tuple[Finding, ...] = ()
    converged: bool = True
    row_weights: Floats | None = None
    verdict: Verdict | None = None
    plausible: tuple[PlausibleTree, ...] = ()
    options: Mapping[str, Any] | None = None

    @property
    def labels(self) -> list[Label]:
        """The clusters' labels, in order. Those that were found are numbered from 0, a root.

        A label that lies in several places gives way to its parts, such as "day3 (1)".
        """
        return self.tree.labels

    @cached_property
    def clusters(self) -> NDArray[Any]:
        """Each row's label. A row without one has -1 among integers, and otherwise None."""
        labels = self.labels
        if all(type(label) is int for label in labels):
            return np.array([*labels, -1])[self.codes]
        return np.fromiter([*labels, None], object)[self.codes]

    def project(
        self, y: Data, *, missing: Missing = DEFAULT_MISSING, threads: int | None = None
    ) -> Assignment:
        """Place rows on the tree, on the scale of the fit. See `Tree.project`."""
        return self.tree.project(y, missing=missing, threads=threads)

    def profile(self, lineage: int | str, count: int | None = None) -> Profile:
        """As `Fit.profile`, for the lineage with this number or leaf."""
        k = lineage_number(self.tree, lineage)
        weights = self.weights[:, k] * (1 if self.row_weights is None else self.row_weights)
        return profile_of(self.curves[k], self.position[:, k], self.distance, weights, count)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the tree, without the rows, as a tree file."""
        self.tree.save(path)

    @staticmethod
    def load(path: str | PathLike[str]) -> Tree:
        """Read a tree file. Its `project` gives the rows' results again."""
        return Tree.load(path)

    def __repr__(self) -> str:
        said = _finding.remarks(self.verdict, self.findings, self.warnings)
        return lineage_facts(self).summary(said, Terms(self.tree.columns).for_core())


def lineages(
    x: Data,
    clusters: Iterable[Label] | ArrayLike | None = None,
    root: Label | Iterable[Label] | ArrayLike | None = None,
    *,
    ends: Iterable[Label] | Label | None = None,
    root_rows: ArrayLike | None = None,
    weights: ArrayLike | None = None,
    time: ArrayLike | None = None,
    lonlat: bool | None = None,
    df: float | None = None,
    standardize: bool = _DEFAULTS.standardize,
    missing: Missing = DEFAULT_MISSING,
    columns: Sequence[str] | None = None,
    resamples: int = _DEFAULTS.resamples,
    seed: int = _DEFAULTS.seed,
    threads: int | None = None,
) -> Lineages:
    """Join clusters in a tree for each root, and fit a smooth curve from there to each leaf.

    Clusters that no rows join to a root stay off the tree, and their rows have NaN positions.

    Args:
        x: An n x d array or data frame. float32 and float64 arrays are read in place.
        clusters: A label for each row, or the name of the column of `x` that has them. A row with
            None, NaN, pandas.NA, "" or -1 is unlabelled. By default the clusters are found.
        root: The label of the cluster where the lineages begin; 1 also finds "1" or 1.0. A list
            gives a tree for each. When the clusters are to be found, it names rows, as `root_rows`
            does.
        ends: The labels of clusters that must be leaves. Others may be leaves too.
        root_rows: In place of `root`: a row index, several, or a mask. Rows that lie together stand
            for the cluster that holds most of them, and rows in several places for a root in each.
        weights: One for each row. They are relative, and 0 acts as an absent row, which is still
            placed.
        time: As for `midline.fit`. The earliest rows are the root unless one is given, and the
            tree keeps from running back in time. Rows are placed by their coordinates alone.
        lonlat: As for `midline.fit`.
        df: The df of the most flexible lineage; all are smoothed over the same length. Chosen
            from the data by default.
        standardize: Divide each column by its standard deviation first. Points stay in the data's
            units; positions and distances are in standardised ones.
        missing: What to do with a row that has a NaN. "error" refuses, "drop" leaves it without a
            position, and "partial" uses the coordinates that it has.
        columns: Names for an array's columns. For a data frame, the columns to use.
        resamples: How many resamples measure the support of the edges. 0 skips that.
        seed: The same input and seed give the same bits.
        threads: None uses every core. The result does not depend on it.

    Raises:
        InputError: The input cannot be used. This is a `ValueError`.
    """
    refuse_anndata(x)
    if is_dask(x):
        raise InputError(
            "lineages needs x in memory. Pass x.compute() if that fits, or fit a sample of the "
            "rows and project the rest"
        )
    require_same_rows(x, clusters=clusters, weights=weights, time=time)
    if isinstance(clusters, str) and columns is not None and clusters in columns:
        raise InputError(f"{quoted([clusters])} cannot be both a coordinate and the clusters")
    clusters, time = column_or_values(x, clusters, "clusters"), column_or_values(x, time, "time")
    globe = OnGlobe(lonlat, standardize)
    points, names = named_points(x, columns, clusters, weights, time, globe=globe)
    times = Timing.of(time, None, len(points)).time
    given = None if clusters is None else _clusters.encode(clusters, len(points))

    options = _core.LineageOptions()
    options.lonlat = globe.among(names)
    options.standardize = _options.flag(standardize, "standardize")
    options.missing = _options.choice(missing, "missing", _core.Missing)
    options.resamples = _options.count(resamples, "resamples")
    options.seed = _options.count(seed, "seed", bits=64)
    options.threads = _options.thread_count(threads)
    if df is not None:
        options.df = _options.number(df, "df")
    if given is not None:
        options.labels = [str(label) for label in given.labels]
    options.ends = _roots.end_labels(ends, given)
    if root is not None and root_rows is not None:
        raise InputError("pass either root or root_rows, not both")
    if root is None and root_rows is None and times is not None:
        pass  # the core takes the earliest rows
    elif given is not None and root_rows is None:
        options.root_label, *options.other_roots = _roots.root_labels(root, given)
    else:
        start = root if root_rows is None else root_rows
        options.root_rows = _roots.root_rows(start, x, len(points))
    row_weights = _options.row_weights(weights, len(points))

    with naming(names):
        found = _core.lineages(
            points, None if given is None else given.codes, row_weights, times, options
        )
    labels, codes = _clusters.as_fitted(found, given)
    result = Lineages(
        tree=Tree(found.tree, labels, names),
        **arrays_of(found.rows),
        codes=codes,
        index=index_of(x),
        centres=found.centres,
        rivals=labelled(found.rivals, labels),
        df=np.array(found.df),
        warnings=tuple(found.warnings),
        findings=_finding.from_core(found.findings, labels),
        converged=found.converged,
        row_weights=None if row_weights is None else row_weights.copy(),
        verdict=_verdict.from_core(found.verdict),
        plausible=tuple(
            PlausibleTree([[labels[k] for k in path] for path in t.paths], t.share, t.agreement)
            for t in found.plausible
        ),
        options={
            "clusters": "found" if given is None else "given",
            "root": options.root_label and [options.root_label, *options.other_roots],
            "ends": options.ends or None,
            **({} if times is None else {"time": "given"}),
            **({} if lonlat is None else {"lonlat": lonlat}),
            "missing": options.missing.name,
            **{name: getattr(options, name) for name in ("df", "standardize", "resamples", "seed")},
        },
    )
    for message in result.warnings:
        warnings.warn(message, FitWarning, stacklevel=2)
    return result


def lineage_facts(found: Lineages) -> _core.TreeFacts:
    number = {label: index for index, label in enumerate(found.labels)}
    rivals = [_core.Edge(number[one], number[other], share) for one, other, share in found.rivals]
    return facts_of(
        found, _core.ClusterFacts(int((found.codes < 0).sum()), rivals, found.converged)
    )
