"""Figures of principal components."""

from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes

from lecturekit.plots.basic import lines
from lecturekit.plots.style import NULL, PALETTE, REFERENCE, SELECTED, Chart, canvas, panel, styled

if TYPE_CHECKING:
    from lecturekit.latent.pca import PCA
    from lecturekit.latent.rank import Rank

__all__ = ["pca", "rank"]

MOST_SHOWN = 20


@styled
def pca(result: "PCA") -> Chart:
    """The shares of variance, and the first two components."""
    figure, (left, right) = canvas(2)
    shares = 100 * result.variance_share[:MOST_SHOWN]
    left.bar(np.arange(1, len(shares) + 1), shares, color=PALETTE[5])
    left.set(xlabel="component", ylabel="share of variance (%)")
    left.locator_params("x", integer=True)
    first = {f"PC{k}": v for k, v in enumerate(np.asarray(result.components)[:2], 1)}
    columns = np.arange(1, len(first["PC1"]) + 1)
    lines(columns, first, xlabel="observation", ylabel="component", ax=right)
    return figure


@styled
def rank(result: "Rank", *, ax: Axes | None = None) -> Chart:
    """Each component's share of variance against what noise could reach."""
    figure, ax = panel(ax)
    shares = 100 * result.variance_share[:MOST_SHOWN]
    k = np.arange(1, len(shares) + 1)
    ax.plot(k, 100 * result.threshold[:MOST_SHOWN], "--", color=REFERENCE, label="limit of noise")
    ax.plot(k[: result.r], shares[: result.r], "o", color=SELECTED, markersize=9, label="kept")
    ax.plot(k[result.r :], shares[result.r :], "s", color=NULL, label="not kept")
    ax.set(xlabel="component", ylabel="share of variance (%)")
    ax.set_title(f"{result.method}: r = {result.r}")
    ax.locator_params("x", integer=True)
    ax.legend(loc="upper right")
    return figure
