"""Ways to draw resamples. Each returns a stack of them, rounds × observations × …"""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from lecturekit.arrays import Array, centre_rows, unit_rows
from lecturekit.inputs import as_numbers
from lecturekit.resampling.intervals import spread

Draw: TypeAlias = Callable[[int, np.random.Generator], Array]

PIECE = 2**13


def draw_rows(n: int, rounds: int, rng: np.random.Generator) -> Array:
    """Rounds × n row numbers, drawn with replacement; ``rng.integers``, only faster.

    Each random word is cut into pieces, and the range of a piece into n equal parts. The few
    pieces beyond the last part are drawn again, so that every row is exactly as likely.
    """
    width = 2 if n <= 2**11 else 4
    words = rng.integers(2**64, size=rounds * n * width // 8 + 1, dtype=np.uint64)
    rows = words.view(f"u{width}")[: rounds * n]
    rows //= (256**width - 1) // n
    beyond = np.flatnonzero(rows >= n)
    rows[beyond] = rng.integers(n, size=len(beyond))
    return rows.reshape(rounds, n)


def pick(values: Array, rows: Array) -> Array:
    """``values[rows]``, in pieces: NumPy would first copy all of ``rows`` to 64-bit integers."""
    flat, picked = rows.ravel(), np.empty((rows.size, *values.shape[1:]), values.dtype)
    for start in range(0, rows.size, PIECE):
        piece = slice(start, start + PIECE)
        values.take(flat[piece], axis=0, out=picked[piece], mode="wrap")
    return picked.reshape(*rows.shape, *values.shape[1:])


def parametric(x: Array, family: Any) -> Draw:
    """Fit ``family`` to the data by maximum likelihood, and draw from the fit."""
    if family is None:
        return partial(_draw_normal, x.mean(axis=0), _covariance_root(x), x.shape)
    if hasattr(family, "fit") and hasattr(family, "rvs"):
        if x.ndim != 1:
            raise ValueError("A SciPy family fits one variable. For a table, give a function.")
        # A free origin makes the fit of a gamma or log-normal to a small sample erratic.
        from_zero = (family.a, family.b) == (0, np.inf) and x.min() >= 0
        parameters = family.fit(x, floc=0) if from_zero else family.fit(x)
        return partial(_draw_fitted, family(*parameters), len(x))
    if not callable(family) or hasattr(family, "rvs"):
        raise ValueError(
            "family must be a continuous SciPy distribution, such as scipy.stats.gamma, or a "
            "function (data, rng) that returns a new sample, such as "
            "lambda x, rng: rng.poisson(x.mean(), len(x))."
        )
    return partial(_draw_custom, family, x)


def smooth(x: Array, bandwidth: float | None) -> Draw:
    """Draw from a kernel density estimate, shrunk to keep the data's mean and covariance."""
    if bandwidth is None:
        d = x[0].size
        bandwidth = (4 / (d + 2) / len(x)) ** (1 / (d + 4))  # Silverman's rule
    if np.ndim(bandwidth) or as_numbers(bandwidth, "bandwidth") < 0:
        raise ValueError(f"bandwidth must be a number of at least 0, not {bandwidth!r}.")
    h = float(bandwidth)
    mean, shrink = x.mean(axis=0), 1 / np.hypot(1, h)
    centres = mean + shrink * (x - mean)
    return partial(_draw_smooth, centres, shrink * h * _covariance_root(x))


def _covariance_root(x: Array) -> Array:
    """R with RᵀR the covariance of the columns, whatever their units and even if singular."""
    table = x.reshape(len(x), -1)
    triangle = np.linalg.qr(unit_rows(centre_rows(table.T)).T, mode="r")
    return triangle * spread(table) / np.sqrt(len(x))


def _draw_normal(
    mean: Array, root: Array, shape: tuple[int, ...], rounds: int, rng: np.random.Generator
) -> Array:
    noise = rng.standard_normal((rounds * shape[0], len(root)))
    stack = (noise * root if root.size == 1 else noise @ root).reshape(rounds, *shape)
    stack += mean
    return stack


def _draw_smooth(centres: Array, root: Array, rounds: int, rng: np.random.Generator) -> Array:
    chosen = pick(centres, draw_rows(len(centres), rounds, rng))
    return _draw_normal(chosen, root, centres.shape, rounds, rng)


def _draw_fitted(fitted: Any, n: int, rounds: int, rng: np.random.Generator) -> Array:
    return fitted.rvs(size=(rounds, n), random_state=rng)


def _draw_custom(family: Any, x: Array, rounds: int, rng: np.random.Generator) -> Array:
    stack = np.array([family(x.copy(), rng) for _ in range(rounds)], dtype=float)
    if stack.shape[1:] != x.shape:
        raise ValueError(f"family must return a sample of shape {x.shape}, not {stack.shape[1:]}.")
    return stack
