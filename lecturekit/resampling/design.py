"""What was drawn independently in a study, and so what a resample must draw."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from lecturekit.arrays import Array, Data
from lecturekit.inputs import aligned, check_count


@dataclass(frozen=True)
class Design:
    """The rows fall into *units*, and the units into strata, all numbered from 0.

    A unit is a single row, a group of rows, or a stretch of ``block`` rows of a series.
    ``words`` describe the design, such as " in 20 groups", and are empty for independent rows.
    """

    unit_of_row: Array
    stratum_of_unit: Array
    words: str = ""
    block: int = 1
    is_grouped: bool = False

    def draw(self, rounds: int, rng: np.random.Generator) -> Array | list[Array]:
        """The rows of each of ``rounds`` resamples. Resamples of groups differ in length."""
        n, units = len(self.unit_of_row), len(self.stratum_of_unit)
        if self.block > 1:
            # A block may start anywhere. It wraps round the end, so that all rows are as likely.
            starts = rng.integers(n, size=(rounds, n // self.block + 1, 1))
            return (starts + np.arange(self.block)).reshape(rounds, -1)[:, :n] % n
        if self.stratum_of_unit.any():  # Each unit is replaced by one of its own stratum.
            members, starts, sizes = _members(self.stratum_of_unit)
            own = self.stratum_of_unit
            drawn = members[starts[own] + rng.integers(sizes[own], size=(rounds, units))]
        else:
            drawn = rng.integers(units, size=(rounds, units))
        return [self.rows_of(groups) for groups in drawn] if self.is_grouped else drawn

    def rows_of(self, groups: Array) -> Array:
        """All the rows of the drawn ``groups``, one group after another."""
        members, starts, sizes = self.group_members
        lengths = sizes[groups]
        offsets = starts[groups] - (lengths.cumsum() - lengths)
        return members[offsets.repeat(lengths) + np.arange(lengths.sum())]

    @cached_property
    def group_members(self) -> tuple[Array, Array, Array]:
        return _members(self.unit_of_row)


def _members(codes: Array) -> tuple[Array, Array, Array]:
    """Positions sorted by their code, and where each code's run starts, and its length."""
    sizes = np.bincount(codes)
    return np.argsort(codes, kind="stable"), sizes.cumsum() - sizes, sizes


def read_design(
    labels: pd.Index | None, n: int, groups: Data = None, strata: Data = None, block: Data = None
) -> Design:
    """Check ``groups``, ``strata`` and ``block`` against ``n`` rows with the given labels."""
    if groups is None and strata is None:
        return _series(n, 1 if block is None else block)
    if block is not None:
        raise ValueError(
            "block is for one series, and cannot be combined with groups or strata. "
            "For many independent series, give only groups."
        )
    return _groups_in_strata(labels, n, groups, strata)


def _series(n: int, block: int) -> Design:
    """Stretches of about ``block`` rows. Stretches of one row are the ordinary bootstrap's."""
    block = check_count(block, "block", 1, n // 2, "The series must hold at least two blocks.")
    count, words = round(n / block), f" in blocks of {block}" if block > 1 else ""
    return Design(np.arange(n) * count // n, np.zeros(count, dtype=int), words, block)


def _groups_in_strata(labels: pd.Index | None, n: int, groups: Data, strata: Data) -> Design:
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
    within = f" within {stratum.max() + 1} strata" if stratum.any() else ""
    if len(first_rows) == n:  # Groups of one row are plain rows.
        return Design(np.arange(n), stratum, within)
    words = f" in {len(first_rows)} groups{within}"
    return Design(unit, stratum[first_rows], words, is_grouped=True)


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
