"""The result of testing many rows or features at once."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from lecturekit.arrays import Data
from lecturekit.significance import fdr
from lecturekit.summary import Summarised, Summary

if TYPE_CHECKING:
    from matplotlib.figure import Figure

__all__ = ["Significance"]


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class Significance(Summarised):
    """One test per row or feature. Values are Series if the input was a DataFrame.

    Attributes
    ----------
    statistic, pvalues
        The test statistic and its p-value.
    tested
        What was tested against what, in words.
    notes
        Cautions that apply to this result.
    """

    statistic: Data
    pvalues: Data
    tested: str
    notes: tuple[str, ...] = ()

    @cached_property
    def pi0(self) -> float:
        """The estimated share of true nulls."""
        # A result holds all its tests, so a lack of large p-values means a lack of nulls.
        p = np.asarray(self.pvalues)
        return fdr.estimate_pi0(p) or fdr.pi0_from_half(p)

    @cached_property
    def qvalues(self) -> Data:
        """The lowest false discovery rate at which each test is significant."""
        return fdr.qvalues(self.pvalues, pi0=self.pi0)

    @cached_property
    def pip(self) -> Data:
        """The posterior probability that each test is not a true null."""
        return fdr.pip(self.pvalues, pi0=self.pi0)

    def to_frame(self) -> pd.DataFrame:
        """A table with one row per test, in the order of the input."""
        columns = {
            "statistic": self.statistic,
            "p": self.pvalues,
            "q": self.qvalues,
            "pip": self.pip,
        }
        return pd.DataFrame(
            {name: np.asarray(values) for name, values in columns.items()},
            index=getattr(self.pvalues, "index", None),
        )

    def plot(self) -> "Figure":
        """The histogram of p-values, and the number of discoveries at each q-value."""
        from lecturekit import plots

        return plots.significance(self)

    def _summary(self) -> Summary:
        counts = (int(np.sum(self.qvalues <= level)) for level in (0.01, 0.05, 0.1))
        facts = {
            "Significant": "{} at q ≤ 0.01, {} at q ≤ 0.05, {} at q ≤ 0.1".format(*counts),
            "Share of nulls, π0": f"{self.pi0:.2f}",
        }
        return Summary(self.tested, facts, self.notes)
