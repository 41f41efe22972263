"""Opens a saved file that may hold a curve or a tree."""

from collections.abc import Callable
from os import PathLike
from typing import Any

from midline import _curve_file, _saved, _tree_file
from midline._curve import Curve
from midline._tree import Tree

_READERS: dict[str, Callable[[dict[str, Any]], Curve | Tree]] = {
    "curve": lambda fields: Curve(*_curve_file.contents(fields)),
    "tree": lambda fields: Tree(*_tree_file.contents(fields)),
}


def load_either(path: str | PathLike[str]) -> Curve | Tree:
    return _saved.load(path, lambda text: _saved.decode(text, _READERS))
