"""Give each column of a table its type, and refuse numbers that are mixed with text."""

import unicodedata

import numpy as np
import pandas as pd

from lecturekit.files.cells import MISSING, MISSING_TEXT, Kind, Notation, as_text

_MOST_CLASSES = 50


def typed(
    table: pd.DataFrame, lines: pd.Index, transpose: bool, notation: Notation, cautions: list[str]
) -> pd.DataFrame:
    """Convert the columns that still hold cells to numbers, booleans or text.

    ``lines`` has the file's line for each row or, with ``transpose``, for each column.
    """
    if unknown := notation.text_columns - {*table, table.index.name, table.columns.name}:
        raise ValueError(f"text_columns names {min(unknown)!r}, but there is no such column.")
    cells = table.select_dtypes(exclude="number")
    if cells.empty:
        return table
    kinds, values = notation.classify(cells)
    numbers = pd.DataFrame(values, cells.index, cells.columns)
    numeric = (kinds <= Kind.NUMBER).all(axis=0) & ~cells.columns.isin(notation.text_columns)
    whole = ((np.abs(values) < 2**53) & (values == values.round())).all(axis=0) & (not transpose)
    parts = [table.select_dtypes("number"), numbers.loc[:, numeric & ~whole]]
    parts.append(numbers.loc[:, numeric & whole].astype(np.int64))

    for name, kind in zip(cells.columns[~numeric], kinds.T[~numeric], strict=True):
        text = cells[name].map(as_text).astype("str")
        text = text.mask(text.isin(MISSING_TEXT | (notation.missing - MISSING)))
        if name in notation.text_columns or Kind.CODE in kind:
            parts.append(text)
        elif all(str(word).upper() in ("TRUE", "FALSE") for word in text):
            parts.append(text.str.upper() == "TRUE")
        else:
            i = int(np.argmax(kind > Kind.NUMBER))
            line = lines[table.columns.get_loc(name) if transpose else i]
            place = f"line {line}, column {table.index[i]!r}" if transpose else f"line {line}"
            _check_not_numbers(name, kind, text.iloc[i], place, cautions)
            _check_spelling(text, cautions)
            parts.append(text)
    return pd.concat(parts, axis="columns").reindex(columns=table.columns).copy()


def _check_not_numbers(
    name: str, kinds: np.ndarray, word: str, place: str, cautions: list[str]
) -> None:
    """Speak up if a column of text, whose first ``word`` is at ``place``, was meant as numbers."""
    counts = np.bincount(kinds, minlength=len(Kind))
    present = counts[Kind.NUMBER :].sum()
    if 2 * counts[Kind.NUMBER] >= present and not counts[Kind.LIST]:
        raise ValueError(
            f"{name!r} is mostly numbers, but {place} holds {word!r}. Correct that cell, or pass "
            f"missing=[{word!r}] if it marks a missing value, or text_columns=[{name!r}] if these "
            "are names and not measurements."
        )
    if 2 * counts[Kind.TEXT] < present:
        cautions.append(
            f"{name!r} is read as text, because values such as {word!r} ({place}) "
            "are not plain numbers."
        )


def _check_spelling(text: pd.Series, cautions: list[str]) -> None:
    """Speak up if one class seems to be spelt in two ways."""
    classes = pd.Series(text.dropna().unique()[:_MOST_CLASSES])
    spelling = classes.map(lambda word: unicodedata.normalize("NFKC", word).casefold().rstrip("."))
    if alike := classes[spelling.duplicated(keep=False)].tolist():
        cautions.append(
            f"{text.name!r} holds {', '.join(map(repr, alike))}, which count as different classes. "
            "If some are the same class, give them one spelling in the file."
        )
