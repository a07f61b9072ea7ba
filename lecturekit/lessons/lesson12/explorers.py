"""Explorers for the yeast case study."""

from functools import cache

import numpy as np
import pandas as pd

import lecturekit as lk
from lecturekit.classroom.explorer import Choice, Slider, explorer
from lecturekit.jackstraw.result import Jackstraw
from lecturekit.latent.pca import PCA
from lecturekit.plots import NULL, REFERENCE, SELECTED, canvas
from lecturekit.plots.style import Chart

__all__ = ["yeast_discoveries", "yeast_gene"]


@cache
def _analysis(shuffle: str) -> tuple[pd.DataFrame, PCA, Jackstraw]:
    Y = lk.datasets.yeast().Y
    return Y, lk.pca(Y, 2), lk.jackstraw_pca(Y, 2, shuffle=shuffle, rng=12)


@explorer(
    q=Slider("False discovery rate, q", [0.0005, 0.001, 0.005, 0.01, 0.05, 0.1]),
    shuffle=Choice("Shuffle", ["permute", "signs"]),
)
def yeast_discoveries(q: float = 0.01, shuffle: str = "permute") -> Chart:
    """Every gene by how well it follows PC1 and PC2, and whether it is significant."""
    Y, fit, result = _analysis(shuffle)
    found = result.qvalues.to_numpy() <= q
    x, y = fit.loadings.to_numpy().T / (Y.std(axis=1).to_numpy() * np.sqrt(Y.shape[1] - 1))
    figure, ax = canvas(size=(7, 3.6))
    ax.plot(x[~found], y[~found], ".", color=NULL, markersize=2, label="not significant")
    ax.plot(x[found], y[found], ".", color=SELECTED, markersize=2, label="significant")
    ax.set(xlabel="correlation with PC1", ylabel="correlation with PC2", aspect=1)
    ax.set(xlim=(-1, 1), ylim=(-1, 1), title=f"{found.sum()} of {len(found)} genes")
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5), markerscale=6)
    return figure


@explorer(
    rank=Slider("Rank of the gene by F", [1, 10, 100, 500, 1000, 2000, 3000, 4000, 5000, 5900])
)
def yeast_gene(rank: int = 1) -> Chart:
    """One gene's expression, and the part of it that two components explain."""
    Y, fit, result = _analysis("permute")
    gene = result.statistic.sort_values(ascending=False).index[rank - 1]
    fitted = Y.loc[gene].mean() + fit.loadings.loc[gene] @ fit.components
    explained = fitted.var() / Y.loc[gene].var()
    return lk.plots.lines(
        Y.columns,
        {"measured": Y.loc[gene], "fit by PC1 and PC2": fitted},
        colors={"fit by PC1 and PC2": REFERENCE},
        xlabel="minutes",
        ylabel="expression",
        title=f"{gene}: the fit explains {explained:.0%}, q = {result.qvalues[gene]:.2g}",
    )
