"""Relief's comparisons: each observation's nearest neighbours, and the weight that each gets."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist, pdist, squareform
from sklearn.metrics.pairwise import euclidean_distances

from lecturekit.arrays import Array, blocks
from lecturekit.rounds import progress


class Neighbours(NamedTuple):
    """Each observation's neighbours, and their weights: below 0 for hits, above 0 for misses."""

    positions: Array
    weights: Array


def hits_and_misses(Z: Array, y: Array, k: int, power: int = 1) -> Neighbours:
    """Each row's ``k`` nearest neighbours in every class.

    The hits of a row share the weight −1. Its misses share +1, in proportion to class size.
    The only member of a class has no hit, and its weights are 0.
    """
    sizes = np.bincount(y)
    if sizes.max() == 1:
        raise ValueError("Each class of y has one row, so there are no near-hits. Give replicates.")
    classes = [np.flatnonzero(y == label) for label in range(len(sizes))]
    # In a small class a row is among its own hits, where it adds a difference of 0.
    near = [[c[nearest(D.take(c, axis=1), k)] for c in classes] for D in distances(Z, power)]
    is_hit, has_hit = np.equal.outer(y, range(len(sizes))), sizes[y, None] > 1
    shares = np.where(is_hit, -1, sizes / (len(y) - sizes[y, None])) * has_hit / has_hit.sum()
    weights = shares / np.clip(sizes - is_hit, 1, k)
    return Neighbours(np.block(near), weights.repeat(np.minimum(k, sizes), axis=1))


def graded_neighbours(Z: Array, y: Array, k: int) -> Neighbours:
    """Each row's ``k`` nearest neighbours, for a numeric target.

    Each counts as a miss to the degree that its target differs, and as a hit for the rest.
    """
    near = np.vstack([nearest(D, min(k, len(Z) - 1)) for D in distances(Z, 1)])
    miss = np.abs(y[:, None] - y[near]) / np.ptp(y)
    hit = 1 - miss
    return Neighbours(near, miss / (miss.sum() or 1) - hit / (hit.sum() or 1))


def weighted_differences(Z: Array, neighbours: Neighbours, power: int = 1) -> Array:
    """For each column, the sum of weight × |row − neighbour| ** ``power``."""
    sums = np.zeros(Z.shape[1])
    for rows in blocks(len(Z), neighbours.positions.shape[1] * Z.shape[1]):
        gaps = Z.take(neighbours.positions[rows], axis=0)
        gaps -= Z[rows, None]
        np.abs(gaps, out=gaps)
        gaps **= power
        sums += np.tensordot(neighbours.weights[rows], gaps)
    return sums


def distances(Z: Array, power: int) -> Iterator[Array]:
    """Σ |difference| ** ``power`` between the rows, a block at a time. A row is far from itself."""
    parts = blocks(len(Z), len(Z) // 64)  # about eight million distances each
    for rows in progress(parts, len(parts), "Neighbours"):
        if power == 2 and Z.size:
            D = euclidean_distances(Z[rows], Z, squared=True)
        elif len(parts) == 1:  # Symmetry saves half the work.
            D = squareform(pdist(Z, "cityblock").astype(np.float32))
        else:
            D = cdist(Z[rows], Z, "cityblock")
        np.fill_diagonal(D[:, rows], np.inf)
        # Single precision keeps equal distances equal, whatever the rounding of the units.
        yield D.astype(np.float32, copy=False)


def nearest(D: Array, k: int) -> Array:
    """The columns of the ``k`` smallest float32 distances in each row; ties go to the first."""
    # The bits of a distance sort as it does, so one integer can hold it and then its column.
    keys = D.view(np.int32).astype(np.int64) << 32
    keys |= np.arange(D.shape[1])
    keys.partition(min(k, D.shape[1]) - 1, axis=1)
    return keys[:, :k] & 0xFFFFFFFF
