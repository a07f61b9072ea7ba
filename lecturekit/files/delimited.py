"""Split a CSV or TSV file into a grid. pandas parses the plain numbers; all else stays as typed."""

import csv
import io
import re
import warnings
from collections import Counter
from dataclasses import dataclass
from itertools import repeat

import charset_normalizer
import numpy as np
import pandas as pd

from lecturekit.files.cells import Kind, classify, decimal_mark, is_blank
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

SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars", " ": "spaces"}
_WORD = re.compile(r'"(?:[^"]|"")*"|\S+')
_SAMPLE_CELLS = 5000
# A table has too few words to tell more encodings apart: with more, even UTF-8 gets mistaken.
_ENCODINGS = ["ascii", "utf_8", "utf_16", "cp1252"]
_NAME_THE_ENCODING = (
    "pass encoding='cp1250' for Central European text, 'cp1251' for Cyrillic, 'gbk' for Chinese, "
    "'cp932' for Japanese or 'cp949' for Korean."
)


@dataclass(frozen=True)
class _Records:
    """Non-blank rows as parallel sequences, since an object for each row would be slow."""

    lines: np.ndarray
    texts: np.ndarray
    widths: np.ndarray

    def __getitem__(self, chosen: slice | np.ndarray) -> "_Records":
        return _Records(self.lines[chosen], self.texts[chosen], self.widths[chosen])

    def rows(self, separator: str) -> list[Row]:
        pairs = zip(self.lines.tolist(), self.texts, strict=True)
        return [Row(line, list(_split(text, separator))) for line, text in pairs]


def read_delimited(
    data: bytes, options: Options, separator: str | None, encoding: str | None
) -> Grid:
    """Read the bytes of a text file."""
    text, cautions = _decode(data, encoding)
    lines = text.split("\n")
    if declared := re.fullmatch(r'"?sep=(.)"?', lines[0]):
        separator, lines[0] = separator or declared[1], ""
    for line in options.skip_lines:
        lines[line - 1 : line] = [""]
    separator = separator or _find_separator(lines)
    notes = [f"Columns are separated by {SEPARATORS.get(separator, repr(separator))}."]
    if separator == " ":
        separator, lines = "\t", ["\t".join(_WORD.findall(line)) for line in lines]

    records = _records(lines, separator)
    width = _commonest(records.widths.tolist())
    require_memory(3 * len(data) + 24 * records.widths.sum(), "Reading this table", TOO_LARGE)
    top = _top(records, width, options.header_line).rows(separator)
    header = find_header(top, width, options.header_line)
    body = records[records.lines > header.line]
    named = [i + 1 for i, name in enumerate(header.cells) if not is_blank(name)]
    width = max([width, *named])
    _check_widths(body, width, separator)
    if top[0].line < header.line:
        notes.append(f"The column names are in line {header.line}; the lines above are left out.")
    if header not in top:
        # R quotes its names. Without quotes, the extra cell may come from a decimal comma.
        doubtful = separator == "," and '"' not in lines[header.line - 1]
        (cautions if doubtful else notes).append(
            f"Line {header.line} has one name too few, so the first column is read as row names."
        )
    names = column_names(header, width)
    frame, decimal = _parse(body, names, separator, options)
    return Grid(names, frame, decimal, separator != ";", notes, cautions)


def _decode(data: bytes, encoding: str | None) -> tuple[str, list[str]]:
    match = charset_normalizer.from_bytes(
        data,
        cp_isolation=[encoding] if encoding else _ENCODINGS,
        threshold=float("inf") if encoding else 0.2,
        preemptive_behaviour=False,
    ).best()
    if match is None:
        raise ValueError(
            f"It is not text in {encoding or 'Unicode or Western European Windows'} encoding. "
            f"Save it as 'CSV UTF-8' or .xlsx, or {_NAME_THE_ENCODING}"
        )
    text = str(match).removeprefix("\ufeff")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise ValueError(f"Line {line} has a NUL byte, so this is not text. Export it again.")
    if encoding or match.encoding.startswith(("ascii", "utf")):
        return text, []
    example = re.search(r"\w{0,20}[^\x00-\x7f]\w{0,20}", text)
    guess = (
        "The file is not UTF-8, and is read as Western European Windows text (cp1252). If "
        f"{repr(example[0]) if example else 'a name'} looks wrong, {_NAME_THE_ENCODING}"
    )
    return text, [guess]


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

    def agreement(separator: str) -> int:
        unquoted = (re.sub(r'"[^"]*"', "x", line) for line in sample)
        widths = [len(line.split(separator.strip(" ") or None)) for line in unquoted]
        common = _commonest([width for width in widths if width > 1])
        return sum(width > 1 and width in (common, common - 1) for width in widths)

    # In order of preference: where two fit equally well, the comma is a decimal comma.
    best = max("\t;,|", key=agreement)
    return " " if agreement(" ") > max(2 * agreement(best), len(sample) / 2) else best


