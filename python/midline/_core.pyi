"""The compiled core. Its names are private; python/bindings defines them."""

from collections.abc import Callable, Sequence
from enum import Enum
from typing import Any

import numpy as np
from numpy.typing import NDArray

_Points = NDArray[np.float32] | NDArray[np.float64]
_Floats = NDArray[np.float64]

class Missing(Enum):
    error = 0
    drop = 1
    partial = 2

class Loss(Enum):
    robust = 0
    squared = 1

class Stage(Enum):
    search = 0
    smoothness = 1
    descent = 2

class Stop(Enum):
    converged = 0
    max_iter = 1
    stalled = 2

PerRow = tuple[_Floats | None, _Floats | None, NDArray[np.int32] | None]

class LonLat:
    longitude: int
    latitude: int

class Projection:
    offset: _Floats
    position: _Floats
    distance: _Floats
    outlier: NDArray[np.bool_]

class Curve:
    degree: int
    centre: list[float]
    scale: list[float]
    cutoff: list[float]
    lonlat: LonLat | None
    dimensions: int
    closed: bool
    length: float
    roughness: float
    def __init__(
        self,
        degree: int,
        closed: bool,
        points: _Points,
        centre: Sequence[float],
        scale: Sequence[float],
        cutoff: Sequence[float],
    ) -> None: ...
    @staticmethod
    def spline(points: _Points, closed: bool, /) -> Curve: ...
    @staticmethod
    def polyline(vertices: _Points, closed: bool, /) -> Curve: ...
    def points(self) -> _Floats: ...
    def vertices(self) -> _Floats: ...
    def at(self, positions: _Floats, /) -> _Floats: ...
    def tangent(self, positions: _Floats, /) -> _Floats: ...
    def curvature(self, positions: _Floats, /) -> _Floats: ...
    def project(
        self, points: _Points, given: PerRow, missing: Missing, threads: int, /
    ) -> Projection: ...
    def profile(
        self, position: _Floats, distance: _Floats, weights: _Floats | None, count: int
    ) -> tuple[_Floats, _Floats, _Floats, _Floats, _Floats]: ...

class FitOptions:
    lonlat: LonLat | None
    closed: bool | None
    df: float | None
    penalty: float | None
    loss: Loss
    root: list[int]
    pin_start: list[float]
    pin_end: list[float]
    standardize: bool
    missing: Missing
    max_iter: int
    tol: float
    seed: int
    threads: int

class Step:
    stage: Stage
    start: str
    iteration: int
    fraction: float
    curve: Curve

class Criterion:
    residual: float
    roughness: float
    total: float

class Candidate:
    name: str
    curve: Curve
    df: float
    criterion: Criterion
    score: float
    converged: bool
    dropped_early: bool

class Finding:
    kind: str
    message: str
    advice: str
    evidence: list[tuple[str, float]]
    rows: list[int]
    column: int | None
    clusters: list[int]
    doubt: bool
    def __init__(
        self,
        kind: str,
        message: str,
        advice: str,
        evidence: Sequence[tuple[str, float]],
        rows: Sequence[int],
        column: int | None,
        clusters: Sequence[int],
        doubt: bool,
        /,
    ) -> None: ...

class Trust(Enum):
    sound = 0
    doubtful = 1
    no_curve = 2

class Verdict:
    trust: Trust
    stability: float
    reason: str
    advice: str
    def __init__(self, trust: Trust, stability: float, reason: str, advice: str, /) -> None: ...
    def summary(self) -> str: ...

class Fit:
    curve: Curve
    rows: Projection
    df: float
    penalty: float
    loss: Loss
    criterion: Criterion
    trace: list[float]
    stop: Stop
    variance_explained: float
    start: str
    candidates: list[Candidate]
    warnings: list[str]
    findings: list[Finding]
    verdict: Verdict

