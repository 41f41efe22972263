"""A verdict as entries of uns, and back."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from midline._remarks.verdict import Verdict


def verdict_facts(verdict: Verdict | None) -> dict[str, Any]:
    return {} if verdict is None else asdict(verdict)


def stored_verdict(entry: Mapping[str, Any]) -> Verdict | None:
    """What midline 0.1 stored has none."""
    if "trust" not in entry:
        return None
    return Verdict(entry["trust"], float(entry["stability"]), entry["reason"], entry["advice"])
