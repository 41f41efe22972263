"""A stored curve or tree, as the reference for new cells."""

from contextlib import suppress
from typing import Any

from midline._cells.records import CURVE, TREE, find, fit_in
from midline._cells.representation import fitted_choice, match
from midline._curves.curve import Curve
from midline._errors import InputError
from midline._reference import record_space
from midline._trees.tree import Tree


def stored_fit_in(data: Any, key: str | None) -> tuple[str, Any, Curve | Tree]:
    """Its key, its entry and itself. What midline 0.1 stored takes its space from the cells."""
    key, entry = find(data.uns, key, CURVE, TREE)
    fit = fit_in(entry)
    if fit._space is None and fitted_choice(entry).use_rep == "X_pca":
        with suppress(InputError):  # the cells may have lost their coordinates since
            place = match(data, fit.columns, fit.dimensions, fitted_choice(entry))
            record_space(fit, place.read(data), place.loadings(data))
    return key, entry, fit
