"""The jackstraw for PCA, and what it is built from."""

import numpy as np

import lecturekit as lk
from benchmarks import PythonPeer, Race, RPeer, case


def simulated(m, n, r=1):
    Y = lk.simulate.latent_study(m, n, r=r, rng=0).Y
    return Y - Y.mean(axis=1, keepdims=True)


def against_r(Y, r, s, B, name=""):
    code = f"jackstraw_pca(Y, r = {r}, s = {s}, B = {B}, verbose = FALSE)"
    return Race(
        work=f"{name}{len(Y):,} × {Y.shape[1]}, r = {r}, s = {s}, B = {B:,}",
        ours=lambda: lk.jackstraw_pca(Y, r, s=s, B=B, shuffle="permute", rng=0),
        peers=[RPeer("R jackstraw", code, data={"Y": Y}, packages=["corpcor"], jackstraw=True)],
    )


@case(
    "jackstraw_pca",
    small={"m": 1000, "n": 20, "r": 1},
    large={"m": 20_000, "n": 200, "r": 5},
    target=20,
)
def jackstraw_pca(m, n, r):
    return against_r(simulated(m, n, r), r, m // 10, 100)


@case("jackstraw_pca", small={}, target=20)
def one_row_at_a_time():
    return against_r(simulated(1000, 20), 1, 1, 10_000)


@case("jackstraw_pca", small={}, target=20)
def yeast():
    Y = lk.datasets.yeast().Y.to_numpy()
    return against_r(Y - Y.mean(axis=1, keepdims=True), 2, 598, 100, "yeast, ")


@case("jackstraw_pca", large={})
def wide():
    Y = lk.simulate.latent_study(20_000, 5000, r=10, rng=0).Y
    return Race(
        work="20,000 × 5000, r = 10, s = 2000, B = 10",
        ours=lambda: lk.jackstraw_pca(Y, 10, B=10, rng=0),
    )


@case("JackstrawSelector", large={"m": 20_000, "n": 50}, target=2)
def selector(m, n):
    Y = simulated(m, n)
    race = against_r(Y, 1, m // 10, 100)
    selector = lk.JackstrawSelector(1, B=100, random_state=0)
    return Race(race.work, lambda: selector.fit(Y.T), race.peers, "ours adds q-values")


@case("jackstraw_subspace", large={"m": 20_000, "n": 50}, target=2)
def subspace(m, n):
    Y = simulated(m, n)
    means = "function(x) matrix(colMeans(x))"
    code = f"jackstraw_subspace(Y, 1, {means}, s = {m // 10}, B = 100, verbose = FALSE)"
    return Race(
        work=f"{m:,} × {n}, column means, B = 100",
        ours=lambda: lk.jackstraw_subspace(Y, lambda Y: Y.mean(axis=0), B=100, rng=0),
        peers=[RPeer("R jackstraw", code, data={"Y": Y}, jackstraw=True)],
    )


@case("parallel_analysis", small={"m": 1000, "n": 20}, large={"m": 10_000, "n": 50}, target=20)
def parallel_analysis(m, n):
    Y = simulated(m, n)
    code = "permutationPA(Y, B = 100, verbose = FALSE)"
    return Race(
        work=f"{m:,} × {n}, B = 100",
        ours=lambda: lk.parallel_analysis(Y, B=100, rng=0),
        peers=[RPeer("R jackstraw", code, data={"Y": Y}, packages=["corpcor"], jackstraw=True)],
    )


@case("pca", large={"m": 20_000, "n": 200}, target=2)
def pca(m, n):
    Y = simulated(m, n, 3)
    peer = PythonPeer(
        "scikit-learn", "sklearn.decomposition", lambda sk: sk.PCA(3).fit_transform(Y.T)
    )
    return Race(f"{m:,} × {n}, r = 3", lambda: lk.pca(Y, 3), [peer])


@case("tracy_widom", large={"m": 20_000, "n": 200})
def tracy_widom(m, n):
    Y = simulated(m, n, 3)
    return Race(f"{m:,} × {n}", lambda: lk.tracy_widom(Y))


@case("shrunken_loadings", large={"m": 20_000, "n": 50})
def shrunken_loadings(m, n):
    Y = simulated(m, n, 2)
    return Race(f"{m:,} × {n}, r = 2", lambda: lk.shrunken_loadings(Y, 2, rng=0))


@case("pi0, qvalues, local_fdr, pip", large={"m": 400_000}, target=2)
def false_discovery_rates(m):
    p = np.random.default_rng(0).uniform(size=m) ** 1.5

    def ours():
        pi0 = lk.pi0(p)
        return lk.qvalues(p, pi0=pi0), lk.pip(p, pi0=pi0)

    return Race(f"{m:,} p-values", ours, [RPeer("R qvalue", "qvalue(p)", {"p": p}, ["qvalue"])])
