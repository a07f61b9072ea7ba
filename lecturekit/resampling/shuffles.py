"""Ways to turn a row into a null row, and the choice between them."""

from collections.abc import Callable
from functools import partial
from typing import TypeAlias

import numpy as np
from scipy.special import chdtrc

from lecturekit.arrays import Array, centre_rows, row_squares, unit_rows
from lecturekit.inputs import check_choice

#: Takes rows, stacked along any leading axes, and returns new shuffled ones.
Shuffle: TypeAlias = Callable[[Array, np.random.Generator], Array]


def permute(rows: Array, rng: np.random.Generator) -> Array:
    """Put the entries of each row in a random order of its own."""
    return rng.permuted(rows, axis=-1)


def flip_signs(rows: Array, rng: np.random.Generator, weights: Array) -> Array:
    """Flip deviations from each row's weighted mean. Each row keeps its mean and variance."""
    centred = centre_rows(rows)
    deviations = centred - (centred @ weights)[..., None]
    flipped = centre_rows(deviations * (1 - 2 * rng.integers(2, size=rows.shape, dtype=np.int8)))
    # Centring again takes variance away, and a weaker row would steer the fit less than a real one.
    lengths = np.einsum("...j,...j->...", centred, unit_rows(centred))
    return unit_rows(flipped) * lengths[..., None] + (rows - centred)


def column_weights(Y: Array) -> Array:
    """Weights inverse to the columns' variances.

    A plain row mean carries a noisy column's error into every other column, and flipping about
    it would then reject too many true nulls.
    """
    n = Y.shape[1]
    mixed = np.mean(unit_rows(centre_rows(Y)) ** 2, axis=0)
    # Centring lent each column a share of all the others' variance.
    own = np.maximum(mixed - mixed.sum() / (n * (n - 1)), max(mixed.min() / 4, 1e-12))
    return (1 / own) / np.sum(1 / own)


def shuffler_for(Y: Array, shuffle: str) -> Shuffle:
    """The shuffle of that name, fitted to the columns of ``Y``."""
    return permute if shuffle == "permute" else partial(flip_signs, weights=column_weights(Y))


def equal_spreads_pvalue(Y: Array) -> float:
    """Test whether every column takes the same share of the rows' sums of squares."""
    n = Y.shape[1]
    shares = centre_rows(unit_rows(centre_rows(Y)) ** 2)
    spread = row_squares(shares).sum()
    if spread < 1e-20:
        return 1.0
    return float(chdtrc(n - 1, (n - 1) * row_squares(shares.sum(axis=0)) / spread))


def choose_shuffle(Y: Array, shuffle: str) -> tuple[str, str]:
    """The name of the shuffle to run on ``Y``, and why."""
    if check_choice(shuffle, "shuffle", ("auto", "permute", "signs")) != "auto":
        return shuffle, "as asked"
    if equal_spreads_pvalue(Y) < 0.01:
        return "signs", "because the columns differ in spread"
    return "permute", "because the columns have similar spreads"
