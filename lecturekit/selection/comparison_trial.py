"""One selector on one outer fold of a comparison: tune it, select, and score the model."""

import re
from dataclasses import dataclass
from time import perf_counter
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.model_selection import ParameterGrid
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import has_fit_parameter

from lecturekit.arrays import Array, Data
from lecturekit.selection.folds import Fold, make_folds
from lecturekit.selection.learners import columns_of
from lecturekit.selection.scoring import guess_for
from lecturekit.threads import one_thread


@dataclass(frozen=True)
class Trial:
    """The data and the rules that all selectors share. ``y`` holds codes into ``classes``."""

    X: Data
    y: Array
    classes: Array | None
    groups: Array | None
    model: Any
    #: Whether the model may pick columns by name. Checking thousands of names is slow.
    by_name: bool
    scorer: Any
    inner_cv: int
    seed: int

    @one_thread()
    def run(self, selector: Any, grid: Any, fold: Fold) -> tuple[float, Array, float, Any]:
        """One outer fold: tune on its training rows, select on them, and score on the rest."""
        start, train = perf_counter(), fold[0]
        candidates = list(ParameterGrid(grid))
        selectors = [
            None if selector is None else self._copy(clone(selector).set_params(**settings))
            for settings in candidates
        ]
        model, best = self._copy(self.model), 0
        if len(candidates) > 1:
            groups = None if self.groups is None else self.groups[train]
            is_classes = self.classes is not None
            inner = make_folds(self.inner_cv, self.y[train], is_classes, self.seed, groups)
            scores = [
                [self._score(option, model, (train[a], train[b]))[0] for a, b in inner]
                for option in selectors
            ]
            means = pd.DataFrame(scores).mean(axis=1).to_numpy()  # over the folds that have one
            if np.isnan(means).all():
                raise ValueError("The inner folds are too small to be scored. Lower inner_cv.")
            best = int(np.isclose(means, np.nanmax(means), 1e-12, 0).argmax())
        score, kept = self._score(selectors[best], model, fold)
        return score, kept, perf_counter() - start, candidates[best]

    def _score(self, selector: Any, model: Any, fold: Fold) -> tuple[float, Array]:
        y = self.y if self.classes is None else self.classes[self.y]
        y_train, y_test = (y[rows] for rows in fold)
        kept = np.ones(self.X.shape[1], dtype=bool)
        if selector is not None:
            groups = {} if self.groups is None else _to_group_takers(selector, self.groups[fold[0]])
            selector = clone(selector).fit(self.X.take(fold[0], axis=0), y_train, **groups)
            kept = _support(selector, self.X)
        train, test = (_prepared(selector, kept, self.X.take(rows, axis=0)) for rows in fold)
        if not self.by_name:
            train, test = np.asarray(train), np.asarray(test)
        model = (clone(model) if kept.any() else guess_for(model)).fit(train, y_train)
        return self.scorer(model, test, y_test), kept

    def _copy(self, estimator: Any) -> Any:
        """A seeded copy that reads every part of y the way the whole was read."""
        settings = estimator.get_params()
        changes: dict[str, Any] = {
            name: self.seed
            for name, value in settings.items()
            if name.endswith("random_state") and value is None
        }
        for name, value in settings.items():
            if name.rpartition("__")[2] == "task" and value == "auto":
                changes[name] = "regression" if self.classes is None else "classification"
        return clone(estimator).set_params(**changes)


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
