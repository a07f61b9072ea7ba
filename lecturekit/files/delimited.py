"""Split a CSV or TSV file into a grid. pandas parses the plain numbers; all else stays as typed."""

import csv
import io
import re
import warnings
from collections import Counter

import numpy as np
import pandas as pd
from bs4 import UnicodeDammit

from lecturekit.files.cells import Kind, classify, decimal_mark, is_blank
from lecturekit.files.formulas import unescape
from lecturekit.files.layout import LOOK_AHEAD, TOO_LARGE, Grid, Options, Report, Row, find_header
from lecturekit.inputs import require_memory

SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars", " ": "spaces"}
_WORD = re.compile(r'"(?:[^"]|"")*"|\S+')
_SAMPLE_CELLS = 5000
# The descriptions around a GEO series matrix, and HTSeq's counts of reads that fit no gene.
_NOT_TABLE = re.compile("!([Ss]eries|Sample)_|__(no_feature|ambiguous|too_low|not_align|alignment)")
# Unless asked, pandas 3.0 reads only 17 digits, so that 0.000000000000000000123 becomes 0.
_EXACT = {"float_precision": "round_trip"} if pd.__version__.startswith("3.0.") else {}


def read_delimited(data: bytes, options: Options, report: Report) -> Grid:
    """Read the bytes of a text file."""
    lines = _decode(data, options.encoding, report).split("\n")
    separator = options.separator
    if declared := re.fullmatch(r'"?sep=([\t -~])"?', lines[0]):
        separator, lines[0] = separator or declared[1], ""
    if remarks := [i for i, line in enumerate(lines, 1) if _NOT_TABLE.match(line)]:
        report.notes.append(f"{len(remarks)} lines of remarks by GEO or HTSeq are left out.")
    for line in options.skip_lines | {*remarks} - {options.header_line}:
        lines[line - 1 : line] = [""]
    separator = separator or _find_separator(lines)
    report.notes.append(f"Columns are separated by {SEPARATORS.get(separator, repr(separator))}.")
    if separator == " ":
        separator, lines = "\t", ["\t".join(_WORD.findall(line)) for line in lines]

    records = _records(lines, separator)
    width = _commonest(records.width.tolist())
    require_memory(3 * len(data) + 24 * records.width.sum(), "Reading this table", TOO_LARGE)
    # The header is sought among enough full rows to show what the table is like.
    full = np.cumsum((records.width == width) & (records.index >= (options.header_line or 0)))
    top = _rows(records[full <= np.clip(_SAMPLE_CELLS // width, 6, LOOK_AHEAD)], separator)
    # R quotes its names. Without quotes, the cell that has no name may come from a decimal comma.
    doubt_r = separator == "," and '"' not in "".join(records.text.head(1))
    line, names = find_header(top, width, options.header_line, report, doubt_r=doubt_r)
    body = records[records.index > line]
    _check_widths(body, len(names), separator)
    return _parse(body, names, separator, options)


def _decode(data: bytes, encoding: str | None, report: Report) -> str:
    decoded = UnicodeDammit(
        data or b"\n", [encoding] if encoding else [], user_encodings=["utf-8", "cp1252"]
    )
    text, used = decoded.unicode_markup or "", decoded.original_encoding or "utf-8"
    if used != encoding and not used.startswith("utf") or decoded.contains_replacement_characters:
        example = next(re.finditer(r"\w{0,20}[^\x00-\x7f]\w{0,20}|$", text))[0]
        report.cautions.append(
            f"The file is not {encoding or 'UTF-8'}, and is read as {used}. If {example!r} looks "
            "wrong, pass encoding='cp1250' for Central European text, 'cp1251' for Cyrillic, "
            "'gbk' for Chinese, 'cp932' for Japanese or 'cp949' for Korean."
        )
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise ValueError(f"Line {line} has a NUL byte, so this is not text. Export it again.")
    return text


def _split(text: str, separator: str) -> list[str]:
    if '"' not in text:
        return text.split(separator)
    return next(csv.reader([text], delimiter=separator, skipinitialspace=True))


def _rows(records: pd.DataFrame, separator: str) -> list[Row]:
    return [Row(line, list(_split(text, separator))) for line, text in records.text.items()]


def _commonest(widths: list[int]) -> int:
    counts = Counter(widths)
    return max(counts, key=lambda width: (counts[width], width), default=1)


def _find_separator(lines: list[str]) -> str:
    """The separator that splits the most lines into equally many cells."""
    written = [line for line in lines if line and not line.isspace()]
    sample = written[:1] + written[1 :: max(1, len(written) // 30)]
    unquoted = [re.sub(r'"[^"]*"', "x", line) for line in sample]

    def agreement(separator: str) -> int:
        widths = [len(line.split(separator.strip(" ") or None)) for line in unquoted]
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


def _check_widths(body: pd.DataFrame, width: int, separator: str) -> None:
    """pandas would pad a short row with NaN, which hides a lost separator or a cut-off file."""
    for line, cells in _rows(body[body.width != width], separator):
        if len(cells) < width or not all(map(is_blank, cells[width:])):
            raise ValueError(
                f"Line {line} has {len(cells)} cell{'s' * (len(cells) > 1)}, but the table has "
                f"{width} columns. Look for a lost or extra {separator!r} there, or pass "
                f"skip_lines=[{line}] if the line is not part of the table."
            )


def _parse(body: pd.DataFrame, names: list[str], separator: str, options: Options) -> Grid:
    """Parse the rows. A column with anything but plain numbers keeps its cells as text."""
    sample = _rows(body.iloc[:: 1 + len(body) * len(names) // _SAMPLE_CELLS], separator)
    forced = {*options.text_columns, options.labels}
    as_text = {0} | {i for i, name in enumerate(names) if name in forced}
    others = [i for i in range(len(names)) if i not in as_text]
    cells = ((line, row[i]) for line, row in sample for i in others)
    decimal = options.decimal or decimal_mark(cells, point_is_usual=separator != ";")
    mark = decimal or ("," if separator == ";" else ".")
    plain = re.compile(rf"-?(0|[1-9]\d{{0,9}})([{mark}]\d+)?([eE][-+]\d+)?").fullmatch
    odd = ((i, row[i]) for _, row in sample for i in others if not plain(str(row[i])))
    as_text |= {i for i, cell in odd if classify(cell, mark)[0] > Kind.NUMBER}
    text = "\n".join([*body.text.tolist(), ""])

    def read(as_text: set[int]) -> pd.DataFrame:
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            return pd.read_csv(
                io.BytesIO(text.encode()),
                sep=separator,
                header=None,
                usecols=range(len(names)),
                decimal=mark,
                skipinitialspace=True,
                # The space keeps pandas from taking the label NA for a missing value.
                converters=dict.fromkeys(as_text, " {}".format),
                keep_default_na=False,
                na_values=options.missing,
                **_EXACT,
            ).copy()  # joins the columns of each type, which makes wide tables quick to handle

    # What the sample missed: pandas has by now turned a late 007 into 7, and TRUE into True.
    frame = read(as_text)
    numbers = frame.select_dtypes("number")
    if late := {*frame} - {*numbers} - as_text | _columns_with_codes(numbers, text, separator):
        frame = read(as_text | late)
    if len(frame) != len(body):
        raise ValueError('Its quotation marks (") do not pair up. Look for one inside a cell.')
    return Grid(names, frame.set_axis(body.index), decimal, separator != ";")


def _columns_with_codes(numbers: pd.DataFrame, text: str, separator: str) -> set[int]:
    """The columns of whole numbers in which some cell is written like 007 or a long barcode."""
    top = numbers.head(20).to_numpy(float, na_value=0)
    if not (top == top.round()).all(axis=0).any():
        return set()
    found = set(numbers.columns[numbers.max() >= 1e15])
    for before in filter(text.__contains__, (separator, '"', " ")):
        pattern, end = re.compile(re.escape(before) + "0[0-9]"), 0
        while hit := pattern.search(text, end):
            start = text.rfind("\n", 0, hit.start()) + 1
            end = text.index("\n", hit.end())
            row = _split(text[start:end], separator)
            found.update(i for i, cell in enumerate(row) if re.fullmatch(r" *0\d+ *", cell))
    return found & set(numbers.columns)
