"""The result of a jackstraw test."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd

from lecturekit.arrays import Array, Data
from lecturekit.inputs import Matrix, labelled
from lecturekit.jackstraw.engine import Plan, empirical_pvalues
from lecturekit.significance.result import Significance
from lecturekit.summary import Summary

if TYPE_CHECKING:
    from matplotlib.figure import Figure

__all__ = ["Jackstraw"]


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class Jackstraw(Significance):
    """A :class:`Significance` whose p-values come from shuffled rows.

    Attributes
    ----------
    null
        The statistics of the s × B shuffled rows.
    latent
        The estimated latent variables, r × observations.
    s, B
        Rows shuffled in each round, and the number of rounds.
    shuffle, shuffle_reason
        The shuffle that ran, and why.
    """

    null: Array
    latent: Data
    s: int
    B: int
    shuffle: str
    shuffle_reason: str

    @classmethod
    def from_null(
        cls,
        observed: Array,
        null: Array,
        plan: Plan,
        rows: pd.Index | None,
        pvalues: Array | None = None,
        **fields: Any,
    ) -> Self:
        """Compare ``observed`` with the pooled ``null``, unless ``pvalues`` are given."""
        p = empirical_pvalues(observed, null) if pvalues is None else pvalues
        return cls(
            statistic=labelled(observed, rows, name="statistic"),
            pvalues=labelled(np.where(plan.varying, p, 1.0), rows, name="p"),
            null=null,
            s=plan.s,
            B=plan.B,
            shuffle=plan.shuffle,
            shuffle_reason=plan.reason,
            **fields,
        )

    @classmethod
    def without_structure(cls, Y: Matrix, plan: Plan) -> Self:
        """The result when there is no latent variable to test against."""
        m, n = Y.values.shape
        return cls.from_null(
            *(np.zeros(m), np.empty(0), plan, Y.rows),
            latent=labelled(np.empty((0, n)), None if Y.rows is None else [], Y.columns),
            tested=f"Jackstraw of {m} rows against no component of {n} columns",
            notes=(
                "Parallel analysis chose r = 0: no component explains more than noise would, "
                "so every p-value is 1. Give r to test anyway.",
            ),
        )

    @property
    def r(self) -> int:
        """The number of latent variables."""
        return len(self.latent)

    def plot(self) -> "Figure":
        """Observed against null statistics, and the histogram of p-values."""
        from lecturekit import plots

        return plots.jackstraw(self)

    def _summary(self) -> Summary:
        summary = super()._summary()
        if len(self.null):
            rounds = f"{self.B} rounds of {self.s} row{'s' * (self.s > 1)}"
            summary.facts["Null"] = f'{rounds}; shuffle "{self.shuffle}", {self.shuffle_reason}'
        return summary
