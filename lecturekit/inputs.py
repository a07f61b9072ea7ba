"""Checks of what users pass in. Each error names the argument, the place and the remedy."""

from collections.abc import Collection
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd

from lecturekit.arrays import Array, Data
from lecturekit.memory import memory_limit

#: Up to this many distinct whole numbers are read as classes, whatever their values.
FEW_CLASSES = 10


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


def as_pandas(data: Data, name: str) -> Data:
    """Another library's table, such as a polars frame, as a DataFrame; anything else as it is."""
    if hasattr(data, "var_names"):
        raise ValueError(
            f"{name} is an AnnData, which holds several tables. Pass its .to_df() for cells × "
            "genes, or .to_df().T where the genes must be the rows."
        )
    if hasattr(data, "columns") and not isinstance(data, pd.DataFrame):
        names = getattr(data, "column_names", data.columns)
        return pd.DataFrame({name: np.asarray(data[name]) for name in names})
    return data


def holds_missing_calls(data: Data) -> bool:
    """Whether these are genotypes as we store them: bytes from 0 to 2, and −1 for a gap."""
    types = set(data.dtypes) if isinstance(data, pd.DataFrame) else {getattr(data, "dtype", None)}
    if types != {np.dtype(np.int8)} or not data.size:
        return False
    calls = np.asarray(data)
    return bool(calls.min() == -1 and calls.max() == 2)


def as_matrix(data: Data, name: str) -> Matrix:
    """Read a two-dimensional table of finite numbers."""
    data = as_pandas(data, name)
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


def as_numbers(data: Data, name: str, *, gaps: bool = False) -> Array:
    """Read finite numbers of any shape as float64. With ``gaps``, NaN is let through."""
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
    if holds_missing_calls(data):
        raise ValueError(
            f"{name} holds genotypes in which -1 marks a missing call, and it would count as a "
            "genotype here. chi_squared and lfa leave such calls out; for other methods, drop or "
            f"impute them. If -1 is a real value, pass {name}.astype(float)."
        )
    finite = ~np.isinf(values) if gaps else np.isfinite(values)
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
    data = as_pandas(data, name)
    if np.ndim(data) == 0 or len(data) != count:
        found = "is a single value" if np.ndim(data) == 0 else f"has {len(data)} rows"
        raise ValueError(f"{name} {found}, but {of} has {count} observations. Give one for each.")
    if labels is None or not isinstance(data, pd.DataFrame | pd.Series):
        return data
    if data.index.equals(labels):
        return data
    default = pd.RangeIndex(count)
    if absent := labels.difference(data.index, sort=False).tolist():
        cause = f"it has no label {absent[0]!r}"
    elif not (data.index.is_unique and labels.is_unique):
        cause = "it has repeated labels in another order"
    elif default.equals(labels) or default.equals(data.index):
        # A table made afresh from sorted rows counts from 0 again, and those are no labels.
        cause = "one side counts 0, 1, 2, … and the other is in another order"
    else:
        return data.loc[labels]
    raise ValueError(
        f"The index of {name} does not match the observations of {of}: {cause}. Give both the "
        f"same labels in the same order, or pass {name}.to_numpy() to match by position."
    )


def as_design(data: Data, name: str, Y: Matrix) -> Matrix:
    """One row per column of ``Y``, and one column per term, named for what its coefficient is.

    Text and categories become an indicator for each class but the first, in sorted order.
    """
    n = Y.values.shape[1]
    terms, meanings = [np.empty((n, 0))], []
    if data is not None:
        frame = pd.DataFrame(aligned(data, name, Y.columns, n, "Y")).infer_objects()
        as_numbers(frame.isna().map(lambda absent: np.nan if absent else 0.0), name)
        for label, column in frame.items():
            if pd.api.types.is_numeric_dtype(column):
                terms.append(as_numbers(column, name)[:, None])
                unnamed = f"column {label}" if frame.shape[1] > 1 else f"the {name}"
                meanings.append(f"slope on {label if isinstance(label, str) else unnamed}")
            else:
                refuse_measurements_as_text(column, name)
                codes, levels = pd.factorize(column, sort=True)
                terms.append(np.equal.outer(codes, np.arange(1, len(levels))))
                meanings += [f"{level} − {levels[0]}" for level in levels[1:]]
    return Matrix(np.hstack(terms), None, pd.Index(meanings))


def refuse_measurements_as_text(column: pd.Series, name: str) -> None:
    """Stop at text such as "34" and "57" that would become a class for nearly every value."""
    if column.dtype.kind != "O" or isinstance(column.dtype, pd.CategoricalDtype):
        return
    counts = column.value_counts()
    numbers = pd.to_numeric(counts.index, errors="coerce")
    if len(counts) > FEW_CLASSES and counts.min() == 1 and numbers.notna().all():
        raise ValueError(
            f"{name} holds numbers as text, such as {counts.index[0]!r}, and each of the "
            f"{len(counts)} would become a class. Convert measurements with pandas.to_numeric, "
            "or class labels with pandas.Categorical."
        )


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
    """Refuse at once work that needs ``size`` bytes, if this process may use fewer."""
    if size >= 2**28 and size > (limit := memory_limit()):
        raise MemoryError(
            f"{what} needs about {size / 1e9:,.1f} GB, "
            f"but only {limit / 1e9:,.1f} GB of memory can be used here. {remedy}"
        )
