"""Explorers for the lesson on resampling."""

from collections.abc import Callable
from functools import cache

import numpy as np
import pandas as pd

import lecturekit as lk
from lecturekit.arrays import Array, centre_rows, unit_rows
from lecturekit.classroom.explorer import Choice, Slider, explorer
from lecturekit.plots import NON_NULL, NULL, PALETTE, REFERENCE, SELECTED, canvas
from lecturekit.plots.style import Chart

__all__ = ["bootstrap_coverage", "bootstrap_worlds", "jackknife_of_a_median", "residuals_or_pairs"]


def _correlation(pairs: Array, axis: int) -> Array:
    standard = unit_rows(centre_rows(np.moveaxis(pairs, axis, -1).copy()))
    return np.vecdot(standard[..., 0, :], standard[..., 1, :])


@cache
def _schools() -> tuple[pd.DataFrame, pd.DataFrame]:
    law = lk.datasets.law_schools()
    return law.X, law.population


@cache
def _real_errors(n: int) -> Array:
    population = _schools()[1].to_numpy()
    samples = np.random.default_rng(0).choice(population, (1500, n))
    return _correlation(samples, 1) - _correlation(population, 0)


@explorer(
    sample=Slider("Sample", range(1, 11)),
    n=Slider("Schools drawn", [8, 15, 30, 60, 200]),
)
def bootstrap_worlds(sample: int = 1, n: int = 15) -> Chart:
    """Errors of samples about the population, beside errors of resamples about one sample.

    Schools are drawn with replacement. Sample 1 of 15 schools is Efron's.
    """
    efron, population = (table.to_numpy() for table in _schools())
    rng = np.random.default_rng(sample)
    drawn = efron if (sample, n) == (1, 15) else rng.choice(population, n)
    real = _real_errors(n)
    result = lk.bootstrap(drawn, _correlation, B=1500, rng=rng)

    figure, (left, right) = canvas(2)
    left.plot(*population.T, "o", color=NULL, alpha=0.5, label="population")
    left.plot(*drawn.T, "s", color=SELECTED, label="sample")
    left.set(xlabel="LSAT", ylabel="GPA", title=f"r = {result.estimate:.2f} in this sample")
    left.legend(loc="lower right")
    lk.plots.histogram(
        {"sample − population": real, "resample − sample": result.replicates - result.estimate},
        bins=np.linspace(-0.9, 0.4, 66),
        xlabel="error in the correlation",
        title=f"True SE {real.std():.2f}, bootstrap SE {result.standard_error:.2f}",
        colors={"sample − population": NULL, "resample − sample": SELECTED},
        ax=right,
    )
    return figure


@cache
def _standard_errors(name: str, n: int) -> dict[str, Array]:
    """Each method's standard error over the true one, in 100 normal samples."""
    statistic = getattr(np, name)
    samples = np.random.default_rng(0).normal(size=(3000, n))
    truth, some = statistic(samples, axis=1).std(), samples[:100]
    # As columns of one table, the samples are all resampled in one call.
    return {
        "jackknife": lk.jackknife(some.T, statistic).standard_error / truth,
        "bootstrap": lk.bootstrap(some.T, statistic, B=200, rng=0).standard_error / truth,
    }


@explorer(
    statistic=Choice("Statistic", ["mean", "median"]),
    n=Slider("Sample size", [10, 30, 100, 200]),
)
def jackknife_of_a_median(statistic: str = "median", n: int = 100) -> Chart:
    """How close each method's standard error comes to the true one, sample after sample."""
    ratios = _standard_errors(statistic, n)
    close = {name: np.mean(np.abs(ratio - 1) < 1 / 3) for name, ratio in ratios.items()}
    figure, ax = canvas(size=(8, 3.4))
    lk.plots.histogram(
        {name: ratio.clip(max=2.99) for name, ratio in ratios.items()},
        bins=np.linspace(0, 3, 31),
        marks={"exactly right": 1},
        xlabel="estimated SE ÷ true SE, in 100 samples (3 or more in the last bar)",
        title="Within a third of the truth: "
        + ", ".join(f"{name} {share:.0%}" for name, share in close.items()),
        ax=ax,
    )
    return figure


