"""Unpack and decode a file, or name its format if it is one that cannot be read."""

import codecs
import gzip
import re
import zlib
from pathlib import Path

from bs4 import UnicodeDammit

from lecturekit.inputs import require_memory

TOO_LARGE = "Split the file, or keep fewer rows or columns."

# The bytes, the text, its lines and pandas' buffers are all held at one moment.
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


def read_bytes(path: Path) -> bytes:
    """The contents of the file, unpacked if it is gzipped."""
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


def decode(data: bytes, encoding: str | None, cautions: list[str]) -> list[str]:
    """The lines of a text file."""
    encoding = encoding and codecs.lookup(encoding).name
    decoded = UnicodeDammit(
        data or b"\n", [encoding] if encoding else [], user_encodings=["utf-8", "cp1252"]
    )
    text, used = decoded.unicode_markup or "", decoded.original_encoding or "utf-8"
    if used != encoding and not used.startswith("utf") or decoded.contains_replacement_characters:
        example = next(re.finditer(r"\w{0,20}[^\x00-\x7f]\w{0,20}|$", text))[0]
        cautions.append(
            f"The file is not {encoding or 'UTF-8'}, and is read as {used}. If {example!r} looks "
            "wrong, pass encoding='cp1250' for Central European text, 'cp1251' for Cyrillic, "
            "'gbk' for Chinese, 'cp932' for Japanese or 'cp949' for Korean."
        )
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise ValueError(f"Line {line} has a NUL byte, so this is not text. Export it again.")
    return text.split("\n")
