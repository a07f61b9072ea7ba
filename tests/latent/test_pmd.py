"""The penalized matrix decomposition and sparse PCA."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import optimize, sparse

import lecturekit as lk
from lecturekit.latent.pmd import bounded_direction

both = pytest.mark.parametrize("method", [lk.pmd, lk.sparse_pca])


def planted(seed=0):
    Y = np.random.default_rng(seed).normal(size=(200, 20))
    Y[:20] += np.repeat([1.5, -1.5], 10)
    return Y


def assert_recorded(result, d, counts, peaks, heights):
    u = np.abs(result.loadings.to_numpy()) / result.singular_values
    assert_allclose(result.singular_values, d, rtol=1e-5)
    assert np.count_nonzero(u, axis=0).tolist() == counts
    assert u.argmax(axis=0).tolist() == peaks
    assert_allclose(u.max(axis=0), heights, atol=1e-5)


# Recorded from PMA 1.2.3 with niter = 2000, on Golub's samples × centred genes.
def test_sparse_pca_equals_r_pma():
    result = lk.sparse_pca(lk.datasets.golub().X.T, 3, c=5)
    d, heights = [33.32875, 31.77057, 25.66382], [0.4342143, 0.3860546, 0.4747387]
    assert_recorded(result, d, [49, 63, 79], [2064, 2876, 4], heights)
    assert_allclose(result.variance_share.cumsum(), [0.0288086, 0.05498755, 0.07207828], rtol=1e-3)


def test_pmd_equals_r_pma():
    result = lk.pmd(lk.datasets.golub().X.T, 3, c1=8, c2=3)
    d, heights = [36.67919, 36.70328, 26.27562], [0.2740646, 0.3309467, 0.3126601]
    assert_recorded(result, d, [113, 138, 142], [828, 2876, 4], heights)
    assert np.count_nonzero(result.components, axis=1).tolist() == [20, 17, 13]


@pytest.mark.parametrize("scale", [False, True])
def test_with_no_bound_it_is_pca(scale):
    result = lk.pmd(planted(), 3, c1=200**0.5, c2=20**0.5, scale=scale)
    reference = lk.pca(planted(), 3, scale=scale)
    for name in ("components", "loadings", "singular_values", "variance_share"):
        assert_allclose(getattr(result, name), getattr(reference, name), atol=1e-8)


@pytest.mark.parametrize("seed", range(20))
def test_a_direction_reaches_the_dual_bound_even_with_ties(seed):
    rng = np.random.default_rng(seed)
    a = rng.integers(-3, 4, size=30).astype(float) if seed % 2 else rng.normal(size=30)
    c = rng.uniform(1, 5)
    u = bounded_direction(a, c)
    assert np.abs(u).sum() <= c + 1e-9
    assert u @ u <= 1 + 1e-9

    def dual(threshold):
        return c * threshold + np.linalg.norm(np.maximum(np.abs(a) - threshold, 0))

    best = optimize.minimize_scalar(dual, bounds=(0, np.abs(a).max()), options={"xatol": 1e-9})
    assert u @ a == pytest.approx(best.fun, rel=1e-6)


@both
def test_shares_of_variance_are_what_the_components_remove(method):
    Y = planted()
    result, centred = method(Y, 3), Y - Y.mean(axis=1, keepdims=True)
    left = np.sum((centred - result.loadings @ result.components) ** 2) / np.sum(centred**2)
    assert result.variance_share.sum() == pytest.approx(1 - left)


@pytest.mark.parametrize("seed", range(3))
def test_finds_the_planted_rows(seed):
    used = np.flatnonzero(lk.sparse_pca(planted(seed), c=4).loadings)
    assert len(used) >= 16
    assert np.mean(used < 20) > 0.9


def test_nearly_tied_patterns_settle_in_few_steps(monkeypatch):
    Y, bounds = np.random.default_rng(0).normal(size=(5000, 50)), []
    monkeypatch.setattr(
        "lecturekit.latent.pmd.bounded_direction",
        lambda a, c: bounds.append(c) or bounded_direction(a, c),
    )
    result = lk.pmd(Y)
    assert 0 < len(bounds) < 600  # Plain alternation needs 1200.
    u = bounded_direction((Y - Y.mean(axis=1, keepdims=True)) @ result.components[0], max(bounds))
    assert_allclose(result.loadings[:, 0], result.singular_values * u, atol=1e-6)


def test_copies_constants_and_exhausted_data_give_finite_answers():
    Y = np.array([[3.0, 0, -3, 0]] * 3 + [[7.0] * 4])
    result = lk.sparse_pca(Y, 3, c=1)
    assert_allclose(np.abs(result.loadings[:, 0]), [18**0.5] * 3 + [0])
    assert_allclose(result.variance_share, [1, 0, 0], atol=1e-12)


@both
def test_units_and_containers_do_not_matter(method):
    Y = np.round(10 * planted())
    reference = method(Y, 2)
    for unit in (1e-200, 1e200):
        assert_allclose(method(unit * Y, 2).loadings / unit, reference.loadings, atol=1e-5)
    nullable = pd.DataFrame(Y).astype("Int64")
    for data in (Y.astype("float32"), Y.astype(int).tolist(), sparse.csr_array(Y), nullable):
        assert_allclose(method(data, 2).loadings, reference.loadings, atol=1e-5)
    assert_array_equal(Y, np.round(10 * planted()))


def test_labels_summary_and_plot():
    Y = pd.DataFrame(planted()[:3], index=["<b>x</b>", "$a$", "=1+1"])
    result = lk.pmd(Y, 2)
    assert result.loadings.index.equals(Y.index)
    assert list(result.components.index) == ["SC1", "SC2"]
    assert "3 rows and 20 columns" in repr(result)
    assert result.plot().png().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"r": 20}, "r must be .* 1 to 19"),
        ({"c1": 0.5}, "c1 must be a number from 1 to √200"),
        ({"c2": 5}, "c2 must be a number from 1 to √20"),
        ({"c1": np.nan}, "c1 must be"),
    ],
)
def test_impossible_settings_name_their_limit(settings, message):
    with pytest.raises(ValueError, match=message):
        lk.pmd(planted(), **settings)


@both
def test_a_missing_value_is_located(method):
    Y = planted()
    Y[4, 2] = np.nan
    with pytest.raises(ValueError, match="row 4, column 2"):
        method(Y)
