"""Forward selection and backward elimination: change one feature at a time, and cross-validate."""

from numbers import Number, Real
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import check_cv
from sklearn.utils.validation import check_is_fitted

from lecturekit.arrays import Array, Data
from lecturekit.inputs import aligned, check_choice
from lecturekit.progress import progress
from lecturekit.selection.base import Selector
from lecturekit.selection.folds import Fold, make_folds, seed_from
from lecturekit.selection.learners import standardised, task_of
from lecturekit.selection.stepwise_scores import CrossValidation

if TYPE_CHECKING:
    from matplotlib.figure import Figure

__all__ = ["BackwardElimination", "ForwardSelection"]


class Stepwise(Selector):
    """The search that both directions share. A *move* adds or removes one feature."""

    _varies: Array
    _forward: bool

    def __init__(
        self,
        estimator: Any = None,
        *,
        n_features_to_select: int | None = None,
        tol: float = 0.0,
        cv: Any = 5,
        scoring: Any = None,
        n_jobs: int | None = None,
        random_state: Any = 0,
    ) -> None:
        self.estimator = estimator
        self.n_features_to_select = n_features_to_select
        self.tol = tol
        self.cv = cv
        self.scoring = scoring
        self.n_jobs = n_jobs
        self.random_state = random_state

    def fit(self, X: Data, y: Data, groups: Data = None) -> Self:
        """Search for a subset. Rows of the same one of ``groups`` stay in the same fold."""
        validation = self._prepare(X, y, groups)
        p, fixed = self.n_features_in_, self.n_features_to_select is not None
        size = self._how_many(self.n_features_to_select) if fixed else p * self._forward
        # 1. Start with no features, or with all of them.
        kept = np.full(p, not self._forward)
        score = validation.score(kept)
        moves: list[int] = []
        scores, trials = [score], []

        steps = abs(size - int(kept.sum()))
        for _ in progress(range(steps), steps, type(self).__name__):
            # 2. Score the subsets that are one move away.
            trial = self._try(validation, kept, score, moves)
            trials.append(trial)
            # 3. Take the best, unless it is no better than staying.
            best = int(np.argmax(trial >= np.nanmax(trial) - validation.rounding(np.nanmax(trial))))
            if not (fixed or self._is_worthwhile(trial[best], score, validation)):
                break
            kept[best], score = self._forward, trial[best]
            moves.append(best)
            scores.append(score)

        self.support_ = kept
        self._record(moves, scores, trials, validation.label)
        return self

    def plot(self) -> "Figure":
        """The cross-validated score after each step."""
        from lecturekit import plots

        check_is_fitted(self, "support_")
        return plots.stepwise_path(self.history_, label=self._score_name)

    def _try(
        self, validation: CrossValidation, kept: Array, score: float, moves: list[int]
    ) -> Array:
        """The score after moving each feature, or NaN where that was not tried."""
        return validation.score_moves(kept, self._candidates(kept))

    def _candidates(self, kept: Array) -> Array:
        """The features that may move. A constant one enters last and leaves first."""
        movable = kept != self._forward
        preferred = movable & (self._varies == self._forward)
        return np.flatnonzero(preferred if preferred.any() else movable)

    def _is_worthwhile(self, new: float, old: float, validation: CrossValidation) -> bool:
        """A feature earns its place by raising the score by more than ``tol``."""
        margin = self.tol + validation.rounding(new)
        return bool(new - old > margin if self._forward else old - new <= margin)

    def _record(
        self, moves: list[int], scores: list[float], trials: list[Array], name: str
    ) -> None:
        p, steps = self.n_features_in_, np.arange(len(scores))
        index = pd.RangeIndex(len(scores), name="step")
        features = pd.Series([None, *self._names[moves]], index, dtype=object)
        sizes = steps if self._forward else p - steps
        self.history_ = pd.DataFrame({"feature": features, "n_features": sizes, "score": scores})
        tried = pd.RangeIndex(1, len(trials) + 1, name="step")
        self.trials_ = pd.DataFrame(np.reshape(trials, (-1, p)), tried, self._names)
        self._moves, self._score_name = moves, name

    def _table(self) -> dict[str, Any]:
        step = pd.array([None] * self.n_features_in_, dtype="Int64")
        step[self._moves] = np.arange(1, len(self._moves) + 1)
        return {"added at step" if self._forward else "removed at step": step}

    def _prepare(self, X: Data, y: Data, groups: Data) -> CrossValidation:
        """Check the settings, and fix the folds on which every subset is compared."""
        if isinstance(self.tol, bool) or not isinstance(self.tol, Real) or not self.tol >= 0:
            raise ValueError(
                f"tol must be a number of at least 0, not {self.tol!r}. In both directions it is "
                "the gain in score that a feature must exceed to be kept."
            )
        rows = X.index if isinstance(X, pd.DataFrame) else None
        X, y = self._read(X, y, task_of(self.estimator))
        if groups is not None:
            groups = np.asarray(aligned(groups, "groups", rows, len(X), "X"))
        folds = self._folds(X, y, groups)
        self._varies = np.any(X[0] != X, axis=0)
        estimator, scoring = self.estimator, self.scoring
        if self.classes_ is not None:
            y = self.classes_[y]
        if estimator is None:
            X, estimator = standardised(X), LinearRegression()
            if self.classes_ is not None:
                # A stronger penalty would reward copies of a feature for sharing its coefficient.
                estimator = LogisticRegression(C=100, max_iter=1000)
                scoring = scoring or "neg_log_loss"
        return CrossValidation(estimator, X, y, folds, scoring, self.n_jobs)

    def _folds(self, X: Array, y: Array, groups: Data) -> list[Fold]:
        is_classes = self.classes_ is not None
        if isinstance(self.cv, Number | str):
            return make_folds(self.cv, y, is_classes, seed_from(self.random_state), groups)
        return list(check_cv(self.cv, y, classifier=is_classes).split(X, y, groups))


