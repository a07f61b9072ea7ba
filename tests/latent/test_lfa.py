"""Logistic factor analysis and pseudo-R², against R, statsmodels and their definitions."""

import json
import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse, stats
from scipy.special import expit, logit, xlogy

import lecturekit as lk
from lecturekit.latent.genotypes import regress

IN_R = json.loads((Path(__file__).parent / "lfa_in_r.json").read_text(encoding="utf-8"))


@pytest.fixture(scope="module")
def G():
    return lk.simulate.admixed(200, 40, fst=0.2, missing=0.05, rng=0).G


def frame(G):
    return pd.DataFrame(G).add_prefix("rs", axis="index").add_prefix("person")


@pytest.mark.case_data("hgdp_subset")
@pytest.mark.parametrize("calls", ["complete", "missing"])
def test_equals_r_on_hgdp_subset(calls):
    G, in_r = lk.datasets.hgdp_subset().G.to_numpy(), IN_R[calls]
    if calls == "missing":
        i, j = np.indices(G.shape) + 1
        G = np.where((7 * i + 3 * j) % 23 == 0, -1, G)
    fit = lk.lfa(G, 3)
    factors = fit.factors[:, ::8]
    signs = np.sign(np.sum(factors * in_r["factors"], axis=1, keepdims=True))
    assert_allclose(signs * factors, in_r["factors"], atol=1e-6)
    r2 = lk.pseudo_r2(G, fit)
    ours = {
        "deviance": lk.jackstraw_lfa(G, 3, B=1).statistic,
        "deviance_lf2": lk.jackstraw_lfa(G, 3, components=2, B=1).statistic,
        "frequency": fit.frequencies()[:, 0],
        "mcfadden": r2.mcfadden,
        "efron": r2.efron,
    }
    for name in in_r.keys() - {"factors"}:
        assert_allclose(ours[name][::125], in_r[name], atol=1e-5, rtol=0, err_msg=name)


@pytest.mark.parametrize("n", [40, 320])
def test_factors_follow_their_definition(n):
    G = lk.simulate.admixed(2000 if n == 40 else 400, n, missing=0.05, rng=1).G
    means = np.mean(G, axis=1, where=G >= 0, keepdims=True)
    U, d, Vt = np.linalg.svd((G - means) * (G >= 0), full_matrices=False)
    rough = (means + U[:, :2] * d[:2] @ Vt[:2]) / 2
    rough = rough[np.all(abs(rough - 0.5) < 0.5 - 0.5 / n, axis=1)]
    factors = np.linalg.svd(stats.zscore(logit(rough), axis=1), full_matrices=False).Vh[:2]
    fit = lk.lfa(G, 2)
    assert_allclose(abs(fit.factors), abs(factors), atol=1e-9)
    assert fit.snps_used == len(rough) < len(G)


def test_regressions_and_pseudo_r2_equal_statsmodels(G):
    import statsmodels.api as sm

    fit = lk.lfa(G, 2)
    r2 = lk.pseudo_r2(G, fit)
    for i in np.flatnonzero(abs(G.mean(axis=1) - 1) < 0.4)[:8]:
        g, X = G[i, G[i] >= 0], sm.add_constant(fit.factors.T[G[i] >= 0])
        alleles = np.r_[g >= 1, g == 2].astype(float)
        model = sm.Logit(alleles, np.vstack([X, X])).fit(disp=False)
        assert_allclose([fit.intercepts[i], *fit.coefficients[i]], model.params, atol=1e-4)
        assert r2.mcfadden[i] == pytest.approx(model.prsquared, abs=1e-6)
        efron = 1 - np.mean(model.resid_response**2) / alleles.var()
        assert r2.efron[i] == pytest.approx(efron, abs=1e-6)


