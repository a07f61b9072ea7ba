"""Read one sheet of an .xlsx workbook into a grid."""

import datetime
import io
import re
import warnings
import zipfile
from typing import Any

import openpyxl
import pandas as pd

from lecturekit.files.cells import Cell, is_blank, is_number
from lecturekit.files.layout import (
    LOOK_AHEAD,
    TOO_LARGE,
    Grid,
    Options,
    Row,
    column_names,
    find_header,
)
from lecturekit.inputs import require_memory


def read_workbook(data: bytes, options: Options, sheet: str | None) -> Grid:
    """Read the bytes of a workbook: the named sheet, or else the only one with a table."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            size = sum(entry.file_size for entry in archive.infolist())
        require_memory(4 * size, "Reading this workbook", TOO_LARGE)
        # openpyxl warns of styles and add-ins that it drops, none of which changes a value.
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            stored, typed = (
                openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=values)
                for values in (True, False)
            )
            sheet = _choose_sheet(stored, sheet)
            rows = _rows(stored[sheet], typed[sheet], options.skip_lines)
    except (zipfile.BadZipFile, KeyError, OSError, SyntaxError):
        raise ValueError(
            "It is a damaged workbook or another kind of zip archive. "
            "Unpack it, or save it again as .xlsx or CSV."
        ) from None

    width = max((len(row.cells) for row in rows), default=0)
    rows = [Row(line, cells + [""] * (width - len(cells))) for line, cells in rows]
    count = max(LOOK_AHEAD, options.header_line or 0) + 1
    header = find_header(rows[:count], width, options.header_line)
    body = {line: cells for line, cells in rows if line > header.line}
    frame = pd.DataFrame(list(body.values()), index=list(body), dtype=object)
    notes = [f"The table is on sheet {sheet!r}, with its column names in line {header.line}."]
    return Grid(column_names(header, width), frame, options.decimal, True, notes)


def _choose_sheet(book: Any, sheet: str | None) -> str:
    names = [page.title for page in book.worksheets]
    if sheet is not None:
        if sheet not in names:
            raise ValueError(f"sheet must be one of {', '.join(map(repr, names))}, not {sheet!r}.")
        return sheet
    visible = [page for page in book.worksheets if page.sheet_state == "visible"]
    tables = [page for page in visible if _has_numbers(page)] or visible
    if len(tables) != 1:
        found = [page.title for page in tables] or names
        raise ValueError(
            f"Several sheets may hold the table: {', '.join(map(repr, found))}. "
            f"Choose one, as in sheet={found[0]!r}."
        )
    return str(tables[0].title)


def _has_numbers(page: Any) -> bool:
    """Whether two of the first rows have a number, which a sheet of notes rarely does."""
    page.reset_dimensions()  # some programs record a wrong size, which would cut the table short
    rows = page.iter_rows(max_row=LOOK_AHEAD)
    with_numbers = (row for row in rows if any(is_number(_cell(cell)) for cell in row))
    return all(next(with_numbers, None) for _ in range(2))


def _rows(stored: Any, typed: Any, skip_lines: frozenset[int]) -> list[Row]:
    stored.reset_dimensions()
    rows, empty = [], set()
    for line, row in enumerate(stored.iter_rows(), 1):
        if line in skip_lines:
            continue
        empty |= {(line, i) for i, cell in enumerate(row) if _may_be_formula(cell)}
        cells = [_cell(cell) for cell in row]
        while cells and is_blank(cells[-1]):
            cells.pop()
        if cells:
            rows.append(Row(line, cells))
    if empty:
        _refuse_uncomputed(typed, empty)
    return rows


def _may_be_formula(cell: Any) -> bool:
    # A cell that is absent from the file has no coordinate.
    return cell.value is None and cell.data_type == "n" and hasattr(cell, "coordinate")


def _refuse_uncomputed(typed: Any, empty: set[tuple[int, int]]) -> None:
    """A formula that no spreadsheet has computed yet would pass for a missing value."""
    typed.reset_dimensions()
    for line, row in enumerate(typed.iter_rows(), 1):
        for i, cell in enumerate(row):
            if cell.data_type == "f" and (line, i) in empty:
                raise ValueError(
                    f"Cell {cell.coordinate} holds a formula with no stored result. "
                    "Open the workbook in a spreadsheet program and save it again."
                )


def _cell(cell: Any) -> Cell:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int) and re.fullmatch("00+", cell.number_format or ""):
        return str(value).zfill(len(cell.number_format))  # 7 shown as 007
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return value if isinstance(value, int | float) else str(value)
