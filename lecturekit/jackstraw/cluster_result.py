"""The result of testing cluster membership."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from lecturekit.arrays import Array, Data
from lecturekit.inputs import Matrix, labelled
from lecturekit.jackstraw.cluster_rows import Rows
from lecturekit.jackstraw.engine import Plan
from lecturekit.jackstraw.result import Jackstraw
from lecturekit.latent.clusters import Partition, method_name
from lecturekit.significance import fdr
from lecturekit.summary import Summary, listing

if TYPE_CHECKING:
    from matplotlib.figure import Figure

__all__ = ["ClusterJackstraw"]

#: With fewer null statistics, a cluster's own p-values cannot go below 0.01.
FEW_NULLS = 99


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class ClusterJackstraw(Jackstraw):
    """A :class:`Jackstraw` of cluster membership. Its statistic is F, signed as the slope.

    Attributes
    ----------
    labels
        Each row's cluster, numbered from 1 by size. 0 marks a constant row, or one that the
        clusterer called noise.
    null_labels
        With ``pool=False``, the cluster that each shuffled row of ``null`` fitted best.
    """

    labels: Data
    null_labels: Array | None

    @property
    def centers(self) -> Data:
        """Clusters × columns: the means, or for PAM the medoids, of the prepared rows."""
        return self.latent

    @cached_property
    def pi0(self) -> float:
        """The estimated share of rows that follow no cluster."""
        # The smoother relies on the few largest p-values, and collapses when most rows are members.
        return fdr.pi0_from_half(np.asarray(self.pvalues))

    @cached_property
    def pip(self) -> Data:
        """A cautious probability that each row is a member: 1 − local FDR, with π0 = 1.

        With an estimate of π0 near 0, even rows that are plainly noise would count as members.
        """
        # The local FDR cannot be lower than the FDR of the rows up to there.
        p = np.asarray(self.pvalues)
        pip = np.minimum(fdr.pip(p, pi0=1), 1 - fdr.qvalues(p, pi0=1))
        return labelled(pip, getattr(self.pvalues, "index", None), name="pip")

    def to_frame(self) -> pd.DataFrame:
        """A table with each row's cluster and test, in the order of the input."""
        frame = super().to_frame()
        frame.insert(0, "cluster", np.asarray(self.labels))
        return frame

    def plot(self) -> "Figure":
        """The clusters' centres, and the histogram of p-values."""
        from lecturekit import plots

        return plots.membership(self)

    def _summary(self) -> Summary:
        summary = super()._summary()
        labels = np.asarray(self.labels)
        passed = np.bincount(labels, np.asarray(self.pip) > 0.8)[1:]
        counts = [f"{a:.0f} of {b}" for a, b in zip(passed, np.bincount(labels)[1:], strict=True)]
        shown = ", ".join(counts[:12]) + ", …" * (len(counts) > 12)
        summary.facts["PIP > 0.8, by cluster"] = shown
        return summary


def membership(
    data: Matrix,
    rows: Rows,
    found: Partition,
    plan: Plan,
    method: Any,
    pool: bool,
    observed: Array,
    p: Array,
    null: Array,
    best: Array,
) -> ClusterJackstraw:
    """Put the rows that were set aside back in their places, and say what was tested."""
    (m, n), centers, best = data.values.shape, found.centers, best.astype(int)
    k, c = len(centers), rows.basis.shape[1]
    statistic, pvalues, labels = np.zeros(m), np.ones(m), np.zeros(m, dtype=int)
    statistic[rows.kept], pvalues[rows.kept], labels[rows.kept] = observed, p, found.labels
    testable = np.r_[False, found.sizes > 1][labels]

    notes = [
        "A member follows its cluster's pattern. That does not show the clusters are distinct."
    ]
    if untested := int(np.sum(~testable)):
        notes.append(f"Rows that are constant, alone or in no cluster have p = 1: {untested} here.")
    scarce = 1 + np.flatnonzero(np.bincount(best, minlength=k + 1)[1:] < FEW_NULLS)
    if len(scarce) and not pool:
        notes.append(
            f"Few shuffled rows fitted cluster {listing(scarce.tolist())}, so the p-values "
            "there cannot be small. Raise B, or pool the nulls."
        )
    numbers = None if data.rows is None else pd.RangeIndex(1, k + 1, name="cluster")
    return ClusterJackstraw.from_null(
        statistic,
        null,
        replace(plan, varying=testable),
        data.rows,
        pvalues,
        labels=labelled(labels, data.rows, name="cluster"),
        null_labels=None if pool else best,
        latent=labelled(centers, numbers, data.columns if centers.shape[1] == n else None),
        tested=f"Jackstraw of {m} rows of {n} columns against {k} cluster{'s' * (k > 1)} "
        + f"from {method_name(method)}"
        + f", adjusted for {c} covariate{'s' * (c > 1)}" * bool(c)
        + ", each with its own null" * (not pool),
        notes=tuple(notes),
    )
