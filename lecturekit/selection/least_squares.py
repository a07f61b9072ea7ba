"""Every one-feature change to a least-squares fit, from one QR decomposition for each fold.

The algebra holds while the training columns are linearly independent. Where they are not, the
score is NaN, and the caller refits.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.linear_model import LinearRegression

from lecturekit.arrays import Array, centre_rows, magnitude, row_squares, unit_rows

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


def can_update(estimator: Any, y: Array, folds: Any, scoring: Any) -> bool:
    """Whether the updates give the scores that refitting ``estimator`` would."""
    is_plain = type(estimator) is LinearRegression and not estimator.positive
    if not (is_plain and isinstance(scoring, str) and scoring in SCORES):
        return False
    return scoring != "r2" or all(np.ptp(y[test]) > 0 for _, test in folds)


def updated_scores(
    X: Array, y: Array, folds: Any, scoring: str, intercept: bool, kept: Array, candidates: Array
) -> Array:
    """The score after adding each of ``candidates``, or removing each if they are ``kept``."""
    inside, removing, unit = np.flatnonzero(kept), kept[candidates[0]], magnitude(y)
    features = X.T[inside if removing else np.append(inside, candidates)]
    rows = np.vstack([unit_rows(centre_rows(features) if intercept else features), y / unit])
    scores = []
    for train_rows, test_rows in folds:
        train, test = rows.take(train_rows, axis=1), rows.take(test_rows, axis=1)
        if intercept:
            means = train.mean(axis=1, keepdims=True)
            train -= means
            test -= means
        if removing:
            left = residuals_after_removing(train, test)[np.searchsorted(inside, candidates)]
        else:
            left = residuals_after_adding(train, test, len(inside))
        scores.append(SCORES[scoring](left, test[-1], unit))
    return np.mean(scores, axis=0)


def score_of_mean(y: Array, folds: Any, scoring: str, intercept: bool) -> float:
    """The score with no features, which predicts the mean of the training rows, or else 0."""
    unit = magnitude(y)
    parts = [(y[test] / unit, intercept * y[train].mean() / unit) for train, test in folds]
    return float(np.mean([SCORES[scoring](held - mean, held, unit) for held, mean in parts]))
