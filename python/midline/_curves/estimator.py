"""The scikit-learn transformer."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from midline._curves.fit import Starts, fit
from midline._errors import InputError
from midline._input.arrays import Data, Floats, Points
from midline._input.columns import check_coordinates, names_rows
from midline._input.indexes import Pin, require_same_rows
from midline._input.options import DEFAULT_LOSS, DEFAULT_MISSING, DEFAULTS, Loss, Missing

try:
    from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
    from sklearn.utils.validation import check_array, check_is_fitted, validate_data
except ImportError as error:
    raise ImportError(
        "PrincipalCurve needs scikit-learn 1.6 or later: pip install 'midline[sklearn]'"
    ) from error


class PrincipalCurve(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """A scikit-learn transformer that maps each row to its position along a principal curve.

    It needs the `sklearn` extra. Every column is a coordinate, so the names "lon" and "lat" put the
    curve on the globe only if there are no other columns.

    The arguments are as in `midline.fit`.

    Attributes:
        result_: The `midline.Fit` to the training rows.
        curve_: The fitted `midline.Curve`.
        trust_: "sound", "doubtful" or "no_curve". `result_` also has the reason and the advice.
        stability_: As in `midline.Verdict`.
        n_iter_: The number of iterations of the final descent, and at least 1.
        n_features_in_: The number of columns.
        feature_names_in_: Their names, if the training data had any.
    """

    def __init__(
        self,
        *,
        closed: bool | None = DEFAULTS.closed,
        lonlat: bool | None = None,
        df: float | None = None,
        penalty: float | None = None,
        loss: Loss = DEFAULT_LOSS,
        starts: Starts = None,
        root: ArrayLike | None = None,
        pin_start: Pin | None = None,
        pin_end: Pin | None = None,
        standardize: bool = DEFAULTS.standardize,
        missing: Missing = DEFAULT_MISSING,
        max_iter: int = DEFAULTS.max_iter,
        tol: float = DEFAULTS.tol,
        seed: int = DEFAULTS.seed,
        threads: int | None = None,
    ) -> None:
        self.closed = closed
        self.lonlat = lonlat
        self.df = df
        self.penalty = penalty
        self.loss = loss
        self.starts = starts
        self.root = root
        self.pin_start = pin_start
        self.pin_end = pin_end
        self.standardize = standardize
        self.missing = missing
        self.max_iter = max_iter
        self.tol = tol
        self.seed = seed
        self.threads = threads

    def fit(self, X: Data, y: object = None, weights: ArrayLike | None = None) -> Self:
        """Fit the curve, and return the transformer.

        Args:
            X: A row for each point.
            y: Ignored.
            weights: As in `midline.fit`. Only their ratios matter, so they are not called
                `sample_weight`, which promises that a weight of 2 equals a repeated row.
        """
        points = self._validated(X, reset=True, ensure_min_samples=2)
        names = getattr(self, "feature_names_in_", None)
        require_same_rows(X, weights=weights, root=self.root)
        if names is not None:
            _check_columns(points, tuple(names))
        options = self.get_params(deep=False)
        if self.lonlat is None and points.shape[1] > 2:  # the other columns need not be metres
            options["lonlat"] = False
        self.result_ = fit(points, weights, columns=names, **options)
        self.curve_ = self.result_.curve
        self.trust_, self.stability_ = self.result_.trust, self.result_.stability
        self.n_iter_ = max(self.result_.iterations, 1)
        self._n_features_out = 1
        return self

    def transform(self, X: Data) -> Floats:
        """Give each row's position, n x 1.

        Args:
            X: Rows with the columns of the training data.
        """
        check_is_fitted(self)
        points = self._validated(X, reset=False)
        rows = self.curve_.project(points, missing=self.missing, threads=self.threads)
        return rows.position[:, None]

    def fit_transform(self, X: Data, y: object = None, weights: ArrayLike | None = None) -> Floats:
        """Fit the curve, and give each row's position without projecting a second time.

        The arguments are as in `midline.PrincipalCurve.fit`.
        """
        return self.fit(X, y, weights).result_.position[:, None].copy()

    def inverse_transform(self, X: ArrayLike) -> Floats:
        """Give the points on the curve at some positions.

        Args:
            X: The positions, n x 1.
        """
        check_is_fitted(self)
        positions = check_array(X, ensure_all_finite="allow-nan")
        if positions.shape[1] != 1:
            raise InputError(f"X must be one column of positions, not {positions.shape[1]}")
        return self.curve_(positions[:, 0])

    def _validated(self, X: Data, **checks: object) -> Points:
        finite = True if self.missing == "error" else "allow-nan"
        points: Points = validate_data(
            self, X, dtype=[np.float64, np.float32], ensure_all_finite=finite, **checks
        )
        return points

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = self.missing != "error"
        return tags


def _check_columns(points: Points, names: tuple[str, ...]) -> None:
    """In scikit-learn every column of X is used, so none can be left out."""
    for index, name in enumerate(names if len(names) > 1 else ()):
        if names_rows(name, points[:, index]):
            raise InputError("it names the rows. Drop it from X", None, index, name)
    try:
        check_coordinates(points, points, names, "To leave it out, drop it from X")
    except InputError as error:
        error.cause = error.advised({"row_counter": "Drop it from X, or pass X as an array."})
        raise
