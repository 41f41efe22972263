"""A single curve's results as records, and back."""

from dataclasses import asdict
from typing import Any

import numpy as np
from numpy.typing import NDArray

from midline._cells.findings import findings_table
from midline._cells.records import CURVE, Record, texts, value
from midline._cells.representation import Representation
from midline._cells.verdict import stored_verdict, verdict_facts
from midline._curves.criterion import Criterion
from midline._curves.curve import Curve, Projection
from midline._curves.result import Fit
from midline._input import options as _options
from midline._input.arrays import Floats
from midline._input.times import Timing

_SUMMARY = ("df", "penalty", "loss", "trace", "stop", "variance_explained", "start")


def curve_record(key: str, rows: Projection, place: Representation) -> Record:
    """Of a fit, or of cells that were placed on one."""
    obs: dict[str, Any] = {
        "position": rows.position,
        "distance": rows.distance,
        "outlier": rows.outlier,
    }
    params = place.params
    facts = {"params": params, "curve": rows.curve.to_json(), "length": rows.curve.length}
    if isinstance(rows, Fit):
        options = dict(rows.options)
        if (root := options.pop("root")) is not None:
            obs["root"] = np.isin(np.arange(len(rows.position)), root)
        if rows.weights is not None:
            obs["weight"] = rows.weights
        for name in Timing._fields:
            if (values := options.pop(name, None)) is not None:
                obs[name] = values
        if (starts := options.pop("starts")) is not None:
            params["starts"] = [start if isinstance(start, str) else "given" for start in starts]
        for name in options.keys() - {"columns", "threads"}:
            params[name] = list(v) if isinstance(v := options[name], tuple) else v
        facts |= {name: getattr(rows, name) for name in _SUMMARY}
        facts |= verdict_facts(rows.verdict)
        facts |= {
            "n_obs": len(rows.position),
            "converged": rows.converged,
            "criterion": asdict(rows.criterion),
            "warnings": texts(rows.warnings),
            "findings": findings_table(rows.findings),
        }
    return Record(CURVE, key, facts, {"obs": obs})


def stored_rows(data: Any, key: str) -> Projection:
    """The stored curve, and where the cells that are now in `data` lie on it."""
    return Projection(
        Curve.from_json(data.uns[key]["curve"]),
        value(data, "obs", key, "position").to_numpy(float),
        value(data, "obs", key, "distance").to_numpy(float),
        value(data, "obs", key, "outlier").to_numpy(bool),
    )


def stored_weights(data: Any, key: str) -> Floats | None:
    return _optional(data, key, "weight")


def stored_fit(data: Any, key: str) -> Fit:
    """What a refit needs of the fit. Its candidates and findings are not brought back."""
    entry, rows = data.uns[key], stored_rows(data, key)
    options = _options.remember(_options.DEFAULTS)
    options |= {
        name: np.asarray(entry["params"][name]).tolist()
        for name in options.keys() & entry["params"]
    }
    if (root := _optional(data, key, "root")) is not None:
        options["root"] = np.flatnonzero(root).tolist() or None
    options |= {name: _optional(data, key, name) for name in Timing._fields}
    # The vertices of a given start are not stored. The curve that it became stands in for it.
    names = entry["params"].get("starts", ())
    starts = tuple(rows.curve.vertices if name == "given" else str(name) for name in names)
    return Fit(
        rows.curve,
        rows.position,
        rows.distance,
        rows.outlier,
        **{name: entry[name] for name in _SUMMARY},
        criterion=Criterion(**entry["criterion"]),
        candidates=(),
        warnings=tuple(entry["warnings"]),
        findings=(),
        weights=stored_weights(data, key),
        options=options | {"starts": starts or None, "columns": rows.curve.columns},
        verdict=stored_verdict(entry),
    )


def _optional(data: Any, key: str, name: str) -> NDArray[Any] | None:
    written = f"{key}_{name}" in list(data.uns[key]["wrote"]["obs"])
    return np.array(value(data, "obs", key, name)) if written else None
