"""Explorers for the case study of the Human Genome Diversity Project."""

from functools import cache

import numpy as np
import pandas as pd

import lecturekit as lk
from lecturekit.classroom.explorer import Choice, Slider, explorer
from lecturekit.plots import NULL, REFERENCE, canvas
from lecturekit.plots.style import Chart

__all__ = ["hgdp_factors", "hgdp_snp"]


@cache
def _analysis() -> tuple[pd.DataFrame, pd.Series, pd.DataFrame, pd.Series]:
    """The lesson's genotypes, the regions, the factors, and the pseudo-R² in rising order."""
    data = lk.datasets.hgdp()
    calls = data.G.where(data.G >= 0)
    common = (calls.mean(axis=1) / 2).between(0.05, 0.95)
    G = data.G[common & (calls.isna().mean(axis=1) <= 0.05)]
    fit = lk.lfa(G, 5)
    return G, data.region, fit.factors, lk.pseudo_r2(G, fit).mcfadden.sort_values()


@explorer(
    across=Slider("Across, LF", range(1, 6)),
    up=Slider("Up, LF", range(1, 6)),
    labels=Choice("Labels", ["none", "region"]),
)
def hgdp_factors(across: int = 1, up: int = 2, labels: str = "none") -> Chart:
    """The people on any two logistic factors, with or without the regions where they live."""
    _, region, factors, _ = _analysis()
    figure, ax = canvas(size=(9, 3.4))
    x, y = f"LF{across}", f"LF{up}"
    groups = region if labels == "region" else None
    lk.plots.scatter(
        factors.loc[x], factors.loc[y], xlabel=x, ylabel=y, groups=groups, colors={"": NULL}, ax=ax
    )
    return figure


@explorer(percentile=Slider("Percentile of pseudo-R²", [1, 10, 25, 50, 75, 90, 99, 100]))
def hgdp_snp(percentile: int = 50) -> Chart:
    """One SNP's genotypes in each region, and its place among all SNPs."""
    G, region, _, r2 = _analysis()
    snp = r2.index[round(percentile / 100 * (len(r2) - 1))]
    figure, (left, right) = canvas(2, width_ratios=[2, 3])
    lk.plots.histogram(r2, xlabel="McFadden's pseudo-R²", bins=np.linspace(0, 0.6, 31), ax=left)
    left.axvline(r2[snp], color=REFERENCE, linestyle="--")
    lk.plots.genotype_shares(G.loc[snp], region, title=f"{snp}: {r2[snp]:.2f}", ax=right)
    return figure
