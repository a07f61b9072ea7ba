import numpy as np
import pytest
from numpy.testing import assert_allclose

import lecturekit as lk
from lecturekit.arrays import centre_rows
from lecturekit.latent.pca import NO_COVARIATES
from lecturekit.resampling.shuffles import choose_shuffle, equal_spreads_pvalue


@pytest.mark.parametrize("name", ["permute", "signs"])
def test_a_shuffled_row_keeps_its_mean_and_variance(name):
    rng = np.random.default_rng(0)
    rows = rng.exponential(size=(40, 15))
    shuffled = choose_shuffle(centre_rows(rows), name, NO_COVARIATES).apply(rows, rng)
    assert not np.allclose(shuffled, rows)
    assert_allclose(shuffled.mean(axis=-1), rows.mean(axis=-1))
    assert_allclose(shuffled.var(axis=-1), rows.var(axis=-1))


@pytest.mark.parametrize("noise", ["normal", "heavy", "skewed"])
def test_the_test_of_equal_spreads_is_calibrated(noise):
    studies = (
        lk.simulate.latent_study(200, 10, null_share=1, noise=noise, rng=k) for k in range(300)
    )
    assert (
        lk.calibration([equal_spreads_pvalue(centre_rows(study.Y)) for study in studies]).pvalue
        > 0.001
    )


def test_auto_flips_signs_only_for_unequal_columns():
    Y = np.random.default_rng(0).normal(size=(500, 10))
    for spread, name in [(1, "permute"), (np.linspace(2, 1, 10), "signs")]:
        assert choose_shuffle(centre_rows(Y * spread), "auto", NO_COVARIATES).name == name
