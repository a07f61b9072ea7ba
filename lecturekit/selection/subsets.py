"""Cross-validated scores of subsets of features, all on the same folds."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from sklearn import clone, config_context

from lecturekit.arrays import Array, Data
from lecturekit.rounds import in_parallel
from lecturekit.selection.least_squares import can_update, score_of_mean, updated_scores
from lecturekit.selection.validation import Fold, guess_for, scorer_for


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
            return score_of_mean(self.y, self.folds, self.scoring, self.estimator.fit_intercept)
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
        if self._can_update:
            intercept = self.estimator.fit_intercept
            scores[candidates] = updated_scores(
                self.X, self.y, self.folds, self.scoring, intercept, kept, candidates
            )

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
        return can_update(self.estimator, self.y, self.folds, self.scoring)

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