def fit(
    points: _Points,
    given: PerRow,
    starts: Sequence[str | _Points],
    options: FitOptions,
    on_step: Callable[[Step], object] | None,
) -> Fit: ...
def fit_chunks(
    rows: int,
    cols: int,
    weighted: bool,
    ask: Callable[[_Floats], list[_Floats]],
    starts: Sequence[str | _Points],
    options: FitOptions,
    on_step: Callable[[Step], object] | None,
) -> Fit: ...
def answer(
    question: _Floats, chunk: _Points, weights: _Floats | None, first_row: int
) -> _Floats: ...
def combine(question: _Floats, answers: Sequence[_Floats]) -> _Floats: ...
def criterion(
    points: _Points,
    curve: Curve,
    penalty: float,
    weights: _Floats | None,
    missing: Missing,
    threads: int,
) -> Criterion: ...

class Fitted:
    def __init__(self, curve: Curve, penalty: float, stop: Stop, /) -> None: ...

class Refit:
    name: str
    curve: Curve
    penalty: float
    df: float
    criterion: Criterion
    score: float
    converged: bool
    path_difference: float
    order_agreement: float
    group: int

class Diagnosis:
    findings: list[Finding]
    starts: list[Refit]
    smoothing: list[Refit]
    rows_used: int
    verdict: Verdict

class Replicate:
    curve: Curve
    offset: float
    slope: float
    def __init__(self, curve: Curve, offset: float, slope: float, /) -> None: ...

class Bootstrap:
    centre: Replicate
    replicates: list[Replicate]
    def __init__(
        self, curve: Curve, centre: Replicate, replicates: Sequence[Replicate], /
    ) -> None: ...
    def interval(
        self, points: _Points, given: PerRow, level: float, missing: Missing, threads: int, /
    ) -> _Floats: ...
    def band(self, level: float, /) -> tuple[_Floats, _Floats, _Floats]: ...

default_replicates: int

def diagnose(
    points: _Points,
    fitted: Fitted,
    given: PerRow,
    starts: Sequence[str | _Points],
    options: FitOptions,
) -> Diagnosis: ...
def bootstrap(
    points: _Points, fitted: Fitted, given: PerRow, options: FitOptions, replicates: int
) -> Bootstrap: ...

class Edge:
    source: int
    target: int
    support: float
    def __init__(self, source: int, target: int, support: float, /) -> None: ...

class Assignment:
    position: _Floats
    weights: _Floats
    mean_position: _Floats
    distance: _Floats
    outlier: NDArray[np.bool_]

class Tree:
    paths: list[list[int]]
    curves: list[Curve]
    edges: list[Edge]
    def shared_length(self, first: int, second: int, /) -> float: ...
    def project(self, points: _Points, missing: Missing, threads: int, /) -> Assignment: ...

class LineageOptions:
    lonlat: LonLat | None
    labels: list[str]
    root_label: str | None
    root_rows: list[int]
    other_roots: list[str]
    ends: list[str]
    df: float | None
    standardize: bool
    missing: Missing
    resamples: int
    seed: int
    threads: int

class Lineages:
    tree: Tree
    rows: Assignment
    clusters: NDArray[np.int32]
    labels: list[str]
    sources: list[int]
    centres: _Floats
    rivals: list[Edge]
    plausible: list[PlausibleTree]
    df: list[float]
    converged: bool
    findings: list[Finding]
    verdict: Verdict
    warnings: list[str]

most_clusters: int

def lineages(
    points: _Points,
    clusters: NDArray[np.int32] | None,
    weights: _Floats | None,
    time: _Floats | None,
    options: LineageOptions,
) -> Lineages: ...

class PlausibleTree:
    paths: list[list[int]]
    share: float
    agreement: float
    def __init__(self, paths: list[list[int]], share: float, agreement: float, /) -> None: ...

class TreeRefit:
    tree: Tree
    share: float
    agreement: float
    order_agreement: float

class TreeDiagnosis:
    trees: list[TreeRefit]
    rows_used: int

