"""What was drawn independently in a study, and so what a resample must draw."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from lecturekit.arrays import Array, Data
from lecturekit.inputs import aligned, check_count
from lecturekit.resampling.draws import draw_rows


@dataclass(frozen=True)
class Design:
    """The rows fall into *units*, and the units into strata, all numbered from 0.

    A unit is a single row, a group of rows, or a stretch of ``block`` rows of a series.
    """

    unit_of_row: Array
    stratum_of_unit: Array
    block: int = 1

    @classmethod
    def of_rows(cls, n: int) -> "Design":
        """Independent rows from one population."""
        return cls(np.arange(n), np.zeros(n, dtype=int))

    @property
    def units(self) -> int:
        return len(self.stratum_of_unit)

    @cached_property
    def strata(self) -> int:
        return int(self.stratum_of_unit.max()) + 1

    @property
    def is_grouped(self) -> bool:
        return self.block == 1 and self.units < len(self.unit_of_row)

    @property
    def is_plain(self) -> bool:
        return self.strata == 1 and self.units == len(self.unit_of_row)

    def draw(self, rounds: int, rng: np.random.Generator) -> Array:
        """For each round, the rows of a resample, or its groups if the rows are grouped."""
        if self.block > 1:
            # A block may start anywhere. It wraps round the end, so that all rows are as likely.
            n = len(self.unit_of_row)
            starts = rng.integers(n, size=(rounds, n // self.block + 1, 1))
            return (starts + np.arange(self.block)).reshape(rounds, -1)[:, :n] % n
        if self.strata == 1:
            return draw_rows(self.units, rounds, rng)
        # Each unit is replaced by one of its own stratum.
        members, starts, sizes = _members(self.stratum_of_unit)
        own = self.stratum_of_unit
        return members[starts[own] + rng.integers(sizes[own], size=(rounds, self.units))]

    def rows_of(self, groups: Array) -> tuple[Array, Array]:
        """The rows of the drawn ``groups``, and for each a row of the group that it replaces."""
        members, starts, sizes = self._group_members
        lengths = sizes[groups]
        offsets = starts[groups] - (lengths.cumsum() - lengths)
        rows = members[offsets.repeat(lengths) + np.arange(lengths.sum())]
        return rows, members[starts[: len(groups)]].repeat(lengths)

    @cached_property
    def _group_members(self) -> tuple[Array, Array, Array]:
        return _members(self.unit_of_row)

    def describe(self) -> str:
        """Words to follow the number of observations, such as " in 20 groups"."""
        blocks = f" in blocks of {self.block}" if self.block > 1 else ""
        groups = f" in {self.units} groups" if self.is_grouped else ""
        strata = f" within {self.strata} strata" if self.strata > 1 else ""
        return blocks + groups + strata


def _members(codes: Array) -> tuple[Array, Array, Array]:
    """Positions sorted by their code, and where each code's run starts, and its length."""
    sizes = np.bincount(codes)
    return np.argsort(codes, kind="stable"), sizes.cumsum() - sizes, sizes


def read_design(
    labels: pd.Index | None, n: int, groups: Data, strata: Data, block: int | None
) -> Design:
    """Check ``groups``, ``strata`` and ``block`` against ``n`` rows with the given labels."""
    if block is not None:
        if groups is not None or strata is not None:
            raise ValueError(
                "block is for one series, and cannot be combined with groups or strata. "
                "For many independent series, give only groups."
            )
        block = check_count(block, "block", 1, n // 2, "The series must hold at least two blocks.")
        count = round(n / block)
        return Design(np.arange(n) * count // n, np.zeros(count, dtype=int), block)

    unit = np.arange(n) if groups is None else label_codes(groups, "groups", labels, n, "data")
    stratum = 0 * unit if strata is None else label_codes(strata, "strata", labels, n, "data")
    _, first_rows = np.unique(unit, return_index=True)
    if np.any(stratum[first_rows][unit] != stratum):
        raise ValueError(
            "Each of the groups must lie within one of the strata. If every group holds several "
            "strata, such as before and after, give only groups."
        )
    if np.bincount(stratum[first_rows]).min() < 2:
        place = "data has" if strata is None else "One of the strata has"
        raise ValueError(
            f"{place} only one {'row' if groups is None else 'group'}, which every resample would "
            "repeat. At least two are needed to show how they vary."
        )
    if len(first_rows) == n:  # Groups of one row are plain rows.
        return Design(np.arange(n), stratum)
    return Design(unit, stratum[first_rows])


def label_codes(labels: Data, name: str, rows: pd.Index | None, n: int, of: str) -> Array:
    """Number the distinct ``labels`` from 0. There must be one for each row of ``of``."""
    labels = aligned(labels, name, rows, n, of)
    if np.ndim(labels) != 1:
        raise ValueError(f"{name} must be one column of labels, not of shape {np.shape(labels)}.")
    codes, _ = pd.factorize(pd.Series(labels), sort=True)
    if codes.min() < 0:
        row = int(codes.argmin()) if rows is None else rows.tolist()[codes.argmin()]
        raise ValueError(f"{name} has a missing value at row {row!r}. Give every row a label.")
    return codes
