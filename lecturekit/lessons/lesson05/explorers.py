"""Explorers for the lesson on embedded methods."""

from functools import cache

import numpy as np
import pandas as pd

import lecturekit as lk
from lecturekit.arrays import Array
from lecturekit.classroom.explorer import Choice, Slider, explorer, steps
from lecturekit.plots import NON_NULL, NULL, PALETTE, REFERENCE, SELECTED, canvas
from lecturekit.plots.style import Chart

__all__ = [
    "correlated_group_picks",
    "penalty_geometry",
    "prostate_path",
    "sparse_component",
    "tree_importance_bias",
]

PENALTIES = {"lasso": 1.0, "elastic net": 0.5, "ridge": 0.0}


@explorer(
    budget=Slider("Budget", steps(0.25, 2.75, 0.25)),
    penalty=Choice("Penalty", {"lasso (L1)": 1, "ridge (L2)": 2}),
)
def penalty_geometry(budget: float = 1.0, penalty: int = 1) -> Chart:
    """The best two coefficients within a budget: where a contour of the error meets the region."""
    unpenalized, correlations = np.array([2.0, 0.7]), np.array([[1, 0.25], [0.25, 1]])
    angles = np.linspace(0, 2 * np.pi, 1441)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    edge = budget * circle / np.linalg.norm(circle, penalty, axis=1, keepdims=True)
    errors = np.einsum("ij,jk,ik->i", edge - unpenalized, correlations, edge - unpenalized)
    binds = np.linalg.norm(unpenalized, penalty) > budget
    best = edge[errors.argmin()] if binds else unpenalized
    ellipse = circle @ np.linalg.inv(np.linalg.cholesky(correlations))

    figure, ax = canvas(size=(8, 3.4))
    ax.fill(*edge.T, color=NON_NULL, alpha=0.3, label="within budget")
    for radius in (0.4, 0.8, 1.2, 1.6, 2.0):
        ax.plot(*(unpenalized + radius * ellipse).T, color=NULL, lw=0.7)
    ax.plot(
        *(unpenalized + binds * np.sqrt(errors.min()) * ellipse).T,
        color=PALETTE[1],
        label="lowest error in reach",
    )
    ax.axhline(0, color=REFERENCE, lw=0.8)
    ax.axvline(0, color=REFERENCE, lw=0.8)
    ax.plot(*unpenalized, "+", color=REFERENCE, ms=12, mew=2, label="least squares")
    ax.plot(*best, "o", color=SELECTED, mec=REFERENCE, ms=10, label="chosen")
    second = "exactly 0" if abs(best[1]) < 1e-9 else f"{best[1]:.2f}"
    ax.set(xlim=(-2, 4), ylim=(-1.5, 2.2), aspect="equal", xlabel="β₁", ylabel="β₂")
    ax.set_title(f"β₁ = {best[0]:.2f}, β₂ = {second}")
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    return figure


@cache
def _prostate_coefficients(alpha: float, l1_ratio: float, whole_path: bool = False) -> pd.DataFrame:
    data = lk.datasets.prostate()
    selector = lk.PenalizedSelector(
        alpha=alpha, l1_ratio=l1_ratio, n_alphas=100 if whole_path else 2
    )
    return selector.fit(data.X, data.y).path_


@explorer(
    alpha=Slider("Penalty α", [2.0, 1.0, 0.7, 0.5, 0.3, 0.2, 0.1, 0.05, 0.02, 0.01, 0.003]),
    penalty=Choice("Kind", PENALTIES),
)
def prostate_path(alpha: float = 0.5, penalty: float = 1.0) -> Chart:
    """The path of each coefficient on the prostate data, and the model at one penalty."""
    path, now = (
        _prostate_coefficients(0.002, penalty, True),
        _prostate_coefficients(alpha, penalty).iloc[-1],
    )
    figure, (left, right) = canvas(2, width_ratios=[3, 2])
    shades = [*PALETTE[:7], NULL]
    for name, shade in zip(path, shades, strict=True):
        left.plot(np.log10(path.index), path[name].to_numpy(), color=shade)
    left.axhline(0, color=REFERENCE, lw=0.8)
    left.axvline(np.log10(alpha), color=REFERENCE, linestyle="--")
    left.set_xticks([0, -1, -2], ["1", "0.1", "0.01"])
    left.set(xlim=(0.45, -2.7), ylim=(-0.2, 0.75), xlabel="penalty α (strong to weak)")
    left.set(ylabel="standardised coefficient", title="The path")
    lk.plots.bars(
        now,
        xlabel="standardised coefficient",
        title=f"{np.count_nonzero(now)} of 8 in the model",
        colors=dict(zip(path, shades, strict=True)),
        ax=right,
    )
    right.set_xlim(-0.2, 0.75)
    for name, shade in zip(right.get_yticklabels(), shades, strict=True):
        name.set(color=shade, fontweight="bold")  # the names are the key to the paths
    return figure


