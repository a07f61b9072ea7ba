"""Explorers for the lesson on ICA and AJIVE."""

from functools import cache

import numpy as np
import pandas as pd

import lecturekit as lk
from lecturekit.arrays import Array, row_squares, unit_rows
from lecturekit.classroom.explorer import Choice, Slider, explorer
from lecturekit.plots import PALETTE, SELECTED, canvas
from lecturekit.plots.mixtures import traces
from lecturekit.plots.style import Chart

__all__ = ["ajive_bounds", "ajive_nutrimouse", "ica_rotation"]

SIGNALS = {
    "square and sawtooth": ("square", "sawtooth"),
    "sine and normal": ("sine", "normal"),
    "both normal": ("normal", "normal"),
}


def _turned(Z: Array, degrees: float) -> Array:
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.array([[cos, sin], [-sin, cos]]) @ Z


def _non_normality(S: Array) -> float:
    return float(np.sum((np.mean((S * S) ** 2, axis=1) - 3) ** 2))


@explorer(
    degrees=Slider("Turn by (degrees)", range(0, 90, 5)),
    signals=Choice("True signals", SIGNALS.keys()),
)
def ica_rotation(degrees: int = 0, signals: str = "square and sawtooth") -> Chart:
    """Turn two principal components by hand, and see where they look least normal."""
    study = lk.simulate.mixed_signals(sources=SIGNALS[signals], rng=0)
    Z = lk.pca(study.Y, 2).components * np.sqrt(study.Y.shape[1])
    S, angles = _turned(Z, degrees), range(0, 91, 2)
    first, second = np.abs(np.corrcoef(S, study.L)[:2, 2:]).max(axis=1)

    figure, (left, right) = canvas(2)
    traces(S, title=f"Correlation with a true signal: {first:.2f}, {second:.2f}", ax=left)
    lk.plots.lines(
        angles,
        [_non_normality(_turned(Z, angle)) for angle in angles],
        xlabel="turn (degrees)",
        ylabel="sum of squared kurtoses",
        title=f"Non-normality: {_non_normality(S):.2f}",
        ax=right,
    )
    right.plot(degrees, _non_normality(S), "o", color=SELECTED, markersize=12, clip_on=False)
    right.set(xlim=(0, 90), ylim=(0, 6), xticks=[0, 30, 60, 90])
    return figure


@explorer(
    joint_rank=Slider("True joint rank", [0, 1, 2]),
    effect=Slider("Signal", [0.3, 0.5, 0.7, 1.0, 2.0, 4.0]),
    rank=Slider("Rank given", [1, 2, 3, 4, 6]),
)
def ajive_bounds(joint_rank: int = 1, effect: float = 2.0, rank: int = 3) -> Chart:
    """AJIVE's verdict on two simulated blocks, each with three latent variables in all."""
    study = lk.simulate.joint_blocks(
        joint_rank=joint_rank, individual_rank=3 - joint_rank, effect=effect, rng=0
    )
    fit = lk.ajive(study.blocks, [rank, rank], rng=0)
    figure = lk.plots.overlaps(fit)
    figure.axes[0].set_title(f"Joint rank: {joint_rank} planted, {fit.joint_rank} found")
    return figure


@cache
def _mice() -> tuple[list[Array], dict[str, Array]]:
    """The blocks, and for each label an orthonormal basis of its groups' indicators."""
    mice = lk.datasets.nutrimouse()
    labels = {"genotype": mice.genotype, "diet": mice.diet}
    bases = {name: unit_rows(pd.get_dummies(y).to_numpy(float).T) for name, y in labels.items()}
    return [block.to_numpy() for block in mice.blocks], bases


@explorer(
    genes=Slider("Rank of genes", [2, 3, 4, 5, 6]),
    lipids=Slider("Rank of fatty acids", [2, 3, 4, 5, 6]),
)
def ajive_nutrimouse(genes: int = 3, lipids: int = 3) -> Chart:
    """How the ranks given to AJIVE change what the mice's genes and fatty acids share."""
    blocks, bases = _mice()
    fit = lk.ajive(blocks, [genes, lipids], scale=True, rng=0)
    figure, (left, right) = canvas(2)
    lk.plots.overlaps(fit, ax=left)
    places = np.arange(fit.joint_rank)
    for k, (name, basis) in enumerate(bases.items()):
        explained = row_squares(fit.joint @ basis.T)
        right.bar(places + 0.4 * k - 0.2, explained, 0.4, color=PALETTE[k], label=name)
    right.set_xticks(places, [f"JC{k + 1}" for k in places])
    right.set(xlabel="joint component", ylabel="share explained, R²")
    right.set(xlim=(-0.6, max(fit.joint_rank, 3) - 0.4), ylim=(0, 1.2), yticks=[0, 0.5, 1])
    if fit.joint_rank:
        right.legend(loc="upper center", ncols=2, borderaxespad=0)
    else:
        right.text(1, 0.6, "No joint component", ha="center")
    return figure
