"""The diagnosis of a curve or of lineages, as a record."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from midline._cells.findings import findings_table
from midline._cells.records import DIAGNOSIS, Record, texts
from midline._checks.diagnose import Diagnosis, kinds_by_row
from midline._checks.tree_diagnose import TreeDiagnosis, new_edges
from midline._input.arrays import Floats

_REFIT = (
    *("name", "group", "penalty", "df", "residual", "roughness", "total", "score", "length"),
    *("converged", "path_difference", "order_agreement"),
)
_TREE_REFIT = ("share", "agreement", "order_agreement")


def diagnosis_key(key: str) -> str:
    return f"{key}_diagnosis"


def diagnosis_record(
    key: str, diagnosis: Diagnosis | TreeDiagnosis, interval: Floats | None = None
) -> Record:
    """`key` is the fit's."""
    obs: dict[str, Any] = {"findings": pd.Categorical(kinds_by_row(diagnosis).tolist())}
    if interval is not None:
        obs |= {"lower": interval[:, 0], "upper": interval[:, 1]}
    facts = {"verdict": str(diagnosis.verdict), "findings": findings_table(diagnosis.findings)}
    if isinstance(diagnosis, Diagnosis):
        facts["starts"] = _table(diagnosis.starts, _REFIT)
        facts["smoothing"] = _table(diagnosis.smoothing, _REFIT)
    else:
        changes = texts(new_edges(refit.tree, diagnosis.fit.tree) for refit in diagnosis.trees)
        facts["trees"] = _table(diagnosis.trees, _TREE_REFIT).assign(new_edges=changes)
    return Record(DIAGNOSIS, diagnosis_key(key), facts, {"obs": obs}, source=key)


def _table(refits: Sequence[object], names: Sequence[str]) -> Any:
    return pd.DataFrame({name: [getattr(refit, name) for refit in refits] for name in names})
