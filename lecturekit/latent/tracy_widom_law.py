"""The Tracy-Widom law for real data: the limit of the largest eigenvalue of noise."""

from functools import cache
from typing import Any

import numpy as np
from scipy.special import airy

from lecturekit.arrays import Array, Data

GRID = np.concatenate([np.arange(-7, 5, 0.25), np.arange(5, 41)])


def tracy_widom_tail(s: Data) -> Array:
    """P(TW₁ > s)."""
    return np.minimum(1, np.exp(_log_tail()(np.clip(s, GRID[0], GRID[-1]))))


def tracy_widom_critical(level: float) -> float:
    """The s whose tail is ``level``."""
    fine = np.linspace(GRID[-1], GRID[0], 4000)
    return float(np.interp(np.log(level), _log_tail()(fine), fine))


@cache
def _log_tail() -> Any:
    """A spline through the law's values as Fredholm determinants (Bornemann, 2010)."""
    from scipy.interpolate import CubicSpline

    nodes, weights = np.polynomial.legendre.leggauss(24)
    tails = []
    for s in GRID:
        half = (max(s, 0) + 14 - s) / 2
        x, root = s + half * (nodes + 1), np.sqrt(half * weights)
        kernel = root[:, None] * airy(np.add.outer(x, x) / 2)[0] / 2 * root
        tails.append(-np.expm1(np.log1p(-np.minimum(np.linalg.eigvalsh(kernel), 1 - 1e-16)).sum()))
    return CubicSpline(GRID, np.log(tails))
