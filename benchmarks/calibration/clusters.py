"""Scenarios for cluster membership."""

from functools import partial
from importlib.util import find_spec

import numpy as np
from scipy.special import fdtrc
from sklearn.cluster import AgglomerativeClustering

import lecturekit as lk
from benchmarks.calibration import Scenario, Trial
from lecturekit.arrays import centre_rows, unit_rows

SLOPING = np.linspace(2, 1, 30)
ONE_NOISY = np.r_[3, np.ones(29)]
# Least squares on a cubic in time: a smoother with four degrees of freedom.
CUBIC = np.vander([1, 3, 5, 7, 10, 14], 4)
SMOOTHER = CUBIC @ np.linalg.pinv(CUBIC)


def smooth(Y):
    return Y @ SMOOTHER


def both_tests(Y, is_null, rng, k, B=15, **options):
    """The naive test regresses each row on its cluster's centre, as if that were known."""
    result = lk.jackstraw_cluster(Y, k, B=B, rng=rng, **options)
    rows = centre_rows(options.get("preprocess", np.asarray)(Y))
    freedom = rows.shape[1] - 2
    if (batch := options.get("covariates")) is not None:
        rows, freedom = rows - np.outer(rows @ batch, batch) / (batch @ batch), freedom - 1
    r2 = np.sum(unit_rows(rows) * unit_rows(result.centers)[result.labels - 1], axis=1) ** 2
    naive = fdtrc(1, freedom, freedom * r2 / (1 + 1e-12 - r2))
    return Trial(is_null, result.pvalues, naive, Y.var(axis=1))


def study(rng, k=3, options=None, **settings):
    data = lk.simulate.spike_and_slab(**{"null_share": 0.5} | settings, rng=rng)
    return both_tests(data.Y, data.is_null, rng, k, **options or {})


def unequal_rows(rng):
    return study(rng, row_sd=rng.uniform(0.5, 2, 400))


def loud_rows(rng, **options):
    return study(rng, options=options, row_sd=rng.lognormal(0, 0.5, 400), null_share=1)


def one_cell_type(rng):
    """Counts of 200 genes in 300 cells, which share only each gene's usual level."""
    cells = np.log1p(rng.poisson(rng.lognormal(0, 1.2, 200), (300, 200)))
    return both_tests(cells, np.ones(300, dtype=bool), rng, 4)


def column_offsets(rng):
    Y = rng.normal(size=(400, 30)) + 0.5 * rng.normal(size=30)
    return both_tests(Y, np.ones(400, dtype=bool), rng, 3)


def batch_effect(rng, null_share):
    data = lk.simulate.spike_and_slab(null_share=null_share, rng=rng)
    batch = np.tile([-1.0, 1.0], 15)
    Y = data.Y + np.outer(2 * rng.normal(size=400), batch)
    return both_tests(Y, data.is_null, rng, 3, covariates=batch)


def planted_cells(rng):
    """With k = 5 the fakes have no cluster of their own, until shuffled rows join them."""
    cells = unit_rows(centre_rows(lk.datasets.blood_cells().X.to_numpy()))
    fakes = rng.permuted(rng.choice(cells, 70, replace=False), axis=1)
    return both_tests(np.vstack([cells, fakes]), np.arange(770) >= 700, rng, 5, B=5)


def smoothed(rng, null_share):
    data = lk.simulate.spike_and_slab(600, 6, 2, null_share=null_share, slab=(2, 4), rng=rng)
    return both_tests(data.Y, data.is_null, rng, 5, preprocess=smooth)


def scenario(method, data, trial, sets, limit=0.058, power=0.6):
    return Scenario(method, data, trial, sets, 5, limit, power)


def variant(method, sets, /, power=0.6, **options):
    """Noise alone and among clusters, with equal columns and with unequal ones."""
    trial = partial(study, options=options)
    noise, sloping = partial(trial, null_share=1), partial(trial, column_sd=SLOPING)
    one_noisy = partial(trial, column_sd=ONE_NOISY)
    return [
        scenario(method, "pure noise, 400 × 30, k = 3", noise, sets // 2),
        scenario(method, "three clusters, half noise", trial, sets, power=power),
        scenario(
            method, "column SDs from 2 to 1, three clusters", sloping, sets // 2, 0.07, power / 3
        ),
        scenario(method, "one noisy column, three clusters", one_noisy, sets // 2, 0.07, power / 3),
        scenario(
            method,
            "one noisy column, pure noise",
            partial(one_noisy, null_share=1),
            sets // 3,
            0.07,
        ),
    ]


kmeans = partial(scenario, "k-means")
SMALL_NOISE_CLUSTER = partial(study, n=100, n_clusters=2, null_share=0.1)

SCENARIOS = [
    *variant("k-means", 120),
    kmeans("sign flips, equal columns", partial(study, options={"shuffle": "signs"}), 80),
    kmeans("a small cluster of noise, 400 × 100", SMALL_NOISE_CLUSTER, 200),
    Scenario("k-means", "700 blood cells and 70 fakes", planted_cells, 20, 2, least_power=0.9),
    kmeans("skewed noise", partial(study, noise="skewed"), 80),
    kmeans("row SDs from 0.5 to 2", unequal_rows, 80),
    kmeans("log-normal row SDs, pure noise", loud_rows, 200),
    kmeans("300 cells of one type, 200 genes", one_cell_type, 30),
    kmeans("column offsets, nothing else", column_offsets, 60),
    kmeans("a batch as covariate", partial(batch_effect, null_share=0.5), 80),
    kmeans("600 × 6 noise, smoothed inside", partial(smoothed, null_share=1), 30),
    kmeans(
        "600 × 6, half noise, smoothed inside", partial(smoothed, null_share=0.5), 40, power=0.2
    ),
    *variant("k-means, a null per cluster", 80, pool=False),
    *variant("mini-batch k-means", 80, method="minibatch"),
    # A medoid carries one row's noise, so both tests find fewer members.
    *(variant("PAM", 80, power=0.36, method="pam") if find_spec("kmedoids") else []),
    *variant("Ward's clustering", 80, method=AgglomerativeClustering()),
]
