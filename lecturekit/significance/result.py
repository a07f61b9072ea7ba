"""The result of testing many rows or features at once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd

from lecturekit.arrays import Array, Data
from lecturekit.inputs import labelled
from lecturekit.significance import fdr
from lecturekit.summary import Summarised, Summary

if TYPE_CHECKING:
    from matplotlib.figure import Figure

__all__ = ["Significance"]

#: A p-value that underflowed to 0 is still not certainty.
SMALLEST = np.finfo(float).tiny


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class Significance(Summarised):
    """One test per row or feature. Values are Series if the input was a DataFrame.

    Attributes
    ----------
    statistic, pvalues
        The test statistic and its p-value.
    effect, effect_names
        How large each association is and which way it points, such as a difference of means;
        and what that number is. With several tested terms it has a column for each. It is None
        where no signed number exists, as for categories or three classes.
    tested
        What was tested against what, in words.
    notes
        Cautions that apply to this result.
    """

    statistic: Data
    pvalues: Data
    tested: str
    effect: Data = None
    effect_names: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()

    @classmethod
    def of(
        cls,
        statistic: Array,
        pvalues: Array,
        labels: pd.Index | None,
        *,
        symbol: str = "statistic",
        effects: Mapping[str, Array] | None = None,
        notes: Sequence[str] = (),
        **fields: Any,
    ) -> Self:
        """Label the arrays of a test. ``effects`` maps the meaning of each effect to its values."""
        if effects:
            values = np.column_stack(list(effects.values()))
            values = values[:, 0] if len(effects) == 1 else values
            fields["effect"] = labelled(values, labels, list(effects), name="effect")
        if underflows := np.sum(pvalues < SMALLEST):
            notes = [*notes, f"{underflows} p-values are too small to store, and show as 2e-308."]
        return cls(
            statistic=labelled(statistic, labels, name=symbol),
            pvalues=labelled(np.maximum(pvalues, SMALLEST), labels, name="p"),
            effect_names=tuple(effects or ()),
            notes=tuple(notes),
            **fields,
        )

    @cached_property
    def pi0(self) -> float:
        """The estimated share of true nulls."""
        # A result holds all its tests, so a lack of large p-values means a lack of nulls.
        p = np.asarray(self.pvalues)
        return fdr.estimate_pi0(p) or fdr.pi0_from_half(p)

    @cached_property
    def qvalues(self) -> Data:
        """The lowest false discovery rate at which each test is significant.

        A q-value is p × π0 × (all tests / the tests with a p-value this small). It can therefore
        be below p when few of the tests are null.
        """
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
        if len(self.effect_names) == 1:
            columns["effect"] = self.effect
        elif self.effect_names:
            columns |= dict(zip(self.effect_names, np.asarray(self.effect).T, strict=True))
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
        if np.any((self.qvalues < self.pvalues) & (self.qvalues <= 0.1)):
            facts["Share of nulls, π0"] += " (with so few nulls, q can be below p)"
        if len(self.effect_names) == 1:
            facts["Effect"] = self.effect_names[0]
        return Summary(self.tested, facts, self.notes)
