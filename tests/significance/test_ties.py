"""P-values of tied data, against exact permutation tests and on null counts."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

import lecturekit as lk
from benchmarks.calibration.rank_and_counts import COUNTS, TESTS, false_lists

every_test = pytest.mark.parametrize("test", TESTS)


@every_test
@pytest.mark.parametrize("name", [name for name in COUNTS if "Poisson" in name])
def test_null_counts_rarely_give_a_list(test, name):
    # The full table holds the limit of 10%. Of 12 studies, 4 is the 99.5th percentile at that rate.
    assert false_lists(name, test, 12) <= 4 / 12


def test_textbook_pvalues_of_null_counts_nearly_always_give_one():
    assert false_lists(next(iter(COUNTS)), "anova", 12, cautious=False) > 0.9


@every_test
def test_the_answer_is_the_same_each_time_and_never_below_the_textbooks(test):
    X, y = np.random.default_rng(0).poisson(0.1, (60, 300)), np.arange(60) < 6
    first, second, textbook = (TESTS[test](X, y, cautious=c) for c in (True, True, False))
    assert_array_equal(first.pvalues, second.pvalues)
    assert_array_equal(first.statistic, textbook.statistic)
    assert np.all(first.pvalues >= textbook.pvalues)
    assert "tied values" in repr(first)


@every_test
@pytest.mark.parametrize("table", [[[3, 0], [0, 3]], [[2, 8], [2, 188]]])
def test_a_lone_feature_gets_the_exact_permutation_pvalue(test, table):
    x, y = (np.repeat(values, np.ravel(table)) for values in ([1, 0, 1, 0], [1, 1, 0, 0]))
    exact = stats.fisher_exact(table).pvalue
    # Three standard errors of the smaller share, out of 5000 shuffles.
    assert TESTS[test](x[:, None], y).pvalues[0] == pytest.approx(exact, rel=0.37)


def test_a_perfect_split_is_no_rarer_than_one_order_of_the_labels():
    y = np.arange(40) % 2
    exact = stats.fisher_exact([[20, 0], [0, 20]]).pvalue
    assert exact / 2.01 < lk.anova(y[:, None], y).pvalues[0] <= exact


@pytest.mark.parametrize(("cases", "n", "usual", "raised"), [(3, 6, 3, 40), (15, 415, 0.03, 2)])
def test_real_differences_in_counts_are_still_found(cases, n, usual, raised):
    y, means = np.arange(n) < cases, np.full((n, 3000), float(usual))
    means[:cases, :300] = raised
    found = lk.anova(np.log1p(np.random.default_rng(0).poisson(means)), y).qvalues <= 0.05
    assert found[:300].mean() > 0.8
    assert found[300:].sum() < 0.1 * found.sum()


def test_chi_squared_leaves_missing_calls_out():
    rng, y = np.random.default_rng(0), np.repeat([0, 1], 200)
    G = rng.binomial(2, 0.3, (400, 1000)).astype(np.int8)
    G[rng.random(G.shape) < np.where(y, 0.08, 0.01)[:, None]] = -1
    G[:, -1] = -1
    result = lk.chi_squared(G, y)
    tables = (stats.contingency.crosstab(g[g >= 0], y[g >= 0]).count for g in G.T[:20])
    assert_allclose(result.statistic[:20], [stats.chi2_contingency(t).statistic for t in tables])
    assert result.pvalues[-1] == 1
    assert np.sum(result.qvalues <= 0.05) <= 2
    assert_array_equal(lk.UnivariateFilter("chi_squared").fit(G, y).pvalues_, result.pvalues)