def _records(lines: list[str], separator: str) -> _Records:
    """Count the cells of each non-blank row, splitting only what quotes make necessary."""
    texts, widths = lines.copy(), [count + 1 for count in map(str.count, lines, repeat(separator))]
    for start in [i for i, line in enumerate(lines) if '"' in line]:
        if texts[start].count('"') % 2:  # a cell goes on in the next line
            stop = _end_of_quote(lines, start, separator)
            texts[start:stop] = ["\n".join(lines[start:stop])] + [""] * (stop - start - 1)
        text = texts[start]
        end = text.rfind('"') + 1
        widths[start] = len(_split(text[:end], separator)) + text.count(separator, end)
    written = map(re.compile(rf'[^\s"{re.escape(separator)}]').search, texts)
    records = _Records(np.arange(1, len(lines) + 1), np.array(texts, object), np.array(widths))
    return records[np.fromiter(map(bool, written), bool, len(texts))]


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


def _top(records: _Records, width: int, header_line: int | None) -> _Records:
    """The rows that may hold the header, and enough full ones to show what the table is like."""
    full = np.cumsum((records.widths == width) & (records.lines >= (header_line or 0)))
    return records[full <= np.clip(_SAMPLE_CELLS // width, 6, LOOK_AHEAD)]


def _check_widths(body: _Records, width: int, separator: str) -> None:
    """pandas would pad a short row with NaN, which hides a lost separator or a cut-off file."""
    odd = body[body.widths != width]
    for line, text, found in zip(odd.lines, odd.texts, odd.widths, strict=True):
        if found < width or not all(map(is_blank, _split(text, separator)[width:])):
            raise ValueError(
                f"Line {line} has {found} {'cell' if found == 1 else 'cells'}, but the table has "
                f"{width} columns. Look for a lost or extra {separator!r} there, or pass "
                f"skip_lines=[{line}] if the line is not part of the table."
            )


def _parse(
    body: _Records, names: list[str], separator: str, options: Options
) -> tuple[pd.DataFrame, str | None]:
    """Parse the rows. A column with anything but plain numbers keeps its cells as text."""
    step = max(1, len(body.lines) // max(1, _SAMPLE_CELLS // len(names)))
    sample = [(line, cells[: len(names)]) for line, cells in body[::step].rows(separator)]
    forced = {*options.text_columns, options.labels}
    as_text = {0} | {i for i, name in enumerate(names) if name in forced}
    cells = [
        (line, i, str(c)) for line, row in sample for i, c in enumerate(row) if i not in as_text
    ]
    decimal = options.decimal or decimal_mark(
        ((line, cell) for line, _, cell in cells), point_is_usual=separator != ";"
    )
    mark = decimal or ("," if separator == ";" else ".")
    plain = re.compile(rf"-?(0|[1-9]\d{{0,9}})([{mark}]\d+)?([eE][-+]\d+)?").fullmatch
    as_text |= {
        i for _, i, cell in cells if not plain(cell) and classify(cell, mark)[0] > Kind.NUMBER
    }

    text = "\n".join([*body.texts, ""])
    frame = _read_csv(text, len(names), separator, mark, as_text, options)
    # What the sample missed: pandas has by now turned a late 007 into 7, and TRUE into True.
    numeric = np.array([dtype.kind in "if" for dtype in frame.dtypes])
    late = set(frame.columns[~numeric]) | _columns_with_codes(
        frame.loc[:, numeric], text, separator
    )
    if late - as_text:
        frame = _read_csv(text, len(names), separator, mark, as_text | late, options)
    if len(frame) != len(body.lines):
        raise ValueError('Its quotation marks (") do not pair up. Look for one inside a cell.')
    return frame.set_axis(body.lines), decimal


def _read_csv(
    text: str, width: int, separator: str, decimal: str, as_text: set[int], options: Options
) -> pd.DataFrame:
    with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
        frame = pd.read_csv(
            io.BytesIO(text.encode()),
            sep=separator,
            header=None,
            usecols=range(width),
            decimal=decimal,
            skipinitialspace=True,
            # The space keeps pandas from taking the label NA for a missing value.
            converters=dict.fromkeys(as_text, " {}".format),
            keep_default_na=False,
            na_values=options.missing,
        )
    return frame.copy()  # joins the columns of each type, which makes wide tables quick to handle


def _columns_with_codes(numbers: pd.DataFrame, text: str, separator: str) -> set[int]:
    """The columns of whole numbers in which some cell is written like 007 or a long barcode."""
    top = numbers.head(20).to_numpy(float, na_value=0)
    if not (top == top.round()).all(axis=0).any():
        return set()
    values = numbers.to_numpy(float)
    found = set(numbers.columns[np.fmax.reduce(values, axis=0, initial=0) >= 1e15])
    for before in filter(text.__contains__, (separator, '"', " ")):
        pattern, end = re.compile(re.escape(before) + "0[0-9]"), 0
        while hit := pattern.search(text, end):
            start = text.rfind("\n", 0, hit.start()) + 1
            end = text.index("\n", hit.end())
            row = _split(text[start:end], separator)
            found.update(i for i, cell in enumerate(row) if re.fullmatch(r" *0\d+ *", cell))
    return found & set(numbers.columns)
