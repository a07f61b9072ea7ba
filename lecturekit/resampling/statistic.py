"""The user's statistic: what it returns, what it reads, and whether it can be vectorised."""

import inspect
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from lecturekit.arrays import Array, Data
from lecturekit.inputs import as_numbers
from lecturekit.resampling.design import Design
from lecturekit.resampling.observations import Observations, gaps_of
from lecturekit.resampling.rounds import batch_size

#: The most resamples in a batch, when the statistic takes them one at a time.
LOOP_BATCH = 50


@dataclass(frozen=True)
class Statistic:
    """A user's function, with its value on the data.

    ``rounds_axis`` says where the rounds lie in its answer to a stack of resamples, and is None
    if it must be given one resample at a time.
    """

    function: Callable[..., Any]
    options: dict[str, int]
    estimate: Array
    names: pd.Index | None = None
    rounds_axis: int | None = None

    def batch(self, data: Observations) -> int:
        """Resamples to a batch, leaving room in the cache for the statistic's own arrays."""
        rounds = batch_size((2 if self.function is np.mean else 4) * data.size)
        return min(rounds, LOOP_BATCH) if self.rounds_axis is None else rounds

    def of_one(self, tables: Sequence[Data]) -> Array:
        """The value on one resample, as a vector."""
        value = self.function(*tables, **self.options)
        if self.names is not None and isinstance(value, pd.Series):
            # Entries may come in another order, or be absent, as with value_counts.
            value = value if value.index.equals(self.names) else value.reindex(self.names)
        value = np.array(value, dtype=float)
        if value.shape != self.estimate.shape:
            raise ValueError(
                f"statistic returned shape {self.estimate.shape} on the data but {value.shape} on "
                "a resample. It must return the same quantities every time."
            )
        return value.ravel()

    def of_stacks(self, stacks: Sequence[Array]) -> Array:
        """Rounds × values, in one call on resamples stacked along a first axis."""
        values = np.array(self.function(*stacks, axis=1), dtype=float)
        return (values if self.rounds_axis == 0 else values.T).reshape(len(stacks[0]), -1)


def read_statistic(function: Callable[..., Any], data: Observations) -> Statistic:
    """Compute the statistic on the data, and find out whether it can be vectorised."""
    if not callable(function):
        raise ValueError(f"statistic must be a function, such as numpy.mean, not {function!r}.")
    options = {"axis": 0} if _takes_axis(function) else {}
    _refuse_gaps_that_are_read(partial(function, **options), data)
    value = function(*data.take(np.arange(data.n)), **options)
    names = value.index if isinstance(value, pd.Series) else None
    statistic = Statistic(function, options, as_estimate(value), names)
    if not options:
        return statistic
    table = data.tables[0]
    is_numpy = str(getattr(function, "__module__", "")).startswith("numpy")
    if is_numpy and isinstance(table, pd.DataFrame) and np.shape(value) == table.shape[1:]:
        statistic = replace(statistic, names=table.columns)
    return replace(statistic, rounds_axis=_rounds_axis(statistic, data))


def as_estimate(value: Any) -> Array:
    """What a statistic returned on the data, as a finite number or vector."""
    try:
        estimate = np.array(value, dtype=float)
    except (TypeError, ValueError):
        estimate = np.empty(0)
    if value is None or estimate.ndim > 1 or estimate.size == 0:
        raise ValueError(
            "statistic must return a number or a vector of numbers, but it returned "
            f"a {type(value).__name__}. Pick out, or flatten, the entries that you need."
        )
    if not np.isfinite(estimate).all():
        raise ValueError(f"statistic must be finite on the data, but it is {estimate}.")
    return estimate


def _refuse_gaps_that_are_read(function: Callable[..., Any], data: Observations) -> None:
    """Blank the columns that have gaps. If the statistic notices, say where the gap is."""

    def reads(k: int, table: Data, columns: Array) -> bool:
        whole, blanked = (data.take(np.arange(data.n)) for _ in range(2))
        whole[k], hidden = table.copy(), np.broadcast_to(columns, table.shape)
        is_array = isinstance(table, np.ndarray)
        blanked[k] = np.where(hidden, np.nan, table) if is_array else table.mask(hidden)
        return not _same_answer(function, whole, blanked)

    for k, table in enumerate(data.tables):
        gaps, name = gaps_of(table), f"data[{k}]" if len(data.tables) > 1 else "data"
        has_gap: Any = np.asarray(gaps).any(axis=0)
        if has_gap.any() and reads(k, table, has_gap):
            if isinstance(table, pd.DataFrame):  # Name a column that matters, not just the first.
                filled = table.ffill().bfill()
                for j in np.flatnonzero(has_gap):
                    if reads(k, filled, np.arange(len(has_gap)) == j):
                        as_numbers(gaps.iloc[:, [j]], name)
            as_numbers(gaps, name)


def _takes_axis(function: Callable[..., Any]) -> bool:
    try:
        return "axis" in inspect.signature(function).parameters
    except (TypeError, ValueError):
        return False


def _rounds_axis(statistic: Statistic, data: Observations) -> int | None:
    """Try a small stack. A function is vectorised only if that gives the one-by-one answers."""
    rounds = 3 if statistic.estimate.size == 2 else 2  # so that the two axes differ in length
    rows = np.random.default_rng(0).integers(data.n, size=(rounds, data.n))
    try:
        right = np.array([statistic.of_one(data.take(chosen)) for chosen in rows])
        found = np.array(statistic.function(*(a[rows] for a in data.arrays), axis=1), dtype=float)
    except Exception:  # the function is then called one resample at a time, and can raise there
        return None
    for axis, values in ((0, found), (-1, found.T)):
        if values.shape == (rounds, *statistic.estimate.shape) and np.allclose(
            values.reshape(right.shape), right, rtol=1e-9, atol=0, equal_nan=True
        ):
            return axis
    return None


def with_fresh_labels(
    data: Observations, statistic: Statistic, design: Design, groups: Data
) -> Observations:
    """Let a row or a group that is drawn twice appear under two labels, as in a real sample.

    Otherwise ``.loc`` would multiply the copies of a row, and ``groupby`` would merge those of a
    group. But a statistic whose value depends on what the labels *are* must keep them.
    """
    function, rows = partial(statistic.function, **statistic.options), np.arange(data.n)
    if data.labels is not None:
        unknown_labels = replace(data, first_label=10**12).take(rows)
        if _same_answer(function, data.take(rows), unknown_labels):
            data = replace(data, first_label=0)
    if design.is_grouped:
        renamed = data.with_ids(groups)
        rows, namesakes = design.rows_of(np.arange(1, design.units))  # Each takes another's name.
        if _same_answer(function, data.take(rows), renamed.take(rows, namesakes)):
            data = renamed
    return data


def _same_answer(function: Callable[..., Any], tables: list[Data], changed: list[Data]) -> bool:
    """Whether the statistic takes no notice of a change to the data."""
    try:
        with warnings.catch_warnings(action="ignore"):
            before, after = (as_estimate(function(*given)) for given in (tables, changed))
        return np.allclose(before, after, rtol=1e-9, atol=0)
    except Exception:  # It needs what was changed.
        return False
