"""Explorers for the opening lesson."""

import numpy as np

import lecturekit as lk
from lecturekit.classroom.explorer import Slider, explorer, steps
from lecturekit.plots import NON_NULL, NULL, PALETTE, canvas
from lecturekit.plots.style import Chart

__all__ = ["curve_fitting", "low_rank", "many_experiments", "widget_check"]


@explorer(noise=Slider("Noise", steps(0, 3, 0.25)))
def widget_check(noise: float = 0.5) -> Chart:
    """Two groups of points that noise blurs into one."""
    side = np.repeat([-1, 1], 100)
    x, y = noise * np.random.default_rng(0).normal(size=(2, 200))
    figure = lk.plots.scatter(
        *(2 * side + x, y),
        groups=np.where(side < 0, "group A", "group B"),
        xlabel="first measurement",
        ylabel="second measurement",
        title=f"Noise of {noise:g}",
    )
    figure.axes[0].set(xlim=(-10, 10), ylim=(-8, 8))
    return figure


@explorer(
    difference=Slider("True difference", steps(0, 1.5, 0.25)),
    size=Slider("Patients per group", [5, 10, 20, 50]),
)
def many_experiments(difference: float = 0.0, size: int = 10) -> Chart:
    """The p-values of 4000 repeats of one two-group experiment."""
    treated = np.repeat([0, 1], size)
    Y = np.random.default_rng(0).normal(size=(4000, 2 * size)) + difference * treated
    p = lk.linear_test(Y, treated).pvalues
    return lk.plots.histogram(
        p,
        bins=np.linspace(0, 1, 21),
        colors={"": NON_NULL if difference else NULL},
        marks={"0.05": 0.05},
        xlabel="p-value",
        title=f"{np.mean(p <= 0.05):.0%} of 4000 experiments have p ≤ 0.05",
    )


@explorer(degree=Slider("Degree of the curve", range(11)))
def curve_fitting(degree: int = 1) -> Chart:
    """A polynomial's error on the points it was fitted to, and on held-out ones."""
    x = np.linspace(-1, 1, 25)
    y = np.sin(3 * x) + np.random.default_rng(0).normal(0, 0.35, len(x))
    fold, degrees = np.arange(len(x)) % 5, np.arange(11)
    errors: dict[str, list[np.floating]] = {"training": [], "cross-validated": []}
    for d in degrees:
        fits = [np.polyfit(x[fold != k], y[fold != k], d) for k in range(5)]
        held_out = np.choose(fold, [np.polyval(fit, x) for fit in fits])
        errors["training"].append(np.mean((np.polyval(np.polyfit(x, y, d), x) - y) ** 2))
        errors["cross-validated"].append(np.mean((held_out - y) ** 2))

    figure, (left, right) = canvas(2)
    grid = np.linspace(-1, 1, 200)
    lk.plots.scatter(x, y, xlabel="x", ylabel="y", title=f"Degree {degree}", ax=left)
    left.plot(grid, np.polyval(np.polyfit(x, y, degree), grid), color=PALETTE[2])
    left.set_ylim(-2, 2)
    title = "Training {:.2f}, cross-validated {:.2f}".format(*(e[degree] for e in errors.values()))
    lk.plots.lines(degrees, errors, xlabel="degree", ylabel="squared error", title=title, ax=right)
    right.axvline(degree, color=PALETTE[2], linewidth=8, alpha=0.3)
    right.set_ylim(0, 1)
    return figure


@explorer(r=Slider("Layers kept, r", [1, 2, 3, 4, 6, 10, 20]))
def low_rank(r: int = 1) -> Chart:
    """A noisy matrix of two patterns, rebuilt from its first r layers."""
    rows, t = np.arange(60)[:, None], np.linspace(0, 1, 20)
    clean = 2 * (rows < 40) * np.sign(t - 0.5) + 2 * (rows >= 25) * np.cos(6 * np.pi * t)
    Y = clean + np.random.default_rng(0).normal(size=clean.shape)
    U, d, Vt = np.linalg.svd(Y, full_matrices=False)
    rebuilt = U[:, :r] * d[:r] @ Vt[:r]
    error = np.mean((rebuilt - clean) ** 2)
    figure, axes = canvas(3, sharey=True)
    panels = {"Hidden patterns": clean, "Y: with noise": Y, f"r = {r}: error {error:.2f}": rebuilt}
    for ax, (title, matrix) in zip(axes, panels.items(), strict=True):
        ylabel = "variable" if ax is axes[0] else ""
        lk.plots.heatmap(matrix, title=title, ylabel=ylabel, label=None, limit=5, ax=ax)
    return figure
