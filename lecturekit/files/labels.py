"""Choose the row labels, and make row and column labels distinct."""

import re
from collections import Counter

import pandas as pd

from lecturekit.files.cells import Cell, Kind, as_text, classify, is_number

LABEL_NAME = re.compile(
    r"(?i:|#|(.*[\W_])?(id|identifier|code|barcode|accession)|unnamed: 0|index|row|row.?names?"
    r"|no\.?|(sample|patient|subject|individual|cell|gene|probe|snp|entrez(gene)?|feature|variable)"
    r"[\W_]?(id|name|no\.?|number)?|id_ref)|.*[a-z](ID|Id)"
)
"""Names of a first column that holds labels even when they are all digits."""

# What a spreadsheet makes of the genes SEPT2, MARCH1, DEC1 and OCT4. 45171 is a count of days.
_FORMER_GENE = re.compile(
    r"\d\d?[-. ]+(Mar|Sept?|Dec|Oct)|(Mar|Sept?|Dec|Oct)-\d\d|\d{4}-(03|09|10|12)-\d\d"
    r"|\d\d?[/.]\d\d?[/.](20)?\d\d|(3[6-9]|4\d)\d{3}"
)
_DATE_OR_NUMBER = re.compile(r"\d\d?[-. ]+[A-Z][a-z]{2,3}|[A-Z][a-z]{2,3}-\d\d|[-/.\d]+")


def labelled(
    body: pd.DataFrame,
    names: list[str],
    labels: str | bool | None,
    notes: list[str],
    cautions: list[str],
) -> pd.DataFrame:
    """Name the columns, drop the empty ones that have no name, and set the row labels apart."""
    kept = [
        j for j, name in enumerate(names) if name or any(map(as_text, body.iloc[:, j].dropna()))
    ]
    if nameless := [j for j in kept[1:] if not names[j]]:
        raise ValueError(
            f"Column {body.columns[nameless[0]] + 1} has values but no name. Name it or delete "
            "it, and check that each name stands above its own column."
        )
    names, index = [names[j] for j in kept], pd.RangeIndex(len(body))
    if labels is None:
        labels = _holds_labels(names[0], body.iloc[:, kept[0]].tolist())
    if labels is not False:
        if labels is not True and labels not in names:
            raise ValueError(f"labels names {labels!r}, but the columns begin {names[:8]}.")
        j = 0 if labels is True else names.index(labels)
        texts = list(map(as_text, body.iloc[:, kept.pop(j)].tolist()))
        index = pd.Index(texts, name=names.pop(j) or None)
        notes.append(f"Column {j + 1} holds the row labels.")
        for line in body.index[index == ""][:1]:
            cautions.append(f"Line {line} has no label. skip_lines=[{line}] leaves it out.")
    if not names:
        raise ValueError(
            "It has one column, of labels, and no values. If there should be more columns, pass "
            "the character between them as separator; to keep the labels as values, labels=False."
        )
    columns = distinct(pd.Index(names), "column name", cautions)
    return body.iloc[:, kept].set_axis(index).set_axis(columns, axis="columns")


def _holds_labels(name: str, cells: list[Cell]) -> bool:
    """Whether a first column names the rows, and is not a measurement or a class."""
    if LABEL_NAME.fullmatch(name):
        return True
    if 2 * len(set(cells)) <= len(cells):
        return False
    sample = cells[:: max(1, len(cells) // 1000)]
    kinds = Counter(Kind.NUMBER if is_number(cell) else classify(cell, ".")[0] for cell in sample)
    return kinds[Kind.CODE] > 0 or kinds[Kind.TEXT] > kinds[Kind.NUMBER] + kinds[Kind.ALMOST]


def distinct(index: pd.Index, what: str, cautions: list[str]) -> pd.Index:
    """Number the repeats of a label, as in TP53, TP53 (2), and caution against damaged names."""
    labels = [] if isinstance(index, pd.RangeIndex) else index.tolist()
    dates = list(filter(_FORMER_GENE.fullmatch, labels))
    if dates and 2 * len(list(filter(_DATE_OR_NUMBER.fullmatch, labels))) <= len(labels):
        cautions.append(
            f"The {what} {dates[0]!r} looks like a gene name that a spreadsheet turned into a date "
            f"({len(dates)} in all). Go back to the original file to recover it."
        )
    taken = set(labels)
    if len(taken) == len(labels):
        return index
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
    return pd.Index(result, name=index.name)
