"""Cluster membership, the number of clusters, and pathway enrichment."""

import numpy as np

import lecturekit as lk
from benchmarks import PythonPeer, Race, RPeer, case


def rows(m):
    """The Jurkat cells, or ``m`` simulated rows."""
    Y = lk.datasets.jurkat().X.to_numpy() if m is None else lk.simulate.spike_and_slab(m, rng=0).Y
    return Y - Y.mean(axis=1, keepdims=True)


def membership_race(m, B, method, r_function, r_fit, remark):
    Y = rows(m)
    code = f"{r_function}(Y, fit, B = {B})"
    return Race(
        f"{'Jurkat293T, ' * (m is None)}{Y.shape[0]} × {Y.shape[1]}, k = 2, B = {B}",
        lambda: lk.jackstraw_cluster(Y, 2, method=method, B=B, rng=0),
        [RPeer("R jackstraw", code, {"Y": Y}, ["cluster"], f"fit <- {r_fit}(Y, 2)", True)],
        remark,
    )


@case("jackstraw_cluster, k-means", small={"m": 400}, large={"m": None}, target=2)
def kmeans(m):
    remark = "R is given the observed fit and restarts from it; ours fits from scratch"
    return membership_race(m, 100, "kmeans", "jackstraw_kmeans", "kmeans", remark)


@case("jackstraw_cluster, PAM", small={"m": 400, "B": 100}, large={"m": None, "B": 100}, target=10)
def pam(m, B):
    remark = "R is given the observed medoids and restarts from them; ours fits from scratch"
    return membership_race(m, B, "pam", "jackstraw_pam", "pam", remark)


@case("gap_statistic", small={"m": 400}, large={"m": 2000}, target=2)
def gap(m):
    Y = rows(m)
    code = "suppressWarnings(clusGap(Y, kmeans, 6, B = 10, d.power = 2, verbose = FALSE))"
    return Race(
        f"{m} × 30, k up to 6, one start, B = 10",
        lambda: lk.gap_statistic(Y, 6, n_init=1, B=10, rng=0),
        [RPeer("R cluster", code, {"Y": Y}, ["cluster"])],
    )


@case("silhouette", small={"m": 400}, large={"m": 4000}, target=2)
def silhouette(m):
    from sklearn.cluster import KMeans

    Y = rows(m)

    def loop(metrics):
        fits = (KMeans(k, random_state=0).fit_predict(Y) for k in range(2, 9))
        return [metrics.silhouette_score(Y, labels) for labels in fits]

    return Race(
        f"{m} × 30, k from 2 to 8, one start",
        lambda: lk.silhouette(Y, 8, n_init=1, rng=0),
        [PythonPeer("scikit-learn", "sklearn.metrics", loop)],
    )


@case("enrichment", small={"m": 500, "sets": 100}, large={"m": 10_000, "sets": 2000}, target=2)
def enrichment(m, sets):
    rng = np.random.default_rng(0)
    pathways = {k: set(rng.choice(m, rng.integers(10, 100)).tolist()) for k in range(sets)}
    clusters = {k: set(range(k, m, 5 + k)) for k in range(5)}

    def fisher(stats):
        counts = [
            (len(a & b), len(a), len(b)) for a in clusters.values() for b in pathways.values()
        ]
        shared, drawn, marked = np.transpose(counts)
        return stats.false_discovery_control(stats.hypergeom.sf(shared - 1, m, marked, drawn))

    return Race(
        f"{m} proteins, 5 clusters, {sets} pathways",
        lambda: lk.enrichment(clusters, pathways, background=range(m)),
        [PythonPeer("SciPy", "scipy.stats", fisher)],
        "SciPy's hypergeometric tail on set overlaps, with no table or checks",
    )
