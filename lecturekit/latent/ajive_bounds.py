"""AJIVE's two bounds on the squared singular values of the stacked scores, by simulation.

A random frame is a set of orthonormal directions with no preferred orientation. Centred scores
have n − 1 dimensions to lie in.
"""

from collections.abc import Callable, Sequence

import numpy as np

from lecturekit.arrays import Array
from lecturekit.latent.blocks import Block
from lecturekit.resampling.rounds import batch_size, run_rounds

DRAWS = 1000


def random_bound(n: int, ranks: Sequence[int], rng: np.random.Generator) -> float:
    """The overlap that unrelated blocks exceed one time in twenty."""

    def overlaps(draws: int, rng: np.random.Generator) -> Array:
        normal = _condensed_normal(draws, n - 1, sum(ranks), rng)
        frames = [np.linalg.qr(part)[0] for part in np.split(normal, np.cumsum(ranks)[:-1], -1)]
        return _squared_norms(np.concatenate(frames, axis=-1))

    return _quantile(overlaps, 0.95, sum(ranks) ** 2, rng)


def wedin_bound(blocks: Sequence[Block], rng: np.random.Generator) -> float:
    """The overlap that a shared direction keeps, although noise tilts each block's scores."""

    def overlaps(draws: int, rng: np.random.Generator) -> Array:
        overlap = np.full(draws, float(len(blocks)))
        for block in blocks:
            n, r = block.Y.shape[1], block.rank
            noise = block.singular_values[r:] / block.singular_values[r - 1]
            tilts = [_along_frames(draws, noise, size - r, r, rng) for size in (block.m, n - 1)]
            overlap -= np.maximum(*tilts)
        return overlap

    return _quantile(overlaps, 0.05, max(b.rank * len(b.singular_values) for b in blocks), rng)


def _along_frames(draws: int, noise: Array, size: int, r: int, rng: np.random.Generator) -> Array:
    """A block's squared norm along random r-frames in the ``size`` dimensions beyond its signal.

    In the basis of its singular vectors the block is diagonal there: ``noise``, and then zeros.
    """
    r = min(r, size)
    seen = rng.standard_normal((draws, len(noise), r))
    unseen = _condensed_normal(draws, size - len(noise), r, rng)
    # This makes the normal vectors orthonormal at less cost than their QR decomposition.
    triangle = np.linalg.cholesky(seen.mT @ seen + unseen.mT @ unseen)
    return _squared_norms(noise[:, None] * seen @ np.linalg.inv(triangle).mT)


def _condensed_normal(draws: int, size: int, k: int, rng: np.random.Generator) -> Array:
    """Sets of ``k`` normal vectors with ``size`` entries, rotated to need at most ``k`` entries.

    Lengths and angles are those of the full vectors (Bartlett's decomposition).
    """
    steps = np.arange(min(size, k))
    triangle = np.triu(rng.standard_normal((draws, len(steps), k)))
    triangle[:, steps, steps] = np.sqrt(rng.chisquare(size - steps, (draws, len(steps))))
    return triangle


def _squared_norms(matrices: Array) -> Array:
    return np.linalg.eigvalsh(matrices.mT @ matrices)[:, -1]


def _quantile(
    draw: Callable[[int, np.random.Generator], Array],
    level: float,
    numbers_per_draw: int,
    rng: np.random.Generator,
) -> float:
    batch = batch_size(numbers_per_draw)
    batches = run_rounds(draw, DRAWS, batch=batch, rng=rng, n_jobs=None, label="AJIVE's bounds")
    return float(np.quantile(np.concatenate(list(batches)), level))
