"""The lasso, the elastic net and ridge. R's numbers are glmnet 4.1-8's with thresh = 1e-14."""

import numpy as np
import pytest
from joblib import parallel_config
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit, softmax
from sklearn.model_selection import GroupKFold, PredefinedSplit

import lecturekit as lk

pytestmark = pytest.mark.filterwarnings("error")

# The intercept, then the coefficients, for each l1_ratio.
LINEAR = {
    1: [0.555698, 0.5040274, 0.3039632, 0, 0.02853192, 0.5069204, 0, 0, 0.0007938689],
    0.5: [0.4310876, 0.4944401, 0.3562724, -0.001639236, 0.0559089, 0.5812501, 0, 0, 0.002120137],
    0: [0.45567, 0.50066, 0.43963, -0.014558, 0.093427, 0.68033, -0.029447, 0.063276, 0.0033442],
}
LOGISTIC = {
    1: [-4.393225, 0.9514184, 0.7871455, 0, 0.182854, 0.8009899, 0, 0, 0.01298901],
    0.5: [-4.76041, 0.91516, 0.86817, -0.0049278, 0.2291, 1.07469, -0.01884, 0.052536, 0.014526],
    0: [-5.25499, 0.94848, 0.98239, -0.025551, 0.28498, 1.4155, -0.17771, 0.23085, 0.016533],
}


@pytest.fixture(scope="module")
def prostate():
    data = lk.datasets.prostate()
    return data.X, data.y


@pytest.mark.parametrize("l1_ratio", [1, 0.5, 0])
@pytest.mark.parametrize("logistic", [False, True])
def test_coefficients_equal_glmnet(prostate, logistic, l1_ratio):
    X, y = prostate
    y, alpha, recorded = (y > 2.5, 0.03, LOGISTIC) if logistic else (y, 0.1, LINEAR)
    fitted = lk.PenalizedSelector(alpha=alpha, l1_ratio=l1_ratio).fit(X, y)
    assert_allclose([fitted.intercept_, *fitted.coef_], recorded[l1_ratio], rtol=1e-3, atol=5e-4)
    assert_array_equal(fitted.get_support(), np.array(recorded[l1_ratio][1:]) != 0)


def test_multinomial_lasso_equals_glmnet_on_khan():
    khan = lk.datasets.khan()
    coef = lk.PenalizedSelector(alpha=0.2).fit(khan.X, khan.y).coef_
    genes = [[835, 1426], [245, 544, 1388, 1953, 2049], [254, 841], [508, 1002, 1954, 2045]]
    assert [np.flatnonzero(row).tolist() for row in coef] == genes
    assert_allclose(coef[3, genes[3]], [0.02964816, 0.08260224, 0.5362609, 0.09621222], atol=1e-4)


@pytest.mark.parametrize(
    ("logistic", "recorded"),
    [
        (False, [0.009265397, 0.1874936, 0.5703431, 0.06428351]),
        (True, [0.04673959, 0.1443713, 1.021491 / 2, 0.1101342 / 2]),  # R reports the deviance.
    ],
)
def test_cross_validation_equals_cv_glmnet_on_the_same_folds(prostate, logistic, recorded):
    X, y = prostate
    y, cv = y > 2.5 if logistic else y, PredefinedSplit(np.arange(97) % 5)
    fitted = lk.PenalizedSelector(cv=cv).fit(X, y)
    lowest = fitted.history_["error"].idxmin()
    errors = fitted.history_.loc[lowest, ["error", "standard_error"]]
    assert_allclose([lowest, fitted.alpha_, *errors], recorded, rtol=1e-3)
    assert lk.PenalizedSelector(cv=cv, rule="min").fit(X, y).alpha_ == lowest


@pytest.mark.parametrize("classes", [0, 2, 3])
@pytest.mark.parametrize(("n", "p", "l1_ratio"), [(40, 120, 1), (40, 120, 0.4), (90, 12, 1)])
def test_fits_meet_the_optimality_conditions_among_near_copies(classes, n, p, l1_ratio):
    rng = np.random.default_rng(classes + p)
    X = rng.normal(size=(n, p)) + rng.normal(size=(n, 1))
    X[:, 1] = X[:, 0] + 0.01 * rng.normal(size=n)
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    y = X[:, 0] - X[:, 2] + rng.normal(size=n)
    y = y.argsort().argsort() * classes // n if classes else y / y.std()
    fitted = lk.PenalizedSelector(alpha=0.01, l1_ratio=l1_ratio, n_alphas=10).fit(X, y)
    eta, w = X @ fitted.coef_.T + fitted.intercept_, fitted.coef_.T
    if classes == 3:
        residuals = np.eye(3)[y] - softmax(eta, axis=1)
    else:
        residuals = y - (expit(eta) if classes else eta)
    pull = (X.T @ residuals / n / 0.01 - (1 - l1_ratio) * w) / l1_ratio
    assert_allclose(pull[w != 0], np.sign(w[w != 0]), atol=0.01)
    assert np.abs(pull).max() < 1.01
    assert_allclose(residuals.mean(axis=0), 0, atol=1e-4)


