"""The data that a resampling method draws from."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from lecturekit.arrays import Array, Data
from lecturekit.inputs import aligned, as_matrix, as_numbers, as_pandas

#: A list of up to this many long lists is more likely a few samples than a few observations.
FEW_SAMPLES = 4
SAMPLES_ADVICE = (
    'For samples whose rows belong together, pass a tuple such as (x, y) and kind="pairs". '
    "For independent samples, join them and say which is which with strata."
)


@dataclass(frozen=True)
class Observations:
    """One or more tables whose rows belong together, and the same tables as arrays.

    The rows of a resample are numbered from ``first_label``, or keep their labels if it is None.
    ``id_columns`` and ``id_levels``, of the index, name each row's group.
    """

    tables: tuple[Data, ...]
    arrays: tuple[Array, ...]
    labels: pd.Index | None
    first_label: int | None = None
    id_columns: tuple[Any, ...] = ()
    id_levels: tuple[int, ...] = ()

    @property
    def n(self) -> int:
        return len(self.arrays[0])

    @property
    def size(self) -> int:
        return sum(array.size for array in self.arrays)

    def take(self, rows: Array, namesakes: Array | None = None) -> list[Data]:
        """A copy of the given rows of each table, with the group names of rows ``namesakes``."""
        copies = [table.take(rows, axis=0) for table in self.tables]
        for table, copy in zip(self.tables, copies, strict=True):
            if isinstance(table, np.ndarray):
                continue
            if self.first_label is not None:
                copy.index = pd.RangeIndex(self.first_label, self.first_label + len(rows))
            elif namesakes is not None and self.id_levels:
                levels = [
                    level.take(namesakes if k in self.id_levels else rows)
                    for k, level in enumerate(_levels(table.index))
                ]
                copy.index = pd.MultiIndex.from_arrays(levels) if len(levels) > 1 else levels[0]
            for name in self.id_columns:
                if namesakes is not None and name in getattr(table, "columns", ()):
                    copy[name] = table[name].array.take(namesakes)
        return copies

    def with_ids(self, groups: Data) -> "Observations":
        """The same data, noting the columns and index levels that are equal to ``groups``."""
        ids = list(aligned(groups, "groups", self.labels, self.n, "data"))
        frames = (table for table in self.tables if isinstance(table, pd.DataFrame))
        columns = (item for frame in frames for item in frame.dropna(axis=1).items())
        levels = [] if self.labels is None else _levels(self.labels)
        return replace(
            self,
            id_columns=tuple(name for name, column in columns if list(column) == ids),
            id_levels=tuple(k for k, level in enumerate(levels) if list(level) == ids),
        )


def _levels(index: pd.Index) -> list[pd.Index]:
    return [index.get_level_values(k) for k in range(index.nlevels)]


def read_observations(data: Data) -> Observations:
    """Read a table, or a tuple of tables, with one row for each observation."""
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
    labels = next((t.index for t in tables.values() if not isinstance(t, np.ndarray)), None)
    matched = tuple(aligned(table, name, labels, n, first) for name, table in tables.items())
    # Copies, because a BCa interval returns to the data after the caller may have changed them.
    arrays = tuple(np.array(table, order="C") for table in matched)
    own = (a if isinstance(t, np.ndarray) else t for a, t in zip(arrays, matched, strict=True))
    return Observations(tuple(own), arrays, labels)


def _read_table(table: Data, name: str) -> Data:
    """Numbers get 64 bits. Text, categories and booleans stay: a statistic may group by them."""
    if hasattr(table, "toarray"):
        return as_matrix(table, name).values
    if isinstance(table, pd.DataFrame | pd.Series):
        frame = pd.DataFrame(table).infer_objects().copy()
        for k, dtype in enumerate(frame.dtypes):
            if dtype.kind in "iufc" and dtype not in (np.float64, np.int64):
                frame.isetitem(k, _widened(frame.iloc[:, k], name))
        return frame if table.ndim == 2 else frame.iloc[:, 0].rename(table.name)
    try:
        values = np.asanyarray(table) if np.ma.is_masked(table) else np.asarray(table)
    except ValueError:
        raise ValueError(f"The rows of {name} must be of equal length. {SAMPLES_ADVICE}") from None
    if values.dtype == object and values.ndim == 1:
        return _read_table(pd.Series(values), name).to_numpy()
    if values.ndim == 0:
        raise ValueError(f"{name} must be an array or table with one row for each observation.")
    is_labels = values.dtype.kind in "bU" and not np.ma.is_masked(table)
    return values if is_labels else _widened(values, name)


def _widened(values: Data, name: str) -> Array:
    """Whole numbers stay whole, since they may be ids or row numbers."""
    numbers = as_numbers(values, name, gaps=True)
    if values.dtype.kind not in "iu" or np.isnan(numbers).any():
        return numbers
    return np.asarray(values, dtype=np.int64 if numbers.max(initial=0) < 2.0**63 else np.uint64)


def gaps_of(table: Data) -> Data:
    """A table like this one, with NaN or infinity where it has them and 0 elsewhere."""
    if isinstance(table, np.ndarray):
        return np.where(pd.isna(table), np.nan, 0)
    infinite = table.isin([np.inf, -np.inf]).astype(float).replace(1.0, np.inf)
    return infinite.mask(table.isna())
