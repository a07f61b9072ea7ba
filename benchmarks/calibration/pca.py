"""Scenarios for principal components."""

from functools import partial

import numpy as np

import lecturekit as lk
from benchmarks.calibration import Scenario, Trial

SLOPING = np.linspace(2, 1, 20)
ONE_NOISY = np.r_[3, np.ones(19)]


def both_tests(Y, is_null, rng, r=1, **options):
    result = lk.jackstraw_pca(Y, r, rng=rng, **options)
    naive = lk.linear_test(Y, result.latent.T, covariates=options.get("covariates"))
    return Trial(is_null, result.pvalues, naive.pvalues, Y.var(axis=1))


def study(rng, r=1, **settings):
    data = lk.simulate.latent_study(r=r, rng=rng, **settings)
    return both_tests(data.Y, data.is_null, rng, r)


def r_chosen(rng):
    data = lk.simulate.latent_study(null_share=0.8, effect=2, column_sd=ONE_NOISY, rng=rng)
    return both_tests(data.Y, data.is_null, rng, r=None)


def unequal_rows(rng):
    return study(rng, row_sd=rng.uniform(0.5, 2, 1000), effect=2)


def batch_effect(rng, r, null_share):
    data = lk.simulate.latent_study(null_share=null_share, rng=rng)
    batch = np.tile([-1.0, 1.0], 10)
    Y = data.Y + np.outer(rng.normal(size=1000) * (rng.uniform(size=1000) < 0.2), batch)
    return both_tests(Y, data.is_null, rng, r, covariates=batch)


def second_component(rng):
    data = lk.simulate.latent_study(r=2, null_share=0.8, rng=rng)
    Y = data.Y + 2 * np.outer(data.B[:, 0], data.L[0])
    result = lk.jackstraw_pca(Y, 2, components=2, rng=rng)
    naive = lk.linear_test(Y, result.latent[1], covariates=result.latent[0])
    return Trial(data.B[:, 1] == 0, result.pvalues, naive.pvalues, Y.var(axis=1))


def loud_rows(rng, **settings):
    return study(rng, row_sd=rng.lognormal(0, 0.5, 1000), **settings)


def raw_counts(rng):
    """Overdispersed counts of 1000 genes in 60 cells. A tenth of the genes mark half the cells."""
    means = rng.lognormal(-1, 1.5, (1000, 1)) * np.ones(60)
    means[:50, :30] *= 2.5
    means[50:100, 30:] *= 2.5
    Y = np.log1p(rng.negative_binomial(2, 2 / (2 + means)))
    return both_tests(Y[Y.any(axis=1)], (np.arange(1000) >= 100)[Y.any(axis=1)], rng)


def paired(rng, spread):
    """Four donors, each measured twice, and nothing else."""
    donors = np.repeat(2 * rng.normal(size=(1000, 4)), 2, axis=1)
    Y = donors + rng.normal(size=(1000, 8)) * spread
    return both_tests(Y, np.ones(1000, dtype=bool), rng, covariates=list("aabbccdd"))


def noisy_column_in_a_batch(rng):
    Y = rng.normal(size=(1000, 20)) * ONE_NOISY
    return both_tests(Y, np.ones(1000, dtype=bool), rng, covariates=np.arange(20) % 4 == 0)


def column_means(rng, loud=False):
    row_sd = rng.lognormal(0, 0.5, 200) if loud else 1
    data = lk.simulate.latent_study(200, null_share=0.8, row_sd=row_sd, rng=rng)
    result = lk.jackstraw_subspace(data.Y, lambda Y: Y.mean(axis=0), B=50, rng=rng)
    naive = lk.linear_test(data.Y, result.latent.T)
    return Trial(data.is_null, result.pvalues, naive.pvalues, data.Y.var(axis=1))


def pca(data, trial, limit=0.058, power=0.2):
    return Scenario("PCA", data, trial, 200, 8, limit, power)


SCENARIOS = [
    pca("the lecture's study, 1000 × 20", study),
    pca("pure noise", partial(study, null_share=1)),
    pca("100 × 20, 80% null", partial(study, m=100, null_share=0.8)),
    pca("sinusoidal", partial(study, latent="sinusoidal")),
    pca("three latent variables", partial(study, r=3, null_share=0.85)),
    pca("heavy tails", partial(study, noise="heavy")),
    pca("skewed noise", partial(study, noise="skewed")),
    pca("row SDs from 0.5 to 2", unequal_rows),
    pca("log-normal row SDs", partial(loud_rows, effect=2)),
    pca("log-normal row SDs, pure noise", partial(loud_rows, null_share=1)),
    pca("log-normal row SDs, pure noise, r = 3", partial(loud_rows, null_share=1, r=3)),
    pca("logs of sparse counts, 1000 × 60", raw_counts),
    pca("column SDs from 2 to 1", partial(study, column_sd=SLOPING), 0.07, 0),
    pca(
        "column SDs from 2 to 1, pure noise", partial(study, column_sd=SLOPING, null_share=1), 0.07
    ),
    pca(
        "column SDs from 2 to 1, strong signal",
        partial(study, null_share=0.8, effect=2, column_sd=SLOPING),
        0.07,
    ),
    pca("one noisy column, strong signal, r chosen", r_chosen, 0.07),
    pca("one column three times as noisy", partial(study, column_sd=ONE_NOISY), 0.07, 0),
    pca("one noisy column, pure noise", partial(study, column_sd=ONE_NOISY, null_share=1), 0.07),
    pca("one column ten times as noisy", partial(study, column_sd=np.r_[10, np.ones(19)]), 0.07, 0),
    pca("a batch as covariate, r = 1", partial(batch_effect, r=1, null_share=0.8)),
    pca("a batch as covariate, r = 2", partial(batch_effect, r=2, null_share=0.8)),
    pca("a batch as covariate, nothing else", partial(batch_effect, r=1, null_share=1)),
    pca("a batch as covariate, one noisy column", noisy_column_in_a_batch, 0.07),
    pca("four donors as covariate, 1000 × 8", partial(paired, spread=1)),
    pca(
        "four donors as covariate, unequal columns",
        partial(paired, spread=np.linspace(1, 2, 8)),
        0.07,
    ),
    pca("PC2 adjusted for a stronger PC1", second_component),
    Scenario("Any subspace", "column means, 200 × 20", column_means, 200, 8, least_power=0.2),
    Scenario("Any subspace", "log-normal row SDs", partial(column_means, loud=True), 200, 8),
]
