"""Clusters as categorical latent variables, with spike-and-slab coefficients."""

from dataclasses import dataclass

import numpy as np

from lecturekit.arrays import Array, Data, Seed
from lecturekit.inputs import as_numbers, check_count, check_share
from lecturekit.simulate.latent import LatentStudy, latent_study

__all__ = ["ClusterStudy", "spike_and_slab"]


@dataclass(frozen=True, repr=False, eq=False)
class ClusterStudy(LatentStudy):
    """A :class:`LatentStudy` whose ``L`` holds the true centres.

    Attributes
    ----------
    labels
        Each row's true cluster, from 1, in order. The null rows have 0.
    """

    labels: Array


def spike_and_slab(
    m: int = 400,
    n: int = 30,
    n_clusters: int = 3,
    *,
    null_share: float = 0.25,
    slab: tuple[float, float] = (0.5, 1.5),
    latent: str = "sinusoidal",
    noise: str = "normal",
    row_sd: Data = 1.0,
    column_sd: Data = 1.0,
    rng: Seed = None,
) -> ClusterStudy:
    """Simulate Y = BL + E in which a row follows one centre, or none: b = γβ.

    Parameters
    ----------
    m, n, n_clusters
        Rows, columns and centres. The members are shared equally between the centres.
    null_share
        The spike: the share of rows with γ = 0, which are pure noise.
    slab
        The other rows' β is uniform between these two positive numbers.
    latent, noise, row_sd, column_sd
        The shape of the centres and the noise, as in :func:`latent_study`.

    Examples
    --------
    >>> import lecturekit as lk
    >>> lk.simulate.spike_and_slab(8, 10, 2, rng=0).labels
    array([1, 1, 1, 2, 2, 2, 0, 0])
    """
    most = check_count(n, "n", 4) // 2
    check_count(n_clusters, "n_clusters", 1, most, f"{n} columns cannot show more patterns.")
    check_share(null_share, "null_share", zero=True, one=True)
    ends = as_numbers(slab, "slab")
    if ends.shape != (2,) or not 0 < ends[0] <= ends[1]:
        raise ValueError(f"slab must be two positive numbers, the lower first, not {slab!r}.")
    rng = np.random.default_rng(rng)
    empty = latent_study(
        *(m, n),
        r=n_clusters,
        null_share=1,
        latent=latent,
        noise=noise,
        row_sd=row_sd,
        column_sd=column_sd,
        rng=rng,
    )

    members = round(m * (1 - null_share))
    labels = np.zeros(m, dtype=int)
    labels[:members] = 1 + np.sort(np.arange(members) % n_clusters)
    gamma = np.equal.outer(labels, np.arange(1, n_clusters + 1))
    B = gamma * rng.uniform(ends[0], ends[1], (m, 1))
    return ClusterStudy(B @ empty.L + empty.Y, B, empty.L, labels == 0, labels)
