"""What one cell of a table holds: a number, nothing, or some kind of text."""

import math
import re
import unicodedata
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, partial

import numpy as np
import pandas as pd

Cell = str | float
"""Text as it was written, or a number that the file itself marks as one."""

Rows = dict[int, list[str]]
"""The text of each row's cells, under the row's line in the file."""

LOOK_AHEAD = 200
"""How many rows or columns are enough to show what a table is like."""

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


def as_text(cell: object) -> str:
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


@dataclass
class Notation:
    """How one file writes its values. ``decimal`` is None until a number shows the mark."""

    decimal: str | None
    missing: frozenset[str]
    text_columns: set[str]

    def classify(self, cells: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        """The kind and the numeric value of every cell."""
        read = cache(partial(classify, decimal=self.decimal or ".", missing=self.missing))
        kinds, numbers = np.frompyfunc(read, 1, 2)(cells.to_numpy(object))
        return kinds.astype(np.int8), numbers.astype(float)

    def find_decimal(self, cells: pd.DataFrame, separator: str | None) -> None:
        """Take the decimal mark that most of these cells show, unless it is known already.

        ``cells`` is indexed by line. The comma in 1,234 may be a decimal mark or may separate
        thousands, so it has no vote. Nor has the point in 1.234 if the columns are separated by
        semicolons, because such files come from countries that write 1.234 for 1234.
        """
        if self.decimal:
            return
        text = cells.select_dtypes(exclude="number")
        text = text.drop(columns=self.text_columns, errors="ignore")
        votes, doubt = list[str](), ""
        for line, cell in zip(text.index.repeat(text.shape[1]), text.to_numpy().flat, strict=True):
            if len(votes) < 1000 and isinstance(cell, str) and ("." in cell or "," in cell):
                marks = [mark for mark in ".," if _NUMBER[mark].fullmatch(_plain(cell))]
                if len(marks) == 1 or (marks and "." in cell and separator != ";"):
                    votes.append(marks[0])
                elif marks and not doubt:
                    point, comma = (classify(cell, mark)[1] for mark in marks)
                    doubt = (
                        f"{cell.strip()!r} in line {line} can be read in two ways. "
                        f"Pass decimal='.' if it is {point:g}, or decimal=',' if it is {comma:g}."
                    )
        if votes:
            self.decimal = max(".,", key=votes.count)
        elif doubt:
            raise ValueError(doubt)
