"""Numba's versions of the inner loops of Relief and of permutation importance."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba import njit

from lecturekit.arrays import Array


class Compiled:
    """A function that Numba compiles when it is first called, and keeps on disk if it can."""

    def __init__(self, function: Callable[..., Array]) -> None:
        self.function = function
        self.ready: Callable[..., Array] | None = None

    def __call__(self, *arguments: Any) -> Array:
        options: dict[str, Any] = {"nogil": True, "fastmath": True}
        try:
            self.ready = self.ready or njit(self.function, cache=True, **options)
            return self.ready(*arguments)
        except Exception:  # A cache that is read-only, full or damaged raises errors of any kind.
            self.ready = njit(self.function, **options)
            return self.ready(*arguments)


@Compiled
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


@Compiled
def weighted_differences(Z: Array, a: Array, b: Array, weights: Array) -> Array:
    """For each feature, the sum over pairs of weight × |Z[a] − Z[b]|."""
    sums = np.zeros(Z.shape[1])
    for pair in range(len(a)):
        one, other, weight = Z[a[pair]], Z[b[pair]], weights[pair]
        for f in range(len(sums)):
            sums[f] += weight * abs(one[f] - other[f])
    return sums


@Compiled
def walk(
    left: Array,
    right: Array,
    feature: Array,
    threshold: Array,
    values: Array,
    X: Array,
    targets: Array,
    rows: Array,
    donors: Array,
) -> Array:
    """A tree's rises in error. A row is followed again only where its donor turns it aside."""
    rises, turned = np.zeros(X.shape[1]), np.full(X.shape[1], -1)
    for i in range(len(rows)):
        row, donor, leaf = rows[i], donors[i], 0
        while left[leaf] >= 0:
            leaf = left[leaf] if X[row, feature[leaf]] <= threshold[leaf] else right[leaf]
        node = 0
        while node != leaf:
            j = feature[node]
            goes_left = X[row, j] <= threshold[node]
            if turned[j] != i and goes_left != (X[donor, j] <= threshold[node]):
                turned[j], other = i, node
                while left[other] >= 0:
                    x = X[donor if feature[other] == j else row, feature[other]]
                    other = left[other] if x <= threshold[other] else right[other]
                for k in range(targets.shape[1]):
                    truth = targets[row, k]
                    rises[j] += (values[other, k] - truth) ** 2 - (values[leaf, k] - truth) ** 2
            node = left[node] if goes_left else right[node]
    return rises
