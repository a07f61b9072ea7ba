"""What a selector needs to know about a scikit-learn estimator that it is given."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone, is_classifier, is_regressor
from sklearn.pipeline import Pipeline

from lecturekit.arrays import Data
from lecturekit.inputs import Matrix, as_matrix, as_pandas, labelled


def task_of(estimator: Any, task: str = "auto") -> str:
    """The task that ``estimator`` solves, or ``task`` if it is neither kind of model."""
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


def has_steps(estimator: Any) -> bool:
    """Whether an estimator holds others, as a pipeline does, and so may prepare its own input."""
    return hasattr(estimator, "get_params") and any("__" in key for key in estimator.get_params())


def table_for(X: Data, *estimators: Any) -> tuple[Data, Matrix]:
    """``X`` as ``estimators`` should get it, with its names; and a Matrix to align ``y`` with.

    Pipelines get it untouched, since they may impute gaps or encode text. Others need numbers.
    """
    X = as_pandas(X, "X")
    is_table = isinstance(X, pd.DataFrame | np.ndarray) and X.ndim == 2 and X.size > 0
    if is_table and not np.ma.isMaskedArray(X) and all(map(has_steps, estimators)):
        return X, Matrix(np.broadcast_to(0.0, X.shape), *getattr(X, "axes", ()))
    data = as_matrix(X, "X")
    return labelled(data.values, data.rows, data.columns), data


def columns_of(X: Data, columns: Any) -> Data:
    """Columns of an array or a DataFrame, by position."""
    return X.iloc[:, columns] if isinstance(X, pd.DataFrame) else X[:, columns]


def seeded(estimator: Any, seed: int, *, keep_own: bool = False) -> Any:
    """An unfitted copy with ``seed`` in every step, or only in those that have none."""
    names = [
        name
        for name, value in estimator.get_params().items()
        if name.endswith("random_state") and (value is None or not keep_own)
    ]
    return clone(estimator).set_params(**dict.fromkeys(names, seed))
