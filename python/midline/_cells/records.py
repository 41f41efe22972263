"""How a result is laid out in an AnnData, and what a new one makes stale.

A result under `key` has its values for cells and genes in obs, obsm, var and varm, with names that
begin with the key, so that they follow any subsetting. `uns[key]` has the rest, and lists those
names. Labels are only ever values, because HDF5 cannot take every label as a name.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from midline._curves.curve import Curve
from midline._errors import InputError, named
from midline._input.arrays import quoted
from midline._trees.tree import Tree

CURVE, TREE = "midline-curve", "midline-tree"
TRENDS, COMPARISON, DIAGNOSIS = "midline-trends", "midline-comparison", "midline-diagnosis"
KINDS = (CURVE, TREE, TRENDS, COMPARISON, DIAGNOSIS)
DEFAULT_KEYS = {CURVE: "midline", TREE: "midline_lineages"}
SLOTS = ("obs", "obsm", "var", "varm")


@dataclass(frozen=True)
class Record:
    """A result, ready to store.

    Attributes:
        facts: What goes into uns. None is left out, because older readers fail on it.
        values: For each slot, its arrays by what follows the key in their names.
        source: The key of the result that this one was computed from.
    """

    kind: str
    key: str
    facts: Mapping[str, Any]
    values: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    source: str | None = None

    def placed(self) -> Iterator[tuple[str, str, Any]]:
        """Each slot, name and value, with uns first."""
        wrote = {
            slot: [f"{self.key}_{name}" for name in values]
            for slot, values in self.values.items()
            if values
        }
        entry = {"kind": self.kind, "source": self.source, **self.facts, "wrote": wrote}
        yield "uns", self.key, _without_none(entry)
        for slot, names in wrote.items():
            for name, value in zip(names, self.values[slot].values(), strict=True):
                yield slot, name, value


def entries(uns: Mapping[str, Any], *kinds: str) -> dict[str, Any]:
    """midline's part of uns."""
    return {
        key: entry
        for key, entry in uns.items()
        if isinstance(entry, Mapping) and str(entry.get("kind")) in (kinds or KINDS)
    }


def check_key(uns: Mapping[str, Any], key: str, kind: str) -> None:
    """Refuse a key that HDF5 cannot hold, or under which something else would be lost."""
    if not isinstance(key, str) or key in ("", ".") or "/" in key or not key.isprintable():
        raise InputError(f"must be a name without a slash, not {key!r}", option="key_added")
    replaceable = entries(uns, *(DEFAULT_KEYS if kind in DEFAULT_KEYS else [kind]))
    if key in uns and key not in replaceable:
        raise InputError(
            f"uns[{quoted([key])}] holds something else. Choose another {named('key_added')}"
        )


def stale(uns: Mapping[str, Any], key: str) -> list[tuple[str, str]]:
    """The slot and name of all that a new result under `key` outdates, its trends included."""
    stored, found = entries(uns), []
    # Trends may have been computed from one of its columns.
    sources = {key, *stored.get(key, {}).get("wrote", {}).get("obs", ())}
    for name, entry in stored.items():
        if name == key or entry.get("source") in sources:
            wrote = entry.get("wrote", {})
            found.append(("uns", name))
            found += [(slot, str(each)) for slot in SLOTS for each in wrote.get(slot, ())]
            found += [("uns", f"{each}_colors") for each in wrote.get("obs", ())]  # scanpy's
    return found


def store(data: Any, record: Record) -> None:
    """In an AnnData, or in a file that is laid out like one."""
    outdated, placed = stale(data.uns, record.key), list(record.placed())
    for slot, name, value in placed:
        getattr(data, slot)[name] = value
    for slot, name in set(outdated) - {(slot, name) for slot, name, _ in placed}:
        if name in getattr(data, slot):
            del getattr(data, slot)[name]


def find(uns: Mapping[str, Any], key: str | None, *kinds: str) -> tuple[str, Any]:
    """The key and the entry of a stored result. Without a key, it must be clear which is meant."""
    stored = entries(uns, *kinds)
    what = " or ".join(kind.removeprefix("midline-") for kind in kinds)
    what += " are" if kinds[-1] == TRENDS else " is"
    if key is None:
        alike = len({entry["kind"] for entry in stored.values()}) == 1
        usual = [name for name in stored if alike and name in DEFAULT_KEYS.values()]
        if len(choices := usual or list(stored)) > 1:
            raise InputError(f"several results are stored. Set key to one of {quoted(choices)}")
        key = next(iter(choices), None)
    if key is not None and key in stored:
        return key, stored[key]
    if stored:
        raise InputError(
            f"no {what} stored under {quoted([str(key)])}. Choose from {quoted(list(stored))}"
        )
    tools = {CURVE: "pseudotime", TREE: "lineages", TRENDS: "trends", DIAGNOSIS: "diagnose"}
    tools[COMPARISON] = "compare"
    run = " or ".join(f"midline.tl.{tools[kind]}" for kind in kinds)
    raise InputError(f"no {what} stored in uns. Run {run} first")


def fit_in(entry: Mapping[str, Any]) -> Curve | Tree:
    if entry["kind"] == CURVE:
        return Curve.from_json(entry["curve"])
    return Tree.from_json(entry["tree"])


def value(data: Any, slot: str, key: str, name: str) -> Any:
    """One of the arrays of a stored result."""
    if f"{key}_{name}" not in getattr(data, slot):
        raise InputError(f'{slot} has lost "{key}_{name}". Compute "{key}" again')
    return getattr(data, slot)[f"{key}_{name}"]


def texts(values: Iterable[object]) -> NDArray[Any]:
    """As anndata writes strings. An empty list would come back as numbers."""
    return np.array([str(each) for each in values], object)


def scanpy_root(uns: Mapping[str, Any], cells: int) -> list[int] | None:
    """The cell that was chosen for scanpy's own pseudotime, if one was."""
    root = uns.get("iroot")
    if root is None:
        return None
    if not isinstance(root, Integral) or not 0 <= int(root) < cells:
        raise InputError(
            f'uns["iroot"] is {root}, which is not the index of one of the {cells:,} cells. '
            "Correct it, or name a root"
        )
    return [int(root)]


def _without_none(facts: Mapping[str, Any]) -> dict[str, Any]:
    return {
        name: _without_none(fact) if isinstance(fact, Mapping) else fact
        for name, fact in facts.items()
        if fact is not None
    }
