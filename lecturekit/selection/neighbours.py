"""Relief's comparisons: pairs of neighbours, each with the weight that its differences get."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lecturekit.arrays import Array
from lecturekit.progress import progress
from lecturekit.selection.distances import distances

#: How many distances are held at once.
BLOCK_DISTANCES = 2**23


class Pairs(NamedTuple):
    """Observations, a neighbour of each, and a weight: negative for hits, positive for misses."""

    row: Array
    neighbour: Array
    weight: Array


def hits_and_misses(Z: Array, y: Array, rows: Array, k: int, power: int = 1) -> Pairs:
    """The ``k`` nearest neighbours of ``rows`` in each class.

    The hits of a row share the weight −1. Its misses share +1, in proportion to class size.
    """
    sizes = np.bincount(y)
    found = []
    for block, D in _distance_blocks(Z, rows, power):
        own = y[block]
        for label, size in enumerate(sizes):
            members, is_hit = np.flatnonzero(y == label), own == label
            near = members[nearest(D.take(members, axis=1), min(k, size))]
            share = np.where(is_hit, -1, size / (len(y) - sizes[own]))
            weight = share / np.minimum(k, size - is_hit)
            # In a small class a row is among its own hits, where it adds a difference of 0.
            found.append((block.repeat(near.shape[1]), near.ravel(), weight.repeat(near.shape[1])))
    return Pairs(*map(np.concatenate, zip(*found, strict=True)))


def graded_neighbours(Z: Array, y: Array, k: int) -> Pairs:
    """The ``k`` nearest neighbours of every row, for a numeric target scaled to [0, 1].

    Each counts as a miss to the degree that its target differs, and as a hit for the rest.
    """
    rows, k = np.arange(len(Z)), min(k, len(Z) - 1)
    near = np.concatenate([nearest(D, k).ravel() for _, D in _distance_blocks(Z, rows, 1)])
    miss = np.abs(y[rows.repeat(k)] - y[near])
    hit = 1 - miss
    return Pairs(rows.repeat(k), near, miss / (miss.sum() or 1) - hit / (hit.sum() or 1))


def nearest(D: Array, k: int) -> Array:
    """The columns of the ``k`` smallest float32 distances in each row; ties go to the first."""
    # The bits of a distance sort as it does, so one integer can hold it and then its column.
    keys = D.view(np.int32).astype(np.int64) << 32
    keys |= np.arange(D.shape[1])
    keys.partition(k - 1, axis=1)
    return keys[:, :k] & 0xFFFFFFFF


def _distance_blocks(Z: Array, rows: Array, power: int) -> Iterator[tuple[Array, Array]]:
    step = max(1, BLOCK_DISTANCES // len(Z))
    starts = range(0, len(rows), step)
    for start in progress(starts, len(starts), "neighbours"):
        block = rows[start : start + step]
        D = distances(Z, block, power)
        D[np.arange(len(block)), block] = np.inf  # Nobody is their own neighbour.
        yield block, D
