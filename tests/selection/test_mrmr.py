"""mRMR against its peers, its definition and known truth."""

import numpy as np
import pandas as pd
import pytest
from joblib import parallel_config
from sklearn.datasets import load_breast_cancer, load_diabetes, load_wine
from sklearn.feature_selection import f_classif
from sklearn.metrics import mutual_info_score

import lecturekit as lk

METHODS = ["correlation", "MID", "MIQ", "FCD", "FCQ"]
CANCER, WINE = load_breast_cancer(return_X_y=True), load_wine(return_X_y=True)
DIABETES = load_diabetes(return_X_y=True, scaled=False)


@pytest.mark.parametrize(
    ("data", "order"),
    [
        (CANCER, [27, 22, 7, 20, 2, 23, 0, 6, 26, 3, 25, 5, 21, 10, 12, 24, 13, 28, 1, 17, 4, 29]),
        (WINE, [6, 9, 12, 11, 0, 10, 5, 3, 1, 8, 7, 2, 4]),
        (DIABETES, [2, 8, 3, 6, 9, 7, 0, 4, 5, 1]),
    ],
)
def test_fcq_has_the_order_of_mrmr_selection_0_2_8(data, order):
    assert lk.MRMR(len(order), method="FCQ").fit(*data).order_.tolist() == order


def test_the_default_and_its_ensemble_equal_mrmre_2_1_2():
    assert lk.MRMR(10).fit(*CANCER).order_.tolist() == [27, 1, 20, 28, 7, 10, 26, 24, 0, 14]
    assert lk.MRMR(10).fit(*DIABETES).order_.tolist() == [2, 8, 3, 6, 9, 0, 5, 1, 7, 4]
    solutions = lk.MRMR(4, ensemble="top", n_solutions=3).fit(*CANCER).solutions_
    assert solutions.tolist() == [[27, 1, 20, 28], [22, 24, 27, 21], [7, 21, 20, 26]]


def by_definition(relevance, redundancy, count, quotient):
    chosen = [relevance.argmax()]
    while len(chosen) < count:
        shared = redundancy[:, chosen]
        mean = (shared.clip(0.001) if quotient else shared).mean(axis=1)
        criterion = relevance / mean if quotient else relevance - mean
        criterion[chosen] = -np.inf
        chosen.append(criterion.argmax())
    return chosen


@pytest.mark.parametrize("method", ["MID", "MIQ"])
def test_information_forms_follow_their_definition(method):
    rng = np.random.default_rng(0)
    y = rng.integers(3, size=120)
    X = rng.normal(size=(120, 10)) + np.outer(y, rng.random(10))
    X[:, 0] = (X[:, 0] > 1).astype(int)
    codes = [X[:, 0], *(pd.qcut(x, 3, labels=False) for x in X.T[1:])]
    relevance = np.array([mutual_info_score(x, y) for x in codes])
    redundancy = np.array([[mutual_info_score(a, b) for a in codes] for b in codes])
    fitted = lk.MRMR(7, method=method, n_bins=3).fit(X, y)
    np.testing.assert_allclose(fitted.scores_, relevance, atol=1e-12)
    assert fitted.order_.tolist() == by_definition(relevance, redundancy, 7, method == "MIQ")


@pytest.mark.parametrize("method", ["FCD", "FCQ"])
def test_f_forms_follow_their_definition_beyond_one_batch(method):
    X, y = (part.to_numpy() for part in lk.simulate.shifted_means(n_noise=195, rng=0))
    expected = by_definition(f_classif(X, y)[0], abs(np.corrcoef(X.T)), 60, method == "FCQ")
    assert lk.MRMR(60, method=method).fit(X, y).order_.tolist() == expected


def test_relevance_to_classes_does_not_depend_on_their_numbers():
    X, y = WINE
    fitted, F = lk.MRMR(5).fit(X, y), f_classif(X, y)[0]
    np.testing.assert_allclose(fitted.scores_, np.log1p(F * 2 / (len(y) - 3)) / 2)
    assert fitted.order_.tolist() == lk.MRMR(5).fit(X, (y + 1) % 3).order_.tolist()


