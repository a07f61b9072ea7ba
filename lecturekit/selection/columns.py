"""Work on all features at once: standardised, as ranks, or as categories."""

from collections.abc import Callable

import numpy as np
from scipy.stats import rankdata

from lecturekit.arrays import Array, blocks, centre_rows, unit_rows


def by_blocks(compute: Callable[[Array], Array], X: Array) -> Array:
    """Apply ``compute`` to blocks of features, given as rows, and join along the last axis."""
    return np.concatenate([compute(X[:, part].T) for part in blocks(X.shape[1], len(X))], axis=-1)


def varies(X: Array) -> Array:
    """Which columns are not constant."""
    return np.any(X[0] != X, axis=0)


def standardise(X: Array) -> tuple[Array, Array, Array]:
    """Columns of mean 0 and SD 1, with their old means and SDs. A constant gets 0s and SD 1."""
    centred = centre_rows(np.ascontiguousarray(X.T))
    rows = unit_rows(centred) * np.sqrt(len(X))
    sd = np.vecdot(rows, centred) / len(X)
    return rows.T, X[0] - centred[:, 0], np.where(sd > 0, sd, 1)


def correlations(X: Array, basis: Array) -> Array:
    """For each centred unit column of ``basis``, a row of its correlations with the features."""
    return by_blocks(lambda rows: basis.T @ unit_rows(centre_rows(rows)).T, X).clip(-1, 1)


def ranks(rows: Array) -> Array:
    """The ranks 1…n within each row; ties share their mean. SciPy's takes over twice as long."""
    rows, n = np.ascontiguousarray(rows), rows.shape[1]
    is_new = np.diff(np.sort(rows), prepend=-np.inf) != 0
    starts = np.flatnonzero(is_new)
    ties, result = np.diff(starts, append=rows.size), np.empty(rows.shape)
    in_order = np.repeat(starts % n + (ties + 1) / 2, ties).reshape(rows.shape)
    np.put_along_axis(result, np.argsort(rows), in_order, axis=1)
    return result


def category_codes(rows: Array) -> Array:
    """Number the distinct values of each row 0, 1, … from the smallest."""
    return rankdata(rows, "dense", axis=1).astype(int) - 1


def contingency(codes: Array, other: Array) -> Array:
    """For each row of ``codes``, its table of counts against ``other``."""
    m, levels, classes = len(codes), int(codes.max()) + 1, int(other.max()) + 1
    cells = (np.arange(m)[:, None] * levels + codes) * classes + other
    return np.bincount(cells.ravel(), minlength=m * levels * classes).reshape(m, levels, classes)


def expected_counts(tables: Array) -> Array:
    """What each table would hold if its rows and columns were independent."""
    by_row, by_column = tables.sum(axis=2, keepdims=True), tables.sum(axis=1, keepdims=True)
    return by_row * by_column / np.maximum(by_row.sum(axis=1, keepdims=True), 1)
