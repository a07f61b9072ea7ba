"""The two sums that take Relief's time. Large ones are compiled where Numba is installed."""

from functools import cache
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

import numpy as np
from scipy.spatial.distance import cdist, pdist, squareform

from lecturekit.arrays import Array, row_squares

#: Below this many differences, SciPy is as quick, and Numba need not be loaded.
WORTH_COMPILING = 2**20
BLOCK_NUMBERS = 2**16


@cache
def compiled_loops() -> ModuleType | None:
    """The compiled loops, or None on an Intel Mac, for which Numba has no wheel."""
    return import_module("lecturekit.selection.compiled") if find_spec("numba") else None


def compiled(n: int, p: int) -> ModuleType | None:
    """The compiled loops, if they exist and pay for ``n`` observations of ``p`` features."""
    return compiled_loops() if n * n * p >= WORTH_COMPILING else None


def distances(Z: Array, rows: Array, power: int) -> Array:
    """Σ |difference| ** ``power`` from each of ``rows``, in ascending order, to all of ``Z``."""
    everyone = len(rows) == len(Z)
    if power == 1 and (loops := compiled(*Z.shape)):
        single = np.ascontiguousarray(Z, dtype=np.float32)
        return loops.manhattan(single if everyone else single[rows], single, everyone)
    if power == 2:
        squares = row_squares(Z)
        D = np.abs(squares[rows, None] + squares - 2 * ((Z if everyone else Z[rows]) @ Z.T))
    else:
        D = squareform(pdist(Z, "cityblock")) if everyone else cdist(Z[rows], Z, "cityblock")
    # Single precision keeps equal distances equal, whatever the rounding of the units.
    return D.astype(np.float32)


def weighted_differences(Z: Array, a: Array, b: Array, weights: Array, power: int) -> Array:
    """For each feature, the sum over pairs of weight × |Z[a] − Z[b]| ** ``power``."""
    if power == 1 and (loops := compiled(*Z.shape)):
        return loops.weighted_differences(np.ascontiguousarray(Z), a, b, weights)
    step = max(1, BLOCK_NUMBERS // max(1, Z.shape[1]))
    parts = (slice(start, start + step) for start in range(0, len(a), step))
    sums = (weights[part] @ np.abs(Z[a[part]] - Z[b[part]]) ** power for part in parts)
    return sum(sums, np.zeros(Z.shape[1]))