@pytest.mark.parametrize("seed", range(4))
def test_rare_alleles_and_outlying_people_reach_the_maximum(seed):
    rng = np.random.default_rng(seed)
    terms = rng.standard_cauchy((50, 3))
    basis = np.linalg.qr(terms - terms.mean(axis=0))[0]
    logits = rng.normal(-3, 2, (300, 1)) + rng.normal(0, 8, (300, 3)) @ basis.T
    G = np.where(rng.uniform(size=logits.shape) < 0.1, -1, rng.binomial(2, expit(logits)))
    beta, likelihood = regress(G.astype(np.int8), basis.T)
    X = np.column_stack([np.ones(50), basis])
    pi, rest = expit(beta @ X.T), expit(-beta @ X.T)
    # The log-likelihood is concave, so no slope means the top.
    assert_allclose(((G - 2 * pi) * (G >= 0)) @ X, 0, atol=1e-4)
    terms = xlogy(G * (G >= 0), pi) + xlogy((2 - G) * (G >= 0), rest)
    assert_allclose(likelihood, terms.sum(axis=1), atol=1e-6)


def test_frequencies_are_near_the_truth_also_where_calls_are_missing():
    study = lk.simulate.admixed(1000, 150, fst=0.2, missing=0.1, rng=0)
    truth, absent = study.frequencies(), study.G < 0
    error = (lk.lfa(study.G, 2).frequencies() - truth)[absent]
    assert np.mean(error**2) < 0.3 * np.mean(truth.var(axis=1))


def test_the_counted_allele_and_the_order_do_not_matter(G):
    rng, fit = np.random.default_rng(0), lk.lfa(G, 2)
    snps, people = rng.permutation(200), rng.permutation(40)
    other = np.where(G < 0, G, 2 - G)[snps][:, people]
    assert_allclose(
        1 - lk.lfa(other, 2).frequencies(), fit.frequencies()[snps][:, people], atol=1e-6
    )


