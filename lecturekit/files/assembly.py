"""Turn a grid into a labelled, typed table, noting on the grid what was decided."""

import re

import numpy as np
import pandas as pd

from lecturekit.files.cells import MISSING, Kind, as_text, decimal_mark, is_blank, is_number
from lecturekit.files.columns import classify_all, typed_columns
from lecturekit.files.labels import distinct, holds_labels
from lecturekit.files.layout import Grid, Options

_SUMMARY = re.compile(r"(grand |column )?(totals?|sums?|means?|averages?):?", re.IGNORECASE)


def assemble(grid: Grid, options: Options, transpose: bool) -> pd.DataFrame:
    """Label the rows and columns, transpose if asked, and give each column its type."""
    body = _named_columns(grid)
    body, row_labels = _split_labels(grid, body, options.labels)
    if body.columns.empty:
        raise ValueError(
            "It has one column, of labels, and no values. If there should be more columns, pass "
            "the character between them as separator; to keep the labels as values, labels=False."
        )
    body.columns, cautions = distinct(body.columns.tolist(), "column name")
    grid.cautions += cautions
    decimal = grid.decimal or _late_decimal(grid, body, options)
    if decimal == ",":
        grid.notes.append("Numbers have decimal commas.")
    if _ends_in_summary(body, row_labels, decimal, options):
        grid.cautions.append(f"Line {body.index[-1]} sums up the lines above it, and is left out.")
        body, row_labels = body.iloc[:-1], row_labels[:-1]
    index = row_labels
    if not isinstance(index, pd.RangeIndex):
        names, cautions = distinct(index.tolist(), "row label")
        index = pd.Index(names, name=index.name) if cautions else index
        grid.cautions += cautions

    if unknown := options.text_columns - {*(index if transpose else body.columns), index.name}:
        raise ValueError(f"text_columns names {min(unknown)!r}, but there is no such column.")
    if transpose:
        return _transposed(grid, body, index, decimal, options)
    return _upright(grid, body, decimal, options).set_axis(index)


def _unsettled(body: pd.DataFrame) -> np.ndarray:
    return np.array([dtype.kind not in "if" for dtype in body.dtypes], dtype=bool)


def _named_columns(grid: Grid) -> pd.DataFrame:
    """Drop the empty, nameless columns. Only the first of the others may lack a name."""

    def is_empty(column: pd.Series) -> bool:
        return all(map(is_blank, column.dropna()))

    kept = [j for j, name in enumerate(grid.names) if name or not is_empty(grid.body[j])]
    for j in kept[1:]:
        if not grid.names[j]:
            raise ValueError(
                f"Column {j + 1} has values but no name. Name it or delete it, and check that "
                "each name stands above its own column."
            )
    body = grid.body if len(kept) == len(grid.names) else grid.body[kept]
    return body.set_axis([grid.names[j] for j in kept], axis="columns")


def _split_labels(
    grid: Grid, body: pd.DataFrame, labels: str | bool | None
) -> tuple[pd.DataFrame, pd.Index]:
    names = body.columns.tolist()
    if labels is None:
        labels = holds_labels(names[0], body.iloc[:, 0].tolist())
    if labels is False:
        return body, pd.RangeIndex(len(body))
    if labels is not True and labels not in names:
        raise ValueError(f"labels names {labels!r}, but the columns begin {names[:8]}.")
    position = 0 if labels is True else names.index(labels)
    index = pd.Index(
        list(map(as_text, body.iloc[:, position].tolist())), name=names[position] or None
    )
    if "" in (texts := index.tolist()):
        grid.cautions.append(f"Line {body.index[texts.index('')]} has no label.")
    grid.notes.append(f"Column {position + 1} holds the row labels.")
    return body.iloc[:, [j for j in range(len(names)) if j != position]], index


