"""Selection by the importances of a random forest or of boosted trees."""

from functools import partial
from typing import Any

import numpy as np
from sklearn import config_context, ensemble
from sklearn.tree import DecisionTreeRegressor

from lecturekit.arrays import Array, Data, row_squares
from lecturekit.inputs import check_choice, check_count
from lecturekit.progress import progress
from lecturekit.resampling.rounds import run_rounds
from lecturekit.selection.base import Selector
from lecturekit.selection.columns import category_codes
from lecturekit.selection.folds import make_folds, read_groups, seed_from
from lecturekit.selection.importance import error_rises, oob_importance
from lecturekit.selection.learners import standardise

__all__ = ["TreeSelector"]

#: Each held-out fold is shuffled until about this many rows are scored, and at most ten times.
SHUFFLED_ROWS = 300
#: Shuffled copies are predicted together, up to this many numbers at a time.
BATCH_NUMBERS = 2**22
#: Breiman's defaults: √p candidates a split for classes, and p/3 for measurements.
FOREST_SETTINGS: dict[str, dict[str, Any]] = {
    "classification": {"max_features": "sqrt"},
    "regression": {"max_features": 1 / 3, "min_samples_leaf": 5},
}


class TreeSelector(Selector):
    """Keep the features that an ensemble of trees relies on most.

    Parameters
    ----------
    n_features_to_select : int, optional
        By default, keep features whose permutation importance is larger than the most negative
        one is in size, or whose impurity importance is above the mean. Neither is a test:
        :class:`Boruta` is.
    model : {"forest", "boosting", "xgboost"}
        scikit-learn's random forest or gradient boosting, or XGBoost, which is an extra.
    importance : {"permutation", "impurity"}
        The rise in error on unseen rows when a feature is shuffled; or the feature's share of the
        fall in impurity on the training rows, which favours features with many values.
    n_estimators : int
        The number of trees, or of boosting rounds.
    model_params : dict, optional
        Other settings of the model, such as ``{"max_depth": 2}``.
    cv : int, splitter or list of splits
        The folds that give boosting its unseen rows. A forest uses its out-of-bag rows, unless
        ``fit`` is given ``groups``.
    task : {"auto", "classification", "regression"}
    random_state : int, optional
    n_jobs : int, optional
        Threads for the forest and for XGBoost.

    Attributes
    ----------
    scores_ : array
        Each feature's importance. The error behind permutation importance is the mean squared
        error over the variance of ``y``, or for classes half the Brier score.

    Examples
    --------
    >>> import lecturekit as lk
    >>> X, y = lk.simulate.xor(n_noise=3, rng=0)
    >>> selector = lk.TreeSelector(2, n_estimators=50, random_state=0).fit(X, y)
    >>> selector.get_feature_names_out().tolist()
    ['xor1', 'xor2']
    """

    def __init__(
        self,
        n_features_to_select: int | None = None,
        *,
        model: str = "forest",
        importance: str = "permutation",
        n_estimators: int = 200,
        model_params: dict[str, Any] | None = None,
        cv: Any = 5,
        task: str = "auto",
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.n_features_to_select = n_features_to_select
        self.model = model
        self.importance = importance
        self.n_estimators = n_estimators
        self.model_params = model_params
        self.cv = cv
        self.task = task
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Data, y: Data, groups: Data = None) -> "TreeSelector":
        """Grow the trees, measure each feature's importance, and keep the highest.

        Rows of the same one of ``groups``, such as a patient, are held out together.
        """
        values, y = self._read(X, y, self.task)
        X, groups = values, read_groups(groups, X, len(y))
        check_choice(self.model, "model", ("forest", "boosting", "xgboost"))
        check_choice(self.importance, "importance", ("permutation", "impurity"))
        check_count(self.n_estimators, "n_estimators")
        wanted = self._how_many(self.n_features_to_select)
        rng = np.random.default_rng(self.random_state)

        # Trees use only the order of values, and ranks survive their single precision in any units.
        ranks = category_codes(X.T).T
        varies = ranks.any(axis=0)
        if self.classes_ is None:
            y = standardise(y[:, None])[0].ravel()
        self.scores_ = np.zeros(self.n_features_in_)
        if varies.any():
            usable = ranks[:, varies].astype(np.float32, order="C")
            self.scores_[varies] = self._importances(usable, y, groups, rng)

        if self.n_features_to_select is not None:
            self.support_ = self._best(np.where(varies, self.scores_, -np.inf), wanted)
        elif self.importance == "permutation":
            # Noise is about as likely to score below 0 as above, so the negative side gauges it.
            self.support_ = self.scores_ > max(0, -self.scores_.min())
        else:
            self.support_ = self.scores_ >= (1 - 1e-9) / max(1, varies.sum())
        return self

    def _importances(self, X: Array, y: Array, groups: Data, rng: np.random.Generator) -> Array:
        if self.importance == "impurity":
            return np.nan_to_num(self._grow(X, y, rng).feature_importances_)
        out_of_bag = self.model == "forest" and groups is None
        if out_of_bag and self.model_params:
            return oob_importance(self._grow(X, y, rng), X, y, rng=rng)
        targets = y[:, None] if self.classes_ is None else np.eye(len(self.classes_))[y]
        if out_of_bag:
            return self._forest_importances(X, targets, rng)
        # Every boosted tree depends on every row, and every tree of a forest on most groups.
        folds = make_folds(self.cv, y, self.classes_ is not None, seed_from(rng), groups)
        rises = np.zeros(X.shape[1])
        for train, held_out in progress(folds, len(folds), "Folds"):
            seen, codes = np.unique(y[train], return_inverse=True)
            if len(seen) == 1:
                continue  # Nothing to learn, so no feature helps.
            if self.classes_ is None:
                model, truth = self._grow(X[train], y[train], rng), targets[held_out]
            else:
                model, truth = self._grow(X[train], codes, rng), targets[held_out][:, seen]
            rises += held_out_importance(model, X[held_out], truth, X, rng)
        return rises / len(folds)

    def _forest_importances(self, X: Array, targets: Array, rng: np.random.Generator) -> Array:
        """Breiman's forest a tree at a time, which spares scikit-learn's set-up of each tree."""
        # Squared error on class indicators is the Gini criterion. Two classes need just one.
        if targets.shape[1] == 2:
            targets = targets[:, 1:].copy()
        grow = partial(_bagged_rises, X, targets, FOREST_SETTINGS[self.task_])
        batches = run_rounds(
            grow, self.n_estimators, batch=25, rng=rng, n_jobs=self.n_jobs, label="Trees"
        )
        return (
            np.sum(list(batches), axis=0) / self.n_estimators / (2 if targets.shape[1] > 1 else 1)
        )

    def _grow(self, X: Array, y: Array, rng: np.random.Generator) -> Any:
        kind = "Regressor" if self.classes_ is None else "Classifier"
        if self.model == "forest":
            tuned = FOREST_SETTINGS[self.task_]
            model = getattr(ensemble, f"RandomForest{kind}")(n_jobs=self.n_jobs, **tuned)
        elif self.model == "boosting":
            model = getattr(ensemble, f"GradientBoosting{kind}")(subsample=0.5)
        else:
            model = getattr(_xgboost(), f"XGB{kind}")(
                max_depth=3, learning_rate=0.1, subsample=0.5, importance_type="total_gain",
                n_jobs=self.n_jobs or 1,
            )  # fmt: skip
        model.set_params(n_estimators=self.n_estimators, random_state=seed_from(rng))
        return model.set_params(**self.model_params or {}).fit(X, y)

    @property
    def _score_label(self) -> str:  # type: ignore[override]
        return f"{self.importance} importance"


