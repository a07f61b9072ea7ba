"""Cross-validation: the folds, and scores that still mean something when a class is small."""

from functools import partial
from numbers import Number
from typing import Any

import numpy as np
from scipy.stats import rankdata
from sklearn.base import is_classifier
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.metrics import check_scoring
from sklearn.model_selection import (
    GroupKFold,
    KFold,
    StratifiedGroupKFold,
    StratifiedKFold,
    check_cv,
)

from lecturekit.arrays import Array, Data
from lecturekit.inputs import check_count

Fold = tuple[Array, Array]


def make_folds(
    cv: Any, X: Data, y: Array, groups: Data, is_classes: bool, seed: int, fewest: int = 2
) -> list[Fold]:
    """Training and held-out rows. A number gives shuffled folds that keep the classes' shares."""
    if isinstance(cv, Number | str):
        count = check_count(cv, "cv", 2, len(y), f"X has {len(y)} samples.")
        if is_classes and np.bincount(y).max() >= count:
            splitter = StratifiedKFold if groups is None else StratifiedGroupKFold
        else:
            splitter = KFold if groups is None else GroupKFold
        cv = splitter(count, shuffle=True, random_state=seed)
    folds = list(check_cv(cv, y, classifier=is_classes).split(X, y, groups))
    if not folds:
        raise ValueError("cv gave no folds. A generator can be used only once; pass a list.")
    if len(folds) < fewest:
        raise ValueError(f"cv must give at least {fewest} folds, but it gave {len(folds)}.")
    return folds


def seed_from(random_state: Any) -> int:
    """A seed for scikit-learn, from a seed, a generator of either kind or None."""
    return int(np.random.default_rng(random_state).integers(2**31))


def default_for_classes(y: Array, folds: list[Fold]) -> str:
    """AUC, or balanced accuracy where most folds hold one class and so have no AUC.

    Plain accuracy would not do: with 10% cases, a model that never finds one scores 90%.
    """
    mixed = [len(set(y[held_out])) > 1 for _, held_out in folds]
    return "AUC" if np.mean(mixed) > 0.5 else "balanced accuracy"


def scorer_for(model: Any, scoring: Any, y: Array) -> Any:
    """A function of a fitted model, X and y, from one of our names or one of scikit-learn's."""
    if not (scoring is None or isinstance(scoring, str) or callable(scoring)):
        raise ValueError(f"scoring must be one name or one scorer, not {scoring!r}.")
    if is_classifier(model) and scoring == "balanced accuracy":
        labels, sizes = np.unique(y, return_counts=True)
        return partial(
            balanced_accuracy, dict(zip(labels, len(y) / (len(labels) * sizes), strict=True))
        )
    if is_classifier(model) and scoring in ("AUC", "neg_log_loss"):
        return auc if scoring == "AUC" else neg_log_loss
    return check_scoring(model, scoring)


def guess_for(model: Any) -> Any:
    """The model that uses no features: it predicts the mean, or the shares of the classes."""
    return DummyClassifier() if is_classifier(model) else DummyRegressor()


def auc(model: Any, X: Data, y: Array) -> float:
    """The chance that a row of a class gets more evidence for it than a row of another class.

    It is averaged over the classes that these rows hold, and is NaN if they hold only one.
    """
    member = np.equal.outer(y, model.classes_)
    sizes = member.sum(axis=0)
    pairs = sizes * (len(y) - sizes)
    wins = (rankdata(_evidence(model, X), axis=0) * member).sum(axis=0) - sizes * (sizes + 1) / 2
    return float(np.mean(wins[pairs > 0] / pairs[pairs > 0])) if pairs.any() else np.nan


def _evidence(model: Any, X: Data) -> Array:
    """Rows × classes, from the finest output that the model offers."""
    if hasattr(model, "predict_proba"):
        return model.predict_proba(X)
    if hasattr(model, "decision_function"):
        margin = model.decision_function(X)
        return np.column_stack([-margin, margin]) if margin.ndim == 1 else margin
    return np.equal.outer(np.ravel(model.predict(X)), model.classes_)


def neg_log_loss(model: Any, X: Data, y: Array) -> float:
    """The mean log probability of the true class. scikit-learn's needs every class in the fold."""
    of_truth = np.sum(model.predict_proba(X) * np.equal.outer(y, model.classes_), axis=1)
    return float(np.log(np.maximum(of_truth, np.finfo(float).eps)).mean())


def balanced_accuracy(weights: dict[Any, float], model: Any, X: Data, y: Array) -> float:
    """The weighted share of right answers. Over all folds it is the mean of the classes' shares."""
    return float(np.mean((np.ravel(model.predict(X)) == y) * [weights[label] for label in y]))