def test_the_elastic_net_keeps_more_of_a_correlated_group_than_the_lasso():
    shares = {1: [], 0.3: []}
    for seed in range(5):
        data = lk.simulate.correlated_groups(correlation=0.98, rng=seed)
        for l1_ratio, found in shares.items():
            fitted = lk.PenalizedSelector(l1_ratio=l1_ratio, random_state=0).fit(*data)
            found.append(fitted.get_support()[data.relevant].mean())
    assert np.mean(shares[1]) < 0.65
    assert np.mean(shares[0.3]) > 0.9


def test_pure_noise_usually_selects_nothing():
    rng = np.random.default_rng(0)
    selector = lk.PenalizedSelector(n_alphas=20, random_state=0)
    fits = (selector.fit(rng.normal(size=(60, 30)), rng.normal(size=60)) for _ in range(20))
    assert sum(not fitted.get_support().any() for fitted in fits) >= 16


@pytest.mark.parametrize("l1_ratio", [1, 0.5, 0])
def test_a_number_of_features_can_be_asked_for(prostate, l1_ratio):
    for count in (1, 4, 8):
        fitted = lk.PenalizedSelector(count, l1_ratio=l1_ratio, random_state=0).fit(*prostate)
        assert fitted.get_support().sum() == count
        assert fitted.get_support()[0]


def test_features_outside_the_model_are_never_used_as_filling(prostate):
    with pytest.warns(UserWarning, match="Only 5 of the 8"):
        assert lk.PenalizedSelector(8, alpha=0.1).fit(*prostate).get_support().sum() == 5


@pytest.mark.parametrize("l1_ratio", [0.5, 0])
def test_units_offsets_and_constants_change_nothing(prostate, l1_ratio):
    X, y = prostate
    selector = lk.PenalizedSelector(l1_ratio=l1_ratio, random_state=0)
    reference = selector.fit(X, y).scores_
    changed = ((X + 1000) * np.logspace(-100, 100, 8)).assign(constant=0.1)
    for unit in (1e-200, 1e200):
        scores = selector.fit(changed, unit * y).scores_
        assert_allclose(scores / unit, [*reference, 0], rtol=1e-5, atol=1e-12)


def test_a_class_of_one_gives_an_answer():
    X, y = lk.simulate.shifted_means(30, n_relevant=1, n_noise=3, shift=4, rng=0)
    y[0] = 2
    with pytest.warns(UserWarning, match="least populated class"):
        assert lk.PenalizedSelector(n_alphas=8, cv=3, random_state=0).fit(X, y).get_support()[0]


def test_the_seed_alone_decides_the_folds(prostate):
    def errors(**settings):
        return lk.PenalizedSelector(**settings).fit(*prostate).history_["error"].to_numpy()

    with parallel_config("threading"):
        assert_array_equal(errors(random_state=1, n_jobs=2), errors(random_state=1))
    assert not np.array_equal(errors(random_state=1), errors(random_state=2))


@pytest.mark.parametrize(
    "settings",
    [
        {"alpha": 0},
        {"alpha": "big"},
        {"l1_ratio": 2},
        {"rule": "best"},
        {"cv": 1},
        {"cv": 98},
        {"n_alphas": 1},
        {"n_features_to_select": 9},
    ],
)
def test_a_bad_setting_is_named(prostate, settings):
    with pytest.raises(ValueError, match=f"{next(iter(settings))} must be"):
        lk.PenalizedSelector(**settings).fit(*prostate)


def test_a_path_too_long_for_memory_is_refused(prostate):
    with pytest.raises(MemoryError, match="GB"):
        lk.PenalizedSelector(n_alphas=10**13).fit(*prostate)


def test_an_empty_model_can_be_drawn(prostate):
    fitted = lk.PenalizedSelector(alpha=100).fit(*prostate)
    assert fitted.intercept_ == pytest.approx(prostate[1].mean())
    assert fitted.plot().axes[0].get_title() == "0 of 8 features selected"


@pytest.mark.parametrize("cv", [5, GroupKFold(4)])
def test_with_groups_noise_that_recognises_the_patient_is_left_out(cv):
    rng, patient = np.random.default_rng(0), np.arange(150) // 5
    X = rng.normal(size=(30, 40))
    X, y = X[patient], (2 * X[:, 0] + rng.normal(size=30))[patient]
    assert lk.PenalizedSelector(random_state=0).fit(X, y).get_support().sum() > 15
    kept = lk.PenalizedSelector(cv=cv, random_state=0).fit(X, y, groups=patient).get_support()
    assert kept[0]
    assert kept.sum() < 8


def test_the_table_has_signed_coefficients(prostate):
    X, y = prostate
    fitted = lk.PenalizedSelector(alpha=0.1).fit(X, -y)
    assert_allclose(-fitted.to_frame()["coefficient"], LINEAR[1][1:], atol=1e-3)
    thirds = np.array(["low", "middle", "top"])[y.argsort().argsort() * 3 // len(y)]
    volume = lk.PenalizedSelector(alpha=0.05).fit(X, thirds).to_frame().loc["lcavol"]
    assert volume["coefficient for low"] < 0 < volume["coefficient for top"]
