import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import sparse, stats

import lecturekit as lk

rng = np.random.default_rng(0)
Y, DESIGN, COVARIATE = rng.normal(size=(6, 15)), rng.normal(size=(15, 2)), rng.normal(size=15)


def test_agrees_with_statsmodels():
    result = lk.linear_test(Y, DESIGN, covariates=COVARIATE)
    for y, F, p in zip(Y, result.statistic, result.pvalues, strict=True):
        full = sm.OLS(y, sm.add_constant(np.column_stack([DESIGN, COVARIATE]))).fit()
        assert_allclose(
            (F, p), full.compare_f_test(sm.OLS(y, sm.add_constant(COVARIATE)).fit())[:2]
        )


@pytest.mark.parametrize("kind", [list, np.array, pd.Categorical])
def test_text_is_a_factor(kind):
    expected = stats.f_oneway(Y[:, :5], Y[:, 5:10], Y[:, 10:], axis=1)
    assert_allclose(lk.linear_test(Y, kind(list("aaaaabbbbbccccc"))).pvalues, expected.pvalue)


def test_null_pvalues_are_uniform():
    noise = np.random.default_rng(1).normal(size=(20_000, 15)) + 3 * COVARIATE
    assert (
        lk.calibration(lk.linear_test(noise, DESIGN, covariates=COVARIATE).pvalues).pvalue > 0.001
    )


def test_any_units_and_types():
    whole = np.round(10 * Y)
    expected = lk.linear_test(whole, DESIGN).statistic
    frame = pd.DataFrame(whole).astype("Int64")
    for same in (whole * 1e200, whole * 1e-200, whole + 1e9, whole.astype("float32"), frame):
        assert_allclose(lk.linear_test(same, DESIGN * 1e-170).statistic, expected)
    assert_allclose(lk.linear_test(sparse.csr_array(whole), DESIGN.tolist()).statistic, expected)


def test_constant_and_perfect_rows():
    result = lk.linear_test(np.vstack([np.full(15, 0.1), DESIGN[:, 0], Y]), DESIGN)
    assert result.pvalues[0] == 1
    assert result.statistic.argmax() == 1
    assert np.isfinite(result.statistic).all()
    assert_allclose(result.statistic[2:], lk.linear_test(Y, DESIGN).statistic)


def test_observations_are_matched_by_label():
    frame = pd.DataFrame(Y, columns=range(100, 115))
    design = pd.DataFrame(DESIGN, index=frame.columns)
    assert_allclose(lk.linear_test(frame, design[::-1]).pvalues, lk.linear_test(Y, DESIGN).pvalues)
    with pytest.raises(ValueError, match="has no label 100"):
        lk.linear_test(frame, pd.DataFrame(DESIGN))


@pytest.mark.parametrize(
    ("design", "words"),
    [
        (DESIGN.T, "has 2 rows, but Y has 15 observations"),
        (np.ones(15), "constant"),
        (["a"] * 15, "does not vary"),
        (np.eye(15)[:, 1:], "degrees of freedom"),
        (["a", None, *"b" * 13], "NaN.*row 1"),
        (np.where(np.arange(15) == 4, np.inf, 1), "inf.*row 4"),
    ],
)
def test_bad_designs_are_explained(design, words):
    with pytest.raises(ValueError, match=words):
        lk.linear_test(Y, design)


def test_calibration_is_the_one_sided_ks_test():
    sets = np.random.default_rng(2).uniform(size=(30, 200)) ** 1.1
    ks = [stats.kstest(p, "uniform", alternative="greater").pvalue for p in sets]
    assert lk.calibration(sets[0]).pvalue == pytest.approx(ks[0])
    double = lk.calibration(sets, level=0.1)
    assert double.pvalue == pytest.approx(stats.kstest(ks, "uniform", alternative="greater").pvalue)
    assert double.rejected == np.mean(sets <= 0.1)
    assert double.plot().png()
