"""Every one-feature change to a least-squares fit, from one QR decomposition for each fold.

The algebra holds while the training columns are linearly independent. Where they are not, the
score is NaN, and the caller refits.
"""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
from sklearn.linear_model import LinearRegression

from lecturekit.arrays import Array, magnitude, row_squares, unit_rows
from lecturekit.inputs import require_memory
from lecturekit.selection.learners import standardise

#: A column of unit length with less than this outside the span of the others depends on them.
DEPENDENT = 1e-7

#: From held-out residuals (models × rows), the held-out y, and the unit in which both are given.
SCORES: dict[str, Callable[[Array, Array, float], Array]] = {
    "r2": lambda r, y, unit: 1 - row_squares(r) / row_squares(y - y.mean()),
    "neg_mean_squared_error": lambda r, y, unit: -row_squares(r) / len(y) * unit * unit,
    "neg_root_mean_squared_error": lambda r, y, unit: -np.sqrt(row_squares(r) / len(y)) * unit,
    "neg_mean_absolute_error": lambda r, y, unit: -np.abs(r).mean(axis=-1) * unit,
}


def residuals_after_adding(train: Array, test: Array, k: int) -> Array:
    """Held-out residuals of a fit on the first ``k`` rows plus each other row. The last row is y.

    Regress everything on the features in the model. What is left of a candidate then needs only
    a slope of its own to explain what is left of y.
    """
    Q, R = np.linalg.qr(train[:k].T)
    if _is_singular(R):
        return np.full((len(train) - k - 1, test.shape[1]), np.nan)
    projections = train[k:] @ Q
    train_left = train[k:] - projections @ Q.T
    test_left = test[k:] - projections @ np.linalg.solve(R.T, test[:k])
    squares = row_squares(train_left[:-1])
    slopes = train_left[:-1] @ train_left[-1] / np.where(squares > DEPENDENT**2, squares, np.nan)
    return test_left[-1] - slopes[:, None] * test_left[:-1]


def residuals_after_removing(train: Array, test: Array) -> Array:
    """Held-out residuals of a fit on all rows but one, for each row. The last row is y.

    With H = (XᵀX)⁻¹, removing feature j changes the coefficients β by −H[j] β[j] / H[j, j].
    """
    k = len(train) - 1
    triangle = np.asarray(np.linalg.qr(train.T, mode="r"))
    if _is_singular(triangle[:k, :k]):
        return np.full((k, test.shape[1]), np.nan)
    inverse = np.linalg.inv(triangle[:k, :k])  # H = inverse @ inverse.T
    beta = inverse @ triangle[:k, k]
    changes = (beta / row_squares(inverse))[:, None] * (inverse @ (inverse.T @ test[:k]))
    return test[-1] - beta @ test[:k] + changes


def _is_singular(R: Array) -> bool:
    return R.shape[0] < R.shape[1] or bool(np.any(np.abs(np.diag(R)) < DEPENDENT))


class LeastSquares:
    """Cross-validated scores of ``LinearRegression`` without refitting it."""

    def __init__(self, X: Array, y: Array, folds: Any, scoring: str, intercept: bool) -> None:
        require_memory(48 * X.size, f"Stepwise selection on {len(X):,} × {X.shape[1]:,} values")
        self.folds, self.formula, self.intercept = folds, SCORES[scoring], intercept
        self.unit = magnitude(y)
        features = unit_rows((standardise(X)[0] if intercept else X).T)
        self.rows = np.ascontiguousarray(np.vstack([features, y / self.unit]))

    @classmethod
    def if_exact(cls, estimator: Any, X: Array, y: Array, folds: Any, scoring: Any) -> Self | None:
        """The shortcut, if it gives the scores that refitting ``estimator`` would."""
        if type(estimator) is not LinearRegression or estimator.positive:
            return None
        if not isinstance(scoring, str) or scoring not in SCORES:
            return None
        if scoring == "r2" and any(np.ptp(y[test]) == 0 for _, test in folds):
            return None
        return cls(X, y, folds, scoring, estimator.fit_intercept)

    def baseline(self) -> float:
        """The score with no features."""
        return float(self._mean_score([], lambda train, test: test[-1]))

    def score_moves(self, kept: Array, candidates: Array) -> Array:
        """The score after adding each of ``candidates``, or removing each if they are ``kept``."""
        inside = np.flatnonzero(kept)
        if kept[candidates[0]]:
            scores = self._mean_score(inside, residuals_after_removing)
            return scores[np.searchsorted(inside, candidates)]
        return self._mean_score(
            [*inside, *candidates],
            lambda train, test: residuals_after_adding(train, test, len(inside)),
        )

    def _mean_score(self, features: Any, residuals: Callable[..., Array]) -> Array:
        rows, scores = self.rows[[*features, -1]], []
        for train_rows, test_rows in self.folds:
            train, test = rows[:, train_rows], rows[:, test_rows]
            if self.intercept:
                means = train.mean(axis=1, keepdims=True)
                train -= means
                test -= means
            scores.append(self.formula(residuals(train, test), test[-1], self.unit))
        return np.mean(scores, axis=0)
