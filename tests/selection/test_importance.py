"""Out-of-bag permutation importance against its definition."""

import numpy as np
import pytest
from sklearn.ensemble import ExtraTreesRegressor, RandomForestClassifier, RandomForestRegressor

from lecturekit.selection import importance
from lecturekit.selection.importance import mean_and_z, oob_importance


def problem(classes):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(80, 5)).round(1)
    y = X[:, 0] + X[:, 1] * X[:, 2] + 0.3 * rng.normal(size=80)
    return X, np.array(list("abc"))[np.digitize(y, [-0.5, 0.5])] if classes else y


@pytest.mark.parametrize("compiled", [True, False])
@pytest.mark.parametrize("classes", [True, False])
def test_equals_shuffling_and_predicting_again(classes, compiled, monkeypatch):
    if not compiled:
        monkeypatch.setattr(importance, "compiled_loops", lambda: None)
    X, y = problem(classes)
    forest = (RandomForestClassifier if classes else RandomForestRegressor)(6, random_state=0)
    forest.fit(X, y)

    def error(tree, data, truth):
        predicted = tree.predict(data)
        if classes:
            return np.mean(forest.classes_[predicted.astype(int)] != truth)
        return np.mean((predicted - truth) ** 2)

    rng, rises = np.random.default_rng(1), np.zeros((6, 5))
    for t, (tree, bag) in enumerate(zip(forest, forest.estimators_samples_, strict=True)):
        rows = np.setdiff1d(np.arange(80), bag)
        donors = rng.permutation(rows)
        for j in range(5):
            shuffled = X[rows]
            shuffled[:, j] = X[donors, j]
            rises[t, j] = error(tree, shuffled, y[rows]) - error(tree, X[rows], y[rows])
    mean, standard_error = rises.mean(axis=0), rises.std(axis=0) / np.sqrt(6)
    np.testing.assert_allclose(oob_importance(forest, X, y, rng=1), mean, atol=1e-12)
    scaled = oob_importance(forest, X, y, scaled=True, rng=1)
    np.testing.assert_allclose(scaled, mean / standard_error, atol=1e-9)


def test_an_unused_feature_scores_zero_and_an_unfailing_one_scores_highest():
    z = mean_and_z(np.array([[0, 0.5, 0.4], [0, 0.5, 0.6]]))[1]
    assert z[0] == 0
    assert z[2] < z[1] < np.inf


def test_a_forest_with_no_rows_out_of_bag_is_refused():
    X, y = problem(classes=False)
    with pytest.raises(ValueError, match="bootstrap=True"):
        oob_importance(ExtraTreesRegressor(2).fit(X, y), X, y)
