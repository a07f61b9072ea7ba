"""The bootstrap: a resample is to the sample as the sample is to the population."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from lecturekit.arrays import Array, Data, Seed
from lecturekit.inputs import as_numbers, check_choice, check_count, require_memory
from lecturekit.resampling import draws
from lecturekit.resampling.design import Design, read_design
from lecturekit.resampling.estimates import Bootstrap
from lecturekit.resampling.leave_one_out import values_for_bca
from lecturekit.resampling.observations import SAMPLES_ADVICE, Observations, read_observations
from lecturekit.resampling.rounds import run_rounds
from lecturekit.resampling.statistic import Statistic, read_statistic, with_fresh_labels
from lecturekit.threads import one_thread

__all__ = ["bootstrap"]

#: Beyond this share of undefined replicates, the others no longer describe the statistic.
MOST_DROPPED = 0.025


@one_thread()
def bootstrap(
    data: Data,
    statistic: Callable[..., Any],
    *,
    kind: str = "ordinary",
    groups: Data = None,
    strata: Data = None,
    block: int | None = None,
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
        An array, Series or DataFrame with one row for each observation. For
        ``kind="pairs"``, a tuple of them whose rows belong together, such as ``(X, y)``.
    statistic
        A function of the data that returns a number or a vector. If it takes ``axis``, it is
        given many resamples at once, stacked along a new first axis, with ``axis=1``.
    kind : "ordinary", "pairs", "parametric" or "smooth"
        Draw rows with replacement; the same rows of several tables; from a fitted distribution;
        or rows with a little noise added. See also :func:`residual_bootstrap`.
    groups
        A label for each row, such as the patient, when rows that share one are alike. Whole
        groups are then drawn.
    strata
        A label for each row, such as the arm of a trial, when the study fixed how many to take
        of each. Rows or groups are then drawn within their own stratum.
    block
        For a series in time order: draw stretches of this many consecutive rows. Make them
        several times as long as the distance over which rows resemble each other.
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
    design = read_design(sample.labels, sample.n, groups, strata, block)
    measure = read_statistic(statistic, sample)
    if kind in ("ordinary", "pairs"):
        sample = with_fresh_labels(sample, measure, design, groups)
        work = partial(_resample_rows, sample, measure, design)
    elif design.is_plain:
        x = np.ascontiguousarray(as_numbers(sample.tables[0], "data"))
        draw = draws.smooth(x, bandwidth) if kind == "smooth" else draws.parametric(x, family)
        work = partial(_simulate, draw, sample.tables[0], measure)
    else:
        raise ValueError('groups, strata and block apply only to kind="ordinary" or "pairs".')
    return run_bootstrap(work, sample, measure, design, kind=kind, B=B, rng=rng, n_jobs=n_jobs)


def _resample_rows(
    sample: Observations,
    statistic: Statistic,
    design: Design,
    rounds: int,
    rng: np.random.Generator,
) -> Array:
    drawn = design.draw(rounds, rng)
    if design.is_grouped:  # These resamples differ in length, so they cannot be stacked.
        resamples = (sample.take(*design.rows_of(groups)) for groups in drawn)
    elif statistic.rounds_axis is None:
        resamples = (sample.take(rows) for rows in drawn)
    else:
        return statistic.of_stacks([draws.pick(array, drawn) for array in sample.arrays])
    return np.array([statistic.of_one(resample) for resample in resamples])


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
    design: Design,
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
    left_out = partial(values_for_bca, sample, statistic, design, B, n_jobs)
    values = statistic.estimate, replicates[finite], statistic.names
    return Bootstrap(*values, sample.n, kind, dropped, design, left_out)


def _check_kind(kind: str, sample: Observations, family: Any, bandwidth: Any) -> None:
    if kind == "residual":
        raise ValueError("Residuals need a model: call residual_bootstrap(model, X, y).")
    check_choice(kind, "kind", ("ordinary", "pairs", "parametric", "smooth"))
    if len(sample.tables) > 1 and kind != "pairs":
        raise ValueError(f"data is a tuple of tables. {SAMPLES_ADVICE}")
    if kind == "pairs" and len(sample.tables) == 1 and sample.arrays[0].ndim == 1:
        raise ValueError('kind="pairs" needs a table, or a tuple such as (X, y), as data.')
    if family is not None and kind != "parametric":
        raise ValueError('family applies only to kind="parametric".')
    if bandwidth is not None and kind != "smooth":
        raise ValueError('bandwidth applies only to kind="smooth".')
