"""Compare selectors under nested cross-validation: score, stability, time and mistakes."""

from collections.abc import Mapping
from dataclasses import dataclass
from time import perf_counter
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn.base import clone, is_classifier
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.linear_model import LogisticRegression, RidgeCV
from sklearn.metrics import check_scoring
from sklearn.model_selection import ParameterGrid
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

from lecturekit.arrays import Array, Data, Seed
from lecturekit.inputs import Matrix, aligned, as_matrix, check_count
from lecturekit.progress import progress
from lecturekit.selection.folds import Fold, make_folds, seed_from
from lecturekit.selection.learners import last_step
from lecturekit.selection.target import as_target
from lecturekit.summary import Summarised, Summary

if TYPE_CHECKING:
    from matplotlib.figure import Figure

__all__ = ["SelectorComparison", "compare_selectors"]


@dataclass(frozen=True, repr=False, eq=False)
class SelectorComparison(Summarised):
    """How each selector did on folds that it never saw.

    Attributes
    ----------
    folds
        A row for each selector and outer fold: ``score``, ``features`` kept, ``seconds`` to tune
        and fit, the ``settings`` chosen and, if the truth was given, ``false`` and ``missed``.
    frequency
        Features × selectors: the share of the outer folds in which a feature was kept.
    scoring
        The name of the score.
    """

    folds: pd.DataFrame
    frequency: pd.DataFrame
    scoring: str

    def to_frame(self) -> pd.DataFrame:
        """A row for each selector: the means over the folds, the score's SD, and stability.

        Stability is 1 if every fold keeps the same features and about 0 if they agree no more than
        random sets of that size would (Nogueira, Sechidis and Brown, 2018). It is NaN if every
        fold keeps all features, or none.
        """
        by_selector = self.folds.drop(columns="settings").groupby(level="selector", sort=False)
        table, count = by_selector.mean(), len(self.folds) // self.frequency.shape[1]
        share = self.frequency.mean()
        variance = (self.frequency * (1 - self.frequency)).mean() * count / (count - 1)
        table.insert(1, "score_sd", by_selector["score"].std())
        table.insert(3, "stability", 1 - variance / (share * (1 - share)))
        return table

    def plot(self) -> "Figure":
        """Each selector's scores, the features that it kept, and its stability."""
        from lecturekit import plots

        return plots.selector_comparison(self)

    def _summary(self) -> Summary:
        facts = {}
        for name, row in self.to_frame().iterrows():
            parts = [f"{self.scoring} {row['score']:.2f}", f"{row['features']:.1f} features"]
            if "false" in row:
                parts += [f"{row['false']:.1f} false", f"{row['missed']:.1f} missed"]
            if not np.isnan(row["stability"]):
                parts.append(f"stability {round(row['stability'], 2) + 0:.2f}")
            facts[str(name)] = ", ".join(parts)
        return Summary(f"Means over {len(self.folds) // len(facts)} outer folds", facts)


def compare_selectors(
    selectors: Mapping[str, Any],
    X: Data,
    y: Data,
    *,
    model: Any = None,
    grids: Mapping[str, Mapping[str, Any]] | None = None,
    truth: Data = None,
    scoring: Any = None,
    cv: Any = 5,
    inner_cv: int = 3,
    groups: Data = None,
    rng: Seed = None,
    n_jobs: int | None = None,
) -> SelectorComparison:
    """Score selectors on the same outer folds, doing all selection and tuning inside each.

    Parameters
    ----------
    selectors
        Names and scikit-learn selectors, or pipelines of them, which are copied.
        ``None`` keeps every feature.
    X, y
        Observations × features, and the target.
    model
        Predicts from the kept features; by default standardised logistic or ridge regression.
        If no feature is kept, the commonest class or the mean is predicted.
    grids
        Settings for the inner folds to choose from, such as
        ``{"ANOVA": {"n_features_to_select": [5, 20]}}``. Ties go to the first.
    truth
        True for each relevant feature, such as a simulation's ``relevant``.
    scoring
        A scikit-learn scorer or its name; by default accuracy or R².
    cv, inner_cv
        Numbers of shuffled folds, stratified for classes. ``cv`` may also be a splitter.
    groups
        A label for each row, such as the patient. Rows that share one stay in the same fold.
    rng
        Seeds the folds, and any selector or model that has no ``random_state`` of its own.
    n_jobs
        Fits to run at once.

    Examples
    --------
    >>> import lecturekit as lk
    >>> data = lk.simulate.shifted_means(n_relevant=2, n_noise=8, shift=3, rng=0)
    >>> selectors = {"lasso": lk.PenalizedSelector(2), "all": None}
    >>> result = lk.compare_selectors(selectors, data.X, data.y, truth=data.relevant, rng=0)
    >>> result.to_frame()["false"].tolist()
    [0.0, 8.0]
    """
    data, grids = as_matrix(X, "X"), grids or {}
    _check_selectors(selectors, grids)
    task = "auto" if model is None else "classification" if is_classifier(model) else "regression"
    values, classes = as_target(y, data, task)
    is_classes, seed = classes is not None, seed_from(rng)
    relevant = None if truth is None else _as_truth(truth, data)
    if groups is not None:
        groups = np.asarray(aligned(groups, "groups", data.rows, len(values), "X"))
    if model is None:
        last = LogisticRegression(max_iter=1000) if is_classes else RidgeCV(np.logspace(-3, 4, 15))
        model = make_pipeline(StandardScaler(), last)
    check_count(inner_cv, "inner_cv", 2)
    trial = _Trial(data.values, values, classes, groups, model, scoring, inner_cv, seed)

    # Every selector meets the same outer folds, so that their scores are paired.
    folds = make_folds(cv, values, is_classes, seed, groups)
    if not is_classes and scoring is None and min(len(rows) for _, rows in folds) < 2:
        raise ValueError(
            "R² needs at least 2 rows in each fold. Lower cv, "
            'or use scoring="neg_mean_squared_error".'
        )
    work = [
        delayed(trial.run)(selector, grids.get(name, {}), fold)
        for name, selector in selectors.items()
        for fold in folds
    ]
    outcomes = progress(Parallel(n_jobs, return_as="generator")(work), len(work), "Folds")
    scores, masks, seconds, settings = zip(*outcomes, strict=True)

    kept = np.array(masks)
    table = {"score": scores, "features": kept.sum(axis=1)}
    if relevant is not None:
        table |= {"false": (kept & ~relevant).sum(axis=1), "missed": (~kept & relevant).sum(axis=1)}
    names = pd.Index(list(selectors), name="selector", tupleize_cols=False)
    index = pd.MultiIndex.from_product([names, pd.RangeIndex(1, len(folds) + 1, name="fold")])
    frequency = kept.reshape(len(names), len(folds), -1).mean(axis=1).T
    default = "score" if scoring is not None else "accuracy" if is_classes else "R²"
    return SelectorComparison(
        pd.DataFrame(table | {"seconds": seconds, "settings": settings}, index),
        pd.DataFrame(frequency, data.columns, names),
        scoring if isinstance(scoring, str) else default,
    )