def test_the_default_passes_over_copies_that_fcq_picks():
    problems = [lk.simulate.redundant_copies(rng=seed) for seed in range(60)]

    def success(method):
        picks = [p.source[lk.MRMR(2, method=method).fit(*p).support_] for p in problems]
        return np.mean([set(pick) == {"strong", "weak"} for pick in picks])

    assert success("correlation") >= 0.85
    assert success("FCQ") < 0.2


@pytest.mark.parametrize("method", METHODS)
def test_a_constant_comes_last_and_exact_copies_stay_finite(method):
    X, y = lk.simulate.shifted_means(40, n_relevant=1, n_noise=3, rng=0)
    X = np.column_stack([np.full(40, 0.1), X, X, y])
    fitted = lk.MRMR(10, method=method).fit(X, y)
    assert sorted(fitted.order_) == list(range(10))
    assert (fitted.order_[0], fitted.order_[-1]) == (9, 0)
    assert np.isfinite(fitted.history_.drop(columns="feature")).all(axis=None)


@pytest.mark.parametrize("method", METHODS)
def test_every_form_takes_a_numeric_target(method):
    problem = lk.simulate.correlated_groups(400, rng=0)
    assert problem.relevant[lk.MRMR(3, method=method).fit(*problem).support_].all()


def test_the_ensemble_keeps_one_feature_of_each_group():
    problem = lk.simulate.correlated_groups(300, rng=0)
    fitted = lk.MRMR(3, ensemble="bootstrap", random_state=0).fit(*problem)
    assert problem.source[fitted.support_].tolist() == ["group1", "group2", "group3"]
    assert fitted.solutions_.shape == (20, 3)
    assert fitted.to_frame()["frequency"].sum() == pytest.approx(3)
    assert fitted.plot().png()


@pytest.mark.parametrize("ensemble", ["top", "bootstrap"])
def test_the_ensemble_keeps_the_solution_that_overlaps_most_with_the_others(ensemble):
    fitted = lk.MRMR(5, ensemble=ensemble, random_state=0).fit(*CANCER)
    solutions = [set(solution) for solution in fitted.solutions_]
    overlaps = [sum(len(one & other) for other in solutions) for one in solutions]
    kept = solutions.index(set(fitted.get_support(indices=True)))
    assert overlaps[kept] == max(overlaps) > min(overlaps)


def test_one_seed_gives_one_ensemble_with_any_workers():
    def solutions(seed, n_jobs=None):
        settings = {"ensemble": "bootstrap", "n_solutions": 4, "n_jobs": n_jobs}
        return lk.MRMR(random_state=seed, **settings).fit(*CANCER).solutions_.tolist()

    with parallel_config("threading"):
        assert solutions(0) == solutions(0, 2) != solutions(1)


def test_history_and_table_agree():
    fitted = lk.MRMR(4).fit(*lk.simulate.redundant_copies(rng=0))
    history, table = fitted.history_, fitted.to_frame()
    np.testing.assert_allclose(
        history["criterion"], history["relevance"] - history["redundancy"], atol=1e-12
    )
    assert table["step"].dropna().sort_values().index.tolist() == history["feature"].tolist()


@pytest.mark.parametrize(
    "settings", [{"method": "mid"}, {"ensemble": True}, {"n_solutions": 0}, {"n_bins": 1}]
)
def test_a_bad_setting_is_named(settings):
    with pytest.raises(ValueError, match=f"^{next(iter(settings))} must"):
        lk.MRMR(**settings).fit(*WINE)


@pytest.mark.parametrize("data", [CANCER, DIABETES])
def test_the_table_has_each_features_signed_correlation(data):
    X, y = data
    found = lk.MRMR(2).fit(X, y).to_frame()["correlation"]
    np.testing.assert_allclose(found, np.corrcoef(X.T, y)[-1, :-1], atol=1e-12)
    assert "correlation" not in lk.MRMR(2).fit(*WINE).to_frame()
