"""The explorer for the case study in proteomics."""

from functools import cache, partial
from itertools import product

import numpy as np
from scipy.interpolate import make_smoothing_spline

import lecturekit as lk
from lecturekit.arrays import Array, centre_rows, unit_rows
from lecturekit.classroom.explorer import Choice, Slider, explorer
from lecturekit.plots import canvas
from lecturekit.plots.style import Chart

__all__ = ["optm_smoothing"]

#: The spline's penalties that give these degrees of freedom on days 1, 3, 5, 7, 10 and 14.
PENALTIES = {6: 0.0, 5: 0.5, 4: 2.7, 3: 17.0}
PANELS = ("Real sites", "Shuffled control")


def _prepare(smoother: Array, Y: Array) -> Array:
    return unit_rows(centre_rows(Y)) @ smoother.T


@cache
def _pvalues() -> dict[tuple[int, bool, str], Array]:
    """The p-values for each spline, place of the smoothing and data set."""
    data = lk.datasets.cysteine_optm()
    real, days = np.log2(data.Y[data.sites["selected"]].dropna().to_numpy()), data.time.to_numpy()
    sets = dict(zip(PANELS, (real, np.random.default_rng(0).permuted(real, axis=1)), strict=True))
    test = partial(lk.jackstraw_cluster, n_clusters=5, shuffle="permute", n_init=1, B=30, rng=0)
    pvalues = {}
    for (freedom, penalty), (name, Y) in product(PENALTIES.items(), sets.items()):
        prepare = partial(_prepare, make_smoothing_spline(days, np.eye(6), lam=penalty)(days))
        pvalues[freedom, False, name] = test(prepare(Y)).pvalues
        pvalues[freedom, True, name] = test(Y, preprocess=prepare).pvalues
    return pvalues


@explorer(
    freedom=Slider("Degrees of freedom", {"6 (no smoothing)": 6, "5": 5, "4": 4, "3": 3}),
    inside=Choice("Smooth", {"before the jackstraw": False, "inside every round": True}),
)
def optm_smoothing(freedom: int = 4, inside: bool = False) -> Chart:
    """Membership p-values of the real sites and of a shuffled control."""
    figure, axes = canvas(2, sharey=True)
    for ax, name in zip(axes, PANELS, strict=True):
        p = _pvalues()[freedom, inside, name]
        title = f"{name}: {np.mean(p <= 0.05):.0%} at p ≤ 0.05"
        lk.plots.pvalue_histogram(p, pi0=1, title=title, ax=ax)
    axes[0].set_ylim(0, 320)
    return figure
