"""Level and power of the jackstraw beside the naive test, by simulation.

Each family of the jackstraw has a module that lists its ``SCENARIOS``; the other modules hold the
tables of other methods. ``python -m benchmarks.calibration`` prints them all, and the tests run
their quick forms.
"""

import importlib
from collections.abc import Callable
from dataclasses import dataclass
from math import ceil
from typing import NamedTuple
from zlib import crc32

import numpy as np

from lecturekit.arrays import Array

LEVEL = 0.05
#: The largest share of the loudest 2% of true nulls that may be rejected.
LOUD_LIMIT = 0.07
FAMILIES = ("pca", "clusters", "genotypes", "ica_ajive")


class Trial(NamedTuple):
    """One simulated data set: its true nulls, both tests' p-values, and the rows' variances."""

    is_null: Array
    jackstraw: Array
    naive: Array
    variances: Array


@dataclass(frozen=True)
class Scenario:
    """``trial(rng)`` simulates and tests one data set, with default settings except for ``B``.

    ``sets`` and ``quick_sets`` count the data sets of the two forms. ``limit`` is the largest
    share of true nulls that may be rejected, and ``least_power`` the smallest share of the others.
    """

    method: str
    data: str
    trial: Callable[[np.random.Generator], Trial]
    sets: int
    quick_sets: int
    limit: float = 0.058
    least_power: float = 0.0


class Rates(NamedTuple):
    """Shares of rows with p ≤ 0.05, and the standard errors of the two levels."""

    level: float
    error: float
    loud_level: float
    loud_error: float
    power: float
    naive_level: float
    naive_power: float


def scenarios() -> list[Scenario]:
    modules = [importlib.import_module(f"{__name__}.{name}") for name in FAMILIES]
    return [scenario for module in modules for scenario in module.SCENARIOS]


def generators(name: str, count: int) -> list[np.random.Generator]:
    """One generator for each data set. The name gives the seed, so nobody chooses one."""
    return np.random.default_rng(crc32(name.encode())).spawn(count)


def measure(scenario: Scenario, *, quick: bool) -> Rates:
    sets = scenario.quick_sets if quick else scenario.sets
    trials = [scenario.trial(rng) for rng in generators(f"{scenario.method} {scenario.data}", sets)]
    is_null, jackstraw, naive, _ = (np.concatenate(part) for part in zip(*trials, strict=True))
    nulls = [trial.jackstraw[trial.is_null] for trial in trials]
    loud = [
        p[np.argsort(-trial.variances[trial.is_null])[: ceil(len(p) / 50)]]
        for p, trial in zip(nulls, trials, strict=True)
    ]
    return Rates(
        *_level(nulls),
        *_level(loud),
        power=_rejected(jackstraw[~is_null]),
        naive_level=_rejected(naive[is_null]),
        naive_power=_rejected(naive[~is_null]),
    )


def _rejected(p: Array) -> float:
    return float(np.mean(p <= LEVEL)) if len(p) else np.nan


def _level(by_set: list[Array]) -> tuple[float, float]:
    """The share of these null p-values that are rejected, and its standard error."""
    pooled = np.concatenate(by_set)
    if len(by_set) < 20:  # a few data sets estimate their own scatter poorly
        return _rejected(pooled), np.sqrt(LEVEL * (1 - LEVEL) / len(pooled))
    return _rejected(pooled), np.std([*map(_rejected, by_set)], ddof=1) / np.sqrt(len(by_set))
