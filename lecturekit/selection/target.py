"""Read the target y, and tell class labels from measurements."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from lecturekit.arrays import Array, Data
from lecturekit.inputs import (
    FEW_CLASSES,
    Matrix,
    aligned,
    as_numbers,
    check_choice,
    refuse_measurements_as_text,
)

TASKS = ("auto", "classification", "regression")


class Target(NamedTuple):
    """Class codes 0, 1, … into the sorted ``classes``, or measurements with ``classes`` None."""

    values: Array
    classes: Array | None


def as_target(y: Data, X: Matrix, task: str = "auto") -> Target:
    """Read one label or measurement per row of ``X``, matched by index if both have one."""
    check_choice(task, "task", TASKS)
    column = as_column(y, "y", X.rows, len(X.values))
    if task == "regression" or (task == "auto" and not holds_classes(column)):
        return Target(_varying_numbers(column), None)
    codes, classes = _classes(column)
    if len(classes) > max(2, len(codes) / 2) and not holds_classes(column):
        raise ValueError(
            f"y has {len(classes)} distinct values in {len(codes)} rows, so it is continuous, "
            "not classes. Use task='regression'."
        )
    return Target(codes, classes)


def as_classes(y: Data, X: Matrix, test: str) -> Target:
    """Class codes and the sorted classes, for a test that compares classes."""
    column = as_column(y, "y", X.rows, len(X.values))
    groups, classes = _classes(column)
    n, K = len(groups), len(classes)
    if min(FEW_CLASSES, n / 2) < K and not holds_classes(column):
        raise ValueError(
            f"{test} compares classes, but y looks continuous: {K} distinct numbers in {n} rows. "
            "Use pearson, or pass pandas.Categorical(y) if these numbers are class labels."
        )
    if n == K:
        raise ValueError(f"Each of the {K} classes of y has one row. {test} needs replicates.")
    return Target(groups, classes)


def as_measurement(y: Data, X: Matrix) -> Target:
    """A target to correlate with: numbers, or two classes as 0 and 1."""
    column = as_column(y, "y", X.rows, len(X.values))
    if len(column) < 3:
        raise ValueError(f"X has {len(column)} rows, but testing a correlation needs at least 3.")
    if column.dtype.kind in "iuf":
        return Target(_varying_numbers(column), None)
    codes, classes = _classes(column)
    if len(classes) > 2:
        raise ValueError(
            f"pearson needs a numeric target, but y holds {len(classes)} classes. "
            "Use anova or kruskal."
        )
    return Target(codes, classes)


def _varying_numbers(column: pd.Series) -> Array:
    values = as_numbers(column, "y")
    if np.all(values == values[0]):
        raise ValueError("y is constant (one class or value), so no feature can explain it.")
    return values


def _classes(column: pd.Series) -> tuple[Array, Array]:
    refuse_measurements_as_text(column, "y")
    codes, classes = pd.factorize(column, sort=True)
    if len(classes) < 2:
        raise ValueError(
            f"y has only one class, {classes.tolist()[0]!r}. Give at least two classes to "
            "compare, or use jackstraw_pca to test features without a target."
        )
    return codes, np.asarray(classes)


def read_groups(groups: Data, X: Data, n: int) -> Array | None:
    """A code for the group of each of the ``n`` rows of ``X``, or None if there are no groups."""
    if groups is None:
        return None
    rows = X.index if isinstance(X, pd.DataFrame) else None
    return pd.factorize(as_column(groups, "groups", rows, n), sort=True)[0]


def as_column(y: Data, name: str, rows: pd.Index | None, n: int) -> pd.Series:
    """``y`` as one complete column, in the order of the ``n`` rows of X."""
    if y is None:
        raise ValueError("This method requires y to be passed, but the target y is None.")
    if hasattr(y, "__array__") and not hasattr(y, "dtype") and not isinstance(y, pd.DataFrame):
        y = np.asarray(y)
    y = aligned(y, name, rows, n, "X")
    if np.ndim(y) > 1:
        if np.shape(y)[1:] != (1,):
            raise ValueError(
                f"{name} must be one column, but its shape is {np.shape(y)}. Pick one."
            )
        y = pd.DataFrame(y).iloc[:, 0]
    column = pd.Series(y).infer_objects()
    if column.dtype.kind in "fc":
        as_numbers(column, name)
    elif column.hasnans:
        as_numbers(pd.Series(np.where(column.isna(), np.nan, 0), index=column.index), name)
    return column


def holds_classes(column: pd.Series) -> bool:
    """Whether a column holds class labels rather than measurements.

    Text, booleans, categories and any two values are classes. So are whole numbers that take
    at most ten repeated values, or that count up from 0 or 1 with no gap and no value seen only
    once. Other whole numbers, such as ages and counts, are measurements.
    """
    if column.dtype.kind not in "iuf":
        return True
    levels, counts = np.unique(column.to_numpy(dtype=float), return_counts=True)
    if len(levels) <= 2:
        return True
    if np.any(levels % 1) or len(levels) > len(column) / 2:
        return False
    numbered = levels[0] in (0, 1) and np.ptp(levels) == len(levels) - 1 and counts.min() > 1
    return bool(len(levels) <= FEW_CLASSES or numbered)
