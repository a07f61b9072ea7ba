"""The figure of a selector that scores each feature."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from lecturekit.arrays import Data
from lecturekit.inputs import check_count
from lecturekit.plots.style import NULL, SELECTED, Chart, panel, styled

__all__ = ["feature_scores"]

LONGEST_NAME = 28


@styled
def feature_scores(
    scores: Data,
    selected: Data = None,
    *,
    label: str = "score",
    title: str | None = None,
    top: int = 12,
    ax: Axes | None = None,
) -> Chart:
    """Bars for the ``top`` highest ``scores``, a Series or array; ``selected`` is a mask."""
    figure, ax = panel(ax)
    scores = pd.Series(scores)
    values = scores.to_numpy(dtype=float)
    kept = np.zeros(len(values), dtype=bool) if selected is None else np.asarray(selected)
    shown = np.argsort(-values, kind="stable")[: check_count(top, "top")]
    # An infinite score is drawn just past the finite ones.
    edge = 1.1 * np.abs(values[np.isfinite(values)]).max(initial=0) or 1.0
    lengths = np.clip(values[shown], -edge, edge)
    ax.barh(range(len(shown)), lengths, color=np.where(kept[shown], SELECTED, NULL))
    ax.set_yticks(range(len(shown)), [_shortened(str(name)) for name in scores.index[shown]])
    ax.set_ylim(len(shown) - 0.4, -0.6)
    if title is None:
        title = "" if selected is None else f"{kept.sum()} of {len(kept)} features selected"
    ylabel = "feature" if len(shown) == len(values) else f"top {len(shown)} features"
    ax.set(xlabel=label, ylabel=ylabel, title=title)
    if kept[shown].any() and not kept[shown].all():
        keys = [Patch(color=SELECTED, label="selected"), Patch(color=NULL, label="left out")]
        ax.legend(handles=keys, loc="lower right")
    return figure


def _shortened(name: str) -> str:
    return name if len(name) <= LONGEST_NAME else f"{name[: LONGEST_NAME - 1]}…"
