"""What is built on the jackstraw for PCA: any subspace, shrunken loadings and the selector."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import lecturekit as lk

STUDY = lk.simulate.latent_study(300, 12, r=2, null_share=0.7, effect=3, rng=0)


def two_components(Y):
    return np.linalg.svd(Y, full_matrices=False).Vh[:2]


def test_a_subspace_from_the_svd_is_the_jackstraw_for_pca():
    batch = np.tile([-1, 1], 6) / np.sqrt(12)
    options = {"components": [2], "covariates": batch, "B": 1, "rng": 0}
    general = lk.jackstraw_subspace(
        STUDY.Y + 5, lambda Y: two_components(Y - np.outer(Y @ batch, batch)), **options
    )
    special = lk.jackstraw_pca(STUDY.Y, 2, **options)
    assert_allclose(general.statistic, special.statistic)
    assert_allclose(general.null, special.null)
    assert_allclose(abs(general.effect), abs(special.effect))


def test_a_subspace_can_see_raw_values_and_cannot_change_them():
    def greedy_mean(Y):
        assert Y.min() > 0
        Y **= 2
        return Y.mean(axis=0)

    Y = np.exp(STUDY.Y / 4)
    result = lk.jackstraw_subspace(Y, greedy_mean, center=False, B=3, rng=0)
    assert_array_equal(Y, np.exp(STUDY.Y / 4))
    assert_allclose(result.statistic, lk.linear_test(Y, np.mean(Y**2, axis=0)).statistic)


def test_a_fit_of_the_wrong_shape_is_explained():
    with pytest.raises(ValueError, match=r"12 columns; it returned shape \(12, 2\)"):
        lk.jackstraw_subspace(STUDY.Y, lambda Y: two_components(Y).T)


def test_pnv_and_pip_follow_their_definitions():
    shrunk = lk.shrunken_loadings(STUDY.Y, 2, rng=0)
    for k, test in enumerate(shrunk.tests):
        kept = shrunk.pnv[:, k] != 0
        assert f"against PC{k + 1} of 12 columns, adjusted for PC{2 - k}" in test.tested
        assert np.sum(~kept) == round(300 * shrunk.pi0[k])
        assert test.statistic[kept].min() > test.statistic[~kept].max()
        assert_array_equal(shrunk.pnv[kept, k], shrunk.loadings[kept, k])
        assert_allclose(shrunk.pip[:, k], shrunk.loadings[:, k] * test.pip)


def test_shrinking_brings_loadings_closer_to_the_truth():
    errors = []
    for seed in range(10):
        study = lk.simulate.latent_study(null_share=0.8, effect=1.5, rng=seed)
        shrunk = lk.shrunken_loadings(study.Y, 1, rng=seed)
        truth = study.B @ study.L @ shrunk.components.T
        errors.append(
            [np.mean((b - truth) ** 2) for b in (shrunk.loadings, shrunk.pnv, shrunk.pip)]
        )
    plain, pnv, pip = np.mean(errors, axis=0)
    assert pip < pnv < plain


def test_the_selector_is_the_jackstraw_of_the_transpose():
    selector = lk.JackstrawSelector(2, fdr=0.1, random_state=0).fit(STUDY.Y.T)
    assert_array_equal(selector.get_support(), lk.jackstraw_pca(STUDY.Y, 2, rng=0).qvalues <= 0.1)
    assert selector.get_support()[~STUDY.is_null].mean() > 0.5


def test_the_simulator_tells_the_truth():
    study = lk.simulate.latent_study(rng=0)
    assert_array_equal(study.L, [[-1] * 10 + [1] * 10])
    assert 0 < study.B[:50].min() < study.B.max() < 1
    assert_array_equal(study.is_null, np.arange(1000) >= 50)
    for noise in ("normal", "heavy", "skewed"):
        varied = lk.simulate.latent_study(
            5000, r=3, latent="sinusoidal", noise=noise, row_sd=2, rng=0
        )
        assert_allclose(varied.L @ varied.L.T, 20 * np.eye(3), atol=1e-9)
        assert (varied.Y - varied.B @ varied.L).std() == pytest.approx(2, rel=0.03)
