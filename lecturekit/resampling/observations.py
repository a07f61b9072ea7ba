"""The data that a resampling method draws from, and the statistic that it computes on them."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from lecturekit.arrays import Array, Data
from lecturekit.inputs import aligned, as_matrix, as_numbers
from lecturekit.resampling.rounds import batch_size

#: The most resamples in a batch, when the statistic takes them one at a time.
LOOP_BATCH = 50


@dataclass(frozen=True)
class Observations:
    """One or more tables whose rows belong together, and the same tables as arrays."""

    tables: tuple[Data, ...]
    arrays: tuple[Array, ...]
    labels: pd.Index | None

    @property
    def n(self) -> int:
        return len(self.arrays[0])

    @property
    def size(self) -> int:
        return sum(array.size for array in self.arrays)

    def take(self, rows: Array) -> list[Data]:
        """A copy of the given rows of each table."""
        return [table.take(rows, axis=0) for table in self.tables]


def read_observations(data: Data) -> Observations:
    """Read a table, or a tuple of tables, with one row for each observation."""
    is_paired = isinstance(data, tuple) and any(np.ndim(part) for part in data)
    named = {f"data[{k}]": part for k, part in enumerate(data)} if is_paired else {"data": data}
    tables = {name: _read_table(part, name) for name, part in named.items()}
    first, n = next((name, len(table)) for name, table in tables.items())
    if n < 2:
        raise ValueError(f"{first} must have at least 2 observations (rows), but it has {n}.")
    labels = next((t.index for t in tables.values() if not isinstance(t, np.ndarray)), None)
    matched = tuple(aligned(table, name, labels, n, first) for name, table in tables.items())
    # Copies, because a BCa interval returns to the data after the caller may have changed them.
    arrays = tuple(np.array(table, order="C") for table in matched)
    own = (a if isinstance(t, np.ndarray) else t for a, t in zip(arrays, matched, strict=True))
    return Observations(tuple(own), arrays, labels)


def _read_table(table: Data, name: str) -> Data:
    """Numbers become float64. Text, categories and booleans stay: a statistic may group by them."""
    if hasattr(table, "toarray"):
        return as_matrix(table, name).values
    if isinstance(table, pd.DataFrame | pd.Series):
        table = table.infer_objects()
        as_numbers(table.isna().astype(float).replace(1.0, np.nan), name)
        frame = pd.DataFrame(table).copy()
        numeric = np.flatnonzero([dtype.kind in "iufc" for dtype in frame.dtypes])
        for k, column in zip(numeric, as_numbers(frame.iloc[:, numeric], name).T, strict=True):
            frame.isetitem(k, column)
        return frame if table.ndim == 2 else frame.iloc[:, 0].rename(table.name)
    try:
        values = np.asarray(table)
    except ValueError:
        raise ValueError(f"The rows of {name} must be of equal length.") from None
    if values.dtype == object and values.ndim == 1:
        return _read_table(pd.Series(values), name).to_numpy()
    if values.ndim == 0:
        raise ValueError(f"{name} must be an array or table with one row for each observation.")
    is_labels = values.dtype.kind in "bU" and not np.ma.is_masked(table)
    return values if is_labels else as_numbers(table, name)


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
