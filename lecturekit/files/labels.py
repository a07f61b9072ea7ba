"""Choose the row labels, and make row and column labels distinct."""

import re
from collections import Counter

from lecturekit.files.cells import Cell, Kind, classify, is_number
from lecturekit.files.layout import LABEL_NAME

# What a spreadsheet makes of the genes SEPT2, MARCH1, DEC1 and OCT4. 45171 is a count of days.
_FORMER_GENE = re.compile(
    r"\d\d?[-. ]+(Mar|Sept?|Dec|Oct)|(Mar|Sept?|Dec|Oct)-\d\d|\d{4}-(03|09|10|12)-\d\d"
    r"|\d\d?[/.]\d\d?[/.](20)?\d\d|(3[6-9]|4\d)\d{3}"
)
_DATE_OR_NUMBER = re.compile(r"\d\d?[-. ]+[A-Z][a-z]{2,3}|[A-Z][a-z]{2,3}-\d\d|[-/.\d]+")


def holds_labels(name: str, cells: list[Cell]) -> bool:
    """Whether a first column names the rows, and is not a measurement or a class."""
    if LABEL_NAME.fullmatch(name):
        return True
    if 2 * len(set(cells)) <= len(cells):
        return False
    sample = cells[:: max(1, len(cells) // 1000)]
    kinds = Counter(Kind.NUMBER if is_number(cell) else classify(cell, ".")[0] for cell in sample)
    return kinds[Kind.CODE] > 0 or kinds[Kind.TEXT] > kinds[Kind.NUMBER] + kinds[Kind.ALMOST]


def distinct(labels: list[str], what: str, cautions: list[str]) -> list[str]:
    """Number the repeats of a label, as in TP53, TP53 (2). What is amiss goes to ``cautions``."""
    dates = list(filter(_FORMER_GENE.fullmatch, labels))
    if dates and 2 * len(list(filter(_DATE_OR_NUMBER.fullmatch, labels))) <= len(labels):
        cautions.append(
            f"The {what} {dates[0]!r} looks like a gene name that a spreadsheet turned into a date "
            f"({len(dates)} in all). Go back to the original file to recover it."
        )
    taken = set(labels)
    if len(taken) == len(labels):
        return labels
    seen: Counter[str] = Counter()
    result = []
    for label in labels:
        seen[label] += 1
        while seen[label] > 1 and f"{label} ({seen[label]})" in taken:
            seen[label] += 1
        result.append(f"{label} ({seen[label]})" if seen[label] > 1 else label)
    old, new = next(pair for pair in zip(labels, result, strict=True) if pair[0] != pair[1])
    cautions.append(
        f"Some {what}s repeat ({len(labels) - len(taken)} in all). All are kept, and the repeats "
        f"are numbered: the second {old!r} is now {new!r}."
    )
    return result
