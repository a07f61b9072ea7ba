"""Small simulations with a known answer, for the lessons on prediction and resampling."""

import numpy as np
import pandas as pd

from lecturekit.arrays import Array, Seed
from lecturekit.inputs import as_numbers, check_count

__all__ = ["dogs", "weak_features"]

#: Invented figures: each size's share of all dogs, and its median weight in kilograms.
DOG_SIZES = {"small": (0.40, 6.0), "medium": (0.35, 17.0), "large": (0.25, 34.0)}


def dogs(n: int = 200_000, *, rng: Seed = None) -> pd.DataFrame:
    """An invented population of dogs, with a ``breed_size`` and a ``weight`` in kilograms.

    Examples
    --------
    >>> import lecturekit as lk
    >>> round(lk.simulate.dogs(rng=0).weight.mean())
    17
    """
    generator = np.random.default_rng(rng)
    shares, medians = np.array(list(DOG_SIZES.values())).T
    sizes = generator.choice(len(shares), check_count(n, "n"), p=shares)
    weight = medians[sizes] * generator.lognormal(0, 0.25, n)
    return pd.DataFrame(
        {"breed_size": pd.Categorical.from_codes(sizes, list(DOG_SIZES)), "weight": weight}
    )


def weak_features(
    n: int, p: int, *, strong: float = 2.0, weak: float = 0.0, rng: Seed = None
) -> tuple[Array, Array]:
    """``X`` and ``y`` for two equal classes of independent normal features.

    The class means lie ``strong`` standard deviations apart in the first feature, and ``weak``
    in each of the others.

    Examples
    --------
    >>> import lecturekit as lk
    >>> X, y = lk.simulate.weak_features(4, 10, rng=0)
    >>> X.shape, y.tolist()
    ((4, 10), [0, 1, 0, 1])
    """
    y = np.arange(check_count(n, "n", 2)) % 2
    gaps = np.full(check_count(p, "p"), as_numbers(weak, "weak"))
    gaps[0] = as_numbers(strong, "strong")
    return np.random.default_rng(rng).standard_normal((n, p)) + np.outer(y - 0.5, gaps), y
