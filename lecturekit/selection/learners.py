"""What the wrappers need to know about the estimator that they wrap."""

from typing import Any

import numpy as np
from sklearn.base import is_classifier, is_regressor
from sklearn.pipeline import Pipeline

from lecturekit.arrays import Array, centre_rows, unit_rows


def task_of(estimator: Any, task: str = "auto") -> str:
    """The task that ``estimator`` solves, or ``task`` if there is no estimator."""
    if estimator is None:
        return task
    if isinstance(estimator, type) or not hasattr(estimator, "__sklearn_tags__"):
        raise ValueError(
            "estimator must be a scikit-learn estimator such as LinearRegression(), "
            f"not {estimator!r}."
        )
    if not (is_classifier(estimator) or is_regressor(estimator)):
        return task
    own = "classification" if is_classifier(estimator) else "regression"
    if task not in ("auto", own):
        raise ValueError(f"task is {task!r}, but estimator does {own}. Change one of them.")
    return own


def last_step(estimator: Any) -> Any:
    """The model at the end of a pipeline, or the estimator itself."""
    return last_step(estimator[-1]) if isinstance(estimator, Pipeline) else estimator


def standardised(X: Array) -> Array:
    """Columns with mean 0 and variance 1; a constant column becomes zeros."""
    return unit_rows(centre_rows(X.T)).T * np.sqrt(len(X))
