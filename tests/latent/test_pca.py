import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.decomposition import PCA

import lecturekit as lk
from benchmarks.calibration.rank_and_counts import RANKS, chosen_ranks
from lecturekit.latent.tracy_widom_law import tracy_widom_tail


@pytest.mark.parametrize(("m", "n", "r"), [(200, 12, 2), (8, 40, 7), (30, 400, 3), (420, 310, 2)])
def test_pca_agrees_with_scikit_learn(m, n, r):
    Y = lk.simulate.latent_study(m, n, r=2, null_share=0.5, rng=0).Y + np.arange(m)[:, None]
    fit, peer = lk.pca(Y, r), PCA(r, svd_solver="full").fit(Y.T)
    assert_allclose(fit.variance_share, peer.explained_variance_ratio_)
    rebuilt = peer.inverse_transform(peer.transform(Y.T)).T - peer.mean_[:, None]
    assert_allclose(fit.loadings @ fit.components, rebuilt, atol=1e-8)
    assert np.all(fit.components.max(axis=1) >= -fit.components.min(axis=1))


def test_a_huge_row_does_not_drown_the_next_component():
    Y = np.random.default_rng(0).normal(size=(50, 12))
    Y[0] *= 1e9
    d = np.linalg.svdvals(Y - Y.mean(axis=1, keepdims=True))
    assert_allclose(lk.pca(Y, 2).singular_values, d[:2], rtol=1e-5)


def test_scaling_labels_and_units():
    Y = pd.DataFrame(np.random.default_rng(1).normal(size=(20, 6)), columns=list("abcdef"))
    standard = Y.sub(Y.mean(axis=1), axis=0).div(Y.std(axis=1), axis=0)
    assert_allclose(lk.pca(Y, 2, scale=True).loadings, lk.pca(standard, 2).loadings)
    assert_allclose(lk.pca(Y * 1e-200, 2).components, lk.pca(Y, 2).components)
    assert list(lk.pca(Y, 2).components.columns) == list("abcdef")
    with pytest.raises(ValueError, match="from 1 to 5"):
        lk.pca(Y, 6)


def test_the_tracy_widom_law_has_its_published_percentiles():
    table = {-3.8954: 0.99, -1.2686: 0.5, 0.4501: 0.1, 0.9793: 0.05, 2.0234: 0.01}
    assert_allclose([tracy_widom_tail(s) for s in table], list(table.values()), atol=5e-5)


METHODS = {
    "parallel analysis": lambda Y, **options: lk.parallel_analysis(Y, B=39, rng=0, **options),
    "Tracy-Widom": lk.tracy_widom,
}


@pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)
class TestRank:
    @pytest.mark.parametrize(("m", "n"), [(150, 8), (10, 60)])
    def test_noise_with_unequal_rows_rarely_has_a_component(self, method, m, n):
        rng = np.random.default_rng(m)
        found = [method(rng.normal(size=(m, n)) * rng.lognormal(size=(m, 1))).r for _ in range(200)]
        # The 99.9th percentile of Binomial(200, 0.05).
        assert np.count_nonzero(found) <= 21

    @pytest.mark.parametrize("spread", [np.linspace(1, 1.5, 20), np.r_[5, np.ones(19)]])
    def test_noise_with_unequal_columns_rarely_has_a_component(self, method, spread):
        noise = np.random.default_rng(0).normal(size=(40, 500, 20)) * spread
        assert np.count_nonzero([method(Y).r for Y in noise]) <= 4

    @pytest.mark.parametrize("r", [1, 2, 4])
    def test_planted_components_are_found(self, method, r):
        studies = [lk.simulate.latent_study(400, r=r, null_share=0.2, rng=k) for k in range(5)]
        results = [method(study.Y) for study in studies]
        assert np.median([result.r for result in results]) == r
        assert np.all(np.diff(results[0].pvalues) >= 0)

    def test_level_and_plot(self, method):
        Y = np.random.default_rng(0).normal(size=(50, 6))
        assert method(Y, level=0.99).r > method(Y).r
        assert method(Y).plot().png()


def test_too_few_rounds_to_find_anything_is_an_error():
    with pytest.raises(ValueError, match="at least 19"):
        lk.parallel_analysis(np.eye(5), B=10)


@pytest.mark.parametrize("name", [name for name, (_, r, _) in RANKS.items() if r == 0])
def test_parallel_analysis_rarely_finds_components_in_noise(name):
    # The full table holds the limit of 10%. Of 12 sets, 4 is the 99.5th percentile at that rate.
    assert np.count_nonzero(chosen_ranks(name, 12)) <= 4


@pytest.mark.parametrize("name", [name for name, (_, r, _) in RANKS.items() if r > 0])
def test_parallel_analysis_misses_no_real_component(name):
    assert chosen_ranks(name, 5).min() >= RANKS[name][1]
