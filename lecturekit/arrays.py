"""Array types, and operations on rows that hold in any units."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
#: An array, list, sparse matrix, Series or DataFrame.
Data: TypeAlias = Any
Seed: TypeAlias = int | np.random.Generator | None

#: Numbers worked on at a time: enough to hide Python's overhead, few enough to stay in the cache.
BLOCK_NUMBERS = 2**17


def blocks(count: int, numbers_each: int, *, least: int = 1) -> list[slice]:
    """Split ``count`` items into runs of a convenient size, each of at least ``least`` items."""
    size = max(least, BLOCK_NUMBERS // max(1, numbers_each))
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


def row_squares(Y: Array) -> Array:
    """The sum of squares of each row."""
    return np.einsum("...j,...j->...", Y, Y)


def centre_rows(Y: Array) -> Array:
    """Subtract each row's mean. A constant row becomes exactly zero."""
    centred = Y - Y[..., :1]
    centred -= centred @ np.full((Y.shape[-1], 1), 1 / Y.shape[-1])
    return centred


def unit_rows(Y: Array) -> Array:
    """Scale each row to length 1; a row of zeros stays as it is."""
    with np.errstate(over="ignore", under="ignore"):
        squares = row_squares(Y)
    if np.any((squares < 1e-200) | (squares > 1e200)):  # the squares vanished or overflowed
        Y = np.ldexp(Y, -np.frexp(np.abs(Y).max(axis=-1, keepdims=True))[1])
        squares = row_squares(Y)
    return Y / np.sqrt(np.where(squares > 0, squares, 1))[..., None]


def row_lengths(Y: Array) -> Array:
    """The length of each row, as a column, even where its square would overflow."""
    return np.vecdot(Y, unit_rows(Y))[..., None]


def residuals(Y: Array, basis: Array) -> Array:
    """The rows less their means and their parts along a centred, orthonormal ``basis`` of rows."""
    centred = centre_rows(Y)
    if not len(basis):
        return centred
    left = centred - centred @ basis.T @ basis
    # A row that the basis explains wholly keeps only rounding errors, and becomes exactly zero.
    return left * (row_lengths(left) > 1e-12 * row_lengths(centred))


def with_rows(Y: Array, rows: Array, new: Array) -> Array:
    """A copy of ``Y`` in which ``new`` replaces the given rows."""
    changed = Y.copy()
    changed[rows] = new
    return changed


def magnitude(Y: Array) -> float:
    """A power of two near the largest entry: dividing by it is exact and keeps squares finite."""
    return float(np.ldexp(1.0, int(np.frexp(max(Y.max(), -Y.min()))[1]) - 1))
