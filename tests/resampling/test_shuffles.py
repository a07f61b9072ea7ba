import numpy as np
import pytest
from numpy.testing import assert_allclose

import lecturekit as lk
from lecturekit.resampling.shuffles import choose_shuffle, equal_spreads_pvalue, shuffler_for


@pytest.mark.parametrize("name", ["permute", "signs"])
def test_a_shuffled_row_keeps_its_mean_and_variance(name):
    rng = np.random.default_rng(0)
    Y = rng.exponential(size=(40, 15))
    rows = Y.reshape(4, 10, 15)
    shuffled = shuffler_for(Y, name)(rows, rng)
    assert not np.allclose(shuffled, rows)
    assert_allclose(shuffled.mean(axis=-1), rows.mean(axis=-1))
    assert_allclose(shuffled.var(axis=-1), rows.var(axis=-1))


@pytest.mark.parametrize("noise", ["normal", "heavy", "skewed"])
def test_the_test_of_equal_spreads_is_calibrated(noise):
    studies = (
        lk.simulate.latent_study(200, 10, null_share=1, noise=noise, rng=k) for k in range(300)
    )
    assert lk.calibration([equal_spreads_pvalue(study.Y) for study in studies]).pvalue > 0.001


def test_auto_flips_signs_only_for_unequal_columns():
    Y = np.random.default_rng(0).normal(size=(500, 10))
    assert choose_shuffle(Y, "auto")[0] == "permute"
    assert choose_shuffle(Y * np.linspace(2, 1, 10), "auto")[0] == "signs"
