"""Lineages as records, and back."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from midline._cells.curves import stored_weights
from midline._cells.findings import stored_tree_findings, tree_findings_table
from midline._cells.records import TREE, Record, texts, value
from midline._cells.representation import Representation
from midline._cells.verdict import stored_verdict, verdict_facts
from midline._checks.refitting import options_of
from midline._input.clusters import Label
from midline._trees.lineages import Lineages, PlausibleTree
from midline._trees.tree import Assignment, Edge, Tree

_OPTIONS = ("root", "ends", "missing", "df", "standardize", "resamples", "seed")


def tree_record(
    key: str, rows: Assignment, place: Representation, clusters: str | None = None
) -> Record:
    """Of fitted lineages, with the name of their column of labels, or of placed cells."""
    tree = rows.tree
    obs: dict[str, Any] = {
        "position": rows.mean_position,
        "distance": rows.distance,
        "outlier": rows.outlier,
    }
    names = _position_names(tree.leaves)
    obs |= {name: rows.position[:, number].copy() for number, name in enumerate(names)}
    summary = {
        "leaf": texts(tree.leaves),
        "path": texts(" > ".join(map(str, path)) for path in tree.paths),
        "length": np.array([curve.length for curve in tree.curves]),
        "column": texts(f"{key}_{name}" for name in names),
    }
    facts: dict[str, Any] = {"params": place.params, "tree": tree.to_json()}
    if isinstance(rows, Lineages):
        obs["cluster"] = pd.Categorical.from_codes(rows.codes, texts(tree.labels))
        if rows.row_weights is not None:
            obs["weight"] = rows.row_weights
        summary["df"] = rows.df
        facts |= verdict_facts(rows.verdict)
        options = options_of(rows)
        facts["params"] |= {**options, "clusters": clusters}
        facts |= {
            "n_obs": len(rows.codes),
            "clusters": options["clusters"],
            "plausible": _plausible(rows.plausible),
            "centres": rows.centres,
            "rivals": _edges(rows.rivals),
            "warnings": texts(rows.warnings),
            "findings": tree_findings_table(rows.findings),
            "converged": rows.converged,
        }
    facts |= {"lineages": pd.DataFrame(summary), "edges": _edges(tree.edges)}
    obsm = {"positions": rows.position, "weights": rows.weights}
    return Record(TREE, key, facts, {"obs": obs, "obsm": obsm})


def stored_lineages(data: Any, key: str) -> Assignment:
    """The stored tree, and where the cells that are now in `data` lie on it."""
    entry = data.uns[key]
    tree = Tree.from_json(entry["tree"])
    rows: dict[str, Any] = {
        "tree": tree,
        "position": np.array(value(data, "obsm", key, "positions"), float),
        "weights": np.array(value(data, "obsm", key, "weights"), float),
        "mean_position": value(data, "obs", key, "position").to_numpy(float),
        "distance": value(data, "obs", key, "distance").to_numpy(float),
        "outlier": value(data, "obs", key, "outlier").to_numpy(bool),
    }
    if "centres" not in entry:
        return Assignment(**rows)
    labels = {str(label): label for label in tree.labels}
    # Subsetting drops the categories that no cell has, so the stored codes have shifted.
    codes = pd.Index(list(labels)).get_indexer(value(data, "obs", key, "cluster"))
    rivals = entry["rivals"][["source", "target", "support"]].itertuples(index=False)
    return Lineages(
        **rows,
        codes=codes.astype(np.int32),
        centres=entry["centres"],
        rivals=[Edge(labels[source], labels[target], share) for source, target, share in rivals],
        df=entry["lineages"]["df"].to_numpy(),
        warnings=tuple(entry["warnings"]),
        # What midline 0.1 stored has neither.
        findings=stored_tree_findings(entry["findings"], labels) if "findings" in entry else (),
        converged=bool(entry.get("converged", True)),
        row_weights=stored_weights(data, key),
        verdict=stored_verdict(entry),
        **(_for_refits(entry, labels) if "plausible" in entry else {}),
    )


def _position_names(leaves: Sequence[str]) -> list[str]:
    """A distinct name for each leaf that HDF5 and Zarr can take. One that they can is kept."""
    cleaned = [
        "".join(letter if letter.isprintable() and letter not in "/\\" else "_" for letter in leaf)
        for leaf in leaves
    ]
    names: dict[int, str] = {}
    # By leaf, so that the names do not depend on the order of the lineages.
    for number in sorted(range(len(leaves)), key=lambda k: (cleaned[k] != leaves[k], leaves[k])):
        name, copy = cleaned[number], 1
        while name in names.values() or (copy > 1 and name in cleaned):
            copy += 1
            name = f"{cleaned[number]}_{copy}"
        names[number] = name
    return [f"position_{names[number]}" for number in range(len(leaves))]


def _plausible(trees: Sequence[PlausibleTree]) -> Any:
    paths = [[list(map(str, path)) for path in tree.paths] for tree in trees]
    return pd.DataFrame(trees).assign(paths=texts(map(json.dumps, paths)))


def _for_refits(entry: Mapping[str, Any], labels: Mapping[str, Label]) -> dict[str, Any]:
    trees = entry["plausible"][list(PlausibleTree._fields)].itertuples(index=False)
    options = {name: np.asarray(entry["params"].get(name)).tolist() for name in _OPTIONS}
    return {
        "plausible": tuple(
            PlausibleTree([[labels[text] for text in path] for path in json.loads(paths)], *figures)
            for paths, *figures in trees
        ),
        "options": {"clusters": entry["clusters"], **options},
    }


def _edges(edges: Sequence[Edge]) -> Any:
    return pd.DataFrame(
        {
            "source": texts(edge.source for edge in edges),
            "target": texts(edge.target for edge in edges),
            "support": np.array([edge.support for edge in edges], float),
        }
    )
