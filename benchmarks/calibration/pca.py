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
    return Trial(is_null, result.pvalues, naive.pvalues)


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
    return Trial(data.B[:, 1] == 0, result.pvalues, naive.pvalues)


def column_means(rng):
    data = lk.simulate.latent_study(200, null_share=0.8, rng=rng)
    result = lk.jackstraw_subspace(data.Y, lambda Y: Y.mean(axis=0), B=50, rng=rng)
    return Trial(data.is_null, result.pvalues, lk.linear_test(data.Y, result.latent.T).pvalues)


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
    pca("a batch as covariate, r = 2", partial(batch_effect, r=2, null_share=0.8)),
    pca("a batch as covariate, nothing else", partial(batch_effect, r=1, null_share=1)),
    pca("PC2 adjusted for a stronger PC1", second_component),
    Scenario("Any subspace", "column means, 200 × 20", column_means, 200, 8, least_power=0.2),
]
