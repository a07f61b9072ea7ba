"""The two sources of importance for Boruta: its own forest, and any other estimator."""

from functools import partial
from math import isqrt
from typing import Any

import numpy as np
from scipy.stats import rankdata
from sklearn import clone, config_context
from sklearn.tree import ExtraTreeRegressor

from lecturekit.arrays import Array
from lecturekit.resampling.rounds import run_rounds
from lecturekit.selection.importance import error_rises, mean_and_z
from lecturekit.selection.learners import last_step, standardise

TREES_PER_BATCH = 25


class ForestImportance:
    """Z scores of out-of-bag permutation importance, from extra trees grown one at a time."""

    def __init__(self, y: Array, task: str, n_trees: int | None, n_jobs: int | None) -> None:
        self.n_trees, self.n_jobs = n_trees, n_jobs
        if task == "regression":
            # Rounded, so that the last digits of y's unit do not break ties between splits.
            targets = standardise(y[:, None])[0].astype(np.float32)
        else:
            # Squared error on class indicators is the Gini criterion. Two classes need just one.
            targets = np.equal.outer(y, np.arange(y.max() + 1) if y.max() > 1 else [1])
        self.targets = np.ascontiguousarray(targets, dtype=float)

    @staticmethod
    def rescale(X: Array) -> Array:
        """Ranks, so that random thresholds fall among the data whatever their units and skew."""
        return rankdata(X, axis=0).astype(np.float32)

    def __call__(self, X: Array, rng: np.random.Generator) -> Array:
        # The more columns there are, the less often each is offered to a split.
        n_trees = self.n_trees or int(np.clip(25 * np.sqrt(X.shape[1]), 100, 500))
        grow = partial(_grow_trees, np.ascontiguousarray(X), self.targets)
        batches = run_rounds(
            grow, n_trees, batch=TREES_PER_BATCH, rng=rng, n_jobs=self.n_jobs, label="Trees"
        )
        return mean_and_z(rises for batch in batches for rises in batch)[1]


def _grow_trees(X: Array, targets: Array, count: int, rng: np.random.Generator) -> list[Array]:
    """Grow each tree on a random half of the rows, and test its features on the other half."""
    n, p = X.shape
    # Random thresholds need no sorting, which pays for offering more columns to each split.
    tree = ExtraTreeRegressor(
        max_features=max(isqrt(p), min(p // 3, isqrt(9 * p))),
        min_samples_leaf=int(np.clip(np.log2(n / 15), 1, 5)),
        random_state=np.random.RandomState(rng.bit_generator),
    )
    rises = []
    with config_context(skip_parameter_validation=True, assume_finite=True):
        for _ in range(count):
            rows = rng.permutation(n)
            bag, out_of_bag = rows[n // 2 :], rows[: n // 2]
            if p < 5000:
                tree.fit(X[bag], targets[bag], check_input=False)
            else:  # copying the rows would take longer than growing the tree
                tree.fit(X, targets, np.bincount(bag, minlength=n), check_input=False)
            rises.append(error_rises(tree, X, targets, out_of_bag, rng))
    return rises


class EstimatorImportance:
    """The ``feature_importances_``, or the size of the ``coef_``, of a fresh fit."""

    def __init__(self, estimator: Any, y: Array) -> None:
        self.estimator, self.y = estimator, y

    @staticmethod
    def rescale(X: Array) -> Array:
        """Standardised columns, whose coefficients can be compared."""
        return standardise(X)[0]

    def __call__(self, X: Array, rng: np.random.Generator) -> Array:
        model = clone(self.estimator)
        # With one fixed seed, every round would repeat the same luck.
        seeds = [name for name in model.get_params() if name.endswith("random_state")]
        model.set_params(**{name: int(rng.integers(2**31)) for name in seeds})
        fitted = last_step(model.fit(X, self.y))
        if hasattr(fitted, "feature_importances_"):
            importance = np.asarray(fitted.feature_importances_, dtype=float)
        elif hasattr(fitted, "coef_"):
            importance = np.linalg.norm(np.atleast_2d(fitted.coef_), axis=0)
        else:
            raise ValueError(
                f"estimator must have feature_importances_ or coef_, but {type(fitted).__name__} "
                "has neither. Leave estimator out, or use ForwardSelection, which takes any model."
            )
        if importance.shape != X.shape[1:] or not np.isfinite(importance).all():
            raise ValueError(
                f"estimator must give a finite importance to each of {X.shape[1]} columns, "
                "features and shadows. Remove any step that adds or drops columns."
            )
        return importance
