"""Fitted stand-ins for the population, from which the parametric and smooth bootstraps draw."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from lecturekit.arrays import Array, Data, centre_rows, row_lengths, unit_rows
from lecturekit.inputs import as_numbers, labelled
from lecturekit.resampling.design import Design

#: Given a count and a generator, it returns that many samples as large as the data.
Draw: TypeAlias = Callable[[int, np.random.Generator], Data]


def fitted_population(table: Data, design: Design, kind: str, family: Any, bandwidth: Any) -> Draw:
    """A function that draws new samples in the form of ``table``."""
    if design.words:
        raise ValueError('groups, strata and block apply only to kind="ordinary" or "pairs".')
    x = as_numbers(table, "data")
    draw = smooth(x, bandwidth) if kind == "smooth" else parametric(x, family)
    if isinstance(table, np.ndarray):
        return draw
    name = table.name if table.ndim == 1 else None
    return lambda size, rng: [labelled(new, *table.axes, name=name) for new in draw(size, rng)]


def parametric(x: Array, family: Any) -> Draw:
    """Fit ``family`` to the data by maximum likelihood, and draw from the fit."""
    if family is None:
        mean, noise = x.mean(axis=0), _normal_noise(x)
        return lambda size, rng: mean + noise(size, rng)
    if hasattr(family, "fit") and hasattr(family, "rvs"):
        if x.ndim != 1:
            raise ValueError("A SciPy family fits one variable. For a table, give a function.")
        # A free origin makes the fit of a gamma or log-normal to a small sample erratic.
        from_zero = (family.a, family.b) == (0, np.inf) and x.min() >= 0
        fitted = family(*(family.fit(x, floc=0) if from_zero else family.fit(x)))
        return lambda size, rng: fitted.rvs((size, len(x)), rng)
    if not callable(family) or hasattr(family, "rvs"):
        raise ValueError(
            "family must be a continuous SciPy distribution, such as scipy.stats.gamma, or a "
            "function (data, rng) that returns a new sample, such as "
            "lambda x, rng: rng.poisson(x.mean(), len(x))."
        )

    def draw(size: int, rng: np.random.Generator) -> Array:
        new = np.array([family(x.copy(), rng) for _ in range(size)], dtype=float)
        if new[0].shape != x.shape:
            raise ValueError(f"family must return a sample of shape {x.shape}, not {new[0].shape}.")
        return new

    return draw


def smooth(x: Array, bandwidth: float | None) -> Draw:
    """Draw rows and add noise to them, shrunk to keep the data's mean and covariance."""
    if bandwidth is None:
        d = x[0].size
        bandwidth = (4 / (d + 2) / len(x)) ** (1 / (d + 4))  # Silverman's rule
    if np.ndim(bandwidth) or (h := as_numbers(bandwidth, "bandwidth")) < 0:
        raise ValueError(f"bandwidth must be a number of at least 0, not {bandwidth!r}.")
    shrunk = (x - x.mean(axis=0)) / np.hypot(1, h)
    centres, noise = x.mean(axis=0) + shrunk, _normal_noise(h * shrunk)
    return lambda size, rng: rng.choice(centres, (size, len(x))) + noise(size, rng)


def _normal_noise(x: Array) -> Draw:
    """Normal noise with the covariance of ``x``, whatever its units and even if it is singular."""
    columns = centre_rows(x.reshape(len(x), -1).T)
    root = np.linalg.qr(unit_rows(columns).T, mode="r") * row_lengths(columns).T / np.sqrt(len(x))

    def draw(size: int, rng: np.random.Generator) -> Array:
        return rng.standard_normal((size * len(x), len(root))).dot(root).reshape(size, *x.shape)

    return draw
