"""Numba's versions of the sums in ``distances``."""

import numpy as np
from numba import njit

from lecturekit.arrays import Array


@njit(cache=True, nogil=True, fastmath=True)
def manhattan(A: Array, B: Array, symmetric: bool) -> Array:
    """Manhattan distances between the rows of two float32 matrices."""
    m, n = len(A), len(B)
    D = np.empty((m, n), np.float32)
    # Four rows at a time, so that each number read from B is used four times.
    for i in range(0, m, 4):
        i1, i2, i3 = min(i + 1, m - 1), min(i + 2, m - 1), min(i + 3, m - 1)
        for j in range(i if symmetric else 0, n):
            d0 = d1 = d2 = d3 = np.float32(0)
            for f in range(A.shape[1]):
                d0 += abs(A[i, f] - B[j, f])
                d1 += abs(A[i1, f] - B[j, f])
                d2 += abs(A[i2, f] - B[j, f])
                d3 += abs(A[i3, f] - B[j, f])
            D[i, j], D[i1, j], D[i2, j], D[i3, j] = d0, d1, d2, d3
            if symmetric:
                D[j, i], D[j, i1], D[j, i2], D[j, i3] = d0, d1, d2, d3
    return D


@njit(cache=True, nogil=True, fastmath=True)
def weighted_differences(Z: Array, a: Array, b: Array, weights: Array) -> Array:
    """For each feature, the sum over pairs of weight × |Z[a] − Z[b]|."""
    sums = np.zeros(Z.shape[1])
    for pair in range(len(a)):
        one, other, weight = Z[a[pair]], Z[b[pair]], weights[pair]
        for f in range(len(sums)):
            sums[f] += weight * abs(one[f] - other[f])
    return sums
