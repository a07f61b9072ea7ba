"""Explorers for the lesson on multivariate filters."""

from functools import cache

import numpy as np
from matplotlib.axes import Axes
from scipy.spatial.distance import pdist

import lecturekit as lk
from lecturekit.arrays import Array
from lecturekit.classroom.explorer import Choice, Slider, explorer
from lecturekit.plots import NON_NULL, NULL, PALETTE, REFERENCE, SELECTED, canvas
from lecturekit.plots.style import Chart
from lecturekit.selection.mrmr import by_correlation
from lecturekit.selection.target import Target

__all__ = ["mrmr_steps", "relief_dimensions", "relief_neighbours", "relief_subsets"]

FORMS = {"information, difference (default)": "correlation", "F over correlation (FCQ)": "FCQ"}


@explorer(step=Slider("Step", range(1, 5)), method=Choice("Form", FORMS))
def mrmr_steps(step: int = 2, method: str = "correlation") -> Chart:
    """What each candidate offers, what it repeats, and which one wins the step."""
    X, y = lk.simulate.redundant_copies(1000, n_noise=2, copy_noise=0.5, rng=0)
    order = lk.MRMR(step, method=method).fit(X, y).order_
    earlier, quotient = order[:-1], method == "FCQ"
    measure = by_correlation(X.to_numpy(), Target(y.to_numpy(), np.unique(y)), not quotient)
    relevance = criterion = measure.relevance
    redundancy = np.zeros(len(relevance))
    if step > 1:
        redundancy = np.mean([measure.redundancy(j) for j in earlier], axis=0)
        criterion = relevance / redundancy if quotient else relevance - redundancy

    figure, axes = canvas(3, sharey=True)
    positions = np.arange(len(relevance))
    free, shades = ~np.isin(positions, earlier), np.where(positions == order[-1], SELECTED, NULL)
    labels = "relevance", "mean redundancy", f"relevance {'÷' if quotient else '−'} redundancy"
    for ax, values, label in zip(axes, (relevance, redundancy, criterion), labels, strict=True):
        ax.barh(positions[free], values[free], color=shades[free])
        ax.locator_params("x", nbins=3)
        ax.set_xlabel(label)
    axes[1].set_xlim(0, max(1, 1.05 * redundancy[free].max()))
    axes[2].annotate(
        f" {criterion[order[-1]]:.{0 if quotient else 3}f} ",
        (0, order[-1]),
        va="center",
        ha="right" if criterion[free].min() < -criterion[free].max() else "left",
    )
    names = [name if free[j] else f"✓ {name}" for j, name in enumerate(X.columns)]
    axes[0].set(yticks=positions, yticklabels=names, ylim=(len(names) - 0.4, -0.6))
    axes[1].set_title(f"Step {step} picks {X.columns[order[-1]]}")
    return figure


PAIRS = {"an XOR pair": "xor", "one signal, one noise": "signal"}