class ForwardSelection(Stepwise):
    """Start with no features, and keep adding the one that most improves the cross-validated score.

    Parameters
    ----------
    estimator : estimator, optional
        Any scikit-learn model. By default least squares, or for classes logistic regression on
        standardised features, scored by log loss. ``LinearRegression`` is updated, not refitted.
    n_features_to_select : int, optional
        By default the search stops when no feature raises the score by more than ``tol``.
    tol : float
        The price of a feature, in the units of the score.
    cv : int, splitter or list of (train, test) rows
        A number gives shuffled folds, so that sorted rows do no harm.
    scoring : str or callable, optional
        A scikit-learn scorer. By default the estimator's own ``score``.
    n_jobs : int, optional
        Workers that refit the estimator.
    random_state : int or Generator
        Shuffles the folds when ``cv`` is a number.

    Attributes
    ----------
    history_ : DataFrame
        For each step, the ``feature`` added, ``n_features`` and ``score``; step 0 is the start.
        The search maximised these scores, so they overstate the score on new data.
    trials_ : DataFrame
        Steps × features: the score of each move tried, including a last step that was declined.

    Examples
    --------
    >>> import lecturekit as lk
    >>> ozone = lk.datasets.ozone()
    >>> forward = lk.ForwardSelection(n_features_to_select=2).fit(ozone.X, ozone.y)
    >>> forward.history_["feature"].tolist()
    [None, 'temp_sandburg', 'humidity']
    """

    _forward = True


class BackwardElimination(Stepwise):
    """Start with all features, and keep removing one that the cross-validated score does not miss.

    Parameters
    ----------
    estimator, cv, scoring, n_jobs, random_state
        As for :class:`ForwardSelection`.
    n_features_to_select : int, optional
        By default the search stops when every removal lowers the score by more than ``tol``.
    tol : float
        The price of a feature, in the units of the score.
    rule : {"best", "first"}
        "best" tries every removal and makes the least harmful. "first", the lecture's rule, goes
        round the columns and drops each that does not hurt; it is cheaper, but depends on their
        order.

    Attributes
    ----------
    history_, trials_ : DataFrame
        As for :class:`ForwardSelection`, with the ``feature`` removed at each step.

    Examples
    --------
    >>> import numpy as np
    >>> import lecturekit as lk
    >>> X = np.random.default_rng(0).normal(size=(60, 4))
    >>> lk.BackwardElimination().fit(X, X[:, 0] + X[:, 2]).get_support().tolist()
    [True, False, True, False]
    """

    _forward = False

    def __init__(
        self,
        estimator: Any = None,
        *,
        n_features_to_select: int | None = None,
        tol: float = 0.0,
        rule: str = "best",
        cv: Any = 5,
        scoring: Any = None,
        n_jobs: int | None = None,
        random_state: Any = 0,
    ) -> None:
        super().__init__(
            estimator,
            n_features_to_select=n_features_to_select,
            tol=tol,
            cv=cv,
            scoring=scoring,
            n_jobs=n_jobs,
            random_state=random_state,
        )
        self.rule = rule

    def _prepare(self, X: Data, y: Data, groups: Data) -> CrossValidation:
        check_choice(self.rule, "rule", ("best", "first"))
        return super()._prepare(X, y, groups)

    def _try(
        self, validation: CrossValidation, kept: Array, score: float, moves: list[int]
    ) -> Array:
        if self.rule == "best":
            return super()._try(validation, kept, score, moves)
        candidates, trial = self._candidates(kept), np.full(len(kept), np.nan)
        passed = np.searchsorted(candidates, moves[-1]) if moves else 0
        for j in np.roll(candidates, -passed):
            trial[j] = validation.score_moves(kept, np.array([j]))[j]
            if self._is_worthwhile(trial[j], score, validation):
                break
        return trial
