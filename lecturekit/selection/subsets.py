"""Cross-validated scores of subsets of features, all on the same folds.

Least squares is not refitted: one QR decomposition for each fold gives every one-feature change.
That algebra needs linearly independent columns. Where they are not, it gives NaN, and we refit.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn import clone, config_context
from sklearn.linear_model import LinearRegression

from lecturekit.arrays import Array, Data, centre_rows, magnitude, row_squares, unit_rows
from lecturekit.rounds import in_parallel
from lecturekit.selection.validation import Fold, guess_for, scorer_for

#: A column of unit length with less than this outside the span of the others depends on them.
DEPENDENT = 1e-7

#: From held-out residuals (models × rows), the held-out y, and the unit in which both are given.
SCORES: dict[str, Callable[[Array, Array, float], Array]] = {
    "r2": lambda r, y, unit: 1 - row_squares(r) / row_squares(y - y.mean()),
    "neg_mean_squared_error": lambda r, y, unit: -row_squares(r) / len(y) * unit * unit,
    "neg_root_mean_squared_error": lambda r, y, unit: -np.sqrt(row_squares(r) / len(y)) * unit,
    "neg_mean_absolute_error": lambda r, y, unit: -np.abs(r).mean(axis=-1) * unit,
}


@dataclass(frozen=True, eq=False)
class Subsets:
    """Scores subsets, given as masks, by the mean over ``folds``. Higher is better.

    The estimator gets its columns as a DataFrame if there are ``names``.
    """

    estimator: Any
    X: Array
    y: Array
    names: pd.Index | None
    folds: list[Fold]
    scoring: Any
    n_jobs: int | None

    @cached_property
    def baseline(self) -> float:
        """The score with no features. A score that only the estimator itself can give has none."""
        if self._can_update:
            return float(self._updated(np.arange(0), lambda train, test: test[-1]))
        if self.scoring is not None:
            with suppress(AttributeError):
                return self._mean_score(guess_for(self.estimator), [0])
        return -np.inf

    def score(self, kept: Array) -> float:
        """The score of one subset."""
        if not kept.any():
            return self.baseline
        # The subset is one move away from itself without its first feature.
        first = int(np.argmax(kept))
        return self.score_moves(kept ^ (np.arange(len(kept)) == first), np.array([first]))[first]

    def score_moves(self, kept: Array, candidates: Array) -> Array:
        """The score after adding, or removing, each of ``candidates``; NaN for other features."""
        scores, positions = np.full(len(kept), np.nan), np.arange(len(kept))
        inside = np.flatnonzero(kept)
        if self._can_update and kept[candidates[0]]:
            removed = self._updated(inside, residuals_after_removing)
            scores[candidates] = removed[np.searchsorted(inside, candidates)]
        elif self._can_update:
            adding = partial(residuals_after_adding, k=len(inside))
            scores[candidates] = self._updated(np.append(inside, candidates), adding)

        def refit(j: int) -> float:
            return self._mean_score(self.estimator, np.flatnonzero(kept ^ (positions == j)))

        if remaining := candidates[np.isnan(scores[candidates])].tolist():
            scores[remaining] = in_parallel(refit, remaining, self.n_jobs, "Fits", "processes")
        return scores

    def rounding(self, score: float) -> float:
        """Scores that differ by less than this are tied."""
        return 1e-12 * max((abs(s) for s in (score, self.baseline) if np.isfinite(s)), default=0)

    @cached_property
    def _can_update(self) -> bool:
        """Whether the algebra of least squares gives the scores that refitting would."""
        is_plain = type(self.estimator) is LinearRegression and not self.estimator.positive
        if not (is_plain and isinstance(self.scoring, str) and self.scoring in SCORES):
            return False
        return self.scoring != "r2" or all(np.ptp(self.y[test]) > 0 for _, test in self.folds)

    def _updated(self, features: Array, residuals: Callable[[Array, Array], Array]) -> Array:
        """The mean score of ``residuals``, a function of each fold's ``features`` and y as rows."""
        intercept, unit, scores = self.estimator.fit_intercept, magnitude(self.y), []
        rows = centre_rows(self.X.T[features]) if intercept else self.X.T[features]
        rows = np.vstack([unit_rows(rows), self.y / unit])
        for fold in self.folds:
            train, test = (rows.take(part, axis=1) for part in fold)
            means = train.mean(axis=1, keepdims=True) if intercept else 0
            train -= means
            test -= means
            scores.append(SCORES[self.scoring](residuals(train, test), test[-1], unit))
        return np.mean(scores, axis=0)

    def _mean_score(self, model: Any, columns: Any) -> float:
        if not len(columns):
            return self.baseline
        X: Data = self.X[:, columns]
        if self.names is not None:
            X = pd.DataFrame(X, columns=self.names[columns])
        scorer, scores = scorer_for(self.estimator, self.scoring, self.y), list[float]()
        for train, test in self.folds:
            # The data are known to be finite, and the parameters need checking only once.
            with config_context(assume_finite=True, skip_parameter_validation=bool(scores)):
                fitted = clone(model).fit(X.take(train, axis=0), self.y[train])
                scores.append(scorer(fitted, X.take(test, axis=0), self.y[test]))
        if np.isnan(scores).any():
            raise ValueError(
                f"scoring is undefined (NaN) on fold {np.argmax(np.isnan(scores)) + 1} of cv. Use "
                "fewer and larger folds, or a score that suits small ones, such as "
                "'neg_mean_squared_error' or, for classes, 'neg_log_loss'."
            )
        return float(np.mean(scores))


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
