"""How far the positions on lineages would move with another sample."""

from dataclasses import dataclass
from typing import NamedTuple

from midline import _core
from midline._checks.refitting import DEFAULT_LEVEL, fitted_lineages, fitted_points, options_of
from midline._curves.curve import matched
from midline._errors import naming
from midline._input import options as _options
from midline._input.arrays import Data, Floats, Points
from midline._trees.lineages import Lineages
from midline._trees.tree import Tree, lineage_number
from midline._words import plural


class TreeReplicate(NamedTuple):
    """A refitted tree. `offset + slope * position` brings its positions to the fit's scale."""

    tree: Tree
    offset: float
    slope: float


@dataclass(frozen=True, eq=False, repr=False)
class TreeBootstrap:
    """The plausible trees, fitted again many times with the rows reweighted at random.

    Unlike a curve's bootstrap, it has no band.

    Attributes:
        fit: The `midline.Lineages`.
        replicates: The refits. Each has a `tree`, an `offset` and a `slope`, where
            `offset + slope * position` brings its positions to the fit's scale.
    """

    fit: Lineages
    replicates: tuple[TreeReplicate, ...]
    _centre: TreeReplicate
    _points: Points
    _threads: int | None

    def interval(
        self,
        level: float = DEFAULT_LEVEL,
        y: Data | None = None,
        *,
        lineage: int | str | None = None,
    ) -> Floats:
        """Give a confidence interval for each row's mean position, or its position on one lineage.

        Args:
            level: The confidence, between 0 and 1.
            y: Other rows, as in `midline.Tree.project`. By default the fitted ones.
            lineage: A lineage's number from 0, or its leaf's label as text.

        Returns:
            The lower and upper bounds, n x 2, on the fit's scale. They are NaN where the position
            is.
        """
        tree = self.fit.tree
        if y is None:
            # The caller's array is not copied, so it may have changed since.
            points = fitted_points(self._points, self.fit, self._threads)
        else:
            points, _ = matched(y, "y", tree.curves[0])
        centre, *others = (
            _core.TreeReplicate(each._core, offset, slope)
            for each, offset, slope in (self._centre, *self.replicates)
        )
        with naming(tree.columns):
            return _core.TreeBootstrap(tree._core, centre, others).interval(
                points,
                _options.level(level),
                None if lineage is None else lineage_number(tree, lineage),
                _core.Missing[options_of(self.fit)["missing"]],
                _options.thread_count(self._threads),
            )

    def __repr__(self) -> str:
        return (
            f"<TreeBootstrap: {plural(len(self.replicates), 'replicate')} of "
            f"{plural(len(self.fit.paths), 'lineage')} through {plural(len(self._points), 'row')}>"
        )


def bootstrap_lineages(
    x: Data, found: Lineages, replicates: int, seed: int | None, threads: int | None
) -> TreeBootstrap:
    points, own = fitted_points(x, found, threads), found.tree
    count = _options.count(replicates, "replicates")
    with naming(own.columns):
        result = fitted_lineages(found, threads, seed).bootstrap(points, count)
    labels = tuple(own.labels)
    centre, *others = (
        TreeReplicate(Tree(each.tree, labels, own.columns), each.offset, each.slope)
        for each in (result.centre, *result.replicates)
    )
    return TreeBootstrap(found, tuple(others), centre, points, threads)
