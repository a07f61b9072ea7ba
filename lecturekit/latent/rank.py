"""How many components are more than noise? Parallel analysis and the Tracy-Widom test."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from lecturekit.arrays import Array, Data, Seed, row_squares
from lecturekit.inputs import as_matrix, check_count, check_share, require_memory
from lecturekit.latent.pca import prepare_rows
from lecturekit.latent.tracy_widom_law import tracy_widom_critical, tracy_widom_tail
from lecturekit.resampling.rounds import batch_size, run_rounds
from lecturekit.resampling.shuffles import permute
from lecturekit.summary import Summarised, Summary
from lecturekit.threads import one_thread

if TYPE_CHECKING:
    from matplotlib.figure import Figure

__all__ = ["Rank", "parallel_analysis", "tracy_widom"]


@dataclass(frozen=True, repr=False, eq=False)
class Rank(Summarised):
    """The number of components that stand out from noise.

    Attributes
    ----------
    r
        That number; 0 if none does.
    pvalues
        One for each component, made non-decreasing.
    variance_share, threshold
        Each component's share of the variance, and the share that it had to pass.
    """

    method: str
    r: int
    pvalues: Array
    variance_share: Array
    threshold: Array

    def plot(self) -> "Figure":
        """Each component's share of variance against its threshold."""
        from lecturekit import plots

        return plots.rank(self)

    def _summary(self) -> Summary:
        shown = enumerate(self.pvalues[: min(self.r + 1, 6)], 1)
        texts = (f"PC{k} {p:.3f}" if p >= 0.001 else f"PC{k} < 0.001" for k, p in shown)
        notes = [] if self.r else ["No component explains more variance than noise would."]
        return Summary(f"{self.method}: r = {self.r}", {"p-values": ", ".join(texts)}, notes)


@one_thread()
def parallel_analysis(
    Y: Data,
    *,
    B: int = 199,
    level: float = 0.05,
    scale: bool = False,
    rng: Seed = None,
    n_jobs: int | None = None,
) -> Rank:
    """Count the components with a larger share of variance than in data shuffled within rows.

    Parameters
    ----------
    Y : variables × observations
    B
        The number of shuffled copies.
    level
        A component counts if it and all before it have a p-value at or below this.
    scale
        Standardise the rows first.

    Examples
    --------
    >>> import lecturekit as lk
    >>> study = lk.simulate.latent_study(r=2, null_share=0.5, rng=0)
    >>> lk.parallel_analysis(study.Y, rng=0).r
    2
    """
    centred, _ = prepare_rows(as_matrix(Y, "Y").values, scale)
    fewest = int(np.ceil(1 / check_share(level, "level") - 1 - 1e-9))
    check_count(B, "B", fewest, why=f"With fewer rounds no p-value can reach {level:g}.")
    require_memory(
        16 * B * min(centred.shape), f"Keeping the variances of {B:,} rounds", "Lower B."
    )

    def shuffled_shares(rounds: int, rng: np.random.Generator) -> Array:
        return _variance_shares(permute(np.broadcast_to(centred, (rounds, *centred.shape)), rng))

    batch, label = batch_size(centred.size), "Parallel analysis"
    batches = run_rounds(
        shuffled_shares, B, batch=batch, rng=rng, n_jobs=n_jobs, label=label, numbers=centred.size
    )
    null, observed = np.concatenate(list(batches)), _variance_shares(centred)
    p = np.maximum.accumulate((1 + np.sum(null >= observed - 1e-12, axis=0)) / (1 + B))
    return Rank(label, int(np.sum(p <= level)), p, observed, np.quantile(null, 1 - level, axis=0))


def _variance_shares(Y: Array) -> Array:
    m, n = Y.shape[-2:]
    variances = np.linalg.eigvalsh(Y.mT @ Y if n <= m else Y @ Y.mT)[..., ::-1]
    return np.maximum(variances[..., : n - 1], 0) / variances.sum(axis=-1, keepdims=True)


@one_thread()
def tracy_widom(Y: Data, *, level: float = 0.05) -> Rank:
    """Test each component in turn against the largest that pure noise would give.

    It needs no shuffling, but assumes independent, roughly normal noise. Rows are standardised,
    because the law holds only for equal variances.

    Examples
    --------
    >>> import lecturekit as lk
    >>> lk.tracy_widom(lk.simulate.latent_study(null_share=0.5, rng=0).Y, level=0.001).r
    1
    """
    check_share(level, "level")
    rows, _ = prepare_rows(as_matrix(Y, "Y").values, scale=True)
    rows = rows[rows.any(axis=1)]
    m, n = rows.shape
    if m < 2 or n < 3:
        raise ValueError(f"Y needs at least 2 rows that vary and 3 columns, but has {m} and {n}.")
    U, d, _ = np.linalg.svd(rows, full_matrices=False)
    count = min(m, n - 1)
    shares, removed = d[:count] ** 2 / m, np.arange(count - 1)

    # What each row has left once the earlier components are removed, and in how many dimensions.
    left = np.cumsum(((U * d)[:, :count] ** 2)[:, ::-1], axis=1)[:, :0:-1] + 1e-20
    columns, rest = n - 1 - removed, left.sum(axis=0)
    # The number of normal rows that would make the eigenvalues scatter as much as these rows do.
    effective = rest**2 / row_squares(left.T) * (columns + 2) / columns - removed
    a, b = np.sqrt(np.maximum(effective, 1) - 0.5), np.sqrt(columns - 0.5)
    unit = rest / m / (np.maximum(effective, 1) * columns)
    centre, spread = unit * (a + b) ** 2, unit * (a + b) * (1 / a + 1 / b) ** (1 / 3)

    # The last component holds all that is left, so it cannot be tested.
    p = np.maximum.accumulate([*tracy_widom_tail((shares[:-1] - centre) / spread), 1.0])
    threshold = np.append(centre + tracy_widom_critical(level) * spread, np.nan)
    return Rank("Tracy-Widom test", int(np.sum(p <= level)), p, shares, threshold)
