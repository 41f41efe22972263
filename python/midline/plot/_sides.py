"""What the pictures of trends share: the lineages or groups, and the rows on each."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from matplotlib.figure import Figure

from midline._along.covariates import labels_from
from midline._along.positions import Positions, positions_of
from midline._along.trends import Trends
from midline._errors import InputError

# Along one curve, along every lineage or group, or along some by their number.
AnyTrends: TypeAlias = Trends | Sequence[Trends] | Mapping[int, Trends]

LITERAL: dict[str, Any] = {"parse_math": False, "usetex": False}


def new_figure(width: float, height: float) -> Figure:
    # Importing pyplot picks a backend, which callers with their own Axes need not pay for.
    from matplotlib import pyplot

    return pyplot.figure(figsize=(width, height), layout="constrained")


def by_number(trends: AnyTrends) -> dict[int, Trends]:
    if isinstance(trends, Mapping):
        lineages = dict(trends)
    else:
        lineages = dict(enumerate(trends if isinstance(trends, Sequence) else [trends]))
    if not lineages or not all(isinstance(each, Trends) for each in lineages.values()):
        raise TypeError("trends must be what midline.trends returned")
    if len({(len(each), each.names) for each in lineages.values()}) > 1:
        raise InputError("the lineages' trends must be of the same features")
    return lineages


def some(chosen: list[int]) -> list[int]:
    if not chosen:
        raise InputError("no feature is chosen, so there is nothing to draw")
    return chosen


def on_sides(trends: AnyTrends, position: Any, weights: Any, groups: Any) -> Positions:
    """The rows, with a column for each of the trends' lineages or groups."""
    sides, rows = by_number(trends), positions_of(position, weights, None)
    names = [each.group for each in sides.values()]
    if names[0] is None:
        if isinstance(trends, Trends) and rows.position.shape[1] > 1:
            raise InputError("say which lineage these trends are on: pass {number: trends}")
        if max(sides) >= rows.position.shape[1]:
            raise InputError("the trends and the positions are of different lineages")
        return rows.at(list(sides))
    if groups is None or rows.position.shape[1] > 1:
        raise InputError("these trends are of groups. Pass the same groups, and their one curve")
    labels = labels_from(groups, "groups", len(rows.position))
    inside = np.array([*labels.names, ""], object)[labels.codes, None] == np.array(names, object)
    rows = rows.at([0] * len(names))
    return rows._replace(position=np.where(inside, rows.position, np.nan))
