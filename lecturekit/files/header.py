"""Find the line of column names among the first rows of a file."""

import re
from collections import Counter

from lecturekit.files.cells import Rows, as_text, is_number
from lecturekit.files.delimited import Delimited
from lecturekit.files.labels import LABEL_NAME
from lecturekit.files.workbook import Sheet

_NO_VALUE = re.compile(r"[-–—=_:]*|units?", re.IGNORECASE)


def find_header(
    source: Delimited | Sheet, header_line: int | None, notes: list[str], cautions: list[str]
) -> tuple[int, list[str]]:
    """The last line of the header, and a name for each column, which may be blank."""
    rows = source.top(header_line or 0)
    lines, width = list(rows), source.width
    if len(rows) < 2:
        raise ValueError("There is no table: it needs a line of column names and one of values.")
    if header_line == 0:
        return 0, [f"column {j + 1}" for j in range(width)]
    if header_line and header_line not in lines[:-1]:
        raise ValueError(f"header_line={header_line!r} is not a line of names with values below.")
    used = _used_columns(rows, width)
    line = header_line or _first_header(rows, used, width)
    next_line = lines[lines.index(line) + 1]
    names, below = list(map(as_text, rows[line])), list(map(as_text, rows[next_line]))
    if line != lines[0]:
        notes.append(f"The column names are in line {line}; the lines above are left out.")

    # R writes no cell above its row names. But if the last column is blank, the lines of values
    # may instead just end in a separator.
    blank_end = width - 1 not in used
    if len(names) == width - 1 and names[0] and not (blank_end and LABEL_NAME.fullmatch(names[0])):
        by_r = not blank_end or below[0] == "1"
        names = ["", *names] if by_r else names
        (cautions if blank_end or source.bare_commas else notes).append(
            f"Line {line} has one name too few, so the "
            + ("first column is read as row names." if by_r else "blank last column is left out.")
        )
    if header_line is None and _looks_like_values(names, below):
        raise ValueError(
            f"Line {line} looks like values, not column names. Pass header_line=0 if the file "
            f"has no names, or header_line={line} if these are the names."
        )
    # Dashes or "unit" above numbers underline the names, or say that there are no units.
    above_numbers = (a and is_number(b) for a, b in zip(below, rows[lines[-1]], strict=False))
    if all(map(_NO_VALUE.fullmatch, below)) and any(above_numbers):
        cautions.append(f"Line {next_line} has dashes in place of values, and is left out.")
        line = next_line
    while len(names) > width and not names[-1]:
        names.pop()
    return line, names + [""] * (width - len(names))


def _used_columns(rows: Rows, width: int) -> set[int]:
    """The columns that usually have a value, so that a stray note does not count."""
    last = list(rows.values())[len(rows) // 2 :][-20:]
    counts = Counter(j for row in last for j, cell in enumerate(row[:width]) if cell.strip())
    return {j for j, count in counts.items() if 4 * count > len(last)} or set(counts)


def _first_header(rows: Rows, used: set[int], width: int) -> int:
    """The first line that names the columns.

    A title fills few columns. A line of group names fills more, but has the real names below it.
    """
    needed = set(sorted(used)[1:]) or {width - 1}
    for (line, row), below in zip(rows.items(), list(rows.values())[1:], strict=False):
        filled = {j for j, cell in enumerate(row) if cell.strip()}
        if needed <= filled:
            return line
        names_below = {as_text(cell) for j, cell in enumerate(below) if j in needed} - {""}
        header_below = len(names_below) == len(needed) and not any(map(is_number, names_below))
        r_header = len(row) == len(filled) == width - 1 > 1
        if (r_header or 2 * len(filled) > len(used)) and not header_below:
            return line
        if r_header and not any(is_number(cell) for later in rows.values() for cell in later):
            return line
    raise ValueError("No line of column names was found. Pass its number as header_line.")


def _looks_like_values(names: list[str], below: list[str]) -> bool:
    """Whether the header is numbers above numbers, and not time points or sample numbers."""
    above = [name for name, cell in zip(names[:200], below, strict=False) if is_number(cell)]
    above_labels = LABEL_NAME.fullmatch(names[0]) if names[0] else len(set(above)) == len(above)
    if above_labels or 2 * sum(map(is_number, above)) <= len(above):
        return False
    steps = [int(name) for name in above if name.isdecimal()]
    return len(steps) < max(3, len(above)) or steps != sorted(set(steps))
