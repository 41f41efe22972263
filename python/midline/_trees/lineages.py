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
        agreement: How like the fitted tree it is, from 0 to 1. Take the pairs of rows whose
            clusters either tree puts on one lineage: this is the share that both do, in the same
            order.
    """

    paths: list[list[Label]]
    share: float
    agreement: float


@dataclass(frozen=True, eq=False, repr=False)
class Lineages(Assignment, Judged):
    """What `midline.lineages` returns: a tree, where the rows lie on it, and how far to trust it.

    It is also a `midline.Assignment`, and can be pickled. Lineages with more clusters come first,
    then those whose leaf has the earlier label.

    Attributes:
        tree: The `midline.Tree`: the part that places new rows, and is saved.
        position: The length along each lineage from its root, rows x lineages. NaN exactly where
            the weight is 0.
        weights: How well each lineage explains each row, as in `midline.Assignment`.
        mean_position: The weighted mean of each row's positions.
        distance: The Euclidean distance to the nearest lineage.
        outlier: Whether the row is far beyond the scatter around its position.
        index: The rows' pandas index, if they had one.
        verdict: The `midline.Verdict`. `trust`, `stability`, `reason` and `advice` are its parts.
        findings: Each `midline.Finding`: the doubts, and then the notes.
        warnings: Sentences about most findings, and about anything that did not go as asked. Each
            is also issued as a `midline.FitWarning`.
        rivals: Each `midline.Edge` that some resamples have and the tree lacks, the best supported
            first.
        plausible: A `midline.PlausibleTree` for this tree, then for up to 20 others that resamples
            chose, the commonest first.
        codes: Each row's cluster as an index into `labels`, or -1 if it has none.
        centres: The centre of each cluster in `labels`, in the data's units.
        df: The degrees of freedom of each lineage.
        converged: Whether the descent of every tree met its stopping rule.
        row_weights: The `weights` argument, or None. `midline.trends` and `midline.embed` multiply
            the lineages' weights by it.
        options: The other settings that it was fitted with, by name.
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
        """The clusters' labels, in order. Found clusters are numbered from 0, which is a root.

        A label that lies in several places is replaced by its parts, such as "day3 (1)".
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
        """Place new rows on the tree, and return a `midline.Assignment`.

        The arguments are as in `midline.Tree.project`.
        """
        return self.tree.project(y, missing=missing, threads=threads)

    def profile(self, lineage: int | str, count: int | None = None) -> Profile:
        """Measure one lineage at even steps along it, and return a `midline.Profile`.

        Args:
            lineage: Its number from 0, or its leaf's label as text.
            count: The number of steps. By default there are enough to follow every bend.
        """
        k = lineage_number(self.tree, lineage)
        weights = self.weights[:, k] * (1 if self.row_weights is None else self.row_weights)
        return profile_of(self.curves[k], self.position[:, k], self.distance, weights, count)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the tree, without the rows, as a tree file.

        The arguments are as in `midline.Tree.save`.
        """
        self.tree.save(path)

    @staticmethod
    def load(path: str | PathLike[str]) -> Tree:
        """Read a tree file. This gives a `midline.Tree`, whose `project` places the rows again.

        The arguments are as in `midline.Tree.load`.
        """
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

    The curves coincide until they branch. Each row gets a position and a weight on each lineage. A
    cluster that no rows join to a root stays off the tree, and its rows have NaN positions.

    Args:
        x: A row for each point: an array or a data frame, in memory.
        clusters: A label for each row, with up to 500 different ones, or the name of the column of
            `x` that has them. That column is never a coordinate. A row labelled None, NaN,
            `pandas.NA`, "" or -1 is placed, but does not shape the tree. By default the clusters
            are found.
        root: The label of the cluster where the lineages begin, or a list of labels for a tree
            each. 1 also finds "1" or 1.0. Without `clusters` it names rows, as `root_rows` does.
        ends: The labels of clusters that must be leaves. Others may be leaves too.
        root_rows: In place of `root`: a row index, several, or a mask. Rows that lie together stand
            for the cluster that holds most of them, and rows in several places for a root in each.
        weights: One for each row. Only their ratios matter. A row of weight 0 is placed, but does
            not shape the tree.
        time: As in `midline.fit`. The earliest rows are the default root, and the tree avoids edges
            that run back in time. One that still does is a "time_conflict" finding. Rows are placed
            by their coordinates alone.
        lonlat: As in `midline.fit`.
        df: The degrees of freedom of the most flexible lineage. All are smoothed over the same
            length. By default it is chosen from the data.
        standardize: As in `midline.fit`.
        missing: As in `midline.fit`.
        columns: As in `midline.fit`.
        resamples: How many resamples measure the support of the edges, up to 10,000. 0 skips that.
        seed: As in `midline.fit`.
        threads: As in `midline.fit`.

    Returns:
        A `midline.Lineages`. Print it for a summary that begins with how far to trust it.

    Raises:
        InputError: The input cannot be used. For an unknown root or end, it lists the labels.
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
