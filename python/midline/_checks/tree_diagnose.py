"""Whether lineages can be trusted."""

import math
from dataclasses import dataclass
from itertools import pairwise

from midline._checks.refitting import fitted_lineages, fitted_points
from midline._checks.table import table
from midline._errors import naming
from midline._input.arrays import Data
from midline._remarks.finding import Finding, Terms, remarks
from midline._remarks.verdict import Judged, Verdict
from midline._trees.lineages import Lineages
from midline._trees.tree import Tree
from midline._words import plural

_MOST_CHANGES = 4


@dataclass(frozen=True, eq=False)
class TreeRefit:
    """A plausible tree with curves of its own, as flexible as the fitted ones.

    Attributes:
        tree: Its `midline.Tree`.
        share: The share of the resamples that chose it.
        agreement: As in `midline.PlausibleTree`.
        order_agreement: The rank correlation between its rows' mean positions and the fitted ones.
    """

    tree: Tree
    share: float
    agreement: float
    order_agreement: float


@dataclass(frozen=True, eq=False, repr=False)
class TreeDiagnosis(Judged):
    """Why lineages have their verdict. Print it for the findings and the table of trees.

    Attributes:
        fit: The `midline.Lineages` that were checked.
        verdict: Their `midline.Verdict`. `trust`, `stability`, `reason` and `advice` are its parts.
        findings: Each `midline.Finding`: the doubts, and then the notes.
        trees: A `midline.TreeRefit` for the fitted tree, then for the others that resamples chose
            most often.
        rows_used: The number of rows that the refits used.
    """

    fit: Lineages
    verdict: Verdict
    findings: tuple[Finding, ...]
    trees: tuple[TreeRefit, ...]
    rows_used: int

    def describe(self, terms: Terms) -> list[str]:
        """The verdict, the findings and the table of trees, as lines of plain text."""
        return [
            *remarks(self.verdict, self.findings).explain(terms.for_core()).splitlines(),
            "",
            f"Plausible trees, refitted on {plural(self.rows_used, 'row')}",
            *table(tree_cells(self), last_is_text=True),
            "",
            "share: of the resamples. agreement: pairs of rows on one lineage in the same order.",
            "order: rank correlation of the mean positions with the fit's.",
        ]

    def __repr__(self) -> str:
        return "\n".join(self.describe(Terms(self.fit.tree.columns)))


def diagnose_lineages(x: Data, found: Lineages, threads: int | None) -> TreeDiagnosis:
    points, own = fitted_points(x, found, threads), found.tree
    with naming(own.columns):
        result = fitted_lineages(found, threads).diagnose(points)
    assert found.verdict is not None  # fitted_lineages refuses those without
    trees = tuple(
        TreeRefit(
            Tree(each.tree, tuple(own.labels), own.columns),
            each.share,
            each.agreement,
            each.order_agreement,
        )
        for each in result.trees
    )
    return TreeDiagnosis(found, found.verdict, found.findings, trees, result.rows_used)


def tree_cells(diagnosis: TreeDiagnosis) -> list[dict[str, str]]:
    """Each tree's row of a table, by heading."""
    return [
        {
            "tree": f"rival {index}" if index else "fit",
            "share": "" if math.isnan(refit.share) else f"{refit.share:.0%}",
            "lineages": str(len(refit.tree.paths)),
            "agreement": f"{refit.agreement:.3f}",
            "order": f"{refit.order_agreement:.3f}",
            "new edges": new_edges(refit.tree, diagnosis.fit.tree),
        }
        for index, refit in enumerate(diagnosis.trees)
    ]


def new_edges(tree: Tree, fitted: Tree) -> str:
    """The first few steps of `tree` that the fitted one lacks."""
    known = {step for path in fitted.paths for step in pairwise(path)}
    steps = [f"{e.source} > {e.target}" for e in tree.edges if (e.source, e.target) not in known]
    more = len(steps) - _MOST_CHANGES
    return ", ".join(steps[:_MOST_CHANGES]) + f" and {more:,} more" * (more > 0)
