"""Give each column of a table its type, and refuse numbers that are mixed with text."""

import unicodedata
from collections.abc import Callable
from functools import cache, partial

import numpy as np
import pandas as pd

from lecturekit.files.cells import MISSING, MISSING_TEXT, Kind, as_text, classify
from lecturekit.files.layout import Options

_MOST_CLASSES = 50


def typed(
    table: pd.DataFrame,
    decimal: str,
    options: Options,
    place: Callable[[int, str], str],
    cautions: list[str],
) -> pd.DataFrame:
    """Convert the columns that still hold cells to numbers, booleans or text.

    ``place`` says in words where a row's position and a column's name are in the file.
    """
    cells = table.select_dtypes(exclude="number")
    if cells.empty:
        return table
    kinds, values = classify_all(cells, decimal, options.missing)
    numbers = pd.DataFrame(values, cells.index, cells.columns)
    numeric = (kinds <= Kind.NUMBER).all(axis=0) & ~cells.columns.isin(options.text_columns)
    whole = ((np.abs(values) < 2**53) & (values == np.round(values))).all(axis=0)
    whole &= not options.transpose
    parts = [table.select_dtypes("number"), numbers.loc[:, numeric & ~whole]]
    parts.append(numbers.loc[:, numeric & whole].astype(np.int64))

    missing = MISSING_TEXT | (options.missing - MISSING)
    for name, kind in zip(cells.columns[~numeric], kinds.T[~numeric], strict=True):
        text = cells[name].map(as_text).astype("str")
        text = text.mask(text.isin(missing))
        if name not in options.text_columns:
            if all(str(word).upper() in ("TRUE", "FALSE") for word in text):
                text = text.str.upper() == "TRUE"
            else:
                _check_text(text, kind, place, cautions)
        parts.append(text)
    return pd.concat(parts, axis="columns").reindex(columns=table.columns).copy()


def classify_all(
    cells: pd.DataFrame, decimal: str, missing: frozenset[str]
) -> tuple[np.ndarray, np.ndarray]:
    """The kind and the numeric value of every cell."""
    read = cache(partial(classify, decimal=decimal, missing=missing))
    kinds, numbers = np.frompyfunc(read, 1, 2)(cells.to_numpy(object))
    return kinds.astype(np.int8), numbers.astype(float)


def _check_text(
    text: pd.Series, kinds: np.ndarray, place: Callable[[int, str], str], cautions: list[str]
) -> None:
    """Speak up if a column of text was meant to be numbers, or spells one class in two ways."""
    name, counts = text.name, np.bincount(kinds, minlength=len(Kind))
    present = counts[Kind.NUMBER :].sum()
    if counts[Kind.CODE]:
        return
    i = int(np.argmax(kinds > Kind.NUMBER))
    if 2 * counts[Kind.NUMBER] >= present and not counts[Kind.LIST]:
        raise ValueError(
            f"{name!r} is mostly numbers, but {place(i, name)} holds {text.iloc[i]!r}. Correct "
            f"that cell, or pass missing=[{text.iloc[i]!r}] if it marks a missing value, or "
            f"text_columns=[{name!r}] if these are names and not measurements."
        )
    if 2 * counts[Kind.TEXT] < present:
        cautions.append(
            f"{name!r} is read as text, because values such as {text.iloc[i]!r} "
            f"({place(i, name)}) are not plain numbers."
        )
    classes = pd.Series(text.dropna().unique()[:_MOST_CLASSES])
    spelling = classes.map(lambda word: unicodedata.normalize("NFKC", word).casefold().rstrip("."))
    if alike := classes[spelling.duplicated(keep=False)].tolist():
        cautions.append(
            f"{name!r} holds {', '.join(map(repr, alike))}, which count as different classes. "
            "If some are the same class, give them one spelling in the file."
        )
