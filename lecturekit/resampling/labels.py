"""Give a row or a group that is drawn twice two labels, as it would have in a real sample.

Otherwise ``.loc`` would multiply the copies of a row, and ``groupby`` would merge those of a group.
But a statistic whose value depends on what the labels *are* must keep them.
"""

from collections.abc import Callable
from functools import partial
from typing import TypeAlias

import numpy as np
import pandas as pd

from lecturekit.arrays import Array, Data
from lecturekit.inputs import aligned
from lecturekit.resampling.design import Design
from lecturekit.resampling.statistic import Statistic, same_answer, take_rows

Take: TypeAlias = Callable[[Data, Array], Data]


def with_fresh_labels(measure: Statistic, design: Design, groups: Data) -> Take:
    """A function that copies rows of a table, and changes the labels that the statistic ignores."""

    def ignores(take: Take, rows: Array) -> bool:
        plain = [take_rows(table, rows) for table in measure.tables]
        return same_answer(measure.function, plain, [take(table, rows) for table in measure.tables])

    take: Take = take_rows
    if ignores(partial(_renumbered, first=10**12), np.arange(measure.n)):
        take = _renumbered
    if design.is_grouped:
        ids = list(aligned(groups, "groups", measure.labels, measure.n, "data"))
        renamed = _renaming(take, measure.tables, ids, design)
        # Without the first group, each of the others takes its neighbour's name.
        if ignores(renamed, design.rows_of(np.arange(1, len(design.stratum_of_unit)))):
            return renamed
    return take


def _renumbered(table: Data, rows: Array, first: int = 0) -> Data:
    copy = take_rows(table, rows)
    if not isinstance(copy, np.ndarray):
        copy.index = pd.RangeIndex(first, first + len(rows))
    return copy


def _renaming(take: Take, tables: list[Data], ids: list[Data], design: Design) -> Take:
    """The k-th group drawn gets the k-th group's name, in each column or level equal to ``ids``."""
    frames = [table.dropna(axis=1) for table in tables if isinstance(table, pd.DataFrame)]
    id_columns = [name for frame in frames for name, own in frame.items() if list(own) == ids]
    indexes = [table.index for table in tables if take is take_rows and hasattr(table, "index")]
    levels = [index.get_level_values(k) for index in indexes[:1] for k in range(index.nlevels)]
    is_id = [list(level) == ids for level in levels]
    members, starts, _ = design.group_members
    first_rows = members[starts]

    def renamed(table: Data, rows: Array) -> Data:
        copy = take(table, rows)
        namesakes = first_rows[np.cumsum(rows == first_rows[design.unit_of_row[rows]]) - 1]
        for name in set(id_columns).intersection(getattr(table, "columns", ())):
            copy[name] = table[name].array.take(namesakes)
        if any(is_id) and not isinstance(table, np.ndarray):
            new = [level[namesakes if is_id[k] else rows] for k, level in enumerate(levels)]
            copy.index = pd.MultiIndex.from_arrays(new) if len(new) > 1 else new[0]
        return copy

    return renamed
