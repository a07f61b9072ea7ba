"""Tell the observations from the lines and columns that only describe or sum them up."""

import re

import numpy as np
import pandas as pd

from lecturekit.files.cells import LOOK_AHEAD, Kind, Notation, as_text, is_number

# The pandas method that computes each summary, and what people call it.
_SUMMARIES = {name: name for name in ("sum", "mean", "median", "std", "sem", "min", "max", "count")}
_SUMMARIES |= {"total": "sum", "average": "mean", "n": "count"}
_SUMMARIES |= {"sd": "std", "stdev": "std", "se": "sem"}
_ABOUT_GENES = ["chr", "strand", "length"]  # as featureCounts writes them, with start and end


def summary_method(*cells: object) -> str | None:
    """The pandas method that a row's first cells name, as "Grand total" names ``sum``."""
    words = (re.sub("^(grand|column) |[s:]+$", "", as_text(cell).lower()) for cell in cells)
    return next(filter(None, map(_SUMMARIES.get, words)), None)


def drop_summaries(
    body: pd.DataFrame, lines: pd.Index, notation: Notation, cautions: list[str]
) -> pd.DataFrame:
    """Leave out the last rows called Total, Mean or SD, if their numbers are that summary.

    ``lines`` has the file's line for each row. Over half of a row's numbers must agree.
    """
    end, telling = len(body), False
    for i in range(len(body) - 1, 1, -1):
        if not (method := summary_method(body.index[i], *body.iloc[i, :3])):
            break
        numbers = pd.DataFrame(notation.classify(body[: i + 1])[1])
        agree = np.isclose(numbers.iloc[i], numbers[:i].agg(method), 0.01, 0.005)
        telling |= method not in ("min", "max")  # in a sorted list, the gene MAX may come last
        if telling and 2 * agree.sum() > numbers.iloc[i].count():
            end = i
    cautions += [f"Line {n} sums up the lines above it, and is left out." for n in lines[end:]]
    return body[:end]


def refuse_text_line(body: pd.DataFrame, line: int, notation: Notation) -> None:
    """Stop at a first row of units or classes, which an error about one cell would not explain."""
    ends = body.iloc[[0, -1], :LOOK_AHEAD].drop(columns=notation.text_columns, errors="ignore")
    above = [first for first, last in ends.to_numpy(object).T if is_number(last)]
    above = [cell for cell in above if as_text(cell) not in notation.missing]
    words = [cell for cell in above if not is_number(cell)]
    # One word may be a typing error, unless the row has no label either.
    if len(body) > 2 and 2 * len(words) > len(above) and (words[1:] or body.index[0] == ""):
        raise ValueError(
            f"Line {line} holds text, such as {as_text(words[0])!r}, above columns of numbers. "
            f"Pass transpose=True if it gives each column's class, skip_lines=[{line}] if it "
            f"gives units, or header_line={line} if it gives the real column names."
        )


def transposed(body: pd.DataFrame, notation: Notation, cautions: list[str]) -> pd.DataFrame:
    """Make each line a column, and leave out the file's columns that describe the lines."""
    cells = body.select_dtypes(exclude="number")
    kinds, _ = notation.classify(cells[:: 1 + len(cells) // LOOK_AHEAD])
    is_text = 2 * (kinds >= Kind.TEXT).sum(axis=0) > (kinds != Kind.MISSING).sum(axis=0)
    reasons = dict.fromkeys(cells.columns[is_text | (kinds == Kind.LIST).any(axis=0)], "is text")
    if (names := body.columns.str.lower()).isin(_ABOUT_GENES).any():
        about = body.columns[names.isin([*_ABOUT_GENES, "start", "end"])]
        reasons |= dict.fromkeys(about, "describes a gene")
    for name, reason in reasons.items():
        cautions.append(f"Column {name!r} {reason}, not an observation, and is left out.")
    all_numbers = {*cells} <= {*reasons} and not notation.text_columns
    return body.drop(columns=list(reasons)).astype(float if all_numbers else object).T
