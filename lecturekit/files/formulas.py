"""Keep text in a CSV file from running as a formula when a spreadsheet opens it.

`save_table` puts an apostrophe and a space in front of such text, and `read_table` takes them off.
An apostrophe with no space after it was typed by a person, so it is left in place.
"""

import re

# Text that starts with the mark gets another, so that taking one off always gives the original.
_FORMULA = r"(' )*\s*[-+=@]"
_NEEDS_MARK = re.compile(rf"(?![-+][\d.]*$){_FORMULA}")  # a strand or a number runs nothing
_MARKED = re.compile(rf"""(?<![^,\t])"' (?={_FORMULA})""")


def escape(value: object) -> object:
    """The value, with the mark if it is text that a spreadsheet would compute."""
    return f"' {value}" if isinstance(value, str) and _NEEDS_MARK.match(value) else value


def unescape(line: str) -> str:
    """A line of a CSV file, without the mark at the start of any quoted cell."""
    return _MARKED.sub('"', line) if "' " in line else line
