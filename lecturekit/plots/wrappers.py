"""The figures of Boruta and of stepwise selection."""

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from lecturekit.arrays import Data
from lecturekit.inputs import check_count
from lecturekit.plots.scores import _shortened
from lecturekit.plots.style import NULL, PALETTE, REFERENCE, SELECTED, Chart, canvas, panel, styled

__all__ = ["boruta_boxes", "stepwise_path"]

DECISION_COLOURS = {"confirmed": SELECTED, "tentative": PALETTE[5], "rejected": NULL}
MOST_LABELS = 15


def decision_keys(decisions: Data) -> list[Line2D]:
    """Legend entries that count the features with each of Boruta's decisions."""
    return [
        Line2D([], [], color=colour, lw=8, label=f"{sum(decisions == name)} {name}")
        for name, colour in DECISION_COLOURS.items()
    ]


@styled
def boruta_boxes(
    history: pd.DataFrame,
    best_shadow: pd.Series,
    decisions: pd.Series,
    *,
    top: int = 12,
    ax: Axes | None = None,
) -> Chart:
    """The range, quartiles and median over the rounds of the ``top`` features' importance."""
    figure, ax = canvas(size=(9, 3.4)) if ax is None else panel(ax)
    order = np.argsort(-history.median().to_numpy(), kind="stable")[: check_count(top, "top")]
    # Positions stand for the names, since seaborn would merge two names that are shortened alike.
    rows, colours = np.arange(len(order)), [DECISION_COLOURS[d] for d in decisions.iloc[order]]
    importance = history.iloc[:, order].to_numpy()
    sns.boxplot(importance, orient="y", whis=(0, 100), palette=colours, saturation=1, ax=ax)
    ax.axvspan(*best_shadow.quantile([0.25, 0.75]), color=REFERENCE, alpha=0.1, lw=0)
    shadow = ax.axvline(best_shadow.median(), color=REFERENCE, ls="--", lw=1.5, label="best shadow")
    ax.set_yticks(rows, [_shortened(str(name)) for name in history.columns[order]])
    ax.set(
        xlabel="importance",
        ylabel="feature" if len(order) == len(decisions) else f"top {len(order)} features",
        title=f"Boruta after {len(history)} round{'s' * (len(history) > 1)}",
    )
    ax.legend(
        handles=[*decision_keys(decisions), shadow], loc="center left", bbox_to_anchor=(1, 0.5)
    )
    return figure


@styled
def stepwise_path(history: pd.DataFrame, *, label: str = "score", ax: Axes | None = None) -> Chart:
    """The score along a stepwise search, from the ``history_`` of either direction."""
    figure, ax = canvas(size=(8, 3.4)) if ax is None else panel(ax)
    sizes, scores = history["n_features"].to_numpy(), history["score"].to_numpy()
    forward, name = sizes[0] == 0, f"cross-validated {'R²' if label == 'r2' else label}"
    if len(history) <= MOST_LABELS:
        rows, sign = np.arange(len(history)), "+" if forward else "−"
        moves = [f"{sign} {_shortened(str(feature))}" for feature in history["feature"].iloc[1:]]
        ax.set_yticks(rows, ["no features" if forward else f"{sizes[0]} features", *moves])
        ax.set(xlabel=name, ylabel="step", ylim=(len(rows) - 0.4, -0.6))
        ax.grid(axis="y", alpha=0.3)
        x, y = scores, rows
    else:
        ax.set(xlabel="number of features", ylabel=name if len(name) <= 25 else label)
        ax.locator_params("x", integer=True)
        ax.xaxis.set_inverted(not forward)
        x, y = sizes, scores
    ax.plot(x, y, "o-", color=NULL, ms=5)
    ax.plot(x[-1], y[-1], "o", color=SELECTED, ms=11)
    direction = "Forward selection" if forward else "Backward elimination"
    ax.set_title(f"{direction} keeps {sizes[-1]} feature{'s' * int(sizes[-1] != 1)}")
    return figure
