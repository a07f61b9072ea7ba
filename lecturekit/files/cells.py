"""What one cell of a table holds: a number, nothing, or some kind of text."""

import math
import re
import unicodedata
from collections.abc import Iterable
from enum import IntEnum

Cell = str | float
"""Text as it was written, or a number that the file itself marks as one."""

# "None" may be a treatment and "-" a strand, so most spellings count only among numbers.
MISSING_TEXT = frozenset({"", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "<NA>"})
MISSING = MISSING_TEXT | {
    spelling
    for word in ("na", "n.a.", "n/a", "nan", "null", "none", "missing", "-", "–", "—", ".", "?")
    for spelling in (word, word.upper(), word.title())
}


class Kind(IntEnum):
    """The kinds of cell."""

    MISSING = 0
    NUMBER = 1
    CODE = 2  # digits that a float would change: 007, or a 20-digit barcode
    ALMOST = 3  # a number with something attached: 12 kg, <0.01, (3.5)
    TEXT = 4
    LIST = 5  # one number for each protein or exon of a group: 4;2


def _number(point: str, thousands: str) -> re.Pattern[str]:
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:[{thousands} '’]\d{{3}})+)"
    return re.compile(rf"[-+]?(?:{whole}(?:[{point}]\d*)?|[{point}]\d+)(?:[eE][-+]?\d+)?", re.ASCII)


_NUMBER = {".": _number(".", ","), ",": _number(",", ".")}
_TO_PYTHON = {".": str.maketrans("", "", ", '’"), ",": str.maketrans(",", ".", ". '’")}
_ASCII_FORMS = str.maketrans(
    "０１２３４５６７８９．，－−\xa0\u2007\u2009\u202f", "0123456789.,--    "
)
_INFINITY = re.compile(r"[-+]?inf(inity)?", re.IGNORECASE | re.ASCII)
_CODE = re.compile(r"0\d+|\d{16,}")
_LIST = re.compile(r"[-\d.]+(;[-\d.]+)+")
_ALMOST = re.compile(r"[-+(<>≤≥~$€£ ]*\d[\d.,]*(?:[-)%*]| ?[€£°%]\w?| [^\W\d]\S{0,7})?")


def is_blank(cell: Cell) -> bool:
    """Whether nothing at all is written in the cell."""
    return isinstance(cell, str) and not cell.strip()


def as_text(cell: Cell) -> str:
    """The cell's text without surrounding spaces, with accents in their usual composed form."""
    text = str(cell).strip()
    return text if text.isascii() else unicodedata.normalize("NFC", text.replace("\xa0", " "))


def _plain(text: str) -> str:
    """Spell no-break spaces, full-width digits and the typeset minus as ASCII does."""
    return (text if text.isascii() else text.translate(_ASCII_FORMS)).strip()


def classify(cell: Cell, decimal: str, missing: frozenset[str] = MISSING) -> tuple[Kind, float]:
    """The kind of a cell, and its value if it is a number."""
    if not isinstance(cell, str):
        absent = math.isnan(cell) or str(cell) in missing
        return (Kind.MISSING, math.nan) if absent else (Kind.NUMBER, float(cell))
    text = _plain(cell)
    if text in missing:
        return Kind.MISSING, math.nan
    if _CODE.fullmatch(text):
        return Kind.CODE, math.nan
    if _NUMBER[decimal].fullmatch(text) or _INFINITY.fullmatch(text):
        return Kind.NUMBER, float(text.translate(_TO_PYTHON[decimal]))
    if _LIST.fullmatch(text):
        return Kind.LIST, math.nan
    return Kind.ALMOST if _ALMOST.fullmatch(text) else Kind.TEXT, math.nan


def is_number(cell: Cell) -> bool:
    """Whether the cell is a number with either decimal mark."""
    return any(classify(cell, decimal)[0] == Kind.NUMBER for decimal in ".,")


def decimal_mark(cells: Iterable[tuple[int, Cell]], *, point_is_usual: bool) -> str | None:
    """The decimal mark that most numbers show, or None if they have none.

    ``cells`` come with their line numbers. 1,234 and 1.234 show nothing by themselves.
    """
    votes = {".": 0, ",": 0}
    doubt = None
    for line, cell in cells:
        if not isinstance(cell, str) or ("." not in cell and "," not in cell):
            continue
        marks = [mark for mark, number in _NUMBER.items() if number.fullmatch(_plain(cell))]
        if sum(votes.values()) > 1000:
            break
        if len(marks) == 1:
            votes[marks[0]] += 1
        elif marks and point_is_usual and "." in cell:
            votes["."] += 1
        elif marks:
            doubt = doubt or (line, cell.strip())
    if any(votes.values()):
        return max(votes, key=votes.__getitem__)
    if doubt:
        point, comma = (classify(doubt[1], mark)[1] for mark in ".,")
        raise ValueError(
            f"{doubt[1]!r} in line {doubt[0]} can be read in two ways. "
            f"Pass decimal='.' if it is {point:g}, or decimal=',' if it is {comma:g}."
        )
    return None
