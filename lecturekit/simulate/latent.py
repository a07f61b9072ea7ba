"""Data from the latent variable model Y = BL + E."""

from dataclasses import dataclass

import numpy as np

from lecturekit.arrays import Array, Data, Seed
from lecturekit.inputs import as_numbers, check_choice, check_count, check_share, require_memory
from lecturekit.summary import Summarised, Summary

__all__ = ["LatentStudy", "latent_study"]


@dataclass(frozen=True, repr=False, eq=False)
class LatentStudy(Summarised):
    """Simulated data with their truth.

    Attributes
    ----------
    Y
        The data, m × n.
    B, L
        The coefficients, m × r, and the latent variables, r × n.
    is_null
        Which rows follow no latent variable. They come last.
    """

    Y: Array
    B: Array
    L: Array
    is_null: Array

    def _summary(self) -> Summary:
        facts = {"Latent variables": str(len(self.L)), "True null rows": str(self.is_null.sum())}
        return Summary("Simulated Y = BL + E, {} rows × {} columns".format(*self.Y.shape), facts)


def latent_study(
    m: int = 1000,
    n: int = 20,
    *,
    r: int = 1,
    null_share: float = 0.95,
    latent: str = "dichotomous",
    effect: float = 1.0,
    noise: str = "normal",
    row_sd: Data = 1.0,
    column_sd: Data = 1.0,
    rng: Seed = None,
) -> LatentStudy:
    """Simulate ``m`` variables in ``n`` observations. The defaults are the lecture's study.

    Parameters
    ----------
    r
        The number of latent variables. Each non-null row follows one of them, in turn.
    null_share
        The share of rows whose coefficients are all 0.
    latent : {"dichotomous", "sinusoidal", "normal"}
        Shifts of ±1 between blocks of columns, waves, or random scores; each has variance 1.
    effect
        The other rows' coefficients are uniform between 0 and this.
    noise : {"normal", "heavy", "skewed"}
        Normal, Student's t with 4 degrees of freedom, or exponential; each has variance 1.
    row_sd, column_sd
        Multiply the noise: one number, or one for each row or column.

    Examples
    --------
    >>> import lecturekit as lk
    >>> study = lk.simulate.latent_study(rng=0)
    >>> study.Y.shape, int(study.is_null.sum())
    ((1000, 20), 950)
    """
    check_count(m, "m")
    check_count(n, "n", 4)
    check_count(r, "r", 1, n // 2, f"{n} columns cannot show more distinct patterns.")
    check_share(null_share, "null_share", zero=True, one=True)
    require_memory(24 * m * n, f"Simulating {m:,} × {n:,} numbers")
    spread = _spreads(row_sd, "row_sd", m)[:, None] * _spreads(column_sd, "column_sd", n)
    rng = np.random.default_rng(rng)

    L = _latent_variables(latent, r, n, rng)
    followers = np.arange(round(m * (1 - null_share)))
    B = np.zeros((m, r))
    B[followers, followers % r] = as_numbers(effect, "effect") * rng.uniform(size=len(followers))
    return LatentStudy(
        B @ L + spread * _noise(noise, (m, n), rng), B, L, np.count_nonzero(B, axis=1) == 0
    )


def _latent_variables(shape: str, r: int, n: int, rng: np.random.Generator) -> Array:
    k, position = np.arange(r)[:, None], (np.arange(n) + 0.5) / n
    if check_choice(shape, "latent", ("dichotomous", "sinusoidal", "normal")) == "dichotomous":
        return np.where(np.cos(np.pi * (k + 1) * position) < 1e-9, 1.0, -1.0)
    if shape == "sinusoidal":
        return np.sqrt(2) * np.sin(2 * np.pi * (k // 2 + 1) * position + (k % 2) * np.pi / 2)
    return rng.standard_normal((r, n))


def _noise(kind: str, shape: tuple[int, int], rng: np.random.Generator) -> Array:
    if check_choice(kind, "noise", ("normal", "heavy", "skewed")) == "normal":
        return rng.standard_normal(shape)
    return (
        rng.standard_t(4, shape) / np.sqrt(2) if kind == "heavy" else rng.exponential(1, shape) - 1
    )


def _spreads(sd: Data, name: str, count: int) -> Array:
    values = as_numbers(sd, name)
    if values.shape not in ((), (count,)) or np.any(values < 0):
        raise ValueError(f"{name} must be one number or {count} numbers, none of them negative.")
    return np.broadcast_to(values, count)
