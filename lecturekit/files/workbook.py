"""Read one sheet of an .xlsx workbook."""

import datetime
import io
import re
import warnings
import zipfile
from typing import Any

import openpyxl
import pandas as pd
from openpyxl.utils import range_boundaries

from lecturekit.files.cells import LOOK_AHEAD, Cell, Rows, is_number
from lecturekit.files.formats import TOO_LARGE
from lecturekit.inputs import require_memory

_LAST_ROW = 1_048_576
# openpyxl's quick, read-only mode shows neither of these, so they are found in the sheet's XML.
_MERGED = re.compile(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_UNCOMPUTED = re.compile(
    rb'c r="([A-Z]+(\d+))"(?![^>]* t="str")[^>]*>'  # a cell, unless its result is text,
    rb"<(\w+:)?f[^<]*(</[\w:]+>)?"  # with a formula
    rb"(<[\w:]+ ?/>|<[\w:]+></[\w:]+>)?</(\w+:)?c>"  # and an empty value, or none
)


class Sheet:
    """The rows of the sheet with this ``title``, or else of the only sheet with a table.

    It has the methods and attributes of `Delimited`, so that the later steps serve both.
    """

    separator, bare_commas = None, False

    def __init__(self, data: bytes, title: str | None, skipped: set[int], notes: list[str]) -> None:
        try:
            size = sum(entry.file_size for entry in zipfile.ZipFile(io.BytesIO(data)).infolist())
            require_memory(4 * size, "Reading this workbook", TOO_LARGE)
            # openpyxl warns of styles and add-ins that it drops, none of which changes a value.
            with warnings.catch_warnings(action="ignore", category=UserWarning):
                book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
                page = _choose_sheet(book, title)
                rows, self.xml = _rows(page), page._get_source().read()
        except (MemoryError, _WhichSheet):
            raise
        except Exception:  # a damaged archive raises a dozen kinds of error
            raise ValueError(
                "It is a damaged workbook or another kind of zip archive. "
                "Unpack it, or save it again as .xlsx or CSV."
            ) from None
        notes.append(f"The table is on sheet {page.title!r}.")
        for formula in _UNCOMPUTED.finditer(self.xml):
            if int(formula[2]) not in skipped:
                raise ValueError(
                    f"Cell {formula[1].decode()} holds a formula with no stored result. "
                    "Open the workbook in a spreadsheet program and save it again."
                )
        # save_table notes its last line, so that it shows if someone adds totals later.
        self.saved_whole = book.properties.identifier == f"lecturekit {max(rows, default=0)}"

        # Empty columns are not kept, or one stray cell far to the right would fill the memory.
        self.rows = {line: row for line, row in rows.items() if line not in skipped}
        self.columns = sorted(set().union(*self.rows.values()))
        self.width = len(self.columns)
        require_memory(24 * len(self.rows) * self.width, "Reading this sheet", TOO_LARGE)

    def top(self, header_line: int) -> Rows:
        """The text of the first rows."""
        lines = list(self.rows)[: max(LOOK_AHEAD, header_line) + 1]
        return {line: [str(self.rows[line].get(j, "")) for j in self.columns] for line in lines}

    def cells(self, header_line: int, *_: object) -> pd.DataFrame:
        """The cells below the header, by line. Each of several merged cells holds their value."""
        rows = [[row.get(j, "") for j in self.columns] for row in self.rows.values()]
        body = pd.DataFrame(rows, list(self.rows), self.columns, object).loc[header_line + 1 :]
        for merged in _MERGED.findall(self.xml):
            left, first, right, last = range_boundaries(merged.decode())
            if first > header_line:
                value = self.rows.get(first, {}).get(left - 1, "")
                body.loc[first:last, left - 1 : right - 1] = value
        return body


class _WhichSheet(ValueError):
    """The workbook is sound, but the sheet to read is not known."""


def _choose_sheet(book: Any, title: str | None) -> Any:
    if title is None:
        visible = [page for page in book.worksheets if page.sheet_state == "visible"]
        found = [page for page in visible if _has_numbers(page)] or visible
    else:
        found = [page for page in book.worksheets if page.title == title]
    if len(found) != 1:
        titles = ", ".join(repr(page.title) for page in found or book.worksheets)
        raise _WhichSheet(f"Say which sheet holds the table: sheet must be one of {titles}.")
    return found[0]


def _has_numbers(page: Any) -> bool:
    """Whether two of the first rows have a number, which a sheet of notes rarely does."""
    return sum(any(map(is_number, row.values())) for row in _rows(page, LOOK_AHEAD).values()) > 1


def _rows(page: Any, last: int | None = None) -> dict[int, dict[int, Cell]]:
    """The cells that hold something, by line and column."""
    page.reset_dimensions()  # some programs record a wrong size, which would cut the table short
    rows = {}
    for line, row in enumerate(page.iter_rows(max_row=last), 1):
        cells = ((j, _cell(cell)) for j, cell in enumerate(row) if cell.value is not None)
        if filled := {j: cell for j, cell in cells if not isinstance(cell, str) or cell.strip()}:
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
