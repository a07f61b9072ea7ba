"""Split a CSV or TSV file into rows and cells. pandas parses the columns of plain numbers."""

import csv
import io
import re
import warnings
from collections import Counter

import numpy as np
import pandas as pd

from lecturekit.files.cells import LOOK_AHEAD, Kind, Notation, Rows
from lecturekit.files.formats import TOO_LARGE
from lecturekit.files.formulas import unescape
from lecturekit.inputs import require_memory

SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars", " ": "spaces"}
_WORD = re.compile(r'"(?:[^"]|"")*"|\S+')
_SAMPLE_CELLS = 5000
# The descriptions around a GEO series matrix, and HTSeq's counts of reads that fit no gene.
_NOT_TABLE = re.compile("!([Ss]eries|Sample)_|__(no_feature|ambiguous|too_low|not_align|alignment)")
# Unless asked, pandas 3.0 reads only 17 digits, so that 0.000000000000000000123 becomes 0.
_EXACT = {"float_precision": "round_trip"} if pd.__version__.startswith("3.0.") else {}


class Delimited:
    """The non-blank rows of a CSV or TSV file, each kept as one string until its cells are needed.

    ``width`` is the commonest number of cells in a row. ``saved_whole`` says that `save_table`
    wrote the file, so that its last row is data whatever it is called.
    """

    def __init__(
        self,
        lines: list[str],
        separator: str | None,
        skipped: set[int],
        header_line: int | None,
        notes: list[str],
    ) -> None:
        # If its last row is named like a summary, save_table quotes it and adds an empty line.
        self.saved_whole = lines[-2:] == ["", ""] and '"' in "".join(lines[-3:])
        if declared := re.fullmatch(r'"?sep=([\t -~])"?', lines[0]):
            separator, lines[0] = separator or declared[1], ""
        if remarks := {i for i, line in enumerate(lines, 1) if _NOT_TABLE.match(line)}:
            notes.append(f"{len(remarks)} lines of remarks by GEO or HTSeq are left out.")
        for line in skipped | (remarks - {header_line}):
            lines[line - 1 : line] = [""]
        separator = separator or _find_separator(lines)
        notes.append(f"Columns are separated by {SEPARATORS.get(separator, repr(separator))}.")
        if separator == " ":
            separator, lines = "\t", ["\t".join(_WORD.findall(line)) for line in lines]
        self.separator, self.records = separator, _records(lines, separator)
        self.width = _commonest(self.records.width.tolist())
        size = 3 * sum(map(len, lines)) + 24 * self.records.width.sum()
        require_memory(size, "Reading this table", TOO_LARGE)
        # Among commas with no quotes, a cell that has no name may come from a decimal comma.
        self.bare_commas = separator == "," and '"' not in "".join(self.records.text.head(1))

    def _rows(self, records: pd.DataFrame) -> Rows:
        return {line: _split(text, self.separator) for line, text in records.text.items()}

    def top(self, header_line: int) -> Rows:
        """The first rows, down to enough full ones to show what the table is like."""
        full = np.cumsum((self.records.width == self.width) & (self.records.index >= header_line))
        return self._rows(self.records[full <= np.clip(_SAMPLE_CELLS // self.width, 6, LOOK_AHEAD)])

    def cells(
        self, header_line: int, names: list[str], labels: str | bool | None, notation: Notation
    ) -> pd.DataFrame:
        """The cells below the header, by line. A column is numeric only if it is plain numbers."""
        body, width = self.records[self.records.index > header_line], len(names)
        # pandas would pad a short row with NaN, which hides a lost separator or a cut-off file.
        for line, row in self._rows(body[body.width != width]).items():
            if len(row) < width or "".join(row[width:]).strip():
                raise ValueError(
                    f"Line {line} has {len(row)} cell{'s' * (len(row) > 1)}, but the table has "
                    f"{width} columns. Look for a lost or extra {self.separator!r} there, or pass "
                    f"skip_lines=[{line}] if the line is not part of the table."
                )

        # A sample of the rows shows the decimal mark, and most of the columns that hold text.
        rows = self._rows(body.iloc[:: 1 + len(body) * width // _SAMPLE_CELLS])
        sample = pd.DataFrame([row[:width] for row in rows.values()], rows, dtype=object)
        text = {0} | {j for j in range(width) if names[j] in (labels, *notation.text_columns)}
        notation.find_decimal(sample.drop(columns=text), self.separator)
        text |= {*sample.columns[(notation.classify(sample)[0] > Kind.NUMBER).any(axis=0)]}
        frame = self._parse(body, width, text, notation)

        # In the other rows, pandas may have turned 007 into 7, or TRUE into True.
        numbers = frame.select_dtypes("number")
        if late := {*frame} - {*numbers} - text | self._columns_with_codes(body, numbers):
            frame = self._parse(body, width, text | late, notation)
        if len(frame) != len(body):
            raise ValueError('Its quotation marks (") do not pair up. Look for one inside a cell.')
        return frame.set_axis(body.index)

    def _parse(
        self, body: pd.DataFrame, width: int, text: set[int], notation: Notation
    ) -> pd.DataFrame:
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            return pd.read_csv(
                io.BytesIO("\n".join(body.text.tolist()).encode()),
                sep=self.separator,
                header=None,
                usecols=range(width),
                decimal=notation.decimal or ("," if self.separator == ";" else "."),
                skipinitialspace=True,
                # The space keeps pandas from taking the label NA for a missing value.
                converters=dict.fromkeys(text, " {}".format),
                keep_default_na=False,
                na_values=notation.missing,
                **_EXACT,
            ).copy()  # joins the columns of each type, which makes wide tables quick to handle

    def _columns_with_codes(self, body: pd.DataFrame, numbers: pd.DataFrame) -> set[int]:
        """The columns of ``numbers`` in which some cell is written like 007 or a long barcode."""
        top = numbers.head(20).to_numpy(float, na_value=0)
        if not (top == top.round()).all(axis=0).any():
            return set()
        found = set(numbers.columns[numbers.max() >= 1e15])
        for before in (self.separator, '"', " "):  # three plain searches are quicker than one
            texts = [text for text in body.text.tolist() if before in text]
            for text in filter(re.compile(re.escape(before) + "0[0-9]").search, texts):
                row = _split(text, self.separator)
                found |= {j for j, cell in enumerate(row) if re.fullmatch(r" *0\d+ *", cell)}
        return found & set(numbers.columns)


def _split(text: str, separator: str) -> list[str]:
    if '"' not in text:
        return text.split(separator)
    return next(csv.reader([text], delimiter=separator, skipinitialspace=True))


def _commonest(widths: list[int]) -> int:
    counts = Counter(widths)
    return max(counts, key=lambda width: (counts[width], width), default=1)


def _find_separator(lines: list[str]) -> str:
    """The separator that splits the most lines into equally many cells."""
    written = [line for line in lines if line and not line.isspace()]
    sample = written[:1] + written[1 :: max(1, len(written) // 30)]
    unquoted = [re.sub(r'"[^"]*"', "x", line) for line in sample]

    def agreement(separator: str) -> int:
        widths = [len(x.split()) if separator == " " else x.count(separator) + 1 for x in unquoted]
        common = _commonest([width for width in widths if width > 1])
        return sum(width > 1 and width in (common, common - 1) for width in widths)

    # In order of preference: where two fit equally well, the comma is a decimal comma.
    best = max("\t;,|", key=agreement)
    return " " if agreement(" ") > max(2 * agreement(best), len(sample) / 2) else best


def _records(lines: list[str], separator: str) -> pd.DataFrame:
    """The ``text`` and ``width`` of each non-blank row, indexed by the line where it starts."""
    texts, widths = lines.copy(), [line.count(separator) + 1 for line in lines]
    for start in [i for i, line in enumerate(lines) if '"' in line]:
        if texts[start].count('"') % 2:  # a cell goes on in the next line
            stop = _end_of_quote(lines, start, separator)
            texts[start:stop] = ["\n".join(lines[start:stop])] + [""] * (stop - start - 1)
        text = texts[start] = unescape(texts[start])
        end = text.rfind('"') + 1
        widths[start] = len(_split(text[:end], separator)) + text.count(separator, end)
    written = map(re.compile(rf'[^\s"{re.escape(separator)}]').search, texts)
    records = pd.DataFrame({"text": pd.Series(texts, dtype=object), "width": widths})
    return records.set_axis(records.index + 1)[np.fromiter(map(bool, written), bool)]


def _end_of_quote(lines: list[str], start: int, separator: str) -> int:
    rest = (lines[i] for i in range(start, len(lines)))
    reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        next(reader)
    except csv.Error:
        raise ValueError(
            f'A quotation mark (") in line {start + 1} is never closed. Close or remove it.'
        ) from None
    return start + reader.line_num
