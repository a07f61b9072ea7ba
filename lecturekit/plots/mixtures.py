"""Figures of unmixed signals, and of joint and individual variation."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes

from lecturekit.arrays import Data
from lecturekit.plots.style import NULL, PALETTE, REFERENCE, SELECTED, Chart, canvas, panel, styled

if TYPE_CHECKING:
    from lecturekit.latent.ajive import AJIVE
    from lecturekit.latent.ica import ICA

__all__ = ["ajive", "independent_components", "overlaps", "signals", "traces"]


@styled
def traces(rows: Data, *, title: str = "", ax: Axes | None = None) -> Chart:
    """Each row as a line along the observations, one below the other and all of one height."""
    figure, ax = panel(ax)
    values = np.atleast_2d(np.asarray(rows, dtype=float))
    for k, row in enumerate(values):
        height = (row - row.min()) / (np.ptp(row) or 1)
        ax.plot(0.85 * (height - 0.5) - k, color=PALETTE[0], linewidth=1.2)
    ax.set_yticks(-np.arange(len(values)), [str(k + 1) for k in range(len(values))])
    ax.set(xlabel="observation", ylabel="row", title=title)
    return figure


def independent_components(result: "ICA") -> Chart:
    """The first six components of an ICA along the observations."""
    return traces(np.asarray(result.components)[:6], title="Independent components")


@styled
def signals(panels: Mapping[str, Data]) -> Chart:
    """The :func:`traces` of several named matrices, side by side."""
    figure, axes = canvas(len(panels), squeeze=False)
    for ax, (title, rows) in zip(axes[0], panels.items(), strict=True):
        traces(rows, title=title, ax=ax)
    return figure


@styled
def overlaps(result: "AJIVE", *, ax: Axes | None = None) -> Chart:
    """The squared singular values of AJIVE's stacked scores, against both bounds."""
    figure, ax = panel(ax)
    places, K = np.arange(len(result.overlaps)), len(result.individual)
    ax.bar(
        places + 1, result.overlaps, color=np.where(np.isin(places, result.kept), SELECTED, NULL)
    )
    ax.axhline(result.random_bound, color=REFERENCE, linestyle="--", label="random bound")
    ax.axhline(result.wedin_bound, color=PALETTE[0], linestyle=":", label="Wedin bound")
    ax.set(xlabel="direction", ylabel="overlap", ylim=(0, 1.28 * K), xlim=(0.4, len(places) + 0.6))
    ax.set(title=f"Joint rank {result.joint_rank}", yticks=range(K + 1))
    ax.locator_params("x", integer=True)
    ax.legend(loc="upper center", ncols=2, borderaxespad=0, columnspacing=1, handlelength=1.5)
    return figure


@styled
def ajive(result: "AJIVE") -> Chart:
    """The overlaps against both bounds, and how each block's variance divides."""
    figure, (left, right) = canvas(2)
    overlaps(result, ax=left)
    shares = result.variance_share
    names = [f"block {k + 1}" for k in range(len(shares))]
    starts = shares.cumsum(axis=1) - shares
    parts = {"joint": SELECTED, "individual": PALETTE[0], "left over": NULL}
    for k, (part, colour) in enumerate(parts.items()):
        right.barh(names, shares[:, k], left=starts[:, k], color=colour, label=part)
    right.set(
        xlabel="share of variance", xlim=(0, 1), ylim=(len(names) - 0.5, -0.5 - len(names) / 5)
    )
    right.legend(loc="upper center", ncols=3, borderaxespad=0, columnspacing=1, handlelength=1)
    return figure
