"""What the results of `trends` and `compare` share: a test of each feature."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from midline._along.features import Which, indices_of
from midline._errors import named
from midline._input import options as _options
from midline._input.arrays import Floats, Names
from midline._words import plural

DEFAULT_FDR = 0.05
# So many are likely to be genes.
MANY_FEATURES = 100
RANKS_ONLY = "If these features helped to place the rows, their p-values only rank them"


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Evidence:
    """A test of each feature. `Trends` describes the fields."""

    COLUMNS: ClassVar[Names] = ("statistic", "p_value", "q_value", "log10_p", "effect")

    names: Names | None
    statistic: Floats
    p_value: Floats
    q_value: Floats
    log10_p: Floats
    effect: Floats
    rows_used: int
    adjusted_for: Names = ()
    cross_fitted: int = 0
    ranks_only: bool = True

    def __len__(self) -> int:
        return len(self.p_value)

    def index(self, which: Which) -> list[int]:
        """Give the indices of some features.

        Args:
            which: Their names, their indices or a mask.
        """
        return indices_of(which, self.names, len(self))

    def top(self, count: int | None = 10, *, fdr: float = 1) -> list[Any]:
        """Give the names of the features with the least p-values, or their indices if unnamed.

        Args:
            count: How many at most. None sets no limit.
            fdr: The greatest q-value to accept.
        """
        best = ranked([self], count, fdr)
        return best if self.names is None else [self.names[index] for index in best]

    def table(self, *, sort: bool = False) -> dict[str, NDArray[Any]]:
        """Give a dict of columns with a row for each feature, for a pandas or polars DataFrame.

        Args:
            sort: Put the least p-values first.
        """
        feature = np.arange(len(self)) if self.names is None else np.array(self.names)
        columns = {"feature": feature, **{name: getattr(self, name) for name in self.COLUMNS}}
        order = ranked([self], None) if sort else slice(None)
        return {name: values[order] for name, values in columns.items()}

    def _described(self, subject: str, verb: str, shown: Names) -> str:
        found = int((self.q_value <= DEFAULT_FDR).sum())
        lines = [f"{subject}: {found:,} {verb} at a false discovery rate of {DEFAULT_FDR:.0%}"]
        rows: list[Names] = [("feature", *shown)]
        for j in ranked([self], 5):
            cells = (getattr(self, name)[j] for name in shown)
            rows.append(
                (label_of(self, j), *(c if isinstance(c, str) else f"{c:.3g}" for c in cells))
            )
        first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
        for name, *texts in rows:
            rest = (
                text.rjust(max(width + 2, 11)) for text, width in zip(texts, widths, strict=True)
            )
            lines.append(f"  {name:<{first}}" + "".join(rest))
        return "\n".join([*lines, *(f"{note}." for note in notes_on(self))])


def notes_on(found: Evidence) -> list[str]:
    """What was allowed for, and what was not."""
    notes = [f"Adjusted for {', '.join(found.adjusted_for)}"] if found.adjusted_for else []
    if "depth" not in found.adjusted_for and len(found) >= MANY_FEATURES:
        notes.append(f"Not adjusted for sequencing depth: for counts, see {named('depth')}")
    if found.cross_fitted:
        crossed = plural(found.cross_fitted, "feature")
        notes.append(f"{crossed} helped to place the rows, so the tests are cross-fitted")
    return [*notes, f"{RANKS_ONLY}: see {named('fitted_to')}"] if found.ranks_only else notes


def label_of(found: Evidence, index: int) -> str:
    return f"feature {index}" if found.names is None else found.names[index]


def ranked(sides: Sequence[Evidence], count: int | None, fdr: float = 1) -> list[int]:
    """The features' indices, by their clearest result on any of the sides."""
    log_p = np.min([each.log10_p for each in sides], axis=0)
    effect = np.max([np.abs(each.effect) for each in sides], axis=0)
    passed = np.min([each.q_value for each in sides], axis=0) <= _options.number(fdr, "fdr")
    order = np.lexsort((-effect, log_p))
    most = None if count is None else _options.count(count, "count")
    return [int(index) for index in order[passed[order]][:most]]
