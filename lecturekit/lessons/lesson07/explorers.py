"""Explorers for the lesson on latent variables."""

import numpy as np

import lecturekit as lk
from lecturekit.arrays import centre_rows
from lecturekit.classroom.explorer import Choice, Slider, explorer, steps
from lecturekit.plots import NULL, PALETTE, canvas
from lecturekit.plots.style import Chart

__all__ = ["choosing_r", "circular_test", "imprecise_labels"]


@explorer(
    wrong=Slider("Wrong labels", range(0, 9, 2)),
    followers=Slider("Genes that follow L", [10, 20, 50, 100, 200]),
)
def imprecise_labels(wrong: int = 4, followers: int = 100) -> Chart:
    """Recorded labels and PC1 as two estimates of the patients' true state."""
    study = lk.simulate.latent_study(null_share=1 - followers / 1000, rng=0)
    truth, labels = study.L[0], study.L[0].copy()
    labels[[2, 13, 7, 16, 4, 11, 0, 18][:wrong]] *= -1
    pc1 = lk.pca(study.Y, 1).components[0] * np.sqrt(20)
    estimates = {"Recorded labels": labels, "PC1": pc1 * np.sign(pc1 @ truth)}
    figure, axes = canvas(2, sharey=True)
    patients = np.arange(1, 21)
    for ax, (name, estimate), colour in zip(axes, estimates.items(), PALETTE[1:], strict=False):
        ax.step(patients, truth, where="mid", color=NULL, label="true state")
        ax.plot(patients, estimate, "o", color=colour, markersize=8)
        title = f"{name}: correlation {np.corrcoef(estimate, truth)[0, 1]:.2f}"
        ax.set(xlabel="patient", title=title, ylim=(-2.5, 2.5), xticks=[1, 5, 10, 15, 20])
    axes[0].set_ylabel("state")
    axes[0].legend(loc="upper right")
    return figure


@explorer(
    r=Slider("True r", range(6)),
    effect=Slider("Largest coefficient", steps(0.25, 2, 0.25)),
    method=Choice("Method", ["parallel analysis", "Tracy-Widom"]),
)
def choosing_r(r: int = 3, effect: float = 1.0, method: str = "parallel analysis") -> Chart:
    """How many components stand out when each of r latent variables drives 60 of 400 rows."""
    study = lk.simulate.latent_study(
        400, r=max(r, 1), null_share=1 - 0.15 * r, effect=effect, rng=0
    )
    if method == "Tracy-Widom":
        return lk.plots.rank(lk.tracy_widom(study.Y))
    return lk.plots.rank(lk.parallel_analysis(study.Y, B=99, rng=0))


@explorer(m=Slider("Rows of pure noise, m", [10, 30, 100, 300, 1000, 3000]))
def circular_test(m: int = 100) -> Chart:
    """Noise rows tested against their own PC1, and against the PC1 of other noise."""
    sets = centre_rows(np.random.default_rng(0).normal(size=(max(3000 // m, 3), m, 20)))[:100]
    components = [lk.pca(Y, 1).components[0] for Y in sets]
    own = [lk.linear_test(Y, components[k]).pvalues for k, Y in enumerate(sets)]
    other = [lk.linear_test(Y, components[k - 1]).pvalues for k, Y in enumerate(sets)]
    return lk.plots.null_pvalues({"Their own PC1": own, "Another PC1": other})
