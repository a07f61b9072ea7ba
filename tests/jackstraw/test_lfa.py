"""The jackstraw for logistic factors. Its level and power are in the calibration scenarios."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

import lecturekit as lk
from lecturekit.jackstraw import lfa
from lecturekit.latent.genotypes import common_likelihood, genotype_counts
from lecturekit.latent.lfa import principal_components

SHUFFLES = ["permute", "weighted", "alleles"]


@pytest.fixture(scope="module")
def G():
    return lk.simulate.admixed(300, 40, fst=0.2, null_share=0.5, missing=0.05, rng=0).G


def shuffler(G, name):
    return lfa.choose_genotype_shuffle(principal_components(G, 1), name).apply


@pytest.mark.parametrize(
    ("n", "null_share", "missing"), [(40, 1, 0), (60, 0.5, 0.1), (320, 0.5, 0)]
)
def test_a_round_equals_a_fresh_analysis_in_double_precision(n, null_share, missing, record_rounds):
    G = lk.simulate.admixed(400, n, null_share=null_share, missing=missing, rng=2).G
    calls = record_rounds(lfa)
    null = lk.jackstraw_lfa(G, 2, shuffle="permute", s=40, B=1, rng=0).null
    (((G, rows),),) = calls
    likelihood = common_likelihood(genotype_counts(G[rows]))
    fresh = -2 * likelihood * lk.pseudo_r2(G, lk.lfa(G, 2)).mcfadden[rows]
    assert_allclose(null, fresh, atol=1e-3)


@pytest.mark.parametrize("name", SHUFFLES)
def test_shuffles_keep_counts_and_missing_calls(name):
    rng = np.random.default_rng(0)
    G = rng.binomial(2, rng.beta(0.3, 0.3, (4000, 1)), (4000, 30)).astype(np.int8)
    G[rng.uniform(size=G.shape) < rng.uniform(size=(4000, 1))] = -1
    G = G[np.count_nonzero(genotype_counts(G), axis=1) > 1]
    shuffled = shuffler(G, name)(G, rng)
    assert shuffled.dtype == np.int8
    assert_array_equal(shuffled < 0, G < 0)
    assert_array_equal(shuffled.sum(axis=1), G.sum(axis=1))
    assert np.array_equal(np.sort(shuffled), np.sort(G)) == (name != "alleles")


def test_every_order_is_equally_likely():
    G = np.tile(np.int8([0, -1, 1, 2, 2]), (6000, 1))
    orders = lfa.permute_genotypes(G, np.random.default_rng(0))
    counts = np.unique(orders, axis=0, return_counts=True)[1]
    assert len(counts) == 12
    assert stats.chisquare(counts).pvalue > 0.001


def test_weighted_snps_look_like_each_individuals_own():
    inbred = np.arange(60) < 15
    G = lk.simulate.admixed(4000, 60, null_share=1, inbreeding=0.5 * inbred, rng=0).G
    G = np.where(G.mean(axis=1, keepdims=True) > 1, 2 - G, G)  # so that a drift in means would show
    G = G[G.any(axis=1)]
    shuffled = shuffler(G, "auto")(G, np.random.default_rng(0))
    for people in (inbred, ~inbred):
        for copies in range(3):
            shares = [np.mean(calls[:, people] == copies) for calls in (shuffled, G)]
            assert shares[0] == pytest.approx(shares[1], abs=0.01)


@pytest.mark.parametrize(
    ("settings", "chosen"),
    [
        ({}, "permute"),
        ({"fst": [0.01, 0.1, 0.4]}, "permute"),
        ({"missing": np.linspace(0, 0.4, 60)}, "permute"),
        ({"inbreeding": np.linspace(0, 0.3, 60)}, "weighted"),
        ({"inbreeding": np.eye(60)[0]}, "weighted"),
    ],
)
def test_auto_tells_inbreeding_from_drift_and_missing_calls(settings, chosen):
    G = lk.simulate.admixed(1000, 60, admixture=0, rng=0, **settings).G
    assert lk.jackstraw_lfa(G, 2, B=1, rng=0).shuffle == chosen


def test_shuffling_alleles_is_calibrated_only_without_inbreeding():
    def level(inbreeding):
        G = lk.simulate.admixed(5000, 40, null_share=1, inbreeding=inbreeding, rng=0).G
        return np.mean(lk.jackstraw_lfa(G, 1, shuffle="alleles", B=10, rng=0).pvalues <= 0.05)

    assert level(0) == pytest.approx(0.05, abs=0.013)  # three standard errors
    assert level(0.3) > 0.07


def test_every_argument_can_change_the_result(G):
    def pvalues(**changes):
        return lk.jackstraw_lfa(G, **{"r": 2, "B": 4, "rng": 0} | changes).pvalues

    changes = [{"r": 1}, {"components": 1}, {"components": [2]}, {"s": 1}, {"B": 5}, {"rng": 1}]
    changes += [{"shuffle": name} for name in SHUFFLES]
    assert len({pvalues(**change).tobytes() for change in changes}) == len(changes)
    assert_array_equal(pvalues(B=50, n_jobs=2), pvalues(B=50))


def test_awkward_snps_rank_last_and_a_separated_one_first():
    G = lk.simulate.admixed(200, 40, populations=2, admixture=0, rng=0).G
    G = np.vstack([G, np.repeat([[0], [1], [2], [-1]], 40, axis=1), np.repeat([0, 2], 20)])
    table = pd.DataFrame(G).add_prefix("rs", axis="index")
    for name in SHUFFLES:
        result = lk.jackstraw_lfa(table, 1, shuffle=name, B=10, rng=0)
        assert np.isfinite(result.to_frame()).all(axis=None) and np.isfinite(result.null).all()
        assert (result.pvalues["rs200":"rs203"] == 1).all()
        assert result.statistic.idxmax() == "rs204"
    assert "205 SNPs against LF1 of 40 individuals" in repr(pickle.loads(pickle.dumps(result)))


@pytest.mark.parametrize("name", SHUFFLES)
def test_tiny_and_fully_inbred_data_work(G, name):
    for data in (G[:4], G[:, :3], 2 * (G > 0)):
        p = lk.jackstraw_lfa(data, 1, shuffle=name, B=30, rng=0).pvalues
        assert np.all((p > 0) & (p <= 1))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"r": 39}, "from 1 to 38"),
        ({"r": 1, "components": [2]}, "from 1 to 1"),
        ({"r": 1, "components": [0]}, "from 1 to 1"),
        ({"r": 1, "shuffle": "signs"}, "'weighted'"),
        ({"r": 1, "s": 300}, "must stay unshuffled"),
    ],
)
def test_limits_are_named(G, options, words):
    with pytest.raises(ValueError, match=words):
        lk.jackstraw_lfa(G, **options)


def test_pnv_zeroes_the_smallest_coefficients_and_leaves_the_others(G):
    shrunk = lk.shrunken_lfa(pd.DataFrame(G), 2, B=20, rng=0)
    fit = lk.lfa(G, 2)
    emptied = ~shrunk.coefficients.any(axis=1).to_numpy()
    assert_array_equal(shrunk.intercepts[~emptied], fit.intercepts[~emptied])
    overall = np.mean(G[emptied], axis=1, where=G[emptied] >= 0) / 2
    assert_allclose(shrunk.frequencies()[0][emptied], overall, atol=1e-12)
    for k, test in enumerate(shrunk.tests):
        alone = lk.jackstraw_lfa(G, 2, components=k + 1, B=20, rng=0)
        assert_array_equal(test.pvalues, alone.pvalues)
        expected = fit.coefficients[:, k].copy()
        expected[np.argsort(abs(expected))[: round(300 * test.pi0)]] = 0
        assert_array_equal(shrunk.coefficients.iloc[:, k], expected)
    assert np.all(lk.pseudo_r2(G, shrunk).mcfadden <= lk.pseudo_r2(G, fit).mcfadden + 1e-9)


def test_pnv_brings_the_frequencies_of_null_snps_closer_to_the_truth():
    study = lk.simulate.admixed(1000, 60, fst=0.3, null_share=0.8, rng=0)
    shrunk = lk.shrunken_lfa(study.G, 2, B=20, rng=0)
    after, before = (
        np.mean((fit.frequencies() - study.frequencies())[study.is_null] ** 2)
        for fit in (shrunk, shrunk.unshrunken)
    )
    assert after < before


def test_pnv_keeps_the_coefficients_when_every_snp_differs():
    rng = np.random.default_rng(0)
    G = rng.binomial(2, np.repeat([0.25, 0.75], 30), (1200, 60))
    shrunk = lk.shrunken_lfa(G, 1, B=5, rng=0)
    assert shrunk.tests[0].pi0 < 0.01
    assert np.mean(shrunk.coefficients != 0) > 0.99
