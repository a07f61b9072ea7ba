"""Partitioning around medoids (PAM), solved by the ``kmedoids`` package."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from lecturekit.arrays import Array, magnitude, row_squares
from lecturekit.inputs import require_memory

#: Distances are computed this many rows at a time, which keeps them in the cache.
BLOCK = 64


def require_pam(m: int) -> None:
    """Refuse at once if the solver is missing or the distances cannot fit in memory."""
    try:
        import kmedoids  # noqa: F401
    except ImportError:
        raise ImportError(
            'method="pam" needs the package kmedoids: run "pip install kmedoids". If it has no '
            'wheel for your version of Python, use an older Python or method="kmeans".'
        ) from None
    require_memory(4 * m * m, f"PAM's table of {m:,} × {m:,} distances", 'Use method="kmeans".')


def pam(Y: Array, guesses: Array) -> tuple[Array, Array]:
    """Each row's cluster and the medoids' row numbers, starting near the centres ``guesses``."""
    import kmedoids

    to_guess = cdist(Y, guesses)
    nearest = to_guess.min(axis=1)
    # The solver stops after a whole pass with no swap, so the likely medoids go first.
    order = np.lexsort((nearest, to_guess.argmin(axis=1), nearest > np.quantile(nearest, 0.05)))
    start: list[int] = []
    for distance in to_guess[order].T:
        distance[start] = np.inf
        start.append(int(distance.argmin()))
    table = np.empty((len(Y), len(Y)), dtype=np.float32)
    for rows, block in _squared_distances(Y[order], float(np.median(nearest))):
        np.sqrt(block, out=table[rows], casting="same_kind")
    np.fill_diagonal(table, 0)
    # The table is symmetric, and the solver reads it by column.
    fit = kmedoids.fasterpam(table.T, np.array(start), n_cpu=1)
    return fit.labels[np.argsort(order)], order[fit.medoids]


def runner_up(Y: Array, labels: Array, medoid: int) -> int:
    """The other row of the medoid's cluster that is closest to all of its rows."""
    members = np.flatnonzero(labels == labels[medoid])
    blocks = _squared_distances(Y[members] / magnitude(Y), 0)
    totals = np.concatenate([np.sqrt(block).sum(axis=1) for _, block in blocks])
    return int(members[np.where(members == medoid, np.inf, totals).argmin()])


def _squared_distances(Y: Array, resolution: float) -> Iterator[tuple[slice, Array]]:
    """Blocks of rows, precise enough to compare distances of size ``resolution``."""
    Y = Y - Y.mean(axis=0)
    squares, ones = row_squares(Y), np.ones(len(Y))
    precision: Any = "f4" if np.quantile(squares, 0.99) < (30 * resolution) ** 2 else "f8"
    # One product gives ‖a‖² − 2a·b + ‖b‖².
    left = np.column_stack([squares, Y, ones]).astype(precision)
    right = np.vstack([ones, -2 * Y.T, squares]).astype(precision, order="C")
    for first in range(0, len(Y), BLOCK):
        block = left[first : first + BLOCK] @ right
        yield slice(first, first + BLOCK), np.abs(block, out=block)
