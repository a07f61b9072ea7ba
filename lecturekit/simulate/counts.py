"""An RNA-seq experiment in which we know which genes respond."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lecturekit.arrays import Seed
from lecturekit.inputs import check_count, check_share, require_memory
from lecturekit.summary import Summarised, Summary

__all__ = ["CountStudy", "sequenced_genes"]


@dataclass(frozen=True, repr=False, eq=False)
class CountStudy(Summarised):
    """Counts of reads, a table of the samples, and the truth.

    Attributes
    ----------
    Y
        Genes × samples.
    samples
        Each sample's ``donor`` and ``treatment``, and its true ``depth``.
    effect
        What the drug adds to each gene's log2 expression: 0 for a gene that does not respond.
    """

    Y: pd.DataFrame
    samples: pd.DataFrame
    effect: pd.Series

    def _summary(self) -> Summary:
        title = "Simulated counts: {} genes × {} samples".format(*self.Y.shape)
        return Summary(title, {"Genes that respond": f"{np.count_nonzero(self.effect)}"})


def sequenced_genes(
    m: int = 5000, *, donors: int = 4, responding: float = 0.2, rng: Seed = None
) -> CountStudy:
    """Count ``m`` genes in cells from several ``donors``, once without a drug and once with it.

    The drug raises or lowers a share ``responding`` of the genes, by a factor of 1.4 to 5.7.
    Genes differ in abundance by orders of magnitude, and between donors by about 40%. Depths
    range from 0.5 to 2. The counts are negative binomial, with 15% of biological noise.

    Examples
    --------
    >>> import lecturekit as lk
    >>> lk.simulate.sequenced_genes(100, donors=3, rng=0).Y.shape
    (100, 6)
    """
    m, donors = check_count(m, "m"), check_count(donors, "donors")
    responders = round(m * check_share(responding, "responding", zero=True, one=True))
    require_memory(64 * m * donors, f"Simulating {m:,} genes of {donors:,} donors")
    rng = np.random.default_rng(rng)
    donor, treated = np.divmod(np.arange(2 * donors), 2)
    depth = 2 ** rng.uniform(-1, 1, 2 * donors)

    effect = rng.choice([-1, 1], m) * rng.uniform(0.5, 2.5, m)
    effect[rng.permutation(m) >= responders] = 0
    level = rng.normal(5, 3, (m, 1)) + rng.normal(0, 0.5, (m, donors))[:, donor]
    expected = depth * 2 ** (level + np.outer(effect, treated))
    shape = 1 / 0.15**2
    counts = rng.poisson(rng.gamma(shape, expected / shape))

    genes = pd.Index([f"gene{i + 1}" for i in range(m)], name="gene")
    samples = pd.DataFrame(
        {
            "donor": [f"donor{k + 1}" for k in donor],
            "treatment": np.where(treated, "drug", "control"),
            "depth": depth,
        },
        pd.Index([f"s{j + 1}" for j in range(2 * donors)], name="sample"),
    )
    return CountStudy(
        pd.DataFrame(counts, genes, samples.index), samples, pd.Series(effect, genes, name="effect")
    )
