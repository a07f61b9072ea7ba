"""Figures of principal components."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np
import seaborn as sns
from matplotlib.axes import Axes

from lecturekit.arrays import Data, centre_rows, unit_rows
from lecturekit.plots.basic import heatmap, lines, scatter
from lecturekit.plots.style import (
    NON_NULL,
    NULL,
    PALETTE,
    REFERENCE,
    SELECTED,
    Chart,
    canvas,
    panel,
    styled,
)

if TYPE_CHECKING:
    from lecturekit.latent.pca import PCA
    from lecturekit.latent.rank import Rank

__all__ = ["by_peak_time", "embeddings", "loadings_against_truth", "pca", "rank"]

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


@styled
def loadings_against_truth(estimates: Mapping[str, Data], truth: Data) -> Chart:
    """A panel for each named estimate of one component's loadings."""
    figure, axes = canvas(len(estimates), size=(10, 3), sharey=True, squeeze=False)
    truth = np.ravel(truth)
    kinds = np.where(truth == 0, "true null", "non-null")
    for ax, (name, estimate) in zip(axes[0], estimates.items(), strict=True):
        ax.axline((0, 0), slope=1, color=REFERENCE, linestyle="--", linewidth=1)
        sns.scatterplot(
            x=truth,
            y=np.ravel(estimate),
            hue=kinds,
            palette={"true null": NULL, "non-null": NON_NULL},
            linewidth=0,
            alpha=0.6,
            legend=ax is axes[0, -1],
            ax=ax,
        )
        ax.set(xlabel="true loading", ylabel="estimate", title=name)
    return figure


@styled
def embeddings(views: Mapping[str, Data], groups: Data) -> Chart:
    """A panel for each named two-column view of the same observations."""
    figure, axes = canvas(len(views), squeeze=False)
    for ax, (name, view) in zip(axes[0], views.items(), strict=True):
        x, y = np.asarray(view).T
        scatter(x, y, groups=groups, xlabel="first", ylabel="second", title=name, ax=ax)
        ax.set(xticks=[], yticks=[])
        names = [text.get_text() for text in ax.get_legend().texts]
        ax.get_legend().remove()
    figure.legend(axes[0, -1].lines, names, loc="outside right center")
    return figure


@styled
def by_peak_time(Y: Data, minutes: Data) -> Chart:
    """A heat map of standardised rows, sorted by the time of their highest value."""
    rows = unit_rows(centre_rows(np.asarray(Y))) * np.sqrt(len(minutes) - 1)
    figure = heatmap(
        rows[np.argsort(rows.argmax(axis=1), kind="stable")],
        xlabel="minutes",
        ylabel="gene, by time of peak",
        label="standardised expression",
        limit=2.5,
    )
    figure.axes[0].set_xticks(range(0, len(minutes), 2), [str(t) for t in list(minutes)[::2]])
    return figure
