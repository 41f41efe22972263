"""Principal curves: a smooth curve through the middle of a point cloud.

- `midline.fit` fits one curve and orders the rows along it. `midline.lineages` fits branches.
- `midline.diagnose`, `midline.bootstrap` and `midline.report` say how far to trust the result.
- `midline.trends` and `midline.compare` find the features that change along it.
- `midline.plot` draws it. `midline.tl` and `midline.pl` do all this in an AnnData.
- `midline.classic` has the algorithm of R's princurve.

Every name is imported on first use, so that `import midline` and `midline --help` stay quick.
"""

import sys
from importlib import import_module
from typing import TYPE_CHECKING

from midline._moved import Finder

if TYPE_CHECKING:
    from midline import classic as classic
    from midline import pl as pl
    from midline import plot as plot
    from midline import tl as tl
    from midline._along.compare import Comparison as Comparison
    from midline._along.compare import compare as compare
    from midline._along.embed import embed as embed
    from midline._along.trends import Trends as Trends
    from midline._along.trends import trends as trends
    from midline._animate import animate as animate
    from midline._checks.bootstrap import Band as Band
    from midline._checks.bootstrap import Bootstrap as Bootstrap
    from midline._checks.bootstrap import bootstrap as bootstrap
    from midline._checks.diagnose import Diagnosis as Diagnosis
    from midline._checks.diagnose import Refit as Refit
    from midline._checks.diagnose import diagnose as diagnose
    from midline._checks.tree_bootstrap import TreeBootstrap as TreeBootstrap
    from midline._checks.tree_diagnose import TreeDiagnosis as TreeDiagnosis
    from midline._checks.tree_diagnose import TreeRefit as TreeRefit
    from midline._curves.criterion import Criterion as Criterion
    from midline._curves.criterion import criterion as criterion
    from midline._curves.curve import Curve as Curve
    from midline._curves.curve import Projection as Projection
    from midline._curves.estimator import PrincipalCurve as PrincipalCurve
    from midline._curves.fit import fit as fit
    from midline._curves.profile import Profile as Profile
    from midline._curves.progress import Step as Step
    from midline._curves.result import Candidate as Candidate
    from midline._curves.result import Fit as Fit
    from midline._errors import FitWarning as FitWarning
    from midline._errors import InputError as InputError
    from midline._remarks.finding import Finding as Finding
    from midline._remarks.verdict import Verdict as Verdict
    from midline._report import report as report
    from midline._trees.lineages import Lineages as Lineages
    from midline._trees.lineages import PlausibleTree as PlausibleTree
    from midline._trees.lineages import lineages as lineages
    from midline._trees.tree import Assignment as Assignment
    from midline._trees.tree import Edge as Edge
    from midline._trees.tree import Tree as Tree

    __version__: str

sys.meta_path.append(Finder())

_HOMES = {
    "Assignment": "_trees.tree",
    "Band": "_checks.bootstrap",
    "Bootstrap": "_checks.bootstrap",
    "Candidate": "_curves.result",
    "Comparison": "_along.compare",
    "Criterion": "_curves.criterion",
    "Curve": "_curves.curve",
    "Diagnosis": "_checks.diagnose",
    "Edge": "_trees.tree",
    "Finding": "_remarks.finding",
    "Fit": "_curves.result",
    "FitWarning": "_errors",
    "InputError": "_errors",
    "Lineages": "_trees.lineages",
    "PlausibleTree": "_trees.lineages",
    "PrincipalCurve": "_curves.estimator",
    "Profile": "_curves.profile",
    "Projection": "_curves.curve",
    "Refit": "_checks.diagnose",
    "Step": "_curves.progress",
    "Tree": "_trees.tree",
    "TreeBootstrap": "_checks.tree_bootstrap",
    "TreeDiagnosis": "_checks.tree_diagnose",
    "TreeRefit": "_checks.tree_diagnose",
    "Trends": "_along.trends",
    "Verdict": "_remarks.verdict",
    "animate": "_animate",
    "bootstrap": "_checks.bootstrap",
    "compare": "_along.compare",
    "criterion": "_curves.criterion",
    "diagnose": "_checks.diagnose",
    "embed": "_along.embed",
    "fit": "_curves.fit",
    "lineages": "_trees.lineages",
    "report": "_report",
    "trends": "_along.trends",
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
