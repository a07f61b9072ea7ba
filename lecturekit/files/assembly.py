"""Turn a grid into a labelled, typed table, and report what was decided."""

import numpy as np
import pandas as pd

from lecturekit.files.cells import MISSING, Kind, as_text, decimal_mark, is_blank, is_number
from lecturekit.files.columns import classify_all, typed
from lecturekit.files.labels import distinct, holds_labels
from lecturekit.files.layout import LOOK_AHEAD, Grid, Options, Report

# What people call a row at the foot of a table, and the pandas method that computes it.
_SUMMARIES = {name: name for name in ("sum", "mean", "median", "std", "sem", "min", "max", "count")}
_SUMMARIES |= {
    "total": "sum",
    "average": "mean",
    "sd": "std",
    "stdev": "std",
    "se": "sem",
    "n": "count",
}
_ABOUT_GENES = ["chr", "strand", "length"]  # as featureCounts writes them, with start and end


def assemble(grid: Grid, options: Options, report: Report) -> pd.DataFrame:
    """Label the rows and columns, transpose if asked, and give each column its type."""
    body, index = _split_labels(_named_columns(grid), options.labels, report)
    if body.columns.empty:
        raise ValueError(
            "It has one column, of labels, and no values. If there should be more columns, pass "
            "the character between them as separator; to keep the labels as values, labels=False."
        )
    body.columns = distinct(body.columns.tolist(), "column name", report.cautions)
    decimal = grid.decimal or _late_decimal(body, options, grid.point_is_usual)
    if decimal == ",":
        report.notes.append("Numbers have decimal commas.")
    end = _end_of_observations(body, index, decimal, options)
    for line in body.index[end:]:
        report.cautions.append(f"Line {line} sums up the lines above it, and is left out.")
    body, index, lines = body[:end], index[:end], body.index[:end]
    if not isinstance(index, pd.RangeIndex):
        index = pd.Index(distinct(index.tolist(), "row label", report.cautions), name=index.name)

    features = index if options.transpose else body.columns
    if unknown := [name for name in options.text_columns - {index.name} if name not in features]:
        raise ValueError(f"text_columns names {min(unknown)!r}, but there is no such column.")
    if options.transpose:
        table = _transposed(body.set_axis(index), decimal, options, report)
    else:
        _refuse_text_line(body)
        table = body.set_axis(index)

    def place(i: int, name: str) -> str:
        if options.transpose:
            return f"line {lines[index.get_loc(name)]}, column {table.index[i]!r}"
        return f"line {lines[i]}"

    return typed(table, decimal, options, place, report.cautions)


def _named_columns(grid: Grid) -> pd.DataFrame:
    """Drop the empty, nameless columns. Only the first of the others may lack a name."""
    names = dict(zip(grid.body.columns, grid.names, strict=True))
    kept = [j for j in names if names[j] or not all(map(is_blank, grid.body[j].dropna()))]
    if nameless := [j for j in kept[1:] if not names[j]]:
        raise ValueError(
            f"Column {nameless[0] + 1} has values but no name. Name it or delete it, and check "
            "that each name stands above its own column."
        )
    return grid.body[kept].set_axis([names[j] for j in kept], axis="columns")


def _split_labels(
    body: pd.DataFrame, labels: str | bool | None, report: Report
) -> tuple[pd.DataFrame, pd.Index]:
    names = body.columns.tolist()
    if labels is None:
        labels = holds_labels(names[0], body.iloc[:, 0].tolist())
    if labels is False:
        return body, pd.RangeIndex(len(body))
    if labels is not True and labels not in names:
        raise ValueError(f"labels names {labels!r}, but the columns begin {names[:8]}.")
    position = 0 if labels is True else names.index(labels)
    texts = list(map(as_text, body.iloc[:, position].tolist()))
    if "" in texts:
        line = body.index[texts.index("")]
        report.cautions.append(f"Line {line} has no label. skip_lines=[{line}] leaves it out.")
    report.notes.append(f"Column {position + 1} holds the row labels.")
    others = [j for j in range(len(names)) if j != position]
    return body.iloc[:, others], pd.Index(texts, name=names[position] or None)


def _late_decimal(body: pd.DataFrame, options: Options, point_is_usual: bool) -> str:
    """The decimal mark, if the rows that were sampled had only whole numbers."""
    text = body.select_dtypes(exclude="number").drop(columns=options.text_columns, errors="ignore")
    cells = zip(text.index.repeat(text.shape[1]), text.to_numpy().flat, strict=True)
    return decimal_mark(cells, point_is_usual=point_is_usual) or "."


def _end_of_observations(
    body: pd.DataFrame, index: pd.Index, decimal: str, options: Options
) -> int:
    """Where last rows called Total, Mean or SD begin, if their numbers bear that out."""
    end, telling = len(body), False
    for i in range(len(body) - 1, 1, -1):
        names = (as_text(cell).lower().rstrip("s:") for cell in [index[i], *body.iloc[i, :3]])
        words = (name.removeprefix("grand ").removeprefix("column ") for name in names)
        if not (method := next(filter(None, map(_SUMMARIES.get, words)), None)):
            break
        numbers = pd.DataFrame(classify_all(body[: i + 1], decimal, options.missing)[1])
        agree = np.isclose(numbers.iloc[i], numbers[:i].agg(method), 0.01, 0.005)
        telling |= method not in ("min", "max")  # in a sorted list, the gene MAX may come last
        if telling and 2 * agree.sum() > numbers.iloc[i].count():
            end = i
    return end


def _refuse_text_line(body: pd.DataFrame) -> None:
    """Under the names may come units, or classes; a cell-by-cell error would hide that."""
    first, last = body.iloc[0, :LOOK_AHEAD], body.iloc[-1, :LOOK_AHEAD]
    above_numbers = [cell for cell, below in zip(first, last, strict=True) if is_number(below)]
    words = [cell for cell in above_numbers if not (is_number(cell) or as_text(cell) in MISSING)]
    if len(body) > 2 and len(words) > 1 and 2 * len(words) > len(above_numbers):
        line = body.index[0]
        raise ValueError(
            f"Line {line} holds text, such as {as_text(words[0])!r}, above columns of numbers. "
            f"Pass transpose=True if it gives each column's class, skip_lines=[{line}] if it "
            f"gives units, or header_line={line} if it gives the real column names."
        )


def _transposed(body: pd.DataFrame, decimal: str, options: Options, report: Report) -> pd.DataFrame:
    """Make each line a column, without the columns that describe the lines."""
    cells = body.select_dtypes(exclude="number")
    kinds, _ = classify_all(cells[:: 1 + len(cells) // LOOK_AHEAD], decimal, options.missing)
    is_text = 2 * (kinds >= Kind.TEXT).sum(axis=0) > (kinds != Kind.MISSING).sum(axis=0)
    reasons = dict.fromkeys(cells.columns[is_text | (kinds == Kind.LIST).any(axis=0)], "is text")
    if (names := body.columns.str.lower()).isin(_ABOUT_GENES).any():
        about = body.columns[names.isin([*_ABOUT_GENES, "start", "end"])]
        reasons |= dict.fromkeys(about, "describes a gene")
    for name, reason in reasons.items():
        report.cautions.append(f"Column {name!r} {reason}, not an observation, and is left out.")
    settled = {*cells} <= {*reasons} and not options.text_columns
    return body.drop(columns=list(reasons)).astype(float if settled else object).T
