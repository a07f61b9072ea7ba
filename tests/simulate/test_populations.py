"""Simulated genotypes have the properties that were asked for."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import lecturekit as lk


def test_drift_has_the_variance_asked_for():
    study = lk.simulate.admixed(20_000, 3, fst=[0, 0.05, 0.3], null_share=0.25, rng=0)
    P = study.population_frequencies[~study.is_null]
    p = P[:, :1]
    assert_allclose(np.mean((P - p) ** 2 / (p * (1 - p)), axis=0), [0, 0.05, 0.3], rtol=0.06)
    assert_array_equal(study.is_null, np.arange(20_000) >= 15_000)


def test_genotypes_follow_frequencies_inbreeding_and_missing_rates():
    f, missing = np.array([0, 0.3, 1]), np.array([0.5, 0, 0.1])
    study = lk.simulate.admixed(40_000, 3, inbreeding=f, missing=missing, rng=0)
    G, pi = study.G, study.frequencies()
    assert G.dtype == np.int8
    assert_allclose(np.mean(G < 0, axis=0), missing, atol=0.01)
    assert_allclose(np.mean((G - 2 * pi) * pi, axis=0, where=G >= 0), 0, atol=0.01)
    excess = (G == 1) - 2 * pi * (1 - pi) * (1 - f)
    assert_allclose(np.mean(excess, axis=0, where=G >= 0), 0, atol=0.012)


def test_ancestry_is_separate_or_mixed_and_in_order():
    separate = lk.simulate.admixed(5, 30, admixture=0, rng=0).ancestry
    assert_array_equal(separate, np.repeat(np.eye(3), 10, axis=1))
    mixed = lk.simulate.admixed(5, 3000, admixture=1, rng=0).ancestry
    assert_allclose(mixed.var(axis=1), 1 / 18, rtol=0.1)
    assert np.all(np.diff(mixed.argmax(axis=0)) >= 0)


def test_without_drift_or_a_second_population_every_snp_is_null():
    assert lk.simulate.admixed(fst=0).is_null.all()
    assert lk.simulate.admixed(populations=1).is_null.all()


@pytest.mark.parametrize(
    "wrong",
    [{"fst": 2}, {"fst": [0.1, 0.1]}, {"inbreeding": -0.1}, {"admixture": -1}, {"populations": 0}],
)
def test_a_wrong_setting_is_named(wrong):
    with pytest.raises(ValueError, match=next(iter(wrong))):
        lk.simulate.admixed(**wrong)


def test_transposed_ancestry_and_huge_sizes_are_refused():
    with pytest.raises(ValueError, match="adding up to 1"):
        lk.simulate.from_ancestry(np.full((10, 2), 0.5))
    with pytest.raises(MemoryError, match="GB"):
        lk.simulate.admixed(10**10, 1000)
