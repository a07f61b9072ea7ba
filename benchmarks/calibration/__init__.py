"""Level and power of the jackstraw beside the naive test, by simulation.

Each module of this package lists its ``SCENARIOS``. ``python -m benchmarks.calibration`` prints
the full table; the tests run the quick form of every scenario.
"""

import importlib
import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple
from zlib import crc32

import numpy as np

from lecturekit.arrays import Array

LEVEL = 0.05


class Trial(NamedTuple):
    """One simulated data set: its true nulls, and the p-values of both tests."""

    is_null: Array
    jackstraw: Array
    naive: Array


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
    """Shares of rows with p ≤ 0.05, and the standard error of ``level`` over data sets."""

    level: float
    error: float
    power: float
    naive_level: float
    naive_power: float


def scenarios() -> list[Scenario]:
    names = [found.name for found in pkgutil.iter_modules(__path__) if found.name != "__main__"]
    modules = [importlib.import_module(f"{__name__}.{name}") for name in names]
    return [scenario for module in modules for scenario in module.SCENARIOS]


def measure(scenario: Scenario, *, quick: bool) -> Rates:
    # The name gives the seed, so nobody chooses one.
    seed = crc32(f"{scenario.method} {scenario.data}".encode())
    sets = scenario.quick_sets if quick else scenario.sets
    trials = [scenario.trial(rng) for rng in np.random.default_rng(seed).spawn(sets)]
    is_null, jackstraw, naive = (np.concatenate(part) for part in zip(*trials, strict=True))

    def rejected(p: Array) -> float:
        return float(np.mean(p <= LEVEL)) if len(p) else np.nan

    levels = [rejected(np.asarray(trial.jackstraw)[trial.is_null]) for trial in trials]
    binomial = np.sqrt(LEVEL * (1 - LEVEL) / is_null.sum())
    return Rates(
        level=rejected(jackstraw[is_null]),
        # A few data sets estimate their own scatter poorly.
        error=np.std(levels, ddof=1) / np.sqrt(sets) if sets >= 20 else binomial,
        power=rejected(jackstraw[~is_null]),
        naive_level=rejected(naive[is_null]),
        naive_power=rejected(naive[~is_null]),
    )
