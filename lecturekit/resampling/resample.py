"""The bootstrap: a resample is to the sample as the sample is to the population."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from lecturekit.arrays import Array, Data, Seed
from lecturekit.inputs import as_numbers, check_choice, check_count, require_memory
from lecturekit.resampling import draws
from lecturekit.resampling.estimates import Bootstrap
from lecturekit.resampling.leave_one_out import values_for_bca
from lecturekit.resampling.observations import (
    Observations,
    Statistic,
    read_observations,
    read_statistic,
)
from lecturekit.resampling.rounds import run_rounds

__all__ = ["bootstrap"]

#: Beyond this share of undefined replicates, the others no longer describe the statistic.
MOST_DROPPED = 0.025


def bootstrap(
    data: Data,
    statistic: Callable[..., Any],
    *,
    kind: str = "ordinary",
    B: int = 9999,
    family: Any = None,
    bandwidth: float | None = None,
    rng: Seed = None,
    n_jobs: int | None = None,
) -> Bootstrap:
    """The bias, standard error and confidence intervals of a statistic, from ``B`` resamples.

    Parameters
    ----------
    data
        An array, Series or DataFrame with one row for each independent observation. For
        ``kind="pairs"``, a tuple of them whose rows belong together, such as ``(X, y)``.
    statistic
        A function of the data that returns a number or a vector. If it takes ``axis``, it is
        given many resamples at once, stacked along a new first axis, with ``axis=1``.
    kind : "ordinary", "pairs", "parametric" or "smooth"
        Draw rows with replacement; the same rows of several tables; from a fitted distribution;
        or rows with a little noise added. See also :func:`residual_bootstrap`.
    family
        For ``"parametric"``: a SciPy distribution such as ``scipy.stats.gamma``, or a function
        ``(data, rng)`` that returns one new sample. By default the (multivariate) normal.
    bandwidth
        For ``"smooth"``: the noise, in standard deviations. By default Silverman's rule.

    Examples
    --------
    >>> import numpy as np, lecturekit as lk
    >>> result = lk.bootstrap(np.arange(100), np.mean, rng=0)
    >>> round(result.standard_error), [round(end) for end in result.interval()]
    (3, [44, 55])
    """
    sample = read_observations(data)
    _check_kind(kind, sample, family, bandwidth)
    measure = read_statistic(statistic, sample)
    if kind in ("ordinary", "pairs"):
        work = partial(_resample_rows, sample, measure)
    else:
        x = np.ascontiguousarray(as_numbers(sample.tables[0], "data"))
        draw = draws.smooth(x, bandwidth) if kind == "smooth" else draws.parametric(x, family)
        work = partial(_simulate, draw, sample.tables[0], measure)
    return run_bootstrap(work, sample, measure, kind=kind, B=B, rng=rng, n_jobs=n_jobs)


def _resample_rows(
    sample: Observations, statistic: Statistic, rounds: int, rng: np.random.Generator
) -> Array:
    rows = draws.draw_rows(sample.n, rounds, rng)
    if statistic.rounds_axis is None:
        return np.array([statistic.of_one(sample.take(chosen)) for chosen in rows])
    return statistic.of_stacks([draws.pick(array, rows) for array in sample.arrays])


def _simulate(
    draw: draws.Draw, like: Data, statistic: Statistic, rounds: int, rng: np.random.Generator
) -> Array:
    stack: Any = draw(rounds, rng)
    if statistic.rounds_axis is not None:
        return statistic.of_stacks([stack])
    if isinstance(like, pd.DataFrame):
        stack = (pd.DataFrame(values, like.index, like.columns) for values in stack)
    elif isinstance(like, pd.Series):
        stack = (pd.Series(values, like.index, name=like.name) for values in stack)
    return np.array([statistic.of_one([resample]) for resample in stack])


def run_bootstrap(
    work: Callable[[int, np.random.Generator], Array],
    sample: Observations,
    statistic: Statistic,
    *,
    kind: str,
    B: int,
    rng: Seed,
    n_jobs: int | None,
    batch: int | None = None,
) -> Bootstrap:
    """Collect ``B`` replicates from ``work(rounds, generator)``, a batch at a time."""
    B = check_count(B, "B", 2)
    require_memory(32 * B * statistic.estimate.size, f"Keeping {B} replicates", "Lower B.")
    batch = batch or statistic.batch(sample)
    batches = run_rounds(work, B, batch=batch, rng=rng, n_jobs=n_jobs, label="bootstrap")
    replicates = np.concatenate(list(batches))
    finite = np.isfinite(replicates).all(axis=1)
    if (dropped := B - int(finite.sum())) > MOST_DROPPED * B:
        raise ValueError(
            f"statistic is not finite on {dropped} of {B} resamples. A resample repeats some rows "
            "and lacks others: use a statistic that allows for this, or more data."
        )
    left_out = partial(values_for_bca, sample, statistic, B, n_jobs)
    return Bootstrap(
        statistic.estimate, replicates[finite], statistic.names, sample.n, kind, dropped, left_out
    )


def _check_kind(kind: str, sample: Observations, family: Any, bandwidth: Any) -> None:
    if kind == "residual":
        raise ValueError("Residuals need a model: call residual_bootstrap(model, X, y).")
    check_choice(kind, "kind", ("ordinary", "pairs", "parametric", "smooth"))
    if len(sample.tables) > 1 and kind != "pairs":
        raise ValueError(
            'data is a tuple of tables. If their rows belong together, pass kind="pairs". '
            "For independent groups, give one DataFrame with a column that names the group."
        )
    if kind == "pairs" and len(sample.tables) == 1 and sample.arrays[0].ndim == 1:
        raise ValueError('kind="pairs" needs a table, or a tuple such as (X, y), as data.')
    if family is not None and kind != "parametric":
        raise ValueError('family applies only to kind="parametric".')
    if bandwidth is not None and kind != "smooth":
        raise ValueError('bandwidth applies only to kind="smooth".')
