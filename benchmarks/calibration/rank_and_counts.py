"""How often the choice of r is right, and how often tests of null counts give a list."""

from functools import partial

import numpy as np
import pandas as pd

import lecturekit as lk
from benchmarks.calibration import generators

SLOPING, ONE_NOISY = np.linspace(1, 1.5, 40), np.r_[3, np.ones(39)]
DONORS = list("aabbccdd")


def latent(rng, r, m=2000, n=40, **settings):
    null_share = 0.8 if r else 1
    return lk.simulate.latent_study(m, n, r=r or 1, null_share=null_share, rng=rng, **settings).Y


def loud(rng, r):
    return latent(rng, r, row_sd=rng.lognormal(0, 0.5, 2000), effect=2)


def donors(rng, r, spread=1):
    Y = np.repeat(2 * rng.normal(size=(2000, 4)), 2, axis=1) + rng.normal(size=(2000, 8)) * spread
    Y[:500] += r * np.outer(rng.normal(size=500), np.tile([-1, 1], 4))
    return Y


#: For each kind of data: how to draw it, the right r, and any covariates.
RANKS = {
    "pure noise, 2000 × 40": (partial(latent, r=0), 0, None),
    "noise, column SDs from 1 to 1.5": (partial(latent, r=0, column_sd=SLOPING), 0, None),
    "noise, one column three times as noisy": (partial(latent, r=0, column_sd=ONE_NOISY), 0, None),
    "noise, log-normal row SDs": (partial(loud, r=0), 0, None),
    "skewed noise, column SDs from 1 to 1.5": (
        partial(latent, r=0, column_sd=SLOPING, noise="skewed"),
        0,
        None,
    ),
    "two components": (partial(latent, r=2), 2, None),
    "two components, column SDs from 1 to 1.5": (partial(latent, r=2, column_sd=SLOPING), 2, None),
    "one component behind a noisy column": (partial(latent, r=1, column_sd=ONE_NOISY), 2, None),
    "two components, log-normal row SDs": (partial(loud, r=2), 2, None),
    "four donors as covariate, 2000 × 8": (partial(donors, r=0), 0, DONORS),
    "four donors, unequal columns": (partial(donors, r=0, spread=np.linspace(1, 2, 8)), 0, DONORS),
    "four donors and a treatment": (partial(donors, r=1), 1, DONORS),
}


def chosen_ranks(name, sets, shuffle="auto"):
    draw, _, covariates = RANKS[name]
    options = {"B": 39, "covariates": covariates, "shuffle": shuffle}
    return np.array(
        [lk.parallel_analysis(draw(rng), rng=rng, **options).r for rng in generators(name, sets)]
    )


def rank_table(share=1.0):
    rows, sets = [], round(100 * share)
    for name, (_, r, _) in RANKS.items():
        default, permuting = (chosen_ranks(name, sets, shuffle) for shuffle in ("auto", "permute"))
        shares = (f"{np.mean(found == r):.0%}" for found in (default, permuting))
        rows.append([name, sets, r, *shares, f"{default.min()} to {default.max()}"])
    columns = ["Data", "Data sets", "Right r", "Right", "Right if permuting", "Range of r"]
    return pd.DataFrame(rows, columns=columns)


def poisson(rng, n, mean):
    return rng.poisson(mean, (n, 3000))


def overdispersed(rng, n, log_mean, size):
    means = rng.lognormal(log_mean, 1.5, 3000)
    return rng.negative_binomial(size, size / (size + means), (n, 3000))


#: For each kind of counts: how to draw 3000 null features, and the sizes of the two classes.
COUNTS = {
    "3 against 3, Poisson with mean 0.5": (partial(poisson, mean=0.5), 3, 3),
    "3 against 3, overdispersed": (partial(overdispersed, log_mean=1, size=5), 3, 3),
    "15 against 400, Poisson with mean 0.03": (partial(poisson, mean=0.03), 15, 400),
    "15 against 400, overdispersed and sparse": (
        partial(overdispersed, log_mean=-3, size=1),
        15,
        400,
    ),
}
TESTS = {
    "anova": lk.anova,
    "kruskal": lk.kruskal,
    "mann_whitney": lk.mann_whitney,
    "pearson": lk.pearson,
    # Its categories are no count, one, and more.
    "chi_squared": lambda X, y, **options: lk.chi_squared(np.minimum(X, 1), y, **options),
    "linear_test": lambda X, y, **options: lk.linear_test(X.T, y, **options),
}


def false_lists(name, test, sets, **options):
    """The share of null studies with any feature at q ≤ 0.05."""
    draw, cases, controls = COUNTS[name]
    y = np.arange(cases + controls) < cases
    results = (
        TESTS[test](np.log1p(draw(rng, len(y))), y, **options) for rng in generators(name, sets)
    )
    return np.mean([np.any(result.qvalues <= 0.05) for result in results])


def counts_table(share=1.0):
    rows, sets = [], round(200 * share)
    for name in COUNTS:
        lists = (f"{false_lists(name, test, sets):.1%}" for test in TESTS)
        rows.append([name, sets, *lists, f"{false_lists(name, 'anova', sets, cautious=False):.1%}"])
    return pd.DataFrame(rows, columns=["Null counts", "Studies", *TESTS, "Textbook ANOVA"])
