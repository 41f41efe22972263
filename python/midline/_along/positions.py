"""The forms in which `trends` and `embed` take positions."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike

from midline import _core
from midline._curves.curve import Projection, require_computed
from midline._curves.result import Fit
from midline._errors import InputError
from midline._input.arrays import Floats, floats, vector
from midline._input.clusters import as_label, for_core
from midline._input.options import number


class Branched(Protocol):
    """Rows on lineages: the result of `midline.lineages`, or of its `project`."""

    @property
    def position(self) -> Floats: ...
    @property
    def weights(self) -> Floats: ...
    @property
    def paths(self) -> list[Any]: ...


class Positions(NamedTuple):
    """`position` and `weights` have a column for each lineage, or one for a single curve.

    `leaves` has the label of each lineage's leaf, where that is known.
    """

    position: Floats
    weights: Floats | None
    period: float | None
    branched: bool
    leaves: tuple[str, ...] | None = None
    numbers: tuple[int, ...] | None = None

    def leaf(self, index: int) -> str | None:
        return None if self.leaves is None else self.leaves[index]

    @property
    def lineages(self) -> Sequence[int]:
        """The number of each column's lineage, among all that there were."""
        return self.numbers or range(self.position.shape[1])

    def at(self, numbers: list[int]) -> "Positions":
        return self._replace(
            position=self.position[:, numbers],
            weights=None if self.weights is None else self.weights[:, numbers],
            leaves=None if self.leaves is None else tuple(self.leaves[k] for k in numbers),
            numbers=tuple(numbers),
        )

    def only(self, lineage: Any, first: int = 0) -> "Positions":
        """One lineage or several, each by its leaf's label or its number from `first`. Or all."""
        if lineage is None:
            return self
        if not self.branched:
            raise InputError("chooses among lineages, and there is one curve", option="lineage")
        leaves = self.leaves or tuple(lineage_name(k + first, None) for k in self.lineages)
        several = isinstance(lineage, Iterable) and not isinstance(lineage, str)
        chosen = [for_core(as_label(each)) for each in (lineage if several else [lineage])]
        if not chosen:
            raise InputError("selects none", option="lineage")
        return self.at(list(dict.fromkeys(_core.find_lineage(leaves, c, first) for c in chosen)))


def lineage_name(number: int, leaf: str | None) -> str:
    """Python counts lineages from 0 and the commands from 1, so a leaf is the safer name."""
    return f"lineage {number}" if leaf is None else f"lineage to {leaf}"


def lineage_weights(rows: Branched) -> Floats:
    """How much each row counts on each lineage: its weight there, times any that it was given."""
    given: Floats | None = getattr(rows, "row_weights", None)
    return rows.weights if given is None else rows.weights * given[:, None]


def positions_of(
    source: ArrayLike | Projection | Branched, weights: ArrayLike | None, period: float | None
) -> Positions:
    """`weights` multiply those of a fit or of lineages."""
    given: Any = source
    own: Any = None
    leaves = None
    if isinstance(source, Projection):
        require_computed(source)
        given = source.position
        if isinstance(source, Fit) and source.weights is not None:
            own = source.weights[:, None]
        if period is None and source.curve.closed:
            period = source.curve.length
    elif hasattr(type(source), "paths"):
        require_computed(given)
        leaves = tuple(str(path[-1]) for path in given.paths)
        given, own = given.position, lineage_weights(given)
    position = floats(given, "a position")
    if position.ndim not in (1, 2) or position.shape[1:] == (0,):
        raise InputError(
            "position must have a value for each row, or a column for each lineage, "
            f"not shape {position.shape}"
        )
    branched = position.ndim == 2
    if not branched:
        position = position[:, None]
    if weights is not None:
        if np.shape(weights) == position.shape:
            more = floats(weights, "a weight")
        else:
            more = vector(weights, "weights", len(position), "rows")[:, None]
        own = np.broadcast_to(more, position.shape) if own is None else own * more
    period = None if period is None else number(period, "period")
    return Positions(position, own, period, branched, leaves)
