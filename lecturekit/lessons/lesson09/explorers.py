"""Explorers for the lesson on the jackstraw for clusters."""

from functools import cache

import numpy as np

import lecturekit as lk
from lecturekit.arrays import Array, centre_rows, unit_rows
from lecturekit.classroom.explorer import Choice, Slider, explorer
from lecturekit.latent.cluster_count import ClusterCount
from lecturekit.latent.clusters import METHODS, clustering
from lecturekit.plots import NON_NULL, NULL, PALETTE, REFERENCE, SELECTED, canvas
from lecturekit.plots.style import Chart

__all__ = ["cluster_inclusion", "cluster_membership", "cluster_noise", "cluster_number"]


@explorer(noise=Slider("Noise SD", [0.5, 1, 1.5, 2, 3, 5, 10]))
def cluster_noise(noise: float = 1) -> Chart:
    """Two true groups under rising noise, and the two clusters that k-means returns."""
    data = lk.simulate.spike_and_slab(200, 30, 2, null_share=0, slab=(1, 1), row_sd=noise, rng=0)
    Y = centre_rows(data.Y)
    labels = clustering("kmeans", 2, 3, len(Y))(Y, np.random.default_rng(0)).labels
    labels = labels if np.mean(labels == data.labels) >= 0.5 else 3 - labels
    wrong = labels != data.labels
    along = unit_rows(Y[labels == 2].mean(axis=0) - Y[labels == 1].mean(axis=0))
    across = unit_rows(data.L.sum(axis=0) - data.L.sum(axis=0) @ along * along)
    x, y = Y @ along, Y @ across

    figure, (left, right) = canvas(2)
    lk.plots.heatmap(Y, ylabel="row", title="Rows in their true groups", label=None, ax=left)
    for label, marker in ((1, "o"), (2, "s")):
        right.plot(x[labels == label], y[labels == label], marker, color=PALETTE[label - 1], ms=6)
    right.plot(x[wrong], y[wrong], "x", color=REFERENCE, ms=7)
    title = f"k-means: {wrong.mean():.0%} in the wrong cluster (×)"
    right.set(xlabel="along the line between the centres", ylabel="across it", title=title)
    return figure


SHAPES = ("three clusters", "five clusters", "three faint clusters", "pure noise")


@cache
def _counts() -> dict[str, tuple[ClusterCount, ClusterCount]]:
    counts = {}
    for name, k, size in zip(SHAPES, (3, 5, 3, 3), (1.5, 1.5, 0.35, 1e-9), strict=True):
        Y = lk.simulate.spike_and_slab(150, 12, k, null_share=0, slab=(size, size), rng=0).Y
        counts[name] = lk.silhouette(Y, 7, rng=0), lk.gap_statistic(Y, 7, n_init=2, B=8, rng=0)
    return counts


@explorer(truth=Choice("Data", SHAPES))
def cluster_number(truth: str = "three clusters") -> Chart:
    """What the silhouette and the gap statistic choose, on data whose clusters we know."""
    figure, axes = canvas(2, sharex=True)
    for ax, name, count in zip(axes, ("Silhouette", "Gap"), _counts()[truth], strict=True):
        lk.plots.cluster_count(count, ax=ax)
        ax.set_title(f"{name} chooses k = {count.k}")
    axes[0].set_ylim(0, 0.7)
    return figure


NULL_SHARES = [0.25, 0.5, 0.75, 1]


@cache
def _pooled(method: str, null_share: float) -> tuple[Array, Array, Array]:
    """The true nulls, and the naive and jackstraw p-values, of four simulated studies."""
    rng, studies = np.random.default_rng(0), []
    for _ in range(4):
        data = lk.simulate.spike_and_slab(400, 30, 3, null_share=null_share, rng=rng)
        result = lk.jackstraw_cluster(data.Y, 3, method=method, n_init=1, B=12, rng=rng)
        naive = np.empty(len(data.Y))
        for label, center in enumerate(result.centers, 1):
            own = result.labels == label
            naive[own] = lk.linear_test(data.Y[own], center).pvalues
        studies.append([data.is_null, naive, result.pvalues])
    is_null, naive, jackstraw = np.hstack(studies)
    return is_null.astype(bool), naive, jackstraw


@explorer(
    method=Choice("Method", {name: key for key, name in METHODS.items()}),
    null_share=Slider("Share of null rows", NULL_SHARES),
)
def cluster_membership(method: str = "kmeans", null_share: float = 1) -> Chart:
    """Naive and jackstraw p-values of membership, with the true nulls in grey."""
    for share in NULL_SHARES:  # ready before the slider moves
        _pooled("kmeans", share)
    is_null, *pvalues = _pooled(method, null_share)
    figure, axes = canvas(2)
    for ax, name, p in zip(axes, ("Naive", "Jackstraw"), pvalues, strict=True):
        title = f"{name}: {np.mean(p[is_null] <= 0.05):.0%} of nulls"
        if null_share < 1:
            title += f", {np.mean(p[~is_null] <= 0.05):.0%} of others"
        lk.plots.pvalue_histogram(p, is_null=is_null, title=title, ax=ax)
        ax.set_xlabel("p-value (title: share at p ≤ 0.05)")
    top = max(ax.get_ylim()[1] for ax in axes)
    for ax in axes:
        ax.set_ylim(0, top)
    return figure


@cache
def _inclusion(null_share: float) -> tuple[Array, Array]:
    data = lk.simulate.spike_and_slab(400, 30, 2, null_share=null_share, slab=(0.2, 1.5), rng=0)
    return data.B.sum(axis=1), lk.jackstraw_cluster(data.Y, 2, B=30, rng=0).pip


@explorer(
    cut=Slider("Keep PIP above", [0.1, 0.3, 0.5, 0.8, 0.9, 0.95]),
    null_share=Slider("Share in the spike", [0.1, 0.25, 0.5, 0.75]),
)
def cluster_inclusion(cut: float = 0.8, null_share: float = 0.5) -> Chart:
    """The spike and the slab of the true coefficients, and the PIP of each row."""
    b, pip = _inclusion(null_share)
    null, kept = b == 0, pip > cut
    figure, (left, right) = canvas(2)
    left.stairs(*np.histogram(b[~null], 13, (0.2, 1.5)), fill=True, color=NON_NULL, label="slab")
    left.bar(0, null.sum(), 0.04, color=NULL, label="spike")
    left.set(xlabel="true coefficient b", ylabel="rows", title="The truth")
    left.set_ylim(0, 320)
    left.legend(loc="upper right")
    # The spike is spread sideways so that its rows can be seen.
    x = np.where(null, np.linspace(-0.06, 0.06, len(b))[np.arange(len(b)) * 37 % len(b)], b)
    right.axhspan(cut, 1.03, color=SELECTED, alpha=0.25, linewidth=0)
    for rows, colour in ((null, NULL), (~null, NON_NULL)):
        right.plot(x[rows], pip[rows], "o", color=colour, ms=5, markeredgewidth=0, alpha=0.7)
    title = f"Kept: {kept[~null].mean():.0%} of the slab, {kept[null].mean():.0%} of the spike"
    right.set(xlabel="true coefficient b", ylabel="PIP", title=title, ylim=(-0.03, 1.03))
    return figure
