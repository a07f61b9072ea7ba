"""Out-of-bag permutation importance: how much worse a tree predicts once a feature is shuffled.

A tree's out-of-bag rows are those it was not grown on, so a split that fitted noise earns nothing.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np

from lecturekit.arrays import Array, Seed, row_squares
from lecturekit.selection.distances import compiled_loops


def oob_importance(
    forest: Any, X: Array, y: Array, *, scaled: bool = False, rng: Seed = None
) -> Array:
    """The mean rise in the trees' out-of-bag error when each feature is shuffled.

    Parameters
    ----------
    forest : a fitted scikit-learn random forest, or extra trees with ``bootstrap=True``
    X, y : the checked arrays that it was fitted on
    scaled : bool
        Divide by the standard error over the trees, which gives Boruta's Z score.
    rng : seed or Generator

    Returns
    -------
    ndarray
        One number per feature. The error is the mean squared error, or for classes half the Brier
        score, which is the share misclassified when the trees are fully grown.
    """
    if not forest.bootstrap:
        raise ValueError("Out-of-bag importance needs a forest grown with bootstrap=True.")
    generator = np.random.default_rng(rng)
    X = np.asarray(X, dtype=np.float32, order="C")
    is_classifier = hasattr(forest, "classes_")
    targets = np.equal.outer(y, forest.classes_) if is_classifier else np.reshape(y, (-1, 1))
    targets = np.ascontiguousarray(targets, dtype=float)
    bags = (np.bincount(bag, minlength=len(X)) for bag in forest.estimators_samples_)
    mean, z = mean_and_z(
        error_rises(tree, X, targets, np.flatnonzero(bag == 0), generator)
        for tree, bag in zip(forest.estimators_, bags, strict=True)
    )
    return z if scaled else mean / (2 if is_classifier else 1)


def mean_and_z(rises: Iterable[Array]) -> tuple[Array, Array]:
    """The mean over the trees, and that mean over its standard error (0 for an unused feature)."""
    count, total, squares = 0, np.zeros(()), np.zeros(())
    for rise in rises:
        count, total, squares = count + 1, total + rise, squares + rise * rise
    mean = total / count
    # The floor keeps a feature that helps every tree equally at the top, not at 0 / 0.
    variance = np.maximum(squares / count - mean**2, 1e-12 * mean**2)
    return mean, mean / np.sqrt(np.where(variance > 0, variance, 1) / count)


def error_rises(
    tree: Any, X: Array, targets: Array, rows: Array, rng: np.random.Generator
) -> Array:
    """For each feature, the rise in one tree's squared error on ``rows`` when it is shuffled.

    ``X`` is float32, and ``targets`` has a column for each number that the tree predicts.
    """
    nodes, donors = tree.tree_, rng.permutation(rows)
    values = nodes.value.reshape(nodes.node_count, -1)
    if (loops := compiled_loops()) is None:
        rises = _predict_again(nodes, values, X, targets, rows, donors)
    else:
        splits = nodes.children_left, nodes.children_right, nodes.feature, nodes.threshold
        rises = loops.walk(*splits, values, X, targets, rows, donors)
    return rises / max(1, len(rows))


def _predict_again(
    nodes: Any, values: Array, X: Array, targets: Array, rows: Array, donors: Array
) -> Array:
    """The definition: give each row its donor's value of one feature, and predict again."""
    held_out, truth, rises = X[rows], targets[rows], np.zeros(X.shape[1])
    before = row_squares(values[nodes.apply(held_out)] - truth)
    for j in np.unique(nodes.feature[nodes.feature >= 0]):
        held_out[:, j] = X[donors, j]
        rises[j] = np.sum(row_squares(values[nodes.apply(held_out)] - truth) - before)
        held_out[:, j] = X[rows, j]
    return rises
