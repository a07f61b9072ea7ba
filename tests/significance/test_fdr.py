import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import lecturekit as lk

# R's qvalue 2.30.0 on Hedenfalk's p-values, at these ranks.
RANKS = np.array([1, 100, 300, 800, 1500, 3000]) - 1
R_LFDR = [0.00655361, 0.05953689, 0.17506209, 0.43971968, 0.71126093, 1.0]
R_Q = [0.00669926, 0.03645186, 0.09314205, 0.22754037, 0.37793022, 0.65129043]


@pytest.fixture(scope="module")
def hedenfalk():
    return lk.datasets.hedenfalk().pvalues


def mixture(m, rng):
    is_null = rng.uniform(size=m) < 0.8
    return stats.norm.sf(rng.normal(size=m) + 2.5 * ~is_null), is_null


def test_hedenfalk_agrees_with_r(hedenfalk):
    assert lk.pi0(hedenfalk) == pytest.approx(0.66993, abs=1e-4)
    assert lk.pi0(hedenfalk, method="bootstrap") == pytest.approx(0.67634, abs=1e-4)
    q = lk.qvalues(hedenfalk)
    assert ((q <= 0.05).sum(), (q <= 0.1).sum()) == (162, 319)
    assert_allclose(np.sort(q)[RANKS], R_Q, rtol=2e-4)
    # R smooths its binned density with a spline once more.
    assert_allclose(np.sort(lk.local_fdr(hedenfalk))[RANKS], R_LFDR, atol=0.003)


def test_local_fdr_equals_its_definition():
    p = np.sort(mixture(400, np.random.default_rng(0))[0])
    z = stats.norm.ppf(np.clip(p, 1e-8, 1 - 1e-8))
    width = 1.5 * 0.9 * min(z.std(ddof=1), stats.iqr(z) / 1.34) * 400**-0.2
    density = stats.norm.pdf(z[:, None], z, width).mean(axis=1)
    expected = np.maximum.accumulate(np.minimum(1, 0.8 * stats.norm.pdf(z) / density))
    assert_allclose(lk.local_fdr(p, pi0=0.8), expected, rtol=1e-4)


@pytest.mark.parametrize("seed", range(5))
def test_qvalues_with_all_nulls_are_benjamini_hochberg(seed):
    p = np.random.default_rng(seed).uniform(0.01, 1, 50).round(2)
    assert_allclose(lk.qvalues(p, pi0=1), stats.false_discovery_control(p))


@pytest.mark.filterwarnings("ignore:π0 was set to 1")
@pytest.mark.parametrize(("m", "sets"), [(10, 2000), (100, 1000), (2000, 200)])
def test_the_false_discovery_rate_holds(m, sets):
    rng, shares = np.random.default_rng(m), []
    for _ in range(sets):
        p, is_null = mixture(m, rng)
        found = lk.qvalues(p) <= 0.1
        shares.append(np.sum(found & is_null) / max(found.sum(), 1))
    assert np.mean(shares) <= 0.1 + 3 * stats.sem(shares)


AWKWARD = {
    "truncated": np.arange(95) / 100,
    "tiny": np.full(30, 1e-12),
    "single": np.array([0.03]),
    "a gap": np.append(np.linspace(0.4 / 999, 0.4, 999), 0.96),
    "all 1": np.ones(2000),
}


@pytest.mark.filterwarnings("ignore:π0 was set to 1")
@pytest.mark.parametrize("p", AWKWARD.values(), ids=AWKWARD)
def test_awkward_pvalues_get_an_answer(p):
    assert all(0 < lk.pi0(p, method=way) <= 1 for way in ("auto", "smoother", "bootstrap", "half"))
    assert np.all((lk.qvalues(p) > 0) & (lk.qvalues(p) <= 1))
    assert np.all((lk.pip(p) >= 0) & (lk.pip(p) <= 1))


@pytest.mark.parametrize("case", ["tiny", "single", "a gap"])
def test_a_fall_back_is_recorded(case):
    with pytest.warns(UserWarning, match="π0 was set to 1"):
        assert lk.pi0(AWKWARD[case]) == 1


def test_a_lone_large_pvalue_is_not_a_discovery():
    assert lk.pip([1e-4] * 200 + [1.0])[-1] < 0.1


def test_a_result_without_nulls_has_a_small_pi0():
    design = np.arange(10.0)
    Y = design + np.random.default_rng(0).normal(size=(2000, 10))
    assert lk.linear_test(Y, design).pi0 == 1 / 1000


def test_labels_and_groups():
    rng = np.random.default_rng(1)
    p = pd.Series(mixture(300, rng)[0], index=[f"g{i}" for i in range(300)])
    groups = pd.Series(np.arange(300) % 2, index=p.index)
    grouped = lk.pip(p, groups=groups[::-1])
    assert grouped.index.equals(p.index)
    assert_allclose(grouped[::2], lk.pip(p[::2]))
    assert np.all(lk.pip(p, pi0=0.3) >= lk.pip(p, pi0=1))
    assert not np.allclose(lk.pip(p, pi0=0.3), lk.pip(p, pi0=1))
    assert np.all(np.diff(lk.pip(p)[p.sort_values().index]) <= 0)


@pytest.mark.parametrize(
    ("p", "words"),
    [
        ([0.1, np.inf], "inf.*row 1"),
        ([np.nan], "missing"),
        ([0.1, 3], "row 1 is 3"),
        ([], "shape"),
        (["a"], "numbers"),
    ],
)
def test_bad_pvalues_are_explained(p, words):
    with pytest.raises(ValueError, match=words):
        lk.qvalues(p)


@pytest.mark.parametrize("function", [lk.qvalues, lk.local_fdr, lk.pip])
def test_a_missing_pvalue_keeps_its_place(function):
    p = np.random.default_rng(0).random(50) ** 2
    found = function(pd.Series(np.insert(p, 7, np.nan), dtype="Float64"))
    assert found.index[found.isna()].tolist() == [7]
    assert_allclose(found.dropna(), function(p))
    assert lk.pi0(np.r_[np.nan, p]) == lk.pi0(p)


@pytest.mark.parametrize(("m", "top"), [(600, 0.54), (600, 0.8), (5000, 0.96)])
def test_a_list_cut_off_at_the_top_is_not_all_discoveries(m, top):
    with pytest.warns(UserWarning, match="large p-values are missing"):
        assert lk.qvalues(np.linspace(0.001, top, m)).min() > 0.1


def test_a_summary_says_why_q_can_be_below_p():
    Y = np.random.default_rng(0).normal(size=(500, 10))
    assert "q can be below p" in repr(lk.linear_test(Y + 0.4 * np.arange(10), np.arange(10)))
    assert "below p" not in repr(lk.linear_test(Y, np.arange(10)))
