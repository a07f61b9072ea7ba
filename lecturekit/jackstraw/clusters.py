"""The jackstraw for clusters: does each row belong to the cluster that it was given?"""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from lecturekit.arrays import Array, Data, Seed, magnitude, unit_rows
from lecturekit.inputs import as_matrix
from lecturekit.jackstraw.cluster_result import ClusterJackstraw, membership
from lecturekit.jackstraw.cluster_rows import Rows
from lecturekit.jackstraw.engine import empirical_pvalues, null_statistics, refitting
from lecturekit.latent.clusters import Partition, allowing_empty_clusters, clustering
from lecturekit.threads import one_thread

__all__ = ["jackstraw_cluster"]


@one_thread()
def jackstraw_cluster(
    Y: Data,
    n_clusters: int | None = None,
    *,
    method: Any = "kmeans",
    preprocess: Callable[[Array], Data] | None = None,
    covariates: Data = None,
    center: bool = True,
    pool: bool = True,
    n_init: int | None = None,
    shuffle: str = "auto",
    s: int | None = None,
    B: int | None = None,
    rng: Seed = None,
    n_jobs: int | None = None,
) -> ClusterJackstraw:
    """Cluster the rows of ``Y``, and test whether each follows the other rows of its cluster.

    Each round shuffles ``s`` raw rows, preprocesses and clusters from scratch, and scores the
    shuffled rows against the centres they fit best. Small p-values do not show that the
    clusters are distinct: rows on a continuum pass too.

    Parameters
    ----------
    Y : what is clustered × what it was measured on
        Genes × samples, say, or cells × genes. Constant rows are set aside with p = 1.
    n_clusters
        Needed unless ``method`` is a clusterer, whose own setting it replaces.
    method : {"kmeans", "minibatch", "pam"} or a scikit-learn clusterer
    preprocess
        A function from the array of varying rows to an array with as many rows. Put here every
        step that mixes a row's entries, such as smoothing: shuffled rows must go through it too.
    covariates : one row per column of ``Y``
        Known variables, such as batch. Their effects are removed before clustering and testing.
    center
        Cluster the rows with their means removed. The test ignores the means either way.
    pool
        Compare a row with all shuffled rows, or only with those that fit its cluster best.
    n_init
        Random starts in every fit. The default is ``n_clusters`` − 1, from 1 to 5; 1 for PAM.
    shuffle : {"auto", "permute", "signs"}
        "auto" permutes, unless the columns differ in spread; then it flips signs.
    s, B
        Rows shuffled in each round (a tenth), and rounds (for s × B ≥ 10m and ≥ 10,000).
    rng, n_jobs
        A seed or generator, and the number of workers, which does not change the result.

    Examples
    --------
    >>> import lecturekit as lk
    >>> data = lk.simulate.spike_and_slab(90, 30, 2, null_share=0.1, row_sd=0.3, rng=0)
    >>> result = lk.jackstraw_cluster(data.Y, 2, B=50, rng=0)
    >>> bool(result.pvalues[~data.is_null].max() < 0.01)
    True
    """
    data = as_matrix(Y, "Y")
    rows = Rows.of(data, covariates, preprocess, center)
    plan = rows.plan(s, B, shuffle)
    cluster = clustering(method, n_clusters, n_init, len(rows.raw))
    rng = np.random.default_rng(rng)

    with allowing_empty_clusters():
        # 1. Preprocess, cluster, and score every row against its own cluster.
        found, everyone = cluster(rows.prepare(rows.raw), rng), np.arange(len(rows.raw))
        centers = found.centers
        if not len(centers):
            raise ValueError(
                "method left every row of Y outside its clusters. Loosen its settings."
            )
        observed = signed_f(found, everyone, rows)[everyone, found.labels]

        # 2. Do all of that again with s rows shuffled, B times. Together they can form a cluster
        # of noise that the real data lack and score too low in it, so each gets its best score.
        def procedure(changed: Array, chosen: Array, rng: np.random.Generator) -> Array:
            refit = cluster(rows.prepare(changed), rng)
            F = signed_f(refit, chosen, rows)
            best = 0 * chosen if pool else _counterparts(refit, centers)[F.argmax(axis=1)]
            return np.column_stack([F.max(axis=1), best])

        score, numbers = (
            refitting(rows.raw, procedure),
            _distances(method, preprocess, len(everyone)),
        )
        null, best = null_statistics(
            rows.raw, score, plan, rng=rng, n_jobs=n_jobs, batch=5, numbers=numbers
        ).T

    # 3. Count how often a shuffled row scored as high.
    p = empirical_pvalues(observed, null)
    for label in () if pool else range(1, len(centers) + 1):
        own = found.labels == label
        p[own] = empirical_pvalues(observed[own], null[best == label])
    return membership(data, rows, found, plan, method, pool, observed, p, null, best)


def signed_f(partition: Partition, chosen: Array, rows: Rows) -> Array:
    """F of each chosen row against centre 1, 2, … in those columns, with the sign of the slope.

    A row is left out of its own cluster's centre. Left in, it would predict itself, the more so
    the smaller the cluster; and shuffled rows, which swell a cluster of noise, would gain less.
    """
    values, centers, without_self = (
        unit_rows(rows.residuals(Y))
        for Y in (partition.Y[chosen], partition.centers, partition.centers_without(chosen))
    )
    r = np.column_stack([-np.ones(len(chosen)), values @ centers.T])
    r[np.arange(len(chosen)), partition.labels[chosen]] = np.sum(values * without_self, axis=1)
    # The floor keeps a perfect fit finite.
    return rows.freedom(values.shape[1]) * r * np.abs(r) / np.maximum(1 - r**2, 1e-14)


def _distances(method: Any, preprocess: Any, m: int) -> int:
    """The size of PAM's table of distances, if rounds may safely hold one each in threads."""
    return m * m if method == "pam" and preprocess is None and 1000 < m <= 10_000 else 0


def _counterparts(refit: Partition, centers: Array) -> Array:
    """For each label of a refit, the observed cluster whose centre is nearest."""
    unit = magnitude(centers)
    return np.r_[0, 1 + cdist(refit.centers / unit, centers / unit).argmin(axis=1)]
