"""Nested cross-validation: tune a selector on training rows, and score it on rows it never saw."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression, RidgeCV
from sklearn.model_selection import ParameterGrid
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.validation import has_fit_parameter

from lecturekit.arrays import Array, Data
from lecturekit.selection.learners import columns_of, has_steps, seeded
from lecturekit.selection.validation import Fold, guess_for, make_folds, scorer_for


@dataclass
class Contest:
    """The data and the rules that all selectors share. ``y`` holds codes into ``classes``."""

    X: Data
    y: Array
    classes: Array | None
    groups: Array | None
    model: Any
    scoring: Any
    seed: int

    def __post_init__(self) -> None:
        self.labels = self.y if self.classes is None else self.classes[self.y]
        # Only a model with steps may pick columns by name. Checking thousands of names is slow.
        self.by_name = has_steps(self.model)
        if self.model is None:
            ridge, logistic = RidgeCV(np.logspace(-3, 4, 15)), LogisticRegression(max_iter=1000)
            self.model = make_pipeline(
                StandardScaler(), ridge if self.classes is None else logistic
            )
        self.scorer = scorer_for(self.model, self.scoring, self.labels)

    def tune(self, selector: Any, grid: Any, rows: Array, cv: int) -> dict[str, Any]:
        """The settings of ``grid`` that score best on inner folds of ``rows``."""
        options = list(ParameterGrid(grid))
        if len(options) == 1:
            return options[0]
        groups = None if self.groups is None else self.groups[rows]
        inner = make_folds(cv, rows, self.y[rows], groups, self.classes is not None, self.seed)
        scores = [[self.score(selector, o, rows[a], rows[b])[0] for a, b in inner] for o in options]
        means = pd.DataFrame(scores).mean(axis=1).to_numpy()  # over the folds that have a score
        if np.isnan(means).all():
            raise ValueError("The inner folds are too small to be scored. Lower inner_cv.")
        return options[np.isclose(means, np.nanmax(means), 1e-12, 0).argmax()]

    def score(self, selector: Any, settings: Any, train: Array, test: Array) -> tuple[float, Array]:
        """Select and fit on ``train``. Give the score on ``test``, and which features were kept."""
        kept = np.ones(self.X.shape[1], dtype=bool)
        parts = [self.X.take(train, axis=0), self.X.take(test, axis=0)]
        if selector is not None:
            groups = {} if self.groups is None else _to_group_takers(selector, self.groups[train])
            selector = self._copy(clone(selector).set_params(**settings))
            kept = _support(selector.fit(parts[0], self.labels[train], **groups), self.X)
        parts = [_prepared(selector, kept, part) for part in parts]
        seen, unseen = parts if self.by_name else map(np.asarray, parts)
        model = self._copy(self.model) if kept.any() else guess_for(self.model)
        return self.scorer(model.fit(seen, self.labels[train]), unseen, self.labels[test]), kept

    def chance(self, folds: list[Fold]) -> float:
        """The mean score of a model that uses no features."""
        X, y = self.X, self.labels
        guess = guess_for(self.model).fit(X, y)
        scores = [self.scorer(guess, X.take(rows, axis=0), y[rows]) for _, rows in folds]
        return float(pd.Series(scores).mean())

    def _copy(self, estimator: Any) -> Any:
        """A seeded copy that reads every part of y the way the whole was read."""
        tasks = {
            name: "regression" if self.classes is None else "classification"
            for name, value in estimator.get_params().items()
            if name.rpartition("__")[2] == "task" and value == "auto"
        }
        return seeded(estimator, self.seed, keep_own=True).set_params(**tasks)


def _prepared(selector: Any, kept: Array, X: Data) -> Data:
    """What the model gets: the kept columns, as a pipeline has imputed or encoded them."""
    if not (isinstance(selector, Pipeline) and kept.any()):
        return columns_of(X, kept)
    prepared = selector.transform(X)
    return prepared.toarray() if hasattr(prepared, "toarray") else prepared


def _to_group_takers(selector: Any, groups: Array) -> dict[str, Array]:
    """Arguments of ``fit`` that hand ``groups`` to each step that makes folds of its own."""
    if not isinstance(selector, Pipeline):
        takes_groups = hasattr(selector, "fit") and has_fit_parameter(selector, "groups")
        return {"groups": groups} if takes_groups else {}
    steps = ((name, _to_group_takers(step, groups)) for name, step in selector.steps)
    return {f"{name}__{key}": groups for name, arguments in steps for key in arguments}


def _support(fitted: Any, X: Data) -> Array:
    """Which columns of ``X`` a fitted selector, or pipeline, passes on in some form."""
    if not isinstance(fitted, Pipeline):
        return np.asarray(fitted.get_support())
    is_named = isinstance(X, pd.DataFrame) and all(isinstance(name, str) for name in X.columns)
    names = list(X.columns) if is_named else [f"x{j}" for j in range(X.shape[1])]
    known = set(names)
    sources = {_source(output, known) for output in fitted.get_feature_names_out(names)}
    return np.array([name in sources for name in names])


def _source(output: str, names: set[str]) -> str:
    """The column behind a name such as "age", "onehot__sex_male" or "missingindicator_age"."""
    starts = [found.end() for found in re.finditer("^|__|missingindicator_", output)]
    ends = [found.start() for found in re.finditer("_|$", output)]
    pieces = [output[start:end] for start in reversed(starts) for end in ends]
    if not (found := [piece for piece in pieces if piece in names]):
        raise ValueError(
            "A pipeline in selectors may impute, scale, encode and choose among the features, "
            f"but not make new ones such as {output!r}."
        )
    return max(found, key=len)
