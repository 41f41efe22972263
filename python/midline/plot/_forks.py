"""Where drawn lineages begin together, and where they part."""

from collections.abc import Sequence

import numpy as np

from midline._input.arrays import Floats
from midline._trees.tree import Tree

# Lines that lie within this share of their extent look like one.
_TOGETHER = 0.01
# One span of an embedded curve.
_VERTICES_BENT = 8


def first_of_each_tree(tree: Tree) -> list[int]:
    """For each root, the number of its first lineage."""
    roots = [path[0] for path in tree.paths]
    return [roots.index(root) for root in tree.roots]


def join_at_roots(
    tree: Tree, lines: Sequence[Floats], rooted: Sequence[bool]
) -> tuple[list[Floats], list[Floats]]:
    """The lines, and one point for each root that any of them reaches.

    In an embedding each lineage begins amid its own first rows, so those of one tree may begin
    apart. They are bent to begin at one point.
    """
    joined, labels = list(lines), [path[0] for path in tree.paths]
    roots = []
    for label in tree.roots:
        own = [k for k, line in enumerate(lines) if labels[k] == label and rooted[k] and len(line)]
        if not own:
            continue
        starts = np.array([lines[k][0] for k in own])
        roots.append(root := np.median(starts, axis=0))
        if np.ptp(starts, axis=0).any():
            for k in own:
                pull = np.clip(1 - np.arange(len(lines[k])) / _VERTICES_BENT, 0, 1)[:, None]
                joined[k] = pull * root + (1 - pull) * lines[k]
    return joined, roots


def trunk_sizes(lines: Sequence[Floats]) -> list[int]:
    """For each line, how many of its first vertices run along another line."""
    return [
        max((_shared(line, other) for j, other in enumerate(lines) if j != k), default=0)
        for k, line in enumerate(lines)
    ]


def _shared(line: Floats, other: Floats) -> int:
    if not (len(line) and len(other)):
        return 0
    extent = np.ptp(np.vstack([line, other]), axis=0)
    line, other = (each / np.where(extent > 0, extent, 1) for each in (line, other))
    here, there = _arc_lengths(line), _arc_lengths(other)
    abreast = np.column_stack([np.interp(here, there, column) for column in other.T])
    apart = np.abs(line - abreast).max(axis=1) > _TOGETHER
    return int(apart.argmax()) if apart.any() else len(line)


def _arc_lengths(line: Floats) -> Floats:
    return np.append(0.0, np.linalg.norm(np.diff(line, axis=0), axis=1).cumsum())