class TreeReplicate:
    tree: Tree
    offset: float
    slope: float
    def __init__(self, tree: Tree, offset: float, slope: float, /) -> None: ...

class TreeBootstrap:
    centre: TreeReplicate
    replicates: list[TreeReplicate]
    def __init__(
        self, tree: Tree, centre: TreeReplicate, replicates: Sequence[TreeReplicate], /
    ) -> None: ...
    def interval(
        self, points: _Points, level: float, lineage: int | None, missing: Missing, threads: int
    ) -> _Floats: ...

class FittedLineages:
    def __init__(
        self,
        tree: Tree,
        clusters: NDArray[np.int32],
        df: Sequence[float],
        plausible: Sequence[PlausibleTree],
        weights: _Floats | None,
        options: LineageOptions,
    ) -> None: ...
    def diagnose(self, points: _Points, /) -> TreeDiagnosis: ...
    def bootstrap(self, points: _Points, replicates: int, /) -> TreeBootstrap: ...

class SmoothSpline:
    df: float | None
    spar: float | None
    lambda_: float | None
    cv: bool
    df_offset: float
    penalty: float
    all_knots: bool
    nknots: int | None
    tol: float | None

class Lowess:
    f: float
    iter: int
    delta: float | None

class PeriodicLowess:
    f: float
    iter: int
    delta: float | None

class ClassicOptions:
    thresh: float
    maxit: int
    stretch: float
    approx_points: int
    textbook: bool

_Smoother = SmoothSpline | Lowess | PeriodicLowess | Callable[[_Floats, _Floats], _Floats]
_Fields = dict[str, Any]

def principal_curve(
    x: _Points,
    options: ClassicOptions,
    vertices: _Points | None,
    earlier: tuple[_Points, _Floats, float] | None,
    smoother: _Smoother,
    weights: _Floats | None,
    trace: Callable[[int, float], object] | None,
    step: Callable[[int, _Floats, _Floats, _Floats, _Fields], object] | None,
    threads: int,
) -> tuple[_Fields, tuple[int, list[float], _Floats, _Floats, _Floats], list[str]]: ...
def project_to_curve(x: _Points, s: _Points, stretch: float, threads: int, /) -> _Fields: ...
def predict(
    degree: int,
    centre: Sequence[float],
    points: _Points,
    places: _Floats,
    lambda_: _Floats,
    x: _Points,
    threads: int,
    /,
) -> _Fields: ...
def start_circle(x: _Points, threads: int, /) -> _Fields: ...
def smooth(
    lambda_: _Floats, columns: _Points, smoother: _Smoother, weights: _Floats | None
) -> tuple[_Floats, list[str]]: ...

class Compressed:
    def __init__(
        self,
        rows: int,
        cols: int,
        by_row: bool,
        offsets: NDArray[Any],
        indices: NDArray[Any],
        values: NDArray[Any],
        /,
    ) -> None: ...

class Inquiry:
    def __init__(
        self,
        position: _Points,
        weights: _Points | None,
        groups: NDArray[np.int32] | None,
        names: Sequence[str],
        features: _Points | Compressed,
        tested: Sequence[int],
        fitted_to: Sequence[int] | None,
        covariates: Sequence[tuple[str, _Floats | None, NDArray[np.int32] | None]],
        depth: _Floats | None,
        samples: NDArray[np.int32] | None,
        df: float | None,
        period: float | None,
        threads: int,
    ) -> None: ...

def trends(asked: Inquiry, /) -> list[_Fields]: ...
def compare(asked: Inquiry, where: str, /) -> _Fields: ...
def depth_of(features: _Points | Compressed, threads: int, /) -> _Floats: ...
def band_factor(level: float, error_df: float, /) -> float: ...
def trends_at(
    start: float, end: float, periodic: bool, coefficients: _Points, position: _Floats, /
) -> _Floats: ...
def embed(
    position: _Points,
    coordinates: _Points,
    weights: _Points | None,
    df: float | None,
    period: float | None,
) -> list[_Floats]: ...

