"""Confidence intervals from replicates (rounds × values). Each returns 2 × values."""

import numpy as np
from scipy.special import ndtr, ndtri, stdtrit

from lecturekit.arrays import Array, centre_rows, row_lengths, unit_rows


def spread(replicates: Array) -> Array:
    """The root of each column's sum of squares about its mean, in any units."""
    return row_lengths(centre_rows(replicates.T))[:, 0]


def standard_deviation(replicates: Array) -> Array:
    """Of each column."""
    return spread(replicates) / np.sqrt(len(replicates) - 1)


def tails(level: float) -> Array:
    """The two probabilities that leave ``level`` between them."""
    return np.array([[1 - level], [1 + level]]) / 2


def widening(level: float, units: int, strata: int) -> float:
    """How many times too short an interval is that comes from resampling few units.

    Resamples vary too little, by a factor of (units − strata)/units in variance, and their spread
    is itself only an estimate. For a normal mean, this factor gives Student's t interval.
    """
    freedom, share = units - strata, (1 + level) / 2
    return np.sqrt(units / freedom) * stdtrit(freedom, share) / ndtri(share)


def quantiles(replicates: Array, shares: Array) -> Array:
    """The (B + 1)·share-th smallest of each column, interpolated; shares may differ by column."""
    B = len(replicates)
    ordered = np.sort(replicates, axis=0)
    position = np.clip((B + 1) * shares - 1, 0, B - 1)
    below = np.minimum(position.astype(int), B - 2)
    low, high = (np.take_along_axis(ordered, below + step, axis=0) for step in (0, 1))
    return low + (position - below) * (high - low)


def bca(estimate: Array, replicates: Array, level: float, a: Array) -> Array:
    """Percentiles moved to correct for bias, z0, and for skewness, the acceleration ``a``."""
    z0 = ndtri(share_below(estimate, replicates))
    if not np.isfinite(z0).all():
        raise ValueError(
            "There is no BCa interval, because every replicate lies on the same side of the "
            "estimate: the statistic is too biased for the bootstrap to correct, or B is too "
            "small. Look at .plot(), and raise B or choose another method."
        )
    z = z0 + ndtri(tails(level))
    # Past the pole of the formula, the end is the most extreme replicate.
    return quantiles(replicates, ndtr(z0 + z / np.maximum(1 - a * z, 1e-12)))


def share_below(estimate: Array, replicates: Array) -> Array:
    """The share of replicates below the estimate. Ties, up to rounding, count half."""
    gaps = replicates - estimate
    rounding = 1e-15 * np.abs(estimate) + 1e-10 * standard_deviation(replicates)
    return ((gaps < -rounding).mean(axis=0) + (gaps <= rounding).mean(axis=0)) / 2


def acceleration(left_out: Array) -> Array:
    """A sixth of the skewness of the jackknife's influence values; 0 if they are all equal."""
    influence = -unit_rows(centre_rows(left_out.T))
    return (influence**3).sum(axis=1) / 6
