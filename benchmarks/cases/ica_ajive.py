"""ICA, AJIVE and their jackstraws."""

import numpy as np

import lecturekit as lk
from benchmarks import PythonPeer, Race, RPeer, case

R_UNMIX = """
unmix <- function(Y) {
  fit <- fastICA(t(Y), 3, method = "C")
  fit$S[, order(-rowSums(fit$A^2))]
}
"""


def signals(m, n):
    Y = lk.simulate.mixed_signals(m, n, rng=0).Y
    return Y - Y.mean(axis=1, keepdims=True)


@case("ica", small={"m": 200, "n": 150}, large={"m": 5000, "n": 300}, target=2)
def ica(m, n):
    Y = signals(m, n)
    peer = PythonPeer(
        "scikit-learn", "sklearn.decomposition", lambda d: d.FastICA(3, random_state=0).fit(Y.T)
    )
    return Race(f"{m} × {n}, r = 3", lambda: lk.ica(Y, 3), [peer])


@case(
    "jackstraw_ica, one component", small={"m": 200, "B": 50}, large={"m": 600, "B": 20}, target=2
)
def jackstraw_ica(m, B):
    Y = signals(m, 100)
    code = f"jackstraw_subspace(Y, 3, unmix, r1 = 1, B = {B}, verbose = FALSE)"
    return Race(
        f"{m} × 100, IC1 of 3, B = {B}",
        lambda: lk.jackstraw_ica(Y, 3, components=1, B=B, rng=0),
        [RPeer("R jackstraw", code, {"Y": Y}, ["fastICA"], R_UNMIX, True)],
        "R's jackstraw_subspace with fastICA",
    )


@case("ajive", small={"m": 150, "n": 40}, large={"m": 5000, "n": 200}, target=2)
def ajive(m, n):
    blocks = lk.simulate.joint_blocks((m, 2 * m // 3), n, joint_rank=2, rng=0).blocks

    def peer(decomposition):
        return decomposition.AJIVE(init_signal_ranks=[3, 3]).fit([Y.T for Y in blocks])

    return Race(
        f"{m} and {2 * m // 3} × {n}, ranks 3, 1000 draws for each bound",
        lambda: lk.ajive(blocks, [3, 3], rng=0),
        [PythonPeer("mvlearn", "mvlearn.decomposition", peer)],
    )


@case("jackstraw_ajive", small={"m": 150, "n": 40}, large={"m": 2000, "n": 100}, target=2)
def jackstraw_ajive(m, n, B=50):
    blocks = lk.simulate.joint_blocks((m, 2 * m // 3), n, rng=0).blocks

    def loop(decomposition):
        rng = np.random.default_rng(0)
        model = decomposition.AJIVE(init_signal_ranks=[2, 2], joint_rank=1)
        for k in np.repeat([0, 1], B):
            changed = [Y.copy() for Y in blocks]
            rows = rng.choice(len(changed[k]), len(changed[k]) // 10, replace=False)
            changed[k][rows] = rng.permuted(changed[k][rows], axis=1)
            lk.linear_test(changed[k][rows], model.fit([Y.T for Y in changed]).joint_scores_)

    return Race(
        f"{m} and {2 * m // 3} × {n}, joint part, B = {B}",
        lambda: lk.jackstraw_ajive(blocks, [2, 2], joint_rank=1, B=B, rng=0),
        [PythonPeer("mvlearn in a loop", "mvlearn.decomposition", loop)],
        "mvlearn has no jackstraw, so it is refitted in each round; only ours computes the bounds",
    )
