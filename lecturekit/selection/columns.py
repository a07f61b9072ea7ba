"""Work on all features at once: in blocks that fit the cache, as ranks, or as categories."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from lecturekit.arrays import Array, Data, row_squares, unit_rows
from lecturekit.inputs import as_pandas, holds_missing_calls

BLOCK_NUMBERS = 2**16


def by_blocks(compute: Callable[[Array], Array], X: Array) -> Array:
    """Apply ``compute`` to blocks of features, given as rows, and join along the last axis."""
    step = max(1, BLOCK_NUMBERS // len(X))
    blocks = (X[:, start : start + step].T for start in range(0, X.shape[1], step))
    return np.concatenate([compute(block) for block in blocks], axis=-1)


def varies(X: Array) -> Array:
    """Which columns are not constant."""
    differs = np.any(X[:8] != X[0], axis=0)
    differs[~differs] = np.any(X[:, ~differs] != X[0, ~differs], axis=0)
    return differs


def shifted_with_lengths(rows: Array) -> tuple[Array, Array]:
    """Each row less its first value, and its length about its mean (1 if it is constant).

    Against a centred vector, a shifted row is as good as a centred one, and takes half the time.
    """
    shifted = rows - rows[:, :1]
    with np.errstate(over="ignore", under="ignore"):
        squares = row_squares(shifted)
    extreme = (squares < 1e-200) | (squares > 1e200)
    if extreme.any():
        shifted[extreme] = unit_rows(shifted[extreme])
        squares[extreme] = row_squares(shifted[extreme])
    n = rows.shape[1]
    squares -= (shifted @ np.ones(n)) ** 2 / n
    return shifted, np.sqrt(np.where(squares > 0, squares, 1))


def correlations(X: Array, basis: Array) -> Array:
    """The correlation of each centred unit column of ``basis`` (rows) with each feature."""

    def of_block(rows: Array) -> Array:
        shifted, lengths = shifted_with_lengths(rows)
        return basis.T @ shifted.T / lengths

    return np.clip(by_blocks(of_block, X), -1, 1)


def sorted_ranks(rows: Array) -> tuple[Array, Array]:
    """The order that sorts each row, and the ranks 1…n in that order. Ties share their mean."""
    rows, n = np.ascontiguousarray(rows), rows.shape[1]
    order, first = _order_and_run_starts(rows)
    if first.all():
        return order, np.broadcast_to(np.arange(1.0, n + 1), rows.shape)
    starts = np.flatnonzero(first)
    lengths = np.diff(starts, append=first.size)
    return order, np.repeat(starts % n + (lengths + 1) / 2, lengths).reshape(rows.shape)


def category_codes(rows: Array) -> Array:
    """Number the distinct values of each row 0, 1, … from the smallest."""
    order, first = _order_and_run_starts(np.ascontiguousarray(rows))
    return unsorted(np.cumsum(first, axis=1) - 1, order)


def unsorted(values: Array, order: Array) -> Array:
    """Put ``values``, listed in sorted order, back in the order of the observations."""
    result = np.empty(values.shape, values.dtype)
    np.put_along_axis(result, order, values, axis=1)
    return result


def _order_and_run_starts(rows: Array) -> tuple[Array, Array]:
    ascending = np.sort(rows, axis=1)
    first = np.ones(rows.shape, dtype=bool)
    np.not_equal(ascending[:, 1:], ascending[:, :-1], out=first[:, 1:])
    return np.argsort(rows, axis=1), first


def contingency(codes: Array, other: Array) -> Array:
    """For each row of ``codes``, its table of counts against ``other``."""
    m, levels, classes = len(codes), int(codes.max()) + 1, int(other.max()) + 1
    cells = (np.arange(m)[:, None] * levels + codes) * classes + other
    return np.bincount(cells.ravel(), minlength=m * levels * classes).reshape(m, levels, classes)


def expected_counts(tables: Array) -> Array:
    """What each table would hold if its rows and columns were independent."""
    by_row, by_column = tables.sum(axis=2, keepdims=True), tables.sum(axis=1, keepdims=True)
    return by_row * by_column / np.maximum(by_row.sum(axis=1, keepdims=True), 1)


def mutual_information(tables: Array) -> Array:
    """Σ P(a, b) log[P(a, b) / P(a)P(b)] for each table of counts."""
    ratio = np.divide(tables, expected_counts(tables), out=np.ones(tables.shape), where=tables > 0)
    return np.sum(tables * np.log(ratio), axis=(1, 2)) / tables[0].sum()


def categories_as_numbers(X: Data) -> Data:
    """Replace columns of text, categories or genotypes by numbers, leaving NaN as it is."""
    X = as_pandas(X, "X")
    if holds_missing_calls(X):
        return X.astype(float)
    if not isinstance(X, pd.DataFrame):
        is_text = not hasattr(X, "toarray") and np.asarray(X).dtype.kind in "OUS"
        return categories_as_numbers(pd.DataFrame(X)).to_numpy() if is_text else X
    if all(dtype.kind in "biuf" for dtype in set(X.dtypes)):
        return X
    codes = np.column_stack([pd.factorize(column)[0] for _, column in X.items()])
    return pd.DataFrame(np.where(codes < 0, np.nan, codes), X.index, X.columns)
