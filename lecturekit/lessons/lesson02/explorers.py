"""Explorers for the lesson on univariate filters."""

from functools import cache

import numpy as np
import pandas as pd
from scipy.special import ndtri

import lecturekit as lk
from lecturekit.arrays import Array
from lecturekit.classroom.explorer import Choice, Slider, explorer, steps
from lecturekit.plots import NON_NULL, NULL, PALETTE, REFERENCE, canvas
from lecturekit.plots.style import Chart
from lecturekit.selection.columns import correlations
from lecturekit.selection.univariate import class_basis

__all__ = ["five_tests", "multiple_testing", "selection_leak"]


def _two_samples(pattern: str, effect: float, n: int = 30) -> Array:
    # Evenly spread normal quantiles, so that the picture owes nothing to luck.
    first, second = ndtri((np.arange(n) + [[0.4], [0.6]]) / n)
    second = second * (1 + 2 * effect) if pattern == "their spread" else second + effect
    if pattern == "a shift and an outlier":
        first[-1] = 25
    return np.concatenate([first, second])


@explorer(
    pattern=Choice("The classes differ by", ["a shift", "a shift and an outlier", "their spread"]),
    effect=Slider("Size of the effect", steps(0, 2, 0.25)),
)
def five_tests(pattern: str = "a shift", effect: float = 1.0) -> Chart:
    """One feature in two classes, and what each of the five tests makes of it."""
    x, y = _two_samples(pattern, effect), np.repeat([0, 1], 30)
    X, bins = x[:, None], pd.qcut(x, 4, labels=False)[:, None]
    results = {
        "ANOVA": lk.anova(X, y),
        "Pearson": lk.pearson(X, y),
        "Kruskal-Wallis": lk.kruskal(X, y),
        "Mann-Whitney": lk.mann_whitney(X, y),
        "chi-squared": lk.chi_squared(bins, y),
    }
    p = {name: result.pvalues[0] for name, result in results.items()}

    figure, (left, right) = canvas(2)
    height = y + np.random.default_rng(0).uniform(-0.25, 0.25, len(y))
    for label, marker in enumerate("os"):
        left.plot(x[y == label], height[y == label], marker, color=PALETTE[label], alpha=0.7)
    left.set(xlabel="value of the feature", ylabel="class", yticks=[0, 1], yticklabels=["A", "B"])
    shades = [NON_NULL if value <= 0.05 else NULL for value in p.values()]
    bars = right.barh(list(p), -np.log10(list(p.values())), color=shades)
    right.bar_label(bars, [f"p = {value:.1g}" for value in p.values()], padding=4)
    right.axvline(-np.log10(0.05), color=REFERENCE, linestyle="--", linewidth=1, alpha=0.5)
    right.set(xlabel="evidence, −log₁₀ p (dashed: p = 0.05)", xlim=(0, 14), ylim=(4.6, -0.6))
    return figure


@explorer(
    real=Slider("Real features", [0, 20, 100, 400, 1000]),
    level=Slider("Level", [0.01, 0.05, 0.1, 0.2]),
    n=Slider("Observations", [20, 40, 60, 100]),
)
def multiple_testing(real: int = 100, level: float = 0.05, n: int = 60) -> Chart:
    """True and false discoveries of three rules, among 2000 features."""
    y, is_real = np.arange(n) % 2, np.arange(2000) < real
    result = lk.anova(np.random.default_rng(0).normal(size=(n, 2000)) + np.outer(y, is_real), y)
    rules = {
        f"p ≤ {level}": result.pvalues <= level,
        f"q ≤ {level}": result.qvalues <= level,
        "Bonferroni": result.pvalues <= level / 2000,
    }
    true, false = (
        np.array([kept[kind].sum() for kept in rules.values()]) for kind in (is_real, ~is_real)
    )
    figure, (left, right) = canvas(2)
    lk.plots.pvalue_histogram(result.pvalues, is_null=~is_real, ax=left)
    right.barh(list(rules), true, color=NON_NULL)
    bars = right.barh(list(rules), false, left=true, color=NULL)
    counts = [f"{t} real\n{f} false" for t, f in zip(true, false, strict=True)]
    right.bar_label(bars, counts, padding=4)
    right.set(xlabel="discoveries", xlim=(0, 1.35 * np.max(true + false)), ylim=(2.6, -0.6))
    return figure


KEPT = np.array([1, 2, 5, 10, 20, 50])


def _accuracy(X: Array, y: Array, train: Array, chosen_on: Array) -> Array:
    """The held-out accuracy of the nearest class mean, for each number of features in KEPT."""
    # For two classes, the correlation ranks features as F does.
    (r,) = correlations(X[chosen_on], class_basis(y[chosen_on]))
    best = np.argpartition(-np.abs(r), KEPT - 1)[: KEPT[-1]]
    low, high = (X[:, best][train & (y == label)].mean(axis=0) for label in (0, 1))
    votes = np.cumsum((X[~train][:, best] - (low + high) / 2) * (high - low), axis=1)
    return np.mean((votes[:, KEPT - 1] > 0) == y[~train, None], axis=0)


@cache
def _leaky_and_honest(p: int, n: int) -> Array:
    rng, y, everyone = np.random.default_rng(0), np.arange(n) % 2, np.ones(n, dtype=bool)
    folds = [np.arange(n) % 5 != fold for fold in range(5)]
    # Smaller studies scatter more, so more of them are averaged.
    studies = (rng.normal(size=(n, p)) for _ in range(1000 // n))
    scores = [
        [_accuracy(X, y, train, everyone), _accuracy(X, y, train, train)]
        for X in studies
        for train in folds
    ]
    return np.mean(scores, axis=0)


@explorer(
    p=Slider("Features of pure noise", [50, 200, 1000, 2000]),
    n=Slider("Observations", [30, 50, 100, 200]),
)
def selection_leak(p: int = 1000, n: int = 50) -> Chart:
    """Cross-validated accuracy on noise, with the filter outside and inside the folds."""
    leaky, honest = _leaky_and_honest(p, n)
    figure, ax = canvas(size=(9, 3.4))
    ax.plot(KEPT, leaky, "o-", color=PALETTE[1], label="filter first")
    ax.plot(KEPT, honest, "s-", color=PALETTE[0], label="filter in each fold")
    ax.axhline(0.5, color=REFERENCE, linestyle="--", linewidth=1, label="a coin")
    ax.set(
        xscale="log", xlabel="features kept", ylabel="cross-validated accuracy", ylim=(0.3, 1.03)
    )
    ax.set_xticks(KEPT)
    ax.minorticks_off()
    ax.set_title(f"Keeping 20: {leaky[4]:.0%} with the leak, {honest[4]:.0%} without")
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    return figure
