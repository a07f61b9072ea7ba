"""Comparing selectors under nested cross-validation."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from joblib import parallel_config
from numpy.testing import assert_allclose
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.feature_selection import SelectKBest
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.model_selection import (
    GridSearchCV,
    GroupKFold,
    LeaveOneOut,
    StratifiedKFold,
    cross_val_score,
    cross_validate,
)
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder

import lecturekit as lk
from lecturekit.selection.validation import seed_from

ANOVA = {"ANOVA": SelectKBest(k=3)}


@pytest.fixture(scope="module")
def data():
    return lk.simulate.shifted_means(60, n_relevant=3, n_noise=17, rng=0)


def test_equals_scikit_learns_nested_cross_validation(data):
    outer, model, sizes = StratifiedKFold(3), LogisticRegression(), [1, 3, 10]
    result = lk.compare_selectors(
        ANOVA, *data, model=model, grids={"ANOVA": {"k": sizes}}, cv=outer, scoring="roc_auc", rng=0
    )
    inner = StratifiedKFold(3, shuffle=True, random_state=seed_from(0))
    pipeline = Pipeline([("select", SelectKBest()), ("model", model)])
    search = GridSearchCV(pipeline, {"select__k": sizes}, cv=inner, scoring="roc_auc")
    reference = cross_validate(search, *data, cv=outer, return_estimator=True)
    assert_allclose(result.folds["score"], reference["test_score"])
    chosen = [fitted.best_params_["select__k"] for fitted in reference["estimator"]]
    assert result.folds["features"].tolist() == [s["k"] for s in result.folds["settings"]] == chosen


def test_noise_scores_at_chance():
    rng, y = np.random.default_rng(0), np.arange(50) % 2
    selectors = {"ANOVA": SelectKBest(k=20)}
    results = [
        lk.compare_selectors(selectors, rng.normal(size=(50, 2000)), y, rng=0) for _ in range(8)
    ]
    assert np.mean([result.folds["score"] for result in results]) == pytest.approx(0.5, abs=0.1)


def test_mistakes_and_stability_are_counted(data):
    def by_position(X, y):
        return -np.arange(X.shape[1])

    def at_random(X, y):
        scores = rng.random(X.shape[1])
        drawn.append(set(scores.argsort()[-8:]))
        return scores

    rng, drawn = np.random.default_rng(0), []
    selectors = {
        "first two": SelectKBest(by_position, k=2),
        "random": SelectKBest(at_random, k=8),
        "none": lk.PenalizedSelector(alpha=10),
        "all": None,
    }
    table = lk.compare_selectors(selectors, *data, truth=data.relevant[::-1], cv=10).to_frame()
    counts = table.drop("random")[["features", "false", "missed"]]
    assert counts.to_numpy().tolist() == [[2, 0, 1], [0, 0, 3], [20, 17, 0]]
    # For sets of one size, stability is the mean overlap beyond chance (Kuncheva's index).
    overlap, chance = np.mean([len(a & b) for a, b in combinations(drawn, 2)]), 8 * 8 / 20
    assert_allclose(table["stability"], [1, (overlap - chance) / (8 - chance), np.nan, np.nan])
    assert table.loc["none", "score"] == 0.5


def test_a_pipeline_of_selectors_counts_as_one(data):
    twice = Pipeline([("shortlist", SelectKBest(k=10)), ("final", SelectKBest(k=3))])
    frequency = lk.compare_selectors(ANOVA | {"twice": twice}, *data, rng=0).frequency
    assert_allclose(frequency["twice"], frequency["ANOVA"])


def rare_cases(n=300):
    y = np.arange(n) % 10 == 0
    return np.random.default_rng(0).normal(size=(n, 4)) + np.outer(y, [1.2, 0, 0, 0]), y


def test_the_default_score_is_auc_and_stands_beside_chance():
    X, y = rare_cases()
    selectors = {"all": None, "none": lk.PenalizedSelector(alpha=10)}
    for model in (LogisticRegression(), RidgeClassifier()):
        result = lk.compare_selectors(selectors, X, y, model=model, cv=StratifiedKFold(5))
        peer = cross_val_score(model, X, y, scoring="roc_auc")
        assert_allclose(result.folds["score"], [*peer, *[0.5] * 5])
    assert result.to_frame()["chance"].tolist() == [0.5, 0.5]
    assert f"AUC {peer.mean():.2f} ± {peer.std(ddof=1):.2f}" in repr(result)
    assert "by chance, AUC is 0.50" in repr(result)
    assert lk.compare_selectors(selectors, X, y, scoring="accuracy").chance == pytest.approx(0.9)


def test_the_auc_of_several_classes_equals_scikit_learns(data):
    y, model = np.array(list("abc"))[np.arange(60) % 3], LogisticRegression()
    result = lk.compare_selectors({"all": None}, data.X, y, model=model, cv=StratifiedKFold(3))
    peer = cross_val_score(model, data.X, y, cv=3, scoring="roc_auc_ovr")
    assert_allclose(result.folds["score"], peer)


@pytest.mark.filterwarnings("ignore:The least populated class")
@pytest.mark.parametrize(("cv", "name"), [(5, "AUC"), (LeaveOneOut(), "balanced accuracy")])
def test_folds_may_lack_a_class(cv, name):
    X, y = rare_cases(40)
    X[y] += 10
    selectors = {"all": None, "none": lk.PenalizedSelector(alpha=10)}
    result = lk.compare_selectors(selectors, X, y, cv=cv, rng=0)
    assert result.scoring == name
    assert_allclose([*result.to_frame()["score"], result.chance], [1, 0.5, 0.5])


def test_pipelines_may_impute_and_encode():
    rng, y = np.random.default_rng(0), np.arange(80) % 2
    X = pd.DataFrame(rng.normal(size=(80, 3)), columns=["g__dose", "site_id", "age"])
    X["g__dose"] = (X["g__dose"] + 2 * y).mask(rng.random(80) < 0.1)
    X["site"] = np.where(rng.random(80) < 0.1 + 0.8 * y, "north_age", "south")
    prepare = make_column_transformer(
        (OneHotEncoder(), ["site"]), remainder=SimpleImputer(add_indicator=True)
    )
    selectors = {"three": make_pipeline(prepare, SelectKBest(k=3)), "all": make_pipeline(prepare)}
    result = lk.compare_selectors(selectors, X, y, truth=[True, False, False, True], rng=0)
    assert result.frequency.to_numpy().T.tolist() == [[1, 0, 0, 1], [1, 1, 1, 1]]
    whole = make_pipeline(selectors["three"], LogisticRegression())
    same = lk.compare_selectors(selectors, X, y, model=whole[-1], cv=StratifiedKFold(5))
    peer = cross_val_score(whole, X, y, scoring="roc_auc")
    assert_allclose(same.folds["score"]["three"], peer)


def test_selectors_get_the_names_and_the_groups(data):
    lasso = lk.PenalizedSelector(cv=GroupKFold(2), n_alphas=5)
    selectors = {
        "by name": lk.ReliefF(2, discrete_features=["noise1"]),
        "lasso": lasso,
        "behind an imputer": make_pipeline(SimpleImputer(), lasso),
    }
    result = lk.compare_selectors(selectors, *data, groups=np.arange(60) % 15, cv=2, rng=0)
    assert result.frequency["lasso"].equals(result.frequency["behind an imputer"])
    assert result.folds["features"]["by name"].tolist() == [2, 2]


def test_groups_stay_together():
    rng = np.random.default_rng(0)
    patient = np.repeat(np.arange(60), 3)
    X, y = rng.normal(size=(60, 5))[patient], patient % 2
    settings = {"model": KNeighborsClassifier(1), "rng": 0}
    assert lk.compare_selectors(ANOVA, X, y, **settings).folds["score"].mean() > 0.9
    assert lk.compare_selectors(ANOVA, X, y, groups=patient, **settings).folds["score"].mean() < 0.7


def test_one_seed_gives_one_answer_for_regression_with_any_workers():
    X, y = lk.simulate.correlated_groups(rng=0)
    selectors = {"forest": lk.TreeSelector(6, n_estimators=5)}
    first = lk.compare_selectors(selectors, X, y, cv=3, rng=1)
    with parallel_config("threading"):
        again = lk.compare_selectors(selectors, X, y, cv=3, rng=1, n_jobs=2)
    pd.testing.assert_series_equal(again.folds["score"], first.folds["score"])
    assert first.scoring == "R²"
    assert selectors["forest"].random_state is None


def test_names_stay_text(data):
    selectors = {"<b>x</b>": SelectKBest(k=2), "$\\frac$": None}
    result = lk.compare_selectors(
        selectors, data.X, data.y.map({0: "a", 1: "b"}), truth=data.relevant
    )
    assert "&lt;b&gt;x" in result._repr_html_()
    assert result.frequency.index.equals(data.X.columns)
    assert result.plot().png().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"selectors": [SelectKBest()]}, "selectors must be a dict"),
        ({"selectors": {"a": LogisticRegression()}}, "'a'.* must be a selector"),
        ({"selectors": {"a": make_pipeline(PCA(2))}}, "not make new ones such as 'pca0'"),
        ({"groups": [None, "a"] * 30}, "groups has a missing value.* at row 0"),
        ({"grids": {"other": {"k": [1]}}}, "'other'"),
        ({"truth": ["signal1"]}, "truth must be True or False"),
        ({"truth": pd.Series([True] * 20)}, "same labels"),
        ({"cv": 1}, "cv must be"),
        ({"inner_cv": 1}, "inner_cv must be"),
        ({"y": np.zeros(60)}, "one class"),
        ({"y": pd.Series([0, 1] * 30, index=range(100, 160))}, "index of y"),
        ({"y": np.linspace(0, 1, 60), "cv": 60}, "R² needs"),
        ({"X": np.full((60, 2), np.nan)}, "row 0, column 0"),
    ],
)
def test_bad_input_is_explained(data, settings, message):
    with pytest.raises(ValueError, match=message):
        lk.compare_selectors(**{"selectors": ANOVA, "X": data.X, "y": data.y} | settings)
