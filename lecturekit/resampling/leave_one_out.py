"""The jackknife: leave out each observation in turn."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from lecturekit.arrays import Array, Data
from lecturekit.inputs import require_memory
from lecturekit.progress import progress
from lecturekit.resampling.design import Design
from lecturekit.resampling.estimates import Jackknife
from lecturekit.resampling.observations import Observations, read_observations
from lecturekit.resampling.statistic import Statistic, read_statistic
from lecturekit.threads import in_parallel, one_thread

__all__ = ["jackknife"]

#: A large sample is cut into this many lots, to find the acceleration of a BCa interval.
LOTS = 1000


@one_thread()
def jackknife(data: Data, statistic: Callable[..., Any], *, n_jobs: int | None = None) -> Jackknife:
    """The bias and standard error of a statistic, and each observation's influence on it.

    The statistic must be smooth. For a median or another quantile, use :func:`bootstrap`.

    Parameters
    ----------
    data
        An array, Series or DataFrame with one row for each observation, or a tuple of them
        whose rows belong together, such as ``(X, y)``.
    statistic
        A function of the data that returns a number or a vector. See :func:`bootstrap`.

    Examples
    --------
    >>> import numpy as np, lecturekit as lk
    >>> lk.jackknife([2, 4, 9], np.mean).replicates
    array([6.5, 5.5, 3. ])
    """
    sample = read_observations(data)
    measure = read_statistic(statistic, sample)
    replicates = leave_each_out(sample, measure, n_jobs)
    if not (finite := np.isfinite(replicates).all(axis=1)).all():
        row = int(finite.argmin())
        label = row if sample.labels is None else sample.labels.tolist()[row]
        raise ValueError(f"statistic is not finite when row {label!r} of data is left out.")
    return Jackknife(measure.estimate, replicates, measure.names, sample.n, sample.labels)


def leave_each_out(sample: Observations, statistic: Statistic, n_jobs: int | None) -> Array:
    """Observations × values: the statistic without each observation."""
    n = sample.n
    if statistic.function is np.mean and statistic.rounds_axis is not None:
        return statistic.estimate + (statistic.estimate - sample.arrays[0].reshape(n, -1)) / (n - 1)
    require_memory(24 * n * statistic.estimate.size, "Keeping the jackknife's replicates")
    batch = statistic.batch(sample)
    blocks = [range(start, min(start + batch, n)) for start in range(0, n, batch)]
    done = in_parallel(_without_each, ((sample, statistic, rows) for rows in blocks), n_jobs)
    return np.concatenate(list(progress(done, len(blocks), "jackknife")))


def _without_each(sample: Observations, statistic: Statistic, rows: range) -> Array:
    if statistic.rounds_axis is not None:
        return statistic.of_stacks([_stack_without(array, rows) for array in sample.arrays])
    kept = np.arange(sample.n - 1)
    return np.array([statistic.of_one(sample.take(kept + (kept >= row))) for row in rows])


def _stack_without(array: Array, rows: range) -> Array:
    """Copies of ``array``, each without one of ``rows``. They differ only within that range."""
    stack = np.empty((len(rows), len(array) - 1, *array.shape[1:]), array.dtype)
    stack[:, : rows.start] = array[: rows.start]
    stack[:, rows.stop - 1 :] = array[rows.stop :]
    kept = np.arange(rows.start, rows.stop - 1)
    stack[:, rows.start : rows.stop - 1] = array[kept + (kept >= np.array(rows)[:, None])]
    return stack


@one_thread()
def values_for_bca(
    sample: Observations, statistic: Statistic, design: Design, B: int, n_jobs: int | None
) -> Array:
    """The statistic without each unit of the design, measured from the mean of its stratum."""
    lot, stratum = np.arange(design.units), design.stratum_of_unit
    is_many = design.units > 2 * max(B, LOTS)
    if design.is_plain and (not is_many or statistic.function is np.mean):
        return leave_each_out(sample, statistic, n_jobs)
    if is_many:  # Leaving out single units would dwarf the bootstrap, so they go in random lots.
        shuffled = pd.Series(np.random.default_rng(0).random(design.units))
        place = shuffled.groupby(stratum).rank(method="first").to_numpy(dtype=int)
        lots, lot = np.unique(stratum * LOTS + place % LOTS, return_inverse=True)
        stratum = lots // LOTS
    lot_of_row, count = lot[design.unit_of_row], len(stratum)
    kept = (np.flatnonzero(lot_of_row != k) for k in progress(range(count), count, "jackknife"))
    values = pd.DataFrame([statistic.of_one(sample.take(rows)) for rows in kept])
    centred = (values - values.groupby(stratum).transform("mean")).to_numpy()
    return centred * (1 - 1 / np.bincount(stratum)[stratum, None])
