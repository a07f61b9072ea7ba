"""Read one sheet of an .xlsx workbook into a grid."""

import datetime
import io
import re
import warnings
import zipfile
from typing import Any

import openpyxl
import pandas as pd
from openpyxl.utils import range_boundaries

from lecturekit.files.cells import Cell, is_blank, is_number
from lecturekit.files.layout import LOOK_AHEAD, TOO_LARGE, Grid, Options, Report, Row, find_header
from lecturekit.inputs import require_memory

_LAST_ROW = 1_048_576
# openpyxl's quick, read-only mode shows neither of these, so they are found in the sheet's XML.
_MERGED = re.compile(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_UNCOMPUTED = re.compile(
    rb'c r="([A-Z]+(\d+))"(?![^>]* t="str")[^>]*>'  # a cell, unless its result is text,
    rb"<(\w+:)?f[^<]*(</[\w:]+>)?"  # with a formula
    rb"(<[\w:]+ ?/>|<[\w:]+></[\w:]+>)?</(\w+:)?c>"  # and an empty value, or none
)


def read_workbook(data: bytes, sheet: str | None, options: Options, report: Report) -> Grid:
    """Read the bytes of a workbook: the named sheet, or else the only one with a table."""
    try:
        size = sum(entry.file_size for entry in zipfile.ZipFile(io.BytesIO(data)).infolist())
        require_memory(4 * size, "Reading this workbook", TOO_LARGE)
        # openpyxl warns of styles and add-ins that it drops, none of which changes a value.
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            page = book[_choose_sheet(book, sheet)]
            rows, xml = _rows(page), page._get_source().read()
    except (MemoryError, _WhichSheet):
        raise
    except Exception:  # a damaged archive raises a dozen kinds of error
        raise ValueError(
            "It is a damaged workbook or another kind of zip archive. "
            "Unpack it, or save it again as .xlsx or CSV."
        ) from None
    report.notes.append(f"The table is on sheet {page.title!r}.")
    for formula in _UNCOMPUTED.finditer(xml):
        if int(formula[2]) not in options.skip_lines:
            raise ValueError(
                f"Cell {formula[1].decode()} holds a formula with no stored result. "
                "Open the workbook in a spreadsheet program and save it again."
            )

    # Only columns that hold something are kept, or one stray cell far to the right fills memory.
    rows = {line: row for line, row in rows.items() if line not in options.skip_lines}
    columns = sorted(set().union(*rows.values()))
    require_memory(24 * len(rows) * len(columns), "Reading this sheet", TOO_LARGE)
    full = [Row(line, [row.get(j, "") for j in columns]) for line, row in rows.items()]
    top = full[: max(LOOK_AHEAD, options.header_line or 0) + 1]
    line, names = find_header(top, len(columns), options.header_line, report)
    body = pd.DataFrame([row.cells for row in full], list(rows), columns, object).loc[line + 1 :]
    for merged in _MERGED.findall(xml):
        left, first, right, last = range_boundaries(merged.decode())
        if first > line:
            body.loc[first:last, left - 1 : right - 1] = rows.get(first, {}).get(left - 1, "")
    return Grid(names, body, options.decimal, True)


class _WhichSheet(ValueError):
    """The workbook is sound, but the sheet to read is not known."""


def _choose_sheet(book: Any, sheet: str | None) -> str:
    names = [page.title for page in book.worksheets]
    if sheet is not None:
        if sheet not in names:
            raise _WhichSheet(f"sheet must be one of {', '.join(map(repr, names))}, not {sheet!r}.")
        return sheet
    visible = [page for page in book.worksheets if page.sheet_state == "visible"]
    tables = [page for page in visible if _has_numbers(page)] or visible
    if len(tables) != 1:
        found = [page.title for page in tables] or names
        raise _WhichSheet(
            f"Several sheets may hold the table: {', '.join(map(repr, found))}. "
            f"Choose one, as in sheet={found[0]!r}."
        )
    return str(tables[0].title)


def _has_numbers(page: Any) -> bool:
    """Whether two of the first rows have a number, which a sheet of notes rarely does."""
    return sum(any(map(is_number, row.values())) for row in _rows(page, LOOK_AHEAD).values()) > 1


def _rows(page: Any, last: int | None = None) -> dict[int, dict[int, Cell]]:
    """The cells that hold something, by line and column."""
    page.reset_dimensions()  # some programs record a wrong size, which would cut the table short
    rows = {}
    for line, row in enumerate(page.iter_rows(max_row=last), 1):
        cells = ((j, _cell(cell)) for j, cell in enumerate(row) if cell.value is not None)
        if filled := {j: cell for j, cell in cells if not is_blank(cell)}:
            rows[line] = filled
        if line > _LAST_ROW:
            raise IndexError("a damaged row number, which would be counted up to for ever")
    return rows


def _cell(cell: Any) -> Cell:
    value = cell.value
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int) and re.fullmatch("00+", cell.number_format or ""):
        return str(value).zfill(len(cell.number_format))  # 7 shown as 007
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return value if isinstance(value, int | float) else str(value)
