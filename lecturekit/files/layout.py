"""Find the header among the first rows of a file, whatever its format."""

import re
from collections import Counter
from typing import NamedTuple

import pandas as pd

from lecturekit.files.cells import Cell, as_text, is_blank, is_number

LOOK_AHEAD = 200
"""How many rows from the top may hold the header."""

TOO_LARGE = "Split the file, or keep fewer rows or columns."

LABEL_NAME = re.compile(
    r"(?i:|#|(.*[\W_])?(id|identifier|code|barcode|accession)|unnamed: 0|index|row|row.?names?"
    r"|no\.?|(sample|patient|subject|individual|cell|gene|probe|snp|entrez(gene)?|feature|variable)"
    r"[\W_]?(id|name|no\.?|number)?|id_ref)|.*[a-z](ID|Id)"
)
"""Names of a first column that holds labels even when they are all digits."""


class Row(NamedTuple):
    """The cells of one row, and its line in the file, counted from 1."""

    line: int
    cells: list[Cell]


class Options(NamedTuple):
    """What the caller said about the file. `read_table` explains each."""

    transpose: bool
    labels: str | bool | None
    header_line: int | None
    skip_lines: frozenset[int]
    text_columns: frozenset[str]
    missing: frozenset[str]
    decimal: str | None
    separator: str | None
    encoding: str | None


class Report(NamedTuple):
    """Sentences on how the file was read. The ``cautions`` deserve a warning."""

    notes: list[str]
    cautions: list[str]


class Grid(NamedTuple):
    """A file's table before its columns have types.

    ``body`` is indexed by line and by column, and has one column for each of the ``names``.
    A column of numeric dtype is settled; any other holds cells. ``decimal`` is None while
    unknown; ``point_is_usual`` says that 1.234 needs no further evidence.
    """

    names: list[str]
    body: pd.DataFrame
    decimal: str | None
    point_is_usual: bool


def find_header(
    rows: list[Row], width: int, header_line: int | None, report: Report, *, doubt_r: bool = False
) -> tuple[int, list[str]]:
    """The header's line and names, from the first non-blank rows of a table ``width`` cells wide.

    R's header, with no cell above the row names, gets a blank one, and a caution if ``doubt_r``.
    """
    if len(rows) < 2:
        raise ValueError("There is no table: it needs a line of column names and one of values.")
    if header_line == 0:
        return 0, [f"column {j + 1}" for j in range(width)]
    used = _used_columns(rows[len(rows) // 2 :], width)
    if header_line is None:
        position = _first_header(rows, used, width)
    elif header_line in (lines := [row.line for row in rows[:-1]]):
        position = lines.index(header_line)
    else:
        raise ValueError(f"header_line={header_line!r} is not a line of names with values below.")
    line, below = rows[position].line, rows[position + 1].cells
    names = list(map(as_text, rows[position].cells))
    if position:
        report.notes.append(f"The column names are in line {line}; the lines above are left out.")

    # If the last column is blank, the values may instead just end in a separator.
    blank_end = width - 1 not in used
    if len(names) == width - 1 and names[0] and not (blank_end and LABEL_NAME.fullmatch(names[0])):
        by_r = not blank_end or as_text(below[0]) == "1"
        names = ["", *names] if by_r else names
        (report.cautions if blank_end or doubt_r else report.notes).append(
            f"Line {line} has one name too few, so the "
            + ("first column is read as row names." if by_r else "blank last column is left out.")
        )
    if header_line is None and _looks_like_data(names[:LOOK_AHEAD], below):
        raise ValueError(
            f"Line {line} looks like values, not column names. Pass header_line=0 if the file "
            f"has no names, or header_line={line} if these are the names."
        )
    while len(names) > width and not names[-1]:
        names.pop()
    return line, names + [""] * (width - len(names))


def _filled(row: Row) -> set[int]:
    return {i for i, cell in enumerate(row.cells) if not is_blank(cell)}


def _used_columns(rows: list[Row], width: int) -> set[int]:
    """The columns that usually have a value, so that a stray note does not count."""
    counts = Counter(i for row in rows[-20:] for i in _filled(row) if i < width)
    return {i for i, count in counts.items() if 4 * count > len(rows[-20:])} or set(counts)


def _first_header(rows: list[Row], used: set[int], width: int) -> int:
    """Titles and export details fill few columns; group names leave gaps that names do not."""
    needed = set(sorted(used)[1:]) or {width - 1}
    for position, (row, below) in enumerate(zip(rows, rows[1:], strict=False)):
        filled = _filled(row)
        if needed <= filled:
            return position
        names_below = [as_text(below.cells[i]) for i in needed & _filled(below)]
        header_below = len(set(names_below)) == len(needed) and not any(map(is_number, names_below))
        r_header = len(row.cells) == len(filled) == width - 1 > 1
        if (r_header or 2 * len(filled) > len(used)) and not header_below:
            return position
        if r_header and not any(is_number(cell) for later in rows for cell in later.cells):
            return position
    raise ValueError("No line of column names was found. Pass its number as header_line.")


def _looks_like_data(names: list[str], below: list[Cell]) -> bool:
    """Whether the header is numbers above numbers, and not time points or sample numbers."""
    if names[0] and LABEL_NAME.fullmatch(names[0]):
        return False
    above = [name for name, cell in zip(names, below, strict=False) if is_number(cell)]
    if 2 * sum(map(is_number, above)) <= len(above):
        return False
    if not names[0] and len(set(above)) == len(above):
        return False
    if not all(name.isdecimal() for name in above):
        return True
    steps = [int(name) for name in above]
    return len(steps) < 3 or steps != sorted(set(steps))
