"""Tree importances."""

import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.ensemble import GradientBoostingRegressor, RandomForestClassifier
from sklearn.inspection import permutation_importance

import lecturekit as lk
from lecturekit.selection.importance import held_out_importance


def quick(count=None, **settings):
    return lk.TreeSelector(count, **{"n_estimators": 20, "cv": 2, "random_state": 0} | settings)


@pytest.mark.parametrize("importance", ["permutation", "impurity"])
@pytest.mark.parametrize("model", ["forest", "boosting", "xgboost"])
@pytest.mark.parametrize("classes", [0, 2, 3])
def test_every_model_ranks_the_signal_first_and_a_constant_last(model, importance, classes):
    if model == "xgboost":
        pytest.importorskip("xgboost")
    X = np.random.default_rng(0).normal(size=(120, 5))
    X[:, 0] = 0.1
    y = np.array(list("abc"))[X[:, 3].argsort().argsort() * classes // 120] if classes else X[:, 3]
    fitted = quick(4, model=model, importance=importance).fit(X, y)
    assert fitted.scores_.argmax() == 3
    assert fitted.get_support().tolist() == [False, True, True, True, True]


def test_impurity_equals_scikit_learns():
    X, y = lk.simulate.shifted_means(n_relevant=2, n_noise=4, rng=0)
    fitted = quick(importance="impurity", model_params={"random_state": 5, "max_depth": 3})
    forest = RandomForestClassifier(20, random_state=5, max_depth=3).fit(X, y)
    assert_allclose(fitted.fit(X, y).scores_, forest.feature_importances_, atol=1e-12)
    assert_array_equal(fitted.get_support(), forest.feature_importances_ > 1 / 6)


@pytest.mark.parametrize("classes", [0, 2, 3])
def test_trees_grown_one_at_a_time_agree_with_scikit_learns_forest(classes):
    X = np.random.default_rng(0).normal(size=(300, 4))
    y = 2 * X[:, 0] + X[:, 1]
    y = y.argsort().argsort() * classes // 300 if classes else y
    forest = quick(n_estimators=100, model_params={"bootstrap": True}).fit(X, y)
    assert_allclose(quick(n_estimators=100).fit(X, y).scores_, forest.scores_, rtol=0.15, atol=0.02)


def test_held_out_importance_agrees_with_scikit_learns():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(4000, 4))
    y = 2 * X[:, 0] + X[:, 1] + rng.normal(size=4000)
    model = GradientBoostingRegressor(n_estimators=30, random_state=0).fit(X[:500], y[:500])
    reference = permutation_importance(
        model, X[500:], y[500:], scoring="neg_mean_squared_error", random_state=0
    )
    found = held_out_importance(model, X[500:], y[500:, None], X, rng)
    assert_allclose(found, reference.importances_mean, rtol=0.1, atol=0.02)


def test_the_default_is_not_fooled_by_many_valued_noise_as_impurity_is():
    first = {"permutation": 0, "impurity": 0}
    for seed in range(6):
        X, y = lk.simulate.many_valued_noise(rng=seed)
        first["permutation"] += quick(n_estimators=40).fit(X, y).scores_.argmax() == 0
        first["impurity"] += quick(importance="impurity").fit(X, y).scores_.argmax() == 0
    assert first["permutation"] == 6
    assert first["impurity"] <= 3


def test_the_default_rule_keeps_signals_and_little_noise():
    problems = [lk.simulate.shifted_means(n_relevant=3, shift=1.5, rng=seed) for seed in range(4)]
    kept = np.array([quick(n_estimators=100).fit(*data).get_support() for data in problems])
    assert kept[:, :3].all()
    assert kept[:, 3:].mean() < 0.1


def test_units_and_offsets_beyond_single_precision_do_not_matter():
    X, y = lk.simulate.correlated_groups(n_groups=1, group_size=2, n_noise=3, rng=0)
    moved = quick(2).fit((X + 1e9) * 1e-60, y * 1e100)
    assert_allclose(moved.scores_, quick(2).fit(X, y).scores_, atol=0.02)


def test_one_huge_outlier_does_not_hide_a_feature():
    X, y = lk.simulate.shifted_means(n_relevant=1, n_noise=4, shift=3, rng=0)
    X.iloc[0, 0] = 1e15
    assert quick().fit(X, y).scores_.argmax() == 0


def test_the_seed_alone_decides_the_result():
    X, y = lk.simulate.xor(rng=0)
    reference = quick().fit(X, y).scores_
    assert_array_equal(quick(n_jobs=2).fit(X, y).scores_, reference)
    assert not np.array_equal(quick(random_state=1).fit(X, y).scores_, reference)


@pytest.mark.filterwarnings("ignore:The least populated class")
def test_boosting_survives_a_fold_that_lacks_a_class():
    X, y = lk.simulate.shifted_means(40, n_relevant=1, n_noise=2, shift=4, rng=0)
    y[0] = -1
    assert quick(model="boosting").fit(X, y).scores_.argmax() == 0


@pytest.mark.parametrize("cv", [5, 24])
def test_folds_of_any_size_measure_the_same_importance(cv):
    X = np.random.default_rng(0).normal(size=(24, 3))
    scores = quick(model="boosting", cv=cv).fit(X, 3 * X[:, 2]).scores_
    assert scores[2] > 0.5 > 5 * np.abs(scores[:2]).max()


@pytest.mark.parametrize("model", ["forest", "boosting"])
def test_with_groups_a_feature_earns_nothing_by_recognising_the_patient(model):
    rng, patient = np.random.default_rng(0), np.arange(200) // 5
    X, y = rng.normal(size=(40, 3))[patient], rng.normal(size=40)[patient]
    by_row, by_patient = (quick(model=model).fit(X, y, g).scores_.mean() for g in (None, patient))
    assert by_row > 0.2
    assert by_patient < by_row / 3


def test_missing_xgboost_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "xgboost", None)
    with pytest.raises(ImportError, match="pip install"):
        quick(model="xgboost").fit(*lk.simulate.xor(rng=0))


@pytest.mark.parametrize("name", ["model", "importance", "n_estimators", "task"])
def test_a_bad_setting_is_named(name):
    with pytest.raises(ValueError, match=f"{name} must be"):
        quick(**{name: "other"}).fit(*lk.simulate.xor(rng=0))
