"""Bootstrapped principal components against a plain loop and against theory."""

import numpy as np
import pandas as pd
import pytest

import lecturekit as lk
from lecturekit.latent.variability import align
from lecturekit.rounds import repeat


def two_patterns(m, n):
    rng = np.random.default_rng(0)
    return rng.normal(size=(m, 2)) * [4, 2] @ rng.normal(size=(2, n)) + rng.normal(size=(m, n))


@pytest.mark.parametrize("scale", [False, True])
@pytest.mark.parametrize("shape", [(6, 30), (60, 15)])
def test_equals_a_plain_loop_on_the_same_resamples(shape, scale):
    Y, B = two_patterns(*shape), 60
    result = lk.pca_variability(Y, 2, scale=scale, B=B, rng=0)
    loadings = lk.pca(Y, 2, scale=scale).loadings
    np.testing.assert_allclose(result.directions, loadings / np.linalg.norm(loadings, axis=0))

    resamples = repeat(lambda rng: rng.integers(shape[1], size=shape[1]), B, 0, 1, "", numbers=1)
    fits = [lk.pca(Y[:, columns], 4, scale=scale) for columns in resamples]
    aligned = [align((fit.loadings / fit.singular_values).T, result.directions.T) for fit in fits]
    found, ranks = map(np.array, zip(*aligned, strict=True))
    shares = [fit.variance_share[rank] for fit, rank in zip(fits, ranks, strict=True)]
    np.testing.assert_allclose(result.variance_share, shares)
    np.testing.assert_allclose(result.standard_error, found.std(axis=0, ddof=1).T)
    ends = np.quantile(found, [0.1, 0.9], axis=0, method="weibull").mT
    np.testing.assert_allclose(result.interval(0.8), ends, atol=1e-9)


def test_alignment_undoes_signs_and_order():
    found, ranks = align(np.array([[0, -1.0, 0], [0, 0, 1], [-1, 0, 0]]), np.eye(3)[:2])
    np.testing.assert_array_equal(found, np.eye(3)[:2])
    assert ranks.tolist() == [2, 0]


def test_errors_agree_with_andersons_formula():
    variances, n = np.array([9, 3, 1]), 3000
    Y = np.sqrt(variances)[:, None] * np.random.default_rng(0).normal(size=(3, n))
    result = lk.pca_variability(Y, 1, rng=0)
    theory = np.sqrt(9 * variances[1:] / (9 - variances[1:]) ** 2 / n)
    np.testing.assert_allclose(result.standard_error[1:, 0], theory, rtol=0.15)


def test_components_of_equal_size_swap_and_turn():
    Y = np.array([[5], [1], [1]]) * np.random.default_rng(0).normal(size=(3, 200))
    result = lk.pca_variability(Y, 2, rng=0)
    assert result.swapped["PC1"] == 0 < result.swapped["PC2"]
    assert result.angles["PC2"].median() > 5 * result.angles["PC1"].median()
    assert result.plot().png().startswith(b"\x89PNG")


def test_labels_units_workers_and_a_constant_row():
    Y = pd.DataFrame(two_patterns(5, 20), list("abcde"))
    right = lk.pca_variability(Y, 2, B=99, rng=0)
    Y.loc["flat"] = 3.0
    found = lk.pca_variability(Y * 1e200, 2, B=99, rng=0, n_jobs=2)
    pd.testing.assert_frame_equal(found.standard_error[:5], right.standard_error)
    assert found.interval().high.loc["flat"].abs().max() < 1e-12


def test_limits_are_explained():
    with pytest.raises(ValueError, match="from 1 to 4"):
        lk.pca_variability(two_patterns(20, 5), 5)
    with pytest.raises(ValueError, match="at most 1"):
        lk.pca_variability(np.outer([1, 2, 3], np.arange(9)), 2)
    with pytest.raises(ValueError, match="NaN"):
        lk.pca_variability([[1, np.nan, 2], [1, 2, 3]], 1)
    with pytest.raises(MemoryError, match="GB"):
        lk.pca_variability(two_patterns(20, 5), 1, B=10**12)
