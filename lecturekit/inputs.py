"""Checks of what users pass in. Each error names the argument, the place and the remedy."""

from collections.abc import Collection
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd

from lecturekit.arrays import Array, Data


@dataclass(frozen=True)
class Matrix:
    """Finite float64 values, with the labels they came with, if any. Never write to ``values``."""

    values: Array
    rows: pd.Index | None = None
    columns: pd.Index | None = None


def labelled(values: Array, rows: Any, columns: Any = None, *, name: str | None = None) -> Data:
    """A Series or DataFrame if there are row labels, else the array itself."""
    if rows is None:
        return values
    if values.ndim == 1:
        return pd.Series(values, index=rows, name=name)
    return pd.DataFrame(values, index=rows, columns=columns)


def as_matrix(data: Data, name: str) -> Matrix:
    """Read a two-dimensional table of finite numbers."""
    if hasattr(data, "toarray"):
        require_memory(8 * data.shape[0] * data.shape[1], f"{name} as a dense matrix")
        data = data.toarray()
    values = as_numbers(data, name)
    if values.ndim != 2 or values.size == 0:
        raise ValueError(
            f"{name} must be a table with at least one row and one column, "
            f"but its shape is {values.shape}."
        )
    if isinstance(data, pd.DataFrame):
        return Matrix(values, data.index, data.columns)
    return Matrix(values)


def as_numbers(data: Data, name: str) -> Array:
    """Read finite numbers of any shape as float64."""
    if np.ma.isMaskedArray(data):
        data = np.ma.filled(data.astype(float), np.nan)
    try:
        if isinstance(data, pd.DataFrame | pd.Series):
            kinds = {dtype.kind for dtype in np.atleast_1d(np.array(data.dtypes, dtype=object))}
        else:
            data = np.asarray(data)
            kinds = {data.dtype.kind}
        require_memory(16 * data.size, f"Working on the {data.size:,} numbers of {name}")
        if kinds & set("cmM"):
            raise TypeError("dates and complex numbers are not real numbers")
        if isinstance(data, np.ndarray):
            values = data.astype(float, copy=False)
        else:
            values = data.to_numpy(dtype=float, na_value=np.nan)
    except (TypeError, ValueError) as error:
        raise ValueError(_not_numbers(data, name, error)) from None
    finite = np.isfinite(values)
    if not finite.all():
        first = np.unravel_index(np.argmin(finite), values.shape)
        kind = "a missing value (NaN)" if np.isnan(values[first]) else "an infinite value (inf)"
        raise ValueError(
            f"{name} has {kind} at {_place(data, first)} ({np.sum(~finite)} not finite in all). "
            "Omit those rows or columns with DataFrame.dropna, or impute them, "
            "for example with sklearn.impute.SimpleImputer."
        )
    return values


def _not_numbers(data: Data, name: str, error: Exception) -> str:
    if isinstance(data, pd.DataFrame):
        for label, column in data.items():
            if not pd.api.types.is_any_real_numeric_dtype(column) and column.dtype.kind != "b":
                return (
                    f"{name} must hold numbers, but column {label!r} holds {column.dtype}. "
                    "Drop it, make it the index, or code it with pandas.get_dummies."
                )
    return f"{name} must hold numbers only, in rows of equal length ({error})."


def _place(data: Data, position: tuple[Any, ...]) -> str:
    axes = getattr(data, "axes", None)
    labels = [axes[k].tolist()[i] if axes else int(i) for k, i in enumerate(position)]
    words = zip(("row", "column"), labels, strict=False)
    return ", ".join(f"{word} {label!r}" for word, label in words) or "its only entry"


def aligned(data: Data, name: str, labels: pd.Index | None, count: int, of: str) -> Data:
    """Give ``data`` one row per observation of ``of``, matched by label if both have labels."""
    if np.ndim(data) == 0 or len(data) != count:
        found = "is a single value" if np.ndim(data) == 0 else f"has {len(data)} rows"
        raise ValueError(f"{name} {found}, but {of} has {count} observations. Give one for each.")
    if labels is None or not isinstance(data, pd.DataFrame | pd.Series):
        return data
    if data.index.equals(labels):
        return data
    absent = labels.difference(data.index, sort=False).tolist()
    if absent or not (data.index.is_unique and labels.is_unique):
        cause = f"has no label {absent[0]!r}" if absent else "has repeated labels in another order"
        raise ValueError(
            f"The index of {name} does not match the observations of {of}: it {cause}. "
            f"Give both the same labels, or pass {name}.to_numpy() to match by position."
        )
    return data.loc[labels]


def as_design(data: Data, name: str, Y: Matrix) -> Array:
    """One row per column of ``Y``. Text and categories become indicator columns."""
    n = Y.values.shape[1]
    if data is None:
        return np.empty((n, 0))
    data = aligned(data, name, Y.columns, n, "Y")
    if isinstance(data, np.ndarray) and data.dtype.kind in "biuf" and data.ndim <= 2:
        return as_numbers(data, name).reshape(n, -1)
    frame = pd.DataFrame(data).infer_objects()
    as_numbers(frame.isna().map(lambda absent: np.nan if absent else 0.0), name)
    columns = []
    for _, column in frame.items():
        if pd.api.types.is_numeric_dtype(column):
            columns.append(as_numbers(column, name)[:, None])
        else:
            codes, levels = pd.factorize(column)
            columns.append(np.equal.outer(codes, np.arange(1, len(levels))).astype(float))
    return np.hstack([np.empty((n, 0)), *columns])


def check_count(value: Any, name: str, low: int = 1, high: int | None = None, why: str = "") -> int:
    """A whole number from ``low`` to ``high``; ``why`` explains the limit."""
    whole = isinstance(value, Integral) and not isinstance(value, bool)
    if not whole or value < low or (high is not None and value > high):
        span = f"of at least {low}" if high is None else f"from {low} to {high}"
        raise ValueError(f"{name} must be a whole number {span}, not {value!r}. {why}".strip())
    return int(value)


def check_share(value: Any, name: str, *, zero: bool = False, one: bool = False) -> float:
    """A number between 0 and 1; ``zero`` and ``one`` admit the ends."""
    real = isinstance(value, Real) and not isinstance(value, bool)
    if not (real and (0 < float(value) < 1 or (zero and value == 0) or (one and value == 1))):
        span = f"{'[' if zero else '('}0, 1{']' if one else ')'}"
        raise ValueError(f"{name} must be a number in {span}, not {value!r}.")
    return float(value)


def check_choice(value: Any, name: str, choices: Collection[str]) -> str:
    """One of the named options."""
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}.")
    return value


def require_memory(size: float, what: str, remedy: str = "Use a smaller problem.") -> None:
    """Refuse at once work that needs ``size`` bytes, if this computer has fewer."""
    if size < 2**28:
        return
    import psutil

    total = psutil.virtual_memory().total
    if size > total:
        raise MemoryError(
            f"{what} needs about {size / 1e9:,.1f} GB, "
            f"but this computer has {total / 1e9:,.1f} GB of memory. {remedy}"
        )
