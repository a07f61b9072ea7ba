"""Boruta against R's verdicts and rule, and on problems whose truth is known."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom
from sklearn.base import BaseEstimator
from sklearn.decomposition import PCA
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline

import lecturekit as lk
from lecturekit.selection.boruta import verdicts, with_shadows


def quick(**settings):
    return lk.Boruta(**{"n_estimators": 40, "max_iter": 20, "random_state": 0} | settings)


def regression(p=6, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(100, p))
    return X, 2 * X[:, 0] - X[:, 1] + 0.2 * X[:, 2] + rng.normal(size=100)


def test_gives_rs_verdict_on_ozone():
    # R's Boruta 8.0.0 with ranger 0.14.1 rejects V2, V3 and V6, and confirms the other nine.
    ozone = lk.datasets.ozone()
    decisions = lk.Boruta(random_state=0).fit(ozone.X, ozone.y).decisions_
    assert decisions[decisions != "confirmed"].to_dict() == dict.fromkeys(
        ["day_of_month", "day_of_week", "wind_speed"], "rejected"
    )


def test_finds_a_binary_signal_among_many_valued_noise_where_impurity_does_not():
    X, y = lk.simulate.many_valued_noise(agreement=0.65, rng=0)
    assert lk.Boruta(max_iter=15, random_state=0).fit(X, y).decisions_["signal"] == "confirmed"
    impurity = lk.Boruta(RandomForestClassifier(20), max_iter=15, random_state=0).fit(X, y)
    assert impurity.decisions_["signal"] != "confirmed"


def test_finds_an_interacting_pair():
    assert quick(n_estimators=100).fit(*lk.simulate.xor(rng=0)).get_support()[:2].all()


def test_confirms_redundant_copies_and_every_feature_if_all_are_relevant():
    fitted = quick().fit(*lk.simulate.redundant_copies(400, n_noise=0, rng=0))
    assert fitted.get_support().all()
    assert fitted.n_iter_ == 9  # the first t with 4 × 2⁻ᵗ < 0.01


def test_confirms_nothing_if_no_feature_is_related_to_the_target():
    X = np.tile(np.random.default_rng(0).normal(size=(40, 6)), (2, 1))
    fitted = quick().fit(X, np.repeat([0, 1], 40))
    assert (fitted.decisions_ == "rejected").all()
    assert fitted.plot().png()


def test_finds_a_feature_that_marks_only_one_of_several_classes():
    rng = np.random.default_rng(0)
    y = np.arange(120) % 4
    X = rng.normal(size=(120, 6)) + 3 * np.equal.outer(y, [0, 3, -1, -1, -1, -1])
    assert quick().fit(X, y).get_support()[:2].all()


def test_wide_data_rank_a_separator_first():
    X, y = lk.simulate.shifted_means(30, n_relevant=1, n_noise=2500, shift=10, rng=0)
    assert quick(n_estimators=300, max_iter=1).fit(X, y).history_.loc[1].idxmax() == "signal1"


@pytest.mark.parametrize("p", [1, 12, 5000])
def test_the_rule_is_a_pair_of_binomial_tests_with_bonferronis_correction(p):
    for t in range(1, 100):
        hits = np.arange(t + 1)
        found = verdicts(hits, t, 0.01 / p)
        np.testing.assert_array_equal(found == "confirmed", p * binom.sf(hits - 1, t, 0.5) < 0.01)
        np.testing.assert_array_equal(found == "rejected", p * binom.cdf(hits, t, 0.5) < 0.01)


@pytest.mark.parametrize(("p", "shadows"), [(1, 8), (3, 6), (5, 5), (7, 7)])
def test_there_are_at_least_five_shadows_each_a_shuffled_feature(p, shadows):
    X = np.random.default_rng(0).normal(size=(30, p))
    both = with_shadows(X, np.random.default_rng(1))
    np.testing.assert_array_equal(both[:, :p], X)
    np.testing.assert_array_equal(np.sort(both[:, p:], 0), np.tile(np.sort(X, 0), shadows // p))
    assert np.unique(both, axis=1).shape[1] == p + shadows


@pytest.mark.parametrize("seed", range(4))
def test_the_history_replays_to_the_decisions(seed):
    fitted = lk.Boruta(LinearRegression(), max_iter=30, random_state=seed).fit(*regression(8, seed))
    hits = fitted.history_.gt(fitted.best_shadow_, axis=0).cumsum()
    for name, row in fitted.to_frame().iterrows():
        replay = [verdicts(hits[name][t], t, 0.01 / 8).item() for t in range(1, row["rounds"] + 1)]
        assert replay == ["tentative"] * (row["rounds"] - 1) + [row["decision"]]
        assert hits[name][row["rounds"]] == row["hits"]
        played = row["rounds"] if row["decision"] == "rejected" else fitted.n_iter_
        assert fitted.history_[name].count() == played
        assert row["selected"] == (row["decision"] == "confirmed")


def test_undecided_features_stay_unselected_until_a_rough_fix():
    fitted = quick(max_iter=4).fit(*regression())
    fixed = fitted.rough_fix()
    assert (fitted.decisions_ == "tentative").all()
    assert not fitted.get_support().any()
    ahead = fitted.history_.median() > fitted.best_shadow_.median()
    assert fixed.decisions_.equals(ahead.map({True: "confirmed", False: "rejected"}))
    assert fixed.get_support()[0]
    assert not fixed.get_support().all()


def test_a_rough_fix_leaves_decisions_alone():
    fitted = lk.Boruta(LinearRegression(), random_state=0).fit(*regression())
    fitted.best_shadow_[:] = np.inf
    assert fitted.rough_fix().decisions_["x0"] == "confirmed"


def test_only_the_order_of_a_features_values_matters_to_the_forest():
    X, y = regression()
    reference = quick(max_iter=2).fit(X, y).history_
    pd.testing.assert_frame_equal(
        quick(max_iter=2).fit(np.exp(30 * X), y * 1e-180).history_, reference, rtol=1e-6
    )


def test_coefficients_are_compared_in_common_units():
    X, y = regression()
    search = lk.Boruta(make_pipeline(LogisticRegression()), max_iter=12, random_state=0)
    labels = np.where(y > 0, "high", "low")
    assert search.fit(X * [1e9, 1e6, 1, 1, 1e-6, 1e-9], labels).get_support()[:2].all()


def test_one_seed_gives_one_answer_for_any_workers():
    serial = quick(max_iter=2).fit(*regression()).history_
    assert quick(max_iter=2, n_jobs=2).fit(*regression()).history_.equals(serial)


@pytest.mark.parametrize(
    "change", [{"random_state": 1}, {"n_estimators": 11}, {"alpha": 0.5}, {"task": "regression"}]
)
def test_each_argument_can_change_the_result(change):
    X, y = regression()
    y, settings = np.digitize(y, [-1, 1]), {"n_estimators": 10, "max_iter": 6}
    changed = quick(**settings | change).fit(X, y).to_frame()
    assert not changed.equals(quick(**settings).fit(X, y).to_frame())


def test_an_estimator_gets_a_new_seed_each_round():
    class Seeded(BaseEstimator):
        def __init__(self, random_state=0):
            self.random_state = random_state

        def fit(self, X, y):
            self.coef_ = np.full(X.shape[1], self.random_state)
            return self

    fitted = lk.Boruta(Seeded(), max_iter=5, random_state=0).fit(*regression())
    assert fitted.best_shadow_.is_unique
    assert not fitted.hits_.any()  # a tie is no hit


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"alpha": 0}, "alpha must be"),
        ({"alpha": 0.9}, "alpha must be at most 0.5"),
        ({"max_iter": 0}, "max_iter must be"),
        ({"n_estimators": 1}, "n_estimators must be"),
        ({"task": "classification"}, "continuous"),
        ({"estimator": LinearRegression(), "n_estimators": 5}, "Set it on your estimator"),
        ({"estimator": LinearRegression(), "task": "classification"}, "does regression"),
        ({"estimator": KNeighborsRegressor()}, "KNeighborsRegressor has neither"),
        ({"estimator": make_pipeline(PCA(2), LinearRegression())}, "adds or drops columns"),
    ],
)
def test_bad_settings_are_explained(settings, message):
    with pytest.raises(ValueError, match=message):
        lk.Boruta(**settings).fit(*regression())
