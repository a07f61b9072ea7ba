"""Each simulated problem has the structure that it claims."""

import numpy as np
import pandas as pd
import pytest

import lecturekit as lk
from lecturekit.simulate import features

SIMULATORS = [getattr(features, name) for name in features.__all__ if name.islower()]


@pytest.mark.parametrize("simulate", SIMULATORS)
def test_seeded_labelled_and_checked(simulate):
    problem = simulate(30, n_noise=3, rng=0)
    pd.testing.assert_frame_equal(problem.X, simulate(30, n_noise=3, rng=0).X)
    assert not problem.X.equals(simulate(30, n_noise=3, rng=1).X)
    assert problem.X.columns[~problem.relevant].tolist() == ["noise1", "noise2", "noise3"]
    assert simulate(n_noise=0).relevant.all()
    assert "Noise: 3" in repr(problem)
    with pytest.raises(ValueError, match="n_noise"):
        simulate(n_noise=-1)
    with pytest.raises(MemoryError, match="GB"):
        simulate(10**7, n_noise=10**7)


def test_shifts_and_copies():
    X, y = lk.simulate.redundant_copies(5000, n_noise=1, copy_noise=0.5, rng=0)
    assert X.groupby(y).mean().diff().loc[1].tolist() == pytest.approx([3, 3, 3, 1, 0], abs=0.1)
    assert np.std(X["copy1"] - X["strong"]) == pytest.approx(0.5, abs=0.02)
    X, y = lk.simulate.shifted_means(5000, n_relevant=1, n_noise=1, shift=2, rng=0)
    assert X.groupby(y).mean().diff().loc[1].tolist() == pytest.approx([2, 0], abs=0.1)


def test_interacting_pairs_tell_nothing_alone():
    X, y = lk.simulate.xor(5000, spread=0.1, rng=0)
    assert np.array_equal(X["xor1"] * X["xor2"] < 0, y)
    assert lk.pearson(X, y).statistic.abs().max() < 0.05
    X, y = lk.simulate.epistasis(20_000, n_noise=0, penetrance=0.8, rng=0)
    assert y.groupby(X["snp1"]).mean().tolist() == pytest.approx([0.5] * 3, abs=0.03)
    risk = y.groupby((X["snp1"] == 1) != (X["snp2"] == 1)).mean()
    assert risk.tolist() == pytest.approx([0.2, 0.8], abs=0.02)


def test_many_valued_noise():
    X, y = lk.simulate.many_valued_noise(5000, agreement=0.8, rng=0)
    assert np.mean(X["signal"] == y) == pytest.approx(0.8, abs=0.02)
    assert X.nunique().is_monotonic_increasing
    assert X["noise10"].nunique() > 2500


def test_correlated_groups():
    X, y = lk.simulate.correlated_groups(5000, n_groups=2, group_size=2, n_noise=1, rng=0)
    assert X.corr()["group1_1"].tolist() == pytest.approx([1, 0.9, 0, 0, 0], abs=0.05)
    assert np.linalg.lstsq(X, y)[0] == pytest.approx([0.5] * 4 + [0], abs=0.12)
