"""Give each column of a grid its type, and refuse numbers that are mixed with text."""

from collections.abc import Callable
from functools import cache, partial

import numpy as np
import pandas as pd

from lecturekit.files.cells import MISSING, MISSING_TEXT, Cell, Kind, as_text, classify
from lecturekit.files.layout import Options

Place = Callable[[int, int], str]
"""Words for where a row and a column of the table are in the file."""


def typed_columns(
    cells: pd.DataFrame, decimal: str, options: Options, place: Place
) -> tuple[pd.DataFrame, list[str]]:
    """Convert columns of cells to numbers, booleans or text, and list what deserves a warning.

    ``cells`` is indexed by line, or by the file's column if it was transposed.
    """
    values = cells.to_numpy(object)
    kinds, numbers = classify_all(values, decimal, options.missing)
    forced = cells.columns.isin(options.text_columns)
    numeric = (kinds <= Kind.NUMBER).all(axis=0) & ~forced
    columns = dict(enumerate(_whole_if_possible(numbers.T)))
    cautions = []
    for j in np.flatnonzero(~numeric).tolist():
        columns[j] = _text(values[:, j], options)
        if forced[j]:
            continue
        counts = np.bincount(kinds[:, j], minlength=len(Kind))
        present = counts[Kind.NUMBER :].sum()
        if counts[Kind.CODE]:
            continue
        if 2 * counts[Kind.NUMBER] >= present:
            raise ValueError(_mixed(cells, kinds, j, place))
        if 2 * (counts[Kind.NUMBER] + counts[Kind.ALMOST]) > present:
            i = int(np.argmax(kinds[:, j] == Kind.ALMOST))
            cautions.append(
                f"{cells.columns[j]!r} is read as text, because values such as "
                f"{as_text(values[i, j])!r} ({place(i, j)}) are not plain numbers."
            )
        elif not counts[Kind.MISSING] and {v.upper() for v in columns[j]} <= {"TRUE", "FALSE"}:
            columns[j] = np.array([value.upper() == "TRUE" for value in columns[j]])
    return pd.DataFrame(columns, index=cells.index), cautions


def classify_all(
    cells: np.ndarray, decimal: str, missing: frozenset[str]
) -> tuple[np.ndarray, np.ndarray]:
    """The kind and the numeric value of every cell."""
    if not cells.size:
        return np.zeros(cells.shape, int), np.zeros(cells.shape)
    read = cache(partial(classify, decimal=decimal, missing=missing))
    kinds, numbers = np.frompyfunc(read, 1, 2)(cells)
    return kinds.astype(np.int8), numbers.astype(float)


def _whole_if_possible(columns: np.ndarray) -> list[np.ndarray]:
    whole = ((np.abs(columns) < 2**53) & (columns == np.round(columns))).all(axis=1)
    return [
        c.astype(np.int64) if is_whole else c for c, is_whole in zip(columns, whole, strict=True)
    ]


def _text(cells: np.ndarray, options: Options) -> pd.api.extensions.ExtensionArray:
    missing = MISSING_TEXT | (options.missing - MISSING)
    return pd.array(
        [None if text in missing else text for text in map(as_text, cells)], dtype="str"
    )


def _mixed(cells: pd.DataFrame, kinds: np.ndarray, j: int, place: Place) -> str:
    i = int(np.argmax(kinds[:, j] > Kind.NUMBER))
    cell: Cell = as_text(cells.iat[i, j])
    return (
        f"{cells.columns[j]!r} is mostly numbers, but {place(i, j)} holds {cell!r}. "
        f"Correct that cell, or pass missing=[{cell!r}] if it marks a missing value, or "
        f"text_columns=[{cells.columns[j]!r}] if these are names and not measurements."
    )
