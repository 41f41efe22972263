"""Gets stored results back as midline's own objects."""

from typing import Any

from anndata import AnnData
from pandas.api.types import is_list_like

from midline._along.compare import Comparison
from midline._cells import records
from midline._cells.records import COMPARISON, CURVE, TREE, TRENDS
from midline._cells.representation import Representation, fitted_choice, match
from midline._cells.trees import stored_lineages
from midline._cells.trends import Stored, result_key
from midline._curves.curve import Curve
from midline._errors import InputError
from midline._input.arrays import quoted
from midline._trees.tree import Assignment, Tree, lineage_number
from midline.tl._adata import require_anndata


def get_curve(adata: AnnData, key: str | None = None) -> Curve:
    """Give the stored `midline.Curve`.

    Args:
        adata: The cells.
        key: The `key_added` of the result, if there are several.
    """
    return Curve.from_json(find(adata, key, CURVE)[1]["curve"])


def get_tree(adata: AnnData, key: str | None = None) -> Tree:
    """Give the stored `midline.Tree`.

    The arguments are as in `midline.tl.get_curve`.
    """
    return Tree.from_json(find(adata, key, TREE)[1]["tree"])


def get_lineages(adata: AnnData, key: str | None = None) -> Assignment:
    """Give the stored `midline.Lineages`, for the cells that are now in `adata`.

    Cells that `midline.tl.project` placed give a `midline.Assignment`.

    The arguments are as in `midline.tl.get_curve`.
    """
    return stored_lineages(adata, find(adata, key, TREE)[0])


def get_trends(adata: AnnData, key: str | None = None, *, lineage: Any = None) -> Any:
    """Give the stored `midline.Trends` of the genes that were tested.

    Args:
        adata: The cells.
        key: The `key_added` of the trends or of their fit, if there are several.
        lineage: One lineage or a list, each by its leaf's label as text or its number from 0.

    Returns:
        The trends along a curve or one lineage. For several lineages or groups, a dict by number.
    """
    return chosen_trends(adata, Stored(adata, find_result(adata, key, TRENDS)), lineage)


def get_comparison(adata: AnnData, key: str | None = None) -> Comparison:
    """Give the stored `midline.Comparison` of the genes that were tested.

    Args:
        adata: The cells.
        key: The `key_added` of the comparison or of its fit, if there are several.
    """
    return Stored(adata, find_result(adata, key, COMPARISON)).comparison()


def chosen_trends(adata: AnnData, stored: Stored, lineage: Any) -> Any:
    found, entry = stored.trends(), stored.entry
    if lineage is None:
        return found
    if not isinstance(found, dict) or next(iter(found.values())).group is not None:
        raise InputError(
            "lineage chooses among lineages, and these trends are along a single curve"
        )
    tree = get_tree(adata, entry["source"])
    numbers = lineage_numbers(tree, lineage)
    if absent := [number for number in numbers if number not in found]:
        raise InputError(
            f"the lineage to {tree.leaves[absent[0]]} has no trends. Those that have lead to "
            f"{quoted([tree.leaves[number] for number in found], 30)}"
        )
    return (
        {number: found[number] for number in numbers}
        if is_list_like(lineage)
        else found[numbers[0]]
    )


def find_result(adata: AnnData, key: str | None, kind: str) -> str:
    """The key of stored trends, or of a comparison."""
    require_anndata(adata)
    stored = records.entries(adata.uns, kind)
    along = [name for name, entry in stored.items() if entry["source"] == key]
    if key not in stored and along:
        key = along[0] if len(along) == 1 else result_key(str(key), kind)
    return records.find(adata.uns, key, kind)[0]


def lineage_numbers(tree: Tree, lineage: Any) -> list[int]:
    """An integer is a lineage's number, from 0. Text is its leaf's label. None is all of them."""
    if lineage is None:
        return list(range(len(tree.paths)))
    chosen = lineage if is_list_like(lineage) else [lineage]
    numbers = [lineage_number(tree, each) for each in chosen]
    if not numbers:
        raise InputError("lineage selects none")
    return numbers


def find(adata: AnnData, key: str | None, *kinds: str) -> tuple[str, Any]:
    require_anndata(adata)
    return records.find(adata.uns, key, *kinds)


def fitted_space(adata: AnnData, entry: Any, fit: Curve | Tree) -> Representation:
    return match(adata, fit.columns, fit.dimensions, fitted_choice(entry))