@dataclass(frozen=True)
class _Trial:
    """The data and the rules that all selectors share. ``y`` holds codes into ``classes``."""

    X: Array
    y: Array
    classes: Array | None
    groups: Array | None
    model: Any
    scoring: Any
    inner_cv: int
    seed: int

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
            means = [
                np.mean([self._score(option, model, (train[a], train[b]))[0] for a, b in inner])
                for option in selectors
            ]
            if np.isnan(means).all():
                raise ValueError("The inner folds are too small to be scored. Lower inner_cv.")
            best = int(np.isclose(means, np.nanmax(means), 1e-12, 0).argmax())
        score, kept = self._score(selectors[best], model, fold)
        return score, kept, perf_counter() - start, candidates[best]

    def _score(self, selector: Any, model: Any, fold: Fold) -> tuple[float, Array]:
        train, held_out = fold
        y = self.y if self.classes is None else self.classes[self.y]
        kept = np.ones(self.X.shape[1], dtype=bool)
        if selector is not None:
            kept = _support(clone(selector).fit(self.X[train], y[train]), len(kept))
        guess = DummyRegressor() if self.classes is None else DummyClassifier()
        X = self.X[:, kept]
        model = (clone(model) if kept.any() else guess).fit(X[train], y[train])
        return check_scoring(model, self.scoring)(model, X[held_out], y[held_out]), kept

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


def _support(fitted: Any, p: int) -> Array:
    if not isinstance(fitted, Pipeline):
        return np.asarray(fitted.get_support())
    names = np.array([f"x{j}" for j in range(p)])
    kept = fitted.get_feature_names_out(names).astype(str)
    if not np.isin(kept, names).all():
        raise ValueError(
            "A pipeline in selectors must choose among the features, not make new ones."
        )
    return np.isin(names, kept)


def _check_selectors(selectors: Any, grids: Mapping[str, Any]) -> None:
    if not isinstance(selectors, Mapping) or not selectors:
        raise ValueError('selectors must be a dict such as {"lasso": lk.PenalizedSelector()}.')
    for name, selector in selectors.items():
        last = last_step(selector)
        is_selector = hasattr(last, "get_support") and not isinstance(last, type)
        if selector is not None and not is_selector:
            raise ValueError(
                f"selectors[{name!r}] must be a selector, such as lk.PenalizedSelector(), or None."
            )
    for name in grids:
        if selectors.get(name) is None:
            raise ValueError(
                f"grids has settings for {name!r}, but selectors has no such selector."
            )


def _as_truth(truth: Data, data: Matrix) -> Array:
    p = data.values.shape[1]
    if isinstance(truth, pd.Series) and data.columns is not None and len(truth) == p:
        truth = truth if truth.index.equals(data.columns) else truth.reindex(data.columns)
    mask = np.asarray(truth)
    if mask.shape != (p,) or not pd.Series(mask).isin([True, False]).all():
        raise ValueError(
            f"truth must be True or False for each of the {p} columns of X, under the same labels "
            "if it has any. From a list of names, make it with X.columns.isin(names)."
        )
    return mask.astype(bool)
