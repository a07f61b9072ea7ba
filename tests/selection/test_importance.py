"""Out-of-bag permutation importance against its definition."""

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import lecturekit as lk
from lecturekit import arrays
from lecturekit.selection.importance import error_rises, z_scores


def problem(classes):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(80, 5)).round(1)
    y = X[:, 0] + X[:, 1] * X[:, 2] + 0.3 * rng.normal(size=80)
    return X, np.array(list("abc"))[np.digitize(y, [-0.5, 0.5])] if classes else y


@pytest.mark.parametrize("block", [20, 10**6])
@pytest.mark.parametrize("classes", [True, False])
def test_equals_shuffling_and_predicting_again(classes, block, monkeypatch):
    monkeypatch.setattr(arrays, "BLOCK_NUMBERS", block)
    X, y = problem(classes)
    X, rows = X.astype(np.float32), np.arange(40, 80)
    tree = (DecisionTreeClassifier if classes else DecisionTreeRegressor)(random_state=0)
    tree.fit(X[:40], y[:40])
    targets = np.equal.outer(y, tree.classes_) if classes else y[:, None]

    def error(data):
        predicted = tree.predict(data)
        return np.mean(2 * (predicted != y[rows]) if classes else (predicted - y[rows]) ** 2)

    donors, expected = np.random.default_rng(1).permutation(rows), []
    for j in range(5):
        shuffled = X[rows]
        shuffled[:, j] = X[donors, j]
        expected.append(error(shuffled) - error(X[rows]))
    found = error_rises(tree, X, targets, rows, np.random.default_rng(1))
    np.testing.assert_allclose(found, expected, atol=1e-12)


def test_z_is_a_mean_over_its_standard_error_and_finite_without_one():
    rises = np.array([[0, 0.5, 0.4], [0, 0.5, 0.6]])
    z = z_scores(rises.mean(axis=0), (rises**2).mean(axis=0), 2)
    assert z[2] == pytest.approx(0.5 / (0.1 / np.sqrt(2)))
    assert z[0] == 0
    assert z[2] < z[1] < np.inf


def test_a_forest_with_no_rows_out_of_bag_is_refused():
    X, y = problem(classes=False)
    with pytest.raises(ValueError, match="bootstrap=True"):
        lk.TreeSelector(n_estimators=2, model_params={"bootstrap": False}).fit(X, y)
