import warnings

import numpy as np
import pandas as pd
import pytest
from sklearn.decomposition import FastICA

import lecturekit as lk


@pytest.fixture(scope="module")
def study():
    return lk.simulate.mixed_signals(rng=0)


@pytest.mark.parametrize("seed", range(8))
def test_recovers_the_signals_in_order_of_variance(seed):
    study = lk.simulate.mixed_signals(rng=seed)
    fit = lk.ica(study.Y, 3)
    assert fit.converged
    assert np.abs(np.corrcoef(study.L, fit.components)[:3, 3:]).diagonal().min() > 0.85
    assert np.all(np.diff(fit.variance_share) < 0)
    assert np.allclose(fit.components.max(axis=1), np.abs(fit.components).max(axis=1))


def test_agrees_with_scikit_learns_own_whitening_and_random_start(study):
    theirs = FastICA(3, tol=1e-10, random_state=0).fit_transform(study.Y.T).T
    matches = np.abs(np.corrcoef(lk.ica(study.Y, 3).components, theirs)[:3, 3:]).max(axis=1)
    assert np.allclose(matches, 1, atol=1e-5)


def test_unmixes_when_the_principal_components_lie_exactly_between_the_signals():
    L = lk.simulate.mixed_signals(n=2000, sources=["sine", "sine"], rng=0).L
    components = lk.ica([[2, 1], [1, 2]] @ L, 2).components
    assert np.abs(np.corrcoef(components, L)[:2, 2:]).max(axis=1).min() > 0.99


@pytest.mark.parametrize("scale", [False, True])
@pytest.mark.parametrize("r", [1, 3])
def test_fits_what_pca_fits(study, r, scale):
    ica, pca = lk.ica(study.Y, r, scale=scale), lk.pca(study.Y, r, scale=scale)
    assert np.allclose(ica.components @ ica.components.T, np.eye(r))
    assert np.allclose(ica.loadings @ ica.components, pca.loadings @ pca.components)
    assert np.isclose(ica.variance_share.sum(), pca.variance_share.sum())


@pytest.mark.parametrize("unit", [1e-200, -1, 1e200])
def test_units_do_not_matter(study, unit):
    assert np.allclose(lk.ica(study.Y * unit, 3).components, lk.ica(study.Y, 3).components)


def test_labels_are_kept(study):
    frame = pd.DataFrame(study.Y).add_prefix("t").add_prefix("sensor ", axis=0)
    fit = lk.ica(frame, 2)
    assert fit.components.index.tolist() == fit.loadings.columns.tolist() == ["IC1", "IC2"]
    assert fit.components.columns.equals(frame.columns)
    assert fit.loadings.index.equals(frame.index)
    assert len(fit.plot().axes[0].lines) == 2


def test_a_fit_that_does_not_settle_says_so_without_a_warning():
    noise = np.random.default_rng(0).normal(size=(10, 50, 20))
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        fits = [lk.ica(Y, 5) for Y in noise]
    assert not all(fit.converged for fit in fits)
    assert all(("did not settle" in repr(fit)) != fit.converged for fit in fits)


@pytest.mark.parametrize(
    ("Y", "r", "words"),
    [
        (np.eye(4), 4, "from 1 to 3"),
        (np.outer([1, 2, 3], range(9)), 2, "span only 1"),
        (np.ones((3, 9)), 1, "constant"),
        ([[1, 2, 3], [1, np.nan, 2]], 1, "row 1, column 1"),
    ],
)
def test_errors_name_the_limit(Y, r, words):
    with pytest.raises(ValueError, match=words):
        lk.ica(Y, r)


def test_simulated_signals_carry_their_truth():
    study = lk.simulate.mixed_signals(400, 200, null_share=0.25, effect=2, column_sd=3, rng=0)
    assert study.is_null.tolist() == [False] * 300 + [True] * 100
    assert np.allclose(study.L.std(axis=1), 1)
    assert 1.9 < study.B.max() <= 2
    assert np.std(study.Y - study.B @ study.L) == pytest.approx(3, rel=0.02)
    for sources in ("square", [], ["triangle"]):
        with pytest.raises(ValueError, match="sources"):
            lk.simulate.mixed_signals(sources=sources)