POPULATIONS: dict[str, tuple[Callable[..., Array], float]] = {
    "normal": (np.random.Generator.standard_normal, 0.0),
    "skewed": (np.random.Generator.standard_exponential, 1.0),
    "very skewed": (np.random.Generator.lognormal, np.exp(0.5)),
}
STUDIES = 400


@cache
def _studies(population: str, n: int) -> lk.Bootstrap:
    """A column for each study: each has data of its own, and all are resampled in one call."""
    draw, _ = POPULATIONS[population]
    samples = draw(np.random.default_rng(0), size=(n, STUDIES))
    return lk.bootstrap(samples, np.mean, B=999, rng=0)


@explorer(
    population=Choice("Population", POPULATIONS.keys()),
    method=Choice(
        "Interval", {"percentile": "percentile", "basic": "basic", "normal": "normal", "BCa": "bca"}
    ),
    n=Slider("Sample size", [5, 10, 20, 50, 150]),
)
def bootstrap_coverage(
    population: str = "very skewed", method: str = "percentile", n: int = 20
) -> Chart:
    """The 95% intervals for a mean from many studies, and how many contain the true mean."""
    truth = POPULATIONS[population][1]
    low, high = _studies(population, n).interval(method=method)
    kinds = {
        "cover": ((low <= truth) & (truth <= high), NULL),
        "too low": (high < truth, PALETTE[1]),
        "too high": (truth < low, NON_NULL),
    }
    figure, ax = canvas(size=(10, 3.3))
    for name, (which, colour) in kinds.items():
        shown = np.flatnonzero(which[:100])
        label = f"{which.mean():.0%} {name}"
        ax.vlines(shown + 1, low[shown], high[shown], color=colour, linewidth=3, label=label)
    ax.axhline(truth, color=REFERENCE, linewidth=1.5, label="true mean")
    ax.set(xlabel=f"study (the first 100 of {STUDIES})", ylabel="95% interval")
    ax.set_title(f"Promised 95%, delivered {kinds['cover'][0].mean():.0%}")
    ax.set_ylim(truth - 2, truth + 2.5)
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    return figure


def _slope(x: Array, y: Array, axis: int) -> Array:
    centred = x - x.mean(axis, keepdims=True)
    return (centred * y).sum(axis) / (centred**2).sum(axis)


@explorer(
    power=Slider(
        "Noise is largest",
        {"mid-range": -2, "nowhere": 0, "at the ends": 1, "at the far ends": 3},
    ),
    sample=Slider("Sample", range(1, 6)),
)
def residuals_or_pairs(power: int = 1, sample: int = 1) -> Chart:
    """Two bootstrap standard errors of a slope, and the true one, when the noise is unequal."""
    from sklearn.linear_model import LinearRegression

    x = np.linspace(-1, 1, 200)
    noise = 0.1 + (np.abs(x) if power >= 0 else 1 - np.abs(x)) ** abs(power)
    noise /= np.sqrt(np.mean(noise**2))
    y = 2 * x + noise * np.random.default_rng(sample).normal(size=len(x))
    errors = {
        "truth": np.linalg.norm(x * noise) / (x @ x),
        "pairs": lk.bootstrap((x, y), _slope, kind="pairs", B=999, rng=0).standard_error,
        "residual": lk.residual_bootstrap(LinearRegression(), x, y, rng=0).standard_error[1],
    }
    figure, (left, right) = canvas(2)
    left.plot(x, y, ".", x, 2 * x, "--", color=REFERENCE, markerfacecolor=NULL, mew=0, ms=9)
    left.set(xlabel="x", ylabel="y", title="200 points about a line", ylim=(-7, 7))
    lk.plots.bars(
        errors,
        xlabel="standard error of the slope",
        title=", ".join(f"{name} {error:.2f}" for name, error in errors.items()),
        colors={"truth": NULL, "residual": PALETTE[1]},
        ax=right,
    )
    right.set_xlim(0, 0.25)
    return figure
