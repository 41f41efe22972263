"""Curves that leave their roots and part ways, and where rows lie on them."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from os import PathLike
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from midline import _core
from midline._curves.curve import Curve, describe_lazy, matched, require_computed
from midline._errors import InputError, naming
from midline._input.arrays import Data, Floats, Names, is_dask
from midline._input.clusters import Label, for_core
from midline._input.indexes import index_of
from midline._input.options import DEFAULT_MISSING, Missing, choice, count, flag, thread_count
from midline._storage import saved as _saved
from midline._words import plural

ASSIGNED = ("position", "weights", "mean_position", "distance", "outlier")


class Edge(NamedTuple):
    """A link from a cluster to one farther from the root.

    Attributes:
        source: The label of the cluster nearer to the root.
        target: The label of the other.
        support: The share of resamples whose tree has this edge, in this direction. NaN if none
            were drawn. It says whether these clusters join this way, and not whether they are the
            right clusters.
    """

    source: Label
    target: Label
    support: float

    def __str__(self) -> str:
        share = "" if math.isnan(self.support) else f" {self.support:.0%}"
        return f"{self.source} > {self.target}{share}"


class TradeSeqInput(NamedTuple):
    """Lineages as tradeSeq's `fitGAM` takes them. The columns are in the order of `Tree.leaves`.

    Attributes:
        pseudotime: The positions, cells x lineages, with 0 where the weight is 0.
        cell_weights: The weights, in the same shape. No row is all 0.
        kept: For each row of the result, whether the matrices have it. Subset the counts by it.
    """

    pseudotime: Floats
    cell_weights: Floats
    kept: NDArray[np.bool_]


class Tree:
    """The curves and paths of some lineages, without the rows.

    Get one from the `tree` of a `midline.Lineages`, or from `load`. It cannot be changed, and can
    be pickled.
    """

    def __init__(
        self,
        core: _core.Tree,
        labels: tuple[Label, ...],
        columns: Names | None = None,
        space: _core.Space | None = None,
    ) -> None:
        if not isinstance(core, _core.Tree):
            raise TypeError("get a Tree from midline.lineages(...).tree, or from Tree.load")
        self._core = core
        self._labels = labels
        self._columns = columns
        self._space = space

    @property
    def labels(self) -> list[Label]:
        """The clusters' labels, in order."""
        return list(self._labels)

    @property
    def paths(self) -> list[list[Label]]:
        """For each lineage, the labels of its clusters from its root to its leaf."""
        return [[self._labels[step] for step in path] for path in self._core.paths]

    @property
    def roots(self) -> list[Label]:
        """The labels of the clusters where lineages begin, in the order of the lineages."""
        return list(dict.fromkeys(path[0] for path in self.paths))

    @property
    def leaves(self) -> list[str]:
        """For each lineage, its leaf's label as text, which is its name in pictures."""
        return [str(path[-1]) for path in self.paths]

    @property
    def curves(self) -> list[Curve]:
        """For each lineage, its `midline.Curve` from the root."""
        return [Curve(curve, self._columns, space=self._space) for curve in self._core.curves]

    @property
    def edges(self) -> list[Edge]:
        """A `midline.Edge` for each step of the paths."""
        return labelled(self._core.edges, self._labels)

    @property
    def columns(self) -> Names | None:
        """The columns' names, if the data had any."""
        return self._columns

    @property
    def dimensions(self) -> int:
        """The number of columns."""
        return self._core.curves[0].dimensions

    def shared_length(self, first: int, second: int) -> float:
        """The position up to which two lineages are one curve. 0 if their roots differ.

        Args:
            first: One lineage's number, from 0.
            second: The other's.
        """
        size = len(self._core.paths)
        if max(count(first, "first"), count(second, "second")) >= size:
            raise InputError(f"the lineages are numbered from 0 to {size - 1}")
        return self._core.shared_length(first, second)

    def project(
        self, y: Data, *, missing: Missing = DEFAULT_MISSING, threads: int | None = None
    ) -> "Assignment":
        """Place each row by its coordinates alone, on the scale of the fit.

        Args:
            y: The rows, as in `midline.Curve.project`.
            missing: As in `midline.fit`.
            threads: As in `midline.fit`.

        Returns:
            A `midline.Assignment`.
        """
        policy = choice(missing, "missing", _core.Missing)
        points, columns = matched(y, "y", self.curves[0], lazy=True)
        if is_dask(points):
            from midline import _dask

            return Assignment(self, **_dask.assign(self, points, columns, missing))
        with naming(columns):
            rows = self._core.project(points, policy, thread_count(threads))
        return Assignment(self, **arrays_of(rows), index=index_of(y))

    def to_json(self) -> str:
        """The tree as JSON text. Reading it back gives exactly the same curves."""
        labels = [for_core(label) for label in self._labels]
        return _core.SavedTree(self._core, labels, self._columns, self._space).to_json()

    @classmethod
    def from_json(cls, text: str | bytes) -> "Tree":
        """Read a tree from JSON.

        Args:
            text: What `to_json` gave, or the contents of a tree file.
        """
        return cls._opened(_saved.decode(text, "tree"))

    @classmethod
    def _opened(cls, saved: _core.SavedTree) -> "Tree":
        labels = tuple(
            each.text if each.number is None else int(each.text) for each in saved.labels
        )
        return cls(saved.tree, labels, tuple(saved.columns or ()) or None, saved.space)

    def save(self, path: str | PathLike[str]) -> None:
        """Write a tree file, which Python, R and the command line can all read.

        Args:
            path: The file. It is written whole or not at all.
        """
        _saved.save(path, self.to_json())

    @classmethod
    def load(cls, path: str | PathLike[str]) -> "Tree":
        """Read a tree file.

        Args:
            path: The file.

        Raises:
            InputError: It is damaged, holds a curve, or is in a later midline's format.
        """
        return _saved.load(path, cls.from_json)

    def __reduce__(self) -> tuple[Callable[..., "Tree"], tuple[Any, ...]]:
        return _unpickled, (self.to_json(), self._labels)

    def __repr__(self) -> str:
        facts = _core.TreeFacts(self._core, [*map(str, self._labels)], "", (), None)
        return facts.summary(_core.Remarks(None, (), ()), _core.Terms(self.columns or (), 0, None))


