"""How often bootstrap intervals really contain the truth."""

from collections.abc import Callable
from functools import partial
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from lecturekit.arrays import Data, Seed
from lecturekit.inputs import as_numbers, check_count
from lecturekit.resampling.estimates import METHODS
from lecturekit.resampling.resample import bootstrap
from lecturekit.resampling.rounds import run_rounds

__all__ = ["interval_coverage"]


def interval_coverage(
    draw: Callable[[np.random.Generator], Data],
    statistic: Callable[..., Any],
    truth: float,
    *,
    studies: int = 1000,
    level: float = 0.95,
    kind: str = "ordinary",
    groups: Data = None,
    strata: Data = None,
    block: int | None = None,
    B: int = 1999,
    rng: Seed = None,
    n_jobs: int | None = None,
) -> pd.DataFrame:
    """Repeat a study many times, and record whether each kind of interval covers the truth.

    Parameters
    ----------
    draw
        A function of a random generator that returns one study's data.
    statistic, truth
        A function of the data that returns one number, and its value in the population.
    kind, groups, strata, block, B
        As for :func:`bootstrap`, and the same in every study.

    Returns
    -------
    DataFrame
        One row for each study and method: ``study``, ``method``, ``estimate``, ``low``, ``high``
        and ``covers``.

    Examples
    --------
    >>> import numpy as np, lecturekit as lk
    >>> table = lk.interval_coverage(lambda rng: rng.normal(size=30), np.mean, 0, studies=5, rng=0)
    >>> table.groupby("method").covers.count().to_dict()
    {'basic': 5, 'bca': 5, 'normal': 5, 'percentile': 5}
    """
    studies, truth = check_count(studies, "studies"), as_numbers(truth, "truth").item()
    design = {"groups": groups, "strata": strata, "block": block}
    resample = partial(bootstrap, statistic=statistic, kind=kind, B=B, **design)
    work = partial(_run_studies, draw, resample, level)
    batches = run_rounds(work, studies, batch=20, rng=rng, n_jobs=n_jobs, label="studies")
    table = pd.DataFrame(
        chain.from_iterable(batches), columns=["method", "estimate", "low", "high"]
    )
    table.insert(0, "study", table.index // len(METHODS))
    return table.assign(covers=(table["low"] <= truth) & (truth <= table["high"]))


def _run_studies(
    draw: Any, resample: Any, level: float, studies: int, rng: np.random.Generator
) -> list[tuple[Any, ...]]:
    rows = []
    for _ in range(studies):
        result = resample(draw(rng), rng=rng)
        if np.ndim(result.estimate):
            raise ValueError("statistic must return one number to compare with truth.")
        rows += [(method, result.estimate, *result.interval(level, method)) for method in METHODS]
    return rows
