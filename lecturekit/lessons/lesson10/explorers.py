"""Explorers for the lesson on the jackstraw for genotypes."""

import numpy as np
from scipy.special import chdtrc, expit, logit

import lecturekit as lk
from lecturekit.classroom.explorer import Choice, Slider, explorer
from lecturekit.latent.genotypes import regress
from lecturekit.plots import NON_NULL, NULL, PALETTE, REFERENCE, canvas
from lecturekit.plots.style import Chart

__all__ = ["genotype_admixture", "genotype_curves", "genotype_inbreeding", "genotype_sample_size"]


@explorer(
    frequency=Slider("Frequency in the middle", [0.03, 0.1, 0.25, 0.5, 0.75, 0.9]),
    slope=Slider("Change along the ancestry", [0, 1, 2, 3, 5]),
)
def genotype_curves(frequency: float = 0.1, slope: int = 3) -> Chart:
    """A straight line and a logistic curve, fitted to one SNP along a known ancestry."""
    rng, position = np.random.default_rng(0), np.linspace(-1, 1, 300)
    pi = expit(logit(frequency) + slope * position)
    g = np.sum(rng.uniform(size=(2, len(pi))) < pi, axis=0).astype(np.int8)
    line = np.polyval(np.polyfit(position, g / 2, 1), position)
    factor = position / np.linalg.norm(position)
    ((intercept, coefficient),), _ = regress(g[None], factor[None])

    figure, ax = canvas(size=(9, 3.4))
    for edge, beyond in ((0, -0.3), (1, 1.3)):
        ax.axhspan(edge, beyond, color=PALETTE[1], alpha=0.08, linewidth=0)
    jitter = rng.uniform(-0.025, 0.025, len(g))
    ax.plot(position, g / 2 + jitter, ".", color=NULL, label="genotype / 2")
    ax.plot(position, pi, "--", color=REFERENCE, label="true frequency")
    ax.plot(position, line, color=PALETTE[1], label="straight line")
    ax.plot(position, expit(intercept + coefficient * factor), color=NON_NULL, label="logistic")
    ax.set(xlabel="ancestry", ylabel="allele frequency", ylim=(-0.3, 1.3), xticks=[-1, 0, 1])
    ax.set_title(f"The line is impossible for {np.mean((line < 0) | (line > 1)):.0%} of the people")
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    return figure


@explorer(
    admixture=Slider("Admixture", [0.0, 0.1, 0.3, 1.0]),
    fst=Slider("Drift", [0.005, 0.01, 0.03, 0.1, 0.2]),
    m=Slider("SNPs", [100, 300, 1000, 3000, 10_000]),
)
def genotype_admixture(admixture: float = 0.3, fst: float = 0.1, m: int = 3000) -> Chart:
    """Three populations: the individuals' true ancestry beside their two logistic factors."""
    study = lk.simulate.admixed(m, 120, admixture=admixture, fst=fst, rng=0)
    factors, Q = lk.lfa(study.G, 2).factors, study.ancestry
    centred = Q - Q.mean(axis=1, keepdims=True)
    recovered = np.sum((centred @ factors.T) ** 2) / np.sum(centred**2)

    figure, (left, right) = canvas(2)
    for k, colour in enumerate(PALETTE[:3]):
        left.stairs(Q[: k + 1].sum(axis=0), baseline=Q[:k].sum(axis=0), fill=True, color=colour)
        right.plot(*factors[:, Q.argmax(axis=0) == k], "os^"[k], color=colour, alpha=0.75, mew=0)
    left.set(xlabel="individual", ylabel="share of ancestry", title="The truth")
    left.set(xlim=(0, Q.shape[1]), ylim=(0, 1), yticks=[0, 0.5, 1])
    right.set(xlabel="LF1", ylabel="LF2", title=f"The factors explain {recovered:.0%} of it")
    right.locator_params(nbins=4)
    return figure


@explorer(
    shuffle=Choice("Shuffle", ["alleles", "permute", "weighted"]),
    who=Choice("Inbred", ["everyone", "one in five"]),
    inbreeding=Slider("Inbreeding", [0.0, 0.1, 0.3, 0.5, 0.7]),
)
def genotype_inbreeding(
    shuffle: str = "alleles", who: str = "everyone", inbreeding: float = 0.3
) -> Chart:
    """The p-values of SNPs with no structure, under the χ² test and each shuffle."""
    rng, n = np.random.default_rng(0), 40
    f = inbreeding * ((np.arange(n) % 5 == 0) | (who == "everyone"))
    naive, jackstraw = [], []
    for _ in range(3):
        G = lk.simulate.admixed(1000, n, null_share=1, inbreeding=f, rng=rng).G
        result = lk.jackstraw_lfa(G, 1, shuffle=shuffle, s=300, B=3, rng=rng)
        naive.append(chdtrc(1, result.statistic))
        jackstraw.append(result.pvalues)
    return lk.plots.null_pvalues({"χ² test": naive, "Jackstraw": jackstraw})


@explorer(
    n=Slider("Individuals", [30, 60, 120, 200, 300]),
    fst=Slider("Drift", [0.03, 0.05, 0.1, 0.2]),
)
def genotype_sample_size(n: int = 60, fst: float = 0.05) -> Chart:
    """P-values beside pseudo-R², when every SNP differs a little between three populations."""
    G = lk.simulate.admixed(400, n, admixture=0, fst=fst, rng=0).G
    p = lk.jackstraw_lfa(G, 2, s=80, B=4, rng=0).pvalues
    r2 = lk.pseudo_r2(G, lk.lfa(G, 2)).mcfadden
    figure, (left, right) = canvas(2)
    lk.plots.pvalue_histogram(p, title=f"{np.mean(p <= 0.05):.0%} of SNPs at p ≤ 0.05", ax=left)
    label, title = "McFadden's pseudo-R²", f"median {np.median(r2):.2f}"
    lk.plots.histogram(r2, xlabel=label, title=title, bins=np.linspace(0, 1, 51), ax=right)
    return figure
