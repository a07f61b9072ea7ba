"""The user's data and statistic: read them, and compute the one on resamples of the other."""

import inspect
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from lecturekit.arrays import BLOCK_NUMBERS, Array, Data
from lecturekit.inputs import aligned, as_matrix, as_numbers, as_pandas, labelled

#: A list of up to this many long lists is more likely a few samples than a few observations.
FEW_SAMPLES = 4
SAMPLES_ADVICE = (
    'For samples whose rows belong together, pass a tuple such as (x, y) and kind="pairs". '
    "For independent samples, join them and say which is which with strata."
)


def take_rows(table: Data, rows: Array) -> Data:
    """A copy of the given rows of an array, a Series or a DataFrame."""
    return table.take(rows, axis=0)


@dataclass(frozen=True)
class Statistic:
    """A user's function, the tables of ``n`` rows that it takes, and its value on them.

    ``rounds_axis`` is None if the function takes one resample at a time. If it can take a whole
    stack of them, ``rounds_axis`` is the axis of its answer that runs over the resamples.
    """

    function: Callable[..., Any]
    tables: list[Data]
    n: int
    labels: pd.Index | None
    estimate: Data
    rounds_axis: int | None = None

    @property
    def cost(self) -> int:
        """The numbers handled for one resample: its own, its row numbers and working copies."""
        numbers = sum(table.size for table in self.tables) + 3 * self.n
        # One-by-one calls may be slow. Batches of 50 keep the bar moving and the workers busy.
        return numbers if self.rounds_axis is not None else max(numbers, BLOCK_NUMBERS // 50)

    def resamples(self, drawn: Sequence[Array] | Array, take: Any = take_rows) -> list[Data]:
        """For each table, its resample at each set of ``drawn`` rows: stacked, if they can be."""
        if self.rounds_axis is not None and isinstance(drawn, np.ndarray):
            return [take_rows(table, drawn) for table in self.tables]
        return [[take(table, rows) for rows in drawn] for table in self.tables]

    def of_each(self, resamples: list[Data]) -> Array:
        """The value on each resample, as resamples × values."""
        if self.rounds_axis is None or isinstance(resamples[0], list):
            return np.array([self._of_one(tables) for tables in zip(*resamples, strict=True)])
        values = np.array(self.function(*resamples, axis=1), dtype=float)
        return np.moveaxis(values, self.rounds_axis, 0).reshape(len(resamples[0]), -1)

    def _of_one(self, tables: Sequence[Data]) -> Array:
        value = self.function(*tables)
        if isinstance(value, pd.Series):  # Its entries may be absent or in another order.
            value = value.reindex(names_of(self.estimate))
        if np.shape(value) != np.shape(self.estimate):
            raise ValueError(
                f"statistic returned shape {np.shape(self.estimate)} on the data but "
                f"{np.shape(value)} on a resample. It must return the same quantities every time."
            )
        return np.array(value, dtype=float).ravel()


def names_of(estimate: Data) -> pd.Index | None:
    """The names of a statistic's values, if it gives them any."""
    return getattr(estimate, "index", None)


def shaped(values: Array, estimate: Data, rows: pd.Index | None = None) -> Data:
    """A vector of values, or ``rows`` × values, in the form that the statistic returns."""
    names = names_of(estimate)
    if np.ndim(estimate) == 0:
        return values.item() if values.ndim == 1 else labelled(values[:, 0], rows)
    if values.ndim == 1:
        return labelled(values, names)
    return values if rows is None and names is None else pd.DataFrame(values, rows, names)


def read_statistic(function: Callable[..., Any], tables: list[Data]) -> Statistic:
    """Compute the statistic on the data, and find out whether it can take a stack of resamples."""
    if not callable(function):
        raise ValueError(f"statistic must be a function, such as numpy.mean, not {function!r}.")
    is_numpy = str(getattr(function, "__module__", "")).startswith("numpy")
    if takes_axis := _takes_axis(function):
        function = partial(function, axis=0)
    if any(np.any(_gaps(table) != 0) for table in tables):
        _refuse_gaps_that_are_read(function, tables)
    estimate = _as_estimate(function(*(table.copy() for table in tables)))
    if is_numpy and takes_axis and np.shape(estimate) == tables[0].shape[1:]:
        estimate = labelled(estimate, getattr(tables[0], "columns", None))
    statistic = Statistic(function, tables, len(tables[0]), _row_labels(tables), estimate)
    return _vectorised(statistic) if takes_axis else statistic


def _takes_axis(function: Callable[..., Any]) -> bool:
    try:
        return "axis" in inspect.signature(function).parameters
    except (TypeError, ValueError):
        return False


def _as_estimate(value: Any) -> Data:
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
    names = value.index if isinstance(value, pd.Series) else None
    return labelled(estimate, names) if estimate.ndim else estimate.item()


def _vectorised(single: Statistic) -> Statistic:
    """Try a small stack. A function is given stacks only if they give the one-by-one answers."""
    rounds = 3 if np.size(single.estimate) == 2 else 2  # so that the two axes differ in length
    drawn = np.random.default_rng(0).integers(single.n, size=(rounds, single.n))
    arrays = [np.ascontiguousarray(table) for table in single.tables]
    try:
        right = single.of_each(single.resamples(drawn))
        found = single.function(*(array[drawn] for array in arrays), axis=1)
        stacked = replace(single, tables=arrays, rounds_axis=np.shape(found).index(rounds))
        found = stacked.of_each(stacked.resamples(drawn))
        agree = found.shape == right.shape and np.allclose(found, right, 1e-9, 0, equal_nan=True)
    except Exception:  # It is then called on one resample at a time, and can raise its error there.
        return single
    return stacked if agree else single


def same_answer(function: Callable[..., Any], tables: list[Data], changed: list[Data]) -> bool:
    """Whether the statistic takes no notice of a change to the data."""
    try:
        with warnings.catch_warnings(action="ignore"):
            before = _as_estimate(function(*(table.copy() for table in tables)))
            after = _as_estimate(function(*(table.copy() for table in changed)))
        return np.allclose(before, after, rtol=1e-9, atol=0)
    except Exception:  # It needs what was changed.
        return False


def _gaps(table: Data) -> Data:
    """A table like this one, with NaN or infinity where it has them and 0 elsewhere."""
    if isinstance(table, np.ndarray):
        return np.where(pd.isna(table), np.nan, 0)
    return table.isin([np.inf, -np.inf]).astype(float).replace(1.0, np.inf).mask(table.isna())


def _refuse_gaps_that_are_read(function: Callable[..., Any], tables: list[Data]) -> None:
    """Blank the columns that have gaps. If the statistic notices, say where the gap is."""

    def reads(k: int, table: Data, columns: Array) -> bool:
        hidden, is_array = np.broadcast_to(columns, table.shape), isinstance(table, np.ndarray)
        whole, blanked = list(tables), list(tables)
        whole[k] = table
        blanked[k] = np.where(hidden, np.nan, table) if is_array else table.mask(hidden)
        return not same_answer(function, whole, blanked)

    for k, table in enumerate(tables):
        gaps, name = _gaps(table), f"data[{k}]" if len(tables) > 1 else "data"
        has_gap: Any = np.asarray(gaps).any(axis=0)
        if has_gap.any() and reads(k, table, has_gap):
            if isinstance(table, pd.DataFrame):  # Name a column that matters, not just the first.
                for j in np.flatnonzero(has_gap):
                    if reads(k, table.ffill().bfill(), np.arange(len(has_gap)) == j):
                        as_numbers(gaps.iloc[:, [j]], name)
            as_numbers(gaps, name)


def read_tables(data: Data) -> list[Data]:
    """Copies of a table, or of a tuple of tables, with one row for each observation."""
    is_paired = isinstance(data, tuple) and any(np.ndim(part) for part in data)
    named = {f"data[{k}]": part for k, part in enumerate(data)} if is_paired else {"data": data}
    tables = {name: _read_table(as_pandas(part, name), name) for name, part in named.items()}
    first, n = next((name, len(table)) for name, table in tables.items())
    if n < 2:
        raise ValueError(f"{first} must have at least 2 observations (rows), but it has {n}.")
    if isinstance(data, list) and n <= FEW_SAMPLES and n < np.size(data[0]):
        raise ValueError(
            f"data is a list of {n} samples, which would count as {n} observations. "
            f"If that is meant, pass numpy.array(data). {SAMPLES_ADVICE}"
        )
    labels = _row_labels(list(tables.values()))
    # Copies, because a BCa interval returns to the data after the caller may have changed them.
    return [aligned(table, name, labels, n, first).copy() for name, table in tables.items()]


def _row_labels(tables: list[Data]) -> pd.Index | None:
    return next((table.index for table in tables if not isinstance(table, np.ndarray)), None)


def _read_table(table: Data, name: str) -> Data:
    """Numbers get 64 bits. Text, categories and booleans stay: a statistic may group by them."""
    if hasattr(table, "toarray"):
        return as_matrix(table, name).values
    if isinstance(table, pd.DataFrame | pd.Series):
        return _read_frame(table, name)
    try:
        values = np.asanyarray(table) if np.ma.is_masked(table) else np.asarray(table)
    except ValueError:
        raise ValueError(f"The rows of {name} must be of equal length. {SAMPLES_ADVICE}") from None
    if values.dtype == object and values.ndim == 1:
        return _read_frame(pd.Series(values), name).to_numpy()
    if values.ndim == 0:
        raise ValueError(f"{name} must be an array or table with one row for each observation.")
    is_labels = values.dtype.kind in "bU" and not np.ma.is_masked(table)
    return values if is_labels else _widened(values, name)


def _read_frame(table: Data, name: str) -> Data:
    frame = pd.DataFrame(table).infer_objects().copy()
    for k, dtype in enumerate(frame.dtypes):
        if dtype.kind in "iufc" and dtype not in (np.float64, np.int64):
            frame.isetitem(k, _widened(frame.iloc[:, k], name))
    return frame if table.ndim == 2 else frame.iloc[:, 0].rename(table.name)


def _widened(values: Data, name: str) -> Array:
    """Whole numbers stay whole, since they may be ids or row numbers."""
    numbers = as_numbers(values, name, gaps=True)
    if values.dtype.kind not in "iu" or np.isnan(numbers).any():
        return numbers
    return np.asarray(values, dtype=np.int64 if numbers.max(initial=0) < 2.0**63 else np.uint64)