class Label:
    text: str
    number: float | None
    def __init__(self, text: str, number: float | None, /) -> None: ...

def order_labels(distinct: Sequence[Label], /) -> list[int]: ...
def find_label(labels: Sequence[Label], wanted: Label, /) -> int | None: ...
def find_lineage(leaves: Sequence[str], wanted: Label, first: int, /) -> int: ...
def may_name_rows(name: str, /) -> bool: ...
def names_rows(name: str, values: _Floats | None, /) -> bool: ...
def find_lonlat(names: Sequence[str], lonlat: bool | None, standardize: bool) -> LonLat | None: ...
def check_stages(in_order: Sequence[str], /) -> None: ...
def read_times(texts: Sequence[str], /) -> _Floats: ...
def refuse_row_counters(points: _Points, /) -> None: ...
def available_memory() -> float: ...

class Origin:
    def __init__(self, df: float, penalty: float, loss: Loss, /) -> None: ...

class Space:
    @staticmethod
    def of(points: _Points, genes: Sequence[str], loadings: _Points, /) -> Space | None: ...
    def check(self, points: _Points, genes: Sequence[str], loadings: _Points, /) -> None: ...

class SavedCurve:
    curve: Curve
    columns: list[str] | None
    fit: Origin | None
    space: Space | None
    def __init__(
        self,
        curve: Curve,
        columns: Sequence[str] | None,
        fit: Origin | None,
        space: Space | None,
        /,
    ) -> None: ...
    def to_json(self) -> str: ...

class SavedTree:
    tree: Tree
    labels: list[Label]
    columns: list[str] | None
    space: Space | None
    def __init__(
        self,
        tree: Tree,
        labels: Sequence[Label],
        columns: Sequence[str] | None,
        space: Space | None,
        /,
    ) -> None: ...
    def to_json(self) -> str: ...

class Wanted(Enum):
    curve = 0
    tree = 1
    either = 2

def from_json(parsed: object, wanted: Wanted, /) -> SavedCurve | SavedTree: ...

class Terms:
    def __init__(
        self, columns: Sequence[str], first: int, row: Callable[[int], str] | None, /
    ) -> None: ...

class Remarks:
    def __init__(
        self, verdict: Verdict | None, findings: Sequence[Finding], warnings: Sequence[str], /
    ) -> None: ...
    def other_warnings(self) -> list[str]: ...
    def explain(self, terms: Terms, /) -> str: ...
    def describe(self, terms: Terms, indent: int, margin: int, /) -> str: ...

class FitFacts:
    def __init__(
        self,
        curve: Curve,
        rows: str,
        df: float,
        penalty: float,
        loss: Loss,
        variance_explained: float,
        start: str,
        candidates: int,
        stop: Stop,
        iterations: int,
        left_to_data: bool,
        /,
    ) -> None: ...
    def summary(self, remarks: Remarks, terms: Terms, /) -> str: ...

class ClusterFacts:
    def __init__(self, unlabelled: int, rivals: Sequence[Edge], converged: bool, /) -> None: ...

class TreeFacts:
    def __init__(
        self,
        tree: Tree,
        labels: Sequence[str],
        rows: str,
        members: Sequence[int],
        fitted: ClusterFacts | None,
        /,
    ) -> None: ...
    def describe(self, terms: Terms, /) -> list[tuple[str, str]]: ...
    def summary(self, remarks: Remarks, terms: Terms, /) -> str: ...

def describe_rows(rows: int, outliers: int, on_no_lineage: int, dropped: int, /) -> str: ...
def describe_stop(stop: Stop, iterations: int, /) -> str: ...
def describe_columns(count: int, names: Sequence[str], /) -> str: ...
def place_of(finding: Finding, terms: Terms, /) -> str: ...
def readable(value: float, digits: int, /) -> str: ...
