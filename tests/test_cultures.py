"""Rashomon, Occam and Bellman against plain scikit-learn and against theory."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import ndtr
from sklearn.compose import make_column_transformer
from sklearn.dummy import DummyClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.model_selection import (
    KFold,
    LeaveOneOut,
    cross_val_predict,
    validation_curve,
)
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import lecturekit as lk

rng = np.random.default_rng(0)
X = pd.DataFrame(rng.normal(size=(40, 4)), columns=["<b>x</b>", "$a$", "=1+1", "d"])
y = 2 * X["$a$"] + X["d"] + rng.normal(size=40)
POOLED = {"pooled": GaussianNB()}


def test_rashomon_errors_equal_scikit_learns():
    for features, error, _ in lk.rashomon(X, y, 3, cv=40, rng=0).models.itertuples(index=False):
        predicted = cross_val_predict(
            LinearRegression(), X[list(features)].to_numpy(), y, cv=LeaveOneOut()
        )
        assert error == pytest.approx(np.sqrt(np.mean((y - predicted) ** 2)))


def test_rashomon_wins_agree_with_a_plain_loop():
    twins = pd.DataFrame({"a": X["$a$"], "b": X["$a$"] + 0.3 * X["=1+1"], "c": X["<b>x</b>"]})
    table, rng = np.column_stack([twins, y]), np.random.default_rng(1)
    plain = [np.abs(np.corrcoef(rng.choice(table, 40).T)[-1, :3]).argmax() for _ in range(2000)]
    result = lk.rashomon(twins, y, 1, B=2000, rng=0)
    shares = np.bincount(plain, minlength=3) / 2000
    assert 0.02 < shares[0] < 0.98
    np.testing.assert_allclose(result.chosen.mean(), shares, atol=0.05)
    assert result.models["wins"].sum() == pytest.approx(1)


def test_rashomon_ignores_units_order_workers_and_constant_features():
    right = lk.rashomon(X, y, 2, rng=0)
    tiny, huge = (X * 1e-170).assign(flat=1).rename(index=str), (1e170 * y).rename(index=str)
    found = lk.rashomon(tiny, huge[::-1], 2, rng=0, n_jobs=2)
    assert found.models["features"][0] == right.models["features"][0] == ("$a$", "d")
    assert found.models["error"][0] == pytest.approx(1e170 * right.models["error"][0])
    assert not found.chosen["flat"].any()
    assert [label.get_text() for label in right.plot().axes[0].get_yticklabels()] == list(X)


def test_rashomon_allows_exact_copies():
    assert np.isfinite(lk.rashomon(X.assign(copy=X["d"]), y, 3, rng=0).models["error"]).all()


def test_occam_equals_a_validation_curve():
    tree, leaves = DecisionTreeRegressor(random_state=0), [2, 4, 30]
    result = lk.occam(tree, X[["$a$"]], y, "max_leaf_nodes", leaves, cv=40)
    settings = {"param_name": "max_leaf_nodes", "scoring": "neg_mean_squared_error"}
    curves = validation_curve(
        tree, X[["$a$"]].to_numpy(), y, param_range=leaves, cv=KFold(40), **settings
    )
    np.testing.assert_allclose(result.errors.iloc[:, :2].T, -np.mean(curves, axis=2), atol=1e-12)


def test_occam_finds_overfitting_whatever_the_labels():
    X, y = lk.simulate.weak_features(400, 5, rng=0)
    tree, depths = DecisionTreeClassifier(random_state=0), [1, 2, None]
    numbers, words = (
        lk.occam(tree, X, labels, "max_depth", depths, rng=0)
        for labels in (y, pd.Categorical.from_codes(y, ["no", "yes"]))
    )
    pd.testing.assert_frame_equal(numbers.errors, words.errors)
    assert numbers.simplest == 1
    assert numbers.errors["training"].iloc[-1] == 0
    assert numbers.errors["validation"].iloc[-1] > numbers.errors["validation"].iloc[0]
    assert numbers.plot().png().startswith(b"\x89PNG")


def test_bellman_shows_the_curse_and_the_blessing():
    def errors(weak):
        X, y = lk.simulate.weak_features(2000, 500, weak=weak, rng=0)
        return lk.bellman(POOLED, X, y, [1, 500], n_train=100, repeats=2, rng=0)["pooled"]

    curse, blessing = errors(0), errors(0.4)
    assert curse[1] == pytest.approx(ndtr(-1), abs=0.03)  # the least error that is possible
    assert curse[500] > 0.3
    assert blessing[500] < 0.03


def test_missing_every_rare_case_is_no_small_error():
    rare, never = np.arange(40) < 5, DummyClassifier()
    occam = lk.occam(never, X, rare, "strategy", ["most_frequent"], rng=0)
    assert occam.errors["validation"].item() == pytest.approx(0.5)
    assert lk.bellman({"never": never}, X, rare, [1], n_train=24).squeeze() == pytest.approx(0.5)


def test_a_pipeline_gets_the_names_and_the_gaps():
    gappy = X.assign(d=X["d"].mask(X.index == 3), note="text")
    fill = make_column_transformer((SimpleImputer(), ["$a$", "d"]))
    assert lk.occam(make_pipeline(fill, Ridge()), gappy, y, "ridge__alpha", [1e4, 1]).best == 1
    model = {"filled": make_pipeline(fill, GaussianNB())}
    assert lk.bellman(model, gappy, y > 0, [5], n_train=20, rng=0).squeeze() < 0.35


def test_the_dogs_differ_by_size():
    medians = lk.simulate.dogs(20_000, rng=0).groupby("breed_size")["weight"].median()
    np.testing.assert_allclose(medians, [6, 17, 34], rtol=0.02)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: lk.rashomon(X, y, 5), "from 1 to 4"),
        (lambda: lk.rashomon(X, np.ones(40), 1), "constant"),
        (lambda: lk.rashomon(X.where(X < 2), y, 1), "NaN"),
        (lambda: lk.rashomon(X, y.set_axis(range(100, 140)), 1), "index of y"),
        (lambda: lk.occam(LinearRegression(), X, y, "tol", []), "at least one"),
        (lambda: lk.occam(GaussianNB(), X, y, "var_smoothing", [1]), "use a regressor"),
        (lambda: lk.bellman(POOLED, X, np.ones(40), [1], n_train=20), "two classes"),
        (lambda: lk.bellman(POOLED, X, [None, "a", "b", "a"] * 10, [1], n_train=20), "row 0"),
        (lambda: lk.bellman(POOLED, X, y > 0, [5], n_train=20), "from 1 to 4"),
        (lambda: lk.bellman(POOLED, X, y > 0, [1], n_train=40), "n_train"),
        (lambda: lk.bellman(GaussianNB(), X, y > 0, [1], n_train=20), "name classifiers"),
    ],
)
def test_bad_input_is_explained(call, words):
    with pytest.raises(ValueError, match=words):
        call()


def test_too_many_sets_are_refused_at_once():
    with pytest.raises(MemoryError, match="sets needs about"):
        lk.rashomon(np.random.default_rng(0).normal(size=(40, 500)), y.to_numpy(), 8)
