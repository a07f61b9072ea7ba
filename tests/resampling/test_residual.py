"""The residual bootstrap against least-squares theory."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeRegressor

import lecturekit as lk

rng = np.random.default_rng(0)
X = pd.DataFrame(rng.normal(2, 1, size=(15, 4)), columns=list("abcd"))
y = X["a"] + rng.exponential(size=15)


@pytest.mark.parametrize("intercept", [True, False])
def test_errors_agree_with_least_squares_theory(intercept):
    design = np.column_stack([np.ones(15), X]) if intercept else X.to_numpy()
    b, rss, rank, _ = np.linalg.lstsq(design, y)
    theory = np.sqrt(rss / (15 - rank) * np.diag(np.linalg.inv(design.T @ design)))
    result = lk.residual_bootstrap(LinearRegression(fit_intercept=intercept), X, y, B=10**5, rng=0)
    np.testing.assert_allclose(result.estimate, b)
    np.testing.assert_allclose(result.standard_error, theory, rtol=0.01)
    assert list(result.estimate.index) == ["intercept"] * intercept + list("abcd")
    assert np.all(np.abs(result.bias) < 0.015 * theory)


def test_the_shortcut_equals_refitting():
    model = LinearRegression()
    quick, slow = (
        lk.residual_bootstrap(model, X, y, statistic=statistic, B=50, rng=0)
        for statistic in (None, lambda fit: np.append(fit.intercept_, fit.coef_))
    )
    np.testing.assert_allclose(quick.replicates, slow.replicates)
    np.testing.assert_allclose(quick.interval(0.8, "bca"), slow.interval(0.8, "bca"))
    assert not hasattr(model, "coef_")


def test_intervals_cover_a_slope():
    rng, x = np.random.default_rng(1), np.linspace(0, 1, 60)
    covered = []
    for _ in range(400):
        result = lk.residual_bootstrap(LinearRegression(), x, x + rng.normal(size=60), rng=rng)
        low, high = result.interval()
        covered.append(low[1] <= 1 <= high[1])
    assert 0.91 < np.mean(covered) < 0.98


def test_a_model_that_memorises_its_data_is_not_called_exact():
    def predict(fit):
        return fit.predict(X[:1])[0]

    tree = DecisionTreeRegressor()
    assert lk.residual_bootstrap(tree, X, y, statistic=predict, B=40, rng=0).standard_error > 0.3


def test_a_pipeline_names_its_coefficients():
    result = lk.residual_bootstrap(make_pipeline(StandardScaler(), Ridge()), X, y, B=5, rng=0)
    assert list(result.replicates) == ["intercept", *"abcd"]


def test_units_and_the_order_of_labels_do_not_matter():
    units = np.array([1e-120, 1, 1e120, 1])
    right = lk.residual_bootstrap(LinearRegression(), X, y, rng=0)
    named_X, named_y = (table.rename(index=str) for table in (X * units, y))
    found = lk.residual_bootstrap(LinearRegression(), named_X, named_y[::-1], rng=0)
    np.testing.assert_allclose(found.standard_error * [1, *units], right.standard_error)


@pytest.mark.parametrize(
    ("model", "X", "y", "words"),
    [
        (LogisticRegression(), X, y > 3, "regressor"),
        (DecisionTreeRegressor(), X, y, "no coefficients"),
        (LinearRegression(), X.assign(e=1), y, "position 4 is constant"),
        (LinearRegression(), X.assign(e=X["a"] + X["b"]), y, "not determined"),
        (LinearRegression(), X[:5], y[:5], "no residuals"),
        (LinearRegression(), X, y.set_axis(range(100, 115)), "index of y"),
        (LinearRegression(), X, y.where(y.index != 3), "NaN.*row 3"),
        (LinearRegression(), X, X, "one number for each row"),
    ],
)
def test_bad_input_is_explained(model, X, y, words):
    with pytest.raises(ValueError, match=words):
        lk.residual_bootstrap(model, X, y)