def _late_decimal(grid: Grid, body: pd.DataFrame, options: Options) -> str:
    """The decimal mark, if the rows that were sampled had only whole numbers."""
    text = body.loc[:, _unsettled(body) & ~body.columns.isin(options.text_columns)]
    cells = (
        (line, cell) for line, row in zip(text.index, text.to_numpy(), strict=True) for cell in row
    )
    return decimal_mark(cells, point_is_usual=grid.point_is_usual) or "."


def _ends_in_summary(body: pd.DataFrame, labels: pd.Index, decimal: str, options: Options) -> bool:
    """Whether the last row is called a total or a mean, and its numbers bear that out."""
    if not any(_SUMMARY.fullmatch(as_text(cell)) for cell in [labels[-1], *body.iloc[-1]]):
        return False
    numbers = pd.DataFrame(classify_all(body.to_numpy(object), decimal, options.missing)[1])
    last, above = numbers.iloc[-1], numbers.iloc[:-1]
    agree = [np.isclose(last, value, 0.01, 0.005) for value in (above.sum(), above.mean())]
    return len(above) > 1 and 2 * np.sum(agree[0] | agree[1]) > last.count()


def _upright(grid: Grid, body: pd.DataFrame, decimal: str, options: Options) -> pd.DataFrame:
    unsettled = _unsettled(body)
    if not unsettled.any():
        return body
    cells = body.loc[:, unsettled]
    _refuse_text_line(body)
    typed, cautions = typed_columns(cells, decimal, options, lambda i, _: f"line {body.index[i]}")
    grid.cautions += cautions
    typed.columns = cells.columns
    return pd.concat([body.loc[:, ~unsettled], typed], axis="columns")[body.columns].copy()


def _refuse_text_line(body: pd.DataFrame) -> None:
    """Under the names may come units, or classes; a cell-by-cell error would hide that."""
    if len(body) < 3:
        return
    first, last = body.iloc[0].tolist(), body.iloc[-1].tolist()
    above_numbers = [cell for cell, below in zip(first, last, strict=True) if is_number(below)]
    words = [cell for cell in above_numbers if not (is_number(cell) or as_text(cell) in MISSING)]
    if len(words) > 1 and 2 * len(words) > len(above_numbers):
        line = body.index[0]
        raise ValueError(
            f"Line {line} holds text, such as {as_text(words[0])!r}, above columns of numbers. "
            f"Pass transpose=True if it gives each column's class, skip_lines=[{line}] if it "
            f"gives units, or header_line={line} if it gives the real column names."
        )


def _transposed(
    grid: Grid, body: pd.DataFrame, index: pd.Index, decimal: str, options: Options
) -> pd.DataFrame:
    """Each line becomes a column with a type of its own, so a line of classes is welcome."""
    unsettled = _unsettled(body)
    kinds, numbers = classify_all(body.loc[:, unsettled].to_numpy(object), decimal, options.missing)
    annotations = 2 * (kinds == Kind.TEXT).sum(axis=0) > (kinds != Kind.MISSING).sum(axis=0)
    for name in (left_out := body.columns[unsettled][annotations]):
        grid.cautions.append(f"Column {name!r} is text, not an observation, and is left out.")
    values = np.empty(body.shape)
    values[:, ~unsettled], values[:, unsettled] = body.loc[:, ~unsettled].to_numpy(float), numbers
    kept = ~body.columns.isin(left_out)
    table = pd.DataFrame(values[:, kept].T, body.columns[kept], index)

    with_text = (kinds[:, ~annotations] > Kind.NUMBER).any(axis=1) | index.isin(
        options.text_columns
    )
    cells = body.iloc[with_text, kept].astype(object).set_axis(index[with_text]).T
    lines = body.index[with_text]
    typed, cautions = typed_columns(
        cells, decimal, options, lambda i, j: f"line {lines[j]}, column {cells.index[i]!r}"
    )
    grid.cautions += cautions
    if not with_text.any():
        return table
    typed.columns = cells.columns
    return pd.concat([table.loc[:, ~with_text], typed], axis="columns")[index].copy()
