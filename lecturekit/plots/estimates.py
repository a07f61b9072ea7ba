"""Figures of the jackknife, the bootstrap and their intervals."""

from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes

from lecturekit.plots.basic import histogram
from lecturekit.plots.style import NON_NULL, PALETTE, REFERENCE, Chart, canvas, panel, styled

if TYPE_CHECKING:
    from lecturekit.latent.variability import PCAVariability
    from lecturekit.resampling.results import Bootstrap, Jackknife

__all__ = ["bootstrap", "intervals", "jackknife", "pca_variability"]


@styled
def intervals(
    ends: Mapping[Any, Any] | pd.DataFrame,
    *,
    xlabel: str,
    title: str = "",
    marks: Mapping[str, float] | None = None,
    ax: Axes | None = None,
) -> Chart:
    """A line for each named pair (low, high), or each row of a table with those columns.

    A column ``estimate`` is drawn as a dot. ``marks`` are named vertical lines.
    """
    figure, ax = panel(ax)
    if not isinstance(ends, pd.DataFrame):
        ends = pd.DataFrame(map(tuple, ends.values()), list(ends), ["low", "high"])
    rows = np.arange(len(ends))
    ax.hlines(rows, ends["low"], ends["high"], color=NON_NULL, linewidth=4)
    if "estimate" in ends:
        ax.plot(ends["estimate"], rows, "o", color=REFERENCE)
    if len(ends) <= 15:
        ax.set_yticks(rows, [str(name) for name in ends.index])
    keys = {n: ax.axvline(x, color=REFERENCE, linestyle="--") for n, x in (marks or {}).items()}
    if keys:
        ax.legend(keys.values(), keys, loc="center left", bbox_to_anchor=(1, 0.5))
    ax.set(xlabel=xlabel, title=title, ylim=(len(ends) - 0.4, -0.6))
    return figure


@styled
def bootstrap(result: "Bootstrap", *, xlabel: str = "statistic", ax: Axes | None = None) -> Chart:
    """The replicates, the estimate and the default 95% interval."""
    title = f"{result.kind.capitalize()} bootstrap"
    if np.ndim(result.estimate):
        return intervals(result.to_frame(), xlabel=xlabel, title=f"{title}, 95% intervals", ax=ax)
    figure, ax = panel(ax)
    histogram(result.replicates, xlabel=xlabel, title=title, bins=40, ax=ax)
    ax.axvline(result.estimate, color=REFERENCE, linestyle="--", label="estimate")
    with suppress(ValueError):  # the replicates show why there is no interval
        ax.axvspan(*result.interval(), color=PALETTE[5], alpha=0.2, zorder=0, label="95% interval")
    ax.legend()
    return figure


@styled
def jackknife(result: "Jackknife", *, ylabel: str = "statistic", ax: Axes | None = None) -> Chart:
    """The statistic without each observation, against its value with all of them."""
    if np.ndim(result.estimate):
        return intervals(result.to_frame(), xlabel=ylabel, title="Jackknife, 95% intervals", ax=ax)
    figure, ax = panel(ax)
    values, rows = pd.Series(result.replicates), np.arange(result.n)
    ax.vlines(rows, result.estimate, values, color=NON_NULL, linewidth=1.5)
    ax.plot(rows, values.to_numpy(), "o", color=NON_NULL, markersize=7 if result.n <= 60 else 3)
    ax.axhline(result.estimate, color=REFERENCE, linestyle="--", label="with all observations")
    if result.n <= 20:
        ax.set_xticks(rows, [str(label) for label in values.index])
    ax.set(xlabel="observation left out", ylabel=ylabel, title="Jackknife")
    ax.legend()
    return figure


@styled
def pca_variability(result: "PCAVariability") -> Chart:
    """Each component's share of variance, and its angle to the original, over the resamples."""
    figure, (left, right) = canvas(2)
    for ax, table in ((left, 100 * result.variance_share), (right, result.angles)):
        sns.boxplot(table, whis=(2.5, 97.5), showfliers=False, color=PALETTE[5], ax=ax)
    left.set(ylabel="% of variance", title="Size over the resamples", ylim=(0, None))
    right.set(ylabel="degrees from the original", title="Direction", ylim=(0, 90))
    return figure
