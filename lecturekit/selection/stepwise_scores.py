"""Cross-validated scores of subsets of features, all on the same folds."""

from contextlib import suppress
from typing import Any

import numpy as np
from sklearn import clone, config_context
from sklearn.base import ClassifierMixin, RegressorMixin, is_classifier
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.metrics import check_scoring
from sklearn.utils.parallel import Parallel, delayed

from lecturekit.arrays import Array
from lecturekit.selection.folds import Fold
from lecturekit.selection.learners import last_step
from lecturekit.selection.stepwise_least_squares import LeastSquares

USUAL_SCORES = {ClassifierMixin.score: "accuracy", RegressorMixin.score: "r2"}


class CrossValidation:
    """Scores subsets, given as masks, by the mean over ``folds``. Higher is better."""

    def __init__(
        self,
        estimator: Any,
        X: Array,
        y: Array,
        folds: list[Fold],
        scoring: Any,
        n_jobs: int | None,
    ) -> None:
        if not (scoring is None or isinstance(scoring, str) or callable(scoring)):
            raise ValueError(f"scoring must be one name or one scorer, not {scoring!r}.")
        if not folds:
            raise ValueError("cv gave no folds. A generator can be used only once; pass a list.")
        self.estimator, self.X, self.y, self.folds, self.n_jobs = estimator, X, y, folds, n_jobs
        if scoring is None:
            scoring = USUAL_SCORES.get(getattr(type(last_step(estimator)), "score", None))
        is_accuracy = scoring == "accuracy" and is_classifier(estimator)
        self.scorer = _accuracy if is_accuracy else check_scoring(estimator, scoring)
        self.label = scoring if isinstance(scoring, str) else "score"
        self._checked = False
        self._shortcut = LeastSquares.if_exact(estimator, X, y, folds, scoring)
        # With no features a model predicts the training mean, or the shares of the classes.
        # A score that only the estimator itself can give has no such baseline.
        self.baseline = -np.inf
        if self._shortcut:
            self.baseline = self._shortcut.baseline()
        elif scoring is not None:
            guess = DummyClassifier() if is_classifier(estimator) else DummyRegressor()
            with suppress(AttributeError):
                self.baseline = _mean_score(guess, X, [0], y, folds, self.scorer)

    def score(self, kept: Array) -> float:
        """The score of one subset."""
        return self._refit([kept])[0] if not self._shortcut else self._quick_score(kept)

    def score_moves(self, kept: Array, candidates: Array) -> Array:
        """The score after adding, or removing, each of ``candidates``; NaN for other features."""
        scores = np.full(len(kept), np.nan)
        if self._shortcut:
            scores[candidates] = self._shortcut.score_moves(kept, candidates)
        if len(remaining := candidates[np.isnan(scores[candidates])]):
            positions = np.arange(len(kept))
            scores[remaining] = self._refit(kept ^ (positions == j) for j in remaining)
        return scores

    def rounding(self, score: float) -> float:
        """Scores that differ by less than this are tied."""
        return 1e-12 * max((abs(s) for s in (score, self.baseline) if np.isfinite(s)), default=0)

    def _quick_score(self, kept: Array) -> float:
        if not kept.any():
            return self.baseline
        # The subset is one move away from itself without its first feature.
        first = int(np.argmax(kept))
        return self.score_moves(kept ^ (np.arange(len(kept)) == first), np.array([first]))[first]

    def _refit(self, subsets: Any) -> list[float]:
        subsets = [np.flatnonzero(kept) for kept in subsets]
        if not len(subsets[0]):
            return [self.baseline]
        # The data are known to be finite, and the parameters need checking only once.
        with config_context(assume_finite=True, skip_parameter_validation=self._checked):
            scores = Parallel(self.n_jobs)(
                delayed(_mean_score)(
                    self.estimator, self.X, columns, self.y, self.folds, self.scorer
                )
                for columns in subsets
            )
        self._checked = True
        return scores


def _accuracy(model: Any, X: Array, y: Array) -> float:
    """scikit-learn's own checks the labels on every call, which can take as long as the fit."""
    return float(np.mean(np.ravel(model.predict(X)) == y))


def _mean_score(
    model: Any, X: Array, columns: Any, y: Array, folds: list[Fold], scorer: Any
) -> float:
    X = X[:, columns]
    scores = [
        scorer(clone(model).fit(X[train], y[train]), X[test], y[test]) for train, test in folds
    ]
    if np.isnan(scores).any():
        raise ValueError(
            f"scoring is undefined (NaN) on fold {np.argmax(np.isnan(scores)) + 1} of cv. Use "
            "larger folds, or a score that suits small ones, such as 'neg_mean_squared_error'."
        )
    return float(np.mean(scores))
