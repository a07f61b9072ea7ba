"""Array types, and row operations that hold in any units."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
#: An array, list, sparse matrix, Series or DataFrame.
Data: TypeAlias = Any
Seed: TypeAlias = int | np.random.Generator | None


def row_squares(Y: Array) -> Array:
    """The sum of squares of each row."""
    return np.einsum("...j,...j->...", Y, Y)


def centre_rows(Y: Array) -> Array:
    """Subtract each row's mean. A constant row becomes exactly zero."""
    centred = Y - Y[..., :1]
    centred -= centred @ np.full((Y.shape[-1], 1), 1 / Y.shape[-1])
    return centred


def safe_rows(Y: Array) -> tuple[Array, Array]:
    """Rows, rescaled only if squaring would overflow or vanish; and their sums of squares."""
    with np.errstate(over="ignore", under="ignore"):
        squares = row_squares(Y)
    if np.all((squares > 1e-200) & (squares < 1e200)):
        return Y, squares
    peak = np.abs(Y).max(axis=-1, keepdims=True)
    Y = Y / np.where(peak > 0, peak, 1)
    return Y, row_squares(Y)


def unit_rows(Y: Array) -> Array:
    """Scale each row to length 1; a row of zeros stays as it is."""
    Y, squares = safe_rows(Y)
    return Y / np.sqrt(np.where(squares > 0, squares, 1))[..., None]


def magnitude(Y: Array) -> float:
    """A power of two near the largest entry: dividing by it is exact and keeps squares finite."""
    return float(np.ldexp(1.0, int(np.frexp(max(Y.max(), -Y.min()))[1]) - 1))
