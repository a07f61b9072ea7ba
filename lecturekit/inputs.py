"""Checks of what users pass in. Each error names the argument, the place and the remedy."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd

from lecturekit.arrays import Array, Data
from lecturekit.memory import refuse_beyond_limit

#: Up to this many distinct whole numbers are read as classes, whatever their values.
FEW_CLASSES = 10


@dataclass(frozen=True)
class Matrix:
    """Finite float64 values, with the labels they came with, if any. Never write to ``values``."""

    values: Array
    rows: Data = None
    columns: Data = None


def labelled(values: Array, rows: Any, columns: Any = None, *, name: str | None = None) -> Data:
    """A Series or DataFrame if there are row labels, else the array itself."""
    if rows is None:
        return values
    if values.ndim == 1:
        return pd.Series(values, index=rows, name=name)
    return pd.DataFrame(values, index=rows, columns=columns)


def as_matrix(data: Data, name: str) -> Matrix:
    """Read a two-dimensional table of finite numbers."""
    if isinstance(data, Matrix):
        return data
    data = as_pandas(data, name)
    values = as_numbers(data, name)
    if values.ndim != 2 or values.size == 0:
        raise ValueError(f"{name} must have rows and columns, but its shape is {values.shape}.")
    return Matrix(values, *getattr(data, "axes", ()))


def as_pandas(data: Data, name: str) -> Data:
    """Another library's table, such as a polars frame, as a DataFrame; anything else as it is."""
    if hasattr(data, "var_names"):
        raise ValueError(f"{name} is an AnnData. Pass its .to_df(), which is cells × genes.")
    if hasattr(data, "columns") and not isinstance(data, pd.DataFrame):
        names = getattr(data, "column_names", data.columns)
        return pd.DataFrame({name: np.asarray(data[name]) for name in names})
    return data


def as_numbers(data: Data, name: str, *, gaps: bool = False) -> Array:
    """Read finite numbers of any shape as float64. With ``gaps``, NaN is let through."""
    try:
        values = _as_floats(data, name)
    except (TypeError, ValueError) as error:
        raise _not_numbers(data, name, error) from None
    wrong = np.isinf(values) if gaps else ~np.isfinite(values)
    if wrong.any():
        raise _not_finite(data, name, values, wrong)
    if not gaps and holds_missing_calls(data):
        raise _missing_calls(name)
    return values


def holds_missing_calls(data: Data) -> bool:
    """Whether these are genotypes as we store them: bytes from 0 to 2, and −1 for a gap."""
    are_bytes = _types(data) == {np.dtype(np.int8)} and data.size > 0
    return are_bytes and data.min(axis=None) == -1 and data.max(axis=None) == 2


def _types(data: Data) -> set[Any]:
    return set(data.dtypes) if isinstance(data, pd.DataFrame) else {getattr(data, "dtype", None)}


def _as_floats(data: Data, name: str) -> Array:
    data = data if hasattr(data, "shape") else np.asarray(data)
    require_memory(16 * np.prod(data.shape, dtype=float), f"Working on all of {name}")
    if any(getattr(kind, "kind", "") in tuple("cmM") for kind in _types(data)):
        raise TypeError("dates and complex numbers are not real numbers")
    if isinstance(data, pd.DataFrame | pd.Series):
        return data.to_numpy(dtype=float, na_value=np.nan)
    dense = data.toarray() if hasattr(data, "toarray") else data
    return np.asarray(np.ma.filled(np.asanyarray(dense, dtype=float), np.nan))


def _not_numbers(data: Data, name: str, error: Exception) -> ValueError:
    for label, column in data.items() if isinstance(data, pd.DataFrame) else ():
        if not pd.api.types.is_any_real_numeric_dtype(column) and column.dtype.kind != "b":
            return ValueError(
                f"{name} must hold numbers, but column {label!r} holds {column.dtype}. "
                "Drop it, make it the index, or code it with pandas.get_dummies."
            )
    return ValueError(f"{name} must hold numbers only, in rows of equal length ({error}).")


def _not_finite(data: Data, name: str, values: Array, wrong: Array) -> ValueError:
    first = np.unravel_index(np.argmax(wrong), values.shape)
    kind = "a missing value (NaN)" if np.isnan(values[first]) else "an infinite value (inf)"
    return ValueError(
        f"{name} has {kind} at {place(data, first)} ({wrong.sum()} not finite in all). "
        "Omit those rows or columns with DataFrame.dropna, or impute them, "
        "for example with sklearn.impute.SimpleImputer."
    )


def _missing_calls(name: str) -> ValueError:
    return ValueError(
        f"{name} holds genotypes in which -1 marks a missing call, and it would count as a "
        "genotype here. chi_squared and lfa leave such calls out; for other methods, drop or "
        f"impute them. If -1 is a real value, pass {name}.astype(float)."
    )


def place(data: Data, position: Sequence[Any]) -> str:
    """Name an entry's row and column, by label if ``data`` has labels."""
    axes = getattr(data, "axes", None)
    labels = [axes[k].tolist()[i] if axes else int(i) for k, i in enumerate(position)]
    words = zip(("row", "column"), labels, strict=False)
    return ", ".join(f"{word} {label!r}" for word, label in words) or "its only entry"


def listing(words: Sequence[object]) -> str:
    """Join words as in a sentence: "a, b and c"."""
    *first, last = map(str, words)
    return f"{', '.join(first)} and {last}" if first else last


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
    """Terms × observations of ``Y``. Each term is named for what its coefficient means.

    Text and categories become an indicator for each class but the first, in sorted order.
    """
    n = Y.values.shape[1]
    frame = pd.DataFrame(aligned(data, name, Y.columns, n, "Y")).infer_objects()
    as_numbers(frame.isna().map(lambda absent: np.nan if absent else 0.0), name)
    terms, meanings = [np.empty((0, n))], []
    for label, column in frame.items():
        if pd.api.types.is_numeric_dtype(column):
            terms.append(as_numbers(column, name))
            unnamed = f"column {label}" if frame.shape[1] > 1 else f"the {name}"
            meanings.append(f"slope on {label if isinstance(label, str) else unnamed}")
        else:
            refuse_measurements_as_text(column, name)
            codes, levels = pd.factorize(column, sort=True)
            terms.append(np.equal.outer(np.arange(1, len(levels)), codes))
            meanings += [f"{level} − {levels[0]}" for level in levels[1:]]
    return Matrix(np.vstack(terms), pd.Index(meanings))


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


def noise_freedom(n: int, terms: int, c: int, name: str = "Y") -> int:
    """The degrees of freedom that an intercept, the terms and ``c`` covariates leave of ``n``."""
    if (freedom := n - 1 - terms - c) < 1:
        need = f"The model needs at least {n - freedom + 1} columns"
        raise ValueError(f"{name} has {n} columns, so the noise has no degrees of freedom. {need}.")
    return freedom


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
    if size >= 2**28:
        refuse_beyond_limit(size, what, remedy)
