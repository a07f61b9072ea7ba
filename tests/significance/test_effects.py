"""Signed effects in result tables, and the volcano plot."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from scipy import stats

import lecturekit as lk

rng = np.random.default_rng(0)
GROUP = np.array(["treated", "control"] * 12)
X = pd.DataFrame(rng.normal(size=(24, 30)) + np.outer(GROUP == "treated", [3, -3] + [0] * 28))
SHEET = pd.DataFrame({"group": GROUP, "age": rng.normal(50, 9, 24), "site": list("cab" * 8)})


@pytest.mark.parametrize("test", [lk.anova, lk.kruskal, lk.mann_whitney, lk.pearson])
def test_two_classes_give_the_difference_of_their_means(test):
    result, means = test(X, GROUP), X.groupby(GROUP).mean()
    assert_allclose(result.to_frame()["effect"], means.loc["treated"] - means.loc["control"])
    assert "Effect: treated − control" in repr(result)


def test_a_number_gives_the_slope():
    slopes = [stats.linregress(SHEET["age"], X[j]).slope for j in X]
    assert_allclose(lk.pearson(X, SHEET["age"]).effect, slopes)
    assert_allclose(lk.UnivariateFilter().fit(X, SHEET["age"]).to_frame()["effect"], slopes)


def test_the_linear_test_gives_the_adjusted_coefficients():
    fit = smf.ols("x ~ group + age + site", SHEET.assign(x=X[0])).fit().params
    one = lk.linear_test(X.T, SHEET["group"], covariates=SHEET[["age", "site"]])
    assert one.effect[0] == pytest.approx(fit["group[T.treated]"])
    several = lk.linear_test(X.T, SHEET[["age", "site"]], covariates=GROUP).to_frame().loc[0]
    assert_allclose(
        several[["slope on age", "b − a", "c − a"]], fit[["age", "site[T.b]", "site[T.c]"]]
    )


def test_a_snp_gives_its_coefficient():
    G = lk.simulate.admixed(200, 40, rng=0).G
    effect = lk.jackstraw_lfa(G, 2, components=2, B=1).effect
    assert np.median(np.abs(effect - lk.lfa(G, 2).coefficients[:, 1])) < 1e-3


def test_the_volcano_shows_effects_against_evidence():
    result = lk.anova(X, GROUP)
    (ax,) = lk.plots.volcano(result, fdr=0.001).axes
    assert ax.get_xlabel() == "effect: treated − control"
    assert [text.get_text() for text in ax.get_legend().texts] == ["the rest (28)", "q ≤ 0.001 (2)"]
    assert ax.dataLim.x0 == pytest.approx(result.effect.min())
    assert ax.dataLim.y1 == pytest.approx(-np.log10(result.pvalues.min()))


def test_three_classes_have_no_signed_effect():
    result = lk.anova(X, SHEET["site"])
    assert result.effect is None and "effect" not in result.to_frame()
    with pytest.raises(ValueError, match="no signed effect"):
        lk.plots.volcano(result)
