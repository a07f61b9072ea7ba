"""Cross-validated scores of subsets of features, all on the same folds."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from sklearn import clone, config_context
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.utils.parallel import Parallel, delayed

from lecturekit.arrays import Array, Data
from lecturekit.selection.folds import Fold
from lecturekit.selection.learners import last_step
from lecturekit.selection.scoring import default_for_classes, guess_for, scorer_for
from lecturekit.selection.stepwise_least_squares import LeastSquares
from lecturekit.threads import one_thread


def usual_scoring(estimator: Any, y: Array, folds: list[Fold]) -> str | None:
    """The name of the default score, or None if the estimator has a score of its own."""
    own = getattr(type(last_step(estimator)), "score", None)
    if own is ClassifierMixin.score:
        return default_for_classes(y, folds)
    return "r2" if own is RegressorMixin.score else None


@dataclass(frozen=True, eq=False)
class CrossValidation:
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
        if self._shortcut:
            return self._shortcut.baseline()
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
        if self._shortcut:
            scores[candidates] = self._shortcut.score_moves(kept, candidates)
        if len(remaining := candidates[np.isnan(scores[candidates])]):
            scores[remaining] = self._refit(kept ^ (positions == j) for j in remaining)
        return scores

    def shuffled(self, columns: Array, order: Array) -> "CrossValidation":
        """The same folds and target, with the rows of the masked ``columns`` in another order."""
        return replace(self, X=np.where(columns, self.X[order], self.X))

    def rounding(self, score: float) -> float:
        """Scores that differ by less than this are tied."""
        return 1e-12 * max((abs(s) for s in (score, self.baseline) if np.isfinite(s)), default=0)

    @cached_property
    def _shortcut(self) -> LeastSquares | None:
        return LeastSquares.if_exact(self.estimator, self.X, self.y, self.folds, self.scoring)

    @cached_property
    def _scorer(self) -> Any:
        return scorer_for(self.estimator, self.scoring, self.y)

    def _refit(self, subsets: Iterable[Array]) -> list[float]:
        # One subset at a time: a list of them all would hold features × features numbers.
        tasks = (delayed(self._mean_score)(self.estimator, np.flatnonzero(s)) for s in subsets)
        return Parallel(self.n_jobs)(tasks)

    @one_thread()
    def _mean_score(self, model: Any, columns: Any) -> float:
        if not len(columns):
            return self.baseline
        X: Data = self.X[:, columns]
        if self.names is not None:
            X = pd.DataFrame(X, columns=self.names[columns])
        scores: list[float] = []
        for train, test in self.folds:
            # The data are known to be finite, and the parameters need checking only once.
            with config_context(assume_finite=True, skip_parameter_validation=bool(scores)):
                fitted = clone(model).fit(X.take(train, axis=0), self.y[train])
                scores.append(self._scorer(fitted, X.take(test, axis=0), self.y[test]))
        if np.isnan(scores).any():
            raise ValueError(
                f"scoring is undefined (NaN) on fold {np.argmax(np.isnan(scores)) + 1} of cv. Use "
                "fewer and larger folds, or a score that suits small ones, such as "
                "'neg_mean_squared_error' or, for classes, 'neg_log_loss'."
            )
        return float(np.mean(scores))
