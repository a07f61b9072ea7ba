"""Read a table as people save it, or say what is in the way."""

import codecs
import csv
import gzip
import os
import warnings
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from lecturekit.files.assembly import assemble
from lecturekit.files.cells import MISSING
from lecturekit.files.delimited import read_delimited
from lecturekit.files.layout import TOO_LARGE, Options, Report
from lecturekit.files.workbook import read_workbook
from lecturekit.inputs import check_choice, check_count, require_memory

__all__ = ["read_table"]

# Measured: the bytes, the text, its lines and pandas' buffers are all held at one moment.
_MEMORY_PER_BYTE = 7
_OTHER_FORMATS: dict[bytes | tuple[bytes, ...], str] = {
    b"\xd0\xcf\x11\xe0": "an old .xls or a password-protected workbook. Save it as a plain .xlsx",
    b"l\x1b\x01": "a PLINK .bed file. Read it with read_genotypes",
    b"\x89HDF": "an HDF5 file. Export the table as CSV",
    b"%PDF": "a PDF document. Export the table as CSV",
    b"PAR1": "a Parquet file. Read it with pandas.read_parquet",
    (b"RDX", b"X\n\0"): "an R data file. Save the table in R with write.csv",
    b"BZh9": "compressed with bzip2. Unpack it first",
    b"\xfd7zXZ": "compressed with xz. Unpack it first",
    (b"<!DOCTYPE", b"<!doctype"): "a web page, as a failed download often is. Get the file itself",
}


def read_table(
    path: str | os.PathLike[str],
    *,
    transpose: bool = False,
    labels: str | bool | None = None,
    sheet: str | None = None,
    header_line: int | None = None,
    skip_lines: Iterable[int] = (),
    text_columns: Iterable[str] = (),
    missing: Iterable[str | float] = (),
    decimal: str | None = None,
    separator: str | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Read a CSV, TSV (either may be gzipped) or .xlsx file into a labelled table.

    The separator, decimal mark, encoding, header and row labels are found from the file. Where
    a file can be read in two ways, the error names the line and the option that settles it.
    Anything renamed or left out of the table gives a warning.

    Parameters
    ----------
    path : path
        The file. Its contents tell its format, not its name.
    transpose : bool
        Make each line of the file a column. Unlike ``.T``, this keeps numbers as numbers when
        one line holds text, such as each sample's class.
    labels : str, bool or None
        The name of the column of row labels; True for the first column; False for none. By
        default the first column, if it is nameless, named like an identifier, or distinct text.
    sheet : str, optional
        The sheet of a workbook. By default the only one with a table.
    header_line : int, optional
        The line with the column names. Lines are counted from 1, as an editor shows them.
        0 says that there is none, and the columns are named "column 1", "column 2" and so on.
    skip_lines : list of int
        Lines to leave out.
    text_columns : list of str
        Columns to keep as text, even if they look like numbers.
    missing : list of str or numbers
        More ways in which this file marks a missing value, such as -999.
    decimal : {".", ","}, optional
        The decimal mark.
    separator : str, optional
        The character between columns; " " stands for any run of spaces.
    encoding : str, optional
        The encoding of a text file, such as "cp1252".

    Returns
    -------
    DataFrame
        Labels are text and distinct. ``attrs["notes"]`` says in sentences how the file was read.

    Examples
    --------
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = Path(folder, "export.csv")
    ...     _ = path.write_text("My experiment\\n\\ngene;a;b\\nSEPT2;1,5;NA\\n007;2,25;3,5\\n")
    ...     table = read_table(path)
    >>> table.index.tolist(), table["a"].tolist()
    (['SEPT2', '007'], [1.5, 2.25])
    """
    path = Path(path).expanduser()
    if separator is not None and (len(separator) != 1 or not separator.isascii()):
        raise ValueError(f"separator must be one character, such as ';', not {separator!r}.")
    try:
        encoding = None if encoding is None else codecs.lookup(encoding).name
    except LookupError:
        raise ValueError(f"encoding must be a name such as 'cp1252', not {encoding!r}.") from None
    options = Options(
        transpose=transpose,
        labels=labels,
        header_line=None if header_line is None else check_count(header_line, "header_line", 0),
        skip_lines=frozenset(check_count(line, "skip_lines") for line in _listed(skip_lines)),
        text_columns=frozenset(_listed(text_columns)),
        missing=MISSING | {str(value) for value in _listed(missing)},
        decimal=None if decimal is None else check_choice(decimal, "decimal", (".", ",")),
        separator=separator,
        encoding=encoding,
    )
    report = Report(notes=[], cautions=[])
    try:
        data = _read_bytes(path)
        if data.startswith(b"PK\x03\x04"):
            grid = read_workbook(data, sheet, options, report)
        elif sheet is not None:
            raise ValueError("It is a text file, which has no sheets. Leave out sheet.")
        else:
            grid = read_delimited(data, options, report)
        table = assemble(grid, options, report)
    except (ValueError, csv.Error) as error:
        raise ValueError(f"Cannot read {path.name}. {error}") from None
    for caution in report.cautions:
        warnings.warn(f"{path.name}: {caution}", stacklevel=2)
    table.attrs["notes"] = report.notes + report.cautions
    return table


def _listed(values: Any) -> list[Any]:
    return [values] if isinstance(values, str | int | float) else list(values)


def _read_bytes(path: Path) -> bytes:
    if not path.is_file():
        raise FileNotFoundError(
            f"There is no file {path.name!r} in {path.absolute().parent}. "
            "Check the spelling and the ending, or give the full path."
        )
    require_memory(_MEMORY_PER_BYTE * path.stat().st_size, f"Reading {path.name}", TOO_LARGE)
    data = path.read_bytes()
    if data.startswith(b"\x1f\x8b"):
        data = _gunzip(path)
    for start, description in _OTHER_FORMATS.items():
        if data.startswith(start):
            raise ValueError(f"It is {description}.")
    return data


def _gunzip(path: Path) -> bytes:
    # gzip records its size only modulo 4 GB, so the size is watched while unpacking.
    data = bytearray()
    try:
        with gzip.open(path) as file:
            while chunk := file.read(2**24):
                data += chunk
                require_memory(_MEMORY_PER_BYTE * len(data), f"Even part of {path.name}", TOO_LARGE)
    except (EOFError, gzip.BadGzipFile, zlib.error):
        raise ValueError("It is a damaged or cut-off gzip file. Download it again.") from None
    return bytes(data)
