"""Permutation importance: how much worse a model predicts once a feature is shuffled.

It is measured on rows that the model was not grown on, so a split that fitted noise earns nothing.
"""

from collections.abc import Callable
from copy import copy
from math import ceil
from typing import Any

import numpy as np
from sklearn import config_context

from lecturekit.arrays import Array, blocks, row_squares
from lecturekit.rounds import repeat
from lecturekit.selection.columns import standardise

#: Each held-out fold is shuffled until about this many rows are scored, and at most ten times.
SHUFFLED_ROWS = 300


def tree_targets(y: Array, classes: Array | None) -> Array:
    """Columns for a regression tree to predict. Its error on class indicators is Gini's."""
    if classes is None:
        # Rounded, so that the last digits of y's unit do not break ties between splits.
        return standardise(y[:, None])[0].astype(np.float32).astype(float)
    # Two classes need just one indicator.
    return np.equal.outer(y, range(len(classes)) if len(classes) > 2 else [1]).astype(float)


def forest_rises(
    template: Any,
    X: Array,
    targets: Array,
    draw_bag: Callable[[np.random.Generator], Array],
    n_trees: int,
    rng: np.random.Generator,
    n_jobs: int | None,
) -> tuple[Array, Array]:
    """Grow each tree on a bag of rows, and find the rises in its error on the other rows.

    Returns each feature's mean rise over the trees, and the mean of its square.
    scikit-learn's forests take longer to set up a small tree than to grow it.
    """

    def one_tree(rng: np.random.Generator) -> tuple[Array, Array]:
        times_drawn = np.bincount(draw_bag(rng), minlength=len(X))
        bag, tree = np.flatnonzero(times_drawn), copy(template)
        weights = times_drawn[bag] if times_drawn.max() > 1 else None  # Checking them is slow.
        tree.random_state = np.random.RandomState(rng.bit_generator)
        with config_context(skip_parameter_validation=True, assume_finite=True):
            tree.fit(X[bag], targets[bag], weights, check_input=False)
        rises = error_rises(tree, X, targets, np.flatnonzero(times_drawn == 0), rng)
        return np.flatnonzero(rises), rises[rises != 0]  # A tree uses few of many features.

    trees = repeat(one_tree, n_trees, rng, n_jobs, "Trees", len(X))
    (used, rises), p = map(np.concatenate, zip(*trees, strict=True)), X.shape[1]
    return np.bincount(used, rises, p) / n_trees, np.bincount(used, rises**2, p) / n_trees


def error_rises(
    tree: Any, X: Array, targets: Array, rows: Array, rng: np.random.Generator
) -> Array:
    """For each feature, the rise in one tree's mean squared error on ``rows`` when it is shuffled.

    ``X`` is float32, and ``targets`` has a column for each number that the tree predicts.
    """
    nodes, donors, p = tree.tree_, rng.permutation(rows), X.shape[1]
    values, held_out = nodes.value.reshape(nodes.node_count, -1), X.take(rows, axis=0)
    path = nodes.decision_path(held_out)
    before = row_squares(values[path.indices[path.indptr[1:] - 1]] - targets[rows])
    # A prediction can change only if the donor's value turns the row aside at a split on its path.
    i = np.arange(len(rows)).repeat(np.diff(path.indptr))
    j, threshold = nodes.feature.clip(0).take(path.indices), nodes.threshold.take(path.indices)
    turned = (held_out.take(i * p + j) <= threshold) != (X.take(donors[i] * p + j) <= threshold)
    # Predict again, once for each such row i and feature j.
    cells = np.sort((i * p + j)[turned])
    i, j = np.divmod(cells[np.diff(cells, prepend=-1) > 0], p)
    after = np.empty(len(i))
    for part in blocks(len(i), p):
        copies = held_out.take(i[part], axis=0)
        copies[np.arange(len(copies)), j[part]] = X[donors[i[part]], j[part]]
        after[part] = row_squares(values[nodes.apply(copies)] - targets[rows[i[part]]])
    return np.bincount(j, after - before[i], p) / max(1, len(rows))


def z_scores(mean: Array, mean_square: Array, n_trees: int) -> Array:
    """Each feature's mean rise, divided by its standard error; 0 if no tree uses it."""
    # The floor keeps a feature that helps every tree equally at the top, not at 0 / 0.
    variance = np.maximum(mean_square - mean**2, 1e-12 * mean**2)
    return mean / np.sqrt(np.where(variance > 0, variance, 1) / n_trees)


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

    repeats = min(10, ceil(SHUFFLED_ROWS / n))
    shuffled = np.repeat(np.flatnonzero(model.feature_importances_ > 0), repeats)
    before, rises = errors(X[None]), np.zeros(p)
    # A call of predict has a large fixed cost, so the batches are larger than usual.
    for batch in blocks(len(shuffled), X.size // 32):
        features = shuffled[batch]
        copies = np.tile(X, (len(features), 1, 1))
        values = rng.permuted(donors.T[features], axis=1)[:, :n]
        copies[np.arange(len(features)), :, features] = values
        np.add.at(rises, features, errors(copies) - before)
    return rises / repeats
