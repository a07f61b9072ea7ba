"""The five tests against SciPy, on noise, and on awkward input; and the filter built on them."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

import lecturekit as lk
from lecturekit import arrays

CLASS_TESTS = ["anova", "kruskal", "mann_whitney", "chi_squared"]
TESTS = [*CLASS_TESTS, "pearson"]


def sample(sizes, ties, p=12):
    rng = np.random.default_rng(0)
    y = rng.permutation(np.repeat(range(len(sizes)), sizes))
    X = rng.normal(size=(len(y), p)) + np.outer(y, np.linspace(-1, 2, p))
    if ties:
        X[:, ::2] = np.round(2 * X[:, ::2]) / 2
    return X, y


def graded():
    """Few distinct values, so that all five tests apply."""
    X, y = sample([20, 20], ties=False, p=5)
    return np.round(X), y


def assert_equal_tests(result, references):
    np.testing.assert_allclose(
        result.statistic, [r.statistic for r in references], rtol=1e-9, atol=1e-12
    )
    np.testing.assert_allclose(result.pvalues, [r.pvalue for r in references], rtol=1e-9)


@pytest.mark.parametrize("ties", [False, True])
@pytest.mark.parametrize("sizes", [(20, 20), (8, 30), (9, 9), (1, 12), (5, 11, 30, 2)])
def test_equal_scipy(sizes, ties):
    X, y = sample(sizes, ties)
    groups = [[x[y == k] for k in range(len(sizes))] for x in X.T]
    options = {"cautious": False} if ties else {}
    assert_equal_tests(lk.anova(X, y, **options), [stats.f_oneway(*g) for g in groups])
    assert_equal_tests(lk.kruskal(X, y, **options), [stats.kruskal(*g) for g in groups])
    target = X[:, 3] + y**2
    assert_equal_tests(lk.pearson(X, target, **options), [stats.pearsonr(x, target) for x in X.T])
    if len(sizes) == 2:
        assert_equal_tests(
            lk.mann_whitney(X, y, **options), [stats.mannwhitneyu(*g) for g in groups]
        )


@pytest.mark.parametrize(("n", "cautious"), [(40, False), (600, True)])
def test_chi_squared_equals_scipy(n, cautious):
    rng = np.random.default_rng(0)
    y = np.arange(n) % 3
    X = rng.integers([2, 3, 4, 5, 2, 3], size=(n, 6))
    X[: n // 3, 5] = y[: n // 3]
    references = [stats.chi2_contingency(pd.crosstab(x, y), correction=False) for x in X.T]
    assert_equal_tests(lk.chi_squared(X, y, cautious=cautious), references)


def test_the_three_groups_of_three():
    X, y = np.arange(1, 10)[:, None], np.repeat([0, 1, 2], 3)
    assert lk.anova(X, y).statistic == pytest.approx([27])
    assert lk.kruskal(X, y).statistic == pytest.approx([7.2])


@pytest.mark.parametrize("test", TESTS)
def test_calibrated_on_noise(test):
    rng = np.random.default_rng(0)
    y = np.arange(150) < 50
    X = rng.binomial(2, 0.5, (150, 8000)) if test == "chi_squared" else rng.normal(size=(150, 8000))
    assert np.mean(getattr(lk, test)(X, y).pvalues <= 0.05) == pytest.approx(0.05, abs=0.008)


def test_rare_categories_in_a_small_class_make_no_false_discoveries():
    X, y = np.random.default_rng(0).binomial(2, 0.02, (1000, 2000)), np.arange(1000) < 50
    textbook, result = lk.chi_squared(X, y, cautious=False), lk.chi_squared(X, y)
    assert np.mean(textbook.pvalues <= 0.001) > 0.01
    assert np.mean(result.pvalues <= 0.001) < 0.003
    assert np.all(result.pvalues >= textbook.pvalues)
    assert "tied values" in repr(result)


@pytest.mark.parametrize("codes", [(0, 1, 2), (7, -1, 0.5), ("AA", "AB", "BB")])
def test_chi_squared_does_not_depend_on_the_coding(codes):
    x, y = np.array(codes)[[1] * 20 + [0] * 10 + [2] * 10], np.repeat([0, 1], 20)
    for X in (x[:, None], pd.DataFrame({"snp": x}), pd.DataFrame({"snp": pd.Categorical(x)})):
        assert np.asarray(lk.chi_squared(X, y).pvalues) == pytest.approx([np.exp(-20)])


@pytest.mark.parametrize("test", TESTS)
def test_a_constant_has_p_one_and_changes_nothing_else(test):
    X, y = graded()
    wider = np.column_stack([np.full(40, 0.1), X, y])
    result = getattr(lk, test)(wider, y)
    assert result.pvalues[0] == 1
    np.testing.assert_allclose(result.statistic[1:-1], getattr(lk, test)(X, y).statistic)
    assert np.isfinite(result.to_frame()).all(axis=None)
    ranking = lk.UnivariateFilter(test).fit(wider, y).ranking_
    assert (ranking[0], ranking[-1]) == (7, 1)


@pytest.mark.parametrize("test", TESTS)
def test_containers_labels_units_and_blocks_do_not_matter(test, monkeypatch):
    X, y = graded()
    run, before = getattr(lk, test), X.copy()
    expected = run(X, y).pvalues
    nullable = pd.DataFrame(X).astype("Int64")
    same = [X.astype(int), X.astype("float32"), X.tolist(), sparse.csr_array(X), nullable]
    for data in (*same, X * 1e-200, X * 1e200, X + 1e12):
        np.testing.assert_allclose(run(data, y).pvalues, expected, rtol=1e-9)
    words = np.array(["a", "b"])[y]
    for labels in (words, words.tolist(), y == 1, pd.Categorical(words), y[:, None]):
        np.testing.assert_allclose(run(X, labels).pvalues, expected, rtol=1e-9)
    monkeypatch.setattr(arrays, "BLOCK_NUMBERS", 80)
    np.testing.assert_allclose(run(X, y).pvalues, expected, rtol=1e-9)
    np.testing.assert_array_equal(X, before)


@pytest.mark.parametrize("test", TESTS)
def test_frames_are_labelled_aligned_and_checked(test):
    X, y = graded()
    run, frame = getattr(lk, test), pd.DataFrame(X, range(100, 140), list("abcde"))
    labels = pd.Series(y, frame.index)
    expected = pd.Series(run(X, y).pvalues, frame.columns, name="p")
    pd.testing.assert_series_equal(run(frame, labels.sort_values()).pvalues, expected)
    with pytest.raises(ValueError, match="index of y"):
        run(frame, pd.Series(y))
    with pytest.raises(ValueError, match="one class"):
        run(frame, np.zeros(40))
    frame.loc[103, "d"] = np.nan
    with pytest.raises(ValueError, match="row 103, column 'd'"):
        run(frame, labels)


@pytest.mark.parametrize("test", CLASS_TESTS)
def test_a_continuous_target_points_to_pearson(test):
    X, _ = graded()
    for y in (np.linspace(0, 1, 40), np.arange(40) + 20, np.arange(40) // 3 * 1.5):
        with pytest.raises(ValueError, match="continuous.*pearson"):
            getattr(lk, test)(X, y)


def test_other_wrong_tests_point_to_the_right_one():
    X, y = sample([10, 10, 10], ties=False)
    with pytest.raises(ValueError, match="Use kruskal"):
        lk.mann_whitney(X, y)
    with pytest.raises(ValueError, match="3 classes. Use anova"):
        lk.pearson(X, y.astype(str))
    with pytest.raises(ValueError, match="column 0 of X has 30 distinct.*anova"):
        lk.chi_squared(X, y)
    with pytest.raises(ValueError, match="replicates"):
        lk.anova(X[:3], list("abc"))
    with pytest.raises(ValueError, match="at least 3"):
        lk.pearson(X[:2], [0.5, 1.5])


def test_the_filter_applies_every_limit_given():
    X, y = lk.simulate.shifted_means(n_relevant=20, n_noise=200, rng=0)
    result = lk.anova(X, y)

    def kept(**limits):
        return set(lk.UnivariateFilter(**limits).fit(X, y).get_feature_names_out())

    assert kept() == set(result.pvalues.nsmallest(10).index)
    assert kept(pvalue=0.05) == set(X.columns[result.pvalues <= 0.05])
    assert kept(fdr=0.05) == set(X.columns[result.qvalues <= 0.05]) < kept(pvalue=0.05)
    assert kept(fdr=0.05, n_features_to_select=100) == kept(fdr=0.05)
    assert kept(fdr=0.05, n_features_to_select=10) == kept()
    assert kept(test=5) == set(result.pvalues.nsmallest(5).index)
    assert kept(pvalue=1e-30) == set()


@pytest.mark.parametrize("settings", [{"test": "t"}, {"fdr": 5}, {"pvalue": 0}])
def test_a_bad_setting_is_named(settings):
    with pytest.raises(ValueError, match=f"^{next(iter(settings))} must"):
        lk.UnivariateFilter(**settings).fit(*graded())


@pytest.mark.parametrize("test", ["anova", "mann_whitney", "pearson"])
def test_p_values_that_underflow_are_still_ranked(test):
    y = np.arange(6000) % 2
    X = np.random.default_rng(0).normal(size=(6000, 3)) + np.outer(y, [2, -4, 3])
    fitted = lk.UnivariateFilter(test).fit(X, y)
    assert np.all(fitted.pvalues_ == np.finfo(float).tiny)
    assert "3 p-values are too small to store" in repr(fitted.significance_)
    assert fitted.ranking_.tolist() == [3, 1, 2]


def test_the_filter_keeps_text_features_as_text():
    X = pd.DataFrame({"hair": ["red", "dark"] * 20, "snp": ["AA"] * 20 + ["AB"] * 20})
    selector = lk.UnivariateFilter("chi_squared", fdr=0.05).set_output(transform="pandas")
    pd.testing.assert_frame_equal(selector.fit_transform(X, [0] * 20 + [1] * 20), X[["snp"]])


def test_inside_a_pipeline_noise_predicts_nothing():
    rng, y = np.random.default_rng(0), np.arange(50) % 2
    model = make_pipeline(lk.UnivariateFilter(n_features_to_select=20), LogisticRegression())
    scores = [cross_val_score(model, rng.normal(size=(50, 2000)), y).mean() for _ in range(8)]
    assert np.mean(scores) == pytest.approx(0.5, abs=0.1)