def _bagged_rises(
    X: Array, targets: Array, settings: dict[str, Any], count: int, rng: np.random.Generator
) -> Array:
    """Grow each tree on a bootstrap sample, and sum the rises in error on the rows left out."""
    n, rises = len(X), np.zeros(X.shape[1])
    tree = DecisionTreeRegressor(**settings, random_state=np.random.RandomState(rng.bit_generator))
    with config_context(skip_parameter_validation=True, assume_finite=True):
        for _ in range(count):
            times_drawn = np.bincount(rng.integers(n, size=n), minlength=n)
            tree.fit(X, targets, times_drawn, check_input=False)
            rises += error_rises(tree, X, targets, np.flatnonzero(times_drawn == 0), rng)
    return rises


def held_out_importance(
    model: Any, X: Array, truth: Array, donors: Array, rng: np.random.Generator
) -> Array:
    """The rise in a model's error on ``X`` when each feature takes random values of ``donors``.

    A fold of one row, or of one group, may have no other values of its own to shuffle.
    ``truth`` has a column for each number that the model predicts. Unlike scikit-learn's
    ``permutation_importance``, this skips the features that no tree uses and predicts in batches.
    """
    (n, p), is_classifier = X.shape, hasattr(model, "predict_proba")
    predict = model.predict_proba if is_classifier else model.predict

    def errors(copies: Array) -> Array:
        misses = predict(copies.reshape(-1, p)).reshape(len(copies), *truth.shape) - truth
        return row_squares(misses).mean(axis=1) / (2 if is_classifier else 1)

    repeats = min(10, -(-SHUFFLED_ROWS // n))
    shuffled = np.repeat(np.flatnonzero(model.feature_importances_ > 0), repeats)
    before, rises, batch = errors(X[None]), np.zeros(p), max(1, BATCH_NUMBERS // X.size)
    for start in range(0, len(shuffled), batch):
        features = shuffled[start : start + batch]
        copies = np.tile(X, (len(features), 1, 1))
        values = rng.permuted(donors.T[features], axis=1)[:, :n]
        copies[np.arange(len(features)), :, features] = values
        np.add.at(rises, features, errors(copies) - before)
    return rises / repeats


def _xgboost() -> Any:
    try:
        import xgboost
    except (ImportError, ValueError) as error:  # Its ValueError means that libomp is missing.
        raise ImportError(
            'model="xgboost" needs XGBoost. In the course folder run pip install ".[xgboost]" '
            '(on a Mac also brew install libomp), or use model="boosting".'
        ) from error
    return xgboost
