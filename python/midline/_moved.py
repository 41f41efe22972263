"""Lets pickles from midline 0.1 find their classes, which they name by module."""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType

_FOLDERS = {
    "midline._bootstrap": "midline._checks.bootstrap",
    "midline._criterion": "midline._curves.criterion",
    "midline._curve": "midline._curves.curve",
    "midline._diagnose": "midline._checks.diagnose",
    "midline._estimator": "midline._curves.estimator",
    "midline._finding": "midline._remarks.finding",
    "midline._lineages": "midline._trees.lineages",
    "midline._progress": "midline._curves.progress",
    "midline._result": "midline._curves.result",
    "midline._tree": "midline._trees.tree",
    "midline._trends": "midline._along.trends",
}


class Finder:
    """For `sys.meta_path`."""

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in _FOLDERS else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(_FOLDERS[module.__name__])