FORMS = {
    "lists": lambda G: G.tolist(),
    "NaN": lambda G: np.where(G < 0, np.nan, G).astype(np.float32),
    "None": lambda G: np.where(G < 0, None, G),
    "masked": lambda G: np.ma.masked_array(np.where(G < 0, 9, G), G < 0),
    "nullable": lambda G: frame(G).astype("Int8").mask(frame(G) < 0),
    "mixed columns": lambda G: frame(G).astype({"person0": float}),
    "sparse": sparse.coo_array,
    "column order": np.asfortranarray,
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_input_gives_one_result(G, form):
    G.flags.writeable = False
    assert_array_equal(lk.lfa(FORMS[form](G), 2).coefficients, lk.lfa(G, 2).coefficients)


def test_labels_are_kept_and_matched(G):
    table = frame(G)
    fit = lk.lfa(table, 2)
    assert list(fit.factors.index) == list(fit.coefficients.columns) == ["LF1", "LF2"]
    whole = fit.frequencies()
    pd.testing.assert_frame_equal(fit.frequencies(["rs7", "rs2"]), whole.loc[["rs7", "rs2"]])
    pd.testing.assert_series_equal(fit.frequencies("rs7"), whole.loc["rs7"], check_names=False)
    reordered = lk.pseudo_r2(table.iloc[::-1, ::-1], fit).to_frame()
    pd.testing.assert_frame_equal(reordered[::-1], lk.pseudo_r2(table, fit).to_frame())
    with pytest.raises(ValueError, match="no label 'x'"):
        lk.pseudo_r2(table.rename(index={"rs0": "x"}), fit)
    with pytest.raises(ValueError, match="genotypes that were fitted"):
        lk.pseudo_r2(table[1:], fit)
    with pytest.raises(TypeError, match="result of lfa"):
        lk.pseudo_r2(table, 2)


def test_awkward_snps_are_finite_and_leave_the_rest_alone():
    G = lk.simulate.admixed(300, 40, populations=2, admixture=0, fst=0.3, rng=0).G
    flat = np.repeat([[0], [1], [2], [-1]], 40, axis=1)
    assert_allclose(lk.lfa(np.vstack([G, flat]), 1).factors, lk.lfa(G, 1).factors, atol=1e-12)
    G = np.vstack([G, flat, np.repeat([0, 2], 20)])
    G[:, 0] = -1
    fit = lk.lfa(G, 1)
    r2 = lk.pseudo_r2(G, fit).to_frame().to_numpy()
    assert np.isfinite(fit.coefficients).all() and np.isfinite(r2).all()
    assert_allclose(fit.frequencies(slice(-5, -2)), flat[:3] / 2, atol=1e-9)
    assert_allclose(r2[-5:], [[0, 0]] * 4 + [[1, 1]], atol=1e-6)


def test_fixed_differences_fall_back_on_components():
    G = np.outer(np.ones(10, int), np.repeat([0, 2], 6))
    assert "principal components" in repr(lk.lfa(G, 1))
    assert_allclose(lk.lfa(G, 1).frequencies(), G / 2, atol=1e-6)
    with pytest.raises(ValueError, match="r must be at most 1"):
        lk.lfa(G, 2)


@pytest.mark.parametrize("code", [3, -9, 0.5, 258, np.inf])
def test_a_wrong_code_is_named(G, code):
    table = frame(G).astype(type(code))
    table.loc["rs5", "person3"] = code
    with pytest.raises(ValueError, match=rf"{code}\)? at row 'rs5', column 'person3'"):
        lk.lfa(table, 2)


@pytest.mark.parametrize(
    ("data", "r", "words"),
    [
        ([["AA", "AG", "GG"]] * 3, 1, "must hold numbers"),
        (pd.DataFrame([["AA", "AG", "GG"]] * 3), 1, "must hold numbers"),
        ([0, 1, 2], 1, "SNPs × individuals"),
        ([[0, 1, 2], [0, 1]], 1, "equal length"),
        (np.ones((5, 5)), 1, "2 SNPs that vary"),
        (np.eye(6), 5, "from 1 to 4"),
        (np.eye(6), 0, "from 1 to 4"),
    ],
)
def test_unusable_input_is_explained(data, r, words):
    with pytest.raises(ValueError, match=words):
        lk.lfa(data, r)


def test_transposed_genotypes_are_noticed_or_refused(G):
    assert "pass G.T" in repr(lk.lfa(G.T, 2))
    with pytest.raises(MemoryError, match="2,000,000 individuals.*GB"):
        lk.lfa(np.tile(np.eye(2, dtype=np.int8), 10**6), 1)


def test_genotypes_never_become_floats_all_at_once():
    G = np.tile(lk.simulate.admixed(1000, 200, missing=0.01, rng=0).G, (30, 1))
    lk.pseudo_r2(G[:50], lk.lfa(G[:50], 1))  # imports are not counted
    tracemalloc.start()
    lk.pseudo_r2(G, lk.lfa(G, 2))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2 * G.nbytes


@pytest.mark.parametrize("r", [1, 2, 3])
def test_figures_keep_names_as_text(G, r):
    table = frame(G)
    groups = pd.Series(["$a$", "<b>x</b>", "_c", None] * 10, table.columns)[::-1]
    figure = lk.lfa(table, r).plot(groups)
    names = {text.get_text() for text in figure.axes[-1].get_legend().texts}
    assert names == {"$a$", "<b>x</b>", "_c", "no label"}


def test_figures_of_snps_show_the_numbers(G):
    r2 = lk.pseudo_r2(G, lk.lfa(G, 2))
    assert f"{np.median(r2.efron):.3f}" in r2.plot().axes[1].get_legend().texts[0].get_text()
    figure = lk.plots.genotype_shares([0, 2, -1, 1, 1], list("aaabb"))
    assert [bar.get_width() for bar in figure.axes[0].patches] == [0.5, 0, 0, 1, 0.5, 0]
