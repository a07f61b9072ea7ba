"""AJIVE's two bounds on the squared singular values of the stacked scores, by simulation.

A random frame is a set of orthonormal directions with no preferred orientation. Centred scores
have n − 1 dimensions to lie in.
"""

from collections.abc import Sequence

import numpy as np

from lecturekit.arrays import Array
from lecturekit.latent.blocks import Block

#: The draws are made in ten batches of a hundred.
BATCHES, DRAWS = 10, 100


def random_bound(blocks: Sequence[Block], rng: np.random.Generator) -> float:
    """The overlap that unrelated blocks exceed one time in twenty."""
    size, overlaps = blocks[0].Y.shape[1] - 1, []
    for _ in range(BATCHES):
        frames = [_frames(size, size, len(block.scores), rng) for block in blocks]
        overlaps.append(_squared_norms(np.concatenate(frames, axis=-1)))
    return float(np.quantile(overlaps, 0.95))


def wedin_bound(blocks: Sequence[Block], rng: np.random.Generator) -> float:
    """The overlap that a shared direction keeps, although noise tilts each block's scores."""
    overlaps = np.full((BATCHES, DRAWS), float(len(blocks)))
    for block in blocks:
        m, (r, n) = np.count_nonzero(block.Y.any(axis=1)), block.scores.shape
        # In the basis of its singular vectors, a block beyond its signal is this diagonal.
        noise = block.d[r:, None] / block.d[r - 1]
        for overlap in overlaps:
            sides = (noise * _frames(size - r, len(noise), r, rng) for size in (m, n - 1))
            overlap -= np.maximum(*map(_squared_norms, sides))
    return float(np.quantile(overlaps, 0.05))


def _frames(size: int, seen: int, r: int, rng: np.random.Generator) -> Array:
    """The first ``seen`` coordinates of random frames of ``r`` directions in ``size`` dimensions.

    A frame is a set of normal vectors made orthonormal. Their other coordinates, which may number
    thousands, are rotated into a small triangle with the same lengths and angles.
    """
    r = min(r, size)
    steps = np.arange(min(size - seen, r))
    unseen = np.triu(rng.standard_normal((DRAWS, len(steps), r)))
    unseen[:, steps, steps] = np.sqrt(rng.chisquare(size - seen - steps, (DRAWS, len(steps))))
    normal = np.concatenate([rng.standard_normal((DRAWS, seen, r)), unseen], axis=1)
    return np.linalg.qr(normal)[0][:, :seen]


def _squared_norms(matrices: Array) -> Array:
    return np.linalg.eigvalsh(matrices.mT @ matrices)[:, -1]