@explorer(draw=Slider("Draw", [*range(1, 11), 20, 50, 200]), data=Choice("Features", PAIRS))
def relief_neighbours(draw: int = 1, data: str = "signal") -> Chart:
    """One draw of Relief with its near-hit and near-miss, and the weights so far."""
    if data == "xor":
        X, y = lk.simulate.xor(24, n_noise=0, rng=0)
    else:
        X, y = lk.simulate.shifted_means(24, n_relevant=1, n_noise=1, shift=4, rng=0)
    fitted = lk.Relief(n_draws=draw, random_state=0).fit(X, y)
    Z = ((X - X.min()) / (X.max() - X.min())).to_numpy()
    x, hit, miss = Z[fitted.history_.iloc[-1]]

    figure, (left, right) = canvas(2)
    for group, marker in enumerate("os"):
        left.plot(*Z[y == group].T, marker, color=PALETTE[group], markersize=8, alpha=0.7)
    left.plot(*zip(x, hit, strict=True), color=PALETTE[2], lw=4, zorder=3, label="near-hit")
    left.plot(*zip(x, miss, strict=True), ":", color=REFERENCE, linewidth=3, label="near-miss")
    left.plot(*x, "o", color=REFERENCE, markersize=12, fillstyle="none", label="drawn")
    left.set(xlabel=X.columns[0], ylabel=X.columns[1], aspect="equal", xticks=[0, 1], yticks=[0, 1])
    left.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    for offset, values, label, colour in (
        (-0.2, (x - miss) ** 2 - (x - hit) ** 2, "this draw", NULL),
        (0.2, fitted.scores_, f"mean of {draw}", SELECTED),
    ):
        bars = right.bar(np.arange(2) + offset, values, 0.4, color=colour, label=label)
        right.bar_label(bars, fmt="{:z.2f}")
    right.set(xticks=[0, 1], xticklabels=X.columns, ylim=(-0.15, 0.85), ylabel="Relief weight")
    right.legend(ncols=2, loc="upper center")
    return figure


@cache
def _hidden_pair(n: int, p: int) -> tuple[Array, Array]:
    X, y = lk.simulate.xor(n, n_noise=498, rng=0)
    return X.to_numpy()[:, :p], y.to_numpy()


WIDTHS = [3, 10, 30, 100, 200, 500]


def _draw_weights(ax: Axes, scores: Array, label: str) -> None:
    """The weights of the XOR pair, which comes first, and of the noise."""
    ax.plot(np.arange(3, len(scores) + 1), scores[2:], ".", color=NULL, label="noise")
    ax.plot([1, 2], scores[:2], "D", color=NON_NULL, markersize=8, label="XOR pair")
    ranks = sorted(np.sum(scores >= score) for score in scores[:2])
    ax.set(xlabel="feature", ylabel=label, title="The pair ranks {} and {}".format(*ranks))
    ax.locator_params("x", nbins=5, integer=True)
    ax.margins(y=0.1)


@explorer(p=Slider("Features", WIDTHS), n=Slider("Observations", [50, 100, 200]))
def relief_dimensions(p: int = 10, n: int = 100) -> Chart:
    """How noise features make all distances alike, and what that does to ReliefF."""
    X, y = _hidden_pair(n, p)
    distances = pdist(X / np.ptp(X, axis=0), "cityblock")
    distances /= distances.mean()
    alike = pdist((X[:, :2] > 0) * 1.0, "cityblock") == 0
    figure, (left, right) = canvas(2)
    lk.plots.histogram(
        {"same cloud": distances[alike], "other cloud": distances[~alike]},
        bins=np.linspace(0, 2.2, 67),
        density=True,
        xlabel="distance between two observations ÷ mean",
        colors={"same cloud": NON_NULL, "other cloud": NULL},
        ax=left,
    )
    _draw_weights(right, lk.ReliefF().fit(X, y).scores_, "ReliefF weight")
    right.legend(loc="center left", bbox_to_anchor=(1, 0.5), handletextpad=0, borderpad=0)
    return figure


@explorer(
    size=Slider("Features in a subset", [10, 20, 40, 75, 300]),
    subsets=Slider("Subsets", [30, 120, 240]),
)
def relief_subsets(size: int = 75, subsets: int = 240) -> Chart:
    """VLSReliefF on an XOR pair among 300 features. One subset of all 300 is plain ReliefF."""
    fitted = lk.VLSReliefF(subset_size=size, n_subsets=subsets, random_state=0)
    figure, ax = canvas(size=(9, 3.4))
    _draw_weights(ax, fitted.fit(*_hidden_pair(100, 300)).scores_, "highest weight")
    chance = 1 - (1 - size * (size - 1) / (300 * 299)) ** fitted.n_subsets_
    ax.set_title(f"{ax.get_title()}. Chance that it shares a subset: {chance:.0%}")
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    return figure