@cache
def _picks(correlation: float, l1_ratio: float) -> Array:
    """Which features are kept in each of 12 data sets, at the same L1 penalty for any ratio."""
    selector = lk.PenalizedSelector(alpha=0.25 / l1_ratio, l1_ratio=l1_ratio, n_alphas=2)
    problems = (
        lk.simulate.correlated_groups(200, n_noise=10, correlation=correlation, rng=seed)
        for seed in range(12)
    )
    return np.array([selector.fit(X.to_numpy(), y).get_support() for X, y in problems])


@explorer(
    correlation=Slider("Correlation in a group", [0.5, 0.8, 0.9, 0.95, 0.99]),
    l1_ratio=Slider("L1 share ρ", [1.0, 0.9, 0.7, 0.5, 0.3]),
)
def correlated_group_picks(correlation: float = 0.99, l1_ratio: float = 1.0) -> Chart:
    """The members of three correlated groups that are kept, in one data set after another."""
    kept = _picks(correlation, l1_ratio)
    figure, ax = canvas(size=(9, 3.4))
    for mask, look in ((~kept, {"color": NULL, "ms": 2}), (kept, {"color": SELECTED, "ms": 11})):
        rows, columns = np.nonzero(mask)
        ax.plot(columns, rows + 1, "s", **look)
    ax.vlines([4.5, 9.5, 14.5], 0.4, 12.6, color=REFERENCE, lw=1)
    ax.set_xticks([2, 7, 12, 19.5], ["group 1", "group 2", "group 3", "noise"])
    ax.set(ylim=(12.6, 0.4), yticks=[1, 4, 8, 12], xlabel="feature", ylabel="data set")
    ax.set_title(f"Kept (orange): {5 * kept[:, :15].mean():.1f} of a group's 5 members on average")
    return figure


@cache
def _importances(copies: int) -> dict[str, pd.Series]:
    X, y = lk.simulate.many_valued_noise(n_noise=5, rng=0)
    noise = {f"noise, {column.nunique()} values": column for _, column in X.iloc[:, 1:].items()}
    same = {f"copy {k + 1}": X["signal"] for k in range(copies)}
    X = pd.DataFrame({"signal": X["signal"], **same, **noise})
    forests = {
        kind: lk.TreeSelector(importance=kind, n_estimators=60, random_state=0).fit(X, y)
        for kind in ("impurity", "permutation")
    }
    return {kind: forest.to_frame()["score"] for kind, forest in forests.items()}


@explorer(copies=Slider("Copies of the signal", [0, 1, 2, 4]))
def tree_importance_bias(copies: int = 0) -> Chart:
    """A forest's two importances for a 0/1 signal, its exact copies, and many-valued noise."""
    figure, axes = canvas(2, sharey=True)
    for ax, (kind, scores), right in zip(
        axes, _importances(copies).items(), (0.3, 0.1), strict=True
    ):
        ax.barh(
            scores.index,
            scores,
            color=[NULL if "noise" in name else NON_NULL for name in scores.index],
        )
        title = f"{kind.capitalize()}: signal scores {scores['signal']:.2f}"
        ax.set(xlabel=f"{kind} importance", title=title, xlim=(-0.1 * right, right))
    axes[0].invert_yaxis()
    return figure


@explorer(c=Slider("Bound c", [1.0, 2.0, 3.0, 4.0, 4.5, 5.0, 6.0, 8.0, 14.0]))
def sparse_component(c: float = 14.0) -> Chart:
    """The loadings of one sparse component, when only the first 20 of 200 genes share a pattern."""
    rng = np.random.default_rng(0)
    Y = rng.normal(size=(200, 20))
    Y[:20] += np.repeat([1, -1], 10)
    result = lk.sparse_pca(Y, c=c)
    loadings = result.loadings[:, 0] * np.sign(result.loadings[:20].sum())
    figure, ax = canvas(size=(9, 3.4))
    ax.vlines(range(20), 0, loadings[:20], color=NON_NULL, label="follow the pattern")
    ax.vlines(range(20, 200), 0, loadings[20:], color=NULL, label="noise")
    ax.axhline(0, color=REFERENCE, lw=0.8)
    real, noise = np.count_nonzero(loadings[:20]), np.count_nonzero(loadings[20:])
    title = f"{real} real and {noise} noise genes; {result.variance_share[0]:.1%} of the variance"
    ax.set(xlabel="gene", ylabel="loading", title=title, ylim=(-3.5, 10.5))
    ax.legend(loc="upper right")
    return figure
