"""Principal curves: a smooth curve through the middle of a point cloud.

Every name is imported on first use, so that `import midline` and `midline --help` stay quick.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from midline import classic as classic
    from midline import pl as pl
    from midline import plot as plot
    from midline import tl as tl
    from midline._animate import animate as animate
    from midline._bootstrap import Band as Band
    from midline._bootstrap import Bootstrap as Bootstrap
    from midline._bootstrap import bootstrap as bootstrap
    from midline._criterion import Criterion as Criterion
    from midline._criterion import criterion as criterion
    from midline._curve import Curve as Curve
    from midline._curve import Projection as Projection
    from midline._diagnose import Diagnosis as Diagnosis
    from midline._diagnose import Refit as Refit
    from midline._diagnose import diagnose as diagnose
    from midline._embed import embed as embed
    from midline._errors import FitWarning as FitWarning
    from midline._errors import InputError as InputError
    from midline._estimator import PrincipalCurve as PrincipalCurve
    from midline._finding import Finding as Finding
    from midline._fit import fit as fit
    from midline._lineages import Lineages as Lineages
    from midline._lineages import PlausibleTree as PlausibleTree
    from midline._lineages import lineages as lineages
    from midline._progress import Step as Step
    from midline._report import report as report
    from midline._result import Candidate as Candidate
    from midline._result import Fit as Fit
    from midline._tree import Assignment as Assignment
    from midline._tree import Edge as Edge
    from midline._tree import Tree as Tree
    from midline._tree_bootstrap import TreeBootstrap as TreeBootstrap
    from midline._tree_diagnose import TreeDiagnosis as TreeDiagnosis
    from midline._tree_diagnose import TreeRefit as TreeRefit
    from midline._trends import Trends as Trends
    from midline._trends import trends as trends
    from midline._verdict import Verdict as Verdict

    __version__: str

_HOMES = {
    "Assignment": "_tree",
    "Band": "_bootstrap",
    "Bootstrap": "_bootstrap",
    "Candidate": "_result",
    "Criterion": "_criterion",
    "Curve": "_curve",
    "Diagnosis": "_diagnose",
    "Edge": "_tree",
    "Finding": "_finding",
    "Fit": "_result",
    "FitWarning": "_errors",
    "InputError": "_errors",
    "Lineages": "_lineages",
    "PlausibleTree": "_lineages",
    "PrincipalCurve": "_estimator",
    "Projection": "_curve",
    "Refit": "_diagnose",
    "Step": "_progress",
    "Tree": "_tree",
    "TreeBootstrap": "_tree_bootstrap",
    "TreeDiagnosis": "_tree_diagnose",
    "TreeRefit": "_tree_diagnose",
    "Trends": "_trends",
    "Verdict": "_verdict",
    "animate": "_animate",
    "bootstrap": "_bootstrap",
    "criterion": "_criterion",
    "diagnose": "_diagnose",
    "embed": "_embed",
    "fit": "_fit",
    "lineages": "_lineages",
    "report": "_report",
    "trends": "_trends",
}
_PACKAGES = ("classic", "pl", "plot", "tl")


def __dir__() -> list[str]:
    return sorted([*_HOMES, *_PACKAGES, "__version__"])


# Hidden from type checkers, which would otherwise accept any misspelt name.
if not TYPE_CHECKING:
    # A star import must not need scikit-learn.
    __all__ = [name for name in _HOMES if name != "PrincipalCurve"]

    def __getattr__(name: str) -> object:
        if name in _HOMES:
            value = getattr(import_module(f"midline.{_HOMES[name]}"), name)
        elif name in _PACKAGES:
            value = import_module(f"midline.{name}")
        elif name == "__version__":
            value = import_module("importlib.metadata").version("midline")
        else:
            raise AttributeError(f"module 'midline' has no attribute {name!r}")
        globals()[name] = value
        return value
