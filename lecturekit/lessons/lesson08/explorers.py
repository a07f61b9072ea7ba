"""Explorers and pictures for the lesson on the jackstraw."""

from functools import cache
from typing import Any

import numpy as np

import lecturekit as lk
from lecturekit.arrays import Array, centre_rows
from lecturekit.classroom.explorer import Choice, Slider, explorer
from lecturekit.plots import NON_NULL, NULL, PALETTE, REFERENCE, SELECTED, canvas
from lecturekit.plots.style import Chart
from lecturekit.resampling.shuffles import permute

__all__ = ["jackstraw_discoveries", "jackstraw_round", "jackstraw_scenarios", "jackstraw_s_and_b"]


@explorer(
    round=Slider("Round", range(1, 11)),
    s=Slider("Rows shuffled, s", [1, 2, 3, 6]),
)
def jackstraw_round(round: int = 1, s: int = 3) -> Chart:
    """One round on a matrix small enough to see: shuffle, find PC1 again, score."""
    pattern = np.outer(np.repeat([1.8, 0], 6), np.repeat([1, -1], 5))
    Y = centre_rows(pattern + np.random.default_rng(0).normal(size=(12, 10)))
    rng = np.random.default_rng(round)
    rows = rng.permutation(len(Y))[:s]
    changed = Y.copy()
    changed[rows] = permute(Y[rows], rng)
    before, after = (lk.pca(data, 1).components[0] for data in (Y, changed))
    after = after * np.sign(after @ before)
    F = lk.linear_test(changed[rows], after).statistic

    figure, (left, middle, right) = canvas(3)
    for ax, data, title in ((left, Y, "Y: pick rows"), (middle, changed, "Y′: shuffle them")):
        lk.plots.heatmap(data, ylabel="", title=title, label=None, limit=4, ax=ax)
        ax.barh(rows, 10, height=1, left=-0.5, fill=False, edgecolor=SELECTED, linewidth=3)
        ax.set(xlim=(-0.5, 9.5), ylim=(11.5, -0.5))
    left.set_ylabel("variable")
    lk.plots.lines(
        np.arange(10),
        {"of Y": before, "of Y′": after},
        xlabel="observation",
        ylabel="PC1",
        title="Null F: " + ", ".join(f"{value:.1f}" for value in F[:3]) + ", …" * (s > 3),
        colors={"of Y": NON_NULL, "of Y′": SELECTED},
        ax=right,
    )
    return figure


@cache
def _reference() -> tuple[Array, Array]:
    Y = lk.simulate.latent_study(100, 20, null_share=0.8, rng=0).Y
    return Y, lk.jackstraw_pca(Y, 1, s=1, B=5000, shuffle="permute", rng=0).pvalues


@explorer(
    s=Slider("Rows shuffled, s", [1, 5, 10, 25, 50, 90]),
    B=Slider("Rounds, B", [5, 20, 100, 300, 1000]),
)
def jackstraw_s_and_b(s: int = 1, B: int = 20) -> Chart:
    """P-values for a choice of s and B, against those of a long run with s = 1."""
    Y, reference = _reference()
    p = lk.jackstraw_pca(Y, 1, s=s, B=B, shuffle="permute", rng=1).pvalues
    figure, ax = canvas()
    ax.plot([1e-5, 1], [1e-5, 1], "--", color=REFERENCE, linewidth=1, label="agreement")
    ax.axhline(1 / (1 + s * B), color=PALETTE[1], linestyle=":", label="smallest possible p")
    ax.plot(reference, p, "o", color=NON_NULL, alpha=0.6)
    ax.set(xscale="log", yscale="log", xlim=(1e-4, 1.2), ylim=(1e-5, 1.5))
    ax.set(xlabel="p-value with s = 1, B = 5000", ylabel=f"p-value with s = {s}, B = {B}")
    ax.set_title(
        f"{np.sum(p <= 0.01)} rows at p ≤ 0.01; the long run has {np.sum(reference <= 0.01)}"
    )
    ax.minorticks_off()
    ax.legend(loc="lower right")
    return figure


SCENARIOS: dict[str, dict[str, Any]] = {
    "two groups": {},
    "pure noise": {"null_share": 1},
    "a wave": {"latent": "sinusoidal"},
    "three latent variables": {"r": 3, "null_share": 0.85},
    "heavy tails": {"noise": "heavy"},
    "unequal row variances": {},
}


@explorer(
    scenario=Choice("Data", SCENARIOS.keys()),
    m=Slider("Rows, m", [50, 100, 300, 1000, 3000]),
)
def jackstraw_scenarios(scenario: str = "two groups", m: int = 100) -> Chart:
    """The p-values of true nulls under the naive test and the jackstraw, pooled over data sets."""
    rng = np.random.default_rng(0)
    row_sd = np.resize([0.7, 1.4], m) if scenario == "unequal row variances" else 1
    naive, jackstraw = [], []
    for _ in range(max(4, min(3000 // m, 30))):
        study = lk.simulate.latent_study(m, row_sd=row_sd, rng=rng, **SCENARIOS[scenario])
        result = lk.jackstraw_pca(study.Y, len(study.L), B=20, rng=rng)
        naive.append(lk.linear_test(study.Y, result.latent.T).pvalues[study.is_null])
        jackstraw.append(result.pvalues[study.is_null])
    figure = lk.plots.null_pvalues({"Naive": naive, "Jackstraw": jackstraw})
    for ax, pvalues in zip(figure.axes, (naive, jackstraw), strict=True):
        ks = lk.calibration(np.concatenate(pvalues)).pvalue
        ax.text(0.5, 0.08, f"KS test: p = {ks:.2g}", ha="center", color="white", weight="bold")
    return figure


@explorer(
    q=Slider("False discovery rate, q", [0.01, 0.05, 0.1, 0.2, 0.3, 0.5]),
    effect=Slider("Largest coefficient", [0.5, 1.0, 1.5, 2.0, 3.0]),
)
def jackstraw_discoveries(q: float = 0.1, effect: float = 1.0) -> Chart:
    """What a q-value threshold finds and misses when 200 of 1000 rows follow L."""
    study = lk.simulate.latent_study(null_share=0.8, effect=effect, rng=0)
    result = lk.jackstraw_pca(study.Y, 1, rng=0)
    found = result.qvalues <= q
    figure, (left, right) = canvas(2)
    lk.plots.pvalue_histogram(result.pvalues, is_null=study.is_null, ax=left)
    lk.plots.scatter(
        study.B[:, 0],
        -np.log10(result.pvalues),
        groups=np.where(found, "found", np.where(study.is_null, "true null", "missed")),
        colors={"true null": NULL, "missed": NON_NULL, "found": SELECTED},
        xlabel="true coefficient (0 for true nulls)",
        ylabel="−log₁₀ p",
        title=f"{found.sum()} found, {np.sum(found & study.is_null)} of them false",
        ax=right,
    )
    names = [text.get_text() for text in right.get_legend().texts]
    right.legend(right.lines, names, loc="upper center", ncols=3, handletextpad=0, markerscale=2)
    right.set_ylim(-0.1, 5)
    return figure