@dataclass(frozen=True, eq=False, repr=False)
class Assignment:
    """Where rows lie on a tree, as `midline.Tree.project` returns it. It can be pickled.

    A row that is nearer to a cluster off the tree than to every curve is on no lineage. It has
    weights of 0 and NaN positions, keeps its distance, and is an outlier. A row that was dropped
    for a missing value has weights of 0 too, but a NaN distance.

    Attributes:
        tree: The `midline.Tree`.
        position: The length along each lineage from its root, rows x lineages. NaN exactly where
            the weight is 0.
        weights: How well each lineage explains each row, rows x lineages. It is 1 on the nearest
            lineage and on all that share that stretch, and less on the others. A row's weights do
            not add up to 1.
        mean_position: The weighted mean of each row's positions.
        distance: The Euclidean distance to the nearest lineage.
        outlier: Whether the row is far beyond the scatter of the fitted rows around its position.
        index: The rows' pandas index, if they had one.
    """

    tree: Tree
    position: Floats
    weights: Floats
    mean_position: Floats
    distance: Floats
    outlier: NDArray[np.bool_]
    index: Any = field(default=None, kw_only=True)

    @property
    def paths(self) -> list[list[Label]]:
        """For each lineage, the labels of its clusters from the root to its leaf."""
        return self.tree.paths

    @property
    def curves(self) -> list[Curve]:
        """For each lineage, its `midline.Curve` from the root."""
        return self.tree.curves

    @property
    def edges(self) -> list[Edge]:
        """A `midline.Edge` for each step of the paths."""
        return self.tree.edges

    def compute(self) -> Self:
        """The same with NumPy arrays in place of any Dask arrays, from one read of the rows."""
        if is_dask(self.position):
            from midline import _dask

            return _dask.compute(self)
        return self

    def for_tradeseq(self, *, drop: bool = False) -> TradeSeqInput:
        """Give the `pseudotime` and `cellWeights` that tradeSeq's `fitGAM` takes.

        Args:
            drop: Leave out the rows whose weights are all 0, which tradeSeq refuses. By default
                they are an error, because the counts must then lose the same rows.

        Returns:
            A named tuple. `pseudotime` has the positions, cells x lineages in the order of
            `tree.leaves`, with 0 in place of NaN. `cell_weights` has the `weights`, without any
            `row_weights`. `kept` is a mask of the rows that these two have.
        """
        require_computed(self)
        kept = np.asarray(self.weights.any(axis=1))
        if not kept.any():
            raise InputError("no row is on a lineage, so tradeSeq has nothing to fit")
        if not flag(drop, "drop") and not kept.all():
            raise InputError(
                f"tradeSeq refuses cells that are on no lineage, as are {(~kept).sum():,} of these "
                f"{len(kept):,}. Pass drop=True to leave them out, and give it only the counts of "
                "the cells that are kept, as in counts[matrices.kept]"
            )
        weights = self.weights[kept]
        return TradeSeqInput(np.where(weights > 0, self.position[kept], 0.0), weights, kept)

    def __repr__(self) -> str:
        return f"<Assignment to {plural(len(self.paths), 'lineage')}: {describe_rows(self)}>"


def arrays_of(rows: _core.Assignment) -> dict[str, Any]:
    return {name: getattr(rows, name) for name in ASSIGNED}


def labelled(edges: Sequence[_core.Edge], labels: Sequence[Label]) -> list[Edge]:
    return [Edge(labels[edge.source], labels[edge.target], edge.support) for edge in edges]


def off_the_tree(tree: Tree) -> list[Label]:
    """The clusters that no lineage passes through."""
    passed = {label for path in tree.paths for label in path}
    return [label for label in tree.labels if label not in passed]


def on_no_lineage(rows: Assignment) -> NDArray[np.bool_]:
    """The rows without a position, other than those dropped for a missing value."""
    return np.asarray(np.isnan(rows.mean_position) & ~np.isnan(rows.distance))


def describe_rows(rows: Assignment) -> str:
    if is_dask(rows.distance):
        return describe_lazy(rows.distance)
    counts = (rows.outlier, on_no_lineage(rows), np.isnan(rows.distance))
    return _core.describe_rows(len(rows.distance), *(int(each.sum()) for each in counts))


def facts_of(rows: Assignment, fitted: _core.ClusterFacts | None = None) -> _core.TreeFacts:
    labels, members = [*map(str, rows.tree.labels)], np.count_nonzero(rows.weights, axis=0)
    return _core.TreeFacts(rows.tree._core, labels, describe_rows(rows), members.tolist(), fitted)


def _unpickled(text: str, labels: tuple[Label, ...]) -> Tree:
    """The file keeps only the text of a label that is neither a string nor an integer."""
    tree = Tree.from_json(text)
    tree._labels = labels
    return tree


def lineage_number(tree: Tree, lineage: object) -> int:
    """An integer is a lineage's number, from 0. Text is its leaf's label."""
    return _core.find_lineage(tree.leaves, for_core(lineage), 0)
