"""Keep text in a CSV file from running as a formula when a spreadsheet opens it.

Such text gets an apostrophe and a space in front. People type a bare apostrophe for the same
purpose, so the space tells our mark from theirs, and only ours is taken off again.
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
